//! Folds a stream of events, or one whole message, into the assistant's turn.

use serde_json::{Map, Value, json};

use super::block::Block;
use crate::{
    adapters::llm::{
        failure::{Class, Failure},
        json::Lenient,
        model::{Response, Stop, without_thinking},
        transport::{Fault, Fold, Progress, Rejection},
    },
    domain::chat::turn::Tokens,
};

#[derive(Default)]
pub struct Message {
    blocks: Vec<Block>,
    stop_reason: Option<String>,
    usage: Map<String, Value>,
}

impl Fold for Message {
    fn event(&mut self, data: &str) -> Result<Progress, Fault> {
        let event: Value = match serde_json::from_str(data) {
            Ok(event) => event,
            // Skipping a damaged event could leave arguments that parse and are wrong.
            Err(_) if data.trim_start().starts_with('{') && !self.is_complete() => {
                return Err(Failure::new(Class::Unavailable, "an event was not JSON").into());
            }
            Err(_) => return Ok(Progress::KeepAlive),
        };
        let at = |path| event.pointer(path).unwrap_or(&Value::Null);
        let index = at("/index").as_u64();
        match at("/type").text() {
            // llama.cpp gives an error no type of its own.
            kind if kind == "error" || !at("/error").is_null() => {
                return Err(Fault::Rejected(Rejection::new(200, event)));
            }
            "message_start" => *self = Self::opening(at("/message")),
            "content_block_start" => {
                self.blocks.push(Block::new(index, at("/content_block")));
                return Ok(Progress::Content);
            }
            "content_block_delta" => return self.extend(index, at("/delta")),
            "message_delta" => {
                self.count(at("/usage"));
                if let Some(reason) = at("/delta/stop_reason").as_str() {
                    self.stop(reason)?;
                }
            }
            "message_stop" => {
                self.stop_reason.get_or_insert_with(|| "end_turn".to_owned());
                return Ok(Progress::Closed);
            }
            "message" | "" if at("/content").is_array() => {
                *self = Self::opening(&event);
                self.stop(at("/stop_reason").as_str().unwrap_or("end_turn"))?;
                return Ok(Progress::Closed);
            }
            _ => {}
        }
        Ok(Progress::KeepAlive)
    }

    fn call_count(&self) -> usize {
        self.blocks.iter().filter(|block| block.is_call()).count()
    }

    fn is_complete(&self) -> bool {
        self.stop_reason.is_some()
    }

    fn into_response(self) -> Response {
        let stop = match self.stop_reason.as_deref().unwrap_or_default() {
            "end_turn" | "tool_use" | "stop_sequence" => Stop::Complete,
            // Calls must have their results before the turn can go on.
            "pause_turn" if self.call_count() > 0 => Stop::Complete,
            "pause_turn" => Stop::Paused,
            "refusal" => Stop::Refused,
            // A limit was reached, or the reason is one that we do not know.
            _ => Stop::Cut,
        };
        let text = if stop == Stop::Refused { String::new() } else { self.text() };
        let tokens = self.tokens();
        let (mut raw, mut calls) = (Vec::new(), Vec::new());
        for block in self.blocks {
            let (echoed, call) = block.finish(&calls);
            raw.extend(echoed);
            calls.extend(call);
        }
        Response { raw: raw.into(), text, calls, stop, tokens }
    }
}

impl Message {
    fn opening(message: &Value) -> Self {
        let content = message.field("content").items();
        let blocks = (0..).zip(content).map(|(index, it)| Block::new(Some(index), it)).collect();
        let mut opening = Self { blocks, ..Self::default() };
        opening.count(message.field("usage"));
        opening
    }

    fn extend(&mut self, index: Option<u64>, delta: &Value) -> Result<Progress, Fault> {
        if let Some(block) = self.blocks.iter_mut().rfind(|block| block.index == index) {
            return Ok(block.extend(delta));
        }
        // Text can do without its opening, but a call has lost its name with it.
        let Some(text) = delta.get("text") else {
            return Err(Failure::new(Class::Unavailable, "a delta of no known block").into());
        };
        self.blocks.push(Block::new(index, &json!({"type": "text", "text": text})));
        Ok(Progress::Content)
    }

    fn stop(&mut self, reason: &str) -> Result<(), Failure> {
        let has_only_words = self.call_count() == 0 && !self.text().is_empty();
        match reason {
            "schema_enforcement_failed" => Err(Failure::new(Class::MalformedCall, reason)),
            // Cut words can be shown. Anything else needs a smaller request, not a higher cap.
            "model_context_window_exceeded" if !has_only_words => {
                Err(Failure::new(Class::ContextOverflow, reason))
            }
            _ => {
                self.stop_reason = Some(reason.to_owned());
                Ok(())
            }
        }
    }

    /// Counts are running totals, and a later event may leave one out, or give it as null or zero.
    fn count(&mut self, usage: &Value) {
        let counts =
            usage.as_object().into_iter().flatten().filter(|(_, it)| it.as_u64() > Some(0));
        self.usage.extend(counts.map(|(name, count)| (name.clone(), count.clone())));
    }

    fn tokens(&self) -> Tokens {
        let count = |name| self.usage.get(name).and_then(Value::as_u64).unwrap_or_default();
        Tokens {
            input: count("input_tokens").saturating_add(count("cache_creation_input_tokens")),
            cached: count("cache_read_input_tokens"),
            output: count("output_tokens"),
        }
    }

    fn text(&self) -> String {
        without_thinking(&self.blocks.iter().filter_map(Block::text).collect::<String>()).to_owned()
    }
}
