//! A chat service that the secretary speaks through.

use std::{collections::HashMap, sync::Arc, time::Duration};

use async_trait::async_trait;
use uuid::Uuid;

use super::BoxError;
use crate::domain::chat::{
    delivery::Quota,
    event::{ChannelName, Chat, ReplyToken},
    outgoing::{Outgoing, SendLimits},
};

/// A send is all or nothing. Adapters make one attempt; retrying is the caller's job.
#[async_trait]
pub trait ChannelPort: Send + Sync {
    /// Callers keep `messages` within these limits.
    fn limits(&self) -> SendLimits;

    /// Answers an event, free of charge. On a channel that can tell, repeating it with the same
    /// token does not send twice.
    async fn reply(&self, token: &ReplyToken, messages: &[Outgoing]) -> Result<SentIds, SendError>;

    /// Speaks unasked, which may use up quota. On such a channel, repeating it with the same
    /// `retry_key` and messages does not send twice, and succeeds if the first attempt did.
    async fn push(
        &self,
        chat: &Chat,
        retry_key: Uuid,
        messages: &[Outgoing],
    ) -> Result<SentIds, SendError>;

    /// Whether the channel can tell a repeated send from a new one.
    fn knows_repeats(&self) -> bool;

    /// How much of the quota one push to `chat` uses.
    async fn push_cost(&self, chat: &Chat) -> u64;

    /// Asks for this month's push quota and its use, which may lag behind.
    async fn quota(&self) -> Result<Quota, BoxError>;

    /// Shows that an answer is on its way, until the next message.
    async fn show_typing(&self, chat: &Chat) -> Result<(), SendError>;

    /// How long that sign can be counted on.
    fn typing_lasts(&self) -> Duration;

    /// One attempt at a file of the channel's own, of at most
    /// [`MAX_FILE_BYTES`](crate::domain::chat::media::MAX_FILE_BYTES). The caller limits the time.
    async fn download(&self, handle: &str) -> Result<Vec<u8>, DownloadError>;

    /// What a group's member is called, for a channel whose events do not say.
    async fn member_name(&self, _group: &Chat, _id: &str) -> Option<String> {
        None
    }
}

#[derive(Debug, thiserror::Error)]
pub enum DownloadError {
    #[error("the channel is still preparing the file")]
    NotReady,
    #[error("the file is too large")]
    TooLarge,
    #[error("the channel does not have the file")]
    Gone,
    /// Worth trying again.
    #[error("the download failed: {0}")]
    Failed(BoxError),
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
