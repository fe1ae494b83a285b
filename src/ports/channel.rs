//! A chat service that the secretary speaks through.

use std::{collections::HashMap, sync::Arc, time::Duration};

use async_trait::async_trait;
use uuid::Uuid;

use super::BoxError;
use crate::domain::{
    delivery::Quota,
    event::{ChannelName, Chat, ReplyToken},
    outgoing::{Outgoing, SendLimits},
};

/// A send is all or nothing. Adapters make one attempt; retrying is the caller's job.
#[async_trait]
pub trait ChannelPort: Send + Sync {
    /// Callers keep `messages` within these limits.
    fn limits(&self) -> SendLimits;

    /// Answers an event, free of charge. Repeating it with the same token cannot send twice.
    async fn reply(&self, token: &ReplyToken, messages: &[Outgoing]) -> Result<SentIds, SendError>;

    /// Speaks unasked, which may use up quota. Repeating it with the same `retry_key` and the
    /// same messages cannot send twice, and succeeds if the first attempt did.
    async fn push(
        &self,
        chat: &Chat,
        retry_key: Uuid,
        messages: &[Outgoing],
    ) -> Result<SentIds, SendError>;

    /// How much of the quota one push to `chat` uses.
    fn push_cost(&self, chat: &Chat) -> u64;

    /// Asks for this month's push quota and its use, which may lag behind.
    async fn quota(&self) -> Result<Quota, BoxError>;

    /// Shows that an answer is on its way, until the next message.
    async fn show_typing(&self, chat: &Chat) -> Result<(), SendError>;
}

/// The channel's id for each message of a send, in order, as far as it told them.
pub type SentIds = Vec<Option<String>>;

/// The channels that are set up.
pub type Channels = HashMap<ChannelName, Arc<dyn ChannelPort>>;

/// With every variant but `Unknown`, this attempt is known to have delivered nothing.
#[derive(Debug, thiserror::Error)]
pub enum SendError {
    /// The channel does not tell an expired token from a used one.
    #[error("the reply token is expired or used")]
    InvalidToken,
    #[error("the monthly push quota is spent")]
    QuotaSpent,
    #[error("the chat has blocked the bot")]
    Blocked,
    /// Worth trying again unchanged: no connection, a rate limit, bad credentials.
    #[error("the channel is unavailable: {cause}")]
    Unavailable { retry_after: Option<Duration>, cause: BoxError },
    /// Not worth trying again unchanged.
    #[error("the channel rejected the message: {0}")]
    Rejected(BoxError),
    /// The request may have arrived: a timeout, a dropped connection, a server error.
    #[error("the outcome is unknown: {0}")]
    Unknown(BoxError),
}
