//! Ticks off one occurrence of a series.

use chrono::TimeDelta;
use chrono_tz::Tz;

use crate::domain::{
    chat::wording::Calendar,
    record::{Record, RecordKind, edit::move_start},
    series::{self, SECOND},
    time::{Moment, Repeat, local_instant},
};

/// The nearest occurrence, unless one is given. False if it was the last.
pub fn finish(record: &mut Record, occurrence: Option<Moment>, calendar: Calendar) -> bool {
    let zone = calendar.locale.zone;
    let Some((repeat, due)) = record.repeat.clone().zip(record.due) else { return false };
    let finished = occurrence.or_else(|| nearest(record, calendar)).unwrap_or(due);
    if finished.start(zone) < due.start(zone) {
        return true;
    }
    // A second "done" on one day is no word about tomorrow's.
    let is_done_today =
        record.done_at.is_some_and(|at| Moment::Instant(at).day(zone) == calendar.today());
    if is_done_today && occurrence.is_none() && finished.day(zone) > calendar.today() {
        return true;
    }
    if repeat.counts_from_done() {
        return count_anew(record, &repeat, due, calendar).is_some();
    }
    let next = series::starts(record, finished.start(zone) + SECOND, zone).next();
    let is_paused = record.exceptions.paused_from().is_some();
    match next
        .or_else(|| repeat.next(due, finished.start(zone) + SECOND, zone).filter(|_| is_paused))
    {
        _ if record.kind == RecordKind::Event => {
            record.exceptions.done_through =
                record.exceptions.done_through.max(Some(finished.wall(zone)));
        }
        Some(next) => advance(record, next, zone),
        None => return false,
    }
    true
}

/// A series that counts from completion, one interval on without having been done.
pub(super) fn put_off(record: &Record, calendar: Calendar) -> Option<Record> {
    let (mut after, (repeat, due)) = (record.clone(), record.repeat.as_ref().zip(record.due)?);
    let now = due.start(calendar.locale.zone).max(calendar.now);
    count_anew(&mut after, repeat, due, Calendar { now, ..calendar }).map(|()| after)
}

/// Has the series begin at one of its later occurrences.
pub(super) fn advance(record: &mut Record, next: Moment, zone: Tz) {
    if let Some((repeat, due)) =
        record.repeat.as_ref().zip(record.due).filter(|(_, due)| *due != next)
    {
        record.repeat = Some(repeat.resumed(due, next, zone));
        move_start(record, next, zone);
    }
}

fn count_anew(record: &mut Record, repeat: &Repeat, due: Moment, calendar: Calendar) -> Option<()> {
    let (zone, now) = (calendar.locale.zone, Moment::Instant(calendar.now));
    let done_at = if repeat.comes_twice_a_day() {
        now.wall(zone)
    } else {
        calendar.today().and_time(due.wall(zone).time())
    };
    let wall = repeat.interval_after(done_at)?;
    let next = match due {
        Moment::Day(_) => Moment::Day(wall.date()),
        Moment::Instant(_) => Moment::Instant(local_instant(wall, zone)),
    };
    let count = repeat.number("COUNT");
    if count.is_some_and(|count| count <= 1)
        || repeat.until(zone).is_some_and(|until| until < next.start(zone))
    {
        return None;
    }
    record.repeat = Some(count.map_or(repeat.clone(), |count| repeat.with("COUNT", count - 1)));
    move_start(record, next, zone);
    Some(())
}

/// The last occurrence that has begun, unless one later today is nearer. Last night's pills,
/// ticked off after midnight, must not cost tonight's reminder.
fn nearest(record: &Record, calendar: Calendar) -> Option<Moment> {
    let (zone, now) = (calendar.locale.zone, calendar.now);
    let next = series::starts(record, now, zone).next();
    let distance = |at: &Moment| match at {
        Moment::Day(day) => calendar.today() - *day,
        Moment::Instant(instant) => TimeDelta::abs(&(now - *instant)),
    };
    let later_today = next.filter(|next| next.day(zone) == calendar.today());
    series::last_before(record, now, zone)
        .into_iter()
        .chain(later_today)
        .min_by_key(distance)
        .or(next)
}
