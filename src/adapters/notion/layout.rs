//! Every table that the owner's notebook is mirrored to.

use serde::{Deserialize, Serialize};

use super::table::Table;
use crate::domain::record::RecordKind;

/// No two of its tables have the same data source.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Layout {
    pub tables: Vec<Table>,
}

/// A store that was bound by an earlier version holds one bare table.
#[derive(Deserialize)]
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

impl Layout {
    /// Where a new row of this kind goes. `None` if the kind is not mirrored.
    pub fn for_kind(&self, kind: RecordKind) -> Option<&Table> {
        let named = self.tables.iter().find(|table| table.is_named_for(kind));
        named.or_else(|| self.tables.iter().find(|table| table.takes_the_rest()))
    }

    pub fn of_source(&self, data_source: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.data_source == data_source)
    }
}
