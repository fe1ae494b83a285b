//! The turns that a notebook has had.

use async_trait::async_trait;

use super::StoreError;
use crate::domain::{
    chat::{event::EventId, turn::TurnRecord},
    notebook::NotebookId,
    time::Period,
};

#[async_trait]
pub trait HistoryPort: Send + Sync {
    /// For drivers that answer on the spot. The inbox stores the turns of its own events.
    async fn append(&self, notebook: &NotebookId, turn: &TurnRecord) -> Result<(), StoreError>;

    /// In the turns of all notebooks whose messages were sent in `period`, cached tokens included.
    async fn tokens_spent(&self, period: Period) -> Result<u64, StoreError>;

    async fn of_event(
        &self,
        notebook: &NotebookId,
        event: &EventId,
    ) -> Result<Option<TurnRecord>, StoreError>;

    /// The last `limit` turns, oldest first. A reminder that has not gone out yet is not among them.
    async fn recent(
        &self,
        notebook: &NotebookId,
        limit: u32,
    ) -> Result<Vec<TurnRecord>, StoreError>;
}
