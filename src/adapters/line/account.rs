//! The channel's own settings at LINE: its name, its webhook address and its rich menu.

use reqwest::{Client, Method, RequestBuilder, header::CONTENT_TYPE};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{LineChannel, LineSettings, rich_menu, tokens::WRONG_CREDENTIALS};
use crate::{adapters::web_client, domain::text::language::Language};

const WEBHOOK: &str = "channel/webhook/endpoint";
/// Room for a list of a thousand rich menus.
const BODY_LIMIT: usize = 8 << 20;

pub struct LineAccount {
    pub channel: LineChannel,
    client: Client,
    settings: LineSettings,
}

/// LINE's own wording may echo a token, so only its status is kept.
#[derive(Debug, thiserror::Error)]
pub enum AccountError {
    #[error("LINE refused the credentials")]
    Credentials,
    #[error("LINE refused the request (HTTP {0})")]
    Refused(u16),
    #[error("LINE refused the address, as it does while the host has no DNS record")]
    UnknownHost,
    #[error("LINE gave no usable answer ({0})")]
    Unavailable(String),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Bot {
    pub display_name: String,
    pub basic_id: String,
    /// `chat` while people may answer by hand in the Official Account Manager, and otherwise `bot`.
    pub chat_mode: String,
}

#[derive(Deserialize)]
pub struct Webhook {
    pub endpoint: String,
    /// The console's "Use webhook" switch.
    pub active: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WebhookTest {
    pub success: bool,
    #[serde(default)]
    pub status_code: i64,
    #[serde(default)]
    pub reason: String,
    #[serde(default)]
    pub detail: String,
}

#[derive(Deserialize)]
struct Menus {
    richmenus: Vec<Menu>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Menu {
    rich_menu_id: String,
    #[serde(default)]
    name: String,
}

impl LineAccount {
    pub fn new(client: Client, settings: LineSettings) -> Self {
        Self { channel: LineChannel::new(client.clone(), &settings), client, settings }
    }

    pub async fn bot(&self) -> Result<Bot, AccountError> {
        self.call(|| self.request(Method::GET, "info")).await
    }

    pub async fn webhook(&self) -> Result<Option<Webhook>, AccountError> {
        match self.call(|| self.request(Method::GET, WEBHOOK)).await {
            Err(AccountError::Refused(404)) => Ok(None),
            found => found.map(Some),
        }
    }

    pub async fn set_webhook(&self, endpoint: &str) -> Result<(), AccountError> {
        let body = json!({ "endpoint": endpoint });
        match self.order(|| self.request(Method::PUT, WEBHOOK).json(&body)).await {
            Err(AccountError::Refused(400)) => Err(AccountError::UnknownHost),
            outcome => outcome,
        }
    }

    /// Has LINE send a signed webhook that holds no events.
    pub async fn test_webhook(&self) -> Result<WebhookTest, AccountError> {
        self.call(|| self.request(Method::POST, "channel/webhook/test").json(&json!({}))).await
    }

    /// Finishes whatever an earlier run began, and leaves one menu of ours, as the default.
    pub async fn install_menu(&self, language: Language) -> Result<(), AccountError> {
        let Menus { richmenus } = self.call(|| self.request(Method::GET, "richmenu/list")).await?;
        let name = rich_menu::name(language);
        let earlier = richmenus.iter().find(|menu| menu.name == name);
        let id = match earlier {
            Some(menu) => menu.rich_menu_id.clone(),
            None => {
                let menu = rich_menu::object(language);
                let create = || self.request(Method::POST, "richmenu").json(&menu);
                self.call::<Menu>(create).await?.rich_menu_id
            }
        };
        let path = format!("user/all/richmenu/{id}");
        let show = || self.request(Method::POST, &path).header("content-length", 0);
        // An image cannot be replaced, and a menu without one cannot be shown.
        if earlier.is_none() || self.order(show).await.is_err() {
            let url = format!("{}/v2/bot/richmenu/{id}/content", self.settings.data_url);
            let image = rich_menu::image(language);
            self.order(|| self.client.post(&url).header(CONTENT_TYPE, "image/png").body(image))
                .await?;
            self.order(show).await?;
        }
        for menu in &richmenus {
            if rich_menu::is_ours(&menu.name) && menu.rich_menu_id != id {
                let path = format!("richmenu/{}", menu.rich_menu_id);
                self.order(|| self.request(Method::DELETE, &path)).await?;
            }
        }
        Ok(())
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}/v2/bot/{path}", self.settings.base_url))
    }

    async fn order(&self, request: impl Fn() -> RequestBuilder) -> Result<(), AccountError> {
        self.call::<Value>(request).await.map(drop)
    }

    async fn call<T: DeserializeOwned>(
        &self,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<T, AccountError> {
        let response = match self.channel.authorized(request).await.map_err(|it| it.to_string()) {
            Ok(response) => response,
            Err(cause) if cause.ends_with(WRONG_CREDENTIALS) => {
                return Err(AccountError::Credentials);
            }
            Err(cause) => return Err(AccountError::Unavailable(cause)),
        };
        match response.status().as_u16() {
            200..300 => {}
            401 => return Err(AccountError::Credentials),
            status @ (429 | 500..) => {
                return Err(AccountError::Unavailable(format!("HTTP {status}")));
            }
            status => return Err(AccountError::Refused(status)),
        }
        let body = web_client::read_body(response, BODY_LIMIT).await.unwrap_or_default();
        serde_json::from_value(serde_json::from_slice(&body).unwrap_or_default())
            .map_err(|_| AccountError::Unavailable("not the JSON of its API".into()))
    }
}
