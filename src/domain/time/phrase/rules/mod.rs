//! The pieces that a time is made of. Each rule reads one piece, looking a few tokens ahead.

mod clock;
mod date;
mod duration;
mod named;
mod numeric;

pub use duration::length;
pub use named::weekday_list;

use super::{cursor::Cursor, point::Point, token::Token};

/// A piece, and the place after it.
type Piece<'a> = Option<(Point, Cursor<'a>)>;

/// What was read before a piece, which tells what a bare number means.
#[derive(Clone, Copy, Default)]
pub struct Before {
    /// The earlier pieces of the same time.
    pub pieces: Point,
    /// The start of the range that this time ends.
    pub range_start: Option<Point>,
}

/// The piece at the cursor, by the first rule that fits.
pub fn piece<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    if at.token().is_prose() && at.token() != Token::Further {
        return None;
    }
    clock::around_the_hour(at)
        .or_else(|| duration::relative(at, before))
        .or_else(|| absolute(at, before))
}

fn absolute<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    numeric::date(at, before)
        .or_else(|| clock::marked(at, before))
        .or_else(|| date::with_month_name(at, before))
        .or_else(|| named::ordinal(at, before))
        .or_else(|| date::marked(at, before))
        .or_else(|| named::stepped(at, before))
        .or_else(|| named::portion(at, before))
        .or_else(|| named::word(at, before))
        .or_else(|| date::bare(at, before))
        .or_else(|| clock::bare(at, before))
}

fn blank() -> Point {
    Point::default()
}
