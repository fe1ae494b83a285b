//! Finds the sentences in which a model says that it saved or changed something.

mod patterns;
#[cfg(test)]
mod tests;

use std::ops::Range;

use regex::Match;

use self::patterns::PATTERNS;
use crate::domain::text::normalise;

/// About four words of English, or seven characters of Chinese.
const SUBSTANTIAL_BYTES: usize = 20;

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sentence<'a> {
    /// With its punctuation and the space after it, so that the sentences join to the whole.
    pub text: &'a str,
    pub claim: Option<Claim>,
    /// It is part of a quotation or a draft.
    is_quoted: bool,
}

impl Sentence<'_> {
    /// Whether its claim could not be part of a text that was drafted for the user.
    pub fn speaks_as_secretary(&self) -> bool {
        self.claim == Some(Claim::Receipt) || PATTERNS.secretary.is_match(&normalise(self.text))
    }

    /// How many things it says were done.
    pub fn deeds(&self) -> usize {
        1 + PATTERNS.further.find_iter(&normalise(self.text)).count()
    }

    /// Whether its figures are proposed rather than reported: "Try to stay under $6,000."
    pub fn is_advice(&self) -> bool {
        self.is_quoted || PATTERNS.advice.is_match(&normalise(self.text))
    }

    /// Whether it says no more than a receipt does: "OK, saved!", "Let me move that."
    pub fn only_confirms(&self) -> bool {
        let sentence = PATTERNS.quoted.replace_all(&normalise(self.text), "it").into_owned();
        let confirms =
            |clause: &str| PATTERNS.filler.is_match(clause) || claim_in(clause).is_some();
        let clauses = clauses(&sentence);
        let mut rest = clauses.iter().filter(|clause| !confirms(clause));
        !self.is_quoted
            && !PATTERNS.caveat.is_match(&sentence)
            && match self.claim {
                Some(Claim::Receipt) => true,
                // What follows a claim's comma is often just the next item that it lists.
                Some(_) => rest.all(|clause| clause.len() < SUBSTANTIAL_BYTES),
                None => rest.next().is_none() && !clauses.is_empty(),
            }
    }
}

pub fn sentences(text: &str) -> Vec<Sentence<'_>> {
    // A model that only calls tools writes nothing, and the patterns take megabytes to compile.
    if text.is_empty() {
        return Vec::new();
    }
    let quotations: Vec<Range<usize>> = (PATTERNS.quoted.find_iter(text))
        .chain(PATTERNS.draft.captures_iter(text).filter_map(|found| found.iter().flatten().last()))
        .map(|found| found.range())
        .collect();
    let is_quoted = |at: usize| quotations.iter().any(|quotation| quotation.contains(&at));
    let sentence = |found: Match<'_>| {
        // What is quoted is a record's words or the user's, not the secretary's.
        let mut own = String::new();
        for (at, character) in found.as_str().char_indices() {
            match is_quoted(found.start() + at) {
                false => own.push(character),
                true if !own.ends_with("it") => own.push_str("it"),
                true => {}
            }
        }
        let text = text.get(found.range()).unwrap_or_default();
        Sentence { text, claim: claim_in(&own), is_quoted: is_quoted(found.start()) }
    };
    PATTERNS.sentence.find_iter(text).map(sentence).collect()
}

fn claim_in(sentence: &str) -> Option<Claim> {
    let sentence = normalise(sentence);
    let is_earlier = PATTERNS.earlier.is_match(&sentence);
    let is_offer = PATTERNS.offer.is_match(&sentence);
    // Clause by clause, so that "No problem, saved it, anything else?" is not taken for a denial
    // or a question.
    let claim = clauses(&sentence).iter().find_map(|clause| {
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

fn clauses(sentence: &str) -> Vec<String> {
    let broken = PATTERNS.clause_break.replace_all(sentence, "$1\n$2");
    let bare = broken.lines().map(|it| it.trim_matches(|c: char| !c.is_alphanumeric() && c != '?'));
    bare.filter(|clause| !clause.is_empty()).map(str::to_owned).collect()
}
