//! Derives the next piece of work from the store, and does it.

use std::sync::Arc;

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};

use super::{load_progress::LoadProgress, pace::Pace, scan::Scan, walk::Walk};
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
pub struct SyncState {
    pub scope: Scope,
    /// The linked page holds no database, and it is too early to create one.
    pub page_is_bare: bool,
    pub next_connect: Option<DateTime<Utc>>,
    pub load: Option<Walk>,
    pub pull: Option<Walk>,
    pub scan: Option<Scan>,
    /// Present until a pull that began after this time is complete.
    pub pull_wanted_at: Option<DateTime<Utc>>,
    /// The pause before the next pull or scan counts from the end of the last, so that a slow one
    /// leaves time for other work.
    pub pull_ended_at: DateTime<Utc>,
    pub scan_ended_at: DateTime<Utc>,
    /// A database was found in the trash, and has not been seen out of it.
    pub saw_trash: bool,
    pub creates_from: DateTime<Utc>,
    pub why_no_creates: Option<String>,
    uploads_in_a_row: u32,
    reads_in_a_row: u32,
    /// The `seq` of the last record whose update failed. Later records go before it is tried again.
    failed_seq: i64,
    pub jobs_done: u64,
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
            page_is_bare: false,
            next_connect: None,
            load: None,
            pull: None,
            scan: None,
            pull_wanted_at: None,
            pull_ended_at: LONG_AGO,
            scan_ended_at: LONG_AGO,
            saw_trash: false,
            creates_from: LONG_AGO,
            why_no_creates: None,
            uploads_in_a_row: 0,
            reads_in_a_row: 0,
            failed_seq: 0,
            jobs_done: 0,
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
                Scope::Load => state.page_is_bare,
                Scope::Upload => self.ledger.first_record().await?.is_none(),
                Scope::Everything => {
                    state.page_is_bare && self.ledger.first_record().await?.is_none()
                }
            };
            return Ok(match state.next_connect {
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
        state.pull_wanted_at = state.pull_wanted_at.map(|at| at.min(now));
        // Another process may have done the same work since.
        state.pull.take_if(|walk| walk.began_at < pulled_at);
        state.scan.take_if(|scan| scan.began_at() < scanned_at);
        state.pull_wanted_at.take_if(|at| at.trunc_subsecs(3) <= pulled_at);

        let mut upload = self.ledger.next_upload(now, state.creates_from, state.failed_seq).await?;
        if upload.is_none() && std::mem::take(&mut state.failed_seq) > 0 {
            upload = self.ledger.next_upload(now, state.creates_from, 0).await?;
        }
        if upload.is_some() && pulled_at < believed(self.started_at).min(now).trunc_subsecs(3) {
            return Ok(Next::Now(Job::Pull { layout, pulled_at }));
        }
        let reads = state.scope == Scope::Everything;
        let (pull_pause, scan_pause) = self.pace.pauses(self.ledger.moved().await?.total());
        let pull_at = pulled_at.max(believed(state.pull_ended_at)) + pull_pause;
        let scan_at = scanned_at.max(believed(state.scan_ended_at)) + scan_pause;
        let pulls = reads && (pull_at <= now || state.pull_wanted_at.is_some());
        let scans = reads
            && (scan_at <= now || self.ledger.is_scanning().await? || scanned_at < scan_wanted_at);
        let must_yield = (pulls || scans) && state.uploads_in_a_row >= UPLOADS_IN_A_ROW;
        let file = if reads { self.ledger.next_file().await? } else { None };
        let file_at = file.as_ref().map(|file| file.at);
        if let Some(item) = upload.filter(|_| !must_yield) {
            return Ok(Next::Now(Job::Upload { layout, item: Box::new(item) }));
        } else if let Some(file) = file.filter(|file| file.at <= now && !must_yield) {
            return Ok(Next::Now(Job::Attach(file)));
        } else if reads
            && state.reads_in_a_row >= READS_IN_A_ROW
            && state.pull_wanted_at.is_none()
            && let Some(due) = self.ledger.next_body(now).await?
        {
            return Ok(Next::Now(Job::Body { layout, due }));
        } else if pulls {
            return Ok(Next::Now(Job::Pull { layout, pulled_at }));
        } else if scans {
            return Ok(Next::Now(Job::Scan { layout }));
        }
        let retry_at = self.ledger.next_retry(state.creates_from).await?;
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
        let in_a_row = std::mem::take(&mut state.uploads_in_a_row);
        state.reads_in_a_row = match job {
            Job::Pull { .. } | Job::Scan { .. } => state.reads_in_a_row.saturating_add(1),
            Job::Body { .. } => 0,
            _ => state.reads_in_a_row,
        };
        let outcome = match job {
            Job::Connect => self.connect(state).await,
            Job::Load { layout, bookmark } => self.load_page(&layout, &bookmark, state).await,
            Job::Upload { layout, item } => {
                let outcome = self.upload(&layout, &item, state).await;
                if outcome.is_err() && item.page_id.is_some() {
                    state.failed_seq = item.seq;
                }
                // Writes that keep failing must not keep reads from their turn.
                state.uploads_in_a_row =
                    if outcome.is_ok() { in_a_row.saturating_add(1) } else { UPLOADS_IN_A_ROW };
                outcome
            }
            Job::Pull { layout, pulled_at } => self.pull_page(&layout, pulled_at, state).await,
            Job::Scan { layout } => self.scan_step(&layout, state).await,
            Job::Body { layout, due } => self.read_body(&layout, &due).await,
            Job::Attach(file) => {
                state.uploads_in_a_row = in_a_row.saturating_add(1);
                self.attach(&file).await
            }
        };
        state.saw_trash |= matches!(outcome, Err(NotionError::Trashed));
        if matches!(outcome, Err(NotionError::Trashed | NotionError::NotFound)) {
            // Any row may have looked gone, so the scan begins again.
            state.scan = None;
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
