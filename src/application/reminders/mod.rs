//! Reminders and the morning brief: when they go out, what they say, and what answers them.

pub(super) mod answers;
pub(super) mod message;
pub(super) mod promise;
pub(super) mod typed;
