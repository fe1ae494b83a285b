//! What can be done to a series without touching its past.

mod finishing;
mod reshaping;

use chrono::{DateTime, Days, NaiveDate, TimeDelta, Utc, Weekday};
use serde::{Deserialize, Serialize};

pub use self::finishing::finish;
use super::exceptions::{Exceptions, Gap};
use crate::domain::{
    chat::wording::Calendar,
    record::{
        Record, RecordError, RecordId,
        edit::{self, Edit, When},
        journal::Change,
    },
    series,
    time::{
        Moment, Period, Repeat,
        phrase::{self, Leaning, Timing},
    },
};

/// Stored as JSON while a question waits for its answer, so names are never changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Alteration {
    /// A pause is a skip of many days.
    Skip(Vec<Occasion>),
    /// Takes one occurrence to the time of a phrase, as a record of its own. With no occasion it is
    /// the one nearest to that time.
    Move(Option<Occasion>, String),
    /// Ends any pause on this day, or else today.
    Resume(Option<NaiveDate>),
    /// From a day on, or else from now on. What lies before is kept as a record of its own.
    Change { from: Option<NaiveDate>, when: Option<String>, repeat: Option<Repeat> },
    /// From now on, the days that are like this one in the week or the month. The others stay.
    ChangeDay { like: NaiveDate, when: String },
    /// From now on. A series with no other weekday stops.
    DropWeekdays(Vec<Weekday>),
    /// After this day, or else now.
    Stop(Option<NaiveDate>),
}

/// How a message points at occurrences.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    Next,
    /// The one that comes so many after the next.
    Later(usize),
    /// The one on that day which is nearest to this time.
    Near(DateTime<Utc>),
    /// The first and the last, if there is one.
    Days(NaiveDate, Option<NaiveDate>),
}

/// The two changes by which a series parts with an occurrence or with its past.
pub struct Parting<'a> {
    pub before: &'a Record,
    pub after: &'a Record,
    pub parted: &'a Record,
}

impl Alteration {
    /// Empty if the series is that way already.
    pub fn apply(&self, record: &Record, calendar: Calendar) -> Result<Vec<Change>, RecordError> {
        if record.repeat.is_none() {
            return Err(RecordError::Incomplete { field: "an occurrence", needs: "a repeat" });
        }
        let (after, parted) = match self {
            Self::Skip(occasions)
                if record.repeat.as_ref().is_some_and(Repeat::counts_from_done)
                    && occasions == &[Occasion::Next] =>
            {
                (finishing::put_off(record, calendar).ok_or(RecordError::NoOccurrence)?, None)
            }
            Self::Skip(occasions) => (skipped(record, occasions, calendar)?, None),
            Self::Resume(day) => (resumed(record, day.unwrap_or(calendar.today())), None),
            Self::Move(occasion, phrase) => {
                let (series, single) = moved(record, *occasion, phrase, calendar)?;
                (series, Some(single))
            }
            Self::Change { from, when, repeat } => {
                reshaping::change(record, *from, when.as_deref(), repeat.as_ref(), calendar)?
            }
            Self::ChangeDay { like, when } => return changed_day(record, *like, when, calendar),
            Self::DropWeekdays(days) => {
                let repeat = reshaping::without_weekdays(record, days, calendar.locale.zone)?;
                let change = repeat.map(|repeat| Self::Change {
                    from: None,
                    when: None,
                    repeat: Some(repeat),
                });
                return change.unwrap_or(Self::Stop(None)).apply(record, calendar);
            }
            Self::Stop(last_day) => match reshaping::stop(record, *last_day, calendar) {
                Some(ended) => (ended, None),
                None => return Ok(vec![Change::Deleted(record.clone())]),
            },
        };
        let updated = Change::Updated {
            before: Box::new(record.clone()),
            after: edit::checked(&after, calendar)?,
        };
        Ok([updated]
            .into_iter()
            .chain(parted.map(Change::Created))
            .filter(|_| after != *record)
            .collect())
    }

    /// Whether it also does away with an occurrence that was moved to this day.
    pub fn takes_away(&self, day: NaiveDate) -> bool {
        let covers = |it: &Occasion| matches!(*it, Occasion::Days(first, last) if first <= day && last.is_none_or(|last| day <= last));
        match self {
            Self::Skip(occasions) => occasions.iter().any(covers),
            Self::Stop(last_day) => last_day.is_none_or(|last| last < day),
            _ => false,
        }
    }

