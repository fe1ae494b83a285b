//! What only Gemini does, through `mishu ask`.

use serde_json::{Value, json};

use crate::{
    conformance::{looks_for, start},
    support::{
        http::{Request, Response},
        model::{API_KEY, Step, Trouble, Wire, calls, meets, responds, says},
        model_gemini::{Gemini, PLACEHOLDER, over_quota},
    },
};

fn note(content: &str) -> Value {
    json!({"type": "note", "content": content})
}

/// A plain JSON answer that calls for a note and ends for this reason.
fn ends_in(reason: &str) -> Step {
    let call = json!({"functionCall": {"name": "create_record", "args": note("half")}});
    let candidate = json!({"content": {"parts": [call]}, "finishReason": reason});
    responds(Response::json(200, json!({"candidates": [candidate]})))
}

#[tokio::test]
async fn parallel_and_sequential_calls_keep_their_signatures_and_thoughts_stay_unsaid() {
    let batch = looks_for("a").and_calls("default_api.query_records", json!({"text": "b"}));
    let (mishu, model) = start(&Gemini, [batch, looks_for("c"), says("Nothing.")]).await;

    assert_eq!(mishu.ask("any milk?").await["reply"], "Nothing.");

    let results = &model.seen()[2].results;
    assert_eq!(results, &[results[0].as_str(); 3]);
}

#[tokio::test]
async fn a_refused_signature_is_replaced_by_the_placeholder() {
    let (mishu, model) =
        start(&Gemini, [looks_for("a"), meets(Trouble::BadSignature), says("No.")]).await;

    assert_eq!(mishu.ask("any milk?").await["reply"], "No.");

    assert_eq!(model.requests()[2]["contents"][1]["parts"][0]["thoughtSignature"], PLACEHOLDER);
}

#[tokio::test]
async fn low_thinking_is_asked_for_until_the_model_refuses_it() {
    let refusal = Gemini.error(400, "Thinking level is not supported for this model.");
    let (mishu, model) = start(&Gemini, [responds(refusal), looks_for("a"), says("No.")]).await;

    assert_eq!(mishu.ask("any milk?").await["reply"], "No.");

    let level = |request: &Value| request["generationConfig"]["thinkingConfig"].clone();
    let levels = Vec::from_iter(model.requests().iter().map(level));
    assert_eq!(levels, [json!({"thinkingLevel": "LOW"}), Value::Null, Value::Null]);
}

#[tokio::test]
async fn a_malformed_call_never_runs_and_is_asked_for_again() {
    let script = [ends_in("MALFORMED_FUNCTION_CALL"), calls("create_record", note("milk"))];
    let (mishu, _model) = start(&Gemini, script).await;

    let answer = mishu.ask("remember the milk").await;

    assert_eq!((&answer["exit"], &answer["model_calls"]), (&json!("ended_by_tool"), &json!(1)));
    let records = mishu.records().await;
    assert!(matches!(&records[..], [only] if only["content"] == "milk"), "{records:?}");
}

#[tokio::test]
async fn bad_output_that_goes_on_ends_as_invalid_tool_calls() {
    let reasons = ["MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "MALFORMED_RESPONSE"];
    let (mishu, _model) = start(&Gemini, reasons.map(ends_in)).await;

    assert_eq!(mishu.ask("hello").await["exit"], "invalid_tool_calls");
}

#[tokio::test]
async fn a_call_under_an_unknown_finish_reason_never_runs() {
    let (mishu, _model) = start(&Gemini, [ends_in("SOMETHING_NEW"), ends_in("OTHER")]).await;

    assert_eq!(mishu.ask("hello").await["exit"], "truncated");

    assert!(mishu.records().await.iter().all(|record| record["content"] != "half"));
}

#[tokio::test]
async fn a_blocked_prompt_is_a_refusal_and_is_not_sent_again() {
    let blocked = json!([{"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}]);
    let (mishu, _model) = start(&Gemini, [responds(Response::json(200, blocked))]).await;

    assert_eq!(mishu.ask("hello").await["exit"], "refused");
}

#[tokio::test]
async fn a_quota_per_minute_is_waited_for_and_one_per_day_is_not() {
    let over = |period| responds(over_quota(period, 0.01));
    let (mishu, _model) = start(&Gemini, [over("PerMinute"), says("Hi."), over("PerDay")]).await;

    assert_eq!(mishu.ask("hello").await["reply"], "Hi.");
    let log = mishu.run(&["ask", "hello"]).await.stderr;

    assert!(log.contains("the quota for today is used up"), "{log}");
}

#[tokio::test]
async fn a_bad_key_is_named_in_the_log_though_it_comes_as_a_400() {
    let message = format!("API key not valid: {API_KEY} passport");
    let error = json!({"code": 400, "message": message, "status": "INVALID_ARGUMENT"});
    let (mishu, _model) =
        start(&Gemini, [responds(Response::json(400, json!({"error": error})))]).await;

    let log = mishu.run(&["ask", "where is my passport?"]).await.stderr;

    assert!(log.contains("the API key was refused"), "{log}");
    assert!(!log.contains(API_KEY) && !log.contains("passport"), "{log}");
}

#[tokio::test]
async fn the_fake_refuses_what_gemini_refuses() {
    let (mishu, model) = start(&Gemini, [looks_for("milk"), says("None.")]).await;
    mishu.ask("any milk?").await;
    let sent = model.requests().remove(1);
    let is_accepted = |key: &str, body: &Value| {
        let headers = [("x-goog-api-key".parse().unwrap(), key.parse().unwrap())];
        let request = Request {
            method: "POST".into(),
            target: "/v1beta/models/m:streamGenerateContent?alt=sse".into(),
            headers: headers.into_iter().collect(),
            body: body.to_string().into(),
        };
        Gemini.check(&request).is_ok()
    };

    assert!(is_accepted(API_KEY, &sent) && !is_accepted("another key", &sent));
    let response = &sent["contents"][2]["parts"][0];
    for (path, wrong) in [
        ("/contents/1/parts/1/thoughtSignature", Value::Null),
        ("/contents/1/parts/1/functionCall/args", json!({"text": "edited"})),
        ("/contents/2/parts", json!([response, response])),
        ("/contents/2/parts/0/functionResponse/response", json!("text")),
        ("/contents/0", json!({"role": "user", "parts": []})),
        ("/contents", json!([sent["contents"][0], sent["contents"][1]])),
        ("/generationConfig", json!({"temperature": 0})),
    ] {
        let mut body = sent.clone();
        *body.pointer_mut(path).unwrap() = wrong;
        assert!(!is_accepted(API_KEY, &body), "{path}");
    }
}
