//! A repeating record is stored once, with its rule and its exceptions. This finds its occurrences.

pub mod alteration;
pub mod exceptions;
pub mod reminder;

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;
use itertools::Itertools;

use crate::domain::{
    record::{Record, edit::move_start},
    time::{Frequency, Moment, Period},
};

const SECOND: TimeDelta = TimeDelta::seconds(1);

/// When the record comes round from `from` on, less what is skipped. Its own time counts, whether or
/// not its rule would yield it.
pub fn starts(
    record: &Record,
    from: DateTime<Utc>,
    zone: Tz,
) -> impl Iterator<Item = Moment> + Send + '_ {
    let stretches = match record.repeat {
        Some(_) => record.exceptions.open_stretches(from, zone),
        None => vec![(from, None)],
    };
    stretches.into_iter().flat_map(move |(from, until)| {
        let own = record.due.filter(|due| due.start(zone) >= from);
        let later = record.repeat.iter().zip(record.due).flat_map(move |(repeat, due)| {
            repeat.occurrences_from(due, from.max(due.start(zone) + SECOND), zone)
        });
        own.into_iter()
            .chain(later)
            .take_while(move |it| until.is_none_or(|until| it.start(zone) < until))
    })
}

pub fn within(
    record: &Record,
    period: Period,
    zone: Tz,
) -> impl Iterator<Item = Moment> + Send + '_ {
    starts(record, period.from, zone).take_while(move |start| start.start(zone) < period.until)
}

/// The occurrences of several records, earliest first. None is held in memory before its turn.
pub fn merged<'a>(
    records: impl IntoIterator<Item = &'a Record>,
    period: Period,
    zone: Tz,
) -> impl Iterator<Item = (&'a Record, Moment)> {
    let each = records.into_iter().enumerate().map(move |(position, record)| {
        within(record, period, zone)
            .map(move |start| ((start.start(zone), position), record, start))
    });
    each.kmerge_by(|one, other| one.0 < other.0).map(|(_, record, start)| (record, start))
}

/// The record as it is at one of its occurrences.
pub fn at(record: &Record, start: Moment, zone: Tz) -> Record {
    let mut occurrence = record.clone();
    move_start(&mut occurrence, start, zone);
    occurrence
}

/// The first occurrence that is neither finished nor skipped.
pub fn first(record: &Record, zone: Tz) -> Option<Moment> {
    starts(record, record.due?.start(zone), zone).next()
}

/// Those that are still to come. A whole day is until it is over.
pub fn coming(
    record: &Record,
    now: DateTime<Utc>,
    zone: Tz,
) -> impl Iterator<Item = Moment> + Send + '_ {
    starts(record, present(record, now, zone), zone)
}

fn present(record: &Record, now: DateTime<Utc>, zone: Tz) -> DateTime<Utc> {
    match record.due {
        Some(Moment::Day(_)) => Moment::Day(Moment::Instant(now).day(zone)).start(zone),
        _ => now,
    }
}

/// The last occurrence that starts before `until`.
pub fn last_before(record: &Record, until: DateTime<Utc>, zone: Tz) -> Option<Moment> {
    look_back(until, |from| {
        starts(record, from, zone).take_while(|it| it.start(zone) < until).last()
    })
}

/// Searches ever further back from `until`, so that a frequent series is not walked from its start.
fn look_back<T>(
    until: DateTime<Utc>,
    last_since: impl Fn(DateTime<Utc>) -> Option<T>,
) -> Option<T> {
    [1, 26, 8 * 24, 370 * 24, 200 * 366 * 24]
        .into_iter()
        .find_map(|hours| last_since(until - TimeDelta::hours(hours)))
}

/// Whether it is a daily or weekly series that has ended. What was left unticked of it is not owed,
/// as a monthly bill would be.
pub fn has_lapsed(record: &Record, now: DateTime<Utc>, zone: Tz) -> bool {
    let is_frequent = record
        .repeat
        .as_ref()
        .is_some_and(|it| it.frequency() <= Frequency::Weekly && !it.counts_from_done());
    is_frequent
        && starts(record, Moment::Day(Moment::Instant(now).day(zone)).start(zone), zone)
            .next()
            .is_none()
}
