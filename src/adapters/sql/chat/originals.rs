//! Rows of `originals` and `attachments`. Files are in the database so that a backup holds them,
//! and a host without a disk can keep them.

use async_trait::async_trait;

use crate::{
    adapters::sql::connection::{
        Columns, Database, DatabaseLocation,
        driver::{self, Row},
    },
    domain::{
        chat::{
            event::EventId,
            media::{File, Format},
        },
        notebook::NotebookId,
        record::RecordId,
    },
    ports::{StoreError, originals::OriginalsPort},
};

/// Files are refused while there is still room for months of text.
const ROOM_FOR_TEXT: u64 = 64 << 20;

#[async_trait]
impl OriginalsPort for Database {
    async fn keep(
        &self,
        notebook: &NotebookId,
        event: &EventId,
        message_id: &str,
        file: &File,
    ) -> Result<bool, StoreError> {
        // SQLite writes it to the log first, and then to the database.
        if self.free_bytes().is_some_and(|free| free < ROOM_FOR_TEXT + 2 * file.bytes.len() as u64)
        {
            return Ok(false);
        }
        let kept = driver::query(
            "INSERT INTO originals (notebook, event_id, message_id, extension, bytes)
             SELECT $1, $2, $3, $4, $5
             WHERE NOT EXISTS (SELECT 1 FROM unsent WHERE notebook = $1 AND message_id = $3)
             ON CONFLICT DO NOTHING",
        )
        .bind(notebook.as_str())
        .bind(event.as_str())
        .bind(message_id)
        .bind(file.format.extension())
        .bind(file.bytes.clone())
        .execute(&self.writer)
        .await;
        match kept {
            Ok(_) => Ok(true),
            // Waiting for room would hold up the chat's text, which may well fit.
            Err(error) if error.is_disk_full() => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    async fn of_event(
        &self,
        notebook: &NotebookId,
        event: &EventId,
    ) -> Result<Option<File>, StoreError> {
        let first = driver::scalar(
            "SELECT seq FROM originals WHERE event_id = $1 AND notebook = $2 ORDER BY seq LIMIT 1",
        );
        match first
            .bind(event.as_str())
            .bind(notebook.as_str())
            .fetch_optional(&self.readers)
            .await?
        {
            Some(number) => self.original(number).await,
            None => Ok(None),
        }
    }

    async fn attach(
        &self,
        notebook: &NotebookId,
        event: &EventId,
        records: &[RecordId],
    ) -> Result<(), StoreError> {
        let mut transaction = self.begin().await?;
        let files = driver::scalar::<i64>(
            "SELECT seq FROM originals WHERE event_id = $1 AND notebook = $2 ORDER BY seq",
        );
        let files =
            files.bind(event.as_str()).bind(notebook.as_str()).fetch_all(&mut transaction).await?;
        let pairs: Vec<(&i64, &RecordId)> = match files.len() == records.len() {
            true => files.iter().zip(records).collect(),
            false => {
                files.iter().flat_map(|file| records.iter().map(move |id| (file, id))).collect()
            }
        };
        for (file, record) in pairs {
            driver::query(
                "INSERT INTO attachments (original, notebook, record_id, notion_due)
                 VALUES ($1, $2, $3, CASE WHEN $2 = $4 THEN 0 END) ON CONFLICT DO NOTHING",
            )
            .bind(*file)
            .bind(notebook.as_str())
            .bind(record.as_str())
            .bind(NotebookId::owner().as_str().to_owned())
            .execute(&mut transaction)
            .await?;
        }
        Ok(transaction.commit().await?)
    }
}

impl Database {
    /// The number of each file of a record that still exists, with that record.
    pub async fn attachments(
        &self,
        notebook: &NotebookId,
    ) -> Result<Vec<(i64, RecordId)>, StoreError> {
        let rows = driver::query(
            "SELECT original, record_id FROM attachments
             JOIN records ON records.notebook = attachments.notebook AND id = record_id
             WHERE attachments.notebook = $1 AND deleted = 0 ORDER BY original",
        );
        let rows = rows.bind(notebook.as_str()).fetch_all(&self.readers).await?;
        let pair =
            |row: &Row| Ok((row.number("original")?, row.parsed("record_id", RecordId::parse)?));
        rows.iter().map(pair).collect()
    }

    /// A file that was sent to be imported belongs to no record, and goes when its turn's text does.
    pub(in crate::adapters::sql) async fn expire_originals(&self) -> Result<(), StoreError> {
        let of_no_record = "SELECT seq FROM originals
             WHERE NOT EXISTS (SELECT 1 FROM attachments WHERE original = originals.seq)
               AND EXISTS (SELECT 1 FROM turns WHERE event_id = originals.event_id AND text_since IS NULL)";
        for number in driver::scalar::<i64>(of_no_record).fetch_all(&self.readers).await? {
            driver::query("DELETE FROM originals WHERE seq = $1")
                .bind(number)
                .execute(&self.writer)
                .await?;
        }
        Ok(())
    }

    /// `None` once its message has been unsent.
    pub async fn original(&self, number: i64) -> Result<Option<File>, StoreError> {
        let row =
            driver::query("SELECT extension, bytes FROM originals WHERE seq = $1").bind(number);
        let Some(row) = row.fetch_optional(&self.readers).await? else { return Ok(None) };
        Ok(Some(File { format: Format::new(&row.text("extension")?), bytes: row.get("bytes")? }))
    }

    /// `None` where the disk is not ours to look at.
    fn free_bytes(&self) -> Option<u64> {
        match &self.location {
            #[cfg(unix)]
            DatabaseLocation::Sqlite(path) => {
                let disk = nix::sys::statvfs::statvfs(path).ok()?;
                u64::try_from(
                    u128::from(disk.blocks_available()) * u128::from(disk.fragment_size()),
                )
                .ok()
            }
            _ => None,
        }
    }
}
