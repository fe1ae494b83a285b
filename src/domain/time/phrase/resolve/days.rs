//! Finds the days that a phrase names.

use chrono::{Datelike, Months, NaiveDate, NaiveTime, TimeDelta, Weekday};

use super::Fault::{self, Impossible, Unclear};
use crate::domain::time::phrase::{
    Leaning,
    point::{
        Length,
        Place::{Away, Numbered},
        Point, Portion, Workday,
    },
    token::Edge,
};
use crate::domain::time::{
    holiday::{Holiday, nth_weekday},
    workdays::Workdays,
};

/// Enough to reach the next 29 February.
const SEARCH_YEARS: i32 = 9;
/// How far "Friday the 13th" is looked for before it is taken for a slip.
const SEARCH_MONTHS: i32 = 4;

/// `until` is exclusive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Days {
    pub first: NaiveDate,
    pub until: NaiveDate,
}

/// Where to look for a date that leaves out its year, month or week.
#[derive(Clone, Copy)]
pub struct Search {
    pub today: NaiveDate,
    pub from: NaiveDate,
    pub leaning: Leaning,
    pub workdays: Workdays,
}

impl Search {
    /// The days that `point` names, moved by the months and days of its shift.
    pub fn days(self, point: &Point) -> Result<Days, Fault> {
        if let Some(workday) = point.workday {
            return self.workday(&Point { workday: None, ..*point }, workday).map(Days::one);
        }
        let weekday = match point.weekdays {
            Some(days) => Some(days.single_day().ok_or(Fault::Several)?),
            None => None,
        };
        let search = match point.direction {
            Some(Leaning::Future) => {
                Self { from: add(self.from, 1), leaning: Leaning::Future, ..self }
            }
            Some(Leaning::Past) => {
                Self { from: add(self.from, -1), leaning: Leaning::Past, ..self }
            }
            None => self,
        };
        let is_on_calendar = point.year.or(point.month).or(point.day).is_some()
            || point.block.is_some()
            || point.holiday.is_some()
            || point.nth.is_some();
        let days = match (point.day, point.week) {
            (Some(Away(days)), _) => return self.counted(point, days, weekday),
            (None, Some(Away(weeks))) if !is_on_calendar => {
                portion(in_week(add(monday(self.today), weeks * 7), weekday), point.portion)?
            }
            (None, Some(Away(_))) => return Err(Unclear),
            (_, week) if is_on_calendar || week.is_some() => search.on_calendar(point, weekday)?,
            _ => search.in_nearest_week(point, weekday)?,
        };
        point.shift.map_or(Ok(days), |shift| moved(days.first, shift).map(Days::one))
    }

    fn workday(self, rest: &Point, workday: Workday) -> Result<NaiveDate, Fault> {
        let named = rest.has_date().then(|| self.days(rest)).transpose()?;
        let nth_of = |days: Days, nth: i32| {
            self.workdays.nth(if nth < 0 { add(days.until, -1) } else { days.first }, nth)
        };
        let day = match (workday, named) {
            (Workday::Later(count), _) => self
                .workdays
                .nth(add(named.map_or(self.today, |days| days.first), count.signum()), count),
            (Workday::Nth(nth), Some(days)) => nth_of(days, nth),
            (Workday::Nth(nth), None) => {
                let months =
                    self.steps(2).map(|step| Point { month: Some(Away(step)), ..Point::default() });
                let mut days = months.filter_map(|month| nth_of(self.days(&month).ok()?, nth));
                days.find(|day| self.reaches(Days::one(*day)))
            }
        };
        day.ok_or(Impossible)
    }

    /// Tomorrow, 「去年の今日」, "Monday two weeks from now".
    fn counted(self, point: &Point, days: i32, weekday: Option<Weekday>) -> Result<Days, Fault> {
        let steps = |place| match place {
            None => Ok(0),
            Some(Away(steps)) => Ok(steps),
            Some(Numbered(_)) => Err(Unclear),
        };
        let larger = Length {
            months: steps(point.year)? * 12 + steps(point.month)?,
            days: days + steps(point.week)? * 7,
            seconds: 0,
        };
        let day = moved(self.today, larger.plus(point.shift.unwrap_or_default()))?;
        match weekday {
            Some(weekday) if point.shift.is_some_and(|shift| shift.months != 0) => {
                Ok(Days::one(add(day, weekday.days_since(day.weekday()) as i32)))
            }
            Some(_) if point.shift.is_some() => Ok(in_week(monday(day), weekday)),
            Some(weekday) if weekday != day.weekday() => Err(Impossible),
            _ => portion(Days::one(day), point.portion),
        }
    }

