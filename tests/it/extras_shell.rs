//! `exec_shell`, and the tap.

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::json;

use crate::{
    extras::{agent, turn_on},
    support::{
        app::TestApp,
        line_events::OWNER,
        model::{Step, calls},
        wait::{until, until_some},
    },
};

pub fn shell(command: &str) -> Step {
    calls("exec_shell", json!({ "command": command }))
}

/// Returns the data of [Run] and [Cancel].
async fn request(app: &TestApp, command: &str) -> [String; 2] {
    app.model.then(shell(command));
    let event = app.send(OWNER, "do it").await;
    app.drain().await;
    assert!(app.line.texts().pop().unwrap().ends_with(&format!("$ {command}")));
    ["run", "cancel"]
        .map(|name| format!("{name}:line-{}", event["webhookEventId"].as_str().unwrap()))
}

async fn press(app: &TestApp, data: &str) -> String {
    app.deliver(&[&app.line.postback(OWNER, data)]).await;
    app.drain().await;
    app.line.texts().pop().unwrap()
}

#[tokio::test]
async fn a_listed_program_runs_at_once_without_our_environment_and_within_its_output() {
    let (mishu, _model) = agent([shell("env"), shell("yes")]).await;

    let answer = mishu.ask("show the environment").await;

    assert_eq!((&answer["exit"], &answer["model_calls"]), (&json!("ended_by_tool"), &json!(1)));
    let reply = answer["reply"].as_str().unwrap();
    assert!(
        reply.contains("PATH=") && !reply.contains("MISHU") && !reply.contains("KEY"),
        "{reply}"
    );
    let flood = mishu.say("agree with me").await;
    assert!(flood.len() < 4_000 && flood.ends_with("too much output"));
}

#[tokio::test]
async fn any_other_command_runs_once_and_only_on_a_timely_tap() {
    let app = TestApp::spawn_with([], turn_on).await;
    let log = app.mishu.folder().join("log");
    let command = format!("echo ran >> {}; echo oops >&2; exit 3", log.display());

    let [run, cancel] = request(&app, &command).await;
    assert!(press(&app, &cancel).await.starts_with("Cancelled"));
    press(&app, &run).await;
    let [run, _] = request(&app, &command).await;
    app.execute("UPDATE approvals SET asked_at = asked_at - 301000").await;
    assert!(press(&app, &run).await.starts_with("Too late"));
    assert!(!log.exists());

    let [run, _] = request(&app, &command).await;
    assert!(press(&app, &run).await.ends_with("oops\nExit status 3"));
    press(&app, &run).await;
    assert_eq!(std::fs::read_to_string(log).unwrap(), "ran\n");
}

#[tokio::test]
async fn a_timeout_ends_the_whole_process_group() {
    let (mut mishu, _model) = agent([shell("sleep 600 & echo $!; wait")]).await;
    mishu.say("wait a while").await;

    let reply = mishu.set("MISHU_AGENT__DEADLINE_SECONDS", "2").say("Run").await;

    assert!(reply.contains("Timed out"), "{reply}");
    let child = reply.lines().nth(1).unwrap();
    let state = || {
        std::process::Command::new("ps").args(["-o", "stat=", "-p", child]).output().unwrap().stdout
    };
    until("its child to end", || matches!(state().first(), None | Some(b'Z'))).await;
}

#[tokio::test]
async fn a_command_is_not_run_again_after_a_crash() {
    let mut app = TestApp::spawn_with([], |mishu| {
        turn_on(mishu);
        mishu.set("MISHU_SHELL__ALLOW", "sh");
    })
    .await;
    let log = app.mishu.folder().join("log");
    app.model.then(shell(&format!("sh -c 'echo $$ >> {}; exec sleep 600'", log.display())));
    app.send(OWNER, "do it").await;
    let read = || std::fs::read_to_string(&log).ok()?.trim().parse().ok();
    let orphan = until_some("the command to start", async || read()).await;

    app.restart(Signal::SIGKILL).await;
    kill(Pid::from_raw(orphan), Signal::SIGKILL).unwrap();
    app.drain().await;

    app.assert_one_bubble("will not run it again");
    assert_eq!(read(), Some(orphan));
}

#[tokio::test]
async fn a_command_that_a_file_orders_is_shown_and_its_output_stays_from_the_model() {
    let app = TestApp::spawn_with(
        [shell("echo $((6 * 7))00"), crate::support::model::says("Hi.")],
        turn_on,
    )
    .await;
    app.deliver(&[&app.line.media(OWNER, json!({"type": "image"}), vec![1])]).await;
    app.drain().await;
    app.assert_one_bubble("$ echo");

    for words in ["Run", "hello there"] {
        app.send(OWNER, words).await;
        app.drain().await;
    }

    assert!(app.line.texts()[1].contains("4200") && !app.model.seen()[1].words.contains("4200"));
}
