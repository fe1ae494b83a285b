//! Reads a row by its id. Unlike a query, this always shows its latest state.

use serde_json::Value;

use super::mirror::Mirror;
use crate::adapters::notion::{
    api::{NotionError, NotionId, is_trashed, text_at},
    schema::{Layout, Table},
};

pub enum RowLocation<'a> {
    Live(Value, &'a Table),
    Trashed,
    /// Purged, archived, moved to another place, or no longer shared.
    Lost,
}

pub async fn row<'a>(
    mirror: &Mirror,
    layout: &'a Layout,
    page_id: &str,
) -> Result<RowLocation<'a>, NotionError> {
    let page = match mirror.client.get(&format!("pages/{page_id}")).await {
        Err(NotionError::NotFound) => return Ok(RowLocation::Lost),
        page => page?,
    };
    if is_trashed(&page) {
        return Ok(RowLocation::Trashed);
    }
    if page.get("parent").is_none() || page.get("properties").is_none() {
        return Err(NotionError::lacks("the row"));
    }
    let source = text_at(&page, "/parent/data_source_id").map(NotionId::parse);
    let table = source.and_then(|source| layout.of_source(&source.ok()?.to_string()));
    let table = table.filter(|_| page.get("is_archived") != Some(&Value::Bool(true)));
    Ok(table.map_or(RowLocation::Lost, |table| RowLocation::Live(page, table)))
}
