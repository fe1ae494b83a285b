//! The review of a week or a month.

use chrono::Days;

use crate::{
    application::operations::Executor,
    domain::{
        ledger::{budget::Standing, statement::Sums},
        record::{
            RecordKind,
            query::{Date, Found, Order, RecordQuery},
        },
        time::Period,
    },
    ports::StoreError,
};

/// Of each section.
const LINES: u32 = 8;
const COMING_DAYS: Days = Days::new(8);

#[derive(Debug, Clone)]
pub struct Review {
    pub period: Period,
    pub done: Found,
    /// What is overdue now.
    pub slipped: Found,
    pub spent: Sums,
    /// Of the month in which the period ends, or of this one if it has not.
    pub budgets: Vec<Standing>,
    pub coming: Found,
}

impl Executor {
    pub(super) async fn review(&self, period: Option<Period>) -> Result<Review, StoreError> {
        let (zone, today, now) =
            (self.calendar.locale.zone, self.calendar.today(), self.calendar.now);
        let period = period.unwrap_or(self.this_month());
        let finished = RecordQuery {
            date: Date::Finished,
            order: Order::Earliest,
            limit: LINES,
            ..RecordQuery::of_kinds(&[RecordKind::Task])
        };
        let month = Period::month_of(today.min(period.until_day - Days::new(1)), zone);
        let coming = Period::days(today, today + COMING_DAYS, zone).and(Period::from_on(now, zone));
        Ok(Review {
            period,
            done: self.find(&finished.within(period)).await?,
            slipped: self.overdue(LINES).await?,
            spent: self.statement(period).await?.spent,
            budgets: self.budgets(month, &self.statement(month).await?).await?,
            coming: self.agenda(coming, LINES).await?.found,
        })
    }
}
