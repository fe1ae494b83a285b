//! What is asked of a notebook, whoever asks: the rules, a model's tool, a button or an MCP client.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

pub use super::action::{Action, Payment, Recount};
use crate::domain::{
    chat::{command::ReminderAction, event::EventId, wording::Calendar},
    formats::feed::FeedRequest,
    ledger::{
        category::Category,
        money::Money,
        people::{Person, Split},
    },
    notebook::Preferences,
    record::{
        Content, Record, RecordError, RecordId, RecordKind,
        edit::{self, Edit},
        inquiry::Inquiry,
        list::ListRef,
        query::RecordQuery,
        tags::Tags,
    },
    series::{self, reminder::Alerts},
    time::{
        Period,
        phrase::{Timing, Unread},
    },
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operation {
    /// Never empty.
    Add(Vec<Draft>),
    /// Keeps words that could not be filed as a note.
    KeepWords(String),
    /// Likewise the words of an earlier message, once however often it is asked.
    KeepEarlier {
        event: EventId,
        text: String,
        said_at: DateTime<Utc>,
    },
    Change(Target, Action),
    /// Sets any of one record's fields.
    Edit(RecordId, Box<Edit>),
    /// Answers what the reply to `event` asked or offered. A second answer does nothing.
    Answer {
        event: EventId,
        target: Target,
        action: Action,
    },
    /// Gives the earlier expenses with this word the category that has been taught for it.
    Recategorise(String),
    AnswerReminder(ReminderReply),
    Query(Query),
    /// Takes back what this event changed, or else what the quoted or the last message did.
    Undo(Option<EventId>),
    Prefer(Preferences),
    CalendarLink(FeedRequest),
    /// Says what importing the file of this message would add.
    PreviewFile,
    /// Imports the file that came with `event`.
    ImportFile {
        event: EventId,
        /// Also the rows that look like entries that are already there.
        with_matches: bool,
    },
    /// The first, unless the record that it names does not exist: "paid the rent 900" closes a task
    /// if there is one, and is only an expense otherwise.
    Either(Box<Operation>, Box<Operation>),
    Help,
    SmallTalk,
    /// Words that are probably small talk. The reply says that they were not kept.
    Chatter,
    /// The reply says that the words were not understood.
    Unread {
        is_question: bool,
    },
}

impl Operation {
    /// Without anything to fall back on.
    pub fn first_choice(self) -> Self {
        match self {
            Self::Either(first, _) => *first,
            other => other,
        }
    }

    /// What it would try, in order.
    pub fn choices(&self) -> impl Iterator<Item = &Self> {
        let rest = std::iter::successors(Some(self), |it| match it {
            Self::Either(_, otherwise) => Some(otherwise),
            _ => None,
        });
        rest.map(|it| if let Self::Either(first, _) = it { first } else { it })
    }

    /// Without its last resort.
    pub fn first_tries(self) -> Option<Self> {
        let Self::Either(first, otherwise) = self else { return None };
        Some(match otherwise.first_tries() {
            Some(second) => Self::Either(first, Box::new(second)),
            None => *first,
        })
    }

    /// What is done if no record that it names exists.
    pub fn last_resort(&self) -> &Self {
        match self {
            Self::Either(_, otherwise) => otherwise.last_resort(),
            other => other,
        }
    }

    /// The tool that does the same, by which the history names the operation.
    pub fn tool_name(&self) -> Option<&'static str> {
        match self {
            Self::Add(_) => Some("create_record"),
            Self::Change(_, Action::Erase) | Self::Answer { action: Action::Erase, .. } => {
                Some("erase_record")
            }
            Self::Change(_, action) | Self::Answer { action, .. } if action.removes() => {
                Some("delete_record")
            }
            Self::Change(..)
            | Self::Edit(..)
            | Self::Answer { .. }
            | Self::Recategorise(_)
            | Self::AnswerReminder(_) => Some("update_record"),
            Self::Query(_) => Some("query_records"),
            Self::Undo(_) => Some("undo"),
            Self::Prefer(_) => Some("set_preference"),
            Self::Either(first, _) => first.tool_name(),
            Self::KeepWords(_)
            | Self::KeepEarlier { .. }
            | Self::CalendarLink(_)
            | Self::PreviewFile
            | Self::ImportFile { .. }
            | Self::Help
            | Self::SmallTalk
            | Self::Chatter
            | Self::Unread { .. } => None,
        }
    }
}

