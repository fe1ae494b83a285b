//! The way in for a channel's events.

use async_trait::async_trait;

use super::StoreError;
use crate::domain::chat::event::InboundEvent;

#[async_trait]
pub trait IntakePort: Send + Sync {
    /// Takes one authenticated batch, in order. On `Ok`, every event that deserves work is on
    /// disk and the batch may be acknowledged; on `Err` it must not be. An event that was seen
    /// before is ignored, and so a batch may safely be offered again.
    async fn accept(&self, events: Vec<InboundEvent>) -> Result<(), StoreError>;
}
