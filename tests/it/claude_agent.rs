//! The `claude-agent` engine, through `mishu ask`.

use std::{path::Path, process::Command, time::Duration};

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{
    app::files_task,
    claude_agent::ClaudeAgent::{self, Fake, Real},
    http::FakeServer,
    model::{
        API_KEY, FakeModel, Finish, Step, Trouble, Wire, calls, fails, hangs, meets, pings, says,
    },
    process::Mishu,
    wait::until,
};

/// Stories that hold for the real CLI too, which keeps the fake one honest.
macro_rules! with_either_cli {
    ($($story:ident),* $(,)?) => {
        mod fake_cli {
            $(#[tokio::test]
            async fn $story() {
                super::$story(&super::Fake).await;
            })*
        }
        mod real_cli {
            $(#[tokio::test]
            #[ignore = "needs the real CLI: see docs/models.md#the-claude-agent-sdk"]
            async fn $story() {
                super::$story(&super::Real).await;
            })*
        }
    };
}

with_either_cli![
    a_round_of_actions_costs_one_call,
    an_action_beside_a_question_does_not_end_the_turn,
    paths_and_commands_in_a_message_stay_text,
    a_call_of_a_cut_or_broken_response_never_runs,
    a_call_that_the_cli_refuses_never_runs,
    the_grace_call_has_the_results_and_no_tools,
    failures_are_named_without_the_key_or_the_chat,
    an_overload_is_retried_and_a_long_rate_limit_is_not,
    an_unknown_model_is_named,
    a_stream_of_pings_has_stalled,
];

type Cli = &'static ClaudeAgent;

async fn start(cli: Cli, script: impl IntoIterator<Item = Step>) -> (Mishu, FakeModel) {
    let (mut mishu, model) = (Mishu::new(), FakeModel::speaking(cli, script).await);
    model.configure(&mut mishu);
    (mishu, model)
}

/// The answer and the log.
async fn ask(mishu: &Mishu, text: &str) -> (Value, String) {
    let output = mishu.run(&["ask", "--json", text]).await;
    (serde_json::from_str(&output.stdout).expect(&output.stderr), output.stderr)
}

fn looks_for(text: &str) -> Step {
    calls("query_records", json!({"text": text}))
}

#[track_caller]
fn check((answer, log): &(Value, String), exit: &str, model_calls: u32) {
    let ending = (&answer["exit"], &answer["model_calls"]);
    assert_eq!(ending, (&json!(exit), &json!(model_calls)), "{log}");
}

async fn a_round_of_actions_costs_one_call(cli: Cli) {
    let milk = json!({"type": "task", "content": "milk"});
    let (mishu, _model) = start(cli, [files_task("milk").and_calls("create_record", milk)]).await;

    check(&ask(&mishu, "milk, twice").await, "ended_by_tool", 1);

    assert_eq!(mishu.records().await.len(), 2);
    assert_eq!(mishu.turns().await[0]["tokens"], json!({"input": 40, "cached": 60, "output": 10}));
}

async fn an_action_beside_a_question_does_not_end_the_turn(cli: Cli) {
    let both = files_task("牛奶").and_calls("query_records", json!({"text": "牛奶"}));
    let (mishu, model) = start(cli, [both, files_task("牛奶"), says("Just one.")]).await;

    check(&ask(&mishu, "add it and list it").await, "answered", 3);

    assert_eq!(mishu.records().await.len(), 1);
    let results = &model.seen()[2].results;
    assert!(results[1].contains("牛奶") && results[2].contains("not run again"), "{results:?}");
}

async fn paths_and_commands_in_a_message_stay_text(cli: Cli) {
    let (mishu, model) = start(cli, [says("Hello.")]).await;
    let file = mishu.folder().join("diary.txt");
    std::fs::write(&file, "the diary's words").unwrap();
    let message = format!("/clear @{}", file.display());

    assert_eq!(mishu.ask(&message).await["reply"], "Hello.");

    assert!(model.seen()[0].words.contains(&message));
    assert!(!model.requests()[0].to_string().contains("diary's words"));
}

async fn a_call_of_a_cut_or_broken_response_never_runs(cli: Cli) {
    for finish in [Finish::Cut, Finish::Broken, Finish::Overloaded] {
        let (mishu, _model) =
            start(cli, [files_task("mi").ending(finish), files_task("milk")]).await;

        check(&ask(&mishu, "milk").await, "ended_by_tool", 1);

        let records = mishu.records().await;
        assert!(matches!(&records[..], [only] if only["content"] == "milk"), "{records:?}");
    }
}

async fn a_call_that_the_cli_refuses_never_runs(cli: Cli) {
    let misspelt = calls("CreateRecord", json!({"type": "task", "content": "mi"}));
    let script = [misspelt, calls("create_record", json!("{\"type\":")), files_task("milk")];
    let (mishu, _model) = start(cli, script).await;

    check(&ask(&mishu, "milk").await, "ended_by_tool", 3);

    assert_eq!(mishu.records().await.len(), 1);
}

