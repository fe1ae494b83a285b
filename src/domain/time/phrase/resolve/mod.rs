//! Places what a phrase says on the calendar and the clock.

mod days;
mod hours;
mod range;
mod routine;
mod rule;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike, Utc};

use self::days::{Days, Search, add, moved};
pub use self::{
    days::monday,
    hours::candidates,
    routine::{Existing, resolve as resolve_routine},
};
use super::{
    Context, Leaning, Timing,
    point::{
        Length,
        Place::{Away, Numbered},
        Point, Portion,
    },
    token::Edge,
};
use crate::domain::time::{Moment, moment::local_instant, workdays::Workdays};

/// Until this hour, someone who has not slept may still call the coming day "tomorrow".
const SMALL_HOURS_END: u32 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Unclear,
    Impossible,
    Several,
}

pub fn resolve(start: Point, end: Option<Point>, context: Context) -> Result<Timing, Fault> {
    let points = std::iter::once(start).chain(end);
    if points.clone().any(|point| point.unclear) {
        return Err(Fault::Unclear);
    }
    let zone = points.clone().find_map(|point| point.zone).filter(|_| start.has_time());
    let there = Context { zone: zone.unwrap_or(context.zone), ..context };
    let reading = match is_unsure_tomorrow(&start, context) {
        true => in_small_hours(start, end, there)?,
        false => once(start, end, there)?,
    };
    let lunar = match (start.month, start.day) {
        (Some(Numbered(month)), Some(Numbered(day))) if start.lunar => {
            Some((month as u32, day as u32))
        }
        _ => None,
    };
    in_range(Timing { lunar, ..reading }, context)
}

fn in_range(reading: Timing, context: Context) -> Result<Timing, Fault> {
    let mut moments = std::iter::once(reading.start).chain(reading.end);
    let is_in_range =
        moments.all(|moment| (1900..=2100).contains(&moment.day(context.zone).year()));
    let is_forward =
        reading.end.is_none_or(|end| end.start(context.zone) > reading.start.start(context.zone));
    Some(reading).filter(|_| is_in_range && is_forward).ok_or(Fault::Impossible)
}

fn once(start: Point, end: Option<Point>, context: Context) -> Result<Timing, Fault> {
    match end {
        Some(end) => range::resolve(start, end, context),
        None => single(start, context),
    }
}

/// Exactly midnight is what a bare date gives as the present, and says nothing of the hour.
fn is_unsure_tomorrow(point: &Point, context: Context) -> bool {
    let time = wall(context).time();
    let is_plain = point.day == Some(Away(1)) && point.shift.is_none() && point.weekdays.is_none();
    is_plain
        && context.leaning == Leaning::Future
        && time > NaiveTime::MIN
        && time.hour() < SMALL_HOURS_END
}

fn in_small_hours(start: Point, end: Option<Point>, context: Context) -> Result<Timing, Fault> {
    let by_calendar = once(start, end, context)?;
    let sooner = |point: Point| Point {
        day: point.day.map(|day| if day == Away(1) { Away(0) } else { day }),
        ..point
    };
    let coming = once(sooner(start), end.map(sooner), context)?;
    Ok(match coming.start {
        Moment::Day(_) => Timing { alternative: Some(coming.start), ..by_calendar },
        Moment::Instant(instant) if instant > context.now => {
            Timing { alternative: Some(by_calendar.start), ..coming }
        }
        Moment::Instant(_) => by_calendar,
    })
}

fn single(point: Point, context: Context) -> Result<Timing, Fault> {
    if let Some((side, length)) = point.window {
        let is_alone = Point { window: None, ..point }.is_empty();
        return if is_alone { window(side, length, context) } else { Err(Fault::Unclear) };
    }
    let odd_seconds = point.shift.map_or(0, |shift| shift.seconds);
    let ends_day = point.portion == Some(Portion::Edge(Edge::End)) && point.has_day();
    let start = if point.has_time() {
        instant(&point, context)? + TimeDelta::seconds(odd_seconds)
    } else if odd_seconds != 0 && point.day == Some(Away(0)) {
        after(context.now, point.shift.unwrap_or_default(), context)?
    } else if odd_seconds != 0 {
        return Err(Fault::Unclear);
    } else {
        let days = search(context).days(&point)?;
        if !ends_day {
            let length = point.lasting.filter(|length| length.seconds == 0);
            let until = length.map_or(Ok(days.until), |length| moved(days.first, length))?;
            return Ok(whole_days(Days { until, ..days }));
        }
        on(days.until, TimeDelta::seconds(-1), context)
    };
    let end = point.lasting.map(|length| after(start, length, context)).transpose()?;
    Ok(Timing {
        names_day: point.has_date(),
        ..Timing::new(Moment::Instant(start), end.map(Moment::Instant))
    })
}

