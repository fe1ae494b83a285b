//! The tool loop over real HTTP, through `mishu ask`.

use std::time::Duration;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::support::{
    http::Response,
    model::{API_KEY, FakeModel, Step, calls, fails, hangs, responds, says},
    process::Mishu,
};

async fn start(script: impl IntoIterator<Item = Step>) -> (Mishu, FakeModel) {
    let (mut mishu, model) = (Mishu::new(), FakeModel::start(script).await);
    model.configure(&mut mishu);
    (mishu, model)
}

fn saves(content: &str, more: bool) -> Step {
    calls("create_record", json!({"type": "note", "content": content, "more": more}))
}

fn looks_for(text: &str) -> Step {
    calls("query_records", json!({"text": text}))
}

fn rejects(status: u16, error: Value) -> Step {
    responds(Response::json(status, json!({"error": error})))
}

fn last_message(request: &Value) -> &str {
    request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}

#[track_caller]
fn check(answer: &Value, exit: &str, model_calls: u32) {
    assert_eq!((&answer["exit"], &answer["model_calls"]), (&json!(exit), &json!(model_calls)));
}

#[tokio::test]
async fn an_action_costs_one_call_and_a_question_two_with_the_same_prefix() {
    let (mishu, model) = start([saves("milk", false), looks_for("milk"), says("Milk.")]).await;

    check(&mishu.ask("note milk").await, "ended_by_tool", 1);
    check(&mishu.ask("what did I note?").await, "answered", 2);

    let requests: Vec<_> = model.requests().iter().map(Value::to_string).collect();
    let prefix = |request: &str| request.split_once(r#"{"role":"user""#).unwrap().0.to_owned();
    assert!(prefix(&requests[0]).contains("create_record"));
    assert!(requests.iter().all(|request| prefix(request) == prefix(&requests[0])));
    assert!(requests[0].len() <= 6000, "{} bytes", requests[0].len());
    assert!(last_message(&model.requests()[2]).contains("milk"));
}

#[tokio::test]
async fn equal_calls_are_two_records_in_one_round_and_none_in_a_later_one() {
    let coffee = json!({"type": "note", "content": "coffee", "more": true});
    let batch = saves("coffee", true).and_calls("create_record", coffee);
    let (mishu, _model) = start([batch, saves("coffee", true), says("Fine.")]).await;

    check(&mishu.ask("two coffees").await, "answered", 3);

    assert_eq!(mishu.records().await.len(), 2);
}

#[tokio::test]
async fn the_grace_call_declares_the_tools_and_forbids_them() {
    let (mut mishu, model) = start([looks_for("a"), looks_for("b"), says("Nothing yet.")]).await;
    mishu.set("MISHU_AGENT__MAX_ROUNDS", "2");

    check(&mishu.ask("find it").await, "budget_summarized", 3);

    let requests = model.requests();
    assert_eq!(requests[2]["tool_choice"], "none");
    assert_eq!(requests[2]["tools"], requests[0]["tools"]);
}

#[tokio::test]
async fn a_stream_that_breaks_is_asked_for_again_and_its_call_never_runs() {
    let function = json!({"name": "create_record", "arguments": {"type": "note", "content": "x"}});
    let chunk = json!({"choices": [{"delta": {"tool_calls": [{"function": function}]}}]});
    let broken = Response::text(200, "text/event-stream", format!("data: {chunk}\n\n"));
    let (mishu, _model) = start([responds(broken), fails(503), saves("milk", false)]).await;

    check(&mishu.ask("note milk").await, "ended_by_tool", 1);

    assert_eq!(mishu.records().await.len(), 1);
    assert_eq!(mishu.turns().await[0]["retries"], 2);
}

#[tokio::test]
async fn a_stream_of_pings_has_stalled_and_the_next_model_is_told_what_was_done() {
    let pings = stream::repeat(()).then(|()| async {
        tokio::time::sleep(Duration::from_millis(20)).await;
        Ok(Bytes::from(": ping\n\ndata: {\"choices\":[{\"delta\":{}}]}\n\n"))
    });
    let script = [saves("milk", true), responds(Response::events(pings)), says("Fine.")];
    let (mut mishu, model) = start(script).await;
    mishu.set("MISHU_MODEL", "openai/first,openai/second").set("MISHU_AGENT__STALL_SECONDS", "2");

    check(&mishu.ask("note milk").await, "answered", 2);

    let fallback = &model.requests()[2];
    assert_eq!(fallback["model"], "second");
    assert!(last_message(fallback).contains("create_record"));
    assert_eq!(mishu.records().await.len(), 1);
}

#[tokio::test]
async fn a_finished_answer_is_used_though_its_connection_stays_open() {
    let chunk = json!({"choices": [{"delta": {"content": "Hello."}, "finish_reason": "stop"}]});
    let events = stream::iter([Ok(format!("data: {chunk}\n\n").into())]).chain(stream::pending());
    let (mishu, _model) = start([responds(Response::events(events))]).await;

    assert_eq!(mishu.ask("hello").await["reply"], "Hello.");
}

#[tokio::test]
async fn a_silent_model_meets_the_deadline() {
    let (mut mishu, _model) = start([hangs()]).await;
    mishu.set("MISHU_AGENT__DEADLINE_SECONDS", "2");

    check(&mishu.ask("hello").await, "deadline", 1);
}

#[tokio::test]
async fn a_refused_parameter_is_left_out_from_then_on() {
    let refusal = rejects(400, json!({"message": "Unknown name \"store\": Cannot find field."}));
    let (mishu, model) = start([refusal, looks_for("milk"), says("None.")]).await;

    check(&mishu.ask("any milk?").await, "answered", 2);

    let sent: Vec<_> = model.requests().iter().map(|it| it.get("store").is_some()).collect();
    assert_eq!(sent, [true, false, false]);
}

#[tokio::test]
async fn a_model_that_needs_the_responses_api_is_named_as_the_cause() {
    let message = "Function tools are not supported in /v1/chat/completions. Use /v1/responses.";
    let (mishu, _model) = start([rejects(400, json!({"message": message}))]).await;

    let output = mishu.run(&["ask", "hello"]).await;

    assert!(output.stderr.contains("only through OpenAI's Responses API"), "{}", output.stderr);
}

#[tokio::test]
async fn the_log_names_a_failure_and_an_unanswered_result_but_no_key_or_chat() {
    let echo = json!({"code": "invalid_api_key", "message": format!("{API_KEY}: passport")});
    let (mishu, _model) = start([looks_for("passport"), rejects(401, echo)]).await;

    let log = mishu.run(&["ask", "where is my passport?"]).await.stderr;

    assert!(log.contains("invalid_api_key") && log.contains("never answered"), "{log}");
    assert!(!log.contains(API_KEY) && !log.contains("passport"), "{log}");
}
