//! How a record recurs.

mod expansion;
mod wording;

use std::{fmt::Display, str::FromStr};

use chrono::{
    DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike, Utc, Weekday,
    WeekdaySet,
};
use chrono_tz::Tz;
use itertools::Itertools;
use rrule::{RRule, Unvalidated};
use serde::{Deserialize, Serialize};
use strum::EnumString;

use super::{Moment, TimeError, moment::local_instant, workdays::Workdays};
use crate::domain::text::one_line;

const WEEKDAY_CODES: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const MAX_BYTES: usize = 500;
/// What RFC 5545 does not have. docs/routines.md explains each.
const FURTHER_PARTS: [&str; 5] = ["RSCALE", "SKIP", "X-WORKDAY", "X-HOLIDAYS", "X-FROM"];
const MAX_COUNT: u32 = 100_000;
/// No month has more.
const MAX_WORKDAYS: i32 = 23;

/// An iCalendar recurrence rule, without the `RRULE:` prefix.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Repeat(String);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Frequency {
    Secondly,
    Minutely,
    Hourly,
    Daily,
    Weekly,
    Monthly,
    Yearly,
}

impl Repeat {
    pub fn parse(text: &str) -> Result<Self, TimeError> {
        let upper = text.trim().to_ascii_uppercase();
        let rule = Self(upper.strip_prefix("RRULE:").unwrap_or(&upper).to_owned());
        let is_plain = rule.0.len() <= MAX_BYTES && rule.0.bytes().all(|it| it.is_ascii_graphic());
        let is_standard = || rule.without(&FURTHER_PARTS).0.parse::<RRule<Unvalidated>>().is_ok();
        match is_plain && is_standard() && rule.has_sound_further_parts() {
            true => Ok(rule),
            false => Err(TimeError::BadRepeat(one_line(text, 60))),
        }
    }

    /// On the lunar month and day if there are any, and otherwise on the date of `day`.
    pub fn yearly(day: NaiveDate, lunar: Option<(u32, u32)>) -> Self {
        let yearly = Self("FREQ=YEARLY".to_owned());
        match (lunar, day.month(), day.day()) {
            (Some((month, day)), ..) => {
                yearly.with("BYMONTH", month).with("BYMONTHDAY", day).lunar()
            }
            (None, 2, 29) => yearly.with("BYMONTH", 2).with("BYMONTHDAY", -1),
            (None, ..) => yearly,
        }
    }

