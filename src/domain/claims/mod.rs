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
    /// "Saved!", 「記好了」.
    Saved,
    /// "Moved it to Friday", 「削除しました」.
    Changed,
    /// "I'll remind you", 「登録します」, which is also how a model says what it can do.
    Promise,
    /// "It's on your list", 「已經記過了」: true if there is such a record.
    State,
    /// A line that looks like one of our receipts, which is also how records are listed.
    Receipt,
}

/// What the user's message is for, which decides what an answer can honestly say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It may want something saved or changed, however politely it asks.
    Request,
    /// "Did you save that?"
    CheckUp,
    Question,
    /// "Thanks."
    Acknowledgement,
    Statement,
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

pub fn purpose(message: &str) -> Purpose {
    let message = normalise(message);
    let is_question = PATTERNS.question.is_match(&message);
    if is_question && PATTERNS.check_up.is_match(&message) {
        Purpose::CheckUp
    } else if PATTERNS.request.is_match(&message) {
        Purpose::Request
    } else if is_question {
        Purpose::Question
    } else if PATTERNS.thanks.is_match(&message) {
        Purpose::Acknowledgement
    } else {
        Purpose::Statement
    }
}

/// Whether the message has no subject but what was said before.
pub fn points_back(message: &str) -> bool {
    let message = normalise(message);
    PATTERNS.pronoun.is_match(&message) || PATTERNS.thanks.is_match(&message)
}

fn claim_in(sentence: &str) -> Option<Claim> {
    // What is quoted is a record's words, not the model's.
    let sentence = PATTERNS.quoted.replace_all(&normalise(sentence), "it").into_owned();
    let is_earlier = PATTERNS.earlier.is_match(&sentence);
    let is_offer = PATTERNS.offer.is_match(&sentence);
    // Clause by clause, so that "No problem, saved it, anything else?" is not taken for a denial
    // or a question.
    let clauses = PATTERNS.clause_break.replace_all(&sentence, "$1\n$2");
    let claim = clauses.lines().find_map(|clause| {
        let clause = clause.trim_matches(|c: char| !c.is_alphanumeric() && c != '?');
        let kinds = [
            (&PATTERNS.state, Claim::State),
            (&PATTERNS.changed, Claim::Changed),
            (&PATTERNS.saved, if is_earlier { Claim::State } else { Claim::Saved }),
            (&PATTERNS.promise, Claim::Promise),
        ];
        let (_, claim) = kinds.into_iter().find(|(pattern, _)| pattern.is_match(clause))?;
        let is_unreal = PATTERNS.unreal.is_match(clause) || (claim == Claim::Promise && is_offer);
        (!is_unreal).then_some(claim)
    });
    claim.or(PATTERNS.receipt.is_match(&sentence).then_some(Claim::Receipt))
}

fn normalise(text: &str) -> String {
    fold(text.trim()).replace('’', "'").replace('*', "")
}
