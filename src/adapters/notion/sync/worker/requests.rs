//! How the worker takes and serves what others want of it.

use std::time::Duration;

use super::Worker;
use crate::{
    adapters::notion::{
        api::NotionError,
        sync::{mirror::Errand, wishes::Reading},
    },
    domain::record::RecordId,
    ports::StoreError,
};

impl Worker {
    pub fn read_soon(&self, reading: Reading) {
        self.wishes.ask_for_pull(reading);
        self.urged.notify_one();
    }

    pub async fn pulled(&self) {
        self.wishes.pull_tried().await;
    }

    pub async fn reread(&self, ids: &[RecordId], patience: Duration) {
        if let Some(asked_at) = self.wishes.ask_for_rows(ids) {
            self.urged.notify_one();
            self.wishes.rows_read(ids, asked_at + patience).await;
        }
    }

    /// Puts a wanted pull into the errand, where the choice of jobs will find it.
    pub(super) async fn grant_pull(&self, errand: &mut Errand) -> Result<(), StoreError> {
        let Some(reading) = self.wishes.grant_pull() else { return Ok(()) };
        let now = self.mirror.clock.now();
        errand.pull_wanted_at = Some(now);
        if reading == Reading::Scan {
            self.mirror.ledger.request_scan(now).await?;
        }
        Ok(())
    }

    /// Only a pause is passed on. Any other failure will meet the next job too, if it matters.
    pub(super) async fn read_again(&self, id: &RecordId) -> Result<(), NotionError> {
        let outcome = self.mirror.reread(id).await;
        self.wishes.note_tried(id);
        match outcome {
            Err(busy @ NotionError::Busy(_)) => return Err(busy),
            Err(error) => tracing::info!(%error, "a row could not be read again"),
            Ok(()) => {}
        }
        Ok(())
    }
}
