//! Loads a table's rows into the store, a page at a time. Any page may be loaded twice.

use serde_json::{Map, Value, json};

use super::{
    client::{Listing, text_at},
    error::NotionError,
    mirror::Mirror,
    row::{Row, id_for_page},
    table::Table,
};
use crate::{
    domain::{notebook::NotebookId, record::Record, record_json::Defaults},
    ports::{StoreError, memory::MemoryPort},
};

const FULL_PAGE: u32 = 100;

/// The query being paged through. Its cursors do not outlive the process, so the store keeps the
/// last `created_time` instead.
#[derive(Default)]
pub struct Scan {
    /// The query's lower bound, and the cursor of its next page.
    position: Option<(String, String)>,
    /// Set while the rows are too large for a full page of them.
    page_size: Option<u32>,
}

impl Mirror {
    /// `from` is the creation time to go on from, and is empty at the beginning.
    pub async fn load_page(
        &self,
        table: &Table,
        from: String,
        scan: &mut Scan,
    ) -> Result<(), NotionError> {
        let (from, cursor) = match scan.position.clone() {
            Some((from, cursor)) => (from, Some(cursor)),
            None => (from, None),
        };
        // An empty store can have been bound long ago, to columns that have changed since.
        if cursor.is_none() && self.refresh(table).await?.is_some() {
            return Ok(());
        }
        let page_size = scan.page_size.unwrap_or(FULL_PAGE);
        let request = request(&from, cursor.as_deref(), page_size);
        let listing = match self.client.query(&table.data_source, &request).await {
            Ok(listing) => listing,
            Err(error @ (NotionError::TooLarge | NotionError::Unanswered(_))) => {
                scan.page_size = Some(page_size.div_ceil(4));
                let can_go_on = matches!(error, NotionError::TooLarge) && page_size > 1;
                return if can_go_on { Ok(()) } else { Err(error) };
            }
            Err(error) => {
                scan.position = None;
                return Err(error);
            }
        };
        self.store(table, &listing.results).await?;

        let Listing { results, next_cursor, is_capped } = listing;
        let last = results.iter().rev().find_map(|page| text_at(page, "/created_time"));
        let reached = last.unwrap_or(&from);
        let has_more = next_cursor.is_some() || (is_capped && reached != from);
        self.ledger.set_load_from(has_more.then_some(reached)).await?;
        if is_capped && !has_more {
            tracing::warn!(
                "over 10,000 Notion rows were made in one minute; later ones cannot load"
            );
        } else if !has_more {
            tracing::info!("finished loading from Notion");
        }
        scan.page_size = Some(page_size * 2).filter(|size| *size < FULL_PAGE);
        scan.position = next_cursor.map(|cursor| (from, cursor));
        Ok(())
    }

    /// A crash between the two writes leaves records without their rows. The load is then still
    /// owed, and links them before anything is uploaded.
    async fn store(&self, table: &Table, pages: &[Value]) -> Result<(), StoreError> {
        let mut locale = self.locale;
        locale.configured.language.get_or_insert(table.language());
        let locale = locale.resolve(self.local.preferences(&NotebookId::owner()).await?, "", None);
        let defaults =
            Defaults { zone: locale.zone, currency: locale.currency, now: self.clock.now() };

        let mut records: Vec<Record> = Vec::new();
        let mut links = Vec::new();
        for row in pages.iter().filter_map(|page| Row::new(page, table)) {
            let page_id = row.id.to_string();
            if self.ledger.knows_page(&page_id).await? {
                continue;
            }
            let Some(mut record) = row.to_record(defaults) else { continue };
            if records.iter().any(|other| other.id == record.id) || self.is_taken(&record).await? {
                record.id = id_for_page(row.id);
            }
            links.push((record.id.clone(), page_id));
            records.push(record);
        }
        self.local.import(&NotebookId::owner(), &records, defaults.now).await?;
        self.ledger.link_loaded(&links).await
    }

    /// Whether the row's key belongs to another row, as when one is duplicated in Notion, or to a
    /// local record that has nothing else in common with it.
    async fn is_taken(&self, loaded: &Record) -> Result<bool, StoreError> {
        Ok(self.ledger.record(&loaded.id).await?.is_some_and(|local| {
            let is_same = local.record.content == loaded.content
                || local.record.captured_at == loaded.captured_at;
            local.page_id.is_some() || !is_same
        }))
    }
}

fn request(from: &str, cursor: Option<&str>, page_size: u32) -> Value {
    let mut request = Map::new();
    let oldest_first = json!([{"timestamp": "created_time", "direction": "ascending"}]);
    request.insert("sorts".into(), oldest_first);
    request.insert("page_size".into(), page_size.into());
    if !from.is_empty() {
        let since = json!({"timestamp": "created_time", "created_time": {"on_or_after": from}});
        request.insert("filter".into(), since);
    }
    if let Some(cursor) = cursor {
        request.insert("start_cursor".into(), cursor.into());
    }
    request.into()
}
