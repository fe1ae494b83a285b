//! What kind of thing a character is, and where a text may be cut.

use std::ops::Range;

use icu_segmenter::{WordSegmenter, options::WordBreakInvariantOptions};
use unicode_normalization::UnicodeNormalization;

const QUOTES: [(char, char); 6] =
    [('「', '」'), ('『', '』'), ('《', '》'), ('〈', '〉'), ('“', '”'), ('"', '"')];
const INVISIBLE: [char; 5] = ['\u{200b}', '\u{200c}', '\u{2060}', '\u{feff}', '\u{ad}'];
const NARROW_SPACES: [char; 3] = ['\u{a0}', '\u{2009}', '\u{202f}'];
const TICKS: [char; 4] = ['✅', '✓', '✔', '☑'];

/// The text without what a keyboard or a paste slips in unseen.
pub fn visible(text: &str) -> Vec<char> {
    let letters: Vec<char> = text.trim().chars().filter(|it| !INVISIBLE.contains(it)).collect();
    let is_digit = |at: Option<usize>| letters.get(at?).filter(|it| it.is_numeric());
    let groups_digits = |at: usize| is_digit(at.checked_sub(1)).and(is_digit(Some(at + 1)));
    let is_kept = |(at, letter): &(usize, &char)| {
        !NARROW_SPACES.contains(letter) || groups_digits(*at).is_none()
    };
    letters.iter().enumerate().filter(is_kept).map(|(_, letter)| *letter).collect()
}

/// Folds case and width, one character for one, so that places in the text are kept.
pub fn fold(letter: char) -> char {
    match letter {
        '’' => '\'',
        '\n' => '\n',
        _ if letter.is_whitespace() => ' ',
        _ if letter.is_ascii() => letter.to_ascii_lowercase(),
        _ => {
            let mut folded = std::iter::once(letter).nfkc().flat_map(char::to_lowercase);
            folded.next().filter(|_| folded.next().is_none()).unwrap_or(letter)
        }
    }
}

/// A space, an emoji or punctuation that changes no meaning. A question mark and a tick do.
pub fn is_soft(key: char) -> bool {
    let is_emoji = matches!(key, '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{fe0f}' | '\u{200d}');
    " \n,、:;。.!~〜…・•—–".contains(key)
        || (is_emoji && !TICKS.contains(&key) && !"✕✖".contains(key))
}

pub fn is_quote(letter: char) -> bool {
    QUOTES.iter().any(|(open, close)| [*open, *close].contains(&letter))
}

/// Each quotation, with its marks.
pub fn quotations(keys: &[char]) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), None);
    for (at, key) in keys.iter().enumerate() {
        match open {
            Some((start, close)) if close == key => {
                found.push(start..at + 1);
                open = None;
            }
            Some(_) => {}
            None => open = QUOTES.iter().find(|(mark, _)| mark == key).map(|(_, end)| (at, end)),
        }
    }
    found
}

/// Whether a cut before `at` would fall inside a Latin word or a number.
pub fn is_inside_token(keys: &[char], at: usize) -> bool {
    let (left, right) = keys.split_at_checked(at).unwrap_or_default();
    let is_letter = |key: &char| key.is_alphabetic() && *key < '\u{250}';
    let both = |a, b, is: &dyn Fn(&char) -> bool| is(a) && is(b);
    let splits = |joiners: &str, is: &dyn Fn(&char) -> bool| match (left, right) {
        ([.., a], [b, ..]) if both(a, b, is) => true,
        ([.., a, joiner], [b, ..]) if joiners.contains(*joiner) && both(a, b, is) => true,
        ([.., a], [joiner, b, ..]) => joiners.contains(*joiner) && both(a, b, is),
        _ => false,
    };
    let is_possessive = matches!(right, ['\'', 's', ..]);
    (splits("-'", &is_letter) && !is_possessive) || splits(".,:/", &char::is_ascii_digit)
}

/// The places between words by ICU's dictionary, which knows that 加藤 and 在庫 are one word each.
pub fn word_edges(keys: &[char]) -> Vec<usize> {
    let text = String::from_iter(keys);
    let segmenter = WordSegmenter::new_dictionary(WordBreakInvariantOptions::default());
    let offsets: Vec<usize> = text.char_indices().map(|(offset, _)| offset).collect();
    segmenter.segment_str(&text).map(|edge| offsets.partition_point(|at| *at < edge)).collect()
}
