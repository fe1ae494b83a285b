//! Questions that a record answers in its own words: a password, a size, who recommended what.

use std::cmp::Reverse;

use crate::{
    application::operations::{Executor, Findings, Layout, Outcome, Refusal},
    domain::{
        reading::facts::{Fit, Question},
        record::{
            Record, RecordKind,
            inquiry::{Inquiry, Measure},
            query::{Date, Order, RecordQuery},
        },
    },
    ports::StoreError,
};

/// How many of the best matches are weighed, and how many of those are shown.
const CANDIDATES: u32 = 20;
const SHOWN: usize = 5;

impl Executor {
    pub(in crate::application::operations) async fn fact(
        &self,
        words: String,
    ) -> Result<Outcome, StoreError> {
        let (layout, findings) = self.facts(&words, &[]).await?;
        let is_unknown = matches!(layout, Layout::Facts { fit: Fit::Other, .. })
            && findings.deleted_in_notion.is_empty()
            && !Question::new(&words, self.calendar).is_precise();
        Ok(match is_unknown {
            true => Outcome::Refused(Refusal::QuestionNotUnderstood),
            false => Outcome::Listed(layout, Box::new(findings)),
        })
    }

    /// `None` unless a note has all that is asked about.
    pub(super) async fn known_fact(&self, words: &str) -> Result<Option<Outcome>, StoreError> {
        let (layout, findings) = self.facts(words, &[RecordKind::Note, RecordKind::Idea]).await?;
        Ok(matches!(layout, Layout::Facts { fit: Fit::Whole, .. })
            .then(|| Outcome::Listed(layout, Box::new(findings))))
    }

    /// The records that fit best. Among whole fits, notes come first, and the newest of those.
    async fn facts(
        &self,
        words: &str,
        kinds: &[RecordKind],
    ) -> Result<(Layout, Findings), StoreError> {
        let question = Question::new(words, self.calendar);
        let search = RecordQuery {
            text: Some(words.to_owned()),
            limit: CANDIDATES,
            ..RecordQuery::of_kinds(kinds)
        };
        let notes =
            RecordQuery { kinds: vec![RecordKind::Note, RecordKind::Idea], ..search.clone() };
        let mut findings = self.look_up(search.clone()).await?;
        let mut candidates = std::mem::take(&mut findings.found.records);
        // A year of lunches must not crowd out the note about lunch.
        if findings.found.count > candidates.len() as u64 && kinds.is_empty() {
            let newest_whole = RecordQuery {
                whole_match: true,
                date: Date::Written,
                order: Order::Latest,
                is_uncounted: true,
                ..notes.clone()
            };
            let mut more = self.find(&newest_whole).await?.records;
            if more.is_empty() {
                more = self.find(&notes).await?.records;
            }
            more.retain(|it| !candidates.contains(it));
            candidates.extend(more);
        }
        let body = |it: &Record| findings.rows.get(&it.id).map_or("", |row| row.body.as_str());
        let fits = Vec::from_iter(candidates.iter().map(|it| question.fit(it, body(it))));
        let (fit, all) = (fits.iter().copied().max().unwrap_or(Fit::Other), candidates.len());
        let is_best = |(_, own): &(Record, Fit)| *own == fit && fit != Fit::Other;
        let mut records =
            Vec::from_iter(candidates.into_iter().zip(fits).filter(is_best).map(|(it, _)| it));
        if fit == Fit::Whole || question.is_equally_near(&records) {
            records.sort_by_key(|it| {
                (it.kind.is_plan() || it.kind.moves_money(), Reverse(it.captured_at))
            });
        }
        let fitting = records.len();
        records = question.without_outdated(records);
        records.truncate(SHOWN);
        let passed_over = if fit == Fit::Other { all } else { fitting - records.len() };
        (findings.found.count, findings.found.records) = (records.len() as u64, records);
        findings.inquiry =
            Some(Inquiry { query: search, ..Inquiry::new(Measure::Rows, RecordQuery::default()) })
                .filter(|_| passed_over > 0);
        Ok((Layout::Facts { fit, passed_over }, findings))
    }
}
