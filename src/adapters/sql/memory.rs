//! Records in the database.

use async_trait::async_trait;

use super::{columns::Columns, database::Database, inbox, journal, query, records};
use crate::{
    domain::{
        event::EventId,
        journal::{Change, JournalEntry, Origin, Progress},
        language::Language,
        money::Currency,
        notebook::{NotebookId, Preferences},
        query::{Found, RecordQuery},
        record::{Record, RecordId},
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
}

#[async_trait]
impl MemoryPort for SqlMemory {
    async fn write(
        &self,
        notebook: &NotebookId,
        origin: &Origin,
        mut change: Change,
        progress: Progress,
    ) -> Result<Change, StoreError> {
        let mut transaction = self.database.begin().await?;
        if let Some(claim) = &origin.claim {
            inbox::hold_claim(&mut transaction, claim).await?;
        }
        let (Change::Created(record) | Change::KeptAsNote(record)) = &mut change;
        while records::insert(&self.database, &mut transaction, notebook, record).await?.is_none() {
            record.id = RecordId::random();
        }
        journal::append(&mut transaction, notebook, &origin.event_id, &change, progress).await?;
        transaction.commit().await?;
        Ok(change)
    }

    async fn journal(
        &self,
        notebook: &NotebookId,
        event: &EventId,
    ) -> Result<Vec<JournalEntry>, StoreError> {
        let rows =
            sqlx::query("SELECT * FROM journal WHERE event_id = $1 AND notebook = $2 ORDER BY seq")
                .bind(event.as_str())
                .bind(notebook.as_str())
                .fetch_all(&self.database.readers)
                .await?;
        rows.iter().map(journal::from_row).collect()
    }

    async fn query(&self, notebook: &NotebookId, query: &RecordQuery) -> Result<Found, StoreError> {
        query::run(&self.database, notebook, query).await
    }

    async fn import(&self, notebook: &NotebookId, records: &[Record]) -> Result<u64, StoreError> {
        let mut transaction = self.database.begin().await?;
        let mut added = 0;
        for record in records {
            let seq = records::insert(&self.database, &mut transaction, notebook, record).await?;
            added += u64::from(seq.is_some());
        }
        transaction.commit().await?;
        Ok(added)
    }

    async fn page(&self, notebook: &NotebookId, after: Cursor) -> Result<Page, StoreError> {
        // The `||` keeps SQLite on the primary key, where it would otherwise sort the notebook
        // again for every page.
        let rows = sqlx::query(
            "SELECT * FROM records WHERE notebook || '' = $1 AND seq > $2 ORDER BY seq LIMIT $3",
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

    async fn preferences(&self, notebook: &NotebookId) -> Result<Preferences, StoreError> {
        let row = sqlx::query("SELECT * FROM notebooks WHERE id = $1")
            .bind(notebook.as_str())
            .fetch_optional(&self.database.readers)
            .await?;
        let Some(row) = row else {
            return Ok(Preferences::default());
        };
        Ok(Preferences {
            zone: row.optional("zone", str::parse)?,
            language: row.optional("language", str::parse)?,
            currency: row.optional("currency", Currency::parse)?,
        })
    }

    async fn set_preferences(
        &self,
        notebook: &NotebookId,
        choices: Preferences,
    ) -> Result<(), StoreError> {
        sqlx::query(
            "INSERT INTO notebooks (id, zone, language, currency) VALUES ($1, $2, $3, $4)
             ON CONFLICT (id) DO UPDATE SET
                 zone = COALESCE(excluded.zone, notebooks.zone),
                 language = COALESCE(excluded.language, notebooks.language),
                 currency = COALESCE(excluded.currency, notebooks.currency)",
        )
        .bind(notebook.as_str())
        .bind(choices.zone.map(|zone| zone.name()))
        .bind(choices.language.map(Language::tag))
        .bind(choices.currency.map(Currency::code))
        .execute(&self.database.writer)
        .await?;
        Ok(())
    }
}