    fn in_nearest_week(self, point: &Point, weekday: Option<Weekday>) -> Result<Days, Fault> {
        if weekday.is_none() && point.portion != Some(Portion::Weekend) {
            return Err(Unclear);
        }
        let weeks = self.steps(2).map(|step| in_week(add(monday(self.from), step * 7), weekday));
        let mut candidates = weeks.filter_map(|days| portion(days, point.portion).ok());
        candidates.find(|days| self.reaches(*days)).ok_or(Impossible)
    }

    fn on_calendar(self, point: &Point, weekday: Option<Weekday>) -> Result<Days, Fault> {
        let year = match point.year {
            Some(Numbered(year)) => Some(year),
            Some(Away(years)) => Some(self.today.year() + years),
            None => None,
        };
        let month_start = |day: NaiveDate, months| {
            moved(day.with_day(1).unwrap_or(day), Length { months, ..Length::default() })
        };
        let frame = |first: NaiveDate, months| Days { first, until: first + Months::new(months) };
        let in_frame = |days| within(days, point, weekday);
        let in_year = |year: i32| {
            let date =
                |month: i32| NaiveDate::from_ymd_opt(year, month as u32, 1).ok_or(Impossible);
            let on = |holiday: Holiday| holiday.in_year(year).map(Days::one).ok_or(Impossible);
            match (point.holiday, point.month, point.block, point.day) {
                (Some(holiday), None, None, None) => portion(on(holiday)?, point.portion),
                (None, Some(Numbered(month)), None, Some(Numbered(day))) if point.lunar => {
                    on(Holiday::Lunar(month as u32, day as u32))
                }
                _ if point.lunar => Err(Unclear),
                (_, Some(Numbered(month)), None, _) => in_frame(frame(date(month)?, 1)),
                (None, None, Some((size, Numbered(nth))), None) => {
                    in_frame(frame(date((nth - 1) * size as i32 + 1)?, size))
                }
                (None, None, None, None) => in_frame(frame(date(1)?, 12)),
                _ => Err(Unclear),
            }
        };
        let fits = |days: &Days| {
            point.nth.is_some()
                || days.count() > 1
                || weekday.is_none_or(|weekday| weekday == days.first.weekday())
        };
        let found = match (year, point.month, point.block) {
            (None, Some(Away(months)), None) if !point.lunar => {
                in_frame(frame(month_start(self.today, months)?, 1))?
            }
            (None, None, Some((size, Away(steps)))) => {
                let into_block = (self.today.month0() % size) as i32;
                in_frame(frame(month_start(self.today, steps * size as i32 - into_block)?, size))?
            }
            (Some(year), ..) => in_year(year)?,
            (None, None, _)
                if point.holiday.is_none() && point.day.is_none() && point.nth.is_none() =>
            {
                in_year(self.today.year())?
            }
            (None, None, None) if point.holiday.is_none() && !point.lunar => {
                let months =
                    self.steps(SEARCH_MONTHS).filter_map(|step| month_start(self.from, step).ok());
                let mut candidates = months.filter_map(|first| in_frame(frame(first, 1)).ok());
                // A weekday that agrees shows which month is meant, even against the leaning.
                let is_confirmed = weekday.is_some() && point.nth.is_none();
                candidates
                    .find(|days| fits(days) && (is_confirmed || self.reaches(*days)))
                    .ok_or(Impossible)?
            }
            _ => self.nearest_year(in_year, fits, point.direction.is_some())?,
        };
        Some(found).filter(fits).ok_or(Impossible)
    }

    fn nearest_year(
        self,
        in_year: impl Fn(i32) -> Result<Days, Fault>,
        fits: impl Fn(&Days) -> bool,
        is_strict: bool,
    ) -> Result<Days, Fault> {
        // The last months of a lunar year fall in the next Western one.
        let first_year = self.from.year() - i32::from(self.leaning == Leaning::Future);
        let mut candidates =
            self.steps(SEARCH_YEARS).filter_map(|step| in_year(first_year + step).ok());
        let is_under_way =
            |days: &Days| is_strict && (days.first..days.until).contains(&self.today);
        let Some(nearest) = candidates.find(|days| self.reaches(*days) && !is_under_way(days))
        else {
            return in_year(self.from.year()).and(Err(Impossible));
        };
        let this_year = || in_year(self.today.year()).ok().filter(&fits);
        Ok(Some(nearest).filter(&fits).or_else(this_year).unwrap_or(nearest))
    }

