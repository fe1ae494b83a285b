//! Errors, silence and interruptions, with no other engine to turn to.

use std::time::Duration;

use nix::sys::signal::Signal;

use super::*;
use crate::support::model::{API_KEY, Trouble, fails, hangs, meets, pings, responds, says};

on_every_engine!(
    a_wait_hint_is_obeyed,
    a_server_error_is_tried_three_times_and_the_words_are_kept,
    a_failure_that_waiting_cannot_mend_is_asked_once_and_named,
    the_log_names_an_unanswered_result_but_no_key_or_chat,
    an_overflow_with_nothing_to_drop_ends_the_turn,
    an_interrupt_cancels_the_turn_and_the_receipt_is_still_given;
    except claude_agent:
    an_overflow_drops_the_history_and_sends_no_void_signature,
    a_model_that_never_answers_meets_the_deadline,
);

async fn a_wait_hint_is_obeyed(wire: AnyWire) {
    // Longer than the first pause without a hint can be.
    let limit = meets(Trouble::RateLimit(Duration::from_secs(1)));
    let (mishu, _model) = start(wire, [limit, says("Hi.")]).await;

    ends(&mishu, "answered", 1, 1).await;

    assert!(mishu.turns().await[0]["duration_ms"].as_u64() >= Some(1000));
}

async fn a_server_error_is_tried_three_times_and_the_words_are_kept(wire: AnyWire) {
    let error = |status| responds(wire.error(status, "Busy.").with_header("retry-after", "0"));
    let (mishu, _model) = start(wire, [500, 529, 503].map(error)).await;

    ends(&mishu, "providers_failed", 0, 2).await;

    assert_eq!(contents(&mishu).await, ["about the milk"]);
}

async fn a_failure_that_waiting_cannot_mend_is_asked_once_and_named(wire: AnyWire) {
    for (failure, cause) in [
        (meets(Trouble::NoCredit), "out of credit"),
        (meets(Trouble::BadKey), "key was refused"),
        (meets(Trouble::RateLimit(Duration::from_secs(3600))), "limiting requests"),
        (fails(404), "model was not found"),
    ] {
        let (mishu, _model) = start(wire, [failure]).await;

        let output = mishu.run(&["ask", "--json", "hello"]).await;

        assert!(output.stdout.contains("providers_failed"), "{output:?}");
        assert!(output.stderr.contains(cause), "{output:?}");
    }
}

async fn the_log_names_an_unanswered_result_but_no_key_or_chat(wire: AnyWire) {
    let echo = responds(wire.error(401, &format!("{API_KEY}: passport")));
    let (mishu, _model) = start(wire, [looks_for("passport"), echo]).await;

    let log = mishu.run(&["ask", "where is my passport?"]).await.stderr;

    assert!(log.contains("HTTP 401") && log.contains("never answered"), "{log}");
    assert!(!log.contains(API_KEY) && !log.contains("passport"), "{log}");
}

async fn an_overflow_drops_the_history_and_sends_no_void_signature(wire: AnyWire) {
    let overflow = meets(Trouble::ContextOverflow);
    let script = [says("Long ago."), looks_for("milk"), overflow, looks_for("oats"), says("None.")];
    let (mishu, model) = start(wire, script).await;
    mishu.ask("hello").await;

    ends(&mishu, "answered", 3, 1).await;

    let seen = model.seen();
    assert!(seen[2].words.contains("Long ago.") && !seen[3].words.contains("Long ago."));
    assert!(seen[3].words.contains("about the milk"));
    assert_eq!(seen[3].results, seen[2].results);
}

async fn an_overflow_with_nothing_to_drop_ends_the_turn(wire: AnyWire) {
    let (mishu, _model) = start(wire, [meets(Trouble::ContextOverflow)]).await;

    ends(&mishu, "context_overflow", 0, 0).await;
}

async fn a_model_that_never_answers_meets_the_deadline(wire: AnyWire) {
    let (mut mishu, _model) = start(wire, [pings()]).await;
    mishu.set("MISHU_AGENT__DEADLINE_SECONDS", "1");

    ends(&mishu, "deadline", 1, 0).await;

    assert_eq!(contents(&mishu).await, ["about the milk"]);
}

async fn an_interrupt_cancels_the_turn_and_the_receipt_is_still_given(wire: AnyWire) {
    let (mishu, model) = start(wire, [saves_and_goes_on("oats"), hangs()]).await;
    let mut process = mishu.spawn(&["ask", "--json", "about the milk"]);
    model.until_asked(2).await;

    let answer: Value = serde_json::from_str(&process.stop(Signal::SIGINT).await.stdout).unwrap();

    assert_eq!(answer["exit"], "cancelled");
    assert!(answer["reply"].as_str().unwrap().contains("oats"), "{answer}");
}