    /// Whether the series has an occurrence that it could be about.
    pub fn finds_occurrence(&self, record: &Record, calendar: Calendar) -> bool {
        let has = |occasion: &Occasion| occasion.first_of(record, calendar).is_some();
        match self {
            Self::Skip(occasions) => occasions.iter().any(has),
            Self::Move(Some(occasion), _) => has(occasion),
            Self::Resume(_) => !record.exceptions.skipped.is_empty(),
            Self::Move(None, _)
            | Self::DropWeekdays(_)
            | Self::ChangeDay { .. }
            | Self::Change { .. }
            | Self::Stop(_) => has(&Occasion::Next) || record.exceptions.paused_from().is_some(),
        }
    }
}

impl Occasion {
    pub fn of(timing: &Timing, calendar: Calendar) -> Self {
        let zone = calendar.locale.zone;
        let first = timing.start.day(zone);
        let until = timing.repeat.as_ref().and_then(|repeat| repeat.until(zone));
        match (timing.start, timing.end, until) {
            (_, _, Some(until)) => Self::Days(first, Some(Moment::Instant(until).day(zone))),
            (start, Some(end), _)
                if end.start(zone) - start.start(zone) >= TimeDelta::hours(23) =>
            {
                // Three days from one morning end before the fourth.
                let is_whole = end.wall(zone).time() <= start.wall(zone).time();
                Self::Days(first, Some(end.day(zone) - Days::new(is_whole.into())))
            }
            (Moment::Instant(instant), ..) => Self::Near(instant),
            (Moment::Day(day), ..) => Self::Days(day, Some(day)),
        }
    }

    pub fn within(period: Period) -> Self {
        Self::Days(period.first_day, period.until_day.pred_opt())
    }

    /// Of several days, those that have passed are left as they were.
    fn first_of(self, record: &Record, calendar: Calendar) -> Option<Moment> {
        let (zone, now) = (calendar.locale.zone, calendar.now);
        let on = |day: NaiveDate| {
            series::within(record, Period::days(day, day + Days::new(1), zone), zone)
        };
        match self {
            Self::Next => series::coming(record, now, zone).next(),
            Self::Later(nth) => series::coming(record, now, zone).nth(nth),
            Self::Near(time) => {
                on(Moment::Instant(time).day(zone)).min_by_key(|it| (it.start(zone) - time).abs())
            }
            Self::Days(first, last) => {
                let is_within = |start: &Moment| last.is_none_or(|last| start.day(zone) <= last);
                let from = Moment::Day(first).start(zone);
                let coming =
                    series::starts(record, from.max(series::present(record, now, zone)), zone)
                        .next();
                coming
                    .filter(is_within)
                    .or_else(|| series::starts(record, from, zone).next().filter(is_within))
            }
        }
    }
}

impl<'a> Parting<'a> {
    pub fn of(changes: impl IntoIterator<Item = &'a Change>) -> Option<Self> {
        match Vec::from_iter(changes).as_slice() {
            [Change::Updated { before, after }, Change::Created(parted)]
                if before.repeat.is_some()
                    && parted.kind.is_plan()
                    && parted.kind == after.kind
                    // A day that parts from the others goes on beside them.
                    && (parted.repeat.is_none() || parted.due == before.due) =>
            {
                Some(Self { before, after, parted })
            }
            _ => None,
        }
    }

    /// What "that" means afterwards: the occurrence that was moved, or the series that goes on.
    pub fn subject(&self) -> &'a Record {
        if self.parted.repeat.is_none() { self.parted } else { self.after }
    }
}

fn changed_day(
    record: &Record,
    like: NaiveDate,
    when: &str,
    calendar: Calendar,
) -> Result<Vec<Change>, RecordError> {
    let Some((part, others)) = reshaping::part_with(record, like, calendar) else {
        return Alteration::Change { from: None, when: Some(when.to_owned()), repeat: None }
            .apply(record, calendar);
    };
    let (part, _) = reshaping::change(&part, None, Some(when), None, calendar)?;
    let mut changes = Alteration::Change { from: None, when: None, repeat: Some(others) }
        .apply(record, calendar)?;
    changes.push(Change::Created(edit::checked(&part, calendar)?));
    Ok(changes)
}