async fn the_grace_call_has_the_results_and_no_tools(cli: Cli) {
    let (mut mishu, model) = start(cli, [looks_for("a"), looks_for("b"), says("Not yet.")]).await;
    mishu.set("MISHU_AGENT__MAX_ROUNDS", "2");

    check(&ask(&mishu, "find it").await, "budget_summarized", 3);

    let grace = &model.seen()[2];
    assert!(grace.forbids_tools && grace.words.contains(r#"query_records {"text":"b"} ->"#));
}

async fn failures_are_named_without_the_key_or_the_chat(cli: Cli) {
    for (step, exit, cause) in [
        (meets(Trouble::BadKey), "providers_failed", "the API key was refused"),
        (meets(Trouble::NoCredit), "providers_failed", "out of credit"),
        (meets(Trouble::ContextOverflow), "context_overflow", "does not fit"),
    ] {
        let (mishu, _model) = start(cli, [step]).await;

        let asked = ask(&mishu, "passport").await;

        check(&asked, exit, 0);
        let log = asked.1;
        assert!(
            log.contains(cause) && !log.contains(API_KEY) && !log.contains("passport"),
            "{log}"
        );
    }
}

async fn an_overload_is_retried_and_a_long_rate_limit_is_not(cli: Cli) {
    let limit = meets(Trouble::RateLimit(Duration::from_secs(58)));
    let (mut mishu, _model) = start(cli, [fails(529), limit]).await;
    mishu.set("MISHU_AGENT__DEADLINE_SECONDS", "55");

    let asked = ask(&mishu, "hello").await;

    check(&asked, "providers_failed", 0);
    assert!(asked.1.contains("limiting requests"), "{}", asked.1);
}

async fn an_unknown_model_is_named(cli: Cli) {
    // The real CLI asks again after a 404, without streaming, so this cannot be a script.
    let server = FakeServer::start(|_| cli.error(404, "model: claude-haiku-5-5")).await;
    let mut mishu = Mishu::new();
    cli.configure(&mut mishu, &server.url);

    let asked = ask(&mishu, "hello").await;

    check(&asked, "providers_failed", 0);
    assert!(asked.1.contains("the model was not found"), "{}", asked.1);
}

async fn a_stream_of_pings_has_stalled(cli: Cli) {
    let (mut mishu, model) = start(cli, [looks_for("milk"), pings(), says("None.")]).await;
    mishu.set("MISHU_AGENT__STALL_SECONDS", "8");

    check(&ask(&mishu, "any milk?").await, "answered", 2);

    assert!(model.seen()[2].words.contains("query_records"));
}

#[tokio::test]
async fn a_crash_has_its_own_exit_and_the_next_engine_repeats_nothing() {
    let saves = || calls("create_record", json!({"type": "note", "content": "x", "more": true}));
    let (mut mishu, model) = start(&Fake, [looks_for("x"), saves(), saves(), says("Fine.")]).await;

    let crashed = ask(mishu.set("MISHU_MODEL", "claude-agent/crash"), "find x").await;
    check(&crashed, "engine_crashed", 1);
    assert!(crashed.1.contains("exit status: 3"), "{}", crashed.1);
    assert_nothing_is_left(&model.requests()[0]).await;

    mishu.set("MISHU_MODEL", "claude-agent/crash,claude-agent");
    check(&ask(&mishu, "note x").await, "answered", 3);
    assert_eq!(mishu.records().await.iter().filter(|it| it["content"] == "x").count(), 1);
}

#[tokio::test]
async fn a_cli_that_is_old_or_brings_tools_or_floods_is_stopped() {
    for (model, exit, cause) in [
        ("old", "providers_failed", "too old"),
        ("intruder", "providers_failed", "other tools than ours"),
        ("flood", "truncated", "too large"),
    ] {
        let (mut mishu, _model) = start(&Fake, []).await;

        let asked = ask(mishu.set("MISHU_MODEL", format!("claude-agent/{model}")), "hello").await;

        check(&asked, exit, 0);
        assert!(asked.1.contains(cause), "{}", asked.1);
    }
}

#[tokio::test]
async fn a_missing_cli_is_named_and_the_next_engine_answers() {
    let (mut mishu, model) = (Mishu::new(), FakeModel::start([says("Hello.")]).await);
    model.configure(&mut mishu);
    let empty = mishu.folder().display().to_string();
    mishu.set("MISHU_MODEL", "claude-agent,openai").set("PATH", empty);
    mishu.set("ANTHROPIC_API_KEY", API_KEY).set("MISHU_ANTHROPIC__BASE_URL", "http://127.0.0.1:1");

    let asked = ask(&mishu, "hello").await;

    check(&asked, "answered", 1);
    assert!(asked.1.contains("MISHU_CLAUDE_AGENT__COMMAND"), "{}", asked.1);
}

#[tokio::test]
async fn a_key_is_needed_even_for_a_local_server() {
    let (mut mishu, _model) = start(&Fake, []).await;

    let output = mishu.unset("ANTHROPIC_API_KEY").run(&["ask", "hello"]).await;

    assert!(output.code != Some(0) && output.stderr.contains("ANTHROPIC_API_KEY"), "{output:?}");
}

#[tokio::test]
async fn one_process_serves_a_turn_and_is_gone_however_the_turn_ends() {
    let (mut mishu, model) = start(&Fake, [looks_for("a"), says("No."), hangs(), hangs()]).await;

    check(&ask(&mishu, "any a?").await, "answered", 2);
    let mut stopped = mishu.spawn(&["ask", "hello"]);
    model.until_asked(3).await;
    stopped.stop(Signal::SIGTERM).await;
    check(&ask(mishu.set("MISHU_AGENT__DEADLINE_SECONDS", "5"), "hello").await, "deadline", 1);

    let requests = model.requests();
    assert_eq!(requests[0]["metadata"], requests[1]["metadata"]);
    for request in &requests {
        assert_nothing_is_left(request).await;
    }
}

/// The fake CLI tells its folder and its processes in each request.
async fn assert_nothing_is_left(request: &Value) {
    assert!(!Path::new(request["metadata"]["home"].as_str().unwrap()).exists());
    for pid in request["metadata"]["pids"].as_array().unwrap() {
        until("the process to be gone", || {
            let ps = Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output();
            // An orphan stays a zombie in a container that has no init.
            matches!(ps.unwrap().stdout.trim_ascii().first(), None | Some(b'Z'))
        })
        .await;
    }
}
