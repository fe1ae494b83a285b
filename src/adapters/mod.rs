//! The outside world. Each adapter implements ports and keeps its wire format to itself.

pub mod clock;
pub mod http;
pub mod line;
pub mod llm;
pub mod notion;
pub mod qstash;
pub mod sql;
pub mod telegram;
pub mod text_file;
pub mod web_client;
