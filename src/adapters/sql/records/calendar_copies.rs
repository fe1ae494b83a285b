//! Rows of `calendar_copies`.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use crate::{
    adapters::sql::connection::{Columns, Database, driver},
    ports::{StoreError, subscriptions::CalendarCopiesPort},
};

#[async_trait]
impl CalendarCopiesPort for Database {
    async fn last_copy(&self, key: &str) -> Result<Option<(String, DateTime<Utc>)>, StoreError> {
        let query = driver::query("SELECT body, fetched_at FROM calendar_copies WHERE key = $1");
        let row = query.bind(key).fetch_optional(&self.readers).await?;
        row.map(|row| Ok((row.text("body")?, row.instant("fetched_at")?))).transpose()
    }

    async fn keep_copy(
        &self,
        key: &str,
        text: &str,
        at: DateTime<Utc>,
        subscribed: &[String],
    ) -> Result<(), StoreError> {
        let mut transaction = self.begin().await?;
        let keep = driver::query(
            "INSERT INTO calendar_copies (key, body, fetched_at) VALUES ($1, $2, $3)
             ON CONFLICT (key) DO UPDATE SET body = excluded.body, fetched_at = excluded.fetched_at",
        );
        keep.bind(key).bind(text).bind(at.timestamp_millis()).execute(&mut transaction).await?;
        let drop_others =
            driver::query("DELETE FROM calendar_copies WHERE $1 NOT LIKE '%' || key || '%'");
        drop_others.bind(subscribed.join(" ")).execute(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }
}
