//! What was said before a message, and what "that", "2" or 「好了」 can therefore refer to.

use chrono::{DateTime, TimeDelta, Utc};

use crate::domain::{
    chat::turn::{ExitReason, TurnRecord},
    record::RecordId,
};

/// After this long, "that" is confirmed before it is acted on, and a reminder is no longer
/// answered by typing.
pub const STILL_IN_MIND: TimeDelta = TimeDelta::hours(24);
/// How long a bare time or a restated amount can still belong to the message before it.
const BURST: TimeDelta = TimeDelta::minutes(10);

/// The default is no conversation at all, as when the secretary speaks first.
#[derive(Debug, Clone, Default)]
pub struct Conversation {
    /// Oldest first.
    pub recent: Vec<TurnRecord>,
    pub quote: Quote,
    /// When the message came, by our own clock. A reply that went out later is not what it answers.
    pub received_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Default)]
pub enum Quote {
    #[default]
    None,
    /// A message that we have no record of.
    Unknown,
    /// The turns that the quoted message belongs to.
    Known(Vec<TurnRecord>),
}

impl Conversation {
    pub fn is_quoting(&self) -> bool {
        !matches!(self.quote, Quote::None)
    }

    pub fn quoted(&self) -> &[TurnRecord] {
        match &self.quote {
            Quote::Known(turns) => turns,
            Quote::None | Quote::Unknown => &[],
        }
    }

    /// Whether the user can have seen the turn's reply before they wrote.
    pub fn has_shown(&self, turn: &TurnRecord) -> bool {
        turn.answered_at <= self.received_at
    }

    /// The last turn that numbered some records.
    pub fn last_list(&self, now: DateTime<Utc>) -> Option<&TurnRecord> {
        self.before(now).find(|turn| self.has_shown_list(turn))
    }

    /// The last turn that "that" could refer to. After a chat with the model, it may be something
    /// which the model said.
    pub fn last_subject(&self, now: DateTime<Utc>) -> Option<&TurnRecord> {
        self.before(now).find(|turn| {
            !turn.records.is_empty()
                || self.has_shown_list(turn)
                || turn.exit == ExitReason::Answered
        })
    }

    /// The one record that the last message filed or changed, if that was moments ago.
    pub fn just_filed(&self, now: DateTime<Utc>) -> Option<&RecordId> {
        let last = self.recent.last()?;
        let has_filed =
            last.tools.iter().any(|tool| tool == "create_record" || tool == "update_record");
        match last.records.as_slice() {
            [only] if has_filed && now - last.at <= BURST => Some(only),
            _ => None,
        }
    }

    fn has_shown_list(&self, turn: &TurnRecord) -> bool {
        !turn.listed.is_empty() && self.has_shown(turn)
    }

    /// Newest first.
    fn before(&self, now: DateTime<Utc>) -> impl Iterator<Item = &TurnRecord> {
        self.recent.iter().rev().filter(move |turn| turn.at <= now)
    }
}
