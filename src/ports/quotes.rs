//! Follows a quoted message back to the events that it belongs to.

use async_trait::async_trait;

use super::StoreError;
use crate::domain::{chat::event::EventId, notebook::NotebookId};

#[async_trait]
pub trait QuotePort: Send + Sync {
    /// The event that the user's message was, or those that our message answered, oldest first.
    /// Empty if the message is unknown or belongs to another notebook.
    async fn events_of(
        &self,
        notebook: &NotebookId,
        message_id: &str,
    ) -> Result<Vec<EventId>, StoreError>;

    /// Whether the secretary sent the message.
    async fn is_ours(&self, notebook: &NotebookId, message_id: &str) -> Result<bool, StoreError>;
}
