//! Reminders and the morning brief: when they go out, what they say, and what answers them.

pub(super) mod answers;
mod message;
pub(super) mod promise;
mod recheck;
mod scheduler;
pub(super) mod typed;

pub use scheduler::Scheduler;
