//! What can go wrong between the store and Notion. Each message names its fix.

use std::time::Duration;

use crate::{domain::chat::news::Trouble, ports::StoreError};

/// Notion's own messages can quote a record, so only their codes are kept.
#[derive(Debug, thiserror::Error)]
pub enum NotionError {
    #[error("Notion's rate limit was reached")]
    Busy(Duration),
    /// The request never left.
    #[error("Notion cannot be reached ({0})")]
    Unreachable(String),
    /// The request may or may not have been carried out.
    #[error("Notion gave no usable answer ({0})")]
    Unanswered(String),
    #[error("Notion's answer is too large to read")]
    TooLarge,
    /// A proxy or firewall answered in Notion's place, perhaps because of what was sent.
    #[error("a proxy or firewall in front of Notion refused the request (HTTP {0})")]
    Blocked(u16),
    #[error("Notion refused the request ({0})")]
    Refused(String),
    #[error(
        "Notion does not accept NOTION_TOKEN. Copy the connection's token again, or make a new \
         one if it has expired, and restart"
    )]
    BadToken,
    #[error("Notion denies access. Let the connection read, insert and update content")]
    Forbidden,
    #[error(
        "the free Notion workspace has used up its blocks. Make its other members guests, or \
         upgrade it"
    )]
    OutOfBlocks,
    #[error(
        "Notion cannot find the page or database. Check MISHU_NOTION__DATABASE, then open the \
         page and choose ••• → Connections to add the connection"
    )]
    NotFound,
    #[error(
        "the Notion page or database is in the trash. Restore it, or set MISHU_NOTION__DATABASE \
         to another page"
    )]
    Trashed,
    #[error(
        "MISHU_NOTION__DATABASE is a linked view, which holds no rows. Use the link of the \
         original database, or of a page"
    )]
    LinkedView,
    #[error("[notion.columns] in mishu.toml does not fit the Notion database: {0}")]
    Mapping(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl NotionError {
    pub fn lacks(what: &str) -> Self {
        Self::Unanswered(format!("it lacks {what}"))
    }

    /// The trouble to report to the owner. `None` for a rate limit or a fault of our own store.
    pub fn trouble(&self) -> Option<Trouble> {
        Some(match self {
            Self::Busy(_) | Self::Store(_) => return None,
            Self::BadToken => Trouble::Token,
            Self::Forbidden => Trouble::Capability,
            Self::OutOfBlocks => Trouble::Blocks,
            Self::NotFound => Trouble::Sharing,
            Self::Trashed => Trouble::Trashed,
            Self::LinkedView => Trouble::LinkedView,
            _ => Trouble::Unreachable,
        })
    }

    /// Whether a create that failed in this way may have been saved all the same.
    pub fn may_have_saved(&self) -> bool {
        matches!(self, Self::Unanswered(_) | Self::TooLarge)
    }
}
