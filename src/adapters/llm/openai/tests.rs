//! The wire format, from bytes to a response and from a transcript to a request.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{dialect::Reasoning, *};
use crate::{
    adapters::llm::{
        failure::Class,
        model::Stop,
        transcript::{Entry, ToolUse},
        transport::{Body, Progress, Rejection},
    },
    domain::chat::turn::Tokens,
    ports::{
        llm::Part,
        tool::{Effect, ToolDefinition},
    },
};

const LLAMA_CPP: &str = include_str!("../../../../fixtures/providers/llama_cpp_call.sse");
const OPENROUTER: &str = include_str!("../../../../fixtures/providers/openrouter_reasoning.sse");
const GATEWAY: &str = include_str!("../../../../fixtures/providers/gateway_whole.json");
const LOOPBACK: &str = "http://127.0.0.1:1/v1";

fn read_chunks<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Result<Response, Class> {
    let mut body = Body::new(Completion::default());
    let fed = chunks.into_iter().try_for_each(|chunk| body.feed(chunk).map(drop));
    fed.and_then(|()| body.finish()).map_err(|fault| match fault {
        Fault::Failed(failure) => failure.class,
        Fault::Rejected(rejection) => ApiError::read(&rejection).classify().class,
    })
}

fn read(body: &str) -> Result<Response, Class> {
    read_chunks([body.as_bytes()])
}

fn event(delta: Value, finish: Option<&str>) -> String {
    format!("data: {}\n\n", json!({"choices": [{"delta": delta, "finish_reason": finish}]}))
}

fn arguments(response: &Response) -> Vec<&str> {
    response.calls.iter().map(|call| call.arguments.as_str()).collect()
}

fn error(status: u16, error: Value) -> ApiError {
    ApiError::read(&Rejection::new(status, json!({"error": error})))
}

proptest! {
    #[test]
    fn a_body_split_at_any_bytes_parses_the_same(
        body in prop::sample::select(vec![LLAMA_CPP, OPENROUTER, GATEWAY]),
        line_end in prop::sample::select(vec!["\n", "\r\n", "\r"]),
        sizes in prop::collection::vec(1usize..60, 1..20),
    ) {
        let sent = body.replace('\n', line_end);
        let chunks = crate::adapters::llm::tests::in_chunks(&sent, &sizes);
        let (split, whole) = (read_chunks(chunks).unwrap(), read(body).unwrap());
        prop_assert_eq!(arguments(&split), arguments(&whole));
        // The gateway's calls are given new ids each time.
        prop_assert!(body == GATEWAY || split == whole);
    }
}

