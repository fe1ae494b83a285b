//! A row's amount, and whether it was spent or earned.

use super::{Sheet, amounts::Amount, header::Role, rows::Row, survey::Negative};
use crate::domain::{
    formats::record_json::RecordJson, ledger::money::Currency, record::RecordKind,
};

impl Sheet {
    /// Fills in the amount, and returns the kind of a row that has one.
    pub(super) fn money(
        &self,
        row: &Row,
        stated: Option<RecordKind>,
        json: &mut RecordJson,
    ) -> Result<Option<RecordKind>, String> {
        let named = self
            .header
            .cell(row, Role::Currency)
            .map(Currency::parse)
            .transpose()
            .map_err(|error| error.to_string())?;
        let mut amounts = Vec::new();
        for role in [Role::Spent, Role::Earned, Role::Amount] {
            if let Some(cell) = self.header.cell(row, role) {
                // "Amount (USD)", 「金額（円）」
                let unit = self.header.name(role).split(['(', ')', '（', '）']).nth(1);
                let currency = named.or(unit.and_then(|unit| Currency::parse(unit).ok()));
                amounts.push((
                    role,
                    Amount::read(cell, currency.unwrap_or(self.defaults.currency))?,
                    currency,
                ));
            }
        }
        amounts.sort_by_key(|(_, amount, _)| amount.is_zero());
        if let [(Role::Spent, ..), (Role::Earned, second, _), ..] = amounts.as_slice()
            && !second.is_zero()
        {
            return Err(
                "the row has both an expense and an income; give each a row of its own".to_owned()
            );
        }
        let Some((role, amount, currency)) = amounts.first() else { return Ok(None) };
        if let (Some(sign), Some(column)) = (amount.currency, named)
            && sign != column
        {
            return Err(format!(
                "the amount is in {}, but the currency column says {}",
                sign.code(),
                column.code()
            ));
        }
        let (kind, is_negative) = match (role, stated, self.survey.negative) {
            (Role::Earned, ..) => (RecordKind::Income, amount.is_negative),
            (_, None, _) if self.header.cell(row, Role::ToAccount).is_some() => {
                (RecordKind::Income, amount.is_negative)
            }
            (_, Some(kind), _) if kind != RecordKind::Expense => (kind, amount.is_negative),
            (_, _, None) if amount.is_negative => {
                return Err("a negative amount may be an expense or a refund; add --negative expense or --negative refund".to_owned());
            }
            (Role::Amount, None, Some(Negative::Expense))
                if !amount.is_negative && !amount.is_zero() =>
            {
                (RecordKind::Income, false)
            }
            (_, _, Some(Negative::Expense)) => (RecordKind::Expense, !amount.is_negative),
            _ => (RecordKind::Expense, amount.is_negative),
        };
        let sign = if is_negative && !amount.is_zero() { "-" } else { "" };
        json.amount = Some(format!("{sign}{}", amount.size(self.survey.decimal)?).into());
        json.currency = amount.currency.or(*currency).map(|currency| currency.code().to_owned());
        Ok(Some(kind))
    }
}
