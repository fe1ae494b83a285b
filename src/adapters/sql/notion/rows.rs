//! Which records need uploading, and the outcome of each upload. There is no queue: a record needs
//! uploading, and is called "ahead", while `version` is above `notion_version`.

use chrono::{DateTime, Utc};

use super::{
    NotionLedger,
    bodies::{self, RowEdit},
    marks::{self, SyncAction},
    news,
    tracked::{TrackedRecord, copy_of, from_row},
};
use crate::{
    adapters::sql::{
        connection::{Columns, driver},
        records,
    },
    domain::{
        chat::news::News,
        record::{Record, RecordId, RecordKind},
    },
    ports::StoreError,
};

/// A row as our write has left it.
pub struct Written<'a> {
    pub page_id: &'a str,
    pub base: &'a Record,
    pub edit: RowEdit,
}

macro_rules! tracked_records_where {
    ($condition:literal) => {
        concat!(
            "SELECT records.*, page_id, sent_at, lost_at, base, attempt, COALESCE(stamp, '') AS stamp,
                 COALESCE(postponed, 0) AS postponed, COALESCE(trashed, 0) AS trashed,
                 COALESCE(parked, 0) AS parked, COALESCE(confirmed_at, 0) AS confirmed_at,
                 COALESCE(replaced, '') AS replaced
             FROM records LEFT JOIN notion_rows ON record_id = records.id
             WHERE notebook = $1 AND ",
            $condition
        )
    };
}

impl NotionLedger {
    /// The oldest record past `after_seq` that is ahead of Notion and is not waiting for a later
    /// time. None that needs a new row is due before `creates_from`.
    pub async fn next_upload(
        &self,
        now: DateTime<Utc>,
        creates_from: DateTime<Utc>,
        after_seq: i64,
    ) -> Result<Option<TrackedRecord>, StoreError> {
        let query = driver::query(tracked_records_where!(
            "version > notion_version AND COALESCE(retry_at, 0) <= $2
             AND (page_id IS NOT NULL OR $3 <= $2) AND seq > $4 ORDER BY seq LIMIT 1"
        ));
        let query = query.bind(self.notebook.as_str()).bind(now.timestamp_millis());
        let query = query.bind(creates_from.timestamp_millis()).bind(after_seq);
        query.fetch_optional(&self.database.readers).await?.as_ref().map(from_row).transpose()
    }

    /// Marks for upload the newest record whose filled-in category Notion does not have yet.
    pub async fn release_unsent_category(&self) -> Result<Option<TrackedRecord>, StoreError> {
        let newest = driver::scalar::<String>(
            "SELECT id FROM records WHERE notebook = $1 AND category_unsent = 1 AND deleted = 0
             ORDER BY seq DESC LIMIT 1",
        );
        let newest = newest.bind(self.notebook.as_str()).fetch_all(&self.database.readers).await?;
        let Some(id) = newest.first().and_then(|id| RecordId::parse(id).ok()) else {
            return Ok(None);
        };
        let release = driver::query(
            "UPDATE records SET category_unsent = 0, version = version + 1 WHERE notebook = $1 AND id = $2",
        );
        release
            .bind(self.notebook.as_str())
            .bind(id.as_str())
            .execute(&self.database.writer)
            .await?;
        self.record(&id).await
    }

