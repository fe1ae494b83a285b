//! Drives the mirror for the server and for commands. A lease in the store lets one process at
//! a time talk to Notion, so that they neither double each other's work nor add up their rates.

mod full_pass;
mod health;
mod lease;
mod requests;

use std::time::Duration;

use chrono::{DateTime, Utc};
use tokio::{sync::Notify, time::sleep};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

pub use self::full_pass::SyncReport;
use self::{health::Health, lease::Lease};
use super::{
    agenda::{Job, Next, Scope, SyncState},
    mirror::Mirror,
    read_requests::ReadRequests,
};
use crate::{adapters::notion::api::NotionError, ports::StoreError};

const ASK_FOR_LEASE_EVERY: Duration = Duration::from_millis(250);
const POLL_EVERY: Duration = Duration::from_secs(1);
/// How long the request in progress may take after the worker is told to stop.
const GRACE: Duration = Duration::from_secs(2);
const FIRST_BACKOFF: Duration = Duration::from_secs(1);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// How long a command waits for a load that does not move. It outlasts a dead process's lease.
const COMMANDS_PATIENCE: Duration = Duration::from_secs(12);

pub struct Worker {
    mirror: Mirror,
    name: String,
    woken: Notify,
    /// Like `woken`, but it also cuts short the pause after a failure.
    urged: Notify,
    read_requests: ReadRequests,
    health: Health,
    caught_up: Notify,
}

/// Why a pass ended.
enum PassEnd {
    CaughtUp,
    /// Only work that is not yet due is left.
    Until(DateTime<Utc>),
    /// Another process is at work, or Notion has asked for a pause.
    MustWait,
    Failed(NotionError),
    Stopped,
}

impl Worker {
    pub fn new(mirror: Mirror) -> Self {
        let name = Uuid::new_v4().to_string();
        Self {
            mirror,
            name,
            woken: Notify::new(),
            urged: Notify::new(),
            read_requests: ReadRequests::default(),
            health: Health::default(),
            caught_up: Notify::new(),
        }
    }

    pub fn wake(&self) {
        self.woken.notify_one();
    }

    pub fn quicken(&self) {
        self.mirror.pace.quicken();
        self.wake();
    }

    /// The store is asked as well, since another process may have written to it.
    pub async fn is_behind(&self) -> Result<bool, StoreError> {
        let ledger = &self.mirror.ledger;
        Ok(self.read_requests.owes_pull()
            || ledger.pending().await? > 0
            || ledger.next_file().await?.is_some()
            || (self.health.is_working() && ledger.is_scanning().await?))
    }

    pub async fn caught_up(&self) {
        self.caught_up.notified().await;
    }

    pub async fn wait_for_load(&self) {
        self.mirror.progress.wait().await;
    }

    pub async fn run(&self, shutdown: &CancellationToken) {
        self.mirror.progress.moved();
        self.or_log(self.mirror.ledger.retry_parked().await).await;
        self.or_log(self.mirror.ledger.owe_load_if_empty().await).await;
        // Commands write to a SQLite file beside the server. An idle PostgreSQL is left to sleep.
        let idle = if self.mirror.ledger.is_embedded() { POLL_EVERY } else { Duration::MAX };
        let mut state = SyncState::new(Scope::Everything);
        let mut backoff = FIRST_BACKOFF;
        while !shutdown.is_cancelled() {
            let done_before = state.runs.all_jobs;
            let end = self.pass(&mut state, shutdown, GRACE).await;
            if state.runs.all_jobs > done_before {
                backoff = FIRST_BACKOFF;
            }
            if !matches!(end, PassEnd::MustWait) {
                self.read_requests.note_pull_tried();
            }
            if matches!(self.is_behind().await, Ok(false)) {
                self.caught_up.notify_one();
            }
            let pause = match end {
                PassEnd::CaughtUp | PassEnd::Stopped => idle,
                PassEnd::Until(due) => idle.min(self.mirror.time_until(due)),
                PassEnd::MustWait => ASK_FOR_LEASE_EVERY,
                PassEnd::Failed(_) => backoff,
            };
            let pause = self.read_requests.pull_due_in().map_or(pause, |due| due.min(pause));
            let has_failed = matches!(end, PassEnd::Failed(_));
            backoff = if has_failed { LONGEST_BACKOFF.min(backoff * 2) } else { FIRST_BACKOFF };
            tokio::select! {
                () = sleep(pause) => {}
                () = self.woken.notified(), if !has_failed => {}
                () = self.urged.notified() => {}
                () = shutdown.cancelled() => {}
            }
        }
    }

    pub async fn load_if_empty(&self) {
        let progress = &self.mirror.progress;
        self.or_log(self.mirror.ledger.owe_load_if_empty().await).await;
        progress.moved();
        let stuck = progress.stopped_or_stuck_for(COMMANDS_PATIENCE);
        if matches!(self.finish(Scope::Load, stuck, Duration::ZERO).await, PassEnd::Stopped) {
            tracing::warn!(
                "loading from Notion is not finished, so records may be missing for now"
            );
        }
        progress.stopped();
    }

