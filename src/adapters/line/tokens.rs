//! The bearer token: the configured one, or a stateless one that is minted when needed.

use std::time::{Duration, Instant};

use reqwest::Client;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use tokio::sync::Mutex;

use super::{LineCredentials, LineSettings};
use crate::{
    adapters::web_client,
    ports::{BoxError, channel::SendError},
};

/// Covers the wait for another caller's attempt too, so that callers do not time out in a row.
const MINT_TIMEOUT: Duration = Duration::from_secs(10);
/// A token is retired this long before it expires, so that it cannot expire on the way.
const MARGIN: Duration = Duration::from_secs(60);
const BODY_LIMIT: usize = 64 * 1024;
pub const WRONG_CREDENTIALS: &str = "check LINE_CHANNEL_ID and LINE_CHANNEL_SECRET";

pub struct AccessTokens {
    client: Client,
    settings: LineSettings,
    minted: Mutex<Option<Minted>>,
}

struct Minted {
    token: SecretString,
    at: Instant,
    good_for: Duration,
}

#[derive(Deserialize)]
struct Grant {
    access_token: String,
    expires_in: u64,
}

impl AccessTokens {
    pub fn new(client: Client, settings: &LineSettings) -> Self {
        Self { client, settings: settings.clone(), minted: Mutex::new(None) }
    }

    pub async fn current(&self) -> Result<SecretString, SendError> {
        match &self.settings.credentials {
            LineCredentials::AccessToken(token) => Ok(token.clone()),
            LineCredentials::ChannelId(id) => self.stateless(id, None).await,
        }
    }

    /// Another token than the one that LINE has just refused, if there is a way to get one.
    pub async fn renew(&self, refused: &SecretString) -> Result<Option<SecretString>, SendError> {
        match &self.settings.credentials {
            LineCredentials::AccessToken(_) => Ok(None),
            LineCredentials::ChannelId(id) => self.stateless(id, Some(refused)).await.map(Some),
        }
    }

    async fn stateless(
        &self,
        channel_id: &str,
        refused: Option<&SecretString>,
    ) -> Result<SecretString, SendError> {
        let refused = refused.map(ExposeSecret::expose_secret);
        let cached_or_new = async {
            // The lock is held while minting, so that parallel sends share one new token.
            let mut minted = self.minted.lock().await;
            let usable = minted.take().filter(|minted| {
                minted.at.elapsed() < minted.good_for
                    && refused != Some(minted.token.expose_secret())
            });
            let usable = match usable {
                Some(usable) => usable,
                None => self.mint(channel_id).await?,
            };
            Ok(minted.insert(usable).token.clone())
        };
        let token = tokio::time::timeout(MINT_TIMEOUT, cached_or_new).await;
        // However minting fails, the message itself has not left.
        token.unwrap_or_else(|_| Err("timed out".into())).map_err(|cause: BoxError| {
            let cause = format!("could not get an access token from LINE: {cause}").into();
            SendError::Unavailable { retry_after: None, cause }
        })
    }

    async fn mint(&self, channel_id: &str) -> Result<Minted, BoxError> {
        let at = Instant::now();
        let request = self.client.post(format!("{}/oauth2/v3/token", self.settings.base_url));
        let request = request.form(&[
            ("grant_type", "client_credentials"),
            ("client_id", channel_id),
            ("client_secret", self.settings.channel_secret.expose_secret()),
        ]);
        let response = request.send().await.map_err(web_client::describe)?;
        match response.status().as_u16() {
            200 => {}
            400 | 401 => return Err(WRONG_CREDENTIALS.into()),
            status => return Err(format!("it answered {status}").into()),
        }
        let body = web_client::read_body(response, BODY_LIMIT).await?;
        // The parser's own error could quote the token.
        let grant: Grant = serde_json::from_slice(&body).map_err(|_| "its answer holds none")?;
        let good_for = Duration::from_secs(grant.expires_in).saturating_sub(MARGIN);
        Ok(Minted { token: grant.access_token.into(), at, good_for })
    }
}
