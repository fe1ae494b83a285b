//! When Notion was last pulled and scanned, and how many rows have been synced.

use chrono::{DateTime, Utc};
use strum::{EnumString, IntoStaticStr};

use super::{NotionLedger, news};
use crate::{
    adapters::sql::connection::{Columns, Transaction, driver},
    domain::chat::news::News,
    ports::StoreError,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SyncMarks {
    /// When the last complete pull began.
    pub pulled_at: DateTime<Utc>,
    /// When the last complete scan began.
    pub scanned_at: DateTime<Utc>,
    pub scan_wanted_at: DateTime<Utc>,
    pub deletions: Deletions,
}

/// What becomes of a record whose row has vanished.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Deletions {
    Followed,
    /// Nothing is deleted: too many rows vanished at once, and the owner has been told.
    Held,
    /// The owner has agreed, so the next scan deletes the records however many there are.
    Accepted,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SyncCounts {
    pub created: u64,
    pub updated: u64,
    pub trashed: u64,
    pub added_here: u64,
    pub changed_here: u64,
    pub removed_here: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum SyncAction {
    Created,
    Updated,
    Trashed,
    AddedHere,
    ChangedHere,
    RemovedHere,
}

impl SyncCounts {
    pub fn total(&self) -> u64 {
        let there = self.created + self.updated + self.trashed;
        there + self.added_here + self.changed_here + self.removed_here
    }
}

impl NotionLedger {
    pub async fn marks(&self) -> Result<SyncMarks, StoreError> {
        let query = "SELECT pulled_at, scanned_at, scan_wanted_at, deletions FROM notion_mirror";
        let row = driver::query(query).fetch_one(&self.database.readers).await?;
        Ok(SyncMarks {
            pulled_at: row.instant("pulled_at")?,
            scanned_at: row.instant("scanned_at")?,
            scan_wanted_at: row.instant("scan_wanted_at")?,
            deletions: row.parsed("deletions", str::parse)?,
        })
    }

    pub async fn note_pulled(&self, began_at: DateTime<Utc>) -> Result<(), StoreError> {
        self.mark("UPDATE notion_mirror SET pulled_at = $1", began_at).await
    }

    /// Marks everything before `at` as pulled and scanned, as it is after a load or in a new
    /// database.
    pub async fn note_fresh_start(&self, at: DateTime<Utc>) -> Result<(), StoreError> {
        self.mark("UPDATE notion_mirror SET pulled_at = $1, scanned_at = $1", at).await
    }

    /// Ends a hold on deletions, and uses up an acceptance that the scan has acted on.
    pub async fn note_scanned(
        &self,
        began_at: DateTime<Utc>,
        acted_on: Deletions,
    ) -> Result<(), StoreError> {
        let statement = if acted_on == Deletions::Accepted {
            "UPDATE notion_mirror SET scanned_at = $1, deletions = 'followed'"
        } else {
            "UPDATE notion_mirror SET scanned_at = $1, deletions = REPLACE(deletions, 'held', 'followed')"
        };
        if acted_on == Deletions::Accepted {
            self.stop_counting_deletions().await?;
        }
        self.mark(statement, began_at).await
    }

    /// Ends a scan that found `count` rows gone. The owner is told once while the hold lasts.
    pub async fn hold_deletions(
        &self,
        began_at: DateTime<Utc>,
        count: u64,
    ) -> Result<(), StoreError> {
        let scanned = driver::query("UPDATE notion_mirror SET scanned_at = $1");
        let hold = "UPDATE notion_mirror SET deletions = 'held' WHERE deletions = 'followed'";
        let mut transaction = self.database.begin().await?;
        transaction.execute(scanned.bind(began_at.timestamp_millis())).await?;
        if transaction.execute(hold).await?.rows_affected() > 0 {
            news::add(&mut transaction, &News::MassDisappearance { count }).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn accept_deletions(&self) -> Result<(), StoreError> {
        self.database.writer.execute("UPDATE notion_mirror SET deletions = 'accepted'").await?;
        Ok(())
    }

    pub async fn request_scan(&self, now: DateTime<Utc>) -> Result<(), StoreError> {
        self.mark("UPDATE notion_mirror SET scan_wanted_at = $1", now).await
    }

    /// When the rate limit will have recovered from the requests of the lease's last holder.
    pub async fn rate_settled_at(&self) -> Result<DateTime<Utc>, StoreError> {
        let row = driver::query("SELECT rate_settled_at FROM notion_mirror");
        row.fetch_one(&self.database.readers).await?.instant("rate_settled_at")
    }

    /// Asks for a scan, another try at the parked rows, and every body that is in doubt.
    pub async fn request_full_pass(&self, now: DateTime<Utc>) -> Result<(), StoreError> {
        self.request_scan(now).await?;
        let bodies =
            "UPDATE notion_rows SET body_due = 0 WHERE body_due IS NOT NULL AND body_due > 0";
        self.database.writer.execute(bodies).await?;
        self.retry_parked().await
    }

    /// The counts since the store was created.
    pub async fn moved(&self) -> Result<SyncCounts, StoreError> {
        let mut moved = SyncCounts::default();
        for row in
            driver::query("SELECT * FROM notion_moves").fetch_all(&self.database.readers).await?
        {
            let total = match row.parsed("kind", str::parse)? {
                SyncAction::Created => &mut moved.created,
                SyncAction::Updated => &mut moved.updated,
                SyncAction::Trashed => &mut moved.trashed,
                SyncAction::AddedHere => &mut moved.added_here,
                SyncAction::ChangedHere => &mut moved.changed_here,
                SyncAction::RemovedHere => &mut moved.removed_here,
            };
            *total = row.number("total")?;
        }
        Ok(moved)
    }

    async fn mark(&self, statement: &'static str, at: DateTime<Utc>) -> Result<(), StoreError> {
        driver::query(statement).bind(at.timestamp_millis()).execute(&self.database.writer).await?;
        Ok(())
    }
}

pub async fn count(
    transaction: &mut Transaction,
    kind: SyncAction,
    more: i64,
) -> Result<(), StoreError> {
    let add = driver::query(
        "INSERT INTO notion_moves (kind, total) VALUES ($1, $2)
         ON CONFLICT (kind) DO UPDATE SET total = notion_moves.total + excluded.total",
    );
    transaction.execute(add.bind(<&str>::from(kind)).bind(more)).await?;
    Ok(())
}
