//! Which table and column holds each field of a record, by the settings or by guessing. This file
//! reads a data source's columns as Notion describes them.

mod choice;
mod field;
mod guess;
mod layout;
mod table;
mod targets;

use serde_json::Value;

pub use self::{
    field::{Field, database_name, option_name},
    layout::Layout,
    table::{DoneAs, Table, TableHints},
    targets::{Target, Targets},
};
use crate::adapters::notion::api::{items_at, plain_text, text_at};
pub use crate::domain::formats::column_words as vocabulary;

pub struct Schema<'a> {
    pub title: String,
    pub columns: Vec<Column<'a>>,
}

#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub column_type: &'a str,
    config: &'a Value,
}

impl<'a> Schema<'a> {
    pub fn new(source: &'a Value) -> Self {
        let properties = source.get("properties").and_then(Value::as_object).into_iter().flatten();
        let columns = properties.filter_map(|(name, column)| {
            let (id, column_type) = (text_at(column, "/id")?, text_at(column, "/type")?);
            let config = column.get(column_type).unwrap_or(&Value::Null);
            Some(Column { id, name, column_type, config })
        });
        let mut columns: Vec<Column> = columns.collect();
        // Notion promises no order, and the same schema must always be mapped in the same way.
        columns.sort_by_key(|column| column.name);
        Self { title: source.get("title").map(plain_text).unwrap_or_default(), columns }
    }

    pub fn column(&self, id: &str) -> Option<Column<'a>> {
        self.columns.iter().copied().find(|column| column.id == id)
    }

    pub fn of_type(&self, column_type: &str) -> impl Iterator<Item = Column<'a>> {
        self.columns.iter().copied().filter(move |column| column.column_type == column_type)
    }
}

impl<'a> Column<'a> {
    /// The id and name of each option.
    pub fn options(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        items_at(self.config, "/options").iter().filter_map(|option| {
            let name = text_at(option, "/name")?;
            Some((text_at(option, "/id").unwrap_or(name), name))
        })
    }

    /// A status column's groups: to do, in progress and complete.
    pub fn groups(self) -> &'a [Value] {
        items_at(self.config, "/groups")
    }

    pub fn number_format(self) -> &'a str {
        text_at(self.config, "/format").unwrap_or_default()
    }
}
