//! Drives the mirror for the server and for commands. A lease in the store lets one process at
//! a time talk to Notion, so that they neither double each other's work nor add up their rates.

mod full_pass;
mod health;
mod lease;
mod requests;

use std::{
    mem::{Discriminant, discriminant},
    sync::atomic::AtomicBool,
    time::Duration,
};

use chrono::{DateTime, Utc};
use tokio::{
    sync::{Mutex, Notify},
    time::sleep,
};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

pub use self::full_pass::SyncReport;
use super::{
    mirror::{Errand, Job, Mirror, Next, Scope},
    wishes::Wishes,
};
use crate::{adapters::notion::api::NotionError, ports::StoreError};

const ASK_FOR_LEASE_EVERY: Duration = Duration::from_millis(250);
const POLL_EVERY: Duration = Duration::from_secs(1);
/// For the request in hand, once told to stop.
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
    wishes: Wishes,
    /// A job has succeeded since the last failure.
    is_working: AtomicBool,
    caught_up: Notify,
    /// The kind of failure last logged, until the mirror has caught up.
    trouble: Mutex<Option<Discriminant<NotionError>>>,
}

/// Why a pass ended.
enum Rest {
    CaughtUp,
    /// Only work that is not yet due is left.
    Until(DateTime<Utc>),
    /// Another process is at work, or Notion has asked for a pause.
    Barred,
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
            wishes: Wishes::default(),
            is_working: AtomicBool::new(false),
            caught_up: Notify::new(),
            trouble: Mutex::default(),
        }
    }

    pub fn wake(&self) {
        self.woken.notify_one();
    }

    /// The store is asked as well, since another process may have written to it.
    pub async fn is_behind(&self) -> Result<bool, StoreError> {
        let ledger = &self.mirror.ledger;
        Ok(self.wishes.owes_pull()
            || ledger.pending().await? > 0
            || ledger.next_file().await?.is_some())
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
        let mut errand = Errand::new(Scope::Everything);
        let mut backoff = FIRST_BACKOFF;
        while !shutdown.is_cancelled() {
            let done_before = errand.jobs_done;
            let rest = self.pass(&mut errand, shutdown, GRACE).await;
            if errand.jobs_done > done_before {
                backoff = FIRST_BACKOFF;
            }
            if !matches!(rest, Rest::Barred) {
                self.wishes.note_pull_tried();
            }
            if matches!(self.is_behind().await, Ok(false)) {
                self.caught_up.notify_one();
            }
            let pause = match rest {
                Rest::CaughtUp | Rest::Stopped => idle,
                Rest::Until(due) => idle.min(self.time_until(due)),
                Rest::Barred => ASK_FOR_LEASE_EVERY,
                Rest::Failed(_) => backoff,
            };
            let pause = self.wishes.pull_due_in().map_or(pause, |due| due.min(pause));
            let has_failed = matches!(rest, Rest::Failed(_));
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
        if matches!(self.finish(Scope::Load, stuck, Duration::ZERO).await, Rest::Stopped) {
            tracing::warn!(
                "loading from Notion is not finished, so records may be missing for now"
            );
        }
        progress.stopped();
    }

    pub async fn flush(&self, limit: Duration) {
        let grace = GRACE.min(limit / 4);
        if matches!(self.finish(Scope::Upload, sleep(limit - grace), grace).await, Rest::Stopped) {
            tracing::info!(
                "some records are not in Notion yet; the server or a later command sends them"
            );
        }
    }

    /// Works until nothing is due, something fails, or `time_up` comes.
    async fn finish(&self, scope: Scope, time_up: impl Future, grace: Duration) -> Rest {
        let stop = CancellationToken::new();
        let timer = async {
            time_up.await;
            stop.cancel();
            std::future::pending().await
        };
        let work = async {
            let mut errand = Errand::new(scope);
            loop {
                match self.pass(&mut errand, &stop, grace).await {
                    Rest::Barred => stop.run_until_cancelled(sleep(ASK_FOR_LEASE_EVERY)).await,
                    rest => return rest,
                };
            }
        };
        tokio::select! { rest = work => rest, never = timer => never }
    }

    /// Does every job that is due, and logs a failure once.
    async fn pass(&self, errand: &mut Errand, stop: &CancellationToken, grace: Duration) -> Rest {
        let cut_off = async {
            stop.cancelled().await;
            sleep(grace).await;
        };
        let mut holds_lease = false;
        let outcome = tokio::select! {
            biased;
            outcome = self.work(errand, stop, &mut holds_lease) => outcome,
            () = cut_off => Ok(Rest::Stopped),
        };
        if holds_lease {
            let pause = match outcome {
                Err(NotionError::Busy(pause)) => pause,
                _ => Duration::ZERO,
            };
            let (now, debt) = (self.mirror.clock.now(), self.mirror.client.limiter.debt().await);
            let release = self.mirror.ledger.release_lease(&self.name, now + pause, now + debt);
            self.or_log(release.await).await;
        }
        let rest = match outcome {
            Ok(rest) => rest,
            Err(NotionError::Busy(pause)) => {
                tracing::info!(seconds = pause.as_secs(), "Notion has asked for a pause");
                self.wishes.note_pull_tried();
                Rest::Barred
            }
            Err(error) => {
                self.log_once(&error).await;
                self.or_log(self.note_failure(&error).await).await;
                Rest::Failed(error)
            }
        };
        if errand.scope == Scope::Everything && !matches!(rest, Rest::Barred) {
            self.mirror.progress.stopped();
        }
        if matches!(rest, Rest::CaughtUp | Rest::Until(_)) {
            self.or_log(self.note_rest().await).await;
        }
        rest
    }

    async fn work(
        &self,
        errand: &mut Errand,
        stop: &CancellationToken,
        holds_lease: &mut bool,
    ) -> Result<Rest, NotionError> {
        loop {
            if errand.scope == Scope::Everything {
                self.grant_pull(errand).await?;
            }
            if let Some(id) = self.wishes.next_row().filter(|_| !stop.is_cancelled()) {
                if !self.hold_lease(holds_lease).await? {
                    return Ok(Rest::Barred);
                }
                tokio::select! {
                    outcome = self.read_again(&id) => outcome?,
                    lost = self.keep_lease() => return Ok(lost.map(|()| Rest::Barred)?),
                }
                continue;
            }
            let next = self.mirror.next(errand).await?;
            if errand.pull_wanted_at.is_none() {
                self.wishes.note_pull_tried();
            }
            let job = match next {
                Next::Now(_) if stop.is_cancelled() => return Ok(Rest::Stopped),
                Next::Now(job) => job,
                Next::At(due) => return Ok(Rest::Until(due)),
                Next::Nothing => return Ok(Rest::CaughtUp),
            };
            let is_upload = matches!(job, Job::Upload { .. });
            let is_body = matches!(job, Job::Body { .. });
            let is_load = matches!(job, Job::Connect | Job::Load { .. });
            if !is_load {
                self.mirror.progress.stopped();
            }
            let held_lease = *holds_lease;
            if !self.hold_lease(holds_lease).await? {
                return Ok(Rest::Barred);
            }
            // The job was chosen before the lease was ours, so its last holder may have done it.
            if !held_lease {
                continue;
            }
            tokio::select! {
                outcome = self.mirror.perform(job, errand) => outcome?,
                lost = self.keep_lease() => return Ok(lost.map(|()| Rest::Barred)?),
            }
            errand.jobs_done += 1;
            if is_load && errand.scope != Scope::Upload {
                self.mirror.progress.moved();
            }
            // Bodies can take hours, and nothing that waits for the end of a pass needs them.
            if is_body {
                return Ok(Rest::Until(self.mirror.clock.now()));
            }
            // A read that works says nothing of writes that fail.
            if is_upload || is_load || self.mirror.ledger.pending().await? == 0 {
                self.note_success().await?;
            }
        }
    }

    fn time_until(&self, due: DateTime<Utc>) -> Duration {
        (due - self.mirror.clock.now()).to_std().unwrap_or_default()
    }

    async fn or_log(&self, outcome: Result<(), StoreError>) {
        if let Err(error) = outcome {
            self.log_once(&error.into()).await;
        }
    }

    async fn log_once(&self, error: &NotionError) {
        let kind = discriminant(error);
        if self.trouble.lock().await.replace(kind) != Some(kind) {
            tracing::warn!("{error}. Records are kept in the local store and reach Notion later");
        }
    }
}
