//! Notices in the database.

use async_trait::async_trait;

use crate::{
    adapters::sql::connection::{Database, driver},
    ports::{StoreError, notices::NoticePort},
};

#[async_trait]
impl NoticePort for Database {
    async fn is_news(&self, subject: &str, state: &str) -> Result<bool, StoreError> {
        let record = driver::query(
            "INSERT INTO notices (subject, state) VALUES ($1, $2)
             ON CONFLICT (subject) DO UPDATE SET state = excluded.state WHERE notices.state <> excluded.state",
        );
        Ok(record.bind(subject).bind(state).execute(&self.writer).await?.rows_affected() > 0)
    }

    async fn forget(&self, subject: &str) -> Result<(), StoreError> {
        // Every successful turn calls this, so it reads first and takes the write lock only if it
        // must.
        let known = driver::query("SELECT 1 FROM notices WHERE subject = $1").bind(subject);
        if known.fetch_optional(&self.readers).await?.is_some() {
            driver::query("DELETE FROM notices WHERE subject = $1")
                .bind(subject)
                .execute(&self.writer)
                .await?;
        }
        Ok(())
    }
}
