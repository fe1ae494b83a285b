//! What the options of a type, status or currency column stand for.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Column,
    field::{Field, option_named},
    vocabulary::{DONE, DROPPED, KINDS, OPEN, UNDER_WAY},
};
use crate::{
    adapters::notion::api::{items_at, text_at},
    domain::{
        ledger::{category::KEYS, money::Currency},
        reading::category_named,
        record::Status,
    },
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub id: String,
    pub name: String,
    /// A kind, a status, a category or a currency code.
    pub means: String,
}

/// What an option's name alone says.
pub fn meaning(field: Field, name: &str) -> Option<&'static str> {
    match field {
        Field::Category => {
            let category = category_named(name)?;
            KEYS.into_iter().find(|key| *key == category.as_str())
        }
        Field::Kind => {
            let known = KINDS.iter().find(|(_, names, _)| names.has(name)).map(|(kind, ..)| *kind);
            option_named(name).or(known).map(Into::into)
        }
        Field::Status if DONE.has(name) || DROPPED.has(name) => Some(Status::Done.as_str()),
        Field::Status if OPEN.has(name) || UNDER_WAY.has(name) => Some(Status::Open.as_str()),
        Field::Currency => Currency::parse(name).ok().map(Currency::code),
        _ => None,
    }
}

/// The options that mean something. Of those that mean the same, the first is the one to write.
/// An option in `known` keeps its meaning under a name that has none.
pub fn choices(field: Field, column: Column, known: &[Choice]) -> Vec<Choice> {
    let complete = complete_group(column);
    let choice = |(id, name): (&str, &str)| {
        let before = known.iter().find(|choice| choice.id == id);
        let named = meaning(field, name).or(before.map(|choice| choice.means.as_str()));
        let means = match field {
            Field::Status if complete.contains(&id) => Status::Done.as_str(),
            Field::Status if !complete.is_empty() => Status::Open.as_str(),
            Field::Status if column.column_type == "status" => {
                named.unwrap_or(Status::Open.as_str())
            }
            // Notion refuses an option that differs from one that it has only in case.
            Field::Category => meaning(field, name).unwrap_or(name),
            _ => named?,
        };
        Some(Choice { id: id.to_owned(), name: name.to_owned(), means: means.to_owned() })
    };
    let mut choices: Vec<Choice> = column.options().filter_map(choice).collect();
    if field == Field::Status {
        let to_do = column.groups().first().map(members).unwrap_or_default();
        choices.sort_by_key(|Choice { id, name, .. }| {
            let rank = DONE.rank(name).or(OPEN.rank(name)).unwrap_or(usize::MAX);
            (is_last_resort(name), rank, !to_do.contains(&id.as_str()))
        });
    }
    choices
}

/// "Archived" is closed and "In progress" is open, but neither is what a user asked for.
pub fn is_last_resort(name: &str) -> bool {
    DROPPED.has(name) || UNDER_WAY.has(name)
}

/// Empty for a select, and for a status column whose options were never sorted into groups.
fn complete_group(column: Column<'_>) -> Vec<&str> {
    let groups = column.groups();
    let named = groups.iter().find(|group| {
        text_at(group, "/id") == Some("complete-status-group")
            || text_at(group, "/name").is_some_and(|name| DONE.has(name))
    });
    named.or(groups.get(2)).map(members).unwrap_or_default()
}

fn members(group: &Value) -> Vec<&str> {
    items_at(group, "/option_ids").iter().filter_map(Value::as_str).collect()
}
