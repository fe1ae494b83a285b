//! News about Notion that waits to be told.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::StoreError;
use crate::domain::chat::{delivery::Purpose, event::Chat, news::News, outgoing::Outgoing};

#[async_trait]
pub trait NewsPort: Send + Sync {
    /// Oldest first, each with its number.
    async fn untold(&self, which: Which) -> Result<Vec<(i64, News)>, StoreError>;

    /// Strikes the news off and queues its message, in one transaction. Fails with
    /// [`StoreError::ClaimLost`] if somebody else has told any of it.
    async fn strike_off(&self, numbers: &[i64], post: Option<Post<'_>>) -> Result<(), StoreError>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Which {
    Urgent,
    All,
}

pub struct Post<'a> {
    pub chat: &'a Chat,
    pub message: Outgoing,
    pub purpose: Purpose,
    pub at: DateTime<Utc>,
}