    fn has_sound_further_parts(&self) -> bool {
        let allows =
            |name: &str, is_sound: &dyn Fn(&str) -> bool| self.part(name).is_none_or(is_sound);
        let is_lunar_date = || {
            let (days, months) = (self.list::<i32>("BYMONTHDAY"), self.list::<i32>("BYMONTH"));
            let frequency = if months.is_empty() { Frequency::Monthly } else { Frequency::Yearly };
            (!days.is_empty() && days.iter().all(|day| (1..=30).contains(day)))
                && (self.frequency(), self.interval()) == (frequency, 1)
                && self.part("BYDAY").or(self.part("BYSETPOS")).is_none()
                && self.times().len() <= 1
        };
        let is_workday =
            |nth: &str| nth.parse().is_ok_and(|nth| (-MAX_WORKDAYS..=MAX_WORKDAYS).contains(&nth));
        allows("RSCALE", &|scale| scale == "CHINESE" && is_lunar_date())
            && allows("SKIP", &|skip| skip == "BACKWARD" && self.is_lunar())
            && allows("X-WORKDAY", &|nth| is_workday(nth) && self.frequency() >= Frequency::Daily)
            && allows("X-HOLIDAYS", &|region| region.parse::<Workdays>().is_ok())
            && allows("X-FROM", &|from| from == "DONE")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn frequency(&self) -> Frequency {
        self.part("FREQ").and_then(|name| name.parse().ok()).unwrap_or(Frequency::Yearly)
    }

    pub fn interval(&self) -> u32 {
        self.number("INTERVAL").unwrap_or(1).max(1)
    }

    /// Reaching a count can take a walk from the start, so one beyond any real series is no end.
    pub fn count(&self) -> Option<u32> {
        self.number("COUNT").filter(|count| *count <= MAX_COUNT)
    }

    pub fn is_lunar(&self) -> bool {
        self.part("RSCALE").is_some()
    }

    /// Whether the next occurrence is only known once this one is done.
    pub fn counts_from_done(&self) -> bool {
        self.part("X-FROM").is_some()
    }

    /// Whether any calendar can work out its occurrences.
    pub fn is_standard(&self) -> bool {
        FURTHER_PARTS.iter().all(|name| self.part(name).is_none())
    }

    /// Whether it comes round on most days.
    pub fn is_daily_routine(&self) -> bool {
        let weekdays = self.part("BYDAY").map(|days| days.split(',').count());
        let is_often = match self.frequency() {
            Frequency::Daily => self.interval() == 1 && weekdays.is_none_or(|days| days >= 5),
            Frequency::Weekly => self.interval() == 1 && weekdays >= Some(5),
            other => other < Frequency::Daily,
        };
        is_often && !self.counts_from_done()
    }

    pub fn comes_twice_a_day(&self) -> bool {
        self.frequency() < Frequency::Daily || self.list::<u32>("BYHOUR").len() > 1
    }

    /// Those that it falls on, in a series that begins on `first`.
    pub fn weekdays(&self, first: NaiveDate) -> WeekdaySet {
        let is_named = |day: &Weekday| match self.part("BYDAY") {
            Some(codes) => codes.contains(weekday_code(*day)),
            None if self.frequency() == Frequency::Weekly => *day == first.weekday(),
            None => self.frequency() < Frequency::Weekly,
        };
        WeekdaySet::ALL.iter(Weekday::Mon).filter(is_named).collect()
    }

    pub fn on_weekdays(&self, days: WeekdaySet) -> Self {
        self.with("BYDAY", days.iter(Weekday::Mon).map(weekday_code).join(","))
    }

    /// The times of day that it names in full.
    pub fn times(&self) -> Vec<NaiveTime> {
        let pairs = self.list("BYHOUR").into_iter().cartesian_product(self.list("BYMINUTE"));
        let times = pairs.filter_map(|(hour, minute)| NaiveTime::from_hms_opt(hour, minute, 0));
        let kept = self.picks_times().then(|| self.list::<usize>("BYSETPOS"));
        let is_kept = |at: &usize| kept.as_ref().is_none_or(|kept| kept.contains(at));
        (1..).zip(times).filter(|(at, _)| is_kept(at)).map(|(_, time)| time).collect()
    }

    fn picks_times(&self) -> bool {
        self.frequency() == Frequency::Daily
            && self.part("BYSETPOS").and(self.part("BYHOUR")).is_some()
    }

    pub fn without_times(&self) -> Self {
        let positions = if self.picks_times() { "BYSETPOS" } else { "" };
        self.without(&["BYHOUR", "BYMINUTE", positions])
    }

    /// At several times of day. A rule multiplies its hours by its minutes, so 07:00 and 12:30
    /// have to be picked out by position, which only a daily rule can do.
    pub fn at_times(&self, times: &[NaiveTime]) -> Option<Self> {
        let rule = self.without_times();
        let hours = Vec::from_iter(times.iter().map(Timelike::hour).sorted().dedup());
        let minutes = Vec::from_iter(times.iter().map(Timelike::minute).sorted().dedup());
        let timed =
            rule.with("BYHOUR", hours.iter().join(",")).with("BYMINUTE", minutes.iter().join(","));
        let is_wanted = |(hour, minute): &(&u32, &u32)| {
            times.iter().any(|time| (time.hour(), time.minute()) == (**hour, **minute))
        };
        let positions =
            Vec::from_iter(hours.iter().cartesian_product(&minutes).positions(|it| is_wanted(&it)));
        let is_daily = match rule.frequency() {
            Frequency::Weekly => rule.interval() == 1 && rule.part("BYDAY").is_some(),
            other => other == Frequency::Daily,
        };
        match positions.len() == hours.len() * minutes.len() {
            _ if rule.part("BYSETPOS").is_some() || rule.is_lunar() => None,
            true => Some(timed),
            false => is_daily.then(|| {
                timed
                    .with("FREQ", "DAILY")
                    .with("BYSETPOS", positions.iter().map(|at| at + 1).join(","))
            }),
        }
    }

    pub(super) fn lunar(&self) -> Self {
        Self(format!("RSCALE=CHINESE;{};SKIP=BACKWARD", self.0))
    }

    /// Each date gives way to [`Workdays::nth`] of it.
    pub(super) fn on_workday(&self, nth: i32, workdays: Workdays) -> Self {
        self.with("X-WORKDAY", nth).with("X-HOLIDAYS", <&str>::from(workdays))
    }

    /// With the other's way round days off, if this one only has another day of the month.
    pub fn avoiding_days_off_as(&self, other: &Self) -> Option<Self> {
        let has_dates =
            |rule: &Self| rule.frequency() == Frequency::Monthly && rule.part("BYDAY").is_none();
        // "The last working day" is no date that gives way.
        let is_date = !matches!(other.part("BYMONTHDAY"), Some("1" | "-1"));
        let (nth, workdays) = other.workday().filter(|_| self.workday().is_none() && is_date)?;
        (has_dates(self) && has_dates(other)).then(|| self.on_workday(nth, workdays))
    }

    /// The rule for the days that are like `day`, and the rule for the others, if it has both.
    pub fn parted_at(&self, day: NaiveDate, first: NaiveDate) -> Option<(Self, Self)> {
        if self.frequency() == Frequency::Monthly {
            let (own, others): (Vec<i32>, Vec<_>) =
                self.list::<i32>("BYMONTHDAY").into_iter().partition(|it| *it == day.day() as i32);
            let on = |days: Vec<i32>| self.with("BYMONTHDAY", days.iter().join(","));
            let has_both = !own.is_empty() && !others.is_empty() && self.part("BYSETPOS").is_none();
            return has_both.then(|| (on(own), on(others)));
        }
        let (mut others, own) = (self.weekdays(first), WeekdaySet::single(day.weekday()));
        let is_weekly = (Frequency::Daily..=Frequency::Weekly).contains(&self.frequency());
        (is_weekly && others.remove(day.weekday()) && !others.is_empty())
            .then(|| (self.on_weekdays(own), self.on_weekdays(others)))
    }

    fn workday(&self) -> Option<(i32, Workdays)> {
        let workdays = self.part("X-HOLIDAYS").and_then(|name| name.parse().ok());
        Some((self.part("X-WORKDAY")?.parse().ok()?, workdays.unwrap_or_default()))
    }

    /// With a whole day, that day is the last. A time is on the wall clock of `zone`.
    pub fn ending_at(&self, last: Moment, zone: Tz) -> Self {
        let format = if matches!(last, Moment::Day(_)) { "%Y%m%d" } else { "%Y%m%dT%H%M%S" };
        self.without(&["COUNT"]).with("UNTIL", last.wall(zone).format(format))
    }

    /// With the other's count or last day, unless it has its own.
    pub fn ending_as(&self, other: &Self) -> Self {
        match self.part("COUNT").or(self.part("UNTIL")) {
            Some(_) => self.clone(),
            None => ["COUNT", "UNTIL"].iter().fold(self.clone(), |rule, name| {
                other.part(name).map_or(rule.clone(), |value| rule.with(name, value))
            }),
        }
    }

    /// The rule under which the series goes on unchanged when it begins at `next`, one of its
    /// occurrences, instead of at `first`.
    pub fn resumed(&self, first: Moment, next: Moment, zone: Tz) -> Self {
        let mut rule = self.clone();
        if let Some(count) = self.count() {
            let is_past = |moment: &Moment| moment.start(zone) < next.start(zone);
            let later = self.occurrences(first, zone).take_while(is_past).filter(|at| *at != first);
            let past = 1 + later.count() as u32;
            rule = rule.with("COUNT", count.saturating_sub(past).max(1));
        }
        let is_within_day = self.frequency() < Frequency::Daily;
        let rule = rule.without_fixed_time();
        if is_within_day || rule.0.contains("BYHOUR") || rule.0.contains("BYMINUTE") {
            return rule;
        }
        // The clocks skip the series' time on the day of `next`, so the rule has to remember it.
        let (usual, actual) = (first.wall(zone), next.wall(zone));
        let hour = self.number("BYHOUR").unwrap_or(usual.hour());
        let minute = self.number("BYMINUTE").unwrap_or(usual.minute());
        match next {
            Moment::Instant(_) if (hour, minute) != (actual.hour(), actual.minute()) => {
                rule.with("BYHOUR", hour).with("BYMINUTE", minute)
            }
            _ => rule,
        }
    }

    /// Leaves the time of day to the series' first occurrence, if the rule names just one.
    pub fn without_fixed_time(&self) -> Self {
        let is_fixed = self.number("BYHOUR").and(self.number("BYMINUTE")).is_some();
        if is_fixed { self.without(&["BYHOUR", "BYMINUTE"]) } else { self.clone() }
    }

    /// In place of the part of that name, or else at the end.
    pub fn with(&self, name: &str, value: impl Display) -> Self {
        let part = format!("{name}={value}");
        let is_named = |own: &str| own.split_once('=').is_some_and(|(own, _)| own == name);
        let parts = self.0.split(';').map(|own| if is_named(own) { &part } else { own });
        Self(parts.chain(self.part(name).is_none().then_some(part.as_str())).join(";"))
    }

    pub fn without(&self, names: &[&str]) -> Self {
        let is_kept =
            |part: &&str| part.split_once('=').is_none_or(|(name, _)| !names.contains(&name));
        Self(self.0.split(';').filter(is_kept).collect::<Vec<_>>().join(";"))
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.part(name)?.parse().ok()
    }

    /// In order.
    fn list<T: FromStr + Ord>(&self, name: &str) -> Vec<T> {
        let values = self.part(name).into_iter().flat_map(|values| values.split(','));
        values.filter_map(|value| value.parse().ok()).sorted().collect()
    }

    /// The value of one part of the rule, such as `BYDAY`.
    pub fn part(&self, name: &str) -> Option<&str> {
        self.0.split(';').find_map(|part| part.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn until(&self, zone: Tz) -> Option<DateTime<Utc>> {
        let text = self.part("UNTIL")?;
        if let Ok(day) = NaiveDate::parse_from_str(text, "%Y%m%d") {
            return Some(Moment::Day(day.succ_opt()?).start(zone) - TimeDelta::seconds(1));
        }
        let (time, suffix) = NaiveDateTime::parse_and_remainder(text, "%Y%m%dT%H%M%S").ok()?;
        Some(if suffix == "Z" { time.and_utc() } else { local_instant(time, zone) })
    }
}

pub(super) fn weekday_code(day: Weekday) -> &'static str {
    WEEKDAY_CODES.get(day.num_days_from_monday() as usize).copied().unwrap_or_default()
}

#[cfg(test)]
mod tests;
