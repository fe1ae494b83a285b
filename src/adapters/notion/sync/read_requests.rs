//! Requests for the server's worker to read from Notion ahead of its schedule: single rows, and
//! pulls. They go through the worker so that they keep to its lease, its rate limit and Notion's
//! pauses.

use std::{collections::HashMap, time::Duration};

use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};

use crate::domain::record::RecordId;

/// A row that was asked for this recently is not asked for again.
const FRESH: Duration = Duration::from_secs(2);
/// A row is requested just before its reminder, which will have been sent by this time.
const EXPIRES_AFTER: Duration = Duration::from_secs(12);
/// However many pulls are requested, at most one is made in this long.
const PULL_AT_MOST_EVERY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct ReadRequests(watch::Sender<State>);

#[derive(Default)]
struct State {
    rows: HashMap<RecordId, RowRequest>,
    kind: ReadKind,
    pull: Pull,
    pull_granted_at: Option<Instant>,
}

#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReadKind {
    #[default]
    Pull,
    /// A pull, and then a scan.
    Scan,
}

struct RowRequest {
    asked_at: Instant,
    is_read: bool,
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum Pull {
    /// The default, since a server pulls when it starts.
    #[default]
    Wanted,
    UnderWay,
    Tried,
}

impl ReadRequests {
    /// Returns when the latest of the rows was asked for.
    pub fn ask_for_rows(&self, ids: &[RecordId]) -> Option<Instant> {
        let mut latest = None;
        self.0.send_modify(|state| {
            state.rows.retain(|_, request| request.asked_at.elapsed() < EXPIRES_AFTER);
            for id in ids {
                let new = || RowRequest { asked_at: Instant::now(), is_read: false };
                let request = state.rows.entry(id.clone()).or_insert_with(new);
                if request.asked_at.elapsed() > FRESH {
                    *request = new();
                }
                latest = latest.max(Some(request.asked_at));
            }
        });
        latest
    }

    pub async fn rows_read(&self, ids: &[RecordId], deadline: Instant) {
        let are_read = |state: &State| {
            ids.iter().all(|id| state.rows.get(id).is_none_or(|request| request.is_read))
        };
        timeout_at(deadline, self.0.subscribe().wait_for(are_read)).await.ok();
    }

    pub fn next_row(&self) -> Option<RecordId> {
        let state = self.0.borrow();
        let is_open =
            |request: &RowRequest| !request.is_read && request.asked_at.elapsed() < EXPIRES_AFTER;
        let open = state.rows.iter().filter(|(_, request)| is_open(request));
        open.min_by_key(|(_, request)| request.asked_at).map(|(id, _)| id.clone())
    }

    pub fn note_tried(&self, id: &RecordId) {
        self.0.send_modify(|state| {
            if let Some(request) = state.rows.get_mut(id) {
                request.is_read = true;
            }
        });
    }

    pub fn ask_for_pull(&self, kind: ReadKind) {
        self.0.send_modify(|state| {
            state.pull = Pull::Wanted;
            state.kind = state.kind.max(kind);
        });
    }

    /// How long a wanted pull has yet to wait.
    pub fn pull_due_in(&self) -> Option<Duration> {
        let state = self.0.borrow();
        let since = state.pull_granted_at.map_or(Duration::MAX, |at| at.elapsed());
        (state.pull == Pull::Wanted).then(|| PULL_AT_MOST_EVERY.saturating_sub(since))
    }

    /// If a pull is due, returns how much is to be read.
    pub fn grant_pull(&self) -> Option<ReadKind> {
        self.pull_due_in().filter(Duration::is_zero)?;
        let mut kind = None;
        self.0.send_modify(|state| {
            (state.pull, state.pull_granted_at) = (Pull::UnderWay, Some(Instant::now()));
            kind = Some(std::mem::take(&mut state.kind));
        });
        kind
    }

    /// Ends the pull in progress, even if it failed: an outage must not keep the server from
    /// sleeping.
    pub fn note_pull_tried(&self) {
        self.0.send_modify(|state| {
            if state.pull == Pull::UnderWay {
                state.pull = Pull::Tried;
            }
        });
    }

    pub fn owes_pull(&self) -> bool {
        self.0.borrow().pull != Pull::Tried
    }

    pub async fn pull_tried(&self) {
        self.0.subscribe().wait_for(|state| state.pull == Pull::Tried).await.ok();
    }
}
