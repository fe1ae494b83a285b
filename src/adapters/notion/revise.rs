//! Brings a row that exists to its record's latest state. Every step may be repeated, so none
//! needs a guard.

use serde_json::json;

use super::{discovery::is_trashed, error::NotionError, mirror::Mirror, row, table::Table};
use crate::adapters::sql::TrackedRecord;

impl Mirror {
    pub async fn revise(
        &self,
        table: &Table,
        item: &TrackedRecord,
        page: &str,
    ) -> Result<(), NotionError> {
        let (id, path) = (&item.record.id, format!("pages/{page}"));
        let outcome = match item.is_deleted {
            true => self.trash(item, &path).await,
            false => self.update(table, item, &path).await,
        };
        match outcome {
            // Notion empties its trash. A table that is no longer shared looks the same, and must
            // not cost the record its row.
            Err(NotionError::NotFound) if item.is_deleted || item.may_be_trashed => {
                self.refresh(table).await?;
                Ok(self.ledger.forget_page(id).await?)
            }
            Err(error) => Err(error),
            Ok(()) => Ok(self.ledger.mirrored(id, page, item.version).await?),
        }
    }

    async fn trash(&self, item: &TrackedRecord, path: &str) -> Result<(), NotionError> {
        // Committed first, so that an undo restores the row even if this answer is lost.
        self.ledger.set_trashed(&item.record.id, true).await?;
        match self.client.patch(path, &json!({"in_trash": true})).await {
            // Notion may refuse to trash a row twice.
            Err(NotionError::Refused(_)) if is_trashed(&self.client.get(path).await?) => Ok(()),
            outcome => outcome.map(drop),
        }
    }

    async fn update(
        &self,
        table: &Table,
        item: &TrackedRecord,
        path: &str,
    ) -> Result<(), NotionError> {
        // Notion refuses to edit a row while it is in the trash.
        if item.may_be_trashed {
            self.client.patch(path, &json!({"in_trash": false})).await?;
            self.ledger.set_trashed(&item.record.id, false).await?;
        }
        let properties = row::properties(&item.record, table, self.locale("").await?.zone);
        self.client.patch(path, &json!({"properties": properties})).await.map(drop)
    }
}
