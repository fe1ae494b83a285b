//! How often something happened, when it last did and when it next will. One haircut may be an event,
//! an expense, a finished task or a note, so each kind is asked by itself.

use std::cmp::Reverse;

use chrono::TimeDelta;
use futures_util::future::try_join_all;
use strum::VariantArray;

use super::Figure;
use crate::{
    application::operations::{Executor, Findings, agenda::first_and_count},
    domain::{
        reading::facts::only_prepares,
        record::{
            Record, RecordKind, Status,
            inquiry::{Inquiry, Measure},
            query::{Date, Found, Order, RecordQuery, Split},
        },
        series,
        time::{Moment, Period},
    },
    ports::StoreError,
};

/// How many of the nearest records of a kind are looked at.
const NEAREST: u32 = 10;
const LATELY: TimeDelta = TimeDelta::days(60);
/// How far a count with no period looks ahead.
const AHEAD: TimeDelta = TimeDelta::days(366);

impl Executor {
    pub(super) async fn count(&self, query: &RecordQuery) -> Result<Option<Figure>, StoreError> {
        let (zone, now) = (self.calendar.locale.zone, self.calendar.now);
        let (mut so_far, past) = (Vec::new(), self.past(query));
        let mut happenings = self.happenings(query);
        happenings.iter_mut().for_each(|it| it.split = Some(Split::Category));
        let (tallies, all_series) = tokio::try_join!(
            try_join_all(happenings.iter().map(|it| self.find(it))),
            self.series_among(query)
        )?;
        for (happened, found) in happenings.into_iter().zip(tallies) {
            for kind in happened.kinds {
                let all: u64 =
                    found.parts.iter().filter(|it| it.kind == kind).map(|it| it.count).sum();
                let refunds: u64 =
                    found.refunds.iter().filter(|it| it.0 == kind).map(|it| it.2).sum();
                so_far.push((kind, all - refunds));
            }
        }
        let events = || all_series.iter().filter(|it| it.kind == RecordKind::Event);
        let occurrences = |period| {
            events().map(|it| series::within(it, period, zone).count() as u64).sum::<u64>()
        };
        let began =
            events().filter_map(|it| it.due).map(|due| due.start(zone)).min().unwrap_or(now);
        for (_, count) in so_far.iter_mut().filter(|(kind, _)| *kind == RecordKind::Event) {
            *count += occurrences(past.and(Period::from_on(began, zone)));
        }
        so_far.retain(|(_, count)| *count > 0);
        so_far.sort_by_key(|(_, count)| Reverse(*count));

        let mut to_come = 0;
        if let Some(period) = query.period.filter(|_| admits(query, RecordKind::Event)) {
            let mut rest = period.and(Period::between(now, now + AHEAD, zone));
            rest.first_day = rest.first_day.max(past.until_day);
            let once = RecordQuery {
                kinds: vec![RecordKind::Event],
                repeating: Some(false),
                ..query.within(rest)
            };
            to_come = self.find(&once).await?.count + occurrences(rest);
        }
        let has_repeating_task = all_series.iter().any(|it| it.kind == RecordKind::Task);
        let has_any = !so_far.is_empty() || to_come > 0 || has_repeating_task;
        Ok(has_any.then_some(Figure::Count { so_far, to_come, has_repeating_task }))
    }

    pub(super) async fn first(&self, query: &RecordQuery) -> Result<Option<Figure>, StoreError> {
        let zone = self.calendar.locale.zone;
        let times = self.times_that_happened(query, Order::Earliest).await?;
        Ok(times.into_iter().min_by_key(|(_, time)| time.start(zone)).map(occasion))
    }

