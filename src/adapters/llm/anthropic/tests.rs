//! The wire format, from bytes to a response.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::{
    adapters::llm::{
        failure::Class,
        model::Stop,
        transport::{Body, Progress, Rejection},
    },
    domain::chat::turn::Tokens,
};

const STREAM: &str = include_str!("../../../../fixtures/providers/anthropic_thinking.sse");

fn read_chunks<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Result<Response, Class> {
    let mut body = Body::new(Message::default());
    let fed = chunks.into_iter().try_for_each(|chunk| body.feed(chunk).map(drop));
    fed.and_then(|()| body.finish()).map_err(|fault| match fault {
        Fault::Failed(failure) => failure.class,
        Fault::Rejected(rejection) => ApiError::read(&rejection).classify().class,
    })
}

fn read(body: &str) -> Result<Response, Class> {
    read_chunks([body.as_bytes()])
}

fn whole(content: Value, stop_reason: &str) -> String {
    let usage = json!({"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 10});
    json!({"type": "message", "content": content, "stop_reason": stop_reason, "usage": usage})
        .to_string()
}

fn content_of_the_stream() -> Value {
    json!([
        {"type": "thinking", "thinking": "想一下", "signature": "c2lnbmVk"},
        {"type": "text", "text": "好的"},
        {"type": "thinking", "thinking": "", "signature": "ZW1wdHk="},
        {"type": "redacted_thinking", "data": "c2VjcmV0"},
        {"type": "tool_use", "id": "toolu_1", "name": "note", "input": {"text": "繳電費🍎"}, "caller": {"type": "direct"}},
        {"type": "tool_use", "id": "toolu_2", "name": "undo", "input": {}},
    ])
}

fn error(kind: &str, message: &str) -> Value {
    json!({"type": "error", "error": {"type": kind, "message": message}})
}

proptest! {
    #[test]
    fn a_stream_or_a_whole_message_split_at_any_bytes_parses_the_same(
        body in prop::sample::select(vec![STREAM.to_owned(), whole(content_of_the_stream(), "tool_use")]),
        line_end in prop::sample::select(vec!["\n", "\r\n", "\r"]),
        sizes in prop::collection::vec(1usize..60, 1..20),
    ) {
        let sent = body.replace('\n', line_end);
        let chunks = crate::adapters::llm::tests::in_chunks(&sent, &sizes);
        prop_assert_eq!(read_chunks(chunks).unwrap(), read(STREAM).unwrap());
    }
}

#[test]
fn thinking_and_unknown_fields_stay_in_place_and_only_blank_text_goes() {
    let response = read(STREAM).unwrap();
    assert_eq!(response.raw, content_of_the_stream());
    let arguments: Vec<_> = response.calls.iter().map(|call| call.arguments.as_str()).collect();
    assert_eq!(arguments, [r#"{"text":"繳電費🍎"}"#, "{}"]);
    assert_eq!((response.text.as_str(), response.stop), ("好的", Stop::Complete));
    assert_eq!(response.tokens, Tokens { input: 40, cached: 60, output: 10 });
}

#[test]
fn calls_without_an_input_or_an_id_of_their_own_are_given_them() {
    let call = json!({"type": "tool_use", "id": "same", "name": "undo"});
    let response = read(&whole(json!([call, call]), "tool_use")).unwrap();
    assert_ne!(response.calls[0].id, response.calls[1].id);
    assert_eq!(response.raw[1]["id"], response.calls[1].id);
    assert_eq!(response.raw[1]["input"], json!({}));
}

#[test]
fn every_stop_reason_has_its_meaning() {
    for (reason, after_text, after_calls) in [
        ("end_turn", Stop::Complete, Ok(Stop::Complete)),
        ("stop_sequence", Stop::Complete, Ok(Stop::Complete)),
        ("pause_turn", Stop::Paused, Ok(Stop::Complete)),
        ("max_tokens", Stop::Cut, Ok(Stop::Cut)),
        ("refusal", Stop::Refused, Ok(Stop::Refused)),
        ("model_context_window_exceeded", Stop::Cut, Err(Class::ContextOverflow)),
        ("something_new", Stop::Cut, Ok(Stop::Cut)),
    ] {
        let stop = |content| read(&whole(content, reason)).map(|response| response.stop);
        assert_eq!(stop(json!([{"type": "text", "text": "Hi"}])), Ok(after_text), "{reason}");
        assert_eq!(stop(content_of_the_stream()), after_calls, "{reason}");
    }
}

#[test]
fn a_damaged_stream_is_no_answer() {
    let (unfinished, _) = STREAM.split_once("event: message_delta").unwrap();
    let garbled = STREAM.replace(r#"電費🍎\"}"}}"#, "");
    let orphaned = STREAM.replace(r#"start","index":5"#, r#"start","index":9"#);
    for body in [unfinished, &garbled, &orphaned, "<html>", "{}"] {
        assert_eq!(read(body), Err(Class::Unavailable), "{body}");
    }
}

#[test]
fn thinking_is_content_even_when_hidden_and_pings_are_not() {
    let mut body = Body::new(Message::default());
    let mut feed = |event: Value| body.feed(format!("data: {event}\n\n").as_bytes()).unwrap();
    let delta = |delta| json!({"type": "content_block_delta", "index": 0, "delta": delta});
    assert_eq!(feed(json!({"type": "message_start", "message": {}})), Progress::KeepAlive);
    feed(json!({"type": "content_block_start", "index": 0, "content_block": {"type": "thinking"}}));
    for ping in [json!({"type": "ping"}), json!({"type": "new"}), delta(json!({"text": ""}))] {
        assert_eq!(feed(ping), Progress::KeepAlive);
    }
    for thinking in ["hm", ""] {
        assert_eq!(feed(delta(json!({"thinking": thinking}))), Progress::Content);
    }
}

#[test]
fn an_error_has_the_same_class_with_its_status_and_inside_a_200() {
    let invalid = |message| error("invalid_request_error", message);
    let coded =
        |code| json!({"error": {"type": "rate_limit_error", "details": {"error_code": code}}});
    for (status, body, class) in [
        (400, invalid("Your credit balance is too low"), Class::NoCredit),
        (402, error("billing_error", ""), Class::NoCredit),
        (429, coded("enforced_spend_limit_reached"), Class::NoCredit),
        (429, coded("contract_spend_limit_reached"), Class::NoCredit),
        (429, coded("ramp_limit_exceeded"), Class::RateLimited),
        (400, invalid("prompt is too long"), Class::ContextOverflow),
        (400, invalid("input and `max_tokens` exceed context limit"), Class::ContextOverflow),
        (413, error("request_too_large", ""), Class::ContextOverflow),
        (400, error("exceed_context_size_error", ""), Class::ContextOverflow),
        (400, invalid("Invalid `signature` in `thinking` block"), Class::BadSignature),
        (400, invalid("`thinking` blocks cannot be modified"), Class::BadSignature),
        (400, invalid("This block is bound to a different conversation"), Class::BadSignature),
        (400, invalid("tools.0.name cannot be modified"), Class::BadRequest),
        (401, error("authentication_error", ""), Class::BadKey),
        (403, error("permission_error", ""), Class::BadKey),
        (400, error("invalid_request_error", "anthropic-workspace-id is required"), Class::BadKey),
        (404, error("not_found_error", "model: x"), Class::UnknownModel),
        (529, error("overloaded_error", ""), Class::Unavailable),
    ] {
        assert_eq!(read(&format!("event: error\ndata: {body}\n\n")), Err(class), "{body}");
        assert_eq!(ApiError::read(&Rejection::new(status, body)).classify().class, class);
    }
}

#[test]
fn each_parameter_is_given_up_in_the_end() {
    let refusal = error("invalid_request_error", "effort, cache_control, anthropic-version");
    let refusal = ApiError::read(&Rejection::new(400, refusal));
    let adapt = |dialect: &Dialect| Some(dialect.adapted_to(&refusal)?.1);
    let dialects: Vec<_> = std::iter::successors(Some(Dialect::NEWEST), adapt).take(9).collect();
    assert_eq!((dialects.len(), dialects[4].version), (5, "2023-06-01"));
    let body = request::body("m", dialects[4], &Transcript::new("Be brief.", &[], Vec::new()));
    assert!(body.as_object().unwrap().keys().eq([
        "model",
        "system",
        "messages",
        "max_tokens",
        "stream"
    ]));
    assert_eq!(body["system"], json!([{"type": "text", "text": "Be brief."}]));
}
