//! Gemini's own API, `generateContent`.

mod candidate;
pub mod errors;
mod request;
#[cfg(test)]
mod tests;

use async_trait::async_trait;
use reqwest::header::HeaderValue;
use secrecy::ExposeSecret;
use url::Url;

use self::candidate::Candidate;
pub use self::request::UNSIGNED;
use super::{
    EngineSettings,
    failure::{Class, Failure},
    learned::Learned,
    model::{Model, Response},
    transcript::Transcript,
    transport::{self, Fault},
};

pub struct Gemini {
    client: reqwest::Client,
    settings: EngineSettings,
    takes_thinking_level: Learned<bool>,
}

impl Gemini {
    pub fn new(client: reqwest::Client, settings: EngineSettings) -> Self {
        let is_old = ["gemini-1", "gemini-2", "gemma"].iter().any(|it| settings.model.contains(it));
        Self { client, settings, takes_thinking_level: Learned::new(!is_old) }
    }
}

#[async_trait]
impl Model for Gemini {
    async fn respond(&self, transcript: &Transcript<'_>) -> Result<Response, Failure> {
        let EngineSettings { model, base_url, api_key, stall, .. } = &self.settings;
        let url = endpoint(base_url, model)
            .ok_or_else(|| Failure::new(Class::UnknownModel, "the base URL takes no path"))?;
        let thinks_little = self.takes_thinking_level.get();
        let mut request = self.client.post(url).json(&request::body(transcript, thinks_little));
        // The key could also go in the URL, where every proxy would log it.
        if let Some(key) = api_key {
            let mut key = HeaderValue::from_str(key.expose_secret())
                .map_err(|_| Failure::new(Class::BadKey, "it holds a control character"))?;
            key.set_sensitive(true);
            request = request.header("x-goog-api-key", key);
        }
        let response =
            transport::exchange(request, transcript.stall(*stall), Candidate::default()).await;
        response.map_err(|fault| match fault {
            Fault::Rejected(rejection) if thinks_little && errors::blames_thinking(&rejection) => {
                self.takes_thinking_level.correct(true, false, "thinkingLevel")
            }
            fault => failure(fault),
        })
    }
}

fn failure(fault: Fault) -> Failure {
    match fault {
        Fault::Failed(failure) => failure,
        Fault::Rejected(rejection) => errors::classify(&rejection),
    }
}

/// The model's name stays inside one segment of the path, whatever it holds.
fn endpoint(base_url: &str, model: &str) -> Option<Url> {
    // Google's documentation often shows the address and the name with these attached.
    let mut url = Url::parse(base_url.trim_end_matches("/v1beta")).ok()?;
    let method = format!("{}:streamGenerateContent", model.trim_start_matches("models/"));
    url.path_segments_mut().ok()?.pop_if_empty().extend(["v1beta", "models", &method]);
    url.set_query(Some("alt=sse"));
    Some(url)
}
