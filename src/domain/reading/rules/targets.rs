//! The words by which a message points at a stored record.

use super::{message::Message, timed::Timed};
use crate::domain::{
    reading::grammar::{Class, Words},
    record::operation::{Name, Target},
    time::phrase::Leaning,
};

/// "That", 「第二個」, "tomorrow's dentist", 「咖啡120那筆」.
pub fn read(words: &Words, message: &Message) -> Target {
    if words.is_only(&[Class::That, Class::Filler]) {
        return Target::That;
    }
    let pieces = words.apart_from(&[Class::Numbering, Class::Filler]);
    let positions: Option<Vec<Vec<usize>>> = pieces.iter().map(positions).collect();
    if let Some(positions) = positions.map(|it| it.concat()).filter(|it| !it.is_empty()) {
        return Target::Numbers(positions);
    }
    // In 「秀琴感冒了，明天的下午茶不約了」 the first clause only gives the reason.
    let clause =
        words.keys().iter().rposition(|key| ",。".contains(*key)).filter(|at| words.is_cut(*at));
    let clause =
        clause.map(|at| words.tail(at + 1)).filter(|it| !it.is_only(&[Class::That, Class::Filler]));
    let (words, calendar) = (clause.as_ref().unwrap_or(words), message.calendar);
    let [ahead, behind] =
        [Leaning::Future, Leaning::Past].map(|it| Timed::new(words, calendar, it));
    let days = [&ahead, &behind].map(Timed::timing).into_iter().flatten();
    let amount = ahead.rest.amounts().pop();
    let rest = ahead.rest.cut(amount.iter().filter(|it| it.is_marked()).map(|it| it.range.clone()));
    Target::Named(Name {
        words: rest.trim(&[Class::Filler, Class::That]).unquoted().typed(),
        within: days.filter(|it| it.names_day).map(|it| it.period(calendar.locale.zone)).collect(),
        amount: amount.map(|amount| amount.value),
        is_deed: false,
    })
}

/// The task that a report such as "called the bank" would close.
pub fn of_deed(words: &Words) -> Target {
    match is_nameless(words) && !words.has_digits() {
        true => Target::That,
        false => Target::Named(Name { words: words.typed(), is_deed: true, ..Name::default() }),
    }
}

/// 「繳好了」, "paid it".
pub fn is_nameless(words: &Words) -> bool {
    words.is_only(&[Class::MoneyTie, Class::That])
}

fn positions(words: &Words) -> Option<Vec<usize>> {
    if let Some(ordinal) = words.whole(Class::Ordinal) {
        return Some(vec![ordinal.value().parse().ok()?]);
    }
    let key = words.key();
    let numbers = key.split([' ', ',', '、', '.']).filter(|number| !number.is_empty());
    numbers.map(|number| number.parse().ok().filter(|it| (1..100).contains(it))).collect()
}
