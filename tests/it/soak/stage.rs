//! The installation, the fakes around it, and what the actors share.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    time::{Duration, Instant},
};

use chrono::{DateTime, Utc};
use futures_util::future::join_all;
use nix::sys::signal::Signal;
use reqwest::{RequestBuilder, StatusCode};
use serde_json::Value;

use super::{
    chats::Sent,
    model::WaywardModel,
    script::{Size, account, telegram_account},
};
use crate::support::{
    app::IS_DRAINED,
    http::client,
    line::{ACCESS_TOKEN, CHANNEL_SECRET, Delivery, FakeLine},
    line_events::{batch, sign},
    notion::FakeNotion,
    notion_workspace::PAGE,
    postgres::{Proxy, Schema},
    process::{Mishu, Server},
    telegram::{self, FakeTelegram},
    wait::PATIENCE,
};

pub const MAX_ROUNDS: usize = 3;
/// Longer than a lease, and than the server waits for a lock.
const OUTAGE: Duration = Duration::from_secs(4);
pub const GLANCE: Duration = Duration::from_millis(25);

pub struct Stage {
    pub size: Size,
    pub mishu: Mishu,
    pub line: FakeLine,
    pub telegram: FakeTelegram,
    pub model: WaywardModel,
    pub notion: FakeNotion,
    /// Every event that got its 200, in the order of each chat.
    pub sent: RefCell<Vec<Sent>>,
    /// How many of the script's messages those are.
    pub progress: Cell<usize>,
    /// How many messages have been sent beside the script's.
    pub extras: Cell<usize>,
    pub kills: RefCell<Vec<DateTime<Utc>>>,
    pub outages: Cell<usize>,
    /// How many webhooks got a 503.
    turned_away: Cell<usize>,
    postgres: Option<(Schema, Proxy)>,
    client: reqwest::Client,
    urls: RefCell<Vec<String>>,
    /// How many deliveries have been read, and the replies among them by token.
    replies: RefCell<(usize, HashMap<String, Delivery>)>,
    given_up_on: RefCell<Vec<String>>,
    panics: RefCell<Vec<String>>,
}

impl Stage {
    /// With one server on SQLite, or two on PostgreSQL.
    pub async fn set(size: Size, schema: Option<Schema>) -> (Self, Vec<Server>) {
        let (line, model, notion) =
            tokio::join!(FakeLine::start(), WaywardModel::start(size), FakeNotion::start());
        line.set_quota(None, 0);
        notion.excuse_haste();
        notion.with(|space| space.lag = Duration::from_secs(1));
        let (mut mishu, telegram) = (Mishu::new(), FakeTelegram::start().await);
        let on_telegram = (1..=size.chats()).filter_map(telegram_account).map(|id| id.to_string());
        telegram.connect(&mut mishu);
        model.configure(&mut mishu);
        notion.connect(&mut mishu);
        mishu
            .unset("MISHU_NOTION__DATABASE")
            .set("MISHU_NOTION__IDEA_DATABASE", PAGE)
            .set("MISHU_NOTION__PULL_SECONDS", "2")
            .set("MISHU_NOTION__SCAN_SECONDS", "5")
            .set("MISHU_LINE__OWNER", Vec::from_iter((0..=size.chats()).map(account)).join(","))
            .set("MISHU_TELEGRAM__OWNER", Vec::from_iter(on_telegram).join(","))
            .set("MISHU_LINE__BASE_URL", line.url())
            .set("MISHU_LINE__DATA_URL", line.data_url())
            .set("LINE_CHANNEL_ACCESS_TOKEN", ACCESS_TOKEN)
            .set("LINE_CHANNEL_SECRET", CHANNEL_SECRET)
            .set("MISHU_LANGUAGE", "en")
            .set("MISHU_QUICK", "true")
            .set("MISHU_LOG", "error")
            .set("MISHU_LEASE_SECONDS", "2")
            .set("MISHU_AGENT__MAX_ROUNDS", MAX_ROUNDS.to_string())
            .set("MISHU_AGENT__STALL_SECONDS", "1")
            .set("MISHU_AGENT__DEADLINE_SECONDS", "3")
            .set("MISHU_AGENT__DAILY_TOKENS", "0");
        let mut postgres = None;
        if let Some(schema) = schema {
            let proxy = Proxy::start(&schema).await;
            mishu.set("MISHU_DATABASE_URL", proxy.url.as_str());
            postgres = Some((schema, proxy));
        }
        let instances = if postgres.is_some() { 2 } else { 1 };
        let stage = Self {
            size,
            mishu,
            line,
            model,
            notion,
            telegram,
            postgres,
            turned_away: Cell::default(),
            outages: Cell::default(),
            client: client(),
            sent: RefCell::default(),
            progress: Cell::default(),
            extras: Cell::default(),
            kills: RefCell::default(),
            urls: RefCell::default(),
            replies: RefCell::default(),
            given_up_on: RefCell::default(),
            panics: RefCell::default(),
        };
        let servers = join_all((0..instances).map(|_| stage.serve())).await;
        (stage, servers)
    }

