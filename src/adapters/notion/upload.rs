//! Gives a record its row, once. Notion has no idempotent create, so "sending" is committed
//! first, and a record in that state is looked for before it is sent again.

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::json;

use super::{
    error::NotionError,
    field::Field,
    link::NotionId,
    mirror::{Mirror, next_look},
    row,
    table::Table,
};
use crate::adapters::sql::TrackedRecord;

impl Mirror {
    pub async fn upload(&self, table: Table, item: &TrackedRecord) -> Result<(), NotionError> {
        let id = &item.record.id;
        let outcome = match (&item.page_id, item.sending) {
            (Some(page_id), _) => self.revise(&table, item, page_id).await,
            // A deleted record is looked for too, since a row that was saved must be trashed.
            (None, Some(sending)) => self.look_for(&table, item, sending).await,
            (None, None) if item.is_deleted => Ok(self.ledger.needs_no_row(item).await?),
            (None, None) => self.create(&table, item).await,
        };
        match outcome {
            Err(error @ (NotionError::Refused(_) | NotionError::NotFound)) => {
                // If it is the table that changed or vanished, the row is not to blame.
                if self.refresh(&table).await?.is_none() {
                    tracing::warn!(
                        record = %id,
                        "{error}. This record is safe in the local store, but its latest state is not \
                         in Notion; it will be tried again when the server next starts",
                    );
                    self.ledger.park(item).await?;
                }
                Ok(())
            }
            Err(error @ NotionError::Blocked(_)) => {
                // A firewall may object to this row's words, so the others must get their turn.
                let delay = TimeDelta::seconds(2_i64.pow(item.postponed.min(11) + 1));
                self.ledger.postpone(id, self.clock.now() + delay).await?;
                Err(error)
            }
            outcome => outcome,
        }
    }

    async fn create(&self, table: &Table, item: &TrackedRecord) -> Result<(), NotionError> {
        let id = &item.record.id;
        let request = json!({
            "parent": {"type": "data_source_id", "data_source_id": table.data_source},
            "properties": row::properties(&item.record, table, self.locale("").await?.zone),
        });
        if !self.ledger.begin_sending(item, self.clock.now()).await? {
            return Ok(());
        }
        let outcome = self.client.post("pages", &request).await;
        match outcome.and_then(|page| NotionId::of(&page).ok_or(NotionError::lacks("an id"))) {
            Ok(page) => Ok(self.ledger.mirrored(id, &page.to_string(), item.version).await?),
            Err(error) => {
                // The wait for the row counts from the end of the request, which may have been long.
                let now = self.clock.now();
                let unknown_since = error.may_have_saved().then_some(now);
                self.ledger.set_sent_at(id, unknown_since).await?;
                if let Some(look) = unknown_since.and_then(|since| next_look(since, now)) {
                    self.ledger.postpone(id, look).await?;
                }
                Err(error)
            }
        }
    }

    async fn look_for(
        &self,
        table: &Table,
        item: &TrackedRecord,
        (sent_at, sent_version): (DateTime<Utc>, i64),
    ) -> Result<(), NotionError> {
        let id = &item.record.id;
        let key = table.columns.get(&Field::Key);
        let request = json!({"filter": {"property": key, "rich_text": {"equals": id.as_str()}}});
        let looked_at = self.clock.now();
        let pages = self.client.query(&table.data_source, &request).await?.results;
        // Notion's filter may ignore case, and another record's row may carry the same key.
        let rows = pages.iter().filter_map(|page| row::Row::new(page, table));
        let hits: Vec<_> = rows.filter(|row| row.key().as_ref() == Some(id)).collect();
        for page_id in hits.iter().map(|row| row.id.to_string()) {
            if !self.ledger.knows_page(&page_id).await? {
                return Ok(self.ledger.mirrored(id, &page_id, sent_version).await?);
            }
        }
        match next_look(sent_at, looked_at) {
            Some(look) => self.ledger.postpone(id, look).await?,
            None => self.ledger.set_sent_at(id, None).await?,
        }
        Ok(())
    }
}
