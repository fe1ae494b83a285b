//! Finds words, numbers and days in a text, whatever their case, width or thousands separators.

use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate};
use regex::Regex;
use rust_decimal::Decimal;

use crate::domain::text::{fixed_pattern, fold};

static NUMBER: LazyLock<Regex> = LazyLock::new(|| fixed_pattern(r"[0-9]+(?:\.[0-9]+)?"));

pub fn contains(text: &str, part: &str) -> bool {
    comparable(text).contains(&comparable(part))
}

/// Like [`contains`], but a number must be all of a number in the text: 120 is not in 1,200.
pub fn mentions(text: &str, part: &str) -> bool {
    let (text, part) = (comparable(text), comparable(part));
    if NUMBER.find(&part).is_none_or(|number| number.as_str() != part) {
        return text.contains(&part);
    }
    let value = |digits: &str| Decimal::from_str_exact(digits).ok();
    let wanted = value(&part);
    let mut numbers = NUMBER.find_iter(&text).map(|number| number.as_str());
    numbers.any(|number| number == part || (wanted.is_some() && value(number) == wanted))
}

/// Whether the text names the month and day, as in 3/5, 03-05, 3月5日, Mar 5 or 5th March.
pub fn shows_day(text: &str, date: NaiveDate) -> bool {
    let (month, day) = (date.month(), date.day());
    let name = date.format("%b").to_string().to_lowercase();
    let spellings = [
        format!("0?{month}[-/月]0?{day}"),
        format!(r"{name}[a-z]*\.? 0?{day}"),
        format!("0?{day}(?:st|nd|rd|th)? {name}"),
    ];
    let apart_from_digits = format!("(?:^|[^0-9])(?:{})(?:$|[^0-9])", spellings.join("|"));
    fixed_pattern(&apart_from_digits).is_match(&comparable(text))
}

pub fn comparable(text: &str) -> String {
    let folded = fold(text);
    let mut pieces = folded.split(',');
    let mut joined = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_separator = joined.ends_with(|last: char| last.is_ascii_digit())
            && piece.bytes().take_while(u8::is_ascii_digit).count() >= 3;
        if !is_separator {
            joined.push(',');
        }
        joined.push_str(piece);
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_mentioned_only_as_a_whole() {
        for (text, part, expected) in [
            ("NT$1,200", "1200", true),
            ("1200円", "1,200", true),
            ("１，２００", "1200", true),
            ("$14.50.", "14.5", true),
            ("3,45", "45", true),
            ("NT$1,200", "120", false),
            ("NT$1,200", "200", false),
            ("$14.50", "14", false),
            ("Gate 123A", "23a", true),
        ] {
            assert_eq!(mentions(text, part), expected, "{part} in {text}");
        }
    }

    #[test]
    fn a_day_is_found_in_its_usual_spellings() {
        let day = "2031-03-05".parse().unwrap();
        for text in ["3/5 (Wed)", "2031-03-05", "3月5日", "Mar. 5", "March 5th", "on 5th March"] {
            assert!(shows_day(text, day), "{text}");
        }
        for text in ["3/15", "13/5", "3/50", "15 March", "May 5", "3:05"] {
            assert!(!shows_day(text, day), "{text}");
        }
    }
}
