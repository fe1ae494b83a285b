//! The times of day of a repeat.

use super::clause::{Clause, Scanned, one};
use crate::domain::time::phrase::{
    cursor::Cursor,
    point::{Clock, Point},
    rules::{self, Before},
    token::Token::*,
};

const MAX_LISTED: usize = 12;

pub fn time<'a>(at: Cursor<'a>, run: &[Clause]) -> Scanned<'a> {
    let last = match run.last() {
        Some(Clause::Time(last)) => Some(*last),
        _ => None,
    };
    match *at.rest() {
        [Meals, ..] => return one(Clause::Meals, at.skip(1)),
        // One hour serves both parts of 「早晚八點」.
        [Part(first), Both, Part(second), ..] => {
            let hour =
                of_day(at.skip(3).over(&[Possessive]), None).filter(|(it, _)| it.part.is_none());
            let clock = hour.and_then(|(hour, _)| hour.clock);
            let times = [first, second]
                .map(|part| Clause::Time(Point { part: Some(part), clock, ..Point::default() }));
            return Some((times.into(), hour.map_or(at.skip(3), |(_, end)| end)));
        }
        _ => {}
    }
    let opening = last.filter(|_| {
        matches!(at.back(1), To | Dash | Onward) || (at.back(1) == And && at.back(4) == Between)
    });
    if let Some((closing, end)) = opening.and_then(|opening| of_day(at, Some(opening))) {
        return one(Clause::Closing(closing), end);
    }
    let (time, end) = listed_hour(at, last).or_else(|| of_day(at, None))?;
    one(Clause::Time(time), end)
        .filter(|_| !time.doubtful || !run.is_empty() || matches!(end.token(), To | Dash))
}

/// A part of the day, a time on the clock, or both, with any zone.
fn of_day(at: Cursor, range_start: Option<Point>) -> Option<(Point, Cursor)> {
    let piece = |at, pieces: Point| {
        let (piece, end) = rules::piece(at, &Before { pieces, range_start })?;
        let is_time =
            Point { zone: None, doubtful: false, ..piece.without_time() } == Point::default();
        // After a whole time, 晚上 starts the next one.
        let starts_another = pieces.clock.is_some() && piece.part.is_some() && !at.is_english();
        Some((pieces.join(piece).filter(|_| is_time && !starts_another)?, end))
    };
    let longer = |(time, end): &(Point, _)| {
        let links = Cursor::over(*end, &[Possessive, At, In]).over(&[The]);
        piece(links, *time).filter(|(longer, _)| longer != time)
    };
    std::iter::successors(piece(at, Point::default()), longer)
        .take(3)
        .last()
        .filter(|(it, _)| it.has_time())
}

/// A bare number in a list of times: "at 8, 12 and 6pm", 「8、12、18點」.
fn listed_hour(at: Cursor, last: Option<Point>) -> Option<(Point, Cursor)> {
    let [N(hour @ ..=24, _), next, ..] = *at.rest() else {
        let N(hour @ ..=24, _) = at.token() else { return None };
        return bare(at, hour).filter(|_| last.is_some() && at.back(1) == And);
    };
    let mut end = at;
    for _ in 0..MAX_LISTED {
        if let [N(..=24, _), And | Comma, ..] = end.rest() {
            end = end.skip(2).over(&[And]);
        }
    }
    let leads_to_time = end.at > at.at
        && matches!(
            end.rest(),
            [N(..), OClock | Meridiem(_) | Colon, ..] | [N(..), Mark(super::Unit::Hour), ..]
        );
    let goes_on = at.is_english()
        && last.is_some()
        && matches!(at.back(1), And | Comma)
        && matches!(next, And | Comma | Every | For | From | To | Stop);
    bare(at, hour).filter(|_| leads_to_time || goes_on)
}

fn bare(at: Cursor, hour: u32) -> Option<(Point, Cursor)> {
    Some((Point { clock: Some(Clock::at(hour)), ..Point::default() }, at.skip(1)))
}
