//! Times that have names: tomorrow, Friday, next week, the end of the month, Christmas.

use chrono::{Weekday, WeekdaySet};

use super::{Before, Piece, blank};
use crate::domain::time::phrase::{
    Leaning,
    cursor::Cursor,
    point::{
        Place::{Away, Numbered},
        Point, Portion, Workday as Working,
    },
    token::{
        Edge::{End, Middle, Start},
        Token::{self, *},
        Unit,
    },
};

/// A word that is a piece by itself.
pub fn word<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let (pieces, end) = (before.pieces, at.skip(1));
    let starts_word = end.token().is_prose() && end.touches();
    let point = match at.token() {
        // 後日 and 前日 are "some other day" and "the day before" in Japanese.
        DaysAway(2 | -2)
            if at.is_japanese() && matches!(at.sentence.words(at.at..end.at), "後日" | "前日") =>
        {
            Point { unclear: true, ..blank() }
        }
        DaysAway(days) => Point {
            day: Some(Away(days)),
            doubtful: at.is_doubtful() && end.token() == Hiragana,
            ..blank()
        },
        Now if at.is_phrase()
            || matches!(end.token(), To | Onward)
            || matches!(at.back(1), From | To | And) =>
        {
            let length = super::length(end.skip(1)).filter(|_| end.token() == Onward);
            let is_counted_from = pieces.shift.is_some()
                || length
                    .is_some_and(|(length, _, end)| length.seconds == 0 || end.token() == After);
            let clock = (!is_counted_from).then_some(at.sentence.now);
            Point { day: Some(Away(0)), clock, doubtful: length.is_none(), ..blank() }
        }
        ThisTime => Point { clock: Some(at.sentence.now), doubtful: true, ..blank() },
        DayOfWeek(_) => {
            let (days, end) = weekday_list(at, false)?;
            let is_led = matches!(at.back(1), On | By | From | To) || days.len() > 1;
            let is_last = end.token() == Stop && at.sentence.words(at.at..end.at) == "Sat";
            let doubtful = at.is_doubtful() && !is_led && !is_last;
            return Some((Point { weekdays: Some(days), doubtful, ..blank() }, end));
        }
        Weekend => Point { portion: Some(Portion::Weekend), ..blank() },
        Weekdays | Workday if pieces.week.is_some() => {
            Point { portion: Some(Portion::Workdays), ..blank() }
        }
        Part(_)
            if at.is_doubtful() && starts_word && (pieces.is_empty() || pieces.clock.is_some()) =>
        {
            return None;
        }
        Part(part) => {
            let is_led = matches!((at.back(2), at.back(1)), (In, The) | (_, At | By));
            let doubtful = at.is_doubtful() && !is_led && end.token() != Tail;
            Point { part: Some(part), doubtful, ..blank() }
        }
        Block(months, number) => Point {
            block: Some((months, Numbered(number as i32))),
            doubtful: at.is_doubtful(),
            ..blank()
        },
        Feast(_) if end.over(&[Possessive]).token() == Counter => return None,
        // ホワイトデーのお返し is a thing, not a day.
        Feast(_)
            if !at.is_phrase()
                && at.is_japanese()
                && end.token() == Possessive
                && end.skip(1).token().is_prose() =>
        {
            return None;
        }
        Feast(holiday) => {
            Point { holiday: Some(holiday), doubtful: at.is_doubtful() && starts_word, ..blank() }
        }
        Lunar => Point { lunar: true, ..blank() },
        Zone(zone) => Point { zone: Some(zone), ..blank() },
        _ => return None,
    };
    Some((point, end))
}

