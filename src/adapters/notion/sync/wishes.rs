//! What others want of the server's worker ahead of its own plan: rows to read again, and pulls.
//! They go through the worker so that they keep to its lease, its rate and Notion's pauses.

use std::{collections::HashMap, time::Duration};

use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};

use crate::domain::record::RecordId;

/// A row that was asked for this recently is not asked for again.
const FRESH: Duration = Duration::from_secs(2);
/// By then its reminder has gone.
const POINTLESS_AFTER: Duration = Duration::from_secs(12);
/// However many hints come, they bring one pull in this long.
const PULL_AT_MOST_EVERY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Wishes(watch::Sender<State>);

#[derive(Default)]
struct State {
    rows: HashMap<RecordId, RowWish>,
    reading: Reading,
    pull: Pull,
    pull_granted_at: Option<Instant>,
}

#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    #[default]
    Pull,
    /// A pull, and then a scan.
    Scan,
}

struct RowWish {
    asked_at: Instant,
    is_read: bool,
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum Pull {
    /// As it is at a start.
    #[default]
    Wanted,
    UnderWay,
    Tried,
}

impl Wishes {
    /// Returns when the latest of the rows was asked for.
    pub fn ask_for_rows(&self, ids: &[RecordId]) -> Option<Instant> {
        let mut latest = None;
        self.0.send_modify(|state| {
            state.rows.retain(|_, wish| wish.asked_at.elapsed() < POINTLESS_AFTER);
            for id in ids {
                let new = || RowWish { asked_at: Instant::now(), is_read: false };
                let wish = state.rows.entry(id.clone()).or_insert_with(new);
                if wish.asked_at.elapsed() > FRESH {
                    *wish = new();
                }
                latest = latest.max(Some(wish.asked_at));
            }
        });
        latest
    }

    pub async fn rows_read(&self, ids: &[RecordId], deadline: Instant) {
        let are_read =
            |state: &State| ids.iter().all(|id| state.rows.get(id).is_none_or(|wish| wish.is_read));
        timeout_at(deadline, self.0.subscribe().wait_for(are_read)).await.ok();
    }

    pub fn next_row(&self) -> Option<RecordId> {
        let state = self.0.borrow();
        let is_open = |wish: &RowWish| !wish.is_read && wish.asked_at.elapsed() < POINTLESS_AFTER;
        let open = state.rows.iter().filter(|(_, wish)| is_open(wish));
        open.min_by_key(|(_, wish)| wish.asked_at).map(|(id, _)| id.clone())
    }

    pub fn note_tried(&self, id: &RecordId) {
        self.0.send_modify(|state| {
            if let Some(wish) = state.rows.get_mut(id) {
                wish.is_read = true;
            }
        });
    }

    pub fn ask_for_pull(&self, reading: Reading) {
        self.0.send_modify(|state| {
            state.pull = Pull::Wanted;
            state.reading = state.reading.max(reading);
        });
    }

    /// How long a wanted pull has yet to wait.
    pub fn pull_due_in(&self) -> Option<Duration> {
        let state = self.0.borrow();
        let since = state.pull_granted_at.map_or(Duration::MAX, |at| at.elapsed());
        (state.pull == Pull::Wanted).then(|| PULL_AT_MOST_EVERY.saturating_sub(since))
    }

    /// If a pull is due, returns how much is to be read.
    pub fn grant_pull(&self) -> Option<Reading> {
        self.pull_due_in().filter(Duration::is_zero)?;
        let mut reading = None;
        self.0.send_modify(|state| {
            (state.pull, state.pull_granted_at) = (Pull::UnderWay, Some(Instant::now()));
            reading = Some(std::mem::take(&mut state.reading));
        });
        reading
    }

    /// Whether it worked or not: an outage is no reason to stay awake.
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
