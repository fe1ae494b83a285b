//! What a scan for deleted rows keeps in the store.

use chrono::{DateTime, TimeDelta, Utc};

use super::NotionLedger;
use crate::{
    adapters::sql::{
        chat::erasure::TEXT_LIFE,
        connection::{Columns, driver},
    },
    ports::StoreError,
};

/// One page of a scan's results.
pub struct ScanStep {
    /// Of the whole scan.
    pub began_at: DateTime<Utc>,
    /// Where the scan goes on.
    pub bookmark: String,
    pub page_ids: Vec<String>,
}

impl NotionLedger {
    pub async fn note_scan_step(&self, step: &ScanStep) -> Result<(), StoreError> {
        let insert = driver::query(
            "INSERT INTO notion_scan_steps (step, began_at, bookmark, page_ids)
             SELECT COUNT(*), $1, $2, $3 FROM notion_scan_steps",
        );
        let insert = insert.bind(step.began_at.timestamp_millis()).bind(&step.bookmark);
        self.database.writer.execute(insert.bind(step.page_ids.join(" "))).await?;
        Ok(())
    }

    /// Those of a scan that is not finished, in order.
    pub async fn scan_steps(&self) -> Result<Vec<ScanStep>, StoreError> {
        let steps = driver::query("SELECT * FROM notion_scan_steps ORDER BY step");
        let step = |row: &driver::Row| {
            let page_ids = row.text("page_ids")?.split_whitespace().map(str::to_owned).collect();
            Ok(ScanStep {
                began_at: row.instant("began_at")?,
                bookmark: row.text("bookmark")?,
                page_ids,
            })
        };
        steps.fetch_all(&self.database.readers).await?.iter().map(step).collect()
    }

    pub async fn is_scanning(&self) -> Result<bool, StoreError> {
        let any = driver::query("SELECT 1 FROM notion_scan_steps LIMIT 1");
        Ok(any.fetch_optional(&self.database.readers).await?.is_some())
    }

    pub async fn forget_scan(&self) -> Result<(), StoreError> {
        self.database.writer.execute("DELETE FROM notion_scan_steps").await?;
        Ok(())
    }

    /// Backdates the deletions that the owner has accepted, so that the daily count starts afresh.
    pub(super) async fn stop_counting_deletions(&self) -> Result<(), StoreError> {
        let age = driver::query(
            "UPDATE records SET erase_at = erase_at - $1 WHERE deleted = 2 AND erase_at > $1",
        );
        self.database.writer.execute(age.bind(TimeDelta::days(1).num_milliseconds())).await?;
        Ok(())
    }

    /// How many records have followed their rows into Notion's trash within the last day.
    pub async fn deleted_lately(&self, now: DateTime<Utc>) -> Result<usize, StoreError> {
        let count = driver::query(
            "SELECT COUNT(*) AS records FROM records
             WHERE erase_at IS NOT NULL AND deleted <> 0 AND deleted = 2 AND erase_at > $1",
        );
        let count = count.bind((now + TEXT_LIFE - TimeDelta::days(1)).timestamp_millis());
        count.fetch_one(&self.database.readers).await?.number("records")
    }
}
