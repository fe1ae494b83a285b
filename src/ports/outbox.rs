//! Answers that are not yet known to have arrived.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::{StoreError, channel::SentIds};
use crate::domain::chat::{
    delivery::{Backlog, BubbleId, Carried, Sending, Settlement},
    event::Chat,
    outgoing::Outgoing,
};

/// An attempt is committed, as uncertain, before it is made. If the worker dies, the send comes
/// due again at `until`. A worker that another has overtaken gets [`StoreError::ClaimLost`].
#[async_trait]
pub trait OutboxPort: Send + Sync {
    /// The chats with an open send or a ready bubble.
    async fn waiting_chats(&self) -> Result<Vec<Chat>, StoreError>;

    async fn backlog(&self, chat: &Chat, now: DateTime<Utc>) -> Result<Backlog, StoreError>;

    /// Makes those of the bubbles that are ready wait for whatever is sent next.
    async fn hold(&self, bubbles: &[BubbleId]) -> Result<(), StoreError>;

    /// Readies the chat's held reminders for another chat.
    async fn forward_reminders(&self, from: &Chat, to: &Chat) -> Result<(), StoreError>;

    /// Drops bubbles unsent, and their turns, so that nothing refers to what was never shown.
    async fn discard(&self, bubbles: &[BubbleId]) -> Result<(), StoreError>;

    /// Holds a warning about the quota, in place of any earlier one that is still held.
    async fn warn(
        &self,
        chat: &Chat,
        warning: &Outgoing,
        now: DateTime<Utc>,
    ) -> Result<(), StoreError>;

    /// Freezes a new send, takes its bubbles, spends its token and commits its first attempt.
    async fn start(
        &self,
        chat: &Chat,
        send: &Sending,
        bubbles: &[Carried],
        until: DateTime<Utc>,
    ) -> Result<(), StoreError>;

    /// Commits another attempt at an open send.
    async fn retry(&self, send: &Sending, until: DateTime<Utc>) -> Result<(), StoreError>;

    /// Records the result of the attempt that followed `send`, and returns how many bubbles were
    /// given up for having been refused too often. `ids` are kept for following quotes.
    async fn settle(
        &self,
        send: &Sending,
        settlement: Settlement,
        ids: &SentIds,
    ) -> Result<u64, StoreError>;
}