    pub async fn next_retry(
        &self,
        creates_from: DateTime<Utc>,
    ) -> Result<Option<DateTime<Utc>>, StoreError> {
        let query = driver::scalar(
            "SELECT MIN(CASE WHEN page_id IS NULL AND COALESCE(retry_at, 0) < $2 THEN $2
                             ELSE COALESCE(retry_at, 0) END)
             FROM records LEFT JOIN notion_rows ON record_id = records.id
             WHERE notebook = $1 AND version > notion_version",
        );
        let query = query.bind(self.notebook.as_str()).bind(creates_from.timestamp_millis());
        let millis: Option<i64> = query.fetch_one(&self.database.readers).await?;
        Ok(millis.and_then(DateTime::from_timestamp_millis))
    }

    /// How many records are ahead of Notion.
    pub async fn pending(&self) -> Result<u64, StoreError> {
        let query = driver::query(
            "SELECT COUNT(*) AS pending FROM records WHERE notebook = $1 AND version > notion_version",
        );
        query
            .bind(self.notebook.as_str())
            .fetch_one(&self.database.readers)
            .await?
            .number("pending")
    }

    pub async fn record(&self, id: &RecordId) -> Result<Option<TrackedRecord>, StoreError> {
        let query = driver::query(tracked_records_where!("records.id = $2"));
        let query = query.bind(self.notebook.as_str()).bind(id.as_str());
        query.fetch_optional(&self.database.readers).await?.as_ref().map(from_row).transpose()
    }

    pub async fn first_record(&self) -> Result<Option<Record>, StoreError> {
        // The `||` keeps SQLite on the primary key, where it would otherwise sort the notebook.
        let query =
            driver::query("SELECT * FROM records WHERE notebook || '' = $1 ORDER BY seq LIMIT 1");
        let row = query.bind(self.notebook.as_str()).fetch_optional(&self.database.readers).await?;
        row.as_ref().map(records::from_row).transpose()
    }

    pub async fn record_at(&self, page_id: &str) -> Result<Option<TrackedRecord>, StoreError> {
        let query = driver::query(tracked_records_where!(
            "records.id = (SELECT record_id FROM notion_rows WHERE page_id = $2)"
        ));
        let query = query.bind(self.notebook.as_str()).bind(page_id);
        query.fetch_optional(&self.database.readers).await?.as_ref().map(from_row).transpose()
    }

    /// False if the record has a row or may have one, so that only one caller ever sends it.
    pub async fn begin_sending(
        &self,
        item: &TrackedRecord,
        now: DateTime<Utc>,
    ) -> Result<bool, StoreError> {
        let begun = driver::query(
            "INSERT INTO notion_rows (record_id, sent_at, base) VALUES ($1, $2, $3)
             ON CONFLICT (record_id) DO UPDATE SET sent_at = $2, base = $3
             WHERE notion_rows.page_id IS NULL AND notion_rows.sent_at IS NULL",
        )
        .bind(item.record.id.as_str())
        .bind(now.timestamp_millis())
        .bind(copy_of(&item.record)?)
        .execute(&self.database.writer)
        .await?;
        Ok(begun.rows_affected() > 0)
    }

    /// Records when a create of unknown outcome was sent. Pass `None` once it is known not to have
    /// been saved.
    pub async fn set_sent_at(
        &self,
        id: &RecordId,
        at: Option<DateTime<Utc>>,
    ) -> Result<(), StoreError> {
        driver::query("UPDATE notion_rows SET sent_at = $1 WHERE record_id = $2")
            .bind(at.map(|at| at.timestamp_millis()))
            .bind(id.as_str())
            .execute(&self.database.writer)
            .await?;
        Ok(())
    }

    pub async fn postpone(&self, id: &RecordId, until: DateTime<Utc>) -> Result<(), StoreError> {
        driver::query(
            "UPDATE notion_rows SET retry_at = $1, postponed = postponed + 1 WHERE record_id = $2",
        )
        .bind(until.timestamp_millis())
        .bind(id.as_str())
        .execute(&self.database.writer)
        .await?;
        Ok(())
    }

    pub async fn take_for_lost(&self, id: &RecordId, now: DateTime<Utc>) -> Result<(), StoreError> {
        let row = driver::query(
            "UPDATE notion_rows SET sent_at = NULL, lost_at = $1 WHERE record_id = $2",
        );
        row.bind(now.timestamp_millis()).bind(id.as_str()).execute(&self.database.writer).await?;
        Ok(())
    }

    pub async fn begin_update(&self, record: &Record) -> Result<(), StoreError> {
        let row = driver::query("UPDATE notion_rows SET attempt = $1 WHERE record_id = $2");
        row.bind(copy_of(record)?).bind(record.id.as_str()).execute(&self.database.writer).await?;
        Ok(())
    }

    pub async fn mirrored(
        &self,
        item: &TrackedRecord,
        kind: SyncAction,
        Written { page_id, base, edit }: Written<'_>,
        now: DateTime<Utc>,
    ) -> Result<(), StoreError> {
        let id = &item.record.id;
        let row = driver::query(
            "UPDATE notion_rows SET page_id = $1, base = $2, confirmed_at = $3, attempt = NULL,
                 sent_at = NULL, retry_at = 0, postponed = 0, parked = 0
             WHERE record_id = $4",
        );
        let row = row.bind(page_id).bind(copy_of(base)?).bind(now.timestamp_millis());
        let mut transaction = self.database.begin().await?;
        transaction.execute(row.bind(id.as_str())).await?;
        transaction.execute(bodies::stamp(id, &edit)).await?;
        transaction.execute(self.settle(id, item.version)).await?;
        marks::count(&mut transaction, kind, 1).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn set_trashed(&self, id: &RecordId) -> Result<(), StoreError> {
        let row = driver::query("UPDATE notion_rows SET trashed = 1 WHERE record_id = $1");
        row.bind(id.as_str()).execute(&self.database.writer).await?;
        Ok(())
    }

    pub async fn note_trashed(&self, item: &TrackedRecord) -> Result<(), StoreError> {
        let row = driver::query(
            "UPDATE notion_rows SET postponed = 0, parked = 0, body_due = NULL, stamp = '' WHERE record_id = $1",
        );
        let mut transaction = self.database.begin().await?;
        transaction.execute(row.bind(item.record.id.as_str())).await?;
        // A write that was under way during an erasure has left a copy of the words here.
        let erase_again = driver::query(
            "UPDATE records SET erase_at = 0 WHERE seq = $1 AND deleted <> 0 AND erase_at IS NULL",
        );
        transaction.execute(erase_again.bind(item.seq)).await?;
        transaction.execute(self.settle(&item.record.id, item.version)).await?;
        marks::count(&mut transaction, SyncAction::Trashed, 1).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn note_restored(&self, id: &RecordId, now: DateTime<Utc>) -> Result<(), StoreError> {
        let row = driver::query(
            "UPDATE notion_rows SET trashed = 0, confirmed_at = $1 WHERE record_id = $2",
        );
        let mut transaction = self.database.begin().await?;
        transaction.execute(row.bind(now.timestamp_millis()).bind(id.as_str())).await?;
        marks::count(&mut transaction, SyncAction::Updated, 1).await?;
        Ok(transaction.commit().await?)
    }

    /// Unlinks a row that is gone for good. The record is then uploaded as if it never had one.
    pub async fn forget_page(&self, id: &RecordId) -> Result<(), StoreError> {
        let row = driver::query("DELETE FROM notion_rows WHERE record_id = $1");
        row.bind(id.as_str()).execute(&self.database.writer).await?;
        Ok(())
    }

    /// Marks as synced a deleted record that has no row, or one of a kind that has no table.
    pub async fn needs_no_row(&self, item: &TrackedRecord) -> Result<(), StoreError> {
        let id = &item.record.id;
        let row = driver::query("UPDATE notion_rows SET parked = 0 WHERE record_id = $1");
        let mut transaction = self.database.begin().await?;
        transaction.execute(row.bind(id.as_str())).await?;
        transaction.execute(self.settle(id, item.version)).await?;
        Ok(transaction.commit().await?)
    }

    /// Marks as synced the records of a kind that has no table. It takes many at a time, so that
    /// they do not hold up the uploads behind them.
    pub async fn keep_local(&self, kind: RecordKind) -> Result<(), StoreError> {
        let settle = driver::query(
            "UPDATE records SET notion_version = version WHERE kind = $2 AND seq IN
                 (SELECT seq FROM records WHERE notebook = $1 AND version > notion_version AND kind = $2
                  AND NOT EXISTS (SELECT 1 FROM notion_rows WHERE record_id = records.id) LIMIT 1000)",
        );
        let mut transaction = self.database.begin().await?;
        transaction.execute(settle.bind(self.notebook.as_str()).bind(kind.as_str())).await?;
        Ok(transaction.commit().await?)
    }

    /// Sets the record aside until it changes, or until [`Self::retry_parked`]. The owner is told
    /// the first time.
    pub async fn park(&self, item: &TrackedRecord, why: &str) -> Result<(), StoreError> {
        let row = driver::query(
            "UPDATE notion_rows SET parked = 1, parked_why = $1, postponed = 0, retry_at = 0 WHERE record_id = $2",
        );
        let mut transaction = self.database.begin().await?;
        transaction.execute(row.bind(why).bind(item.record.id.as_str())).await?;
        transaction.execute(self.settle(&item.record.id, item.version)).await?;
        if !item.is_parked {
            let (content, why) = (item.record.content.as_str().to_owned(), why.to_owned());
            let record = Some(item.record.id.clone());
            news::add(&mut transaction, &News::Parked { record, content, why }).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// The records that were set aside, each with the reason.
    pub async fn parked(&self) -> Result<Vec<(Record, String)>, StoreError> {
        let query = driver::query(
            "SELECT records.*, parked_why FROM notion_rows
             JOIN records ON notebook = $1 AND id = record_id WHERE parked = 1 ORDER BY seq",
        );
        let rows = query.bind(self.notebook.as_str()).fetch_all(&self.database.readers).await?;
        rows.iter().map(|row| Ok((records::from_row(row)?, row.text("parked_why")?))).collect()
    }

    pub async fn retry_parked(&self) -> Result<(), StoreError> {
        let records = driver::query(
            "UPDATE records SET notion_version = version - 1
             WHERE notebook = $1 AND id IN (SELECT record_id FROM notion_rows WHERE parked = 1)",
        );
        records.bind(self.notebook.as_str()).execute(&self.database.writer).await?;
        Ok(())
    }

    pub(super) fn settle(&self, id: &RecordId, version: i64) -> driver::Query {
        driver::query("UPDATE records SET notion_version = $1 WHERE notebook = $2 AND id = $3")
            .bind(version)
            .bind(self.notebook.as_str())
            .bind(id.as_str())
    }
}
