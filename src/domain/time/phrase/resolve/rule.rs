//! The days that a repeat falls on, as an iCalendar rule.

use chrono::{NaiveDate, Weekday, WeekdaySet};
use itertools::Itertools;

use super::Fault::{self, Impossible, Unclear};
use crate::domain::time::{
    Repeat,
    holiday::Holiday,
    phrase::{
        point::{Place::Numbered, Point, Portion},
        routine::Routine,
        token::{Edge, Unit},
    },
    repeat::weekday_code,
    workdays::Workdays,
};

/// A year that has 29 February, and one that has not.
const LEAP_YEAR: i32 = 2000;
const COMMON_YEAR: i32 = 2001;

#[derive(Clone)]
pub struct Pattern {
    pub unit: Unit,
    pub weekdays: WeekdaySet,
    pub nth_weekdays: Vec<(i32, Weekday)>,
    /// The last is -1.
    pub days: Vec<i32>,
    /// Each with its day, unless `days` or `nth_weekdays` give it.
    pub months: Vec<(u32, Option<i32>)>,
    pub lunar: bool,
    pub workday: Option<(i32, Workdays)>,
}

impl Pattern {
    /// Also returns the dates that are no part of it, which say when the series runs.
    pub fn of(
        routine: &Routine,
        unit: Unit,
        workdays: Workdays,
    ) -> Result<(Self, Vec<Point>), Fault> {
        let allowed = if routine.weekdays.is_empty() && !routine.except.is_empty() {
            WeekdaySet::ALL
        } else {
            routine.weekdays
        };
        let mut pattern = Self {
            unit,
            weekdays: allowed.difference(routine.except),
            nth_weekdays: routine.nth_weekdays.clone(),
            days: routine.month_days.clone(),
            months: Vec::new(),
            lunar: routine.lunar,
            workday: routine.workday.map(|nth| (nth, workdays)),
        };
        let mut others = Vec::new();
        for date in &routine.dates {
            if unit != Unit::Year || !pattern.take_yearly(date)? {
                others.push(*date);
            }
        }
        let has_month_days = !pattern.days.is_empty() || !pattern.nth_weekdays.is_empty();
        let is_sound = match unit {
            Unit::Second => false,
            Unit::Year => {
                pattern.weekdays.is_empty() && (!has_month_days || !pattern.months.is_empty())
            }
            Unit::Month | Unit::Quarter => pattern.weekdays.is_empty(),
            _ => !has_month_days && !pattern.lunar,
        };
        if is_sound { Ok((pattern, others)) } else { Err(Unclear) }
    }

    /// False if the date is not one that comes round every year.
    fn take_yearly(&mut self, date: &Point) -> Result<bool, Fault> {
        let edge = match date.portion {
            Some(Portion::Edge(Edge::Start)) => Some(1),
            Some(Portion::Edge(Edge::End)) => Some(-1),
            _ => None,
        };
        let (month, day, is_lunar) = match (date.holiday, date.month, date.day) {
            (Some(Holiday::Fixed(month, day)), ..) => (month, Some(day as i32), false),
            (Some(Holiday::Lunar(month, day)), ..) => (month, Some(day as i32), true),
            (Some(Holiday::LunarNewYear(-1)), ..) => (12, Some(30), true),
            (Some(Holiday::LunarNewYear(day @ 0..)), ..) => (1, Some(day as i32 + 1), true),
            (Some(Holiday::Nth(month, nth, weekday)), ..) => {
                self.nth_weekdays.push((nth, weekday));
                (month, None, false)
            }
            (Some(_), ..) => return Err(Unclear),
            (_, Some(Numbered(month)), Some(Numbered(day))) => {
                (month as u32, Some(day), date.lunar)
            }
            (_, Some(Numbered(month)), None) => (month as u32, edge, date.lunar),
            (_, None, None) if date.year.is_some() && edge.is_some() => {
                (if edge == Some(1) { 1 } else { 12 }, edge, false)
            }
            _ => return Ok(false),
        };
        self.months.push((month, day));
        self.lunar |= is_lunar;
        Ok(true)
    }

    /// Whether its first occurrence alone says which days it falls on.
    pub fn is_plain(&self) -> bool {
        self.days.is_empty()
            && self.weekdays.is_empty()
            && self.nth_weekdays.is_empty()
            && self.months.is_empty()
    }

