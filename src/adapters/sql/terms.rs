//! The index of search terms: FTS5 on SQLite, and an array under GIN on PostgreSQL.

use super::database::{Database, Transaction};
use crate::{
    domain::{record::Record, search},
    ports::StoreError,
};

/// Makes the record findable by its present words, in place of any that it had.
pub async fn index(
    database: &Database,
    transaction: &mut Transaction,
    seq: i64,
    record: &Record,
) -> Result<(), StoreError> {
    let statement = if database.is_sqlite() {
        "INSERT OR REPLACE INTO record_terms (rowid, terms) VALUES ($1, $2)"
    } else {
        "INSERT INTO record_terms (seq, terms) VALUES ($1, string_to_array($2, ' '))
         ON CONFLICT (seq) DO UPDATE SET terms = excluded.terms"
    };
    let terms = search::record_terms(record).join(" ");
    sqlx::query(statement).bind(seq).bind(terms).execute(&mut **transaction).await?;
    Ok(())
}

pub async fn remove(
    database: &Database,
    transaction: &mut Transaction,
    seq: i64,
) -> Result<(), StoreError> {
    let statement = if database.is_sqlite() {
        "DELETE FROM record_terms WHERE rowid = $1"
    } else {
        "DELETE FROM record_terms WHERE seq = $1"
    };
    sqlx::query(statement).bind(seq).execute(&mut **transaction).await?;
    Ok(())
}
