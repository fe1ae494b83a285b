//! The record of every change, from which receipts and recovery are made.

use crate::domain::{event::EventId, record::Record};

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
}

impl Change {
    pub fn record(&self) -> &Record {
        match self {
            Self::Created(record) | Self::KeptAsNote(record) => record,
        }
    }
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
    /// Present when the event came from the inbox. A write under a claim that has been taken over
    /// is refused.
    pub claim: Option<Claim>,
}

/// The right to work on one chat's lane, until somebody claims it under a higher number.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Claim {
    pub lane: String,
    pub number: i64,
}
