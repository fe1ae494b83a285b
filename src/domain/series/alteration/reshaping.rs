//! Gives a series other days or times from some point on, or ends it there.

use chrono::{DateTime, Datelike, Days, NaiveDate, NaiveTime, Utc, Weekday};
use chrono_tz::Tz;

use super::finishing::advance;
use crate::domain::{
    chat::wording::Calendar,
    record::{
        Record, RecordError, RecordId,
        edit::{move_start, unread},
    },
    series::{self, exceptions::Exceptions},
    time::{
        Frequency, Moment, Repeat, local_instant,
        phrase::{self, Context, Existing, Leaning, Timing, Unread},
    },
};

/// The series as it goes on, and its past if it has one.
pub fn change(
    record: &Record,
    from: Option<NaiveDate>,
    when: Option<&str>,
    repeat: Option<&Repeat>,
    calendar: Calendar,
) -> Result<(Record, Option<Record>), RecordError> {
    let zone = calendar.locale.zone;
    let present = series::present(record, calendar.now, zone);
    let context = calendar.context(Leaning::Future);
    let from = from.or_else(|| phrase::first_day(when?, context));
    let cut = from.map_or(present, |day| Moment::Day(day).start(zone).max(present));
    let mut after = Record { snoozed_until: None, ..record.clone() };
    let unbroken = Record { exceptions: Exceptions::default(), ..record.clone() };
    let next =
        series::starts(&unbroken, cut, zone).next().or(record.due.filter(|_| is_from_done(record)));
    let next = next.ok_or(RecordError::NoOccurrence)?;
    let past = ended_before(record, cut, zone).filter(|_| !is_from_done(record));
    advance(&mut after, next, zone);

    let old = after.repeat.clone().ok_or(RecordError::NoOccurrence)?;
    let from = cut.max(opening(next, &old, past.is_some(), zone));
    let existing = Existing { next, repeat: Some(&old), from };
    let timing =
        when.map(|when| read(when, existing, context).map_err(|cause| unread(when, cause)));
    let mut timing = timing.transpose()?.unwrap_or(Timing::new(next, None));
    if let Some(rule) = timing.repeat.as_ref().and_then(|new| new.avoiding_days_off_as(&old)) {
        let earliest = on_day(timing.start, Moment::Instant(from).day(zone), zone);
        timing.start = rule.next(earliest, from, zone).ok_or(RecordError::NoOccurrence)?;
        timing.repeat = Some(rule);
    }
    move_start(&mut after, timing.start, zone);
    after.end = timing.end.or(after.end);
    after.repeat = repeat.cloned().or(timing.repeat);

    // A rule that was given as such may not yield the old day, and an earlier hour may have passed.
    let (due, not_before) = (timing.start, series::present(&after, calendar.now, zone));
    let rule = after.repeat.get_or_insert(old.clone()).clone();
    if when.is_none() {
        let anchor = on_day(due, Moment::Instant(from).day(zone), zone);
        let anchor = if rule.as_str().contains("BY") { anchor } else { due };
        move_start(
            &mut after,
            rule.next(anchor, not_before, zone).ok_or(RecordError::NoOccurrence)?,
            zone,
        );
    } else if due.start(zone) < not_before && !rule.counts_from_done() {
        advance(
            &mut after,
            rule.next(due, not_before, zone).ok_or(RecordError::NoOccurrence)?,
            zone,
        );
    }
    let is_same = (after.due, &after.repeat) == (Some(next), &Some(old)) && timing.end.is_none();
    Ok(match is_same {
        true => (record.clone(), None),
        false => (after, past.map(|past| Record { id: RecordId::random(), ..past })),
    })
}

/// The days that are like `day` as a series of their own, and the rule for the other days. `None` if
/// the series has no other days.
pub fn part_with(record: &Record, day: NaiveDate, calendar: Calendar) -> Option<(Record, Repeat)> {
    let (zone, (repeat, due)) = (calendar.locale.zone, record.repeat.as_ref().zip(record.due)?);
    // A count cannot be shared between two series, and a last day can.
    let last = repeat.count().and_then(|_| repeat.occurrences(due, zone).last());
    let repeat = last.map_or(repeat.clone(), |last| repeat.ending_at(last, zone));
    let (own, others) = repeat.parted_at(day, due.day(zone))?;
    let mut part = Record { id: RecordId::random(), repeat: Some(own.clone()), ..record.clone() };
    move_start(&mut part, own.next(due, series::present(record, calendar.now, zone), zone)?, zone);
    Some((part, others))
}

/// `None` if nothing is left of it.
pub fn stop(record: &Record, last_day: Option<NaiveDate>, calendar: Calendar) -> Option<Record> {
    let (zone, repeat) = (calendar.locale.zone, record.repeat.as_ref()?);
    match last_day {
        Some(day) if record.due?.day(zone) > day => None,
        Some(day) => Some(Record {
            repeat: Some(repeat.ending_at(Moment::Day(day), zone)),
            ..record.clone()
        }),
        None => ended_before(record, series::present(record, calendar.now, zone), zone),
    }
}

