//! Joins pieces into times, times into ranges, and a day to a clock time that stands apart.

use std::ops::Range;

use super::{
    borders,
    cursor::{Cursor, Sentence},
    point::Point,
    rules::{self, Before},
    token::Token::{self, *},
};

/// These bounds keep the work at any one place constant, and so the whole linear.
const MAX_PIECES: usize = 12;
const MAX_LINKS: usize = 4;

#[derive(Debug, Clone)]
pub struct Expression {
    pub start: Point,
    pub end: Option<Point>,
    /// Ranges of tokens.
    pub places: Vec<Range<usize>>,
}

pub fn parse(sentence: &Sentence) -> Vec<Expression> {
    let mut found: Vec<Expression> = Vec::new();
    let (mut at, mut floor) = (sentence.start(), 0);
    while !at.rest().is_empty() {
        let Some((mut start, end, after)) = range(at) else {
            at = at.skip(1);
            continue;
        };
        let (place, is_cut_short) =
            borders::widen(at, after, floor, end.as_ref().unwrap_or(&start));
        start.unclear |= is_cut_short;
        let gap = floor..place.start;
        (at.at, floor) = (place.end, place.end);
        let next = Expression { start, end, places: vec![place] };
        let is_same_sentence = gap.into_iter().all(|at| sentence.start().skip(at).token() != Stop);
        let united = found.last().filter(|_| is_same_sentence).and_then(|last| unite(last, &next));
        if united.is_some() {
            found.pop();
        }
        found.push(united.unwrap_or(next));
    }
    found
}

/// 「明天開會，下午三點」 and "at 3 call Ann tomorrow" each hold one time.
fn unite(first: &Expression, second: &Expression) -> Option<Expression> {
    let is_day = |it: &Expression| {
        let point = it.start;
        let is_named = point.has_day() || point.portion.is_some();
        is_named
            && point.clock.is_none()
            && it.end.is_none()
            && point.shift.is_none_or(|shift| shift.seconds == 0)
    };
    let is_clock = |it: &Expression| {
        let mut points = std::iter::once(it.start).chain(it.end);
        it.start.has_time()
            && points.all(|point| Point { unclear: false, ..point.without_time() }.is_empty())
    };
    let belong = first.places.len() < MAX_PIECES
        && ((is_day(first) && is_clock(second)) || (is_clock(first) && is_day(second)));
    Some(Expression {
        start: first.start.join(second.start).filter(|_| belong)?,
        end: first.end.or(second.end),
        places: [first.places.as_slice(), &second.places].concat(),
    })
}

fn range(at: Cursor) -> Option<(Point, Option<Point>, Cursor)> {
    let (start, link) = point(at, None)?;
    let link = link.over(&[Close]);
    let is_between = (at.at.saturating_sub(2)..link.at)
        .any(|at| Cursor { at, ..link }.token() == Between)
        || (!at.is_english()
            && link.rest().iter().take(MAX_PIECES).enumerate().any(|(ahead, token)| {
                *token == Tail
                    && ["之間", "之间", "の間"]
                        .contains(&at.sentence.words(link.at + ahead..link.at + ahead + 1))
            }));
    let end_at = match link.rest() {
        [Onward, To, ..] => Some(link.skip(2)),
        [Onward, ..] => Some(link.skip(1).over(&[Comma, And])),
        [To | Dash, ..] => Some(link.skip(1)),
        [And, ..] if is_between => Some(link.skip(1)),
        _ => None,
    };
    let end = end_at
        .and_then(|end_at| point(end_at.over(&[The, NextDay]), Some(start)))
        .filter(|(end, _)| !end.is_empty());
    let is_sure = |point: &Point| !point.is_in_doubt() || (at.is_phrase() && !point.is_empty());
    match end {
        Some((end, after)) if !start.is_empty() && (is_sure(&start) || is_sure(&end)) => {
            Some((start, Some(end), after))
        }
        _ => is_sure(&start).then_some((start, None, link)),
    }
}

fn point(at: Cursor, range_start: Option<Point>) -> Option<(Point, Cursor)> {
    let (mut pieces, mut end) =
        rules::piece(at, &Before { pieces: Point::default(), range_start })?;
    for _ in 1..MAX_PIECES {
        match next_piece(end, &Before { pieces, range_start }) {
            Some(longer) => (pieces, end) = longer,
            None => break,
        }
    }
    Some((pieces, end))
}

/// The pieces so far with one more, which small words may link to them.
fn next_piece<'a>(from: Cursor<'a>, before: &Before) -> Option<(Point, Cursor<'a>)> {
    let pieces = before.pieces;
    for count in 0..=MAX_LINKS {
        let at = from.skip(count);
        let links = from.rest().get(..count)?;
        if let Some((piece, end)) = rules::piece(at, before) {
            let joined = pieces
                .join(piece)
                .filter(|_| links.iter().all(|link| joins(*link, &pieces, &piece)));
            // In "the Friday before Christmas" and 「明天的後天」 neither half is the time.
            let depends = links.iter().any(|link| matches!(link, Token::Before | After))
                || (links == [Possessive] && !at.is_english() && piece.day.is_some());
            let unclear = (depends
                && piece.has_date()
                && !piece.is_in_doubt()
                && !links.iter().any(|link| matches!(link, Comma | And)))
            .then_some(Point { unclear: true, ..pieces });
            return Some((joined.or(unclear)?, end));
        }
        if !is_link(at.token()) {
            break;
        }
    }
    None
}

fn is_link(token: Token) -> bool {
    matches!(
        token,
        Comma
            | And
            | Of
            | Possessive
            | At
            | On
            | In
            | The
            | Open
            | Close
            | Lead
            | Tail
            | Dash
            | Onward
            | From
            | Between
            | By
            | Token::Before
            | After
            | Dot
    )
}

/// Whether a small word lets `next` join `pieces`, and does not start a range or another time.
fn joins(link: Token, pieces: &Point, next: &Point) -> bool {
    let adds_clock = next.has_time() && !next.has_date() && pieces.clock.is_none();
    let adds_date = pieces.weekdays.is_some() && pieces.day.is_none() && next.month.is_some();
    match link {
        Dash => {
            (adds_clock && !pieces.has_time() && !next.is_in_doubt())
                || adds_date
                || (pieces.year.or(next.year).is_some() && pieces.block.xor(next.block).is_some())
        }
        Dot => adds_date,
        And => adds_clock && !pieces.has_time(),
        Onward => next.shift.or(next.lasting).is_some(),
        From => adds_clock || pieces.lasting.is_some(),
        Between | Token::Before | After => adds_clock,
        By => adds_clock || next.portion.is_some(),
        _ => true,
    }
}
