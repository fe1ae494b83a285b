//! Derives the next piece of work from the store, and does it.

use std::sync::Arc;

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};

use super::{
    connect::Connecting, load_progress::LoadProgress, pace::Pace, pull::Pulls, scan::Scans,
    upload::Uploads, walk::Walk,
};
use crate::{
    adapters::{
        notion::{
            api::{Client, NotionError},
            schema::{Layout, Targets},
        },
        sql::{DueBody, DueFile, NotionLedger, SqlMemory, TrackedRecord},
    },
    domain::notebook::{Locale, LocaleDefaults, NotebookId},
    ports::{StoreError, clock::ClockPort, memory::MemoryPort},
};

/// Seconds after a create of unknown outcome at which it is looked for. Notion's queries lag its
/// writes, so only the last look can show that nothing was saved.
const LOOKS: [i64; 3] = [2, 10, 30];
/// Writes go first, but a long backlog lets a due read in after this many.
const UPLOADS_IN_A_ROW: u32 = 10;
/// Likewise, pulls and scans that are always due let a body in after this many steps.
const READS_IN_A_ROW: u32 = 3;
/// A stored time further in the future than this came from a wrong clock, and is ignored.
const CLOCK_SLACK: TimeDelta = TimeDelta::minutes(1);
const LONG_AGO: DateTime<Utc> = DateTime::UNIX_EPOCH;

pub struct Mirror {
    pub client: Client,
    pub target: Targets,
    pub local: Arc<SqlMemory>,
    pub ledger: NotionLedger,
    pub locale: LocaleDefaults,
    pub clock: Arc<dyn ClockPort>,
    pub progress: LoadProgress,
    pub pace: Pace,
    /// The store may be an old backup, so nothing is sent without a pull since this time.
    pub started_at: DateTime<Utc>,
}

/// How much a caller wants done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Load,
    Upload,
    Everything,
}

/// What a sync remembers between jobs, in memory. Losing it only costs some repeated requests.
/// A job is handed its own part and no other.
pub struct SyncState {
    pub scope: Scope,
    pub connecting: Connecting,
    load: Option<Walk>,
    pub uploads: Uploads,
    pub pulls: Pulls,
    scans: Scans,
    pub runs: Runs,
}

/// How many jobs of one kind have gone in a row, so that the other kinds get their turn.
#[derive(Default)]
pub struct Runs {
    uploads: u32,
    reads: u32,
    pub all_jobs: u64,
}

pub enum Next {
    Now(Job),
    At(DateTime<Utc>),
    Nothing,
}

pub enum Job {
    Connect,
    Load { layout: Layout, bookmark: String },
    Upload { layout: Layout, item: Box<TrackedRecord> },
    Pull { layout: Layout, pulled_at: DateTime<Utc> },
    Scan { layout: Layout },
    Body { layout: Layout, due: DueBody },
    Attach(DueFile),
}

impl SyncState {
    pub fn new(scope: Scope) -> Self {
        Self {
            scope,
            connecting: Connecting::default(),
            load: None,
            uploads: Uploads::default(),
            pulls: Pulls::default(),
            scans: Scans::default(),
            runs: Runs::default(),
        }
    }
}

impl Mirror {
    /// Picks the next job. A load comes before any upload, since it may find rows that an upload
    /// would duplicate.
    pub async fn next(&self, state: &mut SyncState) -> Result<Next, StoreError> {
        let now = self.clock.now();
        let binding = self.ledger.binding(&self.target.to_string()).await?;
        let bound = binding.and_then(|binding| {
            Some((serde_json::from_str(&binding.layout).ok()?, binding.load_from))
        });
        let Some((layout, load_from)) = bound else {
            let has_nothing_to_do = match state.scope {
                Scope::Load => state.connecting.page_is_bare,
                Scope::Upload => self.ledger.first_record().await?.is_none(),
                Scope::Everything => {
                    state.connecting.page_is_bare && self.ledger.first_record().await?.is_none()
                }
            };
            return Ok(match state.connecting.next_try {
                _ if has_nothing_to_do => Next::Nothing,
                Some(later) if later > now => Next::At(later),
                _ => Next::Now(Job::Connect),
            });
        };
        Ok(match (load_from, state.scope) {
            (_, Scope::Upload) if self.ledger.pending().await? == 0 => Next::Nothing,
            (Some(bookmark), _) => Next::Now(Job::Load { layout, bookmark }),
            (None, Scope::Load) => Next::Nothing,
            (None, _) => self.next_once_loaded(layout, state).await?,
        })
    }

