//! The Model Context Protocol over stdio, in both directions.

mod client;
mod schema;
mod server;

pub use client::{McpServers, ServerSettings};
pub use server::serve;
