//! The endpoints of the fake Notion.

use serde_json::{Value, json};
use uuid::Uuid;

use super::{
    http::Request,
    notion_files::FILE_LIMIT,
    notion_query::list,
    notion_rules::{Refusal, only_keys, plain, refuse, rich_text},
    notion_workspace::{BOT, Database, OTHER_PAGE, PAGE, Workspace, new_id},
};

/// Each page begins with this many paragraphs, so its databases are on the second page of blocks.
const PARAGRAPHS: usize = 100;

impl Workspace {
    pub(super) fn route(&mut self, request: &Request, body: &Value) -> Result<Value, Refusal> {
        let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        let path: Vec<String> = path.split('/').skip(1).map(dashed).collect();
        let path: Vec<&str> = path.iter().map(String::as_str).collect();
        let is_create = matches!(path[..], ["v1", "pages" | "databases"]);
        match (request.method.as_str(), path.as_slice()) {
            ("POST", _) if is_create && self.is_out_of_blocks => Err(Refusal::OutOfBlocks),
            ("GET", ["v1", "users", "me"]) => {
                Ok(json!({"object": "user", "id": BOT, "type": "bot", "name": "mishu",
                    "bot": {"workspace_name": "Home",
                        "workspace_limits": {"max_file_upload_size_in_bytes": FILE_LIMIT}}}))
            }
            ("GET", ["v1", "databases", id]) if is_page(id) || self.shared_row(id).is_ok() => {
                Err(Refusal::Conflicts(format!("{id} is a page, not a database")))
            }
            ("GET", ["v1", "databases", id]) => self.summary(id),
            ("GET", ["v1", "views", id]) => {
                let database = self.shared(|database| database.view == *id)?;
                Ok(json!({"object": "view", "id": id, "data_source_id": database.source}))
            }
            ("GET", ["v1", "pages", id]) if is_page(id) => {
                let parent = json!({"type": "workspace", "workspace": true});
                Ok(json!({"object": "page", "id": id, "parent": parent, "in_trash": false}))
            }
            ("GET", ["v1", "pages", id]) => {
                self.shared_row(id).map(|(database, at)| database.page(&database.rows[at]))
            }
            ("GET", ["v1", "pages", id, "markdown"]) => {
                let (database, at) = self.shared_row(id)?;
                Ok(json!({"object": "page_markdown", "id": id, "markdown": database.rows[at].body,
                    "truncated": false, "unknown_block_ids": []}))
            }
            ("GET", ["v1", "blocks", id, "children"]) => self.children(id, query),
            ("PATCH", ["v1", "blocks", id, "children"]) => {
                self.shared_row(id)?;
                self.append_blocks(id, body)
            }
            ("POST", ["v1", "file_uploads"]) => self.open_upload(body),
            ("POST", ["v1", "file_uploads", id, "send"]) => self.send_upload(id, request),
            ("GET", ["v1", "blocks", ..]) => Err(Refusal::NotFound),
            ("POST", ["v1", "databases"]) => self.create_database(body),
            ("GET", ["v1", "data_sources", id]) => Ok(self.source(id)?.schema()),
            ("PATCH", ["v1", "data_sources", id]) => {
                only_keys(body, &["properties"])?;
                self.source(id)?.add_columns(&body["properties"])?;
                Ok(self.source(id)?.schema())
            }
            ("POST", ["v1", "data_sources", id, "query"]) => {
                let (lag, cap) = (self.lag, self.query_cap.unwrap_or(10_000));
                let database = self.source(id)?;
                let mut answer = database.query(body, lag, cap)?;
                database.filter_properties(&mut answer, query)?;
                Ok(answer)
            }
            ("POST", ["v1", "pages"]) => {
                only_keys(body, &["parent", "properties"])?;
                only_keys(&body["parent"], &["type", "data_source_id"])?;
                let database = self.source(body["parent"]["data_source_id"].as_str().unwrap())?;
                let row = database.add_row(&body["properties"])?;
                (row.created_by, row.edited_by) = (BOT, BOT);
                Ok(database.page(database.rows.last().unwrap()))
            }
            ("PATCH", ["v1", "pages", id]) => self.update_row(id, body),
            _ => Err(Refusal::Invalid("invalid_request_url".into())),
        }
    }

    fn create_database(&mut self, body: &Value) -> Result<Value, Refusal> {
        only_keys(body, &["parent", "title", "is_inline", "initial_data_source"])?;
        only_keys(&body["parent"], &["type", "page_id"])?;
        only_keys(&body["initial_data_source"], &["properties"])?;
        let page = body["parent"]["page_id"].as_str().filter(|id| is_page(id));
        let title = plain(&rich_text(&body["title"])?);
        let columns = &body["initial_data_source"]["properties"];
        let id = self.add_database(page.ok_or(Refusal::NotFound)?, &title, columns)?.id.clone();
        self.summary(&id)
    }

