//! What money was spent on.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::domain::{
    chat::wording::say,
    text::{fold, language::Language, one_line},
};

/// The categories that every notebook has, the commonest first.
pub const KEYS: [&str; 14] = [
    "food",
    "groceries",
    "household",
    "transport",
    "fun",
    "clothing",
    "health",
    "education",
    "social",
    "utilities",
    "housing",
    "travel",
    "pets",
    "finance",
];
/// As much as an option in Notion holds.
const MAX_NAME_UNITS: usize = 100;

/// One of [`KEYS`], or the user's own name for a category.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Category(String);

impl Category {
    /// Takes a key, its name in any language, or else a name of the user's own. `None` if blank.
    pub fn parse(text: &str) -> Option<Self> {
        // Notion refuses a comma in an option.
        let name = one_line(&text.replace([',', '，', '\0'], " "), MAX_NAME_UNITS);
        let folded = fold(&name);
        let is_named = |known: &Self| {
            Language::VARIANTS.iter().any(|language| fold(&known.name(*language)) == folded)
        };
        (Self::usual().find(|known| known.0 == folded))
            .or_else(|| Self::usual().find(is_named))
            .or((!name.is_empty()).then_some(Self(name)))
    }

    pub fn usual() -> impl Iterator<Item = Self> {
        KEYS.into_iter().map(|key| Self(key.to_owned()))
    }

    pub fn is_own(&self) -> bool {
        !KEYS.contains(&self.as_str())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn name(&self, language: Language) -> String {
        if self.is_own() { self.0.clone() } else { say!(language, format!("category.{}", self.0)) }
    }
}
