//! The #tags in a message.

use std::ops::Range;

use super::{Intent, message::Message};
use crate::domain::reading::grammar::Words;

/// Applies `rule` to the message without its tags, and gives the tags to what it drafts.
pub fn around(message: &Message, rule: impl FnOnce(&Message) -> Option<Intent>) -> Option<Intent> {
    let places = places(&message.whole);
    let rest = message.whole.cut(places.iter().cloned());
    if places.is_empty() || rest.is_blank() {
        return rule(message);
    }
    let name = |place: &Range<usize>| message.whole.slice(place.start + 1..place.end).trimmed();
    let tags: Vec<String> = places.iter().map(|place| name(place).typed()).collect();
    Some(rule(&message.part(&rest))?.each_draft(|draft| draft.tags.extend_from_slice(&tags)))
}

/// "C#", "#12" and the end of a link are no tags.
fn places(words: &Words) -> Vec<Range<usize>> {
    let (mut places, mut start): (Vec<Range<usize>>, _) = (Vec::new(), 0);
    for chunk in words.keys().split(|key| key.is_whitespace()) {
        let mut parts = chunk.split(|key| *key == '#');
        let before = parts.next().unwrap_or_default();
        let may_be_tagged =
            !before.contains(&'/') && !before.last().is_some_and(char::is_ascii_alphanumeric);
        let mut at = start + before.len();
        for name in parts {
            if may_be_tagged && name.first().is_some_and(|first| first.is_alphabetic()) {
                places.push(at..at + 1 + name.len());
            }
            at += 1 + name.len();
        }
        start += chunk.len() + 1;
    }
    places
}