/// A record that has been asked for, and not yet checked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Draft {
    pub kind: RecordKind,
    /// The user's own words, without the command, the time, the amount and the tags.
    pub content: String,
    /// An error if there is a time that could not be read in full.
    pub when: Option<Result<Timing, Unread>>,
    pub remind: Option<Alerts>,
    pub list: Option<ListRef>,
    pub money: Option<Money>,
    pub tags: Vec<String>,
    /// Other wordings by which the record is to be found.
    pub keywords: Vec<String>,
    pub terms: Terms,
    /// For a note, see [`Record::is_standing`].
    pub is_standing: bool,
    pub doubt: Option<Doubt>,
}

/// What only a record of the ledger has.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Terms {
    /// For an expense, a suggestion that gives way to what the user has taught.
    pub category: Option<Category>,
    /// The other side of a loan.
    pub person: Option<Person>,
    /// Who paid, if it was not the speaker.
    pub payer: Option<Person>,
    /// With one, the amount is that of the whole bill.
    pub split: Option<Split>,
    /// It gives back money of an earlier purchase or loan: this much of what is left of it, unless
    /// there is an amount.
    pub returns: Option<Portion>,
    /// The arithmetic that gave the amount: `80 × 2`.
    pub working: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Portion {
    All,
    Half,
    /// What leaves this much.
    AllBut(Money),
}

impl Portion {
    pub fn of(self, whole: Money) -> Money {
        match self {
            Self::All => whole,
            Self::Half => whole.divide(&[Decimal::ONE; 2]).pop().unwrap_or(whole),
            Self::AllBut(left) => {
                let paid = (whole.minor_units.abs() - left.minor_units.abs()).max(0);
                whole.with(paid * whole.minor_units.signum())
            }
        }
    }
}

/// What a receipt has to own up to, with a way to settle it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// A time was meant and could not be read: 「等一下提醒我」.
    Time,
    /// Nothing but its place says that the number is money.
    Spending,
    /// A note holds this amount, among too many other words to tell whether it was spent.
    NotCounted(Money),
}

impl Draft {
    pub fn new(kind: RecordKind, content: impl Into<String>) -> Self {
        Self {
            kind,
            content: content.into(),
            when: None,
            remind: None,
            list: None,
            money: None,
            tags: Vec::new(),
            keywords: Vec::new(),
            terms: Terms::default(),
            is_standing: false,
            doubt: None,
        }
    }

    pub fn timing(&self) -> Option<&Timing> {
        self.when.as_ref()?.as_ref().ok()
    }

    /// Itself, and a copy for each further series in its time.
    pub fn each_series(&self) -> Vec<Self> {
        let others = self.timing().into_iter().flat_map(|timing| &timing.others);
        let copies = others.map(|other| Self { when: Some(Ok(other.clone())), ..self.clone() });
        [self.clone()].into_iter().chain(copies).collect()
    }

    pub fn to_record(&self, calendar: Calendar) -> Result<Record, RecordError> {
        if let Some(Err(cause)) = &self.when {
            return Err(edit::unread(&self.content, cause.clone()));
        }
        let mut record = Record::new(self.kind, Content::parse(&self.content)?, calendar.now);
        (record.money, record.remind) = (self.money, self.remind.clone());
        record.is_standing = self.is_standing;
        record.tags = Tags::parse(&self.tags)?;
        // Keywords are never shown, so too many of them are no reason to refuse the record.
        record.keywords = Tags::parse(&self.keywords).unwrap_or_default();
        let Terms { category, person, .. } = self.terms.clone();
        record.category = category.filter(|_| self.kind.is_spending() || self.kind.is_setup());
        record.people.person = person.filter(|_| self.kind == RecordKind::Loan);
        let missing = match self.kind {
            RecordKind::Loan if record.people.person.is_none() => Some("person"),
            RecordKind::Rule if record.category.is_none() => Some("category"),
            _ => None,
        };
        if let Some(needs) = missing {
            return Err(RecordError::Incomplete { field: self.kind.as_str(), needs });
        }
        edit::schedule(record, self.timing(), calendar)
    }
}

