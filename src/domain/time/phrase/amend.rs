//! A phrase that changes a time, and keeps whatever it does not mention.

use chrono::{Datelike, NaiveDate, TimeDelta, Timelike, Weekday};

use super::{
    Context, Existing, Leaning, Timing, Unread,
    cursor::{Scope, Sentence},
    ensure_all_read, iso, only_expression, only_routine,
    point::{
        Clock, Length,
        Place::{Away, Numbered},
        Point,
    },
    reading_of, reading_of_routine,
    resolve::{candidates, monday, search, wall},
    routine::{self, Routine},
    rules,
    token::{DayPart, Token::*},
};
use crate::domain::time::{Moment, moment::local_instant};

/// Reads a phrase against the time that it replaces.
pub fn amend(phrase: &str, current: Moment, context: Context) -> Result<Timing, Unread> {
    let then = wall(Context { now: current.start(context.zone), ..context });
    let has_clock = matches!(current, Moment::Instant(_));
    let keep_clock = |reading: Timing| match (reading.start, reading.end) {
        (Moment::Day(day), None) if has_clock => Timing {
            start: Moment::Instant(local_instant(day.and_time(then.time()), context.zone)),
            ..reading
        },
        _ => reading,
    };
    if let Some(reading) = iso::read(phrase, context.zone) {
        return Ok(keep_clock(reading));
    }
    let sentence = Sentence::new(phrase, Scope::Phrase, context);
    if let Some(shift) = shift(&sentence) {
        let moved = shift.move_date(then).map(|wall| wall + TimeDelta::seconds(shift.seconds));
        let moved =
            moved.filter(|wall| (1900..=2100).contains(&wall.year())).ok_or(Unread::Impossible)?;
        return match has_clock {
            true => Ok(Timing::new(Moment::Instant(local_instant(moved, context.zone)), None)),
            false if shift.seconds == 0 => Ok(Timing::new(Moment::Day(moved.date()), None)),
            // A whole day has no hour to move.
            false => Err(Unread::Partly(phrase.trim().to_owned())),
        };
    }

    if let Some(routine) = only_routine(&sentence)? {
        let existing = Existing { next: current, repeat: None, from: context.now };
        return reading_of_routine(&routine, Some(existing), &sentence, context);
    }

    let mut expression = only_expression(&sentence)?;
    let ends_with_date = expression.end.is_some_and(|end| end.has_date());
    let point = &mut expression.start;
    let names_day = point.has_date() || point.window.is_some() || ends_with_date;
    let time = TimeDelta::seconds(then.num_seconds_from_midnight().into());
    if !names_day {
        let number = |number: u32| Some(Numbered(number as i32));
        (point.year, point.month, point.day) =
            (Some(Numbered(then.year())), number(then.month()), number(then.day()));
        let times = candidates(point).unwrap_or_default();
        let nearer = times
            .iter()
            .min_by_key(|candidate| (**candidate - time).abs())
            .filter(|_| has_clock && times.len() > 1);
        // From 09:00, 「三點」 is still the afternoon.
        if let Some(nearer) =
            nearer.filter(|nearer| (5..24).contains(&nearer.num_hours()) || then.hour() < 5)
        {
            point.clock = Some(clock_at(*nearer));
        }
    }
    keep_week(point, then.date(), context);
    let reading = reading_of(&expression, &sentence, context)?;
    Ok(Timing { names_day, ..keep_clock(reading) })
}

/// Reads a phrase as the new days or times of a series: "Thursdays", 「10號」, 「早晚七點」. `None` if it
/// is rather one time, for [`amend`] to read.
pub fn reshape(
    phrase: &str,
    existing: Existing,
    context: Context,
) -> Option<Result<Timing, Unread>> {
    let sentence = Sentence::new(phrase, Scope::Phrase, context);
    let routine = pattern(&sentence)
        .filter(|it| it.every.is_some() || it.names_days() || it.times.len() > 1)?;
    let keeps_days = routine.every.is_none() && !routine.names_days();
    let timing = reading_of_routine(&routine, Some(existing), &sentence, context);
    let Some(old) = existing.repeat.filter(|_| keeps_days) else { return Some(timing) };
    Some(timing.and_then(|timing| {
        let repeat = timing.repeat.as_ref().and_then(|new| old.at_times(&new.times()));
        Ok(Timing { repeat: Some(repeat.ok_or(Unread::Several)?), ..timing })
    }))
}

/// The day from which the new days of a series hold, if the phrase says: "Thursdays from April".
pub fn first_day(phrase: &str, context: Context) -> Option<NaiveDate> {
    let first = pattern(&Sentence::new(phrase, Scope::Phrase, context))?.first?;
    Some(search(context).days(&first).ok()?.first)
}

/// Whether the phrase could as well be meant for every occurrence of a series, as no date can.
pub fn may_be_pattern(phrase: &str, context: Context) -> bool {
    let sentence = Sentence::new(phrase, Scope::Phrase, context);
    let is_undated = |routine: Routine| routine.every.is_some() || routine.dates.is_empty();
    shift(&sentence).is_some() || pattern(&sentence).is_some_and(is_undated)
}

/// The weekdays of a phrase that has no other days.
pub fn weekdays(phrase: &str, context: Context) -> Vec<Weekday> {
    let routine = pattern(&Sentence::new(phrase, Scope::Phrase, context));
    let routine = routine.filter(|it| it.dates.is_empty() && it.first.or(it.last).is_none());
    routine.iter().flat_map(|it| it.weekdays.iter(Weekday::Mon)).collect()
}

fn pattern(sentence: &Sentence) -> Option<Routine> {
    routine::only(sentence).filter(|routine| ensure_all_read(&routine.places, sentence).is_ok())
}

/// A bare weekday stays in the week of the time that it replaces, unless that day is past.
fn keep_week(point: &mut Point, then: NaiveDate, context: Context) {
    let today = wall(context).date();
    let weeks = (monday(then) - monday(today)).num_weeks() as i32;
    let is_bare =
        Point { weekdays: None, ..point.without_time() }.is_empty() && point.direction.is_none();
    let is_that_way = if context.leaning == Leaning::Future { weeks > 0 } else { weeks < 0 };
    if point.weekdays.is_some() && is_bare && is_that_way {
        point.week = Some(Away(weeks));
    }
}

/// 「往後延一天」, 「30分前倒し」, "a week later": one length, one direction and nothing else.
fn shift(sentence: &Sentence) -> Option<Length> {
    let (mut at, mut length, mut is_later) = (sentence.start(), None, None);
    while !at.rest().is_empty() {
        if let Some((found, _, end)) = rules::length(at).filter(|_| length.is_none()) {
            (length, at) = (Some(found), end);
            continue;
        }
        match (at.token(), sentence.words(at.at..at.at + 1)) {
            (Later, _) | (Part(DayPart::Night), "晚") | (Other, "+") if is_later != Some(false) => {
                is_later = Some(true)
            }
            (Earlier, _) | (Part(DayPart::Morning), "早") | (Dash, _) if is_later != Some(true) => {
                is_later = Some(false)
            }
            (By | For | Tail | Stop | Dot | Hiragana | Classifier, _) | (_, "再") => {}
            _ => return None,
        }
        at = at.skip(1);
    }
    Some(if is_later? { length? } else { length?.reversed() })
}

fn clock_at(time: TimeDelta) -> Clock {
    Clock { seconds: time.num_seconds() % 3600, padded: true, ..Clock::at(time.num_hours() as u32) }
}