    pub async fn serve(&self) -> Server {
        let server = self.mishu.serve().await;
        self.urls.borrow_mut().push(server.url.clone());
        server
    }

    pub async fn kill(&self, mut server: Server) {
        self.urls.borrow_mut().retain(|url| *url != server.url);
        self.kills.borrow_mut().push(Utc::now());
        let log = server.process.stop(Signal::SIGKILL).await.stderr;
        let panics = log.lines().filter(|line| line.contains("panicked"));
        self.panics.borrow_mut().extend(panics.map(str::to_owned));
    }

    /// PostgreSQL drops every connection, or another program locks SQLite, for [`OUTAGE`] and until
    /// a webhook has been turned away.
    pub async fn cut_off_database(&self, post: impl Future<Output = ()>) {
        let mut lock = None;
        match &self.postgres {
            Some((_, proxy)) => proxy.go_down(),
            None => {
                let connection = lock.insert(self.mishu.database().await);
                sqlx::query("BEGIN IMMEDIATE").execute(connection).await.unwrap();
            }
        }
        self.outages.update(|it| it + 1);
        let before = self.turned_away.get();
        let come_back = async {
            tokio::time::sleep(OUTAGE).await;
            self.until("a 503", GLANCE, async || self.turned_away.get() > before).await;
            drop(lock);
            self.postgres.iter().for_each(|(_, proxy)| proxy.come_up());
        };
        tokio::join!(post, come_back);
    }

    pub async fn post(&self, event: &Value) {
        let body = batch(&[event]);
        self.until_taken(|url| {
            let request = self.client.post(format!("{url}/webhook/line"));
            request.header("X-Line-Signature", sign(&body)).body(body.clone())
        })
        .await;
    }

    pub async fn post_from_telegram(&self, update: &Value) {
        self.until_taken(|url| {
            let request = self.client.post(format!("{url}/webhook/telegram"));
            request.header("X-Telegram-Bot-Api-Secret-Token", telegram::SECRET).json(update)
        })
        .await;
    }

    /// Sends the request to any instance, again and again, until one answers 200.
    async fn until_taken(&self, request_to: impl Fn(&str) -> RequestBuilder) {
        let started = Instant::now();
        loop {
            let pick = rand::random_range(0..2) % self.urls.borrow().len().max(1);
            let url = self.urls.borrow().get(pick).cloned();
            if let Some(url) = url {
                match request_to(&url).timeout(PATIENCE).send().await.map(|it| it.status()) {
                    Ok(StatusCode::OK) => return,
                    Ok(StatusCode::SERVICE_UNAVAILABLE) => self.turned_away.update(|it| it + 1),
                    _ => {}
                }
            }
            assert!(started.elapsed() < PATIENCE, "no server takes the webhook");
            tokio::time::sleep(GLANCE).await;
        }
    }

    pub fn reply_to(&self, sent: &Sent) -> Option<Delivery> {
        let (read, by_token) = &mut *self.replies.borrow_mut();
        for delivery in self.line.deliveries_after(*read) {
            *read += 1;
            by_token.extend(delivery.reply_token.clone().map(|token| (token, delivery)));
        }
        by_token.get(sent.token.as_ref()?).cloned()
    }

    /// Unlike other waits, one that gives up lets the run go on, so that the checks can say which
    /// promise was broken. The run has failed by then, so later waits are short.
    pub async fn until(&self, what: &str, pause: Duration, mut holds: impl AsyncFnMut() -> bool) {
        let started = Instant::now();
        while !holds().await {
            let has_failed = !self.given_up_on.borrow().is_empty();
            if started.elapsed() > if has_failed { PATIENCE / 12 } else { PATIENCE * 3 / 2 } {
                return self.given_up_on.borrow_mut().push(format!("gave up waiting for {what}"));
            }
            tokio::time::sleep(pause).await;
        }
    }

    pub async fn until_drained(&self) {
        let is_drained = async || match &self.postgres {
            Some((schema, _)) => {
                sqlx::query_scalar(IS_DRAINED).fetch_one(&mut schema.connect().await).await
            }
            None => {
                sqlx::query_scalar(IS_DRAINED).fetch_one(&mut self.mishu.database().await).await
            }
        };
        self.until("the queues to empty", GLANCE * 8, async || is_drained().await.unwrap()).await;
    }

    /// What is wrong whether or not a promise was broken.
    pub fn complaints(&self) -> Vec<String> {
        let mut all = self.line.violations();
        all.extend(self.model.notes().violations.iter().cloned());
        all.extend(self.panics.borrow().iter().chain(&*self.given_up_on.borrow()).cloned());
        all.sort();
        all.dedup();
        all
    }
}
