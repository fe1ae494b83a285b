//! One part of what is said about a repeat.

use chrono::{Weekday, WeekdaySet};

use super::{days, frequency, hours};
use crate::domain::time::phrase::{
    cursor::Cursor,
    point::{Length, Point},
    token::Unit,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Clause {
    Every(Unit, u32),
    /// The 一天 of 「一天兩次」.
    Per(Unit, u32),
    /// A rate straight after one of those two, and otherwise a count.
    Times(u32),
    Rate(u32),
    Count(u32),
    Weekdays(WeekdaySet),
    /// "Friday to Sunday", which without more is no repeat.
    Stretch(WeekdaySet),
    Except(WeekdaySet),
    NthWeekday(i32, Weekday),
    MonthDay(i32),
    Lunar,
    Workday(i32),
    Date(Point),
    First(Point),
    Last(Point),
    Time(Point),
    Closing(Point),
    Meals,
    Lasting(Length),
    Running,
    FromDone {
        is_just_done: bool,
    },
    /// Belongs to the repeat, and adds nothing.
    Filler,
    Unclear,
}

/// The clauses that some words make, and the place after them.
pub type Scanned<'a> = Option<(Vec<Clause>, Cursor<'a>)>;

/// By the first rule that fits. `run` has the clauses that stand just before.
pub fn scan<'a>(at: Cursor<'a>, run: &[Clause]) -> Scanned<'a> {
    if at.token().is_prose() && !at.token().is_only_for_repeats() {
        return (frequency::times(at, run))
            .filter(|_| !run.is_empty() || at.skip(1).token().is_only_for_repeats());
    }
    (frequency::from_done(at, run).or_else(|| frequency::rate(at)))
        .or_else(|| frequency::every(at))
        .or_else(|| days::days_off(at))
        .or_else(|| days::ordinals(at, run))
        .or_else(|| frequency::times(at, run))
        .or_else(|| days::listed_number(at))
        .or_else(|| days::further_month_day(at, run))
        .or_else(|| hours::time(at, run))
        .or_else(|| days::weekdays(at, run))
        .or_else(|| frequency::lasting(at, run))
        .or_else(|| days::month_days(at, run))
        .or_else(|| days::date(at, run))
}

pub fn one(clause: Clause, end: Cursor) -> Scanned {
    Some((vec![clause], end))
}
