//! A stateful Notion that refuses what the real one refuses, and fails on request.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use super::{
    http::{FakeServer, Request, Response},
    notion_rules::{Refusal, refuse},
    notion_workspace::{PAGE, Workspace},
    process::Mishu,
    wait::until,
};

const TOKEN: &str = "ntn_test_token";
const REQUESTS_A_MINUTE: usize = 180;

pub struct FakeNotion {
    server: FakeServer,
    state: Arc<Mutex<State>>,
}

#[derive(Debug, Clone, Copy)]
pub enum Fault {
    Status(u16, &'static str),
    Html(u16),
    RateLimit { seconds: u64 },
    Hang,
    SaveThenDrop,
    SaveThenHang,
}

#[derive(Default)]
struct State {
    workspace: Workspace,
    /// Each applies once, to the first request whose method and path, or body, holds its text.
    faults: Vec<(String, Fault)>,
    outage: Option<Fault>,
    requests: Vec<(Instant, String)>,
    paused_until: Option<Instant>,
    /// Requests that broke the API's rules.
    violations: Vec<String>,
}

impl FakeNotion {
    pub async fn start() -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let server = FakeServer::start(move |request| shared.lock().unwrap().answer(&request));
        Self { server: server.await, state }
    }

    /// Points an installation at the workspace's first page.
    pub fn connect(&self, mishu: &mut Mishu) {
        mishu.set("NOTION_TOKEN", TOKEN).set("MISHU_NOTION__BASE_URL", &self.server.url);
        let link = format!("https://www.notion.so/Notes-{}?pvs=4", PAGE.replace('-', ""));
        mishu.set("MISHU_NOTION__DATABASE", link);
    }

    /// Looks at the workspace, or changes it as a person would.
    pub fn with<T>(&self, act: impl FnOnce(&mut Workspace) -> T) -> T {
        act(&mut self.state().workspace)
    }

    pub fn fail_once(&self, request: &str, fault: Fault) {
        self.state().faults.push((request.to_owned(), fault));
    }

    pub fn set_outage(&self, outage: Option<Fault>) {
        self.state().outage = outage;
    }

    /// How many requests began with this method and path.
    pub fn count(&self, request: &str) -> usize {
        self.state().requests.iter().filter(|(_, line)| line.starts_with(request)).count()
    }

    pub fn titles(&self) -> Vec<String> {
        self.with(|workspace| workspace.titles())
    }

    pub async fn until_rows(&self, count: usize) {
        until("rows in Notion", || self.titles().len() >= count).await;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

impl Drop for FakeNotion {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.state().violations, [""; 0], "requests broke Notion's rules");
        }
    }
}

impl State {
    fn answer(&mut self, request: &Request) -> Response {
        let now = Instant::now();
        let line = format!("{} {}", request.method, request.target);
        self.requests.push((now, line.clone()));
        let recent = self.requests.iter().filter(|(at, _)| (now - *at).as_secs() < 60).count();
        if recent > REQUESTS_A_MINUTE || self.paused_until.is_some_and(|until| now < until) {
            self.violations.push(format!("{line}: too soon"));
            return rate_limited(1);
        }
        let whole = format!("{line} {}", String::from_utf8_lossy(&request.body));
        let planned = self.faults.iter().position(|(text, _)| whole.contains(text));
        match self.outage.or_else(|| planned.map(|at| self.faults.remove(at).1)) {
            None => self.serve(request),
            Some(Fault::Status(status, code)) => error(status, code, &whole),
            Some(Fault::Html(status)) => {
                Response::text(status, "text/html", "<h1>Oops</h1>".into())
            }
            Some(Fault::RateLimit { seconds }) => {
                self.paused_until = Some(now + Duration::from_secs(seconds));
                rate_limited(seconds)
            }
            Some(Fault::Hang) => Response::hang(),
            Some(Fault::SaveThenDrop) => {
                self.serve(request);
                Response::Drop
            }
            Some(Fault::SaveThenHang) => {
                self.serve(request);
                Response::hang()
            }
        }
    }

    fn serve(&mut self, request: &Request) -> Response {
        if request.header("authorization") != Some(&format!("Bearer {TOKEN}")) {
            return error(401, "unauthorized", "API token is invalid.");
        }
        match check_envelope(request).and_then(|body| self.workspace.route(request, &body)) {
            Ok(body) => Response::json(200, body),
            Err(Refusal::NotFound) => error(404, "object_not_found", "Could not find it."),
            Err(Refusal::Conflicts(why)) => error(400, "validation_error", &why),
            Err(Refusal::Invalid(why)) => {
                self.violations.push(format!("{} {}: {why}", request.method, request.target));
                error(400, "validation_error", &why)
            }
        }
    }
}

fn check_envelope(request: &Request) -> Result<Value, Refusal> {
    refuse(request.header("notion-version") != Some("2026-03-11"), "wrong Notion-Version")?;
    refuse(request.body.len() > 500_000, "the body is over 500 KB")?;
    let body = request.json();
    let is_json = request.header("content-type") == Some("application/json") && body.is_object();
    refuse(request.method != "GET" && !is_json, "the body is not JSON")?;
    Ok(body)
}

fn rate_limited(seconds: u64) -> Response {
    error(429, "rate_limited", "Slow down.").with_header("retry-after", &seconds.to_string())
}

fn error(status: u16, code: &str, message: &str) -> Response {
    let body = json!({"object": "error", "status": status, "code": code, "message": message});
    Response::json(status, body)
}
