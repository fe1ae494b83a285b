//! Who may do what: owners, pairing codes, strangers' allowances, and approvals of tool calls.

mod approvals;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use crate::{
    adapters::sql::{
        connection::{Columns, Database, driver},
        queues::inbox,
    },
    domain::{
        chat::{
            event::{ChannelName, Chat},
            pairing::PairingCode,
        },
        notebook::NotebookId,
    },
    ports::{
        StoreError,
        access::{AccessPort, Allowance},
        inbox::Admitted,
    },
};

#[async_trait]
impl AccessPort for Database {
    async fn paired_owner(&self, channel: ChannelName) -> Result<Option<Chat>, StoreError> {
        let owner =
            driver::query("SELECT chat FROM owners WHERE channel = $1").bind(<&str>::from(channel));
        owner.fetch_optional(&self.readers).await?.as_ref().map(Columns::chat).transpose()
    }

    async fn add_code(
        &self,
        code: &PairingCode,
        expires_at: DateTime<Utc>,
    ) -> Result<(), StoreError> {
        driver::query("INSERT INTO pairing_codes (digest, expires_at) VALUES ($1, $2)")
            .bind(code.digest())
            .bind(expires_at.timestamp_millis())
            .execute(&self.writer)
            .await?;
        Ok(())
    }

    async fn pair(
        &self,
        code: &PairingCode,
        greeting: &Admitted,
        now: DateTime<Utc>,
    ) -> Result<bool, StoreError> {
        let mut transaction = self.begin().await?;
        let used = driver::query("DELETE FROM pairing_codes WHERE digest = $1 AND expires_at > $2")
            .bind(code.digest())
            .bind(now.timestamp_millis())
            .execute(&mut transaction)
            .await?;
        if used.rows_affected() == 0 {
            return Ok(false);
        }
        driver::query("DELETE FROM pairing_codes").execute(&mut transaction).await?;
        let chat = &greeting.event.chat;
        driver::query(
            "INSERT INTO owners (channel, chat) VALUES ($1, $2)
             ON CONFLICT (channel) DO UPDATE SET chat = excluded.chat",
        )
        .bind(<&str>::from(chat.channel))
        .bind(chat.key())
        .execute(&mut transaction)
        .await?;
        inbox::insert(&mut transaction, greeting, now).await?;
        transaction.commit().await?;
        Ok(true)
    }

    async fn is_enabled(&self, group: &Chat) -> Result<bool, StoreError> {
        let row =
            driver::query("SELECT chat FROM enabled_groups WHERE chat = $1").bind(group.key());
        Ok(row.fetch_optional(&self.readers).await?.is_some())
    }

    async fn switch_group(
        &self,
        admitted: &Admitted,
        is_on: bool,
        now: DateTime<Utc>,
    ) -> Result<(), StoreError> {
        let Admitted { event, notebook } = admitted;
        let mut transaction = self.begin().await?;
        let seen =
            driver::query("SELECT seq FROM inbox WHERE event_id = $1").bind(event.id.as_str());
        if seen.fetch_optional(&mut transaction).await?.is_none() {
            let switch = driver::query(match is_on {
                true => "INSERT INTO enabled_groups (chat) VALUES ($1) ON CONFLICT DO NOTHING",
                false => "DELETE FROM enabled_groups WHERE chat = $1",
            });
            switch.bind(event.chat.key()).execute(&mut transaction).await?;
            let inherit = driver::query(
                "INSERT INTO notebooks (id, zone, currency)
                 SELECT $1, zone, currency FROM notebooks WHERE id = $2 ON CONFLICT DO NOTHING",
            );
            let inherit =
                inherit.bind(notebook.as_str()).bind(NotebookId::owner().as_str().to_owned());
            inherit.execute(&mut transaction).await?;
        }
        inbox::insert(&mut transaction, admitted, now).await?;
        Ok(transaction.commit().await?)
    }

    async fn spend(
        &self,
        chat: &Chat,
        allowance: Allowance,
        now: DateTime<Utc>,
    ) -> Result<bool, StoreError> {
        let mut transaction = self.begin().await?;
        // Expired allowances are deleted, so the table holds one day's strangers at most.
        driver::query("DELETE FROM allowances WHERE renews_at <= $1")
            .bind(now.timestamp_millis())
            .execute(&mut transaction)
            .await?;
        let spent = driver::query(
            "INSERT INTO allowances (chat, purpose, used, renews_at) VALUES ($1, $2, 1, $3)
             ON CONFLICT (chat, purpose) DO UPDATE SET used = allowances.used + 1 WHERE allowances.used < $4",
        )
        .bind(chat.key())
        .bind(allowance.purpose)
        .bind((now + allowance.period).timestamp_millis())
        .bind(i64::from(allowance.times))
        .execute(&mut transaction)
        .await?;
        transaction.commit().await?;
        Ok(spent.rows_affected() > 0)
    }
}
