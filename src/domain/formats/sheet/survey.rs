//! What only a whole column can settle: the order of day and month, the decimal mark, and signs.

use std::collections::BTreeSet;

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{
    Options,
    amounts::{Amount, DecimalMark},
    dates::{self, DateOrder, Stamp},
    header::{Header, Role},
    rows::Rows,
};
use crate::domain::{
    formats::{
        column_words::{KINDS, TRANSFER},
        long_text::Unreadable,
    },
    ledger::money::Currency,
    record::RecordKind,
    text::one_line,
};

/// What a negative amount is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Negative {
    /// As in a bank statement, where a positive amount is income.
    Expense,
    Refund,
}

pub struct Survey {
    pub kind: Option<RecordKind>,
    pub orders: Vec<DateOrder>,
    pub decimal: Option<DecimalMark>,
    /// `None` if as many amounts are negative as positive.
    pub negative: Option<Negative>,
    has_negatives: bool,
    unused: BTreeSet<usize>,
}

impl Survey {
    pub fn take(mut rows: Rows, header: &mut Header, options: Options) -> Result<Self, Unreadable> {
        let mut orders =
            options.date_order.map_or(DateOrder::VARIANTS.to_vec(), |order| vec![order]);
        let (mut unused, mut marks) = (BTreeSet::new(), Vec::new());
        let (mut negatives, mut positives, mut has_kinds) = (0_u64, 0_u64, false);
        while let Some(row) = rows.next_row()? {
            unused.extend(
                row.filled()
                    .map(|(column, _)| column)
                    .filter(|column| header.role(*column).is_none()),
            );
            let kind = header.cell(&row, Role::Kind);
            has_kinds = has_kinds
                || kind.is_some_and(|name| kind_named(name).is_some() || TRANSFER.has(name));
            for cell in [Role::Date, Role::Deadline, Role::End, Role::Captured]
                .iter()
                .filter_map(|role| header.cell(&row, *role))
            {
                let (start, end) = dates::ends(cell);
                let open =
                    [Some(start), end].into_iter().flatten().filter(|text| !starts_with_year(text));
                for stamp in open.filter_map(|text| Stamp::read(text, None)) {
                    // A date that contradicts those before it is named when its row is read.
                    if orders.iter().any(|order| stamp.allows(*order)) {
                        orders.retain(|order| stamp.allows(*order));
                    }
                }
            }
            for role in [Role::Amount, Role::Spent, Role::Earned] {
                let Some(Ok(amount)) =
                    header.cell(&row, role).map(|cell| Amount::read(cell, Currency::USD))
                else {
                    continue;
                };
                marks.extend(amount.mark().filter(|mark| !marks.contains(mark)));
                if role != Role::Earned
                    && !amount.is_zero()
                    && kind.and_then(kind_named).is_none_or(|kind| kind == RecordKind::Expense)
                {
                    *(if amount.is_negative { &mut negatives } else { &mut positives }) += 1;
                }
            }
        }
        // A column of that name may as well hold categories.
        if !has_kinds && !header.is_ours && !header.is_todoist {
            header.recast(Role::Kind, Role::Tags);
        }
        let is_export = header.is_ours && header.has(Role::Captured);
        let shown = match marks.as_slice() {
            [only] => Some(*only),
            [] if is_export => Some(DecimalMark::Point),
            _ => None,
        };
        let negative = match negatives.cmp(&positives) {
            _ if header.has(Role::Counted) => Some(Negative::Expense),
            _ if header.is_ours || negatives == 0 => Some(Negative::Refund),
            std::cmp::Ordering::Greater => Some(Negative::Expense),
            std::cmp::Ordering::Less => Some(Negative::Refund),
            std::cmp::Ordering::Equal => None,
        };
        Ok(Self {
            kind: options.kind,
            orders,
            decimal: options.decimal.or(shown),
            negative: options.negative.or(negative),
            has_negatives: negatives > 0 && !header.is_ours && options.negative.is_none(),
            unused,
        })
    }

    pub fn remarks(&self, header: &Header) -> Vec<String> {
        let name = |column: &usize| match header.names.get(*column).filter(|name| !name.is_empty())
        {
            Some(name) => format!("{:?}", one_line(name, 40)),
            None => format!("number {}", column + 1),
        };
        let unused: Vec<String> = self.unused.iter().map(name).collect();
        let columns =
            (!unused.is_empty()).then(|| format!("columns not imported: {}", unused.join(", ")));
        let signs = self.negative.filter(|_| self.has_negatives).map(|negative| match negative {
            Negative::Expense => "negative amounts are read as expenses, and positive ones as income; --negative refund changes that",
            Negative::Refund => "negative amounts are read as refunds; --negative expense changes that",
        });
        columns.into_iter().chain(signs.map(str::to_owned)).collect()
    }
}

fn starts_with_year(text: &str) -> bool {
    text.bytes().take_while(u8::is_ascii_digit).count() == 4
}

pub fn kind_named(name: &str) -> Option<RecordKind> {
    let known = || KINDS.iter().find(|(_, names, _)| names.has(name)).map(|(kind, ..)| *kind);
    let is_of_any_app = |kind: &RecordKind| KINDS.iter().any(|(known, ..)| known == kind);
    name.parse().ok().filter(is_of_any_app).or_else(known)
}
