//! What is asked of a notebook, whoever asks: the rules, a model's tool, a button or an MCP client.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::domain::{
    chat::{command::ReminderAction, event::EventId, group, wording::Calendar},
    formats::feed::FeedRequest,
    ledger::money::{Currency, Money},
    notebook::Preferences,
    record::{
        Content, Record, RecordError, RecordId, RecordKind, Status,
        edit::{self, Edit, When},
        query::RecordQuery,
        tags::Tags,
    },
    series::reminder::Lead,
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
    AnswerReminder(ReminderReply),
    Query(Query),
    /// Takes back what this event changed, or else what the quoted or the last message did.
    Undo(Option<EventId>),
    Prefer(Preferences),
    CalendarLink(FeedRequest),
    Help,
    SmallTalk,
}

impl Operation {
    /// The tool that does the same, by which the history names the operation.
    pub fn tool_name(&self) -> Option<&'static str> {
        match self {
            Self::Add(_) => Some("create_record"),
            Self::Change(_, Action::Delete) | Self::Answer { action: Action::Delete, .. } => {
                Some("delete_record")
            }
            Self::Change(..) | Self::Edit(..) | Self::Answer { .. } | Self::AnswerReminder(_) => {
                Some("update_record")
            }
            Self::Query(_) => Some("query_records"),
            Self::Undo(_) => Some("undo"),
            Self::Prefer(_) => Some("set_preference"),
            Self::KeepWords(_)
            | Self::KeepEarlier { .. }
            | Self::CalendarLink(_)
            | Self::Help
            | Self::SmallTalk => None,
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
    pub remind: Option<Lead>,
    pub money: Option<Money>,
    pub tags: Vec<String>,
    /// Other wordings by which the record is to be found.
    pub keywords: Vec<String>,
    /// In a group, who paid if it was not the speaker.
    pub payer: Option<String>,
}

impl Draft {
    pub fn new(kind: RecordKind, content: impl Into<String>) -> Self {
        Self {
            kind,
            content: content.into(),
            when: None,
            remind: None,
            money: None,
            tags: Vec::new(),
            keywords: Vec::new(),
            payer: None,
        }
    }

    pub fn timing(&self) -> Option<&Timing> {
        self.when.as_ref()?.as_ref().ok()
    }

    pub fn to_record(&self, calendar: Calendar) -> Result<Record, RecordError> {
        if let Some(Err(cause)) = &self.when {
            return Err(edit::unread(&self.content, cause.clone()));
        }
        let mut record = Record::new(self.kind, Content::parse(&self.content)?, calendar.now);
        (record.money, record.remind) = (self.money, self.remind);
        record.tags = Tags::parse(&self.tags)?;
        // Keywords are never shown, so too many of them are no reason to refuse the record.
        record.keywords = Tags::parse(&self.keywords).unwrap_or_default();
        if let Some(payer) = self.payer.as_ref().filter(|_| self.kind.moves_money()) {
            group::set_payer(&mut record, payer);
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
    Named(String),
    /// "Tomorrow's dentist": the record of that name which falls in the period.
    NamedWithin(String, Period),
    Ids(Vec<RecordId>),
    /// The record that this event filed, unless it has been changed since.
    FiledBy(EventId),
}

/// Stored as JSON while "which one?" waits for its answer, so names are never changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Finish,
    Delete,
    /// To a phrase that is read against the record's own time: 「四點」, "a day later".
    Move(String),
    Remind(Lead),
    /// Major units, and the currency if one was named.
    SetAmount(String, Option<Currency>),
}

impl Action {
    /// Whether the record is one that the action could be meant for.
    pub fn suits(&self, record: &Record) -> bool {
        let is_plan = record.kind.is_plan();
        match self {
            Self::Finish => is_plan && record.status != Some(Status::Done),
            Self::Remind(_) => is_plan && record.due.is_some(),
            Self::SetAmount(..) => self.edit_for(record).is_some(),
            Self::Delete | Self::Move(_) => true,
        }
    }

    /// `None` for a deletion, and for an amount where the record has no place for one.
    pub fn edit_for(&self, record: &Record) -> Option<Edit> {
        let none = Edit::default();
        Some(match self {
            Self::Finish => Edit { status: Some(Status::Done), ..none },
            Self::Move(phrase) => Edit { when: Some(When::Phrase(phrase.clone())), ..none },
            Self::Remind(lead) => Edit { remind: Some(*lead), ..none },
            Self::SetAmount(amount, currency)
                if record.money.is_some() || record.kind.moves_money() =>
            {
                Edit { amount: Some(amount.clone()), currency: *currency, ..none }
            }
            // "Make it 4" is an hour when the record has a time and no amount.
            Self::SetAmount(hour, None)
                if record.due.is_some() && hour.parse().is_ok_and(|hour: u8| hour <= 24) =>
            {
                Edit { when: Some(When::Phrase(format!("at {hour}"))), ..none }
            }
            Self::SetAmount(..) | Self::Delete => return None,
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

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Query {
    /// The events and open tasks of a period.
    Agenda(Period),
    Overdue,
    OpenTasks,
    /// The latest records of one kind: "my ideas", 「這個月的支出明細」.
    Latest(RecordKind, Option<Period>),
    Search(String),
    Total(Tally),
    /// The records behind a total.
    Items(Tally),
    Matching(Box<RecordQuery>),
}

/// Which money to add up. Stored as JSON with the total, for its button.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// `None` for all time.
    pub period: Option<Period>,
    /// Only records with these words, in their content or as a tag.
    pub about: Option<String>,
    pub by_tag: bool,
}
