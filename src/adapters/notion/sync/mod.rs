//! Keeps the store and Notion equal. `worker` runs the loop, and `agenda` picks the next job at
//! the `pace` of the moment. A job is one file. It owns what it remembers between its steps, and is
//! lent the `Mirror`, which holds the client, the store and the clock.
//!
//! | Job | Does | With |
//! |---|---|---|
//! | `connect` | Finds or creates the databases | `discovery` |
//! | `upload` | Creates a record's row | `update`, for a row that exists |
//! | `pull` | Reads all rows at first, and then the edited ones | `walk`, `adopt` for a new row |
//! | `scan` | Finds the rows that were deleted | `walk`, `deletion` |
//! | `body`, `attach` | Read a row's page, and add a file to it | |
//!
//! Whichever job meets a row that is known merges it through `reconcile`. Any of them may `fetch`
//! one row, or refresh the `tables`.

mod adopt;
mod agenda;
mod attach;
mod body;
mod connect;
mod deletion;
mod discovery;
mod fetch;
mod load_progress;
mod looks;
mod mirror;
pub(super) mod pace;
mod pull;
mod read_requests;
mod reconcile;
mod scan;
mod tables;
mod update;
mod upload;
mod walk;
mod worker;

pub use self::{
    discovery::Discovery,
    load_progress::LoadProgress,
    mirror::Mirror,
    read_requests::ReadKind,
    worker::{SyncReport, Worker},
};
