//! The admin token, the last heartbeat and the booked calls in the database.

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use chrono::{DateTime, Utc};
use secrecy::SecretString;

use crate::{
    adapters::sql::connection::{Columns, Database, driver},
    ports::{
        StoreError,
        wake::{Tick, WakeLog, WakeLogPort},
    },
};

impl Database {
    /// Made at the first call. Of processes that race to make it, all get the winner's.
    pub async fn admin_token(&self) -> Result<SecretString, StoreError> {
        let stored = driver::scalar("SELECT admin_token FROM hosting");
        let stored: Option<String> = stored.fetch_one(&self.readers).await?;
        if let Some(token) = stored {
            return Ok(token.into());
        }
        let fresh = BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>());
        let mut transaction = self.begin().await?;
        let keep = driver::scalar(
            "UPDATE hosting SET admin_token = COALESCE(admin_token, $1) RETURNING admin_token",
        );
        let token: String = keep.bind(fresh).fetch_one(&mut transaction).await?;
        transaction.commit().await?;
        Ok(token.into())
    }
}

#[async_trait]
impl WakeLogPort for Database {
    async fn note_tick(&self, tick: Tick, now: DateTime<Utc>) -> Result<(), StoreError> {
        let (statement, time) = match tick {
            Tick::Heartbeat => ("UPDATE hosting SET heartbeat_at = $1", now),
            Tick::Call(at) => ("DELETE FROM wake_calls WHERE call_at = $1", at),
        };
        driver::query(statement).bind(time.timestamp_millis()).execute(&self.writer).await?;
        Ok(())
    }

    async fn note_booking(
        &self,
        address: &str,
        at: DateTime<Utc>,
        now: DateTime<Utc>,
    ) -> Result<(), StoreError> {
        let past = driver::query("DELETE FROM wake_calls WHERE call_at <= $1");
        past.bind(now.timestamp_millis()).execute(&self.writer).await?;
        driver::query(
            "INSERT INTO wake_calls (address, call_at) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        )
        .bind(address)
        .bind(at.timestamp_millis())
        .execute(&self.writer)
        .await?;
        Ok(())
    }

    async fn read(&self, address: &str, now: DateTime<Utc>) -> Result<WakeLog, StoreError> {
        let row = driver::query(
            "SELECT heartbeat_at,
                 (SELECT COUNT(*) FROM (SELECT 1 FROM inbox WHERE state = 'open' LIMIT 1) AS one) AS is_open,
                 (SELECT received_at FROM inbox ORDER BY seq DESC LIMIT 1) AS message_at,
                 (SELECT MIN(call_at) FROM wake_calls WHERE address = $1 AND call_at > $2) AS call_at
             FROM hosting",
        );
        let row = row.bind(address).bind(now.timestamp_millis()).fetch_one(&self.readers).await?;
        let instant = |column: &str| {
            let millis = row.get::<Option<i64>>(column);
            millis.map(|millis| millis.and_then(DateTime::from_timestamp_millis))
        };
        Ok(WakeLog {
            has_open_events: row.flag("is_open")?,
            last_message: instant("message_at")?,
            last_heartbeat: instant("heartbeat_at")?,
            next_call: instant("call_at")?,
        })
    }
}
