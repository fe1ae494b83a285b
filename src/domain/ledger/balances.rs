//! Who owes what.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::{
    money::Money,
    people::Person,
    settlement::{Payment, payments},
    statement::Sums,
};
use crate::domain::{
    chat::group,
    record::{Record, RecordKind},
};

/// Each person's balance, which is positive where they owe: the user, or else the rest of a group.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Balances(BTreeMap<String, (Person, Sums)>);

impl Balances {
    pub fn with_the_user<'a>(records: impl IntoIterator<Item = &'a Record>) -> Self {
        let mut balances = Self::default();
        for record in records {
            let (people, Some(money)) = (&record.people, record.money) else { continue };
            match (record.kind, &people.person, &people.paid_by) {
                (RecordKind::Loan, Some(person), _) => balances.add(person, money),
                (RecordKind::Expense, _, Some(payer)) => balances.add(payer, money.negated()),
                (RecordKind::Expense, _, None) => {
                    for (person, share) in &people.shares {
                        let share = Money::exact(*share, money.currency).unwrap_or(money.with(0));
                        balances.add(person, share);
                    }
                }
                _ => {}
            }
        }
        balances
    }

    /// They add up to zero. An expense that names no shares is divided among everybody whom the
    /// records name, and whoever paid bears the odd units.
    pub fn within_group(records: &[Record]) -> Self {
        let mut balances = Self::default();
        for record in records {
            for person in group::members(record) {
                balances.0.entry(person.key()).or_insert((person, Sums::default()));
            }
        }
        let everybody = Vec::from_iter(balances.people().map(|it| (it.clone(), Decimal::ONE)));
        for record in records {
            let Some((payer, money)) = group::payer(record).zip(record.money) else { continue };
            let mut debtors = match (record.kind, &record.people.person) {
                (RecordKind::Loan, Some(person)) => vec![(person.clone(), Decimal::ONE)],
                (RecordKind::Expense, _) if record.people.shares.is_empty() => everybody.clone(),
                (RecordKind::Expense, _) => record.people.shares.clone().into_iter().collect(),
                _ => continue,
            };
            debtors.sort_by_key(|(person, _)| person.key() != payer.key());
            let weights = Vec::from_iter(debtors.iter().map(|(_, weight)| *weight));
            balances.add(&payer, money.negated());
            for ((person, _), part) in debtors.iter().zip(money.divide(&weights)) {
                balances.add(person, part);
            }
        }
        balances
    }

    /// Everybody, settled or not.
    pub fn people(&self) -> impl Iterator<Item = &Person> {
        self.0.values().map(|(person, _)| person)
    }

    /// Those who are not settled.
    pub fn iter(&self) -> impl Iterator<Item = (&Person, &Sums)> {
        self.0.values().map(|(person, sums)| (person, sums)).filter(|(_, sums)| !sums.is_zero())
    }

    pub fn of(&self, person: &Person) -> Sums {
        self.0.get(&person.key()).map(|(_, sums)| sums.clone()).unwrap_or_default()
    }

    /// What one member pays another to settle up, or as a negative amount gets from them.
    pub fn between(&self, debtor: &Person, creditor: &Person) -> Vec<Money> {
        let signed = |Payment { from, to, money }| match (from.key(), to.key()) {
            pair if pair == (debtor.key(), creditor.key()) => Some(money),
            pair if pair == (creditor.key(), debtor.key()) => Some(money.negated()),
            _ => None,
        };
        payments(self).into_iter().filter_map(signed).collect()
    }

    fn add(&mut self, person: &Person, money: Money) {
        self.0
            .entry(person.key())
            .or_insert_with(|| (person.clone(), Sums::default()))
            .1
            .add(money);
    }
}
