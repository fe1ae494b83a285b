//! What only a whole column can settle: the order of day and month, the decimal mark, and signs.

use std::{
    cmp::Ordering,
    collections::{BTreeSet, HashSet},
};

use strum::VariantArray;

use super::{
    amounts::{Amount, DecimalMark},
    dates::{self, DateOrder, Stamp},
    header::Header,
    left_out,
    names::Role,
    options::{Negative, Options},
    rows::{Row, Rows},
};
use crate::domain::{
    formats::column_words::{KINDS, REFUND, TRANSFER, Words},
    ledger::money::Currency,
    record::RecordKind,
};

const DISCOUNT: Words =
    Words("discount|coupon|cashback|折扣|折抵|折讓|優惠|回饋|割引|値引|キャンセル");

pub struct Survey {
    pub kind: Option<RecordKind>,
    pub orders: Vec<DateOrder>,
    pub is_day_first: bool,
    pub decimal: Option<DecimalMark>,
    /// `None` if the amounts leave it open.
    pub negative: Option<Negative>,
    pub has_negatives: bool,
    unused: BTreeSet<usize>,
}

impl Survey {
    pub fn take(rows: Rows, header: &mut Header, options: &Options) -> Result<Self, String> {
        let mut orders =
            options.date_order.map_or(DateOrder::VARIANTS.to_vec(), |order| vec![order]);
        let (mut unused, mut marks) = (BTreeSet::new(), Vec::new());
        let (mut signs, mut has_kinds) = (Signs::default(), false);
        for row in rows {
            let row = row?;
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
                    && left_out::in_ledger(header, &row).is_none()
                    && kind != Some("refund")
                    && !amount.is_zero()
                    && kind.and_then(kind_named).is_none_or(|kind| kind == RecordKind::Expense)
                {
                    signs.add(&amount, &row);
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
        let stated = options.negative.or(header.layout.and_then(|layout| layout.negative));
        Ok(Self {
            kind: options.kind,
            orders,
            is_day_first: options.date_order == Some(DateOrder::Dmy),
            decimal: options.decimal.or(shown),
            negative: stated.or(signs.meaning(header)),
            has_negatives: signs.negatives > 0 && !header.is_ours && stated.is_none(),
            unused,
        })
    }

    pub fn remarks(&self, header: &Header) -> Vec<String> {
        let unused = Vec::from_iter(self.unused.iter().map(|column| header.label(*column)));
        let columns =
            (!unused.is_empty()).then(|| format!("columns not imported: {}", unused.join(", ")));
        let signs = self.negative.filter(|_| self.has_negatives).map(|negative| match negative {
            Negative::Expense => "negative amounts are read as expenses, and positive ones as income; --negative refund changes that",
            Negative::Refund => "negative amounts are read as refunds; --negative expense changes that",
        });
        columns.into_iter().chain(signs.map(str::to_owned)).collect()
    }
}

/// The signs of the amounts that are not known to be income.
#[derive(Default)]
struct Signs {
    negatives: u64,
    positives: u64,
    /// Each figure, and whether it was negative.
    seen: HashSet<(String, bool)>,
    /// A negative row says that it is a refund, or takes back a positive one.
    shows_refund: bool,
}

impl Signs {
    fn add(&mut self, amount: &Amount, row: &Row) {
        *(if amount.is_negative { &mut self.negatives } else { &mut self.positives }) += 1;
        let says_so = || row.filled().any(|(_, it)| REFUND.occur_in(it) || DISCOUNT.occur_in(it));
        if !self.shows_refund {
            self.shows_refund = self.seen.contains(&(amount.figure.clone(), !amount.is_negative))
                || (amount.is_negative && says_so());
            self.seen.insert((amount.figure.clone(), amount.is_negative));
        }
    }

    /// Most rows are spending. But an account in a quiet month may have few more of one than of the other.
    fn meaning(&self, header: &Header) -> Option<Negative> {
        let is_close =
            header.goes_by_values && !self.shows_refund && self.negatives * 2 >= self.positives;
        match self.negatives.cmp(&self.positives) {
            _ if header.has(Role::Counted) => Some(Negative::Expense),
            _ if header.is_ours || self.negatives == 0 => Some(Negative::Refund),
            Ordering::Greater => Some(Negative::Expense),
            Ordering::Less if !is_close || header.has(Role::Kind) || !header.has(Role::Amount) => {
                Some(Negative::Refund)
            }
            _ => None,
        }
    }
}

fn starts_with_year(text: &str) -> bool {
    text.bytes().take_while(u8::is_ascii_digit).count() == 4
}

pub fn kind_named(name: &str) -> Option<RecordKind> {
    if name == "refund" {
        return Some(RecordKind::Expense);
    }
    let known = || KINDS.iter().find(|(_, names, _)| names.has(name)).map(|(kind, ..)| *kind);
    let is_of_any_app = |kind: &RecordKind| KINDS.iter().any(|(known, ..)| known == kind);
    name.parse().ok().filter(is_of_any_app).or_else(known)
}
