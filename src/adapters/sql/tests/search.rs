use serde_json::{Value, json};

use super::*;
use crate::{
    adapters::sql::{SqlMemory, connection::driver, records::terms},
    domain::{
        formats::record_json::example,
        record::{
            RecordId, RecordKind,
            query::{Found, Order, RecordQuery},
        },
    },
    ports::memory::MemoryPort,
};

on_both_databases!(
    a_word_is_found_however_it_is_written,
    a_question_finds_its_subject_and_not_its_grammar,
    query_syntax_is_just_text,
    rare_words_and_short_records_come_first,
    other_wordings_are_found_and_added_up_once,
    partial_matches_are_listed_until_there_are_plenty_of_whole_ones,
    each_condition_narrows_the_list,
    totals_by_tag_cover_every_row,
    the_index_follows_changes,
);

async fn store(database: &Database, records: impl IntoIterator<Item = Value>) {
    let records: Vec<_> = records.into_iter().map(example).collect();
    SqlMemory::new(database.clone())
        .import(&NotebookId::owner(), &records, chrono::Utc::now())
        .await
        .unwrap();
}

fn note(content: &str) -> Value {
    json!({"type": "note", "content": content})
}

fn words(text: &str) -> RecordQuery {
    RecordQuery { text: Some(text.to_owned()), ..Default::default() }
}

async fn find(database: &Database, query: RecordQuery) -> Found {
    let query = RecordQuery { limit: 20, ..query };
    SqlMemory::new(database.clone()).query(&NotebookId::owner(), &query).await.unwrap()
}

async fn list(database: &Database, query: RecordQuery) -> Vec<String> {
    let found = find(database, query).await;
    assert_eq!(found.count, found.records.len() as u64);
    found.records.iter().map(|record| record.content.as_str().to_owned()).collect()
}

/// Stores every note, and expects each query to find the note beside it and no other.
async fn check(database: &Database, cases: &[(&str, &[&str])]) {
    store(database, cases.iter().map(|(content, _)| note(content))).await;
    for (content, queries) in cases {
        for query in *queries {
            assert_eq!(list(database, words(query)).await, [*content], "{query}");
        }
    }
}

async fn a_word_is_found_however_it_is_written(database: Database) {
    check(
        &database,
        &[
            ("護照放在抽屜", &["護照", "护照", "屜"]),
            ("洗照片", &["照片"]),
            ("換Gogoro電池", &["gogoro", "ＧＯＧＯＲＯ", "电池", "Gogoro電池"]),
            ("周末去理发", &["週末", "理髮"]),
            ("図書館の駅", &["圖書", "图书馆", "驛"]),
            ("パスポート更新", &["ぱすぽーと", "ﾊﾟｽﾎﾟｰﾄ"]),
            ("レポート提出", &["レポート"]),
            ("すいかとりんごを買う", &["スイカ", "すいか", "リンゴ", "りんご"]),
            ("飲み会", &["飲み会"]),
            ("会議室", &["會議"]),
            ("Café Zoë", &["cafe", "ZOE"]),
            ("bought batteries for running", &["battery", "runs", "buying"]),
            ("Wi-Fi ＰＩＮ", &["wifi", "wi-fi", "pin"]),
            ("iPhone15", &["iphone", "iPhone 15"]),
            ("The Who", &["the who"]),
            ("กุญแจรถอยู่ในลิ้นชัก", &["กุญแจ", "รถ", "ลิ้นชัก", "กุญแจอยู่ที่ไหน"]),
            ("จ่ายค่าไฟ", &["ค่าไฟ"]),
            ("여권은 서랍에 있다", &["여권", "서랍", "여권 어디 있어"]),
        ],
    )
    .await;
}

async fn a_question_finds_its_subject_and_not_its_grammar(database: Database) {
    let others = [
        "我的照片什麼時候洗好",
        "牛奶明天到期",
        "傘放在門口",
        "会議はどこですか",
        "傘は玄関に置いた",
        "leave the keys where I can see them",
        "what did the doctor say",
    ];
    store(&database, others.map(note)).await;
    let cases: [(&str, &[&str]); 4] = [
        ("護照 2031 年到期", &["護照什麼時候到期", "我的護照放在哪裡？"]),
        ("車子在B2", &["我的車在哪", "車停在哪裡"]),
        ("鍵を棚にしまう", &["鍵はどこに置いた？", "鍵の場所"]),
        ("car is on level 3", &["where did I leave the car?"]),
    ];
    for question in cases.iter().flat_map(|(_, questions)| *questions) {
        assert_eq!(find(&database, words(question)).await, Found::default(), "{question}");
    }
    check(&database, &cases).await;
}

async fn query_syntax_is_just_text(database: Database) {
    let queries = [
        "\"milk",
        "milk*",
        "NOT milk",
        "terms:milk",
        "NEAR(milk, 2)",
        "-milk",
        "{milk}\\",
        "milk'; --\0",
        "!milk & x:*",
    ];
    check(&database, &[("milk", &queries), ("bread or not", &[])]).await;
    for query in ["", "%", "_", "*", "\"\"", "-", "m%"] {
        assert_eq!(find(&database, words(query)).await, Found::default(), "{query}");
    }
}

