//! Wake-up calls through Upstash QStash, which posts to `/tick` at the time that it is given.

use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use reqwest::{StatusCode, header::HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::{http::CALL_HEADER, web_client};
use crate::ports::{BoxError, wake::WakeUpPort};

const TIMEOUT: Duration = Duration::from_secs(10);
const BODY_LIMIT: usize = 64 * 1024;
const OTHER_REGION: &str = "QStash answered 404, as it does for a token of another region; set QSTASH_URL to the address in Upstash's console";

#[derive(Debug, Clone)]
pub struct QStashSettings {
    pub token: SecretString,
    /// Scheme and host, without a trailing slash.
    pub base_url: String,
    /// Our `/tick`, as seen from outside.
    pub tick_url: String,
}

pub struct QStash {
    pub client: reqwest::Client,
    pub settings: QStashSettings,
    pub admin_token: SecretString,
}

#[async_trait]
impl WakeUpPort for QStash {
    fn address(&self) -> &str {
        &self.settings.tick_url
    }

    /// Sends no deduplication id: QStash would take a call that is already spent for this one.
    async fn book(&self, at: DateTime<Utc>) -> Result<(), BoxError> {
        let QStashSettings { token, base_url, tick_url } = &self.settings;
        let mut admin =
            HeaderValue::try_from(format!("Bearer {}", self.admin_token.expose_secret()))?;
        admin.set_sensitive(true);
        let request = (self.client.post(format!("{base_url}/v2/publish/{tick_url}")))
            .bearer_auth(token.expose_secret())
            .header("Upstash-Not-Before", at.timestamp())
            .header("Upstash-Forward-Authorization", admin)
            .header(format!("Upstash-Forward-{CALL_HEADER}"), at.timestamp())
            .json(&serde_json::json!({}))
            .timeout(TIMEOUT);
        let response = request.send().await.map_err(web_client::describe)?;
        match response.status() {
            StatusCode::UNAUTHORIZED => return Err("QStash refused QSTASH_TOKEN".into()),
            StatusCode::NOT_FOUND => return Err(OTHER_REGION.into()),
            status if !status.is_success() => {
                return Err(format!("QStash answered {status}").into());
            }
            _ => {}
        }
        let body = web_client::read_body(response, BODY_LIMIT).await?;
        let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
        match answer.get("messageId") {
            Some(Value::String(_)) => Ok(()),
            _ => Err("the answer confirms no message; check MISHU_QSTASH__BASE_URL".into()),
        }
    }
}
