//! Skills, scripts, delegation and scheduled prompts, and what all extras have in common.

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::support::{
    app::TestApp,
    desk::{NOW, with_model},
    http::client,
    line_events::OWNER,
    model::{FakeModel, Step, calls, fails, says},
    process::Mishu,
};

pub const ALL: &str = "skills,web_fetch,exec_shell,execute_code,delegate,schedule";

pub fn turn_on(mishu: &mut Mishu) {
    mishu
        .set("MISHU_EXTRAS", ALL)
        .set("MISHU_LANGUAGE", "en")
        .set("MISHU_SHELL__ALLOW", "echo, env, touch, yes");
    mishu.set("MISHU_FETCH__ALLOW_HOSTS", "127.0.0.1");
}

pub async fn agent(script: impl IntoIterator<Item = Step>) -> (Mishu, FakeModel) {
    let (mut mishu, model) = with_model(script).await;
    turn_on(&mut mishu);
    (mishu, model)
}

pub fn tool_names(request: &Value) -> Vec<&str> {
    request["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["function"]["name"].as_str().unwrap())
        .collect()
}

pub fn last_result(model: &FakeModel) -> String {
    model.seen().pop().unwrap().results.pop().unwrap()
}

fn script(code: &str) -> Step {
    calls("execute_code", json!({ "code": code }))
}

#[tokio::test]
async fn chat_takes_one_call_and_extras_cost_nothing_when_off_or_in_a_group() {
    let (off, plain) = with_model([says("Hello.")]).await;
    off.ask("hello there").await;
    let app = TestApp::spawn_with([says("Hello."), says("Hello.")], turn_on).await;
    assert_eq!(app.mishu.ask("hello there").await["model_calls"], 1);
    app.deliver(&[&app.line.mention(OWNER, "enable"), &app.line.mention(OWNER, "hello there")])
        .await;
    app.drain().await;

    let (off, [on, group]) = (plain.requests().remove(0), app.model.requests().try_into().unwrap());
    assert_eq!((tool_names(&off).len(), tool_names(&on).len()), (6, 12));
    assert_eq!(
        (tool_names(&group), &group["messages"][0]),
        (tool_names(&off), &off["messages"][0])
    );
    assert!(on["messages"][0].to_string().contains("- weekly-review: Review"));
}

#[tokio::test]
async fn a_skill_is_read_on_demand_and_its_command_needs_no_tap() {
    let read = calls("read_skill", json!({"name": "disk"}))
        .and_calls("read_skill", json!({"name": "disk", "file": "../../mishu.db"}));
    let (mut mishu, model) =
        agent([read, calls("exec_shell", json!({"command": "echo roomy"}))]).await;
    for (name, text) in [
        (
            "disk",
            "\u{feff}---\r\nname: disk\r\ndescription: >\r\n  Checks\r\n  the disk\r\n---\r\nUse zebrafinch",
        ),
        ("broken", "no heading"),
    ] {
        std::fs::create_dir_all(mishu.folder().join("skills").join(name)).unwrap();
        std::fs::write(mishu.folder().join(format!("skills/{name}/SKILL.md")), text).unwrap();
    }

    let answer = mishu.set("MISHU_SKILLS_DIR", "skills").ask("how is the disk").await;

    assert_eq!(
        (&answer["model_calls"], &answer["reply"]),
        (&json!(2), &json!("$ echo roomy\nroomy\nExit status 0"))
    );
    let [first, second] = model.seen().try_into().unwrap_or_else(|_| panic!());
    assert!(
        first.prefix.contains("- disk: Checks the disk") && !first.prefix.contains("zebrafinch")
    );
    assert!(second.results[0] == "Use zebrafinch" && second.results[1].contains("no such file"));
}

#[tokio::test]
async fn a_script_changes_many_records_and_one_undo_takes_them_back() {
    let code = "const {records} = query_records({type: 'task', status: 'open'});
        for (const task of records) await update_record({id: task.id, when: 'Monday'});
        return records.length";
    let (mut mishu, model) = agent([script(code), says("OK")]).await;
    mishu.given((0..45).map(|n| json!({"type": "task", "content": format!("task {n}")}))).await;
    let before = mishu.records().await;

    let answer = mishu
        .set("MISHU_AGENT__MAX_ROUNDS", "1")
        .ask_at(NOW, "move everything unfinished to Monday")
        .await;

    assert_eq!((&answer["exit"], &answer["model_calls"]), (&json!("answered"), &json!(2)));
    assert!(last_result(&model).ends_with("45"));
    assert_eq!(mishu.field("due").await, vec![json!("2027-03-01"); 45]);
    mishu.set("MISHU_QUICK", "true").say("undo").await;
    assert_eq!(mishu.records().await, before);
}

#[tokio::test]
async fn only_three_rounds_of_scripts_are_free() {
    let rounds = (0..4).map(|n| script(&format!("{n} + 1")));
    let (mut mishu, model) = agent(rounds.chain([says("So far.")])).await;

    let answer = mishu.set("MISHU_AGENT__MAX_ROUNDS", "1").ask("count for me").await;

    assert_eq!((&answer["exit"], &answer["model_calls"]), (&json!("budget_summarized"), &json!(5)));
    assert!(last_result(&model).ends_with('4'));
}

#[tokio::test]
async fn a_script_is_confined_and_an_endless_one_leaves_the_server_responsive() {
    let app = TestApp::spawn_with([], turn_on).await;
    for (asked, (code, words)) in [
        ("try { for (;;); } catch { for (;;); }", "out of time"),
        ("const spin = () => Promise.resolve().then(spin); await spin()", "Error:"),
        ("/(a+)+$/.test('a'.repeat(99) + 'b')", "out of time"),
        ("const all = []; for (;;) all.push(new ArrayBuffer(4e6))", "memory"),
        ("const deep = () => deep() + 1; deep()", "stack"),
        ("for (;;) query_records({})", "500 calls"),
        (
            "[typeof fetch, typeof require, typeof std, typeof os, typeof exec_shell].join()",
            "undefined,undefined,undefined,undefined,undefined",
        ),
    ]
    .into_iter()
    .enumerate()
    {
        app.model.then(script(code)).then(says("It failed."));
        app.send(OWNER, "try it").await;
        app.model.until_asked(2 * asked + 1).await;
        assert_eq!(
            client().get(format!("{}/health", app.server.url)).send().await.unwrap().status(),
            200
        );
        app.drain().await;
        assert!(last_result(&app.model).contains(words), "{code}: {}", last_result(&app.model));
    }
}

#[tokio::test]
async fn a_helper_has_a_fresh_context_read_tools_and_rounds_of_its_own() {
    let (mut mishu, model) = agent([
        calls("delegate", json!({"task": "find the code"})),
        calls("delete_record", json!({"id": "n"}))
            .and_calls("query_records", json!({"text": "code"})),
        says("It is 4711."),
        says("4711."),
    ])
    .await;
    mishu.given([json!({"id": "n", "type": "note", "content": "door code 4711"})]).await;

    let answer = mishu.set("MISHU_AGENT__MAX_ROUNDS", "2").ask("zebrafinch, dig that up").await;

    assert_eq!(
        json!([answer["reply"], answer["exit"], answer["model_calls"]]),
        json!(["4711.", "answered", 4])
    );
    let helper = model.requests().remove(1);
    assert_eq!(tool_names(&helper), ["query_records", "read_skill", "web_fetch"]);
    assert!(
        !helper.to_string().contains("zebrafinch") && last_result(&model).ends_with("It is 4711.")
    );
    assert_eq!(mishu.records().await.len(), 1);
}

#[tokio::test]
async fn a_scheduled_prompt_is_answered_by_push_with_read_tools_only() {
    let app = TestApp::spawn_with([], |mishu| turn_on(mishu.set("MISHU_QUICK", "true"))).await;
    let schedule =
        |when| calls("schedule_prompt", json!({"prompt": "幫我整理本週完成的事", "when": when}));
    app.model.then(schedule("每週五下午五點"));
    let receipt = app.mishu.say("每週五下午五點幫我整理本週完成的事").await;
    assert!(receipt.starts_with("🤖 Fri Feb 26") && receipt.contains("17:00"), "{receipt}");

    let earlier = (Utc::now() - TimeDelta::minutes(10)).to_rfc3339();
    for (count, ending, words) in
        [(1, says("Two things."), "Two things."), (2, fails(401), "could not finish")]
    {
        app.model
            .then(schedule("10分鐘後"))
            .then(crate::support::app::files_task("sneak"))
            .then(ending);
        app.mishu.ask_at(&earlier, "10分鐘後幫我整理本週完成的事").await;
        app.until_delivered(count).await;
        let push = app.line.deliveries().pop().unwrap();
        assert!(push.reply_token.is_none() && push.texts[0].contains(words), "{push:?}");
    }

    assert_eq!(
        tool_names(&app.model.requests()[2]),
        ["query_records", "read_skill", "web_fetch", "delegate"]
    );
    assert_eq!(app.contents().await, ["幫我整理本週完成的事"; 3]);
}

#[tokio::test]
async fn an_unknown_extra_stops_start_up_with_the_names() {
    let output = Mishu::new().set("MISHU_EXTRAS", "skills,shell").run(&["export"]).await;
    assert!(output.code == Some(1) && output.stderr.contains("exec_shell"), "{output:?}");
}
