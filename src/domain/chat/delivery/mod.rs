//! How answers get to a chat exactly once, and by push only when no free reply will do.
//! [`plan`] picks the next send, and [`settle`] says what its outcome means.

mod budget;
mod handover;
mod pack;
mod plan;
mod settle;

use chrono::{DateTime, TimeDelta, Utc};
use uuid::Uuid;

pub use budget::{Level, Meter, Quota, month_of};
pub use handover::{explain_delays, mention_the_rest};
pub use plan::{Step, plan};
pub use settle::{MAX_REFUSALS, Outcome, Settlement, settle};

use crate::domain::chat::{
    event::{EventId, ReplyToken},
    outgoing::Outgoing,
};

/// How long after its webhook a reply token can be used.
pub const TOKEN_LIFE: TimeDelta = TimeDelta::seconds(60);
/// LINE remembers a retry key for 24 hours.
const RETRY_KEY_LIFE: TimeDelta = TimeDelta::hours(23);
/// After this long, the morning is over and its brief is left out.
pub const BRIEF_LIFE: TimeDelta = TimeDelta::hours(3);

/// Everything that bears on what one chat is sent next.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Backlog {
    /// Oldest first.
    pub sends: Vec<Sending>,
    /// Those that no send is carrying, oldest first.
    pub bubbles: Vec<Bubble>,
    /// Those that are unspent and have not lapsed, newest first.
    pub tokens: Vec<FreeToken>,
    /// Its person has blocked the bot, so a push would be accepted and never shown.
    pub is_blocked: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bubble {
    pub id: BubbleId,
    /// The event that it answers.
    pub event_id: EventId,
    pub message: Outgoing,
    pub standing: Standing,
    pub purpose: Purpose,
    pub queued_at: DateTime<Utc>,
}

impl Bubble {
    /// Whether it is no longer worth saying. An answer or a reminder always is.
    pub fn is_stale(&self, now: DateTime<Utc>) -> bool {
        match self.purpose {
            Purpose::Answer
            | Purpose::Reminder
            | Purpose::Routine
            | Purpose::Alert
            | Purpose::News => false,
            Purpose::Brief => now - self.queued_at > BRIEF_LIFE,
            Purpose::Warning => month_of(self.queued_at) != month_of(now),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BubbleId(pub i64);

/// A bubble's place in a send.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Carried {
    pub bubble: BubbleId,
    /// Which of the send's messages holds it, from 0.
    pub slot: usize,
}

/// Why a bubble is sent, which decides its claim on the push quota. The numbers are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::FromRepr)]
#[repr(i64)]
pub enum Purpose {
    Answer = 0,
    Reminder = 1,
    Brief = 2,
    /// About the quota itself. It is held from the start, so it never costs a push.
    Warning = 3,
    /// Trouble with Notion, or its end. It has the claim of a late answer.
    Alert = 4,
    /// About Notion, and held from the start.
    News = 5,
    /// A reminder of nothing but series. It leaves the last pushes to those that come once.
    Routine = 6,
}

impl Purpose {
    pub fn is_reminder(self) -> bool {
        matches!(self, Self::Reminder | Self::Routine)
    }
}

/// A bubble only ever moves down this list. The numbers are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::FromRepr)]
#[repr(i64)]
pub enum Standing {
    /// To be sent now, by push if need be.
    Ready = 0,
    /// It could not be pushed, and goes along with whatever is sent next.
    Held = 1,
    /// It may have arrived, so it is worth a free reply but never a push.
    Doubtful = 2,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FreeToken {
    pub token: ReplyToken,
    pub event_id: EventId,
    pub received_at: DateTime<Utc>,
    /// Whether the event's own answer has been queued.
    pub is_answered: bool,
}

/// A reply or push, frozen before its first attempt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sending {
    /// Also a push's retry key.
    pub key: Uuid,
    pub route: Route,
    /// When a reply's token was received, or a push was first tried.
    pub since: DateTime<Utc>,
    pub messages: Vec<Outgoing>,
    pub attempts: u32,
    /// Whether one of those attempts may have arrived.
    pub is_uncertain: bool,
    /// The token's event was already old when it came, so the token may never have been good.
    pub is_token_old: bool,
    pub retry_at: DateTime<Utc>,
}

impl Sending {
    /// Whether repeating this push, after a long downtime, could deliver it twice.
    pub fn is_key_forgotten(&self, now: DateTime<Utc>) -> bool {
        self.is_uncertain && now - self.since > RETRY_KEY_LIFE
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Route {
    Reply(ReplyToken),
    Push,
}
