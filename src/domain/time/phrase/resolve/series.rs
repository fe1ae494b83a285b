//! A repeat: its rule and its first occurrence.

use chrono::{NaiveDate, TimeDelta, Weekday, WeekdaySet};
use chrono_tz::Tz;

use super::{
    Fault::{self, Impossible, Unclear},
    days::{Search, add, moved},
    on, once, wall,
};
use crate::domain::time::{
    Moment, Repeat,
    phrase::{
        Context, Leaning, Timing,
        holiday::Holiday,
        point::{
            Place::{Away, Numbered},
            Point, Portion,
        },
        token::{Edge, Unit},
    },
    repeat_wording::WEEKDAY_CODES,
};

/// `context` is in the zone that the phrase names, and `home` is the user's own.
pub fn resolve(
    start: Point,
    end: Option<Point>,
    context: Context,
    home: Tz,
) -> Result<Timing, Fault> {
    let context = Context { leaning: Leaning::Future, ..context };
    let today = wall(context).date();
    let search = Search { today, from: today, leaning: Leaning::Future };
    // The other end is either the hour at which each occurrence ends, or the last day of all.
    let (point, closing, last_day) = match end {
        Some(end) if end.has_time() && start.has_time() => {
            (start.join(end.without_time()).ok_or(Unclear)?, Some(end), None)
        }
        Some(end) if !end.has_time() && end.every.is_none() => {
            (start, None, Some(add(search.days(&end)?.until, -1)))
        }
        Some(_) => return Err(Unclear),
        None => (start, None, None),
    };
    let (unit, interval) = point.every.ok_or(Unclear)?;
    let (pattern, rest) = pattern(point, unit)?;
    let from = if rest.has_date() { search.days(&rest)?.first.max(today) } else { today };
    let lasting = point.lasting.filter(|length| length.seconds == 0);
    let last_day = last_day
        .or(lasting.map(|length| moved(from, length)).transpose()?.map(|until| add(until, -1)));

    let time_of = |point: Point| Point { part: point.part, clock: point.clock, ..Point::default() };
    let hours = Point {
        lasting: point.lasting.filter(|_| lasting.is_none()),
        day: Some(Away(2)),
        ..time_of(point)
    };
    // A day that is not today shows the hours as they usually are.
    let sample =
        point.has_time().then(|| once(hours, closing.map(time_of), context)).transpose()?;
    let first = match (&sample, unit) {
        (Some(sample), _) => {
            let time = wall(Context { now: sample.start.start(context.zone), ..context })
                - add(today, 2).and_time(Default::default());
            Moment::Instant(on(from, time, context))
        }
        (None, Unit::Hour) => Moment::Instant(context.now + TimeDelta::hours(interval.into())),
        (None, Unit::Minute) => Moment::Instant(context.now + TimeDelta::minutes(interval.into())),
        (None, _) => Moment::Day(from),
    };
    let is_past_midnight = sample.is_some() && first.day(context.zone) != from;
    let pattern = if is_past_midnight { pattern.a_day_later()? } else { pattern };
    // The interval counts from the first occurrence, so it plays no part in finding that.
    let not_before =
        if sample.is_some() { context.now } else { Moment::Day(from).start(context.zone) };
    let first = pattern.rule(1, None)?.next(first, not_before, context.zone).ok_or(Impossible)?;
    if first.day(context.zone) != first.day(home) && !pattern.is_plain() {
        return Err(Unclear);
    }
    if last_day.is_some_and(|last| last < first.day(context.zone)) {
        return Err(Impossible);
    }
    let length = sample.and_then(|sample| Some(sample.end?.start(home) - sample.start.start(home)));
    let end = length.map(|length| Moment::Instant(first.start(home) + length));
    Ok(Timing { repeat: Some(pattern.rule(interval, last_day)?), ..Timing::new(first, end) })
}

#[derive(Clone, Copy)]
struct Pattern {
    unit: Unit,
    month: Option<u32>,
    /// The last is -1.
    day: Option<i32>,
    weekdays: WeekdaySet,
    nth: Option<i32>,
}

