//! Lets webhooks that wait for SQLite's writer share one commit, and so one sync of the disk.

use std::sync::{Mutex, MutexGuard, PoisonError};

use chrono::{DateTime, Utc};
use tokio::sync::oneshot;

use super::{database::Database, driver::Transaction, inbox};
use crate::ports::{StoreError, inbox::Admitted};

#[derive(Default)]
pub struct Batcher(Mutex<Vec<Waiting>>);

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
        self.waiting().push(Waiting { events: events.to_vec(), now, committed });
        // Those that have arrived with this one get their turn to join it.
        tokio::task::yield_now().await;
        let outcome = tokio::select! {
            biased;
            outcome = &mut outcome => outcome,
            transaction = database.begin() => match transaction {
                Ok(transaction) => {
                    let batch = std::mem::take(&mut *self.waiting());
                    commit(transaction, batch).await?;
                    outcome.await
                }
                // The others have not waited as long, and may yet get the writer.
                Err(error) => {
                    outcome.close();
                    self.waiting().retain(|waiting| !waiting.committed.is_closed());
                    return Err(error.into());
                }
            }
        };
        outcome.map_err(|_| StoreError::Unavailable("the commit that it shared has failed".into()))
    }

    fn waiting(&self) -> MutexGuard<'_, Vec<Waiting>> {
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
