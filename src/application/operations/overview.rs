//! Every plan in a period, however many there are, for the command that prints them.

use super::executor::Executor;
use crate::{
    domain::{
        record::{Record, RecordKind, Status, query::RecordQuery},
        series,
        time::Period,
    },
    ports::StoreError,
};

impl Executor {
    /// Each occurrence of an event or an open task, earliest first.
    pub async fn schedule(&self, period: Period) -> Result<Vec<Record>, StoreError> {
        let zone = self.calendar.locale.zone;
        let plans = RecordQuery {
            kinds: vec![RecordKind::Task, RecordKind::Event],
            dated: Some(true),
            limit: u32::MAX,
            ..RecordQuery::default()
        };
        let once = RecordQuery { repeating: Some(false), period: Some(period), ..plans.clone() };
        let mut records = self.find(&once).await?.records;
        let series = self.find(&RecordQuery { repeating: Some(true), ..plans }).await?.records;
        records.extend(series.iter().flat_map(|plan| series::occurrences(plan, period, zone)));
        records.retain(|record| record.status != Some(Status::Done));
        records.sort_by_key(|record| record.filed_under().start(zone));
        Ok(records)
    }
}
