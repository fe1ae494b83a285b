//! Folds a stream of responses, an array of them, or a single one into the model's turn.

use serde_json::{Value, json};

use super::errors::is_bad_output;
use crate::{
    adapters::llm::{
        failure::{Class, Failure},
        json::Lenient,
        model::{Call, Response, Stop},
        transport::{Fault, Fold, Progress, Rejection},
    },
    domain::chat::turn::Tokens,
};

const BLOCKED: [&str; 8] = [
    "SAFETY",
    "RECITATION",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "ESCALATION",
    "PUP_LIMITED_DISABLED",
    "MODEL_ARMOR",
];

#[derive(Default)]
pub struct Candidate {
    /// Never merged or dropped: a signature belongs to its part, even to one with no text.
    parts: Vec<Value>,
    calls: Vec<Call>,
    stop: Option<Stop>,
    tokens: Tokens,
}

impl Fold for Candidate {
    fn event(&mut self, data: &str) -> Result<Progress, Fault> {
        match serde_json::from_str(data) {
            Ok(Value::Array(chunks)) => {
                chunks.iter().try_fold(Progress::KeepAlive, |most, it| Ok(most.max(self.add(it)?)))
            }
            Ok(chunk) => self.add(&chunk),
            // Skipping a damaged chunk could lose one call of several.
            Err(_) if data.trim_start().starts_with(['{', '[']) && !self.is_complete() => {
                Err(Failure::new(Class::Unavailable, "an event was not JSON").into())
            }
            Err(_) => Ok(Progress::KeepAlive),
        }
    }

    fn call_count(&self) -> usize {
        self.calls.len()
    }

    fn is_complete(&self) -> bool {
        self.stop.is_some()
    }

    fn into_response(self) -> Response {
        let Self { parts, calls, stop, tokens } = self;
        let stop = stop.unwrap_or(Stop::Cut);
        // What came before a block is the very text that was blocked.
        let said =
            parts.iter().filter(|part| part.field("thought") != true && stop != Stop::Refused);
        let text: String = said.filter_map(|part| part.field("text").as_str()).collect();
        let raw = json!({"role": "model", "parts": parts});
        Response { raw, text: text.trim().to_owned(), calls, stop, tokens }
    }
}

impl Candidate {
    fn add(&mut self, chunk: &Value) -> Result<Progress, Fault> {
        if !chunk.field("error").is_null() {
            return Err(Fault::Rejected(Rejection::new(200, chunk.clone())));
        }
        if let Some(tokens) = tokens(chunk.field("usageMetadata")) {
            self.tokens = tokens;
        }
        if reason(chunk, "/promptFeedback/blockReason").is_some() {
            self.stop = Some(Stop::Refused);
        }
        if let Some(reason) = reason(chunk, "/candidates/0/finishReason") {
            let stop = stop(reason)?;
            // A later `STOP` does not make good an answer that was cut or blocked.
            self.stop = self.stop.filter(|it| *it != Stop::Complete).or(Some(stop));
        }

        let mut progress = Progress::KeepAlive;
        let parts = chunk.pointer("/candidates/0/content/parts").and_then(Value::as_array);
        for part in parts.into_iter().flatten().filter(|part| part.is_object()) {
            let call = call(part.field("functionCall"));
            if call.is_some() || !part.field("text").text().is_empty() {
                progress = Progress::Content;
            }
            self.calls.extend(call);
            self.parts.push(part.clone());
        }
        Ok(progress)
    }
}

fn reason<'a>(chunk: &'a Value, path: &str) -> Option<&'a str> {
    chunk.pointer(path)?.as_str().filter(|it| !it.is_empty() && !it.ends_with("_UNSPECIFIED"))
}

/// No reason means "calls": they end in `STOP`, as text does.
fn stop(reason: &str) -> Result<Stop, Failure> {
    match reason {
        "STOP" => Ok(Stop::Complete),
        _ if is_bad_output(reason) => Err(Failure::new(Class::MalformedCall, reason)),
        _ if BLOCKED.contains(&reason) || reason.starts_with("IMAGE_") => Ok(Stop::Refused),
        // `MAX_TOKENS`, and any reason after which we cannot know that the answer is whole.
        _ => Ok(Stop::Cut),
    }
}

fn call(call: &Value) -> Option<Call> {
    let text = |name: &str| call.field(name).text().to_owned();
    let arguments = call.field("args").to_string();
    call.is_object().then(|| Call { id: text("id"), name: text("name"), arguments })
}

/// Each chunk's counts are the totals so far, but some chunks have none.
fn tokens(usage: &Value) -> Option<Tokens> {
    let count = |name: &str| usage.field(name).as_u64().unwrap_or_default();
    let cached = count("cachedContentTokenCount");
    let fresh = count("promptTokenCount").saturating_sub(cached);
    let input = fresh.saturating_add(count("toolUsePromptTokenCount"));
    let output = count("candidatesTokenCount").saturating_add(count("thoughtsTokenCount"));
    Some(Tokens { input, cached, output }).filter(|tokens| *tokens != Tokens::default())
}
