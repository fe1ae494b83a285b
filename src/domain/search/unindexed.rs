//! Matching among the few texts that the index does not hold apart.

use std::collections::BTreeSet;

use super::{Postings, Search, query_terms, record_terms};
use crate::domain::{
    record::{Record, query::RecordQuery},
    text::one_line,
};

const EXCERPT_LINES: usize = 3;

/// Those of the records that have every term of some wording of the query.
pub fn whole_matches(records: Vec<Record>, query: &RecordQuery) -> Vec<Record> {
    let search = Search::new(query.wordings());
    let terms: Vec<BTreeSet<String>> = records.iter().map(record_terms).collect();
    let holders = |term: &str| {
        let places = (0_i64..).zip(&terms).filter(|(_, own)| own.contains(term));
        (term.to_owned(), places.map(|(place, _)| place).collect::<Vec<_>>())
    };
    let count = records.len().try_into().unwrap_or_default();
    let whole =
        search.whole_matches(&Postings::new(count, search.terms().into_iter().map(holders)));
    (0_i64..).zip(records).filter(|(place, _)| whole.contains(place)).map(|(_, it)| it).collect()
}

/// The part of a row's body that best answers the query: all of a short one, and of a long one
/// the sentence that matches best, with what follows it.
pub fn excerpt(body: &str, query: &RecordQuery, units: usize) -> Option<String> {
    query.wordings().next()?;
    let whole = one_line(body, units);
    if whole == one_line(body, units.saturating_add(2)) {
        return Some(whole).filter(|whole| !whole.is_empty());
    }
    let wanted: BTreeSet<String> = query.wordings().flat_map(query_terms).collect();
    let sentences: Vec<&str> = (body.split_inclusive(['\n', '。', '！', '？']))
        .flat_map(|line| line.split_inclusive(". "))
        .filter(|sentence| !sentence.trim().is_empty())
        .collect();
    let score = |sentence: &str| {
        let terms = query_terms(sentence);
        let is_shared = |term: &&String| terms.iter().any(|own| own.contains(term.as_str()));
        wanted.iter().filter(is_shared).count()
    };
    let (best, _) = sentences.iter().enumerate().rev().max_by_key(|(_, it)| score(it))?;
    let text: String = sentences.iter().skip(best).take(EXCERPT_LINES).copied().collect();
    Some(one_line(&text, units))
}
