//! The record of every change, from which receipts, undo and recovery are made.

use chrono::{DateTime, Utc};

use crate::domain::{chat::event::EventId, notebook::Preferences, record::Record};

/// A committed change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JournalEntry {
    pub change: Change,
    pub progress: Progress,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    Created(Record),
    /// The message could not be filed properly, so its words were kept as this note.
    KeptAsNote(Record),
    Updated {
        before: Box<Record>,
        after: Record,
    },
    /// One occurrence of a repeating record was finished, and the record moved on to the next.
    Recurred {
        before: Box<Record>,
        after: Record,
    },
    Deleted(Record),
    /// Deleted. Its words, and this journal entry, are erased when the turn is stored.
    Erased(Record),
    Preferred {
        before: Preferences,
        after: Preferences,
    },
    /// An earlier change was taken back.
    Undone(Box<Change>),
}

impl Change {
    /// The record as it was and as it now is. `None` on one side is a record that does not exist,
    /// and on both a change to something else.
    pub fn records(&self) -> (Option<&Record>, Option<&Record>) {
        match self {
            Self::Created(record) | Self::KeptAsNote(record) => (None, Some(record)),
            Self::Updated { before, after } | Self::Recurred { before, after } => {
                (Some(before), Some(after))
            }
            Self::Deleted(record) | Self::Erased(record) => (Some(record), None),
            Self::Preferred { .. } => (None, None),
            Self::Undone(change) => {
                let (before, after) = change.records();
                (after, before)
            }
        }
    }

    /// Whether they add the rows of a file, or take those back.
    pub fn are_an_import<'c>(changes: impl IntoIterator<Item = &'c Self>) -> bool {
        let is_row = |change: &Self| {
            let made = if let Self::Undone(made) = change { made } else { change };
            matches!(made, Self::Created(record) if record.id.is_imported())
        };
        let mut changes = changes.into_iter().peekable();
        changes.peek().is_some() && changes.all(is_row)
    }

    /// The latest state of the record that was changed.
    pub fn record(&self) -> Option<&Record> {
        let (before, after) = self.records();
        after.or(before)
    }

    /// The preferences as they were and as they now are, if it was they that changed.
    pub fn preferences(&self) -> Option<(Preferences, Preferences)> {
        match self {
            Self::Preferred { before, after } => Some((*before, *after)),
            Self::Undone(change) => change.preferences().map(|(before, after)| (after, before)),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Undoing {
    /// Each a [`Change::Undone`].
    Done(Vec<Change>),
    NothingToUndo,
    /// Taking it back would also take back something later.
    ChangedSince,
}

/// Whether a change was the last that its turn had to make. After a crash, this tells a turn
/// that was cut short from one that only lacks its reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    MoreToCome,
    Complete,
}

/// On whose behalf a change is made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    pub event_id: EventId,
    /// The message's "now". Reminders that the change sets are owed from here on.
    pub at: DateTime<Utc>,
    /// Present when the event came from the inbox. A write under a claim that has been taken over
    /// is refused.
    pub claim: Option<Claim>,
    /// The id of a group's member, where it is known. An undo takes back only its author's changes.
    pub author: Option<String>,
}

impl Origin {
    /// For a turn that does not come through the inbox.
    pub fn local(at: DateTime<Utc>) -> Self {
        Self { event_id: EventId::random(), at, claim: None, author: None }
    }
}

/// The right to work on one chat's lane, until somebody claims it under a higher number.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Claim {
    pub lane: String,
    pub number: i64,
}
