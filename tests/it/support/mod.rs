//! What the tests share: the process under test, and fakes of the services around it.

pub mod app;
pub mod claude_agent;
pub mod desk;
pub mod fleet;
pub mod http;
pub mod line;
pub mod line_account;
pub mod line_events;
mod line_flex;
pub mod line_rules;
pub mod model;
pub mod model_anthropic;
pub mod model_gemini;
pub mod model_openai;
mod model_wire;
pub mod notion;
mod notion_api;
mod notion_columns;
pub mod notion_pair;
mod notion_person;
mod notion_query;
mod notion_rules;
pub mod notion_workspace;
pub mod postgres;
pub mod process;
pub mod qstash;
pub mod wait;
