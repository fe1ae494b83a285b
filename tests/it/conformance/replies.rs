//! Responses that come with a 200 and are still not a whole answer.

use super::*;
use crate::support::model::{Finish, says};

on_every_engine!(
    a_cut_call_never_runs_and_is_asked_for_once_more_with_more_room,
    cut_text_is_shown_as_cut,
    a_refusal_runs_nothing_and_keeps_the_words,
    an_empty_reply_is_nudged_once,
    a_stream_that_breaks_is_asked_for_again_and_its_call_never_runs,
    an_error_inside_a_200_is_an_error,
    a_response_of_over_a_hundred_calls_runs_none,
);

async fn a_cut_call_never_runs_and_is_asked_for_once_more_with_more_room(wire: AnyWire) {
    let cut = || saves("half").ending(Finish::Cut);
    let (mishu, model) = start(wire, [cut(), cut()]).await;

    ends(&mishu, "truncated", 1, 1).await;

    assert_eq!(model.seen()[1].output_cap, 2 * model.seen()[0].output_cap);
    assert_eq!(contents(&mishu).await, ["about the milk"]);
}

async fn cut_text_is_shown_as_cut(wire: AnyWire) {
    let (mishu, _model) = start(wire, [says("Milk is").ending(Finish::Cut)]).await;

    assert!(ends(&mishu, "truncated", 1, 0).await.starts_with("Milk is…"));
}

async fn a_refusal_runs_nothing_and_keeps_the_words(wire: AnyWire) {
    let (mishu, _model) = start(wire, [saves("half").ending(Finish::Refused)]).await;

    ends(&mishu, "refused", 1, 0).await;

    assert_eq!(contents(&mishu).await, ["about the milk"]);
}

async fn an_empty_reply_is_nudged_once(wire: AnyWire) {
    let script = [looks_for("milk"), says(""), looks_for("oats"), says(" "), says("")];
    let (mishu, model) = start(wire, script).await;

    ends(&mishu, "empty_response", 3, 2).await;

    assert!(model.seen()[2].words.contains("Your reply was empty"));
}

async fn a_stream_that_breaks_is_asked_for_again_and_its_call_never_runs(wire: AnyWire) {
    let (mishu, _model) = start(wire, [saves("half").ending(Finish::Broken), saves("oats")]).await;

    ends(&mishu, "ended_by_tool", 1, 1).await;

    assert_eq!(contents(&mishu).await, ["oats"]);
}

async fn an_error_inside_a_200_is_an_error(wire: AnyWire) {
    let (mishu, _model) = start(wire, [says("Hal").ending(Finish::Overloaded), says("Hi.")]).await;

    assert_eq!(ends(&mishu, "answered", 1, 1).await, "Hi.");
}

async fn a_response_of_over_a_hundred_calls_runs_none(wire: AnyWire) {
    let flood = (0..100).fold(saves("oats"), |step, _| step.and_calls("query_records", json!({})));
    let (mishu, _model) = start(wire, [flood]).await;

    ends(&mishu, "invalid_tool_calls", 0, 0).await;

    assert_eq!(contents(&mishu).await, ["about the milk"]);
}
