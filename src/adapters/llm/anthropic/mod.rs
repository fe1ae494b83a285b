//! The Messages API, as spoken by Anthropic, llama.cpp and gateways to them.

mod block;
mod dialect;
mod message;
mod request;
#[cfg(test)]
mod tests;

use async_trait::async_trait;
use secrecy::ExposeSecret;

pub use self::request::file_block;
use self::{dialect::Dialect, message::Message};
use super::{
    EngineSettings,
    api_error::ApiError,
    failure::Failure,
    learned::Learned,
    model::{Model, Response},
    transcript::Transcript,
    transport::{self, Fault},
};

pub struct Anthropic {
    client: reqwest::Client,
    settings: EngineSettings,
    dialect: Learned<Dialect>,
}

impl Anthropic {
    pub fn new(client: reqwest::Client, settings: EngineSettings) -> Self {
        Self { client, settings, dialect: Learned::new(Dialect::NEWEST) }
    }
}

#[async_trait]
impl Model for Anthropic {
    async fn respond(&self, transcript: &Transcript<'_>) -> Result<Response, Failure> {
        let EngineSettings { model, base_url, api_key, stall, .. } = &self.settings;
        let dialect = self.dialect.get();
        // The address of a local server is often copied from its OpenAI setting.
        let url = format!("{}/v1/messages", base_url.trim_end_matches("/v1"));
        let mut request = self.client.post(url).header("anthropic-version", dialect.version);
        if let Some(key) = api_key {
            request = request.header("x-api-key", key.expose_secret());
        }
        let request = request.json(&request::body(model, dialect, transcript));

        let error = match transport::exchange(request, transcript.stall(*stall), Message::default())
            .await
        {
            Ok(response) => return Ok(response),
            Err(Fault::Failed(failure)) => return Err(failure),
            Err(Fault::Rejected(rejection)) => ApiError::read(&rejection),
        };
        Err(match dialect.adapted_to(&error) {
            Some((parameter, adapted)) => self.dialect.correct(dialect, adapted, parameter),
            None => error.classify(),
        })
    }
}
