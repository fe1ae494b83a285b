//! A Telegram that keeps state and refuses what the real one refuses.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
};

use serde_json::{Value, json};

use super::{
    http::{FakeServer, Request, Response, client},
    line::Delivery,
    process::{Mishu, Server},
};

pub const TOKEN: &str = "4242:telegram-token-for-tests";
pub const SECRET: &str = "telegram-secret";
pub const USER: i64 = 7_000_000_001;

pub struct FakeTelegram {
    server: FakeServer,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    /// The method and body of each accepted call.
    pub calls: Vec<(String, Value)>,
    /// The accepted `sendMessage` calls, without their buttons.
    pub deliveries: Vec<Delivery>,
    /// What `getUpdates` has yet to have confirmed.
    pub updates: Vec<Value>,
    pub webhook: String,
    /// The statuses that the next `sendMessage` calls get. 0 drops the connection.
    pub faults: Vec<u16>,
    files: HashMap<String, Vec<u8>>,
    serial: i64,
    violations: Vec<String>,
}

impl FakeTelegram {
    pub async fn start() -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        Self {
            server: FakeServer::start(move |request| shared.lock().unwrap().answer(&request)).await,
            state,
        }
    }

    /// By webhook, with [`USER`] as the owner.
    pub fn connect(&self, mishu: &mut Mishu) {
        mishu.set("TELEGRAM_BOT_TOKEN", TOKEN).set("MISHU_TELEGRAM__BASE_URL", &self.server.url);
        mishu
            .set("MISHU_TELEGRAM__WEBHOOK_SECRET", SECRET)
            .set("MISHU_TELEGRAM__OWNER", USER.to_string());
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn calls(&self, method: &str) -> Vec<Value> {
        self.state()
            .calls
            .iter()
            .filter(|(own, _)| own == method)
            .map(|(_, body)| body.clone())
            .collect()
    }

    pub fn texts(&self) -> Vec<String> {
        self.calls("sendMessage")
            .iter()
            .map(|body| body["text"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn message(&self, user: i64, fields: Value) -> Value {
        let serial = self.state().next();
        let mut message = json!({"message_id": serial, "date": chrono::Utc::now().timestamp(),
            "chat": {"id": user, "type": "private"}, "from": {"id": user, "first_name": "Mei"}});
        message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        json!({"update_id": serial, "message": message})
    }

    pub fn text(&self, user: i64, text: &str) -> Value {
        self.message(user, json!({ "text": text }))
    }

    pub fn press(&self, user: i64, data: &str) -> Value {
        let Value::Object(mut update) = self.text(user, "…") else { unreachable!() };
        let message = update.remove("message").unwrap();
        let press = json!({"id": message["message_id"].to_string(), "from": message["from"], "message": message, "data": data});
        json!({"update_id": update["update_id"], "callback_query": press})
    }

    /// Returns it as a message would describe it.
    pub fn file(&self, bytes: Vec<u8>) -> Value {
        let mut state = self.state();
        let id = format!("file_{}", state.next());
        let described =
            json!({"file_id": id, "file_size": bytes.len(), "width": 800, "height": 600});
        state.files.insert(id, bytes);
        described
    }
}

pub async fn post(server: &Server, secret: &str, update: &Value) -> u16 {
    let request = client().post(format!("{}/webhook/telegram", server.url));
    let request = request.header("X-Telegram-Bot-Api-Secret-Token", secret).json(update);
    request.send().await.unwrap().status().as_u16()
}

impl Drop for FakeTelegram {
    fn drop(&mut self) {
        assert!(
            std::thread::panicking() || self.state().violations.is_empty(),
            "Telegram was sent invalid requests"
        );
    }
}

impl State {
    fn next(&mut self) -> i64 {
        self.serial += 1;
        self.serial
    }

    fn answer(&mut self, request: &Request) -> Response {
        if let Some(id) = request.target.strip_prefix(&format!("/file/bot{TOKEN}/files/")) {
            return Response::text(200, "application/octet-stream", self.files[id].clone());
        }
        let Some(method) = request.target.strip_prefix(&format!("/bot{TOKEN}/")) else {
            return error(401);
        };
        let body = request.json();
        let result = match method {
            "sendMessage" if !is_sendable(&body) => {
                self.violations.push(body.to_string());
                return error(400);
            }
            "sendMessage" if !self.faults.is_empty() => {
                return Some(self.faults.remove(0))
                    .filter(|status| *status > 0)
                    .map_or(Response::Drop, error);
            }
            "sendMessage" => {
                self.deliveries.push(Delivery {
                    at: chrono::Utc::now(),
                    user: body["chat_id"].to_string(),
                    texts: vec![body["text"].as_str().unwrap().to_owned()],
                    ..Delivery::default()
                });
                json!({"message_id": self.next(), "chat": {"id": body["chat_id"]}})
            }
            "getUpdates" if !self.webhook.is_empty() => return error(409),
            "getUpdates" => {
                self.updates
                    .retain(|update| update["update_id"].as_i64() >= body["offset"].as_i64());
                json!(self.updates)
            }
            "getFile" => match body["file_id"].as_str().filter(|id| self.files.contains_key(*id)) {
                Some(id) => json!({ "file_path": format!("files/{id}") }),
                None => return error(400),
            },
            "getMe" => json!({"id": 4242, "is_bot": true, "username": "mishu_bot"}),
            "getWebhookInfo" => json!({ "url": self.webhook }),
            "setWebhook" | "deleteWebhook" => {
                body["url"].as_str().unwrap_or_default().clone_into(&mut self.webhook);
                json!(true)
            }
            "setMyCommands"
                if !body["commands"].as_array().is_some_and(|it| it.iter().all(is_command)) =>
            {
                return error(400);
            }
            "setMyCommands" | "sendChatAction" | "answerCallbackQuery" => json!(true),
            _ => return error(404),
        };
        self.calls.push((method.to_owned(), body));
        Response::json(200, json!({"ok": true, "result": result}))
    }
}

pub fn buttons(message: &Value) -> impl Iterator<Item = &Value> {
    let rows = message["reply_markup"]["inline_keyboard"].as_array().into_iter().flatten();
    rows.flat_map(|row| row.as_array().unwrap())
}

fn is_sendable(body: &Value) -> bool {
    let fits = |button: &Value| {
        button["url"].is_string()
            || button["callback_data"].as_str().is_some_and(|it| (1..=64).contains(&it.len()))
    };
    let units = body["text"].as_str().map_or(0, |text| text.encode_utf16().count());
    let is_inside = |entity: &Value| {
        let end = entity["offset"].as_u64().zip(entity["length"].as_u64()).map(|(at, n)| at + n);
        end.is_some_and(|end| end <= units as u64)
    };
    body["chat_id"].is_i64()
        && (1..=4096).contains(&units)
        && buttons(body).all(fits)
        && body["entities"].as_array().into_iter().flatten().all(is_inside)
}

fn is_command(entry: &Value) -> bool {
    let (name, about) =
        (entry["command"].as_str().unwrap(), entry["description"].as_str().unwrap());
    let is_plain =
        name.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == b'_');
    is_plain && (1..=32).contains(&name.len()) && (1..=256).contains(&about.chars().count())
}

fn error(status: u16) -> Response {
    let parameters = if status == 429 { json!({"retry_after": 1}) } else { json!({}) };
    Response::json(
        status,
        json!({"ok": false, "error_code": status, "description": TOKEN, "parameters": parameters}),
    )
}
