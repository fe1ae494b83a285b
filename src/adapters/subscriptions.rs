//! Fetches subscribed calendars. It does so only when one is asked for, and so keeps no host awake.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;
use futures_util::future::try_join_all;
use reqwest::{Client, redirect};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};
use tokio::{sync::Mutex, task::spawn_blocking, time::timeout};

use super::web_client;
use crate::{
    domain::{
        formats::{
            ics::{self, Plan},
            record_json::Defaults,
        },
        ledger::money::Currency,
        record::base32,
        text::without_nul,
    },
    ports::{
        StoreError,
        clock::ClockPort,
        subscriptions::{CalendarCopiesPort, CalendarCopy, Flaw, SubscriptionsPort},
    },
};

const MAX_BYTES: usize = 10 << 20;
pub const LONGEST_FETCH: Duration = Duration::from_secs(8);
const FRESH_FOR: TimeDelta = TimeDelta::minutes(15);
const PAUSE_AFTER_FAILURE: TimeDelta = TimeDelta::minutes(1);

pub struct Subscriptions {
    feeds: Vec<Feed>,
    client: Client,
    store: Arc<dyn CalendarCopiesPort>,
    clock: Arc<dyn ClockPort>,
}

struct Feed {
    address: SecretString,
    key: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    held: Option<Held>,
    failed_at: Option<DateTime<Utc>>,
}

pub struct Held {
    pub plans: Arc<[Plan]>,
    pub unread: usize,
    fetched_at: DateTime<Utc>,
}

/// Calendars are often moved, and a request for one carries nothing but its own address.
pub fn client() -> anyhow::Result<Client> {
    Ok(web_client::builder()?.redirect(redirect::Policy::limited(5)).referer(false).build()?)
}

/// The calendar's text, and what it holds. The error never shows the address.
pub async fn fetch(
    client: &Client,
    address: &SecretString,
    zone: Tz,
    now: DateTime<Utc>,
) -> Result<(String, Held), String> {
    let request = client.get(address.expose_secret()).timeout(LONGEST_FETCH);
    let response = request.send().await.map_err(web_client::describe)?;
    if !response.status().is_success() {
        return Err(format!("HTTP {}", response.status().as_u16()));
    }
    let bytes = web_client::read_body(response, MAX_BYTES).await.map_err(|it| it.to_string())?;
    let text = without_nul(&encoding_rs::UTF_8.decode(&bytes).0);
    let held = parse(text.clone(), zone, now).await.ok_or("it is no whole iCalendar file")?;
    Ok((text, held))
}

async fn parse(text: String, zone: Tz, fetched_at: DateTime<Utc>) -> Option<Held> {
    let read = move || {
        let defaults = Defaults { zone, currency: Currency::USD, now: fetched_at };
        let items = ics::is_calendar(&text).then(|| ics::plans(&text, defaults).ok())??;
        let unread = items.iter().filter(|(_, read)| read.is_err()).count();
        let plans = items.into_iter().flat_map(|(_, read)| read.unwrap_or_default());
        Some(Held {
            plans: plans.filter_map(Plan::into_outside_event).collect(),
            unread,
            fetched_at,
        })
    };
    spawn_blocking(read).await.ok()?
}

impl Subscriptions {
    pub fn new(
        addresses: &[SecretString],
        store: Arc<dyn CalendarCopiesPort>,
        clock: Arc<dyn ClockPort>,
    ) -> anyhow::Result<Self> {
        let feed = |address: &SecretString| Feed {
            address: address.clone(),
            key: base32(&Sha256::digest(address.expose_secret())),
            state: Mutex::default(),
        };
        Ok(Self { feeds: addresses.iter().map(feed).collect(), client: client()?, store, clock })
    }

    async fn copy(
        &self,
        feed: &Feed,
        zone: Tz,
        patience: Duration,
    ) -> Result<CalendarCopy, StoreError> {
        let mut state = feed.state.lock().await;
        if state.held.is_none()
            && let Some((text, fetched_at)) = self.store.last_copy(&feed.key).await?
        {
            state.held = parse(text, zone, fetched_at).await;
        }
        let now = self.clock.now();
        let is_within =
            |at: DateTime<Utc>, length| (TimeDelta::zero()..length).contains(&(now - at));
        let is_fresh = |held: &Held| is_within(held.fetched_at, FRESH_FOR);
        let is_pausing = state.failed_at.is_some_and(|at| is_within(at, PAUSE_AFTER_FAILURE));
        if !state.held.as_ref().is_some_and(is_fresh) && !is_pausing && !patience.is_zero() {
            match timeout(patience, fetch(&self.client, &feed.address, zone, now)).await {
                Ok(Ok((text, held))) => {
                    let keys = Vec::from_iter(self.feeds.iter().map(|it| it.key.clone()));
                    self.store.keep_copy(&feed.key, &text, now, &keys).await?;
                    state.held = Some(held);
                }
                Ok(Err(cause)) => {
                    tracing::warn!(cause, "cannot read a subscribed calendar");
                    state.failed_at = Some(now);
                }
                // A caller with more time may yet get it.
                Err(_impatient) => {}
            }
        }
        let flaw = match &state.held {
            None => Some(Flaw::NeverRead),
            Some(held) if !is_fresh(held) => Some(Flaw::Stale(held.fetched_at)),
            Some(held) => (held.unread > 0).then_some(Flaw::Partial(held.unread)),
        };
        Ok(CalendarCopy {
            plans: state.held.as_ref().map(|it| it.plans.clone()).unwrap_or_default(),
            flaw,
        })
    }
}

#[async_trait]
impl SubscriptionsPort for Subscriptions {
    async fn copies(&self, zone: Tz, patience: Duration) -> Result<Vec<CalendarCopy>, StoreError> {
        try_join_all(self.feeds.iter().map(|feed| self.copy(feed, zone, patience))).await
    }
}
