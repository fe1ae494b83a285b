//! The days of a repeat: those that it falls on, and its first and last.

use chrono::{
    Weekday::{Fri, Mon, Sat, Sun, Thu, Tue, Wed},
    WeekdaySet,
};

use super::{
    clause::{Clause, Scanned, one},
    hours,
};
use crate::domain::time::phrase::{
    cursor::Cursor,
    point::{Place::Numbered, Point},
    rules::{self, Before},
    token::{
        Edge::{End, Middle, Start},
        Token::{self, *},
        Unit,
    },
};

const WEEKEND: WeekdaySet = WeekdaySet::from_array([Sat, Sun]);
const WEEKDAYS: WeekdaySet = WeekdaySet::from_array([Mon, Tue, Wed, Thu, Fri]);
/// These bounds keep the work at any one place constant.
const MAX_LISTED: usize = 12;
const MAX_PIECES: usize = 6;

pub fn weekdays<'a>(at: Cursor<'a>, run: &[Clause]) -> Scanned<'a> {
    let repeats =
        run.iter().any(|clause| matches!(clause, Clause::Every(..) | Clause::Weekdays(_)));
    let (days, end) = match at.token() {
        Weekdays => (WEEKDAYS, at.skip(1)),
        Weekend if repeats || at.skip(1).token() == Vague => (WEEKEND, at.skip(1)),
        Vague if at.skip(1).token() == Except => {
            let start = at.skip(2).over(&[On]).over(&[Every]);
            return match start.token() {
                DayOff => one(Clause::Workday(0), start.skip(1)),
                Weekend => one(Clause::Except(WEEKEND), start.skip(1)),
                _ => rules::weekday_list(start, true)
                    .and_then(|(days, end)| one(Clause::Except(days), past_except(end))),
            };
        }
        _ => rules::weekday_list(at, true)?,
    };
    if matches!(end.rest(), [Vague, Except, ..]) && !at.is_english() && end.skip(1).word() != "除了"
    {
        return one(Clause::Except(days), end.skip(2));
    }
    let is_range = at.rest().iter().take(end.at - at.at).any(|it| matches!(it, To | Dash | Onward));
    match days.len() {
        1 if edge_of(at, end, run).is_some()
            || (at.is_doubtful() && run.is_empty() && end.token().is_prose()) =>
        {
            None
        }
        _ if is_range && !(days.contains(Mon) && days.len() > 3) => one(Clause::Stretch(days), end),
        _ => one(Clause::Weekdays(days), end),
    }
}

/// 「除了週三以外」 closes as it opens.
fn past_except(at: Cursor) -> Cursor {
    if matches!(at.rest(), [Vague, Except, ..]) { at.skip(2) } else { at }
}

/// 「土日祝なら前営業日」, 「遇假日順延」, 「祝日を除く」, "or the working day before".
pub fn days_off(at: Cursor) -> Scanned {
    let is_condition = at.token() == DayOff || (at.token() == Weekend && !at.is_english());
    let is_alternative = at.token() == Or && at.is_english();
    if !is_condition && !is_alternative {
        return None;
    }
    (1..=MAX_PIECES + 2).map(|ahead| at.skip(ahead)).take_while(|it| it.token() != Stop).find_map(
        |then| {
            let (nth, length) = match then.rest() {
                [Step(-1) | Earlier, Workday | Weekdays, ..]
                | [Workday | Weekdays, Token::Before, ..] => (-1, 2),
                [Step(1), Workday | Weekdays, ..] | [Workday | Weekdays, After, ..] => (1, 2),
                [Earlier, To, Workday | Weekdays, ..] if is_condition => (-1, 3),
                [Later, To, Workday | Weekdays, ..] if is_condition => (1, 3),
                [Earlier, ..] if is_condition => (-1, 1),
                [Later, ..] if is_condition => (1, 1),
                [Vague, Except, ..] if at.token() == DayOff => (0, 2),
                _ => return None,
            };
            one(Clause::Workday(nth), then.skip(length))
        },
    )
}