/// Takes the slots that recur out of `point`. What is left says when the series begins.
fn pattern(point: Point, unit: Unit) -> Result<(Pattern, Point), Fault> {
    use Weekday::*;
    let mut rest = Point { every: None, lasting: None, ..point.without_time() };
    let mut pattern =
        Pattern { unit, month: None, day: None, weekdays: WeekdaySet::EMPTY, nth: None };
    let listed = match rest
        .portion
        .take_if(|portion| matches!(portion, Portion::Weekend | Portion::Workdays))
    {
        Some(Portion::Weekend) => Some(WeekdaySet::from_array([Sat, Sun])),
        Some(_) => Some(WeekdaySet::from_array([Mon, Tue, Wed, Thu, Fri])),
        None => rest.weekdays.take_if(|days| unit >= Unit::Week || days.len() > 1),
    };
    if let Some(days) = listed {
        (pattern.weekdays, pattern.nth) = (days, rest.nth.take());
        pattern.unit = if pattern.nth.is_some() { unit.max(Unit::Month) } else { Unit::Week };
        if pattern.nth.is_none() && !matches!(unit, Unit::Day | Unit::Week) {
            return Err(Unclear);
        }
    }
    if unit == Unit::Year {
        match (rest.holiday.take(), rest.month.take()) {
            (Some(Holiday::Fixed(month, day)), None) => {
                (pattern.month, pattern.day) = (Some(month), Some(day as i32))
            }
            (Some(Holiday::Nth(month, nth, day)), None) => {
                (pattern.month, pattern.nth, pattern.weekdays) =
                    (Some(month), Some(nth), WeekdaySet::single(day))
            }
            (None, Some(Numbered(month))) => pattern.month = Some(month as u32),
            (None, None) => {}
            _ => return Err(Unclear),
        }
    }
    if unit >= Unit::Month {
        let edge = rest.portion.take().map(|portion| match portion {
            Portion::Edge(Edge::Start) => Ok((1, 1)),
            Portion::Edge(Edge::Middle) if unit == Unit::Month => Ok((6, 15)),
            Portion::Edge(Edge::End) => Ok((12, -1)),
            _ => Err(Unclear),
        });
        if let Some((month, day)) = edge.transpose()? {
            (pattern.month, pattern.day) =
                (pattern.month.or((unit == Unit::Year).then_some(month)), Some(day));
        } else if let Some(Numbered(day)) = rest.day {
            pattern.day = Some(day);
            rest.day = rest.day.filter(|_| rest.month.is_some());
        } else if pattern.month.is_some() && pattern.nth.is_none() {
            pattern.day = pattern.day.or(Some(1));
        }
    }
    // The rules of iCalendar know nothing of the lunar calendar.
    let is_stray = rest.lunar || rest.window.is_some() || matches!(rest.week, Some(Numbered(_)));
    let lacks_month = unit == Unit::Year && pattern.month.is_none() && !pattern.is_plain();
    if is_stray || lacks_month { Err(Unclear) } else { Ok((pattern, rest)) }
}

impl Pattern {
    fn is_plain(self) -> bool {
        self.day.is_none() && self.weekdays.is_empty()
    }

    /// 「毎週金曜25時」 recurs on Saturdays.
    fn a_day_later(self) -> Result<Self, Fault> {
        let weekdays = self.weekdays.iter(Weekday::Mon).map(|day| day.succ()).collect();
        if self.day.or(self.nth).is_some() { Err(Unclear) } else { Ok(Self { weekdays, ..self }) }
    }

    fn rule(self, interval: u32, last_day: Option<NaiveDate>) -> Result<Repeat, Fault> {
        let frequency = match self.unit {
            Unit::Second | Unit::Minute => "MINUTELY",
            Unit::Hour => "HOURLY",
            Unit::Day => "DAILY",
            Unit::Week => "WEEKLY",
            Unit::Month | Unit::Quarter => "MONTHLY",
            Unit::Year => "YEARLY",
        };
        let nth = self.nth.map(|nth| nth.to_string()).unwrap_or_default();
        let codes = self
            .weekdays
            .iter(Weekday::Mon)
            .filter_map(|day| WEEKDAY_CODES.get(day.num_days_from_monday() as usize));
        let weekdays: Vec<_> = codes.map(|code| format!("{nth}{code}")).collect();
        let has_day = |day: i32, month| NaiveDate::from_ymd_opt(2000, month, day as u32).is_some();
        let day = match (self.day, self.month) {
            (Some(day @ 0..), month) if !has_day(day, month.unwrap_or(1)) => {
                return Err(Impossible);
            }
            // A shorter month uses its last day.
            (Some(31), None) | (Some(29), Some(2)) => Some("-1".to_owned()),
            (Some(30), None) => Some("28,29,30;BYSETPOS=-1".to_owned()),
            (Some(29), None) => Some("28,29;BYSETPOS=-1".to_owned()),
            (day, _) => day.map(|day| day.to_string()),
        };
        let parts = [
            Some(format!("FREQ={frequency}")),
            (interval > 1).then(|| format!("INTERVAL={interval}")),
            self.month.map(|month| format!("BYMONTH={month}")),
            day.map(|day| format!("BYMONTHDAY={day}")),
            (!weekdays.is_empty()).then(|| format!("BYDAY={}", weekdays.join(","))),
            last_day.map(|day| format!("UNTIL={}", day.format("%Y%m%d"))),
        ];
        Repeat::parse(&parts.into_iter().flatten().collect::<Vec<_>>().join(";"))
            .map_err(|_| Impossible)
    }
}