/// A reference to records, which the executor has yet to look up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// The quoted record, or else the last one.
    That,
    /// Positions in the last list, from 1.
    Numbers(Vec<usize>),
    Named(Name),
    /// The series that is named somewhere in these words. With none, the one last spoken of. The
    /// user is asked first if the words say much else, unless what is wanted is plain all the same.
    Series {
        words: String,
        is_plain: bool,
    },
    /// The items on a list that these words name, or with `all_but` the others on their list.
    Items {
        words: String,
        all_but: bool,
    },
    Ids(Vec<RecordId>),
    /// The record that this event filed, unless it has been changed since.
    FiledBy(EventId),
}

/// How a message describes a record.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Name {
    pub words: String,
    /// The periods that the "Friday" of "Friday's dentist" may mean. Empty if no day was named.
    pub within: Vec<Period>,
    /// The 120 of 「咖啡120那筆」.
    pub amount: Option<Decimal>,
    /// The words tell of something done, so their verb has to be the record's: "called the bank".
    pub is_deed: bool,
}

impl Name {
    pub fn may_be_dated_as(&self, record: &Record, zone: Tz) -> bool {
        self.within.is_empty() || self.period_of(record, zone).is_some()
    }

    /// The first of its periods that the record falls or comes round in.
    pub fn period_of(&self, record: &Record, zone: Tz) -> Option<Period> {
        self.within.iter().copied().find(|period| match record.repeat {
            Some(_) => series::within(record, *period, zone).next().is_some(),
            None => (period.first_day..period.until_day).contains(&record.filed_under().day(zone)),
        })
    }
}

/// Done or snooze, for a reminder that went out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ReminderReply {
    pub reminder: EventId,
    pub sent_at: DateTime<Utc>,
    /// The reminder's records, in the order in which it numbered them.
    pub subjects: Vec<RecordId>,
    /// From 1. Without one, the reply is for all the records that are still open.
    pub position: Option<usize>,
    pub action: ReminderAction,
    /// The time that the user picked or typed.
    pub time: Option<DateTime<Utc>>,
    pub via: Via,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Via {
    Button,
    Words,
}

/// Stored as JSON with a list that has more to show, so names are never changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Query {
    /// The events and open tasks of a period.
    Agenda(Period),
    Overdue,
    OpenTasks,
    /// The latest records of one kind: "my ideas", 「這個月的支出明細」.
    Latest(RecordKind, Option<Period>),
    Search(String),
    /// The subject of a question that some record may answer in its own words.
    Question(String),
    Inquire(Box<Inquiry>),
    /// The notes that the user wants borne in mind.
    Standing,
    /// What is still open on a list.
    List(ListRef),
    #[serde(skip)]
    More(Box<Continuation>),
    #[serde(skip)]
    Matching(Box<RecordQuery>),
    #[serde(skip)]
    Accounts(AccountsQuery),
}

/// The rest of a list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Continuation {
    pub query: Query,
    /// The records of the lines that have been shown. The turn keeps them.
    #[serde(skip)]
    pub seen: Vec<RecordId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AccountsQuery {
    Report(Period),
    /// This month's, for one category or all of them.
    Budgets(Option<Category>),
    /// With one person or everybody. In a group, how to settle up.
    Balances(Option<Person>),
    Recurring,
    /// The categories, as a question if there is a record to choose one for.
    Categories(Option<RecordId>),
}
