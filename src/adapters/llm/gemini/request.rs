//! The body of a request.

use serde_json::{Map, Value, json};

use crate::{
    adapters::llm::{
        json::Lenient,
        model::Call,
        transcript::{Entry, ToolUse, Transcript},
    },
    domain::chat::media::File,
    ports::tool::{ToolDefinition, ToolResult},
};

/// What Gemini accepts in place of a signature.
pub const UNSIGNED: &str = "skip_thought_signature_validator";

/// Left to itself a model thinks at length, which costs seconds and counts against the output.
/// `LOW` is the one level that all offer, from Gemini 3 on.
pub fn body(transcript: &Transcript<'_>, thinks_little: bool) -> Value {
    let has_tools = !transcript.tools.is_empty();
    let mut body = Map::new();
    let mut set = |name: &str, value: Value| body.insert(name.to_owned(), value);

    if !transcript.system.is_empty() {
        set("systemInstruction", json!({"parts": [{"text": transcript.system}]}));
    }
    if has_tools {
        let declarations: Vec<_> = transcript.tools.iter().map(declaration).collect();
        set("tools", json!([{"functionDeclarations": declarations}]));
    }
    set("contents", contents(transcript).into());
    if has_tools && transcript.tool_use == ToolUse::Forbidden {
        set("toolConfig", json!({"functionCallingConfig": {"mode": "NONE"}}));
    }
    let tokens = transcript.output_tokens;
    set(
        "generationConfig",
        match thinks_little {
            true => json!({"maxOutputTokens": tokens, "thinkingConfig": {"thinkingLevel": "LOW"}}),
            false => json!({"maxOutputTokens": tokens}),
        },
    );
    body.into()
}

/// The other field, `parameters`, takes only a subset of OpenAPI.
fn declaration(ToolDefinition { name, description, parameters, .. }: &ToolDefinition) -> Value {
    json!({"name": name, "description": description, "parametersJsonSchema": parameters})
}

fn contents(transcript: &Transcript<'_>) -> Vec<Value> {
    let mut contents = Vec::new();
    for group in transcript.groups() {
        if let [Entry::Round { raw, results }] = group {
            contents.push(if transcript.echoes_thinking { raw.clone() } else { unsigned(raw) });
            // Gemini counts these parts against the calls, so an instruction never joins them.
            let parts: Vec<_> = results.iter().map(function_response).collect();
            contents.push(json!({"role": "user", "parts": parts}));
        } else {
            let paragraphs: Vec<_> = group.iter().flat_map(Entry::paragraphs).collect();
            let mut parts: Vec<_> = group.iter().flat_map(Entry::files).map(inline_data).collect();
            parts.push(json!({"text": paragraphs.join("\n\n")}));
            contents.push(json!({"role": "user", "parts": parts}));
        }
    }
    contents
}

fn inline_data(file: &File) -> Value {
    // Gemini's list of audio types has this name for it, and lacks the registered one.
    let media_type = file.format.media_type().replace("audio/mp4", "audio/m4a");
    json!({"inlineData": {"mimeType": media_type, "data": file.base64()}})
}

fn function_response((call, result): &(Call, ToolResult)) -> Value {
    let outcome = if result.is_error { "error" } else { "output" };
    let mut response = Map::new();
    // A model that gives its calls no id refuses one.
    if !call.id.is_empty() {
        response.insert("id".into(), call.id.as_str().into());
    }
    response.insert("name".into(), call.name.as_str().into());
    response.insert("response".into(), json!({outcome: result.content}));
    json!({"functionResponse": response})
}

/// A model turn without its thinking. Its first call must still carry something as a signature.
fn unsigned(turn: &Value) -> Value {
    let parts = turn.field("parts").items().iter();
    let said = parts.filter(|part| part.field("thought") != true && part.field("text") != "");
    let mut parts: Vec<_> = said.filter_map(Value::as_object).cloned().collect();
    parts.iter_mut().for_each(|part| drop(part.shift_remove("thoughtSignature")));
    parts.retain(|part| !part.is_empty());
    if let Some(call) = parts.iter_mut().find(|part| part.contains_key("functionCall")) {
        call.insert("thoughtSignature".into(), UNSIGNED.into());
    }
    json!({"role": "model", "parts": parts})
}
