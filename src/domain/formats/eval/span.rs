//! The times that a case names.

use chrono::{DateTime, NaiveDate, Utc};
use chrono_tz::Tz;

use crate::domain::time::{Moment, TimeError};

/// The days that `mishu report` or `mishu agenda` is asked about, and when it is asked.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub first_day: NaiveDate,
    /// Included.
    pub last_day: NaiveDate,
    pub now: DateTime<Utc>,
}

impl Span {
    pub fn read(from: &str, to: &str, now: DateTime<Utc>, zone: Tz) -> Result<Self, TimeError> {
        let day = |text| Moment::parse(text, zone).map(|moment| moment.day(zone));
        let (first_day, last_day) = (day(from)?, day(to)?);
        if last_day < first_day {
            return Err(TimeError::EndBeforeStart);
        }
        Ok(Self { first_day, last_day, now })
    }
}

/// An expected day stands for any time on it, and an expected instant only for itself.
pub fn is_at(actual: Moment, expected: Moment, zone: Tz) -> bool {
    match expected {
        Moment::Day(day) => actual.day(zone) == day,
        Moment::Instant(_) => actual == expected,
    }
}
