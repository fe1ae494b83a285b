//! Places a repeat on the calendar: its times of day, its first occurrence and its end.

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, SubsecRound, TimeDelta, Timelike, Utc};
use chrono_tz::UTC;
use itertools::Itertools;

use super::{
    Fault::{self, Impossible, Unclear},
    candidates,
    days::{Days, Search, add, moved},
    in_range, on, once,
    rule::Pattern,
    search, wall,
};
use crate::domain::time::{
    Frequency, Moment, Repeat,
    phrase::{
        Context, Leaning, Timing,
        point::{
            Length,
            Place::{Away, Numbered},
            Point,
        },
        routine::Routine,
        token::Unit,
    },
    workdays::Workdays,
};

/// A first day that passed so lately is not next year's.
const LATELY: i64 = 45;
const MAX_TIMES_A_DAY: usize = 48;

/// The record that a phrase changes, which keeps whatever the phrase does not mention.
#[derive(Clone, Copy)]
pub struct Existing<'a> {
    /// Its time, or its next occurrence.
    pub next: Moment,
    pub repeat: Option<&'a Repeat>,
    /// From when a new pattern of days applies.
    pub from: DateTime<Utc>,
}

/// The times of day, as offsets from midnight, and the length of each occurrence.
struct Hours {
    times: Vec<TimeDelta>,
    length: Option<TimeDelta>,
}

pub fn resolve(
    routine: &Routine,
    existing: Option<Existing>,
    home: Context,
) -> Result<Timing, Fault> {
    if routine.unclear
        || routine.dates.iter().chain(&routine.first).chain(&routine.last).any(|it| it.unclear)
    {
        return Err(Unclear);
    }
    let zone = routine.times.iter().chain(&routine.closing).find_map(|time| time.zone);
    let context = Context { zone: zone.unwrap_or(home.zone), leaning: Leaning::Future, ..home };
    let (unit, interval) = frequency(routine, existing)?;
    // "Every 2 hours from 8 to 4" is so many times of day.
    let window = routine.closing.filter(|_| unit < Unit::Day).map(|_| step(unit, interval));
    let hours = Hours::of(routine, window, existing.filter(|_| unit >= Unit::Day), context)?;
    let (unit, interval) = if window.is_some() { (Unit::Day, 1) } else { (unit, interval) };
    let (mut pattern, dates) = Pattern::of(routine, unit, Workdays::of(home.zone))?;
    let (first_day, last_day) =
        span(routine, &dates, window.is_some() || routine.is_one_day(), context)?;

    let today = wall(context).date();
    let kept_day =
        existing.map(|it| if pattern.is_plain() { it.next } else { Moment::Instant(it.from) });
    let from = match first_day.or(kept_day.map(|kept| kept.day(context.zone))) {
        None if routine.is_just_done => moved(today, Length::of(interval * 100, unit))?,
        day => day.unwrap_or(today),
    };
    let is_numbered =
        routine.first.iter().chain(&dates).any(|it| matches!(it.day, Some(Numbered(_))));
    if unit == Unit::Month
        && pattern.is_plain()
        && !routine.from_done
        && (is_numbered || from.day() > 28)
    {
        pattern.days.push(from.day() as i32);
    }
    let is_past_midnight = matches!(hours.times.as_slice(), [time] if time.num_days() > 0);
    let pattern = if is_past_midnight { pattern.a_day_later()? } else { pattern };
    let rule = |interval: u32| hours.applied_to(pattern.rule(interval)?, unit);

    // The interval counts from the first occurrence, so it plays no part in finding that.
    let (start, not_before) = match (hours.times.first(), unit < Unit::Day) {
        (None, true) if from <= today => {
            let now = context.now.trunc_subsecs(0);
            (Moment::Instant(now + step(unit, interval)), now)
        }
        (None, true) => (Moment::Instant(on(from, TimeDelta::hours(9), context)), context.now),
        (None, false) => (Moment::Day(from), Moment::Day(from).start(context.zone)),
        (Some(time), _) => {
            let start = on(from, *time, context);
            (Moment::Instant(start), if from < today { start } else { context.now })
        }
    };
    let search = match unit < Unit::Day {
        true => Pattern { unit: Unit::Day, ..pattern.clone() }.rule(1)?,
        false if pattern.is_plain() && first_day.is_none() && existing.is_none() => {
            hours.applied_to(Pattern { unit: Unit::Day, ..pattern.clone() }.rule(1)?, unit)?
        }
        false => rule(1)?,
    };
    let usual =
        hours.times.first().filter(|_| hours.times.len() == 1).map(|time| NaiveTime::MIN + *time);
    let is_skipped = usual.is_some_and(|usual| start.wall(context.zone).time() != usual);
    let search = usual
        .filter(|_| is_skipped && start.start(context.zone) < not_before)
        .and_then(|it| search.at_times(&[it]))
        .unwrap_or(search);
    let first = search.next(start, not_before, context.zone).ok_or(Impossible)?;
    if first.day(context.zone) != first.day(home.zone) && !pattern.is_plain() {
        return Err(Unclear);
    }

    let mut repeat = ended(rule(interval)?, routine, last_day, first, &hours, context)?;
    if routine.from_done {
        repeat = repeat.with("X-FROM", "DONE");
    }
    // The clocks may skip the series' time on its first day, and the rule then has to remember it.
    if let [time] = hours.times.as_slice()
        && unit >= Unit::Day
        && first.wall(context.zone).time() != NaiveTime::MIN + *time
    {
        let usual = NaiveTime::MIN + *time;
        let left = repeat
            .number("COUNT")
            .filter(|count| *count > 1)
            .map(|count| repeat.with("COUNT", count - 1));
        repeat =
            left.unwrap_or(repeat).with("BYHOUR", usual.hour()).with("BYMINUTE", usual.minute());
    }
    let end = hours.length.map(|length| Moment::Instant(first.start(home.zone) + length));
    let repeat =
        existing.and_then(|it| it.repeat).map_or(repeat.clone(), |old| repeat.ending_as(old));
    if existing.is_some() && !routine.others.is_empty() {
        return Err(Fault::Several);
    }
    let others = routine.others.iter().map(|other| resolve(other, None, home)).try_collect()?;
    in_range(Timing { repeat: Some(repeat), others, ..Timing::new(first, end) }, home)
}

