//! The real binary against strict local fakes.

// Tests fail by panicking, in their helpers too.
#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod access;
mod commands;
mod crashes;
mod delivery;
mod filing;
mod honesty;
mod notion;
mod settings;
mod structure;
mod support;
mod tool_loop;
mod webhook;
