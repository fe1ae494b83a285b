//! Whether the user is free, and when.

use chrono::{DateTime, Days, NaiveDate, NaiveTime, TimeDelta, Utc};

use super::Figure;
use crate::{
    application::operations::{Executor, agenda::appointment},
    domain::{
        record::{Record, RecordKind, query::RecordQuery},
        time::{Moment, Period, local_instant},
    },
    ports::StoreError,
};

type Span = (DateTime<Utc>, DateTime<Utc>);

/// The hours of a whole day in which a gap is worth naming.
const WAKING_HOURS: (i64, i64) = (9, 21);
const LEAST_GAP_MINUTES: u32 = 30;
const USUAL_DAYS: Days = Days::new(7);
const MAX_DAYS: usize = 62;
const MAX_BUSY: usize = 20;
const MAX_GAPS: usize = 5;
/// More plans than this in the days that are looked at are not all read.
const MAX_PLANS: usize = 2_000;

impl Executor {
    /// With `minutes`, the question is for a gap of that length rather than for what is planned.
    pub(super) async fn schedule(
        &self,
        query: &RecordQuery,
        minutes: Option<u32>,
    ) -> Result<Figure, StoreError> {
        let (zone, today) = (self.calendar.locale.zone, self.calendar.today());
        let period = query.period.unwrap_or(Period::days(today, today + USUAL_DAYS, zone));
        // What began the day before may still be going on.
        let plans = self
            .plans(Period::days(period.first_day - Days::new(1), period.until_day, zone))
            .await?;
        let is_in_period = |it: &Record| {
            let start = it.filed_under();
            match (appointment(it, zone), start) {
                (Some((from, until)), _) => from < period.until && period.from < until,
                (None, Moment::Instant(at)) => (period.from..period.until).contains(&at),
                (None, Moment::Day(day)) => {
                    it.kind == RecordKind::Event
                        && (period.holds(day)
                            || it.end.is_some_and(|end| end.day(zone) > period.first_day))
                }
            }
        };
        let mut busy = Vec::from_iter(plans.occurrences().filter(is_in_period).take(MAX_PLANS));
        let taken = Vec::from_iter(busy.iter().filter_map(|it| appointment(it, zone)));
        let least = TimeDelta::minutes(minutes.unwrap_or(LEAST_GAP_MINUTES).into());
        let days = period.first_day.iter_days().take_while(|day| period.holds(*day)).take(MAX_DAYS);
        let gaps = days.flat_map(|day| gaps(self.hours_of(day, period), &taken));
        let gaps = gaps.filter(|(from, until)| *until - *from >= least).take(MAX_GAPS).collect();
        busy.truncate(MAX_BUSY);
        Ok(Figure::Schedule { busy, gaps })
    }

    /// The period itself if it is part of a day, and otherwise the day's waking hours. Neither has passed.
    fn hours_of(&self, day: NaiveDate, period: Period) -> Span {
        let hour = |hour| {
            local_instant(
                day.and_time(NaiveTime::MIN) + TimeDelta::hours(hour),
                self.calendar.locale.zone,
            )
        };
        let is_part_of_day = period.until - period.from < TimeDelta::hours(23);
        let (from, until) = if is_part_of_day {
            (period.from, period.until)
        } else {
            (hour(WAKING_HOURS.0), hour(WAKING_HOURS.1))
        };
        (from.max(hour(0)).max(self.calendar.now), until.min(hour(24)))
    }
}

/// `taken` is in the order of its starts.
fn gaps((mut from, until): Span, taken: &[Span]) -> Vec<Span> {
    let mut gaps = Vec::new();
    for (start, end) in taken.iter().filter(|(start, _)| *start < until) {
        gaps.extend((*start > from).then_some((from, *start)));
        from = from.max(*end);
    }
    gaps.extend((from < until).then_some((from, until)));
    gaps
}
