//! A point in the calendar: a whole day, or an instant.

use std::ops::RangeInclusive;

use chrono::{
    DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, Offset, SecondsFormat, SubsecRound,
    TimeDelta, TimeZone, Utc,
};
use chrono_tz::Tz;

use crate::domain::text::one_line;

pub const YEARS: RangeInclusive<i32> = 1900..=2100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    /// The same date in every time zone.
    Day(NaiveDate),
    Instant(DateTime<Utc>),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum TimeError {
    #[error("{0:?} is not an ISO 8601 date or time, such as 2027-02-01 or 2027-02-01T15:00")]
    Unreadable(String),
    #[error("the year {0} is outside 1900 to 2100")]
    YearOutOfRange(i32),
    #[error("the end comes before the start")]
    EndBeforeStart,
    #[error("{0:?} is not a repeat rule, such as FREQ=WEEKLY;BYDAY=MO")]
    BadRepeat(String),
}

impl Moment {
    /// Reads ISO 8601. A time without an offset is on the wall clock of `zone`.
    pub fn parse(text: &str, zone: Tz) -> Result<Self, TimeError> {
        let iso = text.trim().to_ascii_uppercase().replacen(' ', "T", 1);
        let with_offset = ["%Y-%m-%dT%H:%M:%S%.f%#z", "%Y-%m-%dT%H:%M%#z"]
            .iter()
            .find_map(|format| DateTime::parse_from_str(&iso, format).ok());
        let on_wall_clock = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"]
            .iter()
            .find_map(|format| NaiveDateTime::parse_from_str(&iso, format).ok());

        if let Some(time) = with_offset {
            check_year(time.year())?;
            Ok(Self::Instant(time.to_utc().trunc_subsecs(0)))
        } else if let Some(time) = on_wall_clock {
            check_year(time.year())?;
            Ok(Self::Instant(local_instant(time, zone).trunc_subsecs(0)))
        } else if let Ok(day) = NaiveDate::parse_from_str(&iso, "%Y-%m-%d") {
            check_year(day.year())?;
            Ok(Self::Day(day))
        } else {
            Err(TimeError::Unreadable(one_line(text, 60)))
        }
    }

    pub fn to_iso(self, zone: Tz) -> String {
        match self {
            Self::Day(day) => day.to_string(),
            Self::Instant(instant) => rfc3339(instant, zone),
        }
    }

    pub fn day(self, zone: Tz) -> NaiveDate {
        match self {
            Self::Day(day) => day,
            Self::Instant(instant) => instant.with_timezone(&zone).date_naive(),
        }
    }

    /// What the clocks of `zone` show at its start.
    pub fn wall(self, zone: Tz) -> NaiveDateTime {
        match self {
            Self::Day(day) => day.and_time(NaiveTime::MIN),
            Self::Instant(instant) => instant.with_timezone(&zone).naive_local(),
        }
    }

    /// The instant itself, or the first instant of the day.
    pub fn start(self, zone: Tz) -> DateTime<Utc> {
        match self {
            Self::Day(day) => local_instant(day.and_time(NaiveTime::MIN), zone),
            Self::Instant(instant) => instant,
        }
    }
}

fn check_year(year: i32) -> Result<(), TimeError> {
    if YEARS.contains(&year) { Ok(()) } else { Err(TimeError::YearOutOfRange(year)) }
}

/// The instant at which the clocks of `zone` show `wall`. As in iCalendar, a repeated time means
/// its first occurrence, and a skipped one is read with the offset from before the change.
pub fn local_instant(wall: NaiveDateTime, zone: Tz) -> DateTime<Utc> {
    match zone.from_local_datetime(&wall).earliest() {
        Some(instant) => instant.to_utc(),
        None => {
            let before = zone.offset_from_utc_datetime(&(wall - TimeDelta::days(1)));
            (wall - before.fix()).and_utc()
        }
    }
}

/// RFC 3339 with seconds and the offset of `zone`.
pub fn rfc3339(instant: DateTime<Utc>, zone: Tz) -> String {
    let local = instant.with_timezone(&zone).fixed_offset();
    // RFC 3339 cannot write the odd seconds of a historical offset, so such times are in UTC.
    let writable = match local.offset().local_minus_utc() % 60 {
        0 => local,
        _ => instant.fixed_offset(),
    };
    writable.to_rfc3339_opts(SecondsFormat::Secs, false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use chrono_tz::{America::New_York, Asia::Taipei};

    #[track_caller]
    fn check(text: &str, zone: Tz, expected: &str) {
        assert_eq!(Moment::parse(text, zone).unwrap().to_iso(zone), expected);
    }

    #[test]
    fn reads_the_usual_spellings() {
        check("2027-02-01", Taipei, "2027-02-01");
        check("2027-02-01T15:00", Taipei, "2027-02-01T15:00:00+08:00");
        check("2027-02-01 15:00:07", Taipei, "2027-02-01T15:00:07+08:00");
        check("2027-02-01T07:00Z", Taipei, "2027-02-01T15:00:00+08:00");
        check("2027-02-01T16:00:00.250+0900", Taipei, "2027-02-01T15:00:00+08:00");
    }

    #[test]
    fn clock_changes_follow_icalendar() {
        check("2027-03-14T02:30", New_York, "2027-03-14T03:30:00-04:00");
        check("2027-11-07T01:30", New_York, "2027-11-07T01:30:00-04:00");
    }

    #[test]
    fn refuses_what_is_not_a_date_in_range() {
        let parse = |text| Moment::parse(text, Taipei);
        assert_eq!(parse("2101-01-01"), Err(TimeError::YearOutOfRange(2101)));
        assert!(matches!(parse("2027-02-30"), Err(TimeError::Unreadable(_))));
        assert!(matches!(parse("soon"), Err(TimeError::Unreadable(_))));
    }
}
