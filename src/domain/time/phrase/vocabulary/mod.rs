//! The words of each language, and the tokens that they stand for.
//!
//! A row lists its spellings between bars, as `lexer::fold` leaves them. A question mark ends a
//! spelling that is often an ordinary word. The longest spelling wins, so a row of `Other` keeps
//! an ordinary word from being read in pieces.

mod chinese;
mod english;
mod holidays;
mod japanese;

use std::{cmp::Reverse, sync::LazyLock};

use super::token::Token::{self, *};

type Table = &'static [(&'static str, &'static [Token])];

const SIGNS: Table = &[
    (":", &[Colon]),
    ("/", &[Slash]),
    ("-", &[Dash]),
    (".", &[Dot]),
    (",", &[Comma]),
    ("、|・|&", &[And]),
    ("(|[|【", &[Open]),
    (")|]|】", &[Close]),
    ("。|!|;|\n", &[Stop]),
    ("@", &[At]),
    ("$|¥|€|£|#", &[Label]),
    ("%|°", &[Counter]),
];

pub struct Entry {
    pub spelling: &'static str,
    pub tokens: &'static [Token],
    pub doubtful: bool,
}

/// In order of first character, and then from the longest.
static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let tables = [SIGNS, chinese::WORDS, japanese::WORDS, english::WORDS, holidays::WORDS];
    let mut entries: Vec<Entry> = (tables.into_iter().flatten())
        .flat_map(|(spellings, tokens)| {
            spellings.split('|').map(|spelling| Entry {
                spelling: spelling.trim_end_matches('?'),
                tokens,
                doubtful: spelling.ends_with('?'),
            })
        })
        .collect();
    entries.sort_by_key(|entry| (entry.spelling.chars().next(), Reverse(entry.spelling.len())));
    entries
});

/// The longest entry that `text` starts with, without ending inside a Latin word or a number.
pub fn longest(text: &[char]) -> Option<&'static Entry> {
    let first = text.first().copied();
    let from = ENTRIES.partition_point(|entry| entry.spelling.chars().next() < first);
    let entries = ENTRIES.get(from..)?.iter();
    entries.take_while(|entry| entry.spelling.chars().next() == first).find(|entry| {
        let mut rest = text.iter();
        let is_spelled = entry.spelling.chars().all(|letter| rest.next() == Some(&letter));
        let runs_on = entry.spelling.chars().next_back().zip(rest.next()).is_some_and(|(a, b)| {
            (a.is_ascii_alphanumeric() && b.is_ascii_alphabetic())
                || (a.is_ascii_digit() && b.is_ascii_digit())
        });
        is_spelled && !runs_on
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::time::phrase::lexer::fold;

    #[test]
    fn every_spelling_is_folded_and_listed_once() {
        let mut seen = std::collections::HashSet::new();
        let is_bad = |spelling: &&'static str| {
            !seen.insert(*spelling) || spelling.chars().any(|letter| fold(letter) != letter)
        };
        let bad: Vec<_> = ENTRIES.iter().map(|entry| entry.spelling).filter(is_bad).collect();
        assert_eq!(bad, [""; 0]);
    }
}
