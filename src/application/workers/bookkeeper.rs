//! Books the owner's recurring entries on their day, so that they reach Notion without a message.
//! It keeps no host awake: what a sleeping one has missed is booked when it wakes.

use std::{sync::Arc, time::Duration};

use chrono::{DateTime, Days, TimeDelta, Utc};
use tokio::time::timeout;

use crate::{
    application::operations::Notebooks,
    domain::{notebook::NotebookId, time::Moment},
    ports::{
        StoreError,
        clock::{ClockPort, sleep_until},
    },
};

const LONGEST_DAY: Duration = Duration::from_hours(25);
const PAUSE_AFTER_FAILURE: TimeDelta = TimeDelta::minutes(1);

/// Runs until it is dropped.
pub async fn run(notebooks: Notebooks, clock: Arc<dyn ClockPort>) {
    loop {
        let next_at = book(&notebooks, clock.now()).await.unwrap_or_else(|error| {
            tracing::warn!(%error, "cannot book recurring entries yet");
            clock.now() + PAUSE_AFTER_FAILURE
        });
        // Wait a day at most, in case the clock has been set back.
        timeout(LONGEST_DAY, sleep_until(&*clock, Some(next_at))).await.ok();
    }
}

/// Returns when the next day begins.
async fn book(notebooks: &Notebooks, now: DateTime<Utc>) -> Result<DateTime<Utc>, StoreError> {
    let executor = notebooks.open(&NotebookId::owner(), now).await?;
    executor.book_due().await?;
    let calendar = executor.calendar();
    Ok(Moment::Day(calendar.today() + Days::new(1)).start(calendar.locale.zone))
}