fn skipped(
    record: &Record,
    occasions: &[Occasion],
    calendar: Calendar,
) -> Result<Record, RecordError> {
    let zone = calendar.locale.zone;
    let gap = |occasion: &Occasion| {
        let first = occasion.first_of(record, calendar)?;
        Some(match occasion {
            Occasion::Days(day, last) => {
                Gap::Days(if *day > calendar.today() { *day } else { first.day(zone) }, *last)
            }
            Occasion::Next | Occasion::Later(_) | Occasion::Near(_) => {
                gap_of(record, first, calendar)
            }
        })
    };
    let gaps = Vec::from_iter(occasions.iter().filter_map(gap));
    if gaps.is_empty() {
        Err(RecordError::NoOccurrence)
    } else {
        Ok(with_gaps(record, gaps, calendar))
    }
}

/// A day that has one occurrence is skipped whole, so that it stays skipped at another hour.
fn gap_of(record: &Record, occurrence: Moment, calendar: Calendar) -> Gap {
    let wall = occurrence.wall(calendar.locale.zone);
    match record.repeat.as_ref().is_some_and(Repeat::comes_twice_a_day) {
        true => Gap::At(wall),
        false => Gap::Days(wall.date(), Some(wall.date())),
    }
}

/// A task whose own day is skipped moves on. In a pause it stays, since a pause may be cut short.
fn with_gaps(record: &Record, gaps: Vec<Gap>, calendar: Calendar) -> Record {
    let is_pause =
        gaps.iter().any(|gap| matches!(gap, Gap::Days(first, last) if *last != Some(*first)));
    let mut after = Record { snoozed_until: None, ..record.clone() };
    after.exceptions.skipped.extend(gaps);
    if let Some(next) =
        series::first(&after, calendar.locale.zone).filter(|_| !is_pause && after.status.is_some())
    {
        finishing::advance(&mut after, next, calendar.locale.zone);
    }
    after
}

fn resumed(record: &Record, day: NaiveDate) -> Record {
    let cut_short = |gap: &Gap| match *gap {
        Gap::Days(first, last) if last.is_none_or(|last| first < last && last >= day) => {
            (first < day).then(|| Gap::Days(first, day.pred_opt()))
        }
        Gap::Days(first, _) if first == day => None,
        other => Some(other),
    };
    let skipped = record.exceptions.skipped.iter().filter_map(cut_short).collect();
    Record { exceptions: Exceptions { skipped, ..record.exceptions }, ..record.clone() }
}

/// The series without the occurrence, and the occurrence at its new time.
fn moved(
    record: &Record,
    occasion: Option<Occasion>,
    to: &str,
    calendar: Calendar,
) -> Result<(Record, Record), RecordError> {
    let zone = calendar.locale.zone;
    let named = phrase::read(to, calendar.context(Leaning::Future)).ok().filter(|it| it.names_day);
    let occurrence = match (occasion, named.map(|timing| timing.start.start(zone))) {
        (None, Some(time)) => {
            let earlier = series::last_before(record, time, zone)
                .filter(|it| it.day(zone) >= calendar.today());
            let around = earlier.into_iter().chain(series::starts(record, time, zone).next());
            let week = Moment::Instant(time).day(zone).week(Weekday::Mon).days();
            around.min_by_key(|it| (!week.contains(&it.day(zone)), (it.start(zone) - time).abs()))
        }
        (occasion, _) => occasion.unwrap_or(Occasion::Next).first_of(record, calendar),
    };
    let occurrence = occurrence.ok_or(RecordError::NoOccurrence)?;
    let single = Record {
        id: RecordId::random(),
        repeat: None,
        exceptions: Exceptions::default(),
        snoozed_until: None,
        ..series::at(record, occurrence, zone)
    };
    let edit = Edit { when: Some(When::Phrase(to.to_owned())), ..Edit::default() };
    match edit.apply(&single, calendar)?.first().and_then(Change::record) {
        Some(single) => Ok((
            with_gaps(record, vec![gap_of(record, occurrence, calendar)], calendar),
            single.clone(),
        )),
        None => Ok((record.clone(), single)),
    }
}
