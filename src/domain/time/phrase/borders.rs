//! The words on either side of a time: those that belong to it, and those that spoil it.

use std::ops::Range;

use super::{
    cursor::Cursor,
    point::Point,
    token::{Edge::Middle, Token::*, Unit},
};

const MAX_WORDS: usize = 3;

/// The tokens of a time with its particles and prepositions, none of them before `floor`, and
/// whether a word beside it changes its meaning. `last` is the time that ends at `end`.
pub fn widen(start: Cursor, end: Cursor, floor: usize, last: &Point) -> (Range<usize>, bool) {
    let spoilers =
        (spoiler_before(start).filter(|count| start.at >= floor + count), spoiler_after(end, last));
    let mut start = Cursor { at: start.at - spoilers.0.unwrap_or(0), ..start };
    let mut end = end.skip(spoilers.1.unwrap_or(0));
    for _ in 0..MAX_WORDS {
        start.at -= usize::from(start.at > floor && is_lead(start));
        end.at += usize::from(is_tail(end));
    }
    if start.at > floor && start.back(1) == Open && end.back(1) == Close {
        start.at -= 1;
    }
    (start.at..end.at, spoilers.0.or(spoilers.1).is_some())
}

/// Whether the token before this one belongs to the time.
fn is_lead(at: Cursor) -> bool {
    let before = Cursor { at: at.at.saturating_sub(1), ..at };
    match at.back(1) {
        // The first word of "check in at 3" and "sign in tomorrow" is not the time's.
        In | On if matches!(at.token(), At | On | In | By | DaysAway(_)) => false,
        In if matches!(at.token(), DayOfWeek(_)) => false,
        At | On | In | The | By | From | Between | For | Lead => true,
        Before | After => at.is_english(),
        To => at.is_english() && !before.is_doubtful(),
        _ => false,
    }
}

fn is_tail(at: Cursor) -> bool {
    // The に of 「明日にんじん」 and the 多 of 「明天多喝水」 start words.
    let starts_word = at.skip(1).token() == Hiragana && at.skip(1).touches();
    match at.token() {
        Tail if at.is_doubtful() && !at.is_japanese() => at.back(1) == OClock,
        Tail => !(at.is_doubtful() && starts_word),
        Possessive => !starts_word,
        Until | Once => true,
        Before | After | Within | Onward => !at.is_english(),
        Edge(Middle) => at.is_japanese() && at.skip(1).token() != Other,
        _ => false,
    }
}

/// How many tokens before the time change it: 大大後天, 下下下週, 「3、4點」, "later this week".
fn spoiler_before(at: Cursor) -> Option<usize> {
    match (at.back(2), at.back(1), at.token()) {
        (_, Further, DaysAway(3 | -3) | Step(3 | -3)) if at.touches() => Some(1),
        (_, Step(_), Step(_)) if at.touches() || at.is_english() => Some(1),
        (_, Vague, _) if at.touches() || at.is_english() => Some(1),
        (_, Later | Earlier, Step(_)) if at.is_english() => Some(1),
        (Vague, An, _) => Some(2),
        (Nth(_), And | Comma | Or, Nth(_)) | (Nth(_), And, N(..)) => Some(2),
        (N(..=31, _), Or | And | To, N(..)) => Some(2),
        (N(..), Dot | Dash | Slash | Colon, N(..)) if at.touches() => Some(2),
        (_, N(_, 1..), N(..)) if at.touches() => Some(1),
        _ => None,
    }
}

/// How many tokens after the time change it: "Friday after next", 「三點五」, "3pm UTC+8".
fn spoiler_after(at: Cursor, last: &Point) -> Option<usize> {
    let is_counted = at.skip(1).token().is_counted();
    let takes_number = last.clock.is_some() || matches!(at.back(1), Mark(Unit::Year | Unit::Month));
    match at.rest() {
        [After, Step(1), ..] | [Before, Last, ..] => Some(2),
        // 「明天幾點」 and 「明日何時」 ask about the day.
        [Vague, ..]
            if ["幾", "几", "何", "数", "數"].contains(&at.sentence.words(at.at..at.at + 1)) =>
        {
            None
        }
        [Vague, ..] => Some(1),
        [N(25.., _), OClock | Mark(Unit::Hour), ..] if at.touches() => Some(2),
        [N(..100, _), ..] if at.touches() && takes_number && !is_counted => Some(1),
        [Or, N(..=31, _), ..] | [Or | And, Nth(_), ..] => Some(2),
        [And, The, Nth(_), ..] => Some(3),
        [Measure(Unit::Week), ..] if at.is_english() && last.weekdays.is_some() => Some(1),
        _ => None,
    }
}
