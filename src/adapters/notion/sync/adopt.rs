//! Matches each listed row to its record. A row is identified by its page's id. The record id in
//! its key column is only a hint, since duplicating a row copies that too.

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

use super::{
    body,
    fetch::{self, RowLocation},
    mirror::Mirror,
    reconcile::{self, SeenRow},
    tables,
};
use crate::{
    adapters::{
        notion::{
            api::{NotionError, text_at},
            row::{Row, id_for_page},
            schema::{Layout, Table},
        },
        sql::{NewRow, TrackedRecord},
    },
    domain::record::{Record, RecordId},
    ports::StoreError,
};

/// A second row that appears within this long after we repeated a create may be our own duplicate.
const REPEAT_WINDOW: TimeDelta = TimeDelta::minutes(5);

enum RowOwner {
    /// A record that has now been given this row.
    Found(Box<TrackedRecord>),
    /// A new record, under this id.
    New(RecordId),
    /// The row was our own duplicate, and needs no record.
    Nobody,
}

/// Takes in the results of a query.
pub async fn rows(
    mirror: &Mirror,
    layout: &Layout,
    table: &Table,
    pages: &[Value],
) -> Result<(), NotionError> {
    let table = tables::for_rows(mirror, table, pages).await?;
    let defaults = tables::defaults(mirror, &table).await?;
    let mut new_rows: Vec<NewRow> = Vec::new();
    for page in pages.iter().filter(|page| page.get("properties").is_some()) {
        let Some(row) = Row::new(page, &table) else { continue };
        mirror.progress.moved_if_running();
        let page_id = row.id.to_string();
        let seen = SeenRow::new(page, &table, defaults);
        if let Some(item) = mirror.ledger.record_at(&page_id).await? {
            reconcile::take_listed(mirror, layout, &item, &seen).await?;
            continue;
        }
        let is_repeated = new_rows.iter().any(|other| other.page_id == page_id);
        let Some(record) = seen.record.as_ref().filter(|_| !is_repeated) else { continue };
        match owner_of(mirror, layout, &row, record, &new_rows).await? {
            RowOwner::Found(item) => reconcile::take_listed(mirror, layout, &item, &seen).await?,
            RowOwner::New(id) => {
                let (record, edit) = (Record { id, ..record.clone() }, body::edit_of(mirror, page));
                new_rows.push(NewRow {
                    record,
                    page_id,
                    edit,
                    was_categorised: row.was_given_category(),
                });
            }
            RowOwner::Nobody => {}
        }
    }
    Ok(mirror.ledger.adopt(&new_rows, mirror.clock.now()).await?)
}

async fn owner_of(
    mirror: &Mirror,
    layout: &Layout,
    row: &Row<'_>,
    theirs: &Record,
    new_rows: &[NewRow],
) -> Result<RowOwner, NotionError> {
    let page_id = row.id.to_string();
    if let Some((id, base)) = mirror.ledger.former_row(&page_id).await?
        && let Some(item) = mirror.ledger.record(&id).await?.filter(|it| it.page_id.is_none())
    {
        return Ok(link(mirror, &item, &page_id, base.as_ref(), true).await?);
    }
    for id in row.key().into_iter().chain([id_for_page(row.id)]) {
        if new_rows.iter().any(|other| other.record.id == id) {
            continue;
        }
        let Some(item) = mirror.ledger.record(&id).await? else { return Ok(RowOwner::New(id)) };
        if item.page_id.is_some() {
            if trash_if_duplicate(mirror, layout, &item, &page_id).await? {
                return Ok(RowOwner::Nobody);
            }
            continue;
        }
        // Ids are short, and an imported one may be anything, so an id alone proves little.
        let was_sent = item.base.is_some();
        let ours = &item.record;
        if was_sent || ours.content == theirs.content || ours.captured_at == theirs.captured_at {
            return Ok(link(mirror, &item, &page_id, item.base.as_ref(), was_sent).await?);
        }
    }
    Ok(RowOwner::New(RecordId::from_entropy(&rand::random::<[u8; 10]>())))
}

/// A deletion in the chat follows only a row that the record is known to have had. Any other
/// row revives its record, so that meeting a database never trashes anything in it.
async fn link(
    mirror: &Mirror,
    item: &TrackedRecord,
    page_id: &str,
    base: Option<&Record>,
    was_its_row: bool,
) -> Result<RowOwner, StoreError> {
    let revives = item.is_deleted_there || (item.is_deleted && !was_its_row);
    let settled = if revives { item.version } else { 0 };
    mirror.ledger.link(&item.record.id, page_id, base, settled).await?;
    let item = mirror.ledger.record(&item.record.id).await?;
    Ok(item.map_or(RowOwner::Nobody, |item| RowOwner::Found(item.into())))
}

/// Trashes a second row of the record's, if a create that we repeated made it and nobody has
/// touched it since. True if the row is gone.
async fn trash_if_duplicate(
    mirror: &Mirror,
    layout: &Layout,
    item: &TrackedRecord,
    page_id: &str,
) -> Result<bool, NotionError> {
    let Some(lost_at) = item.lost_at else { return Ok(false) };
    let RowLocation::Live(page, _) = fetch::row(mirror, layout, page_id).await? else {
        return Ok(true);
    };
    let made_at = text_at(&page, "/created_time").and_then(|at| at.parse().ok());
    if made_at.is_none_or(|at: DateTime<Utc>| at > lost_at + REPEAT_WINDOW) {
        return Ok(false);
    }
    // A personal token acts as its owner, and then authorship says nothing.
    let me = mirror.client.get("users/me").await?;
    let bot = text_at(&me, "/id").filter(|_| text_at(&me, "/type") == Some("bot"));
    let is_bot = |author| bot.is_some() && text_at(&page, author) == bot;
    if !(is_bot("/created_by/id") && is_bot("/last_edited_by/id")) {
        return Ok(false);
    }
    mirror.client.patch(&format!("pages/{page_id}"), &json!({"in_trash": true})).await?;
    tracing::info!(record = %item.record.id, "trashed the second row of a repeated create");
    Ok(true)
}
