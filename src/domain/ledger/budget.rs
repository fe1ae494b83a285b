//! How a month's spending stands against a budget.

use chrono::NaiveDate;
use rust_decimal::Decimal;

use super::{category::Category, money::Money, statement::Statement};
use crate::domain::{record::Record, time::Period};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Standing {
    /// `None` for the budget of the whole month.
    pub category: Option<Category>,
    pub limit: Money,
    /// Only what was spent in the budget's currency.
    pub spent: Money,
    pub month: Period,
}

impl Standing {
    /// The whole month's first. `budgets` are newest first, and only the newest of a category counts.
    pub fn of_all(budgets: &[Record], month: Period, statement: &Statement) -> Vec<Self> {
        let standing = |budget: &Record| {
            let (limit, category) = (budget.money?, budget.category.clone());
            let spent = statement.spent_on(category.as_ref(), limit.currency);
            Some(Self { category, limit, spent, month })
        };
        let mut standings = Vec::from_iter(budgets.iter().filter_map(standing));
        standings.sort_by(|one, other| one.category.cmp(&other.category));
        standings.dedup_by(|later, first| later.category == first.category);
        standings
    }

    /// Negative once the budget is exceeded.
    pub fn left(&self) -> Money {
        self.limit.with(self.limit.minor_units - self.spent.minor_units)
    }

    /// How many days are left, today included, and what may be spent on each. `None` outside the
    /// month, or with nothing left.
    pub fn pace(&self, today: NaiveDate) -> Option<(usize, Money)> {
        let days = usize::try_from((self.month.until_day - today).num_days()).ok()?;
        let has_room = today >= self.month.first_day && self.left().minor_units > 0;
        Some((days, self.left().divide(&vec![Decimal::ONE; days]).pop().filter(|_| has_room)?))
    }

    /// What the entry has taken from this budget.
    pub fn part_of(&self, entry: &Record) -> Option<Money> {
        let is_covered = self.category.is_none() || self.category == entry.category;
        entry.money.filter(|money| is_covered && money.currency == self.limit.currency)
    }
}
