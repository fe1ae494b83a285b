//! The scripted model as Gemini's `streamGenerateContent`.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{
    http::{Request, Response},
    model::{
        API_KEY, Finish, Reply, Seen, Trouble, Wire, as_text, fragments, items, require, streams,
    },
    process::Mishu,
};

pub const PLACEHOLDER: &str = "skip_thought_signature_validator";
/// The types of audio that Google documents.
const SOUNDS: [&str; 10] =
    ["wav", "mp3", "aiff", "aac", "ogg", "flac", "mpeg", "m4a", "opus", "webm"];

pub struct Gemini;

impl Wire for Gemini {
    fn engine(&self) -> &'static str {
        "gemini"
    }

    fn configure(&self, mishu: &mut Mishu, url: &str) {
        mishu.set("MISHU_MODEL", self.engine()).set("GEMINI_API_KEY", API_KEY);
        mishu.set("MISHU_GEMINI__BASE_URL", url);
    }

    fn check(&self, request: &Request) -> Result<(), (u16, String)> {
        let path = request.target.strip_suffix(":streamGenerateContent?alt=sse");
        let model = path.and_then(|path| path.strip_prefix("/v1beta/models/"));
        if request.method != "POST" || model.is_none_or(|name| name.contains(['/', '?'])) {
            return Err((404, format!("no route for {} {}", request.method, request.target)));
        }
        let body = request.json();
        require(request.header("x-goog-api-key") == Some(API_KEY), "API key not valid.")
            .and_then(|()| check_parameters(&body))
            .and_then(|()| check_contents(items(&body["contents"])))
            .map_err(|fault| (400, fault))
    }

    fn drops_thinking(&self, body: &Value) -> bool {
        let mut turns = items(&body["contents"]).iter().filter(|turn| turn["role"] == "model");
        turns.any(|turn| {
            let parts = items(&turn["parts"]);
            parts.iter().any(|part| part["thoughtSignature"] == PLACEHOLDER)
                || parts.first() != Some(&thought())
                || parts.last() != Some(&last_part())
        })
    }

    fn read(&self, body: &Value) -> Seen {
        let turns = items(&body["contents"]).iter().filter(|turn| turn["role"] == "user");
        let parts = turns.flat_map(|turn| items(&turn["parts"]));
        let words: Vec<_> = parts.clone().filter_map(|part| part["text"].as_str()).collect();
        let responses = parts.filter_map(|part| part["functionResponse"]["response"].as_object());
        Seen {
            prefix: format!("{}{}", body["tools"], body["systemInstruction"]),
            words: words.join("\n"),
            results: responses.flat_map(|response| response.values().map(as_text)).collect(),
            forbids_tools: body["toolConfig"]["functionCallingConfig"]["mode"] == "NONE",
            output_cap: body["generationConfig"]["maxOutputTokens"].as_u64().unwrap_or_default(),
        }
    }

    fn reply(&self, _request: &Request, reply: &Reply, serial: usize) -> Response {
        let mut parts = vec![thought()];
        parts.extend(fragments(&reply.text).into_iter().map(|text| json!({"text": text})));
        for (index, (name, arguments)) in reply.calls.iter().enumerate() {
            let mut part = json!({"functionCall": {"name": name, "args": arguments}});
            // Only newer models give ids, so every other reply goes without.
            if serial.is_multiple_of(2) {
                part["functionCall"]["id"] = format!("fc_{serial}_{index}").into();
            }
            if index == 0 {
                part["thoughtSignature"] = signature(&part["functionCall"]).into();
            }
            parts.push(part);
        }
        let mut chunks: Vec<_> = parts.into_iter().map(|part| chunk(part, None)).collect();
        chunks.extend(match reply.finish {
            Finish::Complete => Some(chunk(last_part(), Some("STOP"))),
            Finish::Cut => Some(chunk(last_part(), Some("MAX_TOKENS"))),
            Finish::Refused => Some(chunk(last_part(), Some("SAFETY"))),
            Finish::Broken => None,
            Finish::Overloaded => Some(error(503, "The model is overloaded.", json!([]))),
        });
        streams(chunks.iter().map(|chunk| format!("data: {chunk}\r\n\r\n")).collect())
    }

    fn error(&self, status: u16, message: &str) -> Response {
        Response::json(status, error(status, message, json!([])))
    }

    fn trouble(&self, trouble: Trouble) -> Response {
        match trouble {
            Trouble::RateLimit(wait) => over_quota("PerMinute", wait.as_secs_f64()),
            Trouble::NoCredit => self.error(429, "Your prepayment credits are depleted."),
            Trouble::BadKey => {
                let details = json!([{"reason": "API_KEY_INVALID"}]);
                Response::json(400, json!([error(400, "API key not valid.", details)]))
            }
            Trouble::ContextOverflow => {
                self.error(400, "The input exceeds the maximum number of tokens allowed.")
            }
            Trouble::BadSignature => self.error(400, "Invalid thought signature."),
        }
    }

    fn ping(&self) -> &'static str {
        ": ping\n\ndata: {\"candidates\":[{\"content\":{\"parts\":[{\"text\":\"\"}]}}]}\n\n"
    }
}

