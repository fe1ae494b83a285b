//! Questions put to a notebook, and their answers.

use serde::{Deserialize, Serialize};
use strum::EnumString;

use crate::domain::{
    ledger::{
        category::Category,
        money::{Currency, Money},
        people::Person,
    },
    record::{Record, RecordId, RecordKind, Status, list::ListName},
    time::{Moment, Period},
};

/// Every condition that is given must hold. It is stored as JSON with an answer, for its button.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RecordQuery {
    /// Plain words, never query syntax. A record matches if it shares a word with what they are
    /// about, and is not far behind the best match.
    pub text: Option<String>,
    /// Other wordings of `text`. A record may match any of them.
    pub also: Vec<String>,
    /// Lists and counts only the records that have every term of some wording.
    pub whole_match: bool,
    /// Leaves out the records that have every term of one of these.
    pub excluding: Vec<String>,
    /// A whole tag, regardless of case and width.
    pub tag: Option<String>,
    pub category: Option<Category>,
    /// Only the expenses that have no category.
    pub uncategorised: bool,
    /// Leaves out the records of these categories.
    pub other_than: Vec<Category>,
    /// Only the records that name a payer, a borrower or shares.
    pub names_people: bool,
    /// One of those that they name.
    pub person: Option<Person>,
    /// Only the records that are on some list.
    pub on_a_list: bool,
    pub list: Option<ListName>,
    pub amounts: Option<Amounts>,
    /// Any of these; empty for no condition.
    pub ids: Vec<RecordId>,
    /// Any of these; empty for no condition.
    pub kinds: Vec<RecordKind>,
    /// Whether the record has a `due`.
    pub dated: Option<bool>,
    pub repeating: Option<bool>,
    pub status: Option<Status>,
    pub period: Option<Period>,
    /// The date that `period`, `order` and `split` go by.
    pub date: Date,
    pub order: Order,
    /// Fills [`Found::tag_totals`].
    pub by_tag: bool,
    /// Fills [`Found::parts`].
    pub split: Option<Split>,
    /// Only [`Found::records`] is wanted, which may save a pass over the matches.
    pub is_uncounted: bool,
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

    pub fn within(&self, period: Period) -> Self {
        Self { period: Some(period), ..self.clone() }
    }

    /// Whether it asks what is planned in a period.
    pub fn wants_events(&self) -> bool {
        let admits_events = self.kinds.is_empty() || self.kinds.contains(&RecordKind::Event);
        admits_events && self.period.is_some() && self.date == Date::Due && self.category.is_none()
    }

    pub fn wordings(&self) -> impl Iterator<Item = &str> {
        self.text.iter().chain(&self.also).map(String::as_str)
    }
}

/// In one currency, with both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Amounts {
    pub currency: Currency,
    pub least: Option<i64>,
    pub most: Option<i64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Date {
    /// [`Record::filed_under`], and the span from there to the record's end.
    #[default]
    Due,
    Written,
    Finished,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Split {
    Content,
    Category,
    Time,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    /// Best match first when there is text, in calendar order when there is a period, and
    /// otherwise newest first.
    #[default]
    Natural,
    /// Earliest due first, and undated records last.
    Due,
    Earliest,
    Latest,
    /// The cheapest order, for a sample.
    #[strum(disabled)]
    LastStored,
    /// By the number of the amount, whatever its currency.
    Largest,
    Smallest,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Found {
    pub records: Vec<Record>,
    /// How many records match, whatever the limit.
    pub count: u64,
    /// Over all the expenses and incomes that match, whatever the limit. With text, only those
    /// that have every term of some wording count.
    pub totals: Vec<Total>,
    /// How many of those took money back or none at all, by kind and currency.
    pub refunds: Vec<(RecordKind, Currency, u64)>,
    /// The same records by tag, largest first within a kind and currency. `None` holds the
    /// untagged, and a record with two tags counts under both.
    pub tag_totals: Vec<(Option<String>, Total)>,
    /// All that match, of any kind, by what the query splits them by.
    pub parts: Vec<Part>,
}

/// Records of one kind and currency that share a key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    pub key: Key,
    pub kind: RecordKind,
    pub count: u64,
    /// Of expenses and incomes.
    pub sum: Option<Money>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Key {
    /// The opening of it.
    Content(String),
    Category(Option<Category>),
    /// A day, or a quarter of an hour, which lies within one day in every zone.
    Time(Moment),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Total {
    pub kind: RecordKind,
    pub sum: Money,
    pub count: u64,
}

impl Found {
    /// How many entries of the total were no refunds.
    pub fn purchases(&self, total: &Total) -> u64 {
        let own = self.refunds.iter().filter(|it| (it.0, it.1) == (total.kind, total.sum.currency));
        total.count - own.map(|(.., count)| count).sum::<u64>()
    }
}

impl Total {
    pub fn add(&mut self, other: Self) {
        self.sum.minor_units += other.sum.minor_units;
        self.count += other.count;
    }
}