/// As it is said, or else as its days and the series that it changes imply.
fn frequency(routine: &Routine, existing: Option<Existing>) -> Result<(Unit, u32), Fault> {
    let (unit, old) = match routine {
        _ if routine.lunar && !routine.dates.is_empty() => (Unit::Year, Frequency::Yearly),
        _ if !routine.weekdays.is_empty() => (Unit::Week, Frequency::Weekly),
        _ if routine.names_days() => (Unit::Month, Frequency::Monthly),
        _ => (Unit::Day, Frequency::Daily),
    };
    let kept = existing.and_then(|it| it.repeat).filter(|it| it.frequency() == old);
    let (unit, interval) = routine.every.unwrap_or((unit, kept.map_or(1, Repeat::interval)));
    let named = match unit {
        Unit::Day => Some(routine.times.len()).filter(|count| *count > 0),
        Unit::Week => Some(routine.weekdays.len().into()),
        Unit::Month => Some(routine.month_days.len() + routine.nth_weekdays.len()),
        _ => Some(routine.dates.len()),
    };
    let is_as_often = routine.rate.zip(named).is_none_or(|(rate, named)| rate as usize == named);
    if is_as_often { Ok((unit, interval)) } else { Err(Unclear) }
}

fn step(unit: Unit, interval: u32) -> TimeDelta {
    TimeDelta::seconds(Length::of(100, unit).seconds * i64::from(interval))
}

/// The first and the last day, where they are given. 「七月每週六」 gives both.
fn span(
    routine: &Routine,
    dates: &[Point],
    is_one_day: bool,
    context: Context,
) -> Result<(Option<NaiveDate>, Option<NaiveDate>), Fault> {
    let ahead = search(context);
    let under_way = |date: &Point| -> Result<Days, Fault> {
        let lately = Search { leaning: Leaning::Past, ..ahead }.days(date).ok();
        let is_lately =
            |days: &Days| date.month.is_some() && (ahead.today - days.first).num_days() <= LATELY;
        lately.filter(is_lately).map_or_else(|| ahead.days(date), Ok)
    };
    let (first, within) = match (routine.first.as_ref(), dates) {
        (first, []) => (first.map(under_way).transpose()?, None),
        (None, [date]) => {
            let days = ahead.days(date)?;
            (
                Some(days),
                Some(days).filter(|days| {
                    (is_one_day || days.count() > 2) && routine.every < Some((Unit::Month, 1))
                }),
            )
        }
        _ => return Err(Unclear),
    };
    let first =
        first.map(|days| if days.count() > 1 { days.first.max(ahead.today) } else { days.first });
    let from = Search { from: first.unwrap_or(ahead.today), ..ahead };
    let last = routine.last.map(|last| from.days(&last)).transpose()?.or(within);
    Ok((first, last.map(|days| add(days.until, -1))))
}

