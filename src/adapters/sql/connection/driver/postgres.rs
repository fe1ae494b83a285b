//! Statements on PostgreSQL.

use std::{borrow::Cow, sync::Arc};

use futures_util::TryStreamExt;
use sqlx::{
    AssertSqlSafe, Column, Either, Executor, PgConnection, PgPool, Postgres, Row as _, TypeInfo,
    postgres::PgRow,
};

use super::{Outcome, Result, Row, Value};

pub async fn run(
    connection: &mut PgConnection,
    sql: Cow<'static, str>,
    values: Vec<Value>,
) -> Result<Outcome> {
    let statement =
        values.iter().fold(sqlx::query(AssertSqlSafe(sql.into_owned())), |statement, value| {
            match value {
                Value::Text(text) => statement.bind(text),
                Value::Integer(number) => statement.bind(number),
                Value::Bytes(bytes) => statement.bind(&**bytes),
            }
        });
    let (mut steps, mut outcome) = (connection.fetch_many(statement), Outcome::default());
    while let Some(step) = steps.try_next().await? {
        match step {
            Either::Left(done) => outcome.changed += done.rows_affected(),
            Either::Right(row) => {
                let own_names =
                    || row.columns().iter().map(|column| column.name().to_owned()).collect();
                let names =
                    outcome.rows.first().map_or_else(own_names, |first| Arc::clone(&first.names));
                outcome.rows.push(Row { names, cells: cells(&row)? });
            }
        }
    }
    Ok(outcome)
}

fn cells(row: &PgRow) -> sqlx::Result<Vec<Value>> {
    let cell = |(at, column): (usize, &<Postgres as sqlx::Database>::Column)| {
        Ok(match column.type_info().name() {
            "INT8" => Value::Integer(row.try_get(at)?),
            "INT4" => Value::Integer(row.try_get::<Option<i32>, _>(at)?.map(i64::from)),
            "BYTEA" => Value::Bytes(row.try_get::<&[u8], _>(at)?.into()),
            _ => Value::Text(row.try_get(at)?),
        })
    };
    row.columns().iter().enumerate().map(cell).collect()
}

/// In a task of its own, since a `BEGIN` that is dropped half-way could return its connection to
/// the pool with the transaction open.
pub async fn begin(
    pool: &PgPool,
    statement: &'static str,
) -> sqlx::Result<sqlx::Transaction<'static, Postgres>> {
    let pool = pool.clone();
    let begun = tokio::spawn(async move { pool.begin_with(statement).await });
    begun.await.unwrap_or(Err(sqlx::Error::WorkerCrashed))
}
