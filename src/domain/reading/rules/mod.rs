//! Rules that turn a message into an operation without a model.

mod afterthought;
mod anniversaries;
mod arithmetic;
mod changes;
mod controls;
mod corrections;
mod inquiries;
mod insisting;
mod items;
mod labels;
mod lead;
mod ledger;
mod lists;
mod message;
mod money;
mod notice;
mod plans;
mod questions;
mod rambling;
mod reminder_answer;
mod requests;
mod routines;
mod standing;
mod statements;
mod sum;
mod tags;
mod targets;
mod timed;

use self::message::Message;
pub use self::{
    afterthought::Afterthought,
    arithmetic::calculate,
    controls::read_brief,
    corrections::Restatement,
    inquiries::asking_again,
    items::split,
    lead::{LeadClause, read_lead},
    ledger::is_same_person,
    notice::is_notice,
    questions::is_bare_question,
    reminder_answer::ReminderAnswer,
    requests::asks_for_reminder,
    standing::is_own_short_words,
    timed::times_in,
};
use super::grammar::Words;
use crate::domain::{
    chat::wording::Calendar,
    record::{
        RecordKind,
        operation::{Action, Draft, Operation, Target},
    },
};

/// In a longer message the rules look only for a notice, or an opening label such as "note:".
const MAX_LETTERS: usize = 400;

/// The operation that a message asks for, as far as the rules can tell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Intent {
    pub operation: Operation,
    pub certainty: Certainty,
}

/// A sure reading skips the model. A guess is used only when no model can take the message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Sure,
    Guess,
}

/// What a message means by itself, and what it would mean just after a record.
#[derive(Debug, Clone, Default)]
pub struct Parsed {
    /// `None` for a request that was not understood.
    pub intent: Option<Intent>,
    /// The message is a time and nothing else.
    pub bare_time: Option<String>,
    pub restatement: Option<Restatement>,
    pub afterthought: Afterthought,
    /// What it means instead if it names a series, a list or its items. Only the notebook can tell.
    pub first_try: Vec<FirstTry>,
    /// It rambles around a question that the rules cannot take apart.
    pub holds_question: bool,
}

#[derive(Debug, Clone)]
pub struct FirstTry {
    operation: Operation,
    /// The words can mean nothing else, so they are never filed as a plan.
    is_command: bool,
}

impl FirstTry {
    /// `unread` is for a message with no other meaning.
    pub fn before(&self, otherwise: Option<Intent>, unread: impl Fn() -> Operation) -> Intent {
        let files = |it: &Intent| {
            !it.drafts().is_empty() && it.drafts().iter().all(|draft| draft.kind.is_plan())
        };
        let first = self.operation.clone();
        match otherwise.filter(|it| !(self.is_command && files(it))) {
            Some(otherwise) if otherwise.is_sure() && self.agrees_with(&otherwise) => otherwise,
            Some(otherwise) => otherwise.into_guess().after_trying(first),
            None if matches!(first, Operation::Change(..)) => Intent::guess(first),
            None => Intent::guess(unread()).after_trying(first),
        }
    }

    /// Whether both do the same to what is named.
    fn agrees_with(&self, intent: &Intent) -> bool {
        matches!(
            (&self.operation, &intent.operation),
            (Operation::Change(Target::Series { .. }, own), Operation::Change(_, other))
                if own == other || matches!((own, other), (Action::Move(_), Action::Move(_))) || (*other == Action::Delete && matches!(own, Action::Alter(_)))
        )
    }
}

pub fn parse(words: &Words, calendar: Calendar) -> Parsed {
    if words.len() > MAX_LETTERS {
        let whole = Message::whole(words, calendar);
        let intent = (labels::long_note(&whole).or_else(|| notice::read(&whole)))
            .unwrap_or_else(|| statements::note(&whole));
        return Parsed { intent: Some(intent), ..Parsed::default() };
    }
    let message = Message::new(words, calendar);
    let bare_time = corrections::bare_time(&message);
    let control = controls::read(&message).or_else(|| questions::sure_search(&message));
    let standing = standing::read(&message);
    let is_settled = bare_time.is_some()
        || control.is_some()
        || standing.is_some()
        || labels::long_note(&message).is_some();
    let notice = passed_on(&message);
    let may_ramble = !is_settled && notice.is_none();
    let intent = match bare_time {
        Some(_) => None,
        None => (control.or(notice).or(standing))
            .or_else(|| insisting::read(&message))
            .or_else(|| lead::read(&message))
            .or_else(|| without_lead(&message)),
    };
    let terse = intent
        .as_ref()
        .filter(|_| may_ramble)
        .and_then(|it| inquiries::instead_of_filing(&message, it));
    let intent = terse.or(intent);
    let holds_question =
        may_ramble && intent.as_ref().is_some_and(|it| inquiries::is_buried_in(&message, it));
    if holds_question {
        return Parsed { holds_question, ..Parsed::default() };
    }
    let first_try = match is_settled {
        true => Vec::new(),
        false => routines::read(&message)
            .into_iter()
            .chain(lists::first_try(&message, intent.as_ref()))
            .chain(inquiries::first_try(&message, intent.as_ref()))
            .collect(),
    };
    let (restatement, afterthought) =
        (corrections::restatement(&message), afterthought::read(&message));
    Parsed { intent, bare_time, restatement, afterthought, first_try, holds_question }
}

