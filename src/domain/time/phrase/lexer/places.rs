//! Time zones named by a place: "3pm London", "New York time", 「日本時間」.

use chrono::{Month, Weekday};

use super::Lexeme;
use crate::domain::time::{phrase::token::Token::*, zones};

/// サンフランシスコ is one lexeme a character.
const MAX_LEXEMES: usize = 8;
/// Places with a zone of their own that are far more often something else.
const EVERYDAY_WORDS: [&str; 8] =
    ["wake", "center", "reunion", "christmas", "easter", "davis", "casey", "jersey"];

/// May follow a zone without making a name of it.
const LINKS: [&str; 13] = [
    "time", "today", "tomorrow", "next", "this", "every", "on", "to", "for", "with", "and", "at",
    "about",
];

/// Replaces the lexemes of each such name with one for its zone.
pub fn mark(lexemes: Vec<Lexeme>, text: &str) -> Vec<Lexeme> {
    let mut marked: Vec<Lexeme> = Vec::with_capacity(lexemes.len());
    for lexeme in lexemes {
        let word = text.get(lexeme.span.clone()).unwrap_or_default();
        let is_suffix = ["時間", "时间"].contains(&word) || word.eq_ignore_ascii_case("time");
        let is_word = matches!(lexeme.token, Word | Plural);
        let end = lexeme.span.end;
        let name_end = if is_suffix { lexeme.span.start } else { end };
        marked.push(lexeme);
        let earliest = marked.len().saturating_sub(if is_word { 3 } else { MAX_LEXEMES + 1 });
        let found = (earliest..marked.len()).filter(|_| is_suffix || is_word).find_map(|at| {
            let before = at.checked_sub(1).and_then(|at| marked.get(at)).map(|lexeme| lexeme.token);
            let follows_clock =
                matches!(before, Some(Meridiem(_) | Hour(_) | OClock | N(0..60, 2)));
            let start = marked.get(at)?.span.start;
            let is_zone = is_suffix || (follows_clock && !opens_a_name(text.get(end..)?));
            let name = text.get(start..name_end).filter(|_| is_zone)?;
            let is_everyday =
                EVERYDAY_WORDS.iter().any(|word| word.eq_ignore_ascii_case(name.trim()));
            Some((at, start, zones::find(name).filter(|_| !is_everyday)?))
        });
        if let Some((at, start, zone)) = found {
            marked.truncate(at);
            marked.push(Lexeme { token: Zone(zone), span: start..end, doubtful: false });
        }
    }
    marked
}

/// Whether the place belongs to the word after it, as in "7pm Tokyo Sushi" and "9am Paris tickets".
fn opens_a_name(after: &str) -> bool {
    let word = after.strip_prefix(' ').and_then(|rest| rest.split([' ', ',', '.']).next());
    word.is_some_and(|word| {
        let is_date = word.parse::<Weekday>().is_ok() || word.parse::<Month>().is_ok();
        let is_link = LINKS.iter().any(|link| link.eq_ignore_ascii_case(word));
        word.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_date && !is_link
    })
}
