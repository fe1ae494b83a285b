//! Follow-ups, which lean on the question before: 「上個月呢」, "and how many times?".

use super::{MAX_TERSE_WEIGHT, asked::Asked, inquiry, operation};
use crate::domain::{
    chat::wording::Calendar,
    reading::{
        grammar::{Class, Form, Words},
        rules::{Intent, message::Message},
    },
    record::inquiry::{Inquiry, Measure},
    time::{Period, phrase::Leaning},
};

/// The last question again, with the period, the thing or the measure that the words name.
pub fn asking_again(words: &Words, last: &Inquiry, calendar: Calendar) -> Option<Intent> {
    let bare = words
        .trim_end(&[Class::QuestionMark, Class::Softener])
        .trim(&[Class::AndFor])
        .trim_start(&[Class::Oops, Class::AndFor]);
    let is_marked = bare.len() < words.trimmed().len() || words.keys().contains(&'?');
    let leaning = if last.measure.looks_ahead() { Leaning::Future } else { Leaning::Past };
    let asked = Asked::read(&bare, leaning, calendar)
        .filter(|it| it.periods.len() < 2 && it.rest.amounts().is_empty())?;
    let before = |period: Period| period.before(calendar.locale.zone);
    let earlier = last.query.period.filter(|_| asked.has("previous")).and_then(before);
    let period = asked.hours.or(asked.periods.first().copied()).or(earlier);
    let has_own_measure = (asked.rest.has(Class::Ask) || asked.has_any(&["last", "next", "ago"]))
        && earlier.is_none()
        || [Class::HowMuch, Class::Spend, Class::Sum].into_iter().any(|it| asked.rest.has(it));
    if [Class::Agenda, Class::Tasks, Class::Attribute].into_iter().any(|it| asked.rest.has(it)) {
        return None;
    }
    // 「那明天繳電費」 is a plan, though it opens like a follow-up.
    if asked.has_subject()
        && period.is_some_and(|it| it.from > calendar.now || asked.hours.is_some())
    {
        return None;
    }
    if asked.excludes() && !asked.has_subject() && period.is_none() {
        let mut again = last.clone();
        again.query.excluding.extend(asked.query.excluding);
        again.query.other_than.extend(asked.query.other_than);
        return Some(Intent::guess(operation(again)));
    }
    if asked.has("compare")
        && !asked.has_subject()
        && !asked.rest.has(Class::Spend)
        && last.measure.is_of_money()
    {
        let other = period
            .or_else(|| before(last.query.period?))
            .filter(|it| Some(*it) != last.query.period)?;
        return Some(Intent::guess(operation(Inquiry {
            measure: Measure::Against(other),
            ..last.clone()
        })));
    }
    if has_own_measure {
        // 「這個月花多少」 stands by itself, where 「那這個月花多少」 goes on.
        let goes_on = period.is_none() || words.starting(Class::AndFor, 0).is_some();
        return goes_on.then(|| measured_anew(&Message::new(&bare, calendar), asked, last))?;
    }
    let is_thing = asked.has_subject()
        && is_marked
        && asked.rest.weight() <= MAX_TERSE_WEIGHT / 2
        && !bare.is(Form::Question);
    if !is_thing && (asked.has_subject() || period.is_none()) {
        return None;
    }
    let mut again = Inquiry { is_period_assumed: false, ..last.clone() };
    again.query.period = period.or(again.query.period);
    if is_thing {
        (again.query.text, again.query.category, again.looser) =
            (asked.query.text, asked.query.category, asked.looser);
        again.query.also.clear();
    }
    if let (Measure::Against(_), Some(period)) = (again.measure, period) {
        again.measure = Measure::Against(before(period)?);
    }
    Some(Intent::sure_if(!is_thing, operation(again)))
}

/// Something else about the same thing, and where it matters the same period.
fn measured_anew(message: &Message, mut asked: Asked, last: &Inquiry) -> Option<Intent> {
    let is_about_something = last.query.text.is_some() || last.query.category.is_some();
    if asked.has_subject() || asked.has_any(&["free", "finished", "noted"]) {
        return None;
    }
    let is_of_one_time = asked.has_any(&["last", "next", "first", "ago"]);
    let period = last.query.period.filter(|_| !is_of_one_time && !last.is_period_assumed);
    if !is_about_something && (period.is_none() || !last.measure.is_of_money()) {
        return None;
    }
    asked.periods.extend(period.filter(|_| asked.periods.is_empty()));
    if !asked.has_any(&["net", "income"]) {
        asked.query.text.clone_from(&last.query.text);
        asked.query.category.clone_from(&last.query.category);
        asked.looser.clone_from(&last.looser);
    }
    let again = match inquiry(message, &asked, true) {
        // "When was that?" and "how much was it?" are about the one time that was shown.
        Some(it)
            if it.measure == Measure::Sum
                && last.measure == Measure::Last
                && !asked.rest.has(Class::Sum)
                && asked.periods.is_empty() =>
        {
            last.clone()
        }
        other => other?,
    };
    Some(Intent::guess(operation(again)))
}
