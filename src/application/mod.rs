//! What the secretary does, written against the ports alone.
//!
//! A message goes one way: it is read once into a [`turn`], a [`route`] or a [`model`] translates
//! it into [`operations`], and their outcomes are [`present`]ed. [`process_incoming_message`] shows
//! all of that.

pub mod access;
pub mod calendar;
pub mod export;
pub mod files;
pub mod mcp_tools;
pub mod message;
pub mod model;
pub mod operations;
pub mod page;
pub mod present;
pub mod process_incoming_message;
mod pulse;
mod route;
mod turn;
pub mod wakers;
pub mod workers;
