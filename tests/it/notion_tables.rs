//! Databases that the user already had.

use serde_json::{Value, json};

use crate::{
    notion::import,
    support::{notion::FakeNotion, notion_workspace::PAGE, process::Mishu},
};

/// Returns the database's link.
fn table(notion: &FakeNotion, title: &str, columns: Value, rows: &[Value]) -> String {
    notion.with(|space| {
        let database = space.add_database(PAGE, title, &columns).unwrap();
        for row in rows {
            database.add(row);
        }
        format!("https://app.notion.com/p/{}?v={}", database.id.replace('-', ""), database.view)
    })
}

fn tasks(notion: &FakeNotion) -> String {
    let columns = json!({"Task name": {"title": {}}, "Status": {"status": {}}, "Due": {"date": {}},
        "Visit": {"date": {}}, "Summary": {"rich_text": {}}});
    let rows = [
        json!({"Task name": "paint", "Status": "In progress", "Summary": "mine"}),
        json!({"Task name": "sand", "Status": "Done"}),
    ];
    table(notion, "Home", columns, &rows)
}

fn ledger(notion: &FakeNotion) -> String {
    let columns = json!({"摘要": {"title": {}}, "稅額": {"number": {}}, "金額": {"number": {"format": "yen"}},
        "收支類型": {"select": {"options": [{"name": "收入"}, {"name": "支出"}]}}});
    let rows = [
        json!({"摘要": "拉麵", "金額": 900, "稅額": 90}),
        json!({"摘要": "薪水", "金額": 5000, "收支類型": "收入"}),
    ];
    table(notion, "2027", columns, &rows)
}

fn installation(notion: &FakeNotion, settings: &[(&str, &str)]) -> Mishu {
    let mut mishu = Mishu::new();
    notion.connect(mishu.set("MISHU_LANGUAGE", "en"));
    for (name, value) in settings {
        mishu.set(name, *value);
    }
    mishu
}

async fn by_content(mishu: &Mishu) -> Value {
    let records = mishu.records().await.into_iter();
    records.map(|record| (record["content"].as_str().unwrap().to_owned(), record)).collect()
}

#[tokio::test]
async fn a_task_table_is_read_and_written_in_its_own_words() {
    let notion = FakeNotion::start().await;
    let mishu = installation(&notion, &[("MISHU_NOTION__DATABASE", &tasks(&notion))]);
    let theirs = notion.with(|space| space.databases[0].columns.clone());
    import(&mishu, &[json!({"type": "task", "content": "wax", "status": "done"})]).await;

    let records = by_content(&mishu).await;
    assert_eq!([&records["paint"]["type"], &records["paint"]["status"]], ["task", "open"]);
    assert_eq!(records["sand"]["status"], "done");
    notion.with(|space| {
        let database = &space.databases[0];
        assert_eq!(database.columns[..theirs.len()], theirs);
        assert_eq!(database.cell(0, "Status")["name"], "In progress");
        assert_eq!(database.cell(2, "Status")["name"], "Done");
    });
}

#[tokio::test]
async fn a_mapping_outlasts_a_rename_a_second_data_source_and_the_store() {
    let notion = FakeNotion::start().await;
    let link = tasks(&notion);
    let mapped = || {
        let mishu = installation(&notion, &[("MISHU_NOTION__DATABASE", &link)]);
        let mapping = "[notion.columns.task]\ndate = \"Visit\"";
        std::fs::write(mishu.folder().join("mishu.toml"), mapping).unwrap();
        mishu
    };
    let old = mapped();
    let task = json!({"type": "task", "content": "wax", "due": "2037-02-01T15:00:07+08:00",
        "repeat": "FREQ=WEEKLY", "remind": "15m", "snoozed_until": "2037-02-01T16:00:00+08:00"});
    import(&old, &[task]).await;
    notion.with(|space| {
        assert!(space.databases[0].cell(2, "Due").is_null());
        space.databases[0].rename_column("Visit", "On site");
        space.add_source(0, "More", &json!({"Name": {"title": {}}}));
    });

    let changes = notion.count("PATCH");
    assert_eq!(by_content(&mapped()).await, by_content(&old).await);
    assert_eq!(notion.count("PATCH"), changes);
}

