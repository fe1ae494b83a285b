//! What all strangers together may cost, however many ids they come under.

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};
use tokio::sync::Mutex;

use crate::{
    domain::chat::{event::Chat, pairing::PairingCode, ration::Ration},
    ports::{
        StoreError,
        access::{AccessPort, Allowance},
        inbox::Admitted,
    },
};

const GUESSES: Allowance = Allowance { purpose: "guess", times: 5, period: TimeDelta::hours(1) };
const GUESSERS_REMEMBERED: usize = 10_000;

pub struct Strangers {
    pub replies: Ration,
    stored_guesses: Ration,
    warnings: Ration,
    /// When each sender's hour began, and their guesses in it. It is locked for the whole of a
    /// guess, so that at most one stands before the owner in the queue for the store.
    guessers: Mutex<HashMap<String, (DateTime<Utc>, u32)>>,
}

impl Default for Strangers {
    fn default() -> Self {
        Self {
            replies: Ration::a_minute(60),
            stored_guesses: Ration::a_minute(60),
            warnings: Ration::a_minute(1),
            guessers: Mutex::default(),
        }
    }
}

impl Strangers {
    /// Pairs the sender of `greeting`, if the code is live and they have a guess left.
    ///
    /// Refusing guesses beyond some total would let a flood lock the owner out. So what is capped
    /// is how many are counted in the store, and the rest are counted in memory alone.
    pub async fn guess(
        &self,
        access: &dyn AccessPort,
        code: &PairingCode,
        greeting: &Admitted,
        now: DateTime<Utc>,
    ) -> Result<bool, StoreError> {
        let chat = &greeting.event.chat;
        let mut guessers = self.guessers.lock().await;
        let used = used_this_hour(&mut guessers, chat, now);
        let is_allowed = *used < GUESSES.times
            && (!self.stored_guesses.take(now) || access.spend(chat, GUESSES, now).await?);
        if !is_allowed {
            if self.warnings.take(now) {
                tracing::warn!("a sender has used up their pairing guesses for this hour");
            }
            return Ok(false);
        }
        let is_paired = access.pair(code, greeting, now).await?;
        *used += 1;
        Ok(is_paired)
    }
}

fn used_this_hour<'a>(
    guessers: &'a mut HashMap<String, (DateTime<Utc>, u32)>,
    chat: &Chat,
    now: DateTime<Utc>,
) -> &'a mut u32 {
    if guessers.len() >= GUESSERS_REMEMBERED && !guessers.contains_key(&chat.key()) {
        guessers.clear();
    }
    let (since, used) = guessers.entry(chat.key()).or_insert((now, 0));
    if now - *since >= GUESSES.period {
        (*since, *used) = (now, 0);
    }
    used
}
