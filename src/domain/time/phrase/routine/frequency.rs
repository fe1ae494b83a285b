//! How often, how many times and for how long.

use super::clause::{Clause, Scanned, one};
use crate::domain::time::phrase::{
    cursor::Cursor,
    point::{Length, Point},
    rules,
    token::{Token::*, Unit},
};

/// 每天, "every other", 「3日ごと」. A weekday or a date after it is a clause of its own.
pub fn every(at: Cursor) -> Scanned {
    let (interval, unit_at) = match *at.rest() {
        [N(count @ 1..1000, _), Measure(unit) | Mark(unit), Every, next, ..]
            if at.is_japanese()
                && !(at.skip(2).word().starts_with(['毎', '每'])
                    && matches!(next, Measure(_) | Mark(_) | Part(_) | DayOfWeek(_))) =>
        {
            return after_length(at, count, unit);
        }
        [N(count @ 1..1000, _), Measure(unit) | Mark(unit), Every] if at.is_japanese() => {
            return after_length(at, count, unit);
        }
        [Every, Lunar, Measure(unit @ (Unit::Month | Unit::Year)), ..] => {
            return Some((vec![of(unit, 1), Clause::Lunar], at.skip(3)));
        }
        [Every, Alternate, ..] | [Every, Nth(2), Measure(_), ..] => (2, at.skip(2)),
        [Every, Nth(3), Measure(_), ..] => (3, at.skip(2)),
        [Every, Half, Measure(Unit::Hour), ..] => return one(of(Unit::Minute, 30), at.skip(3)),
        [Every, Half, Mark(Unit::Year), ..] => return one(of(Unit::Month, 6), at.skip(3)),
        [
            Every,
            N(count @ 1..1000, _),
            Measure(_) | Mark(Unit::Day | Unit::Year | Unit::Minute | Unit::Second),
            ..,
        ] => (count, at.skip(2)),
        [Every, ..] => (1, at.skip(1)),
        _ => return None,
    };
    match unit_at.token() {
        Measure(unit) | Mark(unit) => one(of(unit, interval), unit_at.skip(1)),
        Fortnight => one(of(Unit::Week, interval * 2), unit_at.skip(1)),
        DayOfWeek(_) | Weekend | Weekdays => one(of(Unit::Week, interval), unit_at),
        Workday => Some((vec![of(Unit::Day, 1), Clause::Workday(0)], unit_at.skip(1))),
        Part(_) if unit_at.skip(1).token() == Both => one(of(Unit::Day, interval), unit_at),
        Part(part) => {
            let time = Clause::Time(Point { part: Some(part), ..Point::default() });
            Some((vec![of(Unit::Day, interval), time], unit_at.skip(1)))
        }
        Month(_) | Feast(_) => one(of(Unit::Year, interval), unit_at),
        Nth(2)
            if unit_at.word().eq_ignore_ascii_case("second")
                && !matches!(unit_at.skip(1).token(), DayOfWeek(_) | And) =>
        {
            one(of(Unit::Second, 1), unit_at.skip(1))
        }
        Nth(_) | Last => one(of(Unit::Month, interval), unit_at),
        Lunar | Edge(_) => one(Clause::Filler, unit_at),
        _ => None,
    }
}

/// 1日おき leaves one day out, while 3時間おき is every three hours.
fn after_length(at: Cursor, count: u32, unit: Unit) -> Scanned {
    let skips =
        at.skip(2).word() == "おき" && (unit == Unit::Day || count == 1) && unit >= Unit::Day;
    one(of(unit, count + u32::from(skips)), at.skip(3))
}

fn of(unit: Unit, interval: u32) -> Clause {
    if unit == Unit::Quarter {
        Clause::Every(Unit::Month, interval * 3)
    } else {
        Clause::Every(unit, interval)
    }
}

/// "Twice a day", and the length that a number of times follows: 「一天吃三次」, 「3日に1回」, 週1回.
pub fn rate(at: Cursor) -> Scanned {
    if at.is_english() {
        let (rate, link) = counted(at)?;
        let (every, end) = match *link.rest() {
            [An | Per | Slash, Measure(unit), ..] => (vec![of(unit, 1)], link.skip(2)),
            [An, Fortnight, ..] => (vec![of(Unit::Week, 2)], link.skip(2)),
            _ => every(link)?,
        };
        return Some(([vec![Clause::Rate(rate)], every].concat(), end));
    }
    let (unit, interval, end) = match *at.rest() {
        [Half, Mark(Unit::Year), ..] => (Unit::Month, 6, at.skip(2)),
        [N(count @ 1..1000, _), Measure(unit) | Mark(unit @ (Unit::Day | Unit::Year)), ..] => {
            (unit, count, at.skip(2))
        }
        [Measure(unit @ Unit::Week) | Mark(unit @ (Unit::Month | Unit::Year)), ..] => {
            (unit, 1, at.skip(1))
        }
        _ => return None,
    };
    let is_date = matches!(at.back(1), Mark(Unit::Month) | Step(_))
        || (unit == Unit::Day && matches!(at.back(1), Slash));
    let verb = end.rest().iter().take(3).take_while(|token| **token == Other).count();
    let link = if end.word() == "に" { end.skip(1) } else { end.skip(verb) };
    let (rate, _) = counted(link).filter(|_| !is_date && (verb < 3 || link.token() != Other))?;
    (rate == 1 || interval == 1).then(|| (vec![Clause::Per(unit, interval)], end))
}

