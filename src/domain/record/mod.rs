//! One thing that the user asked the secretary to keep.

mod action;
pub mod edit;
pub mod inquiry;
pub mod journal;
pub mod list;
pub mod operation;
pub mod query;
pub mod tags;

use std::fmt;

use chrono::{DateTime, SubsecRound, Utc};
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::domain::{
    ledger::{
        category::Category,
        money::{Money, MoneyError},
        people::People,
    },
    record::{
        list::ListName,
        tags::{MAX_TAG_UNITS, MAX_TAGS, Tags},
    },
    series::{exceptions::Exceptions, reminder::Alerts},
    text::{one_line, utf16_len, without_nul},
    time::{Moment, Repeat, TimeError, phrase::Unread},
};

pub const MAX_CONTENT_UNITS: usize = 100_000;
/// Makes an event a scheduled prompt, which is thus listed, changed and undone like any record.
pub const PROMPT_TAG: &str = "🤖";
const MAX_ID_BYTES: usize = 128;
const OWN_ID_LENGTH: usize = 6;
const OUTSIDE: &str = "subscribed:";

/// Crockford's base 32, which leaves out the letters that are easily misread.
pub const ID_ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    pub id: RecordId,
    pub kind: RecordKind,
    pub content: Content,
    /// Always present on a task.
    pub status: Option<Status>,
    /// For an expense or income, the day on which the money moved.
    pub due: Option<Moment>,
    /// Exclusive, so a three-day trip from the 1st ends on the 4th.
    pub end: Option<Moment>,
    pub repeat: Option<Repeat>,
    pub exceptions: Exceptions,
    /// `None` for the usual time.
    pub remind: Option<Alerts>,
    /// One more reminder, which leaves the record's own time as it is.
    pub snoozed_until: Option<DateTime<Utc>>,
    /// A refund is a negative expense. A loan is positive where the money went to the other person.
    pub money: Option<Money>,
    /// `None` while it is unknown.
    pub category: Option<Category>,
    pub people: People,
    /// The purchase that a refund is of.
    pub refund_of: Option<RecordId>,
    /// The list that a task is on.
    pub list: Option<ListName>,
    pub tags: Tags,
    /// Other wordings by which the record is found. They are never shown.
    pub keywords: Tags,
    /// A note that the user wants borne in mind, which a model is shown on every turn.
    pub is_standing: bool,
    pub captured_at: DateTime<Utc>,
    /// When it was finished, where that is known. For a series, when it last was.
    pub done_at: Option<DateTime<Utc>>,
}

impl Record {
    /// An undated record under a fresh id.
    pub fn new(kind: RecordKind, content: Content, captured_at: DateTime<Utc>) -> Self {
        Self {
            id: RecordId::random(),
            kind,
            content,
            status: (kind == RecordKind::Task).then_some(Status::Open),
            due: None,
            end: None,
            repeat: None,
            exceptions: Exceptions::default(),
            remind: None,
            snoozed_until: None,
            money: None,
            category: None,
            people: People::default(),
            refund_of: None,
            list: None,
            tags: Tags::default(),
            keywords: Tags::default(),
            is_standing: false,
            captured_at: captured_at.trunc_subsecs(0),
            done_at: None,
        }
    }