    /// Of several on the last day, the one with an amount says most.
    pub(super) async fn last(&self, query: &RecordQuery) -> Result<Option<Figure>, StoreError> {
        let zone = self.calendar.locale.zone;
        // Recent records first: a common thing is found there, and a rare one has few to search.
        let lately = self.past(query).and(Period::from_on(self.calendar.now - LATELY, zone));
        let mut times = self.times_that_happened(&query.within(lately), Order::Latest).await?;
        let is_sure = |(record, time): &(Record, Moment)| {
            self.tells(record, query) && lately.holds(time.day(zone))
        };
        if !times.iter().any(is_sure) {
            times = self.times_that_happened(query, Order::Latest).await?;
        }
        let latest =
            times.into_iter().rev().max_by_key(|(it, time)| (time.day(zone), it.money.is_some()));
        Ok(latest.map(occasion))
    }

    pub(super) async fn next(&self, query: &RecordQuery) -> Result<Option<Figure>, StoreError> {
        let (zone, now) = (self.calendar.locale.zone, self.calendar.now);
        let ahead = Period::from_on(now, zone);
        let period = query.period.map_or(ahead, |it| it.and(ahead));
        let mut kinds = vec![RecordKind::Event, RecordKind::Task];
        kinds.retain(|kind| admits(query, *kind));
        let once = RecordQuery {
            dated: Some(true),
            repeating: Some(false),
            order: Order::Earliest,
            limit: NEAREST,
            is_uncounted: true,
            ..query.within(period)
        };
        let mut records = if kinds.is_empty() {
            Vec::new()
        } else {
            self.find(&RecordQuery { kinds, ..once }).await?.records
        };
        records.retain(|it| it.status != Some(Status::Done));
        for record in self.series_among(query).await? {
            let next = series::coming(&record, period.from, zone)
                .next()
                .filter(|it| it.start(zone) < period.until);
            records.extend(next.map(|next| series::at(&record, next, zone)));
        }
        let times = self
            .telling(records.into_iter().map(|it| (it.clone(), it.filed_under())).collect(), query);
        Ok(times.into_iter().min_by_key(|(_, time)| time.start(zone)).map(occasion))
    }

    /// The records that the inquiry lists.
    pub(in crate::application::operations) async fn rows(
        &self,
        inquiry: Inquiry,
        limit: u32,
    ) -> Result<Findings, StoreError> {
        let (inquiry, _) = self.settle_words(inquiry).await?;
        let (zone, mut query) =
            (self.calendar.locale.zone, RecordQuery { limit, ..inquiry.query.clone() });
        let mut found = Found::default();
        if inquiry.measure == Measure::Doings {
            let finished = RecordQuery {
                date: Date::Finished,
                kinds: vec![RecordKind::Task],
                ..query.clone()
            };
            found = self.find(&finished).await?;
            (query.period, query.kinds) = (Some(self.past(&query)), vec![RecordKind::Event]);
        }
        // A week's notes must not be lost among its lunches.
        let mut notes = Found::default();
        if query.date == Date::Written && query.kinds.is_empty() {
            let is_note = |kind: &RecordKind| matches!(kind, RecordKind::Note | RecordKind::Idea);
            let (kinds, others) = RecordKind::VARIANTS.iter().copied().partition(is_note);
            notes = self.find(&RecordQuery { kinds, ..query.clone() }).await?;
            query.kinds = others;
        }
        // A series is listed by its occurrences, if there is a period for them to be in.
        let period = query.period.filter(|_| query.date == Date::Due);
        let own =
            self.find(&RecordQuery { repeating: period.map(|_| false), ..query.clone() }).await?;
        found = Found {
            records: [notes.records, own.records, found.records].concat(),
            count: notes.count + own.count + found.count,
            ..own
        };
        if let Some(period) = period {
            let all_series = self.series_among(&query).await?;
            let (repeats, count) = first_and_count(&all_series, period, limit, zone);
            found.count += count;
            found.records.extend(repeats);
            if count > 0 || inquiry.measure == Measure::Doings {
                found.records.sort_by_key(|it| it.done_at.unwrap_or(it.filed_under().start(zone)));
            }
        }
        found.records.truncate(limit as usize);
        Ok(Findings { query, found, inquiry: Some(inquiry), ..Findings::default() })
    }

