//! Times on the clock.

use super::{Before, Piece, blank};
use crate::domain::time::phrase::{
    Leaning,
    cursor::Cursor,
    point::{Clock, Point},
    token::{
        Token::{self, *},
        Unit,
    },
};

/// Japanese timetables count on past midnight.
const LAST_HOUR: u32 = 29;

/// "Quarter past eight", "ten to five", 「差五分三點」.
pub fn around_the_hour(at: Cursor) -> Piece {
    let (minutes, is_worded, link) = match at.rest() {
        [Short, N(minutes @ 1..30, _), Mark(Unit::Minute), ..] => (*minutes, true, at.skip(3)),
        [Short, N(1, _), QuarterHour, ..] => (15, true, at.skip(3)),
        [Half, ..] => (30, true, at.skip(1)),
        [An, Measure(Unit::Quarter), ..] => (15, true, at.skip(2)),
        [Measure(Unit::Quarter), ..] => (15, true, at.skip(1)),
        [N(minutes @ 1..60, _), Measure(Unit::Minute), ..] => (*minutes, true, at.skip(2)),
        [N(minutes @ 1..60, _), ..] => (*minutes, false, at.skip(1)),
        _ => return None,
    };
    let (sign, hour_at) = match link.rest() {
        _ if at.token() == Short => (-1, link),
        _ if !at.is_english() => return None,
        [Past, ..] => (1, link.skip(1)),
        [After, ..] if is_worded => (1, link.skip(1)),
        [To, ..] if is_worded => (-1, link.skip(1)),
        // "Five to seven" and "10 to 5" are more often ranges.
        [To, N(hour, 0), ..] if minutes > *hour && minutes % 5 == 0 && at.back(1) != From => {
            (-1, link.skip(1))
        }
        _ => return None,
    };
    let (clock, end) = match hour_at.token() {
        Hour(hour) => (Clock { padded: true, ..Clock::at(hour) }, hour_at.skip(1)),
        N(hour @ 1..=24, _)
            if !hour_at.skip(1).token().is_counted() && hour_at.skip(1).token() != Colon =>
        {
            with_meridiem(Clock::at(hour), hour_at.skip(1).over(&[OClock]))
        }
        _ => return None,
    };
    Some((point(Clock { seconds: sign * 60 * i64::from(minutes), ..clock }), end))
}

/// A time that shows itself to be one: 15:30, 3pm, 三點半, noon.
pub fn marked<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    match at.rest() {
        [Hour(hour), ..] => Some((point(Clock { padded: true, ..Clock::at(*hour) }), at.skip(1))),
        [N(12, _), Hour(hour), ..] => {
            Some((point(Clock { padded: true, ..Clock::at(*hour) }), at.skip(2)))
        }
        [N(..), OClock | Mark(Unit::Hour), ..] => with_characters(at, before),
        _ => {
            let (clock, end, has_colon) = figures(at)?;
            let (clock, end) = with_meridiem(clock, end);
            let is_time = has_colon || clock.meridiem.is_some();
            (is_time && end.token() != Colon).then(|| (point(clock), end))
        }
    }
}

/// A number that is a time only by its company: "at 3", "6-8", 「3到5點」.
pub fn bare<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let (clock, end, _) = figures(at).filter(|(clock, ..)| clock.hour <= 24)?;
    let is_compact = matches!(at.token(), N(_, 3..));
    // "Train at 1430", but not "meet at 1430 Elm Street".
    let is_timetable = at.back(1) == At && matches!(at.token(), N(_, 4)) && !end.token().is_prose();
    if end.token().is_counted() || (is_compact && !at.is_phrase() && !is_timetable) || runs_on(end)
    {
        return None;
    }
    let ends_clause = !end.token().is_prose() && !matches!(end.token(), Of | An);
    let is_introduced = match at.back(1) {
        At => true,
        By | Token::Before | After => ends_clause,
        To => {
            ends_clause
                && before.range_start.is_none()
                && !(Cursor { at: at.at - 1, ..at }).is_doubtful()
        }
        _ => false,
    };
    // The 三 of 「3點到三民路」 opens a name.
    let opens_word = matches!(at.token(), N(_, 0)) && end.token().is_prose() && end.touches();
    let ends_range = before.range_start.is_some_and(|start| start.clock.is_some()) && !opens_word;
    let is_spelled_out = at.is_english() && matches!(at.token(), N(_, 0)) && end.at > at.at + 1;
    let is_in_part = (at.is_english() && before.pieces.part.is_some())
        || matches!(
            end.rest(),
            [In, The, Part(_), ..]
                | [Step(0), Part(_), ..]
                | [DaysAway(_), Part(_), ..]
                | [At, Part(_), ..]
        );
    // "Dinner Friday 7" is a time, where "coffee yesterday 7" is a price.
    let follows_day = at.is_english()
        && at.sentence.leaning == Leaning::Future
        && matches!(at.back(1), DayOfWeek(_) | DaysAway(1..))
        && matches!(at.token(), N(1..=12, 1..))
        && end.at == at.at + 1
        && end.token() == Stop;
    let is_sure = (is_introduced && at.is_english()) || is_in_part || follows_day;
    let doubtful = if let Some(other_end) =
        range_end(end, at.back(1) == Between || before.pieces.has_date())
    {
        let is_marked = marked(other_end, &Before::default()).is_some();
        let (last, after, _) = figures(other_end).filter(|(last, ..)| last.hour <= LAST_HOUR)?;
        let is_shop = (clock.hour, last.hour) == (7, 11) && end.token() == Dash;
        if !is_marked
            && (is_shop || !at.is_english() || after.token().is_counted() || runs_on(after))
        {
            return None;
        }
        !is_marked
            && !is_sure
            && (!matches!(at.back(1), From | Between) || after.token().is_prose())
    } else if is_sure || ends_range || is_spelled_out || (at.is_phrase() && !is_compact) {
        !is_sure
    } else {
        return None;
    };
    Some((Point { doubtful, ..point(clock) }, end))
}

