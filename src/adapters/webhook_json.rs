//! The two things that a webhook's JSON needs and `serde_json` has no switch for.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};

/// How deeply arrays and objects nest. Brackets inside strings do not count.
pub fn depth(json: &str) -> usize {
    let (mut depth, mut deepest, mut in_string) = (0usize, 0, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => drop(bytes.next()),
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// Replaces each escape of half a surrogate pair, which no Rust string can hold, with U+FFFD.
/// A phone makes one when it cuts text in the middle of an emoji.
pub fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    // Escaped backslashes and whole pairs are matched first only to step over them.
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        let high = r"\\u[dD][89abAB][[:xdigit:]]{2}";
        let low = r"\\u[dD][c-fC-F][[:xdigit:]]{2}";
        Regex::new(&format!(r"(\\\\|{high}{low})|{high}|{low}")).expect("the pattern is valid")
    });
    // The first webhook after a cold start need not wait for the pattern to be compiled.
    if !json.contains(r"\u") {
        return json.into();
    }
    ESCAPE.replace_all(json, |found: &Captures| {
        found.get(1).map_or("\u{fffd}", |sound| sound.as_str()).to_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_ignores_what_is_inside_strings() {
        assert_eq!(depth(r#"{"a":"[[\"[[\\","b":[[],[]]}"#), 3);
    }

    #[test]
    fn only_unpaired_halves_are_replaced() {
        let json = r#""\ud83e \uD83E\uDD28 \udd28 \\ud83e \ud83e\ud83e\udd28 \\\ud83e""#;

        let text: String = serde_json::from_str(&without_lone_surrogates(json)).unwrap();

        assert_eq!(text, "\u{fffd} 🤨 \u{fffd} \\ud83e \u{fffd}🤨 \\\u{fffd}");
    }
}
