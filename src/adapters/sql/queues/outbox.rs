//! The outbox and its open sends.

use std::convert::Infallible;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use crate::{
    adapters::sql::{
        chat::quotes,
        connection::{
            Columns, Database, Transaction,
            driver::{self, Row},
            ensure_matched, to_json, unreadable,
        },
    },
    domain::chat::{
        delivery::{
            Backlog, Bubble, BubbleId, Carried, FreeToken, MAX_REFUSALS, Purpose, Route, Sending,
            Settlement, Standing, TOKEN_LIFE,
        },
        event::{Body, Chat, EventId, ReplyToken},
        outgoing::Outgoing,
    },
    ports::{StoreError, channel::SentIds, outbox::OutboxPort},
};

#[async_trait]
impl OutboxPort for Database {
    async fn waiting_chats(&self) -> Result<Vec<Chat>, StoreError> {
        let chats = driver::query(
            "SELECT DISTINCT chat FROM outbox WHERE standing = 0 OR send_key IS NOT NULL",
        );
        chats.fetch_all(&self.readers).await?.iter().map(Columns::chat).collect()
    }

    async fn backlog(&self, chat: &Chat, now: DateTime<Utc>) -> Result<Backlog, StoreError> {
        let mut connection = self.snapshot().await?;
        // A flood of messages leaves thousands of reply tokens. Only those of answered events and
        // the newest can be used.
        let tokens = driver::query(
            "WITH live AS (SELECT seq, event_id, state, reply_token, received_at FROM inbox
                           WHERE chat = $1 AND reply_token IS NOT NULL AND received_at > $2)
             SELECT * FROM live WHERE state <> 'open' OR seq = (SELECT MAX(seq) FROM live)
             ORDER BY received_at DESC, seq DESC",
        );
        let tokens = tokens.bind(chat.key()).bind((now - TOKEN_LIFE).timestamp_millis());
        let tokens = tokens.fetch_all(&mut connection).await?;
        let bubbles =
            driver::query("SELECT * FROM outbox WHERE chat = $1 AND send_key IS NULL ORDER BY seq");
        let bubbles = bubbles.bind(chat.key()).fetch_all(&mut connection).await?;
        let sends = driver::query("SELECT * FROM sends WHERE chat = $1 ORDER BY since");
        let sends = sends.bind(chat.key()).fetch_all(&mut connection).await?;
        // Going by the events' own times, a late or repeated follow or unfollow changes nothing.
        // A scheduled prompt is no sign of the person.
        let unfollow = driver::query(
            "SELECT 1 FROM inbox WHERE body = $2 AND seq =
                 (SELECT seq FROM inbox WHERE chat = $1 AND event_id NOT LIKE 'prompt-%'
                  ORDER BY occurred_at DESC, seq DESC LIMIT 1)",
        );
        let unfollow = unfollow.bind(chat.key()).bind(to_json(&Body::Unfollowed)?);
        let is_blocked = unfollow.fetch_optional(&mut connection).await?.is_some();
        Ok(Backlog {
            is_blocked,
            sends: sends.iter().map(send_from_row).collect::<Result<_, _>>()?,
            bubbles: bubbles.iter().map(bubble_from_row).collect::<Result<_, _>>()?,
            tokens: tokens.iter().map(token_from_row).collect::<Result<_, _>>()?,
        })
    }

    async fn hold(&self, bubbles: &[BubbleId]) -> Result<(), StoreError> {
        let hold =
            "UPDATE outbox SET standing = 1 WHERE seq = $1 AND standing = 0 AND send_key IS NULL";
        for_each(self, bubbles, &[hold]).await
    }

    async fn forward_reminders(&self, from: &Chat, to: &Chat) -> Result<(), StoreError> {
        let forward = driver::query(
            "UPDATE outbox SET chat = $2, standing = 0
             WHERE chat = $1 AND purpose IN ($3, $4) AND standing = 1 AND send_key IS NULL",
        );
        let forward = forward
            .bind(from.key())
            .bind(to.key())
            .bind(Purpose::Reminder as i64)
            .bind(Purpose::Routine as i64);
        let mut transaction = self.begin().await?;
        forward.execute(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }

    async fn discard(&self, bubbles: &[BubbleId]) -> Result<(), StoreError> {
        // If a send of unknown outcome may have shown the bubble, its turn stays in the history.
        let turn = "DELETE FROM turns WHERE event_id IN
            (SELECT event_id FROM outbox WHERE seq = $1 AND standing < 2 AND send_key IS NULL)";
        for_each(self, bubbles, &[turn, "DELETE FROM outbox WHERE seq = $1 AND send_key IS NULL"])
            .await
    }

    async fn warn(
        &self,
        chat: &Chat,
        warning: &Outgoing,
        now: DateTime<Utc>,
    ) -> Result<(), StoreError> {
        let mut transaction = self.begin().await?;
        driver::query("DELETE FROM outbox WHERE chat = $1 AND purpose = $2 AND send_key IS NULL")
            .bind(chat.key())
            .bind(Purpose::Warning as i64)
            .execute(&mut transaction)
            .await?;
        let bubbles = std::slice::from_ref(warning);
        queue(&mut transaction, chat, &EventId::random(), bubbles, Purpose::Warning, now).await?;
        Ok(transaction.commit().await?)
    }

    async fn start(
        &self,
        chat: &Chat,
        send: &Sending,
        bubbles: &[Carried],
        until: DateTime<Utc>,
    ) -> Result<(), StoreError> {
        let mut transaction = self.begin().await?;
        for Carried { bubble, slot } in bubbles {
            let take = driver::query(
                "UPDATE outbox SET send_key = $1, send_slot = $3 WHERE seq = $2 AND send_key IS NULL",
            );
            let take = take.bind(send.key.to_string()).bind(bubble.0).bind(*slot as i64);
            ensure_matched(take.execute(&mut transaction).await?)?;
        }
        let token = match &send.route {
            Route::Reply(token) => Some(token.expose()),
            Route::Push => None,
        };
        let mut came_late = false;
        if let Some(token) = token {
            let spend = driver::scalar::<i64>(
                "UPDATE inbox SET reply_token = NULL WHERE chat = $1 AND received_at >= $2 AND reply_token = $3
                 RETURNING received_at - occurred_at",
            );
            let spend = spend.bind(chat.key()).bind(send.since.timestamp_millis()).bind(token);
            let delay =
                spend.fetch_optional(&mut transaction).await?.ok_or(StoreError::ClaimLost)?;
            came_late = delay > TOKEN_LIFE.num_milliseconds();
        }
        driver::query(
            "INSERT INTO sends (send_key, chat, reply_token, since, messages, attempts, uncertain, retry_at, came_late)
             VALUES ($1, $2, $3, $4, $5, 1, 1, $6, $7)",
        )
        .bind(send.key.to_string())
        .bind(chat.key())
        .bind(token)
        .bind(send.since.timestamp_millis())
        .bind(to_json(&send.messages)?)
        .bind(until.timestamp_millis())
        .bind(i64::from(came_late))
        .execute(&mut transaction)
        .await?;
        Ok(transaction.commit().await?)
    }

    async fn retry(&self, send: &Sending, until: DateTime<Utc>) -> Result<(), StoreError> {
        let attempt = driver::query(
            "UPDATE sends SET attempts = attempts + 1, uncertain = 1, retry_at = $3
             WHERE send_key = $1 AND attempts = $2",
        )
        .bind(send.key.to_string())
        .bind(i64::from(send.attempts))
        .bind(until.timestamp_millis());
        ensure_matched(attempt.execute(&self.writer).await?)
    }

    async fn settle(
        &self,
        send: &Sending,
        settlement: Settlement,
        ids: &SentIds,
    ) -> Result<u64, StoreError> {
        let (key, attempt) = (send.key.to_string(), i64::from(send.attempts) + 1);
        let (standing, refusals) = match settlement {
            Settlement::RetryAt { at, is_uncertain } => {
                let pause = driver::query(
                    "UPDATE sends SET uncertain = $3, retry_at = $4 WHERE send_key = $1 AND attempts = $2",
                );
                let pause = pause
                    .bind(key)
                    .bind(attempt)
                    .bind(i64::from(is_uncertain))
                    .bind(at.timestamp_millis());
                return ensure_matched(pause.execute(&self.writer).await?).map(|()| 0);
            }
            Settlement::Delivered => (None, 0_i64),
            Settlement::Returned(standing) => (Some(standing), 0),
            Settlement::Refused(standing) => (Some(standing), 1),
        };

        let mut transaction = self.begin().await?;
        let close = driver::query("DELETE FROM sends WHERE send_key = $1 AND attempts = $2");
        ensure_matched(close.bind(&key).bind(attempt).execute(&mut transaction).await?)?;
        quotes::note_sent(&mut transaction, &key, ids).await?;
        if let Some(standing) = standing {
            driver::query(
                "UPDATE outbox SET send_key = NULL, refusals = refusals + $2,
                     standing = CASE WHEN standing > $3 THEN standing ELSE $3 END
                 WHERE send_key = $1 AND refusals + $2 < $4",
            )
            .bind(&key)
            .bind(refusals)
            .bind(standing as i64)
            .bind(MAX_REFUSALS)
            .execute(&mut transaction)
            .await?;
        }
        let remove = driver::query("DELETE FROM outbox WHERE send_key = $1").bind(&key);
        let removed = remove.execute(&mut transaction).await?.rows_affected();
        transaction.commit().await?;
        Ok(if standing.is_some() { removed } else { 0 })
    }
}

