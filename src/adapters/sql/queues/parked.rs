//! Events that were set aside for failing again and again.

use chrono::{DateTime, Utc};

use crate::{
    adapters::sql::connection::{Columns, Database, driver},
    ports::StoreError,
};

impl Database {
    /// When each parked event was sent.
    pub async fn parked_events(&self) -> Result<Vec<DateTime<Utc>>, StoreError> {
        let parked =
            driver::query("SELECT occurred_at FROM inbox WHERE state = 'parked' ORDER BY seq");
        parked
            .fetch_all(&self.readers)
            .await?
            .iter()
            .map(|row| row.instant("occurred_at"))
            .collect()
    }

    /// Since when the oldest unanswered message, or unsent reminder, has been waiting.
    pub async fn waiting_since(&self) -> Result<Option<DateTime<Utc>>, StoreError> {
        let oldest = driver::query(
            "SELECT MIN(since) AS since FROM (SELECT received_at AS since FROM inbox WHERE state = 'open'
                 UNION ALL SELECT next_at FROM reminders WHERE next_at > 0) AS waiting",
        );
        oldest.fetch_one(&self.readers).await?.optional_instant("since")
    }

    pub async fn dismiss_parked_events(&self) -> Result<u64, StoreError> {
        let close = driver::query("UPDATE inbox SET state = 'done' WHERE state = 'parked'");
        Ok(close.execute(&self.writer).await?.rows_affected())
    }

    /// Reopens the parked events. They keep their ids, so one that has already changed records is
    /// answered from the journal.
    pub async fn retry_parked_events(&self) -> Result<u64, StoreError> {
        let reopen = driver::query(
            "UPDATE inbox SET state = 'open', attempts = 0, pardons = 0 WHERE state = 'parked'",
        );
        // On PostgreSQL, a lane that is free sooner is what wakes the servers.
        let wake = driver::query(
            "UPDATE lanes SET free_at = free_at - 1
             WHERE chat IN (SELECT chat FROM inbox WHERE state = 'parked')",
        );
        let mut transaction = self.begin().await?;
        wake.execute(&mut transaction).await?;
        let reopened = reopen.execute(&mut transaction).await?.rows_affected();
        transaction.commit().await?;
        Ok(reopened)
    }

    /// Takes the write lock and rolls a write back, which a read-only or jammed store refuses.
    pub async fn try_writing(&self) -> Result<(), StoreError> {
        let mut transaction = self.begin().await?;
        let touch = driver::query("UPDATE hosting SET heartbeat_at = heartbeat_at");
        touch.execute(&mut transaction).await?;
        Ok(())
    }
}
