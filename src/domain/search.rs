//! The terms by which a record is found. Chinese and Japanese have no spaces, so their words are
//! found by pairs of characters.

use sha2::{Digest, Sha512};

use crate::domain::{
    language::{is_han, is_kana},
    record::{Record, base32},
    text::fold,
};

const MAX_WORD_CHARS: usize = 40;
const MAX_QUERY_TERMS: usize = 200;

/// Every term of the record, repeats included. Terms hold only letters and digits.
pub fn record_terms(record: &Record) -> Vec<String> {
    let tags = record.tags.as_slice().iter().chain(record.keywords.as_slice()).map(String::as_str);
    let mut terms = Vec::new();
    for run in [record.content.as_str()].into_iter().chain(tags).flat_map(runs) {
        if run.len() > 1 && run.iter().all(|c| is_unspaced(*c)) {
            terms.extend(run.iter().map(char::to_string));
        }
        terms.extend(run_terms(&run));
    }
    terms.extend(record.tags.as_slice().iter().map(|tag| tag_term(tag)));
    terms
}

/// The term that stands for a whole tag. It is longer than any word's, so no text can match it.
pub fn tag_term(tag: &str) -> String {
    base32(&Sha512::digest(fold(tag.trim())))
}

/// The distinct terms to look for. A lone character counts only when it was typed alone, so
/// that 護照 does not find 照片.
pub fn query_terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for term in runs(text).iter().flat_map(|run| run_terms(run)) {
        if terms.len() < MAX_QUERY_TERMS && !terms.contains(&term) {
            terms.push(term);
        }
    }
    terms
}

fn run_terms(run: &[char]) -> Vec<String> {
    match run {
        [first, _, ..] if is_unspaced(*first) => run.windows(2).map(String::from_iter).collect(),
        word => vec![word.iter().take(MAX_WORD_CHARS).collect()],
    }
}

/// Unbroken stretches of either unspaced script, or other letters and digits.
fn runs(text: &str) -> Vec<Vec<char>> {
    let characters: Vec<char> = fold(text).chars().collect();
    characters
        .split(|c| !c.is_alphanumeric())
        .flat_map(|word| word.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)))
        .map(<[char]>::to_vec)
        .collect()
}

fn is_unspaced(character: char) -> bool {
    is_han(character) || is_kana(character)
}
