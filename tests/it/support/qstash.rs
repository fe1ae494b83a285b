//! A QStash that books calls, and makes one when a test says so.

use std::sync::{Arc, Mutex};

use chrono::Utc;
use serde_json::json;

use super::{
    http::{FakeServer, Request, Response, client},
    process::Mishu,
};

const TOKEN: &str = "qstash-token-for-tests";
/// The free plan's.
const LONGEST_DELAY: i64 = 7 * 86_400;
/// Stands for the host's proxy, which the tests play, so it is never dialled.
const PUBLIC_URL: &str = "http://127.0.0.1:1";

pub struct FakeQStash {
    server: FakeServer,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    calls: Vec<Call>,
    is_down: bool,
    is_in_other_region: bool,
}

#[derive(Debug, Clone)]
pub struct Call {
    pub not_before: i64,
    path: String,
    forwarded: Vec<(String, String)>,
}

impl FakeQStash {
    pub async fn start() -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let server = FakeServer::start(move |request| shared.lock().unwrap().publish(&request));
        Self { server: server.await, state }
    }

    pub fn connect(&self, mishu: &mut Mishu) {
        mishu.set("QSTASH_TOKEN", TOKEN).set("MISHU_QSTASH__BASE_URL", &self.server.url);
        mishu.set("MISHU_PUBLIC_URL", PUBLIC_URL);
    }

    pub fn calls(&self) -> Vec<Call> {
        self.state.lock().unwrap().calls.clone()
    }

    /// Under the name that Upstash's console gives, and with a token of another region.
    pub fn connect_to_other_region(&self, mishu: &mut Mishu) {
        self.state.lock().unwrap().is_in_other_region = true;
        self.connect(mishu);
        mishu.unset("MISHU_QSTASH__BASE_URL").set("QSTASH_URL", &self.server.url);
    }

    pub fn set_down(&self, is_down: bool) {
        self.state.lock().unwrap().is_down = is_down;
    }
}

impl State {
    fn publish(&mut self, request: &Request) -> Response {
        let refuse = |status, error| Response::json(status, json!({ "error": error }));
        if self.is_down {
            return refuse(500, "internal error");
        }
        if self.is_in_other_region {
            return refuse(404, "user not found in this region");
        }
        if request.header("authorization") != Some(&format!("Bearer {TOKEN}")) {
            return refuse(401, "invalid token");
        }
        let path = request.target.strip_prefix(&format!("/v2/publish/{PUBLIC_URL}"));
        let Some(path) = path.filter(|_| request.method == "POST") else {
            return refuse(400, "invalid destination url");
        };
        let time = request.header("upstash-not-before").and_then(|time| time.parse().ok());
        let Some(not_before) = time.filter(|at| *at <= Utc::now().timestamp() + LONGEST_DELAY)
        else {
            return refuse(400, "invalid or too distant Upstash-Not-Before");
        };
        let forwarded = request.headers.iter().filter_map(|(name, value)| {
            let name = name.as_str().strip_prefix("upstash-forward-")?;
            Some((name.to_owned(), value.to_str().unwrap().to_owned()))
        });
        self.calls.push(Call { not_before, path: path.to_owned(), forwarded: forwarded.collect() });
        Response::json(201, json!({ "messageId": format!("msg_{}", self.calls.len()) }))
    }
}

impl Call {
    /// Makes the call to the server that the host has started for it, and returns the status.
    pub async fn make(&self, server_url: &str) -> u16 {
        let mut request = client().post(format!("{server_url}{}", self.path));
        for (name, value) in &self.forwarded {
            request = request.header(name, value);
        }
        request.send().await.unwrap().status().as_u16()
    }
}
