//! Questions put to a notebook, and their answers.

use crate::domain::{
    money::Money,
    record::{Record, RecordKind, Status},
    time::Period,
};

/// Every condition that is given must hold.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RecordQuery {
    /// Plain words, never query syntax. A record matches if it shares a search term with them.
    pub text: Option<String>,
    pub kind: Option<RecordKind>,
    pub status: Option<Status>,
    /// Matched against [`Record::filed_under`], and the span from there to the record's end.
    pub period: Option<Period>,
    pub limit: u32,
    pub offset: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Found {
    /// Best match first when there is text, in calendar order when there is a period, and
    /// otherwise newest first.
    pub records: Vec<Record>,
    /// How many records match, whatever the limit.
    pub count: u64,
    /// Over all the expenses and incomes that match, whatever the limit. With text, only those
    /// that have every one of its terms count.
    pub totals: Vec<Total>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Total {
    pub kind: RecordKind,
    pub sum: Money,
    pub count: u64,
}