    pub async fn flush(&self, limit: Duration) {
        let grace = GRACE.min(limit / 4);
        if matches!(self.finish(Scope::Upload, sleep(limit - grace), grace).await, PassEnd::Stopped)
        {
            tracing::info!(
                "some records are not in Notion yet; the server or a later command sends them"
            );
        }
    }

    /// Works until nothing is due, something fails, or `time_up` comes.
    async fn finish(&self, scope: Scope, time_up: impl Future, grace: Duration) -> PassEnd {
        let stop = CancellationToken::new();
        let timer = async {
            time_up.await;
            stop.cancel();
            std::future::pending().await
        };
        let work = async {
            let mut state = SyncState::new(scope);
            loop {
                match self.pass(&mut state, &stop, grace).await {
                    PassEnd::MustWait => stop.run_until_cancelled(sleep(ASK_FOR_LEASE_EVERY)).await,
                    end => return end,
                };
            }
        };
        tokio::select! { end = work => end, never = timer => never }
    }

    /// Does every job that is due, and logs a failure once.
    async fn pass(
        &self,
        state: &mut SyncState,
        stop: &CancellationToken,
        grace: Duration,
    ) -> PassEnd {
        let cut_off = async {
            stop.cancelled().await;
            sleep(grace).await;
        };
        let mut lease = Lease::new(&self.mirror, &self.name);
        let outcome = tokio::select! {
            biased;
            outcome = self.work(state, stop, &mut lease) => outcome,
            () = cut_off => Ok(PassEnd::Stopped),
        };
        let pause = match outcome {
            Err(NotionError::Busy(pause)) => pause,
            _ => Duration::ZERO,
        };
        self.or_log(lease.release(pause).await).await;
        let end = match outcome {
            Ok(end) => end,
            Err(NotionError::Busy(pause)) => {
                tracing::info!(seconds = pause.as_secs(), "Notion has asked for a pause");
                self.read_requests.note_pull_tried();
                PassEnd::MustWait
            }
            Err(error) => {
                self.health.log_once(&error).await;
                self.or_log(self.health.note_failure(&self.mirror, &error).await).await;
                PassEnd::Failed(error)
            }
        };
        if state.scope == Scope::Everything && !matches!(end, PassEnd::MustWait) {
            self.mirror.progress.stopped();
        }
        if matches!(end, PassEnd::CaughtUp | PassEnd::Until(_)) {
            self.or_log(self.health.note_idle(&self.mirror).await).await;
        }
        end
    }

    async fn work(
        &self,
        state: &mut SyncState,
        stop: &CancellationToken,
        lease: &mut Lease<'_>,
    ) -> Result<PassEnd, NotionError> {
        loop {
            if state.scope == Scope::Everything {
                self.grant_pull(state).await?;
            }
            if let Some(id) = self.read_requests.next_row().filter(|_| !stop.is_cancelled()) {
                if !lease.hold().await? {
                    return Ok(PassEnd::MustWait);
                }
                tokio::select! {
                    outcome = self.read_again(&id) => outcome?,
                    lost = lease.keep() => return Ok(lost.map(|()| PassEnd::MustWait)?),
                }
                continue;
            }
            let next = state.next(&self.mirror).await?;
            if state.pulls.wanted_at.is_none() {
                self.read_requests.note_pull_tried();
            }
            let job = match next {
                Next::Now(_) if stop.is_cancelled() => return Ok(PassEnd::Stopped),
                Next::Now(job) => job,
                Next::At(due) => return Ok(PassEnd::Until(due)),
                Next::Nothing => return Ok(PassEnd::CaughtUp),
            };
            let is_upload = matches!(job, Job::Upload { .. });
            let is_body = matches!(job, Job::Body { .. });
            let is_load = matches!(job, Job::Connect | Job::Load { .. });
            if !is_load {
                self.mirror.progress.stopped();
            }
            let held_lease = lease.is_held;
            if !lease.hold().await? {
                return Ok(PassEnd::MustWait);
            }
            // The job was chosen before the lease was ours, so its last holder may have done it.
            if !held_lease {
                continue;
            }
            tokio::select! {
                outcome = state.perform(&self.mirror, job) => outcome?,
                lost = lease.keep() => return Ok(lost.map(|()| PassEnd::MustWait)?),
            }
            state.runs.all_jobs += 1;
            if is_load && state.scope != Scope::Upload {
                self.mirror.progress.moved();
            }
            // Reading every body can take hours, so the pass ends after each. Nothing that waits
            // for a pass needs them.
            if is_body {
                return Ok(PassEnd::Until(self.mirror.clock.now()));
            }
            // A successful read does not show that failing writes have recovered.
            if is_upload || is_load || self.mirror.ledger.pending().await? == 0 {
                self.health.note_success(&self.mirror).await?;
            }
        }
    }

    async fn or_log(&self, outcome: Result<(), StoreError>) {
        if let Err(error) = outcome {
            self.health.log_once(&error.into()).await;
        }
    }
}
