//! Folds a stream of chunks, or one whole completion, into the assistant's message.

use serde_json::{Map, Value};

use super::calls::Calls;
use crate::{
    adapters::llm::{
        failure::{Class, Failure},
        gemini,
        json::Lenient,
        model::{Response, Stop, without_thinking},
        transport::{Fault, Fold, Progress, Rejection},
    },
    domain::chat::turn::Tokens,
};

/// The fields that arrive in pieces. Any other is kept as it last came.
const TEXT_FIELDS: [&str; 4] = ["content", "refusal", "reasoning", "reasoning_content"];
const NORMAL_STOPS: [&str; 7] =
    ["stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence"];

#[derive(Default)]
pub struct Completion {
    message: Map<String, Value>,
    calls: Calls,
    finish_reason: Option<String>,
    tokens: Tokens,
}

impl Fold for Completion {
    fn event(&mut self, data: &str) -> Result<Progress, Fault> {
        let data = data.trim();
        if data == "[DONE]" {
            self.finish_reason.get_or_insert_with(|| "stop".to_owned());
            return Ok(Progress::Closed);
        }
        let chunk: Value = match serde_json::from_str(data) {
            Ok(chunk) => chunk,
            // Skipping a damaged chunk could leave arguments that parse and are wrong.
            Err(_) if data.starts_with('{') && !self.is_complete() => {
                return Err(Failure::new(Class::Unavailable, "an event was not JSON").into());
            }
            Err(_) => return Ok(Progress::KeepAlive),
        };
        let choice = chunk.pointer("/choices/0").unwrap_or(&Value::Null);
        if let Some(reason) = bad_output(choice) {
            return Err(Failure::new(Class::MalformedCall, reason).into());
        }
        let reason = choice.get("finish_reason").and_then(Value::as_str).map(str::to_lowercase);
        let error = [&chunk, choice].into_iter().find_map(|it| filled(it, "error"));
        if error.is_some() || reason.as_deref() == Some("error") {
            let body = error.cloned().unwrap_or_default();
            return Err(Fault::Rejected(Rejection::new(200, body)));
        }

        if let Some(usage) = filled(&chunk, "usage") {
            self.tokens = tokens(usage);
        }
        self.finish_reason = reason.filter(|it| !it.is_empty()).or(self.finish_reason.take());
        if let Some(delta) = choice.get("delta").and_then(Value::as_object) {
            return Ok(self.merge(delta, Calls::merge));
        }
        if let Some(message) = choice.get("message").and_then(Value::as_object) {
            self.message.clear();
            self.calls = Calls::default();
            self.finish_reason.get_or_insert_with(|| "stop".to_owned());
            return Ok(self.merge(message, Calls::push));
        }
        Ok(Progress::KeepAlive)
    }

    fn call_count(&self) -> usize {
        self.calls.count()
    }

    fn is_complete(&self) -> bool {
        self.finish_reason.is_some()
    }

    fn into_response(self) -> Response {
        let Self { mut message, calls, finish_reason, tokens } = self;
        let (raw_calls, calls) = calls.finish();
        let text_of = |name| message.get(name).map(plain_text).unwrap_or_default();
        let (content, refusal) = (text_of("content"), text_of("refusal"));
        let stop = match finish_reason.as_deref().unwrap_or_default() {
            reason if reason == "content_filter" || !refusal.is_empty() => Stop::Refused,
            "length" | "max_tokens" | "model_length" => Stop::Cut,
            // Servers label a round of calls in many ways, but text needs a reason that we know.
            reason if NORMAL_STOPS.contains(&reason) || !calls.is_empty() => Stop::Complete,
            _ => Stop::Cut,
        };
        let text = if stop == Stop::Refused { &refusal } else { without_thinking(&content) };

        message.insert("role".to_owned(), "assistant".into());
        message.entry("content").or_insert(Value::Null);
        if !raw_calls.is_empty() {
            message.insert("tool_calls".to_owned(), raw_calls.into());
        }
        Response { raw: message.into(), text: text.to_owned(), calls, stop, tokens }
    }
}

impl Completion {
    fn merge(&mut self, fields: &Map<String, Value>, add: fn(&mut Calls, &Value)) -> Progress {
        let mut progress = Progress::KeepAlive;
        for (name, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            let items = value.as_array().map(Vec::as_slice).unwrap_or_default();
            let known = TEXT_FIELDS.contains(&name.as_str());
            match (name.as_str(), self.message.get_mut(name), value) {
                ("tool_calls", ..) => items.iter().for_each(|call| add(&mut self.calls, call)),
                (_, Some(Value::String(text)), _) if known => text.push_str(&plain_text(value)),
                (_, Some(Value::Array(all)), Value::String(text)) if known => {
                    append_block(all, &serde_json::json!({"type": "text", "text": text}));
                }
                (_, Some(Value::Array(all)), _) => {
                    items.iter().for_each(|it| append_block(all, it))
                }
                _ => drop(self.message.insert(name.clone(), value.clone())),
            }
            if !items.is_empty() || (known && value != "" && value.is_string()) {
                progress = Progress::Content;
            }
        }
        progress
    }
}

/// OpenRouter streams each of its `reasoning_details` in pieces, with the signature last, and wants
/// the block back whole.
fn append_block(blocks: &mut Vec<Value>, piece: &Value) {
    let continued = blocks.last_mut().and_then(Value::as_object_mut).filter(|last| {
        let same = |name| last.get(name) == piece.get(name);
        same("type") && same("index") && piece.get("data").is_none()
    });
    let (Some(block), Some(piece)) = (continued, piece.as_object()) else {
        return blocks.push(piece.clone());
    };
    for (name, value) in piece.iter().filter(|(_, value)| !value.is_null() && *value != "") {
        match (name.as_str(), block.get_mut(name), value) {
            ("text" | "summary", Some(Value::String(text)), Value::String(more)) => *text += more,
            _ => drop(block.insert(name.clone(), value.clone())),
        }
    }
}

/// Gemini's reason for a call that it threw away. Gateways give it beside a normal stop, or after
/// a prefix of their own.
fn bad_output(choice: &Value) -> Option<String> {
    let reasons = ["finish_reason", "native_finish_reason"].map(|name| choice.field(name).text());
    let mut words = reasons.iter().flat_map(|it| it.split([':', ' '])).map(str::to_uppercase);
    words.find(|word| gemini::errors::is_bad_output(word))
}

fn filled<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    object.get(name).filter(|value| !value.is_null())
}

/// Content is a string, or a list of typed parts.
fn plain_text(content: &Value) -> String {
    let Value::Array(parts) = content else {
        return content.as_str().unwrap_or_default().to_owned();
    };
    let texts = parts.iter().filter(|part| part.get("type").is_none_or(|kind| kind == "text"));
    texts.filter_map(|part| part.get("text")?.as_str()).collect()
}

fn tokens(usage: &Value) -> Tokens {
    let count = |path| usage.pointer(path).and_then(Value::as_u64).unwrap_or_default();
    let cached = count("/prompt_tokens_details/cached_tokens");
    let input = count("/prompt_tokens").saturating_sub(cached);
    Tokens { input, cached, output: count("/completion_tokens") }
}
