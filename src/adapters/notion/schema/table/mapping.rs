//! Reads a table off a schema: first what the settings ask for, then what is known by id, and
//! only then by guessing.

use serde_json::Value;

use super::{Columns, DoneAs, Table, TableHints};
use crate::{
    adapters::notion::{
        api::NotionError,
        schema::{
            Column, Schema,
            choice::choices,
            field::Field,
            guess::{can_hold, implied_currency, reason, usual_kind},
            targets::ColumnNames,
        },
    },
    domain::text::{fold, language::Language},
};

/// The order in which fields are guessed. A guess may depend on the fields before it.
const ORDER: [Field; 13] = [
    Field::Title,
    Field::Key,
    Field::Exact,
    Field::Kind,
    Field::Status,
    Field::Date,
    Field::Captured,
    Field::Amount,
    Field::Currency,
    Field::Category,
    Field::Tags,
    Field::Repeat,
    Field::FullText,
];

impl Table {
    /// Its language is that of its type column, or else `language`.
    pub fn read(data_source: &str, schema: &Value, known: &TableHints, language: Language) -> Self {
        let TableHints { columns, usual, asked } = known.clone();
        let (data_source, language) = (data_source.to_owned(), language.tag().to_owned());
        Self { data_source, columns, language, usual, asked, ..Self::default() }.reread(schema)
    }

    /// The same table under a schema that may have changed.
    pub fn reread(&self, schema: &Value) -> Self {
        let schema = Schema::new(schema);
        let mut table =
            Self { columns: Columns::new(), title: schema.title.clone(), ..self.clone() };
        for (&field, id) in &self.columns {
            if let Some(column) = schema.column(id).filter(|column| can_hold(field, *column)) {
                table.claim(field, column);
            }
        }
        for field in ORDER {
            if !table.columns.contains_key(&field)
                && let Some(column) = self.best(field, &schema, &table.columns)
            {
                table.claim(field, column);
            }
        }
        if self.columns.is_empty() {
            table.usual = usual_kind(&schema, &table.columns).map(|kind| kind.as_str().to_owned());
        }
        table
    }

    /// Gives each field the column that the settings name. One that was found under that name
    /// before is held by id, like any other.
    pub fn apply_column_names(
        mut self,
        asked: &ColumnNames,
        source: &Value,
    ) -> Result<Self, NotionError> {
        if self.asked == *asked {
            return Ok(self);
        }
        let schema = Schema::new(source);
        let earlier = std::mem::replace(&mut self.asked, asked.clone());
        let was_guessed = earlier.is_empty() && !self.is_ours();
        self.columns.retain(|field, _| asked.contains_key(field) || !earlier.contains_key(field));
        for (&field, name) in asked.iter().filter(|(field, name)| earlier.get(field) != Some(name))
        {
            let column = named(field, name, &schema).map_err(NotionError::Mapping)?;
            self.columns.retain(|_, id| id != column.id);
            self.columns.insert(field, column.id.to_owned());
        }
        if was_guessed {
            self.usual = usual_kind(&schema, &self.columns).map(|kind| kind.as_str().to_owned());
        }
        Ok(self.reread(source))
    }

    fn best<'a>(&self, field: Field, schema: &Schema<'a>, taken: &Columns) -> Option<Column<'a>> {
        let is_free = |column: &Column| !taken.values().any(|id| id == column.id);
        let columns = schema.columns.iter().copied().filter(is_free);
        let columns = columns.filter(|column| can_hold(field, *column));
        // When a column is deleted, its look-alike is still one that we must not write to.
        let may_succeed = |column: &Column| {
            !self.columns.contains_key(&field)
                || field.language_of(column.name).is_some()
                || self.names.get(&field).is_some_and(|name| name == column.name)
        };
        let reasoned = |column| Some((reason(field, column, schema, taken)?, column));
        let best = columns.filter(may_succeed).filter_map(reasoned).min_by_key(|(why, _)| *why);
        best.map(|(_, column)| column)
    }

    fn claim(&mut self, field: Field, column: Column) {
        self.columns.insert(field, column.id.to_owned());
        self.names.insert(field, column.name.to_owned());
        if matches!(field, Field::Kind | Field::Status | Field::Currency | Field::Category) {
            let known = self.choices.remove(&field).unwrap_or_default();
            self.choices.insert(field, choices(field, column, &known));
        }
        match field {
            Field::Kind => {
                if let Some(language) = field.language_of(column.name) {
                    language.tag().clone_into(&mut self.language);
                }
            }
            Field::Status => {
                self.done_as = match column.column_type {
                    "status" => DoneAs::Status,
                    "checkbox" => DoneAs::Checkbox,
                    _ => DoneAs::Select,
                };
            }
            Field::Amount => self.currency = implied_currency(column).map(str::to_owned),
            Field::Tags => {
                self.tag_options = column.options().map(|(_, name)| name.to_owned()).collect();
            }
            _ => {}
        }
    }
}

/// The column of that name, or what is wrong with asking for it.
fn named<'a>(field: Field, name: &str, schema: &Schema<'a>) -> Result<Column<'a>, String> {
    let columns = || schema.columns.iter().copied();
    let found = (columns().find(|column| column.name == name || column.id == name))
        .or_else(|| columns().find(|column| fold(column.name.trim()) == fold(name)));
    let fault = match found {
        Some(column) if can_hold(field, column) => return Ok(column),
        Some(column) if (field, column.column_type) == (Field::Status, "status") => {
            "it needs an option in the Complete group and one outside it".to_owned()
        }
        Some(column) => format!("it is a {} column", column.column_type),
        None => "the database has no such column".to_owned(),
    };
    let fitting = columns().filter(|column| can_hold(field, *column));
    let fitting: Vec<String> = fitting.map(|column| format!("{:?}", column.name)).collect();
    let advice = match fitting.is_empty() {
        true => "Remove the line, and a column will be added".to_owned(),
        false => format!("These would do: {}", fitting.join(", ")),
    };
    Err(format!("{} = {name:?}, but {fault}. {advice}", field.setting()))
}
