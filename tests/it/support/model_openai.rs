//! The scripted model as OpenAI's Chat Completions.

use serde_json::{Value, json};

use super::{
    http::{Request, Response},
    model::{
        API_KEY, Finish, Reply, Seen, Trouble, Wire, as_text, fragments, items, require, streams,
    },
    process::Mishu,
};

pub struct OpenAi;

impl Wire for OpenAi {
    fn engine(&self) -> &'static str {
        "openai"
    }

    fn configure(&self, mishu: &mut Mishu, url: &str) {
        mishu.set("MISHU_MODEL", self.engine()).set("OPENAI_API_KEY", API_KEY);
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

    fn read(&self, body: &Value) -> Seen {
        let said_by = |role: &str| -> Vec<String> {
            let messages = items(&body["messages"]).iter().filter(|it| it["role"] == role);
            messages.map(|message| as_text(&message["content"])).collect()
        };
        Seen {
            prefix: format!("{}{}", body["tools"], body["messages"][0]),
            words: said_by("user").join("\n"),
            results: said_by("tool"),
            forbids_tools: body["tool_choice"] == "none",
            output_cap: body["max_completion_tokens"].as_u64().unwrap_or_default(),
        }
    }

    fn reply(&self, request: &Request, reply: &Reply, serial: usize) -> Response {
        let mut deltas = vec![json!({"role": "assistant", "content": null, "refusal": null})];
        deltas.extend(fragments(&reply.text).into_iter().map(|text| json!({"content": text})));
        for (index, (name, arguments)) in reply.calls.iter().enumerate() {
            deltas.push(json!({"tool_calls": [{
                "index": index, "id": format!("call_{serial}_{index}"), "type": "function",
                "function": {"name": name, "arguments": ""},
            }]}));
            deltas.extend(fragments(&as_text(arguments)).into_iter().map(
                |text| json!({"tool_calls": [{"index": index, "function": {"arguments": text}}]}),
            ));
        }
        let chunk = |delta, finish: Option<&str>| {
            let choice = json!({"index": 0, "delta": delta, "finish_reason": finish});
            json!({"object": "chat.completion.chunk", "choices": [choice]})
        };
        let mut chunks: Vec<_> = deltas.into_iter().map(|delta| chunk(delta, None)).collect();
        let event = |chunk: Value| format!("data: {chunk}\n\n");
        let finish = match reply.finish {
            Finish::Complete if reply.calls.is_empty() => "stop",
            Finish::Complete => "tool_calls",
            Finish::Cut => "length",
            Finish::Refused => "content_filter",
            Finish::Broken | Finish::Overloaded => {
                let error =
                    json!({"error": {"type": "server_error", "code": "server_is_overloaded"}});
                chunks.extend((reply.finish == Finish::Overloaded).then_some(error));
                return streams(chunks.into_iter().map(event).collect());
            }
        };
        chunks.push(chunk(json!({}), Some(finish)));
        if request.json()["stream_options"]["include_usage"] == true {
            chunks.push(json!({"choices": [], "usage": {
                "prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 60},
                "completion_tokens": 10,
            }}));
        }
        streams(chunks.into_iter().map(event).chain(["data: [DONE]\n\n".into()]).collect())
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

    fn trouble(&self, trouble: Trouble) -> Response {
        let coded = |status, code| Response::json(status, json!({"error": {"code": code}}));
        match trouble {
            Trouble::RateLimit(wait) => self
                .error(429, "Rate limit reached.")
                .with_header("retry-after-ms", &wait.as_millis().to_string()),
            Trouble::NoCredit => coded(429, "insufficient_quota"),
            Trouble::BadKey => self.error(401, "Incorrect API key provided."),
            Trouble::ContextOverflow => coded(400, "context_length_exceeded"),
            Trouble::BadSignature => panic!("this endpoint has no signatures"),
        }
    }

    fn ping(&self) -> &'static str {
        ": ping\n\ndata: {\"choices\":[{\"delta\":{}}]}\n\n"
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
        // Groq's refusal.
        require(message.get("channel").is_none(), "property 'channel' is unsupported")?;
        if role == "tool" {
            let paired = unanswered.pop() == Some(&message["tool_call_id"]);
            require(paired, "a result that does not answer the next call")?;
        } else {
            require(unanswered.is_empty(), "a call without a result")?;
        }
        let Some(calls) = message.get("tool_calls") else {
            let parts = items(&message["content"]);
            require(
                message["content"].is_string() || !parts.is_empty(),
                "a message without content",
            )?;
            parts.iter().try_for_each(check_part)?;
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

fn check_part(part: &Value) -> Result<(), String> {
    let starts = |value: &Value, start| value.as_str().is_some_and(|it| it.starts_with(start));
    let is_sound = match part["type"].as_str() {
        Some("text") => part["text"].is_string(),
        Some("image_url") => starts(&part["image_url"]["url"], "data:image/"),
        Some("file") => {
            part["file"]["filename"].is_string()
                && starts(&part["file"]["file_data"], "data:application/pdf;base64,")
        }
        _ => false,
    };
    require(is_sound, "a part that is not taken")
}
