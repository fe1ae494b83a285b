//! A LINE that keeps state and refuses what the real one refuses.

use std::{
    collections::{BTreeMap, HashMap, HashSet, VecDeque},
    path::Path,
    sync::{Arc, Mutex, MutexGuard},
};

use chrono::{DateTime, Utc};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{
    http::{FakeServer, Request, Response},
    line_account::Account,
    line_content::{self, Content, GROUP, MEMBERS},
    line_events::unique,
    line_flex, line_rules,
};

pub const CHANNEL_ID: &str = "1650000000";
pub const CHANNEL_SECRET: &str = "line-channel-secret-for-tests";
pub const ACCESS_TOKEN: &str = "line-access-token-for-tests";

pub const REPLY: &str = "/v2/bot/message/reply";
pub const PUSH: &str = "/v2/bot/message/push";
pub const LOADING: &str = "/v2/bot/chat/loading/start";
pub const QUOTA: &str = "/v2/bot/message/quota";
pub const CONSUMPTION: &str = "/v2/bot/message/quota/consumption";
pub const MINT: &str = "/oauth2/v3/token";

pub struct FakeLine {
    server: FakeServer,
    data_server: FakeServer,
    state: Arc<Mutex<State>>,
}

/// One accepted reply or push.
#[derive(Debug, Clone)]
pub struct Delivery {
    pub at: DateTime<Utc>,
    pub user: String,
    /// `None` for a push.
    pub reply_token: Option<String>,
    pub texts: Vec<String>,
    /// The label and data of the buttons that stay on its Flex messages.
    pub buttons: Vec<(String, String)>,
    /// Likewise, of the quick replies under its last message.
    pub quick_replies: Vec<(String, String)>,
    /// The id that each bubble was given.
    pub ids: Vec<String>,
}

/// What goes wrong with one reply or push.
#[derive(Debug, Clone, Copy)]
pub enum Fault {
    AcceptThenDrop,
    AcceptThenHang,
    /// No answer, and nothing delivered.
    Hang,
    /// The connection drops with nothing delivered.
    Drop,
    /// A 500 with nothing delivered.
    ServerError,
    RateLimit,
    /// A 400 that blames the first message.
    Reject,
}

#[derive(Default)]
struct State {
    account: Account,
    contents: HashMap<String, Content>,
    access_tokens: HashSet<String>,
    minted_token_seconds: u64,
    /// Tokens that are neither used nor expired, with the user whom each answers.
    reply_tokens: HashMap<String, String>,
    /// When each token was last called invalid.
    refused_tokens: HashMap<String, DateTime<Utc>>,
    /// Each accepted key, with the body that it came with and the messages that it sent.
    retry_keys: HashMap<String, (Value, Value)>,
    /// `None` on an unlimited plan.
    push_limit: Option<u32>,
    pushes_used: u32,
    faults: VecDeque<(&'static str, Fault)>,
    requests: Vec<Request>,
    deliveries: Vec<Delivery>,
    /// Requests that no correct client would make.
    violations: Vec<String>,
}

impl FakeLine {
    pub async fn start() -> Self {
        let state = Arc::new(Mutex::new(State {
            access_tokens: HashSet::from([ACCESS_TOKEN.to_owned()]),
            minted_token_seconds: 900,
            push_limit: Some(200),
            ..State::default()
        }));
        let shared = state.clone();
        let server = FakeServer::start(move |request| {
            capture(&request);
            shared.lock().unwrap().handle(&request)
        });
        let shared = state.clone();
        let data_server = FakeServer::start(move |request| {
            let mut state = shared.lock().unwrap();
            let file =
                request.target.strip_prefix("/v2/bot/message/").and_then(|it| it.split_once('/'));
            match (state.admits(&request), file) {
                (true, Some((id, path))) => Content::serve(state.contents.get_mut(id), path),
                (true, None) => state.account.upload(&request),
                (false, _) => error(401, "Authentication failed"),
            }
        });
        Self { server: server.await, data_server: data_server.await, state }
    }

    pub fn data_url(&self) -> &str {
        &self.data_server.url
    }

    pub fn hold(&self, message_id: &str, content: Content) {
        self.state().contents.insert(message_id.to_owned(), content);
    }

