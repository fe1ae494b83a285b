//! What is peculiar to Anthropic's Messages API, through `mishu ask`.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::{
    conformance::{contents, ends, looks_for, saves, start},
    support::{
        http::{FakeServer, Request, Response},
        model::{API_KEY, Reply, Step, Trouble, Wire, meets, responds, says},
        model_anthropic::Anthropic,
        process::Mishu,
    },
};

/// One JSON message instead of a stream.
fn whole(block: Value, stop_reason: &str) -> Step {
    responds(Response::json(
        200,
        json!({"type": "message", "content": [block], "stop_reason": stop_reason}),
    ))
}

/// Opens a block of thinking, and adds to it ten times a second.
fn thinks(deltas: usize, then: Vec<Value>) -> Step {
    let start =
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "thinking"}});
    let delta = json!({"type": "content_block_delta", "index": 0, "delta": {"thinking": "hm"}});
    let events = [start].into_iter().chain(std::iter::repeat_n(delta, deltas)).chain(then);
    let events = stream::iter(events).then(|event| async move {
        tokio::time::sleep(Duration::from_millis(100)).await;
        Ok(format!("data: {event}\n\n").into())
    });
    responds(Response::events(events.chain(stream::pending())))
}

#[tokio::test]
async fn the_system_prompt_and_the_conversation_are_marked_for_the_cache() {
    let (mishu, model) = start(&Anthropic, [saves("oats")]).await;

    ends(&mishu, "ended_by_tool", 1, 0).await;

    let request = &model.requests()[0];
    assert_eq!(request["system"][0]["cache_control"], json!({"type": "ephemeral"}));
    assert_eq!(request["cache_control"], json!({"type": "ephemeral"}));
}

#[tokio::test]
async fn a_refused_signature_is_asked_once_more_without_any_thinking() {
    let refusal = || meets(Trouble::BadSignature);
    let (mishu, model) =
        start(&Anthropic, [looks_for("a"), refusal(), looks_for("b"), refusal()]).await;

    ends(&mishu, "providers_failed", 2, 1).await;

    let thinks = |request: &Value| request["messages"].to_string().contains("thinking");
    assert_eq!(
        model.requests().iter().map(thinks).collect::<Vec<_>>(),
        [false, true, false, false]
    );
}

#[tokio::test]
async fn a_gateway_that_refuses_everything_new_is_adapted_to() {
    let gateway = FakeServer::start(|request| {
        let unknown = ["output_config", "cache_control"]
            .into_iter()
            .find(|name| request.json().get(name).is_some());
        match (request.header("anthropic-version"), unknown) {
            (Some("2023-06-01"), None) => {
                Anthropic.check(&request).unwrap();
                assert!(request.json()["system"][0]["cache_control"].is_object());
                Anthropic.reply(&request, &Reply { text: "Hi.".into(), ..Reply::default() }, 1)
            }
            (Some("2023-06-01"), Some(name)) => {
                Anthropic.error(400, &format!("{name}: Extra inputs are not permitted"))
            }
            _ => Anthropic.error(400, "anthropic-version: not a valid version"),
        }
    })
    .await;
    let mut mishu = Mishu::new();
    Anthropic.configure(&mut mishu, &format!("{}/v1/", gateway.url));

    assert_eq!(mishu.run_with_input(&["chat"], "hello\nagain\n").await.stdout, "Hi.\nHi.\n");

    let retries: Vec<_> = mishu.turns().await.iter().map(|turn| turn["retries"].clone()).collect();
    assert_eq!(retries, [3, 0]);
}

#[tokio::test]
async fn the_servers_word_on_retrying_overrides_its_status() {
    let advises = |status, advice| {
        responds(Anthropic.error(status, "No.").with_header("x-should-retry", advice))
    };
    let (mishu, _model) = start(&Anthropic, [advises(400, "true"), advises(500, "false")]).await;

    ends(&mishu, "providers_failed", 0, 1).await;
}

#[tokio::test]
async fn a_paused_turn_is_sent_back_to_go_on() {
    let block = json!({"type": "text", "text": "One moment."});
    let (mishu, model) = start(&Anthropic, [whole(block.clone(), "pause_turn"), says("Hi.")]).await;
    model.allow_rounds_without_thinking();

    assert_eq!(ends(&mishu, "answered", 1, 1).await, "Hi.");

    assert_eq!(model.requests()[1]["messages"][1]["content"], json!([block]));
}

