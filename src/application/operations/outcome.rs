//! What came of an operation. It holds no words: the user's and the model's are made from it later.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use chrono_tz::Tz;

use super::{
    answers::{Answer, Figure},
    imports::Preview,
};
use crate::{
    application::calendar::Link,
    domain::{
        chat::{
            event::EventId,
            turn_state::{CategoryChoice, Scope},
        },
        ledger::{
            balances::Balances,
            budget::Standing,
            category::Category,
            money::{Currency, Money},
            people::Person,
            statement::{Report, Sums},
        },
        reading::facts::Fit,
        record::{
            Content, Record, RecordError, RecordId, RecordKind,
            inquiry::Inquiry,
            journal::Change,
            list::ListName,
            operation::{Action, Continuation, Doubt},
            query::{Found, RecordQuery},
        },
        time::{Moment, Period},
    },
    ports::memory::NotionRow,
};

#[derive(Debug, Clone)]
pub enum Outcome {
    Changed(Changed),
    Listed(Layout, Box<Findings>),
    Answered(Box<Answer>),
    Accounted(Accounts),
    Asked(Question),
    Refused(Refusal),
    Shown(Shown),
}

#[derive(Debug, Clone, Default)]
pub struct Changed {
    /// As the store committed them.
    pub changes: Vec<Change>,
    /// Records that were already as they were asked to be.
    pub unchanged: Vec<Record>,
    pub rejected: Vec<Rejected>,
    /// For a record dated "tomorrow" in the small hours: its time, and the other one that may be meant.
    pub other_day: Option<(Moment, Moment)>,
    /// What was guessed about new records, each with its content.
    pub doubts: Vec<(Doubt, Content)>,
    pub notes: Vec<Note>,
    /// The event that undo must name, if it is not the turn's own.
    pub journaled_under: Option<EventId>,
}

/// What a receipt says or offers beside the changes.
#[derive(Debug, Clone)]
pub enum Note {
    /// The arithmetic that gave an amount.
    Working(String, Money),
    /// The purchase that a refund was taken off, if one was found.
    RefundOf(Option<Box<Record>>),
    /// Money was paid back, and no loan with this person is on record.
    NoLoan(Person),
    /// The user paid this much for people who were not named, so nobody is down for it.
    Unowed(Money),
    /// A task with this amount was finished without a word of paying.
    NotBooked(Money),
    Uncategorised(CategoryChoice),
    /// `count` earlier expenses have the word that was taught, but another category.
    Earlier {
        word: String,
        count: usize,
    },
    /// The currency of the place that the user has come to.
    LocalCurrency(Currency),
}

#[derive(Debug, Clone)]
pub enum Accounts {
    Report(Box<Report>),
    /// Empty if none of those that were asked for is set.
    Budgets(Vec<Standing>),
    Balances(Option<Person>, Balances),
    /// A group's balances.
    Settlement(Balances),
    Categories(Vec<Category>),
}

/// A record that could not be added or changed as asked.
#[derive(Debug, Clone)]
pub struct Rejected {
    pub attempt: Attempt,
    pub content: String,
    /// `None` if a model's call was itself at fault.
    pub cause: Option<RecordError>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    Add,
    Change,
}

#[derive(Debug, Clone)]
pub enum Layout {
    Plain,
    List(ListName),
    Agenda(Period),
    /// With enough of each record to answer the question that it was looked up for.
    Matches,
    /// The rows that the findings' inquiry asks for.
    Rows,
    /// Records that answer a question in their own words, each with its date.
    Facts {
        fit: Fit,
        /// How many more there are, which are outdated or about something else.
        passed_over: usize,
    },
}

#[derive(Debug, Clone, Default)]
pub struct Findings {
    pub query: RecordQuery,
    pub found: Found,
    /// Further occurrences of repeating plans in the query's period.
    pub repeats: Vec<Record>,
    /// How many times in all they come round in it.
    pub occurrences: u64,
    /// The events of subscribed calendars in the query's period.
    pub outside: Vec<Record>,
    /// The records on earlier pages. They keep their numbers, even if they are finished since.
    pub earlier: Vec<RecordId>,
    /// How many of those `found` still counts.
    pub still_found: usize,
    pub more: Option<Continuation>,
    /// For a follow-up, or for the rows that were passed over.
    pub inquiry: Option<Inquiry>,
    pub rows: HashMap<RecordId, NotionRow>,
    /// What the query names, but whose rows were deleted in Notion.
    pub deleted_in_notion: Vec<Record>,
    /// Beside the total of a category, how many expenses of the period have none.
    pub uncategorised: u64,
}

impl Findings {
    /// Keeps the first `length` rows that have not been shown. A series may have several rows, so
    /// each id in `earlier` takes out only one.
    pub(super) fn go_on_from(&mut self, earlier: Vec<RecordId>, length: usize) {
        let mut unmatched = earlier.clone();
        self.found.records.retain(|record| {
            let at = unmatched.iter().position(|id| *id == record.id);
            at.map(|at| unmatched.swap_remove(at)).is_none()
        });
        self.found.records.truncate(length);
        self.still_found = earlier.len() - unmatched.len();
        self.earlier = earlier;
    }

    /// How many rows come after this page.
    pub fn left_out(&self) -> u64 {
        self.found.count.saturating_sub((self.still_found + self.found.records.len()) as u64)
    }

    /// This page's records, each with its number.
    pub fn numbered(&self) -> impl Iterator<Item = (usize, &Record)> {
        (self.earlier.len() + 1..).zip(&self.found.records)
    }
}

