//! Numbers in digits, Chinese characters and English words.

use std::{collections::HashMap, sync::LazyLock};

use super::run;
use crate::domain::time::phrase::token::Token::{self, N, Nth, Other};

const CARDINALS: &str = "zero one two three four five six seven eight nine ten eleven twelve \
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty \
    seventy eighty ninety";
const ORDINALS: &str = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth \
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth \
    twentieth thirtieth";
static NUMBER_WORDS: LazyLock<HashMap<Vec<char>, Token>> = LazyLock::new(|| {
    let numbered = |list: &'static str| {
        let values = (0..=20).chain((30..=90).step_by(10));
        list.split(' ').map(|word| Vec::from_iter(word.chars())).zip(values)
    };
    let cardinals = numbered(CARDINALS).map(|(word, value)| (word, N(value, 0)));
    cardinals.chain(numbered(ORDINALS).map(|(word, value)| (word, Nth(value as i32)))).collect()
});
/// A date with no separators is the longest number that can be a time.
const MAX_DIGITS: usize = 8;

/// The number that `text` starts with, and its length.
pub fn scan(text: &[char]) -> Option<(Token, usize)> {
    match text {
        ['第', rest @ ..] => match digits(rest).or_else(|| characters(rest))? {
            (N(value @ 1..=366, _), length) => Some((Nth(value as i32), length + 1)),
            (_, length) => Some((Other, length + 1)),
        },
        _ => digits(text).or_else(|| characters(text)).or_else(|| words(text)),
    }
}

fn digits(text: &[char]) -> Option<(Token, usize)> {
    let length = Some(run(text, |letter| letter.is_ascii_digit())).filter(|length| *length > 0)?;
    if length > MAX_DIGITS {
        return Some((Other, length));
    }
    let (number, rest) = text.split_at(length);
    let value =
        number.iter().filter_map(|digit| digit.to_digit(10)).fold(0, |sum, digit| sum * 10 + digit);
    let suffix = rest.get(..run(rest, |letter| letter.is_ascii_alphabetic()))?;
    Some(match suffix {
        ['s', 't'] | ['n' | 'r', 'd'] | ['t', 'h'] if (1..=366).contains(&value) => {
            (Nth(value as i32), length + 2)
        }
        _ => (N(value, length as u8), length),
    })
}

/// Reads both 二十五 and 二〇二七.
fn characters(text: &[char]) -> Option<(Token, usize)> {
    let worth = |letter: char| match letter {
        '〇' => Some(0),
        '兩' => Some(2),
        '廿' => Some(20),
        '卅' => Some(30),
        '百' => Some(100),
        '千' => Some(1000),
        _ => "零一二三四五六七八九十".chars().position(|digit| digit == letter).map(|at| at as u32),
    };
    let values: Vec<u32> = text.iter().map_while(|letter| worth(*letter)).collect();
    if values.len() > MAX_DIGITS {
        return Some((Other, values.len()));
    }
    let (mut total, mut pending) = (0_u32, 0_u32);
    for value in &values {
        (total, pending) = match value {
            0..=9 => (total, pending * 10 + value),
            _ => (total.saturating_add(pending.max(1).saturating_mul(*value)), 0),
        };
    }
    let width = if *values.first()? == 0 { values.len() as u8 } else { 0 };
    Some((N(total.saturating_add(pending), width), values.len()))
}

fn words(text: &[char]) -> Option<(Token, usize)> {
    let (first, length) = below_hundred(text)?;
    let number_at = |at: usize| match below_hundred(text.get(at..)?)? {
        (N(value, _), length) => Some((value, at + length)),
        _ => None,
    };
    let after = |word: &str, at: usize| {
        word.chars().eq(text.iter().skip(at).take(word.len()).copied()).then_some(at + word.len())
    };
    let year = match first {
        N(2, _) => after(" thousand", length).map(|end| {
            let rest = after(" and ", end).or_else(|| after(" ", end)).and_then(number_at);
            rest.map_or((2000, end), |(value, end)| (2000 + value, end))
        }),
        N(century @ (19 | 20), _) => (after(" ", length).and_then(number_at))
            .filter(|(value, _)| *value >= 10)
            .map(|(value, end)| (century * 100 + value, end)),
        _ => None,
    };
    Some(year.map_or((first, length), |(year, end)| (N(year, 0), end)))
}

fn below_hundred(text: &[char]) -> Option<(Token, usize)> {
    let (first, length) = word(text)?;
    let ones = match text.get(length..) {
        Some([' ' | '-', rest @ ..]) => word(rest),
        _ => None,
    };
    Some(match (first, ones) {
        (N(tens @ 20.., _), Some((N(ones @ 1..=9, _), more))) => {
            (N(tens + ones, 0), length + 1 + more)
        }
        (N(tens @ 20.., _), Some((Nth(ones @ 1..=9), more))) => {
            (Nth(tens as i32 + ones), length + 1 + more)
        }
        _ => (first, length),
    })
}

fn word(text: &[char]) -> Option<(Token, usize)> {
    let word = text.get(..run(text, |letter| letter.is_ascii_alphabetic()))?;
    Some((*NUMBER_WORDS.get(word)?, word.len()))
}
