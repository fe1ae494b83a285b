//! How the worker accepts and serves [`super::ReadRequests`].

use std::time::Duration;

use super::Worker;
use crate::{
    adapters::notion::{
        api::NotionError,
        sync::{agenda::SyncState, read_requests::ReadKind, reconcile},
    },
    domain::record::RecordId,
    ports::StoreError,
};

impl Worker {
    pub fn read_soon(&self, kind: ReadKind) {
        self.read_requests.ask_for_pull(kind);
        self.urged.notify_one();
    }

    pub async fn pulled(&self) {
        self.read_requests.pull_tried().await;
    }

    pub async fn reread(&self, ids: &[RecordId], patience: Duration) {
        if let Some(asked_at) = self.read_requests.ask_for_rows(ids) {
            self.urged.notify_one();
            self.read_requests.rows_read(ids, asked_at + patience).await;
        }
    }

    /// Notes a requested pull in `state`, where [`SyncState::next`] will find it.
    pub(super) async fn grant_pull(&self, state: &mut SyncState) -> Result<(), StoreError> {
        let Some(kind) = self.read_requests.grant_pull() else { return Ok(()) };
        let now = self.mirror.clock.now();
        state.pulls.wanted_at = Some(now);
        if kind == ReadKind::Scan {
            self.mirror.ledger.request_scan(now).await?;
        }
        Ok(())
    }

    /// Reads a requested row. Only a rate limit is returned as an error, since any other lasting
    /// failure will show in the next job too.
    pub(super) async fn read_again(&self, id: &RecordId) -> Result<(), NotionError> {
        let outcome = reconcile::reread(&self.mirror, id).await;
        self.read_requests.note_tried(id);
        match outcome {
            Err(busy @ NotionError::Busy(_)) => return Err(busy),
            Err(error) => tracing::info!(%error, "a row could not be read again"),
            Ok(()) => {}
        }
        Ok(())
    }
}
