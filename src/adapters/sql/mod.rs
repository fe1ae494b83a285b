//! One SQL layer for SQLite and PostgreSQL. A statement has two forms only where it must, as in search.
//!
//! Each folder imports only those after it: `notion` or `access`, `records`, `queues`, `chat`,
//! `connection`.

mod access;
mod chat;
mod connection;
mod future_marks;
mod notion;
mod queues;
mod records;
#[cfg(test)]
pub mod tests;
mod upkeep;

use anyhow::Context;

pub use self::{
    connection::{Database, DatabaseLocation, IfPresent, Topic},
    notion::{
        Deletions, DueBody, DueFile, MergedRow, NewRow, NotionLedger, RowEdit, ScanStep,
        SyncAction, SyncCounts, TrackedRecord, Written,
    },
    records::{Import, SqlMemory},
};

impl Database {
    /// Connects, and brings the tables and the search index up to date.
    pub async fn open(location: &DatabaseLocation) -> anyhow::Result<Self> {
        let database = Self::connect(location).await?;
        records::terms::refresh_stale(&database)
            .await
            .context("cannot bring the search index up to date")?;
        Ok(database)
    }
}
