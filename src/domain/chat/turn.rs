//! One message and its answer: why it ended, and what it cost.

use std::{iter::Sum, ops::AddAssign, time::Duration};

use chrono::{DateTime, Utc};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::domain::{
    chat::{
        event::EventId,
        turn_state::{Pending, Role, TurnState},
    },
    record::RecordId,
    text::language::Language,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TurnRecord {
    pub event_id: EventId,
    /// When the message was sent.
    pub at: DateTime<Utc>,
    /// In a group, the id of the member who sent it.
    pub author: Option<String>,
    pub text: String,
    pub reply: String,
    pub language: Language,
    pub exit: ExitReason,
    pub usage: Usage,
    pub duration: Duration,
    /// The names of the tools that ran, in order.
    pub tools: Vec<String>,
    /// The records that the turn changed.
    pub records: Vec<RecordId>,
    /// The records that the reply listed, in order, or that a model's answer drew on.
    pub listed: Vec<RecordId>,
    /// `None` once the text has been erased, and in a turn that release 0.1.0 stored.
    pub state: Option<TurnState>,
    /// By our own clock.
    pub answered_at: DateTime<Utc>,
}

impl TurnRecord {
    /// What the reply asked, if anything.
    pub fn question(&self) -> Option<&Pending> {
        self.state.as_ref()?.question.as_ref()
    }

    pub fn role(&self) -> Role {
        self.state.as_ref().map(|state| state.role).unwrap_or_default()
    }

    pub fn asks_for_zone(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.asks_for_zone)
    }

    /// The records that "that" could mean after this turn.
    pub fn subjects(&self) -> &[RecordId] {
        if self.records.is_empty() { &self.listed } else { &self.records }
    }
}

/// Every turn ends for one of these reasons. Their snake-case names are stored and printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum ExitReason {
    /// The model gave its answer in text.
    Answered,
    /// Every call of the last round said that the turn was over.
    EndedByTool,
    /// No model was asked.
    QuickRule,
    /// The rounds ran out, and the model summed up what it had.
    BudgetSummarized,
    /// The rounds ran out, with no summary.
    BudgetExhausted,
    /// The model's output was cut off.
    Truncated,
    Refused,
    EmptyResponse,
    InvalidToolCalls,
    RepeatedToolCalls,
    ContextOverflow,
    ProvidersFailed,
    /// An engine that is a program of its own stopped in the middle of the turn.
    EngineCrashed,
    Deadline,
    Cancelled,
    /// The event had already written when it was interrupted, so the journal answered it.
    Resumed,
    /// The event kept failing and was set aside.
    Parked,
    /// Nobody wrote: the secretary sent a reminder.
    Reminder,
    /// Likewise the morning brief.
    Brief,
}

impl ExitReason {
    pub fn is_unprompted(self) -> bool {
        matches!(self, Self::Reminder | Self::Brief)
    }

    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// Calls to a model, the grace call included and retries left out.
    pub rounds: u32,
    pub retries: u32,
    pub tokens: Tokens,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tokens {
    /// Input that was not read from the provider's cache.
    pub input: u64,
    /// Input that was.
    pub cached: u64,
    /// Output, thinking included.
    pub output: u64,
}

impl AddAssign for Tokens {
    // The counts come from providers, so they may be anything.
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.cached = self.cached.saturating_add(other.cached);
        self.output = self.output.saturating_add(other.output);
    }
}

impl Sum for Usage {
    fn sum<All: Iterator<Item = Self>>(all: All) -> Self {
        all.fold(Self::default(), |mut sum, usage| {
            sum += usage;
            sum
        })
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.rounds += other.rounds;
        self.retries += other.retries;
        self.tokens += other.tokens;
    }
}
