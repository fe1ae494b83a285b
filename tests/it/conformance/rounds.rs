//! Calls, their results, and the limits on how long they may go on.

use std::time::Duration;

use super::*;
use crate::support::model::{Trouble, fails, meets, says};

on_every_engine!(
    an_action_costs_one_call_and_a_question_two_with_the_same_prefix,
    equal_calls_are_two_records_in_one_round_and_none_in_a_later_one,
    after_a_failed_grace_call_code_says_what_was_done,
    a_failing_call_that_is_repeated_stops_the_loop,
    a_retry_never_spends_a_round;
    except claude_agent:
    five_rounds_are_followed_by_a_grace_call_and_a_warning,
    a_misspelt_name_is_repaired,
    bad_calls_are_told_their_fault_while_good_ones_run,
    three_rounds_of_unknown_tools_end_the_turn,
);

async fn an_action_costs_one_call_and_a_question_two_with_the_same_prefix(wire: AnyWire) {
    let (mishu, model) = start(wire, [saves("oat milk"), looks_for("milk"), says("Oat.")]).await;

    ends(&mishu, "ended_by_tool", 1, 0).await;
    assert_eq!(ends(&mishu, "answered", 2, 0).await, "Oat.");

    let (seen, requests) = (model.seen(), model.requests());
    assert!(seen[0].prefix.contains("create_record"));
    assert!(seen.iter().all(|request| request.prefix == seen[0].prefix));
    let [first, second] = [0, 1].map(|turn| requests[turn].to_string());
    let shared = first.bytes().zip(second.bytes()).take_while(|(a, b)| a == b).count();
    assert!(shared >= seen[0].prefix.len(), "the prefix does not lead the request");
    // A question takes two of these and a result, within 25 KB.
    assert!(first.len() <= 9_000, "{} bytes", first.len());
    assert!(seen[2].results[0].contains("oat milk"));
    assert_eq!(mishu.turns().await[1]["tokens"], json!({"input": 80, "cached": 120, "output": 20}));
}

async fn equal_calls_are_two_records_in_one_round_and_none_in_a_later_one(wire: AnyWire) {
    let coffee = json!({"type": "note", "content": "coffee", "more": true});
    let batch = saves_and_goes_on("coffee").and_calls("create_record", coffee);
    let (mishu, _model) = start(wire, [batch, saves_and_goes_on("coffee"), says("Fine.")]).await;

    ends(&mishu, "answered", 3, 0).await;

    assert_eq!(contents(&mishu).await, ["coffee"; 2]);
}

async fn five_rounds_are_followed_by_a_grace_call_and_a_warning(wire: AnyWire) {
    let (mishu, model) = start(wire, five_rounds_then(says("Nothing yet."))).await;

    let reply = ends(&mishu, "budget_summarized", 6, 0).await;

    assert!(reply.starts_with("⚠️") && reply.ends_with("Nothing yet."), "{reply}");
    let seen = model.seen();
    assert_eq!(seen.iter().position(|request| request.forbids_tools), Some(5));
    assert_eq!(seen[5].prefix, seen[0].prefix);
    assert!(seen[5].words.contains("No more tool calls"));
}

async fn after_a_failed_grace_call_code_says_what_was_done(wire: AnyWire) {
    for (grace, rounds) in [(fails(400), 1), (says(""), 2), (saves("too late"), 2)] {
        let (mut mishu, _model) = start(wire, [saves_and_goes_on("oats"), grace]).await;
        mishu.set("MISHU_AGENT__MAX_ROUNDS", "1");

        let reply = ends(&mishu, "budget_exhausted", rounds, 0).await;

        assert!(reply.contains("oats") && reply.contains("⚠️"), "{reply}");
        assert_eq!(contents(&mishu).await, ["oats"]);
    }
}

async fn a_misspelt_name_is_repaired(wire: AnyWire) {
    let save = calls("default_api.CreateRecord", json!({"type": "note", "content": "oats"}));
    let (mishu, _model) = start(wire, [calls("query_record", json!({})), save]).await;

    assert_eq!(mishu.ask("note oats").await["tools"], json!(["query_records", "create_record"]));

    assert_eq!(contents(&mishu).await, ["oats"]);
}

async fn bad_calls_are_told_their_fault_while_good_ones_run(wire: AnyWire) {
    let batch = says("Let me see.")
        .and_calls("fly", json!({}))
        .and_calls("create_record", json!(r#"{"type": "note", "content": "#))
        .and_calls("create_record", json!({"type": "note", "content": "oats"}));
    let (mishu, model) = start(wire, [batch, says("Fine.")]).await;

    ends(&mishu, "answered", 2, 0).await;

    let results = &model.seen()[1].results;
    assert!(results[0].contains("no tool of that name"), "{results:?}");
    assert!(results[1].contains("one JSON object"), "{results:?}");
    assert_eq!(contents(&mishu).await, ["oats"]);
}

async fn three_rounds_of_unknown_tools_end_the_turn(wire: AnyWire) {
    let (mishu, model) = start(wire, ["fly", "swim", "dig"].map(|it| calls(it, json!({})))).await;
    model.then(says("I cannot."));

    ends(&mishu, "invalid_tool_calls", 4, 0).await;

    assert_eq!(contents(&mishu).await, ["about the milk"]);
}

async fn a_failing_call_that_is_repeated_stops_the_loop(wire: AnyWire) {
    let failing = || calls("query_records", json!({"type": "spaceship"}));
    let (mishu, model) = start(wire, [failing(), failing(), failing(), says("I cannot.")]).await;

    ends(&mishu, "repeated_tool_calls", 4, 0).await;

    assert!(model.seen()[3].forbids_tools);
}

async fn a_retry_never_spends_a_round(wire: AnyWire) {
    let shaky = |step| [meets(Trouble::RateLimit(Duration::from_millis(1))), step];
    let (mishu, _model) = start(wire, five_rounds_then(says("So far.")).flat_map(shaky)).await;

    ends(&mishu, "budget_summarized", 6, 6).await;
}

fn five_rounds_then(last: Step) -> impl Iterator<Item = Step> {
    ["a", "b", "c", "d", "e"].map(looks_for).into_iter().chain([last])
}
