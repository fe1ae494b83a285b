//! A row's amount, and whether it was spent or earned.

use super::{Table, amounts::Amount, names::Role, options::Negative, rows::Row};
use crate::domain::{
    formats::{column_words::Words, record_json::RecordJson},
    ledger::money::Currency,
    record::RecordKind,
    text::one_line,
};

/// A row with one of these as a whole cell was hardly spent.
const EARNINGS: Words = Words(
    "salary|payroll|paycheck|wages|income|薪水|薪資|薪资|工资|薪轉|年終獎金|收入|給与|給料|賞与|ボーナス|収入",
);

/// Names of a column of amounts that only one country's statements have.
const IMPLIED: [(Words, &str); 3] = [
    (Words("臺幣|台幣"), "TWD"),
    (Words("ご利用|ご請求|お引|お預|お支払|お取引"), "JPY"),
    (Words("金额(元)"), "CNY"),
];

impl Table {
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
                let currency = match self.header.goes_by_values {
                    true => self.currency_of(role).or(named),
                    false => named.or(self.currency_of(role)),
                };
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
        let Some((role, amount, currency)) = amounts.first() else {
            return self.missing_amount(row);
        };
        if let (Some(sign), Some(column)) = (amount.currency, named)
            && sign != column
        {
            return Err(format!(
                "the amount is in {}, but the currency column says {}",
                sign.code(),
                column.code()
            ));
        }
        let is_refund = self.header.cell(row, Role::Kind) == Some("refund")
            || (self.header.is_card && *role == Role::Earned)
            || (self.header.is_ledger && self.section.is_some())
            // Where purchases are positive, a negative credit takes one back.
            || (self.header.is_ledger && amount.is_negative && self.header.raw_cell(row, Role::Kind).is_some_and(|it| Words("credit").has(it)));
        let (kind, is_negative) = match (role, stated, self.survey.negative) {
            _ if is_refund => (RecordKind::Expense, true),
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
        let is_assumed = stated.is_none()
            && *role == Role::Amount
            && !amount.is_negative
            && !self.header.has(Role::Earned)
            && !self.header.has(Role::FromAccount);
        if kind == RecordKind::Expense && is_assumed {
            self.ensure_not_earned(row)?;
        }
        let sign = if is_negative && !amount.is_zero() { "-" } else { "" };
        json.amount = Some(format!("{sign}{}", amount.size(self.survey.decimal)?).into());
        json.currency = amount.currency.or(*currency).map(|currency| currency.code().to_owned());
        Ok(Some(kind))
    }

    /// "Amount (USD)", 「金額（円）」, 「臺幣金額」.
    fn currency_of(&self, role: Role) -> Option<Currency> {
        let name = self.header.name(role);
        let unit =
            name.split(['(', ')', '（', '）']).nth(1).and_then(|it| Currency::parse(it).ok());
        let implied =
            IMPLIED.iter().find(|(words, _)| self.header.goes_by_values && words.occur_in(name));
        let code = self.header.layout.and_then(|it| it.currency).or(implied.map(|(_, code)| *code));
        unit.or_else(|| Currency::parse(code?).ok())
    }

    fn missing_amount(&self, row: &Row) -> Result<Option<RecordKind>, String> {
        let has_amount = |column: &&usize| {
            Amount::read(row.cell(**column), self.defaults.currency).is_ok_and(|it| !it.is_zero())
        };
        let Some(column) = self.header.other_amounts.iter().find(has_amount) else {
            return Ok(None);
        };
        let label = self.header.label(*column);
        Err(format!(
            "the row's amount is in column {label}, which was not used; add --column income={label}, expense={label} or ignore={label}"
        ))
    }

    fn ensure_not_earned(&self, row: &Row) -> Result<(), String> {
        match row.filled().find(|(_, cell)| self.header.goes_by_values && EARNINGS.has(cell)) {
            Some((_, cell)) => Err(format!(
                "{:?} looks like income, but nothing tells income from spending; add --column type=HEADER, --negative expense or --type expense",
                one_line(cell, 20)
            )),
            None => Ok(()),
        }
    }
}
