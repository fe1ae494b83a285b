//! The columns that a record needs, and their names in each language.

use rust_i18n::t;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strum::{IntoStaticStr, VariantArray};

use crate::domain::{
    ledger::category::Category,
    record::{RecordKind, Status},
    text::{fold, language::Language},
};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Title,
    Kind,
    Status,
    Date,
    Amount,
    Currency,
    Category,
    Tags,
    Repeat,
    /// The content, when it is too long for a title.
    FullText,
    Captured,
    /// The record's id.
    Key,
    /// What the other columns cannot hold exactly.
    Exact,
}

impl Field {
    /// Notion's name for the type of this column, where we make it.
    pub fn column_type(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Kind | Self::Status | Self::Currency | Self::Category => "select",
            Self::Date | Self::Captured => "date",
            Self::Amount => "number",
            Self::Tags => "multi_select",
            Self::Repeat | Self::FullText | Self::Key | Self::Exact => "rich_text",
        }
    }

    /// Its key under `[notion.columns]`.
    pub fn setting(self) -> &'static str {
        match self {
            Self::Kind => "type",
            Self::Key => "id",
            Self::Exact => "data",
            other => other.into(),
        }
    }

    pub fn name(self, language: Language) -> String {
        let key = format!("notion.column.{}", <&str>::from(self));
        t!(&key, locale = language.tag()).into_owned()
    }

    /// The language in which `name` is this column's, with or without a suffix in brackets.
    pub fn language_of(self, name: &str) -> Option<Language> {
        let name = fold(name.split(" (mishu").next().unwrap_or(name));
        Language::VARIANTS.iter().copied().find(|language| fold(&self.name(*language)) == name)
    }

    /// The column as a request to create it describes it.
    pub fn schema(self, language: Language) -> Value {
        let option = |word| json!({"name": option_name(word, language)});
        let options: Vec<Value> = match self {
            Self::Kind => RecordKind::VARIANTS.iter().map(|kind| option(kind.as_str())).collect(),
            Self::Status => Status::VARIANTS.iter().map(|status| option(status.as_str())).collect(),
            Self::Category => {
                Category::usual().map(|it| json!({"name": it.name(language)})).collect()
            }
            _ => Vec::new(),
        };
        let config = match self.column_type() {
            "select" | "multi_select" => json!({"options": options}),
            "number" => json!({"format": "number"}),
            _ => json!({}),
        };
        json!({self.column_type(): config})
    }
}

pub fn database_name(language: Language) -> String {
    t!("notion.database", locale = language.tag()).into_owned()
}

/// The option that stands for a record's type or status.
pub fn option_name(word: &str, language: Language) -> String {
    let key = format!("notion.option.{word}");
    t!(&key, locale = language.tag()).into_owned()
}

/// The type or status that an option stands for, in any language.
pub fn option_named<T: VariantArray + Copy + Into<&'static str>>(name: &str) -> Option<T> {
    let name = fold(name.trim());
    T::VARIANTS.iter().copied().find(|value| {
        let mut languages = Language::VARIANTS.iter();
        languages.any(|language| fold(&option_name((*value).into(), *language)) == name)
    })
}