    async fn next_once_loaded(
        &self,
        layout: Layout,
        state: &mut SyncState,
    ) -> Result<Next, StoreError> {
        let (now, marks) = (self.clock.now(), self.ledger.marks().await?);
        let believed = |mark| if mark > now + CLOCK_SLACK { LONG_AGO } else { mark };
        let [pulled_at, scanned_at, scan_wanted_at] =
            [marks.pulled_at, marks.scanned_at, marks.scan_wanted_at].map(believed);
        state.pulls.wanted_at = state.pulls.wanted_at.map(|at| at.min(now));
        // Another process may have done the same work since.
        state.pulls.walk.take_if(|walk| walk.began_at < pulled_at);
        state.scans.current.take_if(|scan| scan.began_at() < scanned_at);
        state.pulls.wanted_at.take_if(|at| at.trunc_subsecs(3) <= pulled_at);

        let mut upload = self
            .ledger
            .next_upload(now, state.uploads.creates_from, state.uploads.failed_seq)
            .await?;
        if upload.is_none() && std::mem::take(&mut state.uploads.failed_seq) > 0 {
            upload = self.ledger.next_upload(now, state.uploads.creates_from, 0).await?;
        }
        if upload.is_some() && pulled_at < believed(self.started_at).min(now).trunc_subsecs(3) {
            return Ok(Next::Now(Job::Pull { layout, pulled_at }));
        }
        let reads = state.scope == Scope::Everything;
        let (pull_pause, scan_pause) = self.pace.pauses(self.ledger.moved().await?.total());
        let pull_at = pulled_at.max(believed(state.pulls.ended_at)) + pull_pause;
        let scan_at = scanned_at.max(believed(state.scans.ended_at)) + scan_pause;
        let pulls = reads && (pull_at <= now || state.pulls.wanted_at.is_some());
        let scans = reads
            && (scan_at <= now || self.ledger.is_scanning().await? || scanned_at < scan_wanted_at);
        let must_yield = (pulls || scans) && state.runs.uploads >= UPLOADS_IN_A_ROW;
        let file = if reads { self.ledger.next_file().await? } else { None };
        let file_at = file.as_ref().map(|file| file.at);
        if let Some(item) = upload.filter(|_| !must_yield) {
            return Ok(Next::Now(Job::Upload { layout, item: Box::new(item) }));
        } else if let Some(file) = file.filter(|file| file.at <= now && !must_yield) {
            return Ok(Next::Now(Job::Attach(file)));
        } else if reads
            && state.runs.reads >= READS_IN_A_ROW
            && state.pulls.wanted_at.is_none()
            && let Some(due) = self.ledger.next_body(now).await?
        {
            return Ok(Next::Now(Job::Body { layout, due }));
        } else if pulls {
            return Ok(Next::Now(Job::Pull { layout, pulled_at }));
        } else if scans {
            return Ok(Next::Now(Job::Scan { layout }));
        }
        let retry_at = self.ledger.next_retry(state.uploads.creates_from).await?;
        if !reads {
            return Ok(retry_at.map_or(Next::Nothing, Next::At));
        }
        if let Some(due) = self.ledger.next_body(now).await? {
            return Ok(Next::Now(Job::Body { layout, due }));
        }
        if layout.is_complete()
            && let Some(item) = self.ledger.release_unsent_category().await?
        {
            return Ok(Next::Now(Job::Upload { layout, item: Box::new(item) }));
        }
        let later = retry_at.into_iter().chain(file_at).chain(self.ledger.next_body_at().await?);
        Ok(Next::At(later.fold(pull_at.min(scan_at), Ord::min)))
    }

    /// The caller must hold the lease.
    pub async fn perform(&self, job: Job, state: &mut SyncState) -> Result<(), NotionError> {
        let in_a_row = std::mem::take(&mut state.runs.uploads);
        state.runs.reads = match job {
            Job::Pull { .. } | Job::Scan { .. } => state.runs.reads.saturating_add(1),
            Job::Body { .. } => 0,
            _ => state.runs.reads,
        };
        let outcome = match job {
            Job::Connect => self.connect(state.scope, &mut state.connecting).await,
            Job::Load { layout, bookmark } => {
                self.load_page(&layout, &bookmark, &mut state.load).await
            }
            Job::Upload { layout, item } => {
                let outcome = self.upload(&layout, &item, &mut state.uploads).await;
                if outcome.is_err() && item.page_id.is_some() {
                    state.uploads.failed_seq = item.seq;
                }
                // Writes that keep failing must not keep reads from their turn.
                state.runs.uploads =
                    if outcome.is_ok() { in_a_row.saturating_add(1) } else { UPLOADS_IN_A_ROW };
                outcome
            }
            Job::Pull { layout, pulled_at } => {
                self.pull_page(&layout, pulled_at, &mut state.pulls).await
            }
            Job::Scan { layout } => self.scan_step(&layout, &mut state.scans).await,
            Job::Body { layout, due } => self.read_body(&layout, &due).await,
            Job::Attach(file) => {
                state.runs.uploads = in_a_row.saturating_add(1);
                self.attach(&file).await
            }
        };
        state.pulls.saw_trash |= matches!(outcome, Err(NotionError::Trashed));
        if matches!(outcome, Err(NotionError::Trashed | NotionError::NotFound)) {
            // Any row may have looked gone, so the scan begins again.
            state.scans.current = None;
            self.ledger.forget_scan().await?;
        }
        outcome
    }

    /// The owner's locale, where `text` decides the language if nothing else does.
    pub async fn locale(&self, text: &str) -> Result<Locale, StoreError> {
        let chosen = self.local.preferences(&NotebookId::owner()).await?;
        Ok(self.locale.resolve(chosen, text, None))
    }
}

/// When to look again for a row or database that was sent at `sent_at` and not found at
/// `looked_at`. `None` means that it can be assumed not to have been saved.
pub fn next_look(sent_at: DateTime<Utc>, looked_at: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let mut looks = LOOKS.into_iter().map(|seconds| sent_at + TimeDelta::seconds(seconds));
    looks.find(|look| *look > looked_at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_create_is_taken_for_lost_only_after_the_last_look() {
        let at = |seconds| DateTime::from_timestamp(seconds, 0).unwrap();
        assert_eq!(next_look(at(0), at(0)), Some(at(2)));
        assert_eq!(next_look(at(0), at(29)), Some(at(30)));
        assert_eq!(next_look(at(0), at(30)), None);
    }
}