/// 兩次, "once", "3x".
fn counted(at: Cursor) -> Option<(u32, Cursor)> {
    match *at.rest() {
        [Once, ..] => Some((1, at.skip(1))),
        [Tail | Counter, Once, ..] => Some((1, at.skip(2))),
        [N(count @ 1..1000, _), Counter, Times, ..] => Some((count, at.skip(3))),
        [N(count @ 1..1000, _), Counter, ..] if at.skip(1).word().eq_ignore_ascii_case("x") => {
            Some((count, at.skip(2)))
        }
        _ => None,
    }
}

pub fn times<'a>(at: Cursor<'a>, run: &[Clause]) -> Scanned<'a> {
    match at.token() {
        Total => counted(at.skip(1)).and_then(|(count, end)| one(Clause::Count(count), end)),
        Running if !run.is_empty() || rules::length(at.skip(1)).is_some() => {
            one(Clause::Running, at.skip(1))
        }
        Regularly if !run.is_empty() && !at.is_japanese() => one(Clause::Filler, at.skip(1)),
        _ => {
            let (count, end) = counted(at)?;
            let is_total = end.token() == Total || at.back(1) == For || at.is_english();
            one(
                if is_total && count > 1 { Clause::Count(count) } else { Clause::Times(count) },
                end.over(&[Total]),
            )
        }
    }
}

/// "For 5 days", 「連續10天」, 「吃5天」. A length that counts from or to something is a date.
pub fn lasting<'a>(at: Cursor<'a>, run: &[Clause]) -> Scanned<'a> {
    let start = match at.rest() {
        [For, The, Step(1) | Coming, ..] => at.skip(3),
        [For | Total | Coming, ..] => at.skip(1),
        _ => at,
    };
    let (length, unit, end) = match start.token() {
        Measure(unit) if start.at == at.at + 3 => (Length::of(100, unit), unit, start.skip(1)),
        _ => rules::length(start)?,
    };
    let is_led = start.at > at.at
        || run.last() == Some(&Clause::Running)
        || matches!(end.token(), Running | Total);
    let is_date = matches!(end.token(), After | Before | Ago | Later | Earlier | Within | Hence)
        || (!is_led && matches!(start.skip(1).token(), Mark(_)) && end.word() != "だけ");
    let follows_time = matches!(run.last(), Some(Clause::Time(_)));
    let stands = if unit >= Unit::Day {
        is_led || !at.is_english() || !run.is_empty()
    } else {
        !run.is_empty() && (is_led || follows_time)
    };
    one(Clause::Lasting(length), end).filter(|_| stands && !is_date)
}

/// "Every! 2 months", "3 months after completion", 「換完三個月後再提醒」.
pub fn from_done<'a>(at: Cursor<'a>, run: &[Clause]) -> Scanned<'a> {
    let from_done = |is_just_done| Clause::FromDone { is_just_done };
    let every_length = |Length { months, days, seconds }| match (months, days, seconds) {
        (1.., 0, 0) => Some(of(Unit::Month, months.unsigned_abs())),
        (0, 1.., 0) => Some(of(Unit::Day, days.unsigned_abs())),
        _ => None,
    };
    match at.rest() {
        [Finished, Every, ..] if at.is_english() && at.word().ends_with('!') => {
            one(from_done(false), at.skip(1))
        }
        [After | From, Finished, ..] if !run.is_empty() && at.is_english() => {
            one(from_done(false), at.skip(2))
        }
        [Finished, After, Onward, ..] if !at.is_english() => one(from_done(false), at.skip(3)),
        [Finished, link, ..] if !at.is_english() => {
            let start = at.skip(1).over(&[After, Onward]);
            let Some((length, _, end)) = rules::length(start).filter(|it| it.2.token() != Every)
            else {
                let repeats = !run.is_empty() || every(start).is_some();
                return one(from_done(false), start)
                    .filter(|_| repeats && matches!(link, After | Onward));
            };
            let end = end.over(&[After]).over(&[Tail]);
            let is_again = end.token() == Again || (at.is_japanese() && *link == Onward);
            Some((vec![every_length(length)?, from_done(true)], end.over(&[Again])))
                .filter(|_| is_again)
        }
        _ => {
            let (length, _, end) = rules::length(at.over(&[Again])).filter(|_| at.is_english())?;
            let is_after_done = matches!(end.rest(), [After, Finished, ..]);
            Some((vec![every_length(length)?, from_done(true)], end.skip(2)))
                .filter(|_| is_after_done)
        }
    }
}
