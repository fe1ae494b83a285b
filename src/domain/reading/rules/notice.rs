//! A clinic's, a school's or a courier's message that the user has passed on.

use super::{
    Intent,
    message::Message,
    statements,
    timed::{Time, times_in},
};
use crate::domain::{
    reading::{
        grammar::{Amount, Class, Form, Words},
        words_of,
    },
    record::{RecordKind, operation::Draft},
    time::phrase::{Leaning, Timing},
};

/// How many letters from a date a word such as "due" still speaks of it.
const NEAR: usize = 12;
const MIN_WEIGHT: usize = 16;
/// A date further ahead, with no year, is more likely one that has just passed.
const MAX_DAYS_AHEAD: i64 = 300;

/// One sign alone, such as 家長 or ください, is common in the user's own words.
pub fn is_notice(words: &Words) -> bool {
    let (mut signs, mut end) = (0, 0);
    for entry in words.entries(Class::Notice) {
        let is_new = entry.range.start >= end;
        signs += usize::from(is_new) + usize::from(entry.value() == "surely");
        end = end.max(entry.range.end);
    }
    signs >= 2 && words.weight() >= MIN_WEIGHT
}

/// Filed whole, on the date that matters. Without one it is a note.
pub fn read(message: &Message) -> Option<Intent> {
    let (words, calendar) = (&message.whole, message.calendar);
    if !is_notice(words) || message.words.head(12).is(Form::Remind) {
        return None;
    }
    // A day and its hour often stand on lines of their own.
    let flowing = words_of(&words.typed().replace('\n', ","), calendar);
    let is_to_come = |timing: &Timing| {
        let days = (timing.start.day(calendar.locale.zone) - calendar.today()).num_days();
        let is_over = match timing.has_clock() {
            true => timing.end.unwrap_or(timing.start).start(calendar.locale.zone) < calendar.now,
            // A notice that bears today's date mostly tells what has been done.
            false => days == 0 && timing.end.is_none() && !words.has(Class::Deadline),
        };
        timing.names_day
            && timing.repeat.is_none()
            && (0..=MAX_DAYS_AHEAD).contains(&days)
            && !is_over
    };
    let mut times = times_in(&flowing, calendar.context(Leaning::Future));
    times.retain(|time| time.reading.as_ref().is_ok_and(is_to_come));
    let Some(time) = times.into_iter().min_by_key(|time| rank(time, &flowing)) else {
        return Some(statements::note(message));
    };
    let around = surroundings(&time, &flowing);
    let is_task = around.has(Class::Deadline)
        || around.has(Class::Owing)
        || !time.reading.as_ref().is_ok_and(Timing::has_clock) && !words.has(Class::Event);
    let kind = if is_task { RecordKind::Task } else { RecordKind::Event };
    let sums: Vec<Amount> = words.amounts().into_iter().filter(Amount::is_marked).collect();
    let money = match sums.as_slice() {
        [only] if is_task && words.has(Class::Bill) => only.money(calendar.locale.currency),
        _ => None,
    };
    Some(Intent::add(
        false,
        Draft { when: Some(time.reading), money, ..Draft::new(kind, words.typed()) },
    ))
}

/// Lowest for a written-out date that a word such as "due" or 「予約」 stands beside.
fn rank(time: &Time, words: &Words) -> (bool, bool, bool, bool) {
    let is_stretch = time.reading.as_ref().is_ok_and(|it| it.end.is_some() && !it.has_clock());
    let is_key = surroundings(time, words).has(Class::KeyDate);
    let is_deadline = time.words(words).has(Class::Deadline);
    (!time.words(words).has_digits(), !is_key, !is_deadline, is_stretch)
}

fn surroundings(time: &Time, words: &Words) -> Words {
    let span = time.span();
    words.slice(span.start.saturating_sub(NEAR)..words.len().min(span.end + NEAR / 2))
}
