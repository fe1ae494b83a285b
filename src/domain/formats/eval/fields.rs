//! Shapes of JSON that several expectations share.

use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer};
use serde_json::Number;

use crate::domain::ledger::money::MoneyError;

/// A value, or a list of values of which any will do.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum AnyOf<T> {
    One(T),
    Several(Vec<T>),
}

impl<T> AnyOf<T> {
    pub fn into_vec(self) -> Vec<T> {
        match self {
            Self::One(value) => vec![value],
            Self::Several(values) => values,
        }
    }
}

/// Tells a stated `null` from a key that is left out, which serde would read alike.
pub fn stated<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    json: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(json).map(Some)
}

pub fn decimal(number: &Number) -> Result<Decimal, MoneyError> {
    let text = number.to_string();
    Decimal::from_str_exact(&text).map_err(|_| MoneyError::Unreadable(text))
}
