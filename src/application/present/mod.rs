//! Puts what a turn did into the user's language. It reads nothing from the store, and no code reads
//! its words back.

mod accounts;
pub mod answers;
mod cards;
mod entries;
pub mod imports;
mod lists;
mod outcomes;
mod promise;
mod questions;
mod receipts;
mod remark;
pub mod reminders;
mod reply;
mod report;
mod routines;
mod totals;

pub use accounts::report;
pub use receipts::receipt;
pub use remark::{FileTrouble, Remark, Trouble, file_label};
pub use reply::reply;
pub use report::{Part, Report};
