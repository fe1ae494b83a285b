//! Finds sums of money in a sentence.

use std::ops::Range;

use rust_decimal::Decimal;

use super::{vocabulary::money::*, words::Words};
use crate::domain::ledger::money::{Currency, Money};

pub struct Amount {
    pub range: Range<usize>,
    pub major: String,
    /// The currency, if the sign or word can mean only one.
    pub currency: Option<Currency>,
    /// Whether a sign or a word says that the number is money.
    pub is_marked: bool,
    says_dollars: bool,
}

impl Amount {
    pub fn money(&self, home: Currency) -> Option<Money> {
        let is_dollar = LOCAL_DOLLARS.contains(&home.code());
        let unnamed = if self.says_dollars && !is_dollar { Currency::USD } else { home };
        Money::parse(&self.major, self.currency.unwrap_or(unnamed)).ok()
    }
}

/// The amount, if the words are nothing else.
pub fn whole(words: &Words) -> Option<Amount> {
    find(words).into_iter().find(|amount| amount.range == (0..words.key().len()))
}

/// Marked amounts, and bare numbers that count nothing and are no part of a name or a code.
pub fn find(words: &Words) -> Vec<Amount> {
    let key = words.key();
    let mut amounts = Vec::new();
    let mut position = 0;
    while let Some(offset) = key.get(position..).and_then(|rest| rest.find(is_numeral)) {
        let start = position + offset;
        let (before, rest) = key.split_at(start);
        let (number, after) = rest.split_at(number_length(rest));
        position = start + number.len();
        amounts.extend(read(before, number, after));
    }
    amounts
}

fn read(before: &str, number: &str, after: &str) -> Option<Amount> {
    let (lead, trail) = (before.trim_end(), after.trim_start());
    let sign = SIGN.suffix_of(lead);
    let unit = UNIT.prefix_of(trail).filter(|_| NO_UNIT.prefix_of(trail).is_none());
    let is_marked = sign.is_some() || unit.is_some();
    let is_joined = before.ends_with(|c: char| c.is_ascii_alphanumeric() || "-/#.".contains(c));
    let stands_alone = after.is_empty()
        || after.starts_with([',', '、', '。', ';', '\n'])
        || (after.starts_with(' ') && COUNTER.prefix_of(trail).is_none())
        || SPENDING.prefix_of(after).is_some();
    let has_digits = number.starts_with(|c: char| c.is_ascii_digit());
    let is_code = number.starts_with('0') && !number.starts_with("0.");
    let is_spelled_sum = number.contains(['百', '千', '萬']) && number.chars().count() > 1;
    if !is_marked && (is_joined || is_code || !stands_alone || !(has_digits || is_spelled_sum)) {
        return None;
    }
    let start = sign.map_or(before.len(), |sign| lead.len() - sign.len());
    let gap = after.len() - trail.len();
    let end = before.len() + number.len() + unit.map_or(0, |unit| gap + unit.len());
    let marks = || sign.into_iter().chain(unit);
    Some(Amount {
        range: start..end,
        major: value(number)?.normalize().to_string(),
        currency: marks().find_map(currency),
        is_marked,
        says_dollars: marks().any(|mark| DOLLARS.words().any(|word| word == mark)),
    })
}

fn currency(mark: &str) -> Option<Currency> {
    let alias = CURRENCY_NAMES.iter().find(|(names, _)| names.words().any(|name| name == mark));
    Currency::parse(alias.map_or(mark, |(_, code)| code)).ok()
}

fn is_numeral(character: char) -> bool {
    digit(character).is_some() || scale(character).is_some()
}

fn digit(character: char) -> Option<u32> {
    let spelled = "零一二三四五六七八九".chars().zip(0..).find(|(name, _)| *name == character);
    character.to_digit(10).or(spelled.map(|(_, value)| value)).or((character == '兩').then_some(2))
}

fn scale(character: char) -> Option<u32> {
    let scales = [('十', 10), ('百', 100), ('千', 1_000), ('萬', 10_000)];
    scales.into_iter().find(|(name, _)| *name == character).map(|(_, scale)| scale)
}

/// A point or a comma belongs to the number only if a digit follows it.
fn number_length(text: &str) -> usize {
    let mut was_digit = false;
    let end = text.char_indices().find(|(at, character)| {
        let rest = text.get(at + character.len_utf8()..).unwrap_or_default();
        let belongs = match character {
            '.' | ',' => was_digit && rest.starts_with(|c: char| c.is_ascii_digit()),
            'k' => was_digit && !rest.starts_with(|c: char| c.is_ascii_alphabetic()),
            _ => is_numeral(*character),
        };
        was_digit = character.is_ascii_digit();
        !belongs
    });
    end.map_or(text.len(), |(at, _)| at)
}

/// Reads 1,280, 14.5, 3,50, 1.2k, 3萬5千, 一百二十 and the spoken 兩百五, which is 250.
fn value(number: &str) -> Option<Decimal> {
    let plain = match number.split_once(',') {
        Some((whole, cents)) if cents.len() == 2 => format!("{whole}.{cents}"),
        _ if number.split(',').skip(1).all(|group| group.find('.').unwrap_or(group.len()) == 3) => {
            number.replace(',', "")
        }
        _ => return None,
    };
    let (mut total, mut digits, mut last_scale) = (Decimal::ZERO, String::new(), 10);
    for character in plain.replace('k', "千").chars() {
        let Some(scale) = scale(character) else {
            digits
                .push(digit(character).and_then(|d| char::from_digit(d, 10)).unwrap_or(character));
            continue;
        };
        let count = if digits.is_empty() { None } else { Some(digits.parse::<Decimal>().ok()?) };
        total = if scale == 10_000 {
            total.checked_add(count.unwrap_or_default())?.checked_mul(scale.into())?
        } else {
            total.checked_add(count.unwrap_or(Decimal::ONE).checked_mul(scale.into())?)?
        };
        (digits, last_scale) = (String::new(), scale);
    }
    let rest = if digits.is_empty() { Decimal::ZERO } else { digits.parse().ok()? };
    let place = if digits.len() == 1 { last_scale / 10 } else { 1 };
    total.checked_add(rest.checked_mul(place.into())?)
}
