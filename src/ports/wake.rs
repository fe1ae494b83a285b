//! Being woken from outside, and what must be known before going to sleep.

use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::{BoxError, StoreError};
use crate::domain::record::RecordId;

/// A service that sends one tick at a given time.
#[async_trait]
pub trait WakeUpPort: Send + Sync {
    /// Where its calls go. Those booked for another address count for nothing.
    fn address(&self) -> &str;

    /// `Ok` only if the service has confirmed the call, which will name `at`, a whole second.
    /// After an error it may come all the same, which does no harm.
    async fn book(&self, at: DateTime<Utc>) -> Result<(), BoxError>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tick {
    Heartbeat,
    /// The call that was booked for this time.
    Call(DateTime<Utc>),
}

/// The way in for a tick.
#[async_trait]
pub trait TickPort: Send + Sync {
    /// Wakes every worker, and returns once what is due has been sent or has had its time.
    async fn tick(&self, tick: Tick) -> Result<(), StoreError>;
}

/// What outlives a process about its wakers, shared by every instance.
#[async_trait]
pub trait WakeLogPort: Send + Sync {
    /// A heartbeat is remembered, and a call is struck off.
    async fn note_tick(&self, tick: Tick, now: DateTime<Utc>) -> Result<(), StoreError>;

    async fn note_booking(
        &self,
        address: &str,
        at: DateTime<Utc>,
        now: DateTime<Utc>,
    ) -> Result<(), StoreError>;

    async fn read(&self, address: &str, now: DateTime<Utc>) -> Result<WakeLog, StoreError>;
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct WakeLog {
    /// Parked events are not open.
    pub has_open_events: bool,
    pub last_message: Option<DateTime<Utc>>,
    pub last_heartbeat: Option<DateTime<Utc>>,
    /// The earliest that is still to come.
    pub next_call: Option<DateTime<Utc>>,
}

/// The worker that keeps an outside copy of the records.
#[async_trait]
pub trait MirrorPort: Send + Sync {
    fn wake(&self);

    /// The owner has written, so reads that have slowed down are due again.
    fn note_owner(&self);

    /// Asks for a pull ahead of its time. Calls share their pulls.
    fn pull_soon(&self);

    /// Likewise, with a scan for rows that have left.
    fn scan_soon(&self);

    /// Returns once the pull of the start, and any that was asked for since, has been tried.
    async fn pulled(&self);

    /// Has these rows read again, and waits for that until `patience` after they were asked for.
    async fn reread(&self, ids: &[RecordId], patience: Duration);

    /// Whether rows wait to be sent, or [`Self::pulled`] would wait. Periodic pulls do not count,
    /// nor do rows that the other side has refused for good.
    async fn is_behind(&self) -> Result<bool, StoreError>;

    /// Returns when the worker has run out of work, or at once if it has since the last call.
    async fn caught_up(&self);
}
