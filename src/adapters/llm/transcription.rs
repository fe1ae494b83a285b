//! Speech to text, at OpenAI's endpoint and its likes, or by asking Gemini.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::multipart::{self, Form};
use secrecy::ExposeSecret;
use serde_json::Value;

use super::{
    EngineKind, EngineSettings,
    failure::{Class, Failure},
    gemini::Gemini,
    model::{Model, Stop},
    transcript::{Entry, Transcript},
};
use crate::{
    adapters::web_client::{describe, read_body},
    domain::{chat::media::File, text::language::Language},
    ports::{BoxError, llm::Part, transcription::TranscriptionPort},
};

const REQUEST: &str = include_str!("../../../prompts/transcribe.md");
const MAX_ANSWER_BYTES: usize = 4 << 20;
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

pub struct Transcriber {
    pub client: reqwest::Client,
    /// Of Gemini, or else of an OpenAI-compatible server.
    pub settings: EngineSettings,
}

#[async_trait]
impl TranscriptionPort for Transcriber {
    async fn transcribe(&self, sound: &File, likely: Language) -> Result<String, BoxError> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let outcome = match self.settings.kind {
                EngineKind::Gemini => self.ask_gemini(sound).await,
                _ => self.upload(sound, likely).await,
            };
            let may_pass = |failure: &Failure| {
                matches!(failure.class, Class::RateLimited | Class::Unavailable | Class::Adapted)
            };
            match pauses.next().filter(|_| outcome.as_ref().is_err_and(may_pass)) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return Ok(outcome?),
            }
        }
    }
}

impl Transcriber {
    async fn ask_gemini(&self, sound: &File) -> Result<String, Failure> {
        let parts = vec![Part::File(sound.clone()), Part::Text(REQUEST.to_owned())];
        let mut transcript = Transcript::new("", &[], vec![Entry::User(parts)]);
        transcript.output_tokens *= 4;
        let response =
            Gemini::new(self.client.clone(), self.settings.clone()).respond(&transcript).await?;
        match response.stop {
            Stop::Complete => Ok(response.text),
            _ => Err(Failure::new(Class::Refused, "the transcript was cut off or refused")),
        }
    }

    /// No language is named, since people switch. A sample sets the script for Chinese.
    async fn upload(&self, sound: &File, likely: Language) -> Result<String, Failure> {
        let EngineSettings { model, base_url, api_key, .. } = &self.settings;
        let unavailable = |error| Failure::new(Class::Unavailable, describe(error));
        let file = multipart::Part::bytes(sound.bytes.to_vec())
            .file_name(format!("voice.{}", sound.format.extension()))
            .mime_str(sound.format.media_type())
            .map_err(unavailable)?;
        let mut form = Form::new().text("model", model.clone()).text("response_format", "json");
        if likely == Language::Chinese {
            form = form.text("prompt", "以下是台灣的繁體中文。");
        }
        let mut request = self.client.post(format!("{base_url}/audio/transcriptions"));
        if let Some(key) = api_key {
            request = request.bearer_auth(key.expose_secret());
        }
        let response =
            request.multipart(form.part("file", file)).send().await.map_err(unavailable)?;
        let status = response.status().as_u16();
        let body = read_body(response, MAX_ANSWER_BYTES).await.unwrap_or_default();
        let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
        let text = answer.get("text").and_then(Value::as_str).filter(|_| status == 200);
        text.map(str::to_owned)
            .ok_or_else(|| Failure::new(Class::of_status(status), format!("HTTP {status}")))
    }
}
