//! A message without its courtesies, and what can be told about it before any rule is tried.

use super::timed::Timed;
use crate::domain::{
    chat::wording::Calendar,
    reading::grammar::{Class, Form, Words},
    time::phrase::Leaning,
};

/// A longer text is prose, in which a rule would miss too much to be sure.
const MAX_PLAIN_WEIGHT: usize = 26;

#[derive(Debug, Clone)]
pub struct Message {
    pub whole: Words,
    /// Without "please", 「麻煩」 and the like.
    pub words: Words,
    pub calendar: Calendar,
    /// It ends as a question does, and is no polite request such as "can you add milk?".
    pub is_marked_question: bool,
    /// It opens with "can you" or ends in 「してください」, so it wants something done.
    pub is_polite_request: bool,
}

impl Message {
    pub fn new(whole: &Words, calendar: Calendar) -> Self {
        let greeted = whole.trim_start(&[Class::Courtesy]);
        let opened = greeted.trim_start(&[Class::CanYou, Class::Courtesy]);
        let closed = opened.trim_end(&[Class::Softener]);
        let asked = closed.trim_end(&[Class::WouldYou]);
        let unmarked = asked.trim_end(&[Class::QuestionMark, Class::Softener]);
        let words = unmarked.trim_end(&[Class::WouldYou, Class::Softener]);
        let is_polite_request = opened.len() < greeted.len()
            || asked.len() < closed.len()
            || words.len() < unmarked.len();
        let is_marked_question = unmarked.len() < closed.len() && !is_polite_request;
        Self { whole: whole.clone(), words, calendar, is_marked_question, is_polite_request }
    }

    /// With nothing taken off.
    pub fn whole(whole: &Words, calendar: Calendar) -> Self {
        let (whole, words) = (whole.clone(), whole.trimmed());
        Self { whole, words, calendar, is_marked_question: false, is_polite_request: false }
    }

    /// A part of it, as a message of its own.
    pub fn part(&self, words: &Words) -> Self {
        Self::new(words, self.calendar)
    }

    /// Whether it wants to be told or shown something.
    pub fn asks(&self) -> bool {
        self.is_marked_question || (self.words.is(Form::Question) && !self.only_seems_to_ask())
    }

    /// 「明天問房東押金多少」 is an errand, and 「いくら丼 1800円」 a lunch.
    pub fn only_seems_to_ask(&self) -> bool {
        let words = &self.words;
        let ends_in_amount = || {
            words.amounts().last().is_some_and(|it| it.range.end == words.len())
                && !words.is(Form::Top)
        };
        !self.is_marked_question
            && (words.is(Form::ToFindOut) || (!words.key().is_ascii() && ends_in_amount()))
    }

    pub fn timed(&self, leaning: Leaning) -> Timed {
        Timed::new(&self.words, self.calendar, leaning)
    }
}

/// Whether free text holds nothing that a rule may have missed: no second clause, number, vague
/// time, negation, condition or word that leans on something said elsewhere.
pub fn is_accounted_for(text: &Words) -> bool {
    let doubts = [Class::Complication, Class::Reference, Class::VagueTime, Class::Several];
    !text.is_blank()
        && text.weight() <= MAX_PLAIN_WEIGHT
        && !text.has_digits()
        && !text.keys().iter().any(|key| ",、。;\n?!".contains(*key))
        && !doubts.into_iter().any(|class| text.has(class))
}
