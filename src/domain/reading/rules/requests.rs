//! Requests to keep something: "remind me to …", 「把…加進清單」, 「…をカレンダーに入れて」.

use super::{
    Intent,
    message::{Message, is_accounted_for},
    money, plans,
    timed::Timed,
};
use crate::domain::{
    chat::wording::Calendar,
    reading::grammar::{Class, Form, Match, Slot, Words},
    record::{
        RecordKind,
        operation::{Doubt, Draft},
    },
    time::phrase::Leaning,
};

/// Whether the user asks to be reminded, woken or alerted.
pub fn asks_for_reminder(words: &Words, calendar: Calendar) -> bool {
    reminder(&Message::new(&words.head(super::MAX_LETTERS), calendar)).is_some()
}

pub fn reminder(message: &Message) -> Option<Intent> {
    let is_request = || message.whole.is(Form::Request) && !message.whole.is(Form::CheckUp);
    if (message.is_marked_question && !is_request()) || !message.words.has(Class::Reminding) {
        return None;
    }
    let timed = message.timed(Leaning::Future);
    let found = timed.rest.read_as(Form::Remind)?;
    if found.value == "timed" && !timed.has_clock() {
        return None;
    }
    let subject = subject(&found);
    let title = if subject.is_blank() { &timed.rest } else { &subject };
    let is_sure = found.is_sure
        && !message.is_marked_question
        && timed.is_clear
        && !timed.repeats()
        && is_accounted_for(&subject)
        && [Slot::Before, Slot::After].iter().any(|side| found.words(*side).untied().is_blank())
        && !subject.has(Class::Alert)
        // "Remind me about the meeting" may mean a meeting that is stored already.
        && (timed.when.is_some() || !subject.has(Class::Event));
    let draft = task(title, &timed, message.calendar);
    Some(Intent::add(is_sure && draft.doubt.is_none(), draft))
}

/// A task to be reminded of. A time that was meant and not read is asked for.
pub fn task(title: &Words, timed: &Timed, calendar: Calendar) -> Draft {
    let mut draft = money::to_pay(title, timed, calendar)
        .unwrap_or_else(|| plans::draft(RecordKind::Task, title, timed));
    if timed.when.is_none() && timed.rest.has(Class::VagueTime) {
        draft.doubt = Some(Doubt::Time);
    }
    draft
}

/// "Add milk to my list", 「会議を予定に入れて」.
pub fn filing(message: &Message) -> Option<Intent> {
    let timed = message.timed(Leaning::Future);
    let found = timed.rest.read_as(Form::File).filter(|_| !message.is_marked_question)?;
    let subject = subject(&found);
    let title = if subject.is_blank() { &timed.rest } else { &subject };
    let is_event = timed.when.is_some() && (found.value == "event" || title.has(Class::Event));
    let kind = if is_event { RecordKind::Event } else { RecordKind::Task };
    let is_evident = found.is_sure || timed.when.is_some() || title.has(Class::Event);
    is_evident.then(|| Intent::add(false, plans::draft(kind, title, &timed)))
}

/// What stands on either side of the request.
fn subject(found: &Match) -> Words {
    let side = |slot| found.words(slot).trim_start(&[Class::Courtesy, Class::CanYou]).untied();
    let subject = side(Slot::Before).join(&side(Slot::After));
    // In 「等一下提醒我關瓦斯」 the first words are a time, which is asked for.
    let vague = subject
        .starting(Class::VagueTime, 0)
        .filter(|it| it.value() == "alone" || found.range(Slot::Before).is_some());
    vague.map_or(subject.clone(), |vague| subject.tail(vague.range.end).untied())
}
