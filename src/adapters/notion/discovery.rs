//! Finds the table that a link stands for, or makes it.

use serde_json::{Map, Value, json};
use strum::VariantArray;
use url::form_urlencoded::byte_serialize;

use super::{
    cell::rich_text,
    client::{Client, Listing, items_at, text_at},
    error::NotionError,
    field::{Field, database_name},
    link::NotionId,
    row::columns_named_in,
    table::{Columns, Table},
};
use crate::domain::language::Language;

/// Blocks that a database may have been dragged into. Sub-pages are not searched.
const CONTAINERS: [&str; 7] =
    ["column_list", "column", "toggle", "callout", "heading_1", "heading_2", "heading_3"];

pub struct Discovery<'a> {
    pub client: &'a Client,
    /// For the columns that have to be made.
    pub language: Language,
}

/// A data source as it was found, perhaps without some of our columns.
struct Candidate {
    table: Table,
    schema: Value,
}

impl Discovery<'_> {
    /// `None` if the link is a page that holds no database of ours.
    pub async fn find(&self, link: NotionId) -> Result<Option<Table>, NotionError> {
        let found = if let Some(database) = self.object("databases", link).await? {
            let mut sources = self.sources_of(&database).await?;
            // The sort is stable, so without one of ours the first is taken.
            sources.sort_by_key(|source| !source.table.is_ours());
            Some(sources.into_iter().next().ok_or(NotionError::LinkedView)?)
        } else if let Some(page) = self.object("pages", link).await? {
            self.ours_at(link, &page).await?
        } else {
            match self.inspect(&link.to_string(), &Columns::new()).await {
                Err(NotionError::Refused(_)) => return Err(NotionError::LinkedView),
                source => Some(source?),
            }
        };
        match found {
            Some(candidate) => self.complete(candidate).await.map(Some),
            None => Ok(None),
        }
    }

    /// Creates the database and returns its id.
    pub async fn create(&self, page: NotionId) -> Result<NotionId, NotionError> {
        let column = |field: &Field| (field.name(self.language), field.schema(self.language));
        let properties: Map<String, Value> = Field::VARIANTS.iter().map(column).collect();
        let request = json!({
            "parent": {"type": "page_id", "page_id": page.to_string()},
            "title": rich_text(&database_name(self.language)),
            "initial_data_source": {"properties": properties},
        });
        let database = self.client.post("databases", &request).await?;
        NotionId::of(&database).ok_or_else(|| NotionError::lacks("an id"))
    }

    /// Reads the schema again, and replaces any column that was deleted or given another type.
    pub async fn refresh(&self, table: &Table) -> Result<Table, NotionError> {
        self.complete(self.inspect(&table.data_source, &table.columns).await?).await
    }

    /// `None` if the id is not of this kind, or is not shared.
    async fn object(&self, kind: &str, id: NotionId) -> Result<Option<Value>, NotionError> {
        match self.client.get(&format!("{kind}/{id}")).await {
            Ok(object) if is_trashed(&object) => Err(NotionError::Trashed),
            Ok(object) => Ok(Some(object)),
            Err(NotionError::Refused(_) | NotionError::NotFound) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Our table if the page is one of its rows, or holds it.
    async fn ours_at(&self, id: NotionId, page: &Value) -> Result<Option<Candidate>, NotionError> {
        if let Some(source) = text_at(page, "/parent/data_source_id") {
            match self.inspect(source, &Columns::new()).await {
                Ok(source) if source.table.is_ours() => return Ok(Some(source)),
                Ok(_) | Err(NotionError::NotFound) => {}
                Err(error) => return Err(error),
            }
        }
        for (id, title) in self.databases_in(id).await? {
            let has_our_name =
                Language::VARIANTS.iter().any(|tongue| database_name(*tongue) == title);
            let database = match self.client.get(&format!("databases/{id}")).await {
                Ok(database) if is_trashed(&database) => continue,
                // A linked view cannot be read, but nor can anything during some outages.
                Err(NotionError::Refused(_) | NotionError::NotFound) if !has_our_name => continue,
                database => database?,
            };
            let sources = self.sources_of(&database).await?;
            if let Some(ours) = sources.into_iter().find(|source| source.table.is_ours()) {
                return Ok(Some(ours));
            }
        }
        Ok(None)
    }

    /// The ids and titles of the databases on a page.
    async fn databases_in(&self, page: NotionId) -> Result<Vec<(NotionId, String)>, NotionError> {
        let mut databases = Vec::new();
        let mut unread = vec![(page, String::new())];
        while let Some((parent, cursor)) = unread.pop() {
            let path = format!("blocks/{parent}/children?page_size=100{cursor}");
            let children = Listing::read(self.client.get(&path).await?)?;
            for block in &children.results {
                let has_children = block.get("has_children") == Some(&Value::Bool(true));
                match (text_at(block, "/type"), NotionId::of(block)) {
                    (Some("child_database"), Some(id)) => {
                        let title = text_at(block, "/child_database/title").unwrap_or_default();
                        databases.push((id, title.to_owned()));
                    }
                    (Some(kind), Some(id)) if has_children && CONTAINERS.contains(&kind) => {
                        unread.push((id, String::new()));
                    }
                    _ => {}
                }
            }
            if let Some(cursor) = children.next_cursor {
                let cursor: String = byte_serialize(cursor.as_bytes()).collect();
                unread.push((parent, format!("&start_cursor={cursor}")));
            }
        }
        Ok(databases)
    }

    async fn sources_of(&self, database: &Value) -> Result<Vec<Candidate>, NotionError> {
        let mut sources = Vec::new();
        for id in items_at(database, "/data_sources").iter().filter_map(NotionId::of) {
            match self.inspect(&id.to_string(), &Columns::new()).await {
                Err(NotionError::Trashed) => {}
                source => sources.push(source?),
            }
        }
        Ok(sources)
    }

    async fn inspect(&self, source: &str, known: &Columns) -> Result<Candidate, NotionError> {
        let schema = self.client.get(&format!("data_sources/{source}")).await?;
        if is_trashed(&schema) {
            return Err(NotionError::Trashed);
        }
        let mut table = Table::read(source, &schema, known, self.language);
        if !table.columns.contains_key(&Field::Title) {
            return Err(NotionError::lacks("the columns"));
        }
        if known.is_empty() && !table.is_complete() {
            // The columns may have been renamed, and then only the rows can tell.
            let newest = json!([{"timestamp": "created_time", "direction": "descending"}]);
            let request = json!({"sorts": newest, "page_size": 10});
            let rows = self.client.query(source, &request).await?.results;
            if let Some(known) = rows.iter().find_map(columns_named_in) {
                table = Table::read(source, &schema, &known, self.language);
            }
        }
        Ok(Candidate { table, schema })
    }

    async fn complete(&self, Candidate { table, schema }: Candidate) -> Result<Table, NotionError> {
        if table.is_complete() {
            return Ok(table);
        }
        let missing = table.missing_columns(&schema);
        tracing::info!(count = missing.len(), "adding columns to the Notion database");
        let path = format!("data_sources/{}", table.data_source);
        let schema = self.client.patch(&path, &json!({"properties": missing})).await?;
        let table = Table::read(&table.data_source, &schema, &table.columns, table.language());
        if table.is_complete() { Ok(table) } else { Err(NotionError::lacks("the new columns")) }
    }
}

pub fn is_trashed(object: &Value) -> bool {
    object.get("in_trash") == Some(&Value::Bool(true))
}
