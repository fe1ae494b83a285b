//! Finds the numbers in a text that may be sums of money.

use std::ops::Range;

use rust_decimal::Decimal;

use super::{
    lexicon::{Class, Entry},
    words::Words,
};
use crate::domain::ledger::{
    money::{Currency, Money},
    numerals,
};

/// Where `$` means the local currency.
const LOCAL_DOLLARS: [&str; 9] = ["TWD", "USD", "HKD", "SGD", "AUD", "CAD", "NZD", "MOP", "MXN"];
/// Where 1 250 and 1.250 are the usual ways to write 1,250.
const CONTINENTAL: [&str; 7] = ["EUR", "CHF", "SEK", "NOK", "DKK", "PLN", "CZK"];

#[derive(Debug, Clone)]
pub struct Amount {
    /// With its sign or unit.
    pub range: Range<usize>,
    pub value: Decimal,
    pub unit: Unit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// Nothing says that the number is money.
    None,
    /// 元, 塊.
    Own,
    /// The user's own if that is a dollar, and otherwise the American one.
    Dollar,
    Named(Currency),
}

impl Amount {
    pub fn is_marked(&self) -> bool {
        self.unit != Unit::None
    }

    /// `None` where the words leave it to the record or the user's settings.
    pub fn currency(&self, home: Currency) -> Option<Currency> {
        match self.unit {
            Unit::Named(currency) => Some(currency),
            Unit::Dollar if !LOCAL_DOLLARS.contains(&home.code()) => Some(Currency::USD),
            Unit::None | Unit::Own | Unit::Dollar => None,
        }
    }

    pub fn money(&self, home: Currency) -> Option<Money> {
        Money::parse(&self.value.to_string(), self.currency(home).unwrap_or(home)).ok()
    }
}

impl Words {
    /// Marked amounts, and bare numbers that count nothing and are no part of a name or a code.
    pub fn amounts(&self) -> Vec<Amount> {
        let mut runs = self.numerals().into_iter().peekable();
        let mut amounts = Vec::new();
        while let Some(run) = runs.next() {
            let mut amount = self.amount_at(run.clone());
            while let Some(wider) = runs.peek().and_then(|next| self.spaced(run.start..next.end)) {
                (amount, _) = (Some(wider), runs.next());
            }
            amounts.extend(amount);
        }
        amounts
    }

    /// Every number, with its currency if it has one.
    pub fn numbers(&self) -> Vec<Amount> {
        let plain = |run: Range<usize>| {
            let value = numerals::value(&self.slice(run.clone()).key())?;
            Some(Amount { range: run, value, unit: Unit::None })
        };
        let number = |run: Range<usize>| self.amount_at(run.clone()).or_else(|| plain(run));
        self.numerals().into_iter().filter_map(number).collect()
    }

    fn numerals(&self) -> Vec<Range<usize>> {
        let mut letters: Vec<char> = self.readable().chars().map(super::letters::fold).collect();
        // The digits of 7-11 and the 五十 of 五十嵐 belong to the name.
        let is_name = |name: &&Entry| name.range.len() > 1 && !self.is_the_price(&name.range);
        for name in self.entries(Class::Category).filter(is_name) {
            letters.get_mut(name.range.clone()).unwrap_or_default().fill('_');
        }
        numerals::runs(&letters)
    }

    /// 711 is a shop, but not as the only number where a price belongs: $711, 711元, 電費711.
    fn is_the_price(&self, name: &Range<usize>) -> bool {
        self.is_the_only_number(name)
            && (self.ending(Class::Sign, name.start).is_some()
                || self.starting(Class::Currency, name.end).is_some()
                || self.ending(Class::Bill, self.head(name.start).trimmed().len()).is_some())
    }

    fn is_the_only_number(&self, range: &Range<usize>) -> bool {
        self.keys().iter().enumerate().all(|(at, key)| key.is_ascii_digit() == range.contains(&at))
    }

    /// A closing 711 as an amount, for words that must hold one and have no other number.
    pub fn name_as_amount(&self) -> Option<Amount> {
        let name = self.ending(Class::Category, self.len())?.range.clone();
        self.amount_at(name.clone()).filter(|_| self.is_the_only_number(&name))
    }

    /// The amount, if the words are nothing else.
    pub fn as_amount(&self) -> Option<Amount> {
        self.amounts().into_iter().find(|amount| amount.range == (0..self.len()))
    }

    /// 1 250 €, but not "iPhone 17 590元".
    fn spaced(&self, run: Range<usize>) -> Option<Amount> {
        let mut groups = self.keys().get(run.clone())?.split(|key| *key == ' ');
        let digits = |group: &[char]| group.iter().take_while(|key| key.is_ascii_digit()).count();
        let opens =
            groups.next().is_some_and(|first| first.len() <= 3 && digits(first) == first.len());
        let is_grouped = opens && groups.all(|group| digits(group) == 3);
        let amount = self.amount_at(run.clone()).filter(|_| is_grouped)?;
        (amount.range.start < run.start || is_continental(amount.unit)).then_some(amount)
    }

