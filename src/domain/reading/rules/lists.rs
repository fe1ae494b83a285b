//! Putting things on a list, ticking them off and seeing what is left.

use super::{FirstTry, Intent, message::Message};
use crate::domain::{
    chat::wording::say,
    reading::{
        grammar::{Class, Form, Match, Slot, Words},
        lists::bare_name,
    },
    record::{
        RecordKind,
        list::{ListName, ListRef},
        operation::{Action, Draft, Operation, Query, Target},
    },
    time::phrase::{Leaning, Timing},
};

/// More than this is a sentence, and no name.
const MAX_NAME_WEIGHT: usize = 10;
const MAX_ITEM_WEIGHT: usize = 16;

/// What is about a list whatever the notebook holds.
pub fn read(message: &Message) -> Option<Intent> {
    let (operation, list) = request(message)?;
    matches!(list, ListRef::Named(_)).then(|| Intent::guess(operation))
}

/// What is about a list only if there is such a list, or such an item. `otherwise` is what the
/// message means without one.
pub fn first_try(message: &Message, otherwise: Option<&Intent>) -> Option<FirstTry> {
    let is_evident = otherwise.is_some_and(|it| {
        it.is_sure()
            && !matches!(
                it.operation,
                Operation::Query(Query::OpenTasks) | Operation::Change(..) | Operation::Either(..)
            )
    });
    let is_slight =
        otherwise.is_none_or(|it| it.only_keeps_words() && it.operation.choices().count() == 1);
    let of_known = || request(message).filter(|(_, list)| !matches!(list, ListRef::Named(_)));
    let by_name_alone = || {
        let name = Some(&message.words)
            .filter(|it| is_slight && it.weight() <= MAX_NAME_WEIGHT / 2 && it.len() > 1)?;
        Some(Operation::Query(Query::List(ListRef::Known(ListName::parse(&name.typed())?))))
    };
    let is_command =
        otherwise.is_some_and(|it| it.is_sure() && matches!(it.operation, Operation::Change(..)));
    // A sure command finds one item by its name, as it does any record.
    let names_one =
        is_command && !message.words.has(Class::AndItem) && !message.words.has(Class::ListWord);
    let operation = ticking(message)
        .filter(|_| !names_one)
        .or_else(|| Some(of_known().filter(|_| !is_command)?.0))
        .or_else(by_name_alone);
    operation.filter(|_| !is_evident).map(|operation| FirstTry { operation, is_command: false })
}

/// Any words can be the name of a list to show, so those that say more come first.
fn request(message: &Message) -> Option<(Operation, ListRef)> {
    let shown = showing(message);
    let is_named = shown.as_ref().is_some_and(|(_, list)| !matches!(list, ListRef::Known(_)));
    if is_named { shown } else { adding(message).or(shown) }
}

fn showing(message: &Message) -> Option<(Operation, ListRef)> {
    let found = message.words.read_as(Form::ListShow)?;
    let list = list(&found, false)?;
    // 「顧客リストを確認」 and 「把醬油加到購物清單」 show a list only if there is one of that name.
    let bare = bare_name(&found.words(Slot::Name));
    let is_evident = bare.whole(Class::UsualList).is_some()
        || (found.is_sure
            && bare.weight() <= MAX_NAME_WEIGHT / 2
            && !bare.has(Class::ListWord)
            && message.words.has(Class::ListWord));
    let list = match list {
        ListRef::Named(name) if !is_evident && found.value != "shopping" => ListRef::Known(name),
        other => other,
    };
    Some((Operation::Query(Query::List(list.clone())), list))
}

fn adding(message: &Message) -> Option<(Operation, ListRef)> {
    let found = message.words.read_as(Form::ListAdd).filter(|_| !message.is_marked_question)?;
    let text = found.words(Slot::Text);
    let items = items(&text);
    let has_time = message
        .part(&text)
        .timed(Leaning::Future)
        .timing()
        .is_some_and(|it| it.names_day || it.has_clock());
    let is_priced =
        |item: &Words| item.amounts().iter().any(|it| it.is_marked() || it.value > 20.into());
    let is_plain = |item: &Words| {
        item.weight() <= MAX_ITEM_WEIGHT
            && !is_priced(item)
            && !item.is(Form::Question)
            && !item.is_only(&[Class::Show, Class::Asking])
            && (item.weight() <= 6 || !item.is(Form::Past))
    };
    // 「要買彈性襪、護手霜、三色筆」 opens with an item, and no heading.
    let are_goods = items.len() > 1
        && !found.words(Slot::Name).is(Form::ToBuy)
        && items.iter().all(|it| it.has(Class::Category) && !it.has_digits() && !it.is(Form::Past));
    let is_short = found.words(Slot::Name).weight() <= MAX_NAME_WEIGHT / 2;
    let list = list(&found, are_goods && (found.value == "heading" || is_short))?;
    let name = found.words(Slot::Name);
    let is_timed = |it: &Timing| it.has_clock() || it.repeat.is_some() || name.has_digits();
    let is_time = message.part(&name).timed(Leaning::Future).timing().is_some_and(is_timed);
    let is_too_little = !found.is_sure
        && items.len() < 2
        && matches!(list, ListRef::Named(_))
        && !found.words(Slot::Name).has(Class::UsualList);
    if items.is_empty()
        || has_time
        || is_time
        || is_too_little
        || !items.iter().all(is_plain)
        || (!found.is_sure && text.is(Form::Past))
    {
        return None;
    }
    let draft = |item: &Words| Draft {
        list: Some(list.clone()),
        ..Draft::new(RecordKind::Task, item.unquoted().typed())
    };
    Some((Operation::Add(items.iter().map(draft).collect()), list))
}

