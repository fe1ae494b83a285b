//! What the store remembers for syncing with Notion. This file holds what is true of the whole
//! sync: the tables in use, a load that is still to do, and the lease.

mod bodies;
mod files;
mod intake;
mod marks;
mod news;
mod pages;
mod rows;
mod scans;
mod tracked;

use chrono::{DateTime, Utc};

pub use self::{
    bodies::{DueBody, RowEdit},
    files::DueFile,
    intake::{MergedRow, NewRow},
    marks::{Deletions, SyncAction, SyncCounts},
    rows::Written,
    scans::ScanStep,
    tracked::TrackedRecord,
};
use crate::{
    adapters::sql::connection::{Columns, Database, driver},
    domain::notebook::NotebookId,
    ports::StoreError,
};

/// The sync state of the owner's notebook. No other notebook is synced.
pub struct NotionLedger {
    pub(super) database: Database,
    pub(super) notebook: NotebookId,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Binding {
    pub layout: String,
    /// The bookmark of an unfinished load, which is empty before its first page. `None` if no load
    /// is needed.
    pub load_from: Option<String>,
}

impl NotionLedger {
    pub fn new(database: Database) -> Self {
        Self { database, notebook: NotebookId::owner() }
    }

    pub fn is_embedded(&self) -> bool {
        self.database.is_sqlite()
    }

    /// `None` until `target` has been bound.
    pub async fn binding(&self, target: &str) -> Result<Option<Binding>, StoreError> {
        let query = driver::query("SELECT layout, load_from FROM notion_mirror WHERE target = $1");
        let Some(row) = query.bind(target).fetch_optional(&self.database.readers).await? else {
            return Ok(None);
        };
        Ok(Some(Binding { layout: row.text("layout")?, load_from: row.get("load_from")? }))
    }

    /// The layout that was bound last, whatever the settings were.
    pub async fn last_layout(&self) -> Result<Option<String>, StoreError> {
        let query = driver::scalar("SELECT layout FROM notion_mirror");
        Ok(query.fetch_one(&self.database.readers).await?)
    }

    /// Stores which tables the settings lead to. If the data sources have changed, a load is
    /// scheduled to find the records that already have a row there. If a data source is gone, every
    /// link between a record and a row is set aside, and that load makes them anew.
    pub async fn bind(
        &self,
        target: &str,
        data_sources: &[&str],
        layout: &str,
    ) -> Result<(), StoreError> {
        let mut transaction = self.database.begin().await?;
        let before = driver::query_as::<(Option<String>, Option<String>)>(
            "SELECT data_source, target FROM notion_mirror",
        );
        let (before, earlier_target) = before.fetch_one(&mut transaction).await?;
        let before: Vec<&str> = before.iter().flat_map(|sources| sources.split(',')).collect();
        let has_lost_one = before.iter().any(|source| !data_sources.contains(source));
        if has_lost_one {
            let set_aside = "INSERT INTO notion_former_rows (page_id, record_id, base)
                 SELECT page_id, record_id, base FROM notion_rows WHERE page_id IS NOT NULL
                 ON CONFLICT (page_id) DO UPDATE SET record_id = excluded.record_id, base = excluded.base";
            transaction.execute(set_aside).await?;
            transaction.execute("DELETE FROM notion_rows").await?;
            transaction.execute("UPDATE notion_mirror SET deletions = 'followed'").await?;
        }
        if has_lost_one || before.len() != data_sources.len() {
            let moved = driver::query("UPDATE notion_mirror SET data_source = $1, load_from = ''");
            transaction.execute(moved.bind(data_sources.join(","))).await?;
        }
        if has_lost_one || earlier_target.as_deref() != Some(target) {
            // A kind that had no table may have one now.
            let unlinked = "UPDATE records SET notion_version = 0 WHERE notion_version > 0
                 AND id NOT IN (SELECT record_id FROM notion_rows)";
            transaction.execute(unlinked).await?;
        }
        let bound = driver::query(
            "UPDATE notion_mirror SET target = $1, layout = $2, creating_since = NULL",
        );
        transaction.execute(bound.bind(target).bind(layout)).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn creating_since(&self) -> Result<Option<DateTime<Utc>>, StoreError> {
        let query = driver::scalar("SELECT creating_since FROM notion_mirror");
        let millis: Option<i64> = query.fetch_one(&self.database.readers).await?;
        Ok(millis.and_then(DateTime::from_timestamp_millis))
    }

    pub async fn set_creating_since(&self, since: Option<DateTime<Utc>>) -> Result<(), StoreError> {
        let query = driver::query("UPDATE notion_mirror SET creating_since = $1");
        query.bind(since.map(|at| at.timestamp_millis())).execute(&self.database.writer).await?;
        Ok(())
    }

    pub async fn owe_load_if_empty(&self) -> Result<(), StoreError> {
        if self.first_record().await?.is_none() {
            self.set_load_from(Some("")).await
        } else {
            Ok(())
        }
    }

    pub async fn owes_load(&self) -> Result<bool, StoreError> {
        let query =
            driver::query("SELECT 1 AS owed FROM notion_mirror WHERE load_from IS NOT NULL");
        Ok(query.fetch_optional(&self.database.readers).await?.is_some())
    }

    pub async fn set_load_from(&self, from: Option<&str>) -> Result<(), StoreError> {
        let query = driver::query("UPDATE notion_mirror SET load_from = $1");
        query.bind(from).execute(&self.database.writer).await?;
        Ok(())
    }

    /// Takes a free lease or renews one's own. False if it is somebody else's.
    pub async fn take_lease(
        &self,
        holder: &str,
        now: DateTime<Utc>,
        until: DateTime<Utc>,
    ) -> Result<bool, StoreError> {
        let taken = driver::query(
            "UPDATE notion_mirror SET lease_holder = $1, free_at = $2
             WHERE lease_holder = $1 OR free_at <= $3",
        )
        .bind(holder)
        .bind(until.timestamp_millis())
        .bind(now.timestamp_millis())
        .execute(&self.database.writer)
        .await?;
        Ok(taken.rows_affected() > 0)
    }

    /// Nobody can take the lease before `free_at`, its last holder included.
    pub async fn release_lease(
        &self,
        holder: &str,
        free_at: DateTime<Utc>,
        rate_settled_at: DateTime<Utc>,
    ) -> Result<(), StoreError> {
        driver::query(
            "UPDATE notion_mirror SET lease_holder = '', free_at = $1, rate_settled_at = $3
             WHERE lease_holder = $2",
        )
        .bind(free_at.timestamp_millis())
        .bind(holder)
        .bind(rate_settled_at.timestamp_millis())
        .execute(&self.database.writer)
        .await?;
        Ok(())
    }
}