#[tokio::test]
async fn each_type_goes_to_its_own_database_and_comes_back_from_it() {
    let notion = FakeNotion::start().await;
    let (tasks, ledger) = (tasks(&notion), ledger(&notion));
    let settings =
        [("MISHU_NOTION__TASK_DATABASE", &*tasks), ("MISHU_NOTION__EXPENSE_DATABASE", &*ledger)];
    let old = installation(&notion, &settings);
    let expense = json!({"type": "expense", "content": "tea", "amount": 4.5, "currency": "USD"});
    import(&old, &[expense, json!({"type": "note", "content": "hello"})]).await;
    crate::notion::serve_until_mirrored(&old).await;

    notion.with(|space| {
        let rows: Vec<usize> = space.databases.iter().map(|table| table.rows.len()).collect();
        assert_eq!(rows, [2, 3, 1]);
        assert_eq!(space.databases[1].cell(2, "收支類型")["name"], "支出");
    });
    let records = by_content(&installation(&notion, &settings)).await;
    assert_eq!(records, by_content(&old).await);
    assert_eq!([&records["拉麵"]["type"], &records["拉麵"]["currency"]], ["expense", "JPY"]);
    assert_eq!(records["拉麵"]["amount"], 900);
    assert_eq!(records["薪水"]["type"], "income");
    assert_eq!(notion.count("POST /v1/databases"), 1);
}

#[tokio::test]
async fn a_mistake_in_the_mapping_is_named_and_changes_nothing() {
    let notion = FakeNotion::start().await;
    let mut mishu = installation(&notion, &[("MISHU_NOTION__DATABASE", &tasks(&notion))]);
    for (mapping, expected) in [
        (r#"{"deadline": "Due"}"#, "\"deadline\" is not a field"),
        (r#"{"chore": {"date": "Due"}}"#, "\"chore\" is not a record type"),
        (r#"{"date": "Due", "captured": "Due"}"#, "given to two fields"),
        (r#"{"date": "Summary"}"#, "it is a rich_text column"),
    ] {
        let output = mishu.set("MISHU_NOTION__COLUMNS", mapping).run(&["export"]).await;
        assert!(output.stderr.contains(expected), "{}", output.stderr);
    }
    assert_eq!(notion.count("PATCH"), 0);
}

#[tokio::test]
async fn a_category_column_is_kept_filled_in_where_empty_and_an_edit_there_teaches() {
    let notion = FakeNotion::start().await;
    let columns = json!({"摘要": {"title": {}}, "金額": {"number": {"format": "yen"}},
        "分類": {"select": {"options": [{"name": "露營"}, {"name": "旅遊"}]}}});
    let rows = [
        json!({"摘要": "拉麵", "金額": 900, "分類": "露營"}),
        json!({"摘要": "計程車", "金額": 700}),
    ];
    let link = table(&notion, "2027", columns, &rows);
    let mishu = installation(
        &notion,
        &[("MISHU_NOTION__EXPENSE_DATABASE", &link), ("MISHU_QUICK", "true")],
    );
    assert_eq!(mishu.run(&["sync"]).await.code, Some(0));
    let records = by_content(&mishu).await;
    assert_eq!(
        [&records["拉麵"]["category"], &records["計程車"]["category"]],
        ["露營", "transport"]
    );
    assert_eq!(notion.with(|space| space.read("拉麵"))["分類"], "露營");
    assert_eq!(notion.with(|space| space.read("計程車"))["分類"], "Transport");

    notion.with(|space| space.edit("計程車", &json!({"分類": "旅遊"})));
    assert_eq!(mishu.run(&["sync"]).await.code, Some(0));
    let receipt = mishu.say("計程車 300").await;
    assert!(receipt.contains("| Travel"), "{receipt}");
}
