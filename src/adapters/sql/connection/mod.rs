//! Opening, migrating, backing up and watching the database, and running a statement on either
//! dialect. Every other folder of the adapter builds on this one.

mod backup;
mod batcher;
mod columns;
mod database;
pub mod driver;
mod migrations;
mod postgres;
mod sqlite_file;
mod watch;

pub use self::{
    backup::IfPresent,
    batcher::{LULL, Waiting},
    columns::{Columns, ensure_matched, to_json, unreadable},
    database::{Database, DatabaseLocation},
    driver::Transaction,
    watch::Topic,
};
