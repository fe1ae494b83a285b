//! The store's own chores: finishing killed imports, categorising old expenses, and erasing text.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use tokio::{sync::Notify, time::timeout};

use super::connection::Database;
use crate::ports::{StoreError, clock::ClockPort};

/// An import that has made no progress for this long is taken to have lost its process.
const ORPHANED_AFTER: TimeDelta = TimeDelta::seconds(2);
const LOOK_AGAIN: Duration = Duration::from_secs(1);
const EXPIRE_EVERY: Duration = Duration::from_secs(3_600);

impl Database {
    /// Finishes interrupted imports and erases old text. A command calls it first, so that it never
    /// shows half an import.
    pub async fn tidy(&self, clock: &dyn ClockPort) -> Result<(), StoreError> {
        for (import, _) in self.unfinished_imports().await? {
            while import.file_some(clock.now()).await?.1 {}
        }
        self.categorise_old_expenses().await?;
        self.expire(clock.now()).await
    }

    async fn expire(&self, now: DateTime<Utc>) -> Result<(), StoreError> {
        self.expire_imports(now).await?;
        self.expire_text(now).await?;
        self.expire_originals().await
    }

    /// Does the chores for the server, until the future is dropped. On PostgreSQL it runs only
    /// after a write, so it never wakes an idle database. Whatever an exit cuts short is resumed at
    /// the next start.
    pub async fn keep_up(&self, clock: &dyn ClockPort, written: &Notify) {
        let idle = if self.is_sqlite() { EXPIRE_EVERY } else { Duration::MAX };
        let (mut wait, mut expired_at) = (idle, DateTime::UNIX_EPOCH);
        if let Err(error) = self.categorise_old_expenses().await {
            tracing::warn!(%error, "old expenses get their categories at the next start");
        }
        loop {
            timeout(wait, written.notified()).await.ok();
            wait = match self.chores(clock, &mut expired_at).await {
                Ok(true) => LOOK_AGAIN,
                Ok(false) => idle,
                Err(error) => {
                    tracing::warn!(%error, "the store's upkeep is left for later");
                    idle
                }
            };
        }
    }

    /// Does one round of chores. Returns whether another process is working on an import.
    async fn chores(
        &self,
        clock: &dyn ClockPort,
        expired_at: &mut DateTime<Utc>,
    ) -> Result<bool, StoreError> {
        self.scrub_unsent().await?;
        if (clock.now() - *expired_at).abs().to_std().is_ok_and(|since| since >= EXPIRE_EVERY) {
            self.expire(clock.now()).await?;
            *expired_at = clock.now();
        }
        let mut is_importing = false;
        for (import, touched_at) in self.unfinished_imports().await? {
            if (clock.now() - touched_at).abs() < ORPHANED_AFTER {
                is_importing = true;
            } else {
                while import.file_some(clock.now()).await?.1 {}
            }
        }
        Ok(is_importing)
    }
}
