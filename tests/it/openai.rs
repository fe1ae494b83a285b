//! What is peculiar to OpenAI's Chat Completions, through `mishu ask`.

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::{
    conformance::{ends, looks_for, start},
    support::{
        http::Response,
        model::{Step, responds, says},
        model_openai::OpenAi,
    },
};

fn rejects(status: u16, error: Value) -> Step {
    responds(Response::json(status, json!({"error": error})))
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
