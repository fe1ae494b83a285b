//! Takes updates in, from the webhook or by long polling. Either way Telegram is told that they
//! have arrived only once they are on disk.

use std::{convert::Infallible, sync::Arc, time::Duration};

use chrono::Utc;
use secrecy::SecretString;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until};

use super::{
    Telegram,
    api::UPDATE_KINDS,
    update::{self, Bot},
};
use crate::ports::{BoxError, channel::SendError, intake::IntakePort};

const POLL: Duration = Duration::from_secs(50);
const POLL_SLACK: Duration = Duration::from_secs(10);
/// Between empty polls, in case something answers them at once.
const SHORTEST_POLL: Duration = Duration::from_millis(200);
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

impl Telegram {
    /// `None` while Telegram is polled.
    pub fn webhook_secret(&self) -> Option<&SecretString> {
        self.settings.webhook_secret.as_ref()
    }

    pub async fn receive(
        self: &Arc<Self>,
        updates: &[Value],
        intake: &dyn IntakePort,
    ) -> Result<(), BoxError> {
        let username =
            if updates.iter().any(update::needs_username) { self.username().await? } else { "" };
        let (bot, now) = (Bot { id: self.bot_id(), username }, Utc::now());
        intake
            .accept(updates.iter().filter_map(|update| update::read(update, &bot, now)).collect())
            .await?;
        // A pressed button spins until it is answered. Nothing depends on that.
        for id in updates.iter().filter_map(|update| update.pointer("/callback_query/id")) {
            let (telegram, answer) = (self.clone(), json!({"callback_query_id": id}));
            tokio::spawn(async move { telegram.call("answerCallbackQuery", answer).await.ok() });
        }
        Ok(())
    }

    /// May be dropped at any point: what was not confirmed comes again, and is known by its id.
    pub async fn poll(self: Arc<Self>, intake: Arc<dyn IntakePort>) -> Infallible {
        let (mut offset, mut pause) = (0, FIRST_PAUSE);
        loop {
            match self.poll_once(offset, &*intake).await {
                Ok(next) => (offset, pause) = (next, FIRST_PAUSE),
                Err(error) => {
                    tracing::error!(%error, "cannot poll Telegram");
                    let asked = match error.downcast_ref() {
                        Some(SendError::Unavailable { retry_after, .. }) => *retry_after,
                        _ => None,
                    };
                    sleep(asked.unwrap_or_default().max(pause)).await;
                    pause = LONGEST_PAUSE.min(pause * 2);
                }
            }
        }
    }

    /// Returns the offset that confirms what has been stored. After an empty poll there is nothing
    /// to confirm, and an old offset could skip updates, whose numbers start anew after a week.
    async fn poll_once(
        self: &Arc<Self>,
        offset: i64,
        intake: &dyn IntakePort,
    ) -> Result<i64, BoxError> {
        let request =
            json!({"offset": offset, "timeout": POLL.as_secs(), "allowed_updates": UPDATE_KINDS});
        let began = Instant::now();
        let Value::Array(updates) =
            self.call_within(POLL + POLL_SLACK, "getUpdates", request).await?
        else {
            return Err("Telegram's answer is not a list".into());
        };
        self.receive(&updates, intake).await?;
        let last =
            updates.iter().filter_map(|update| update.get("update_id")?.as_i64()).next_back();
        if last.is_none() {
            sleep_until(began + SHORTEST_POLL).await;
        }
        Ok(last.map_or(0, |last| last.saturating_add(1)))
    }
}
