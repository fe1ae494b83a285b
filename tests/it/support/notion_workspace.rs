//! The pages, databases and rows behind the fake Notion.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use chrono::{DateTime, Utc};
use serde_json::{Map, Value, json};
use uuid::Uuid;

use super::{
    notion_columns::shown,
    notion_rules::{Refusal, plain, refuse, stored},
};

pub const PAGE: &str = "1a2b3c4d-5e6f-8a7b-9c8d-0e1f2a3b4c5d";
pub const OTHER_PAGE: &str = "99999999-5e6f-8a7b-9c8d-0e1f2a3b4c5d";
pub const BOT: &str = "b0b0b0b0-5e6f-8a7b-9c8d-0e1f2a3b4c5d";
const PERSON: &str = "aaaaaaaa-5e6f-8a7b-9c8d-0e1f2a3b4c5d";

#[derive(Default)]
pub struct Workspace {
    pub databases: Vec<Database>,
    /// How long queries go on showing a row as it was before a write.
    pub lag: Duration,
    /// How many rows one query can reach, if not 10,000.
    pub query_cap: Option<usize>,
    /// Creates get 403, and edits still work.
    pub is_out_of_blocks: bool,
    /// By id, each with its content type.
    pub(super) uploads: HashMap<String, (String, Option<Vec<u8>>)>,
    /// Each with its page.
    pub(super) added_blocks: Vec<(String, Value)>,
    /// The ids of the blocks that hold others.
    pub(super) containers: Vec<String>,
}

/// One data source. A database with two of them is two of these with the same `id`.
pub struct Database {
    pub id: String,
    pub source: String,
    /// The id of a view of this data source.
    pub view: String,
    pub parent: String,
    pub title: String,
    pub columns: Vec<Value>,
    pub rows: Vec<Row>,
    /// If not, it and its rows give 404.
    pub is_shared: bool,
}

#[derive(Clone)]
pub struct Row {
    pub id: String,
    pub created: DateTime<Utc>,
    pub edited: DateTime<Utc>,
    pub in_trash: bool,
    /// Its paragraphs, one a line.
    pub body: String,
    /// By column id.
    pub cells: Map<String, Value>,
    pub(super) created_by: &'static str,
    pub(super) edited_by: &'static str,
    saved: Instant,
    before: Option<Box<Row>>,
}

impl Workspace {
    /// Of the rows that are not in the trash.
    pub fn titles(&self) -> Vec<String> {
        let rows = self.databases.iter().flat_map(|database| &database.rows);
        rows.filter(|row| !row.in_trash).map(Row::title).collect()
    }

    /// Adds a block that holds others, such as a toggle, and returns its id.
    pub fn add_container(&mut self, parent: &str, kind: &str) -> String {
        let id = new_id();
        let block =
            json!({"object": "block", "id": id, "type": kind, "has_children": true, kind: {}});
        self.added_blocks.push((parent.to_owned(), block));
        self.containers.push(id.clone());
        id
    }

    pub fn add_database(
        &mut self,
        page: &str,
        title: &str,
        columns: &Value,
    ) -> Result<&mut Database, Refusal> {
        let mut database = Database {
            id: new_id(),
            source: new_id(),
            view: new_id(),
            title: title.to_owned(),
            parent: page.to_owned(),
            columns: vec![],
            rows: vec![],
            is_shared: true,
        };
        database.add_columns(columns)?;
        let titles = database.columns.iter().filter(|column| column["type"] == "title").count();
        refuse(titles != 1, "there must be one title column")?;
        self.databases.push(database);
        Ok(self.databases.last_mut().unwrap())
    }
}

impl Database {
    /// Takes `properties` as a request to create a row would hold them.
    pub fn add_row(&mut self, properties: &Value) -> Result<&mut Row, Refusal> {
        let cells = self.cells(properties)?;
        self.rows.push(Row::new(cells));
        Ok(self.rows.last_mut().unwrap())
    }

    /// The value of a row's cell, by the column's name.
    pub fn cell(&self, row: usize, name: &str) -> Value {
        let column = self.columns.iter().find(|column| column["name"] == name);
        self.rows[row].cell(column.unwrap_or_else(|| panic!("no column is named {name}")))
    }

    pub(super) fn cells(&mut self, properties: &Value) -> Result<Map<String, Value>, Refusal> {
        let store = |(key, written): (&String, &Value)| {
            let column = self.column(key)?;
            Ok((column["id"].as_str().unwrap().to_owned(), stored(column, written)?))
        };
        properties.as_object().unwrap().iter().map(store).collect()
    }

    pub(super) fn page(&self, row: &Row) -> Value {
        let cell = |column: &Value| {
            let [id, name, kind] = ["id", "name", "type"].map(|key| column[key].as_str().unwrap());
            (name.to_owned(), json!({"id": id, "type": kind, kind: row.cell(column)}))
        };
        let minute = |time: DateTime<Utc>| time.format("%Y-%m-%dT%H:%M:00.000Z").to_string();
        json!({"object": "page", "id": row.id,
            "created_time": minute(row.created), "last_edited_time": minute(row.edited),
            "created_by": {"object": "user", "id": row.created_by},
            "last_edited_by": {"object": "user", "id": row.edited_by},
            "in_trash": row.in_trash, "is_archived": false,
            "url": format!("https://app.notion.com/p/{}", row.id.replace('-', "")),
            "parent": {"type": "data_source_id", "data_source_id": self.source,
                "database_id": self.id},
            "properties": self.columns.iter().map(cell).collect::<Value>()})
    }
}

impl Row {
    pub(super) fn new(cells: Map<String, Value>) -> Self {
        Self {
            id: new_id(),
            created: Utc::now(),
            edited: Utc::now(),
            in_trash: false,
            body: String::new(),
            cells,
            created_by: PERSON,
            edited_by: PERSON,
            saved: Instant::now(),
            before: None,
        }
    }

    pub fn title(&self) -> String {
        self.cells.get("title").map(plain).unwrap_or_default()
    }

    pub(super) fn cell(&self, column: &Value) -> Value {
        shown(column, self.cells.get(column["id"].as_str().unwrap()))
    }

    /// Begins a person's edit, and keeps the old state for queries that lag.
    pub(super) fn touch(&mut self) -> &mut Self {
        let earlier = self.before.take();
        self.before = Some(Box::new(Self { before: earlier, ..self.clone() }));
        (self.saved, self.edited, self.edited_by) = (Instant::now(), Utc::now(), PERSON);
        self
    }

    /// `None` if it did not exist yet.
    pub(super) fn as_of(&self, ago: Duration) -> Option<&Self> {
        if self.saved.elapsed() >= ago { Some(self) } else { self.before.as_ref()?.as_of(ago) }
    }
}

pub(super) fn new_id() -> String {
    Uuid::new_v4().to_string()
}
