//! The one executor. It carries out every [`Operation`](crate::domain::record::operation::Operation),
//! whoever asked for it, and is the only part of a turn that reads or writes records.

mod accounts;
mod agenda;
mod answers;
mod categories;
mod changes;
mod entries;
mod erasure;
mod executor;
mod imports;
mod lists;
mod notebooks;
mod outcome;
mod queries;
mod reminder;
mod routines;
mod standing;
mod subscriptions;
mod targets;

pub use answers::{Answer, Figure, Group, Label, Review, Side};
pub use executor::Executor;
pub use imports::Preview;
pub use notebooks::{Notebooks, Recollection};
pub use outcome::{
    Accounts, Attempt, Changed, Findings, Layout, Ledger, Note, Outcome, Question, ReceiptFacts,
    Refusal, Rejected, Shown,
};
