//! Times as people type them, in Chinese, Japanese and English.
//!
//! The `lexer` turns the `vocabulary` of every language into shared tokens, the `rules` read
//! pieces from them, the `parser` joins the pieces, and `resolve` places them on the calendar.

mod amend;
mod borders;
mod cursor;
mod holiday;
mod iso;
mod lexer;
mod parser;
mod point;
mod resolve;
mod rules;
#[cfg(test)]
mod tests;
mod timing;
mod token;
mod vocabulary;

use std::ops::Range;

pub use amend::amend;
pub use point::Length;
pub use timing::{Context, Leaning, Mention, Timing, Unread};

use self::{
    cursor::{Scope, Sentence},
    parser::{Expression, parse},
    resolve::{Fault, resolve},
    token::Token,
};
use crate::domain::text::one_line;

const MAX_QUOTE: usize = 60;

/// Every time in a sentence, in order.
pub fn find(text: &str, context: Context) -> Vec<Mention> {
    let sentence = Sentence::new(text, Scope::Sentence, context);
    // One word can hold the end of one time and the start of the next, and goes to the first.
    let mut passed = 0;
    let mut span = |place: &Range<usize>| {
        let Range { start, end } = sentence.span(place.clone());
        let own = start.max(passed)..end.max(passed);
        passed = own.end;
        own
    };
    let mention = |expression: &Expression| Mention {
        spans: expression.places.iter().map(&mut span).collect(),
        reading: reading_of(expression, &sentence, context),
    };
    parse(&sentence).iter().map(mention).collect()
}

/// Reads a phrase that is a time and nothing else, in words or in ISO 8601.
pub fn read(phrase: &str, context: Context) -> Result<Timing, Unread> {
    if let Some(reading) = iso::read(phrase, context.zone) {
        return Ok(reading);
    }
    let sentence = Sentence::new(phrase, Scope::Phrase, context);
    reading_of(&only_expression(&sentence)?, &sentence, context)
}

/// Reads a phrase that is a length of time and nothing else: 「一個半小時」, "2 weeks".
pub fn length(phrase: &str, context: Context) -> Option<Length> {
    let sentence = Sentence::new(phrase, Scope::Phrase, context);
    let (length, _, end) = rules::length(sentence.start())?;
    end.rest().is_empty().then_some(length)
}

/// The one time that makes up the whole of `sentence`.
fn only_expression(sentence: &Sentence) -> Result<Expression, Unread> {
    use Token::*;
    let mut expressions = parse(sentence).into_iter();
    let expression = expressions.next().ok_or(Unread::Nothing)?;
    if expressions.next().is_some() && !expression.start.unclear {
        return Err(Unread::Several);
    }
    let tokens = sentence.start().rest().iter().enumerate();
    let mut left_over = tokens.filter_map(|(at, token)| {
        let is_read = expression.places.iter().any(|place| place.contains(&at));
        let is_idle = matches!(token, Stop | Dot | Comma | Open | Close | To | Taking);
        (!is_read && !is_idle).then_some(at)
    });
    match left_over.next() {
        Some(first) => {
            Err(partly(sentence.words(first..left_over.next_back().unwrap_or(first) + 1)))
        }
        None => Ok(expression),
    }
}

fn reading_of(
    expression: &Expression,
    sentence: &Sentence,
    context: Context,
) -> Result<Timing, Unread> {
    resolve(expression.start, expression.end, context).map_err(|fault| match fault {
        Fault::Impossible => Unread::Impossible,
        Fault::Several => Unread::Several,
        Fault::Unclear => {
            let words = expression.places.iter().map(|place| sentence.words(place.clone()));
            partly(&words.collect::<Vec<_>>().join(" "))
        }
    })
}

fn partly(words: &str) -> Unread {
    Unread::Partly(one_line(words, MAX_QUOTE))
}
