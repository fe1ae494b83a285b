//! A data source in Notion, and which of its columns holds each field.

mod mapping;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use strum::VariantArray;

use super::{
    Schema,
    choice::{Choice, is_last_resort, meaning},
    field::{Field, option_name},
    guess::ANY_DOLLAR,
    targets::{ColumnNames, Target},
};
use crate::{
    adapters::notion::api::text_at,
    domain::{
        ledger::{category::Category, money::Currency},
        record::RecordKind,
        text::{fold, language::Language},
    },
};

/// Columns are held by id, which survives a rename.
pub type Columns = BTreeMap<Field, String>;

/// Which column holds which field, and whatever else cannot be guessed once columns have been
/// renamed or added. Every row that we write carries a copy, from which an empty store learns it
/// again.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableHints {
    pub columns: Columns,
    /// The kind of a row that names none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    usual: Option<String>,
    /// The names in the settings by which some of `columns` were found.
    #[serde(default, skip_serializing_if = "ColumnNames::is_empty")]
    pub asked: ColumnNames,
}

/// The defaults describe a table that an earlier version stored.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Table {
    pub data_source: String,
    pub columns: Columns,
    /// The tag of the language in which options are written.
    language: String,
    /// Notion refuses an option that differs from one of these only in case.
    pub tag_options: Vec<String>,
    /// The kinds whose own setting names this table.
    kinds: Vec<String>,
    /// It is the main database as well as that of `kinds`.
    is_also_main: bool,
    usual: Option<String>,
    asked: ColumnNames,
    title: String,
    names: BTreeMap<Field, String>,
    done_as: DoneAs,
    choices: BTreeMap<Field, Vec<Choice>>,
    /// What the amount column says of its currency.
    currency: Option<String>,
}

/// The type of the column that says whether a row is done.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DoneAs {
    #[default]
    Select,
    Status,
    Checkbox,
}

impl Table {
    pub fn known(&self) -> TableHints {
        TableHints {
            columns: self.columns.clone(),
            usual: self.usual.clone(),
            asked: self.asked.clone(),
        }
    }

    /// Makes it the table of the target's kinds.
    pub fn serve(&mut self, target: &Target) {
        self.kinds = target.kinds.iter().map(|kind| kind.as_str().to_owned()).collect();
        self.is_also_main = target.takes_the_rest && !self.kinds.is_empty();
    }

    /// A table that we made mixes every kind, whatever its owner has called it since.
    pub fn forget_usual_kind(&mut self) {
        self.usual = None;
    }

    pub fn is_named_for(&self, kind: RecordKind) -> bool {
        self.kinds.iter().any(|named| named == kind.as_str())
    }

    /// Whether it holds the kinds that have no table of their own.
    pub fn takes_the_rest(&self) -> bool {
        self.kinds.is_empty() || self.is_also_main
    }

    /// The kind of a row that names none. The settings know better than the schema.
    pub fn usual_kind(&self) -> Option<RecordKind> {
        let evident = self.usual.as_deref().and_then(|kind| RecordKind::parse(kind).ok());
        if self.takes_the_rest() || evident.is_some_and(|kind| self.is_named_for(kind)) {
            return evident;
        }
        RecordKind::VARIANTS.iter().copied().find(|kind| self.is_named_for(*kind))
    }

    pub fn language(&self) -> Language {
        self.language.parse().unwrap_or(Language::English)
    }

    pub fn done_as(&self) -> DoneAs {
        self.done_as
    }

    /// Notion's name for the type of the field's column.
    pub fn column_type(&self, field: Field) -> &'static str {
        match (field, self.done_as) {
            (Field::Status, DoneAs::Status) => "status",
            (Field::Status, DoneAs::Checkbox) => "checkbox",
            _ => field.column_type(),
        }
    }

    pub fn column_name(&self, field: Field) -> String {
        self.names.get(&field).cloned().unwrap_or_else(|| field.name(self.language()))
    }

    /// The option to write for a kind, status or currency code. Writing a new one to a select adds
    /// it, which spares us sending `options` and so removing any that we have not seen.
    pub fn option_for(&self, field: Field, word: &str) -> String {
        let can_add = self.column_type(field) == "select";
        let mut choices = self.choices.get(&field).into_iter().flatten();
        match choices.find(|choice| fold(&choice.means) == fold(word)) {
            Some(choice) if !(can_add && is_last_resort(&choice.name)) => choice.name.clone(),
            _ if field == Field::Currency => word.to_owned(),
            _ if field == Field::Category => {
                Category::parse(word).map(|it| it.name(self.language())).unwrap_or_default()
            }
            _ => option_name(word, self.language()),
        }
    }

    /// The kind, status or currency code that a cell's option stands for.
    pub fn meaning_of(&self, field: Field, option: &Value) -> Option<&str> {
        let (id, name) = (text_at(option, "/id"), text_at(option, "/name")?);
        let mut choices = self.choices.get(&field).into_iter().flatten();
        let known = choices.find(|choice| Some(choice.id.as_str()) == id || choice.name == name);
        known.map(|choice| choice.means.as_str()).or(meaning(field, name))
    }

    pub fn has_option_for(&self, field: Field, word: &str) -> bool {
        self.choices.get(&field).into_iter().flatten().any(|choice| choice.means == word)
    }

    /// The currency of an amount that names none.
    pub fn currency(&self, home: Currency) -> Currency {
        let is_dollar = ["TWD", "HKD", "SGD", "AUD", "CAD", "NZD"].contains(&home.code());
        match self.currency.as_deref() {
            Some(ANY_DOLLAR) if !is_dollar => Currency::USD,
            Some(code) => Currency::parse(code).unwrap_or(home),
            None => home,
        }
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
        let columns = Schema::new(schema).columns;
        let taken: Vec<String> =
            columns.iter().flat_map(|column| [column.name.trim(), column.id]).map(fold).collect();
        let missing = Field::VARIANTS.iter().filter(|field| !self.columns.contains_key(field));
        let describe = |field: &Field| {
            let plain = field.name(self.language());
            let numbered = (2..).map(|number| format!("{plain} (mishu {number})"));
            let mut names = [plain.clone(), format!("{plain} (mishu)")].into_iter().chain(numbered);
            Some((names.find(|name| !taken.contains(&fold(name)))?, field.schema(self.language())))
        };
        missing.filter_map(describe).collect()
    }

    /// The mapping for a person to read: a heading, and then a line for each field.
    pub fn describe(&self) -> String {
        let rest = self.takes_the_rest().then_some(match self.kinds.is_empty() {
            true => "every type without its own database",
            false => "every other type",
        });
        let holds: Vec<&str> = self.kinds.iter().map(String::as_str).chain(rest).collect();
        let title = if self.title.is_empty() { &self.data_source } else { &self.title };
        let mut lines = vec![format!("{title}: {}", holds.join(", "))];
        lines.extend(self.columns.keys().map(|&field| {
            let (name, column_type) = (self.column_name(field), self.column_type(field));
            format!("  {} → {name} ({column_type})", field.setting())
        }));
        let usual = self.usual_kind();
        lines.extend(usual.map(|kind| format!("  a row without a type → {}", kind.as_str())));
        lines.join("\n")
    }
}

#[cfg(test)]
mod tests;
