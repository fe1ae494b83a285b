//! Years, months and days by number or by name.

use super::{Before, Piece, blank};
use crate::domain::time::phrase::{
    Leaning,
    cursor::Cursor,
    point::{
        Place::{self, Numbered},
        Point,
    },
    token::{
        Edge::Start,
        Token::{self, *},
        Unit,
    },
};

const SEPARATORS: [Token; 4] = [Slash, Dash, Dot, Comma];

/// Reads two digits as a nearby year, and three as a year of the Republic of China.
pub fn full_year(year: u32) -> Option<u32> {
    match year {
        ..70 => Some(2000 + year),
        70..100 => Some(1900 + year),
        100..190 => Some(1911 + year),
        1900..=2100 => Some(year),
        _ => None,
    }
}

/// "March 9th, 2027", "the 9th of March", "2027/Mar/09", "March".
pub fn with_month_name<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let (mut point, mut end, mut name_at) = (blank(), at, None);
    for _ in 0..3 {
        let next =
            if end.at == at.at { at } else { end.over(&SEPARATORS).over(&[Of]).over(&[The]) };
        let after = next.skip(1);
        // A spaced dash starts the end of a range, and so does any dash after a whole date.
        let is_range = end.token() == Dash
            && (!end.is_solid(2)
                || (point.month.and(point.day).is_some()
                    && !matches!(next.token(), N(_, 4))
                    && at.skip(1).token() != Dash));
        let is_hour = matches!(after.rest(), [Meridiem(_) | OClock, ..] | [Colon, N(..), ..])
            || (matches!(after.rest(), [Dot, N(_, 2), ..]) && after.is_solid(2));
        let is_count = is_hour || (after.token().is_counted() && after.token() != Plural);
        match next.token() {
            _ if is_range => break,
            Month(month) if point.month.is_none() => {
                (point.month, name_at) = (numbered(month), Some(next))
            }
            N(year @ 1900..=2100, _) if point.year.is_none() && !is_count => {
                point.year = numbered(year)
            }
            N(day @ 1..=31, ..=2)
                if point.day.is_none()
                    && !is_count
                    && (point.year.and(point.month).is_none() || next.touches()) =>
            {
                point.day = numbered(day)
            }
            Nth(day @ 1..=31)
                if point.day.is_none()
                    && !is_count
                    && !matches!(after.rest(), [DayOfWeek(_), Of, ..]) =>
            {
                point.day = Some(Numbered(day))
            }
            N(year, 2)
                if point.year.is_none()
                    // The 15 of "July 13-15" ends a range.
                    && !(end.token() == Dash && at.skip(1).token() != Dash)
                    && point.month.is_some()
                    && end.token() != Comma
                    && next.touches()
                    && !is_count =>
            {
                point.year = numbered(full_year(year)?)
            }
            _ => break,
        }
        end = after;
    }
    let name_at = name_at?;
    // "May" and "march" need a number or a preposition beside them.
    let is_introduced = matches!(
        at.back(1),
        In | Of
            | From
            | Between
            | By
            | For
            | Step(_)
            | Last
            | Every
            | Third(_)
            | Token::Before
            | After
    ) || before.range_start.is_some()
        || matches!(
            end.rest(),
            [To | Dash, Month(_), ..] | [Step(_) | Last, Measure(Unit::Year), ..]
        );
    let is_worded = matches!(at.rest(), [N(1, 0) | Nth(1 | 2), Month(5), Word, ..]);
    let is_alone = end.at == at.at + 1 && !is_introduced;
    (!(name_at.is_doubtful() && (is_alone || is_worded))).then_some((point, end))
}

/// 2027年, 令和9年, 3月, 9號, 八月十五, 初五.
pub fn marked<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let pieces = before.pieces;
    let has_month = pieces.month.is_some() || before.range_start.is_some();
    let (point, length) = match *at.rest() {
        [Era(base), N(year @ 1..=2100, _), Mark(Unit::Year), ..] => {
            (Point { year: numbered(base + year), ..blank() }, 3)
        }
        [
            Era(base),
            N(year @ 1..=2100, _),
            Slash | Dot,
            N(month @ ..=12, _),
            Slash | Dot,
            N(day @ ..=31, _),
            ..,
        ] => (
            Point {
                year: numbered(base + year),
                month: numbered(month),
                day: numbered(day),
                ..blank()
            },
            6,
        ),
        [N(year, width), Mark(Unit::Year), ..] => {
            let is_dated =
                matches!(at.skip(2).rest(), [N(..), Mark(Unit::Month), ..] | [Block(..), ..]);
            let is_year = year >= 1900
                || (year < 10 && width == 2)
                || (year >= 10 && (is_dated || at.is_phrase()));
            // A year out of range must be refused, not left for the nearest one to stand in.
            let year = full_year(year).or((width == 4 && is_dated).then_some(year));
            (Point { year: numbered(year.filter(|_| is_year)?), ..blank() }, 2)
        }
        [N(month @ ..=31, _), Mark(Unit::Month), ..] => {
            (Point { month: numbered(month), ..blank() }, 2)
        }
        [N(day @ ..=99, width), mark @ (Mark(Unit::Day) | DayNumber), ..] => {
            let is_rate =
                matches!(at.skip(2).rest(), [N(..), Counter, ..] | [Tail, N(..), Counter, ..])
                    && day == 1;
            if !has_month && (day > 31 || is_rate || at.back(1) == Street) {
                return None;
            }
            let doubtful = (day, width, mark) == (1, 0, Mark(Unit::Day));
            (Point { day: numbered(day), doubtful, ..blank() }, 2)
        }
        [Further, Mark(Unit::Year), Edge(Start), N(day @ 1..=10, _), ..] => {
            (Point { month: numbered(1), day: numbered(day), lunar: true, ..blank() }, 4)
        }
        [Edge(Start), N(day @ 1..=10, 0), ..]
            if (has_month || pieces.lunar) && !at.skip(2).token().is_counted() =>
        {
            (Point { day: numbered(day), lunar: true, ..blank() }, 2)
        }
        _ => return None,
    };
    Some((point, at.skip(length)))
}

