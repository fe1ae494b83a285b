//! The turns that a notebook has had.

use async_trait::async_trait;

use super::StoreError;
use crate::domain::{notebook::NotebookId, turn::TurnRecord};

#[async_trait]
pub trait HistoryPort: Send + Sync {
    /// For drivers that answer on the spot. The inbox stores the turns of its own events.
    async fn append(&self, notebook: &NotebookId, turn: &TurnRecord) -> Result<(), StoreError>;

    /// The last `limit` turns, oldest first.
    async fn recent(
        &self,
        notebook: &NotebookId,
        limit: u32,
    ) -> Result<Vec<TurnRecord>, StoreError>;
}