/// "Next week", 「上週五」, "this coming Friday", "last night".
pub fn stepped<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let (steps, unit_at) = match *at.rest() {
        [
            Measure(unit @ (Unit::Day | Unit::Week | Unit::Month | Unit::Year)),
            link @ (After | Token::Before),
            next,
            ..,
        ] if at.is_english() => {
            let steps = match (link, next) {
                (After, Step(1)) => 2,
                (Token::Before, Last) => -2,
                _ => return None,
            };
            return Some((away(unit, steps)?, at.skip(3).over(&[Measure(unit)])));
        }
        [Step(steps), ..] => (steps, at.skip(1)),
        [Last, Workday, ..] => return None,
        [Last | Recent | Past, ..] if at.is_english() || at.token() == Recent => (-1, at.skip(1)),
        [Coming, ..] => (1, at.skip(1)),
        [Token::Before, Possessive, DayOfWeek(_), ..]
            if before.pieces.is_empty() && !at.back(1).is_prose() && at.back(1) != Possessive =>
        {
            let (weekdays, end) = weekday_list(at.skip(2), false)?;
            return Some((
                Point { weekdays: Some(weekdays), direction: Some(Leaning::Past), ..blank() },
                end,
            ));
        }
        [Token::Before, Possessive, Measure(Unit::Week) | Mark(Unit::Month | Unit::Year), ..]
            if before.pieces.is_empty() && !at.back(1).is_prose() && at.back(1) != Possessive =>
        {
            (-1, at.skip(2))
        }
        _ => return None,
    };
    let end = unit_at.skip(1);
    let direction = match steps {
        1 => Some(Leaning::Future),
        -1 => Some(Leaning::Past),
        _ => None,
    };
    let is_nearest = matches!(at.token(), Coming | Recent | Past);
    let week = Some(Away(steps));
    match unit_at.token() {
        Measure(Unit::Day) | Mark(Unit::Day)
            if !at.is_english() && at.sentence.words(at.at..at.at + 1) != "次の" =>
        {
            None
        }
        Measure(unit) | Mark(unit) => Some((away(unit, steps)?, end)),
        Weekend => Some((Point { week, portion: Some(Portion::Weekend), ..blank() }, end)),
        Weekdays if at.is_english() && at.sentence.words(unit_at.at..end.at).ends_with("week") => {
            Some((Point { week, portion: Some(Portion::Workdays), ..blank() }, end))
        }
        Weekdays | Workday if steps != 0 => {
            Some((Point { workday: Some(Working::Later(steps)), ..blank() }, end))
        }
        DayOfWeek(_) => {
            let (days, end) = weekday_list(unit_at, false)?;
            let point = Point { weekdays: Some(days), ..blank() };
            Some(match steps {
                _ if is_nearest => (Point { direction, ..point }, end),
                // "This Monday" is the nearest one, whichever week that is in.
                0 if at.is_english() => (point, end),
                _ => (Point { week, ..point }, end),
            })
        }
        Part(part) if at.is_english() => {
            Some((Point { day: Some(Away(steps)), part: Some(part), ..blank() }, end))
        }
        Month(5) if steps == 0 && end.token() == Word && !at.is_phrase() => None,
        Month(_) | Feast(_) if steps == 0 => {
            Some((Point { year: Some(Away(0)), ..blank() }, unit_at))
        }
        Month(_) | Feast(_) => Some((Point { direction: Some(direction?), ..blank() }, unit_at)),
        N(..) if end.token() == Slash && at.is_english() => {
            Some((Point { direction, ..blank() }, unit_at))
        }
        _ => None,
    }
}

/// "The second Tuesday", 「最後の週」, "week 31", 「第三季」.
pub fn ordinal<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let is_framed = matches!(at.skip(2).token(), Of | In) || before.pieces.has_date();
    let nth = match *at.rest() {
        [Measure(Unit::Week), N(week @ 1..=53, 1..), ..]
            if at.is_english() && !at.skip(2).token().is_counted() =>
        {
            return Some((Point { week: Some(Numbered(week as i32)), ..blank() }, at.skip(2)));
        }
        [Nth(nth), ..] => nth,
        [Last, _, Of, ..] | [Last, _, In, Month(_), ..] => -1,
        [Last, Workday, ..] => -1,
        _ => return None,
    };
    let point = match (at.skip(1).token(), nth) {
        (DayOfWeek(day), ..=5) => {
            Point { nth: Some(nth), weekdays: Some(WeekdaySet::single(day)), ..blank() }
        }
        (Measure(Unit::Week), _) => Point { week: Some(Numbered(nth)), ..blank() },
        (Weekend, ..=5) => Point {
            nth: Some(nth),
            weekdays: Some(WeekdaySet::single(Weekday::Sat)),
            portion: Some(Portion::Weekend),
            ..blank()
        },
        (Measure(Unit::Day) | Mark(Unit::Day), -1) => {
            Point { portion: Some(Portion::Edge(End)), ..blank() }
        }
        (Measure(Unit::Day) | Mark(Unit::Day), 1) => {
            Point { portion: Some(Portion::Edge(Start)), ..blank() }
        }
        (Measure(Unit::Day), _) => Point { day: Some(Numbered(nth)), ..blank() },
        (Measure(Unit::Month), ..=12) => {
            Point { month: Some(Numbered(if nth < 0 { 12 } else { nth })), ..blank() }
        }
        (Measure(Unit::Quarter), ..=4) => {
            let block = Some((3, Numbered(if nth < 0 { 4 } else { nth })));
            return Some((Point { block, ..blank() }, at.skip(2)));
        }
        (Weekdays | Workday, ..=23) => Point { workday: Some(Working::Nth(nth)), ..blank() },
        _ => return None,
    };
    let doubtful = (!is_framed || point.nth.is_none()) && point.workday.is_none();
    let point = Point { doubtful, ..point };
    Some(match at.skip(2).rest() {
        [Of, The, Measure(Unit::Month), ..] => {
            let month = (point.nth.is_none() && point.workday.is_none()).then_some(Away(0));
            (Point { month, doubtful: false, ..point }, at.skip(5))
        }
        _ => (point, at.skip(2)),
    })
}