/// The form's value is the list where it has no name. `is_heading` says that any name will do.
fn list(found: &Match, is_heading: bool) -> Option<ListRef> {
    let Some(said) = found.get(Slot::Name) else {
        return Some(match found.value {
            "shopping" => ListRef::Named(ListName::parse(&say!(
                found.words(Slot::Name).language(),
                "list.shopping"
            ))?),
            _ => ListRef::Latest,
        });
    };
    let said = said.trim(&[Class::ListTie]);
    let bare = bare_name(&said);
    let is_called_list = said.ending(Class::ListWord, said.len()).is_some();
    if said.whole(Class::ListWord).is_some() || bare.whole(Class::That).is_some() {
        return Some(ListRef::Latest);
    }
    let is_other_thing = said.whole(Class::Container).is_some()
        || bare
            .whole(Class::Tasks)
            .or(bare.whole(Class::Agenda))
            .or(bare.whole(Class::Alert))
            .is_some()
        || bare.weight() > MAX_NAME_WEIGHT
        || bare.is_blank()
        || (bare.is(Form::Errand) && !bare.has(Class::UsualList));
    let name = ListName::parse(&said.typed()).filter(|_| !is_other_thing)?;
    let is_list =
        is_called_list || is_heading || bare.ending(Class::UsualList, bare.len()).is_some();
    Some(if is_list { ListRef::Named(name) } else { ListRef::Known(name) })
}

/// One a line, or else between commas and "and", or else between spaces where words have none.
fn items(text: &Words) -> Vec<Words> {
    let pieces = |words: &Words, is_gap: &dyn Fn(usize, char) -> bool| {
        let gaps = words
            .keys()
            .iter()
            .enumerate()
            .filter(|(at, key)| is_gap(*at, **key) && words.is_cut(*at))
            .map(|(at, _)| at);
        let ends = Vec::from_iter(gaps.chain([words.len()]));
        let starts = [0].into_iter().chain(ends.iter().map(|end| end + 1));
        let pieces = starts.zip(&ends).map(|(start, end)| super::items::bare(words, start..*end));
        Vec::from_iter(pieces.filter(|piece| !piece.is_blank()))
    };
    let lines = pieces(text, &|_, key| key == '\n');
    let marked = Vec::from_iter(
        lines.iter().flat_map(|line| pieces(line, &|_, key| ",、/・;".contains(key))),
    );
    let is_spaced = |words: &Words, at: usize| {
        let letter = |at: Option<usize>| words.keys().get(at?).copied();
        let is_count =
            letter(Some(at + 1)).is_some_and(|next| next.is_ascii_digit() || "x×*".contains(next));
        let has_han = [at.checked_sub(1), Some(at + 1)]
            .into_iter()
            .filter_map(letter)
            .any(|it| !it.is_ascii());
        has_han && !is_count
    };
    let spaced = match marked.as_slice() {
        [only] => pieces(only, &|at, key| key == ' ' && is_spaced(only, at)),
        _ => marked,
    };
    // In "mac and cheese, milk and eggs" only the last "and" parts two items.
    let last = spaced.len().saturating_sub(1);
    let parted = |(at, piece): (usize, Words)| {
        if lines.len() > 1 || (at < last && piece.key().is_ascii()) {
            vec![piece]
        } else {
            joined_by_and(&piece)
        }
    };
    spaced
        .into_iter()
        .enumerate()
        .flat_map(parted)
        .map(|item| {
            if item.whole(Class::Category).is_some() || ends_in_kana_word(&item) {
                item
            } else {
                item.trim(&[Class::ListTie])
            }
        })
        .filter(|it| !it.is_blank())
        .collect()
}

/// The も of さといも is no particle.
fn ends_in_kana_word(item: &Words) -> bool {
    matches!(item.keys(), [.., 'ぁ'..='ゖ', 'も' | 'の'])
}

/// The と of とうふ and the 和 of 和牛 part nothing.
fn joined_by_and(words: &Words) -> Vec<Words> {
    let edges = words.word_edges();
    let is_kana = |at: Option<usize>| {
        at.and_then(|at| words.keys().get(at)).is_some_and(|key| matches!(key, 'ぁ'..='ゖ'))
    };
    let parts = |range: &std::ops::Range<usize>| {
        let is_amid_kana = is_kana(range.start.checked_sub(1)) && is_kana(Some(range.end));
        let is_word = (edges.contains(&range.start) && edges.contains(&range.end))
            || words.ending(Class::Category, range.start).is_some();
        let is_in_name = words.is_inside_name(range.start) || words.is_inside_name(range.end);
        (range.start > 0 || words.key().is_ascii())
            && range.end < words.len()
            && !is_in_name
            && (is_word || !is_amid_kana)
    };
    let (mut items, mut start) = (Vec::new(), 0);
    for gap in words.entries(Class::AndItem).map(|entry| entry.range.clone()).filter(parts) {
        if gap.start > start || start == 0 {
            items.push(words.slice(start..gap.start).trimmed());
            start = gap.end;
        }
    }
    items.push(words.tail(start).trimmed());
    items
}

fn ticking(message: &Message) -> Option<Operation> {
    let found = message.words.read_as(Form::Tick).filter(|_| !message.asks())?;
    let action = if found.value == "remove" { Action::Delete } else { Action::Finish };
    let words = found.get(Slot::Text)?.typed();
    Some(Operation::Change(Target::Items { words, all_but: found.value == "all_but" }, action))
}