/// `None` if no day is left.
pub fn without_weekdays(
    record: &Record,
    days: &[Weekday],
    zone: Tz,
) -> Result<Option<Repeat>, RecordError> {
    let (repeat, due) = record.repeat.as_ref().zip(record.due).ok_or(RecordError::NoOccurrence)?;
    let own = repeat.weekdays(due.day(zone));
    let left = own.difference(days.iter().copied().collect());
    match left == own {
        true => Err(RecordError::NoOccurrence),
        false => Ok((!left.is_empty()).then(|| repeat.on_weekdays(left))),
    }
}

fn ended_before(record: &Record, cut: DateTime<Utc>, zone: Tz) -> Option<Record> {
    let (last, repeat) = (series::last_before(record, cut, zone)?, record.repeat.as_ref()?);
    let last = if repeat.comes_twice_a_day() { last } else { Moment::Day(last.day(zone)) };
    Some(Record {
        repeat: Some(repeat.ending_at(last, zone)),
        snoozed_until: None,
        ..record.clone()
    })
}

fn is_from_done(record: &Record) -> bool {
    record.repeat.as_ref().is_some_and(Repeat::counts_from_done)
}

/// How early new days may begin. Today's pill is not taken twice, and a course that starts next
/// month does not come forward.
fn opening(next: Moment, repeat: &Repeat, has_begun: bool, zone: Tz) -> DateTime<Utc> {
    let day = next.day(zone);
    let first = match repeat.frequency() {
        Frequency::Weekly if !has_begun => day.week(Weekday::Mon).first_day(),
        Frequency::Monthly if !has_begun => day - Days::new(day.day0().into()),
        Frequency::Weekly | Frequency::Monthly | Frequency::Yearly => {
            return DateTime::<Utc>::MIN_UTC;
        }
        _ => day,
    };
    Moment::Day(first).start(zone)
}

fn on_day(moment: Moment, day: NaiveDate, zone: Tz) -> Moment {
    match moment {
        Moment::Day(_) => Moment::Day(day),
        timed => Moment::Instant(local_instant(day.and_time(timed.wall(zone).time()), zone)),
    }
}

/// The new start, with the new rule.
fn read(when: &str, existing: Existing, context: Context) -> Result<Timing, Unread> {
    if let Some(timing) = phrase::reshape(when, existing, context) {
        return timing;
    }
    let (zone, old) = (context.zone, existing.repeat.ok_or(Unread::Nothing)?);
    let timing = phrase::amend(when, existing.next, context)?;
    let (was, is) = (existing.next.wall(zone), timing.start.wall(zone));
    let times = old.times();
    let repeat = match () {
        () if was.date() != is.date() => on_other_day(old, is.date()),
        () if times.len() > 1 && was.time() != is.time() => {
            return with_nearest_replaced(times, is.time(), existing, zone);
        }
        () => Some(old.clone()),
    };
    Ok(Timing { repeat: Some(repeat.ok_or(Unread::Several)?.without_fixed_time()), ..timing })
}

/// 「晚上吃藥改到九點」 leaves the morning's alone.
fn with_nearest_replaced(
    mut times: Vec<NaiveTime>,
    new: NaiveTime,
    existing: Existing,
    zone: Tz,
) -> Result<Timing, Unread> {
    if let Some(nearest) = times.iter_mut().min_by_key(|time| (**time - new).abs()) {
        *nearest = new;
    }
    let repeat = existing.repeat.and_then(|old| old.at_times(&times)).ok_or(Unread::Several)?;
    let midnight = Moment::Instant(Moment::Day(existing.next.day(zone)).start(zone));
    let start =
        repeat.without(&["COUNT"]).next(midnight, existing.from, zone).ok_or(Unread::Impossible)?;
    Ok(Timing { repeat: Some(repeat), ..Timing::new(start, None) })
}

/// `None` where one day cannot stand for all of the rule's.
fn on_other_day(rule: &Repeat, day: NaiveDate) -> Option<Repeat> {
    let has_several =
        ["BYDAY", "BYMONTH"].iter().filter_map(|name| rule.part(name)).any(|it| it.contains(','))
            || (rule.part("BYMONTHDAY").is_some_and(|it| it.contains(','))
                && rule.part("BYSETPOS").is_none());
    match rule.frequency() {
        Frequency::Weekly | Frequency::Monthly | Frequency::Yearly
            if has_several || rule.is_lunar() =>
        {
            None
        }
        Frequency::Weekly => Some(rule.without(&["BYDAY"])),
        Frequency::Monthly => {
            Some(rule.without(&["BYDAY", "BYSETPOS"]).with("BYMONTHDAY", day.day()))
        }
        Frequency::Yearly => Some(rule.without(&["BYDAY", "BYSETPOS", "BYMONTH", "BYMONTHDAY"])),
        _ => Some(rule.clone()),
    }
}
