//! Whether a record says what a question asks for, and not the like of it about something else.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{
    Likeness,
    grammar::{Class, Entry, Words},
    words_of,
};
use crate::domain::{
    chat::wording::Calendar,
    record::{Record, RecordKind},
    text::fold,
};

/// A long note is known by its opening.
const MAX_LETTERS: usize = 2_000;
/// The share of a precise question's words that a near miss has.
const NEARLY: f32 = 0.6;
/// Likewise of any other question.
const SOMEWHAT: f32 = 0.3;
/// More than this is a sentence that was not understood, and no name.
const MAX_NAME_WEIGHT: usize = 8;

/// From the worst to the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// Showing it would mislead: the password of the home's network, when the office's was asked for.
    Other,
    Near,
    Whole,
}

pub struct Question {
    /// Without the words for whose it is, and for what is wanted of it.
    thing: Words,
    whose: BTreeSet<&'static str>,
    /// Such as `password` or `address`.
    wanted: BTreeSet<&'static str>,
    calendar: Calendar,
}

impl Question {
    pub fn new(text: &str, calendar: Calendar) -> Self {
        let words = words_of(text, calendar);
        let pieces = words.apart_from(&[Class::Whose, Class::Attribute]);
        let thing = pieces.iter().fold(words.head(0), |all, piece| all.beside(piece));
        Self {
            thing,
            whose: values(&words, Class::Whose),
            wanted: values(&words, Class::Attribute),
            calendar,
        }
    }

    /// Whether it is plain what kind of answer it wants.
    pub fn is_precise(&self) -> bool {
        !self.wanted.is_empty()
    }

    /// `body` is the text on the record's page in Notion.
    pub fn fit(&self, record: &Record, body: &str) -> Fit {
        let labels =
            record.tags.as_slice().iter().chain(record.keywords.as_slice()).map(String::as_str);
        let text = [record.content.as_str()]
            .into_iter()
            .chain(labels)
            .chain([body])
            .flat_map(|it| it.chars().chain([' ']));
        let said = words_of(&String::from_iter(text.take(MAX_LETTERS)), self.calendar);
        let (whose, has) = (values(&said, Class::Whose), values(&said, Class::Attribute));
        let is_anothers = match whose.is_empty() {
            // What is nobody's is the user's own, at home.
            true => self.is_precise() && self.whose.iter().any(|it| *it != "home"),
            false => !self.whose.is_empty() && self.whose.is_disjoint(&whose),
        };
        let is_specific = |kinds: &BTreeSet<&str>| !kinds.is_empty() && !kinds.contains("number");
        let is_other_attribute =
            is_specific(&self.wanted) && is_specific(&has) && self.wanted.is_disjoint(&has);
        let has_value = said.keys().iter().any(char::is_ascii_alphanumeric) || !has.is_empty();
        let is_no_answer =
            self.is_precise() && (!has_value || (record.kind.moves_money() && has.is_empty()));
        let share = match self.thing.is_blank() {
            true => f32::from(!self.wanted.is_disjoint(&has) || !self.is_precise()),
            false => Likeness::share(&self.thing, &said),
        };
        let names_another =
            self.whose.is_empty() && whose.iter().any(|it| !matches!(*it, "home" | "office"));
        match share {
            _ if is_anothers || is_other_attribute || is_no_answer => Fit::Other,
            1.0.. if !(names_another && self.is_precise()) => Fit::Whole,
            NEARLY.. => Fit::Near,
            SOMEWHAT.. if !self.is_precise() => Fit::Near,
            _ => Fit::Other,
        }
    }

    /// Whether none has more of the words than another, so that the newest should lead.
    pub fn is_equally_near(&self, records: &[Record]) -> bool {
        let said =
            |record: &Record| words_of(record.content.as_str(), self.calendar).head(MAX_LETTERS);
        records.iter().map(|record| Likeness::share(&self.thing, &said(record))).all_equal()
    }

    /// Of records that are newest first, drops the notes that a later one replaces.
    pub fn without_outdated(&self, records: Vec<Record>) -> Vec<Record> {
        let mut replacing: Vec<BTreeSet<&str>> = Vec::new();
        let is_current = |record: &Record| {
            let said = words_of(record.content.as_str(), self.calendar).head(MAX_LETTERS);
            // The 媽媽 of 「移到媽媽包」 is no owner, where that of a number is.
            let whose =
                values(&said, Class::Whose).into_iter().filter(|_| self.is_precise()).collect();
            let is_outdated = replacing.iter().any(|newer| newer.is_empty() || *newer == whose);
            replacing.extend(
                (said.has(Class::Replacing) && record.kind == RecordKind::Note).then_some(whose),
            );
            !is_outdated
        };
        records.into_iter().filter(is_current).collect()
    }
}

/// Whether the words could be the name of one thing.
pub fn is_name(text: &str, calendar: Calendar) -> bool {
    let words = words_of(text, calendar);
    words.weight() <= MAX_NAME_WEIGHT && (words.key().is_ascii() || !text.contains(' '))
}

/// The longest of the names that the words hold in full. In Chinese and Japanese a space ends a name,
/// while the "food" of "cat food" is none.
pub fn name_within(words: &str, names: &[String]) -> Option<String> {
    let words = format!(" {} ", fold(words));
    let is_within = |name: &&str| match name.is_ascii() {
        true => words.contains(&format!(" {} ", fold(name))),
        false => name.chars().count() > 1 && words.contains(&fold(name)),
    };
    let names = names.iter().flat_map(|name| name.split(move |it| it == ' ' && !name.is_ascii()));
    names.filter(is_within).max_by_key(|name| name.len()).map(str::to_owned)
}

/// Whether it is a task to book, call or buy for what was asked about, and not the thing itself.
pub fn only_prepares(record: &Record, asked: &str, calendar: Calendar) -> bool {
    if record.kind != RecordKind::Task {
        return false;
    }
    let [said, asked] = [record.content.as_str(), asked]
        .map(|text| values(&words_of(text, calendar).head(MAX_LETTERS), Class::Verb));
    said.difference(&asked).any(|verb| matches!(*verb, "book" | "contact" | "buy"))
}

fn values(words: &Words, class: Class) -> BTreeSet<&'static str> {
    words.outermost(class).map(Entry::value).collect()
}
