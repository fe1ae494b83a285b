//! Chat Completions, as spoken by OpenAI, OpenRouter, Ollama, llama.cpp and gateways to them.

mod calls;
mod completion;
mod dialect;
mod request;
#[cfg(test)]
mod tests;
mod truncation;

use async_trait::async_trait;
use secrecy::ExposeSecret;

use self::{completion::Completion, dialect::Dialect};
use super::{
    EngineSettings,
    api_error::ApiError,
    failure::Failure,
    gemini,
    learned::Learned,
    model::{Model, Response},
    transcript::Transcript,
    transport::{self, Fault},
};

pub struct OpenAi {
    client: reqwest::Client,
    settings: EngineSettings,
    dialect: Learned<Dialect>,
}

impl OpenAi {
    pub fn new(client: reqwest::Client, settings: EngineSettings) -> Self {
        let dialect = Learned::new(Dialect::guess(&settings.base_url, &settings.model));
        Self { client, settings, dialect }
    }
}

#[async_trait]
impl Model for OpenAi {
    async fn respond(&self, transcript: &Transcript<'_>) -> Result<Response, Failure> {
        let EngineSettings { model, base_url, api_key, stall, .. } = &self.settings;
        let dialect = self.dialect.get();
        let mut request = self.client.post(format!("{base_url}/chat/completions"));
        if let Some(key) = api_key {
            request = request.bearer_auth(key.expose_secret());
        }
        let body = request::body(model, dialect, transcript);
        let request = request.json(&body);

        let rejection =
            match transport::exchange(request, transcript.stall(*stall), Completion::default())
                .await
            {
                Ok(response) if dialect.may_cut_prompts => {
                    return truncation::check(&body, response.tokens).map(|()| response);
                }
                Ok(response) => return Ok(response),
                Err(Fault::Failed(failure)) => return Err(failure),
                Err(Fault::Rejected(rejection)) => rejection,
            };
        let error = ApiError::read(&rejection);
        Err(match dialect.adapted_to(&error) {
            Some((parameter, adapted)) => self.dialect.correct(dialect, adapted, parameter),
            None if gemini::errors::is_googles(&rejection) => gemini::errors::classify(&rejection),
            None => error.classify(),
        })
    }
}
