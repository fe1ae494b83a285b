//! Derives the next job from the store, and hands it its part of the state.

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};

use super::{
    attach, body,
    connect::Connecting,
    mirror::Mirror,
    pull::{Load, Pulls},
    scan::Scans,
    upload::Uploads,
};
use crate::{
    adapters::{
        notion::{api::NotionError, schema::Layout},
        sql::{DueBody, DueFile, TrackedRecord},
    },
    ports::StoreError,
};

/// Writes go first, but a long backlog lets a due read in after this many.
const UPLOADS_IN_A_ROW: u32 = 10;
/// Likewise, pulls and scans that are always due let a body in after this many steps.
const READS_IN_A_ROW: u32 = 3;
/// A stored time further in the future than this came from a wrong clock, and is ignored.
const CLOCK_SLACK: TimeDelta = TimeDelta::minutes(1);
const LONG_AGO: DateTime<Utc> = DateTime::UNIX_EPOCH;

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
    load: Load,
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
            load: Load::default(),
            uploads: Uploads::default(),
            pulls: Pulls::default(),
            scans: Scans::default(),
            runs: Runs::default(),
        }
    }

    /// Picks the next job. A load comes before any upload, since it may find rows that an upload
    /// would duplicate.
    pub async fn next(&mut self, mirror: &Mirror) -> Result<Next, StoreError> {
        let now = mirror.clock.now();
        let binding = mirror.ledger.binding(&mirror.target.to_string()).await?;
        let bound = binding.and_then(|binding| {
            Some((serde_json::from_str(&binding.layout).ok()?, binding.load_from))
        });
        let Some((layout, load_from)) = bound else {
            let has_nothing_to_do = match self.scope {
                Scope::Load => self.connecting.page_is_bare,
                Scope::Upload => mirror.ledger.first_record().await?.is_none(),
                Scope::Everything => {
                    self.connecting.page_is_bare && mirror.ledger.first_record().await?.is_none()
                }
            };
            return Ok(match self.connecting.next_try {
                _ if has_nothing_to_do => Next::Nothing,
                Some(later) if later > now => Next::At(later),
                _ => Next::Now(Job::Connect),
            });
        };
        Ok(match (load_from, self.scope) {
            (_, Scope::Upload) if mirror.ledger.pending().await? == 0 => Next::Nothing,
            (Some(bookmark), _) => Next::Now(Job::Load { layout, bookmark }),
            (None, Scope::Load) => Next::Nothing,
            (None, _) => self.next_once_loaded(mirror, layout).await?,
        })
    }

    async fn next_once_loaded(
        &mut self,
        mirror: &Mirror,
        layout: Layout,
    ) -> Result<Next, StoreError> {
        let (now, marks) = (mirror.clock.now(), mirror.ledger.marks().await?);
        let believed = |mark| if mark > now + CLOCK_SLACK { LONG_AGO } else { mark };
        let [pulled_at, scanned_at, scan_wanted_at] =
            [marks.pulled_at, marks.scanned_at, marks.scan_wanted_at].map(believed);
        self.pulls.wanted_at = self.pulls.wanted_at.map(|at| at.min(now));
        // Another process may have done the same work since.
        self.pulls.walk.take_if(|walk| walk.began_at < pulled_at);
        self.scans.current.take_if(|scan| scan.began_at() < scanned_at);
        self.pulls.wanted_at.take_if(|at| at.trunc_subsecs(3) <= pulled_at);

        let mut upload = mirror
            .ledger
            .next_upload(now, self.uploads.creates_from, self.uploads.failed_seq)
            .await?;
        if upload.is_none() && std::mem::take(&mut self.uploads.failed_seq) > 0 {
            upload = mirror.ledger.next_upload(now, self.uploads.creates_from, 0).await?;
        }
        if upload.is_some() && pulled_at < believed(mirror.started_at).min(now).trunc_subsecs(3) {
            return Ok(Next::Now(Job::Pull { layout, pulled_at }));
        }
        let reads = self.scope == Scope::Everything;
        let (pull_pause, scan_pause) = mirror.pace.pauses(mirror.ledger.moved().await?.total());
        let pull_at = pulled_at.max(believed(self.pulls.ended_at)) + pull_pause;
        let scan_at = scanned_at.max(believed(self.scans.ended_at)) + scan_pause;
        let pulls = reads && (pull_at <= now || self.pulls.wanted_at.is_some());
        let scans = reads
            && (scan_at <= now
                || mirror.ledger.is_scanning().await?
                || scanned_at < scan_wanted_at);
        let must_yield = (pulls || scans) && self.runs.uploads >= UPLOADS_IN_A_ROW;
        let file = if reads { mirror.ledger.next_file().await? } else { None };
        let file_at = file.as_ref().map(|file| file.at);
        if let Some(item) = upload.filter(|_| !must_yield) {
            return Ok(Next::Now(Job::Upload { layout, item: Box::new(item) }));
        } else if let Some(file) = file.filter(|file| file.at <= now && !must_yield) {
            return Ok(Next::Now(Job::Attach(file)));
        } else if reads
            && self.runs.reads >= READS_IN_A_ROW
            && self.pulls.wanted_at.is_none()
            && let Some(due) = mirror.ledger.next_body(now).await?
        {
            return Ok(Next::Now(Job::Body { layout, due }));
        } else if pulls {
            return Ok(Next::Now(Job::Pull { layout, pulled_at }));
        } else if scans {
            return Ok(Next::Now(Job::Scan { layout }));
        }
        let retry_at = mirror.ledger.next_retry(self.uploads.creates_from).await?;
        if !reads {
            return Ok(retry_at.map_or(Next::Nothing, Next::At));
        }
        if let Some(due) = mirror.ledger.next_body(now).await? {
            return Ok(Next::Now(Job::Body { layout, due }));
        }
        if layout.is_complete()
            && let Some(item) = mirror.ledger.release_unsent_category().await?
        {
            return Ok(Next::Now(Job::Upload { layout, item: Box::new(item) }));
        }
        let later = retry_at.into_iter().chain(file_at).chain(mirror.ledger.next_body_at().await?);
        Ok(Next::At(later.fold(pull_at.min(scan_at), Ord::min)))
    }

    /// The caller must hold the lease.
    pub async fn perform(&mut self, mirror: &Mirror, job: Job) -> Result<(), NotionError> {
        let in_a_row = std::mem::take(&mut self.runs.uploads);
        self.runs.reads = match job {
            Job::Pull { .. } | Job::Scan { .. } => self.runs.reads.saturating_add(1),
            Job::Body { .. } => 0,
            _ => self.runs.reads,
        };
        let outcome = match job {
            Job::Connect => self.connecting.connect(mirror, self.scope).await,
            Job::Load { layout, bookmark } => self.load.step(mirror, &layout, &bookmark).await,
            Job::Upload { layout, item } => {
                let outcome = self.uploads.send(mirror, &layout, &item).await;
                if outcome.is_err() && item.page_id.is_some() {
                    self.uploads.failed_seq = item.seq;
                }
                // Writes that keep failing must not keep reads from their turn.
                self.runs.uploads =
                    if outcome.is_ok() { in_a_row.saturating_add(1) } else { UPLOADS_IN_A_ROW };
                outcome
            }
            Job::Pull { layout, pulled_at } => self.pulls.step(mirror, &layout, pulled_at).await,
            Job::Scan { layout } => self.scans.step(mirror, &layout).await,
            Job::Body { layout, due } => body::read(mirror, &layout, &due).await,
            Job::Attach(file) => {
                self.runs.uploads = in_a_row.saturating_add(1);
                attach::file(mirror, &file).await
            }
        };
        self.pulls.saw_trash |= matches!(outcome, Err(NotionError::Trashed));
        if matches!(outcome, Err(NotionError::Trashed | NotionError::NotFound)) {
            // Any row may have looked gone, so the scan begins again.
            self.scans.current = None;
            mirror.ledger.forget_scan().await?;
        }
        outcome
    }
}