    fn update_row(&mut self, id: &str, body: &Value) -> Result<Value, Refusal> {
        only_keys(body, &["properties", "in_trash"])?;
        let (database, at) = self.shared_row(id)?;
        if database.rows[at].in_trash && *body != json!({"in_trash": false}) {
            return Err(Refusal::Conflicts("Can't edit block that is archived.".into()));
        }
        let cells = body.get("properties").map(|cells| database.cells(cells)).transpose()?;
        let row = database.rows[at].touch();
        row.cells.extend(cells.unwrap_or_default());
        (row.in_trash, row.edited_by) = (body["in_trash"] == true, BOT);
        Ok(database.page(&database.rows[at]))
    }

    fn shared(&mut self, is_it: impl Fn(&Database) -> bool) -> Result<&mut Database, Refusal> {
        let mut databases = self.databases.iter_mut();
        databases.find(|database| database.is_shared && is_it(database)).ok_or(Refusal::NotFound)
    }

    fn shared_row(&mut self, id: &str) -> Result<(&mut Database, usize), Refusal> {
        let place = |database: &Database| database.rows.iter().position(|row| row.id == id);
        let database = self.shared(|database| place(database).is_some())?;
        let at = place(database).unwrap();
        Ok((database, at))
    }

    fn source(&mut self, id: &str) -> Result<&mut Database, Refusal> {
        self.shared(|database| database.source == dashed(id))
    }

    fn summary(&mut self, id: &str) -> Result<Value, Refusal> {
        let title = text(&self.shared(|database| database.id == id)?.title);
        let sources = self.databases.iter().filter(|database| database.id == id);
        let sources: Value =
            sources.map(|source| json!({"id": source.source, "name": source.title})).collect();
        Ok(json!({"object": "database", "id": id, "title": title, "in_trash": false,
            "data_sources": sources}))
    }

    fn children(&mut self, id: &str, query: &str) -> Result<Value, Refusal> {
        let paragraph = |words: &str| {
            json!({"object": "block", "id": new_id(), "type": "paragraph", "has_children": false,
                "paragraph": {"rich_text": text(words)}})
        };
        let holds_blocks = is_page(id) || self.containers.iter().any(|it| it == id);
        let mut blocks: Vec<Value> = if holds_blocks {
            let databases = self.databases.iter().filter(|database| database.parent == id);
            let databases = databases.map(|database| {
                json!({"object": "block", "id": database.id, "type": "child_database",
                    "child_database": {"title": database.title}})
            });
            (0..PARAGRAPHS).map(|_| paragraph("")).chain(databases).collect()
        } else {
            let (database, at) = self.shared_row(id)?;
            database.rows[at].body.lines().map(paragraph).collect()
        };
        blocks.dedup();
        blocks.extend(
            self.added_blocks.iter().filter(|(page, _)| page == id).map(|(_, block)| block.clone()),
        );
        let mut asked = json!({});
        for (key, value) in url::form_urlencoded::parse(query.as_bytes()) {
            asked[key.as_ref()] = value.parse::<u64>().map_or(json!(value), Value::from);
        }
        only_keys(&asked, &["start_cursor", "page_size"])?;
        list(&(0..).zip(blocks).collect::<Vec<_>>(), &asked, Value::clone)
    }
}

impl Database {
    fn schema(&self) -> Value {
        let columns = self.columns.iter();
        let columns: Value =
            columns.map(|column| (column["name"].as_str().unwrap(), column.clone())).collect();
        json!({"object": "data_source", "id": self.source, "title": text(&self.title),
            "parent": {"type": "database_id", "database_id": self.id},
            "in_trash": false, "properties": columns})
    }

    /// Ids arrive percent-encoded as Notion gave them, so the query is not decoded.
    fn filter_properties(&mut self, answer: &mut Value, query: &str) -> Result<(), Refusal> {
        let mut wanted = Vec::new();
        for (key, column) in query.split('&').filter_map(|pair| pair.split_once('=')) {
            refuse(!key.starts_with("filter_properties"), "unknown query parameter")?;
            wanted.push(self.column(column)?["id"].clone());
        }
        for page in answer["results"].as_array_mut().unwrap() {
            let cells = page["properties"].as_object_mut().unwrap();
            cells.retain(|_, cell| wanted.is_empty() || wanted.contains(&cell["id"]));
        }
        Ok(())
    }
}

fn is_page(id: &str) -> bool {
    [PAGE, OTHER_PAGE].contains(&id)
}

/// Notion takes an id with or without its dashes.
fn dashed(segment: &str) -> String {
    Uuid::parse_str(segment).map_or_else(|_| segment.to_owned(), |id| id.to_string())
}

fn text(words: &str) -> Value {
    json!([{"type": "text", "text": {"content": words}, "plain_text": words}])
}
