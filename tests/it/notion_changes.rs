//! Edits, deletions and undo reaching Notion.

use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::json;

use crate::{
    notion::{CREATE_ROW, import, serve_until_mirrored},
    support::{
        model::{FakeModel, Step, calls},
        notion::{FakeNotion, Fault},
        notion_workspace::{OTHER_PAGE, PAGE},
        process::Mishu,
        wait::until,
    },
};

/// An installation with the records `a` and `b`, whose model does as each message is told to.
struct Desk {
    mishu: Mishu,
    model: FakeModel,
    notion: FakeNotion,
}

impl Desk {
    async fn without_notion() -> Self {
        let (mut mishu, model) = (Mishu::new(), FakeModel::start([]).await);
        model.configure(mishu.set("MISHU_LANGUAGE", "en"));
        let task = |id| json!({"id": id, "type": "task", "content": id});
        import(&mishu, &[task("a"), task("b")]).await;
        Self { mishu, model, notion: FakeNotion::start().await }
    }

    async fn mirrored() -> Self {
        let mut desk = Self::without_notion().await;
        desk.notion.connect(&mut desk.mishu);
        desk.catch_up().await;
        desk
    }

    async fn act(&self, step: Step) {
        self.model.then(step);
        assert_eq!(self.mishu.ask("see to the first one").await["exit"], "ended_by_tool");
    }

    async fn delete(&self) {
        self.act(calls("delete_record", json!({"id": "a"}))).await;
    }

    async fn undo(&self) {
        self.act(calls("undo", json!({}))).await;
    }

    /// Returns the titles once nothing is ahead of Notion.
    async fn catch_up(&self) -> Vec<String> {
        let log =
            serve_until_mirrored(&self.mishu).await.process.stop(Signal::SIGTERM).await.stderr;
        assert!(!log.contains("is not in Notion"), "{log}");
        self.notion.titles()
    }
}

#[tokio::test]
async fn an_edit_a_deletion_and_their_undoing_all_reach_the_same_row() {
    let desk = Desk::mirrored().await;
    let status = || desk.notion.with(|space| space.databases[0].cell(0, "Status"))["name"].clone();

    desk.act(calls("update_record", json!({"id": "a", "content": "new", "status": "done"}))).await;
    assert_eq!(desk.notion.titles(), ["new", "b"]);
    assert_eq!(status(), "Done");
    desk.delete().await;
    assert_eq!(desk.notion.titles(), ["b"]);
    desk.undo().await;
    assert_eq!(desk.notion.titles(), ["new", "b"]);
    desk.undo().await;
    assert_eq!(desk.notion.titles(), ["a", "b"]);
    assert_ne!(status(), "Done");
    assert_eq!(desk.notion.count(CREATE_ROW), 2);
}

#[tokio::test]
async fn a_record_deleted_before_its_upload_gets_a_row_only_if_it_is_restored() {
    let mut desk = Desk::without_notion().await;
    desk.delete().await;
    desk.notion.connect(&mut desk.mishu);

    assert_eq!(desk.catch_up().await, ["b"]);
    assert_eq!(desk.notion.count(CREATE_ROW), 1);
    desk.undo().await;
    assert_eq!(desk.catch_up().await, ["b", "a"]);
}

#[tokio::test]
async fn a_deletion_outlasts_a_create_of_unknown_outcome() {
    let outcome = async |fault| {
        let mut desk = Desk::without_notion().await;
        desk.notion.with(|space| space.lag = Duration::from_secs(4));
        desk.notion.fail_once(CREATE_ROW, fault);
        desk.notion.connect(&mut desk.mishu);
        let mut server = desk.mishu.serve().await;
        until("a create", || desk.notion.count(CREATE_ROW) > 0).await;
        desk.delete().await;
        server.process.stop(Signal::SIGTERM).await;
        assert_eq!(desk.catch_up().await, ["b"], "{fault:?}");
        assert_eq!(desk.notion.count(CREATE_ROW), 2, "{fault:?}");
    };
    tokio::join!(outcome(Fault::SaveThenDrop), outcome(Fault::Html(502)));
}

#[tokio::test]
async fn a_deletion_whose_answer_is_lost_is_settled_and_can_be_undone() {
    let desk = Desk::mirrored().await;
    desk.notion.fail_once("in_trash", Fault::SaveThenDrop);

    desk.delete().await;
    assert_eq!(desk.catch_up().await, ["b"]);
    desk.undo().await;
    assert_eq!(desk.catch_up().await, ["a", "b"]);
}

#[tokio::test]
async fn an_undo_after_the_trash_was_emptied_makes_a_new_row() {
    let desk = Desk::mirrored().await;
    desk.delete().await;
    desk.notion.with(|space| space.databases[0].rows.retain(|row| !row.in_trash));

    desk.undo().await;

    assert_eq!(desk.catch_up().await, ["b", "a"]);
}

#[tokio::test]
async fn a_load_that_meets_a_deleted_records_row_trashes_it() {
    let mut desk = Desk::mirrored().await;
    desk.mishu.set("MISHU_NOTION__DATABASE", OTHER_PAGE);
    desk.delete().await;
    assert_eq!(desk.catch_up().await, ["a", "b", "b"]);

    desk.mishu.set("MISHU_NOTION__DATABASE", PAGE);
    let _server = desk.mishu.serve().await;
    until("the row to go", || desk.notion.titles() == ["b", "b"]).await;

    let mut empty = Mishu::new();
    desk.notion.connect(&mut empty);
    assert_eq!(desk.mishu.records().await.len(), 1);
    assert_eq!(empty.records().await, desk.mishu.records().await);
}
