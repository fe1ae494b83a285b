//! What the secretary does, written against the ports alone.

pub mod access;
mod commands;
pub mod consultation;
pub mod delivery;
mod honesty;
pub mod import;
pub mod lanes;
mod notices;
mod phrases;
pub mod process_incoming_message;
mod prompt;
pub mod receipts;
mod reply;
mod tools;
mod turn;
