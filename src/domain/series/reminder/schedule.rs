//! The times at which one record reminds.

use std::cmp::Reverse;

use chrono::{DateTime, Days, NaiveTime, TimeDelta, Utc};
use chrono_tz::{Tz, UTC};

use super::Lead;
use crate::domain::{
    record::{Record, RecordKind, Status},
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
    let is_ahead =
        |due: Moment| record.repeat.is_some() || due.start(UTC) + TimeDelta::days(2) > now;
    is_plan(record) && (record.due.is_some_and(is_ahead) || record.snoozed_until.is_some())
}

/// Whether two states of a record remind at the same times.
pub fn reminds_alike(one: &Record, other: &Record) -> bool {
    let times = |record: &Record| {
        let Record { kind, status, due, remind, snoozed_until, .. } = *record;
        (kind, status, due, remind, snoozed_until)
    };
    times(one) == times(other) && one.repeat == other.repeat
}

fn is_plan(record: &Record) -> bool {
    record.kind.is_plan() && record.status != Some(Status::Done)
}

impl Schedule<'_> {
    pub fn first_after(&self, after: DateTime<Utc>) -> Option<Alarm> {
        let regular = self.regular().find(|alarm| alarm.at > after);
        self.special().chain(regular).filter(|alarm| alarm.at > after).min_by_key(|alarm| alarm.at)
    }

    /// Latest first. Of a series it has only the last, so that none is replayed after downtime.
    pub fn within(&self, after: DateTime<Utc>, until: DateTime<Utc>) -> Vec<Alarm> {
        let regular = self.regular().take_while(|alarm| alarm.at <= until).last();
        let is_within = |alarm: &Alarm| after < alarm.at && alarm.at <= until;
        let mut alarms: Vec<Alarm> = self.special().chain(regular).filter(is_within).collect();
        alarms.sort_by_key(|alarm| Reverse(alarm.at));
        alarms
    }

    fn regular(&self) -> impl Iterator<Item = Alarm> {
        self.occurrences().filter_map(|occurrence| self.alarm(occurrence))
    }

    /// The snooze, and the reminder of something that was set at too short notice for its lead.
    fn special(&self) -> impl Iterator<Item = Alarm> {
        let snooze = self.record.snoozed_until.filter(|_| is_plan(self.record)).map(|at| Alarm {
            at,
            occurrence: self.snoozed_occurrence(),
            slot: format!("snooze {}", rfc3339(at, UTC)),
        });
        let short_notice = self.record.due.and_then(|due| {
            let usual = self.alarm(due).filter(|usual| usual.at <= self.armed_at)?;
            Some(Alarm { at: self.own_time(due), ..usual })
        });
        snooze.into_iter().chain(short_notice)
    }

    /// A snooze is set in answer to a reminder, and so is about the last one before it.
    fn snoozed_occurrence(&self) -> Option<Moment> {
        let last = self.regular().take_while(|alarm| alarm.at <= self.armed_at).last();
        last.and_then(|alarm| alarm.occurrence).or(self.record.due)
    }

    /// The record's own time counts, whether or not its rule would yield it.
    fn occurrences(&self) -> impl Iterator<Item = Moment> {
        let (zone, due) = (self.zone, self.record.due);
        let later = self.record.repeat.as_ref().zip(due).map(|(repeat, due)| {
            repeat
                .occurrences(due, zone)
                .skip_while(move |next| next.start(zone) <= due.start(zone))
        });
        due.into_iter().chain(later.into_iter().flatten())
    }

    /// The usual reminder of one occurrence.
    pub fn alarm(&self, occurrence: Moment) -> Option<Alarm> {
        let (record, zone) = (self.record, self.zone);
        let is_timed = matches!(occurrence, Moment::Instant(_));
        let usual = if is_timed && record.kind == RecordKind::Event {
            EVENT_LEAD
        } else {
            Lead::Minutes(0)
        };
        let own_time = self.own_time(occurrence);
        let at = match record.remind.unwrap_or(usual) {
            _ if !is_plan(record) => return None,
            Lead::Never => return None,
            Lead::Minutes(minutes) => own_time - TimeDelta::minutes(minutes.into()),
            Lead::Days(days, time) => {
                let day = occurrence.day(zone).checked_sub_days(Days::new(days.into()))?;
                local_instant(
                    day.and_time(time.unwrap_or(own_time.with_timezone(&zone).time())),
                    zone,
                )
            }
        };
        let clock = if is_timed && record.repeat.is_none() { UTC } else { zone };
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
