//! Finds the sentences in which a model says that it saved or changed something.

mod patterns;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use regex::Regex;

use self::patterns::PATTERNS;
use crate::domain::text::fold;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// "Saved!", 「我會提醒你」.
    Saved,
    /// "Moved it to Friday", 「削除しました」.
    Changed,
    /// A line that looks like one of our receipts, which is also how records are listed.
    Receipt,
    /// "I saved that on Monday", 「已經記過了」: true if there is such a record.
    Earlier,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sentence<'a> {
    /// With its punctuation and the space after it, so that the sentences join to the whole.
    pub text: &'a str,
    pub claim: Option<Claim>,
}

pub fn sentences(text: &str) -> Vec<Sentence<'_>> {
    static SENTENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s).+?(?:[。！？\n]+\s*|[.!?]+\s+|\z)").expect("the pattern is valid")
    });
    let sentence = |text| Sentence { text, claim: claim_in(text) };
    SENTENCE.find_iter(text).map(|found| sentence(found.as_str())).collect()
}

/// Whether the user only wants to know something. "Can you remind me…?" wants more.
pub fn only_asks(message: &str) -> bool {
    let message = normalise(message);
    PATTERNS.question.is_match(&message)
        && (PATTERNS.check_up.is_match(&message) || !PATTERNS.request.is_match(&message))
}

fn claim_in(sentence: &str) -> Option<Claim> {
    // What is quoted is a record's words, not the model's.
    let sentence = PATTERNS.quoted.replace_all(&normalise(sentence), "it").into_owned();
    let is_earlier = PATTERNS.earlier.is_match(&sentence);
    // Clause by clause, so that "No problem, saved it, anything else?" is not taken for a denial
    // or a question.
    let claim = sentence.split_inclusive([',', ';', '、', '—', '!', '~']).find_map(|clause| {
        let clause = clause.trim_matches(|c: char| !c.is_alphanumeric() && c != '?');
        if PATTERNS.unreal.is_match(clause) {
            None
        } else if PATTERNS.changed.is_match(clause) {
            Some(Claim::Changed)
        } else {
            PATTERNS.saved.is_match(clause).then_some(Claim::Saved)
        }
    });
    match claim {
        Some(_) if is_earlier => Some(Claim::Earlier),
        None if PATTERNS.receipt.is_match(&sentence) => Some(Claim::Receipt),
        claim => claim,
    }
}

fn normalise(text: &str) -> String {
    fold(text.trim()).replace('’', "'").replace('*', "")
}
