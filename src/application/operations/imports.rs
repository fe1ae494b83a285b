//! A table or a calendar that is sent in the chat: its preview, and its import after one tap.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use tokio::task::spawn_blocking;

use super::{
    executor::Executor,
    outcome::{Outcome, Refusal, Shown},
};
use crate::{
    domain::{
        chat::event::EventId,
        formats::{
            import::{self, Payment, Summary},
            record_json::Defaults,
            sheet::Options,
        },
        record::{
            Record, RecordId, RecordKind,
            journal::{Change, Progress},
            query::RecordQuery,
        },
        time::Period,
    },
    ports::StoreError,
};

/// They are added in one commit, so that one undo takes them back, and that commit must be short.
const MAX_RECORDS: usize = 5_000;
const IDS_AT_ONCE: usize = 500;

#[derive(Debug, Clone, Default)]
pub struct Preview {
    pub format: &'static str,
    /// Each field, and its column.
    pub mapping: Vec<(&'static str, String)>,
    /// Of the whole file.
    pub summary: Summary,
    /// Rows that are no records, such as totals and transfers.
    pub left_out: usize,
    pub already_there: usize,
    /// New rows that have the day and amount of an entry that is there.
    pub matches: usize,
}

/// The records of a file that the notebook lacks.
struct News {
    preview: Preview,
    records: Vec<Record>,
    matches: HashSet<RecordId>,
}

impl Preview {
    /// How many rows are neither there already nor matches.
    pub fn new_rows(&self) -> usize {
        self.summary.count as usize - self.already_there - self.matches
    }
}

impl Executor {
    pub(super) async fn preview_file(&self) -> Result<Outcome, StoreError> {
        Ok(match self.news(&self.origin.event_id).await? {
            Ok(news) => Outcome::Shown(Shown::Preview(Box::new(news.preview))),
            Err(refusal) => Outcome::Refused(refusal),
        })
    }

    /// The file is read anew, so a second tap finds nothing left to add.
    pub(super) async fn import_file(
        &mut self,
        event: &EventId,
        with_matches: bool,
    ) -> Result<Outcome, StoreError> {
        let News { preview, mut records, matches } = match self.news(event).await? {
            Ok(news) => news,
            Err(refusal) => return Ok(Outcome::Refused(refusal)),
        };
        records.retain(|record| with_matches || !matches.contains(&record.id));
        if records.is_empty() {
            return Ok(Outcome::Shown(Shown::Preview(Box::new(preview))));
        }
        let categoriser = self.categoriser().await?;
        let created = |record: Record| {
            let category = categoriser.missing_from(&record).or(record.category.clone());
            Change::Created(Record { category, is_standing: false, ..record })
        };
        let changes = records.into_iter().map(created).collect();
        Ok(Outcome::Changed(self.commit(changes, Progress::Complete).await?.into()))
    }

    /// The payments of a file that are not in the notebook, but look like an entry that is. One
    /// entry stands for one payment, so the second coffee of a day is still new.
    pub async fn matches(&self, payments: &[Payment]) -> Result<HashSet<RecordId>, StoreError> {
        let (zone, mut matches) = (self.calendar.locale.zone, HashSet::new());
        let own: HashSet<&RecordId> = payments.iter().map(|it| &it.id).collect();
        let key = |it: &Payment| {
            (it.day, it.kind.as_str(), it.money.currency.code(), it.money.minor_units)
        };
        for (month, payments) in
            payments.iter().into_group_map_by(|it| Period::month_of(it.day, zone).first_day)
        {
            let entries = RecordQuery::of_kinds(&[RecordKind::Expense, RecordKind::Income]);
            let there = self.find(&entries.within(Period::month_of(month, zone))).await?.records;
            let known: HashSet<&RecordId> = there.iter().map(|it| &it.id).collect();
            let others = there
                .iter()
                .filter(|it| !own.contains(&it.id))
                .filter_map(|it| Payment::of(it, zone));
            let mut unmatched: HashMap<_, usize> = others.counts_by(|it| key(&it));
            for payment in payments.into_iter().filter(|it| !known.contains(&it.id)) {
                if let Some(left) = unmatched.get_mut(&key(payment)).filter(|left| **left > 0) {
                    *left -= 1;
                    matches.insert(payment.id.clone());
                }
            }
        }
        Ok(matches)
    }

    async fn news(&self, event: &EventId) -> Result<Result<News, Refusal>, StoreError> {
        let Some(file) = self.originals.of_event(&self.notebook, event).await? else {
            return Ok(Err(Refusal::StaleButton));
        };
        let locale = self.calendar.locale;
        let defaults =
            Defaults { zone: locale.zone, currency: locale.currency, now: self.calendar.now };
        let read = spawn_blocking(move || read(&file.bytes, defaults)).await;
        let (mut preview, mut records) =
            match read.map_err(|it| StoreError::Unavailable(it.into()))? {
                Ok(read) => read,
                Err(cause) => return Ok(Err(Refusal::FileUnread(cause))),
            };
        let payments = Vec::from_iter(records.iter().filter_map(|it| Payment::of(it, locale.zone)));
        let (mut known, all) = (HashSet::new(), records.len());
        for some in records.chunks(IDS_AT_ONCE) {
            let ids = Vec::from_iter(some.iter().map(|record| record.id.clone()));
            known.extend(
                self.find(&RecordQuery::of_ids(&ids)).await?.records.into_iter().map(|it| it.id),
            );
        }
        records.retain(|record| known.insert(record.id.clone()));
        let matches = self.matches(&payments).await?;
        preview.already_there = all - records.len();
        preview.matches = records.iter().filter(|it| matches.contains(&it.id)).count();
        Ok(Ok(News { preview, records, matches }))
    }
}

fn read(bytes: &[u8], defaults: Defaults) -> Result<(Preview, Vec<Record>), String> {
    let (text, _) = import::text_of(bytes, None).map_err(|it| it.to_string())?;
    let mut rows =
        import::records(&text, &Options::default(), defaults).map_err(|it| it.to_string())?;
    let records: Vec<Record> = rows
        .by_ref()
        .take(MAX_RECORDS + 1)
        .try_collect()
        .map_err(|it: import::LineError| it.to_string())?;
    if records.len() > MAX_RECORDS {
        return Err(format!(
            "it has more than {MAX_RECORDS} rows; send it in parts, or use `mishu import`"
        ));
    }
    let mut summary = Summary::default();
    records.iter().for_each(|record| summary.add(record, defaults.zone));
    let (format, mapping, left_out) = (rows.source_name(), rows.mapping(), rows.left_out());
    Ok((Preview { format, mapping, summary, left_out, ..Preview::default() }, records))
}
