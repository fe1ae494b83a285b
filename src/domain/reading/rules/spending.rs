//! Expenses and income: words and an amount.

use super::{
    Draft, Operation, Parsed,
    add::draft_of,
    amount::{self, Amount},
    message::{Message, guess, sure_if, trim_end, trim_start},
    timed::{Timed, has_clock},
    vocabulary::{adding::*, manner::*, money::*},
    words::Words,
};
use crate::domain::{record::RecordKind, time::phrase::Leaning};

/// The name of a purchase is short. More words are a story that happens to hold a number.
const MAX_NAME_WEIGHT: usize = 12;

/// `labelled` is the kind that the user gave by a label, which settles that this is money.
pub fn parse(message: &Message, labelled: Option<RecordKind>) -> Option<Parsed> {
    let timed = Timed::new(&message.words, message.calendar, Leaning::Past);
    let words = &timed.rest;
    let found = amount::find(words);
    let amounts = sums(words, &found);
    let names = names(words, &amounts);
    let first = names.first()?;
    let is_marked = amounts.iter().all(|amount| amount.is_marked);
    let is_known = words.has(&SPENDING) || words.has(&INCOME) || words.has(&SPENT);
    let is_short = names.iter().all(|name| name.weight() <= MAX_NAME_WEIGHT);
    let as_note = || Some(guess(Operation::Add(vec![draft_of(RecordKind::Note, &message.words)])));
    if labelled.is_none() {
        let zone = message.calendar.locale.zone;
        let is_ahead = timed.reading().is_some_and(|reading| {
            reading.start.day(zone) > message.calendar.today()
                || reading.repeat.is_some()
                || (has_clock(reading) && !is_marked && !words.has(&SPENT) && words.has(&EVENT))
        });
        if is_ahead || words.has(&INTENTION) || words.has(&VENTING) || first.is_blank() {
            return None;
        }
        if words.has(&NOT_SPENT) || (!is_marked && words.without(&[&SPENDING]).has(&MEASURE)) {
            return as_note();
        }
        let is_last = amounts.last().is_some_and(|last| last.range.end == words.key().len());
        let is_likely = (is_short && (is_known || is_marked || is_last)) || (is_known && is_marked);
        if !is_likely || (!is_marked && !is_known && words.has(&ELSEWHERE)) {
            return None;
        }
    }
    // A sum with no name may be a second purchase, a tip, or the first in another currency.
    let has_stray_sum = !first.is_blank() && names.iter().any(Words::is_blank);
    if has_stray_sum || amounts.iter().any(|amount| is_operand(words, amount)) {
        return as_note();
    }
    let draft = |(name, amount): (&Words, &&Amount)| {
        let is_income = name.has(&INCOME) && !name.has(&PAID_OUT);
        let kind = match labelled {
            Some(RecordKind::Income) => RecordKind::Income,
            _ if is_income => RecordKind::Income,
            _ => RecordKind::Expense,
        };
        let money = Some(amount.money(message.calendar.locale.currency)?);
        Some(Draft { when: timed.when.clone(), money, ..draft_of(kind, name) })
    };
    let drafts: Vec<Draft> = names.iter().zip(&amounts).map(draft).collect::<Option<_>>()?;
    let is_evident = is_short
        && (is_known || is_marked)
        && (is_marked || amounts.iter().all(|amount| amount.major.len() <= 6))
        && !(timed.when.is_some() && words.starts(&ERRAND_FIRST) && !words.has(&SPENT));
    let is_sure = (labelled.is_some() || is_evident)
        && found.len() == 1
        && timed.is_clear
        && message.is_plain()
        && !words.has(&REFERENCE)
        && !words.has(&ARITHMETIC);
    Some(sure_if(is_sure, Operation::Add(drafts)))
}

/// Neither number in 「晚餐 1200元 / 4」 is what was paid.
fn is_operand(words: &Words, amount: &Amount) -> bool {
    let before = words.key().get(..amount.range.start).unwrap_or_default();
    let after = words.key().get(amount.range.end..).unwrap_or_default();
    ends_in_operation(before) || opens_with_operation(after)
}

fn ends_in_operation(text: &str) -> bool {
    // `suffix_of` wants a whole word, and an x may touch the unit before it.
    OPERATOR.words().filter_map(|operator| text.trim_end().strip_suffix(operator)).any(|left| {
        // In "Galaxy S24+ 28900" the sign ends a name.
        if text.ends_with(' ') && !left.ends_with(' ') {
            return false;
        }
        let left = left.trim_end();
        let number = UNIT.suffix_of(left).and_then(|unit| left.strip_suffix(unit)).unwrap_or(left);
        number.trim_end().ends_with(is_digit)
    })
}

fn opens_with_operation(text: &str) -> bool {
    let text = text.trim_start();
    OPERATOR.prefix_of(text).and_then(|operator| text.strip_prefix(operator)).is_some_and(|right| {
        let right = right.trim_start();
        // In 「咖啡 55元 / 7-11」 the digits are a name.
        let after_dash = right.trim_start_matches(is_digit).strip_prefix('-');
        right.starts_with(is_digit) && !after_dash.is_some_and(|rest| rest.starts_with(is_digit))
    })
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

/// Of the numbers, those that are sums: "2 coffees $9" and 「iPhone 17 32900」 have one each.
fn sums<'a>(words: &Words, found: &'a [Amount]) -> Vec<&'a Amount> {
    let is_any_marked = found.iter().any(|amount| amount.is_marked);
    let is_sum = |(at, amount): &(usize, &Amount)| {
        let next = found.get(at + 1);
        let is_named =
            next.is_none_or(|n| !words.slice(amount.range.end..n.range.start).is_blank());
        let is_count = amount.range.start == 0 && next.is_some();
        amount.is_marked || (!is_any_marked && is_named && !is_count)
    };
    found.iter().enumerate().filter(is_sum).map(|(_, amount)| amount).collect()
}

/// The words before each amount. The last one also gets those after it.
fn names(words: &Words, amounts: &[&Amount]) -> Vec<Words> {
    let bare = |side: Words| trim_end(&trim_start(&side, &[&MONEY_TIE_FIRST]), &[&MONEY_TIE_LAST]);
    let starts = std::iter::once(0).chain(amounts.iter().map(|amount| amount.range.end));
    let name = |(at, (start, amount)): (usize, (usize, &&Amount))| {
        let before = words.slice(start..amount.range.start);
        let is_last = at + 1 == amounts.len();
        let after = if is_last { words.tail(amount.range.end) } else { Words::default() };
        let name = bare(before.clone()).join(&bare(after.clone()));
        if name.is_blank() { before.join(&after).trimmed() } else { name }
    };
    starts.zip(amounts).enumerate().map(name).collect()
}
