//! The real server between a fake LINE and a fake model.

use std::collections::BTreeSet;

use nix::sys::signal::Signal;
use serde_json::{Value, json};
use sqlx::Connection;

use super::{
    http::client,
    line::{ACCESS_TOKEN, CHANNEL_SECRET, FakeLine},
    line_events::{OWNER, batch, sign},
    model::{FakeModel, Step, calls},
    process::{Mishu, Output, Server},
    wait::{until, until_some},
};

pub struct TestApp {
    pub server: Server,
    pub mishu: Mishu,
    pub line: FakeLine,
    pub model: FakeModel,
}

impl TestApp {
    /// With [`OWNER`] named in the settings.
    pub async fn spawn(script: impl IntoIterator<Item = Step>) -> Self {
        Self::spawn_with(script, |_| {}).await
    }

    pub async fn spawn_with(
        script: impl IntoIterator<Item = Step>,
        adjust: impl FnOnce(&mut Mishu),
    ) -> Self {
        let (line, model) = (FakeLine::start().await, FakeModel::start(script).await);
        let mut mishu = Mishu::new();
        mishu.set("LINE_CHANNEL_SECRET", CHANNEL_SECRET);
        mishu.set("LINE_CHANNEL_ACCESS_TOKEN", ACCESS_TOKEN);
        mishu.set("MISHU_LINE__BASE_URL", line.url()).set("MISHU_LINE__OWNER", OWNER);
        mishu.set("MISHU_LINE__DATA_URL", line.data_url());
        model.configure(&mut mishu);
        adjust(&mut mishu);
        Self { server: mishu.serve().await, mishu, line, model }
    }

    /// Sends a message that must be acknowledged, and returns its event.
    pub async fn send(&self, user: &str, text: &str) -> Value {
        let event = self.line.text(user, text);
        self.deliver(&[&event]).await;
        event
    }

    /// Sends a batch that must be acknowledged.
    pub async fn deliver(&self, events: &[&Value]) {
        assert_eq!(self.post_signed(&batch(events)).await, 200);
    }

    pub async fn post_signed(&self, body: &str) -> u16 {
        self.post(body, Some(&sign(body))).await
    }

    pub async fn post(&self, body: &str, signature: Option<&str>) -> u16 {
        let mut request = client().post(format!("{}/webhook/line", self.server.url));
        if let Some(signature) = signature {
            request = request.header("X-Line-Signature", signature);
        }
        let request = request.header("content-type", "application/json; charset=utf-8");
        request.body(body.to_owned()).send().await.unwrap().status().as_u16()
    }

    /// Returns what the old process left behind.
    pub async fn restart(&mut self, signal: Signal) -> Output {
        let output = self.server.process.stop(signal).await;
        self.server = self.mishu.serve().await;
        output
    }

    /// Waits until nothing more will happen without another event, so that a test can also
    /// assert what did not happen.
    pub async fn drain(&self) {
        self.until_sql(IS_DRAINED).await;
        assert_eq!(self.line.violations(), [""; 0], "LINE was sent invalid requests");
    }

    /// Waits until the query gives true.
    pub async fn until_sql(&self, query: &'static str) {
        let mut database = self.mishu.database().await;
        until_some(query, async || {
            let holds: bool = sqlx::query_scalar(query).fetch_one(&mut database).await.unwrap();
            holds.then_some(())
        })
        .await;
        database.close().await.unwrap();
    }

    pub async fn until_delivered(&self, count: usize) {
        until("LINE to accept a message", || self.line.deliveries().len() >= count).await;
    }

    /// The content of every record, oldest first.
    pub async fn contents(&self) -> Vec<String> {
        let records = self.mishu.records().await;
        records.iter().map(|record| record["content"].as_str().unwrap().to_owned()).collect()
    }

    /// Runs SQL behind the server's back.
    pub async fn execute(&self, sql: &'static str) {
        let mut database = self.mishu.database().await;
        sqlx::raw_sql(sql).execute(&mut database).await.unwrap();
        database.close().await.unwrap();
    }

    /// The files of the installation that hold these bytes, the write-ahead log included.
    pub fn files_holding(&self, text: &str) -> BTreeSet<String> {
        let entries = std::fs::read_dir(self.mishu.folder()).unwrap().map(Result::unwrap);
        let holding = entries.filter(|entry| {
            let bytes = std::fs::read(entry.path()).unwrap_or_default();
            bytes.windows(text.len()).any(|window| window == text.as_bytes())
        });
        holding.map(|entry| entry.file_name().into_string().unwrap()).collect()
    }

    /// Asserts that the user has seen one bubble in all, and that it holds `words`.
    #[track_caller]
    pub fn assert_one_bubble(&self, words: &str) {
        let texts = self.line.texts();
        assert!(matches!(&texts[..], [only] if only.contains(words)), "{texts:?}");
    }
}

/// Held and doubtful bubbles do not count: they wait for the user's next message.
pub const IS_DRAINED: &str = "SELECT (SELECT count(*) FROM inbox WHERE state = 'open')
    + (SELECT count(*) FROM outbox WHERE standing = 0) + (SELECT count(*) FROM sends) = 0";

/// The model files one task, which ends the turn.
pub fn files_task(content: &str) -> Step {
    calls("create_record", json!({ "type": "task", "content": content }))
}