/// "For 3 days" counts from the first occurrence, and a course that starts at noon is no shorter.
fn ended(
    rule: Repeat,
    routine: &Routine,
    last_day: Option<NaiveDate>,
    first: Moment,
    hours: &Hours,
    context: Context,
) -> Result<Repeat, Fault> {
    let (first_day, zone) = (first.day(context.zone), context.zone);
    let is_often = rule.frequency() < Frequency::Daily;
    let length = routine.lasting.or(routine.duration.filter(|_| is_often));
    let until = length.map(|length| moved(first_day, length)).transpose()?;
    let seconds =
        until.zip(length).map(|(until, length)| (until - first_day).num_seconds() + length.seconds);
    let pause = match rule.frequency() {
        Frequency::Minutely => Some(i64::from(rule.interval()) * 60),
        Frequency::Hourly => Some(i64::from(rule.interval()) * 3600),
        Frequency::Daily if hours.times.len() > 1 && rule.interval() == 1 => Some(86_400),
        _ => None,
    };
    let pause = pause.filter(|_| rule.part("BYDAY").is_none() && rule.is_standard());
    let doses = seconds.zip(pause).map(|(seconds, pause)| {
        ((seconds + pause - 1) / pause) as u32 * hours.times.len().max(1) as u32
    });
    match (routine.count.or(doses), last_day.or(until.map(|until| add(until, -1)))) {
        (Some(count), _) => Ok(rule.with("COUNT", count)),
        (None, Some(last)) if last < first_day => Err(Impossible),
        (None, Some(last)) => Ok(rule.ending_at(Moment::Day(last), zone)),
        (None, None) => Ok(rule),
    }
}

impl Hours {
    fn of(
        routine: &Routine,
        window: Option<TimeDelta>,
        existing: Option<Existing>,
        context: Context,
    ) -> Result<Self, Fault> {
        let at = |hours: &[i64]| {
            Ok(Self { times: hours.iter().copied().map(TimeDelta::hours).collect(), length: None })
        };
        let is_daily = routine.every.is_none_or(|(unit, _)| unit == Unit::Day);
        let is_course = routine.lasting.is_some() || routine.first.or(routine.last).is_some();
        let rate = routine.rate.filter(|_| is_daily);
        match (routine.times.as_slice(), rate) {
            ([], Some(3) | None) if routine.with_meals => at(&[8, 13, 19]),
            ([], Some(2)) if is_course => at(&[9, 20]),
            ([], Some(3)) if is_course => at(&[8, 13, 19]),
            ([], Some(4)) if is_course => at(&[8, 12, 16, 20]),
            ([], Some(_)) => Err(Unclear),
            ([], None) => Ok(Self {
                times: existing.map_or(Vec::new(), |it| it.times(context)),
                length: None,
            }),
            ([time], _) => Self::of_one(*time, routine, window),
            (_, _) if routine.closing.is_some() => Err(Unclear),
            (times, _) => {
                // In "at 8, 1 and 6" each is later than the one before.
                let mut all: Vec<TimeDelta> = Vec::new();
                for time in times {
                    let readings = candidates(time)?;
                    let later = readings.iter().find(|it| all.last().is_none_or(|last| *it > last));
                    all.extend(later.or(readings.first()));
                }
                let within_day =
                    all.into_iter().map(|time| time - TimeDelta::days(time.num_days()));
                Ok(Self { times: within_day.sorted().dedup().collect(), length: None })
            }
        }
    }

    fn of_one(time: Point, routine: &Routine, window: Option<TimeDelta>) -> Result<Self, Fault> {
        // A day that is not today, where the clocks never change, shows the hours as they usually are.
        let anywhere = Context { now: DateTime::UNIX_EPOCH, zone: UTC, leaning: Leaning::Future };
        let lasting =
            routine.duration.filter(|_| routine.every.is_none_or(|(unit, _)| unit >= Unit::Day));
        let sample =
            once(Point { day: Some(Away(2)), lasting, ..time }, routine.closing, anywhere)?;
        let start = sample.start.start(UTC) - (anywhere.now + TimeDelta::days(2));
        let length = sample.end.map(|end| end.start(UTC) - sample.start.start(UTC));
        let Some((step, length)) = window.zip(length) else {
            return Ok(Self { times: vec![start], length });
        };
        let times = std::iter::successors(Some(start), |time| Some(*time + step))
            .take_while(|time| *time <= start + length);
        let times = Vec::from_iter(times.take(MAX_TIMES_A_DAY + 1));
        let fits = times.len() <= MAX_TIMES_A_DAY && (start + length).num_days() == 0;
        if fits { Ok(Self { times, length: None }) } else { Err(Unclear) }
    }

    /// One time of day is left to the first occurrence.
    fn applied_to(&self, rule: Repeat, unit: Unit) -> Result<Repeat, Fault> {
        let times = Vec::from_iter(self.times.iter().map(|time| NaiveTime::MIN + *time));
        match times.len() {
            0 | 1 => Ok(rule),
            _ => rule.at_times(&times).filter(|_| unit >= Unit::Day).ok_or(Unclear),
        }
    }
}

impl Existing<'_> {
    fn times(self, context: Context) -> Vec<TimeDelta> {
        let named = self.repeat.map(Repeat::times).filter(|times| !times.is_empty());
        let own = matches!(self.next, Moment::Instant(_))
            .then(|| vec![self.next.wall(context.zone).time()]);
        named.or(own).unwrap_or_default().into_iter().map(|time| time - NaiveTime::MIN).collect()
    }
}
