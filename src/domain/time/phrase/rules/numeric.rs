//! Dates in figures alone: 3/9, 2027-03-09, 116/01/08, 20270309.

use super::{Before, Piece, blank, date::full_year};
use crate::domain::time::phrase::{
    cursor::Cursor,
    point::{Place::Numbered, Point},
    token::Token::*,
};

pub fn date<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let continues = matches!(at.back(1), Slash | Dot | Colon | Dash) && matches!(at.back(2), N(..));
    if continues && at.touches() && before.range_start.is_none() {
        return None;
    }
    let (point, length) = with_year(at).or_else(|| without_year(at, before))?;
    let end = at.skip(length);
    let runs_on =
        matches!(end.rest(), [Slash | Dot | Colon, N(..), ..]) && end.touches() && end.is_solid(2);
    (!runs_on && !matches!(end.token(), Meridiem(_) | OClock))
        .then_some((point, end.over(&[DayNumber])))
}

fn with_year(at: Cursor) -> Option<(Point, usize)> {
    let (year, (month, day), length) = match *at.rest() {
        [N(all @ 19_000_101..21_010_000, 8), ..] => (all / 10_000, (all / 100 % 100, all % 100), 1),
        [N(year @ 1900..=2100, 4), N(month, 2), N(day, 2), ..] => (year, (month, day), 3),
        [
            N(a, a_width @ 1..=4),
            link @ (Slash | Dash | Dot),
            N(b, 1..=2),
            again,
            N(c, c_width @ 1..=4),
            ..,
        ] if link == again && (at.is_solid(5) || link == Slash) => {
            match (a_width, c_width) {
                (3 | 4, 1 | 2) => (full_year(a)?, (b, c), 5),
                (1 | 2, 4) => (full_year(c)?, month_and_day(at, a, b), 5),
                // With dots, short figures are more often a version.
                _ if link == Dot => return None,
                (2, 1 | 2) if !at.is_english() || a > 31 => (full_year(a)?, (b, c), 5),
                (1 | 2, 2) => (full_year(c)?, month_and_day(at, a, b), 5),
                _ => return None,
            }
        }
        [N(year @ 1900..=2100, 4), Slash | Dash, N(month @ 1..=12, 1..=2), ..]
        | [N(month @ 1..=12, 1..=2), Slash | Dash, N(year @ 1900..=2100, 4), ..]
            if at.is_solid(3) && !matches!(at.skip(3).rest(), [Dash, N(_, 3..), ..]) =>
        {
            let [year, month] = [year, month].map(|number| Some(Numbered(number as i32)));
            return Some((Point { year, month, ..blank() }, 3));
        }
        _ => return None,
    };
    Some((Point { year: Some(Numbered(year as i32)), ..point(month, day)? }, length))
}

fn without_year(at: Cursor, before: &Before) -> Option<(Point, usize)> {
    let [N(a, 1..=2), link, N(b, 1..=2), ..] = *at.rest() else {
        return None;
    };
    let next = at.skip(3).token();
    let is_expected =
        at.back(1) == On || before.pieces.weekdays.is_some() || matches!(next, DayOfWeek(_));
    let is_date = match link {
        Slash => {
            let is_part =
                a <= b && b <= 8 && matches!(next, Counter | Of | Measure(_) | Classifier);
            !(is_part || is_fraction(at, a, b))
        }
        // "Friday 7.30" is a time, and so is "Friday 9-5".
        Dot => {
            is_expected
                && at.back(1) != At
                && (at.back(1) == On || matches!(at.skip(2).token(), N(_, 1)))
        }
        // Two digits each, with a leading zero or a time after them: 09-01 20:00.
        Dash if matches!(at.rest(), [N(_, 2), _, N(_, 2), ..])
            && (a < 10 || matches!(at.skip(3).rest(), [N(..), Colon, ..]))
            && !matches!(next, Colon | Mark(_) | OClock)
            && b > 0
            && (b <= a || b > 24 || matches!(next, N(..))) =>
        {
            true
        }
        Dash => at.back(1) == On || (is_expected && (b > 24 || (a > b && b > 5))),
        _ => false,
    };
    let (month, day) = month_and_day(at, a, b);
    Some((point(month, day).filter(|_| is_date && at.is_solid(3))?, 3))
}

/// "Buy 3/4 plywood": a common fraction between a word and another, with no preposition before it.
fn is_fraction(at: Cursor, a: u32, b: u32) -> bool {
    let is_common = matches!((a, b), (1, 2 | 4 | 8) | (3, 4 | 8) | (5 | 7, 8));
    is_common
        && at.is_english()
        && (at.back(1) == Word || at.sentence.words(at.at.saturating_sub(1)..at.at) == "a")
        && matches!(at.skip(3).token(), Word | Plural)
}

fn month_and_day(at: Cursor, a: u32, b: u32) -> (u32, u32) {
    let is_day_first = a > 12 || (b <= 12 && at.is_english() && at.sentence.day_first);
    if is_day_first { (b, a) } else { (a, b) }
}

fn point(month: u32, day: u32) -> Option<Point> {
    let is_plausible = (1..=12).contains(&month) && (1..=31).contains(&day);
    is_plausible.then(|| Point {
        month: Some(Numbered(month as i32)),
        day: Some(Numbered(day as i32)),
        ..blank()
    })
}
