//! Questions put to a notebook, and their answers.

use crate::domain::{
    ledger::{category::Category, money::Money},
    record::{Record, RecordId, RecordKind, Status},
    time::Period,
};

/// Every condition that is given must hold.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RecordQuery {
    /// Plain words, never query syntax. A record matches if it shares a word with what they are
    /// about, and is not far behind the best match.
    pub text: Option<String>,
    /// Other wordings of `text`. A record may match any of them.
    pub also: Vec<String>,
    /// Lists and counts only the records that have every term of some wording.
    pub whole_match: bool,
    /// A whole tag, regardless of case and width.
    pub tag: Option<String>,
    pub category: Option<Category>,
    /// Only the records that name a payer, a borrower or shares.
    pub names_people: bool,
    /// Only the records that are on some list.
    pub on_a_list: bool,
    /// Any of these; empty for no condition.
    pub ids: Vec<RecordId>,
    /// Any of these; empty for no condition.
    pub kinds: Vec<RecordKind>,
    /// Whether the record has a `due`.
    pub dated: Option<bool>,
    pub repeating: Option<bool>,
    pub status: Option<Status>,
    /// Matched against [`Record::filed_under`], and the span from there to the record's end.
    pub period: Option<Period>,
    pub order: Order,
    /// Fills [`Found::tag_totals`].
    pub by_tag: bool,
    /// Fills [`Found::category_totals`].
    pub by_category: bool,
    pub limit: u32,
    pub offset: u32,
}

impl RecordQuery {
    pub fn of_ids(ids: &[RecordId]) -> Self {
        Self { ids: ids.to_vec(), limit: u32::MAX, ..Self::default() }
    }

    /// Every record of these kinds, newest first.
    pub fn of_kinds(kinds: &[RecordKind]) -> Self {
        Self { kinds: kinds.to_vec(), limit: u32::MAX, ..Self::default() }
    }

    pub fn wordings(&self) -> impl Iterator<Item = &str> {
        self.text.iter().chain(&self.also).map(String::as_str)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    /// Best match first when there is text, in calendar order when there is a period, and
    /// otherwise newest first.
    #[default]
    Natural,
    /// Earliest due first, and undated records last.
    Due,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Found {
    pub records: Vec<Record>,
    /// How many records match, whatever the limit.
    pub count: u64,
    /// Over all the expenses and incomes that match, whatever the limit. With text, only those
    /// that have every term of some wording count.
    pub totals: Vec<Total>,
    /// The same records by tag, largest first within a kind and currency. `None` holds the
    /// untagged, and a record with two tags counts under both.
    pub tag_totals: Vec<(Option<String>, Total)>,
    /// The same records by category. It is not filled for a query with text.
    pub category_totals: Vec<(Option<Category>, Total)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Total {
    pub kind: RecordKind,
    pub sum: Money,
    pub count: u64,
}

impl Total {
    pub fn add(&mut self, other: Self) {
        self.sum.minor_units += other.sum.minor_units;
        self.count += other.count;
    }
}
