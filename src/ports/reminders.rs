//! How far each record has been reminded of. The store keeps this in step with every write.

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use chrono_tz::Tz;

use super::{StoreError, inbox::Admitted};
use crate::domain::{
    chat::{
        delivery::Purpose,
        event::{Chat, EventId},
        group::Mention,
        outgoing::Outgoing,
        turn::TurnRecord,
    },
    notebook::NotebookId,
    record::{Record, RecordId},
    series::reminder::Alarm,
    time::Moment,
};

#[async_trait]
pub trait ReminderPort: Send + Sync {
    /// The watch that comes first. One whose time has yet to be worked out comes at the epoch.
    async fn earliest(&self) -> Result<Option<(NotebookId, DateTime<Utc>)>, StoreError>;

    /// Up to `limit` of the watches that come by `until`, earliest first.
    async fn watches(
        &self,
        notebook: &NotebookId,
        until: DateTime<Utc>,
        limit: u32,
    ) -> Result<Vec<Watch>, StoreError>;

    async fn was_sent(
        &self,
        notebook: &NotebookId,
        watch: &Watch,
        alarm: &Alarm,
    ) -> Result<bool, StoreError>;

    /// Moves the watches on and queues the messages, in one transaction. Fails with
    /// [`StoreError::ClaimLost`] if a watch has changed since it was read.
    async fn advance(
        &self,
        notebook: &NotebookId,
        zone: Tz,
        advances: &[Advance],
        messages: &[Unprompted],
        prompts: &[Admitted],
    ) -> Result<(), StoreError>;

    /// The notebooks that have watches.
    async fn notebooks(&self) -> Result<Vec<NotebookId>, StoreError>;

    /// Those who have written to the secretary in a group, or have been mentioned to it.
    async fn members(&self, group: &NotebookId) -> Result<Vec<Mention>, StoreError>;

    /// Has the times that were worked out in another zone worked out again.
    async fn rezone(&self, notebook: &NotebookId, zone: Tz) -> Result<(), StoreError>;

    /// The record's time that the reminder `event` was about.
    async fn occurrence(
        &self,
        notebook: &NotebookId,
        event: &EventId,
        record: &RecordId,
    ) -> Result<Option<Moment>, StoreError>;
}

#[derive(Debug, Clone)]
pub struct Watch {
    /// `None` for the notebook's morning brief.
    pub record: Option<Record>,
    pub revision: i64,
    pub armed_at: DateTime<Utc>,
    /// Nothing up to here is owed.
    pub through: DateTime<Utc>,
}

pub struct Advance {
    /// With its new `through`.
    pub watch: Watch,
    /// `None` ends the watch.
    pub next_at: Option<DateTime<Utc>>,
    /// What is being sent, and in which turn.
    pub sent: Option<(Alarm, EventId)>,
}

/// A message that answers none of the user's.
pub struct Unprompted {
    pub turn: TurnRecord,
    pub purpose: Purpose,
    /// `None` if the notebook has no chat, and the turn is only added to its history.
    pub chat: Option<Chat>,
    pub bubbles: Vec<Outgoing>,
}
