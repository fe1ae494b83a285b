//! Who is paired, and what strangers have used up.

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};

use super::{StoreError, inbox::Admitted};
use crate::domain::chat::{
    event::{ChannelName, Chat},
    pairing::PairingCode,
};

#[async_trait]
pub trait AccessPort: Send + Sync {
    async fn paired_owner(&self, channel: ChannelName) -> Result<Option<Chat>, StoreError>;

    async fn add_code(
        &self,
        code: &PairingCode,
        expires_at: DateTime<Utc>,
    ) -> Result<(), StoreError>;

    /// If the code is live: voids every code, makes the sender of `greeting` the one owner on
    /// their channel and adds `greeting` to the inbox, in one transaction.
    async fn pair(
        &self,
        code: &PairingCode,
        greeting: &Admitted,
        now: DateTime<Utc>,
    ) -> Result<bool, StoreError>;

    async fn is_enabled(&self, group: &Chat) -> Result<bool, StoreError>;

    /// Switches the event's group on or off and adds the event to the inbox, in one transaction.
    /// An event that was seen before switches nothing. A new group starts in the owner's zone.
    async fn switch_group(
        &self,
        event: &Admitted,
        is_on: bool,
        now: DateTime<Utc>,
    ) -> Result<(), StoreError>;

    /// Uses one of the chat's allowance, if any is left.
    async fn spend(
        &self,
        chat: &Chat,
        allowance: Allowance,
        now: DateTime<Utc>,
    ) -> Result<bool, StoreError>;
}

/// Something that a stranger may do `times` within `period` of the first time.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    pub purpose: &'static str,
    pub times: u32,
    pub period: TimeDelta,
}
