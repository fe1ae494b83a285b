//! What the user wants borne in mind: "remember I'm vegetarian", "always remind me 30 minutes before".

use super::{Intent, message::Message, targets};
use crate::domain::{
    reading::grammar::{Class, Form, Slot, Words},
    record::{
        RecordKind,
        operation::{Action, Draft, Operation, Query},
    },
    time::phrase::Leaning,
};

/// Anything longer, or of several lines, may be somebody else's words.
const MAX_WEIGHT: usize = 40;

pub fn is_own_short_words(words: &Words) -> bool {
    words.weight() <= MAX_WEIGHT && !words.keys().contains(&'\n') && !words.has(Class::Notice)
}

pub fn read(message: &Message) -> Option<Intent> {
    let words = &message.words;
    if !is_own_short_words(words) {
        return None;
    }
    if words.is(Form::Recall) {
        return Some(Intent::sure(Operation::Query(Query::Standing)));
    }
    if let Some(found) = words.read_as(Form::Forget) {
        let target = targets::read(&found.words(Slot::Name), message);
        return Some(Intent::guess(Operation::Change(target, Action::Delete)));
    }
    let note = |text: String| Draft { is_standing: true, ..Draft::new(RecordKind::Note, text) };
    if let Some(found) = words.read_as(Form::UsualLead) {
        let remind = Some(found.words(Slot::Ahead).as_ahead()?);
        return Some(Intent::add(true, Draft { remind, ..note(words.typed()) }));
    }
    let found = words.read_as(Form::Standing).filter(|_| !message.asks())?;
    let text = found.get(Slot::Text).unwrap_or(words.clone());
    // A password is no thing to send to a model with every message.
    let is_lasting = message.timed(Leaning::Future).when.is_none()
        && text.amounts().is_empty()
        && !text.has(Class::Attribute)
        && !text.is(Form::Intention)
        && super::ledger::read_lesson(message).is_none();
    is_lasting.then(|| Intent::add(true, note(text.typed())))
}
