//! The original files that have yet to be attached to their Notion rows.

use chrono::{DateTime, Utc};

use super::NotionLedger;
use crate::{
    adapters::sql::connection::{Columns, driver},
    domain::chat::media::File,
    ports::StoreError,
};

#[derive(Debug, PartialEq, Eq)]
pub struct DueFile {
    pub original: i64,
    record_id: String,
    pub page_id: String,
    /// Uploads tried so far. Any of them may have reached Notion.
    pub attempts: u32,
    pub at: DateTime<Utc>,
}

impl NotionLedger {
    /// The file that is due first, among those whose record has a row.
    pub async fn next_file(&self) -> Result<Option<DueFile>, StoreError> {
        let query = driver::query(
            "SELECT original, attachments.record_id, page_id, attachments.attempts, notion_due
             FROM attachments
             JOIN notion_rows ON notion_rows.record_id = attachments.record_id
             JOIN records ON records.notebook = attachments.notebook AND id = attachments.record_id
             WHERE notion_due IS NOT NULL AND page_id IS NOT NULL AND deleted = 0
             ORDER BY notion_due, original LIMIT 1",
        );
        let Some(row) = query.fetch_optional(&self.database.readers).await? else {
            return Ok(None);
        };
        Ok(Some(DueFile {
            original: row.number("original")?,
            record_id: row.text("record_id")?,
            page_id: row.text("page_id")?,
            attempts: row.number("attempts")?,
            at: row.instant("notion_due")?,
        }))
    }

    pub async fn file(&self, due: &DueFile) -> Result<Option<File>, StoreError> {
        self.database.original(due.original).await
    }

    /// Counts an attempt, and sets when the next is due, if ever.
    pub async fn note_file(
        &self,
        due: &DueFile,
        again_at: Option<DateTime<Utc>>,
    ) -> Result<(), StoreError> {
        driver::query("UPDATE attachments SET attempts = $3, notion_due = $4 WHERE original = $1 AND record_id = $2")
            .bind(due.original)
            .bind(&due.record_id)
            .bind(i64::from(due.attempts) + 1)
            .bind(again_at.map(|at| at.timestamp_millis()))
            .execute(&self.database.writer)
            .await?;
        Ok(())
    }
}
