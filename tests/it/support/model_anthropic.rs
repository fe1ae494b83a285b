//! The scripted model as Anthropic's Messages API. Every reply opens with signed thinking.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use super::{
    http::{Request, Response},
    model::{
        API_KEY, Finish, Reply, Seen, Trouble, Wire, as_text, fragments, items, require, streams,
    },
    process::Mishu,
};

const BAD_SIGNATURE: &str = "messages.1.content.0: Invalid `signature` in `thinking` block";

pub struct Anthropic;

impl Wire for Anthropic {
    fn engine(&self) -> &'static str {
        "anthropic"
    }

    fn configure(&self, mishu: &mut Mishu, url: &str) {
        mishu.set("MISHU_MODEL", self.engine()).set("ANTHROPIC_API_KEY", API_KEY);
        mishu.set("MISHU_ANTHROPIC__BASE_URL", url);
    }

    fn check(&self, request: &Request) -> Result<(), (u16, String)> {
        if request.method != "POST" || request.target.split('?').next() != Some("/v1/messages") {
            return Err((404, format!("no route for {} {}", request.method, request.target)));
        }
        let bearer = request.header("authorization").and_then(|it| it.strip_prefix("Bearer "));
        if request.header("x-api-key").xor(bearer) != Some(API_KEY) {
            return Err((401, "invalid x-api-key".to_owned()));
        }
        let (body, version) = (request.json(), request.header("anthropic-version"));
        require(matches!(version, Some("2026-10-21" | "2023-06-01")), "no known API version")
            .and_then(|()| check_parameters(&body))
            .and_then(|()| check_messages(&body))
            .and_then(|()| check_thinking(&body))
            .map_err(|fault| (400, fault))
    }

    fn drops_thinking(&self, body: &Value) -> bool {
        let mut rounds = items(&body["messages"]).iter().filter(|it| it["role"] == "assistant");
        rounds.any(|round| !blocks(round).iter().any(is_thinking))
    }

    fn read(&self, body: &Value) -> Seen {
        let users = items(&body["messages"]).iter().filter(|message| message["role"] == "user");
        let blocks: Vec<_> = users.flat_map(blocks).collect();
        let texts = |field| blocks.iter().filter_map(move |block| block.get(field)).map(as_text);
        Seen {
            prefix: format!("{}{}", body["tools"], body["system"]),
            words: texts("text").collect::<Vec<_>>().join("\n"),
            results: texts("content").collect(),
            forbids_tools: body["tool_choice"]["type"] == "none",
            output_cap: body["max_tokens"].as_u64().unwrap_or_default(),
        }
    }

    fn reply(&self, request: &Request, reply: &Reply, serial: usize) -> Response {
        let body = request.json();
        let [signed, redacted] = thinking(&body, items(&body["messages"]));
        let deltas = |kind: &str, field: &str, text: &str| -> Vec<Value> {
            fragments(text).into_iter().map(|piece| json!({"type": kind, field: piece})).collect()
        };
        let signature = json!({"type": "signature_delta", "signature": signed["signature"]});
        let mut blocks = vec![
            (json!({"type": "thinking", "thinking": "", "signature": ""}), vec![signature]),
            (redacted, Vec::new()),
        ];
        if !reply.text.is_empty() {
            blocks.push((
                json!({"type": "text", "text": ""}),
                deltas("text_delta", "text", &reply.text),
            ));
        }
        for (index, (name, arguments)) in reply.calls.iter().enumerate() {
            let id = format!("toolu_{serial}_{index}");
            let call = json!({"type": "tool_use", "id": id, "name": name, "input": {}});
            blocks.push((call, deltas("input_json_delta", "partial_json", &as_text(arguments))));
        }

        let message = json!({
            "id": format!("msg_{serial}"), "type": "message", "role": "assistant",
            "model": body["model"], "content": [], "stop_reason": null, "stop_sequence": null,
            "usage": {
                "input_tokens": 15, "cache_creation_input_tokens": 25,
                "cache_read_input_tokens": 60, "output_tokens": 1,
            },
        });
        let mut events =
            vec![json!({"type": "message_start", "message": message}), json!({"type": "ping"})];
        for (index, (block, deltas)) in blocks.into_iter().enumerate() {
            events.push(
                json!({"type": "content_block_start", "index": index, "content_block": block}),
            );
            let event =
                |delta| json!({"type": "content_block_delta", "index": index, "delta": delta});
            events.extend(deltas.into_iter().map(event));
            events.push(json!({"type": "content_block_stop", "index": index}));
        }
        let stop = |reason: &str| {
            let delta = json!({"stop_reason": reason, "stop_sequence": null});
            vec![
                json!({"type": "message_delta", "delta": delta, "usage": {"output_tokens": 10}}),
                json!({"type": "message_stop"}),
            ]
        };
        events.extend(match reply.finish {
            Finish::Complete if reply.calls.is_empty() => stop("end_turn"),
            Finish::Complete => stop("tool_use"),
            Finish::Cut => stop("max_tokens"),
            Finish::Refused => stop("refusal"),
            Finish::Broken => Vec::new(),
            Finish::Overloaded => vec![error_body(529, "Overloaded")],
        });
        let frame =
            |event: &Value| format!("event: {}\ndata: {event}\n\n", as_text(&event["type"]));
        streams(events.iter().map(frame).collect())
    }

    fn error(&self, status: u16, message: &str) -> Response {
        Response::json(status, error_body(status, message))
    }

    fn trouble(&self, trouble: Trouble) -> Response {
        match trouble {
            Trouble::RateLimit(wait) => self
                .error(429, "Rate limited.")
                .with_header("retry-after", &wait.as_secs_f64().to_string()),
            Trouble::NoCredit => self.error(400, "Your credit balance is too low."),
            Trouble::BadKey => self.error(401, "invalid x-api-key"),
            Trouble::ContextOverflow => self.error(400, "prompt is too long: 1000001 tokens"),
            Trouble::BadSignature => self.error(400, BAD_SIGNATURE),
        }
    }

    fn ping(&self) -> &'static str {
        "event: ping\ndata: {\"type\": \"ping\"}\n\n"
    }
}

