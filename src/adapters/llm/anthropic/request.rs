//! The body of a request.

use serde_json::{Map, Value, json};

use super::dialect::{Caching, Dialect};
use crate::{
    adapters::llm::{
        json::Lenient,
        model::Call,
        transcript::{Entry, ToolUse, Transcript},
    },
    domain::chat::media::{File, Sense},
    ports::tool::{ToolDefinition, ToolResult},
};

/// The model, the tools and the system prompt come first, so that every request starts with the
/// same bytes.
pub fn body(model: &str, dialect: Dialect, transcript: &Transcript<'_>) -> Value {
    let cache_marker = || json!({"type": "ephemeral"});
    let mut body = Map::new();
    let mut set = |name: &str, value: Value| body.insert(name.to_owned(), value);

    set("model", model.into());
    if !transcript.tools.is_empty() {
        set("tools", transcript.tools.iter().map(tool).collect());
    }
    if let Some(mut system) = text_block(transcript.system) {
        if dialect.caching != Caching::Off {
            system.insert("cache_control".to_owned(), cache_marker());
        }
        set("system", json!([system]));
    }
    set("messages", messages(transcript).into());
    if !transcript.tools.is_empty() && transcript.tool_use == ToolUse::Forbidden {
        set("tool_choice", json!({"type": "none"}));
    }
    set("max_tokens", transcript.output_tokens.into());
    if dialect.sends_effort {
        // The default thinks for longer than a chat can wait.
        set("output_config", json!({"effort": "low"}));
    }
    if dialect.caching == Caching::Everything {
        set("cache_control", cache_marker());
    }
    set("stream", true.into());
    body.into()
}

fn tool(ToolDefinition { name, description, parameters, .. }: &ToolDefinition) -> Value {
    json!({"name": name, "description": description, "input_schema": parameters})
}

/// Each round is an assistant message, and opens a user message with its results. The text that
/// follows joins that message.
fn messages(transcript: &Transcript<'_>) -> Vec<Value> {
    let mut messages = Vec::new();
    let mut push = |role: &str, content: Vec<Value>| {
        if !content.is_empty() {
            messages.push(json!({"role": role, "content": content}));
        }
    };
    for group in transcript.entries.chunk_by(|_, next| !matches!(next, Entry::Round { .. })) {
        let mut content = Vec::new();
        if let Some(Entry::Round { raw, results }) = group.first() {
            let blocks = raw.items().iter();
            let echoed = blocks.filter(|block| transcript.echoes_thinking || !is_thinking(block));
            push("assistant", echoed.cloned().collect());
            content.extend(results.iter().map(tool_result));
        }
        content.extend(group.iter().flat_map(Entry::files).map(file_block));
        let paragraphs: Vec<_> = group.iter().flat_map(Entry::paragraphs).collect();
        content.extend(text_block(&paragraphs.join("\n\n")).map(Value::from));
        push("user", content);
    }
    messages
}

pub fn file_block(file: &File) -> Value {
    let kind = if file.format.sense() == Some(Sense::Pdf) { "document" } else { "image" };
    let source =
        json!({"type": "base64", "media_type": file.format.media_type(), "data": file.base64()});
    json!({"type": kind, "source": source})
}

fn tool_result((call, ToolResult { content, is_error, .. }): &(Call, ToolResult)) -> Value {
    json!({"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": is_error})
}

/// A blank one would be refused.
fn text_block(text: &str) -> Option<Map<String, Value>> {
    let fields = [("type", "text"), ("text", text)].map(|(name, it)| (name.to_owned(), it.into()));
    (!text.trim().is_empty()).then(|| Map::from_iter(fields))
}

fn is_thinking(block: &Value) -> bool {
    matches!(block.field("type").text(), "thinking" | "redacted_thinking")
}
