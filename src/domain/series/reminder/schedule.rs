//! The times at which one record reminds.

use std::cmp::Reverse;

use chrono::{DateTime, Days, NaiveTime, TimeDelta, Utc};
use chrono_tz::{Tz, UTC};

use super::{Lead, MAX_REPEATS};
use crate::domain::{
    record::{Record, RecordKind, Status},
    series,
    time::{Moment, local_instant, rfc3339},
};

/// When a whole day reminds.
pub const MORNING: NaiveTime = NaiveTime::from_hms_opt(9, 0, 0).expect("a time of day");
/// A reminder that is later than this says so.
pub const ON_TIME: TimeDelta = TimeDelta::seconds(60);
const EVENT_LEAD: Lead = Lead::Minutes(15);

/// One reminder of one record.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alarm {
    pub at: DateTime<Utc>,
    /// The record's time that it is about.
    pub occurrence: Option<Moment>,
    /// Names the reminder, so that it goes out once. What follows the wall clock is named by the
    /// wall clock, and so stays the same reminder through a change of zone.
    pub slot: String,
}

pub struct Schedule<'a> {
    pub record: &'a Record,
    /// When the record's times were last set.
    pub armed_at: DateTime<Utc>,
    pub zone: Tz,
}

/// Whether the record can have a reminder after `now`, in any zone.
pub fn may_remind(record: &Record, now: DateTime<Utc>) -> bool {
    let reach = TimeDelta::days(2) + again_every(record).unwrap_or_default() * MAX_REPEATS as i32;
    let is_ahead = |due: Moment| record.repeat.is_some() || due.start(UTC) + reach > now;
    is_plan(record) && (record.due.is_some_and(is_ahead) || record.snoozed_until.is_some())
}

/// Whether two states of a record remind at the same times.
pub fn reminds_alike(one: &Record, other: &Record) -> bool {
    let times = |record: &Record| {
        let Record { kind, status, due, snoozed_until, .. } = *record;
        (kind, status, due, snoozed_until)
    };
    times(one) == times(other)
        && (&one.repeat, &one.exceptions, &one.remind)
            == (&other.repeat, &other.exceptions, &other.remind)
}

fn is_plan(record: &Record) -> bool {
    record.kind.is_plan() && record.status != Some(Status::Done)
}

fn again_every(record: &Record) -> Option<TimeDelta> {
    Some(TimeDelta::minutes(record.remind.as_ref()?.again_every?.into()))
}

/// Where a reminder stands to the occurrence that it is about.
#[derive(Clone, Copy)]
enum Offset {
    Ahead(Lead),
    /// Because it is still not done.
    Behind(TimeDelta),
}

