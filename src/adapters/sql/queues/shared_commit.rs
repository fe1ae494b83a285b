//! Lets webhooks that wait for SQLite's writer share one commit, and so one sync of the disk.

use chrono::{DateTime, Utc};

use super::inbox;
use crate::{
    adapters::sql::connection::{Database, Transaction, Waiting},
    ports::{StoreError, inbox::Admitted},
};

/// Whoever gets the writer first commits for everyone who is waiting by then.
pub async fn add(
    database: &Database,
    events: &[Admitted],
    now: DateTime<Utc>,
) -> Result<(), StoreError> {
    let mut outcome = database.batcher.join(events, now);
    // Lets webhooks that arrived together with this one join the batch.
    tokio::task::yield_now().await;
    let outcome = tokio::select! {
        biased;
        outcome = &mut outcome => outcome,
        transaction = database.begin() => match transaction {
            Ok(transaction) => {
                commit(transaction, database.batcher.take_batch()).await?;
                outcome.await
            }
            // The others have not waited as long, and may yet get the writer.
            Err(error) => {
                database.batcher.leave(outcome);
                return Err(error.into());
            }
        }
    };
    outcome.map_err(|_| StoreError::Unavailable("the commit that it shared has failed".into()))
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
