//! The occurrences of a rule. It begins near the time that is asked for, so that an old series
//! costs no more than a new one.

use chrono::{DateTime, Datelike, Months, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use chrono_tz::Tz;
use itertools::Itertools;
use rrule::{RRule, Unvalidated};

use super::{FURTHER_PARTS, Frequency, Repeat};
use crate::domain::time::{Moment, local_instant, lunar};

const LAST_YEAR: i32 = 2100;
/// No clock change is larger.
const CLOCK_CHANGE: TimeDelta = TimeDelta::hours(3);
/// No date lies further from the working day that it gives way to.
const WORKDAY_REACH: TimeDelta = TimeDelta::days(45);

/// Times on the wall clock, in order.
type Walls = Box<dyn Iterator<Item = NaiveDateTime> + Send>;

impl Repeat {
    /// The first occurrence that starts at or after `not_before`, in a series that begins at
    /// `first`.
    pub fn next(&self, first: Moment, not_before: DateTime<Utc>, zone: Tz) -> Option<Moment> {
        self.occurrences_from(first, not_before, zone).next()
    }

    /// The series that begins at `first`, in order. It keeps its time on the wall clock of `zone`.
    pub fn occurrences(&self, first: Moment, zone: Tz) -> impl Iterator<Item = Moment> + use<> {
        self.occurrences_from(first, first.start(zone), zone)
    }

    /// Those that start at or after `from`.
    pub fn occurrences_from(
        &self,
        first: Moment,
        from: DateTime<Utc>,
        zone: Tz,
    ) -> impl Iterator<Item = Moment> + use<> {
        let from = from.max(first.start(zone));
        let walls = self.walls(first.wall(zone), Moment::Instant(from).wall(zone) - CLOCK_CHANGE);
        let moments = walls.map(move |wall| match first {
            Moment::Day(_) => Moment::Day(wall.date()),
            Moment::Instant(_) => Moment::Instant(local_instant(wall, zone)),
        });
        // A time that the clocks skip may land on a later one, or past it.
        let (until, mut latest) = (self.until(zone), None);
        let is_new = move |moment: &Moment| {
            let start = Some(moment.start(zone));
            let is_new = start > latest;
            latest = latest.max(start);
            is_new
        };
        (moments.filter(is_new))
            .skip_while(move |moment| moment.start(zone) < from)
            .take_while(move |moment| until.is_none_or(|until| moment.start(zone) <= until))
    }

    /// One interval later, for a rule that counts from the time that its last occurrence was done.
    pub fn interval_after(&self, wall: NaiveDateTime) -> Option<NaiveDateTime> {
        match self.step() {
            Some(step) => wall.checked_add_signed(step),
            None => wall.checked_add_months(Months::new(self.months_a_step())),
        }
    }

    /// From `from` or a little earlier, without regard to `UNTIL`.
    fn walls(&self, first: NaiveDateTime, from: NaiveDateTime) -> Walls {
        if self.counts_from_done() {
            return Box::new(std::iter::once(first));
        }
        let (count, workday) = (self.count(), self.workday());
        // With a count, only even steps can be passed over without looking at each.
        let is_even = self.is_standard() && !self.0.contains("BY") && self.step().is_some();
        let from = match workday {
            _ if count.is_some() && !is_even => first,
            Some((1.., _)) => first.max(from - WORKDAY_REACH),
            _ => first.max(from),
        };
        let (steps, dates) = match self.is_lunar() {
            true => (0, self.lunar_walls(first, from.date())),
            false => self.solar_walls(first, from),
        };
        let dates = dates.take_while(|wall| wall.year() <= LAST_YEAR);
        let walls = dates.filter_map(move |wall| match workday {
            Some((nth, workdays)) => Some(workdays.nth(wall.date(), nth)?.and_time(wall.time())),
            None => Some(wall),
        });
        let left = count.map_or(usize::MAX, |count| count.saturating_sub(steps) as usize);
        Box::new(walls.filter(move |wall| *wall >= first).dedup().take(left))
    }

    fn lunar_walls(&self, first: NaiveDateTime, from: NaiveDate) -> Walls {
        let time = self.times().pop().unwrap_or(first.time());
        let (days, at_time) = (self.list("BYMONTHDAY"), move |day: NaiveDate| day.and_time(time));
        match self.frequency() {
            Frequency::Yearly => {
                Box::new(lunar::yearly(from, self.list("BYMONTH"), days).map(at_time))
            }
            _ => Box::new(lunar::monthly(from, days).map(at_time)),
        }
    }

    /// How many intervals were passed over to come near `from`, and the dates from there on.
    fn solar_walls(&self, first: NaiveDateTime, from: NaiveDateTime) -> (u32, Walls) {
        let rule = self.without(&FURTHER_PARTS).without(&["UNTIL", "COUNT"]);
        let (steps, start, rule) = match self.step() {
            Some(step) => {
                // The week that a rule starts in is cut short, so it has to be an earlier one.
                let steps = ((from - first).num_seconds() / step.num_seconds() - 1).max(0);
                let start = first + TimeDelta::seconds(step.num_seconds() * steps);
                (u32::try_from(steps).unwrap_or(u32::MAX), start, rule)
            }
            None => {
                let months = |wall: NaiveDateTime| wall.year() * 12 + wall.month0() as i32;
                let opening = if self.frequency() == Frequency::Yearly {
                    first.with_ordinal(1)
                } else {
                    first.with_day(1)
                };
                let opening = opening.unwrap_or(first);
                let steps = (months(from) - months(opening)).unsigned_abs() / self.months_a_step();
                (
                    steps,
                    opening + Months::new(steps * self.months_a_step()),
                    rule.dated_as(first.date()),
                )
            }
        };
        // The rule is expanded in UTC, which has no clock changes.
        let start = start.and_utc().with_timezone(&rrule::Tz::UTC);
        let set = rule.0.parse::<RRule<Unvalidated>>().ok().and_then(|rule| rule.build(start).ok());
        let times = set.map(|set| set.limit().into_iter()).into_iter().flatten();
        (steps, Box::new(times.map(|time| time.naive_utc())))
    }

    /// Spells out the date that a monthly or yearly rule would take from its first day.
    fn dated_as(&self, first: NaiveDate) -> Self {
        let names = ["BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO"];
        if names.iter().any(|name| self.part(name).is_some()) {
            return self.clone();
        }
        let lacks_month = self.frequency() == Frequency::Yearly && self.part("BYMONTH").is_none();
        let rule = self.with("BYMONTHDAY", first.day());
        if lacks_month { rule.with("BYMONTH", first.month()) } else { rule }
    }

    /// `None` for months and years, whose lengths differ.
    fn step(&self) -> Option<TimeDelta> {
        let interval = i64::from(self.interval());
        match self.frequency() {
            Frequency::Secondly => Some(TimeDelta::seconds(interval)),
            Frequency::Minutely => Some(TimeDelta::minutes(interval)),
            Frequency::Hourly => Some(TimeDelta::hours(interval)),
            Frequency::Daily => Some(TimeDelta::days(interval)),
            Frequency::Weekly => Some(TimeDelta::weeks(interval)),
            Frequency::Monthly | Frequency::Yearly => None,
        }
    }

    fn months_a_step(&self) -> u32 {
        self.interval().saturating_mul(if self.frequency() == Frequency::Yearly { 12 } else { 1 })
    }
}
