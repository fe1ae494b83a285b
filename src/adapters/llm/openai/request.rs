//! The body of a request.

use serde_json::{Map, Value, json};

use super::dialect::{Dialect, Reasoning};
use crate::{
    adapters::llm::{
        gemini::UNSIGNED,
        toolbox::result_as_text,
        transcript::{Entry, ToolUse, Transcript},
    },
    domain::chat::media::{File, Sense},
    ports::tool::ToolDefinition,
};

/// The model, the tools and the system prompt come first, so that every request starts with the
/// same bytes.
pub fn body(model: &str, dialect: Dialect, transcript: &Transcript<'_>) -> Value {
    let forbidden = transcript.tool_use == ToolUse::Forbidden;
    let shows_tools = !transcript.tools.is_empty() && (!forbidden || dialect.obeys_tool_choice);
    let mut body = Map::new();
    let mut set = |name: &str, value: Value| body.insert(name.to_owned(), value);

    set("model", model.into());
    if shows_tools {
        set("tools", transcript.tools.iter().map(tool).collect());
    }
    set("messages", messages(dialect, transcript).into());
    if shows_tools && forbidden {
        set("tool_choice", "none".into());
    }
    if let Some(cap) = dialect.output_caps.first() {
        set(cap, transcript.output_tokens.into());
    }
    if dialect.reasoning == Reasoning::Off {
        set("reasoning_effort", "none".into());
    }
    if dialect.sends_store {
        set("store", false.into());
    }
    set("stream", true.into());
    if dialect.sends_stream_options {
        set("stream_options", json!({"include_usage": true}));
    }
    body.into()
}

fn tool(ToolDefinition { name, description, parameters, .. }: &ToolDefinition) -> Value {
    let function = json!({"name": name, "description": description, "parameters": parameters});
    json!({"type": "function", "function": function})
}

fn messages(dialect: Dialect, transcript: &Transcript<'_>) -> Vec<Value> {
    // OpenAI's own breakpoint follows the last message, so no other turn would find that prefix.
    let system = match dialect.marks_cache {
        true => {
            json!([{"type": "text", "text": transcript.system, "prompt_cache_breakpoint": {"mode": "explicit"}}])
        }
        false => transcript.system.into(),
    };
    let mut messages = vec![json!({"role": "system", "content": system})];
    for group in transcript.groups() {
        if let [Entry::Round { raw, results }] = group {
            messages.push(assistant(raw, dialect, transcript));
            messages.extend(results.iter().map(|(call, result)| {
                json!({"role": "tool", "tool_call_id": call.id, "content": result_as_text(result)})
            }));
        } else {
            let paragraphs: Vec<_> = group.iter().flat_map(Entry::paragraphs).collect();
            let text = paragraphs.join("\n\n");
            let mut parts: Vec<_> = group.iter().flat_map(Entry::files).map(file_part).collect();
            // Some servers take only a string.
            let content = if parts.is_empty() {
                text.into()
            } else {
                parts.push(json!({"type": "text", "text": text}));
                Value::from(parts)
            };
            messages.push(json!({"role": "user", "content": content}));
        }
    }
    messages
}

fn file_part(file: &File) -> Value {
    let data = format!("data:{};base64,{}", file.format.media_type(), file.base64());
    match file.format.sense() {
        Some(Sense::Pdf) => {
            json!({"type": "file", "file": {"filename": "document.pdf", "file_data": data}})
        }
        _ => json!({"type": "image_url", "image_url": {"url": data}}),
    }
}

/// The message as it came, unless the server has shown that it would refuse that.
fn assistant(raw: &Value, dialect: Dialect, transcript: &Transcript<'_>) -> Value {
    let mut message = raw.as_object().cloned().unwrap_or_default();
    // Groq writes this field, and refuses it.
    message.shift_remove("channel");
    if dialect.pads_reasoning && message.get("reasoning_content").is_none_or(|it| it == "") {
        message.insert("reasoning_content".to_owned(), " ".into());
    }
    if !transcript.echoes_thinking {
        // `reasoning_content` stays: it has no signature, and DeepSeek requires it.
        let signed = ["reasoning", "reasoning_details", "thinking_blocks"];
        message.retain(|name, _| !signed.contains(&name.as_str()));
        let calls = message.get_mut("tool_calls").and_then(Value::as_array_mut);
        let path = "/extra_content/google/thought_signature";
        for signature in calls.into_iter().flatten().filter_map(|call| call.pointer_mut(path)) {
            *signature = UNSIGNED.into();
        }
    }
    message.into()
}
