//! The operations that read: lists, searches and totals. The store counts and adds.

use std::{collections::HashMap, time::Duration};

use tokio::time::timeout;

use super::{
    agenda::first_and_count,
    executor::Executor,
    outcome::{Findings, Layout, Outcome, ReceiptFacts, Refusal},
    subscriptions::FOR_AN_ANSWER,
};
use crate::{
    domain::{
        record::{
            Record, RecordId, RecordKind,
            inquiry::Measure,
            journal::Change,
            list::ListRef,
            operation::{Continuation, Query},
            query::{Found, RecordQuery},
        },
        search,
    },
    ports::StoreError,
};

const LIST_LENGTH: u32 = 20;
const SEARCH_LENGTH: u32 = 10;
const MAX_DELETED: usize = 3;
/// How many events of one receipt are checked for a clash.
const MAX_CLASHES: usize = 5;
/// A query waits while the store is loading from Notion, and a receipt should not.
const TOTAL_PATIENCE: Duration = Duration::from_secs(2);

impl Executor {
    pub(super) async fn query(&self, query: Query) -> Result<Outcome, StoreError> {
        let Continuation { query, seen } = match query {
            Query::More(continuation) => *continuation,
            query => Continuation { query, seen: Vec::new() },
        };
        let length = if matches!(query, Query::Search(_)) { SEARCH_LENGTH } else { LIST_LENGTH };
        // Rows may have come and gone since the last page, so no offset would be right.
        let limit = length.saturating_add(seen.len() as u32);
        let list = RecordQuery { limit, ..RecordQuery::default() };
        let search = |text| RecordQuery { text: Some(text), ..list.clone() };
        let (layout, mut findings) = match query.clone() {
            Query::Inquire(inquiry)
                if matches!(inquiry.measure, Measure::Rows | Measure::Doings) =>
            {
                (Layout::Rows, self.rows(*inquiry, limit).await?)
            }
            Query::Inquire(inquiry) => return self.inquire(*inquiry).await,
            Query::Standing => (Layout::Plain, self.standing().await?.into()),
            Query::Accounts(query) => return self.accounts(query).await,
            Query::Matching(query) => {
                return Ok(Outcome::Listed(Layout::Matches, Box::new(self.look_up(*query).await?)));
            }
            Query::More(_) => return Ok(Outcome::Refused(Refusal::NoList)),
            Query::Agenda(period) => (Layout::Agenda(period), self.agenda(period, limit).await?),
            Query::Search(text) => (Layout::Matches, self.look_up(search(text)).await?),
            Query::Question(text) => return self.fact(text).await,
            Query::List(list) => match self.list(&list, limit).await? {
                Some((name, found)) => (Layout::List(name), found.into()),
                None => return Ok(Outcome::Refused(Refusal::NothingNamed)),
            },
            Query::Overdue => (Layout::Plain, self.overdue(limit).await?.into()),
            Query::OpenTasks => (Layout::Plain, self.open_tasks(limit).await?.into()),
            Query::Latest(kind, period) => (
                Layout::Plain,
                self.plainly(RecordQuery { kinds: vec![kind], period, ..list }).await?,
            ),
        };
        findings.go_on_from(seen, length as usize);
        let query = if let Layout::List(name) = &layout {
            Query::List(ListRef::Named(name.clone()))
        } else {
            query
        };
        findings.more =
            (findings.left_out() > 0).then_some(Continuation { query, seen: Vec::new() });
        Ok(Outcome::Listed(layout, Box::new(findings)))
    }

    pub async fn is_loading(&self) -> Result<bool, StoreError> {
        self.memory.is_loading(&self.notebook).await
    }

    /// For checks that show nothing to anybody.
    pub async fn find(&self, query: &RecordQuery) -> Result<Found, StoreError> {
        self.memory.query(&self.notebook, query).await
    }

