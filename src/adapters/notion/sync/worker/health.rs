//! Decides when to tell the owner about trouble with Notion: once when it starts, and once when it
//! ends.

use std::{
    mem::{Discriminant, discriminant},
    sync::atomic::{AtomicBool, Ordering},
};

use chrono::TimeDelta;
use tokio::sync::Mutex;

use crate::{
    adapters::notion::{api::NotionError, sync::mirror::Mirror},
    domain::chat::news::Trouble,
    ports::StoreError,
};

/// An outage is worth telling once it has cost this many pulls, within these bounds.
const MISSED_PULLS: u32 = 5;
const SHORTEST_OUTAGE: TimeDelta = TimeDelta::seconds(20);
const LONGEST_OUTAGE: TimeDelta = TimeDelta::minutes(10);

#[derive(Default)]
pub struct Health {
    /// A job has succeeded since the last failure.
    is_working: AtomicBool,
    /// The kind of failure last logged, until the mirror has caught up.
    trouble: Mutex<Option<Discriminant<NotionError>>>,
}

impl Health {
    pub fn is_working(&self) -> bool {
        self.is_working.load(Ordering::Relaxed)
    }

    pub async fn log_once(&self, error: &NotionError) {
        let kind = discriminant(error);
        if self.trouble.lock().await.replace(kind) != Some(kind) {
            tracing::warn!("{error}. Records are kept in the local store and reach Notion later");
        }
    }

    pub async fn note_failure(
        &self,
        mirror: &Mirror,
        error: &NotionError,
    ) -> Result<(), StoreError> {
        let Some(trouble) = error.trouble() else { return Ok(()) };
        self.is_working.store(false, Ordering::Relaxed);
        let (ledger, now) = (&mirror.ledger, mirror.clock.now());
        let lasted = now - ledger.note_failure(now).await?;
        let patience = TimeDelta::from_std(mirror.pace.pull_every.saturating_mul(MISSED_PULLS))
            .map_or(LONGEST_OUTAGE, |missed| missed.clamp(SHORTEST_OUTAGE, LONGEST_OUTAGE));
        if trouble != Trouble::Unreachable || lasted >= patience {
            ledger.note_trouble(trouble).await?;
        }
        Ok(())
    }

    pub async fn note_success(&self, mirror: &Mirror) -> Result<(), StoreError> {
        if !self.is_working.swap(true, Ordering::Relaxed) {
            mirror.ledger.end_failures().await?;
        }
        Ok(())
    }

    /// Reports that the sync has caught up, but only if Notion has answered since the last failure.
    pub async fn note_idle(&self, mirror: &Mirror) -> Result<(), StoreError> {
        if self.is_working() && mirror.ledger.pending().await? == 0 {
            if self.trouble.lock().await.take().is_some() {
                tracing::info!("Notion has caught up");
            }
            mirror.ledger.note_caught_up().await?;
        }
        Ok(())
    }
}