    fn amount_at(&self, mut run: Range<usize>) -> Option<Amount> {
        let keys = self.keys();
        // In 統一100 the 一 ends a name.
        if matches!(keys.get(run.clone())?, [first, second, ..] if !first.is_ascii() && second.is_ascii_digit())
        {
            run.start += 1;
        }
        let gap = |at: Option<usize>| usize::from(at.and_then(|at| keys.get(at)) == Some(&' '));
        let sign = (self.ending(Class::Sign, run.start - gap(run.start.checked_sub(1))))
            .and_then(|sign| self.starting(Class::Currency, sign.range.start));
        let after = run.end + gap(Some(run.end));
        // The 入 of 「1600入帳」 counts nothing.
        let counter = (self.starting(Class::Counter, after))
            .filter(|_| self.starting(Class::Income, after).is_none());
        let opens_next = |unit: &Entry| {
            let is_sign = self.starting(Class::Sign, after).is_some() && after > run.end;
            is_sign && keys.get(unit.range.end).is_some_and(char::is_ascii_digit)
        };
        let suffix = self.starting(Class::Currency, after).filter(|unit| {
            !opens_next(unit) && counter.is_none_or(|counter| counter.range.end <= unit.range.end)
        });
        let marks = || sign.into_iter().chain(suffix).map(Entry::value);
        let named = marks().find_map(|code| Currency::parse(code).ok());
        let unit = match (named, marks().next()) {
            (Some(currency), _) => Unit::Named(currency),
            (_, Some("dollar")) => Unit::Dollar,
            (_, Some(_)) => Unit::Own,
            (_, None) if self.is_bare_amount(&run, counter) => Unit::None,
            (_, None) => return None,
        };
        let value = value(&String::from_iter(keys.get(run.clone())?), unit)?;
        Some(Amount {
            range: sign.map_or(run.start, |it| it.range.start)
                ..suffix.map_or(run.end, |it| it.range.end),
            value: if marks().any(|mark| mark == "cent") {
                value / Decimal::ONE_HUNDRED
            } else {
                value
            },
            unit,
        })
    }

    fn is_bare_amount(&self, run: &Range<usize>, counter: Option<&Entry>) -> bool {
        let (before, rest) = self.keys().split_at_checked(run.start).unwrap_or_default();
        let (number, after) = rest.split_at_checked(run.len()).unwrap_or_default();
        let follows_name = self.ending(Class::Category, run.start).is_some();
        let is_joined = match before {
            [.., '#'] => true,
            [.., other, '-' | '/' | '.' | ':'] => {
                other.is_ascii_digit()
                    || (other.is_ascii_alphabetic() && !follows_name && before.last() != Some(&':'))
            }
            [.., last] => last.is_ascii_alphabetic() && !follows_name,
            [] => false,
        };
        let runs_on = match after {
            ['-' | '/' | ':', next, ..] => next.is_ascii_alphanumeric(),
            [next, ..] => next.is_ascii_alphabetic() || "%°".contains(*next),
            [] => false,
        };
        // In 「120 本東涼麵」 and 「35台啤」 the next word only starts like a counter.
        let is_counted = counter.is_some_and(|counter| {
            let is_apart = counter.range.start > run.end
                && self.skip_soft(counter.range.end) == counter.range.end
                && counter.range.end < self.len();
            !is_apart && !self.is_inside_name(counter.range.end)
        });
        let is_written_out = match number {
            ['0', next, ..] => *next == '.',
            [first, ..] if first.is_ascii_digit() => true,
            // 一 and 十 open too many words, and 三十 is also a date.
            _ => {
                number.len() > 1
                    && numerals::has_scale(number)
                    && (after.is_empty()
                        || self.skip_soft(run.end) > run.end
                        || self.starting(Class::MoneyTie, run.end).is_some())
            }
        };
        is_written_out && !is_joined && !runs_on && !is_counted
    }
}

/// No sum has three decimals, so the point in 1.080 € groups thousands.
fn value(number: &str, unit: Unit) -> Option<Decimal> {
    let is_group = |group: &str| group.len() == 3 && group.bytes().all(|it| it.is_ascii_digit());
    let has_points = !number.starts_with('0') && number.split('.').skip(1).all(is_group);
    let separators: &[char] = match unit {
        Unit::Named(_) | Unit::Own if has_points => &[' ', '.'],
        _ => &[' '],
    };
    numerals::value(&number.replace(separators, ""))
}

fn is_continental(unit: Unit) -> bool {
    matches!(unit, Unit::Named(currency) if CONTINENTAL.contains(&currency.code()))
}
