//! Tells a sum of money from any other number, and finds what it was for.

use std::ops::Range;

use rust_decimal::Decimal;

use super::arithmetic::{self, Calculation};
use crate::domain::{
    ledger::money::{Currency, Money},
    reading::grammar::{Amount, Class, Entry, Form, Words},
};

/// The name of a purchase is short. More words are a story that happens to hold a number.
const MAX_UNKNOWN_WEIGHT: usize = 12;

/// The one amount in a text, and the words for it.
pub struct Sum {
    pub amount: Amount,
    pub money: Money,
    pub name: Words,
    pub evidence: Evidence,
    /// All the words of the amount.
    pub places: Vec<Range<usize>>,
    /// The arithmetic that gave it.
    pub working: Option<String>,
}

/// What says that the number is money.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// A word such as "weight" or "code" says that it is not.
    Against,
    /// Only its place, after a few unknown words.
    Shape,
    /// A thing that people buy, or a verb of paying.
    Word,
    Currency,
}

impl Sum {
    /// `None` where there is no amount, or more than one.
    pub fn find(words: &Words, home: Currency) -> Option<Self> {
        match arithmetic::find(words) {
            Some(Calculation { value, unit, working, places }) => {
                let amount = Amount { range: places.first()?.clone(), value, unit };
                Self::new(words, amount, places, Some(working), home)
            }
            None => Self::of(words, only_amount(words)?, home),
        }
    }

    pub fn of(words: &Words, amount: Amount, home: Currency) -> Option<Self> {
        Self::new(words, amount.clone(), vec![amount.range], None, home)
    }

    fn new(
        words: &Words,
        amount: Amount,
        places: Vec<Range<usize>>,
        working: Option<String>,
        home: Currency,
    ) -> Option<Self> {
        let money = match working {
            Some(_) => Money::rounded(amount.value, amount.currency(home).unwrap_or(home)).ok()?,
            None => amount.money(home)?,
        };
        let mut sorted = places.clone();
        sorted.sort_by_key(|place| place.start);
        let starts = [0].into_iter().chain(sorted.iter().map(|place| place.end));
        let ends = sorted.iter().map(|place| place.start).chain([words.len()]);
        let sides =
            starts.zip(ends).map(|(start, end)| words.slice(start..end).trim(&[Class::MoneyTie]));
        let name = sides.fold(words.head(0), |name, side| name.join(&side));
        Some(Self {
            evidence: evidence(words, &amount, home),
            amount,
            money,
            name,
            places,
            working,
        })
    }

    /// Whether every word of the name is that of a thing that people buy.
    pub fn is_all_known(&self) -> bool {
        !self.name.is_blank() && self.name.is_only(&[Class::Category, Class::Purchase])
    }
}

/// "2 coffees $9" and 「iPhone 17 32900」 have one each.
fn only_amount(words: &Words) -> Option<Amount> {
    let mut amounts = words.amounts();
    if !amounts.iter().any(Amount::is_marked) {
        return amounts.into_iter().rev().max_by_key(|amount| amount.value);
    }
    amounts.retain(Amount::is_marked);
    amounts.pop().filter(|_| amounts.is_empty())
}

fn evidence(words: &Words, amount: &Amount, home: Currency) -> Evidence {
    // The nearest word decides, and the longest there: 体温計 is bought, and 体温 measured.
    let nearness = |entry: &&Entry| (entry.range.end, entry.range.len(), entry.is(Class::Measure));
    let telling = [Class::Category, Class::Purchase, Class::Bill, Class::Income, Class::Measure]
        .into_iter()
        .flat_map(|class| words.entries(class));
    let (before, after): (Vec<&Entry>, _) =
        telling.partition(|entry| entry.range.end <= amount.range.start);
    let nearest =
        before.into_iter().max_by_key(nearness).or(after.into_iter().max_by_key(nearness));
    let has_verb =
        [Form::Paid, Form::Unpaid, Form::Received].into_iter().any(|form| words.is(form));
    let has_cents = words.slice(amount.range.clone()).keys().iter().rev().nth(2) == Some(&'.')
        && words.has(Class::Category)
        && words.key().is_ascii();
    let fact = words.read_as(Form::Fact);
    match nearest {
        _ if fact.as_ref().is_some_and(|fact| fact.value == "weight") => Evidence::Against,
        _ if amount.is_marked() => Evidence::Currency,
        _ if !is_plausible(amount.value, home) => Evidence::Against,
        Some(entry) if entry.is(Class::Measure) && !has_verb && !has_cents => Evidence::Against,
        _ if has_verb => Evidence::Word,
        _ if fact.is_some_and(|fact| fact.is_sure) => Evidence::Against,
        Some(_) => Evidence::Word,
        None if has_shape_of_entry(words, amount) => Evidence::Shape,
        None => Evidence::Against,
    }
}

/// A bare number that is too small, too large or too exact for a price in the user's money.
fn is_plausible(value: Decimal, home: Currency) -> bool {
    let (least, most) = match home.code() {
        "TWD" => (3, 999_999),
        "JPY" => (10, 9_999_999),
        "KRW" | "VND" | "IDR" => (100, 999_999_999),
        _ => (0, 99_999),
    };
    (Decimal::from(least)..=Decimal::from(most)).contains(&value) && !value.is_zero()
}

fn has_shape_of_entry(words: &Words, amount: &Amount) -> bool {
    let name = words.cut([amount.range.clone()]);
    (amount.range.start == 0 || amount.range.end == words.len())
        && name.weight() <= MAX_UNKNOWN_WEIGHT
        && name.amounts().is_empty()
        && (amount.value.is_integer() || name.key().is_ascii())
        && ![Form::Fact, Form::Chat].into_iter().any(|form| words.is(form))
}
