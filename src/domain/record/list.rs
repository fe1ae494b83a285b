//! Lists, such as the one for shopping. A list is only a name that its tasks share.

use serde::{Deserialize, Serialize};

use crate::domain::text::{one_line, without_nul};

const MAX_UNITS: usize = 60;

/// On one line, and never blank.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListName(String);

impl ListName {
    pub fn parse(text: &str) -> Option<Self> {
        Some(one_line(without_nul(text).trim(), MAX_UNITS))
            .filter(|name| !name.is_empty())
            .map(Self)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// How a message points at a list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ListRef {
    /// It need not exist yet.
    Named(ListName),
    /// Words that name a list only if there is one of that name.
    Known(ListName),
    /// The one that was last spoken of.
    Latest,
}