#[derive(Debug, Clone)]
pub enum Question {
    Which {
        action: Action,
        choices: Vec<Record>,
        /// How many there are, those not shown included.
        count: usize,
        /// None of them is quite what was named.
        is_loose: bool,
    },
    /// One occurrence of this series, or all of them?
    Scope(Box<Record>, Scope),
    /// For the record at this position of a reminder, or for all of it.
    SnoozeTime(Option<usize>),
    Category(CategoryChoice),
}

#[derive(Debug, Clone)]
pub enum Refusal {
    NotUnderstood,
    QuestionNotUnderstood,
    Unsupported,
    TooLong,
    StaleButton,
    NothingToKeep,
    /// "That", with nothing before it.
    NoSubject,
    NoList,
    NothingMore,
    NoSuchNumber,
    UnknownQuote,
    /// No record has the name that was given for one to change.
    NothingNamed,
    DeletedInNotion(Vec<Record>),
    NeedsNewTime,
    TimeHasPassed(DateTime<Utc>),
    NothingToUndo,
    NothingOfYoursToUndo,
    ChangedSince,
    ErasedForGood,
    /// A name to erase fits several deleted records.
    SeveralDeleted,
    UnknownZone,
    OwnerOnly,
    /// It is an event of a subscribed calendar.
    ReadOnly,
    /// With the cause, in English.
    FileUnread(String),
}

#[derive(Debug, Clone)]
pub enum Shown {
    Help,
    SmallTalk,
    Chatter,
    /// These records are gone, and their words with them.
    Erased(Vec<RecordId>),
    /// A note that had been kept already.
    Record(Box<Record>),
    CalendarLink(Link),
    /// What a file would add.
    Preview(Box<Preview>),
}

/// What a receipt shows beside the changes, as it stands after all of them.
#[derive(Debug, Default)]
pub struct ReceiptFacts {
    pub totals: Vec<(Ledger, Sums)>,
    /// This month's budgets that the changes have set or drawn on.
    pub budgets: Vec<Standing>,
    /// With each person whom the changes name.
    pub balances: Vec<(Person, Sums)>,
    /// The events that a new or moved one overlaps, each at that occurrence.
    pub clashes: Vec<Record>,
    /// The row of the one record that was updated.
    pub notion_url: Option<String>,
}

/// One month's expenses, or its income.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ledger {
    pub kind: RecordKind,
    pub month: Period,
}

impl Outcome {
    /// Nothing was done, and a model may make more of the message than the rules did.
    pub fn is_stuck(&self) -> bool {
        use Refusal::*;
        if let Self::Answered(answer) = self {
            return answer.inquiry.query.text.is_some()
                && matches!(answer.figure, Figure::Nothing | Figure::Unmentioned { .. });
        }
        matches!(
            self,
            Self::Asked(Question::Which { is_loose: true, .. })
                | Self::Refused(
                    NotUnderstood | QuestionNotUnderstood | NoSubject | NoList | NothingNamed
                )
        )
    }

    /// Whether the message may have held something to keep, which has not been kept.
    pub fn leaves_words_unsaved(&self) -> bool {
        match self {
            Self::Changed(changed) => changed.rejected.iter().any(|it| it.attempt == Attempt::Add),
            Self::Asked(Question::Which { is_loose, .. }) => *is_loose,
            Self::Shown(Shown::Chatter) => true,
            Self::Answered(answer) => matches!(answer.figure, Figure::Unmentioned { .. }),
            Self::Refused(refusal) => matches!(
                refusal,
                Refusal::NotUnderstood | Refusal::QuestionNotUnderstood | Refusal::NothingNamed
            ),
            _ => false,
        }
    }
}

impl Changed {
    /// The doubt that a button can settle, which needs the turn to have filed one record only.
    pub fn lone_doubt(&self) -> Option<Doubt> {
        self.doubts.first().filter(|_| self.changes.len() == 1).map(|(doubt, _)| *doubt)
    }

    /// The categories that buttons offer, which likewise needs one record only.
    pub fn category_choice(&self) -> Option<&CategoryChoice> {
        self.notes.iter().filter(|_| self.changes.len() == 1).find_map(|note| match note {
            Note::Uncategorised(choice) => Some(choice),
            _ => None,
        })
    }

    /// The word whose earlier entries a button offers to put right.
    pub fn taught(&self) -> Option<&String> {
        self.notes.iter().find_map(|note| match note {
            Note::Earlier { word, .. } => Some(word),
            _ => None,
        })
    }
}

impl From<Vec<Change>> for Changed {
    fn from(changes: Vec<Change>) -> Self {
        Self { changes, ..Self::default() }
    }
}

impl From<Found> for Findings {
    fn from(found: Found) -> Self {
        Self { found, ..Self::default() }
    }
}

impl Findings {
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.found.records.iter().chain(&self.repeats)
    }

    pub fn is_about_money(&self) -> bool {
        !self.found.totals.is_empty() && self.records().all(|record| record.kind.counts_in_totals())
    }
}

impl Ledger {
    /// The one that a new record adds to.
    pub fn of(change: &Change, zone: Tz) -> Option<Self> {
        let Change::Created(record) = change else { return None };
        let month = Period::month_of(record.filed_under().day(zone), zone);
        (record.kind.counts_in_totals() && record.money.is_some())
            .then_some(Self { kind: record.kind, month })
    }
}
