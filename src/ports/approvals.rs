//! Actions that wait for a tap, and events that have begun something that cannot be taken back.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::StoreError;
use crate::domain::{
    chat::{approval::HeldAction, event::EventId},
    notebook::NotebookId,
    record::journal::Origin,
};

#[async_trait]
pub trait ApprovalPort: Send + Sync {
    /// Replaces what an earlier attempt at the event asked for, which was never shown.
    async fn hold(
        &self,
        notebook: &NotebookId,
        event: &EventId,
        request: &Request,
    ) -> Result<(), StoreError>;

    /// Gives the request to one caller, once.
    async fn take(
        &self,
        notebook: &NotebookId,
        event: &EventId,
    ) -> Result<Option<Request>, StoreError>;

    /// Commits that the event is about to act outside the store.
    async fn begin_acting(&self, origin: &Origin) -> Result<(), StoreError>;

    async fn has_acted(&self, event: &EventId) -> Result<bool, StoreError>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    pub actions: Vec<HeldAction>,
    pub asked_at: DateTime<Utc>,
}
