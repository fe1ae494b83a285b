//! A repeating record is stored once, at its next occurrence. This finds its other ones.

use chrono::Days;

use super::turn::Turn;
use crate::{
    domain::{
        edit::move_start,
        query::RecordQuery,
        record::{Record, Status},
        time::{Moment, Period},
        wording::Calendar,
    },
    ports::StoreError,
};

/// A copy of each plan that meets the query's other conditions, for each time that it comes round
/// in the period.
pub async fn occurrences(
    turn: &Turn,
    query: &RecordQuery,
    period: Period,
) -> Result<Vec<Record>, StoreError> {
    let series = RecordQuery {
        repeating: Some(true),
        period: None,
        limit: u32::MAX,
        offset: 0,
        ..query.clone()
    };
    let records = turn.memory.query(&turn.notebook, &series).await?.records;
    // Money that has not moved yet must not look as if it had.
    let plans = records
        .iter()
        .filter(|record| record.status != Some(Status::Done) && !record.kind.moves_money());
    Ok(plans.flat_map(|record| of_record(record, period, turn.calendar)).collect())
}

/// Up to one a day, for a year.
fn of_record(record: &Record, period: Period, calendar: Calendar) -> Vec<Record> {
    let zone = calendar.locale.zone;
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
