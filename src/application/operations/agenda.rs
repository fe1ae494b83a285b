//! What is planned in a period, what is overdue, and what a new event clashes with.

use chrono::{DateTime, Days, TimeDelta, Utc};
use chrono_tz::Tz;
use itertools::Itertools;

use super::{
    executor::Executor,
    outcome::Findings,
    subscriptions::{FOR_A_RECEIPT, FOR_AN_ANSWER},
};
use crate::{
    domain::{
        record::{
            Record, RecordKind, Status,
            query::{Found, Order, RecordQuery},
        },
        series,
        time::{Moment, Period, Repeat},
    },
    ports::StoreError,
};

/// A day's list keeps up to so many daily routines among its other lines.
const FEW_ROUTINES: usize = 3;
/// How long an event without an end is taken to last.
const USUAL_LENGTH: TimeDelta = TimeDelta::hours(1);
/// How many occurrences of a new series are checked for a clash, and how many events on each day.
const CHECKED_OCCURRENCES: usize = 5;
const CHECKED_EVENTS: u32 = 50;

/// The events and open tasks of a period.
pub struct Plans {
    once: Vec<Record>,
    series: Vec<Record>,
    period: Period,
    zone: Tz,
}

impl Plans {
    /// Each occurrence, earliest first.
    pub fn occurrences(&self) -> impl Iterator<Item = Record> {
        let zone = self.zone;
        let repeats = series::merged(&self.series, self.period, zone)
            .map(move |(it, start)| series::at(it, start, zone));
        let once = self.once.iter().sorted_by_key(|it| it.filed_under().start(zone)).cloned();
        once.merge_by(repeats, move |one, other| {
            one.filed_under().start(zone) <= other.filed_under().start(zone)
        })
    }
}

impl Executor {
    /// However many there are, for the command that prints them.
    pub async fn plans(&self, period: Period) -> Result<Plans, StoreError> {
        let mut once = self
            .find(&RecordQuery { period: Some(period), limit: u32::MAX, ..once(&PLANS) })
            .await?
            .records;
        once.retain(|record| record.status != Some(Status::Done));
        once.extend(self.outside_events(period, FOR_AN_ANSWER).await?);
        let series = self.series(&RecordQuery::of_kinds(&PLANS)).await?;
        Ok(Plans { once, series, period, zone: self.calendar.locale.zone })
    }

    /// A period's events and open tasks, with what repeats into it. A daily routine has one line,
    /// after the others. Today's list also has what is overdue.
    pub(super) async fn agenda(&self, period: Period, limit: u32) -> Result<Findings, StoreError> {
        let (zone, today) = (self.calendar.locale.zone, self.calendar.today());
        let events = RecordQuery { period: Some(period), limit, ..once(&[RecordKind::Event]) };
        let tasks = RecordQuery {
            kinds: vec![RecordKind::Task],
            status: Some(Status::Open),
            ..events.clone()
        };
        let (tasks, events) = (self.find(&tasks).await?, self.find(&events).await?);
        let all_series = self.series(&RecordQuery::of_kinds(&PLANS)).await?;
        let (daily, others): (Vec<&Record>, Vec<_>) = all_series
            .iter()
            .partition(|it| it.repeat.as_ref().is_some_and(Repeat::is_daily_routine));
        let (repeats, repeat_count) = first_and_count(others, period, limit, zone);
        let mut routines =
            Vec::from_iter(daily.into_iter().filter_map(|it| self.routine_line(it, period)));
        routines.sort_by_key(|record| record.filed_under().wall(zone).time());

        let outside = self.outside_events(period, FOR_AN_ANSWER).await?;
        let mut count =
            tasks.count + events.count + repeat_count + (routines.len() + outside.len()) as u64;
        let mut records = [tasks.records, events.records, repeats, outside].concat();
        if period.first_day + Days::new(1) == period.until_day && routines.len() <= FEW_ROUTINES {
            records.append(&mut routines);
        }
        // Within a day, what has a time comes first.
        records.sort_by_key(|record| {
            let at = record.filed_under();
            (at.day(zone), matches!(at, Moment::Day(_)), at.start(zone))
        });
        if (period.first_day, period.until_day) == (today, today + Days::new(1)) {
            let is_listed = |late: &Record| series::within(late, period, zone).next().is_some();
            let unlisted = all_series.iter().filter(|it| !is_listed(it));
            let mut late = self.overdue_with(unlisted, period.from, limit).await?;
            let is_under_way =
                |late: &mut Record| records.iter().any(|listed| listed.id == late.id);
            count += late.count - late.records.extract_if(.., is_under_way).count() as u64;
            records.append(&mut late.records);
        }
        records.append(&mut routines);
        records.truncate(limit as usize);
        Ok(Found { records, count, ..Found::default() }.into())
    }

    /// At its next occurrence in the period, or else its first.
    fn routine_line(&self, record: &Record, period: Period) -> Option<Record> {
        let zone = self.calendar.locale.zone;
        let first = series::within(record, period, zone).next()?;
        let is_passed = first.start(zone) < self.calendar.now && self.calendar.now < period.until;
        let next =
            is_passed.then(|| series::coming(record, self.calendar.now, zone).next()).flatten();
        Some(series::at(
            record,
            next.filter(|next| next.start(zone) < period.until).unwrap_or(first),
            zone,
        ))
    }

    /// The plans that repeat and meet the query's other conditions.
    pub(super) async fn series(&self, query: &RecordQuery) -> Result<Vec<Record>, StoreError> {
        let all = RecordQuery {
            repeating: Some(true),
            period: None,
            limit: u32::MAX,
            offset: 0,
            is_uncounted: true,
            ..query.clone()
        };
        let mut records = self.find(&all).await?.records;
        // Money that has not moved yet must not look as if it had.
        records.retain(|it| {
            it.status != Some(Status::Done) && !it.kind.moves_money() && !it.kind.is_setup()
        });
        Ok(records)
    }

