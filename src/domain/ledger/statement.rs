//! What a period's records add up to.

use std::collections::BTreeMap;

use super::money::{Currency, Money};
use crate::domain::record::{Record, RecordKind};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Statement {
    pub spent: Sums,
    pub income: Sums,
}

/// An amount for each currency, since none is ever converted.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sums(BTreeMap<&'static str, Money>);

impl Statement {
    pub fn add(&mut self, record: &Record) {
        match (record.kind, record.money) {
            (RecordKind::Expense, Some(money)) => self.spent.add(money),
            (RecordKind::Income, Some(money)) => self.income.add(money),
            _ => {}
        }
    }
}

impl Sums {
    pub fn add(&mut self, money: Money) {
        let sum = self.0.entry(money.currency.code()).or_insert(Money { minor_units: 0, ..money });
        sum.minor_units += money.minor_units;
    }

    /// Those that are not zero, by the code of their currency.
    pub fn iter(&self) -> impl Iterator<Item = Money> {
        self.0.values().copied().filter(|sum| sum.minor_units != 0)
    }

    /// `$412.30 + £86.00`, the home currency first.
    pub fn display(&self, home: Currency) -> String {
        let mut sums = Vec::from_iter(self.iter());
        sums.sort_by_key(|sum| sum.currency != home);
        if sums.is_empty() {
            sums.push(Money { minor_units: 0, currency: home });
        }
        Vec::from_iter(sums.iter().map(|sum| sum.display(home))).join(" + ")
    }
}
