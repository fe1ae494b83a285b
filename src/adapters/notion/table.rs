//! A data source in Notion, and which of its columns holds each field.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use strum::VariantArray;

pub use super::layout::Layout;
use super::{
    client::{items_at, text_at},
    field::Field,
};
use crate::domain::{language::Language, record::RecordKind, text::fold};

/// Columns are held by id, which survives a rename.
pub type Columns = BTreeMap<Field, String>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    pub data_source: String,
    pub columns: Columns,
    /// The tag of the language in which options are written.
    language: String,
    /// Notion refuses an option that differs from one of these only in case.
    pub tag_options: Vec<String>,
    /// The kinds whose own setting names this table.
    #[serde(default)]
    kinds: Vec<String>,
}

impl Table {
    /// Maps a data source's columns: by the ids in `known`, and then by type and name. Its
    /// language is that of its columns, or else `language`.
    pub fn read(data_source: &str, schema: &Value, known: &Columns, language: Language) -> Self {
        let present = columns_of(schema);
        let mut table = Self {
            data_source: data_source.to_owned(),
            columns: Columns::new(),
            language: language.tag().to_owned(),
            tag_options: Vec::new(),
            kinds: Vec::new(),
        };
        let by_id = |field, column: &Column| known.get(&field).is_some_and(|id| id == column.id);
        let by_name = |field: Field, column: &Column| {
            field == Field::Title || field.language_of(column.name).is_some()
        };
        for matches in [&by_id as &dyn Fn(Field, &Column) -> bool, &by_name] {
            for &field in Field::VARIANTS {
                for column in &present {
                    if column.column_type == field.column_type() && matches(field, column) {
                        table.claim(field, column);
                    }
                }
            }
        }
        table
    }

    fn claim(&mut self, field: Field, column: &Column) {
        if self.columns.contains_key(&field) || self.columns.values().any(|id| id == column.id) {
            return;
        }
        self.columns.insert(field, column.id.to_owned());
        if let (Field::Kind, Some(language)) = (field, field.language_of(column.name)) {
            language.tag().clone_into(&mut self.language);
        }
        if field == Field::Tags {
            let options = items_at(column.schema, "/multi_select/options").iter();
            let names = options.filter_map(|option| text_at(option, "/name"));
            self.tag_options = names.map(str::to_owned).collect();
        }
    }

    pub fn is_named_for(&self, kind: RecordKind) -> bool {
        self.kinds.iter().any(|named| named == kind.as_str())
    }

    /// Whether it holds the kinds that have no table of their own.
    pub fn takes_the_rest(&self) -> bool {
        self.kinds.is_empty()
    }

    pub fn language(&self) -> Language {
        self.language.parse().unwrap_or(Language::English)
    }

    /// Whether it has a column that nobody else would have made.
    pub fn is_ours(&self) -> bool {
        self.columns.contains_key(&Field::Key) || self.columns.contains_key(&Field::Exact)
    }

    pub fn is_complete(&self) -> bool {
        self.columns.len() == Field::VARIANTS.len()
    }

    /// The columns to add. Their names are new to `schema`, since a request that names an
    /// existing column would change its type.
    pub fn missing_columns(&self, schema: &Value) -> Map<String, Value> {
        let taken: Vec<String> =
            columns_of(schema).iter().map(|column| fold(column.name)).collect();
        let missing = Field::VARIANTS.iter().filter(|field| !self.columns.contains_key(field));
        let describe = |field: &Field| {
            let plain = field.name(self.language());
            let numbered = (2..).map(|number| format!("{plain} (mishu {number})"));
            let mut names = [plain.clone(), format!("{plain} (mishu)")].into_iter().chain(numbered);
            Some((names.find(|name| !taken.contains(&fold(name)))?, field.schema(self.language())))
        };
        missing.filter_map(describe).collect()
    }
}

struct Column<'a> {
    id: &'a str,
    name: &'a str,
    column_type: &'a str,
    schema: &'a Value,
}

fn columns_of(schema: &Value) -> Vec<Column<'_>> {
    let properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    properties
        .filter_map(|(name, schema)| {
            let (id, column_type) = (text_at(schema, "/id")?, text_at(schema, "/type")?);
            Some(Column { id, name, column_type, schema })
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_known_id_wins_over_a_name() {
        let schema = json!({"properties": {
            "日期": {"id": "theirs", "type": "date"},
            "Deadline": {"id": "ours", "type": "date"},
            "種類": {"id": "kind", "type": "select"},
        }});
        let known = Columns::from([(Field::Date, "ours".to_owned())]);
        let table = Table::read("source", &schema, &known, Language::English);
        assert_eq!(json!(table.columns), json!({"kind": "kind", "date": "ours"}));
        assert_eq!(table.language(), Language::Japanese);
    }

    #[test]
    fn a_column_of_another_type_keeps_its_name() {
        let schema = json!({"properties": {
            "Task": {"id": "title", "type": "title"},
            "status": {"id": "theirs", "type": "status"},
        }});
        let table = Table::read("source", &schema, &Columns::new(), Language::English);
        let missing = table.missing_columns(&schema);
        assert_eq!(missing.len(), Field::VARIANTS.len() - 1);
        assert!(missing.contains_key("Status (mishu)"));
        assert_eq!(Field::Status.language_of("Status (mishu)"), Some(Language::English));
    }
}