/// The instant of a point that has a time of day.
fn instant(point: &Point, context: Context) -> Result<DateTime<Utc>, Fault> {
    let (times, today) = (candidates(point)?, wall(context).date());
    let likeliest = *times.first().ok_or(Fault::Unclear)?;
    let is_future = context.leaning == Leaning::Future;
    if !point.has_date() {
        return rest_of_part(point, context)
            .or_else(|| nearest(&times, context))
            .ok_or(Fault::Impossible);
    }
    let day_from = |from| {
        let days = Search { from, ..search(context) }.days(point)?;
        // A weekend starts on its Saturday, but "next week at 3" lacks a day.
        if days.count() <= 2 {
            Ok(days.first.max(from.min(add(days.until, -1))))
        } else {
            Err(Fault::Unclear)
        }
    };
    let day = day_from(today)?;
    if day != today || !is_future {
        return Ok(on(day, likeliest, context));
    }
    // "Tonight at 2", typed after midnight, is in the night that is under way.
    let this_night = Some(likeliest - TimeDelta::days(1))
        .filter(|time| *time > TimeDelta::zero() && point.day == Some(Away(0)));
    let later_today = this_night.into_iter().chain(
        times
            .into_iter()
            .filter(|time| *time >= likeliest && (*time == likeliest || time.num_hours() < 24)),
    );
    let ahead = later_today.map(|time| on(day, time, context)).find(|time| *time >= context.now);
    match ahead.or_else(|| rest_of_part(point, context)) {
        Some(instant) => Ok(instant),
        // Only a weekday moves on: today's date with a past hour is a slip, not next year.
        None if point.day.is_none() && point.holiday.is_none() && point.portion.is_none() => {
            Ok(on(day_from(add(today, 1))?, likeliest, context))
        }
        None => Ok(on(day, likeliest, context)),
    }
}

/// A time with no day is the next one, or the latest. No one means 01:00 to 04:59 unless told.
fn nearest(times: &[TimeDelta], context: Context) -> Option<DateTime<Utc>> {
    let sensible =
        times.iter().enumerate().filter(|(rank, time)| *rank == 0 || time.num_hours() >= 5);
    let today = wall(context).date();
    let instants = sensible
        .flat_map(|(_, time)| (-2..=1).map(move |days| on(add(today, days), *time, context)));
    match context.leaning {
        Leaning::Future => instants.filter(|instant| *instant >= context.now).min(),
        // Lunch may be written down a little before noon.
        Leaning::Past => {
            instants.filter(|instant| *instant <= context.now + TimeDelta::hours(2)).max()
        }
    }
}

/// "Tonight", typed after its usual hour, is the next full hour.
fn rest_of_part(point: &Point, context: Context) -> Option<DateTime<Utc>> {
    let (usual, over) = hours::usual_hours(point.part.filter(|_| point.clock.is_none())?);
    let now = wall(context);
    let hour = i64::from(now.hour());
    let is_under_way = context.leaning == Leaning::Future && (usual..over).contains(&hour);
    is_under_way.then(|| on(now.date(), TimeDelta::hours(hour + 1), context))
}

/// The last days end with today, and the next days run from today to the last of them.
fn window(side: Leaning, length: Length, context: Context) -> Result<Timing, Fault> {
    let today = wall(context).date();
    let tomorrow = add(today, 1);
    let instants = |from, until| Timing::new(Moment::Instant(from), Some(Moment::Instant(until)));
    Ok(match (side, length.seconds) {
        (Leaning::Future, 0) => whole_days(Days { first: today, until: moved(tomorrow, length)? }),
        (Leaning::Past, 0) => {
            whole_days(Days { first: moved(tomorrow, length.reversed())?, until: tomorrow })
        }
        (Leaning::Future, _) => instants(context.now, after(context.now, length, context)?),
        (Leaning::Past, _) => {
            instants(after(context.now, length.reversed(), context)?, context.now)
        }
    })
}

/// Days keep the time on the wall clock across a clock change, and hours are time that passes.
fn after(from: DateTime<Utc>, length: Length, context: Context) -> Result<DateTime<Utc>, Fault> {
    let dated = match (length.months, length.days) {
        (0, 0) => from,
        _ => local_instant(
            length.move_date(wall(Context { now: from, ..context })).ok_or(Fault::Impossible)?,
            context.zone,
        ),
    };
    Ok(dated + TimeDelta::seconds(length.seconds))
}

fn whole_days(days: Days) -> Timing {
    Timing::new(Moment::Day(days.first), (days.count() != 1).then_some(Moment::Day(days.until)))
}

pub(super) fn search(context: Context) -> Search {
    let today = wall(context).date();
    Search { today, from: today, leaning: context.leaning, workdays: Workdays::of(context.zone) }
}

pub fn wall(context: Context) -> NaiveDateTime {
    context.now.with_timezone(&context.zone).naive_local()
}

pub fn on(day: NaiveDate, time: TimeDelta, context: Context) -> DateTime<Utc> {
    local_instant(day.and_time(NaiveTime::MIN) + time, context.zone)
}
