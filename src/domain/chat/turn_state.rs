//! What a turn leaves for the next message or a button to go on from.

use serde::{Deserialize, Serialize};

use crate::domain::{
    ledger::category::Category,
    record::{
        RecordId,
        inquiry::Inquiry,
        operation::{Action, Continuation, Doubt},
    },
    time::{Moment, Period},
};

/// Stored as JSON with the turn, so names may be added but never changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnState {
    /// What the reply asked.
    pub question: Option<Pending>,
    /// The reply ended by asking for the user's time zone.
    pub asks_for_zone: bool,
    /// What the reply answered, for listing its rows and for a follow-up.
    pub inquiry: Option<Inquiry>,
    /// The tasks of the reply's list that have a Done button.
    pub ticks: Vec<Tick>,
    /// What the bars of the reply's report stand for.
    pub bars: Option<Bars>,
    /// What the reply's list left out.
    pub more: Option<Continuation>,
    /// The other time that the message's "tomorrow" may have meant, in ISO 8601.
    pub other_day: Option<String>,
    /// What the receipt was unsure of.
    pub doubt: Option<Doubt>,
    pub category_choice: Option<CategoryChoice>,
    /// The word that was taught, whose earlier entries the reply offered to put right.
    pub taught: Option<String>,
    pub role: Role,
    /// The message gave a day, so a bare day after it does not complete its record.
    pub names_day: bool,
    /// The message gave a time on the clock while the time zone was only assumed.
    pub assumes_zone: bool,
    /// Deleted records whose words are erased as this turn is stored. The reply holds none of them.
    pub erased: Vec<RecordId>,
}

impl TurnState {
    /// What may stay once a record that the turn named is erased: the parts that hold no words.
    pub fn without_words(self) -> Self {
        Self { ticks: self.ticks, erased: self.erased, ..Self::default() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tick {
    /// In the list, from 1.
    pub position: usize,
    pub record: RecordId,
    /// Of a series, so that a second press does not finish the next one.
    pub occurrence: Option<Moment>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bars {
    pub period: Period,
    /// `None` is the spending that has no category.
    pub categories: Vec<Option<Category>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pending {
    /// Which of the listed records to do this to.
    Which(Action),
    Scope(Scope),
    /// When to remind again.
    SnoozeTime,
    /// Whether to run what a model has asked for.
    Approval,
    /// Whether to import the message's file.
    Import,
}

/// What "just this one" and "all of them" would each do to a series.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub record: RecordId,
    pub one: Action,
    pub all: Action,
}

/// The categories that a reply offered for a record, in the order of its buttons.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CategoryChoice {
    pub record: RecordId,
    pub choices: Vec<Category>,
}

/// What the user's message was.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Words,
    /// A button's word, such as "save as note", which is not itself worth keeping.
    Command,
    /// Words that would answer a reminder, such as "in an hour".
    ReminderAnswer,
    /// A request for a draft or a translation, which the next message may refine.
    Drafting,
}