    /// 「毎週金曜25時」 recurs on Saturdays.
    pub fn a_day_later(self) -> Result<Self, Fault> {
        let weekdays = self.weekdays.iter(Weekday::Mon).map(|day| day.succ()).collect();
        let has_dates = self.unit >= Unit::Month && !self.is_plain();
        if has_dates { Err(Unclear) } else { Ok(Self { weekdays, ..self }) }
    }

    pub fn rule(&self, interval: u32) -> Result<Repeat, Fault> {
        let frequency = match self.unit {
            Unit::Second | Unit::Minute => "MINUTELY",
            Unit::Hour => "HOURLY",
            Unit::Day if self.weekdays.is_empty() || interval > 1 => "DAILY",
            Unit::Day | Unit::Week => "WEEKLY",
            Unit::Month | Unit::Quarter => "MONTHLY",
            Unit::Year => "YEARLY",
        };
        let nth_weekdays =
            self.nth_weekdays.iter().map(|(nth, day)| format!("{nth}{}", weekday_code(*day)));
        let weekdays = self.weekdays.iter(Weekday::Mon).map(|day| weekday_code(day).to_owned());
        let parts = [
            ("FREQ", frequency.to_owned()),
            ("INTERVAL", if interval > 1 { interval.to_string() } else { String::new() }),
            ("BYMONTH", self.months.iter().map(|(month, _)| month).sorted().dedup().join(",")),
            ("BYMONTHDAY", self.month_days()?),
            ("BYDAY", weekdays.chain(nth_weekdays).join(",")),
        ];
        let parts = parts.iter().filter(|(_, value)| !value.is_empty());
        let rule = parts.map(|(name, value)| format!("{name}={value}")).join(";");
        let rule = Repeat::parse(&rule).map_err(|_| Impossible)?;
        let rule = if self.lunar { rule.lunar() } else { rule };
        let rule =
            self.workday.map_or(rule.clone(), |(nth, workdays)| rule.on_workday(nth, workdays));
        Repeat::parse(rule.as_str()).map_err(|_| Unclear)
    }

    /// The value of `BYMONTHDAY`, with the `BYSETPOS` that it may need.
    fn month_days(&self) -> Result<String, Fault> {
        // In 「3月和9月的5號」 the day serves both months.
        let shared = self.months.iter().filter_map(|(_, day)| *day).next_back();
        let unnamed =
            (self.days.is_empty() && self.nth_weekdays.is_empty()).then_some(shared.unwrap_or(1));
        let dates = self.months.iter().flat_map(|(month, day)| {
            day.or(unnamed).into_iter().chain(self.days.iter().copied()).map(|day| (*month, day))
        });
        let dates = Vec::from_iter(dates.sorted().dedup());
        let exists = |year: i32, (month, day): (u32, i32)| {
            day < 0 || NaiveDate::from_ymd_opt(year, month, day as u32).is_some()
        };
        if !self.lunar && !dates.iter().all(|date| exists(LEAP_YEAR, *date)) {
            return Err(Impossible);
        }
        let days = dates.iter().map(|(_, day)| *day).chain(self.days.iter().copied());
        let days = Vec::from_iter(days.sorted_by_key(|day| day.cast_unsigned()).dedup());
        let months = Vec::from_iter(dates.iter().map(|(month, _)| *month).dedup());
        // A shorter month uses its last day.
        Ok(match (days.as_slice(), months.as_slice()) {
            _ if dates.len() < months.len() * days.len() && (self.lunar || days.contains(&-1)) => {
                return Err(Unclear);
            }
            _ if self.lunar => days.iter().map(|day| if *day < 0 { 30 } else { *day }).join(","),
            ([29], [2]) => "-1".to_owned(),
            ([30], []) => "28,29,30;BYSETPOS=-1".to_owned(),
            ([29], []) => "28,29;BYSETPOS=-1".to_owned(),
            (_, []) => days.iter().map(|day| if *day == 31 { -1 } else { *day }).dedup().join(","),
            _ if dates.len() == months.len() * days.len() => days.iter().join(","),
            _ if months.contains(&2) && days.contains(&29) => return Err(Unclear),
            _ => {
                let all = months.iter().copied().cartesian_product(days.iter().copied());
                let picked = all
                    .filter(|date| exists(COMMON_YEAR, *date))
                    .positions(|date| dates.contains(&date));
                format!("{};BYSETPOS={}", days.iter().join(","), picked.map(|at| at + 1).join(","))
            }
        })
    }
}
