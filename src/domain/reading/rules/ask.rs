//! Lists, totals and searches.

use chrono::Days;

use super::{
    Operation, Parsed, Query, Tally, amount,
    label::is_set_off,
    message::{Message, guess, is_question, sure, sure_if, trim_end, trim_start},
    table::Table,
    timed::{Timed, has_clock},
    vocabulary::{adding::*, asking::*, changing::*, manner::*, money::SPENDING},
};
use crate::domain::{
    chat::wording::Calendar,
    record::RecordKind,
    time::{Period, phrase::Leaning},
};

/// How far ahead "my schedule" looks.
const AGENDA_DAYS: Days = Days::new(7);

/// A message made of nothing but the name of a list, a period and words of asking.
pub fn listing(message: &Message) -> Option<Parsed> {
    let Message { words, calendar, .. } = message;
    let kind = KINDS.iter().find(|(names, _)| words.has(names));
    let leaning = if kind.is_some() { Leaning::Past } else { Leaning::Future };
    let timed = Timed::new(words, *calendar, leaning);
    let mut known: Vec<&Table> =
        vec![&AGENDA, &TASKS, &OVERDUE, &ITEMISED, &ASKING, &SHOW, &SHOW_FIRST];
    known.extend(kind.map(|(names, _)| *names));
    let rest = &timed.rest;
    if !timed.is_clear || !rest.without(&known).is_blank() {
        return None;
    }
    let period = period(&timed, *calendar);
    // "Reminder at five" and "meeting tomorrow" are things to keep.
    if !message.asks() && timed.reading().is_some_and(has_clock) && !rest.has(&CALENDAR) {
        return None;
    }
    let listing = match (kind, period) {
        (Some((_, RecordKind::Expense | RecordKind::Income)), _) if !rest.has(&ITEMISED) => {
            return None;
        }
        (Some((_, kind)), _) => Query::Latest(*kind, period),
        _ if rest.has(&OVERDUE) => Query::Overdue,
        (_, Some(period)) if message.asks() || rest.has(&AGENDA) || rest.has(&TASKS) => {
            Query::Agenda(period)
        }
        _ if rest.has(&TASKS) => Query::OpenTasks,
        _ if rest.has(&AGENDA) => Query::Agenda(coming_days(*calendar)),
        _ => return None,
    };
    Some(sure(Operation::Query(listing)))
}

/// "Search X", 「找 X」, 「Xを検索」.
pub fn search(message: &Message) -> Option<Parsed> {
    let words = &message.words;
    let is_explicit = words.starts(&SEARCH_FIRST) || is_set_off(words, &FIND_FIRST);
    let query = (words.after(&SEARCH_FIRST).or_else(|| words.before(&SEARCH_LAST)))
        .or_else(|| words.after(&FIND_FIRST))?;
    let query = trim_end(&trim_start(&query, &[&SEARCH_TIE]), &[&SEARCH_TIE]);
    let is_loose = !is_explicit && !words.ends(&SEARCH_LAST);
    // 「找房東簽約」 with a time is an errand, and 「查一下這個月花多少」 is a total.
    let is_other = || {
        query.has(&ELSEWHERE)
            || query.has(&HOW_MUCH)
            || is_question(&query)
            || Timed::new(&query, message.calendar, Leaning::Future).when.is_some()
    };
    if query.is_blank() || (is_loose && is_other()) {
        return None;
    }
    let is_sure = !is_loose && !query.has(&CLAUSE_BREAK) && !query.has(&WEB);
    Some(sure_if(is_sure, Operation::Query(Query::Search(query.typed().to_owned()))))
}

pub fn total(message: &Message) -> Option<Parsed> {
    let Message { words, calendar, .. } = message;
    let asks_a_cost = words.has(&HOW_MUCH) && words.has(&SPENDING);
    if !(words.has(&SPEND) || words.has(&SUM) || asks_a_cost) {
        return None;
    }
    let timed = Timed::new(words, *calendar, Leaning::Past);
    let rest = &timed.rest;
    let about = rest.without(&[
        &SPEND,
        &SUM,
        &HOW_MUCH,
        &BY_TAG,
        &ALL_TIME,
        &TOTAL_TIE,
        &ASKING,
        &SHOW,
        &SHOW_FIRST,
    ]);
    let is_asked = rest.has(&HOW_MUCH) || (rest.has(&SUM) && about.weight() <= 6);
    let is_unread = timed.when.as_ref().is_some_and(Result::is_err);
    if !(is_asked
        || about.is_blank()
        || (message.asks() && rest.has(&SPEND))
        || rest.ends(&SPENDING_NOUN))
        || is_unread
        || !amount::find(rest).is_empty()
        || rest.has(&VENTING)
        || rest.has(&INTENTION)
        || (rest.has(&ELSEWHERE) && !rest.has(&SPEND))
    {
        return None;
    }
    let this_month = Period::month_of(calendar.today(), calendar.locale.zone);
    let tally = Tally {
        period: (!rest.has(&ALL_TIME)).then(|| period(&timed, *calendar).unwrap_or(this_month)),
        about: (!about.is_blank()).then(|| about.typed().trim_start_matches('#').to_owned()),
        by_tag: rest.has(&BY_TAG),
    };
    // A word such as "transport" may stand for records that do not hold it.
    Some(sure_if(timed.is_clear && about.is_blank(), Operation::Query(Query::Total(tally))))
}

/// Any other question that may be about the user's own things.
pub fn question(message: &Message) -> Option<Parsed> {
    let Message { words, calendar, .. } = message;
    if !message.asks() || (words.has(&ELSEWHERE) && !words.has(&MINE)) || words.has(&MEDIA) {
        return None;
    }
    let timed = Timed::new(words, *calendar, Leaning::Future);
    let rest = &timed.rest;
    let query =
        rest.without(&[&QUESTION_WORD, &ASKING, &SEARCH_NOISE, &SHOW, &SHOW_FIRST, &FIND_FIRST]);
    let period = period(&timed, *calendar);
    let is_listed = query.is_blank() || [&AGENDA, &TASKS, &EVENT].iter().any(|t| rest.has(t));
    let operation = match period {
        Some(period) if is_listed => Operation::Query(Query::Agenda(period)),
        None if rest.has(&TASKS) => Operation::Query(Query::OpenTasks),
        _ if query.is_blank() => return None,
        _ => Operation::Query(Query::Search(query.typed().to_owned())),
    };
    Some(guess(operation))
}

/// One interrogative clause, with no word in it that could ask for a change.
pub fn is_bare_question(message: &Message) -> bool {
    let words = &message.words;
    let acts =
        [&CLAUSE_BREAK, &ADD, &ALERT, &REMIND, &REMOVE, &CHANGE_TO, &SHIFT, &SUGGESTION, &ENQUIRE];
    (words.starts(&QUESTION_FIRST) && message.is_marked_question || words.has(&INTERROGATIVE))
        && is_question(words)
        && !acts.iter().any(|table| words.has(table))
        && amount::find(words).is_empty()
}

fn period(timed: &Timed, calendar: Calendar) -> Option<Period> {
    timed.reading().map(|reading| reading.period(calendar.locale.zone))
}

fn coming_days(calendar: Calendar) -> Period {
    Period::days(calendar.today(), calendar.today() + AGENDA_DAYS, calendar.locale.zone)
}