    /// The sign that opens the record in a receipt or a list.
    pub fn sign(&self) -> &'static str {
        match self.kind {
            _ if self.status == Some(Status::Done) => "✅",
            _ if self.is_scheduled_prompt() => PROMPT_TAG,
            _ if self.is_standing => "📌",
            _ if self.id.is_outside() => "🔗",
            RecordKind::Task => "☐",
            RecordKind::Note => "📝",
            RecordKind::Idea => "💡",
            RecordKind::Event => "📅",
            RecordKind::Expense if self.is_refund() => "↩️",
            RecordKind::Expense => "💰",
            RecordKind::Income => "💵",
            RecordKind::Loan => "🤝",
            RecordKind::Transfer => "🏦",
            RecordKind::RecurringExpense | RecordKind::RecurringIncome => "🗓️",
            RecordKind::Budget => "🎯",
            RecordKind::Rule => "🏷️",
        }
    }

    pub fn is_refund(&self) -> bool {
        self.kind == RecordKind::Expense && self.money.is_some_and(Money::is_negative)
    }

    pub fn is_scheduled_prompt(&self) -> bool {
        self.kind == RecordKind::Event && self.tags.as_slice().iter().any(|tag| tag == PROMPT_TAG)
    }

    /// Where the record lies in the calendar: when it is due, or else when it was written.
    pub fn filed_under(&self) -> Moment {
        self.due.unwrap_or(Moment::Instant(self.captured_at))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    #[error("content is empty")]
    BlankContent,
    #[error("content is longer than {MAX_CONTENT_UNITS} characters")]
    ContentTooLong,
    #[error("there are more than {MAX_TAGS} tags")]
    TooManyTags,
    #[error("a tag is longer than {MAX_TAG_UNITS} characters")]
    TagTooLong,
    #[error("id {0:?} must be 1 to {MAX_ID_BYTES} bytes long, without spaces")]
    BadId(String),
    #[error(
        "type {0:?} is not one of task, note, idea, event, expense, income, loan, transfer, recurring_expense, recurring_income, budget, rule"
    )]
    UnknownKind(String),
    #[error("status {0:?} is neither open nor done")]
    UnknownStatus(String),
    #[error(
        "remind {0:?} is not never, or times ahead such as 15m, 1d 20:00 or 1d, 60m, every 30m"
    )]
    BadLead(String),
    #[error("{field} needs {needs} as well")]
    Incomplete { field: &'static str, needs: &'static str },
    #[error("the time {phrase:?} cannot be used: {cause}; give the whole phrase, or ISO 8601")]
    Phrase { phrase: String, cause: Unread },
    #[error("{iso} is in the past; give a time to come, or ask the user")]
    InThePast { iso: String, moment: Moment },
    #[error("the series has no occurrence then")]
    NoOccurrence,
    #[error("no purchase or loan on record fits, so the amount is needed")]
    NothingToReturn,
    #[error("the notebook has no such category; teach it first")]
    UnknownCategory,
    #[error(transparent)]
    Time(#[from] TimeError),
    #[error(transparent)]
    Money(#[from] MoneyError),
}

/// Unique within a notebook. Ours are six characters; imported ones are kept as given.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RecordId(String);

impl RecordId {
    pub fn random() -> Self {
        Self::from_entropy(&rand::random::<[u8; OWN_ID_LENGTH]>())
    }

    /// For an event of a subscribed calendar.
    pub fn outside(&self) -> Self {
        Self(format!("{OUTSIDE}{}", self.0))
    }

    pub fn is_outside(&self) -> bool {
        self.0.starts_with(OUTSIDE)
    }

    /// Whether it came with a file, or was made from a row of one.
    pub fn is_imported(&self) -> bool {
        self.0.len() != OWN_ID_LENGTH
    }

    /// One character for each byte.
    pub fn from_entropy(bytes: &[u8]) -> Self {
        Self(base32(bytes))
    }

    pub fn parse(text: &str) -> Result<Self, RecordError> {
        let id = text.trim();
        let has_gaps = id.chars().any(|c| c.is_whitespace() || c.is_control());
        if id.is_empty() || id.len() > MAX_ID_BYTES || has_gaps {
            return Err(RecordError::BadId(one_line(text, 40)));
        }
        Ok(Self(id.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RecordId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Writes the low five bits of each byte in [`ID_ALPHABET`].
pub fn base32(bytes: &[u8]) -> String {
    let letter = |byte: &u8| ID_ALPHABET.get(usize::from(byte % 32)).copied();
    bytes.iter().filter_map(letter).map(char::from).collect()
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    EnumString,
    IntoStaticStr,
    VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum RecordKind {
    Task,
    Note,
    Idea,
    Event,
    Expense,
    Income,
    /// Money that was lent, borrowed or paid back.
    Loan,
    /// Money that moved between the user's own accounts.
    Transfer,
    RecurringExpense,
    RecurringIncome,
    /// A monthly limit, for its category or else for everything.
    Budget,
    /// Its content is a word that the user has taught a category for.
    Rule,
}

impl RecordKind {
    pub fn parse(text: &str) -> Result<Self, RecordError> {
        let unknown = |_| RecordError::UnknownKind(one_line(text, 20));
        text.trim().parse().map_err(unknown)
    }

    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether records of this kind are on the agenda, and remind.
    pub fn is_plan(self) -> bool {
        matches!(self, Self::Task | Self::Event)
    }

    /// Whether records of this kind are entries in the ledger, on the day that the money moved.
    pub fn moves_money(self) -> bool {
        matches!(self, Self::Expense | Self::Income | Self::Loan | Self::Transfer)
    }

    pub fn counts_in_totals(self) -> bool {
        matches!(self, Self::Expense | Self::Income)
    }

    pub fn is_spending(self) -> bool {
        matches!(self, Self::Expense | Self::RecurringExpense)
    }

    /// The kind of the entries that a recurring record books.
    pub fn booked_as(self) -> Option<Self> {
        match self {
            Self::RecurringExpense => Some(Self::Expense),
            Self::RecurringIncome => Some(Self::Income),
            _ => None,
        }
    }

    /// The kind that an entry of this kind has when it repeats.
    pub fn recurring(self) -> Self {
        match self {
            Self::Expense => Self::RecurringExpense,
            Self::Income => Self::RecurringIncome,
            other => other,
        }
    }

    /// Whether records of this kind say how the ledger is kept.
    pub fn is_setup(self) -> bool {
        matches!(self, Self::Budget | Self::Rule) || self.booked_as().is_some()
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    EnumString,
    IntoStaticStr,
    VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Status {
    Open,
    Done,
}

impl Status {
    pub fn parse(text: &str) -> Result<Self, RecordError> {
        let unknown = |_| RecordError::UnknownStatus(one_line(text, 20));
        text.trim().parse().map_err(unknown)
    }

    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// The words of a record: trimmed, never blank, and within the limit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Content(String);

impl Content {
    pub fn parse(raw: &str) -> Result<Self, RecordError> {
        match without_nul(raw).trim() {
            "" => Err(RecordError::BlankContent),
            text if utf16_len(text) > MAX_CONTENT_UNITS => Err(RecordError::ContentTooLong),
            text => Ok(Self(text.to_owned())),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}
