//! Brings a row that exists to its record's latest state: read it, merge, and write only what we
//! have changed. Every step may be repeated.

use serde_json::{Value, json};
use strum::VariantArray;

use super::{
    body, deletion,
    fetch::{self, RowLocation},
    mirror::Mirror,
    reconcile::{self, SeenRow},
    tables,
};
use crate::adapters::{
    notion::{
        api::NotionError,
        row::{self, Row, differences, known_from, overlay},
        schema::{Field, Layout, Table},
    },
    sql::{SyncAction, TrackedRecord, Written},
};

pub async fn row(
    mirror: &Mirror,
    layout: &Layout,
    item: &TrackedRecord,
    page_id: &str,
) -> Result<(), NotionError> {
    let (id, path) = (&item.record.id, format!("pages/{page_id}"));
    let location = fetch::row(mirror, layout, page_id).await?;
    if matches!(location, RowLocation::Lost) && (item.is_deleted || item.may_be_trashed) {
        // A table that is no longer shared must not cost the record its row.
        tables::ensure_all_answer(mirror, layout).await?;
    }
    if item.is_deleted {
        // Committed first, so that an undo restores the row even if this answer is lost.
        mirror.ledger.set_trashed(id).await?;
        if matches!(location, RowLocation::Live(..)) {
            mirror.client.patch(&path, &json!({"in_trash": true})).await?;
        }
        return Ok(mirror.ledger.note_trashed(item).await?);
    }
    match location {
        RowLocation::Live(page, table) => {
            let version = reconcile::take_fetched(mirror, item, &page, table).await?;
            // After a further change in the chat, the merge is made again.
            match mirror.ledger.record(id).await?.filter(|it| Some(it.version) == version) {
                Some(merged) if merged.is_ahead() => {
                    write_changes(mirror, &merged, &page, table).await
                }
                _ => Ok(()),
            }
        }
        // The record stays ahead, so the row is read again once it is out of the trash.
        RowLocation::Trashed if item.may_be_trashed => {
            mirror.client.patch(&path, &json!({"in_trash": false})).await?;
            Ok(mirror.ledger.note_restored(id, mirror.clock.now()).await?)
        }
        RowLocation::Lost if item.may_be_trashed => Ok(mirror.ledger.forget_page(id).await?),
        _ if deletion::follow(mirror, layout, item).await? => Ok(()),
        _ => Ok(mirror.ledger.park(item, "its row has vanished from Notion").await?),
    }
}

/// `page` has just been merged into the record, and is its base.
async fn write_changes(
    mirror: &Mirror,
    item: &TrackedRecord,
    page: &Value,
    table: &Table,
) -> Result<(), NotionError> {
    let (Some(base), Some(page_id)) = (&item.base, &item.page_id) else {
        return Err(NotionError::Refused("its row cannot be read".to_owned()));
    };
    // The merge may have found that the columns have changed.
    let layout = tables::layout(mirror).await?;
    let table = layout.as_ref().and_then(|it| it.of_source(&table.data_source)).unwrap_or(table);
    let parts = differences(&item.record, base);
    let written_to = known_from(page).map(|known| known.columns);
    // `mishu data` will no longer tell which of the two cells is the newer.
    let is_split = Row::new(page, table).and_then(|row| row.with_first_line_edited()).is_some();
    let is_owed = |field: &Field| {
        // `mishu data` will name a column that has been replaced, so it must be filled.
        let is_new = (written_to.as_ref())
            .is_some_and(|columns| columns.get(field) != table.columns.get(field))
            // The user's own category may be one of several that mean the same to us.
            && (*field != Field::Category || Row::new(page, table).is_some_and(|it| it.is_blank(*field)));
        is_new
            || matches!(field, Field::Key | Field::Exact)
            || (is_split && matches!(field, Field::Title | Field::FullText))
            || parts.iter().any(|part| part.fields().contains(field))
    };
    let owed = Field::VARIANTS.iter().filter(|field| is_owed(field));
    let owed: Vec<&String> = owed.filter_map(|field| table.columns.get(field)).collect();
    let mut properties = row::properties(&item.record, table, mirror.locale("").await?.zone);
    if let Some(cells) = properties.as_object_mut() {
        cells.retain(|column, _| owed.contains(&column));
    }

    mirror.ledger.begin_update(&item.record).await?;
    let request = json!({"properties": properties});
    let reply = mirror.client.patch(&format!("pages/{page_id}"), &request).await?;
    // Anything else that is new in the reply is somebody's edit, and is left for the pull.
    let shown = SeenRow::new(&reply, table, tables::defaults(mirror, table).await?).record;
    let base = overlay(base, shown.as_ref().unwrap_or(&item.record), parts);
    let written = Written { page_id, base: &base, edit: body::own_edit(mirror, &reply) };
    Ok(mirror.ledger.mirrored(item, SyncAction::Updated, written, mirror.clock.now()).await?)
}
