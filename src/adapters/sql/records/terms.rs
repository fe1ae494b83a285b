//! The index of search terms: FTS5 on SQLite, and an array under GIN on PostgreSQL.

use std::collections::BTreeSet;

use crate::{
    adapters::sql::{
        connection::{Columns, Database, Transaction, driver, to_json},
        records,
    },
    domain::{
        record::Record,
        search::{self, Postings},
    },
    ports::StoreError,
};

/// Small enough that a server beside us never waits long for the write lock.
const REFRESH_BATCH: i64 = 500;

/// Makes the record findable by its present words and its row's body, in place of any that it had.
pub async fn index(
    database: &Database,
    transaction: &mut Transaction,
    seq: i64,
    record: &Record,
    body: &str,
) -> Result<(), StoreError> {
    let statement = if database.is_sqlite() {
        "INSERT OR REPLACE INTO record_terms (rowid, terms) VALUES ($1, $2)"
    } else {
        "INSERT INTO record_terms (seq, terms) VALUES ($1, string_to_array($2, ' '))
         ON CONFLICT (seq) DO UPDATE SET terms = excluded.terms"
    };
    let terms = Vec::from_iter(search::terms_with_body(record, body)).join(" ");
    driver::query(statement).bind(seq).bind(terms).execute(&mut *transaction).await?;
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
    driver::query(statement).bind(seq).execute(&mut *transaction).await?;
    Ok(())
}

/// The records that have each term, in any notebook, by their `seq`.
pub async fn postings(database: &Database, terms: &BTreeSet<&str>) -> Result<Postings, StoreError> {
    let statement = if database.is_sqlite() {
        r#"SELECT value AS term,
                  (SELECT COALESCE(group_concat(rowid, ' '), '') FROM record_terms
                   WHERE record_terms MATCH '"' || value || '"') AS seqs
           FROM json_each($1)"#
    } else {
        "SELECT term,
                (SELECT COALESCE(string_agg(seq::text, ' '), '') FROM record_terms
                 WHERE terms @> ARRAY[term]) AS seqs
         FROM json_array_elements_text($1::json) term"
    };
    let mut by_term = Vec::new();
    for row in driver::query(statement).bind(to_json(terms)?).fetch_all(&database.readers).await? {
        let seqs = row.parsed("seqs", |seqs| seqs.split_whitespace().map(str::parse).collect())?;
        by_term.push((row.text("term")?, seqs));
    }
    let count =
        driver::query("SELECT COUNT(*) AS records FROM records").fetch_one(&database.readers);
    Ok(Postings::new(count.await?.number("records")?, by_term))
}

/// Indexes again the records that a migration has listed in `stale_terms`.
pub async fn refresh_stale(database: &Database) -> Result<(), StoreError> {
    let any_stale =
        || driver::query("SELECT seq FROM stale_terms LIMIT 1").fetch_optional(&database.writer);
    while any_stale().await?.is_some() {
        let mut transaction = database.begin().await?;
        let seqs: Vec<i64> = driver::scalar(
            "DELETE FROM stale_terms WHERE seq IN (SELECT seq FROM stale_terms LIMIT $1)
             RETURNING seq",
        )
        .bind(REFRESH_BATCH)
        .fetch_all(&mut transaction)
        .await?;
        for seq in seqs {
            let row = driver::query("SELECT * FROM records WHERE seq = $1 AND deleted = 0")
                .bind(seq)
                .fetch_optional(&mut transaction)
                .await?;
            if let Some(row) = row {
                let (record, body) = (records::from_row(&row)?, row.text("body")?);
                index(database, &mut transaction, seq, &record, &body).await?;
            }
        }
        transaction.commit().await?;
    }
    Ok(())
}
