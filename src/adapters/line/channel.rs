//! Speaks through LINE: one attempt a call, with the outcome named.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::{Client, RequestBuilder, Response, StatusCode};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{LineSettings, failure, groups, messages, tokens::AccessTokens};
use crate::{
    adapters::web_client,
    domain::chat::{
        delivery::Quota,
        event::{Chat, ReplyToken},
        outgoing::{Outgoing, SendLimits},
    },
    ports::{
        BoxError,
        channel::{ChannelPort, DownloadError, SendError, SentIds},
    },
};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// The longest that LINE allows. The animation ends by itself at our next message.
const LOADING_SECONDS: u8 = 60;

pub struct LineChannel {
    pub(super) client: Client,
    base_url: String,
    pub(super) data_url: String,
    tokens: AccessTokens,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Call {
    Reply,
    /// Only a push has a retry key: LINE refuses one anywhere else.
    Push {
        retry_key: Uuid,
    },
    Loading,
}

impl Call {
    /// Another body needs another retry key, and the same one on every attempt.
    fn with_another_body(self) -> Self {
        match self {
            Self::Push { retry_key } => {
                Self::Push { retry_key: Uuid::from_u128(retry_key.as_u128() ^ 1) }
            }
            other => other,
        }
    }
}

impl LineChannel {
    pub fn new(client: Client, settings: &LineSettings) -> Self {
        let tokens = AccessTokens::new(client.clone(), settings);
        Self {
            client,
            base_url: settings.base_url.clone(),
            data_url: settings.data_url.clone(),
            tokens,
        }
    }

    /// The `@…` by which people add the bot.
    pub async fn basic_id(&self) -> Result<String, BoxError> {
        let info = self.read("info").await?;
        Ok(info
            .get("basicId")
            .and_then(Value::as_str)
            .ok_or("LINE's answer has no basicId")?
            .into())
    }

    /// A rejection has delivered nothing, so the words of a Flex message go again as plain text.
    async fn send(
        &self,
        call: Call,
        (field, address): (&str, &str),
        outgoing: &[Outgoing],
    ) -> Result<SentIds, SendError> {
        let body = |messages: &[Value]| json!({ field: address, "messages": messages });
        let (rich, plain) = (messages::render(outgoing), messages::render_plain(outgoing));
        match self.call(call, body(&rich)).await {
            Err(SendError::Rejected(error)) if plain != rich => {
                tracing::warn!(%error, "a Flex message was rejected, and goes as plain text");
                self.call(call.with_another_body(), body(&plain)).await
            }
            outcome => outcome,
        }
    }

    async fn call(&self, call: Call, body: Value) -> Result<SentIds, SendError> {
        let path = match call {
            Call::Reply => "message/reply",
            Call::Push { .. } => "message/push",
            Call::Loading => "chat/loading/start",
        };
        let request = || {
            let request = self.client.post(self.url(path)).json(&body);
            match call {
                Call::Push { retry_key } => {
                    request.header("x-line-retry-key", retry_key.hyphenated().to_string())
                }
                _ => request,
            }
        };
        failure::outcome(call, self.authorized(request).await?).await
    }

    pub(super) async fn read(&self, path: &str) -> Result<Value, BoxError> {
        let response = self.authorized(|| self.client.get(self.url(path))).await?;
        if !response.status().is_success() {
            return Err(format!("LINE answered {}", response.status().as_u16()).into());
        }
        web_client::read_json(response).await
    }

    pub(super) async fn authorized(
        &self,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<Response, SendError> {
        self.authorized_within(REQUEST_TIMEOUT, request).await
    }

    pub(super) async fn authorized_within(
        &self,
        limit: Duration,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<Response, SendError> {
        let send = |token: &str| request().bearer_auth(token).timeout(limit).send();
        let token = self.tokens.current().await?;
        let response = send(token.expose_secret()).await.map_err(web_client::unanswered)?;
        // A 401 has delivered nothing, so going again with a new token is still one attempt.
        if response.status() == StatusCode::UNAUTHORIZED
            && let Some(renewed) = self.tokens.renew(&token).await?
        {
            return send(renewed.expose_secret()).await.map_err(web_client::unanswered);
        }
        Ok(response)
    }

    fn url(&self, path: &str) -> String {
        format!("{}/v2/bot/{path}", self.base_url)
    }
}

#[async_trait]
impl ChannelPort for LineChannel {
    fn limits(&self) -> SendLimits {
        messages::LIMITS
    }

    async fn reply(&self, token: &ReplyToken, outgoing: &[Outgoing]) -> Result<SentIds, SendError> {
        self.send(Call::Reply, ("replyToken", token.expose()), outgoing).await
    }

    async fn push(
        &self,
        chat: &Chat,
        retry_key: Uuid,
        outgoing: &[Outgoing],
    ) -> Result<SentIds, SendError> {
        self.send(Call::Push { retry_key }, ("to", &chat.id), outgoing).await
    }

    fn knows_repeats(&self) -> bool {
        true
    }

    /// LINE counts recipients, not bubbles, and a private chat has one.
    async fn push_cost(&self, chat: &Chat) -> u64 {
        let members = self.ask_group(chat, "members/count").await;
        members.and_then(|members| members.get("count")?.as_u64()).unwrap_or(1)
    }

    async fn quota(&self) -> Result<Quota, BoxError> {
        let number = |body: &Value, name: &str| {
            body.get(name).and_then(Value::as_u64).ok_or(format!("LINE's answer has no {name}"))
        };
        let plan = self.read("message/quota").await?;
        if plan.get("type").is_some_and(|kind| kind == "none") {
            return Ok(Quota::Unlimited);
        }
        let limit = number(&plan, "value")?;
        let used = number(&self.read("message/quota/consumption").await?, "totalUsage")?;
        Ok(Quota::Limited { limit, used })
    }

    async fn show_typing(&self, chat: &Chat) -> Result<(), SendError> {
        if groups::kind(chat).is_some() {
            return Ok(());
        }
        let body = json!({ "chatId": chat.id, "loadingSeconds": LOADING_SECONDS });
        self.call(Call::Loading, body).await.map(drop)
    }

    fn typing_lasts(&self) -> Duration {
        Duration::from_secs(LOADING_SECONDS.into())
    }

    async fn download(&self, handle: &str) -> Result<Vec<u8>, DownloadError> {
        self.content(handle).await
    }

    async fn member_name(&self, group: &Chat, id: &str) -> Option<String> {
        let path = groups::fits_a_path(id).then(|| format!("member/{id}"))?;
        Some(self.ask_group(group, &path).await?.get("displayName")?.as_str()?.to_owned())
    }
}
