//! Finds the table that a link stands for, or makes it.

use serde_json::{Map, Value, json};
use strum::VariantArray;
use url::form_urlencoded::byte_serialize;

use crate::{
    adapters::notion::{
        api::{Client, Listing, NotionError, NotionId, is_trashed, items_at, rich_text, text_at},
        row::known_from,
        schema::{
            Column, Field, Layout, Schema, Table, TableHints, Target, Targets, database_name,
        },
    },
    domain::text::language::Language,
};

/// Blocks that a database may have been dragged into. Sub-pages are not searched.
/// The panes of a `tab` are paragraphs.
const CONTAINERS: [&str; 11] = [
    "column_list",
    "column",
    "toggle",
    "callout",
    "heading_1",
    "heading_2",
    "heading_3",
    "heading_4",
    "synced_block",
    "tab",
    "paragraph",
];

pub struct Discovery<'a> {
    pub client: &'a Client,
    /// For the columns that have to be made.
    pub language: Language,
    pub targets: &'a Targets,
    /// What the store was bound to under other settings.
    pub earlier: Option<&'a Layout>,
}

/// A data source as it was found, perhaps without some of our columns.
pub struct Candidate {
    pub table: Table,
    pub schema: Value,
}

impl Discovery<'_> {
    /// `None` if the link is a page that holds no database of ours but those in `found`.
    pub async fn find(
        &self,
        target: &Target,
        found: &Layout,
    ) -> Result<Option<Table>, NotionError> {
        match self.look(target, found).await? {
            Some(candidate) => self.complete(candidate).await.map(Some),
            None => Ok(None),
        }
    }

    /// Like [`Self::find`], but does not add the missing columns.
    pub async fn look(
        &self,
        target: &Target,
        found: &Layout,
    ) -> Result<Option<Candidate>, NotionError> {
        let link = target.link.id;
        let candidate = if let Some(database) = self.object("databases", link).await? {
            Some(self.source_meant(target, self.sources_of(&database).await?).await?)
        } else if let Some(page) = self.object("pages", link).await? {
            self.ours_at(link, &page, found).await?
        } else {
            match self.inspect(&link.to_string()).await {
                Err(NotionError::Refused(_)) => return Err(NotionError::LinkedView),
                source => Some(source?),
            }
        };
        let Some(Candidate { mut table, schema }) = candidate else { return Ok(None) };
        let mut asked = target.asked.clone();
        if let Some(same) = found.of_source(&table.data_source) {
            asked.extend(same.known().asked);
            table = same.clone();
        }
        Ok(Some(Candidate { table: table.apply_column_names(&asked, &schema)?, schema }))
    }

    /// Creates the database on the target's page and returns its id.
    pub async fn create(&self, target: &Target) -> Result<NotionId, NotionError> {
        let column = |field: &Field| {
            let name = target.asked.get(field).cloned();
            (name.unwrap_or_else(|| field.name(self.language)), field.schema(self.language))
        };
        let properties: Map<String, Value> = Field::VARIANTS.iter().map(column).collect();
        if properties.len() < Field::VARIANTS.len() {
            return Err(NotionError::Mapping(
                "a field is given the name of another's column".into(),
            ));
        }
        let request = json!({
            "parent": {"type": "page_id", "page_id": target.link.id.to_string()},
            "title": rich_text(&database_name(self.language)),
            "initial_data_source": {"properties": properties},
        });
        let database = self.client.post("databases", &request).await?;
        NotionId::of(&database).ok_or_else(|| NotionError::lacks("an id"))
    }

    /// Reads the schema again, and replaces any column that was deleted or given another type.
    pub async fn refresh(&self, table: &Table) -> Result<Table, NotionError> {
        let schema = self.schema(&table.data_source).await?;
        self.complete(Candidate { table: table.reread(&schema), schema }).await
    }

    /// Of a database's data sources: the one in use, that of the link's view, one that holds the
    /// target's kind, or else the first.
    async fn source_meant(
        &self,
        target: &Target,
        sources: Vec<Candidate>,
    ) -> Result<Candidate, NotionError> {
        let mut shown = None;
        if let Some(view) = target.link.view.filter(|_| sources.len() > 1) {
            let view = self.object("views", view).await?.unwrap_or_default();
            shown = text_at(&view, "/data_source_id").map(str::to_owned);
        }
        // With several links to one database, several of its sources are ours.
        let is_shared = self.targets.count_at(target.link.id) > 1;
        let best = sources.into_iter().min_by_key(|Candidate { table, .. }| {
            let is_shown = shown.as_ref() == Some(&table.data_source);
            let fits = table.usual_kind().is_some_and(|kind| target.kinds.contains(&kind));
            (!is_shared && !table.is_ours(), !is_shown, !fits, !table.is_ours())
        });
        best.ok_or(NotionError::LinkedView)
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

    /// Our table if the page is one of its rows, or holds it. The page may also hold the user's
    /// own tables, which have our columns too once a setting has named them.
    async fn ours_at(
        &self,
        id: NotionId,
        page: &Value,
        found: &Layout,
    ) -> Result<Option<Candidate>, NotionError> {
        if let Some(source) = text_at(page, "/parent/data_source_id") {
            match self.inspect(source).await {
                Ok(source) if source.table.is_ours() => return Ok(Some(source)),
                Ok(_) | Err(NotionError::NotFound) => {}
                Err(error) => return Err(error),
            }
        }
        let mut adopted = None;
        for (id, title) in self.databases_in(id).await? {
            let has_our_name =
                Language::VARIANTS.iter().any(|language| database_name(*language) == title);
            let database = match self.client.get(&format!("databases/{id}")).await {
                Ok(database) if is_trashed(&database) => continue,
                // A linked view cannot be read, but nor can anything during some outages.
                Err(NotionError::Refused(_) | NotionError::NotFound) if !has_our_name => continue,
                database => database?,
            };
            for source in self.sources_of(&database).await? {
                if !source.table.is_ours() || found.of_source(&source.table.data_source).is_some() {
                    continue;
                }
                if has_our_name || source.table.usual_kind().is_none() {
                    return Ok(Some(source));
                }
                adopted.get_or_insert(source);
            }
        }
        Ok(adopted)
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
            match self.inspect(&id.to_string()).await {
                Err(NotionError::Trashed) => {}
                source => sources.push(source?),
            }
        }
        Ok(sources)
    }

    async fn schema(&self, source: &str) -> Result<Value, NotionError> {
        let schema = self.client.get(&format!("data_sources/{source}")).await?;
        if is_trashed(&schema) {
            return Err(NotionError::Trashed);
        }
        let has_title = Schema::new(&schema).of_type("title").next().is_some();
        if has_title { Ok(schema) } else { Err(NotionError::lacks("the columns")) }
    }

    async fn inspect(&self, source: &str) -> Result<Candidate, NotionError> {
        let schema = self.schema(source).await?;
        if let Some(table) = self.earlier.and_then(|layout| layout.of_source(source)) {
            return Ok(Candidate { table: table.reread(&schema), schema });
        }
        let mut table = Table::read(source, &schema, &TableHints::default(), self.language);
        let is_as_made = table.is_complete()
            && Schema::new(&schema).columns.len() == table.columns.len()
            && table.columns.keys().all(|f| f.language_of(&table.column_name(*f)).is_some());
        if is_as_made {
            table.forget_usual_kind();
        } else if let Some(known) = self.known_from_rows(&table, &schema).await? {
            table = Table::read(source, &schema, &known, self.language);
        }
        Ok(Candidate { table, schema })
    }

    /// Columns may have been renamed or added, and then only a row of ours can tell which is which.
    async fn known_from_rows(
        &self,
        table: &Table,
        schema: &Value,
    ) -> Result<Option<TableHints>, NotionError> {
        let holds_data = |column: Column| json!({"property": column.id, "rich_text": {"contains": "captured_at"}});
        let filters: Vec<Value> =
            Schema::new(schema).of_type("rich_text").map(holds_data).take(100).collect();
        if filters.is_empty() {
            return Ok(None);
        }
        let newest = json!([{"timestamp": "created_time", "direction": "descending"}]);
        let request = json!({"sorts": newest, "page_size": 10});
        let rows = self.client.query(&table.data_source, &request).await?;
        let known = rows.results.iter().find_map(known_from);
        if known.is_some() || rows.next_cursor.is_none() {
            return Ok(known);
        }
        // The newest rows were all typed in Notion.
        let request = json!({"filter": {"or": filters}, "sorts": newest, "page_size": 10});
        match self.client.query(&table.data_source, &request).await {
            Err(NotionError::Refused(_)) => Ok(None),
            rows => Ok(rows?.results.iter().find_map(known_from)),
        }
    }

    async fn complete(&self, Candidate { table, schema }: Candidate) -> Result<Table, NotionError> {
        if table.is_complete() {
            return Ok(table);
        }
        let missing = table.missing_columns(&schema);
        tracing::info!(count = missing.len(), "adding columns to the Notion database");
        let path = format!("data_sources/{}", table.data_source);
        let schema = self.client.patch(&path, &json!({"properties": missing})).await?;
        let table = table.reread(&schema);
        if table.is_complete() { Ok(table) } else { Err(NotionError::lacks("the new columns")) }
    }
}
