//! The Chinese calendar. A day that a short month lacks falls on its last day.

use std::ops::RangeInclusive;

use chrono::{Datelike, Days, NaiveDate};
use tyme4rs::tyme::{lunar::LunarDay, solar::SolarDay};

/// The calendar crate panics on far years.
const YEARS: RangeInclusive<i32> = 1899..=2100;

/// In the ordinary month of that number, and never in the leap month that follows it.
pub fn day_in(year: i32, month: u32, day: u32) -> Option<NaiveDate> {
    if !YEARS.contains(&year) || !(1..=12).contains(&month) {
        return None;
    }
    let on = |day: u32| LunarDay::new(year as isize, month as isize, day as usize).ok();
    civil(on(day).or_else(|| on(29).filter(|_| day == 30))?.get_solar_day())
}

/// These days of these months, from the lunar year that holds `from` on. Both lists are sorted.
pub fn yearly(
    from: NaiveDate,
    months: Vec<u32>,
    days: Vec<u32>,
) -> impl Iterator<Item = NaiveDate> {
    let in_year = move |year: i32| {
        let dates = months.iter().flat_map(|month| days.iter().map(move |day| (*month, *day)));
        Vec::from_iter(dates.filter_map(|(month, day)| day_in(year, month, day)))
    };
    (from.year() - 1..=*YEARS.end()).flat_map(in_year)
}

/// These days of every month, leap months too, from the month that holds `from` on.
pub fn monthly(from: NaiveDate, days: Vec<u32>) -> impl Iterator<Item = NaiveDate> {
    let next = |(first, length): &(NaiveDate, u32)| month_of(*first + Days::new((*length).into()));
    std::iter::successors(month_of(from), next).flat_map(move |(first, length)| {
        let on = |day: &u32| first + Days::new(length.min(*day).saturating_sub(1).into());
        Vec::from_iter(days.iter().map(on))
    })
}

/// The first day and the length of the lunar month that holds the day.
fn month_of(day: NaiveDate) -> Option<(NaiveDate, u32)> {
    let year = Some(day.year()).filter(|year| YEARS.contains(year))?;
    let solar = SolarDay::new(year as isize, day.month() as usize, day.day() as usize).ok()?;
    let lunar = solar.get_lunar_day();
    let first = day - Days::new(lunar.get_day() as u64 - 1);
    Some((first, lunar.get_lunar_month().get_day_count() as u32))
}

pub fn civil(day: SolarDay) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(day.get_year() as i32, day.get_month() as u32, day.get_day() as u32)
}
