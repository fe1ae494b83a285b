//! Notion behind the memory port. Reads and writes are local, and a worker keeps the owner's
//! notebook and Notion equal just behind them. docs/notion.md says what is and is not synced.
//!
//! Each folder imports only those after it: `sync`, `row`, `schema`, `api`.

mod api;
mod row;
mod schema;
mod survey;
mod sync;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use secrecy::SecretString;
use tokio_util::sync::CancellationToken;

use self::{
    api::Client,
    sync::{LoadProgress, Mirror, ReadKind, Worker},
};
pub use self::{
    api::{Link, NotionError},
    schema::Targets,
    survey::survey,
    sync::SyncReport,
};
use crate::{
    adapters::sql::{Database, NotionLedger, SqlMemory},
    domain::{
        chat::event::EventId,
        ledger::recurring::Booking,
        notebook::{LocaleDefaults, NotebookId, Preferences},
        record::{
            Record, RecordId,
            journal::{Change, JournalEntry, Origin, Progress, Undoing},
            query::{Found, RecordQuery},
        },
    },
    ports::{
        StoreError,
        clock::ClockPort,
        memory::{Cursor, MemoryPort, NotionRow, Page},
        wake::MirrorPort,
    },
};

pub struct NotionMemoryAdapter {
    local: Arc<SqlMemory>,
    ledger: NotionLedger,
    worker: Worker,
}

#[derive(Debug, Clone)]
pub struct NotionSettings {
    pub token: SecretString,
    /// The databases, or pages to create them in.
    pub target: Targets,
    /// Scheme and host, without a trailing slash.
    pub base_url: String,
    /// The pause between pulls of edited rows.
    pub pull_every: Duration,
    /// The pause between scans for deleted rows.
    pub scan_every: Duration,
}

impl NotionMemoryAdapter {
    pub fn new(
        local: Arc<SqlMemory>,
        database: Database,
        client: reqwest::Client,
        settings: NotionSettings,
        locale: LocaleDefaults,
        clock: Arc<dyn ClockPort>,
    ) -> Arc<Self> {
        let mirror = Mirror {
            client: Client::new(client, settings.base_url, settings.token),
            target: settings.target,
            local: local.clone(),
            ledger: NotionLedger::new(database.clone()),
            locale,
            pace: sync::pace::Pace::new(settings.pull_every, settings.scan_every),
            started_at: clock.now(),
            clock,
            progress: LoadProgress::default(),
        };
        Arc::new(Self { local, ledger: NotionLedger::new(database), worker: Worker::new(mirror) })
    }

    /// The server's worker. After `shutdown` the request in hand has two seconds to finish.
    pub async fn run(&self, shutdown: CancellationToken) {
        self.worker.run(&shutdown).await;
    }

    /// Tells the worker that another process has written.
    pub fn wake(&self) {
        self.worker.wake();
    }

    /// For a command, before its work. A failure is logged, and the load stays owed.
    pub async fn load_if_empty(&self) {
        self.worker.load_if_empty().await;
    }

    /// For a command, after its work. What is not sent within `limit` is sent by a later run.
    pub async fn flush(&self, limit: Duration) {
        self.worker.flush(limit).await;
    }

    /// A full pass, taking turns with any server. `show` is told the rows moved and those left.
    pub async fn sync(
        &self,
        stop: &CancellationToken,
        show: &dyn Fn(u64, u64),
    ) -> Result<SyncReport, StoreError> {
        self.worker.sync(stop, show).await
    }

    /// Lets the next scan delete here however many rows have vanished.
    pub async fn accept_deletions(&self) -> Result<(), StoreError> {
        self.ledger.accept_deletions().await
    }

    async fn wait_for_load(&self, notebook: &NotebookId) {
        if *notebook == NotebookId::owner() {
            self.worker.wait_for_load().await;
        }
    }

    fn changed(&self, notebook: &NotebookId) {
        if *notebook == NotebookId::owner() {
            self.worker.wake();
        }
    }
}

#[async_trait]
impl MirrorPort for NotionMemoryAdapter {
    fn wake(&self) {
        self.worker.wake();
    }

