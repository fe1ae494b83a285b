//! The Messages API, as spoken by Anthropic, llama.cpp and gateways to them.

mod block;
mod dialect;
mod message;
mod request;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use secrecy::ExposeSecret;

use self::{dialect::Dialect, message::Message};
use super::{
    EngineSettings,
    api_error::ApiError,
    failure::{Class, Failure},
    model::{Model, Response},
    transcript::Transcript,
    transport::{self, Fault},
};

pub struct Anthropic {
    client: reqwest::Client,
    settings: EngineSettings,
    /// The newest at first, corrected by the server's refusals for as long as the process lives.
    dialect: Mutex<Dialect>,
}

impl Anthropic {
    pub fn new(client: reqwest::Client, settings: EngineSettings) -> Self {
        Self { client, settings, dialect: Mutex::new(Dialect::NEWEST) }
    }

    fn dialect(&self) -> MutexGuard<'_, Dialect> {
        self.dialect.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[async_trait]
impl Model for Anthropic {
    async fn respond(&self, transcript: &Transcript<'_>) -> Result<Response, Failure> {
        let EngineSettings { model, base_url, api_key, stall, .. } = &self.settings;
        let dialect = *self.dialect();
        // The address of a local server is often copied from its OpenAI setting.
        let url = format!("{}/v1/messages", base_url.trim_end_matches("/v1"));
        let mut request = self.client.post(url).header("anthropic-version", dialect.version);
        if let Some(key) = api_key {
            request = request.header("x-api-key", key.expose_secret());
        }
        let request = request.json(&request::body(model, dialect, transcript));

        let error = match transport::exchange(request, *stall, Message::default()).await {
            Ok(response) => return Ok(response),
            Err(Fault::Failed(failure)) => return Err(failure),
            Err(Fault::Rejected(rejection)) => ApiError::read(&rejection),
        };
        let Some((parameter, adapted)) = dialect.adapted_to(&error) else {
            return Err(error.classify());
        };
        // A turn in another chat may have learned more in the meantime.
        let mut known = self.dialect();
        if *known == dialect {
            *known = adapted;
        }
        Err(Failure::new(Class::Adapted, parameter))
    }
}
