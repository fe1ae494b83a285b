//! Queues notices about Notion for the owner, and remembers which troubles have been reported.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::NotionLedger;
use crate::{
    adapters::sql::{
        connection::{Columns, Database, Transaction, driver, ensure_matched, to_json},
        queues::outbox,
    },
    domain::chat::{
        event::EventId,
        news::{News, Trouble},
    },
    ports::{
        StoreError,
        news::{NewsPort, Post, Which},
    },
};

#[async_trait]
impl NewsPort for Database {
    async fn untold(&self, which: Which) -> Result<Vec<(i64, News)>, StoreError> {
        let query = driver::query("SELECT * FROM notion_news WHERE is_urgent >= $1 ORDER BY seq");
        let rows = query.bind(i64::from(which == Which::Urgent)).fetch_all(&self.readers).await?;
        rows.iter().map(|row| Ok((row.number("seq")?, row.json("news")?))).collect()
    }

    async fn strike_off(&self, numbers: &[i64], post: Option<Post<'_>>) -> Result<(), StoreError> {
        let mut transaction = self.begin().await?;
        for number in numbers {
            let strike = driver::query("DELETE FROM notion_news WHERE seq = $1").bind(*number);
            ensure_matched(transaction.execute(strike).await?)?;
        }
        if let Some(Post { chat, message, purpose, at }) = post {
            let event = EventId::random();
            outbox::queue(&mut transaction, chat, &event, &[message], purpose, at).await?;
        }
        Ok(transaction.commit().await?)
    }
}

impl NotionLedger {
    /// Returns when the present run of failures began.
    pub async fn note_failure(&self, now: DateTime<Utc>) -> Result<DateTime<Utc>, StoreError> {
        if let Some(since) = self.failing_since().await? {
            return Ok(since);
        }
        let begin = driver::query("UPDATE notion_mirror SET failing_since = $1");
        begin.bind(now.timestamp_millis()).execute(&self.database.writer).await?;
        Ok(now)
    }

    /// Queues a notice of the trouble, unless one has been queued since the sync last caught up.
    pub async fn note_trouble(&self, trouble: Trouble) -> Result<(), StoreError> {
        let mark = driver::query(
            "INSERT INTO notices (subject, state) VALUES ($1, 'told') ON CONFLICT DO NOTHING",
        );
        let mut transaction = self.database.begin().await?;
        if transaction.execute(mark.bind(format!("trouble:{trouble}"))).await?.rows_affected() > 0 {
            add(&mut transaction, &News::Trouble(trouble)).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn end_failures(&self) -> Result<(), StoreError> {
        if self.failing_since().await?.is_some() {
            self.database.writer.execute("UPDATE notion_mirror SET failing_since = NULL").await?;
        }
        Ok(())
    }

    /// If any trouble has been reported, queues a notice that the sync has caught up. A trouble
    /// that returns is then reported again.
    pub async fn note_caught_up(&self) -> Result<(), StoreError> {
        let any_told = driver::query("SELECT 1 FROM notices WHERE subject LIKE 'trouble:%'");
        if any_told.fetch_optional(&self.database.readers).await?.is_none() {
            return Ok(());
        }
        let mut transaction = self.database.begin().await?;
        let told =
            transaction.execute("DELETE FROM notices WHERE subject LIKE 'trouble:%'").await?;
        if told.rows_affected() > 0 {
            add(&mut transaction, &News::CaughtUp).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Whether a process holds the lease. A pause that Notion has asked for does not count.
    pub async fn is_leased(&self, now: DateTime<Utc>) -> Result<bool, StoreError> {
        let held =
            driver::query("SELECT 1 FROM notion_mirror WHERE lease_holder <> '' AND free_at > $1");
        Ok(held
            .bind(now.timestamp_millis())
            .fetch_optional(&self.database.readers)
            .await?
            .is_some())
    }

    pub async fn failing_since(&self) -> Result<Option<DateTime<Utc>>, StoreError> {
        let query = driver::scalar("SELECT failing_since FROM notion_mirror");
        let millis: Option<i64> = query.fetch_one(&self.database.readers).await?;
        Ok(millis.and_then(DateTime::from_timestamp_millis))
    }
}

/// News that is still waiting is not added again.
pub async fn add(transaction: &mut Transaction, news: &News) -> Result<(), StoreError> {
    let json = to_json(news)?;
    transaction
        .execute(driver::query("DELETE FROM notion_news WHERE news = $1").bind(&json))
        .await?;
    let insert = driver::query("INSERT INTO notion_news (news, is_urgent) VALUES ($1, $2)");
    transaction.execute(insert.bind(&json).bind(i64::from(news.is_urgent()))).await?;
    Ok(())
}
