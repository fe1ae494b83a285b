//! The events of subscribed calendars, which stand beside the records and are none.

use std::time::Duration;

use super::executor::Executor;
use crate::{
    domain::{record::Record, time::Period},
    ports::{
        StoreError,
        subscriptions::{CalendarCopy, Flaw},
    },
};

/// A question waits for as long as a fetch may take, and a receipt hardly at all.
pub(super) const FOR_AN_ANSWER: Duration = Duration::from_secs(10);
pub(super) const FOR_A_RECEIPT: Duration = Duration::from_secs(1);
/// Of one series in one period.
const MAX_OCCURRENCES: usize = 400;

impl Executor {
    /// Each occurrence, earliest first.
    pub(super) async fn outside_events(
        &self,
        period: Period,
        patience: Duration,
    ) -> Result<Vec<Record>, StoreError> {
        let (zone, copies) = (self.calendar.locale.zone, self.copies(patience).await?);
        let plans = copies.iter().flat_map(|copy| copy.plans.iter());
        let mut events =
            Vec::from_iter(plans.flat_map(|it| it.within(period, zone).take(MAX_OCCURRENCES)));
        events.sort_by_key(|event| event.filed_under().start(zone));
        Ok(events)
    }

    /// What an answer that drew on them has to admit.
    pub async fn calendar_flaws(&self) -> Result<Vec<Flaw>, StoreError> {
        let mut flaws =
            Vec::from_iter(self.copies(Duration::ZERO).await?.iter().filter_map(|it| it.flaw));
        flaws.dedup();
        Ok(flaws)
    }

    async fn copies(&self, patience: Duration) -> Result<Vec<CalendarCopy>, StoreError> {
        match &self.subscriptions {
            Some(subscriptions) => subscriptions.copies(self.calendar.locale.zone, patience).await,
            None => Ok(Vec::new()),
        }
    }
}
