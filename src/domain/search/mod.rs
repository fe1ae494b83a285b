//! The terms by which a record is found. Scripts without spaces have no words to split out, so
//! they are found by characters and pairs of characters.

mod english;
mod grammar;
mod han;
mod rank;
mod tokens;
mod unindexed;
mod wording;

use std::collections::BTreeSet;

use sha2::{Digest, Sha512};

use self::tokens::{Token, pairs, tokens};
pub use self::{
    rank::{Postings, Search},
    unindexed::{excerpt, whole_matches},
};
use crate::domain::{
    chat::group,
    ledger::people::Person,
    record::{Record, base32},
    text::fold,
};

/// Every term of the record. Terms hold no spaces, quotes or other punctuation. Stored terms are
/// not worked out again, so a change to them needs a migration that fills `stale_terms`.
pub fn record_terms(record: &Record) -> BTreeSet<String> {
    terms_with_body(record, "")
}

/// With those of a further text by which the record is found.
pub fn terms_with_body(record: &Record, body: &str) -> BTreeSet<String> {
    let labels = record.tags.as_slice().iter().chain(record.keywords.as_slice());
    let names = record.people.all().map(Person::as_str);
    let texts = labels.map(String::as_str).chain(names).chain([record.content.as_str(), body]);
    let mut terms = BTreeSet::new();
    for token in texts.flat_map(tokens) {
        match token {
            Token::Word(word) => terms.extend([english::stem(&word)]),
            Token::Spelling(words) => terms.extend(words.iter().map(|word| english::stem(word))),
            Token::Run(run) => terms.extend(run.chunks(1).flat_map(pairs).chain(pairs(&run))),
        }
    }
    terms.extend(record.tags.as_slice().iter().map(|tag| tag_term(tag)));
    terms.extend(group::signatures(record).map(|signature| tag_term(&signature)));
    terms
}

/// The term that stands for a whole tag. It is longer than any word's, so no text can match it.
pub fn tag_term(tag: &str) -> String {
    base32(&Sha512::digest(fold(tag.trim())))
}

/// The distinct words and pairs of characters in a text, grammar included.
pub fn query_terms(text: &str) -> Vec<String> {
    let terms = tokens(text).into_iter().flat_map(|token| match token {
        Token::Word(word) => vec![english::stem(&word)],
        Token::Spelling(_) => Vec::new(),
        Token::Run(run) => pairs(&run),
    });
    terms.collect::<BTreeSet<_>>().into_iter().collect()
}

/// The share of the record's terms that `text` has, counting only its opening if it is long.
pub fn share_named(text: &str, record: &Record) -> f32 {
    const OPENING_TERMS: usize = 12;
    let (said, mut own) = (query_terms(text), query_terms(record.content.as_str()));
    own.truncate(OPENING_TERMS);
    own.iter().filter(|term| said.contains(term)).count() as f32 / own.len().max(1) as f32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::domain::formats::record_json::example;

    proptest! {
        #[test]
        fn any_text_matches_itself_whole_by_plain_terms(
            text in "(\\PC|[a-c1 '\"-]|[的我車何のはどこたいカー]|[ก-ฮั่]|[차는]){1,40}",
        ) {
            prop_assume!(!query_terms(&text).is_empty());
            let terms = record_terms(&example(json!({"type": "note", "content": text})));
            let search = Search::new([text.as_str()]);
            let is_plain = |term: &str| term.chars().all(|c| !c.is_ascii() || c.is_alphanumeric());
            prop_assert!(terms.iter().all(|term| is_plain(term)));
            prop_assert!(search.terms().into_iter().all(is_plain));

            let postings = Postings::new(1, terms.into_iter().map(|term| (term, vec![7])));
            prop_assert_eq!(search.whole_matches(&postings), BTreeSet::from([7]));
        }
    }
}
