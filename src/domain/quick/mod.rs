//! Rules that turn a message into an operation without a model.

mod operation;

pub use operation::{Amendment, Certainty, Draft, Listing, Operation, Parsed, Tally, Target};
