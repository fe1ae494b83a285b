//! How often something happens, and lists of weekdays.

use chrono::WeekdaySet;

use super::{Before, Piece, blank};
use crate::domain::time::phrase::{
    cursor::Cursor,
    point::Point,
    token::{Token::*, Unit},
};

/// 每天, "every other", 「3日ごと」. A weekday or a date after it is a piece of its own.
pub fn every<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let (interval, unit_at) = match *at.rest() {
        [N(count @ 1..1000, _), Measure(unit) | Mark(unit), Every, ..]
            if at.is_japanese()
                && before.pieces.is_empty()
                && matches!(
                    at.skip(3).token(),
                    Tail | Possessive | Other | Hiragana | Stop | Comma | And
                ) =>
        {
            // 1日おき leaves one day out, while 3時間おき is every three hours.
            let skips = at.sentence.words(at.at + 2..at.at + 3) == "おき"
                && (unit == Unit::Day || count == 1)
                && unit >= Unit::Day;
            return Some((point(unit, count + u32::from(skips)), at.skip(3)));
        }
        [Every, Alternate, ..] => (2, at.skip(2)),
        [Every, Half, Measure(Unit::Hour), ..] => {
            return Some((point(Unit::Minute, 30), at.skip(3)));
        }
        [Every, Half, Mark(Unit::Year), ..] => return Some((point(Unit::Month, 6), at.skip(3))),
        [
            Every,
            N(count @ 1..1000, _),
            Measure(_) | Mark(Unit::Day | Unit::Year | Unit::Minute),
            ..,
        ] => (count, at.skip(2)),
        [Every, ..] => (1, at.skip(1)),
        _ => return None,
    };
    let (unit, interval, end) = match unit_at.token() {
        Measure(Unit::Second) | Mark(Unit::Second) => return None,
        Measure(unit) | Mark(unit) => (unit, interval, unit_at.skip(1)),
        Fortnight => (Unit::Week, interval * 2, unit_at.skip(1)),
        DayOfWeek(_) | Weekend | Workdays => (Unit::Week, interval, unit_at),
        Part(part) => {
            let point = Point {
                part: Some(part),
                doubtful: at.is_doubtful(),
                ..point(Unit::Day, interval)
            };
            return Some((point, unit_at.skip(1)));
        }
        Month(_) | Feast(_) => (Unit::Year, interval, unit_at),
        Nth(_) | Last => (Unit::Month, interval, unit_at),
        _ => return None,
    };
    // In "the weekly report" the word describes a thing.
    let doubtful = at.is_doubtful() && end.token().is_prose();
    Some((Point { doubtful, ..point(unit, interval) }, end))
}

/// One weekday or several. "Monday to Friday" is a list in a repeat, and otherwise a range.
pub fn weekday_list(at: Cursor, repeats: bool) -> Option<(WeekdaySet, Cursor)> {
    let DayOfWeek(mut last) = at.token() else {
        return None;
    };
    let (mut days, mut end) = (WeekdaySet::single(last), at.skip(1));
    loop {
        let is_range = matches!(end.token(), To | Dash | Onward);
        let next = if is_range {
            end.skip(1)
        } else {
            end.over(&[Comma, Slash]).over(&[And]).over(&[Every])
        };
        let is_daily = matches!(next.skip(1).over(&[Tail]).over(&[Possessive]).token(), Every);
        match next.token() {
            DayOfWeek(day) if !days.contains(day) && (!is_range || repeats || is_daily) => {
                while is_range && last != day {
                    last = last.succ();
                    days.insert(last);
                }
                days.insert(day);
                (last, end) = (day, next.skip(1));
            }
            _ => return Some((days, end)),
        }
    }
}

fn point(unit: Unit, interval: u32) -> Point {
    let every = if unit == Unit::Quarter { (Unit::Month, interval * 3) } else { (unit, interval) };
    Point { every: Some(every), ..blank() }
}