impl Schedule<'_> {
    pub fn first_after(&self, after: DateTime<Utc>) -> Option<Alarm> {
        let regular =
            self.offsets().into_iter().filter_map(|offset| self.regular(offset, after).next());
        self.special().chain(regular).filter(|alarm| alarm.at > after).min_by_key(|alarm| alarm.at)
    }

    /// Every reminder after `after`, in order.
    pub fn all_after(&self, after: DateTime<Utc>) -> impl Iterator<Item = Alarm> {
        std::iter::successors(self.first_after(after), |last| self.first_after(last.at))
    }

    /// Latest first. Of a series it has only the last, so that none is replayed after downtime.
    pub fn within(&self, after: DateTime<Utc>, until: DateTime<Utc>) -> Vec<Alarm> {
        let is_within = |alarm: &Alarm| after < alarm.at && alarm.at <= until;
        let mut alarms =
            Vec::from_iter(self.special().chain(self.last_regular(after, until)).filter(is_within));
        alarms.sort_by_key(|alarm| Reverse(alarm.at));
        alarms
    }

    /// The reminders that come ahead of one occurrence, each with its lead.
    pub fn ahead_of(&self, occurrence: Moment) -> impl Iterator<Item = (Lead, Alarm)> {
        let alarm = move |lead| Some((lead, self.alarm(occurrence, Offset::Ahead(lead))?));
        self.leads().into_iter().filter_map(alarm)
    }

    fn leads(&self) -> Vec<Lead> {
        let is_appointment = self.record.kind == RecordKind::Event
            && matches!(self.record.due, Some(Moment::Instant(_)));
        let own = self
            .record
            .remind
            .as_ref()
            .map(|alerts| alerts.leads.clone())
            .filter(|it| !it.is_empty());
        let mut leads =
            own.unwrap_or(vec![if is_appointment { EVENT_LEAD } else { Lead::Minutes(0) }]);
        leads.retain(|lead| *lead != Lead::Never && is_plan(self.record));
        leads
    }

    fn offsets(&self) -> Vec<Offset> {
        let pause = again_every(self.record).filter(|_| is_plan(self.record));
        let again = pause
            .into_iter()
            .flat_map(|pause| (1..=MAX_REPEATS as i32).map(move |nth| Offset::Behind(pause * nth)));
        self.leads().into_iter().map(Offset::Ahead).chain(again).collect()
    }

    /// The reminders at one offset, from the first after `after` on.
    fn regular(&self, offset: Offset, after: DateTime<Utc>) -> impl Iterator<Item = Alarm> {
        let Self { record, zone, .. } = *self;
        // No reminder comes later than this after the start of its occurrence.
        let latest = match offset {
            Offset::Ahead(Lead::Days(days, _)) => TimeDelta::days(2 - i64::from(days)),
            Offset::Ahead(Lead::Minutes(minutes)) => -TimeDelta::minutes(minutes.into()),
            Offset::Ahead(Lead::Never) => TimeDelta::zero(),
            Offset::Behind(delay) => delay,
        };
        let whole_day = TimeDelta::days(matches!(record.due, Some(Moment::Day(_))).into());
        let is_snoozed = move |alarm: &Alarm| {
            matches!(offset, Offset::Behind(_)) && Some(alarm.at) <= record.snoozed_until
        };
        series::starts(record, after - latest - whole_day, zone)
            .filter(move |occurrence| Some(occurrence.wall(zone)) > record.exceptions.done_through)
            .filter_map(move |occurrence| self.alarm(occurrence, offset))
            .filter(move |alarm| alarm.at > after && !is_snoozed(alarm))
    }

    fn last_regular(&self, after: DateTime<Utc>, until: DateTime<Utc>) -> Option<Alarm> {
        let last = |offset: Offset| {
            series::look_back(until, |from| {
                self.regular(offset, from.max(after)).take_while(|it| it.at <= until).last()
            })
        };
        self.offsets().into_iter().filter_map(last).max_by_key(|alarm| alarm.at)
    }

    /// The snooze, and the reminder of something that was set at too short notice for its leads.
    fn special(&self) -> impl Iterator<Item = Alarm> {
        let (record, zone) = (self.record, self.zone);
        let snooze = record.snoozed_until.filter(|_| is_plan(record)).map(|at| Alarm {
            at,
            occurrence: self.snoozed_occurrence(),
            slot: format!("snooze {}", rfc3339(at, UTC)),
        });
        let own = series::first(record, zone)
            .filter(|first| Some(first.wall(zone)) > record.exceptions.done_through);
        let short_notice = own.and_then(|due| {
            let last = self.ahead_of(due).map(|(_, alarm)| alarm).max_by_key(|alarm| alarm.at);
            Some(Alarm { at: self.own_time(due), ..last.filter(|last| last.at <= self.armed_at)? })
        });
        snooze.into_iter().chain(short_notice)
    }

    /// A snooze is set in answer to a reminder, and so is about the last one before it.
    fn snoozed_occurrence(&self) -> Option<Moment> {
        let last = self.last_regular(DateTime::<Utc>::MIN_UTC, self.armed_at);
        last.and_then(|alarm| alarm.occurrence).or(self.record.due)
    }

    fn alarm(&self, occurrence: Moment, offset: Offset) -> Option<Alarm> {
        let (zone, own_time) = (self.zone, self.own_time(occurrence));
        let at = match offset {
            Offset::Behind(delay) => own_time + delay,
            Offset::Ahead(Lead::Never) => return None,
            Offset::Ahead(Lead::Minutes(minutes)) => own_time - TimeDelta::minutes(minutes.into()),
            Offset::Ahead(Lead::Days(days, time)) => {
                let day = occurrence.day(zone).checked_sub_days(Days::new(days.into()))?;
                local_instant(
                    day.and_time(time.unwrap_or(own_time.with_timezone(&zone).time())),
                    zone,
                )
            }
        };
        let is_timed = matches!(occurrence, Moment::Instant(_));
        let clock = if is_timed && self.record.repeat.is_none() { UTC } else { zone };
        let slot = format!("{} for {}", Moment::Instant(at).wall(clock), occurrence.wall(clock));
        Some(Alarm { at, occurrence: Some(occurrence), slot })
    }

    fn own_time(&self, occurrence: Moment) -> DateTime<Utc> {
        match occurrence {
            Moment::Day(day) => local_instant(day.and_time(MORNING), self.zone),
            Moment::Instant(instant) => instant,
        }
    }
}

#[cfg(test)]
mod tests;
