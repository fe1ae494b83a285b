//! A stretch of time to look in.

use chrono::{DateTime, Datelike, Days, Months, NaiveDate, TimeDelta, Utc};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::{Moment, TimeError};
use crate::domain::text::one_line;

/// Half-open, and held both as instants and as days, since records are dated in both ways.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Period {
    pub from: DateTime<Utc>,
    pub until: DateTime<Utc>,
    pub first_day: NaiveDate,
    /// The day after the last one that the period touches.
    pub until_day: NaiveDate,
}

impl Period {
    /// Reads an ISO 8601 year, month or day, or `start/end`, which includes an end that is a day.
    /// A lone time stands for its day.
    pub fn parse(text: &str, zone: Tz) -> Result<Self, TimeError> {
        let Some((start, end)) = text.split_once('/') else {
            return Self::parse_unit(text.trim(), zone);
        };
        let edge = |text: &str, of_unit: fn(Self) -> DateTime<Utc>| match Moment::parse(text, zone)
        {
            Ok(Moment::Instant(instant)) => Ok(instant),
            _ => Self::parse_unit(text.trim(), zone).map(of_unit),
        };
        let (from, until) =
            (edge(start, |unit| unit.from)?, edge(&interval_end(start, end), |unit| unit.until)?);
        if until <= from {
            return Err(TimeError::EndBeforeStart);
        }
        Ok(Self::between(from, until, zone))
    }

    pub fn between(from: DateTime<Utc>, until: DateTime<Utc>, zone: Tz) -> Self {
        let last_day = Moment::Instant(until - TimeDelta::milliseconds(1)).day(zone);
        Self {
            from,
            until,
            first_day: Moment::Instant(from).day(zone),
            until_day: last_day + Days::new(1),
        }
    }

    pub fn days(first_day: NaiveDate, until_day: NaiveDate, zone: Tz) -> Self {
        Self {
            from: Moment::Day(first_day).start(zone),
            until: Moment::Day(until_day).start(zone),
            first_day,
            until_day,
        }
    }

    pub fn month_of(day: NaiveDate, zone: Tz) -> Self {
        let first = day - Days::new(day.day0().into());
        Self::days(first, first + Months::new(1), zone)
    }

    /// Everything before the instant, with the whole of its day.
    pub fn up_to(until: DateTime<Utc>, zone: Tz) -> Self {
        let until_day = Moment::Instant(until).day(zone) + Days::new(1);
        Self { from: DateTime::<Utc>::MIN_UTC, until, first_day: NaiveDate::MIN, until_day }
    }

    /// Everything from the instant on, with the whole of its day.
    pub fn from_on(from: DateTime<Utc>, zone: Tz) -> Self {
        let first_day = Moment::Instant(from).day(zone);
        Self { from, until: DateTime::<Utc>::MAX_UTC, first_day, until_day: NaiveDate::MAX }
    }

    /// What the two have in common, which may be nothing.
    pub fn and(self, other: Self) -> Self {
        Self {
            from: self.from.max(other.from),
            until: self.until.min(other.until),
            first_day: self.first_day.max(other.first_day),
            until_day: self.until_day.min(other.until_day),
        }
    }

    pub fn holds(self, day: NaiveDate) -> bool {
        (self.first_day..self.until_day).contains(&day)
    }

    /// As many months, or else days, just before it.
    pub fn before(self, zone: Tz) -> Option<Self> {
        let first = match self.whole_months() {
            Some(months) => self.first_day.checked_sub_months(months),
            None => self.first_day.checked_sub_signed(self.until_day - self.first_day),
        };
        Some(Self::days(first?, self.first_day, zone))
    }

    pub fn after(self, zone: Tz) -> Option<Self> {
        let until = match self.whole_months() {
            Some(months) => self.until_day.checked_add_months(months),
            None => self.until_day.checked_add_signed(self.until_day - self.first_day),
        };
        Some(Self::days(self.until_day, until?, zone))
    }

    fn whole_months(self) -> Option<Months> {
        let [first, until] =
            [self.first_day, self.until_day].map(|day| day.year() * 12 + day.month() as i32);
        let is_whole = self.first_day.day() == 1 && self.until_day.day() == 1;
        is_whole.then(|| Months::new((until - first).unsigned_abs()))
    }

    fn parse_unit(text: &str, zone: Tz) -> Result<Self, TimeError> {
        let first_day = |suffix: &str| match Moment::parse(&format!("{text}{suffix}"), zone) {
            Ok(moment) => Ok(moment.day(zone)),
            Err(TimeError::Unreadable(_)) => Err(TimeError::Unreadable(one_line(text, 60))),
            Err(other) => Err(other),
        };
        match text.matches('-').count() {
            0 => first_day("-01-01").map(|day| Self::days(day, day + Months::new(12), zone)),
            1 => first_day("-01").map(|day| Self::month_of(day, zone)),
            _ => first_day("").map(|day| Self::days(day, day + Days::new(1), zone)),
        }
    }
}

/// ISO 8601 lets the end of an interval leave out the date: `2027-02-01T15:00/16:00`.
pub fn interval_end(start: &str, end: &str) -> String {
    let is_time_only = end.trim().find([':', '-']).is_some_and(|at| at <= 2) && end.contains(':');
    match start.trim().split_once(['T', 't', ' ']) {
        Some((date, _)) if is_time_only => format!("{date}T{}", end.trim()),
        _ => end.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use chrono_tz::Asia::Tokyo;

    #[track_caller]
    fn check(text: &str, first_day: &str, until_day: &str) {
        let expected = Period::days(first_day.parse().unwrap(), until_day.parse().unwrap(), Tokyo);
        assert_eq!(Period::parse(text, Tokyo), Ok(expected));
    }

    #[test]
    fn a_unit_covers_all_of_itself() {
        check("2027", "2027-01-01", "2028-01-01");
        check("2027-12", "2027-12-01", "2028-01-01");
        check("2027-02-28T15:00", "2027-02-28", "2027-03-01");
        check("2027-02-01/2027-02-07", "2027-02-01", "2027-02-08");
        check("2027-02-01T00:00/2027-02-07T00:00", "2027-02-01", "2027-02-07");
    }

    #[test]
    fn an_end_may_leave_out_the_date() {
        assert_eq!(interval_end("2027-02-01T15:00", "16:00"), "2027-02-01T16:00");
        assert_eq!(interval_end("2027-02-01T15:00", "2027-02-02T16:00"), "2027-02-02T16:00");
    }

    #[test]
    fn a_backward_interval_is_refused() {
        let period = Period::parse("2027-02-07/2027-02-01", Tokyo);
        assert_eq!(period, Err(TimeError::EndBeforeStart));
    }
}
