//! The outside world. Each adapter implements ports and keeps its wire format to itself.

pub mod clock;
pub mod http;
pub mod line;
pub mod llm;
pub mod mcp;
pub mod notion;
pub mod process_group;
pub mod qstash;
pub mod sandbox;
pub mod shell;
pub mod skills;
pub mod sql;
pub mod subscriptions;
pub mod telegram;
pub mod text_file;
pub mod web;
pub mod web_client;
pub mod webhook_json;