fn range_end(link: Cursor, allows_and: bool) -> Option<Cursor> {
    match link.rest() {
        [To | Dash | Onward, N(..), ..] => Some(link.skip(1)),
        [And, N(..), ..] if allows_and && link.is_english() => Some(link.skip(1)),
        _ => None,
    }
}

/// Whether a number goes on, as in 1,200 or 3.141.
fn runs_on(end: Cursor) -> bool {
    matches!(end.rest(), [Dot | Comma | Slash | Colon, N(..), ..])
        && end.touches()
        && end.is_solid(2)
}

/// Hours with any minutes, and whether a colon parts them.
fn figures(at: Cursor) -> Option<(Clock, Cursor, bool)> {
    let (hour, minute, second, length) = match *at.rest() {
        [N(hour, 1..=2), Colon, N(minute, 2), Colon, N(second, 2), ..] => (hour, minute, second, 5),
        [N(hour, 1..=2), Colon | Dot, N(minute, 2), ..] if at.is_solid(3) => (hour, minute, 0, 3),
        [N(hour, 1..=2), Colon, N(minute, 2), ..] => (hour, minute, 0, 3),
        [N(hour @ 1..=12, 0), N(minute @ 10..60, 0), ..] => (hour, minute, 0, 2),
        [N(hour @ 1..=12, 0), Dash, N(minute @ 13..60, 0), ..] => (hour, minute, 0, 3),
        [N(hour @ 1..=12, _), N(minute @ ..60, 2), ..]
            if at.back(1) == At && !at.skip(2).token().is_counted() =>
        {
            (hour, minute, 0, 2)
        }
        [N(both @ ..1260, 3..=4), ..] | [N(both @ 1300..2400, 4), ..]
            if both % 100 < 60 && (both < 1260 || at.back(1) == At) =>
        {
            (both / 100, both % 100, 0, 1)
        }
        [N(hour, 0..=2), ..] => (hour, 0, 0, 1),
        _ => return None,
    };
    if hour > LAST_HOUR
        || (matches!(at.back(1), Colon | Dot) && matches!(at.back(2), N(..)) && at.touches())
    {
        return None;
    }
    let padded = hour < 10 && matches!(at.token(), N(_, 2 | 4));
    let clock = Clock { seconds: past(minute, second), padded, ..Clock::at(hour) };
    Some((clock, at.skip(length), length > 1 && at.skip(1).token() == Colon))
}

/// 三點, 7時半, 三點一刻, 3時10分前, "three o'clock".
fn with_characters<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let [N(hour, width), mark, rest @ ..] = at.rest() else {
        return None;
    };
    let after = at.skip(2);
    let last_hour = if *mark == OClock { 24 } else { LAST_HOUR };
    let (seconds, length) = match *rest {
        _ if *hour > last_hour || (at.back(1) == Step(0) && at.touches()) => return None,
        [Half, ..] if !(matches!(rest, [_, Measure(_), ..]) && after.is_solid(2)) => (1800, 1),
        [N(quarters @ 1..=3, _), QuarterHour, ..] => (past(15 * quarters, 0), 2),
        [Short, N(minute @ ..30, _), Mark(Unit::Minute), ..] => (-past(minute, 0), 3),
        [N(minute @ ..=20, _), Mark(Unit::Minute), Token::Before, ..] if *mark != OClock => {
            (-past(minute, 0), 3)
        }
        [N(minute, _), Mark(Unit::Minute), N(second, _), Mark(Unit::Second), ..] => {
            (past(minute, second), 4)
        }
        [N(minute, _), Mark(Unit::Minute), ..] => (past(minute, 0), 2),
        [Past, N(minute, _), Mark(Unit::Minute), ..] => (past(minute, 0), 3),
        [N(second, _), Mark(Unit::Second), ..] => (past(0, second), 2),
        // 三點五公斤 is a decimal.
        [N(..), Counter, ..]
            if after.touches() && !before.pieces.has_date() && before.pieces.part.is_none() =>
        {
            return None;
        }
        [N(minute @ ..60, width), ..]
            if after.touches()
                && (minute >= 10 || width == 2)
                && !after.skip(1).token().is_counted() =>
        {
            (past(minute, 0), 1)
        }
        _ => (0, 0),
    };
    let clock = Clock { seconds, padded: *width == 2 && *hour < 10, ..Clock::at(*hour) };
    let (clock, end) = with_meridiem(clock, after.skip(length));
    // 一點 is also "a little", 一時 "for a while", and Japanese counts goods and scores in 點.
    let is_plain = length == 0 && (at.skip(1).is_doubtful() || *mark != OClock);
    let is_idiom = is_plain
        && (*hour, *width) == (1, 0)
        && !matches!(end.token(), To | Onward | Tail | Token::Before)
        && at.back(1) != Lead;
    let is_count = is_plain && *mark == OClock && at.is_japanese();
    Some((Point { doubtful: is_idiom || is_count, ..point(clock) }, end))
}

/// Sixty minutes or seconds make a whole hour, which the resolver refuses.
fn past(minute: u32, second: u32) -> i64 {
    if minute.max(second) >= 60 { 3600 } else { i64::from(minute * 60 + second) }
}

fn with_meridiem(clock: Clock, at: Cursor) -> (Clock, Cursor) {
    match at.token() {
        Meridiem(meridiem) => (Clock { meridiem: Some(meridiem), ..clock }, at.skip(1)),
        _ => (clock, at),
    }
}

fn point(clock: Clock) -> Point {
    Point { clock: Some(clock), ..blank() }
}
