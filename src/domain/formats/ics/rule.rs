//! A record's repeat in the strict form that other calendars need.

use chrono::{Datelike, NaiveDateTime};
use chrono_tz::{Tz, UTC};

use super::lines::{date, utc};
use crate::domain::time::{Moment, Repeat};

const DAY_PARTS: [&str; 9] = [
    "FREQ",
    "INTERVAL",
    "BYMONTH",
    "BYWEEKNO",
    "BYYEARDAY",
    "BYMONTHDAY",
    "BYDAY",
    "BYSETPOS",
    "WKST",
];
const TIME_PARTS: [&str; 3] = ["BYHOUR", "BYMINUTE", "BYSECOND"];

pub struct Series {
    /// The first time that the rule itself yields, on the wall clock. RFC 5545 leaves a series
    /// that starts at any other undefined.
    pub start: NaiveDateTime,
    pub rule: String,
}

impl Series {
    /// `None` if the rule yields nothing, or repeats a whole day within the day.
    pub fn new(repeat: &Repeat, due: Moment, zone: Tz) -> Option<Self> {
        let is_timed = matches!(due, Moment::Instant(_));
        if matches!(repeat.part("FREQ")?, "HOURLY" | "MINUTELY" | "SECONDLY") && !is_timed {
            return None;
        }
        repeat.occurrences(due, zone).next()?;
        // Expanded in UTC, a time that the clocks skip stays the series' own.
        let on_wall = if is_timed { Moment::Instant(due.wall(zone).and_utc()) } else { due };
        let start = repeat.without(&["UNTIL"]).occurrences(on_wall, UTC).next()?.wall(UTC);

        let names = DAY_PARTS.iter().chain(TIME_PARTS.iter().filter(|_| is_timed));
        let part = |name: &&str| {
            let value = repeat.part(name).filter(|value| !value.is_empty())?;
            Some(format!("{name}={value}"))
        };
        let parts: Vec<String> = names.filter_map(part).chain(ending(repeat, due, zone)).collect();
        Some(Self { start, rule: parts.join(";") })
    }
}

/// `COUNT` or `UNTIL`, never both, and `UNTIL` as a date or in UTC to match the start.
fn ending(repeat: &Repeat, due: Moment, zone: Tz) -> Option<String> {
    // The year 9999 is a way to say "never", and in UTC it could need a fifth digit.
    let until = repeat.until(zone).filter(|until| until.year() < 9999);
    Some(match (repeat.number("COUNT"), until, due) {
        (Some(count), None, _) => format!("COUNT={count}"),
        (Some(_), Some(_), _) => format!("COUNT={}", repeat.occurrences(due, zone).count()),
        (None, until, Moment::Instant(_)) => format!("UNTIL={}", utc(until?)),
        (None, until, Moment::Day(_)) => {
            format!("UNTIL={}", date(Moment::Instant(until?).day(zone)))
        }
    })
}
