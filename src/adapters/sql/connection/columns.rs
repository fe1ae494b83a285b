//! Moves values between domain types and the two column types in use, `TEXT` and `BIGINT`.

use chrono::{DateTime, Utc};
use serde::{Serialize, de::DeserializeOwned};

use super::driver::{self, Row};
use crate::{domain::chat::event::Chat, ports::StoreError};

/// Errors name the column and never its value, which may be somebody's words.
pub trait Columns {
    fn text(&self, column: &str) -> Result<String, StoreError>;

    fn number<T: TryFrom<i64>>(&self, column: &str) -> Result<T, StoreError>;

    fn optional<T, E>(
        &self,
        column: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, StoreError>;

    fn parsed<T, E>(
        &self,
        column: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T, StoreError> {
        self.optional(column, parse)?.ok_or_else(|| unreadable(column))
    }

    fn json<T: DeserializeOwned>(&self, column: &str) -> Result<T, StoreError> {
        self.parsed(column, |text| serde_json::from_str(text))
    }

    fn flag(&self, column: &str) -> Result<bool, StoreError> {
        Ok(self.number::<i64>(column)? != 0)
    }

    fn instant(&self, column: &str) -> Result<DateTime<Utc>, StoreError> {
        DateTime::from_timestamp_millis(self.number(column)?).ok_or_else(|| unreadable(column))
    }

    fn optional_instant(&self, column: &str) -> Result<Option<DateTime<Utc>>, StoreError>;

    fn chat(&self) -> Result<Chat, StoreError> {
        self.parsed("chat", |key| Chat::from_key(key).ok_or(()))
    }
}

impl Columns for Row {
    fn optional_instant(&self, column: &str) -> Result<Option<DateTime<Utc>>, StoreError> {
        self.get::<Option<i64>>(column)?.map(|_| self.instant(column)).transpose()
    }

    fn text(&self, column: &str) -> Result<String, StoreError> {
        Ok(self.get(column)?)
    }

    fn number<T: TryFrom<i64>>(&self, column: &str) -> Result<T, StoreError> {
        T::try_from(self.get(column)?).map_err(|_| unreadable(column))
    }

    fn optional<T, E>(
        &self,
        column: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, StoreError> {
        let text: Option<String> = self.get(column)?;
        text.map(|text| parse(&text).map_err(|_| unreadable(column))).transpose()
    }
}

pub fn unreadable(column: &str) -> StoreError {
    StoreError::Unavailable(format!("the column {column} holds an unreadable value").into())
}

pub fn to_json(value: &(impl Serialize + ?Sized)) -> Result<String, StoreError> {
    serde_json::to_string(value).map_err(|error| StoreError::Unavailable(error.into()))
}

/// A statement that guards on a claim or an attempt matches no row once it has been overtaken.
pub fn ensure_matched(result: driver::Done) -> Result<(), StoreError> {
    if result.rows_affected() == 0 { Err(StoreError::ClaimLost) } else { Ok(()) }
}
