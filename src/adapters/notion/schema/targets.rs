//! The databases that the settings name, and the columns that they ask for.

use std::{collections::BTreeMap, fmt};

use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::field::Field;
use crate::{
    adapters::notion::api::{Link, NotionId},
    domain::{record::RecordKind, text::one_line},
};

/// The name of the column that each field is to be held in.
pub type ColumnNames = BTreeMap<Field, String>;

/// The linked databases, with those for one kind first. Its `Display` text changes whenever the
/// settings do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Targets(Vec<Target>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    /// A database, or a page to create one in.
    pub link: Link,
    pub kinds: Vec<RecordKind>,
    pub takes_the_rest: bool,
    pub asked: ColumnNames,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum MappingError {
    #[error("write a table of fields and column names, such as date = \"Deadline\"")]
    NotATable,
    #[error("{0:?} is not a field; the fields are {fields}", fields = field_names())]
    UnknownField(String),
    #[error("{0} must be the name of a column, in quotes")]
    NotAName(String),
    #[error("{0:?} is not a record type; the types are task, note, idea, event, expense, income")]
    UnknownKind(String),
    #[error("it names columns for {0}, but no database is set for them")]
    NoDatabase(&'static str),
    #[error("the column {0:?} is given to two fields")]
    SharedColumn(String),
    #[error("{0} is given two different columns of one database")]
    TwoColumns(String),
}

impl Targets {
    /// `None` if there is no link at all.
    pub fn new(rest: Option<Link>, named: &[(RecordKind, Link)]) -> Option<Self> {
        let links = named.iter().map(|(kind, link)| (Some(*kind), *link));
        let mut targets: Vec<Target> = Vec::new();
        for (kind, link) in links.chain(rest.map(|link| (None, link))) {
            let earlier = targets.iter().position(|target| target.link == link);
            let mut target = earlier.map_or_else(
                || Target {
                    link,
                    kinds: Vec::new(),
                    takes_the_rest: false,
                    asked: ColumnNames::new(),
                },
                |at| targets.remove(at),
            );
            target.kinds.extend(kind);
            target.takes_the_rest |= kind.is_none();
            targets.push(target);
        }
        (!targets.is_empty()).then_some(Self(targets))
    }

    /// Takes `{field: column}` for the main database, and `{kind: {field: column}}` for a kind's.
    pub fn map_columns(&mut self, mapping: &str) -> Result<(), MappingError> {
        let mapping: Map<String, Value> =
            serde_json::from_str(mapping).map_err(|_| MappingError::NotATable)?;
        for (key, value) in &mapping {
            if let Value::Object(fields) = value {
                let kind = RecordKind::parse(key)
                    .map_err(|_| MappingError::UnknownKind(one_line(key, 40)))?;
                // The target that takes the rest is the last.
                let holds =
                    |target: &&mut Target| target.kinds.contains(&kind) || target.takes_the_rest;
                let target = self.0.iter_mut().find(holds);
                let target = target.ok_or(MappingError::NoDatabase(kind.as_str()))?;
                fields.iter().try_for_each(|(field, name)| target.ask(field, name))?;
            } else {
                let target = match self.0.as_mut_slice() {
                    [only] => Some(only),
                    several => several.iter_mut().find(|target| target.takes_the_rest),
                };
                target.ok_or(MappingError::NoDatabase("all other types"))?.ask(key, value)?;
            }
        }
        Ok(())
    }

    pub fn as_slice(&self) -> &[Target] {
        &self.0
    }

    /// How many of the links lead to this page or database.
    pub fn count_at(&self, id: NotionId) -> usize {
        self.0.iter().filter(|target| target.link.id == id).count()
    }
}

impl Target {
    fn ask(&mut self, key: &str, name: &Value) -> Result<(), MappingError> {
        let field = Field::VARIANTS.iter().copied().find(|field| field.setting() == key);
        let field = field.ok_or_else(|| MappingError::UnknownField(one_line(key, 40)))?;
        let name = name.as_str().map(str::trim).filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| MappingError::NotAName(key.to_owned()))?;
        if self.asked.iter().any(|(other, taken)| *other != field && taken == name) {
            return Err(MappingError::SharedColumn(name.to_owned()));
        }
        match self.asked.insert(field, name.to_owned()) {
            Some(earlier) if earlier != name => Err(MappingError::TwoColumns(key.to_owned())),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Targets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_slice() {
            // The form that stores written with a single database already hold.
            [only] if only.kinds.is_empty() && only.asked.is_empty() => only.link.id.fmt(formatter),
            targets => {
                targets.iter().try_for_each(|Target { link, kinds, takes_the_rest, asked }| {
                    let kinds: Vec<&str> = kinds.iter().map(|kind| kind.as_str()).collect();
                    let view = link.view.map(|view| view.to_string());
                    json!([link.id.to_string(), view, kinds, takes_the_rest, asked]).fmt(formatter)
                })
            }
        }
    }
}

fn field_names() -> String {
    Field::VARIANTS.iter().map(|field| field.setting()).collect::<Vec<_>>().join(", ")
}