/// 月底, 「3月上旬」, "the end of next week", "the week of the 18th".
pub fn portion<'a>(at: Cursor<'a>, before: &Before) -> Piece<'a> {
    let pieces = before.pieces;
    let of = |portion| Point { portion: Some(portion), ..blank() };
    let present = |unit, portion| Some(Point { portion: Some(portion), ..away(unit, 0)? });
    let follows_unit = pieces.has_date() && !pieces.has_day();
    let (point, length) = match *at.rest() {
        [Edge(edge), Of, ..] => {
            let unit_at = at.skip(2).over(&[The]);
            return Some(match unit_at.token() {
                Measure(Unit::Day)
                    if pieces.has_day()
                        || matches!(
                            unit_at.skip(1).over(&[On]).token(),
                            DaysAway(_) | DayOfWeek(_)
                        ) =>
                {
                    (of(Portion::Edge(edge)), unit_at.skip(1))
                }
                Measure(unit) => (present(unit, Portion::Edge(edge))?, unit_at.skip(1)),
                _ => (Point { doubtful: true, ..of(Portion::Edge(edge)) }, at.skip(1)),
            });
        }
        [Edge(Middle), ..] if at.is_japanese() => return None,
        [Edge(End), ..] if pieces.has_day() && at.is_japanese() => (of(Portion::Edge(End)), 1),
        [Edge(edge), ..] if follows_unit && !at.is_english() => (of(Portion::Edge(edge)), 1),
        [
            Mark(unit @ (Unit::Month | Unit::Year)) | Measure(unit @ Unit::Quarter),
            Edge(edge),
            ..,
        ] => (present(unit, Portion::Edge(edge))?, 2),
        [Mark(Unit::Year), Within, ..] => (present(Unit::Year, Portion::Edge(End))?, 2),
        [Mark(Unit::Year), Possessive, Block(..), ..] => (away(Unit::Year, 0)?, 1),
        [Third(third), ..] if follows_unit && !at.is_english() => (of(Portion::Third(third)), 1),
        [Third(third), Month(_) | N(1900.., 4), ..]
        | [Third(third), Step(_) | Last, Measure(_), ..] => (of(Portion::Third(third)), 1),
        [Measure(Unit::Week), Of | From | Edge(Start), ..]
            if at.is_english() && at.back(1) != An =>
        {
            (Point { doubtful: true, ..of(Portion::WholeWeek) }, 2)
        }
        [Measure(Unit::Week), ..] if at.back(1) == Possessive && pieces.has_day() => {
            (of(Portion::WholeWeek), 1)
        }
        _ => return None,
    };
    Some((point, at.skip(length)))
}

fn away(unit: Unit, steps: i32) -> Option<Point> {
    let place = Some(Away(steps));
    Some(match unit {
        Unit::Day => Point { day: place, ..blank() },
        Unit::Week => Point { week: place, ..blank() },
        Unit::Month => Point { month: place, ..blank() },
        Unit::Quarter => Point { block: Some((3, Away(steps))), ..blank() },
        Unit::Year => Point { year: place, ..blank() },
        Unit::Second | Unit::Minute | Unit::Hour => return None,
    })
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
        match next.token() {
            DayOfWeek(day) if !days.contains(day) && (!is_range || repeats) => {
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
