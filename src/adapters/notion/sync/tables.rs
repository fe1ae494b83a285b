//! The tables that the store is bound to, kept in step with their columns in Notion.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::{discovery::Discovery, mirror::Mirror};
use crate::{
    adapters::notion::{
        api::NotionError,
        row::Row,
        schema::{Layout, Table},
    },
    domain::{formats::record_json::Defaults, notebook::NotebookId},
    ports::{StoreError, memory::MemoryPort},
};

/// `None` until the present settings have been bound.
pub async fn layout(mirror: &Mirror) -> Result<Option<Layout>, StoreError> {
    let binding = mirror.ledger.binding(&mirror.target.to_string()).await?;
    Ok(binding.and_then(|binding| serde_json::from_str(&binding.layout).ok()))
}

/// The table as it is now, if that differs from what was known.
pub async fn refresh(mirror: &Mirror, table: &Table) -> Result<Option<Table>, NotionError> {
    let (client, targets) = (&mirror.client, &mirror.target);
    let discovery = Discovery { client, language: table.language(), targets, earlier: None };
    let fresh = discovery.refresh(table).await?;
    if fresh == *table {
        return Ok(None);
    }
    for (field, id) in &table.columns {
        if fresh.columns.get(field) != Some(id) {
            mirror.ledger.note_column_replaced(field.setting()).await?;
        }
    }
    if let Some(mut layout) = layout(mirror).await? {
        let stored = layout.tables.iter_mut();
        for stored in stored.filter(|stored| stored.data_source == fresh.data_source) {
            stored.clone_from(&fresh);
        }
        bind(mirror, &layout).await?;
    }
    Ok(Some(fresh))
}

pub async fn bind(mirror: &Mirror, layout: &Layout) -> Result<(), StoreError> {
    let sources: Vec<&str> = layout.tables.iter().map(|table| &*table.data_source).collect();
    mirror.ledger.bind(&mirror.target.to_string(), &sources, &json!(layout).to_string()).await
}

/// Fails unless every table can be read. Call it before deleting, since every row of a database
/// that is unshared or in the trash looks deleted.
pub async fn ensure_all_answer(mirror: &Mirror, layout: &Layout) -> Result<(), NotionError> {
    for table in &layout.tables {
        refresh(mirror, table).await?;
    }
    Ok(())
}

/// The table by which these rows are to be read: a fresh one, if they show it to have changed.
pub async fn for_rows<'a>(
    mirror: &Mirror,
    table: &'a Table,
    pages: &[Value],
) -> Result<Cow<'a, Table>, NotionError> {
    let mut rows = pages.iter().filter_map(|page| Row::new(page, table));
    if !rows.any(|row| row.outdates_table()) {
        return Ok(Cow::Borrowed(table));
    }
    Ok(refresh(mirror, table).await?.map_or(Cow::Borrowed(table), Cow::Owned))
}

pub async fn defaults(mirror: &Mirror, table: &Table) -> Result<Defaults, StoreError> {
    let mut locale = mirror.locale;
    locale.configured.language.get_or_insert(table.language());
    let locale = locale.resolve(mirror.local.preferences(&NotebookId::owner()).await?, "", None);
    Ok(Defaults { zone: locale.zone, currency: locale.currency, now: mirror.clock.now() })
}
