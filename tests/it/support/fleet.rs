//! Several servers on one PostgreSQL, behind one fake LINE.

use futures_util::future::join_all;
use serde_json::Value;

use super::{
    http::client,
    line::{ACCESS_TOKEN, CHANNEL_SECRET, FakeLine},
    line_events::{OWNER, batch, sign},
    postgres::{Proxy, Schema},
    process::{Mishu, Server},
};

/// With the quick rules and no model.
pub struct Fleet {
    pub mishu: Mishu,
    pub line: FakeLine,
    pub schema: Schema,
}

impl Fleet {
    pub async fn new() -> Self {
        let (mut mishu, line, schema) =
            (Mishu::new(), FakeLine::start().await, Schema::create().await);
        mishu
            .set("MISHU_DATABASE_URL", schema.url.as_str())
            .set("MISHU_LEASE_SECONDS", "2")
            .set("MISHU_LINE__OWNER", OWNER)
            .set("MISHU_LINE__BASE_URL", line.url())
            .set("LINE_CHANNEL_ACCESS_TOKEN", ACCESS_TOKEN)
            .set("LINE_CHANNEL_SECRET", CHANNEL_SECRET);
        Self { mishu, line, schema }
    }

    /// Whatever starts after this reaches the database through the proxy.
    pub async fn proxy(&mut self) -> Proxy {
        let proxy = Proxy::start(&self.schema).await;
        self.mishu.set("MISHU_DATABASE_URL", proxy.url.as_str());
        proxy
    }

    /// Starts them all at the same moment.
    pub async fn serve(&self, count: usize) -> Vec<Server> {
        join_all((0..count).map(|_| self.mishu.serve())).await
    }

    /// Waits until every event is answered and nothing at all is left to send.
    pub async fn drain(&self) {
        self.schema
            .until("SELECT NOT EXISTS (SELECT FROM inbox WHERE state = 'open') AND NOT EXISTS (SELECT FROM outbox)")
            .await;
        assert_eq!(self.line.violations(), [""; 0]);
    }
}

/// The status of a webhook that holds this event, or `None` if the server did not answer.
pub async fn post(url: &str, event: &Value) -> Option<u16> {
    let body = batch(&[event]);
    let request =
        client().post(format!("{url}/webhook/line")).header("X-Line-Signature", sign(&body));
    request.body(body).send().await.ok().map(|response| response.status().as_u16())
}
