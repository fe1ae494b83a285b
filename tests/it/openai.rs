//! What is peculiar to OpenAI's Chat Completions and its dialects, through `mishu ask`.

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::{
    conformance::{contents, ends, looks_for, start},
    support::{
        http::Response,
        model::{FakeModel, Step, responds, says, streams},
        model_gemini::{PLACEHOLDER, over_quota},
        model_openai::OpenAi,
    },
};

fn rejects(status: u16, error: Value) -> Step {
    responds(Response::json(status, json!({"error": error})))
}

fn sends(chunks: impl IntoIterator<Item = Value>) -> Step {
    let events = chunks.into_iter().map(|chunk| format!("data: {chunk}\n\n"));
    responds(streams(events.chain(["data: [DONE]\n\n".to_owned()]).collect()))
}

fn delta(delta: Value) -> Value {
    json!({"choices": [{"delta": delta}]})
}

/// A whole call with neither index nor id, as old versions of Ollama stream it.
fn call(name: &str, arguments: Value) -> Value {
    delta(json!({"tool_calls": [{"function": {"name": name, "arguments": arguments}}]}))
}

fn note(content: &str) -> Value {
    call("create_record", json!({"type": "note", "content": content}))
}

fn read_tokens(count: u64) -> Value {
    json!({"choices": [], "usage": {"prompt_tokens": count, "completion_tokens": 9}})
}

fn signed_query() -> Step {
    let extra = json!({"google": {"thought_signature": "c2ln"}});
    sends([
        delta(json!({"reasoning_content": "h"})),
        delta(json!({"reasoning_content": "m"})),
        delta(json!({"reasoning_details": [{"type": "reasoning.encrypted", "data": "ZW5j"}]})),
        call("query_records", json!({})),
        delta(json!({"tool_calls": [{"extra_content": extra}]})),
    ])
}

/// The first assistant message of a request.
fn echoed(model: &FakeModel, request: usize) -> Value {
    model.requests()[request]["messages"][2].take()
}

fn signature(message: &Value) -> &Value {
    &message["tool_calls"][0]["extra_content"]["google"]["thought_signature"]
}

#[tokio::test]
async fn a_finished_answer_is_used_though_its_connection_stays_open() {
    let chunk = json!({"choices": [{"delta": {"content": "Hello."}, "finish_reason": "stop"}]});
    let events = stream::iter([Ok(format!("data: {chunk}\n\n").into())]).chain(stream::pending());
    let (mishu, _model) = start(&OpenAi, [responds(Response::events(events))]).await;

    assert_eq!(mishu.ask("hello").await["reply"], "Hello.");
}

#[tokio::test]
async fn a_refused_parameter_is_left_out_from_then_on() {
    let refusal = rejects(400, json!({"message": "Unknown name \"store\": Cannot find field."}));
    let (mishu, model) = start(&OpenAi, [refusal, looks_for("milk"), says("None.")]).await;

    ends(&mishu, "answered", 2, 1).await;

    let sent: Vec<_> = model.requests().iter().map(|it| it.get("store").is_some()).collect();
    assert_eq!(sent, [true, false, false]);
}

#[tokio::test]
async fn a_model_that_needs_the_responses_api_is_named_as_the_cause() {
    let message = "Function tools are not supported in /v1/chat/completions. Use /v1/responses.";
    let (mishu, _model) = start(&OpenAi, [rejects(400, json!({"message": message}))]).await;

    let output = mishu.run(&["ask", "hello"]).await;

    assert!(output.stderr.contains("only through OpenAI's Responses API"), "{}", output.stderr);
}

#[tokio::test]
async fn every_kind_of_reasoning_goes_back_to_the_model_that_sent_it_and_to_no_other() {
    let (mut mishu, model) =
        start(&OpenAi, [signed_query(), rejects(400, json!({"message": "No."})), says("None.")])
            .await;
    mishu.set("MISHU_MODEL", "openai/first,openai/second");

    assert_eq!(mishu.ask("any milk?").await["reply"], "None.");

    let message = echoed(&model, 1);
    assert_eq!(message["reasoning_content"], "hm");
    assert_eq!(message["reasoning_details"][0]["data"], "ZW5j");
    assert_eq!(signature(&message), "c2ln");
    let fallback = model.requests()[2].to_string();
    assert!(!fallback.contains("c2ln") && !fallback.contains("ZW5j"), "{fallback}");
}