/// A notice may speak of reminders and of being early, and none of it is a request.
fn passed_on(message: &Message) -> Option<Intent> {
    notice::read(message).filter(|_| labels::long_note(message).is_none())
}

/// The tiers run from the most explicit to the loosest, and the first that fits decides.
fn without_lead(message: &Message) -> Option<Intent> {
    // What is to be erased is often a password, whose name alone would be taken for a question.
    if changes::erasure(message).is_some() {
        return without_lesson(message);
    }
    (ledger::read_lesson(message).or_else(|| inquiries::read(message)))
        .or_else(|| lists::read(message))
        .or_else(|| questions::listing(message))
        .or_else(|| anniversaries::read(message))
        .or_else(|| without_lesson(message))
}

fn without_lesson(message: &Message) -> Option<Intent> {
    let entry = |message: &Message| ledger::read(message).or_else(|| ordinary(message));
    labels::read(message).or_else(|| tags::around(message, entry))
}

/// What the message means if it is none of the ledger's special entries as a whole.
fn ordinary(message: &Message) -> Option<Intent> {
    let intent = match items::pieces(message).as_slice() {
        [] | [_] => plain_item(message),
        pieces => items::read(message, pieces, one_item),
    };
    Some(rambling::made_harmless(intent?, message))
}

fn one_item(message: &Message) -> Option<Intent> {
    let has_amount = !message.words.amounts().is_empty();
    let entry = has_amount.then(|| ledger::entry(message)).flatten();
    entry.or_else(|| plain_item(message))
}

fn plain_item(message: &Message) -> Option<Intent> {
    (requests::reminder(message).or_else(|| corrections::read(message)))
        .or_else(|| changes::read(message))
        .or_else(|| requests::filing(message))
        .or_else(|| questions::read(message))
        .or_else(|| statements::read(message))
}

impl Intent {
    fn sure_if(is_sure: bool, operation: Operation) -> Self {
        Self { operation, certainty: if is_sure { Certainty::Sure } else { Certainty::Guess } }
    }

    pub(super) fn sure(operation: Operation) -> Self {
        Self::sure_if(true, operation)
    }

    pub(super) fn guess(operation: Operation) -> Self {
        Self::sure_if(false, operation)
    }

    fn add(is_sure: bool, draft: Draft) -> Self {
        Self::sure_if(is_sure, Operation::Add(vec![draft]))
    }

    pub fn is_sure(&self) -> bool {
        self.certainty == Certainty::Sure
    }

    /// What it would file, if no record that it names exists.
    pub fn drafts(&self) -> &[Draft] {
        match self.operation.last_resort() {
            Operation::Add(drafts) => drafts,
            _ => &[],
        }
    }

    /// Whether the rules made no more of the message than a note or chatter.
    pub fn only_keeps_words(&self) -> bool {
        let is_note = |draft: &Draft| draft.kind == RecordKind::Note;
        match self.operation.last_resort() {
            Operation::Add(drafts) => !self.is_sure() && drafts.iter().all(is_note),
            operation => *operation == Operation::Chatter,
        }
    }

    fn each_draft(mut self, change: impl FnMut(&mut Draft)) -> Self {
        let mut operation = &mut self.operation;
        while let Operation::Either(_, otherwise) = operation {
            operation = otherwise;
        }
        if let Operation::Add(drafts) = operation {
            drafts.iter_mut().for_each(change);
        }
        self
    }

    /// Tries `first`, and falls back on this.
    pub(super) fn after_trying(self, first: Operation) -> Self {
        Self { operation: Operation::Either(Box::new(first), Box::new(self.operation)), ..self }
    }

    fn into_guess(self) -> Self {
        Self::guess(self.operation)
    }
}