#[tokio::test]
async fn a_call_runs_under_no_stop_reason_that_disowns_it() {
    let input = json!({"type": "note", "content": "oats"});
    let call =
        json!({"type": "tool_use", "id": "toolu_1", "name": "create_record", "input": input});
    for (reason, exit, rounds, retries, kept) in [
        ("tool_use", "ended_by_tool", 1, 0, "oats"),
        ("schema_enforcement_failed", "invalid_tool_calls", 0, 2, "about the milk"),
        ("model_context_window_exceeded", "context_overflow", 0, 0, "about the milk"),
        ("something_new", "truncated", 1, 1, "about the milk"),
    ] {
        let (mishu, _model) =
            start(&Anthropic, (0..=retries).map(|_| whole(call.clone(), reason))).await;

        ends(&mishu, exit, rounds, retries).await;

        assert_eq!(contents(&mishu).await, [kept]);
    }
}

#[tokio::test]
async fn thinking_may_outlast_the_stall_limit() {
    let text = json!({"type": "text", "text": "Hi."});
    let answer = json!({"type": "content_block_start", "index": 1, "content_block": text});
    let (mut mishu, _model) =
        start(&Anthropic, [thinks(12, vec![answer, json!({"type": "message_stop"})])]).await;
    mishu.set("MISHU_AGENT__STALL_SECONDS", "1");

    assert_eq!(ends(&mishu, "answered", 1, 0).await, "Hi.");
}

#[tokio::test]
async fn thinking_without_end_meets_the_deadline() {
    let (mut mishu, _model) = start(&Anthropic, [thinks(usize::MAX, Vec::new())]).await;
    mishu.set("MISHU_AGENT__DEADLINE_SECONDS", "1");

    ends(&mishu, "deadline", 1, 0).await;
}

#[tokio::test]
async fn a_stream_that_goes_silent_before_its_signature_is_never_echoed() {
    let (mut mishu, model) = start(&Anthropic, [thinks(1, Vec::new()), says("Hi.")]).await;
    mishu.set("MISHU_AGENT__STALL_SECONDS", "1");

    ends(&mishu, "answered", 1, 1).await;

    assert_eq!(model.requests()[1], model.requests()[0]);
}

#[tokio::test]
async fn the_fake_refuses_a_request_that_has_been_tampered_with() {
    let (mishu, model) = start(&Anthropic, [looks_for("milk"), says("None.")]).await;
    mishu.ask("any milk?").await;
    let verdict = |tamper: fn(&mut Value)| {
        let mut body = model.requests().remove(1);
        tamper(&mut body);
        let headers = [("x-api-key", API_KEY), ("anthropic-version", "2026-10-21")];
        let headers = headers.map(|(name, it)| (name.parse().unwrap(), it.parse().unwrap()));
        let (method, target) = ("POST".into(), "/v1/messages".into());
        Anthropic.check(&Request {
            method,
            target,
            headers: headers.into_iter().collect(),
            body: body.to_string().into(),
        })
    };

    assert_eq!(verdict(|_| {}), Ok(()));
    let tampers: [fn(&mut Value); 8] = [
        |body| body["temperature"] = json!(0),
        |body| body["tool_choice"] = json!({"type": "any"}),
        |body| body["system"][0]["text"] = json!("Changed."),
        |body| body["messages"][1]["content"][0]["thinking"] = json!("Edited."),
        |body| drop(body["messages"][1]["content"].as_array_mut().unwrap().remove(1)),
        |body| body["messages"][2]["content"][0]["tool_use_id"] = json!("other"),
        |body| drop(body["messages"].as_array_mut().unwrap().pop()),
        |body| {
            body["messages"][2]["content"]
                .as_array_mut()
                .unwrap()
                .push(json!({"type": "text", "text": ""}))
        },
    ];
    for (number, tamper) in tampers.into_iter().enumerate() {
        assert!(verdict(tamper).is_err(), "change {number} was accepted");
    }
}
