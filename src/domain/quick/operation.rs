//! What the quick rules make of a message.

use crate::domain::{
    money::Money,
    notebook::Preferences,
    record::RecordKind,
    reminder::Lead,
    time::{
        Period,
        phrase::{Timing, Unread},
    },
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Parsed {
    pub operation: Operation,
    pub certainty: Certainty,
}

/// A sure reading skips the model. A guess is used only when no model can take the message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Sure,
    Guess,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operation {
    /// Never empty, and a guess if there are several.
    Add(Vec<Draft>),
    List(Listing),
    Search(String),
    Total(Tally),
    Finish(Target),
    Delete(Target),
    Amend(Target, Amendment),
    Undo,
    Prefer(Preferences),
    Help,
    SmallTalk,
}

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
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Listing {
    /// The events and open tasks of a period.
    Agenda(Period),
    Overdue,
    OpenTasks,
    /// The latest records of one kind: "my ideas", 「這個月的支出明細」.
    Kind(RecordKind, Option<Period>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tally {
    /// `None` for all time.
    pub period: Option<Period>,
    /// Only records with these words, in their content or as a tag.
    pub about: Option<String>,
    pub by_tag: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// The quoted record, or else the last one.
    That,
    /// Positions in the last list, from 1.
    Numbers(Vec<usize>),
    Named(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Amendment {
    /// A phrase for [`phrase::amend`](crate::domain::time::phrase::amend): 「四點」, "a day later".
    When(String),
    /// A message that is a time and nothing else, which can only follow on from the one before.
    FollowUp(String),
    Remind(Lead),
    /// Major units, and the currency if one was named.
    Amount(String, Option<crate::domain::money::Currency>),
}
