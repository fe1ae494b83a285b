//! From one time to another, where each end may lean on the other.

use chrono::{TimeDelta, Timelike};

use super::{
    Fault, candidates,
    days::{Days, Search, add},
    on, search, single, whole_days,
};
use crate::domain::time::{
    Moment,
    phrase::{
        Context, Leaning, Timing,
        point::{Clock, Place::Numbered, Point},
    },
};

pub fn resolve(start: Point, end: Point, context: Context) -> Result<Timing, Fault> {
    let is_measured = |point: Point| {
        point.window.is_some() || point.shift.is_some_and(|shift| shift.seconds != 0)
    };
    match (start.has_time(), end.has_time()) {
        _ if is_measured(start) || is_measured(end) => Err(Fault::Unclear),
        (false, false) => of_days(&start, &end, context).map(whole_days),
        (true, true) if !(start.has_day() && end.has_day()) => within_a_day(start, end, context),
        _ => across_days(start, end, context),
    }
}

/// Includes the last day.
fn of_days(start: &Point, end: &Point, context: Context) -> Result<Days, Fault> {
    let usual = search(context);
    let lends_year = start.year.is_none() && matches!(end.year, Some(Numbered(_)));
    let lends_month =
        start.month.is_none() && end.month.is_some() && matches!(start.day, Some(Numbered(_)));
    if lends_year || lends_month {
        let last = usual.days(end)?;
        let first = Search { from: add(last.until, -1), leaning: Leaning::Past, ..usual }
            .days(start)?
            .first;
        return Ok(Days { first, ..last });
    }
    let from = |leaning| {
        let first = Search { leaning, ..usual }.days(start)?.first;
        // "Monday to Monday" is a week and a day.
        let is_weekly = end.weekdays.is_some() && end.day.is_none();
        let from = add(first, is_weekly.into());
        let end = Point {
            lunar: end.lunar || start.lunar,
            month: end.month.or(start.month.filter(|_| start.lunar)),
            ..*end
        };
        let until = Search { from, leaning: Leaning::Future, ..usual }.days(&end)?.until;
        Some(Days { first, until }).filter(|days| days.count() > 0).ok_or(Fault::Impossible)
    };
    // Dates that surround today mean the stretch that is under way.
    let under_way =
        from(Leaning::Past).ok().filter(|days| start.month.is_some() && days.until > usual.today);
    under_way.map_or_else(|| from(context.leaning).or_else(|_| from(Leaning::Past)), Ok)
}

/// "3 to 5pm on Friday", 「晚上十點到兩點」: one date, whichever end it stands by.
fn within_a_day(start: Point, end: Point, context: Context) -> Result<Timing, Fault> {
    let mut dated = start.join(end.without_time()).ok_or(Fault::Unclear)?;
    let ends = candidates(&end)?;
    if let (Some(clock), [_, _], [until]) =
        (start.clock, candidates(&start)?.as_slice(), ends.as_slice())
    {
        // The start is in the half of the day that makes the range shorter.
        let day = TimeDelta::days(1).num_seconds();
        let length = |hour: u32| {
            ((*until).num_seconds() - i64::from(hour) * 3600 - clock.seconds - 1).rem_euclid(day)
        };
        let hour = [clock.hour % 12, clock.hour % 12 + 12]
            .into_iter()
            .min_by_key(|hour| length(*hour))
            .unwrap_or(clock.hour);
        dated.clock = Some(Clock { hour, padded: true, ..clock });
    }
    let reading = single(dated, context)?;
    let from = reading.start.start(context.zone);
    let day = reading.start.day(context.zone);
    let is_night = from.with_timezone(&context.zone).hour() < 6;
    let instants = (-i32::from(is_night)..=1)
        .flat_map(|days| ends.iter().map(move |time| on(add(day, days), *time, context)));
    let until = instants.filter(|until| *until > from).min().ok_or(Fault::Impossible)?;
    Ok(Timing { end: Some(Moment::Instant(until)), ..reading })
}

fn across_days(start: Point, end: Point, context: Context) -> Result<Timing, Fault> {
    if !start.has_time() && !end.has_date() {
        // 「明天到五點」 gives a deadline on that day.
        return single(start.join(end).ok_or(Fault::Unclear)?, context);
    }
    let first = single(start, context)?.start;
    let days =
        Search { from: first.day(context.zone), leaning: Leaning::Future, ..search(context) }
            .days(&end)?;
    let until = candidates(&end)?
        .first()
        .map_or(on(days.until, TimeDelta::zero(), context), |time| on(days.first, *time, context));
    Ok(Timing::new(Moment::Instant(first.start(context.zone)), Some(Moment::Instant(until))))
}
