//! Rules that turn a message into an operation without a model.

mod add;
mod amend;
mod amount;
mod answer;
mod ask;
mod brief;
mod close;
mod control;
mod label;
mod lead;
mod lead_clause;
mod length;
mod message;
#[cfg(test)]
mod reminder_tests;
mod request;
mod spending;
mod table;
#[cfg(test)]
mod tests;
mod timed;
mod vocabulary;
mod words;

pub use answer::ReminderAnswer;
pub use brief::read_brief;
pub use lead_clause::{LeadClause, read_lead};

use crate::domain::{
    chat::wording::Calendar,
    notebook::Preferences,
    record::operation::{Action, Draft, Operation, Query, Tally, Target},
    time::phrase::{self, Leaning},
};
use message::Message;
use words::Words;

/// In a longer message the rules read nothing but an opening label, such as "note:".
const MAX_CHARACTERS: usize = 400;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Parsed {
    pub meaning: Meaning,
    pub certainty: Certainty,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Meaning {
    /// Several drafts are always a guess.
    Operation(Operation),
    /// A time and nothing else. What it asks for depends on the message before.
    BareTime(String),
}

/// A sure reading skips the model. A guess is used only when no model can take the message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Sure,
    Guess,
}

impl Parsed {
    fn into_drafts(self) -> Option<Vec<Draft>> {
        match self.meaning {
            Meaning::Operation(Operation::Add(drafts)) => Some(drafts),
            _ => None,
        }
    }
}

/// The rules are tried from the most explicit to the loosest, and the first that fits decides.
pub fn parse(text: &str, calendar: Calendar) -> Option<Parsed> {
    let prefer =
        |brief| Operation::Prefer(Preferences { brief: Some(brief), ..Preferences::default() });
    (brief::brief_request(text).map(prefer).map(message::sure))
        .or_else(|| lead::parse(text, calendar))
        .or_else(|| parse_without_lead(text, calendar))
}

fn parse_without_lead(text: &str, calendar: Calendar) -> Option<Parsed> {
    let whole = Words::new(text);
    if is_long(text) {
        return label::long_note(&whole);
    }
    let message = Message::new(&whole, calendar);
    control::parse(&whole, &message)
        .or_else(|| ask::listing(&message))
        .or_else(|| label::parse(&whole, calendar))
        .or_else(|| ask::search(&message))
        .or_else(|| amend::follow_up(&message))
        .or_else(|| add::reminder(&message))
        .or_else(|| close::finish(&message))
        .or_else(|| amend::parse(&message))
        .or_else(|| close::delete(&message))
        .or_else(|| ask::total(&message))
        .or_else(|| ask::question(&message))
        .or_else(|| add::parse(&message))
        .or_else(|| control::chat(&whole))
}

/// Whether it is sure that the message asks for something and tells nothing worth keeping. With a
/// time in it, a question may be an errand: 「明天問房東押金多少」.
pub fn only_asks(text: &str, parsed: &Parsed, calendar: Calendar) -> bool {
    let is_bare_question = || {
        phrase::find(text, calendar.context(Leaning::Future)).is_empty()
            && ask::is_bare_question(&Message::new(&Words::new(text), calendar))
    };
    matches!(parsed.meaning, Meaning::Operation(Operation::Query(_)))
        && (parsed.certainty == Certainty::Sure || is_bare_question())
}

/// Whether the user asks to be reminded, woken or alerted.
pub fn asks_for_reminder(text: &str) -> bool {
    let opening: String = text.chars().take(MAX_CHARACTERS).collect();
    let (words, is_marked_question) = message::without_courtesies(&Words::new(&opening));
    !is_marked_question && (request::is_reminder(&words) || request::sets_alert(&words))
}

fn is_long(text: &str) -> bool {
    text.chars().nth(MAX_CHARACTERS).is_some()
}
