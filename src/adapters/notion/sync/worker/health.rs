//! Decides when to tell the owner about trouble with Notion: once when it starts, and once when it
//! ends.

use std::sync::atomic::Ordering;

use chrono::TimeDelta;

use super::Worker;
use crate::{adapters::notion::api::NotionError, domain::chat::news::Trouble, ports::StoreError};

/// An outage is worth telling once it has cost this many pulls, within these bounds.
const MISSED_PULLS: u32 = 5;
const SHORTEST_OUTAGE: TimeDelta = TimeDelta::seconds(20);
const LONGEST_OUTAGE: TimeDelta = TimeDelta::minutes(10);

impl Worker {
    pub(super) async fn note_failure(&self, error: &NotionError) -> Result<(), StoreError> {
        let Some(trouble) = error.trouble() else { return Ok(()) };
        self.is_working.store(false, Ordering::Relaxed);
        let (ledger, now) = (&self.mirror.ledger, self.mirror.clock.now());
        let lasted = now - ledger.note_failure(now).await?;
        let patience =
            TimeDelta::from_std(self.mirror.pace.pull_every.saturating_mul(MISSED_PULLS))
                .map_or(LONGEST_OUTAGE, |missed| missed.clamp(SHORTEST_OUTAGE, LONGEST_OUTAGE));
        if trouble != Trouble::Unreachable || lasted >= patience {
            ledger.note_trouble(trouble).await?;
        }
        Ok(())
    }

    pub(super) async fn note_success(&self) -> Result<(), StoreError> {
        if !self.is_working.swap(true, Ordering::Relaxed) {
            self.mirror.ledger.end_failures().await?;
        }
        Ok(())
    }

    /// Reports that the sync has caught up, but only if Notion has answered since the last failure.
    pub(super) async fn note_idle(&self) -> Result<(), StoreError> {
        if self.is_working.load(Ordering::Relaxed) && self.mirror.ledger.pending().await? == 0 {
            if self.trouble.lock().await.take().is_some() {
                tracing::info!("Notion has caught up");
            }
            self.mirror.ledger.note_caught_up().await?;
        }
        Ok(())
    }
}
