//! The wire format, from bytes to a response and from a transcript to a request.

use std::time::Duration;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::{
    adapters::llm::{
        model::Stop,
        transcript::Entry,
        transport::{Body, Progress, Rejection},
    },
    domain::chat::turn::Tokens,
    ports::tool::{Flow, ToolResult},
};

const CALLS: &str = include_str!("../../../../fixtures/providers/gemini_calls.sse");

fn read_chunks<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Result<Response, Class> {
    let mut body = Body::new(Candidate::default());
    let fed = chunks.into_iter().try_for_each(|chunk| body.feed(chunk).map(drop));
    fed.and_then(|()| body.finish()).map_err(|fault| failure(fault).class)
}

fn read(body: &str) -> Result<Response, Class> {
    read_chunks([body.as_bytes()])
}

fn event(parts: Value, finish: Option<&str>) -> String {
    let candidate = json!({"content": {"parts": parts}, "finishReason": finish});
    format!("data: {}\n\n", json!({"candidates": [candidate]}))
}

fn as_array(stream: &str) -> String {
    let chunks: Vec<_> = stream.lines().filter_map(|line| line.strip_prefix("data: ")).collect();
    format!("[{}]", chunks.join(",\n"))
}

fn classify(status: u16, message: &str, details: Value) -> Failure {
    let body = json!({"error": {"code": status, "message": message, "details": details}});
    errors::classify(&Rejection::new(status, body))
}

/// The contents of the request that follows the fixture's round.
fn next_contents(echoes_thinking: bool) -> Value {
    let Response { raw, calls, .. } = read(CALLS).unwrap();
    let results = [ToolResult::success("ok".to_owned(), Flow::Continue), ToolResult::error("no")];
    let round = Entry::Round { raw, results: calls.into_iter().zip(results).collect() };
    let transcript = Transcript::new("", &[], vec![round, Entry::Instruction("Stop.")]);
    request::body(&Transcript { echoes_thinking, ..transcript }, true)["contents"].take()
}

proptest! {
    #[test]
    fn a_stream_or_an_array_split_at_any_bytes_parses_the_same(
        body in prop::sample::select(vec![CALLS.to_owned(), as_array(CALLS)]),
        line_end in prop::sample::select(vec!["\n", "\r\n", "\r"]),
        sizes in prop::collection::vec(1usize..60, 1..20),
    ) {
        let sent = body.replace('\n', line_end);
        let chunks = crate::adapters::llm::tests::in_chunks(&sent, &sizes);
        prop_assert_eq!(read_chunks(chunks).unwrap(), read(CALLS).unwrap());
    }
}