fn error_body(status: u16, message: &str) -> Value {
    let kind = match status {
        401 => "authentication_error",
        404 => "not_found_error",
        429 => "rate_limit_error",
        529 => "overloaded_error",
        500.. => "api_error",
        _ => "invalid_request_error",
    };
    json!({"type": "error", "error": {"type": kind, "message": message}})
}

fn check_parameters(body: &Value) -> Result<(), String> {
    for name in ["temperature", "top_p", "top_k"] {
        require(body.get(name).is_none(), &format!("unsupported parameter {name}"))?;
    }
    require(body["model"].is_string() && body["max_tokens"].is_u64(), "no model or max_tokens")?;
    require(body["stream"] == true, "this fake only streams")?;
    require(body["thinking"]["type"] != "enabled", "a thinking budget")?;
    require(body.to_string().matches(r#""cache_control":"#).count() <= 4, "over 4 cache markers")?;
    if let Some(choice) = body.get("tool_choice") {
        require(!items(&body["tools"]).is_empty(), "tool_choice without tools")?;
        require(choice["type"] == "auto" || choice["type"] == "none", "a forced tool choice")?;
    }
    for tool in items(&body["tools"]) {
        require(is_identifier(&tool["name"]), "a bad tool name")?;
        require(tool["input_schema"]["type"] == "object", "a schema that is no object")?;
    }
    items(&body["system"]).iter().try_for_each(check_block)
}

fn check_messages(body: &Value) -> Result<(), String> {
    let (messages, mut unanswered) = (items(&body["messages"]), Vec::new());
    for message in messages {
        let blocks = blocks(message);
        require(message["role"] == "user" || message["role"] == "assistant", "an unknown role")?;
        require(!blocks.is_empty(), "a message without content")?;
        blocks.iter().try_for_each(check_block)?;
        let ids = |kind: &str, field: &str| -> Vec<Value> {
            blocks.iter().filter(|it| it["type"] == kind).map(|it| it[field].clone()).collect()
        };
        require(
            ids("tool_result", "tool_use_id") == unanswered,
            "calls and results that do not pair",
        )?;
        let results_lead = blocks.is_sorted_by_key(|block| block["type"] != "tool_result");
        require(results_lead, "text before a tool result")?;
        unanswered = ids("tool_use", "id");
    }
    require(messages.last().ok_or("no messages")?["role"] == "user", "a prefill")
}

fn check_block(block: &Value) -> Result<(), String> {
    match block["type"].as_str().ok_or("a block without a type")? {
        "text" => {
            require(block["text"].as_str().is_some_and(|it| !it.trim().is_empty()), "empty text")
        }
        "tool_use" => {
            require(is_identifier(&block["id"]) && block["input"].is_object(), "a malformed call")
        }
        kind @ ("image" | "document") => {
            let is_pdf = block["source"]["media_type"] == "application/pdf";
            require(
                block["source"]["type"] == "base64" && is_pdf == (kind == "document"),
                "a bad source",
            )
        }
        _ => Ok(()),
    }
}

/// A round has all of its thinking, untouched and in place, or none.
fn check_thinking(body: &Value) -> Result<(), String> {
    let messages = items(&body["messages"]);
    for (position, blocks) in messages.iter().map(blocks).enumerate() {
        let intact = match blocks.iter().filter(|block| is_thinking(block)).count() {
            0 => true,
            count => count == 2 && blocks[..2] == thinking(body, &messages[..position]),
        };
        require(intact, BAD_SIGNATURE)?;
    }
    Ok(())
}

/// The text is empty, as it is by default, and the signature is bound to all that came before.
fn thinking(body: &Value, earlier: &[Value]) -> [Value; 2] {
    let mut bound = [items(&body["tools"]), items(&body["system"])].concat();
    bound.extend(earlier.iter().flat_map(blocks));
    let mut hasher = DefaultHasher::new();
    for mut block in bound {
        // Cache markers may move.
        block.as_object_mut().unwrap().retain(|name, _| name != "cache_control");
        block.sort_all_objects();
        block.to_string().hash(&mut hasher);
    }
    let signature = format!("{:x}", hasher.finish());
    [
        json!({"type": "thinking", "thinking": "", "signature": signature}),
        json!({"type": "redacted_thinking", "data": signature}),
    ]
}

fn blocks(message: &Value) -> Vec<Value> {
    match &message["content"] {
        Value::String(text) => vec![json!({"type": "text", "text": text})],
        content => items(content).to_vec(),
    }
}

fn is_thinking(block: &Value) -> bool {
    block["type"] == "thinking" || block["type"] == "redacted_thinking"
}

fn is_identifier(value: &Value) -> bool {
    let plain = |it: char| it.is_ascii_alphanumeric() || "_-".contains(it);
    value.as_str().is_some_and(|text| !text.is_empty() && text.chars().all(plain))
}
