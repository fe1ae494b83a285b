//! Where each record stands with Notion. Nothing is queued: the work is read off the versions.

use chrono::{DateTime, Utc};
use sqlx::{
    Any, Executor, Row,
    any::{AnyArguments, AnyRow},
    query::Query,
};

use super::{columns::Columns, notion::NotionLedger, records};
use crate::{
    domain::record::{Record, RecordId},
    ports::StoreError,
};

const FIRST_VERSION: i64 = 1;

/// A record, and how far it has got on its way to Notion.
#[derive(Debug, PartialEq, Eq)]
pub struct TrackedRecord {
    pub record: Record,
    pub version: i64,
    pub is_deleted: bool,
    pub page_id: Option<String>,
    /// Whether we have asked Notion to trash the row, and have not restored it since.
    pub may_be_trashed: bool,
    /// The time and version of a create whose outcome is unknown.
    pub sending: Option<(DateTime<Utc>, i64)>,
    pub postponed: u32,
}

macro_rules! tracked_records_where {
    ($condition:literal) => {
        concat!(
            "SELECT records.*, page_id, sent_at, COALESCE(sent_version, 0) AS sent_version,
                 COALESCE(postponed, 0) AS postponed, COALESCE(trashed, 0) AS trashed
             FROM records LEFT JOIN notion_rows ON record_id = records.id
             WHERE notebook = $1 AND ",
            $condition
        )
    };
}

impl NotionLedger {
    /// The oldest record that is ahead of Notion and is not waiting for a later time.
    pub async fn next_upload(
        &self,
        now: DateTime<Utc>,
    ) -> Result<Option<TrackedRecord>, StoreError> {
        let query = sqlx::query(tracked_records_where!(
            "version > notion_version AND COALESCE(retry_at, 0) <= $2 ORDER BY seq LIMIT 1"
        ));
        let query = query.bind(self.notebook.as_str()).bind(now.timestamp_millis());
        query.fetch_optional(&self.database.readers).await?.as_ref().map(from_row).transpose()
    }

