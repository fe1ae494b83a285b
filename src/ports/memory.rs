//! Where records are kept.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::StoreError;
use crate::domain::{
    chat::event::EventId,
    ledger::recurring::Booking,
    notebook::{NotebookId, Preferences},
    record::{
        Record, RecordId,
        journal::{Change, JournalEntry, Origin, Progress, Undoing},
        query::{Found, RecordQuery},
    },
};

/// Every call names its notebook and can reach no other.
#[async_trait]
pub trait MemoryPort: Send + Sync {
    /// Commits the changes, their search terms and their journal entries in one transaction, and
    /// returns them as committed: a new record whose id is taken gets another. Fails, changing
    /// nothing, if something is no longer as a change says it was.
    async fn write(
        &self,
        notebook: &NotebookId,
        origin: &Origin,
        changes: Vec<Change>,
        progress: Progress,
    ) -> Result<Vec<Change>, StoreError>;

    /// Takes back, in one transaction, all that `event` changed, or else all that the latest
    /// event did which is not yet undone.
    async fn undo(
        &self,
        notebook: &NotebookId,
        origin: &Origin,
        event: Option<&EventId>,
        progress: Progress,
    ) -> Result<Undoing, StoreError>;

    /// What an event has changed, in order, less what has been undone.
    async fn journal(
        &self,
        notebook: &NotebookId,
        event: &EventId,
    ) -> Result<Vec<JournalEntry>, StoreError>;

    async fn query(&self, notebook: &NotebookId, query: &RecordQuery) -> Result<Found, StoreError>;

    /// Whether any record of the query's kinds has every term of one of its wordings.
    async fn has_words(
        &self,
        notebook: &NotebookId,
        query: &RecordQuery,
    ) -> Result<bool, StoreError>;

    /// Adds the records in one transaction, under their own ids and outside the journal. One
    /// whose id is already there is left alone, and nothing before `now` is reminded of. Returns
    /// how many were added.
    async fn import(
        &self,
        notebook: &NotebookId,
        records: &[Record],
        now: DateTime<Utc>,
    ) -> Result<u64, StoreError>;

    /// Adds a recurring record's entries and moves it on, in one transaction and outside the
    /// journal. Does nothing if the record is no longer as the booking says it was.
    async fn book(&self, notebook: &NotebookId, booking: &Booking) -> Result<(), StoreError>;

    /// The next few hundred records in the order in which they were added. An empty page is the end.
    async fn page(&self, notebook: &NotebookId, after: Cursor) -> Result<Page, StoreError>;

    /// The recurring entries, budgets, rules and standing facts, newest first. Unlike a query, it
    /// never waits for Notion, so that filing an entry does not.
    async fn setup(&self, notebook: &NotebookId) -> Result<Vec<Record>, StoreError>;

    /// The latest of the records that are deleted and not yet erased.
    async fn deleted(&self, notebook: &NotebookId) -> Result<Vec<Record>, StoreError>;

    async fn preferences(&self, notebook: &NotebookId) -> Result<Preferences, StoreError>;

    /// The record's row in Notion, if it is known to have one. Never waits for Notion.
    async fn notion_row(
        &self,
        _notebook: &NotebookId,
        _id: &RecordId,
    ) -> Result<Option<NotionRow>, StoreError> {
        Ok(None)
    }

    /// Whether a first load from Notion has yet to finish, so that a query may miss records.
    async fn is_loading(&self, _notebook: &NotebookId) -> Result<bool, StoreError> {
        Ok(false)
    }

    /// The records that are gone because their rows were deleted in Notion, newest first.
    async fn deleted_in_notion(&self, _notebook: &NotebookId) -> Result<Vec<Record>, StoreError> {
        Ok(Vec::new())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NotionRow {
    pub url: String,
    /// The text on the row's page.
    pub body: String,
}

/// A position among a notebook's records. The default is before the first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cursor(pub i64);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page {
    pub records: Vec<Record>,
    pub next: Cursor,
}
