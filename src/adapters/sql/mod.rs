//! One SQL layer for SQLite and PostgreSQL. Only search has a statement for each.

mod access;
mod calendar;
mod columns;
mod database;
mod history;
mod inbox;
mod journal;
mod memory;
mod migrations;
mod notices;
mod notion;
mod notion_bodies;
mod notion_intake;
mod notion_marks;
mod notion_news;
mod notion_pages;
mod notion_rows;
mod notion_tracked;
mod outbox;
mod page;
mod parked;
mod postgres;
mod preferences;
mod query;
mod quotes;
mod records;
mod reminders;
mod sqlite_file;
mod terms;
#[cfg(test)]
pub mod tests;
mod wake;
mod watch;

pub use database::{Database, DatabaseLocation};
pub use memory::SqlMemory;
pub use notion::NotionLedger;
pub use notion_bodies::{DueBody, Edit};
pub use notion_intake::{Arrival, Intake};
pub use notion_marks::{Deletions, Move, Moved};
pub use notion_rows::Written;
pub use notion_tracked::TrackedRecord;
pub use watch::Topic;
