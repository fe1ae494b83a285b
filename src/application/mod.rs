//! What the secretary does, written against the ports alone.

pub mod access;
mod commands;
pub mod delivery;
pub mod import;
pub mod lanes;
mod phrases;
pub mod process_incoming_message;
mod prompt;
mod receipts;
mod reply;
mod tools;
mod turn;
