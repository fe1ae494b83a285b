//! Tasks and events that have no marker but their shape: 「明天三點開會」, "buy milk".

use chrono::Days;

use super::{
    Intent,
    message::{Message, is_accounted_for},
    timed::Timed,
};
use crate::domain::{
    reading::grammar::{Class, Form, Words},
    record::{
        RecordKind,
        operation::{Doubt, Draft},
    },
    text::language::is_han,
    time::{
        Moment, Repeat,
        phrase::{Leaning, Timing, Unread},
    },
};

/// More than this beside a verb is prose, not an errand.
const MAX_ERRAND_WEIGHT: usize = 32;
/// More than this is too much to be sure of.
const MAX_SURE_WEIGHT: usize = 12;

pub fn read(message: &Message) -> Option<Intent> {
    let timed = message.timed(Leaning::Future);
    let title = timed.rest.untied();
    let is_wanted = title.is(Form::Errand) || timed.rest.is(Form::Intention);
    let is_ahead = timed.repeats()
        || timed.days_ahead().is_some_and(|days| days > 0)
        || timed.timing().is_some_and(|it| match it.end.unwrap_or(it.start) {
            Moment::Instant(instant) => instant >= message.calendar.now,
            Moment::Day(until) => until > message.calendar.today(),
        });
    let is_plan = match &timed.when {
        _ if title.is_blank() => false,
        // In 「媽早上血壓 138/82」 the time says when it was measured.
        _ if timed.rest.is(Form::Fact) && !timed.rest.is(Form::Intention) => {
            let has_day = timed.timing().is_some_and(|it| it.names_day && it.repeat.is_none());
            is_ahead && (has_day || is_wanted || title.has(Class::Event))
        }
        None => {
            is_wanted && title.weight() <= MAX_ERRAND_WEIGHT && !timed.rest.is(Form::OfTheMoment)
        }
        Some(Err(_)) => is_wanted || title.has(Class::Event),
        Some(Ok(_)) if timed.days_ahead().is_some_and(|days| days < 0) && !is_ahead => false,
        Some(Ok(_)) if !is_wanted && only_describes(&timed, message) => false,
        // 「早上九點多女兒會翻身」, sent at noon, is not tomorrow's.
        Some(Ok(it)) if !it.names_day && it.repeat.is_none() && timed.days_ahead() > Some(0) => {
            is_wanted || title.has(Class::Event) || timed.said.has(Class::Relative)
        }
        Some(Ok(_)) => is_ahead || is_wanted || timed.is_deadline() || title.has(Class::Event),
    };
    if !is_plan {
        return None;
    }
    let kind = kind(&title, &timed);
    let is_evident = if kind == RecordKind::Task {
        title.is(Form::Errand)
    } else {
        title.ending(Class::Event, title.len()).is_some()
    };
    let is_sure = is_evident
        && is_ahead
        && timed.is_clear
        && timed.timing().is_some_and(|it| it.has_clock() && it.names_day && it.repeat.is_none())
        && title.weight() <= MAX_SURE_WEIGHT
        && is_accounted_for(&timed.rest)
        && !(title.has(Class::Event) && kind == RecordKind::Task)
        && !timed.rest.is(Form::Past);
    Some(Intent::add(is_sure, draft(kind, &title, &timed)))
}

/// Whether the time only says which thing is spoken of: 「我的會議禮拜四」.
fn only_describes(timed: &Timed, message: &Message) -> bool {
    let (whole, said) = (message.words.key(), timed.said.key());
    whole.strip_suffix(&said).is_some_and(|before| {
        before.ends_with(is_han) && !timed.has_clock() && !timed.is_deadline() && !timed.repeats()
    })
}

/// An event is something to be at, and a task something to get done.
pub fn kind(title: &Words, timed: &Timed) -> RecordKind {
    let Some(timing) = timed.timing() else { return RecordKind::Task };
    let is_due = timed.is_deadline() || timed.rest.has(Class::Deadline);
    let is_event = match title.read_as(Form::Errand) {
        _ if is_due => false,
        _ if title.whole(Class::Event).is_some() => true,
        // One also goes to, sees and takes people to an appointment.
        Some(errand) => !errand.is_sure && title.has(Class::Event),
        None if title.has(Class::Event) => true,
        // A pill or a stretch is due at its hour, not a quarter of an hour before.
        None if timing.end.is_none()
            && timing.repeat.as_ref().is_some_and(Repeat::is_daily_routine) =>
        {
            false
        }
        None => !timed.rest.is(Form::Intention) && (timing.has_clock() || timing.end.is_some()),
    };
    if is_event { RecordKind::Event } else { RecordKind::Task }
}

/// A time that was only partly understood stays in the title, and is asked for.
pub fn draft(kind: RecordKind, title: &Words, timed: &Timed) -> Draft {
    match &timed.when {
        Some(Err(Unread::Partly(_) | Unread::Several)) => {
            let content = timed.said.clone().join(title).typed();
            Draft { doubt: Some(Doubt::Time), ..Draft::new(RecordKind::Task, content) }
        }
        // 「今月中に」 and "this week" give a last day.
        Some(Ok(timing @ Timing { end: Some(Moment::Day(until)), repeat: None, .. }))
            if kind == RecordKind::Task
                && (timed.is_deadline() || timed.days_ahead() <= Some(0)) =>
        {
            let last_day = Moment::Day(*until - Days::new(1));
            let when = Some(Ok(Timing { start: last_day, end: None, ..timing.clone() }));
            Draft { when, ..Draft::new(kind, title.typed()) }
        }
        when => Draft { when: when.clone(), ..Draft::new(kind, title.typed()) },
    }
}