/// Runs the statements on each bubble, in one transaction.
async fn for_each(
    database: &Database,
    bubbles: &[BubbleId],
    statements: &[&'static str],
) -> Result<(), StoreError> {
    if bubbles.is_empty() {
        return Ok(());
    }
    let mut transaction = database.begin().await?;
    for bubble in bubbles {
        for statement in statements {
            driver::query(*statement).bind(bubble.0).execute(&mut transaction).await?;
        }
    }
    Ok(transaction.commit().await?)
}

pub async fn queue(
    transaction: &mut Transaction,
    chat: &Chat,
    event: &EventId,
    bubbles: &[Outgoing],
    purpose: Purpose,
    now: DateTime<Utc>,
) -> Result<(), StoreError> {
    let is_held = matches!(purpose, Purpose::Warning | Purpose::News);
    let standing = if is_held { Standing::Held } else { Standing::Ready };
    for bubble in bubbles {
        driver::query(
            "INSERT INTO outbox (chat, event_id, message, purpose, queued_at, standing)
             VALUES ($1, $2, $3, $4, $5, $6)",
        )
        .bind(chat.key())
        .bind(event.as_str())
        .bind(to_json(bubble)?)
        .bind(purpose as i64)
        .bind(now.timestamp_millis())
        .bind(standing as i64)
        .execute(&mut *transaction)
        .await?;
    }
    Ok(())
}

fn send_from_row(row: &Row) -> Result<Sending, StoreError> {
    let token = row.optional("reply_token", |token| Ok::<_, Infallible>(ReplyToken::new(token)))?;
    Ok(Sending {
        key: row.parsed("send_key", str::parse)?,
        route: token.map_or(Route::Push, Route::Reply),
        since: row.instant("since")?,
        messages: row.json("messages")?,
        attempts: row.number("attempts")?,
        is_uncertain: row.flag("uncertain")?,
        is_token_old: row.flag("came_late")?,
        retry_at: row.instant("retry_at")?,
    })
}

fn bubble_from_row(row: &Row) -> Result<Bubble, StoreError> {
    Ok(Bubble {
        id: BubbleId(row.number("seq")?),
        event_id: EventId::new(row.text("event_id")?),
        message: row.json("message")?,
        standing: Standing::from_repr(row.number("standing")?)
            .ok_or_else(|| unreadable("standing"))?,
        purpose: Purpose::from_repr(row.number("purpose")?).ok_or_else(|| unreadable("purpose"))?,
        queued_at: row.instant("queued_at")?,
    })
}

fn token_from_row(row: &Row) -> Result<FreeToken, StoreError> {
    Ok(FreeToken {
        token: ReplyToken::new(row.text("reply_token")?),
        event_id: EventId::new(row.text("event_id")?),
        received_at: row.instant("received_at")?,
        is_answered: row.text("state")? != "open",
    })
}
