//! Edits, deletions and undo reaching Notion.

use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::json;

use crate::{
    notion::CREATE_ROW,
    support::{
        notion::Fault,
        notion_pair::Pair,
        notion_workspace::{OTHER_PAGE, PAGE},
        process::Mishu,
        wait::until,
    },
};

async fn delete_a(pair: &Pair) {
    pair.act("delete_record", json!({"id": "a"})).await;
}

async fn undo(pair: &Pair) {
    pair.act("undo", json!({})).await;
}

#[tokio::test]
async fn an_edit_a_deletion_and_their_undoing_all_reach_the_same_row() {
    let pair = Pair::mirrored(&["a", "b"]).await;
    let status = || pair.notion.with(|space| space.databases[0].cell(0, "Status"))["name"].clone();

    pair.act("update_record", json!({"id": "a", "content": "new", "status": "done"})).await;
    assert_eq!(pair.notion.titles(), ["new", "b"]);
    assert_eq!(status(), "Done");
    delete_a(&pair).await;
    assert_eq!(pair.notion.titles(), ["b"]);
    undo(&pair).await;
    assert_eq!(pair.notion.titles(), ["new", "b"]);
    undo(&pair).await;
    assert_eq!(pair.notion.titles(), ["a", "b"]);
    assert_ne!(status(), "Done");
    assert_eq!(pair.notion.count(CREATE_ROW), 2);
}

#[tokio::test]
async fn a_record_deleted_before_its_upload_gets_a_row_only_if_it_is_restored() {
    let mut pair = Pair::without_notion(&["a", "b"]).await;
    delete_a(&pair).await;
    pair.notion.connect(&mut pair.mishu);

    assert_eq!(pair.catch_up().await, ["b"]);
    assert_eq!(pair.notion.count(CREATE_ROW), 1);
    undo(&pair).await;
    assert_eq!(pair.catch_up().await, ["b", "a"]);
}

#[tokio::test]
async fn a_deletion_outlasts_a_create_of_unknown_outcome() {
    let outcome = async |fault| {
        let mut pair = Pair::without_notion(&["a", "b"]).await;
        pair.notion.with(|space| space.lag = Duration::from_secs(4));
        pair.notion.fail_once(CREATE_ROW, fault);
        pair.notion.connect(&mut pair.mishu);
        let mut server = pair.mishu.serve().await;
        until("a create", || pair.notion.count(CREATE_ROW) > 0).await;
        delete_a(&pair).await;
        server.process.stop(Signal::SIGTERM).await;
        assert_eq!(pair.catch_up().await, ["b"], "{fault:?}");
        assert_eq!(pair.notion.count(CREATE_ROW), 2, "{fault:?}");
    };
    tokio::join!(outcome(Fault::SaveThenDrop), outcome(Fault::Html(502)));
}

#[tokio::test]
async fn a_deletion_whose_answer_is_lost_is_settled_and_can_be_undone() {
    let pair = Pair::mirrored(&["a", "b"]).await;
    pair.notion.fail_once("in_trash", Fault::SaveThenDrop);

    delete_a(&pair).await;
    assert_eq!(pair.catch_up().await, ["b"]);
    undo(&pair).await;
    assert_eq!(pair.catch_up().await, ["a", "b"]);
}

#[tokio::test]
async fn an_undo_after_the_trash_was_emptied_makes_a_new_row() {
    let pair = Pair::mirrored(&["a", "b"]).await;
    delete_a(&pair).await;
    pair.notion.with(|space| space.databases[0].rows.retain(|row| !row.in_trash));

    undo(&pair).await;

    assert_eq!(pair.catch_up().await, ["b", "a"]);
}

#[tokio::test]
async fn a_load_that_meets_a_deleted_records_row_trashes_it() {
    let mut pair = Pair::mirrored(&["a", "b"]).await;
    pair.mishu.set("MISHU_NOTION__DATABASE", OTHER_PAGE);
    delete_a(&pair).await;
    assert_eq!(pair.catch_up().await, ["a", "b", "b"]);

    pair.mishu.set("MISHU_NOTION__DATABASE", PAGE);
    let _server = pair.mishu.serve().await;
    until("the row to go", || pair.notion.titles() == ["b", "b"]).await;

    let mut empty = Mishu::new();
    pair.notion.connect(&mut empty);
    assert_eq!(pair.mishu.records().await.len(), 1);
    assert_eq!(empty.records().await, pair.mishu.records().await);
}
