//! Tells an expense's category from its words: by what the user has taught, or else by the lists in
//! `languages/*/categories.txt`.

use std::{cmp::Reverse, ops::Range};

use chrono::{DateTime, Utc};

use super::grammar::{Class, Entry, Words};
use crate::domain::{
    formats::column_words::NO_CATEGORY,
    ledger::category::Category,
    record::{Content, Record, RecordKind},
    text::language::Language,
};

/// An entry is known by its opening.
const MAX_LETTERS: usize = 100;
/// A listed word of so many letters is taken for what it is, wherever a dictionary would cut.
const UNMISTAKABLE: usize = 4;
const INGREDIENTS: &str = "groceries";
const DISHES: &str = "food";

/// What one notebook has been taught.
#[derive(Debug, Default)]
pub struct Categoriser {
    /// The longest word first, and then the newest.
    rules: Vec<(Vec<char>, Category)>,
}

impl Categoriser {
    /// From the rules among `records`, which are newest first.
    pub fn new(records: &[Record]) -> Self {
        let rule = |record: &Record| {
            let category = record.category.clone().filter(|_| record.kind == RecordKind::Rule)?;
            Some((opening(record, Language::Chinese).keys().to_vec(), category))
        };
        let mut rules = Vec::from_iter(records.iter().filter_map(rule));
        rules.sort_by_key(|(word, _)| Reverse(word.len()));
        Self { rules }
    }

    /// The record that teaches a word.
    pub fn rule(word: &str, category: &Category, now: DateTime<Utc>) -> Option<Record> {
        let word: String = word.lines().next()?.chars().take(MAX_LETTERS).collect();
        let rule = Record::new(RecordKind::Rule, Content::parse(&word).ok()?, now);
        Some(Record { category: Some(category.clone()), ..rule })
    }

    /// What a corrected expense teaches.
    pub fn rule_from(corrected: &Record, now: DateTime<Utc>) -> Option<Record> {
        let category = corrected.category.as_ref().filter(|_| corrected.kind.is_spending())?;
        Self::rule(corrected.content.as_str(), category, now)
    }

    /// The user's own, and then the usual ones.
    pub fn categories(&self) -> Vec<Category> {
        let mut own =
            Vec::from_iter(self.rules.iter().map(|(_, it)| it.clone()).filter(Category::is_own));
        own.sort();
        own.dedup();
        own.into_iter().chain(Category::usual()).collect()
    }

    pub fn knows(&self, category: &Category) -> bool {
        !category.is_own() || self.rules.iter().any(|(_, taught)| taught == category)
    }

    pub fn taught(&self, record: &Record) -> Option<Category> {
        let words = Some(opening(record, Language::Chinese)).filter(|_| !self.rules.is_empty())?;
        let stands_at = |word: &[char], at: usize| {
            // What was taught for 咖啡 says nothing of 咖啡機.
            let is_edge = |at| words.is_cut(at) && !words.is_inside_name(at);
            words.keys().get(at..).is_some_and(|rest| rest.starts_with(word))
                && is_edge(at)
                && is_edge(at + word.len())
        };
        let rule =
            self.rules.iter().find(|(word, _)| (0..words.len()).any(|at| stands_at(word, at)));
        rule.map(|(_, category)| category.clone())
    }

    /// What was taught wins over what the record comes with, unless that is its purchase's.
    pub fn of_new(&self, record: &Record) -> Option<Category> {
        match &record.refund_of {
            Some(_) => record.category.clone(),
            None => self.taught(record).or(record.category.clone()).or_else(|| listed(record)),
        }
    }

    /// A category that only came of the old words goes with them.
    pub fn of_changed(&self, before: &Record, after: &Record) -> Option<Category> {
        let guess = |record: &Record| self.taught(record).or_else(|| listed(record));
        let is_other = before.content != after.content || !before.kind.is_spending();
        let was_guessed = || before.category.is_none() || before.category == guess(before);
        if is_other && was_guessed() { guess(after) } else { after.category.clone() }
    }

    /// For an expense that has no category.
    pub fn missing_from(&self, record: &Record) -> Option<Category> {
        (record.kind.is_spending() && record.category.is_none()).then(|| self.of_new(record))?
    }
}

