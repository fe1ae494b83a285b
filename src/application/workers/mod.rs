//! What the server does in the background. Each worker is a loop around one step.

pub mod bookkeeper;
pub mod idle_exit;
pub mod inbox;
pub mod notion_notices;
pub mod outbox_sender;
pub mod push_budget;
pub mod reminders;
