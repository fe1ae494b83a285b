//! What an answer can say about the rows in Notion: where they are, and which are in the trash.

use super::NotionLedger;
use crate::{
    adapters::sql::{
        connection::{Columns, driver},
        records,
    },
    domain::record::{Record, RecordId},
    ports::StoreError,
};

/// How many of the records that were deleted in Notion can still be asked about.
const TRASH_DEPTH: i64 = 2_000;

impl NotionLedger {
    /// The id of the record's page, and the text of its body.
    pub async fn page_of(&self, id: &RecordId) -> Result<Option<(String, String)>, StoreError> {
        let query = driver::query(
            "SELECT page_id, body
             FROM records JOIN notion_rows ON record_id = records.id
             WHERE notebook = $1 AND records.id = $2 AND page_id IS NOT NULL",
        );
        let query = query.bind(self.notebook.as_str()).bind(id.as_str());
        let row = query.fetch_optional(&self.database.readers).await?;
        row.map(|row| Ok((row.text("page_id")?, row.text("body")?))).transpose()
    }

    /// The records whose rows were deleted in Notion, newest first.
    pub async fn deleted_there(&self) -> Result<Vec<Record>, StoreError> {
        let query = driver::query(
            "SELECT * FROM records WHERE deleted = 2 AND notebook = $1 ORDER BY seq DESC LIMIT $2",
        );
        let query = query.bind(self.notebook.as_str()).bind(TRASH_DEPTH);
        query.fetch_all(&self.database.readers).await?.iter().map(records::from_row).collect()
    }
}
