//! Every table that the owner's notebook is mirrored to.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{table::Table, targets::Target};
use crate::domain::record::RecordKind;

/// The tables in use. No two have the same data source.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Layout {
    pub tables: Vec<Table>,
}

/// A single table is stored bare, as every version reads it.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Many { tables: Vec<Table> },
    One(Box<Table>),
}

impl From<Stored> for Layout {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Many { tables } => Self { tables },
            Stored::One(table) => Self { tables: vec![*table] },
        }
    }
}

impl From<Layout> for Stored {
    fn from(Layout { tables }: Layout) -> Self {
        match <[Table; 1]>::try_from(tables) {
            Ok([table]) => Self::One(Box::new(table)),
            Err(tables) => Self::Many { tables },
        }
    }
}

impl Layout {
    /// Where a new row of this kind goes. `None` if the kind is not mirrored.
    pub fn for_kind(&self, kind: RecordKind) -> Option<&Table> {
        let named = self.tables.iter().find(|table| table.is_named_for(kind));
        named.or_else(|| self.tables.iter().find(|table| table.takes_the_rest()))
    }

    /// Two links may lead to one table, which then serves both.
    pub fn add(&mut self, mut table: Table, target: &Target) {
        let mut target = target.clone();
        if let Some(at) = self.tables.iter().position(|had| had.data_source == table.data_source) {
            let had = self.tables.remove(at);
            target
                .kinds
                .extend(RecordKind::VARIANTS.iter().filter(|kind| had.is_named_for(**kind)));
            target.takes_the_rest |= had.takes_the_rest();
        }
        table.serve(&target);
        self.tables.push(table);
    }

    /// Which column of which table holds each field, for a person to read.
    pub fn describe(&self) -> String {
        self.tables.iter().map(Table::describe).collect::<Vec<_>>().join("\n")
    }

    pub fn is_complete(&self) -> bool {
        self.tables.iter().all(Table::is_complete)
    }

    pub fn of_source(&self, data_source: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.data_source == data_source)
    }
}
