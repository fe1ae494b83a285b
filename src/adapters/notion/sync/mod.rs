//! Keeps the store and Notion equal. `worker` runs the loop, and `mirror` picks the next job at
//! the `pace` of the moment. Each job is one file, with whatever it remembers between its steps:
//!
//! | Job | Does | With |
//! |---|---|---|
//! | `connect` | Finds or creates the databases | `discovery` |
//! | `upload` | Creates a record's row | `update`, for a row that exists |
//! | `pull` | Reads all rows at first, and then the edited ones | `walk`, `adopt` for a new row |
//! | `scan` | Finds the rows that were deleted | `walk` |
//! | `body`, `attach` | Read a row's page, and add a file to it | |
//!
//! Whichever job meets a row that is known merges it through `reconcile`.

mod adopt;
mod attach;
mod body;
mod connect;
mod discovery;
mod load_progress;
mod mirror;
pub(super) mod pace;
mod pull;
mod read_requests;
mod reconcile;
mod scan;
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
