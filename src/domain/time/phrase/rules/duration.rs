//! Lengths of time, and the times that are counted with them.

use super::{Before, Piece, blank};
use crate::domain::time::phrase::{
    Leaning::{self, Future},
    cursor::Cursor,
    point::{self, Length, Place::Away, Point, Portion},
    token::{
        Token::{self, *},
        Unit,
    },
};

const MAX_COUNT: u32 = 9_999;

/// 「一個半小時」, "2 hours and 10 minutes": the length, its first unit and the place after it.
pub fn length(at: Cursor) -> Option<(Length, Unit, Cursor)> {
    let (first, unit, end) = term(at)?;
    let (total, end) = smaller_terms(first, unit, end);
    Some((total, unit, end))
}

fn smaller_terms(mut total: Length, mut unit: Unit, mut end: Cursor) -> (Length, Cursor) {
    while let Some((more, smaller, after)) =
        term(end.over(&[Comma]).over(&[And])).filter(|term| term.1 < unit)
    {
        (total, unit, end) = (total.plus(more), smaller, after);
    }
    (total, end)
}

fn term(at: Cursor) -> Option<(Length, Unit, Cursor)> {
    let (hundredths, used) = match *at.rest() {
        [N(whole @ ..=MAX_COUNT, 1..), Dot, N(part, width @ 1..=2), ..] if at.is_solid(3) => {
            (whole * 100 + if width == 1 { part * 10 } else { part }, 3)
        }
        [N(whole @ ..=MAX_COUNT, _), And, An, Half, ..] => (whole * 100 + 50, 4),
        [N(whole @ ..=MAX_COUNT, _), Half, ..] => (whole * 100 + 50, 2),
        [N(whole @ ..=MAX_COUNT, _), ..] => (whole * 100, 1),
        [Half, An, ..] | [An, Half, ..] => (50, 2),
        [Half, ..] => (50, 1),
        [An, ..] => (100, 1),
        _ => return None,
    };
    let (hundredths, unit) = match at.skip(used).token() {
        Measure(unit) => (hundredths, unit),
        Fortnight => (hundredths * 2, Unit::Week),
        QuarterHour => (hundredths * 15, Unit::Minute),
        // 3月 is March, 3時 three o'clock and 2027年 a year, but 半月 is a length.
        Mark(Unit::Month) if hundredths % 100 == 50 => (hundredths, Unit::Month),
        Mark(Unit::Month | Unit::Hour) => return None,
        Mark(Unit::Year) if hundredths >= 10_000 => return None,
        Mark(Unit::Year) if matches!(at.skip(used + 1).rest(), [N(..), Mark(Unit::Month), ..]) => {
            return None;
        }
        Mark(unit) => (hundredths, unit),
        _ => return None,
    };
    let end = at.skip(used + 1);
    let half = match end.rest() {
        [And, An, Half, ..] => 3,
        [Half, ..] if end.touches() => 1,
        _ => 0,
    };
    Some((Length::of(hundredths + if half > 0 { 50 } else { 0 }, unit), unit, end.skip(half)))
}

/// "In 3 days", 「5分鐘後」, "the last 7 days", "for 2 hours".
pub fn relative<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    (counted_weekdays(at).or_else(|| working_days(at)))
        .or_else(|| with_word_before(at, before))
        .or_else(|| with_word_after(at, before))
}

/// "2 Fridays from now" and "2 Thursdays ago", whose plurals are no repeats.
fn counted_weekdays(at: Cursor) -> Piece {
    let [N(count @ 1..=52, _), Every, DayOfWeek(day), rest @ ..] = at.rest() else { return None };
    let further = Length::of((count - 1) * 700, Unit::Day);
    let (direction, shift, used) = match rest {
        [From, Now | DaysAway(0), ..] => (Future, further, 5),
        [Ago, ..] => (Leaning::Past, further.reversed(), 4),
        _ => return None,
    };
    let weekdays = Some(chrono::WeekdaySet::single(*day));
    Some((
        Point { weekdays, direction: Some(direction), shift: Some(shift), ..blank() },
        at.skip(used),
    ))
}

