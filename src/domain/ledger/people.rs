//! The other people in an entry: who paid, who shares it, and who borrowed.

use std::{collections::BTreeMap, fmt};

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::money::Money;
use crate::domain::text::{fold, one_line, without_nul};

const MAX_NAME_UNITS: usize = 30;

/// A name as it was typed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Person(String);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct People {
    /// `None` for the owner of a private notebook.
    pub paid_by: Option<Person>,
    /// In a group, who filed the record, unless they also paid.
    pub said_by: Option<Person>,
    /// The other side of a loan.
    pub person: Option<Person>,
    /// In major units. In a private notebook, what each owes on top of the record's amount. In a
    /// group, each one's part of that amount, where none means everybody alike.
    pub shares: BTreeMap<Person, Decimal>,
}

/// How a bill is to be divided.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Split {
    /// Those who share it with the speaker.
    pub others: Vec<Person>,
    /// How many share it, if that was said. It may be more than are named.
    pub headcount: Option<usize>,
    /// What each of the others owes. Empty for equal parts.
    pub parts: Vec<Decimal>,
}

impl Person {
    /// `None` if blank.
    pub fn parse(text: &str) -> Option<Self> {
        let name = one_line(without_nul(text).trim().trim_start_matches('@'), MAX_NAME_UNITS);
        (!name.is_empty()).then_some(Self(name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The same for "Jake" and "jake".
    pub fn key(&self) -> String {
        fold(&self.0)
    }
}

impl fmt::Display for Person {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl People {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn all(&self) -> impl Iterator<Item = &Person> {
        [&self.paid_by, &self.said_by, &self.person].into_iter().flatten().chain(self.shares.keys())
    }

    /// Divides a private bill anew among the same people, in the same proportions, and returns the
    /// user's part. `own` is what that part has been.
    pub fn reshare(&mut self, own: Money, total: Money) -> Money {
        let weights =
            Vec::from_iter([own.major()].into_iter().chain(self.shares.values().copied()));
        let mut parts = total.divide(&weights).into_iter();
        let own = parts.next().unwrap_or(total);
        self.shares.values_mut().zip(parts).for_each(|(share, part)| *share = part.major());
        own
    }

    /// The whole of a private bill of which the user's part is `own`.
    pub fn total(&self, own: Money) -> Money {
        let others = self.shares.values().filter_map(|it| Money::exact(*it, own.currency).ok());
        others.fold(own, |sum, share| sum.with(sum.minor_units + share.minor_units))
    }
}

impl Split {
    /// The speaker's part, with any odd units, and each named person's.
    pub fn of(&self, total: Money) -> (Money, BTreeMap<Person, Decimal>) {
        if !self.parts.is_empty() {
            let shares = People {
                shares: self.others.iter().cloned().zip(self.parts.clone()).collect(),
                ..People::default()
            };
            return (
                total.with(total.minor_units - shares.total(total.with(0)).minor_units),
                shares.shares,
            );
        }
        let mut parts = total.divide(&vec![Decimal::ONE; self.heads()]).into_iter();
        let own = parts.next().unwrap_or(total);
        (own, self.others.iter().cloned().zip(parts.map(Money::major)).collect())
    }

    pub fn heads(&self) -> usize {
        self.headcount.unwrap_or(0).max(self.others.len() + 1)
    }
}