async fn rare_words_and_short_records_come_first(database: Database) {
    let long = "dentist said to floss daily and to come back in the spring";
    store(&database, ["dentist bill", "dentist", long, "gas bill"].map(note)).await;
    store(&database, (0..20).map(|month| note(&format!("water bill {month}")))).await;

    assert_eq!(list(&database, words("dentist bill")).await, ["dentist bill", "dentist", long]);
    assert_eq!(find(&database, words("bill")).await.count, 22);
}

async fn other_wordings_are_found_and_added_up_once(database: Database) {
    store(
        &database,
        [
            json!({"type": "note", "content": "筆電送修", "keywords": ["電腦"]}),
            json!({"type": "expense", "content": "airport taxi, a cab", "amount": 1}),
            json!({"type": "expense", "content": "cab", "amount": 2}),
            json!({"type": "expense", "content": "airport", "amount": 4}),
        ],
    )
    .await;
    assert_eq!(list(&database, words("電腦")).await, ["筆電送修"]);

    let query = RecordQuery { also: vec!["cabs".into()], ..words("taxi to the airport") };
    let found = find(&database, query.clone()).await;
    assert_eq!((found.count, found.totals[0].count, found.totals[0].sum.minor_units), (3, 2, 300));
    assert_eq!(find(&database, RecordQuery { whole_match: true, ..query }).await.count, 2);
}

async fn each_condition_narrows_the_list(database: Database) {
    store(&database, [
        json!({"id": "a", "type": "task", "content": "undated", "tags": ["Home"]}),
        json!({"id": "b", "type": "event", "content": "late", "due": "2027-03-01", "tags": ["home office"]}),
        json!({"id": "c", "type": "task", "content": "early", "due": "2027-02-01", "repeat": "FREQ=DAILY"}),
    ]).await;
    let all = || RecordQuery { order: Order::Due, ..Default::default() };
    for (query, expected) in [
        (all(), &["early", "late", "undated"][..]),
        (RecordQuery { text: Some("home".into()), ..all() }, &["late", "undated"]),
        (RecordQuery { tag: Some("ＨＯＭＥ".into()), ..all() }, &["undated"]),
        (RecordQuery { ids: vec![RecordId::parse("b").unwrap()], ..all() }, &["late"]),
        (RecordQuery { kinds: vec![RecordKind::Event, RecordKind::Idea], ..all() }, &["late"]),
        (RecordQuery { dated: Some(false), ..all() }, &["undated"]),
        (RecordQuery { repeating: Some(true), ..all() }, &["early"]),
    ] {
        assert_eq!(list(&database, query.clone()).await, expected, "{query:?}");
    }
}

async fn totals_by_tag_cover_every_row(database: Database) {
    let expense = |amount, tags: &[&str]| json!({"type": "expense", "content": "x", "amount": amount, "currency": "JPY", "tags": tags});
    store(&database, std::iter::repeat_n(expense(10, &["food"]), 30)).await;
    store(&database, [expense(5, &["trip", "FOOD"]), expense(7, &[])]).await;

    let found = find(&database, RecordQuery { by_tag: true, ..Default::default() }).await;
    let totals = found.tag_totals.iter().map(|(tag, total)| {
        (tag.as_deref().map(str::to_lowercase), total.sum.minor_units, total.count)
    });
    assert_eq!(
        Vec::from_iter(totals),
        [(Some("food".into()), 305, 31), (None, 7, 1), (Some("trip".into()), 5, 1)]
    );
}

async fn the_index_follows_changes(database: Database) {
    store(&database, [note("apple")]).await;
    let run = |sql: &'static str| driver::query(sql).execute(&database.writer);

    run("UPDATE records SET content = 'pear'").await.unwrap();
    run("INSERT INTO stale_terms SELECT seq FROM records").await.unwrap();
    terms::refresh_stale(&database).await.unwrap();
    assert_eq!(find(&database, words("apple")).await.count, 0);
    assert_eq!(list(&database, words("pear")).await, ["pear"]);

    run("UPDATE records SET deleted = 1").await.unwrap();
    assert_eq!(find(&database, words("pear")).await.count, 0);
    assert_eq!(find(&database, RecordQuery::default()).await.count, 0);

    run("UPDATE records SET deleted = 0").await.unwrap();
    let mut transaction = database.begin().await.unwrap();
    terms::remove(&database, &mut transaction, 1).await.unwrap();
    transaction.commit().await.unwrap();
    assert_eq!(find(&database, words("pear")).await.count, 0);
}

async fn partial_matches_are_listed_until_there_are_plenty_of_whole_ones(database: Database) {
    let whole = |number| note(&format!("airport taxi {number}"));
    store(&database, (0..99).map(whole).chain([note("airport bus")])).await;
    store(&database, (0..200).map(|number| note(&format!("lunch {number}")))).await;
    assert_eq!(find(&database, words("airport taxi")).await.count, 100);

    store(&database, (99..101).map(whole)).await;
    assert_eq!(find(&database, words("airport taxi")).await.count, 101);
}
