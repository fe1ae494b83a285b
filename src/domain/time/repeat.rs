//! How a record recurs.

use rrule::{RRule, Unvalidated};

use super::TimeError;
use crate::domain::text::one_line;

const MAX_BYTES: usize = 500;

/// An iCalendar recurrence rule, without the `RRULE:` prefix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repeat(String);

impl Repeat {
    pub fn parse(text: &str) -> Result<Self, TimeError> {
        let upper = text.trim().to_ascii_uppercase();
        let rule = upper.strip_prefix("RRULE:").unwrap_or(&upper);
        let is_plain = rule.len() <= MAX_BYTES && rule.bytes().all(|byte| byte.is_ascii_graphic());
        if is_plain && rule.parse::<RRule<Unvalidated>>().is_ok() {
            Ok(Self(rule.to_owned()))
        } else {
            Err(TimeError::BadRepeat(one_line(text, 60)))
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}
