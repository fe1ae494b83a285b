//! The webhooks that are waiting for SQLite's writer. `queues/shared_commit.rs` commits them together.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use chrono::{DateTime, Utc};
use tokio::sync::oneshot;

use crate::ports::inbox::Admitted;

/// A rush of webhooks is over once no commit has been shared for this long.
pub const LULL: Duration = Duration::from_millis(5);
/// However long a rush lasts, a turn may start this often.
const TURN_EVERY: Duration = Duration::from_millis(25);

#[derive(Default)]
pub struct Batcher(Mutex<State>);

#[derive(Default)]
struct State {
    waiting: Vec<Waiting>,
    shared_at: Option<Instant>,
    turn_at: Option<Instant>,
}

pub struct Waiting {
    pub events: Vec<Admitted>,
    pub now: DateTime<Utc>,
    /// Dropped unless the events have been committed.
    pub committed: oneshot::Sender<()>,
}

impl Batcher {
    /// Adds the events to the next batch. The receiver hears when they have been committed.
    pub fn join(&self, events: &[Admitted], now: DateTime<Utc>) -> oneshot::Receiver<()> {
        let (committed, outcome) = oneshot::channel();
        self.state().waiting.push(Waiting { events: events.to_vec(), now, committed });
        outcome
    }

    /// Takes the events of a [`Self::join`] out of the next batch again.
    pub fn leave(&self, mut outcome: oneshot::Receiver<()>) {
        outcome.close();
        self.state().waiting.retain(|waiting| !waiting.committed.is_closed());
    }

    /// In a rush webhooks go first: each has two seconds, and a reply has a minute.
    pub fn lets_a_turn_start(&self) -> bool {
        let mut state = self.state();
        let is_within = |at: Option<Instant>, span| at.is_some_and(|at| at.elapsed() < span);
        if is_within(state.shared_at, LULL) && is_within(state.turn_at, TURN_EVERY) {
            return false;
        }
        state.turn_at = Some(Instant::now());
        true
    }

    pub fn take_batch(&self) -> Vec<Waiting> {
        let mut state = self.state();
        if state.waiting.len() > 1 {
            state.shared_at = Some(Instant::now());
        }
        std::mem::take(&mut state.waiting)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
