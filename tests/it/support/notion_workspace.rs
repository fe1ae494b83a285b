//! The pages, databases and rows behind the fake Notion.

use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use serde_json::{Map, Value, json};
use uuid::Uuid;

use super::{
    http::Request,
    notion_rules::{Refusal, only_keys, option, plain, refuse, rich_text, stored},
};

pub const PAGE: &str = "1a2b3c4d-5e6f-8a7b-9c8d-0e1f2a3b4c5d";
pub const OTHER_PAGE: &str = "99999999-5e6f-8a7b-9c8d-0e1f2a3b4c5d";
/// Each page begins with this many paragraphs, so its databases are on the second page of blocks.
const PARAGRAPHS: usize = 100;

#[derive(Default)]
pub struct Workspace {
    pub databases: Vec<Database>,
    /// How long a new row stays out of queries.
    pub lag: Duration,
    /// How many rows one query can reach, if not 10,000.
    pub query_cap: Option<usize>,
}

pub struct Database {
    pub id: String,
    pub title: String,
    pub columns: Vec<Value>,
    pub rows: Vec<Row>,
    parent: String,
    source: String,
}

pub struct Row {
    pub created: DateTime<Utc>,
    pub in_trash: bool,
    id: String,
    saved: Instant,
    /// By column id.
    cells: Map<String, Value>,
}

impl Workspace {
    /// Of the rows that are not in the trash.
    pub fn titles(&self) -> Vec<String> {
        let rows = self.databases.iter().flat_map(|database| &database.rows);
        rows.filter(|row| !row.in_trash).map(|row| plain(&row.cells["title"])).collect()
    }

    pub fn add_database(
        &mut self,
        page: &str,
        title: &str,
        columns: &Value,
    ) -> Result<&mut Database, Refusal> {
        let (title, parent) = (title.to_owned(), page.to_owned());
        let mut database = Database {
            id: new_id(),
            source: new_id(),
            title,
            parent,
            columns: vec![],
            rows: vec![],
        };
        database.add_columns(columns)?;
        let titles = database.columns.iter().filter(|column| column["type"] == "title").count();
        refuse(titles != 1, "there must be one title column")?;
        self.databases.push(database);
        Ok(self.databases.last_mut().unwrap())
    }

    pub fn route(&mut self, request: &Request, body: &Value) -> Result<Value, Refusal> {
        let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        let path: Vec<&str> = path.split('/').skip(1).collect();
        let is_page = |id: &str| [PAGE, OTHER_PAGE].contains(&id);
        match (request.method.as_str(), path.as_slice()) {
            ("GET", ["v1", "databases", id]) if is_page(id) => {
                Err(Refusal::Conflicts(format!("{id} is a page, not a database")))
            }
            ("GET", ["v1", "databases", id]) => {
                let database = self.databases.iter().find(|database| database.id == *id);
                database.map(Database::summary).ok_or(Refusal::NotFound)
            }
            ("GET", ["v1", "pages", id]) if is_page(id) => {
                let parent = json!({"type": "workspace", "workspace": true});
                Ok(json!({"object": "page", "id": id, "parent": parent, "in_trash": false}))
            }
            ("GET", ["v1", "blocks", id, "children"]) if is_page(id) => self.children(id, query),
            ("GET", ["v1", "pages", id]) => {
                self.row(id).map(|(database, at)| database.page(&database.rows[at]))
            }
            ("GET", ["v1", "blocks", ..]) => Err(Refusal::NotFound),
            ("POST", ["v1", "databases"]) => {
                only_keys(body, &["parent", "title", "is_inline", "initial_data_source"])?;
                only_keys(&body["parent"], &["type", "page_id"])?;
                only_keys(&body["initial_data_source"], &["properties"])?;
                let page = body["parent"]["page_id"].as_str().filter(|id| is_page(id));
                let title = plain(&rich_text(&body["title"])?);
                let columns = &body["initial_data_source"]["properties"];
                Ok(self.add_database(page.ok_or(Refusal::NotFound)?, &title, columns)?.summary())
            }
            ("GET", ["v1", "data_sources", id]) => Ok(self.source(id)?.schema()),
            ("PATCH", ["v1", "data_sources", id]) => {
                only_keys(body, &["properties"])?;
                self.source(id)?.add_columns(&body["properties"])?;
                Ok(self.source(id)?.schema())
            }
            ("POST", ["v1", "data_sources", id, "query"]) => {
                let (lag, cap) = (self.lag, self.query_cap.unwrap_or(10_000));
                self.source(id)?.query(body, lag, cap)
            }
            ("POST", ["v1", "pages"]) => {
                only_keys(body, &["parent", "properties"])?;
                only_keys(&body["parent"], &["type", "data_source_id"])?;
                let database = self.source(body["parent"]["data_source_id"].as_str().unwrap())?;
                database.add_row(&body["properties"])?;
                Ok(database.page(database.rows.last().unwrap()))
            }
            ("PATCH", ["v1", "pages", id]) => {
                only_keys(body, &["properties", "in_trash"])?;
                let (database, at) = self.row(id)?;
                if database.rows[at].in_trash && *body != json!({"in_trash": false}) {
                    return Err(Refusal::Conflicts("Can't edit block that is archived.".into()));
                }
                if let Some(properties) = body.get("properties") {
                    let cells = database.cells(properties)?;
                    database.rows[at].cells.extend(cells);
                }
                database.rows[at].in_trash = body["in_trash"] == true;
                Ok(database.page(&database.rows[at]))
            }
            _ => Err(Refusal::Invalid("invalid_request_url".into())),
        }
    }

