//! A message without its courtesies, and what can be told about it before any rule is tried.

use super::{
    Certainty, Meaning, Operation, Parsed,
    table::Table,
    vocabulary::{adding::*, asking::*, manner::*},
    words::Words,
};
use crate::domain::{chat::wording::Calendar, reading::items};

/// A longer text is prose, in which a rule would miss too much to be sure.
const MAX_PLAIN_WEIGHT: usize = 30;

pub struct Message {
    pub words: Words,
    pub calendar: Calendar,
    /// It ends as a question does, and is no polite request such as "can you add milk?".
    pub is_marked_question: bool,
}

impl Message {
    pub fn new(whole: &Words, calendar: Calendar) -> Self {
        let (words, is_marked_question) = without_courtesies(whole);
        Self { words, calendar, is_marked_question }
    }

    /// Whether it wants to be told or shown something.
    pub fn asks(&self) -> bool {
        self.is_marked_question || asks(&self.words)
    }

    /// Whether it is one short clause that leans on nothing said elsewhere.
    pub fn is_plain(&self) -> bool {
        let words = &self.words;
        words.weight() <= MAX_PLAIN_WEIGHT
            && !words.has(&CLAUSE_BREAK)
            && !words.has(&COMPLICATION)
            && items::count(words.typed()) == 1
    }
}

/// The words, and whether they were marked as a question.
pub fn without_courtesies(whole: &Words) -> (Words, bool) {
    let opened = trim_start(whole, &[&COURTESY, &CAN_YOU]);
    let opening = whole.head(whole.key().len().saturating_sub(opened.key().len()));
    let closed = trim_end(&opened, &[&SOFTENER]);
    let unmarked = trim_end(&closed, &[&QUESTION_MARK, &SOFTENER]);
    let words = trim_end(&unmarked, &[&WOULD_YOU, &SOFTENER]);
    let is_request = opening.has(&CAN_YOU) || words.key() != unmarked.key();
    let is_marked = unmarked.key() != closed.key();
    (words, is_marked && !is_request)
}

pub fn asks(words: &Words) -> bool {
    let looks_at_records = words.has(&LOOK) && (words.has(&CONTAINER) || words.has(&ALERT));
    is_question(words) || words.has(&SHOW) || words.starts(&SHOW_FIRST) || looks_at_records
}

pub fn is_question(words: &Words) -> bool {
    words.starts(&QUESTION_FIRST)
        || words.ends(&QUESTION_LAST)
        || words.without(&[&NO_QUESTION]).has(&QUESTION_WORD)
}

pub fn trim_start(words: &Words, tables: &[&Table]) -> Words {
    words.peel(|rest| {
        let shortest = tables.iter().filter_map(|table| rest.after(table));
        shortest.min_by_key(|rest| rest.key().len()).filter(|_| !rest.starts(&INTACT))
    })
}

pub fn trim_end(words: &Words, tables: &[&Table]) -> Words {
    words.peel(|rest| {
        let shortest = tables.iter().filter_map(|table| rest.before(table));
        shortest.min_by_key(|rest| rest.key().len()).filter(|_| !rest.ends(&INTACT))
    })
}

/// Without the particles and prepositions that tied the words to a command.
pub fn untied(words: &Words) -> Words {
    trim_end(&trim_start(words, &[&TIE_FIRST]), &[&TIE_LAST])
}

pub fn sure_if(is_sure: bool, operation: Operation) -> Parsed {
    let certainty = if is_sure { Certainty::Sure } else { Certainty::Guess };
    Parsed { meaning: Meaning::Operation(operation), certainty }
}

pub fn sure(operation: Operation) -> Parsed {
    sure_if(true, operation)
}

pub fn guess(operation: Operation) -> Parsed {
    sure_if(false, operation)
}