/// 「三個工作天後」, "in 5 business days".
fn working_days(at: Cursor) -> Piece {
    let is_led = matches!(at.token(), In | Within | After | Hence);
    let start = at.skip(is_led.into());
    let [N(count @ 1..=366, _), Weekdays | Workday, rest @ ..] = start.rest() else { return None };
    let (sign, used) = match rest {
        [From, Now, ..] => (1, 2),
        [After | Later | Within | Hence | From | Taking, ..] => (1, 1),
        [Ago | Token::Before | Earlier, ..] => (-1, 1),
        _ if is_led => (1, 0),
        _ => return Some((unclear(), start.skip(2))),
    };
    // "3 working days before the deadline" counts from something that is not a time.
    let end = start.skip(2 + used);
    let is_unanchored = if at.is_english() {
        matches!(rest, [After | Token::Before | From, ..])
            && used == 1
            && (end.token().is_prose() || end.token() == The)
    } else {
        sign < 0 && at.back(1) == Possessive && at.back(2).is_prose()
    };
    let workday = Some(point::Workday::Later(sign * *count as i32));
    Some((Point { workday, unclear: is_unanchored, ..blank() }, end))
}

fn with_word_before<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let (pieces, lead) = (before.pieces, at.token());
    let start = if at.is_english() { at.skip(1) } else { at.skip(1).over(&[Possessive]) };
    let (length, unit, end) = match *at.rest() {
        [
            N(count @ 1..=MAX_COUNT, _),
            side @ (Coming | Step(1) | Past | Last),
            Measure(unit),
            ..,
            // "3 next days", where the 600 of "600 next month" is an amount.
        ] if at.is_english() && at.sentence.words(at.at + 2..at.at + 3).ends_with('s') => {
            let side = if matches!(side, Past | Last) { Leaning::Past } else { Future };
            return Some((window(side, Length::of(count * 100, unit)), at.skip(3)));
        }
        [Step(1 | -1) | Coming | Last | Past, Measure(unit), ..] if at.is_english() => {
            // "The past week" is seven days, where "last week" is on the calendar.
            let is_rolling =
                unit < Unit::Day || (lead == Past && at.back(1) == The && unit != Unit::Quarter);
            let one = Length::of(100, unit);
            let (length, end) = smaller_terms(one, unit, at.skip(2));
            (is_rolling || length != one).then_some((length, unit, end))?
        }
        [Within, The, Step(1), Measure(unit), ..] => {
            let (length, end) = smaller_terms(Length::of(100, unit), unit, at.skip(4));
            (length, unit, end)
        }
        _ => length(start)?,
    };
    let is_framed = (pieces.has_date() && !pieces.has_day()) || end.token() == Of;
    let is_anchored = pieces.has_day() || pieces.clock.is_some();
    // In Chinese a bare 5日 is a date, whatever stands before it.
    let is_date = matches!(start.skip(1).token(), Mark(Unit::Day))
        && matches!(lead, Step(_) | Token::Before | After | Past)
        && !at.is_japanese();
    let portion = |portion| Point { portion: Some(portion), ..blank() };
    let point = match lead {
        _ if is_date => return None,
        In if matches!(end.token(), From | After) => return None,
        In | After if at.is_english() => from_now(length),
        For => Point { lasting: Some(length), ..blank() },
        Hence => return Some((from_now(length), end.over(&[After, Taking]))),
        Past if !at.is_english()
            && !at.back(1).is_prose()
            && start.skip(1).token() != Mark(Unit::Minute) =>
        {
            from_now(length)
        }
        Nth(1) | Token::Before if is_framed => portion(Portion::Opening(length)),
        Nth(-1) | Last | After if is_framed => portion(Portion::Closing(length)),
        Token::Before | After if at.is_english() => return None,
        Token::Before if is_anchored => Point { shift: Some(length.reversed()), ..blank() },
        After if is_anchored => Point { shift: Some(length), ..blank() },
        After if end.token() == Taking => from_now(length),
        // 聚餐前兩小時 counts from something that is not a time.
        Token::Before | After
            if at.touches()
                && (at.back(1).is_prose() || at.back(1) == Possessive)
                && !follows_asker(at) =>
        {
            unclear()
        }
        Earlier | Later => unclear(),
        Within => within(at, length),
        Step(1) | Coming if matches!(end.token(), After) => return None,
        Step(1) | Coming if unit == Unit::Quarter => quarters(length, 1),
        Step(-1) | Last | Past | Recent if unit == Unit::Quarter => {
            quarters(length, -length.months / 3)
        }
        Step(1) | Coming | After
            if at.is_english()
                || start.skip(1).token() != Mark(Unit::Minute)
                || at.is_japanese() =>
        {
            window(Future, length)
        }
        Step(0) if !at.is_japanese() => window(at.sentence.leaning, length),
        Step(-1) | Past if !at.is_english() => return None,
        Step(0 | -1) | Last | Past | Recent | Token::Before => window(Leaning::Past, length),
        _ => return None,
    };
    Some((point, end.over(&[Within])))
}

