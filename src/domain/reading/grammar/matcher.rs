//! Matches one pattern against the whole of a text, in time that is linear in the text.

use std::ops::Range;

use super::{
    pattern::{Force, Pattern, Slot, Step},
    words::Words,
};

/// No time, amount or zone is longer.
const MAX_VALUE_LETTERS: usize = 48;
/// How far into a run of punctuation a mark that a pattern names is looked for.
const MAX_MARKS: usize = 4;

#[derive(Debug, Clone)]
pub struct Match<'a> {
    words: &'a Words,
    filled: Vec<(Slot, Range<usize>)>,
    pub is_sure: bool,
    /// What follows the dot in the name of the pattern's section.
    pub value: &'static str,
}

impl Match<'_> {
    pub fn range(&self, slot: Slot) -> Option<Range<usize>> {
        self.filled.iter().find(|(own, _)| *own == slot).map(|(_, range)| range.clone())
    }

    pub fn get(&self, slot: Slot) -> Option<Words> {
        self.range(slot).map(|range| self.words.slice(range).trimmed())
    }

    /// Blank if the pattern has no such slot, or left it out.
    pub fn words(&self, slot: Slot) -> Words {
        self.get(slot).unwrap_or_else(|| self.words.head(0))
    }

    /// Whether it took nothing but spaces and punctuation without understanding it.
    pub fn is_all_read(&self) -> bool {
        self.filled
            .iter()
            .all(|(slot, range)| !slot.is_free() || self.words.slice(range.clone()).is_blank())
    }

    /// How many letters the pattern took without understanding them.
    pub fn unread(&self) -> usize {
        self.filled.iter().filter(|(slot, _)| slot.is_free()).map(|(_, range)| range.len()).sum()
    }
}

pub fn run<'a>(pattern: &Pattern, words: &'a Words) -> Option<Match<'a>> {
    let mut matcher = Matcher {
        steps: &pattern.steps,
        words,
        has_failed: vec![false; pattern.steps.len() * (words.len() + 1)],
        hopeless_from: vec![words.len() + 1; pattern.steps.len()],
        filled: Vec::new(),
    };
    matcher.matches(0, 0).then(|| Match {
        words,
        filled: matcher.filled,
        is_sure: pattern.force == Force::Sure,
        value: pattern.value,
    })
}

struct Matcher<'a> {
    steps: &'a [Step],
    words: &'a Words,
    /// For each step and position, so that no pair is tried twice.
    has_failed: Vec<bool>,
    /// For each step that takes any text, the position from which every end has been tried.
    hopeless_from: Vec<usize>,
    filled: Vec<(Slot, Range<usize>)>,
}

impl Matcher<'_> {
    /// Whether the steps from `step` on match the text from `at` to its end.
    fn matches(&mut self, step: usize, at: usize) -> bool {
        let (words, state) = (self.words, step * (self.words.len() + 1) + at);
        if self.has_failed.get(state) == Some(&true) {
            return false;
        }
        let (start, next) = (words.skip_soft(at), step + 1);
        let rest = words.keys().get(start..).unwrap_or_default();
        let is_match = match self.steps.get(step) {
            None => rest.is_empty(),
            Some(Step::Fork(by)) => self.matches(next, at) || self.matches(step + by, at),
            Some(Step::Jump(by)) => self.matches(step + by, at),
            Some(Step::Gap) => {
                let follows_gap = at.checked_sub(1).is_none_or(|last| words.skip_soft(last) > last);
                (follows_gap || start > at || rest.is_empty()) && self.matches(next, start)
            }
            Some(Step::Text(text)) => {
                // A pattern may name a punctuation mark, which is otherwise passed over.
                let is_at =
                    |from: &usize| words.keys().get(*from..).is_some_and(|it| it.starts_with(text));
                (at..start)
                    .take(MAX_MARKS)
                    .chain([start])
                    .find(is_at)
                    .is_some_and(|from| self.goes_on(next, from + text.len()))
            }
            Some(Step::Ending(ending)) => {
                let word = rest.split(|key| !key.is_ascii_alphabetic()).next().unwrap_or_default();
                word.len() > ending.len() + 1
                    && word.ends_with(ending)
                    && self.goes_on(next, start + word.len())
            }
            Some(Step::List(list)) => (words.entries_from(start).iter().rev())
                .any(|entry| entry.is_on(list) && self.goes_on(next, entry.range.end)),
            Some(Step::Fill(Slot::Anything)) => self.fill_freely(step, Slot::Anything, at, at),
            Some(Step::Fill(slot)) if slot.is_free() => {
                self.fill_freely(step, *slot, start, start + 1)
            }
            Some(Step::Fill(Slot::Number)) => self.fill_with_number(step, start),
            Some(Step::Fill(slot)) => self.fill_with_value(step, *slot, start),
        };
        if let Some(has_failed) = self.has_failed.get_mut(state) {
            *has_failed = !is_match;
        }
        is_match
    }

    fn goes_on(&mut self, step: usize, at: usize) -> bool {
        self.words.is_cut(at) && self.matches(step, at)
    }

    /// Takes as little as it can, so that a value after it is as long as can be.
    fn fill_freely(&mut self, step: usize, slot: Slot, start: usize, first_end: usize) -> bool {
        let limit = self.hopeless_from.get(step).copied().unwrap_or_default();
        let end = (first_end..limit).find(|end| self.goes_on(step + 1, *end));
        if let Some(hopeless) = self.hopeless_from.get_mut(step).filter(|_| end.is_none()) {
            *hopeless = limit.min(first_end);
        }
        self.filled.extend(end.map(|end| (slot, start..end)));
        end.is_some()
    }

    fn fill_with_number(&mut self, step: usize, start: usize) -> bool {
        let words = self.words;
        let is_number = words.keys().get(start).is_some_and(char::is_ascii_digit);
        let end =
            (start + 1..=words.len()).take_while(|_| is_number).find(|end| words.is_cut(*end));
        let end = end.filter(|end| self.matches(step + 1, *end));
        self.filled.extend(end.map(|end| (Slot::Number, start..end)));
        end.is_some()
    }

    /// Reading a value costs most, so it is done only where the rest of the pattern matches.
    fn fill_with_value(&mut self, step: usize, slot: Slot, start: usize) -> bool {
        let (words, already) = (self.words, self.filled.len());
        for end in (start + 1..=words.len().min(start + MAX_VALUE_LETTERS)).rev() {
            let ends_softly = words.skip_soft(end - 1) >= end;
            let is_name = matches!(slot, Slot::Person | Slot::People);
            let may_end = !ends_softly && (!is_name || words.may_be_name(start..end));
            if may_end && self.goes_on(step + 1, end) && slot.admits(&words.slice(start..end)) {
                self.filled.push((slot, start..end));
                return true;
            }
            self.filled.truncate(already);
        }
        false
    }
}
