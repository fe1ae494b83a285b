//! Calls to the Bot API. The token is part of every address, and Telegram's own messages may quote
//! the chat, so no error leaves here with either.

use std::time::Duration;

use reqwest::Client;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::TelegramSettings;
use crate::{
    adapters::web_client,
    domain::{chat::wording::say, text::language::Language},
    ports::channel::{DownloadError, SendError},
};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// A hundred updates, each with a message that it quotes.
const MAX_ANSWER_BYTES: usize = 8 << 20;
const LONGEST_WAIT_SECONDS: u64 = 3600;
/// An edit is left out: taken as a message, it would make a second record.
pub(super) const UPDATE_KINDS: [&str; 3] = ["message", "callback_query", "my_chat_member"];

const COMMANDS: [(&str, &str); 5] = [
    ("today", "command.today"),
    ("tasks", "command.tasks"),
    ("report", "command.report"),
    ("undo", "command.undo"),
    ("help", "command.help"),
];

pub struct Telegram {
    client: Client,
    pub(super) settings: TelegramSettings,
    username: OnceCell<String>,
}

impl Telegram {
    pub fn new(client: Client, settings: TelegramSettings) -> Self {
        Self { client, settings, username: OnceCell::new() }
    }

    /// The public part of the token.
    pub(super) fn bot_id(&self) -> &str {
        self.settings.token.expose_secret().split_once(':').map_or("", |(id, _)| id)
    }

    /// Without the `@`. Asked for once.
    pub async fn username(&self) -> Result<&str, SendError> {
        let ask = async || {
            let bot = self.call("getMe", json!({})).await?;
            Ok(bot.get("username").and_then(Value::as_str).unwrap_or_default().to_owned())
        };
        self.username.get_or_try_init(ask).await.map(String::as_str)
    }

    /// Empty if none is set.
    pub async fn webhook_address(&self) -> Result<String, SendError> {
        let info = self.call("getWebhookInfo", json!({})).await?;
        Ok(info.get("url").and_then(Value::as_str).unwrap_or_default().to_owned())
    }

    /// `None` switches to polling. Updates that are waiting are kept either way.
    pub async fn set_webhook(&self, url: Option<&str>) -> Result<(), SendError> {
        let request = match url.zip(self.settings.webhook_secret.as_ref()) {
            Some((url, secret)) => self.call(
                "setWebhook",
                json!({"url": url, "secret_token": secret.expose_secret(), "allowed_updates": UPDATE_KINDS}),
            ),
            None => self.call("deleteWebhook", json!({})),
        };
        request.await.map(drop)
    }

    /// Fills the menu beside the input box. Telegram picks the language by the user's own setting.
    pub async fn set_commands(&self) -> Result<(), SendError> {
        for (language, code) in
            [(Language::English, ""), (Language::Chinese, "zh"), (Language::Japanese, "ja")]
        {
            let command =
                |(name, key)| json!({"command": name, "description": say!(language, key)});
            let commands = COMMANDS.map(command);
            self.call("setMyCommands", json!({"commands": commands, "language_code": code}))
                .await?;
        }
        Ok(())
    }

    pub(super) async fn call(&self, method: &str, body: Value) -> Result<Value, SendError> {
        self.call_within(REQUEST_TIMEOUT, method, body).await
    }

    pub(super) async fn call_within(
        &self,
        limit: Duration,
        method: &str,
        body: Value,
    ) -> Result<Value, SendError> {
        let request = self.client.post(self.url("bot", method)).json(&body).timeout(limit);
        let response = request.send().await.map_err(web_client::unanswered)?;
        let status = response.status().as_u16();
        let body = web_client::read_body(response, MAX_ANSWER_BYTES).await.unwrap_or_default();
        let mut answer: Value = serde_json::from_slice(&body).unwrap_or_default();
        let cause = |hint: &str| format!("Telegram answered {status}; {hint}").into();
        let seconds = answer.pointer("/parameters/retry_after").and_then(Value::as_u64);
        let retry_after =
            seconds.map(|seconds| Duration::from_secs(seconds.min(LONGEST_WAIT_SECONDS)));
        let unavailable = |hint| SendError::Unavailable { retry_after, cause: cause(hint) };
        Err(match status {
            200 => return Ok(answer.get_mut("result").map(Value::take).unwrap_or_default()),
            400 | 413 => SendError::Rejected(cause("the request is not valid")),
            403 => SendError::Blocked,
            401 | 404 => unavailable("check TELEGRAM_BOT_TOKEN"),
            409 => unavailable(
                "another program polls this bot, or a webhook is set, which `mishu setup` removes",
            ),
            504 => SendError::Unknown(cause("it took too long")),
            _ => unavailable("it is busy or having trouble"),
        })
    }

    pub(super) async fn file(&self, file_id: &str) -> Result<Vec<u8>, DownloadError> {
        let file =
            self.call("getFile", json!({"file_id": file_id})).await.map_err(
                |error| match error {
                    SendError::Rejected(_) => DownloadError::Gone,
                    other => DownloadError::Failed(other.into()),
                },
            )?;
        let is_plain = |path: &&str| {
            !path.contains("..")
                && path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte))
        };
        let path = file
            .get("file_path")
            .and_then(Value::as_str)
            .filter(is_plain)
            .ok_or(DownloadError::Gone)?;
        let response = self.client.get(self.url("file/bot", path)).send().await;
        web_client::read_file(
            response.map_err(|error| DownloadError::Failed(web_client::describe(error).into()))?,
        )
        .await
    }

    fn url(&self, area: &str, path: &str) -> String {
        format!("{}/{area}{}/{path}", self.settings.base_url, self.settings.token.expose_secret())
    }
}
