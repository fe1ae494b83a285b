//! What the loop does with a model's answers.

use super::{ExitReason::*, *};

const SAVE: (&str, &str) = ("save_note", "{}");
const FIND: (&str, &str) = ("find_notes", "");

#[tokio::test(start_paused = true)]
async fn equal_actions_in_one_batch_both_run_and_end_the_turn() {
    let rig = Rig::new([vec![calls(&[SAVE, SAVE])]]);
    assert_eq!(rig.ends(EndedByTool, 1, 0).await.text, "");
    let ran = rig.ran.lock().unwrap();
    let places: Vec<_> = ran.iter().map(|(_, call)| (call.round, call.calls_after)).collect();
    assert_eq!(places, [(1, 1), (1, 0)]);
}

#[tokio::test(start_paused = true)]
async fn one_read_in_a_batch_keeps_the_turn_going() {
    let rig = Rig::new([vec![calls(&[SAVE, FIND]), says("Two.")]]);
    let outcome = rig.ends(Answered, 2, 0).await;
    assert_eq!(outcome.text, "Two.");
    assert_eq!(outcome.usage.tokens, Tokens { input: 6, cached: 4, output: 2 });
}

#[tokio::test(start_paused = true)]
async fn spent_rounds_get_one_grace_call() {
    let rig = Rig::new([spends_the_budget(says("So far."))]);
    assert_eq!(rig.ends(BudgetSummarized, 6, 0).await.text, "So far.");
    let seen = rig.seen(0);
    assert_eq!((seen[4].tool_use, seen[5].tool_use), (ToolUse::Allowed, ToolUse::Forbidden));
    assert_eq!(seen[5].entries.last(), Some(&Entry::Instruction(prompts::GRACE)));
}

#[tokio::test(start_paused = true)]
async fn a_grace_call_without_words_exhausts_the_budget_and_runs_nothing() {
    for (last, rounds) in [(calls(&[SAVE]), 6), (says(""), 6), (fails(Class::BadRequest), 5)] {
        let rig = Rig::new([spends_the_budget(last)]);
        assert_eq!(rig.ends(BudgetExhausted, rounds, 0).await.text, "");
        assert_eq!(rig.ran(), ["find_notes"; 5]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_done_action_is_not_run_again_and_its_third_call_ends_the_turn() {
    let first = calls(&[("save_note", r#"{"a":1,"more":true}"#)]);
    let again = calls(&[("SaveNote", r#"{"more": true, "b": null, "a": 1}"#)]);
    let rig = Rig::new([vec![first, again.clone(), again, says("Saved.")]]);
    assert_eq!(rig.ends(RepeatedToolCalls, 4, 0).await.text, "Saved.");
    assert_eq!(rig.ran(), ["save_note"]);
    assert!(rig.results(2)[0].content.starts_with(prompts::ALREADY_DONE));
}

#[tokio::test(start_paused = true)]
async fn a_failing_action_may_be_repeated_but_not_for_ever() {
    let failing = calls(&[("save_note", r#"{"fail":1}"#)]);
    let rig = Rig::new([vec![failing.clone(), failing.clone(), failing, says("")]]);
    rig.ends(RepeatedToolCalls, 4, 0).await;
    assert_eq!(rig.ran().len(), 3);
}

#[tokio::test(start_paused = true)]
async fn a_name_is_repaired_only_when_there_is_no_doubt() {
    let saves = ["Save-Note", "default_api.save_note", "mcp__sec__save_note", "save_note_tool"];
    let debris = ["save_note<|channel|>commentary", "functions.save_note:0"];
    let cases = saves.into_iter().chain(debris).map(|name| (name, vec!["save_note"]));
    let guesses = [("find_note", vec!["find_notes"]), ("save_notes", vec![]), ("", vec![])];
    for (name, ran) in cases.chain(guesses) {
        let rig = Rig::new([vec![calls(&[(name, r#"{"more":true}"#)]), says("Done.")]]);
        rig.ends(Answered, 2, 0).await;
        assert_eq!(rig.ran(), ran, "{name}");
    }
}

#[tokio::test(start_paused = true)]
async fn bad_calls_are_told_their_fault_while_good_ones_run() {
    let batch = [("fly", "{}"), ("save_note", "{\"a\":"), ("save_note", "[]"), SAVE];
    let rig = Rig::new([vec![calls(&batch), says("Partly.")]]);
    rig.ends(Answered, 2, 0).await;
    let results = rig.results(1);
    assert_eq!(results.iter().map(|it| it.is_error).collect::<Vec<_>>(), [true, true, true, false]);
    assert!(results[0].content.ends_with("save_note, find_notes"));
    assert!(results[1].content.contains("EOF while parsing"));
    assert_eq!(rig.ran(), ["save_note"]);
}

#[tokio::test(start_paused = true)]
async fn three_rounds_of_bad_calls_end_the_turn() {
    let bad = |name| calls(&[(name, "{")]);
    let rig = Rig::new([vec![bad("fly"), bad("swim"), bad("save_note"), says("I cannot.")]]);
    rig.ends(InvalidToolCalls, 4, 0).await;
}

#[tokio::test(start_paused = true)]
async fn a_cut_call_never_runs_and_is_asked_for_once_more_with_more_room() {
    let rig = Rig::new([vec![stopped(Stop::Cut, calls(&[SAVE])); 2]]);
    assert_eq!(rig.ends(Truncated, 1, 1).await.text, "");
    assert!(rig.ran().is_empty());
    assert_eq!(rig.seen(0)[1].output_tokens, 2 * rig.seen(0)[0].output_tokens);
}

#[tokio::test(start_paused = true)]
async fn cut_text_is_kept() {
    let rig = Rig::new([vec![stopped(Stop::Cut, says("Half"))]]);
    assert_eq!(rig.ends(Truncated, 1, 0).await.text, "Half");
}

#[tokio::test(start_paused = true)]
async fn an_empty_reply_is_nudged_once() {
    let rig = Rig::new([vec![says(""), says("")]]);
    rig.ends(EmptyResponse, 1, 1).await;
    assert_eq!(rig.seen(0)[1].entries.last(), Some(&Entry::Instruction(prompts::EMPTY_REPLY)));
}

#[tokio::test(start_paused = true)]
async fn a_refusal_runs_nothing_and_is_not_taken_to_another_engine() {
    for (refusal, rounds) in
        [(stopped(Stop::Refused, calls(&[SAVE])), 1), (fails(Class::Refused), 0)]
    {
        let rig = Rig::new([vec![refusal], vec![]]);
        assert_eq!(rig.ends(Refused, rounds, 0).await.text, "");
        assert!(rig.ran().is_empty());
    }
}
