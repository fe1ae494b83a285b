//! Has rows read again before their reminders go out, so that one which was ticked, trashed or
//! moved in Notion does not remind. Notion is given a moment, and never holds a reminder.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use tokio::time::timeout;

use super::Scheduler;
use crate::{
    domain::{notebook::NotebookId, record::RecordId},
    ports::StoreError,
};

/// A slow Notion, or many rows at its rate limit, need longer than a reminder can wait.
const AHEAD: TimeDelta = TimeDelta::seconds(10);
const ROWS_AHEAD: u32 = 25;
const ROWS_WHEN_DUE: u32 = 10;
/// After a start, for how long what is due waits for the first pull.
const FIRST_PULL: TimeDelta = TimeDelta::milliseconds(1_500);
/// For all the rows that are due, counted from when each was asked for.
const PATIENCE: Duration = Duration::from_millis(800);

impl Scheduler {
    pub(super) async fn recheck_due(&self, notebook: &NotebookId) -> Result<(), StoreError> {
        let Some(mirror) = self.mirror.as_ref().filter(|_| *notebook == NotebookId::owner()) else {
            return Ok(());
        };
        let now = self.clock.now();
        let ids = self.records_due(now, ROWS_WHEN_DUE).await?;
        let first_pull = async {
            if let Ok(left) = (self.started_at + FIRST_PULL - now).min(FIRST_PULL).to_std() {
                timeout(left, mirror.pulled()).await.ok();
            }
        };
        tokio::join!(mirror.reread(&ids, PATIENCE), first_pull);
        Ok(())
    }

    /// Asks for the rows that come due soon, once for each `next_at`, and returns when to wake.
    pub(super) async fn recheck_ahead(
        &self,
        next_at: Option<DateTime<Utc>>,
        asked_for: &mut Option<DateTime<Utc>>,
    ) -> Result<Option<DateTime<Utc>>, StoreError> {
        let Some((mirror, at)) = self.mirror.as_ref().zip(next_at) else { return Ok(next_at) };
        if self.clock.now() < at - AHEAD {
            return Ok(Some(at - AHEAD));
        }
        if asked_for.replace(at) != Some(at) {
            mirror.reread(&self.records_due(at, ROWS_AHEAD).await?, Duration::ZERO).await;
        }
        Ok(next_at)
    }

    async fn records_due(
        &self,
        by: DateTime<Utc>,
        limit: u32,
    ) -> Result<Vec<RecordId>, StoreError> {
        let watches = self.reminders.watches(&NotebookId::owner(), by, limit).await?;
        Ok(watches.into_iter().filter_map(|watch| Some(watch.record?.id)).collect())
    }
}
