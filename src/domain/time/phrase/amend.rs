//! A phrase that changes a time, and keeps whatever it does not mention.

use chrono::{Datelike, TimeDelta, Timelike};

use super::{
    Context, Leaning, Timing, Unread,
    cursor::{Scope, Sentence},
    iso, only_expression,
    point::{
        Clock, Length,
        Place::{Away, Numbered},
        Point,
    },
    reading_of,
    resolve::{candidates, monday, wall},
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

    let mut expression = only_expression(&sentence)?;
    let is_timeless = !expression.start.has_time() && expression.end.is_none();
    let ends_with_date = expression.end.is_some_and(|end| end.has_date());
    let point = &mut expression.start;
    let names_day =
        point.has_date() || point.every.is_some() || point.window.is_some() || ends_with_date;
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
    } else if point.every.is_some() && is_timeless && has_clock {
        point.clock = Some(clock_at(time));
    }
    let is_bare_repeat = point.every.is_some() && is_timeless && !point.has_date();
    keep_week(point, then.date(), context);
    let reading = reading_of(&expression, &sentence, context)?;
    match is_bare_repeat {
        // "Make it yearly" leaves a birthday on its day.
        true => Ok(Timing { start: current, end: None, names_day, ..reading }),
        false => Ok(Timing { names_day, ..keep_clock(reading) }),
    }
}

/// A bare weekday stays in the week of the time that it replaces, unless that day is past.
fn keep_week(point: &mut Point, then: chrono::NaiveDate, context: Context) {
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
