//! How a record recurs.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use chrono_tz::Tz;
use rrule::{RRule, Unvalidated};

use super::{Moment, TimeError, moment::local_instant};
use crate::domain::text::one_line;

const MAX_BYTES: usize = 500;
/// More than a daily rule yields in two centuries, so only a rule by the minute runs out.
const MAX_OCCURRENCES: usize = 100_000;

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

    /// The first occurrence that starts at or after `not_before`, in a series that begins at
    /// `first`. Occurrences keep their time on the wall clock of `zone`.
    pub fn next(&self, first: Moment, not_before: DateTime<Utc>, zone: Tz) -> Option<Moment> {
        let wall = match first {
            Moment::Day(day) => day.and_time(NaiveTime::MIN),
            Moment::Instant(instant) => instant.with_timezone(&zone).naive_local(),
        };
        // The rule is expanded in UTC, which has no clock changes, and UNTIL is applied here.
        let endless: Vec<_> =
            self.0.split(';').filter(|part| !part.starts_with("UNTIL=")).collect();
        let rule: RRule<Unvalidated> = endless.join(";").parse().ok()?;
        let series = rule.build(wall.and_utc().with_timezone(&rrule::Tz::UTC)).ok()?.limit();
        let occurrences = series.into_iter().take(MAX_OCCURRENCES).map(|time| match first {
            Moment::Day(_) => Moment::Day(time.date_naive()),
            Moment::Instant(_) => Moment::Instant(local_instant(time.naive_utc(), zone)),
        });
        let until = self.until(zone);
        occurrences
            .take_while(|moment| until.is_none_or(|until| moment.start(zone) <= until))
            .find(|moment| moment.start(zone) >= not_before)
    }

    /// The value of one part of the rule, such as `BYDAY`.
    pub(super) fn part(&self, name: &str) -> Option<&str> {
        self.0.split(';').find_map(|part| part.strip_prefix(name)?.strip_prefix('='))
    }

    fn until(&self, zone: Tz) -> Option<DateTime<Utc>> {
        let text = self.part("UNTIL")?;
        if let Ok(day) = NaiveDate::parse_from_str(text, "%Y%m%d") {
            return Some(Moment::Day(day.succ_opt()?).start(zone) - TimeDelta::seconds(1));
        }
        let (time, suffix) = NaiveDateTime::parse_and_remainder(text, "%Y%m%dT%H%M%S").ok()?;
        Some(if suffix == "Z" { time.and_utc() } else { local_instant(time, zone) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use chrono_tz::America::New_York as ZONE;

    fn next(rule: &str, first: &str, not_before: &str) -> Option<String> {
        let [first, not_before] = [first, not_before].map(|iso| Moment::parse(iso, ZONE).unwrap());
        let next = Repeat::parse(rule).unwrap().next(first, not_before.start(ZONE), ZONE);
        next.map(|moment| moment.to_iso(ZONE))
    }

    #[test]
    fn an_occurrence_keeps_its_clock_time_across_a_clock_change() {
        let daily = |first, not_before| next("FREQ=DAILY", first, not_before).unwrap();
        assert_eq!(daily("2027-03-01T09:00", "2027-03-14"), "2027-03-14T09:00:00-04:00");
        assert_eq!(daily("2027-03-01T02:30", "2027-03-14"), "2027-03-14T03:30:00-04:00");
        assert_eq!(daily("2027-03-01T02:30", "2027-03-15"), "2027-03-15T02:30:00-04:00");
    }

    #[test]
    fn a_late_day_of_the_month_falls_back_in_february() {
        let rule = "FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1";
        assert_eq!(next(rule, "2027-01-30", "2027-01-31").unwrap(), "2027-02-28");
        assert_eq!(next(rule, "2027-01-30", "2027-03-01").unwrap(), "2027-03-30");
    }

    #[test]
    fn a_series_ends_at_its_count_or_its_last_day() {
        assert_eq!(next("FREQ=DAILY;COUNT=2", "2027-01-01", "2027-01-03"), None);
        let rule = "FREQ=DAILY;UNTIL=20270103";
        assert!(next(rule, "2027-01-01T23:00", "2027-01-03").is_some());
        assert_eq!(next(rule, "2027-01-01T23:00", "2027-01-04"), None);
        assert_eq!(next("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "2027-01-01", "2027-01-02"), None);
    }
}