    pub(super) async fn overdue(&self, limit: u32) -> Result<Found, StoreError> {
        let series = self.series(&RecordQuery::of_kinds(&[RecordKind::Task])).await?;
        self.overdue_with(&series, self.calendar.now, limit).await
    }

    /// Open tasks that were due before `until`. One for the whole of today is not late yet.
    async fn overdue_with<'a>(
        &self,
        series: impl IntoIterator<Item = &'a Record>,
        until: DateTime<Utc>,
        limit: u32,
    ) -> Result<Found, StoreError> {
        let (zone, today) = (self.calendar.locale.zone, self.calendar.today());
        let is_late = |task: &Record| match task.filed_under() {
            Moment::Day(day) => day < today,
            Moment::Instant(instant) => instant < until,
        };
        let repeating =
            Vec::from_iter(series.into_iter().filter_map(|it| self.pending(it)).filter(is_late));
        let period = Period { until_day: today, ..Period::up_to(until, zone) };
        let query = RecordQuery { period: Some(period), dated: Some(true), ..open_tasks(limit) };
        Ok(with_tasks(self.find(&query).await?, repeating, limit, zone))
    }

    pub(super) async fn open_tasks(&self, limit: u32) -> Result<Found, StoreError> {
        let series = self.series(&RecordQuery::of_kinds(&[RecordKind::Task])).await?;
        let repeating = series.iter().filter_map(|it| self.pending(it)).collect();
        Ok(with_tasks(
            self.find(&open_tasks(limit)).await?,
            repeating,
            limit,
            self.calendar.locale.zone,
        ))
    }

    /// A repeating task at the occurrence that is to be done next.
    fn pending(&self, record: &Record) -> Option<Record> {
        let zone = self.calendar.locale.zone;
        let is_owed =
            record.kind == RecordKind::Task && !series::has_lapsed(record, self.calendar.now, zone);
        is_owed.then(|| {
            Some(
                series::first(record, zone)
                    .map_or(record.clone(), |it| series::at(record, it, zone)),
            )
        })?
    }

    /// The first other event that overlaps this one.
    pub(super) async fn clash(&self, event: &Record) -> Result<Option<Record>, StoreError> {
        let (zone, now) = (self.calendar.locale.zone, self.calendar.now);
        let is_routine = |it: &Record| {
            it.repeat.as_ref().is_some_and(Repeat::is_daily_routine) && it.end.is_none()
        };
        if appointment(event, zone).is_none() || is_routine(event) {
            return Ok(None);
        }
        let mut series = self.series(&RecordQuery::of_kinds(&[RecordKind::Event])).await?;
        series.retain(|it| !is_routine(it));
        // Only the first look waits for a subscribed calendar.
        let mut patience = FOR_A_RECEIPT;
        for start in series::coming(event, now, zone).take(CHECKED_OCCURRENCES) {
            let Some((from, until)) = appointment(&series::at(event, start, zone), zone) else {
                continue;
            };
            let period = Period::between(from - TimeDelta::days(1), until, zone);
            let query = RecordQuery {
                period: Some(period),
                limit: CHECKED_EVENTS,
                ..once(&[RecordKind::Event])
            };
            let outside = self.outside_events(period, std::mem::take(&mut patience)).await?;
            let plans = Plans {
                once: [self.find(&query).await?.records, outside].concat(),
                series: series.clone(),
                period,
                zone,
            };
            let overlaps = |other: &Record| {
                other.id != event.id
                    && appointment(other, zone)
                        .is_some_and(|(start, end)| start < until && from < end)
            };
            if let Some(other) = plans.occurrences().find(overlaps) {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }
}

const PLANS: [RecordKind; 2] = [RecordKind::Task, RecordKind::Event];

fn once(kinds: &[RecordKind]) -> RecordQuery {
    RecordQuery {
        kinds: kinds.to_vec(),
        dated: Some(true),
        repeating: Some(false),
        ..RecordQuery::default()
    }
}

fn open_tasks(limit: u32) -> RecordQuery {
    RecordQuery {
        status: Some(Status::Open),
        dated: None,
        order: Order::Due,
        limit,
        ..once(&[RecordKind::Task])
    }
}

/// Earliest due first, and undated ones last.
fn with_tasks(mut found: Found, more: Vec<Record>, limit: u32, zone: Tz) -> Found {
    found.count += more.len() as u64;
    found.records.extend(more);
    found.records.sort_by_key(|task| (task.due.is_none(), task.due.map(|due| due.start(zone))));
    found.records.truncate(limit as usize);
    found
}

/// The first occurrences of the series in the period, and how many there are in all.
pub(super) fn first_and_count<'a>(
    series: impl IntoIterator<Item = &'a Record>,
    period: Period,
    limit: u32,
    zone: Tz,
) -> (Vec<Record>, u64) {
    let mut all = series::merged(series, period, zone);
    let first = Vec::from_iter(
        all.by_ref().take(limit as usize).map(|(it, start)| series::at(it, start, zone)),
    );
    let count = first.len() + all.count();
    (first, count as u64)
}

/// The start and the end of an event that has an hour.
pub(super) fn appointment(record: &Record, zone: Tz) -> Option<(DateTime<Utc>, DateTime<Utc>)> {
    let Some(Moment::Instant(start)) = record.due else { return None };
    let is_open = record.kind == RecordKind::Event
        && record.status != Some(Status::Done)
        && !record.is_scheduled_prompt();
    is_open.then(|| (start, record.end.map_or(start + USUAL_LENGTH, |end| end.start(zone))))
}