    fn steps(self, count: i32) -> impl Iterator<Item = i32> {
        (0..count).map(move |step| if self.leaning == Leaning::Future { step } else { -step })
    }

    fn reaches(self, days: Days) -> bool {
        match self.leaning {
            Leaning::Future => days.until > self.from,
            Leaning::Past => days.first <= self.from,
        }
    }
}

impl Days {
    pub fn one(day: NaiveDate) -> Self {
        Self::counting(day, 1)
    }

    pub fn count(self) -> i32 {
        (self.until - self.first).num_days() as i32
    }

    fn counting(first: NaiveDate, count: i32) -> Self {
        Self { first, until: add(first, count) }
    }
}

/// The day or week that `point` picks out of a month or a year.
fn within(frame: Days, point: &Point, weekday: Option<Weekday>) -> Result<Days, Fault> {
    let nth = |nth, weekday| nth_weekday(frame.first, frame.until, nth, weekday).ok_or(Impossible);
    let days = match (point.day, point.week, point.nth.zip(weekday)) {
        (Some(Numbered(day)), _, None) => {
            Days::one(frame.first.with_day(day as u32).ok_or(Impossible)?)
        }
        (None, None, Some((number, weekday))) => Days::one(nth(number, weekday)?),
        // As in ISO 8601, a week belongs to the month or year that holds its Thursday.
        (None, Some(Numbered(number)), None) => {
            in_week(monday(nth(number, Weekday::Thu)?), weekday)
        }
        (None, None, None) if weekday.is_none() => frame,
        _ => return Err(Unclear),
    };
    portion(days, point.portion)
}

fn portion(days: Days, portion: Option<Portion>) -> Result<Days, Fault> {
    let Days { first, until } = days;
    let Some(portion) = portion else {
        return Ok(days);
    };
    Ok(match (portion, days.count()) {
        (Portion::Edge(Edge::End), 1) | (Portion::WholeWeek, 7) => days,
        (Portion::WholeWeek, 1) => in_week(monday(first), None),
        (Portion::Weekend, 1) => {
            // A holiday on a Monday lengthens the weekend before it.
            let saturday = add(monday(add(first, -2)), 5);
            let is_beside = (add(saturday, -2)..=add(saturday, 2)).contains(&first);
            let weekend = Days::counting(saturday, 2);
            if is_beside {
                Days { first: first.min(saturday), until: until.max(weekend.until) }
            } else {
                weekend
            }
        }
        (_, 1) => return Err(Unclear),
        (Portion::Weekend, 7) => Days::counting(add(first, 5), 2),
        (Portion::Workdays, 7) => Days::counting(first, 5),
        (Portion::Edge(Edge::Start), _) => Days::one(first),
        (Portion::Edge(Edge::Middle), 7) => Days::one(add(first, 2)),
        (Portion::Edge(Edge::End), 7) => Days::one(add(first, 4)),
        (Portion::Edge(Edge::Middle), 28..=31) => Days::one(add(first, 14)),
        (Portion::Edge(Edge::End), _) => Days::one(add(until, -1)),
        (Portion::Third(2), 28..=31) => Days { first: add(first, 20), until },
        (Portion::Third(third), 28..=31) => Days::counting(add(first, 10 * third as i32), 10),
        (Portion::Opening(length), _) if length.seconds == 0 => {
            Days { first, until: moved(first, length)? }
        }
        (Portion::Closing(length), _) if length.seconds == 0 => {
            Days { first: moved(until, length.reversed())?, until }
        }
        _ => return Err(Unclear),
    })
}

fn in_week(monday: NaiveDate, weekday: Option<Weekday>) -> Days {
    weekday.map_or(Days::counting(monday, 7), |weekday| {
        Days::one(add(monday, weekday.num_days_from_monday() as i32))
    })
}

pub fn monday(day: NaiveDate) -> NaiveDate {
    day.week(Weekday::Mon).first_day()
}

pub fn add(day: NaiveDate, days: i32) -> NaiveDate {
    day + TimeDelta::days(days.into())
}

pub fn moved(day: NaiveDate, length: Length) -> Result<NaiveDate, Fault> {
    length.move_date(day.and_time(NaiveTime::MIN)).map(|wall| wall.date()).ok_or(Impossible)
}
