//! Days that move from year to year.

use chrono::{Datelike, Months, NaiveDate, TimeDelta, Weekday};
use tyme4rs::tyme::solar::SolarTerm;

use super::lunar::{self, civil};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holiday {
    /// A month and a day.
    Fixed(u32, u32),
    /// A month, and which of its weekdays.
    Nth(u32, i32, Weekday),
    /// A month and a day of the Chinese calendar.
    Lunar(u32, u32),
    /// Counted from the last winter solstice.
    SolarTerm(isize),
    // These three hold the days from the feast itself.
    LunarNewYear(i64),
    Easter(i64),
    Thanksgiving(i64),
}

impl Holiday {
    pub fn in_year(self, year: i32) -> Option<NaiveDate> {
        // The calendar crate panics on far years.
        if !(1900..=2100).contains(&year) {
            return None;
        }
        let moved = |day: Option<NaiveDate>, days| Some(day? + TimeDelta::days(days));
        match self {
            Self::Fixed(month, day) => NaiveDate::from_ymd_opt(year, month, day),
            Self::Nth(month, nth, weekday) => {
                let first = NaiveDate::from_ymd_opt(year, month, 1)?;
                nth_weekday(first, first + Months::new(1), nth, weekday)
            }
            Self::Lunar(month, day) => lunar::day_in(year, month, day),
            Self::SolarTerm(index) => {
                civil(SolarTerm::from_index(year as isize, index).get_solar_day())
            }
            Self::LunarNewYear(days) => moved(Self::Lunar(1, 1).in_year(year), days),
            Self::Easter(days) => moved(easter(year), days),
            Self::Thanksgiving(days) => moved(Self::Nth(11, 4, Weekday::Thu).in_year(year), days),
        }
    }
}

/// The `nth` such weekday from `first` and before `until`. A negative `nth` is the last.
pub fn nth_weekday(
    first: NaiveDate,
    until: NaiveDate,
    nth: i32,
    weekday: Weekday,
) -> Option<NaiveDate> {
    let (from, weeks) = if nth < 0 { (until - TimeDelta::weeks(1), 0) } else { (first, nth - 1) };
    let ahead = i64::from(weekday.days_since(from.weekday())) + 7 * i64::from(weeks);
    Some(from + TimeDelta::days(ahead)).filter(|day| (first..until).contains(day))
}

/// The Sunday after the Church's full moon of spring, in the Gregorian calendar.
fn easter(year: i32) -> Option<NaiveDate> {
    let (cycle, century) = (year % 19, year / 100);
    let age = (19 * cycle + 15 + century - century / 4 - (8 * century + 13) / 25) % 30;
    let days = age - i32::from(age == 29 || (age == 28 && cycle > 10));
    let after_moon = NaiveDate::from_ymd_opt(year, 3, 22)? + TimeDelta::days(days.into());
    nth_weekday(after_moon, after_moon + TimeDelta::weeks(1), 1, Weekday::Sun)
}
