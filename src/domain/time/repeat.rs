//! How a record recurs.

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Timelike, Utc};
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
    /// `first`.
    pub fn next(&self, first: Moment, not_before: DateTime<Utc>, zone: Tz) -> Option<Moment> {
        self.occurrences(first, zone).find(|moment| moment.start(zone) >= not_before)
    }

    /// The series that begins at `first`, in order. It keeps its time on the wall clock of `zone`.
    pub fn occurrences(&self, first: Moment, zone: Tz) -> impl Iterator<Item = Moment> + use<> {
        // The rule is expanded in UTC, which has no clock changes, and UNTIL is applied here.
        let start = first.wall(zone).and_utc().with_timezone(&rrule::Tz::UTC);
        let rule: Option<RRule<Unvalidated>> = self.without(&["UNTIL"]).0.parse().ok();
        let series =
            rule.and_then(|rule| rule.build(start).ok()).map(|set| set.limit().into_iter());
        let until = self.until(zone);
        let moments =
            series.into_iter().flatten().take(MAX_OCCURRENCES).map(move |time| match first {
                Moment::Day(_) => Moment::Day(time.date_naive()),
                Moment::Instant(_) => Moment::Instant(local_instant(time.naive_utc(), zone)),
            });
        moments.take_while(move |moment| until.is_none_or(|until| moment.start(zone) <= until))
    }

    /// The rule under which the series goes on unchanged when it begins at `next`, one of its
    /// occurrences, instead of at `first`.
    pub fn resumed(&self, first: Moment, next: Moment, zone: Tz) -> Self {
        let mut rule = self.clone();
        if let Some(count) = self.number("COUNT") {
            let is_past = |moment: &Moment| moment.start(zone) < next.start(zone);
            let later = self.occurrences(first, zone).take_while(is_past).filter(|at| *at != first);
            let past = 1 + later.count() as u32;
            rule = Self(format!(
                "{};COUNT={}",
                rule.without(&["COUNT"]).0,
                count.saturating_sub(past).max(1)
            ));
        }
        let is_within_day = matches!(self.part("FREQ"), Some("HOURLY" | "MINUTELY" | "SECONDLY"));
        let rule = rule.without_fixed_time();
        if is_within_day || rule.0.contains("BYHOUR") || rule.0.contains("BYMINUTE") {
            return rule;
        }
        // The clocks skip the series' time on the day of `next`, so the rule has to remember it.
        let (usual, actual) = (first.wall(zone), next.wall(zone));
        let hour = self.number("BYHOUR").unwrap_or(usual.hour());
        let minute = self.number("BYMINUTE").unwrap_or(usual.minute());
        match next {
            Moment::Instant(_) if (hour, minute) != (actual.hour(), actual.minute()) => {
                Self(format!("{};BYHOUR={hour};BYMINUTE={minute}", rule.0))
            }
            _ => rule,
        }
    }

    /// Leaves the time of day to the series' first occurrence, if the rule names just one.
    pub fn without_fixed_time(&self) -> Self {
        let is_fixed = self.number("BYHOUR").and(self.number("BYMINUTE")).is_some();
        if is_fixed { self.without(&["BYHOUR", "BYMINUTE"]) } else { self.clone() }
    }

    pub fn without(&self, names: &[&str]) -> Self {
        let is_kept =
            |part: &&str| part.split_once('=').is_none_or(|(name, _)| !names.contains(&name));
        Self(self.0.split(';').filter(is_kept).collect::<Vec<_>>().join(";"))
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.part(name)?.parse().ok()
    }

    /// The value of one part of the rule, such as `BYDAY`.
    pub fn part(&self, name: &str) -> Option<&str> {
        self.0.split(';').find_map(|part| part.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn until(&self, zone: Tz) -> Option<DateTime<Utc>> {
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
    fn a_series_that_resumes_at_a_skipped_time_keeps_its_time_and_its_count() {
        let [first, skipped, after] = ["2027-03-12T02:30", "2027-03-14T02:30", "2027-03-15T02:30"]
            .map(|iso| Moment::parse(iso, ZONE).unwrap());
        let rule = Repeat::parse("FREQ=DAILY;COUNT=5").unwrap().resumed(first, skipped, ZONE);
        assert_eq!(rule.as_str(), "FREQ=DAILY;COUNT=3;BYHOUR=2;BYMINUTE=30");
        assert_eq!(rule.occurrences(skipped, ZONE).next(), Some(after));
        assert_eq!(rule.resumed(skipped, after, ZONE).as_str(), "FREQ=DAILY;COUNT=2");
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
