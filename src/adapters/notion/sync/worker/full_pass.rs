//! `mishu sync`. The pass is asked for in the store, and done by whoever holds the lease.

use std::time::Duration;

use chrono::SubsecRound;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::{ASK_FOR_LEASE_EVERY, FIRST_BACKOFF, GRACE, PassEnd, Worker};
use crate::{
    adapters::{
        notion::sync::agenda::{Scope, SyncState},
        sql::SyncCounts,
    },
    domain::{chat::news::Trouble, record::Record},
    ports::StoreError,
};

/// How many temporary failures in a row end the pass.
const TRIES: u32 = 3;
/// How long to wait while no row is synced and no process holds the lease. It outlasts Notion's
/// usual pause.
const PATIENCE: Duration = Duration::from_secs(75);
/// Each body costs a request, so those of a large table are left to the server or a later pass.
const TIME_FOR_BODIES: Duration = Duration::from_secs(15);

pub struct SyncReport {
    pub moved: SyncCounts,
    /// The records that could not be uploaded, each with the reason.
    pub parked: Vec<(Record, String)>,
    pub pending: u64,
    pub unread_bodies: u64,
    /// Why the pass did not finish.
    pub failure: Option<String>,
}

impl Worker {
    /// `show` is told how many rows have moved, and how many wait to be sent.
    pub async fn sync(
        &self,
        stop: &CancellationToken,
        show: &dyn Fn(u64, u64),
    ) -> Result<SyncReport, StoreError> {
        let ledger = &self.mirror.ledger;
        let before = ledger.moved().await?;
        let watch = async {
            loop {
                if let (Ok(now), Ok(left)) = (ledger.moved().await, ledger.pending().await) {
                    show(since(&before, &now).total(), left);
                }
                sleep(ASK_FOR_LEASE_EVERY).await;
            }
        };
        let failure =
            tokio::select! { end = self.see_through(stop) => end?, never = watch => never };
        Ok(SyncReport {
            moved: since(&before, &ledger.moved().await?),
            parked: ledger.parked().await?,
            pending: ledger.pending().await?,
            unread_bodies: ledger.bodies_owed().await?,
            failure,
        })
    }

    async fn see_through(&self, stop: &CancellationToken) -> Result<Option<String>, StoreError> {
        let ledger = &self.mirror.ledger;
        ledger.owe_load_if_empty().await?;
        let wanted = self.mirror.clock.now().trunc_subsecs(3);
        ledger.request_full_pass(wanted).await?;
        let mut level_at = None;
        let mut state = SyncState::new(Scope::Everything);
        let (mut failures, mut progress, mut moved_at) = (0, 0, Instant::now());
        while !stop.is_cancelled() {
            let end = self.pass(&mut state, stop, GRACE).await;
            let latest = ledger.moved().await?.total();
            if std::mem::replace(&mut progress, latest) != latest {
                (failures, moved_at) = (0, Instant::now());
            }
            // An empty page and an empty store have no table to pass over.
            if matches!(end, PassEnd::CaughtUp) && state.connecting.page_is_bare {
                return Ok(None);
            }
            let binding = ledger.binding(&self.mirror.target.to_string()).await?;
            let is_passed = binding.is_some_and(|binding| binding.load_from.is_none())
                && ledger.marks().await?.scanned_at >= wanted;
            let is_sent = ledger.pending().await? == 0;
            // Old rows get their categories after the last body.
            let has_more =
                matches!(end, PassEnd::Until(due) if self.mirror.time_until(due).is_zero());
            if is_passed && (is_sent || state.uploads.why_no_creates.is_some()) {
                let is_late = level_at.get_or_insert_with(Instant::now).elapsed() > TIME_FOR_BODIES;
                if is_late || (!has_more && ledger.bodies_owed().await? == 0) {
                    return Ok(state.uploads.why_no_creates.filter(|_| !is_sent));
                }
            }
            let mut pause = ASK_FOR_LEASE_EVERY;
            match end {
                PassEnd::Until(_) if has_more => pause = Duration::ZERO,
                PassEnd::Failed(error) => {
                    failures += 1;
                    let may_pass = error.trouble().is_none_or(|it| it == Trouble::Unreachable);
                    if !may_pass || failures == TRIES {
                        return Ok(Some(error.to_string()));
                    }
                    pause = FIRST_BACKOFF * failures;
                }
                PassEnd::MustWait if ledger.is_leased(self.mirror.clock.now()).await? => {
                    moved_at = Instant::now();
                }
                _ if moved_at.elapsed() > PATIENCE => {
                    return Ok(Some("Notion needs more time; run it again later".to_owned()));
                }
                _ => {}
            }
            stop.run_until_cancelled(sleep(pause)).await;
        }
        Ok(Some("it was stopped".to_owned()))
    }
}

fn since(before: &SyncCounts, now: &SyncCounts) -> SyncCounts {
    SyncCounts {
        created: now.created.saturating_sub(before.created),
        updated: now.updated.saturating_sub(before.updated),
        trashed: now.trashed.saturating_sub(before.trashed),
        added_here: now.added_here.saturating_sub(before.added_here),
        changed_here: now.changed_here.saturating_sub(before.changed_here),
        removed_here: now.removed_here.saturating_sub(before.removed_here),
    }
}