/// 第2第4水曜, "the first and last Friday", 「最後一個工作天」.
pub fn ordinals<'a>(at: Cursor<'a>, run: &[Clause]) -> Scanned<'a> {
    let (mut nths, mut end) = (Vec::new(), at);
    while nths.len() < MAX_LISTED {
        let next = if nths.is_empty() {
            at
        } else {
            end.over(&[Classifier]).over(&[Comma]).over(&[And]).over(&[The])
        };
        nths.push(match next.token() {
            Nth(nth) => nth,
            Last => -1,
            N(nth @ 1..=5, _) if !nths.is_empty() && !at.is_english() => nth as i32,
            _ => break,
        });
        end = next.skip(1);
    }
    let end = end.over(&[Classifier]);
    let end = match end.rest() {
        [Measure(Unit::Week), Possessive, DayOfWeek(_), ..] => end.skip(2),
        [Measure(Unit::Week), DayOfWeek(_), ..] => end.skip(1),
        _ => end,
    };
    let (clauses, end) = match (nths.as_slice(), end.token()) {
        ([], _) => return None,
        // "Last Friday" alone is a date.
        ([-1], DayOfWeek(_))
            if at.token() == Last && run.is_empty() && end.skip(1).token() != Of =>
        {
            return None;
        }
        (_, DayOfWeek(_)) if nths.iter().all(|nth| *nth <= 5) => {
            let (days, end) = rules::weekday_list(end, true)?;
            let pairs =
                nths.iter().flat_map(|nth| days.iter(Mon).map(|day| Clause::NthWeekday(*nth, day)));
            (pairs.collect(), end)
        }
        ([nth @ ..=23], Workday | Weekdays) => {
            (vec![Clause::MonthDay(nth.signum()), Clause::Workday(*nth)], end.skip(1))
        }
        ([nth @ (1 | -1)], Measure(Unit::Day) | Mark(Unit::Day)) => {
            (vec![Clause::MonthDay(*nth)], end.skip(1))
        }
        _ => return None,
    };
    // "The first Monday of the month" is not one date, as its last day is.
    let after = past_of_the_month(end);
    let is_monthly = after.at > end.at
        && matches!(clauses.first(), Some(Clause::NthWeekday(..)))
        && !run.iter().any(|it| matches!(it, Clause::Every(..)));
    Some((
        [clauses, Vec::from_iter(is_monthly.then_some(Clause::Every(Unit::Month, 1)))].concat(),
        after,
    ))
}

fn past_of_the_month(at: Cursor) -> Cursor {
    if matches!(at.rest(), [Of, The, Measure(Unit::Month), ..]) { at.skip(3) } else { at }
}

/// 5號, "the 20th", 初一, 月底.
pub fn month_days<'a>(at: Cursor<'a>, run: &[Clause]) -> Scanned<'a> {
    let is_monthly = run
        .iter()
        .any(|it| matches!(it, Clause::Every(Unit::Month | Unit::Year, _) | Clause::MonthDay(_)));
    let is_lunar = run.contains(&Clause::Lunar);
    let of_edge = |edge| match edge {
        Start => 1,
        Middle => 15,
        End => -1,
    };
    let (day, end) = match *at.rest() {
        [Lunar, ..] if !matches!(at.skip(1).token(), Month(_)) => {
            return one(Clause::Lunar, at.skip(1));
        }
        [Edge(Start), N(day @ 1..=10, 0), ..] if !at.skip(2).token().is_counted() => {
            return Some((vec![Clause::Lunar, Clause::MonthDay(day as i32)], at.skip(2)));
        }
        [N(day @ 1..=31, _), DayNumber | Mark(Unit::Day), ..]
            if !matches!(at.skip(2).token(), After | Token::Before) || is_monthly =>
        {
            (day as i32, at.skip(2))
        }
        [N(day @ 1..=31, _), And | Comma, N(1..=31, _), ..] if is_monthly => {
            (day as i32, at.skip(1))
        }
        [N(day @ 1..=30, _), ..]
            if is_lunar
                && !at.skip(1).token().is_counted()
                && !matches!(at.skip(1).token(), Slash | OClock) =>
        {
            (day as i32, at.skip(1))
        }
        [Nth(day @ 1..=31), ..] if at.is_english() && is_day_of_any_month(at, is_monthly) => {
            (day, past_of_the_month(at.skip(1)))
        }
        [Mark(Unit::Month), Edge(edge), ..] => (of_edge(edge), at.skip(2)),
        [Edge(edge), Of, Every, ..] => (of_edge(edge), at.skip(2)),
        [Edge(edge), Of, ..] if is_monthly => {
            (of_edge(edge), at.skip(2).over(&[The]).over(&[Measure(Unit::Month)]))
        }
        [Edge(edge), ..]
            if is_monthly && !at.is_english() && !(edge == Middle && at.is_japanese()) =>
        {
            (of_edge(edge), at.skip(1))
        }
        _ => return None,
    };
    // 「每月10號前」 is due on the tenth.
    let is_edge = edge_of(at, end, run).is_some()
        && (!is_monthly || run.iter().any(|it| matches!(it, Clause::MonthDay(_))));
    one(Clause::MonthDay(day), end).filter(|_| !is_edge)
}

