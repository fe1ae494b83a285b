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
    RateLimit {
        seconds: u64,
    },
    Hang,
    SaveThenDrop,
    SaveThenHang,
    /// Saves, and answers 503 with `committed_resource_id`.
    SaveThenTimeOut,
    /// Saves, and the edge proxy answers with a page of HTML.
    SaveThenHtml(u16),
}

#[derive(Default)]
struct State {
    workspace: Workspace,
    /// Each applies once, to the first request whose method and path, or body, holds its text.
    faults: Vec<(String, Fault)>,
    outage: Option<Fault>,
    requests: Vec<(Instant, String)>,
    paused_until: Option<Instant>,
    /// How many requests drew a 429 by coming too soon.
    hasty: usize,
    is_haste_excused: bool,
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

    /// Ends the outage and drops the faults that have not struck.
    pub fn heal(&self) {
        let mut state = self.state();
        state.outage = None;
        state.faults.clear();
    }

    /// A request that comes too soon still draws a 429, but no longer fails the test: a process
    /// that is killed cannot tell the next one what it has spent.
    pub fn excuse_haste(&self) {
        self.state().is_haste_excused = true;
    }

    /// How many requests were over the budget, or did not wait for `Retry-After`.
    pub fn hasty_requests(&self) -> usize {
        self.state().hasty
    }

    /// The method and target of every request so far.
    pub fn requests(&self) -> Vec<String> {
        self.state().requests.iter().map(|(_, line)| line.clone()).collect()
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
        let oldest_in_budget = self.requests.iter().rev().nth(REQUESTS_A_MINUTE);
        let renewed_at = oldest_in_budget.map(|(at, _)| *at + Duration::from_secs(60));
        if let Some(until) = renewed_at.max(self.paused_until).filter(|until| now < *until) {
            self.hasty += 1;
            if !self.is_haste_excused {
                self.violations.push(format!("{line}: too soon"));
            }
            return rate_limited((until - now).as_secs() + 1);
        }
        let whole = format!("{line} {}", String::from_utf8_lossy(&request.body));
        let planned = self.faults.iter().position(|(text, _)| whole.contains(text));
        match self.outage.or_else(|| planned.map(|at| self.faults.remove(at).1)) {
            None => self.serve(request),
            Some(Fault::Status(status, code)) => error(status, code, &whole),
            Some(Fault::Html(status)) => html(status),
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
            Some(Fault::SaveThenHtml(status)) => {
                self.serve(request);
                html(status)
            }
            Some(Fault::SaveThenTimeOut) => {
                let mut details = json!({"retry_guidance": ["Look before you send it again."]});
                if let (Ok(page), "/v1/pages") = (self.apply(request), request.target.as_str()) {
                    details["committed_resource_id"] = page["id"].clone();
                }
                detailed_error(503, "service_unavailable", "Timed out.", Some(details))
            }
        }
    }

    fn serve(&mut self, request: &Request) -> Response {
        if request.header("authorization") != Some(&format!("Bearer {TOKEN}")) {
            return error(401, "unauthorized", "API token is invalid.");
        }
        match self.apply(request) {
            Ok(body) => Response::json(200, body),
            Err(Refusal::NotFound) => error(404, "object_not_found", "Could not find it."),
            Err(Refusal::OutOfBlocks) => {
                let details = json!({"block_limit": "block_creation"});
                detailed_error(403, "restricted_resource", "No blocks are left.", Some(details))
            }
            Err(Refusal::Conflicts(why) | Refusal::Invalid(why)) => {
                error(400, "validation_error", &why)
            }
        }
    }

    fn apply(&mut self, request: &Request) -> Result<Value, Refusal> {
        let outcome = check_envelope(request).and_then(|body| self.workspace.route(request, &body));
        if let Err(Refusal::Invalid(why)) = &outcome {
            self.violations.push(format!("{} {}: {why}", request.method, request.target));
        }
        outcome
    }
}

fn check_envelope(request: &Request) -> Result<Value, Refusal> {
    refuse(request.header("notion-version") != Some("2026-03-11"), "wrong Notion-Version")?;
    if request.target.ends_with("/send") {
        return Ok(Value::Null);
    }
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
    detailed_error(status, code, message, None)
}

fn detailed_error(status: u16, code: &str, message: &str, details: Option<Value>) -> Response {
    let mut body = json!({"object": "error", "status": status, "code": code, "message": message});
    if let Some(details) = details {
        body["additional_data"] = details;
    }
    Response::json(status, body)
}

fn html(status: u16) -> Response {
    Response::text(status, "text/html", "<h1>Oops</h1>").with_header("cf-ray", "8f3a-TPE")
}
