//! What a message is for, which decides what a model can honestly say in answer to it.

use super::grammar::{Class, Form, Words};
use crate::domain::text::language::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It may want something saved or changed, however politely it asks.
    Request,
    /// "Did you save that?"
    CheckUp,
    Question,
    /// "Draft a reply", 「翻成英文」. The answer speaks for the user, not for the secretary.
    Drafting,
    /// "Thanks."
    Acknowledgement,
    Statement,
}

impl Purpose {
    pub(super) fn of(words: &Words) -> Self {
        let is_question =
            is_marked(words) || words.keys().contains(&'?') || words.is(Form::Question);
        if words.is(Form::Drafting) {
            Self::Drafting
        } else if is_question && words.is(Form::CheckUp) {
            Self::CheckUp
        } else if words.is(Form::Request) {
            Self::Request
        } else if is_question {
            Self::Question
        } else if words.is(Form::Greeting) {
            Self::Acknowledgement
        } else {
            Self::Statement
        }
    }
}

/// The question of its own that a message ends in, after something else:
/// "push the dentist to Friday, and what else is on that day?"
pub fn closing_question(words: &Words) -> Option<usize> {
    let words = words.trimmed();
    let is_spaceless = words.language() != Language::English;
    let is_mark = |key: &char| ",、。;!\n".contains(*key) || (is_spaceless && *key == ' ');
    let marks = words.keys().iter().rposition(is_mark).map(|at| at + 1);
    let start = marks.max(words.entries(Class::And).last().map(|entry| entry.range.end))?;
    let clause = words.tail(start);
    // "OK?" and 「可以嗎」 only soften the request.
    let asks = is_marked(&clause) || (is_spaceless && clause.is(Form::Question));
    (asks && clause.weight() > 3 && !clause.is(Form::Request)).then_some(start)
}

fn is_marked(words: &Words) -> bool {
    let words = words.trimmed();
    words.ending(Class::QuestionMark, words.len()).is_some()
}
