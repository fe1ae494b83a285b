//! Statements on PostgreSQL.

use std::{borrow::Cow, sync::Arc, time::Duration};

use futures_util::TryStreamExt;
use sqlx::{
    AssertSqlSafe, Column, Either, Executor, PgConnection, PgPool, Postgres, Row as _, TypeInfo,
    pool::PoolConnection, postgres::PgRow,
};
use tokio::{runtime::Handle, time::timeout};

use super::{Error, Outcome, Result, Row, Value};

/// Kept on our side, since a connection that has frozen would not pass on the server's timeout.
const DEADLINE: Duration = Duration::from_secs(15);

/// A connection from the pool. It goes back only if it is known to answer, and has no transaction open.
pub struct Held {
    /// `None` once it has missed a deadline.
    connection: Option<PoolConnection<Postgres>>,
    /// A transaction is open, or a statement was dropped half-way.
    is_unsettled: bool,
}

impl Held {
    pub async fn take(pool: &PgPool) -> Result<Self> {
        Ok(Self { connection: Some(pool.acquire().await?), is_unsettled: false })
    }

    /// For a statement that leaves a transaction open.
    pub(super) async fn run(
        &mut self,
        sql: Cow<'static, str>,
        values: Vec<Value>,
    ) -> Result<Outcome> {
        let connection = self.connection.as_mut().ok_or(Error::TimedOut)?;
        self.is_unsettled = true;
        timeout(DEADLINE, run(connection, sql, values)).await.unwrap_or_else(|_| {
            drop(self.connection.take().map(PoolConnection::detach));
            Err(Error::TimedOut)
        })
    }

    /// For a statement after which none is open.
    pub(super) async fn finish(
        mut self,
        sql: Cow<'static, str>,
        values: Vec<Value>,
    ) -> Result<Outcome> {
        let outcome = self.run(sql, values).await?;
        self.is_unsettled = false;
        Ok(outcome)
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let unsettled = Unsettled(self.connection.take_if(|_| self.is_unsettled));
        if let Some(runtime) = Handle::try_current().ok().filter(|_| unsettled.0.is_some()) {
            runtime.spawn(unsettled.roll_back());
        }
    }
}

/// Closed when it is dropped, unless it has been rolled back.
struct Unsettled(Option<PoolConnection<Postgres>>);

impl Unsettled {
    async fn roll_back(mut self) {
        let Some(connection) = &mut self.0 else { return };
        if let Ok(Ok(_)) = timeout(DEADLINE, connection.execute("ROLLBACK")).await {
            self.0.take();
        }
    }
}

impl Drop for Unsettled {
    fn drop(&mut self) {
        drop(self.0.take().map(PoolConnection::detach));
    }
}

async fn run(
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