    pub async fn next_retry(&self) -> Result<Option<DateTime<Utc>>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT MIN(COALESCE(retry_at, 0))
             FROM records LEFT JOIN notion_rows ON record_id = records.id
             WHERE notebook = $1 AND version > notion_version",
        );
        let millis: Option<i64> =
            query.bind(self.notebook.as_str()).fetch_one(&self.database.readers).await?;
        Ok(millis.and_then(DateTime::from_timestamp_millis))
    }

    pub async fn record(&self, id: &RecordId) -> Result<Option<TrackedRecord>, StoreError> {
        let query = sqlx::query(tracked_records_where!("records.id = $2"));
        let query = query.bind(self.notebook.as_str()).bind(id.as_str());
        query.fetch_optional(&self.database.readers).await?.as_ref().map(from_row).transpose()
    }

    pub async fn first_record(&self) -> Result<Option<Record>, StoreError> {
        // The `||` keeps SQLite on the primary key, where it would otherwise sort the notebook.
        let query =
            sqlx::query("SELECT * FROM records WHERE notebook || '' = $1 ORDER BY seq LIMIT 1");
        let row = query.bind(self.notebook.as_str()).fetch_optional(&self.database.readers).await?;
        row.as_ref().map(records::from_row).transpose()
    }

    pub async fn knows_page(&self, page_id: &str) -> Result<bool, StoreError> {
        let query = sqlx::query("SELECT record_id FROM notion_rows WHERE page_id = $1");
        Ok(query.bind(page_id).fetch_optional(&self.database.readers).await?.is_some())
    }

    /// False if the record has a row or may have one, so that only one caller ever sends it.
    pub async fn begin_sending(
        &self,
        item: &TrackedRecord,
        now: DateTime<Utc>,
    ) -> Result<bool, StoreError> {
        let begun = sqlx::query(
            "INSERT INTO notion_rows (record_id, sent_at, sent_version) VALUES ($1, $2, $3)
             ON CONFLICT (record_id) DO UPDATE SET sent_at = $2, sent_version = $3
             WHERE notion_rows.page_id IS NULL AND notion_rows.sent_at IS NULL",
        )
        .bind(item.record.id.as_str())
        .bind(now.timestamp_millis())
        .bind(item.version)
        .execute(&self.database.writer)
        .await?;
        Ok(begun.rows_affected() > 0)
    }

    /// `None` says that the create is known not to have been saved.
    pub async fn set_sent_at(
        &self,
        id: &RecordId,
        at: Option<DateTime<Utc>>,
    ) -> Result<(), StoreError> {
        sqlx::query("UPDATE notion_rows SET sent_at = $1 WHERE record_id = $2")
            .bind(at.map(|at| at.timestamp_millis()))
            .bind(id.as_str())
            .execute(&self.database.writer)
            .await?;
        Ok(())
    }

    pub async fn postpone(&self, id: &RecordId, until: DateTime<Utc>) -> Result<(), StoreError> {
        sqlx::query(
            "UPDATE notion_rows SET retry_at = $1, postponed = postponed + 1 WHERE record_id = $2",
        )
        .bind(until.timestamp_millis())
        .bind(id.as_str())
        .execute(&self.database.writer)
        .await?;
        Ok(())
    }

    pub async fn mirrored(
        &self,
        id: &RecordId,
        page_id: &str,
        version: i64,
    ) -> Result<(), StoreError> {
        let row = sqlx::query(
            "UPDATE notion_rows SET page_id = $1, sent_at = NULL, retry_at = 0, postponed = 0, parked = 0
             WHERE record_id = $2",
        );
        let mut transaction = self.database.begin().await?;
        transaction.execute(row.bind(page_id).bind(id.as_str())).await?;
        transaction.execute(self.settle(id, version)).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn set_trashed(&self, id: &RecordId, is_trashed: bool) -> Result<(), StoreError> {
        let row = sqlx::query("UPDATE notion_rows SET trashed = $1 WHERE record_id = $2");
        row.bind(i64::from(is_trashed)).bind(id.as_str()).execute(&self.database.writer).await?;
        Ok(())
    }

    /// For a row that is gone for good. Its record stays ahead, as one that never had a row.
    pub async fn forget_page(&self, id: &RecordId) -> Result<(), StoreError> {
        let row = sqlx::query("DELETE FROM notion_rows WHERE record_id = $1");
        row.bind(id.as_str()).execute(&self.database.writer).await?;
        Ok(())
    }

    /// For a deleted record that has no row. Restoring it puts it ahead again.
    pub async fn needs_no_row(&self, item: &TrackedRecord) -> Result<(), StoreError> {
        self.settle(&item.record.id, item.version).execute(&self.database.writer).await?;
        Ok(())
    }

    /// Sets the record aside until it changes, or until [`Self::retry_parked`].
    pub async fn park(&self, item: &TrackedRecord) -> Result<(), StoreError> {
        let row = sqlx::query("UPDATE notion_rows SET parked = 1 WHERE record_id = $1");
        let mut transaction = self.database.begin().await?;
        transaction.execute(row.bind(item.record.id.as_str())).await?;
        transaction.execute(self.settle(&item.record.id, item.version)).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn retry_parked(&self) -> Result<(), StoreError> {
        let records = sqlx::query(
            "UPDATE records SET notion_version = 0
             WHERE notebook = $1 AND id IN (SELECT record_id FROM notion_rows WHERE parked = 1)",
        );
        records.bind(self.notebook.as_str()).execute(&self.database.writer).await?;
        Ok(())
    }

    /// Notes that these records have these pages, and so need no upload.
    pub async fn link_loaded(&self, links: &[(RecordId, String)]) -> Result<(), StoreError> {
        let mut transaction = self.database.begin().await?;
        for (id, page_id) in links {
            let row = sqlx::query(
                "INSERT INTO notion_rows (record_id, page_id) VALUES ($1, $2)
                 ON CONFLICT (record_id) DO UPDATE SET page_id = $2, sent_at = NULL",
            );
            transaction.execute(row.bind(id.as_str()).bind(page_id)).await?;
            // A record that was edited or deleted here is still ahead, and the row will follow it.
            transaction.execute(self.settle(id, FIRST_VERSION)).await?;
        }
        Ok(transaction.commit().await?)
    }

    fn settle(&self, id: &RecordId, version: i64) -> Query<'static, Any, AnyArguments> {
        sqlx::query("UPDATE records SET notion_version = $1 WHERE notebook = $2 AND id = $3")
            .bind(version)
            .bind(self.notebook.as_str())
            .bind(id.as_str())
    }
}

fn from_row(row: &AnyRow) -> Result<TrackedRecord, StoreError> {
    let sent_at: Option<i64> = row.try_get("sent_at")?;
    Ok(TrackedRecord {
        record: records::from_row(row)?,
        version: row.number("version")?,
        is_deleted: row.flag("deleted")?,
        page_id: row.try_get("page_id")?,
        may_be_trashed: row.flag("trashed")?,
        sending: sent_at
            .and_then(DateTime::from_timestamp_millis)
            .zip(Some(row.number("sent_version")?)),
        postponed: row.number("postponed")?,
    })
}
