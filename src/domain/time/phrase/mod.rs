//! Times as people type them, in Chinese, Japanese and English.
//!
//! The `lexer` turns the `vocabulary` of every language into shared tokens, the `rules` read
//! pieces from them, the `parser` joins the pieces, and `resolve` places them on the calendar.
//! Repeats are taken out first, by `routine`.

mod amend;
mod borders;
mod cursor;
mod iso;
mod lexer;
mod parser;
mod point;
mod resolve;
mod routine;
mod rules;
#[cfg(test)]
mod tests;
mod timing;
mod token;
mod vocabulary;

use std::{collections::HashSet, ops::Range};

pub use amend::{amend, first_day, may_be_pattern, reshape, weekdays};
pub use point::Length;
pub use resolve::Existing;
pub use timing::{Context, Leaning, Mention, Timing, Unread};

use self::{
    cursor::{Scope, Sentence},
    parser::{Expression, parse},
    resolve::{Fault, resolve, resolve_routine},
    routine::Routine,
    token::Token,
};
use crate::domain::text::one_line;

const MAX_QUOTE: usize = 60;

/// Every time in a sentence, in order.
pub fn find(text: &str, context: Context) -> Vec<Mention> {
    let mut sentence = Sentence::new(text, Scope::Sentence, context);
    let mut found = Vec::new();
    for routine in routine::find(&sentence) {
        routine.places.iter().for_each(|place| sentence.pass_over(place.clone()));
        found.push((reading_of_routine(&routine, None, &sentence, context), routine.places));
    }
    let single = |it: Expression| (reading_of(&it, &sentence, context), it.places);
    found.extend(parse(&sentence).into_iter().map(single));
    found.sort_by_key(|(_, places)| places.first().map(|place| place.start));

    // One word can hold the end of one time and the start of the next, and goes to the first.
    let ends = HashSet::<usize>::from_iter(
        found.iter().flat_map(|(_, places)| places).map(|place| place.end),
    );
    let span = |place: &Range<usize>| {
        let Range { start, end } = sentence.span(place.clone());
        let is_shared = ends.contains(&place.start);
        let passed = if is_shared {
            sentence.span(place.start.saturating_sub(1)..place.start).end
        } else {
            0
        };
        start.max(passed)..end.max(passed)
    };
    let mention = |(reading, places): &(Result<Timing, Unread>, Vec<Range<usize>>)| Mention {
        spans: places.iter().map(span).collect(),
        reading: reading.clone(),
    };
    found.iter().map(mention).collect()
}

/// Reads a phrase that is a time and nothing else, in words or in ISO 8601.
pub fn read(phrase: &str, context: Context) -> Result<Timing, Unread> {
    if let Some(reading) = iso::read(phrase, context.zone) {
        return Ok(reading);
    }
    let sentence = Sentence::new(phrase, Scope::Phrase, context);
    match only_routine(&sentence)? {
        Some(routine) => reading_of_routine(&routine, None, &sentence, context),
        None => reading_of(&only_expression(&sentence)?, &sentence, context),
    }
}

/// Reads a phrase that is a length of time and nothing else: 「一個半小時」, "2 weeks".
pub fn length(phrase: &str, context: Context) -> Option<Length> {
    let sentence = Sentence::new(phrase, Scope::Phrase, context);
    let (length, _, end) = rules::length(sentence.start())?;
    end.rest().is_empty().then_some(length)
}

/// The one time that makes up the whole of `sentence`.
fn only_expression(sentence: &Sentence) -> Result<Expression, Unread> {
    let mut expressions = parse(sentence).into_iter();
    let expression = expressions.next().ok_or(Unread::Nothing)?;
    if expressions.next().is_some() && !expression.start.unclear {
        return Err(Unread::Several);
    }
    ensure_all_read(&expression.places, sentence).map(|()| expression)
}

/// Likewise the one repeat, if there is any.
fn only_routine(sentence: &Sentence) -> Result<Option<Routine>, Unread> {
    let mut routines = routine::find(sentence).into_iter();
    match (routines.next(), routines.next()) {
        (Some(routine), None) => ensure_all_read(&routine.places, sentence).map(|()| Some(routine)),
        (Some(_), Some(_)) => Err(Unread::Several),
        (None, _) => Ok(None),
    }
}

fn ensure_all_read(places: &[Range<usize>], sentence: &Sentence) -> Result<(), Unread> {
    use Token::*;
    let tokens = sentence.start().rest().iter().enumerate();
    let mut left_over = tokens.filter_map(|(at, token)| {
        let is_read = places.iter().any(|place| place.contains(&at));
        let is_idle = matches!(token, Stop | Dot | Comma | Open | Close | To | Taking | Until);
        (!is_read && !is_idle).then_some(at)
    });
    match left_over.next() {
        Some(first) => {
            Err(partly(sentence.words(first..left_over.next_back().unwrap_or(first) + 1)))
        }
        None => Ok(()),
    }
}

fn reading_of(
    expression: &Expression,
    sentence: &Sentence,
    context: Context,
) -> Result<Timing, Unread> {
    resolve(expression.start, expression.end, context)
        .map_err(|fault| unread(fault, &expression.places, sentence))
}

fn reading_of_routine(
    routine: &Routine,
    existing: Option<Existing>,
    sentence: &Sentence,
    context: Context,
) -> Result<Timing, Unread> {
    resolve_routine(routine, existing, context)
        .map_err(|fault| unread(fault, &routine.places, sentence))
}

fn unread(fault: Fault, places: &[Range<usize>], sentence: &Sentence) -> Unread {
    match fault {
        Fault::Impossible => Unread::Impossible,
        Fault::Several => Unread::Several,
        Fault::Unclear => {
            let words = places.iter().map(|place| sentence.words(place.clone()));
            partly(&words.collect::<Vec<_>>().join(" "))
        }
    }
}

fn partly(words: &str) -> Unread {
    Unread::Partly(one_line(words, MAX_QUOTE))
}
