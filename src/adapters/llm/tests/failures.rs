//! Retries, fallback, the deadline and cancelling.

use super::{ExitReason::*, *};

fn rate_limited(seconds: u64) -> Step {
    let retry_after = Some(Duration::from_secs(seconds));
    Some(Err(Failure { retry_after, ..Failure::new(Class::RateLimited, "scripted") }))
}

#[tokio::test(start_paused = true)]
async fn retries_spend_no_rounds() {
    let shaky = |step| [fails(Class::Unavailable), fails(Class::Unavailable), step];
    let script = spends_the_budget(says("So far.")).into_iter().flat_map(shaky).collect();
    Rig::new([script]).ends(BudgetSummarized, 6, 12).await;
}

#[tokio::test(start_paused = true)]
async fn an_engine_gets_as_many_attempts_as_its_failure_deserves() {
    for (class, attempts, exit) in [
        (Class::Unavailable, 3, ProvidersFailed),
        (Class::RateLimited, 3, ProvidersFailed),
        (Class::Stalled, 2, ProvidersFailed),
        (Class::BadKey, 1, ProvidersFailed),
        (Class::NoCredit, 1, ProvidersFailed),
        (Class::TooLarge, 1, Truncated),
        (Class::TooManyCalls, 1, InvalidToolCalls),
    ] {
        Rig::new([vec![fails(class); attempts as usize]]).ends(exit, 0, attempts - 1).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_wait_hint_is_obeyed_when_it_fits_the_deadline() {
    let rig = Rig::new([vec![rate_limited(7), says("Hi.")], vec![]]);
    rig.ends(Answered, 1, 1).await;
    assert_eq!(rig.seen(0)[1].at - rig.seen(0)[0].at, Duration::from_secs(7));
}

#[tokio::test(start_paused = true)]
async fn a_long_wait_hint_or_one_stall_moves_on_at_once() {
    for failure in [rate_limited(u64::MAX), fails(Class::Stalled)] {
        Rig::new([vec![failure], vec![says("Hi.")]]).ends(Answered, 1, 1).await;
    }
}

#[tokio::test(start_paused = true)]
async fn the_next_engine_is_told_of_finished_calls_and_cannot_repeat_them() {
    let save = calls(&[("save_note", r#"{"more":true}"#)]);
    let rig = Rig::new([vec![save.clone(), fails(Class::NoCredit)], vec![save, says("Done.")]]);
    rig.ends(Answered, 3, 1).await;
    assert_eq!(rig.ran(), ["save_note"]);
    let carried = Entry::Carried(vec![r#"save_note {"more":true} -> ok"#.into()]);
    assert_eq!(rig.seen(1)[0].entries[1..], [carried]);
}

#[tokio::test(start_paused = true)]
async fn a_failed_engine_waits_out_its_cool_down() {
    let rig = Rig::new([vec![fails(Class::BadKey), says("first")], vec![says("second"); 2]]);
    assert_eq!([rig.turn().await.text, rig.turn().await.text], ["second"; 2]);
    tokio::time::advance(Duration::from_secs(60)).await;
    assert_eq!(rig.turn().await.text, "first");
}

#[tokio::test(start_paused = true)]
async fn a_cooling_engine_is_still_the_last_resort() {
    let rig = Rig::new([vec![fails(Class::BadKey), says("Back.")]]);
    rig.ends(ProvidersFailed, 0, 0).await;
    rig.ends(Answered, 1, 0).await;
}

#[tokio::test(start_paused = true)]
async fn results_are_capped_and_overflow_drops_history_before_shortening_them() {
    let mut script = vec![calls(&[("find_notes", r#"{"long":1}"#)])];
    script.extend(vec![fails(Class::ContextOverflow); 3]);
    let rig = Rig::new([script]);
    rig.ends(ContextOverflow, 1, 2).await;
    assert_eq!(rig.seen(0)[2].entries[0], Entry::User(vec![Part::Text("now".into())]));
    for (request, limit) in [(1, 32 * 1024), (2, 32 * 1024), (3, 2 * 1024)] {
        let content = &rig.results(request)[0].content;
        assert!((limit - 3..=limit).contains(&content.len()));
        assert!(content.ends_with(prompts::RESULT_CUT));
    }
}

#[tokio::test(start_paused = true)]
async fn the_deadline_ends_the_turn_on_every_engine() {
    let started = Instant::now();
    Rig::new([vec![None], vec![]]).ends(Deadline, 1, 0).await;
    assert_eq!(started.elapsed(), DEADLINE);
}

#[tokio::test(start_paused = true)]
async fn a_started_call_outlives_the_deadline_but_no_other_starts() {
    let rig = Rig::new([vec![calls(&[("save_note", r#"{"slow":1}"#), ("find_notes", "")])]]);
    rig.ends(Deadline, 1, 0).await;
    assert_eq!(rig.ran(), ["save_note"]);
}

#[tokio::test(start_paused = true)]
async fn cancelling_ends_a_request_and_a_pause_alike() {
    for step in [None, rate_limited(30)] {
        let (rig, started) = (Rig::new([vec![step]]), Instant::now());
        tokio::join!(rig.ends(Cancelled, 1, 0), async {
            tokio::time::sleep(Duration::from_secs(1)).await;
            rig.cancel.cancel();
        });
        assert_eq!(started.elapsed(), Duration::from_secs(1));
    }
}
