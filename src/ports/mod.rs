//! What the application needs from the outside world. Adapters implement these.

pub mod access;
pub mod approvals;
pub mod calendar;
pub mod channel;
pub mod clock;
pub mod extras;
pub mod history;
pub mod inbox;
pub mod intake;
pub mod llm;
pub mod memory;
pub mod news;
pub mod notices;
pub mod originals;
pub mod outbox;
pub mod page;
pub mod quotes;
pub mod reminders;
pub mod subscriptions;
pub mod tool;
pub mod transcription;
pub mod wake;

pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// The error of every port that is backed by the database.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// Nothing was changed, and trying again later may work.
    #[error("the store failed: {0}")]
    Unavailable(BoxError),
    /// The database is down or out of reach, which is no fault of what was asked. A commit that was
    /// under way may have been made.
    #[error("the store cannot be reached: {0}")]
    Unreachable(BoxError),
    /// Another worker has taken the event over, so this one must drop it.
    #[error("the claim on this event was lost")]
    ClaimLost,
}
