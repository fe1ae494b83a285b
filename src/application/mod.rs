//! What the secretary does, written against the ports alone.

pub mod access;
mod actions;
pub mod calendar;
mod commands;
pub mod consultation;
pub mod delivery;
mod greetings;
pub mod herald;
mod honesty;
pub mod import;
pub mod lanes;
mod notices;
mod notion_rows;
mod phrases;
pub mod process_incoming_message;
mod prompt;
pub mod push_budget;
mod receipts;
pub mod reminders;
mod reply;
mod rules;
mod series;
pub mod sleep;
mod tools;
mod totals;
mod turn;
pub mod wakers;
