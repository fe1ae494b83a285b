//! Holds a statement's running balance against its amounts.

use std::collections::HashSet;

use rust_decimal::Decimal;

use super::{
    Table,
    amounts::Amount,
    names::Role,
    options::{Negative, Options},
    rows::Row,
    survey::kind_named,
};
use crate::domain::{formats::column_words::Words, record::RecordKind};

const ACCOUNT: Words =
    Words("account|account name|account number|帳戶|帳號|账户|口座|口座名|currency|幣別");

struct Step {
    line: usize,
    /// Positive for money that came in, or else as it is written.
    amount: Decimal,
    balance: Option<Decimal>,
}

/// Where one column holds all the amounts, the balance also tells what their signs mean.
pub fn check(text: &str, table: &mut Table, options: &Options) -> Result<(), String> {
    let header = &table.header;
    let Some(column) = header.column(Role::Balance).filter(|_| header.has_money()) else {
        return Ok(());
    };
    let (mut steps, mut accounts) = (Vec::new(), HashSet::new());
    for row in header.body(text) {
        let row = row?;
        let Some(step) = table.step(&row) else { continue };
        accounts.insert(header.named(ACCOUNT).map(|column| row.cell(column).to_owned()));
        steps.push(step);
    }
    // An account's first row follows from nothing, nor does one after a row without a balance.
    let excused = accounts.len() + steps.iter().filter(|it| it.balance.is_none()).count();
    let [rising, falling] =
        [Decimal::ONE, Decimal::NEGATIVE_ONE].map(|sign| loose_lines(&steps, sign));
    let label = header.label(column);
    if let [first, .., last] =
        if rising.len() <= falling.len() { rising.as_slice() } else { falling.as_slice() }
        && rising.len().min(falling.len()) > excused
    {
        let line = if steps.first().is_some_and(|it| it.line == *first) { last } else { first };
        return Err(format!(
            "line {line}: the balance in column {label} does not follow from the rows, so an amount or its direction is misread, or rows are missing; name the amounts with --column, or add --column ignore={label}"
        ));
    }
    let is_told = !header.has(Role::Amount)
        || header.has(Role::Kind)
        || header.has(Role::Earned)
        || options.negative.or(header.layout.and_then(|it| it.negative)).is_some();
    let negatives = steps.iter().filter(|it| it.amount.is_sign_negative()).count();
    let is_all_spent = negatives == 0 && (falling.len() <= excused || options.kind.is_some());
    if is_told || is_all_spent {
        return Ok(());
    }
    // A card's balance rises with purchases, just as an account's does with deposits.
    let is_account =
        negatives * 2 >= steps.len() || Words("入出金").occur_in(header.name(Role::Amount));
    if !is_account || rising.len() > excused {
        return Err("the positive amounts may be income or spending; add --negative expense if they are income, or else --negative refund".to_owned());
    }
    table.survey.negative = Some(Negative::Expense);
    Ok(())
}

/// The lines whose balance before them is that of no row. The rows may thus be in any order.
fn loose_lines(steps: &[Step], sign: Decimal) -> Vec<usize> {
    let balances: HashSet<Decimal> = steps.iter().filter_map(|it| it.balance).collect();
    let is_loose = |step: &&Step| {
        let before = step.balance.and_then(|after| after.checked_sub(step.amount * sign));
        before.is_some_and(|before| !balances.contains(&before))
    };
    steps.iter().filter(is_loose).map(|step| step.line).collect()
}

impl Table {
    fn step(&self, row: &Row) -> Option<Step> {
        let number = |role| {
            let amount = Amount::read(self.header.cell(row, role)?, self.defaults.currency).ok()?;
            let size: Decimal = amount.size(self.survey.decimal).ok()?.parse().ok()?;
            Some(if amount.is_negative { -size } else { size })
        };
        let kind = self.header.cell(row, Role::Kind).and_then(kind_named);
        let amount = match (number(Role::Spent), number(Role::Earned), number(Role::Amount)) {
            (None, None, None) => return None,
            (None, None, Some(amount)) if kind == Some(RecordKind::Expense) => -amount.abs(),
            (None, None, Some(amount)) if !self.header.has(Role::Earned) => amount,
            (spent, earned, amount) => earned
                .unwrap_or_default()
                .checked_sub(spent.or(amount).unwrap_or_default().abs())?,
        };
        let is_dated = !self.header.has(Role::Date) || self.header.cell(row, Role::Date).is_some();
        is_dated.then_some(Step { line: row.line, amount, balance: number(Role::Balance) })
    }
}
