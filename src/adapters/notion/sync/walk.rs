//! Pages through the rows of every table in order of time, also past the cap on one query.
//! Any row may come twice.

use chrono::{DateTime, Utc};
use serde_json::{Map, Value, json};

use crate::adapters::notion::{
    api::{Client, Listing, NotionError, text_at},
    schema::{Layout, Table},
};

const FULL_PAGE: u32 = 100;

pub struct Walk {
    pub began_at: DateTime<Utc>,
    /// Notion's name for the time that orders the rows.
    timestamp: &'static str,
    /// Where each table's rows begin. Empty for all of them.
    floor: String,
    /// The index of the current table. Tables are sorted by id, so no setting changes the order.
    table: usize,
    window: Window,
    /// Smaller while the rows are too large for a full page of them.
    page_size: u32,
}

/// One query, with all of its pages.
#[derive(Default, Clone)]
struct Window {
    from: String,
    cursor: Option<String>,
    /// The times of its first row, and of its latest.
    first: Option<String>,
    reached: Option<String>,
    /// Set when one minute holds more rows than a query returns. The rest are then read in the
    /// opposite order.
    is_reversed: bool,
}

/// One page of a query's results. The walk moves on only when the batch is given to [`Walk::pass`].
pub struct RowBatch {
    pub pages: Vec<Value>,
    /// `None` at the end of the table.
    next: Option<Window>,
}

impl Walk {
    pub fn of_all(now: DateTime<Utc>) -> Self {
        Self::new("created_time", String::new(), now)
    }

    pub fn of_edited(since: DateTime<Utc>, now: DateTime<Utc>) -> Self {
        Self::new("last_edited_time", since.format("%Y-%m-%dT%H:%M:00Z").to_string(), now)
    }

    /// Goes on from a [`Self::bookmark`]. An empty one is the beginning.
    pub fn resume(bookmark: &str, now: DateTime<Utc>) -> Self {
        let (table, from) = bookmark.split_once('@').unwrap_or(("0", bookmark));
        let window = Window { from: from.to_owned(), ..Window::default() };
        Self { table: table.parse().unwrap_or_default(), window, ..Self::of_all(now) }
    }

    /// Cursors do not outlive the process, so this holds a time instead.
    pub fn bookmark(&self) -> String {
        format!("{}@{}", self.table, self.window.reached.as_ref().unwrap_or(&self.window.from))
    }

    /// `None` once the walk is over.
    pub fn table<'a>(&self, layout: &'a Layout) -> Option<&'a Table> {
        let mut tables: Vec<&Table> = layout.tables.iter().collect();
        tables.sort_by_key(|table| &table.data_source);
        tables.get(self.table).copied()
    }

    pub fn begins_a_query(&self) -> bool {
        self.window.cursor.is_none()
    }

    pub async fn read(&mut self, client: &Client, table: &Table) -> Result<RowBatch, NotionError> {
        let columns = Vec::from_iter(table.columns.values().map(String::as_str));
        loop {
            match client.query_columns(&table.data_source, &columns, &self.request()).await {
                Ok(listing) => return Ok(self.batch(listing)),
                Err(NotionError::TooLarge) if self.page_size > 1 => self.shrink(),
                Err(error) => {
                    match error {
                        NotionError::Unanswered(_) => self.shrink(),
                        // The cursor may have expired.
                        NotionError::Refused(_) => {
                            let Window { from, reached, .. } = std::mem::take(&mut self.window);
                            self.window.from = reached.unwrap_or(from);
                        }
                        _ => {}
                    }
                    return Err(error);
                }
            }
        }
    }

    pub fn pass(&mut self, batch: RowBatch) {
        self.page_size = FULL_PAGE.min(self.page_size * 2);
        self.table += usize::from(batch.next.is_none());
        self.window =
            batch.next.unwrap_or_else(|| Window { from: self.floor.clone(), ..Window::default() });
    }

    fn new(timestamp: &'static str, floor: String, began_at: DateTime<Utc>) -> Self {
        let window = Window { from: floor.clone(), ..Window::default() };
        Self { began_at, timestamp, floor, table: 0, window, page_size: FULL_PAGE }
    }

    fn shrink(&mut self) {
        self.page_size = self.page_size.div_ceil(4);
    }

    fn batch(&self, Listing { results, next_cursor, is_capped }: Listing) -> RowBatch {
        let pointer = format!("/{}", self.timestamp);
        let time = |page: &Value| text_at(page, &pointer).map(str::to_owned);
        let mut window = Window { cursor: next_cursor, ..self.window.clone() };
        if !window.is_reversed {
            window.first = window.first.or_else(|| results.iter().find_map(time));
            window.reached = results.iter().rev().find_map(time).or(window.reached);
        }
        let next = if window.cursor.is_some() {
            Some(window)
        } else {
            let is_reversed = window.first == window.reached;
            let from = window.reached.filter(|_| is_capped);
            from.map(|from| Window { from, is_reversed, ..Window::default() })
        };
        RowBatch { pages: results, next }
    }

    fn request(&self) -> Value {
        let (timestamp, Window { from, cursor, is_reversed, .. }) = (self.timestamp, &self.window);
        let direction = if *is_reversed { "descending" } else { "ascending" };
        let mut request = Map::new();
        request.insert("sorts".into(), json!([{"timestamp": timestamp, "direction": direction}]));
        request.insert("page_size".into(), self.page_size.into());
        if !from.is_empty() {
            let since = json!({"timestamp": timestamp, timestamp: {"on_or_after": from}});
            request.insert("filter".into(), since);
        }
        if let Some(cursor) = cursor {
            request.insert("start_cursor".into(), cursor.as_str().into());
        }
        request.into()
    }
}
