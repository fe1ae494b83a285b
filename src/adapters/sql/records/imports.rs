//! Imports that are all or nothing, yet never hold the write lock for long. Rows wait in
//! `import_batches` until one commit accepts them all. From then on any process may file them, so
//! an import that is killed is either never seen or finished by another.

use std::time::{Duration, Instant};

use chrono::{DateTime, TimeDelta, Utc};
use uuid::Uuid;

use super::{categories, reminders};
use crate::{
    adapters::sql::{
        connection::{Columns, Database, driver, ensure_matched, to_json, unreadable},
        records,
    },
    domain::{
        formats::record_json::{Defaults, RecordJson},
        ledger::money::Currency,
        notebook::NotebookId,
        record::RecordId,
    },
    ports::StoreError,
};

const BATCH_SIZE: usize = 50;
const UNACCEPTED_LIFE: TimeDelta = TimeDelta::days(1);
/// A waiting SQLite writer tries every few milliseconds, so it gets in at a pause.
const LONGEST_HOLD: Duration = Duration::from_millis(150);
const PAUSE: Duration = Duration::from_millis(15);

pub struct Import {
    database: Database,
    id: String,
}

#[derive(Debug, Clone, Copy)]
pub struct Filed {
    pub read: u64,
    pub added: u64,
}

impl Database {
    pub async fn begin_import(
        &self,
        notebook: &NotebookId,
        defaults: Defaults,
    ) -> Result<Import, StoreError> {
        let id = Uuid::new_v4().to_string();
        driver::query(
            "INSERT INTO imports (id, notebook, zone, touched_at) VALUES ($1, $2, $3, $4)",
        )
        .bind(&id)
        .bind(notebook.as_str())
        .bind(defaults.zone.name())
        .bind(defaults.now.timestamp_millis())
        .execute(&self.writer)
        .await?;
        Ok(Import { database: self.clone(), id })
    }

    /// Accepted imports with rows left to file, and when somebody last worked on each.
    pub async fn unfinished_imports(&self) -> Result<Vec<(Import, DateTime<Utc>)>, StoreError> {
        let rows = driver::query(
            "SELECT id, touched_at FROM imports WHERE accepted = 1
               AND EXISTS (SELECT 1 FROM import_batches WHERE import_id = imports.id)",
        );
        let rows = rows.fetch_all(&self.readers).await?;
        rows.iter()
            .map(|row| {
                Ok((
                    Import { database: self.clone(), id: row.text("id")? },
                    row.instant("touched_at")?,
                ))
            })
            .collect()
    }

    /// Drops the rows of imports that were killed before they were accepted.
    pub async fn expire_imports(&self, now: DateTime<Utc>) -> Result<(), StoreError> {
        let old = driver::query("SELECT id FROM imports WHERE touched_at < $1 AND accepted = 0");
        let old = old.bind((now - UNACCEPTED_LIFE).timestamp_millis());
        for row in old.fetch_all(&self.readers).await? {
            Import { database: self.clone(), id: row.text("id")? }.abandon().await?;
        }
        Ok(())
    }

    /// Whether the notebook has, or has had, a record with this id.
    pub async fn knows_record(
        &self,
        notebook: &NotebookId,
        id: &RecordId,
    ) -> Result<bool, StoreError> {
        let row = driver::query("SELECT seq FROM records WHERE notebook = $1 AND id = $2");
        Ok(row
            .bind(notebook.as_str())
            .bind(id.as_str())
            .fetch_optional(&self.readers)
            .await?
            .is_some())
    }
}

impl Import {
    /// The records must be in the zone that the import began with.
    pub async fn stage(&self, records: &[RecordJson]) -> Result<(), StoreError> {
        let batches: Vec<String> =
            records.chunks(BATCH_SIZE).map(to_json).collect::<Result<_, _>>()?;
        let mut transaction = self.database.begin().await?;
        for batch in batches {
            let insert =
                driver::query("INSERT INTO import_batches (import_id, records) VALUES ($1, $2)");
            insert.bind(&self.id).bind(batch).execute(&mut transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn accept(&self, now: DateTime<Utc>) -> Result<(), StoreError> {
        let accept =
            driver::query("UPDATE imports SET accepted = 1, touched_at = $2 WHERE id = $1");
        ensure_matched(
            accept
                .bind(&self.id)
                .bind(now.timestamp_millis())
                .execute(&self.database.writer)
                .await?,
        )
    }

    /// In steps, since erasing a large file at once would keep webhooks waiting.
    pub async fn abandon(&self) -> Result<(), StoreError> {
        let some = || {
            driver::query(
                "DELETE FROM import_batches WHERE seq IN
                     (SELECT seq FROM import_batches JOIN imports ON id = import_id
                      WHERE id = $1 AND accepted = 0 LIMIT 200)",
            )
        };
        while some().bind(&self.id).execute(&self.database.writer).await?.rows_affected() > 0 {
            tokio::time::sleep(PAUSE).await;
        }
        let remove = driver::query("DELETE FROM imports WHERE id = $1 AND accepted = 0");
        remove.bind(&self.id).execute(&self.database.writer).await?;
        Ok(())
    }

    /// Files rows for one short transaction. Returns the totals so far, and whether rows may be
    /// left.
    pub async fn file_some(&self, now: DateTime<Utc>) -> Result<(Filed, bool), StoreError> {
        let database = &self.database;
        let mut transaction = database.begin().await?;
        let began = Instant::now();
        let import = driver::query("SELECT * FROM imports WHERE id = $1 AND accepted = 1");
        let import = import.bind(&self.id).fetch_one(&mut transaction).await?;
        let notebook = NotebookId::new(import.text("notebook")?);
        // Every staged amount names its currency.
        let defaults =
            Defaults { zone: import.parsed("zone", str::parse)?, currency: Currency::USD, now };
        let (mut read, mut added): (i64, i64) = (import.get("filed")?, import.get("added")?);
        let categoriser = categories::categoriser(&mut transaction, &notebook).await?;
        let mut has_more = true;
        while has_more && began.elapsed() < LONGEST_HOLD {
            let batch = driver::query(
                "DELETE FROM import_batches WHERE seq =
                     (SELECT MIN(seq) FROM import_batches WHERE import_id = $1) RETURNING records",
            );
            let batch = batch.bind(&self.id).fetch_optional(&mut transaction).await?;
            has_more = batch.is_some();
            let batch: Option<Vec<RecordJson>> =
                batch.map(|row| row.json("records")).transpose()?;
            for json in batch.unwrap_or_default() {
                let mut record = json.to_record(defaults).map_err(|_| unreadable("records"))?;
                record.category = categoriser.missing_from(&record).or(record.category);
                if records::insert(database, &mut transaction, &notebook, &record).await?.is_some()
                {
                    reminders::follow_record(&mut transaction, &notebook, None, Some(&record), now)
                        .await?;
                    added += 1;
                }
                read += 1;
            }
        }
        driver::query("UPDATE imports SET filed = $2, added = $3, touched_at = $4 WHERE id = $1")
            .bind(&self.id)
            .bind(read)
            .bind(added)
            .bind(now.timestamp_millis())
            .execute(&mut transaction)
            .await?;
        transaction.commit().await?;
        if has_more && database.is_sqlite() {
            tokio::time::sleep(PAUSE).await;
        }
        Ok((Filed { read: read.unsigned_abs(), added: added.unsigned_abs() }, has_more))
    }
}