    pub fn account<T>(&self, act: impl FnOnce(&mut Account) -> T) -> T {
        act(&mut self.state().account)
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    pub fn deliveries(&self) -> Vec<Delivery> {
        self.deliveries_after(0)
    }

    pub fn deliveries_after(&self, count: usize) -> Vec<Delivery> {
        self.state().deliveries[count..].to_vec()
    }

    pub fn refused_tokens(&self) -> HashMap<String, DateTime<Utc>> {
        self.state().refused_tokens.clone()
    }

    /// Every bubble that anyone has been shown, in order.
    pub fn texts(&self) -> Vec<String> {
        self.deliveries().into_iter().flat_map(|delivery| delivery.texts).collect()
    }

    /// The id of each of [`Self::texts`].
    pub fn message_ids(&self) -> Vec<String> {
        self.deliveries().into_iter().flat_map(|delivery| delivery.ids).collect()
    }

    /// Refused ones too.
    pub fn requests(&self, path: &str) -> Vec<Request> {
        self.state().requests.iter().filter(|request| request.target == path).cloned().collect()
    }

    pub fn violations(&self) -> Vec<String> {
        self.state().violations.clone()
    }

    pub fn issue_reply_token(&self, user: &str) -> String {
        let token = unique();
        self.state().reply_tokens.insert(token.clone(), user.to_owned());
        token
    }

    /// Applies to every token issued so far.
    pub fn expire_reply_tokens(&self) {
        self.state().reply_tokens.clear();
    }

    pub fn revoke_access_tokens(&self) {
        self.state().access_tokens.clear();
    }

    pub fn mint_tokens_that_last(&self, seconds: u64) {
        self.state().minted_token_seconds = seconds;
    }

    pub fn spend_quota(&self) {
        self.set_quota(Some(200), 200);
    }

    pub fn set_quota(&self, limit: Option<u32>, used: u32) {
        let mut state = self.state();
        (state.push_limit, state.pushes_used) = (limit, used);
    }

    /// Each call spoils one more request to `path`.
    pub fn fail_next(&self, path: &'static str, fault: Fault) {
        self.state().faults.push_back((path, fault));
    }

    /// Drops the faults that have not struck.
    pub fn heal(&self) {
        self.state().faults.clear();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

impl State {
    fn handle(&mut self, request: &Request) -> Response {
        self.requests.push(request.clone());
        let due = self.faults.iter().position(|(path, _)| *path == request.target);
        let response = match due.and_then(|at| self.faults.remove(at)).map(|(_, fault)| fault) {
            None => self.answer(request),
            Some(Fault::AcceptThenDrop) => {
                self.answer(request);
                Response::Drop
            }
            Some(Fault::AcceptThenHang) => {
                self.answer(request);
                Response::hang()
            }
            Some(Fault::Hang) => Response::hang(),
            Some(Fault::Drop) => Response::Drop,
            Some(Fault::ServerError) => error(500, "Internal server error"),
            Some(Fault::Reject) => {
                error(400, "A message (messages[0]) in the request body is invalid")
            }
            Some(Fault::RateLimit) => {
                error(429, "The API rate limit has been exceeded. Try again later.")
            }
        };
        response.with_header("x-line-request-id", &Uuid::new_v4().to_string())
    }

    fn admits(&self, request: &Request) -> bool {
        let bearer = request.header("authorization").and_then(|it| it.strip_prefix("Bearer "));
        bearer.is_some_and(|token| self.access_tokens.contains(token))
    }

    fn answer(&mut self, request: &Request) -> Response {
        let is_json =
            request.header("content-type").is_some_and(|it| it.starts_with("application/json"));
        let retry_key = request.header("x-line-retry-key");
        let answer = match (request.method.as_str(), request.target.as_str(), retry_key) {
            ("POST", MINT, None) => Ok(self.mint(request)),
            _ if !self.admits(request) => {
                Ok(error(401, "Authentication failed due to the following reason: invalid token."))
            }
            ("GET", QUOTA, None) => Ok(Response::json(
                200,
                match self.push_limit {
                    Some(limit) => json!({ "type": "limited", "value": limit }),
                    None => json!({ "type": "none" }),
                },
            )),
            ("GET", "/v2/bot/info", None) => Ok(Response::json(
                200,
                json!({ "userId": "U00000000000000000000000000000000", "basicId": "@123abcde", "displayName": "mishu", "chatMode": "bot", "markAsReadMode": "auto" }),
            )),
            ("GET", CONSUMPTION, None) => {
                Ok(Response::json(200, json!({ "totalUsage": self.pushes_used })))
            }
            ("GET", path, None) if path.starts_with("/v2/bot/group/") => {
                Ok(line_content::about_group(path))
            }
            (_, path, None) if Account::serves(path) => self.account.answer(request),
            _ if !is_json => Err("Content-Type".to_owned()),
            ("POST", REPLY, None) => self.reply(&request.json()),
            ("POST", PUSH, _) => self.push(&request.json(), retry_key),
            ("POST", LOADING, None) => {
                line_rules::check_loading(&request.json()).map(|()| Response::json(202, json!({})))
            }
            _ => Err("the method, the path or X-Line-Retry-Key".to_owned()),
        };
        answer.unwrap_or_else(|property| {
            self.violations.push(format!("{}: {property}", request.target));
            let details = json!([{ "message": "Invalid value", "property": property }]);
            let message = "The request body has 1 error(s)";
            Response::json(400, json!({ "message": message, "details": details }))
        })
    }

    fn mint(&mut self, request: &Request) -> Response {
        let form: BTreeMap<_, _> = url::form_urlencoded::parse(&request.body).collect();
        let has = |name: &str, value: &str| form.get(name).is_some_and(|given| given == value);
        let is_genuine = request.header("content-type")
            == Some("application/x-www-form-urlencoded")
            && has("grant_type", "client_credentials")
            && has("client_id", CHANNEL_ID)
            && has("client_secret", CHANNEL_SECRET);
        if !is_genuine {
            return Response::json(400, json!({ "error": "invalid_request" }));
        }
        let (token, seconds) = (format!("minted-{}", unique()), self.minted_token_seconds);
        self.access_tokens.insert(token.clone());
        let grant = json!({ "access_token": token, "expires_in": seconds, "token_type": "Bearer" });
        Response::json(200, grant)
    }

    fn reply(&mut self, body: &Value) -> Result<Response, String> {
        line_rules::check_messages(&body["messages"])?;
        let token = body["replyToken"].as_str().ok_or("replyToken")?;
        Ok(match self.reply_tokens.remove(token) {
            Some(user) => accepted(&self.deliver(user, Some(token.to_owned()), body)),
            None => {
                self.refused_tokens.insert(token.to_owned(), Utc::now());
                error(400, "Invalid reply token")
            }
        })
    }

    fn push(&mut self, body: &Value, retry_key: Option<&str>) -> Result<Response, String> {
        line_rules::check_messages(&body["messages"])?;
        let user = body["to"]
            .as_str()
            .filter(|to| *to == GROUP || line_rules::is_user_id(&body["to"]))
            .ok_or("to")?;
        let cost = if user == GROUP { MEMBERS } else { 1 };
        if let Some(key) = retry_key {
            key.parse::<uuid::fmt::Hyphenated>().map_err(|_| "X-Line-Retry-Key")?;
            if let Some((first_body, sent)) = self.retry_keys.get(key) {
                // LINE answers 409 all the same, and so the changed messages are lost.
                if first_body != body {
                    self.violations.push("a retry key came back with another body".to_owned());
                }
                let message = "The retry key is already accepted";
                return Ok(Response::json(
                    409,
                    json!({ "message": message, "sentMessages": sent }),
                ));
            }
        }
        if self.push_limit.is_some_and(|limit| self.pushes_used + cost > limit) {
            return Ok(error(429, "You have reached your monthly limit."));
        }
        self.pushes_used += cost;
        let sent = self.deliver(user.to_owned(), None, body);
        self.retry_keys.extend(retry_key.map(|key| (key.to_owned(), (body.clone(), sent.clone()))));
        Ok(accepted(&sent))
    }

    /// Returns the `sentMessages`.
    fn deliver(&mut self, user: String, reply_token: Option<String>, body: &Value) -> Value {
        let messages = body["messages"].as_array().unwrap();
        let texts = messages.iter().map(line_flex::words).collect();
        let buttons = messages.iter().flat_map(line_flex::buttons).collect();
        let ids: Vec<String> = messages.iter().map(|_| rand::random::<u64>().to_string()).collect();
        let sent = ids.iter().map(|id| json!({ "id": id, "quoteToken": unique() })).collect();
        let (at, quick_replies) = (Utc::now(), line_flex::quick_replies(messages.last().unwrap()));
        self.deliveries.push(Delivery {
            at,
            user,
            reply_token,
            texts,
            buttons,
            quick_replies,
            ids,
        });
        sent
    }
}

fn accepted(sent: &Value) -> Response {
    Response::json(200, json!({ "sentMessages": sent }))
}

pub fn error(status: u16, message: &str) -> Response {
    Response::json(status, json!({ "message": message }))
}

/// Leaves the request for .ci/line-schema, in a file of its own since tests run side by side.
fn capture(request: &Request) {
    let Some(folder) = std::env::var_os("LINE_CAPTURE_DIR") else {
        return;
    };
    let names = request.headers.keys().map(|name| name.as_str());
    let captured = json!({
        "method": request.method,
        "path": request.target,
        "headers": names.map(|name| (name, request.header(name))).collect::<BTreeMap<_, _>>(),
        "body": String::from_utf8(request.body.to_vec()).unwrap(),
    });
    std::fs::create_dir_all(&folder).unwrap();
    let file = Path::new(&folder).join(format!("{}.json", unique()));
    std::fs::write(file, captured.to_string()).unwrap();
}