#[test]
fn calls_come_under_stop_and_thoughts_are_output_but_not_text() {
    let Response { text, calls, stop, tokens, .. } = read(CALLS).unwrap();
    assert_eq!((text.as_str(), calls.len(), stop), ("好，", 2, Stop::Complete));
    assert_eq!(calls[0].arguments, r#"{"text":"繳電費"}"#);
    assert_eq!(tokens, Tokens { input: 40, cached: 60, output: 10 });
}

#[test]
fn every_part_is_echoed_unchanged_and_an_id_only_if_the_call_had_one() {
    let mut chunks: Vec<Value> = serde_json::from_str(&as_array(CALLS)).unwrap();
    let parts = chunks.iter_mut().map(|it| it["candidates"][0]["content"]["parts"].take());
    let parts: Vec<_> = parts.flat_map(|it| it.as_array().unwrap().clone()).collect();
    let expected = json!([
        {"role": "model", "parts": parts},
        {"role": "user", "parts": [
            {"functionResponse": {"id": "fc_1", "name": "note", "response": {"output": "ok"}}},
            {"functionResponse": {"name": "default_api.note", "response": {"error": "no"}}},
        ]},
        {"role": "user", "parts": [{"text": "Stop."}]},
    ]);
    assert_eq!(next_contents(true), expected);
}

#[test]
fn void_signatures_give_way_to_one_placeholder() {
    let contents = next_contents(false);
    let parts = contents[0]["parts"].as_array().unwrap();
    let signatures: Vec<_> = parts.iter().map(|part| part["thoughtSignature"].as_str()).collect();
    assert_eq!(signatures, [None, Some(UNSIGNED), None]);
    assert_eq!(parts[0], json!({"text": "好，"}));
}

#[test]
fn only_stop_is_a_normal_end() {
    let check = |reasons: &[&str], expected: Result<(&str, Stop), Class>| {
        for reason in reasons {
            let body =
                event(json!([{"text": "Hi"}]), Some(reason)) + &event(json!([]), Some("STOP"));
            let read = read(&body).map(|response| (response.text, response.stop));
            assert_eq!(read, expected.map(|(text, stop)| (text.to_owned(), stop)), "{reason}");
        }
    };
    check(&["STOP"], Ok(("Hi", Stop::Complete)));
    check(&["MAX_TOKENS", "CONTINUATION", "LANGUAGE", "OTHER", "NEW"], Ok(("Hi", Stop::Cut)));
    check(&["SAFETY", "RECITATION", "SPII", "IMAGE_SAFETY"], Ok(("", Stop::Refused)));
    let bad = ["MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "MISSING_THOUGHT_SIGNATURE"];
    check(&bad, Err(Class::MalformedCall));
    let blocked = read(r#"{"promptFeedback":{"blockReason":"OTHER"}}"#).unwrap();
    assert_eq!(blocked.stop, Stop::Refused);
}

#[test]
fn a_200_is_not_always_an_answer() {
    let half = event(json!([{"text": "Hal"}]), Some("FINISH_REASON_UNSPECIFIED"));
    let end = event(json!([]), Some("STOP"));
    let calls = vec![json!({"functionCall": {"name": "note"}}); 101];
    for (body, class) in [
        (half.clone(), Class::Unavailable),
        (format!("{half}data: {{\"cand\n\n{end}"), Class::Unavailable),
        (format!("{half}data: {{\"error\":{{\"code\":402}}}}\n\n"), Class::NoCredit),
        (r#"[{"candidates":[]},{"error":{"code":429}}]"#.to_owned(), Class::RateLimited),
        ("[1, null, \"x\"]".to_owned(), Class::Unavailable),
        (event(calls.into(), Some("STOP")), Class::TooManyCalls),
    ] {
        assert_eq!(read(&body), Err(class), "{body}");
    }
}

#[test]
fn thinking_is_content_and_empty_chunks_are_not() {
    let mut body = Body::new(Candidate::default());
    for ping in [": ping\n\n", "data: {}\n\n", &event(json!([{"text": ""}]), None)] {
        assert_eq!(body.feed(ping.as_bytes()), Ok(Progress::KeepAlive), "{ping}");
    }
    let thinking = event(json!([{"text": "hm", "thought": true}]), None);
    assert_eq!(body.feed(thinking.as_bytes()), Ok(Progress::Content));
}

#[test]
fn errors_are_classed_by_their_details_and_words_as_well_as_their_status() {
    let quota = "You exceeded your current quota, please check your plan and billing details.";
    let violated = |id| json!([{"violations": [{"quotaId": id}]}]);
    for (status, message, details, class) in [
        (400, "", json!([{"reason": "API_KEY_INVALID"}]), Class::BadKey),
        (403, "", json!([]), Class::BadKey),
        (429, quota, violated("GenerateRequestsPerMinutePerProject"), Class::RateLimited),
        (429, quota, violated("GenerateRequestsPerDayPerProject"), Class::DailyQuota),
        (429, "Your prepayment credits are depleted.", json!(null), Class::NoCredit),
        (402, "", json!(null), Class::NoCredit),
        (400, "It exceeds the maximum number of tokens allowed", json!(0), Class::ContextOverflow),
        (400, "Function call is missing a thought_signature", json!([]), Class::BadSignature),
        (400, "Invalid thought signature", json!([]), Class::BadSignature),
        (400, "Invalid argument", json!([]), Class::BadRequest),
        (404, "", json!([]), Class::UnknownModel),
        (503, "", json!([]), Class::Unavailable),
    ] {
        assert_eq!(classify(status, message, details).class, class, "{status} {message}");
    }
}

#[test]
fn the_wait_hint_is_read_from_the_body() {
    for (delay, message, millis) in [
        ("36s", "", Some(36_000)),
        ("36s", "Please retry in 36.5s.", Some(36_500)),
        ("0s", "Please retry in 250ms.", Some(250)),
        ("-1s", "Please retry in a few seconds.", None),
        ("1e99s", "", None),
    ] {
        let failure = classify(429, message, json!([{"retryDelay": delay}]));
        assert_eq!(failure.retry_after, millis.map(Duration::from_millis), "{delay} {message}");
    }
}

#[test]
fn a_model_name_stays_inside_its_path_segment() {
    for (base, model, path) in [
        ("", "flash", "/v1beta/models/flash"),
        ("/proxy/v1beta", "models/flash", "/proxy/v1beta/models/flash"),
        ("", "../a?b#c", "/v1beta/models/..%2Fa%3Fb%23c"),
    ] {
        let url = endpoint(&format!("http://127.0.0.1:1{base}"), model).unwrap();
        assert_eq!(url.as_str(), format!("http://127.0.0.1:1{path}:streamGenerateContent?alt=sse"));
    }
}
