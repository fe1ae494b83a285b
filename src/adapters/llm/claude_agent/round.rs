//! One response of the model, put together from what the CLI passes on of it.

use serde_json::Value;

use super::{mcp::ToolServer, text};
use crate::adapters::llm::{
    failure::{Class, Failure},
    model::{Call, Response, Stop},
    transport::{MAX_BYTES, MAX_CALLS},
};

#[derive(Default)]
pub struct Round {
    /// The CLI's code for an API error, which it tells ahead of its result.
    pub error: String,
    response: Response,
    stop_reason: String,
    bytes: usize,
}

impl Round {
    pub fn add_event(&mut self, line: &Value) {
        let usage = match text(line, "/event/type") {
            "message_start" => {
                *self = Self::default();
                line.pointer("/event/message/usage")
            }
            "message_delta" => {
                text(line, "/event/delta/stop_reason").clone_into(&mut self.stop_reason);
                line.pointer("/event/usage")
            }
            _ => return,
        };
        let count = |name| usage.and_then(|it| it.get(name)?.as_u64()).unwrap_or_default();
        let input = count("input_tokens").saturating_add(count("cache_creation_input_tokens"));
        // The counts are running totals, and an event may leave any of them out.
        let tokens = &mut self.response.tokens;
        tokens.input = tokens.input.max(input);
        tokens.cached = tokens.cached.max(count("cache_read_input_tokens"));
        tokens.output = tokens.output.max(count("output_tokens"));
    }

    pub fn add_blocks(&mut self, line: &Value, tools: &ToolServer) -> Result<(), Failure> {
        if let Some(error) = line.get("error").and_then(Value::as_str) {
            // Its text is the CLI's wording of the error, and no answer.
            error.clone_into(&mut self.error);
            return Ok(());
        }
        let blocks = line.pointer("/message/content").and_then(Value::as_array);
        for block in blocks.into_iter().flatten() {
            self.bytes += block.to_string().len();
            match text(block, "/type") {
                "text" => self.response.text.push_str(text(block, "/text")),
                "tool_use" => self.response.calls.push(call(block, tools)),
                _ => {}
            }
        }
        if self.bytes > MAX_BYTES {
            Err(Failure::new(Class::TooLarge, format!("over {MAX_BYTES} bytes")))
        } else if self.response.calls.len() > MAX_CALLS {
            Err(Failure::new(Class::TooManyCalls, format!("over {MAX_CALLS}")))
        } else {
            Ok(())
        }
    }

    pub fn finish(self) -> Result<Response, Failure> {
        let stop = match self.stop_reason.as_str() {
            "end_turn" | "tool_use" | "stop_sequence" => Stop::Complete,
            "refusal" => Stop::Refused,
            "model_context_window_exceeded" => {
                return Err(Failure::new(Class::ContextOverflow, self.stop_reason));
            }
            "" => return Err(Failure::new(Class::Unavailable, "the stream broke off")),
            _ => Stop::Cut,
        };
        Ok(Response { stop, text: self.response.text.trim().to_owned(), ..self.response })
    }
}

/// The CLI itself tells the model that a call with a wrong name or broken JSON has failed. Such a
/// call must not be repaired and run behind the model's back, so it goes on without a name.
fn call(block: &Value, tools: &ToolServer) -> Call {
    let input =
        block.get("input").filter(|it| it.is_object() && it.get("__unparsedToolInput").is_none());
    let name = input.and(tools.own_name(text(block, "/name")));
    Call {
        id: text(block, "/id").to_owned(),
        name: name.unwrap_or_default().to_owned(),
        arguments: input.map(Value::to_string).unwrap_or_default(),
    }
}
