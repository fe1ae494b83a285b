//! Events that have been acknowledged and wait to be answered.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::StoreError;
use crate::domain::{
    chat::{
        event::{Chat, InboundEvent},
        media::{Arrivals, Media},
        outgoing::Outgoing,
        turn::TurnRecord,
    },
    notebook::NotebookId,
    record::journal::Claim,
};

/// Each chat is a lane, whose events are handed out one at a time, earliest timestamp first.
/// A call that takes a claim fails with [`StoreError::ClaimLost`] once the lane is claimed again.
#[async_trait]
pub trait InboxPort: Send + Sync {
    /// Commits the events in one transaction. One whose id is known only renews the life of its
    /// unspent reply token, as a redelivery does.
    async fn add(&self, events: &[Admitted], now: DateTime<Utc>) -> Result<(), StoreError>;

    /// Claims the lane that has waited longest, and counts an attempt at its first event. An attempt
    /// whose process died with other turns in hand is not counted, the first few times.
    async fn claim_next(
        &self,
        now: DateTime<Utc>,
        until: DateTime<Utc>,
    ) -> Result<Next, StoreError>;

    async fn renew(&self, claim: &Claim, until: DateTime<Utc>) -> Result<(), StoreError>;

    /// What the chat has sent of this set of photos.
    async fn arrivals(&self, chat: &Chat, set: &str) -> Result<Arrivals, StoreError>;

    /// Makes the set's other open events part of the job, and returns all its files. Only the
    /// first call takes any in, so every attempt at the job has the same ones.
    async fn take_set(&self, job: &Job, set: &str) -> Result<Vec<Media>, StoreError>;

    /// Closes the event, stores its turn, queues its reply and frees its lane, in one transaction.
    /// A parked turn leaves the event marked as parked.
    async fn finish(
        &self,
        job: &Job,
        turn: &TurnRecord,
        reply: &[Outgoing],
        now: DateTime<Utc>,
    ) -> Result<(), StoreError>;

    /// Gives the event back after a failure. Its lane pauses until `retry_at`.
    async fn postpone(&self, job: &Job, retry_at: DateTime<Utc>) -> Result<(), StoreError>;

    /// Gives the event back through no fault of its own, so the attempt does not count, even if
    /// the claim has been lost.
    async fn release(&self, job: &Job) -> Result<(), StoreError>;
}

/// An event from somebody who has a notebook.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Admitted {
    pub event: InboundEvent,
    pub notebook: NotebookId,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Next {
    Claimed(Box<Job>),
    /// Events wait, but their lanes are taken or paused until then.
    NotBefore(DateTime<Utc>),
    Empty,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Job {
    pub event: InboundEvent,
    pub notebook: NotebookId,
    pub claim: Claim,
    /// From 1, this one included.
    pub attempt: u32,
    /// By our own clock, unlike the event's timestamp.
    pub received_at: DateTime<Utc>,
}
