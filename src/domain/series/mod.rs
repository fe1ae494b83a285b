//! A repeating record is stored once, at its next occurrence. This finds its other ones.

pub mod reminder;

use chrono::Days;
use chrono_tz::Tz;

use crate::domain::{
    record::{Record, edit::move_start},
    time::{Moment, Period},
};

/// A copy of the record for each time that it comes round in the period: up to one a day, for a year.
pub fn occurrences(record: &Record, period: Period, zone: Tz) -> Vec<Record> {
    let Some((repeat, first)) = record.repeat.as_ref().zip(record.due) else { return Vec::new() };
    let next = |last: &Moment| {
        repeat.next(*last, Moment::Day(last.day(zone) + Days::new(1)).start(zone), zone)
    };
    let opening = if first.start(zone) >= period.from {
        Some(first)
    } else {
        repeat.next(first, period.from, zone)
    };
    let starts =
        std::iter::successors(opening, next).take_while(|start| start.start(zone) < period.until);
    let occurrence = |start| {
        let mut occurrence = record.clone();
        move_start(&mut occurrence, start, zone);
        occurrence
    };
    starts.take(366).map(occurrence).collect()
}
