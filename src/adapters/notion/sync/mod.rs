//! Keeps the store and Notion equal. `worker` runs the loop, `mirror` picks the next job, and most
//! other files each carry out one kind of job.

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