    fn note_owner(&self) {
        self.worker.quicken();
    }

    fn pull_soon(&self) {
        self.worker.read_soon(ReadKind::Pull);
    }

    fn scan_soon(&self) {
        self.worker.read_soon(ReadKind::Scan);
    }

    async fn pulled(&self) {
        self.worker.pulled().await;
    }

    async fn reread(&self, ids: &[RecordId], patience: Duration) {
        self.worker.reread(ids, patience).await;
    }

    async fn is_behind(&self) -> Result<bool, StoreError> {
        self.worker.is_behind().await
    }

    async fn caught_up(&self) {
        self.worker.caught_up().await;
    }
}

#[async_trait]
impl MemoryPort for NotionMemoryAdapter {
    async fn write(
        &self,
        notebook: &NotebookId,
        origin: &Origin,
        changes: Vec<Change>,
        progress: Progress,
    ) -> Result<Vec<Change>, StoreError> {
        self.local
            .write(notebook, origin, changes, progress)
            .await
            .inspect(|_| self.changed(notebook))
    }

    async fn undo(
        &self,
        notebook: &NotebookId,
        origin: &Origin,
        event: Option<&EventId>,
        progress: Progress,
    ) -> Result<Undoing, StoreError> {
        self.local.undo(notebook, origin, event, progress).await.inspect(|_| self.changed(notebook))
    }

    async fn deleted(&self, notebook: &NotebookId) -> Result<Vec<Record>, StoreError> {
        self.local.deleted(notebook).await
    }

    async fn journal(
        &self,
        notebook: &NotebookId,
        event: &EventId,
    ) -> Result<Vec<JournalEntry>, StoreError> {
        self.local.journal(notebook, event).await
    }

    async fn query(&self, notebook: &NotebookId, query: &RecordQuery) -> Result<Found, StoreError> {
        self.wait_for_load(notebook).await;
        self.local.query(notebook, query).await
    }

    async fn has_words(
        &self,
        notebook: &NotebookId,
        query: &RecordQuery,
    ) -> Result<bool, StoreError> {
        self.wait_for_load(notebook).await;
        self.local.has_words(notebook, query).await
    }

    async fn is_loading(&self, notebook: &NotebookId) -> Result<bool, StoreError> {
        Ok(*notebook == NotebookId::owner() && self.ledger.owes_load().await?)
    }

    async fn import(
        &self,
        notebook: &NotebookId,
        records: &[Record],
        now: DateTime<Utc>,
    ) -> Result<u64, StoreError> {
        let added = self.local.import(notebook, records, now).await?;
        self.changed(notebook);
        Ok(added)
    }

    async fn book(&self, notebook: &NotebookId, booking: &Booking) -> Result<(), StoreError> {
        self.local.book(notebook, booking).await.inspect(|()| self.changed(notebook))
    }

    async fn page(&self, notebook: &NotebookId, after: Cursor) -> Result<Page, StoreError> {
        self.wait_for_load(notebook).await;
        self.local.page(notebook, after).await
    }

    async fn setup(&self, notebook: &NotebookId) -> Result<Vec<Record>, StoreError> {
        self.local.setup(notebook).await
    }

    async fn preferences(&self, notebook: &NotebookId) -> Result<Preferences, StoreError> {
        self.local.preferences(notebook).await
    }

    async fn notion_row(
        &self,
        notebook: &NotebookId,
        id: &RecordId,
    ) -> Result<Option<NotionRow>, StoreError> {
        if *notebook != NotebookId::owner() {
            return Ok(None);
        }
        Ok(self.ledger.page_of(id).await?.map(|(page_id, body)| NotionRow {
            url: format!("https://www.notion.so/{}", page_id.replace('-', "")),
            body,
        }))
    }

    async fn deleted_in_notion(&self, notebook: &NotebookId) -> Result<Vec<Record>, StoreError> {
        if *notebook != NotebookId::owner() {
            return Ok(Vec::new());
        }
        self.ledger.deleted_there().await
    }
}
