//! Messages that put the one before them right: "sorry 4pm", 「不對 150」, "lunch was 15".

use super::{Intent, changes, message::Message, targets};
use crate::domain::{
    reading::grammar::{Class, Form, Slot},
    record::operation::{Action, Name, Operation, Target},
    time::phrase::{self, Leaning},
};

/// A name and a value, which correct the record before if that is its name, and are new otherwise.
#[derive(Debug, Clone)]
pub struct Restatement {
    pub name: Name,
    pub action: Action,
    /// The message says that something was wrong.
    pub admits_mistake: bool,
}

/// A message that is a time and nothing else.
pub fn bare_time(message: &Message) -> Option<String> {
    let words = &message.words;
    let is_number = words.as_amount().is_some();
    let is_time =
        phrase::read(&words.readable(), message.calendar.context(Leaning::Future)).is_ok();
    (is_time && !is_number && !message.is_marked_question && !message.whole.is(Form::Greeting))
        .then(|| words.typed())
}

/// A correction that needs no help from the record before.
pub fn read(message: &Message) -> Option<Intent> {
    let (target, action, admits_mistake) = parts(message)?;
    match target {
        Target::Named(_) if !admits_mistake => {
            // "Sorry, taxi 200" may as well be a new entry, whose name is not "sorry".
            let rest = message.words.trim_start(&[Class::Oops]);
            let is_shorter = rest.len() < message.words.len();
            is_shorter.then(|| super::one_item(&message.part(&rest)))?.map(Intent::into_guess)
        }
        target => Some(Intent::guess(Operation::Change(target, action))),
    }
}

pub fn restatement(message: &Message) -> Option<Restatement> {
    let (Target::Named(name), action, admits_mistake) = parts(message)? else { return None };
    Some(Restatement { name, action, admits_mistake })
}

fn parts(message: &Message) -> Option<(Target, Action, bool)> {
    let words = message.whole.trim_end(&[Class::Softener]);
    let found = words.read_as(Form::Correction).filter(|_| !message.asks())?;
    let target = targets::read(&found.words(Slot::Name), message);
    Some((target, changes::new_value(&found, message)?, found.is_sure))
}