    /// The queries for what has happened, each for the kinds that go by the same date. Series are apart.
    fn happenings(&self, query: &RecordQuery) -> Vec<RecordQuery> {
        use RecordKind::*;
        let kinds = if query.kinds.is_empty() {
            &[Event, Expense, Task, Income, Note][..]
        } else {
            &query.kinds
        };
        let of_kinds =
            |kinds: Vec<RecordKind>| RecordQuery { kinds, ..query.within(self.past(query)) };
        if query.date != Date::Due {
            return vec![of_kinds(kinds.to_vec())];
        }
        let those =
            |fits: fn(&RecordKind) -> bool| of_kinds(kinds.iter().copied().filter(fits).collect());
        let queries = [
            RecordQuery { repeating: Some(false), ..those(|it| !matches!(it, Task | Note)) },
            RecordQuery { date: Date::Finished, ..those(|it| *it == Task) },
            // A note of what was done has its day.
            RecordQuery {
                dated: Some(true).filter(|_| query.kinds.is_empty()),
                ..those(|it| *it == Note)
            },
        ];
        queries.into_iter().filter(|it| !it.kinds.is_empty()).collect()
    }

    async fn times_that_happened(
        &self,
        query: &RecordQuery,
        order: Order,
    ) -> Result<Vec<(Record, Moment)>, StoreError> {
        let (zone, past) = (self.calendar.locale.zone, self.past(query));
        let mut queries = self.happenings(query);
        // A task that was finished before that was recorded goes by its day.
        let finished = RecordQuery {
            kinds: vec![RecordKind::Task],
            status: Some(Status::Done),
            ..query.within(past)
        };
        queries.extend(admits(query, RecordKind::Task).then_some(finished));
        let mut times = Vec::new();
        for happened in queries {
            let records = self
                .find(&RecordQuery { order, limit: NEAREST, is_uncounted: true, ..happened })
                .await?
                .records;
            let time = |it: &Record| {
                it.done_at
                    .filter(|_| it.kind == RecordKind::Task)
                    .map_or(it.filed_under(), Moment::Instant)
            };
            times.extend(
                records.into_iter().filter(|it| !it.is_refund()).map(|it| (it.clone(), time(&it))),
            );
        }
        for record in
            self.series_among(query).await?.iter().filter(|it| it.kind == RecordKind::Event)
        {
            let time = match order {
                Order::Earliest => {
                    series::starts(record, past.from.max(record.filed_under().start(zone)), zone)
                        .next()
                }
                _ => series::last_before(record, past.until, zone),
            };
            let time = time.filter(|it| (past.from..past.until).contains(&it.start(zone)));
            times.extend(time.map(|time| (series::at(record, time, zone), time)));
        }
        Ok(self.telling(times, query))
    }

    /// "Book the dentist" is no visit, and counts only if nothing else does.
    fn telling(
        &self,
        mut times: Vec<(Record, Moment)>,
        query: &RecordQuery,
    ) -> Vec<(Record, Moment)> {
        let is_telling = |(it, _): &(Record, Moment)| self.tells(it, query);
        if times.iter().any(is_telling) {
            times.retain(is_telling);
        }
        times
    }

    fn tells(&self, record: &Record, query: &RecordQuery) -> bool {
        !only_prepares(record, query.text.as_deref().unwrap_or_default(), self.calendar)
    }

    async fn series_among(&self, query: &RecordQuery) -> Result<Vec<Record>, StoreError> {
        self.series(&RecordQuery { order: Order::Earliest, date: Date::Due, ..query.clone() }).await
    }

    /// What has passed of the query's period.
    fn past(&self, query: &RecordQuery) -> Period {
        let so_far =
            Period::up_to(self.calendar.now + TimeDelta::seconds(1), self.calendar.locale.zone);
        query.period.map_or(so_far, |it| it.and(so_far))
    }
}

fn admits(query: &RecordQuery, kind: RecordKind) -> bool {
    query.kinds.is_empty() || query.kinds.contains(&kind)
}

fn occasion((record, time): (Record, Moment)) -> Figure {
    Figure::Occasion(Box::new(record), time)
}
