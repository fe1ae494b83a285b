//! The text of rows' bodies, and which of them have yet to be read.

use chrono::{DateTime, Utc};

use super::NotionLedger;
use crate::{
    adapters::sql::{
        connection::{Columns, driver},
        records::{self, terms},
    },
    domain::record::RecordId,
    ports::StoreError,
};

/// A row's last edit, which may have been to its body.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RowEdit {
    /// The time and author of the edit. Notion rounds the time to the minute, so two edits by one
    /// person in the same minute have the same stamp.
    pub stamp: String,
    pub noticed_at: DateTime<Utc>,
    /// When the edit's minute is over. Until then, a further edit may leave the stamp unchanged.
    pub settles_at: DateTime<Utc>,
    /// When to read the body. The Unix epoch means at once.
    pub body_due: DateTime<Utc>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct DueBody {
    pub id: RecordId,
    pub page_id: String,
    pub noticed_at: DateTime<Utc>,
    pub settles_at: DateTime<Utc>,
}

impl NotionLedger {
    pub async fn note_edit(&self, id: &RecordId, edit: &RowEdit) -> Result<(), StoreError> {
        self.database.writer.execute(stamp(id, edit)).await?;
        Ok(())
    }

    /// Of the bodies that are due to be read, the most recently edited.
    pub async fn next_body(&self, now: DateTime<Utc>) -> Result<Option<DueBody>, StoreError> {
        let query = driver::query(
            "SELECT record_id, page_id, noticed_at, settles_at FROM notion_rows
             WHERE body_due IS NOT NULL AND body_due <= $1 ORDER BY noticed_at DESC LIMIT 1",
        );
        let row = query.bind(now.timestamp_millis()).fetch_optional(&self.database.readers).await?;
        let Some(row) = row else { return Ok(None) };
        Ok(Some(DueBody {
            id: row.parsed("record_id", RecordId::parse)?,
            page_id: row.text("page_id")?,
            noticed_at: row.instant("noticed_at")?,
            settles_at: row.instant("settles_at")?,
        }))
    }

    pub async fn next_body_at(&self) -> Result<Option<DateTime<Utc>>, StoreError> {
        let query =
            driver::scalar("SELECT MIN(body_due) FROM notion_rows WHERE body_due IS NOT NULL");
        let millis: Option<i64> = query.fetch_one(&self.database.readers).await?;
        Ok(millis.and_then(DateTime::from_timestamp_millis))
    }

    /// Counts the bodies that have not been read since their last edit. Precautionary second reads
    /// do not count.
    pub async fn bodies_owed(&self) -> Result<u64, StoreError> {
        let query =
            "SELECT COUNT(*) AS owed FROM notion_rows WHERE body_due IS NOT NULL AND body_due = 0";
        driver::query(query).fetch_one(&self.database.readers).await?.number("owed")
    }

    /// Stores and indexes a body. Pass `None` if it could not be read, and the old text stays.
    pub async fn keep_body(
        &self,
        id: &RecordId,
        body: Option<&str>,
        read_again_at: Option<DateTime<Utc>>,
    ) -> Result<(), StoreError> {
        let mut transaction = self.database.begin().await?;
        let due = driver::query("UPDATE notion_rows SET body_due = $1 WHERE record_id = $2");
        let due = due.bind(read_again_at.map(|at| at.timestamp_millis())).bind(id.as_str());
        transaction.execute(due).await?;
        if let Some(body) = body {
            let keep = driver::query(
                "UPDATE records SET body = $1 WHERE notebook = $2 AND id = $3 AND body <> $1 RETURNING *",
            );
            let keep = keep.bind(body).bind(self.notebook.as_str()).bind(id.as_str());
            if let Some(row) = keep.fetch_optional(&mut transaction).await?
                && !row.flag("deleted")?
            {
                let (seq, record) = (row.number("seq")?, records::from_row(&row)?);
                terms::index(&self.database, &mut transaction, seq, &record, body).await?;
            }
        }
        Ok(transaction.commit().await?)
    }
}

pub fn stamp(id: &RecordId, edit: &RowEdit) -> driver::Query {
    driver::query(
        "UPDATE notion_rows SET stamp = $1, noticed_at = $2, settles_at = $3,
             body_due = CASE WHEN body_due < $4 THEN body_due ELSE $4 END
         WHERE record_id = $5",
    )
    .bind(edit.stamp.as_str())
    .bind(edit.noticed_at.timestamp_millis())
    .bind(edit.settles_at.timestamp_millis())
    .bind(edit.body_due.timestamp_millis())
    .bind(id.as_str())
}