/// `period` is `PerMinute` or `PerDay`. Nothing else tells the two apart.
pub fn over_quota(period: &str, seconds: f64) -> Response {
    let details = json!([
        {"violations": [{"quotaId": format!("GenerateRequests{period}PerProjectPerModel")}]},
        {"retryDelay": format!("{seconds}s")},
    ]);
    Response::json(429, error(429, "You exceeded your current quota.", details))
}

fn error(code: u16, message: &str, details: Value) -> Value {
    let status = match code {
        402 | 429 => "RESOURCE_EXHAUSTED",
        404 => "NOT_FOUND",
        500.. => "UNAVAILABLE",
        _ => "INVALID_ARGUMENT",
    };
    json!({"error": {"code": code, "message": message, "status": status, "details": details}})
}

fn chunk(part: Value, finish: Option<&str>) -> Value {
    let mut candidate = json!({"content": {"role": "model", "parts": [part]}, "index": 0});
    let Some(finish) = finish else { return json!({"candidates": [candidate]}) };
    candidate["finishReason"] = finish.into();
    json!({"candidates": [candidate], "usageMetadata": {
        "promptTokenCount": 100, "cachedContentTokenCount": 60,
        "candidatesTokenCount": 7, "thoughtsTokenCount": 3, "totalTokenCount": 110,
    }})
}

fn thought() -> Value {
    json!({"text": "Let me think.", "thought": true})
}

fn last_part() -> Value {
    json!({"text": "", "thoughtSignature": "ZW5k"})
}

/// Depends on the call, so that an edited call is refused too.
fn signature(call: &Value) -> String {
    BASE64_STANDARD.encode(call.to_string())
}

fn only_has(object: &Value, names: &[&str]) -> Result<(), String> {
    let mut fields = object.as_object().into_iter().flat_map(|it| it.keys());
    let unknown = fields.find(|field| !names.contains(&field.as_str()));
    unknown.map_or(Ok(()), |field| Err(format!("unsupported field {field}")))
}

fn check_parameters(body: &Value) -> Result<(), String> {
    only_has(body, &["systemInstruction", "tools", "contents", "toolConfig", "generationConfig"])?;
    only_has(&body["generationConfig"], &["maxOutputTokens", "thinkingConfig"])?;
    let declarations = items(&body["tools"][0]["functionDeclarations"]);
    let mode = &body["toolConfig"]["functionCallingConfig"]["mode"];
    require(mode.is_null() || mode == "AUTO" || mode == "NONE", "a forced tool choice")?;
    require(mode.is_null() || !declarations.is_empty(), "a calling mode without tools")?;
    for tool in declarations {
        only_has(tool, &["name", "description", "parametersJsonSchema"])?;
        require(tool["parametersJsonSchema"]["type"] == "object", "a schema that is no object")?;
    }
    Ok(())
}

fn check_contents(contents: &[Value]) -> Result<(), String> {
    let mut calls: Vec<&Value> = Vec::new();
    for turn in contents {
        let parts = items(&turn["parts"]);
        require(turn["role"] == "user" || turn["role"] == "model", "an unknown role")?;
        require(!parts.is_empty(), "a turn without parts")?;

        let types = parts.iter().filter_map(|part| part["inlineData"]["mimeType"].as_str());
        let mut sounds = types.filter_map(|it| it.strip_prefix("audio/"));
        require(sounds.all(|it| SOUNDS.contains(&it)), "Unsupported MIME type")?;

        let responses: Vec<_> = parts.iter().filter_map(|it| it.get("functionResponse")).collect();
        require(responses.len() == calls.len(), "not as many response parts as calls")?;
        require(responses.is_empty() || turn["role"] == "user", "responses from the model")?;
        for (response, part) in responses.iter().zip(&calls) {
            let call = &part["functionCall"];
            require(response["name"] == call["name"], "a response to another function")?;
            require(response.get("id") == call.get("id"), "an id that the call did not have")?;
            require(response["response"].is_object(), "a response that is no object")?;
        }

        calls = parts.iter().filter(|part| part.get("functionCall").is_some()).collect();
        if let Some(first) = calls.first() {
            let signed = first["thoughtSignature"].as_str();
            let signed = signed.ok_or("Function call is missing a thought_signature.")?;
            let is_valid = signed == PLACEHOLDER || signed == signature(&first["functionCall"]);
            require(is_valid, "Invalid thought signature.")?;
        }
    }
    require(contents.last().ok_or("no contents")?["role"] == "user", "it ends on a model turn")
}
