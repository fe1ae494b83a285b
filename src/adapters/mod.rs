//! The outside world. Each adapter implements ports and keeps its wire format to itself.

pub mod clock;
pub mod web_client;