#[tokio::test]
async fn a_refused_signature_is_not_sent_again() {
    for refusal in ["Invalid thought signature.", "Invalid `signature` in `thinking` block"] {
        let (mishu, model) = start(
            &OpenAi,
            [signed_query(), rejects(400, json!({"message": refusal})), says("None.")],
        )
        .await;

        assert_eq!(mishu.ask("any milk?").await["reply"], "None.");

        let message = echoed(&model, 2);
        assert_eq!(message.get("reasoning_details"), None);
        assert_eq!(signature(&message), PLACEHOLDER);
        assert_eq!(message["reasoning_content"], "hm");
    }
}

#[tokio::test]
async fn deepseek_gets_reasoning_content_on_every_assistant_message_once_it_asks() {
    let refusal = rejects(
        400,
        json!({"message": "The `reasoning_content` in the thinking mode must be passed back."}),
    );
    let script = [says("Hi."), looks_for("milk"), refusal, says("None.")];
    let (mishu, model) = start(&OpenAi, script).await;

    mishu.ask("hello").await;
    assert_eq!(mishu.ask("any milk?").await["reply"], "None.");

    assert_eq!(echoed(&model, 2).get("reasoning_content"), None);
    let requests = model.requests();
    let messages = requests[3]["messages"].as_array().unwrap().iter();
    let assistant = messages.filter(|message| message["role"] == "assistant");
    assert_eq!(assistant.map(|it| &it["reasoning_content"]).collect::<Vec<_>>(), [" "]);
}

#[tokio::test]
async fn calls_without_an_index_are_all_run() {
    let (mishu, _model) = start(&OpenAi, [sends([note("milk"), note("eggs")])]).await;

    mishu.ask("note milk and eggs").await;

    assert_eq!(contents(&mishu).await, ["milk", "eggs"]);
}

#[tokio::test]
async fn a_call_made_in_spite_of_tool_choice_none_never_runs() {
    let (mut mishu, model) = start(&OpenAi, [looks_for("milk"), sends([note("x")])]).await;
    mishu.set("MISHU_AGENT__MAX_ROUNDS", "1");

    assert_eq!(mishu.ask("any milk?").await["exit"], "budget_exhausted");

    assert!(model.seen()[1].forbids_tools);
    assert!(!contents(&mishu).await.contains(&json!("x")));
}

#[tokio::test]
async fn a_prompt_cut_in_silence_is_an_overflow_and_its_calls_never_run() {
    for count in [4096, 1500] {
        let (mishu, _model) = start(&OpenAi, [sends([note("x"), read_tokens(count)])]).await;

        let output = mishu.run(&["ask", "--json", &"會議紀錄很長。".repeat(1000)]).await;

        assert!(output.stdout.contains("context_overflow"), "{}", output.stdout);
        assert!(output.stderr.contains("OLLAMA_CONTEXT_LENGTH"), "{}", output.stderr);
        assert!(!contents(&mishu).await.contains(&json!("x")));
    }
}

#[tokio::test]
async fn a_long_prompt_that_was_read_in_full_or_not_counted_is_answered() {
    for usage in [read_tokens(6100), json!({})] {
        let (mishu, _model) =
            start(&OpenAi, [sends([delta(json!({"content": "好。"})), usage])]).await;

        assert_eq!(mishu.ask(&"會議紀錄很長。".repeat(1000)).await["exit"], "answered");
    }
}

#[tokio::test]
async fn a_malformed_gemini_call_behind_a_gateway_is_no_empty_success() {
    let endings = [
        json!({"finish_reason": "stop", "native_finish_reason": "MALFORMED_FUNCTION_CALL"}),
        json!({"finish_reason": "function_call_filter: MALFORMED_FUNCTION_CALL"}),
        json!({"finish_reason": "malformed_function_call"}),
    ];
    let (mishu, _model) = start(&OpenAi, endings.map(|it| sends([json!({"choices": [it]})]))).await;

    assert_eq!(mishu.ask("hello").await["exit"], "invalid_tool_calls");
}

#[tokio::test]
async fn googles_daily_quota_is_not_retried_on_its_compatible_endpoint_either() {
    let (mishu, _model) = start(&OpenAi, [responds(over_quota("PerDay", 0.01))]).await;

    let log = mishu.run(&["ask", "hello"]).await.stderr;

    assert!(log.contains("the quota for today is used up"), "{log}");
}

#[tokio::test]
async fn the_channel_that_groq_names_is_not_sent_back_to_it() {
    let thought = delta(json!({"reasoning": "hm", "channel": "analysis"}));
    let query = sends([thought, call("query_records", json!({}))]);
    let (mishu, model) = start(&OpenAi, [query, says("None.")]).await;

    ends(&mishu, "answered", 2, 0).await;

    assert_eq!(echoed(&model, 1)["reasoning"], "hm");
}
