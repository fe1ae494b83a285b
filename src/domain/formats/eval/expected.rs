//! What a case says about one record. A field that it does not state is not checked.

use chrono_tz::Tz;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::domain::{
    ledger::money::{Currency, MoneyError},
    record::{Record, RecordError, RecordKind, Status},
    time::Moment,
};

#[derive(Debug, Clone)]
pub struct ExpectedRecord {
    /// As the file has it, for reports.
    pub json: ExpectedJson,
    kinds: Option<Vec<RecordKind>>,
    status: Option<Status>,
    due: Option<Moment>,
    captured_at: Option<Moment>,
    amount: Option<Decimal>,
    currency: Option<Currency>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an expected record as a JSON object")]
pub struct ExpectedJson {
    #[serde(rename = "type")]
    kinds: Option<Kinds>,
    content_has: Option<Vec<String>>,
    status: Option<String>,
    due: Option<String>,
    repeat: Option<bool>,
    amount: Option<Number>,
    currency: Option<String>,
    captured_at: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "type must be a name or a list of names")]
enum Kinds {
    One(String),
    AnyOf(Vec<String>),
}

impl ExpectedRecord {
    /// `implied` is the currency of an amount that names none.
    pub fn read(
        json: ExpectedJson,
        zone: Tz,
        implied: Option<Currency>,
    ) -> Result<Self, RecordError> {
        let kinds = json.kinds.as_ref().map(|kinds| match kinds {
            Kinds::One(name) => RecordKind::parse(name).map(|kind| vec![kind]),
            Kinds::AnyOf(names) => names.iter().map(|name| RecordKind::parse(name)).collect(),
        });
        let moment = |text: &Option<String>| text.as_ref().map(|text| Moment::parse(text, zone));
        let amount = json.amount.as_ref().map(decimal).transpose()?;
        let currency = json.currency.as_deref().map(Currency::parse).transpose()?;
        Ok(Self {
            kinds: kinds.transpose()?,
            status: json.status.as_deref().map(Status::parse).transpose()?,
            due: moment(&json.due).transpose()?,
            captured_at: moment(&json.captured_at).transpose()?,
            amount,
            currency: currency.or(amount.and(implied)),
            json,
        })
    }

    pub fn admits(&self, record: &Record, zone: Tz) -> bool {
        let is_at = |expected, actual: Moment| match expected {
            Moment::Day(day) => actual.day(zone) == day,
            Moment::Instant(_) => actual == expected,
        };
        let amount = record.money.and_then(|money| decimal(&money.major_units()).ok());
        let mut parts = self.json.content_has.iter().flatten();
        self.kinds.as_ref().is_none_or(|kinds| kinds.contains(&record.kind))
            && parts.all(|part| contains(record.content.as_str(), part))
            // An event has no status until it is done.
            && self.status.is_none_or(|status| record.status.unwrap_or(Status::Open) == status)
            && self.due.is_none_or(|due| record.due.is_some_and(|actual| is_at(due, actual)))
            && self.captured_at.is_none_or(|at| is_at(at, Moment::Instant(record.captured_at)))
            && self.json.repeat.is_none_or(|repeats| record.repeat.is_some() == repeats)
            && self.amount.is_none_or(|expected| amount == Some(expected))
            && self.currency.is_none_or(|it| record.money.is_some_and(|money| money.currency == it))
    }
}

/// Without regard to case.
pub fn contains(text: &str, part: &str) -> bool {
    text.to_lowercase().contains(&part.to_lowercase())
}

fn decimal(number: &Number) -> Result<Decimal, MoneyError> {
    let text = number.to_string();
    Decimal::from_str_exact(&text).map_err(|_| MoneyError::Unreadable(text))
}
