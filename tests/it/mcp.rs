//! MCP in both directions, with one mishu as another's server. `.ci/mcp-sdk` checks each direction
//! against the official SDK.

use serde_json::json;

use crate::{
    extras::{last_result, tool_names},
    support::{
        desk::with_model,
        model::{calls, says},
        process::Mishu,
    },
};

#[tokio::test]
async fn a_servers_marked_tools_read_its_others_wait_and_a_dead_one_costs_only_its_own() {
    let (other, (mut mishu, model)) = (Mishu::new(), with_model([]).await);
    other.given([json!({"type": "note", "content": "zebrafinch"})]).await;
    let settings = format!(
        "[mcp.servers.dead]\ncommand = 'no-such-program'\n\
         [mcp.servers.work]\ncommand = '{}'\nargs = ['mcp']\nread = ['query_records']\n\
         env = {{ MISHU_DATABASE_URL = 'sqlite://{}', MISHU_TIMEZONE = 'Asia/Taipei' }}\n",
        env!("CARGO_BIN_EXE_mishu"),
        other.database_path().display()
    );
    // The server would read a mishu.toml in the same folder, which does no harm without a model.
    std::fs::write(mishu.folder().join("mishu.toml"), settings).unwrap();
    model.then(calls("mcp_work_query_records", json!({})));
    model.then(calls(
        "mcp_work_create_record",
        json!({"type": "task", "content": "feed it", "amount": 5}),
    ));

    let reply = mishu.set("MISHU_LANGUAGE", "en").say("see to it at work").await;

    assert_eq!(tool_names(&model.requests()[0]).len(), 12);
    assert!(last_result(&model).contains("zebrafinch") && reply.contains("feed it"), "{reply}");
    assert_eq!(other.records().await.len(), 1);
    assert!(mishu.say("run").await.contains("☐ feed it $5"));
    assert_eq!(other.field("content").await, ["zebrafinch", "feed it"]);

    model.then(calls("mcp_work_query_records", json!({"type": "bird"}))).then(says("No."));
    mishu.say("and the birds").await;
    assert!(last_result(&model).contains("is not one of"));
}

#[tokio::test]
async fn the_server_exits_quietly_when_its_input_ends() {
    let output = Mishu::new().run(&["mcp"]).await;
    assert_eq!((output.code, output.stdout.as_str()), (Some(0), ""));
}