/// A number that is a year, a month or a day only by its company: "in 2027", 「3到5月」, "the 9th".
pub fn bare<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let (pieces, start, end) = (before.pieces, before.range_start.unwrap_or_default(), at.skip(1));
    let year = |year| Some((Point { year: numbered(year), ..blank() }, end));
    let day = |day| Some((Point { day: numbered(day), ..blank() }, end));
    let is_count = end.token().is_counted() || matches!(end.token(), OClock | Meridiem(_) | Colon);
    let ends_clause = !end.token().is_prose();
    match *at.rest() {
        [Measure(Unit::Year), N(number @ 1900..=2100, _), ..] => {
            Some((year(number)?.0, at.skip(2)))
        }
        [Measure(Unit::Year), Of, N(number @ 1900..=2100, _), ..] => {
            Some((year(number)?.0, at.skip(3)))
        }
        [N(number @ 1900..=2100, _), ..] if !is_count || end.token() == Plural => {
            let is_dated = pieces.block.is_some()
                || pieces.holiday.is_some()
                || matches!(pieces.week, Some(Numbered(_)))
                || (at.back(1) == Of && pieces.has_date())
                || start.year.is_some();
            let is_led = at.is_english() && matches!(at.back(1), In | From | Between);
            let leads = matches!(end.over(&[Dash]).token(), Block(..))
                || matches!(end.rest(), [To | Dash, N(1900..=2100, _), Mark(Unit::Year), ..]);
            year(number).filter(|_| is_dated || is_led || leads || at.is_phrase())
        }
        [N(month @ 1..=12, _), To | Dash | Onward, N(..), Mark(Unit::Month), ..]
            if pieces.month.is_none() =>
        {
            Some((Point { month: numbered(month), ..blank() }, end))
        }
        [N(number @ 1..=31, _), To | Dash | Onward, N(..), Mark(Unit::Day) | DayNumber, ..] => {
            day(number)
        }
        [N(number @ 1..=31, _), To | Dash | And, N(..=31, _) | Nth(_), ..]
            if matches!(
                at.skip(3).over(&[Of, In]).rest(),
                [Month(_), ..] | [Step(_) | Last, Measure(Unit::Month), ..]
            ) =>
        {
            day(number)
        }
        [N(number @ 1..=31, 1..), Of, Step(_) | Last, Measure(Unit::Month), ..] => day(number),
        [N(number @ 1..=31, width), ..] if !is_count => {
            let follows_month = matches!(at.back(1), Mark(Unit::Month) | Month(_))
                && pieces.month.is_some()
                && at.touches();
            let ends_range =
                matches!(start.day, Some(Numbered(_))) && !start.has_time() && pieces.is_empty();
            let is_led = (at.back(1), at.back(2)) == (The, On) && ends_clause;
            let follows_weekday = at.is_english()
                && matches!(at.back(1), DayOfWeek(_))
                && number > 24
                && width > 0
                && ends_clause
                && at.sentence.leaning == Leaning::Future;
            day(number).filter(|_| follows_month || ends_range || is_led || follows_weekday)
        }
        [Nth(number @ 1..=31), ..] if at.is_english() && !is_count => {
            // "The second draft" is no date, where "on the 2nd pay rent" is.
            let is_digits =
                at.sentence.words(at.at..end.at).starts_with(|first: char| first.is_ascii_digit());
            let is_led = at.back(1) == The
                && matches!(
                    at.back(2),
                    On | By | From | To | Between | Token::Before | After | Lead | For
                );
            let is_noun = matches!(
                at.sentence.words(end.at..end.at + 1),
                "floor" | "time" | "try" | "attempt" | "anniversary" | "birthday" | "line" | "row"
            );
            let is_dated = pieces.weekdays.is_some() || start.day.is_some() || at.is_phrase();
            let is_followed = matches!(end.rest(), [Of, ..] if matches!(end.skip(1).over(&[The]).token(), Step(_) | Last | Every | Measure(Unit::Month)));
            let is_sure = is_followed
                || ((is_led || is_dated)
                    && (ends_clause && end.token() != Of || is_digits && !is_noun));
            let (point, end) = day(number as u32)
                .filter(|_| is_sure || (is_digits && ends_clause && end.token() != Of))?;
            let end = if matches!(end.rest(), [Of, The, Measure(Unit::Month), ..]) {
                end.skip(3)
            } else {
                end
            };
            Some((Point { doubtful: !is_sure && at.back(1) != The, ..point }, end))
        }
        _ => None,
    }
}

fn numbered(number: u32) -> Option<Place> {
    Some(Numbered(number as i32))
}