/// The 十五 that ends 「初一、十五」, which is no hour.
pub fn further_month_day<'a>(at: Cursor<'a>, run: &[Clause]) -> Scanned<'a> {
    let N(day @ 1..=31, _) = at.token() else { return None };
    let is_listed = matches!(run.last(), Some(Clause::MonthDay(last)) if *last < day as i32)
        && matches!(at.back(1), And | Comma);
    one(Clause::MonthDay(day as i32), at.skip(1))
        .filter(|_| is_listed && at.skip(1).rest().is_empty())
}

/// A bare number in a list that ends as 「5、20號」 or 「1、4、7、10月」 does.
pub fn listed_number(at: Cursor) -> Scanned {
    let [N(number @ 1..=31, _), And | Comma, ..] = *at.rest() else { return None };
    let clause = match at
        .rest()
        .chunks(2)
        .take(MAX_LISTED)
        .find(|pair| !matches!(pair, [N(..), And | Comma]))?
    {
        [N(..), DayNumber | Mark(Unit::Day)] => Clause::MonthDay(number as i32),
        [N(..), Mark(Unit::Month)] => {
            Clause::Date(Point { month: Some(Numbered(number as i32)), ..Point::default() })
        }
        _ => return None,
    };
    one(clause, at.skip(1))
}

/// "The 2nd floor" and "the 2nd of March" are not.
fn is_day_of_any_month(at: Cursor, is_monthly: bool) -> bool {
    let next = at.skip(1);
    let is_digits = at.word().starts_with(|first: char| first.is_ascii_digit());
    let has_month = matches!(next.over(&[Of]).token(), Month(_) | Step(_));
    !has_month
        && (!next.token().is_prose() || (is_digits && (is_monthly || at.back(2) == On)))
        && (is_digits || at.back(1) == The)
}

/// Any date, as the first day, the last, or neither.
pub fn date<'a>(at: Cursor<'a>, run: &[Clause]) -> Scanned<'a> {
    if at.token() == FirstTime {
        let start = at.skip(1).over(&[Tail, On, Word]);
        return match pieces(start, None) {
            Some((date, end)) => one(Clause::First(date), end),
            None => hours::time(start.over(&[At]), run),
        };
    }
    let range_start = match run.last() {
        Some(Clause::First(first)) if matches!(at.back(1), To | Dash | Onward) => Some(*first),
        _ => None,
    };
    let (date, end) = pieces(at, range_start)?;
    match (edge_of(at, end, run), date.weekdays.filter(|days| days.len() > 1)) {
        (_, Some(days)) => Some((
            vec![Clause::Date(Point { weekdays: None, ..date }), Clause::Weekdays(days)],
            end,
        )),
        (Some(clause), None) => one(clause(date), end),
        (None, None) => one(Clause::Date(date), end),
    }
}

fn pieces(at: Cursor, range_start: Option<Point>) -> Option<(Point, Cursor)> {
    let piece = |at, pieces: Point| {
        let (piece, end) = rules::piece(at, &Before { pieces, range_start })?;
        let is_date = (piece.has_date() || piece.lunar) && !piece.has_time() && !piece.doubtful;
        let has_hours = piece.shift.is_some_and(|shift| shift.seconds != 0);
        Some((pieces.join(piece).filter(|_| is_date && !has_hours)?, end))
    };
    let longer = |(date, end): &(Point, _)| {
        let next = Cursor::over(*end, &[Possessive, Of]).over(&[The]);
        // The second 月 of 「3月9月」 starts another date, and the Tuesday of 「7月の第2火曜」 a pattern.
        piece(next, *date).filter(|(longer, _)| {
            longer != date && longer.nth.is_none() && longer.workday.is_none()
        })
    };
    let longest =
        std::iter::successors(piece(at, Point::default()), longer).take(MAX_PIECES).last();
    longest.filter(|(date, _)| date.has_date())
}

/// How the words around a date make it the first or the last day.
fn edge_of(start: Cursor, end: Cursor, run: &[Clause]) -> Option<fn(Point) -> Clause> {
    let leads = [1, 2, 3].map(|back| start.back(back));
    let lead = leads.into_iter().find(|token| !matches!(token, The | On | Lead));
    let follows_first = matches!(run.last(), Some(Clause::First(_)));
    let opens_range = matches!(end.token(), To | Dash)
        && pieces(end.skip(1).over(&[The]), Some(Point::default())).is_some();
    match (lead, end.rest()) {
        (Some(To), _) | (_, [Tail, Until, ..]) => Some(Clause::Last),
        (Some(Dash), _) if follows_first => Some(Clause::Last),
        (Some(From), _) | (_, [Onward, ..]) => Some(Clause::First),
        _ if opens_range => Some(Clause::First),
        _ => None,
    }
}