/// Takes any usual name of a category, and otherwise the name is one of the user's own.
pub fn category_named(name: &str) -> Option<Category> {
    let usual = [Language::Chinese, Language::Japanese]
        .into_iter()
        .find_map(|hint| Words::new(name, hint, None).trimmed().as_category());
    usual.or_else(|| Category::parse(name).filter(|_| !NO_CATEGORY.has(name)))
}

/// The category of what a sentence describes. One that it names counts for more than its things.
pub(super) fn described(words: &Words) -> Option<Category> {
    let stands_alone = |name: &&Entry| {
        name.range.len() > 1
            && !words.is_inside_name(name.range.start)
            && !words.is_inside_name(name.range.end)
    };
    let named = words
        .entries(Class::CategoryName)
        .filter(stands_alone)
        .max_by_key(|it| (it.range.end, it.range.len()));
    let hinted = || words.entries(Class::CategoryHint).max_by_key(|it| it.value() == "pets");
    named.or_else(hinted).map_or_else(|| by_words(words), |name| Category::parse(name.value()))
}

fn opening(record: &Record, hint: Language) -> Words {
    Words::new(&String::from_iter(record.content.as_str().chars().take(MAX_LETTERS)), hint, None)
}

/// It does not depend on the language of the chat, so that an import gives what the chat gave.
fn listed(record: &Record) -> Option<Category> {
    let tagged = record.tags.as_slice().iter().filter_map(|tag| category_named(tag));
    let by_words = || {
        let (chinese, japanese) =
            (opening(record, Language::Chinese), opening(record, Language::Japanese));
        let is_other = japanese.language() != chinese.language();
        by_words(&chinese).or_else(|| by_words(&japanese).filter(|_| is_other))
    };
    tagged.into_iter().find(|category| !category.is_own()).or_else(by_words)
}

/// Whom it was for counts most, then what was bought, and where it was bought least. Of several
/// things, the last before "for" or 去 is the one that the others describe.
fn by_words(words: &Words) -> Option<Category> {
    let things = things(words);
    let is_on = |class, thing: &Entry| {
        words.starting(class, thing.range.start).is_some_and(|it| it.range == thing.range)
    };
    let first_end = things.first().map_or(0, |thing| thing.range.end);
    let mut purposes = words.entries(Class::Purpose).map(|word| word.range.start);
    let purpose = purposes.find(|at| *at >= first_end && !words.is_inside_name(*at));
    let best = things.iter().max_by_key(|thing| {
        let is_main = purpose.is_none_or(|purpose| thing.range.start < purpose);
        // 「蘿蔔糕加蛋」 is a dish, though it ends in what one buys to cook.
        let is_more_than_ingredient = thing.value() != INGREDIENTS;
        (
            is_on(Class::Overriding, thing),
            !is_on(Class::Vague, thing),
            is_main,
            is_more_than_ingredient,
            thing.range.end,
        )
    });
    match best.map(|thing| thing.value()) {
        Some(INGREDIENTS) | None if words.has(Class::Cooked) => Category::parse(DISHES),
        Some(key) => Category::parse(key),
        None => words.as_category(),
    }
}

/// The listed things that stand as whole words, in order.
fn things(words: &Words) -> Vec<&Entry> {
    let entries = Vec::from_iter(words.entries(Class::Category));
    let is_spaced = entries.is_empty() || words.key().is_ascii();
    let edges = if is_spaced { Vec::new() } else { words.word_edges() };
    let is_edge = |at: usize| is_spaced || edges.contains(&at);
    let is_whole = |entry: &&Entry| {
        let Range { start, end } = entry.range;
        let holds_it = |other: &&Entry| {
            other.range != entry.range && other.range.start <= start && end <= other.range.end
        };
        let meets_name = entries.iter().any(|next| next.range.start == end);
        let ends_word = match entry.range.len() {
            // One character is a thing only where it modifies nothing: the 麵 of 陽春麵.
            1 if words.numbers().iter().any(|number| number.range.end == start) => false,
            1 => words.ends_phrase(end) || words.starting(Class::Purchase, end).is_some(),
            length => length >= UNMISTAKABLE || is_edge(end) || meets_name,
        };
        ends_word && !entries.iter().any(holds_it)
    };
    entries.iter().copied().filter(is_whole).collect()
}
