//! Picks and ranks hits by BM25. It is done here, so that both databases give the same answer.

use std::collections::{BTreeSet, HashMap};

use super::wording::Wording;

const MAX_WORDINGS: usize = 20;
const MAX_WORDING_CHARS: usize = 500;
/// How much of the best hit's evidence a loose match needs in order to be listed.
const LEAST_SHARE: f64 = 0.15;
/// BM25's `k1 * b / (k1 + 1)`, which is all that is left of both when each term counts once.
const LENGTH_PENALTY: f64 = 0.15;

/// All the wordings of a query. Records are known here only by their numbers.
pub struct Search(Vec<Wording>);

/// For each term, the records that have it.
pub struct Postings {
    record_count: u64,
    by_term: HashMap<String, Vec<i64>>,
}

impl Search {
    pub fn new<'a>(wordings: impl IntoIterator<Item = &'a str>) -> Self {
        let read =
            |text: &str| Wording::read(&text.chars().take(MAX_WORDING_CHARS).collect::<String>());
        Self(wordings.into_iter().filter_map(read).take(MAX_WORDINGS).collect())
    }

    /// The terms whose postings are needed.
    pub fn terms(&self) -> BTreeSet<&str> {
        self.0.iter().flat_map(|wording| wording.weights.keys()).map(String::as_str).collect()
    }

    /// For each wording, the terms that a whole match has.
    pub fn required(&self) -> impl Iterator<Item = &[String]> {
        self.0.iter().map(|wording| wording.required.as_slice()).filter(|terms| !terms.is_empty())
    }

    /// The records that have everything that some wording requires.
    pub fn whole_matches(&self, postings: &Postings) -> BTreeSet<i64> {
        self.0.iter().flat_map(|wording| postings.having_all(&wording.required)).collect()
    }

    /// The whole matches, and the records that share a word with what some wording is about.
    pub fn hits(&self, postings: &Postings) -> BTreeSet<i64> {
        let keys = self.0.iter().flat_map(|wording| wording.keys.iter().chain([&wording.required]));
        keys.flat_map(|key| postings.having_all(key)).collect()
    }

    /// Takes hits with the lengths of their texts, and returns them best first, then newest
    /// first. A loose match that is far behind the best one is left out.
    pub fn rank(&self, postings: &Postings, hits: &[(i64, u32)]) -> Vec<i64> {
        let mut hits = hits.to_vec();
        hits.sort_unstable();
        let mut evidence = vec![0.0_f64; hits.len()];
        for wording in &self.0 {
            for (best, sum) in evidence.iter_mut().zip(postings.evidence(wording, &hits)) {
                *best = best.max(sum);
            }
        }
        let least = evidence.iter().copied().fold(0.0, f64::max) * LEAST_SHARE;
        let whole = self.whole_matches(postings);
        let total_length: f64 = hits.iter().map(|(_, length)| f64::from(*length)).sum();
        let usual_length = (total_length / hits.len() as f64).max(1.0);
        let scored = hits.iter().zip(evidence).filter_map(|((hit, length), sum)| {
            let is_whole = whole.contains(hit);
            let damping = 1.0 + LENGTH_PENALTY * (f64::from(*length) / usual_length - 1.0);
            (is_whole || sum >= least).then_some((is_whole, sum / damping, *hit))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)).then(b.2.cmp(&a.2)));
        scored.into_iter().map(|(.., hit)| hit).collect()
    }
}

impl Postings {
    pub fn new(record_count: u64, by_term: impl IntoIterator<Item = (String, Vec<i64>)>) -> Self {
        let mut by_term: HashMap<_, _> = by_term.into_iter().collect();
        by_term.values_mut().for_each(|records| records.sort_unstable());
        Self { record_count, by_term }
    }

    fn having(&self, term: &str) -> &[i64] {
        self.by_term.get(term).map_or(&[], Vec::as_slice)
    }

    fn having_all(&self, terms: &[String]) -> impl Iterator<Item = i64> {
        let lists: Vec<_> = terms.iter().map(|term| self.having(term)).collect();
        let shortest = lists.iter().copied().min_by_key(|list| list.len()).unwrap_or_default();
        let is_in_all =
            move |record: &i64| lists.iter().all(|list| list.binary_search(record).is_ok());
        shortest.iter().copied().filter(is_in_all)
    }

    /// For hits in ascending order, each one's sum of weight times rarity. Notes are short, so a
    /// repeated term counts once.
    fn evidence(&self, wording: &Wording, hits: &[(i64, u32)]) -> Vec<f64> {
        let mut sums = vec![0.0; hits.len()];
        for (term, weight) in &wording.weights {
            let records = self.having(term);
            let (with, all) = (records.len() as f64, self.record_count as f64);
            let rarity = ((all.max(with) + 1.0) / (with + 0.5)).ln();
            let mut records = records.iter().peekable();
            for ((hit, _), sum) in hits.iter().zip(&mut sums) {
                while records.next_if(|record| *record < hit).is_some() {}
                if records.peek() == Some(&hit) {
                    *sum += weight * rarity;
                }
            }
        }
        sums
    }
}
