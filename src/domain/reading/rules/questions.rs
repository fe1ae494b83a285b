//! Lists and searches.

use chrono::Days;

use super::{
    Intent,
    message::Message,
    timed::{Timed, times_in},
};
use crate::domain::{
    chat::wording::Calendar,
    reading::grammar::{Class, Entry, Form, Slot, Words},
    record::{
        RecordKind,
        operation::{Operation, Query},
    },
    time::{Period, phrase::Leaning},
};

/// How far ahead "my schedule" looks.
const AGENDA_DAYS: Days = Days::new(7);

pub fn read(message: &Message) -> Option<Intent> {
    search(message).or_else(|| question(message))
}

/// A message made of nothing but the name of a list, a period and words of asking.
pub fn listing(message: &Message) -> Option<Intent> {
    use Class::*;
    let Message { words, calendar, .. } = message;
    let kind = words.entries(Kind).find_map(|name| RecordKind::parse(name.value()).ok());
    let leaning = if kind.is_some() { Leaning::Past } else { Leaning::Future };
    let timed = Timed::in_question(words, *calendar, leaning);
    let (rest, period) = (&timed.rest, period(&timed, *calendar));
    // "Reminder at five" is something to keep.
    let is_alarm = rest.whole(Reminding).is_some() && timed.has_clock();
    let is_appointment =
        is_alarm || (!message.asks() && timed.has_clock() && timed.said.has_digits());
    let known = [Agenda, Tasks, Overdue, Itemised, Asking, Show, Kind];
    if !timed.is_clear || is_appointment || !rest.is_only(&known) {
        return None;
    }
    let query = match (kind, period) {
        (Some(kind), _) if kind.moves_money() && !rest.has(Itemised) => return None,
        (Some(kind), _) => Query::Latest(kind, period),
        _ if rest.has(Overdue) => Query::Overdue,
        (_, Some(period)) if message.asks() || rest.has(Agenda) || rest.has(Tasks) => {
            Query::Agenda(period)
        }
        _ if rest.has(Tasks) => Query::OpenTasks,
        _ if rest.has(Agenda) => Query::Agenda(coming_days(*calendar)),
        _ => return None,
    };
    Some(Intent::sure(Operation::Query(query)))
}

pub fn sure_search(message: &Message) -> Option<Intent> {
    search(message).filter(Intent::is_sure)
}

/// "Search X", 「找 X」, 「Xを検索」.
fn search(message: &Message) -> Option<Intent> {
    let found = message.words.read_as(Form::Search)?;
    let text = found.words(Slot::Text);
    // 「找房東簽約」 with a time is an errand.
    let is_other = || text.is(Form::Question) || message.timed(Leaning::Future).when.is_some();
    // Anybody's telephone number would be a match for 「查一下房東的電話」.
    let wants_fact = !found.is_sure && text.has(Class::Attribute);
    let query = if wants_fact { Query::Question } else { Query::Search };
    let query = Operation::Query(query(text.unquoted().typed()));
    (found.is_sure || !is_other()).then(|| Intent::sure_if(found.is_sure, query))
}

/// Any other question, which may be about the user's own things.
fn question(message: &Message) -> Option<Intent> {
    use Class::*;
    let timed = Timed::in_question(&message.words, message.calendar, Leaning::Future);
    let is_of_no_agenda = |cue: &Entry| {
        cue.value() == "compare" || (cue.value() == "finished" && timed.when.is_some())
    };
    let rest = Some(&timed.rest).filter(|rest| {
        message.asks()
            && !rest.entries(Ask).any(is_of_no_agenda)
            && !(rest.has(Spend) && rest.has(HowMuch))
    })?;
    let context = message.calendar.context(Leaning::Future);
    let subject = joined(&rest.apart_from(&[QuestionWord, Asking, Show, AskTie]));
    let is_listed = subject.is_none() || [Agenda, Tasks, Event].into_iter().any(|it| rest.has(it));
    Some(Intent::guess(Operation::Query(match period(&timed, message.calendar) {
        Some(_) if is_listed && times_in(&message.words, context).len() > 1 => return None,
        Some(period) if is_listed => Query::Agenda(period),
        None if rest.has(Tasks) => Query::OpenTasks,
        _ => Query::Question(subject?),
    })))
}

/// One interrogative clause, with nothing in it that could be meant for keeping.
pub fn is_bare_question(words: &Words, calendar: Calendar) -> bool {
    let message = Message::new(words, calendar);
    let words = &message.words;
    words.read_as(Form::Question).is_some_and(|found| found.is_sure)
        && message.timed(Leaning::Future).when.is_none()
        && !words.keys().iter().any(|key| ",。;\n?!".contains(*key))
        && ![Form::Request, Form::Errand].into_iter().any(|form| message.whole.is(form))
        && words.amounts().is_empty()
}

pub(super) fn joined(pieces: &[Words]) -> Option<String> {
    (!pieces.is_empty()).then(|| Vec::from_iter(pieces.iter().map(Words::typed)).join(" "))
}

fn period(timed: &Timed, calendar: Calendar) -> Option<Period> {
    timed.timing().map(|timing| timing.period(calendar.locale.zone))
}

fn coming_days(calendar: Calendar) -> Period {
    Period::days(calendar.today(), calendar.today() + AGENDA_DAYS, calendar.locale.zone)
}
