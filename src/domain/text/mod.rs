//! Measures and cuts text as LINE and Notion do: in UTF-16 units, on grapheme boundaries.

pub mod language;
pub mod links;
pub mod traditional;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// The commas of English, Chinese and Japanese.
pub const LIST_SEPARATORS: [char; 3] = [',', '，', '、'];

pub fn utf16_len(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// Folds width and case, so that `ＡＢＣ` and `abc` compare equal.
pub fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// Folded, trimmed, and without curly apostrophes and Markdown's stars, for matching by pattern.
pub fn normalise(text: &str) -> String {
    fold(text.trim()).replace('’', "'").replace('*', "")
}

/// Compiles a pattern that stands in the source, where a test would find a mistake in it.
pub fn fixed_pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// PostgreSQL cannot store NUL in text, and nobody means to type one.
pub fn without_nul(text: &str) -> String {
    text.replace('\0', "")
}

/// The text itself if it fits in `limit` units, or else its start and an ellipsis.
pub fn shorten(text: &str, limit: usize) -> String {
    if utf16_len(text) <= limit {
        return text.to_owned();
    }
    let (head, _) = split_within(text, limit.saturating_sub(1));
    format!("{}…", head.trim_end())
}

/// Like [`shorten`], with every run of white space made one space.
pub fn one_line(text: &str, limit: usize) -> String {
    shorten(&text.split_whitespace().collect::<Vec<_>>().join(" "), limit)
}

/// Cuts `text` into pieces of at most `limit` units that join to the original, after a line
/// break where one is near.
pub fn split(text: &str, limit: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        // Two units hold any character, so every pass makes progress.
        let (mut head, mut tail) = split_within(rest, limit.max(2));
        let late_break = head.rfind('\n').filter(|at| *at >= head.len() / 2);
        if let Some(at) = late_break.filter(|_| !tail.is_empty()) {
            (head, tail) = rest.split_at(at + 1);
        }
        pieces.push(head);
        rest = tail;
    }
    pieces
}

/// Splits after the longest run of whole graphemes that fits. A first grapheme that is itself
/// too long (a letter under thousands of accents) is cut between characters.
fn split_within(text: &str, limit: usize) -> (&str, &str) {
    let mut units = 0;
    let overflow = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > limit
    });
    let Some((cut, first_excess)) = overflow else {
        return (text, "");
    };
    let (window, _) = text.split_at(cut + first_excess.len_utf8());
    let boundary = window.grapheme_indices(true).map(|(at, _)| at).next_back();
    text.split_at(boundary.filter(|at| *at > 0).unwrap_or(cut))
}

/// Without the spans, each a start and a length in UTF-16 units, as channels mark mentions.
pub fn without_spans(text: &str, spans: &[(u64, u64)]) -> String {
    let mut unit = 0;
    let is_kept = |character: &char| {
        let at = unit;
        unit += character.len_utf16() as u64;
        !spans
            .iter()
            .any(|(start, length)| at.checked_sub(*start).is_some_and(|into| into < *length))
    };
    text.chars().filter(is_kept).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_family_emoji_is_never_cut() {
        assert_eq!(split("ab👨‍👩‍👧c", 9), ["ab", "👨‍👩‍👧c"]);
        assert_eq!(shorten("ab👨‍👩‍👧c", 9), "ab…");
    }

    #[test]
    fn a_near_line_break_is_preferred() {
        assert_eq!(split("one two\nthree", 10), ["one two\n", "three"]);
    }

    proptest! {
        #[test]
        fn pieces_fit_and_lose_nothing(text in "[a🍎祕\u{301}\u{200d}\n]{0,200}", limit in 2usize..40) {
            let pieces = split(&text, limit);
            prop_assert!(pieces.iter().all(|piece| (1..=limit).contains(&utf16_len(piece))));
            prop_assert_eq!(pieces.concat(), text);
        }
    }
}
