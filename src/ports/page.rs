//! What the owner's page asks of the secretary, and what that asks of the store.

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use serde::Serialize;

use super::StoreError;
use crate::domain::chat::{
    event::{Body, EventId},
    outgoing::Outgoing,
    pairing::PairingCode,
    turn::TurnRecord,
};

#[async_trait]
pub trait PageChatPort: Send + Sync {
    /// Commits the message, to be answered in its turn. The same id again adds nothing.
    async fn send(&self, id: EventId, body: Body) -> Result<(), StoreError>;

    /// Likewise a file. False if the disk has no room for it.
    async fn send_file(
        &self,
        id: EventId,
        name: String,
        bytes: Vec<u8>,
    ) -> Result<bool, StoreError>;

    /// Reading is no activity, so it does not put off sleep.
    async fn conversation(&self) -> Result<Conversation, StoreError>;
}

pub struct Conversation {
    /// Oldest first, each with its reply as the page shows it.
    pub turns: Vec<(TurnRecord, Outgoing)>,
    /// Sent from the page and not yet answered.
    pub waiting: Vec<(EventId, Body)>,
    pub next_reminder: Option<DateTime<Utc>>,
    pub now: DateTime<Utc>,
    pub zone: Tz,
}

#[async_trait]
pub trait PageStorePort: Send + Sync {
    async fn waiting(&self) -> Result<Vec<(EventId, Body)>, StoreError>;

    /// The owner's last `limit` turns, oldest first. Only reminders and answers to the page have buttons.
    async fn shown(&self, limit: u32) -> Result<Vec<(TurnRecord, Outgoing)>, StoreError>;
}

#[async_trait]
pub trait DownloadsPort: Send + Sync {
    /// Every record, as CSV.
    async fn export(&self) -> anyhow::Result<Vec<u8>>;

    /// A copy of the store, in a file that has no name. `None` on PostgreSQL.
    async fn backup(&self) -> anyhow::Result<Option<std::fs::File>>;
}

#[async_trait]
pub trait ChecklistPort: Send + Sync {
    /// May ask LINE who the bot is.
    async fn checklist(&self) -> Result<Checklist, StoreError>;

    async fn pairing_code(&self) -> Result<PairingCode, StoreError>;
}

pub struct Checklist {
    pub checks: Vec<Check>,
    pub add_friend_link: Option<String>,
}

#[derive(Serialize)]
pub struct Check {
    pub subject: &'static str,
    pub state: CheckState,
    /// With the subject, names the page's text: `page.SUBJECT_FINDING`.
    pub finding: &'static str,
    pub detail: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckState {
    Ready,
    /// Not set up, and the secretary works without it.
    Optional,
    Todo,
}
