//! Lets webhooks that wait for SQLite's writer share one commit, and so one sync of the disk.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use chrono::{DateTime, Utc};
use tokio::sync::oneshot;

use super::{database::Database, driver::Transaction, inbox};
use crate::ports::{StoreError, inbox::Admitted};

/// A rush is over once no commit has been shared for this long.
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

struct Waiting {
    events: Vec<Admitted>,
    now: DateTime<Utc>,
    /// Dropped unless the events have been committed.
    committed: oneshot::Sender<()>,
}

impl Batcher {
    /// Whoever gets the writer first commits for everyone who is waiting by then.
    pub async fn add(
        &self,
        database: &Database,
        events: &[Admitted],
        now: DateTime<Utc>,
    ) -> Result<(), StoreError> {
        let (committed, mut outcome) = oneshot::channel();
        self.state().waiting.push(Waiting { events: events.to_vec(), now, committed });
        // Those that have arrived with this one get their turn to join it.
        tokio::task::yield_now().await;
        let outcome = tokio::select! {
            biased;
            outcome = &mut outcome => outcome,
            transaction = database.begin() => match transaction {
                Ok(transaction) => {
                    commit(transaction, self.take_batch()).await?;
                    outcome.await
                }
                // The others have not waited as long, and may yet get the writer.
                Err(error) => {
                    outcome.close();
                    self.state().waiting.retain(|waiting| !waiting.committed.is_closed());
                    return Err(error.into());
                }
            }
        };
        outcome.map_err(|_| StoreError::Unavailable("the commit that it shared has failed".into()))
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

    fn take_batch(&self) -> Vec<Waiting> {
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

async fn commit(mut transaction: Transaction, batch: Vec<Waiting>) -> Result<(), StoreError> {
    for Waiting { events, now, .. } in &batch {
        for admitted in events {
            inbox::insert(&mut transaction, admitted, *now).await?;
        }
    }
    transaction.commit().await?;
    for waiting in batch {
        waiting.committed.send(()).ok();
    }
    Ok(())
}
