//! A record's repeat in the strict form that other calendars need.

use chrono::{Datelike, NaiveDateTime, TimeDelta};
use chrono_tz::{Tz, UTC};
use itertools::Itertools;

use super::{
    Writer,
    lines::{date, utc},
};
use crate::domain::{
    record::Record,
    series::{self, exceptions::Gap},
    time::{Frequency, Moment, Period, Repeat, local_instant},
};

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

/// How far back and ahead the dates of a rule that other calendars do not know are written out.
const LISTED_BEHIND: TimeDelta = TimeDelta::days(2 * 366);
const LISTED_AHEAD: TimeDelta = TimeDelta::days(5 * 366);
const MAX_LISTED: usize = 5_000;

/// Times are on the wall clock.
pub struct Series {
    /// The first time that the rule itself yields. RFC 5545 leaves a series that starts at any other
    /// undefined.
    pub start: NaiveDateTime,
    pub rule: Option<String>,
    /// In place of a rule.
    pub dates: Vec<NaiveDateTime>,
    pub skipped: Vec<NaiveDateTime>,
}

impl Series {
    /// `None` if the rule yields nothing, or repeats a whole day within the day.
    pub fn new(record: &Record, Writer { zone, now, .. }: Writer) -> Option<Self> {
        let (repeat, due) = record.repeat.as_ref().zip(record.due)?;
        let is_timed = matches!(due, Moment::Instant(_));
        if repeat.frequency() < Frequency::Daily && !is_timed {
            return None;
        }
        if !repeat.is_standard() {
            let period =
                Period::between(now - LISTED_BEHIND, now.max(due.start(zone)) + LISTED_AHEAD, zone);
            let mut dates =
                series::within(record, period, zone).take(MAX_LISTED).map(|it| it.wall(zone));
            return Some(Self {
                start: dates.next()?,
                rule: None,
                dates: dates.collect(),
                skipped: Vec::new(),
            });
        }
        // A pause without an end looks like the end of the series.
        let paused_from = record.exceptions.paused_from().map(|day| Moment::Day(day).start(zone));
        let repeat = &match paused_from.filter(|from| repeat.next(due, *from, zone).is_some()) {
            Some(from) => repeat.ending_at(Moment::Instant(from - TimeDelta::seconds(1)), zone),
            None => repeat.clone(),
        };
        repeat.occurrences(due, zone).next()?;
        // Expanded in UTC, a time that the clocks skip stays the series' own.
        let on_wall_start = if is_timed { Moment::Instant(due.wall(zone).and_utc()) } else { due };
        let start = repeat.without(&["UNTIL"]).occurrences(on_wall_start, UTC).next()?.wall(UTC);

        let names = DAY_PARTS.iter().chain(TIME_PARTS.iter().filter(|_| is_timed));
        let part = |name: &&str| {
            let value = repeat.part(name).filter(|value| !value.is_empty())?;
            Some(format!("{name}={value}"))
        };
        let parts: Vec<String> = names.filter_map(part).chain(ending(repeat, due, zone)).collect();
        let in_gap = |gap: &Gap| {
            let (from, until) = gap.stretch(zone);
            let on_wall = |instant| Moment::Instant(instant).wall(zone).and_utc();
            // Start an hour early, to catch an occurrence in the hour that the clocks skip.
            let walls = repeat.without(&["UNTIL"]).occurrences_from(
                on_wall_start,
                on_wall(from) - TimeDelta::hours(1),
                UTC,
            );
            let walls = walls
                .map(|it| it.wall(UTC))
                .skip_while(move |wall| local_instant(*wall, zone) < from);
            walls.take_while(move |wall| {
                until.is_some_and(|until| local_instant(*wall, zone) < until)
            })
        };
        let skipped =
            record.exceptions.skipped.iter().flat_map(in_gap).take(MAX_LISTED).sorted().dedup();
        Some(Self {
            start,
            rule: Some(parts.join(";")),
            dates: Vec::new(),
            skipped: skipped.collect(),
        })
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
