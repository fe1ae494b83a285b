//! Conversations with a known outcome, by which an engine is measured. See docs/eval.md.

mod agenda;
mod case;
mod changes;
mod expectations;
mod fields;
mod judge;
mod money;
mod pairing;
mod record;
mod reply;
mod span;
mod text;

pub use case::{Case, Tier, read_cases};
pub use changes::Changes;
pub use judge::{Ending, Judgement, Verdict, judge};
pub use span::Span;
