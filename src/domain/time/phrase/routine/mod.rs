//! Repeats, whose parts may stand anywhere in a sentence: 「9/14起每週二晚上7點日文課 共8堂」.
//!
//! Each part is a `Clause`. Clauses that stand together are a `Run`, and a run that shows a repeat
//! takes in the runs around it that add to it.

mod clause;
mod days;
mod frequency;
mod gathering;
mod hours;

use std::ops::Range;

use chrono::{Weekday, WeekdaySet};

use self::clause::Clause;
pub use self::gathering::{find, only};
use super::{
    point::{Length, Point},
    token::Unit,
};

/// What a sentence says about a repeat, before the calendar is consulted.
#[derive(Debug, Clone, Default)]
pub struct Routine {
    pub every: Option<(Unit, u32)>,
    /// How many times in each of those.
    pub rate: Option<u32>,
    pub weekdays: WeekdaySet,
    pub except: WeekdaySet,
    /// Of the month, where the last is -1. Likewise `month_days`.
    pub nth_weekdays: Vec<(i32, Weekday)>,
    pub month_days: Vec<i32>,
    pub lunar: bool,
    /// Which working day each date gives way to.
    pub workday: Option<i32>,
    /// Those that no word marks as the first or the last.
    pub dates: Vec<Point>,
    pub first: Option<Point>,
    pub last: Option<Point>,
    pub times: Vec<Point>,
    /// Where the last of the times runs to.
    pub closing: Option<Point>,
    pub with_meals: bool,
    pub count: Option<u32>,
    /// Of the series, in days or months.
    pub lasting: Option<Length>,
    /// Of each occurrence.
    pub duration: Option<Length>,
    pub from_done: bool,
    /// It has just been done, so the first occurrence is one interval away.
    pub is_just_done: bool,
    pub unclear: bool,
    /// Further days that have times of their own.
    pub others: Vec<Routine>,
    /// Ranges of tokens, in order.
    pub places: Vec<Range<usize>>,
}

impl Routine {
    fn of(clauses: impl IntoIterator<Item = Clause>) -> Self {
        let (mut routine, mut previous) = (Self::default(), None);
        for clause in clauses {
            routine.add(clause, previous);
            previous = Some(clause);
        }
        routine
    }

    /// In "every Monday at 9 and Thursday at 3" each day has its own time, and they share the rest.
    fn with_others(clauses: &[Clause]) -> Self {
        use Clause::*;
        let is_time = |clause: &Clause| matches!(clause, Time(_) | Closing(_));
        let (own, shared): (Vec<Clause>, Vec<_>) = clauses.iter().partition(|it| {
            is_time(it) || matches!(it, Weekdays(_) | Stretch(_) | NthWeekday(..) | MonthDay(_))
        });
        let groups = Vec::from_iter(own.chunk_by(|one, other| is_time(one) == is_time(other)));
        let mut each =
            groups.chunks(2).map(|pair| Self::of([shared.clone(), pair.concat()].concat()));
        match each.next().filter(|_| groups.len() >= 4) {
            // A count could be of each or of all.
            Some(first) => Self {
                unclear: first.unclear || first.count.is_some() || groups.len() % 2 == 1,
                others: each.collect(),
                ..first
            },
            None => Self::of(clauses.iter().copied()),
        }
    }

    fn add(&mut self, clause: Clause, previous: Option<Clause>) {
        use Clause::*;
        let follows_frequency = matches!(previous, Some(Every(..) | Per(..)));
        match clause {
            Every(unit, interval) | Per(unit, interval) => self.repeat_every(unit, interval),
            Times(1) | Filler | Running => {}
            Times(rate) if follows_frequency => self.rate = Some(rate),
            Rate(rate) => self.rate = Some(rate).filter(|rate| *rate > 1),
            Times(count) | Count(count) => self.unclear |= self.count.replace(count).is_some(),
            Weekdays(days) | Stretch(days) => self.weekdays = self.weekdays.union(days),
            Except(days) => self.except = self.except.union(days),
            NthWeekday(nth, day) => self.nth_weekdays.push((nth, day)),
            MonthDay(day) => self.month_days.push(day),
            Lunar => self.lunar = true,
            Workday(nth) => self.workday = Some(nth),
            Date(date) => self.dates.push(date),
            First(date) => self.unclear |= self.first.replace(date).is_some(),
            Last(date) => self.unclear |= self.last.replace(date).is_some(),
            Time(time) => self.add_time(time),
            Closing(time) => self.unclear |= self.closing.replace(time).is_some(),
            Meals => self.with_meals = true,
            Lasting(length) if length.seconds == 0 => {
                self.unclear |= self.lasting.replace(length).is_some()
            }
            Lasting(length) => self.duration = Some(length),
            FromDone { is_just_done } => (self.from_done, self.is_just_done) = (true, is_just_done),
            Unclear => self.unclear = true,
        }
    }

    /// "Every week" says no more than "every Friday", nor "every day" than "every 8 hours".
    fn repeat_every(&mut self, unit: Unit, interval: u32) {
        let is_plain = |every: (Unit, u32)| matches!(every, (Unit::Day | Unit::Week, 1));
        let new = (unit, interval);
        self.every = Some(match self.every {
            Some(old) if is_plain(old) && is_plain(new) => old.max(new),
            Some(old) if is_plain(new) => old,
            Some(old) => {
                self.unclear |= !is_plain(old) && old != new;
                new
            }
            None => new,
        });
    }

    /// The hour of "every morning at 7" completes its part of the day.
    fn add_time(&mut self, time: Point) {
        let completes = |last: &&mut Point| {
            last.clock.is_some() != time.clock.is_some()
                && (last.part.is_none() || time.part.is_none())
        };
        match self.times.last_mut().filter(completes) {
            Some(last) => *last = last.join(time).unwrap_or(time),
            None => self.times.push(time),
        }
    }

    /// Several times, and nothing but one date: "tomorrow at 9 and 5".
    pub fn is_one_day(&self) -> bool {
        let is_bounded = self.lasting.is_some()
            || self.count.is_some()
            || self.first.or(self.last).or(self.closing).is_some();
        let is_day = matches!(self.dates.as_slice(), [date] if date.has_day());
        self.every.is_none() && self.times.len() > 1 && is_day && !is_bounded && !self.names_days()
    }

    /// Whether it says on which days of the week, month or year it falls.
    pub fn names_days(&self) -> bool {
        !self.weekdays.is_empty() || !self.nth_weekdays.is_empty() || !self.month_days.is_empty()
    }
}
