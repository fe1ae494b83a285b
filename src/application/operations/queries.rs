//! The operations that read: lists, searches and totals. The store counts and adds.

use std::{collections::HashMap, time::Duration};

use tokio::time::timeout;

use super::{
    agenda::first_and_count,
    executor::Executor,
    outcome::{Findings, Layout, Outcome, ReceiptFacts, Refusal},
};
use crate::{
    domain::{
        ledger::category::Category,
        record::{
            Record, RecordId, RecordKind,
            journal::Change,
            list::ListRef,
            operation::{Continuation, Query, Tally},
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
        let Continuation { query, shown } = match query {
            Query::More(continuation) => *continuation,
            query => Continuation { query, shown: 0 },
        };
        // The lines that were shown are found again, so that their numbers still hold.
        let limit = shown.saturating_add(LIST_LENGTH);
        let list = RecordQuery { limit, ..RecordQuery::default() };
        let search = |text| RecordQuery {
            text: Some(text),
            limit: shown.saturating_add(SEARCH_LENGTH),
            ..RecordQuery::default()
        };
        let (layout, mut findings) = match query.clone() {
            Query::Total(tally) => return self.total(tally).await,
            Query::Accounts(query) => return self.accounts(query).await,
            Query::Matching(query) => {
                return Ok(Outcome::Listed(Layout::Matches, Box::new(self.look_up(*query).await?)));
            }
            Query::More(_) => return Ok(Outcome::Refused(Refusal::NoList)),
            Query::Agenda(period) => (Layout::Agenda(period), self.agenda(period, limit).await?),
            Query::Search(text) => (Layout::Matches, self.look_up(search(text)).await?),
            Query::Question(text) => match self.look_up(search(text)).await? {
                it if it.found.count == 0 && it.deleted_in_notion.is_empty() => {
                    return Ok(Outcome::Refused(Refusal::QuestionNotUnderstood));
                }
                findings => (Layout::Matches, findings),
            },
            Query::List(list) => match self.list(&list, limit).await? {
                Some((name, found)) => (Layout::List(name), found.into()),
                None => return Ok(Outcome::Refused(Refusal::NothingNamed)),
            },
            Query::Items(tally) => {
                (Layout::Plain, self.plainly(RecordQuery { limit, ..money_of(&tally) }).await?)
            }
            Query::Overdue => (Layout::Plain, self.overdue(limit).await?.into()),
            Query::OpenTasks => (Layout::Plain, self.open_tasks(limit).await?.into()),
            Query::Latest(kind, period) => (
                Layout::Plain,
                self.plainly(RecordQuery { kinds: vec![kind], period, ..list }).await?,
            ),
        };
        let length = findings.found.records.len();
        let query = if let Layout::List(name) = &layout {
            Query::List(ListRef::Named(name.clone()))
        } else {
            query
        };
        findings.shown_before = shown as usize;
        findings.more = ((length as u64) < findings.found.count)
            .then_some(Continuation { query, shown: length as u32 });
        Ok(Outcome::Listed(layout, Box::new(findings)))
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

    /// Words that name a category of the user's own stand for it.
    async fn total(&self, mut tally: Tally) -> Result<Outcome, StoreError> {
        if let Some(own) = tally.about.as_deref().and_then(Category::parse)
            && self.categoriser().await?.knows(&own)
        {
            (tally.about, tally.category) = (None, Some(own));
        }
        let mut findings = self.plainly(RecordQuery { limit: 0, ..money_of(&tally) }).await?;
        findings.uncategorised = self.uncategorised_beside(&findings.query).await?;
        Ok(Outcome::Measured(Some(tally), Box::new(findings)))
    }

    /// How many expenses the total of a category may be missing.
    async fn uncategorised_beside(&self, query: &RecordQuery) -> Result<u64, StoreError> {
        if query.category.is_none() {
            return Ok(0);
        }
        let kinds = vec![RecordKind::Expense];
        let all =
            RecordQuery { kinds, period: query.period, by_category: true, ..Default::default() };
        let totals = self.find(&all).await?.category_totals;
        Ok(totals.iter().filter(|(category, _)| category.is_none()).map(|(_, it)| it.count).sum())
    }

    async fn plainly(&self, query: RecordQuery) -> Result<Findings, StoreError> {
        Ok(Findings { found: self.find(&query).await?, query, ..Findings::default() })
    }

    /// The matches, with what Notion knows of them and what repeats into the period.
    async fn look_up(&self, query: RecordQuery) -> Result<Findings, StoreError> {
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
        let mut rows = HashMap::new();
        for record in found.records.iter().take(LIST_LENGTH as usize) {
            let row = self.memory.notion_row(&self.notebook, &record.id).await?;
            rows.extend(row.map(|row| (record.id.clone(), row)));
        }
        let deleted_in_notion = self.deleted_in_notion(&query).await?;
        let uncategorised = self.uncategorised_beside(&query).await?;
        Ok(Findings {
            query,
            found,
            repeats,
            occurrences,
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

fn money_of(tally: &Tally) -> RecordQuery {
    RecordQuery {
        text: tally.about.clone(),
        whole_match: true,
        kinds: vec![RecordKind::Expense, RecordKind::Income],
        period: tally.period,
        category: tally.category.clone(),
        by_tag: tally.by_tag,
        limit: LIST_LENGTH,
        ..RecordQuery::default()
    }
}