#[test]
fn a_recorded_llama_cpp_stream_gives_its_call() {
    let response = read(LLAMA_CPP).unwrap();
    assert_eq!(arguments(&response), [r#"{"text": "milk"}"#]);
    assert_eq!((response.calls[0].name.as_str(), response.stop), ("note", Stop::Complete));
}

#[test]
fn reasoning_and_signatures_stay_in_the_raw_turn() {
    let response = read(OPENROUTER).unwrap();
    assert_eq!(arguments(&response), [r#"{"text":"繳電費"}"#, r#"{"text":"🍎"}"#]);
    let block =
        json!({"type": "reasoning.text", "index": 0, "text": "想一下", "signature": "c2ln"});
    assert_eq!(response.raw["reasoning_details"], json!([block]));
    assert_eq!(response.raw["reasoning"], "想一下");
    assert!(response.raw["tool_calls"][1]["extra_content"].is_object());
    assert_eq!(response.tokens, Tokens { input: 40, cached: 60, output: 10 });
}

#[test]
fn loose_calls_are_told_apart_and_echoed_in_the_strict_form() {
    let function = json!({"name": "note", "arguments": {"text": "咖啡"}});
    let twice = |mut call: Value| {
        call["function"] = function.clone();
        event(json!({"tool_calls": [call]}), None).repeat(2) + "data: [DONE]"
    };
    let labels = [json!({}), json!({"index": 0}), json!({"id": "same"})];
    for body in labels.map(twice).into_iter().chain([GATEWAY.to_owned()]) {
        let response = read(&body).unwrap();
        assert_eq!(arguments(&response), [r#"{"text":"咖啡"}"#; 2], "{body}");
        assert_ne!(response.calls[0].id, response.calls[1].id);
        assert_eq!(response.raw["tool_calls"][1]["id"], response.calls[1].id);
        assert!(response.raw["tool_calls"][1]["function"]["arguments"].is_string());
    }
}

#[test]
fn text_loses_its_thinking_and_keeps_its_stop() {
    for (delta, finish, text, stop) in [
        (json!({"content": "\n<think>hm</think> Hi"}), "stop", "Hi", Stop::Complete),
        (json!({"content": "<think>hm"}), "length", "", Stop::Cut),
        (json!({"content": [{"type": "text", "text": "Hi"}]}), "stop", "Hi", Stop::Complete),
        (json!({"content": "Hi"}), "something_new", "Hi", Stop::Cut),
        (json!({"content": "Here is"}), "content_filter", "", Stop::Refused),
        (json!({"refusal": "No."}), "stop", "No.", Stop::Refused),
    ] {
        let response = read(&event(delta, Some(finish))).unwrap();
        assert_eq!((response.text.as_str(), response.stop), (text, stop));
    }
}

#[test]
fn a_200_is_not_always_an_answer() {
    let half = event(json!({"content": "Hal"}), None);
    let calls: Vec<_> = (0..101).map(|index| json!({"index": index})).collect();
    for (body, class) in [
        (half.clone(), Class::Unavailable),
        (format!("{half}data: {{\"cho\n\ndata: [DONE]\n\n"), Class::Unavailable),
        (format!("{half}data: {{\"error\":{{\"code\":402}}}}\n\n"), Class::NoCredit),
        (r#"{"error":{"code":429}}"#.to_owned(), Class::RateLimited),
        ("<html>".to_owned(), Class::Unavailable),
        (" ".repeat(4 * 1024 * 1024 + 1), Class::TooLarge),
        (event(json!({"tool_calls": calls}), Some("stop")), Class::TooManyCalls),
    ] {
        assert_eq!(read(&body), Err(class));
    }
}

#[test]
fn thinking_is_content_and_pings_are_not() {
    let mut body = Body::new(Completion::default());
    let blank = event(json!({"role": "assistant", "content": "", "tool_calls": []}), None);
    for ping in ["\n", ": ping\n\n", "data: ping\n\n", "data: {}\n\n", &blank] {
        assert_eq!(body.feed(ping.as_bytes()), Ok(Progress::KeepAlive), "{ping}");
    }
    let thinking = event(json!({"reasoning_content": "hm"}), None);
    assert_eq!(body.feed(thinking.as_bytes()), Ok(Progress::Content));
}

#[test]
fn errors_are_classed_by_code_then_status_then_words() {
    for (status, body, class) in [
        (429, json!({"type": "insufficient_quota"}), Class::NoCredit),
        (429, json!({"message": "You exceeded your current quota"}), Class::RateLimited),
        (400, json!({"message": "Your credit balance is too low"}), Class::NoCredit),
        (400, json!({"code": 400, "type": "exceed_context_size_error"}), Class::ContextOverflow),
        (400, json!({"message": "Please use /v1/responses instead"}), Class::NoToolSupport),
        (403, json!({"message": "Your input was flagged"}), Class::Refused),
        (404, json!("model 'x' not found"), Class::UnknownModel),
        (400, json!(null), Class::BadRequest),
        (529, json!(null), Class::Unavailable),
    ] {
        assert_eq!(error(status, body).classify().class, class);
    }
}

#[test]
fn the_dialect_is_guessed_from_the_model_as_well_as_the_address() {
    for model in ["gpt-6-luna", "gpt-5.6", "openai/gpt-6.1-sol"] {
        assert_eq!(Dialect::guess(LOOPBACK, model).reasoning, Reasoning::Off);
    }
    for model in ["gpt-4o", "gpt-5.1", "gpt-35-turbo", "gpt-oss:20b", "qwen3"] {
        assert_eq!(Dialect::guess(LOOPBACK, model).reasoning, Reasoning::Unstated, "{model}");
    }
}

#[test]
fn each_parameter_is_given_up_in_the_end() {
    let message =
        "Unknown: max_completion_tokens, max_tokens, reasoning_effort, store, stream_options";
    let refusal = error(400, json!({"message": message}));
    let mut dialect = Dialect::guess(LOOPBACK, "gpt-6-luna");
    assert_eq!(dialect.adapted_to(&error(400, json!({"message": "cannot restore"}))), None);
    for _ in 0..5 {
        dialect = dialect.adapted_to(&refusal).unwrap().1;
    }
    assert_eq!(dialect.adapted_to(&refusal), None);
    let body = request::body("m", dialect, &Transcript::new("", &[], Vec::new()));
    assert!(body.as_object().unwrap().keys().eq(["model", "messages", "stream"]));
}

#[test]
fn the_grace_call_keeps_its_tools_except_on_ollama() {
    let tools = [ToolDefinition {
        name: "note".into(),
        description: String::new(),
        parameters: json!({"type": "object"}),
        effect: Effect::Read,
        handler: std::sync::Arc::new(|_| panic!("building a request runs no tool")),
    }];
    let entries = vec![Entry::User(vec![Part::Text("Hi".into())]), Entry::Instruction("Stop.")];
    let transcript =
        Transcript { tool_use: ToolUse::Forbidden, ..Transcript::new("", &tools, entries) };
    let body = |url| request::body("m", Dialect::guess(url, "m"), &transcript);
    let (usual, ollama) = (body(LOOPBACK), body("http://localhost:11434/v1"));
    assert!(usual["tools"].is_array() && usual["tool_choice"] == "none");
    assert_eq!(usual["messages"][1], json!({"role": "user", "content": "Hi\n\nStop."}));
    assert_eq!([ollama.get("tools"), ollama.get("tool_choice")], [None, None]);
    assert_eq!(ollama["max_tokens"], 4096);
}

#[test]
fn the_system_prompt_ends_in_a_cache_breakpoint_only_where_that_is_known() {
    let system = |dialect| {
        let body = request::body("m", dialect, &Transcript::new("Be brief.", &[], Vec::new()));
        body["messages"][0]["content"].clone()
    };
    let openai = |model| Dialect::guess("https://api.openai.com/v1", model);
    let refusal = error(400, json!({"message": "Unknown parameter: prompt_cache_breakpoint"}));

    let marked = system(openai("gpt-6-luna"));

    assert_eq!(marked[0]["prompt_cache_breakpoint"], json!({"mode": "explicit"}));
    let refused = openai("gpt-6-luna").adapted_to(&refusal).unwrap().1;
    for plain in [openai("gpt-4o"), Dialect::guess(LOOPBACK, "gpt-6-luna"), refused] {
        assert_eq!(system(plain), "Be brief.");
    }
}
