//! A secret that was filed by mistake can be got rid of.

use serde_json::{Value, json};

use crate::support::{
    app::TestApp,
    line_events::{OWNER, message_id},
    notion::Fault,
    notion_pair::Pair,
    postgres::Schema,
    process::Mishu,
    wait::{until, until_some},
};

const SECRET: &str = "zebrafinch";

async fn start() -> TestApp {
    TestApp::spawn_with([], |mishu| _ = mishu.unset("MISHU_MODEL")).await
}

async fn say(app: &TestApp, text: &str) -> Value {
    let event = app.send(OWNER, text).await;
    app.drain().await;
    event
}

async fn unsend(app: &TestApp, message: &Value) {
    app.deliver(&[&app.line.event(OWNER, "unsend", json!({"messageId": message_id(message)}))])
        .await;
}

#[tokio::test]
async fn an_unsend_erases_a_deleted_record_and_leaves_one_that_stands() {
    let app = start().await;
    let kept = say(&app, "note: the gate sticks").await;
    let secret = say(&app, &format!("note: pin {SECRET}")).await;
    say(&app, "delete that").await;

    unsend(&app, &kept).await;
    unsend(&app, &secret).await;

    until("the words to be gone", || app.files_holding(SECRET).is_empty()).await;
    assert_eq!(app.contents().await, ["the gate sticks"]);
}

#[tokio::test]
async fn erasing_in_each_language_leaves_no_words() {
    let app = start().await;
    for commands in [
        &["erase that"][..],
        &["delete that", "erase that"],
        &["徹底刪除"],
        &["それを完全に消して"],
    ] {
        say(&app, &format!("note: pin {SECRET}")).await;
        for command in commands {
            say(&app, command).await;
        }
        assert!(app.line.texts().pop().unwrap().starts_with('🧹'), "{:?}", app.line.texts());
        until("the words to be gone", || app.files_holding(SECRET).is_empty()).await;
    }
}

#[tokio::test]
async fn an_erasure_touches_no_other_record_and_asks_unless_it_is_sure() {
    let mishu = Mishu::new();
    for text in ["todo: pay rent", "todo: locker code 4711", "todo: water the fern", "tasks"] {
        mishu.ask(text).await;
    }
    mishu.ask("erase locker for good").await;
    assert_eq!(mishu.records().await.len(), 3);

    assert!(mishu.ask("yes").await["reply"].as_str().unwrap().starts_with('🧹'));
    assert_eq!(mishu.ask("undo").await["reply"], "What was erased cannot be brought back.");
    assert_eq!(mishu.field("content").await, ["pay rent", "water the fern"]);
}

#[tokio::test]
async fn a_record_that_was_deleted_earlier_is_erased_by_its_name() {
    let app = start().await;
    for text in [&format!("note: locker code {SECRET}"), "delete that", "note: gate", "delete that"]
    {
        say(&app, text).await;
    }

    say(&app, "erase locker code for good").await;

    assert!(app.line.texts().pop().unwrap().starts_with('🧹'), "{:?}", app.line.texts());
    until("the words to be gone", || app.files_holding(SECRET).is_empty()).await;
    app.until_sql("SELECT count(*) = 1 FROM records WHERE content = 'gate'").await;
}

#[tokio::test]
async fn a_name_that_fits_several_deleted_records_erases_none() {
    let mishu = Mishu::new();
    for text in ["note: bank pin", "delete that", "note: spin class pin", "delete that"] {
        mishu.say(text).await;
    }

    assert!(mishu.say("erase pin for good").await.contains("erased none"));

    mishu.say("undo").await;
    assert_eq!(mishu.field("content").await, ["spin class pin"]);
}

#[tokio::test]
async fn a_password_is_erased_from_replies_that_only_quoted_it() {
    let app = start().await;
    say(&app, &format!("明天下午三點 {SECRET}密碼 看診")).await;
    say(&app, "明天下午三點半開會").await;
    assert!(app.line.texts()[1].contains(SECRET));

    say(&app, &format!("徹底刪除 {SECRET}密碼 看診")).await;

    until("the words to be gone", || app.files_holding(SECRET).is_empty()).await;
    assert_eq!(app.contents().await, ["開會"]);
}

#[tokio::test]
async fn an_erasure_that_was_interrupted_is_finished() {
    let app = start().await;
    say(&app, &format!("note: {SECRET}")).await;
    app.execute("CREATE TRIGGER full BEFORE INSERT ON turns BEGIN SELECT RAISE(FAIL, 'x'); END")
        .await;

    app.send(OWNER, &format!("erase {SECRET} for good")).await;
    app.until_sql("SELECT count(*) = 1 FROM records WHERE deleted <> 0").await;
    app.execute("DROP TRIGGER full").await;
    app.drain().await;

    assert!(app.line.texts().pop().unwrap().starts_with('🧹'), "{:?}", app.line.texts());
    until("the words to be gone", || app.files_holding(SECRET).is_empty()).await;
}

#[tokio::test]
async fn untold_news_of_a_conflict_is_erased_with_its_record() {
    let mut pair = Pair::mirrored(&["laundry"]).await;
    pair.mishu.unset("MISHU_MODEL");
    pair.notion.with(|space| space.edit("laundry", &json!({"Content": "ironing"})));
    pair.notion.set_outage(Some(Fault::Html(502)));
    pair.mishu.ask(&format!("rename laundry to {SECRET}")).await;
    pair.notion.set_outage(None);
    let untold = async |pair: &Pair| -> i64 {
        let count =
            sqlx::query_scalar("SELECT count(*) FROM notion_news WHERE news LIKE '%zebra%'");
        count.fetch_one(&mut pair.mishu.database().await).await.unwrap()
    };
    let _server = pair.serve().await;
    until_some("the conflict", async || (untold(&pair).await == 1).then_some(())).await;

    pair.mishu.ask("erase ironing for good").await;

    assert_eq!(untold(&pair).await, 0);
}

#[tokio::test]
async fn a_deleted_record_expires() {
    let mishu = Mishu::new();
    mishu.ask(&format!("note: pin {SECRET}")).await;
    mishu.ask("delete that").await;
    let mut store = mishu.database().await;
    sqlx::raw_sql("UPDATE records SET erase_at = 2").execute(&mut store).await.unwrap();
    sqlx::Connection::close(store).await.unwrap();

    mishu.records().await;

    let bytes = std::fs::read(mishu.database_path()).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains(SECRET));
}

#[tokio::test]
#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
async fn erasing_works_on_postgres() {
    let (mut mishu, schema) = (Mishu::new(), Schema::create().await);
    mishu.set("MISHU_DATABASE_URL", schema.url.as_str());
    mishu.ask(&format!("note: pin {SECRET}")).await;
    mishu.ask("erase that").await;

    schema
        .until(
            "SELECT NOT EXISTS (SELECT 1 FROM (SELECT records::text AS words FROM records
                 UNION ALL SELECT journal::text FROM journal UNION ALL SELECT turns::text FROM turns
                 UNION ALL SELECT record_terms::text FROM record_terms) AS all_of_it WHERE words LIKE '%zebrafinch%')",
        )
        .await;
}

#[tokio::test]
async fn an_erased_records_row_goes_to_notions_trash_and_comes_back_whole() {
    let mut pair = Pair::mirrored(&["laundry"]).await;
    pair.mishu.unset("MISHU_MODEL").ask("erase laundry for good").await;
    assert_eq!(pair.catch_up().await, [""; 0]);

    pair.notion.with(|space| space.restore("laundry"));
    pair.sync().await;

    assert_eq!(pair.contents().await, ["laundry"]);
}