    fn row(&mut self, id: &str) -> Result<(&mut Database, usize), Refusal> {
        let found = self.databases.iter_mut().find_map(|database| {
            let at = database.rows.iter().position(|row| row.id == id)?;
            Some((database, at))
        });
        found.ok_or(Refusal::NotFound)
    }

    fn source(&mut self, id: &str) -> Result<&mut Database, Refusal> {
        self.databases.iter_mut().find(|database| database.source == id).ok_or(Refusal::NotFound)
    }

    fn children(&self, page: &str, query: &str) -> Result<Value, Refusal> {
        let paragraph = |_| json!({"object": "block", "id": new_id(), "type": "paragraph"});
        let databases = self.databases.iter().filter(|database| database.parent == page);
        let blocks = (0..PARAGRAPHS).map(paragraph).chain(databases.map(|database| {
            json!({"object": "block", "id": database.id, "type": "child_database",
                "child_database": {"title": database.title}})
        }));
        let mut pairs = url::form_urlencoded::parse(query.as_bytes());
        let cursor = pairs.find(|(key, _)| key == "start_cursor").map(|(_, cursor)| cursor);
        list(&blocks.collect::<Vec<_>>(), cursor.as_deref(), 100, Value::clone)
    }
}

impl Database {
    /// Takes `properties` as a request to create a row would hold them.
    pub fn add_row(&mut self, properties: &Value) -> Result<&mut Row, Refusal> {
        let cells = self.cells(properties)?;
        self.rows.push(Row {
            id: new_id(),
            created: Utc::now(),
            in_trash: false,
            saved: Instant::now(),
            cells,
        });
        Ok(self.rows.last_mut().unwrap())
    }

    /// The value of a row's cell, by the column's name.
    pub fn cell(&self, row: usize, name: &str) -> Value {
        let cell = &self.page(&self.rows[row])["properties"][name];
        cell[cell["type"].as_str().unwrap()].clone()
    }

    fn add_columns(&mut self, columns: &Value) -> Result<(), Refusal> {
        for (name, schema) in columns.as_object().unwrap() {
            refuse(self.column(name).is_ok(), "this would change an existing column")?;
            only_keys(
                schema,
                &["title", "rich_text", "select", "multi_select", "date", "number", "checkbox"],
            )?;
            let (kind, written) = schema.as_object().unwrap().iter().next().unwrap();
            only_keys(written, &["options", "format"])?;
            let mut config =
                if kind.ends_with("select") { json!({"options": []}) } else { written.clone() };
            for written in written["options"].as_array().into_iter().flatten() {
                option(&mut config, written)?;
            }
            let id = if kind == "title" {
                kind.clone()
            } else {
                format!("%3A{:x}", rand::random::<u32>())
            };
            self.columns.push(json!({"id": id, "name": name, "type": kind, kind: config}));
        }
        Ok(())
    }

