//! The scripted model as OpenAI's Chat Completions.

use bytes::Bytes;
use futures_util::stream;
use serde_json::{Value, json};

use super::{
    http::{Request, Response},
    model::{API_KEY, Reply, Wire},
    process::Mishu,
};

pub struct OpenAi;

impl Wire for OpenAi {
    fn configure(&self, mishu: &mut Mishu, url: &str) {
        mishu.set("MISHU_MODEL", "openai").set("OPENAI_API_KEY", API_KEY);
        mishu.set("MISHU_OPENAI__BASE_URL", format!("{url}/v1"));
    }

    fn check(&self, request: &Request) -> Result<(), (u16, String)> {
        if request.method != "POST" || request.target != "/v1/chat/completions" {
            return Err((404, format!("no route for {} {}", request.method, request.target)));
        }
        if request.header("authorization") != Some(&format!("Bearer {API_KEY}")) {
            return Err((401, "wrong API key".to_owned()));
        }
        let body = request.json();
        require(request.header("content-type") == Some("application/json"), "not JSON")
            .and_then(|()| check_parameters(&body))
            .and_then(|()| check_tools(&body))
            .and_then(|()| check_messages(&body))
            .map_err(|fault| (400, fault))
    }

    fn reply(&self, request: &Request, reply: &Reply, serial: usize) -> Response {
        let mut deltas = vec![json!({"role": "assistant", "content": null, "refusal": null})];
        deltas.extend(fragments(&reply.text).into_iter().map(|text| json!({"content": text})));
        for (index, (name, arguments)) in reply.calls.iter().enumerate() {
            deltas.push(json!({"tool_calls": [{
                "index": index, "id": format!("call_{serial}_{index}"), "type": "function",
                "function": {"name": name, "arguments": ""},
            }]}));
            deltas.extend(fragments(&arguments.to_string()).into_iter().map(
                |text| json!({"tool_calls": [{"index": index, "function": {"arguments": text}}]}),
            ));
        }
        let chunk = |delta, finish: Option<&str>| {
            let choice = json!({"index": 0, "delta": delta, "finish_reason": finish});
            json!({"object": "chat.completion.chunk", "choices": [choice]})
        };
        let mut chunks: Vec<_> = deltas.into_iter().map(|delta| chunk(delta, None)).collect();
        let finish = if reply.calls.is_empty() { "stop" } else { "tool_calls" };
        chunks.push(chunk(json!({}), Some(finish)));
        if request.json()["stream_options"]["include_usage"] == true {
            chunks.push(json!({"choices": [], "usage": {
                "prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 60},
                "completion_tokens": 10,
            }}));
        }
        let events = chunks.into_iter().map(|chunk| chunk.to_string()).chain(["[DONE]".into()]);
        let events = events.map(|data| Ok(Bytes::from(format!("data: {data}\n\n"))));
        Response::events(stream::iter(events))
    }

    fn error(&self, status: u16, message: &str) -> Response {
        let (kind, code) = match status {
            401 => ("invalid_request_error", Some("invalid_api_key")),
            429 => ("requests", Some("rate_limit_exceeded")),
            500.. => ("server_error", None),
            _ => ("invalid_request_error", None),
        };
        let error = json!({"message": message, "type": kind, "param": null, "code": code});
        Response::json(status, json!({"error": error}))
    }
}

fn check_parameters(body: &Value) -> Result<(), String> {
    for name in ["temperature", "top_p", "top_k", "max_tokens"] {
        require(body.get(name).is_none(), &format!("unsupported parameter {name}"))?;
    }
    require(body["stream"] == true, "this fake only streams")?;
    let model = body["model"].as_str().ok_or("no model")?;
    let reasons = model.starts_with("gpt-6") && body["reasoning_effort"] != "none";
    require(!reasons || body.get("tools").is_none(), "tools need a reasoning_effort of none")
}

fn check_tools(body: &Value) -> Result<(), String> {
    let Some(tools) = body.get("tools") else {
        return require(body.get("tool_choice").is_none(), "tool_choice without tools");
    };
    let choice = body.get("tool_choice");
    require(choice.is_none_or(|it| it == "auto" || it == "none"), "a forced tool choice")?;
    for tool in tools.as_array().filter(|tools| !tools.is_empty()).ok_or("empty tools")? {
        let name = tool["function"]["name"].as_str().unwrap_or_default();
        let plain = name.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
        require(plain && (1..=64).contains(&name.len()), "a bad tool name")?;
        require(tool["type"] == "function", "a tool that is no function")?;
        require(tool["function"]["parameters"]["type"] == "object", "a schema that is no object")?;
    }
    Ok(())
}

fn check_messages(body: &Value) -> Result<(), String> {
    let messages = body["messages"].as_array().ok_or("no messages")?;
    let mut unanswered = Vec::new();
    for message in messages {
        let role = message["role"].as_str().unwrap_or_default();
        require(["system", "user", "assistant", "tool"].contains(&role), "an unknown role")?;
        if role == "tool" {
            let paired = unanswered.pop() == Some(&message["tool_call_id"]);
            require(paired, "a result that does not answer the next call")?;
        } else {
            require(unanswered.is_empty(), "a call without a result")?;
        }
        let Some(calls) = message.get("tool_calls") else {
            require(message["content"].is_string(), "a message without content")?;
            continue;
        };
        for call in calls.as_array().filter(|it| !it.is_empty()).ok_or("no calls")?.iter().rev() {
            let whole = call["id"].is_string() && call["function"]["arguments"].is_string();
            require(whole && call["type"] == "function", "a malformed call")?;
            require(!unanswered.contains(&&call["id"]), "two calls with one id")?;
            unanswered.push(&call["id"]);
        }
    }
    require(unanswered.is_empty(), "a call without a result")?;
    require(messages.last().ok_or("no messages")?["role"] != "assistant", "a trailing assistant")
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

/// Text arrives a few characters at a time.
fn fragments(text: &str) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(16).map(String::from_iter).collect()
}
