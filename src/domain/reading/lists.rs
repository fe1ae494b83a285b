//! Whether words name a list, or things that are on one.

use std::{cmp::Reverse, ops::Range};

use itertools::Itertools;

use super::{
    grammar::{Class, Form, Words},
    words_of,
};
use crate::domain::{
    chat::wording::Calendar,
    record::{Record, list::ListName},
    search,
};

/// An item is known by its opening.
const MAX_LETTERS: usize = 100;

pub fn is_shopping(list: &ListName, calendar: Calendar) -> bool {
    usual_kind(&words_of(list.as_str(), calendar)) == Some("shopping")
}

/// A task such as "buy eggs" belongs on the shopping list without having been put there.
pub fn is_to_buy(task: &Record, calendar: Calendar) -> bool {
    words_of(task.content.as_str(), calendar).head(MAX_LETTERS).is(Form::ToBuy)
}

/// The known list that is meant: of the same name, of one that holds it, or of the same usual kind.
pub fn same_list<'a>(
    name: &ListName,
    known: impl Iterator<Item = &'a ListName>,
    calendar: Calendar,
) -> Option<&'a ListName> {
    let bare = |name: &ListName| bare_name(&words_of(name.as_str(), calendar));
    let said = bare(name);
    let distance = |own: &ListName| {
        let own = bare(own);
        let is_of_same_kind = usual_kind(&said).is_some() && usual_kind(&said) == usual_kind(&own);
        match () {
            () if own.key() == said.key() => Some(0),
            () if own.key().contains(&said.key()) => Some(1),
            // 「沖繩行李」 is not the 「行李」 of the last trip.
            () => (is_of_same_kind && said.whole(Class::UsualList).is_some()).then_some(2),
        }
    };
    known
        .dedup()
        .filter_map(|own| Some((distance(own)?, own)))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, own)| own)
}

/// Without "my", "the" and the word for a list.
pub(super) fn bare_name(name: &Words) -> Words {
    let bare = name.trim(&[Class::ListTie]).trim_end(&[Class::ListWord, Class::ListTie]);
    if bare.is_blank() { name.clone() } else { bare }
}

fn usual_kind(name: &Words) -> Option<&'static str> {
    name.entries(Class::UsualList).next_back().map(|entry| entry.value())
}

pub fn is_same_item(one: &Record, other: &Record, calendar: Calendar) -> bool {
    let terms = |item: &Record| {
        let key = words_of(item.content.as_str(), calendar).key();
        if key.is_ascii() {
            search::query_terms(&key).join(" ") + &key.replace(|it: char| !it.is_ascii_digit(), "")
        } else {
            key
        }
    };
    let own = terms(one);
    one.content == other.content || (!own.is_empty() && own == terms(other))
}

/// The items that the words name in full, and whether they say nothing else. The longest name
/// counts, so 「豆漿牛奶」 is not also 牛奶. Of two lists with the same item, `preferred` has it.
pub fn named_items(
    text: &str,
    items: &[Record],
    preferred: Option<&ListName>,
    calendar: Calendar,
) -> (Vec<Record>, bool) {
    let mut words = words_of(text, calendar);
    let keyed = items
        .iter()
        .map(|item| (words_of(item.content.as_str(), calendar).head(MAX_LETTERS), item));
    let keyed =
        keyed.sorted_by_key(|(key, item)| (Reverse(key.len()), item.list.as_ref() != preferred));
    let mut named = Vec::new();
    for (key, item) in keyed {
        if let Some(place) = place_of(&key, &words) {
            words = words.blanked([place]);
            named.push(item.clone());
        }
    }
    (named, words.is_only(&[Class::Filler, Class::AndItem, Class::ListTie]))
}

fn place_of(item: &Words, words: &Words) -> Option<Range<usize>> {
    let starts =
        words.keys().windows(item.len().max(1)).positions(|letters| letters == item.keys());
    starts
        .map(|start| start..start + item.len())
        .find(|place| words.is_cut(place.start) && words.is_cut(place.end))
}
