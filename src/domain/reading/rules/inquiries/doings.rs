//! Which question about time and deeds the words ask.

use super::{asked::Asked, is_past};
use crate::domain::{
    chat::wording::Calendar,
    reading::grammar::{Class, Words},
    record::{
        RecordKind,
        inquiry::Measure,
        query::{Date, Order, RecordQuery},
    },
};

const USUAL_GAP_MINUTES: u32 = 60;

/// Whether the user is free, and reviews.
pub fn plans(
    asked: &Asked,
    is_asked: bool,
    query: &mut RecordQuery,
    calendar: Calendar,
) -> Option<Measure> {
    let is_bare = asked.is_only_about(&[Class::Agenda]);
    let is_free = asked.has("free")
        && (is_asked || (is_bare && asked.has("heading")))
        && (is_bare || !asked.periods.is_empty());
    let is_part_of_day = asked.hours.is_some_and(|it| it.until > calendar.now)
        && is_bare
        && (is_asked || asked.rest.has(Class::Agenda) && !asked.has("free"));
    let measure = match () {
        () if asked.has_any(&["review", "week_review"]) && is_bare => Measure::Review,
        () if is_free && (asked.has("when") || asked.minutes.is_some()) => {
            Measure::FreeFor(asked.minutes.unwrap_or(USUAL_GAP_MINUTES))
        }
        () if is_free
            || (is_part_of_day
                && !asked.has_any(&["finished", "noted", "bought", "did"])
                && !asked.rest.has(Class::Spend)) =>
        {
            Measure::Busy
        }
        () => return None,
    };
    *query = RecordQuery { period: asked.hours.or(query.period), ..RecordQuery::default() };
    Some(measure)
}

/// What was finished, noted, bought or done.
pub fn rows(asked: &Asked, is_asked: bool, query: &mut RecordQuery) -> Option<Measure> {
    let rest = &asked.rest;
    let is_noun = (rest.has(Class::Tasks) || rest.has(Class::Kind) || asked.has("things"))
        && query.period.is_some();
    let is_bare = asked.is_only_about(&[Class::Tasks, Class::Kind, Class::Itemised]);
    let is_measured = asked.has_any(&[
        "when", "ago", "largest", "smallest", "most", "average", "compare", "last", "open",
    ]) || rest.has(Class::Sum)
        || asked.has("price")
        || asked.top.is_some();
    let is_listed =
        (is_asked || (is_noun && is_bare)) && !is_measured && (is_bare || asked.has("what"));
    let is_shopping = match asked.has("bought") {
        true => query.period.is_some() || query.amounts.is_some(),
        false => query.amounts.is_some() && !rest.has(Class::HowMuch),
    };
    let (kinds, date, measure): (&[RecordKind], _, _) = match () {
        () if !is_listed => return None,
        () if asked.has("finished") && is_bare => {
            (&[RecordKind::Task], Date::Finished, Measure::Rows)
        }
        () if asked.has("count") => return None,
        () if asked.has("jotted") && query.period.is_some() => {
            (&[RecordKind::Note, RecordKind::Idea], Date::Written, Measure::Rows)
        }
        () if asked.has("noted") && query.period.is_some() => (&[], Date::Written, Measure::Rows),
        () if is_shopping => (&[RecordKind::Expense], Date::Due, Measure::Rows),
        () if asked.has("did") && is_bare && query.period.is_some() && !rest.has(Class::Spend) => {
            (&[], Date::Due, Measure::Doings)
        }
        () => return None,
    };
    if is_bare {
        (query.text, query.category) = (None, None);
    }
    let order = if query.period.is_some() { Order::Earliest } else { Order::Latest };
    (query.kinds, query.date, query.order) = (kinds.to_vec(), date, order);
    Some(measure)
}

/// How often, and when.
pub fn occasions(words: &Words, asked: &Asked, is_asked: bool) -> Option<Measure> {
    let is_counted = asked.has("count")
        && (is_asked || asked.has("heading") || words.starting(Class::Ask, 0).is_some());
    Some(match () {
        () if !asked.has_subject() || !(is_asked || is_counted) => return None,
        () if asked.has("next") => Measure::Next,
        () if asked.has("first") && asked.has("when") => Measure::First,
        () if asked.has("ago") => Measure::Last,
        () if is_counted => Measure::Count,
        () if asked.has("last")
            && (asked.has_any(&["when", "price"])
                || words.has(Class::HowMuch)
                || !asked.has("what")) =>
        {
            Measure::Last
        }
        () if asked.has("when") && is_past(words, asked) => Measure::Last,
        () if asked.has_any(&["when", "until"]) => Measure::When,
        () => return None,
    })
}
