//! Records in the database.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::{journal, preferences, query, reminders};
use crate::{
    adapters::sql::{
        connection::{Columns, Database, Transaction, driver},
        queues::inbox,
        records,
    },
    domain::{
        chat::event::EventId,
        ledger::recurring::Booking,
        notebook::{NotebookId, Preferences},
        record::{
            Record, RecordId,
            journal::{Change, JournalEntry, Origin, Progress, Undoing},
            query::{Found, RecordQuery},
        },
    },
    ports::{
        StoreError,
        memory::{Cursor, MemoryPort, Page},
    },
};

const PAGE_SIZE: i64 = 500;

pub struct SqlMemory {
    database: Database,
}

impl SqlMemory {
    pub fn new(database: Database) -> Self {
        Self { database }
    }

    async fn begin(&self, origin: &Origin) -> Result<Transaction, StoreError> {
        let Some(claim) = &origin.claim else { return Ok(self.database.begin().await?) };
        let mut transaction = self.database.begin_replayable().await?;
        inbox::hold_claim(&mut transaction, claim).await?;
        Ok(transaction)
    }

    /// False if something is no longer as its change says it was.
    async fn apply(
        &self,
        transaction: &mut Transaction,
        notebook: &NotebookId,
        origin: &Origin,
        changes: &mut [Change],
        progress: Progress,
    ) -> Result<bool, StoreError> {
        // A series that only follows its owner to another zone keeps its watch, so that a time which
        // the new clocks have passed already is still owed.
        let is_journey = changes
            .iter()
            .filter_map(Change::preferences)
            .any(|(before, after)| before.zone != after.zone);
        for change in changes {
            let has_applied = if let Change::Created(record) | Change::KeptAsNote(record) = change {
                while records::insert(&self.database, transaction, notebook, record)
                    .await?
                    .is_none()
                {
                    // A row of a file that was imported and undone comes back under its id.
                    if record.id.is_imported()
                        && records::replace(
                            &self.database,
                            transaction,
                            notebook,
                            None,
                            Some(record),
                        )
                        .await?
                    {
                        break;
                    }
                    record.id = RecordId::random();
                }
                true
            } else if let Some((before, after)) = change.preferences() {
                preferences::replace(transaction, notebook, before, after).await?
            } else {
                let (before, after) = change.records();
                records::replace(&self.database, transaction, notebook, before, after).await?
            };
            if !has_applied {
                return Ok(false);
            }
            if !(is_journey && matches!(change.records(), (Some(_), Some(_)))) {
                reminders::follow(transaction, notebook, change, origin.at).await?;
            }
            journal::append(transaction, notebook, origin, change, progress).await?;
        }
        Ok(true)
    }
}

#[async_trait]
impl MemoryPort for SqlMemory {
    async fn write(
        &self,
        notebook: &NotebookId,
        origin: &Origin,
        mut changes: Vec<Change>,
        progress: Progress,
    ) -> Result<Vec<Change>, StoreError> {
        let mut transaction = self.begin(origin).await?;
        if !self.apply(&mut transaction, notebook, origin, &mut changes, progress).await? {
            return Err(StoreError::Unavailable(
                "a record was changed by something else meanwhile".into(),
            ));
        }
        transaction.commit().await?;
        Ok(changes)
    }

    async fn undo(
        &self,
        notebook: &NotebookId,
        origin: &Origin,
        event: Option<&EventId>,
        progress: Progress,
    ) -> Result<Undoing, StoreError> {
        let mut transaction = self.begin(origin).await?;
        let made =
            journal::take_back(&mut transaction, notebook, origin.author.as_deref(), event).await?;
        let mut changes: Vec<Change> =
            made.into_iter().map(|change| Change::Undone(change.into())).collect();
        if changes.is_empty() {
            return Ok(Undoing::NothingToUndo);
        }
        if !self.apply(&mut transaction, notebook, origin, &mut changes, progress).await? {
            return Ok(Undoing::ChangedSince);
        }
        transaction.commit().await?;
        Ok(Undoing::Done(changes))
    }

    async fn journal(
        &self,
        notebook: &NotebookId,
        event: &EventId,
    ) -> Result<Vec<JournalEntry>, StoreError> {
        let rows =
            driver::query("SELECT * FROM journal WHERE event_id = $1 AND notebook = $2 AND undone = 0 ORDER BY seq")
                .bind(event.as_str())
                .bind(notebook.as_str())
                .fetch_all(&self.database.readers)
                .await?;
        rows.iter().map(journal::from_row).collect()
    }

    async fn query(&self, notebook: &NotebookId, query: &RecordQuery) -> Result<Found, StoreError> {
        query::run(&self.database, notebook, query).await
    }

    async fn has_words(
        &self,
        notebook: &NotebookId,
        query: &RecordQuery,
    ) -> Result<bool, StoreError> {
        query::has_words(&self.database, notebook, query).await
    }

    async fn import(
        &self,
        notebook: &NotebookId,
        records: &[Record],
        now: DateTime<Utc>,
    ) -> Result<u64, StoreError> {
        let mut transaction = self.database.begin().await?;
        let mut added = 0;
        for record in records {
            let seq = records::insert(&self.database, &mut transaction, notebook, record).await?;
            if seq.is_some() {
                reminders::follow_record(&mut transaction, notebook, None, Some(record), now)
                    .await?;
                added += 1;
            }
        }
        transaction.commit().await?;
        Ok(added)
    }

    async fn book(&self, notebook: &NotebookId, booking: &Booking) -> Result<(), StoreError> {
        let (database, Booking { before, after, entries }) = (&self.database, booking);
        let mut transaction = database.begin().await?;
        if records::replace(database, &mut transaction, notebook, Some(before), after.as_ref())
            .await?
        {
            for entry in entries {
                records::insert(database, &mut transaction, notebook, entry).await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    async fn page(&self, notebook: &NotebookId, after: Cursor) -> Result<Page, StoreError> {
        // The `||` keeps SQLite on the primary key, where it would otherwise sort the notebook
        // again for every page.
        let rows = driver::query(
            "SELECT * FROM records WHERE notebook || '' = $1 AND seq > $2 AND deleted = 0
             ORDER BY seq LIMIT $3",
        )
        .bind(notebook.as_str())
        .bind(after.0)
        .bind(PAGE_SIZE)
        .fetch_all(&self.database.readers)
        .await?;
        let next = rows.last().map_or(Ok(after.0), |row| row.number("seq"))?;
        let records = rows.iter().map(records::from_row).collect::<Result<_, _>>()?;
        Ok(Page { records, next: Cursor(next) })
    }

    async fn setup(&self, notebook: &NotebookId) -> Result<Vec<Record>, StoreError> {
        records::setup(&self.database.readers, notebook).await
    }

    async fn deleted(&self, notebook: &NotebookId) -> Result<Vec<Record>, StoreError> {
        let query = driver::query(
            "SELECT * FROM records WHERE erase_at IS NOT NULL AND deleted <> 0 AND notebook = $1
             ORDER BY erase_at DESC LIMIT $2",
        );
        let query = query.bind(notebook.as_str()).bind(PAGE_SIZE);
        query.fetch_all(&self.database.readers).await?.iter().map(records::from_row).collect()
    }

    async fn preferences(&self, notebook: &NotebookId) -> Result<Preferences, StoreError> {
        preferences::read(&self.database.readers, notebook).await
    }
}
