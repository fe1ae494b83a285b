//! What a phrase says about a time, before the calendar is consulted.

use chrono::{Months, NaiveDateTime, TimeDelta, WeekdaySet};
use chrono_tz::Tz;

use super::{
    Leaning,
    token::{DayPart, Edge, Meridiem, Unit},
};
use crate::domain::time::holiday::Holiday;

/// Each piece of a phrase fills a slot or two, and pieces join while their slots agree.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub year: Option<Place>,
    /// A quarter or a half year, by its number of months.
    pub block: Option<(u32, Place)>,
    pub month: Option<Place>,
    pub week: Option<Place>,
    pub day: Option<Place>,
    pub holiday: Option<Holiday>,
    pub weekdays: Option<WeekdaySet>,
    /// Which such weekday of the month. The last is -1.
    pub nth: Option<i32>,
    pub portion: Option<Portion>,
    /// "Coming" or "past", which overrides the context and excludes today.
    pub direction: Option<Leaning>,
    pub part: Option<DayPart>,
    pub clock: Option<Clock>,
    pub zone: Option<Tz>,
    /// Moves the time that the other slots name.
    pub shift: Option<Length>,
    /// A stretch that ends or starts now.
    pub window: Option<(Leaning, Length)>,
    pub lasting: Option<Length>,
    pub workday: Option<Workday>,
    pub lunar: bool,
    /// Whether the words are too ordinary to be taken for a time without more.
    pub doubtful: bool,
    /// Whether the words are about time but cannot be placed: "two hours before dinner".
    pub unclear: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// By number. The last week is -1.
    Numbered(i32),
    /// Counted from the present one.
    Away(i32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Workday {
    /// So many after the day that the other slots name, or after today.
    Later(i32),
    /// Of the month or week that they name. The last is -1.
    Nth(i32),
}

/// A part of the year, month, week or day that the other slots name, or the week around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Portion {
    Edge(Edge),
    Third(u32),
    Opening(Length),
    Closing(Length),
    Weekend,
    Workdays,
    WholeWeek,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Clock {
    pub hour: u32,
    /// Past the hour, and negative for "ten to".
    pub seconds: i64,
    pub meridiem: Option<Meridiem>,
    /// Whether a leading zero shows that the hour is on the 24-hour clock.
    pub padded: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Length {
    pub months: i32,
    pub days: i32,
    pub seconds: i64,
}

impl Point {
    /// Both together, unless they contradict each other.
    pub fn join(self, other: Self) -> Option<Self> {
        fn slot<T: PartialEq>(one: Option<T>, other: Option<T>) -> Option<Option<T>> {
            match (one, other) {
                (Some(one), Some(other)) if one != other => None,
                (one, other) => Some(one.or(other)),
            }
        }
        let joined = Self {
            year: slot(self.year, other.year)?,
            block: slot(self.block, other.block)?,
            month: slot(self.month, other.month)?,
            week: slot(self.week, other.week)?,
            day: slot(self.day, other.day)?,
            holiday: slot(self.holiday, other.holiday)?,
            weekdays: slot(self.weekdays, other.weekdays)?,
            nth: slot(self.nth, other.nth)?,
            portion: slot(self.portion, other.portion)?,
            direction: slot(self.direction, other.direction)?,
            part: slot(self.part, other.part)?,
            clock: slot(self.clock, other.clock)?,
            zone: slot(self.zone, other.zone)?,
            shift: slot(self.shift, other.shift)?,
            window: slot(self.window, other.window)?,
            lasting: slot(self.lasting, other.lasting)?,
            workday: slot(self.workday, other.workday)?,
            lunar: self.lunar || other.lunar,
            doubtful: self.is_in_doubt()
                && other.is_in_doubt()
                && (self.is_empty() || other.is_empty()),
            unclear: self.unclear || other.unclear,
        };
        // In 「明天中秋節」 and "today March sales" the second word is a subject, not the date.
        let is_counted = matches!(joined.day, Some(Place::Away(_)));
        let is_named = joined.holiday.is_some()
            || joined.block.is_some()
            || matches!(joined.month, Some(Place::Numbered(_)));
        (!(is_counted && is_named)).then_some(joined)
    }

    pub fn has_day(&self) -> bool {
        self.day.is_some()
            || self.weekdays.is_some()
            || self.holiday.is_some()
            || self.workday.is_some()
    }

    pub fn has_date(&self) -> bool {
        let larger = self.year.or(self.month).or(self.week).is_some() || self.block.is_some();
        larger || self.has_day() || self.portion.is_some()
    }

    pub fn has_time(&self) -> bool {
        self.clock.is_some() || self.part.is_some()
    }

    /// Whether there is no time here, but at most something that would qualify one.
    pub fn is_empty(&self) -> bool {
        let is_relative = self.shift.is_some() || self.window.is_some();
        !(self.has_date() || self.has_time() || is_relative || self.unclear)
    }

    pub fn is_in_doubt(&self) -> bool {
        self.doubtful || self.is_empty()
    }

    pub fn without_time(self) -> Self {
        Self { part: None, clock: None, ..self }
    }
}

impl Clock {
    pub fn at(hour: u32) -> Self {
        Self { hour, seconds: 0, meridiem: None, padded: false }
    }
}

impl Length {
    /// So many hundredths of a unit, so that halves and decimals are exact.
    pub fn of(hundredths: u32, unit: Unit) -> Self {
        let (months, days, seconds) = match unit {
            Unit::Second => (0, 0, 1),
            Unit::Minute => (0, 0, 60),
            Unit::Hour => (0, 0, 3600),
            Unit::Day => (0, 1, 0),
            Unit::Week => (0, 7, 0),
            Unit::Month => (1, 0, 0),
            Unit::Quarter => (3, 0, 0),
            Unit::Year => (12, 0, 0),
        };
        let count = i64::from(hundredths);
        let months = months * count;
        let days = days * count + months % 100 * 30;
        let odd_seconds = if unit == Unit::Day { days % 100 * 864 } else { 0 };
        Self {
            months: (months / 100) as i32,
            days: (days / 100) as i32,
            seconds: seconds * count / 100 + odd_seconds,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            months: self.months + other.months,
            days: self.days + other.days,
            seconds: self.seconds + other.seconds,
        }
    }

    pub fn reversed(self) -> Self {
        Self { months: -self.months, days: -self.days, seconds: -self.seconds }
    }

    /// Moves by the months and days alone, since seconds do not follow the wall clock.
    pub fn move_date(self, wall: NaiveDateTime) -> Option<NaiveDateTime> {
        let months = Months::new(self.months.unsigned_abs());
        let moved = if self.months < 0 {
            wall.checked_sub_months(months)
        } else {
            wall.checked_add_months(months)
        };
        moved?.checked_add_signed(TimeDelta::days(self.days.into()))
    }
}
