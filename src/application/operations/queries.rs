//! The operations that read: lists, searches and totals. The store counts and adds.

use std::{collections::HashMap, time::Duration};

use chrono::{DateTime, Days, NaiveDate, Utc};
use tokio::time::timeout;

use super::{
    executor::Executor,
    outcome::{Findings, Layout, Outcome, ReceiptFacts, Refusal},
};
use crate::{
    domain::{
        ledger::category::Category,
        record::{
            Record, RecordId, RecordKind, Status,
            journal::Change,
            operation::{Query, Tally},
            query::{Found, Order, RecordQuery},
        },
        search, series,
        time::{Moment, Period},
    },
    ports::StoreError,
};

const LIST_LENGTH: u32 = 20;
const SEARCH_LENGTH: u32 = 10;
const MAX_DELETED: usize = 3;
/// A query waits while the store is loading from Notion, and a receipt should not.
const TOTAL_PATIENCE: Duration = Duration::from_secs(2);

impl Executor {
    pub(super) async fn query(&self, query: Query) -> Result<Outcome, StoreError> {
        let list = RecordQuery { limit: LIST_LENGTH, ..RecordQuery::default() };
        let (layout, findings) = match query {
            Query::Total(tally) => return self.total(tally).await,
            Query::Accounts(query) => return self.accounts(query).await,
            Query::Agenda(period) => (Layout::Agenda(period), self.agenda(period).await?),
            Query::Search(text) => {
                let query = RecordQuery { text: Some(text), limit: SEARCH_LENGTH, ..list };
                (Layout::Matches, self.look_up(query).await?)
            }
            Query::Question(text) => {
                let query = RecordQuery { text: Some(text), limit: SEARCH_LENGTH, ..list };
                match self.look_up(query).await? {
                    it if it.found.count == 0 && it.deleted_in_notion.is_empty() => {
                        return Ok(Outcome::Refused(Refusal::QuestionNotUnderstood));
                    }
                    findings => (Layout::Matches, findings),
                }
            }
            Query::Matching(query) => (Layout::Matches, self.look_up(*query).await?),
            Query::Items(tally) => (Layout::Plain, self.plainly(money_of(&tally)).await?),
            Query::Overdue => (Layout::Plain, self.plainly(self.overdue(self.calendar.now)).await?),
            Query::OpenTasks => (
                Layout::Plain,
                self.plainly(RecordQuery { order: Order::Due, ..open_tasks() }).await?,
            ),
            Query::Latest(kind, period) => (
                Layout::Plain,
                self.plainly(RecordQuery { kinds: vec![kind], period, ..list }).await?,
            ),
        };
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
        let mut repeats = match query.period.filter(|_| query.offset == 0) {
            Some(period) => self.occurrences(&query, period).await?,
            None => Vec::new(),
        };
        repeats.retain(|repeat| !found.records.contains(repeat));
        repeats.truncate(LIST_LENGTH as usize);
        let mut rows = HashMap::new();
        for record in found.records.iter().take(LIST_LENGTH as usize) {
            let row = self.memory.notion_row(&self.notebook, &record.id).await?;
            rows.extend(row.map(|row| (record.id.clone(), row)));
        }
        let deleted_in_notion = self.deleted_in_notion(&query).await?;
        let uncategorised = self.uncategorised_beside(&query).await?;
        Ok(Findings { query, found, repeats, rows, deleted_in_notion, uncategorised })
    }

    /// A period's events and open tasks, with what repeats into it. Today's also has what is overdue.
    async fn agenda(&self, period: Period) -> Result<Findings, StoreError> {
        let (zone, today) = (self.calendar.locale.zone, self.calendar.today());
        let tasks = RecordQuery {
            period: Some(period),
            dated: Some(true),
            repeating: Some(false),
            ..open_tasks()
        };
        let events = RecordQuery { kinds: vec![RecordKind::Event], status: None, ..tasks.clone() };
        let (tasks, events) = (self.find(&tasks).await?, self.find(&events).await?);
        let plans = RecordQuery {
            kinds: vec![RecordKind::Task, RecordKind::Event],
            ..RecordQuery::default()
        };
        let repeats = self.occurrences(&plans, period).await?;
        let mut count = tasks.count + events.count + repeats.len() as u64;
        let mut records = [tasks.records, events.records, repeats].concat();
        // Within a day, what has a time comes first.
        records.sort_by_key(|record| {
            let at = record.filed_under();
            (at.day(zone), matches!(at, Moment::Day(_)), at.start(zone))
        });
        if (period.first_day, period.until_day) == (today, today + Days::new(1)) {
            let mut late = self.find(&self.overdue(period.from)).await?;
            let is_listed = |late: &mut Record| records.iter().any(|listed| listed.id == late.id);
            count += late.count - late.records.extract_if(.., is_listed).count() as u64;
            records.append(&mut late.records);
        }
        records.truncate(LIST_LENGTH as usize);
        Ok(Findings { found: Found { records, count, ..Found::default() }, ..Findings::default() })
    }

    /// A copy of each plan that meets the query's other conditions, for each time that it comes
    /// round in the period.
    async fn occurrences(
        &self,
        query: &RecordQuery,
        period: Period,
    ) -> Result<Vec<Record>, StoreError> {
        let repeating = RecordQuery {
            repeating: Some(true),
            period: None,
            limit: u32::MAX,
            offset: 0,
            ..query.clone()
        };
        let mut plans = self.find(&repeating).await?.records;
        // Money that has not moved yet must not look as if it had.
        plans.retain(|record| {
            record.status != Some(Status::Done)
                && !record.kind.moves_money()
                && !record.kind.is_setup()
        });
        let zone = self.calendar.locale.zone;
        Ok(plans.iter().flat_map(|plan| series::occurrences(plan, period, zone)).collect())
    }

    /// Open tasks that were due before `until`. One for the whole of today is not late yet.
    fn overdue(&self, until: DateTime<Utc>) -> RecordQuery {
        let period = Period {
            from: DateTime::<Utc>::MIN_UTC,
            until,
            first_day: NaiveDate::MIN,
            until_day: self.calendar.today(),
        };
        RecordQuery { period: Some(period), dated: Some(true), order: Order::Due, ..open_tasks() }
    }
}

fn open_tasks() -> RecordQuery {
    RecordQuery {
        kinds: vec![RecordKind::Task],
        status: Some(Status::Open),
        limit: LIST_LENGTH,
        ..RecordQuery::default()
    }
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