    /// Those that still exist, in the order of `ids`.
    pub async fn records(&self, ids: &[RecordId]) -> Result<Vec<Record>, StoreError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut records = self.find(&RecordQuery::of_ids(ids)).await?.records;
        records.sort_by_key(|record| ids.iter().position(|id| *id == record.id));
        Ok(records)
    }

    /// The records that the query names, by id or by words, and whose rows were deleted in Notion.
    pub async fn deleted_in_notion(&self, query: &RecordQuery) -> Result<Vec<Record>, StoreError> {
        if query.ids.is_empty() && query.wordings().next().is_none() {
            return Ok(Vec::new());
        }
        let mut records = self.memory.deleted_in_notion(&self.notebook).await?;
        if query.ids.is_empty() {
            records = search::whole_matches(records, query);
        } else {
            records.retain(|record| query.ids.contains(&record.id));
        }
        records.truncate(MAX_DELETED);
        Ok(records)
    }

    /// The changes are safe either way, so a failure here costs only the fact.
    pub async fn receipt_facts<'a>(
        &self,
        changes: impl Iterator<Item = &'a Change>,
    ) -> ReceiptFacts {
        let changes = Vec::from_iter(changes);
        if Change::are_an_import(changes.iter().copied()) {
            return ReceiptFacts::default();
        }
        let facts = timeout(TOTAL_PATIENCE, self.ledger_facts(&changes)).await;
        let mut facts = facts.ok().and_then(Result::ok).unwrap_or_default();
        for event in changes.iter().filter_map(|change| newly_timed(change)).take(MAX_CLASHES) {
            let clash = timeout(TOTAL_PATIENCE, self.clash(event)).await;
            facts.clashes.extend(clash.ok().and_then(Result::ok).flatten());
        }
        // A new record has no row yet, and its receipt does not wait for one.
        if let [Change::Updated { after, .. }] = changes.as_slice()
            && let Ok(Some(row)) = self.memory.notion_row(&self.notebook, &after.id).await
        {
            facts.notion_url = Some(row.url);
        }
        facts
    }

    pub(super) async fn plainly(&self, query: RecordQuery) -> Result<Findings, StoreError> {
        Ok(Findings { found: self.find(&query).await?, query, ..Findings::default() })
    }

    /// The matches, with what Notion knows of them and what repeats into the period.
    pub(super) async fn look_up(&self, query: RecordQuery) -> Result<Findings, StoreError> {
        let found = self.find(&query).await?;
        let (mut repeats, occurrences) = match query.period.filter(|_| query.offset == 0) {
            Some(period) => first_and_count(
                &self.series(&query).await?,
                period,
                LIST_LENGTH,
                self.calendar.locale.zone,
            ),
            None => (Vec::new(), 0),
        };
        repeats.retain(|repeat| !found.records.contains(repeat));
        let mut outside = match query.period.filter(|_| query.wants_events() && query.offset == 0) {
            Some(period) => self.outside_events(period, FOR_AN_ANSWER).await?,
            None => Vec::new(),
        };
        if query.text.is_some() {
            outside = search::whole_matches(outside, &query);
        }
        outside.truncate(LIST_LENGTH as usize);
        let mut rows = HashMap::new();
        for record in found.records.iter().take(LIST_LENGTH as usize) {
            let row = self.memory.notion_row(&self.notebook, &record.id).await?;
            rows.extend(row.map(|row| (record.id.clone(), row)));
        }
        let deleted_in_notion = self.deleted_in_notion(&query).await?;
        let uncategorised = match query.category {
            Some(_) => self.uncategorised_beside(&query).await?.map_or(0, |it| it.count),
            None => 0,
        };
        Ok(Findings {
            query,
            found,
            repeats,
            occurrences,
            outside,
            rows,
            deleted_in_notion,
            uncategorised,
            ..Findings::default()
        })
    }
}

fn newly_timed(change: &Change) -> Option<&Record> {
    match change {
        Change::Created(record) => Some(record),
        Change::Updated { before, after }
            if before.due != after.due && before.exceptions == after.exceptions =>
        {
            Some(after)
        }
        _ => None,
    }
    .filter(|record| record.kind == RecordKind::Event)
}