fn with_word_after<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let pieces = before.pieces;
    let (length, unit, end) = match *at.rest() {
        [Measure(unit), After | Token::Before, ..]
            if at.back(1) == The && !matches!(at.skip(2).token(), Step(1) | Last) =>
        {
            (Length::of(100, unit), unit, at.skip(1))
        }
        [
            Vague,
            Measure(_) | Mark(Unit::Day | Unit::Year | Unit::Minute),
            After | Token::Before | Ago | Later | Within,
            ..,
        ] => return Some((unclear(), at.skip(3))),
        [Vague, Measure(_), ..]
            if matches!(
                at.back(1),
                In | Step(_) | Last | Past | Recent | Token::Before | Every
            ) =>
        {
            return Some((unclear(), at.skip(2)));
        }
        _ => length(at)?,
    };
    let is_dated = at.skip(1).token() == Mark(Unit::Day);
    // 3日前 is "three days ago" in Japanese and "before the third" in Chinese.
    let is_deadline = !at.is_japanese() && at.sentence.leaning == Future;
    if is_dated
        && (pieces.month.is_some() && pieces.day.is_none()
            || before.range_start.is_some()
            || (is_deadline && end.token() == Token::Before))
    {
        return None;
    }
    let is_anchored = pieces.has_day() || (pieces.clock.is_some() && unit < Unit::Day);
    let shift = |length| Point { shift: Some(length), ..blank() };
    let signed = if matches!(end.token(), Token::Before | Ago | Earlier) {
        length.reversed()
    } else {
        length
    };
    let point = match end.token() {
        Ago => from_now(signed),
        Later if at.is_english() => from_now(length),
        Earlier | Later => unclear(),
        From | After | Token::Before if at.is_english() => {
            let anchor = super::absolute(end.skip(1).over(&[The]), &Before::default());
            match (anchor, end.token(), end.skip(1).token()) {
                (Some(_), ..) => shift(signed),
                (None, From, _) => return None,
                (None, _, Stop) if at.back(1) == The => from_now(signed),
                (None, ..) => unclear(),
            }
        }
        After | Token::Before | Hence if is_anchored => shift(signed),
        // 会議の2時間前 counts from something that is not a time.
        After | Token::Before
            if at.is_japanese() && at.back(1) == Possessive && pieces.is_empty() =>
        {
            unclear()
        }
        After | Token::Before | Hence => from_now(signed),
        Within => within(at, length),
        Taking if unit >= Unit::Week && !matches!(end.skip(1).token(), N(..)) => from_now(length),
        Vague | Tail if matches!(end.skip(1).token(), After | Token::Before) && !is_dated => {
            return Some((unclear(), end.skip(2)));
        }
        _ if !is_dated
            && (at.back(1) == Onward
                || (pieces.clock.is_some() && unit == Unit::Hour && !at.is_english())) =>
        {
            return Some((Point { lasting: Some(length), ..blank() }, end));
        }
        _ => return None,
    };
    Some((point, end.skip(1)))
}

/// Whether the word before is one that asks, as in 「查前三天」, and not something to count from.
fn follows_asker(at: Cursor) -> bool {
    at.sentence
        .words(at.at.saturating_sub(1)..at.at)
        .ends_with(['我', '查', '看', '詢', '询', '出', '下'])
}

/// A time to act within gives its deadline.
fn within(at: Cursor, length: Length) -> Point {
    match at.sentence.leaning {
        Future if length.seconds == 0 || !at.is_phrase() => from_now(length),
        leaning => window(leaning, length),
    }
}

fn quarters(length: Length, first: i32) -> Point {
    Point { block: Some((3, Away(first))), lasting: Some(length), ..blank() }
}

fn from_now(length: Length) -> Point {
    Point { day: Some(Away(0)), shift: Some(length), ..blank() }
}

fn window(side: Leaning, length: Length) -> Point {
    Point { window: Some((side, length)), ..blank() }
}

fn unclear() -> Point {
    Point { unclear: true, ..blank() }
}
