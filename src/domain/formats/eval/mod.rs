//! Conversations with a known outcome, by which an engine is measured. See docs/eval.md.

mod case;
mod expected;
mod judge;

pub use case::{Case, Tier, read_cases};
pub use judge::faults;
