//! What the fake LINE answers. It keeps state, and refuses what the real one refuses.

use std::{
    collections::{BTreeMap, HashMap, HashSet, VecDeque},
    path::Path,
};

use chrono::{DateTime, Utc};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{
    http::{Request, Response},
    line::*,
    line_account::Account,
    line_content::{self, Content, GROUP, MEMBERS},
    line_events::unique,
    line_flex, line_rules,
};

#[derive(Default)]
pub struct State {
    pub account: Account,
    pub contents: HashMap<String, Content>,
    pub access_tokens: HashSet<String>,
    pub minted_token_seconds: u64,
    /// Tokens that are neither used nor expired, with the user whom each answers.
    pub reply_tokens: HashMap<String, String>,
    /// When each token was last called invalid.
    pub refused_tokens: HashMap<String, DateTime<Utc>>,
    /// Each accepted key, with the body that it came with and the messages that it sent.
    pub retry_keys: HashMap<String, (Value, Value)>,
    /// `None` on an unlimited plan.
    pub push_limit: Option<u32>,
    pub pushes_used: u32,
    pub faults: VecDeque<(&'static str, Fault)>,
    pub requests: Vec<Request>,
    pub deliveries: Vec<Delivery>,
    /// Requests that no correct client would make.
    pub violations: Vec<String>,
}

impl State {
    pub fn handle(&mut self, request: &Request) -> Response {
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

    pub fn admits(&self, request: &Request) -> bool {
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
                json!({ "userId": "U00000000000000000000000000000000", "basicId": "@123abcde", "displayName": "mishu", "chatMode": if self.account.has_chat_on { "chat" } else { "bot" }, "markAsReadMode": "auto" }),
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
        let mentions = body["messages"].as_array().unwrap().iter().any(|it| it["type"] == "textV2");
        if mentions && user != GROUP {
            return Err("mentionee".to_owned());
        }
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
pub fn capture(request: &Request) {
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