    fn column(&mut self, key: &str) -> Result<&mut Value, Refusal> {
        let column =
            self.columns.iter_mut().find(|column| column["id"] == key || column["name"] == key);
        column.ok_or_else(|| Refusal::Conflicts(format!("{key} is not a property that exists")))
    }

    fn cells(&mut self, properties: &Value) -> Result<Map<String, Value>, Refusal> {
        let store = |(key, written): (&String, &Value)| {
            let column = self.column(key)?;
            Ok((column["id"].as_str().unwrap().to_owned(), stored(column, written)?))
        };
        properties.as_object().unwrap().iter().map(store).collect()
    }

    fn query(&mut self, body: &Value, lag: Duration, cap: usize) -> Result<Value, Refusal> {
        only_keys(body, &["filter", "sorts", "page_size", "start_cursor"])?;
        let filter = &body["filter"];
        let mut equals = None;
        if let Some(property) = filter["property"].as_str() {
            only_keys(filter, &["property", "rich_text"])?;
            only_keys(&filter["rich_text"], &["equals"])?;
            equals = Some(self.column(property)?["id"].as_str().unwrap().to_owned());
        } else if body.get("filter").is_some() {
            only_keys(filter, &["timestamp", "created_time"])?;
            only_keys(&filter["created_time"], &["on_or_after"])?;
        }
        let since = filter["created_time"]["on_or_after"].as_str().unwrap_or_default();
        let matches = |row: &&Row| {
            let text = |id: &String| row.cells.get(id).map(plain).unwrap_or_default();
            !row.in_trash
                && row.saved.elapsed() >= lag
                && row.created_time().as_str() >= since
                && equals.as_ref().is_none_or(|id| filter["rich_text"]["equals"] == text(id))
        };
        let mut rows: Vec<&Row> = self.rows.iter().filter(matches).collect();
        rows.sort_by_key(|row| row.created_time());
        if body["sorts"][0]["direction"] != "ascending" {
            rows.reverse();
        }
        let is_capped = rows.len() > cap;
        rows.truncate(cap);
        let size = body["page_size"].as_u64().unwrap_or(100).try_into().unwrap();
        let mut answer = list(&rows, body["start_cursor"].as_str(), size, |row| self.page(row))?;
        if is_capped {
            answer["request_status"] = json!({"type": "incomplete"});
        }
        Ok(answer)
    }

    fn summary(&self) -> Value {
        json!({"object": "database", "id": self.id, "in_trash": false,
            "data_sources": [{"id": self.source, "name": self.title}]})
    }

    fn schema(&self) -> Value {
        let columns = self.columns.iter();
        let columns: Value =
            columns.map(|column| (column["name"].as_str().unwrap(), column.clone())).collect();
        json!({"object": "data_source", "id": self.source, "in_trash": false, "properties": columns})
    }

    fn page(&self, row: &Row) -> Value {
        let cell = |column: &Value| {
            let [id, name, kind] = ["id", "name", "type"].map(|key| column[key].as_str().unwrap());
            let is_list = ["title", "rich_text", "multi_select"].contains(&kind);
            let value = row.cells.get(id).cloned().or(is_list.then(|| json!([])));
            (name.to_owned(), json!({"id": id, "type": kind, kind: value}))
        };
        json!({"object": "page", "id": row.id, "created_time": row.created_time(),
            "in_trash": row.in_trash,
            "parent": {"type": "data_source_id", "data_source_id": self.source},
            "properties": self.columns.iter().map(cell).collect::<Value>()})
    }
}

impl Row {
    fn created_time(&self) -> String {
        self.created.format("%Y-%m-%dT%H:%M:00.000Z").to_string()
    }
}

fn list<T>(
    all: &[T],
    cursor: Option<&str>,
    size: usize,
    show: impl Fn(&T) -> Value,
) -> Result<Value, Refusal> {
    refuse(!(1..=100).contains(&size), "page_size must be 1 to 100")?;
    let start = cursor.map_or(0, |cursor| cursor.strip_prefix("s:").unwrap().parse().unwrap());
    let results: Vec<Value> = all.iter().skip(start).take(size).map(show).collect();
    let next = (start + size < all.len()).then(|| format!("s:{}", start + size));
    Ok(
        json!({"object": "list", "results": results, "has_more": next.is_some(), "next_cursor": next}),
    )
}

fn new_id() -> String {
    Uuid::new_v4().to_string()
}
