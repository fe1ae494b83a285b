//! CSV in and out.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{
    app::TestApp,
    process::{Mishu, Output},
};

pub async fn import(mishu: &Mishu, bytes: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    std::fs::write(mishu.folder().join("in.csv"), bytes).unwrap();
    mishu.run(&[&["import", "in.csv"], flags].concat()).await
}

/// Compares the named fields of every record, and returns what was said on stderr.
pub async fn check(bytes: impl AsRef<[u8]>, fields: &[&str], expected: Value) -> String {
    let mishu = Mishu::new();
    let output = import(&mishu, bytes, &[]).await;
    assert_eq!(output.code, Some(0), "{}", output.stderr);
    let pick =
        |record: &Value| fields.iter().map(|field| record[*field].clone()).collect::<Value>();
    assert_eq!(mishu.records().await.iter().map(pick).collect::<Value>(), expected);
    output.stderr
}

#[tokio::test]
async fn notion_and_todoist_exports_are_read() {
    let notion = "Name,Date,Done,Owner\nCall,\"January 5, 2027 3:00 PM (GMT+9) → 4:00 PM\",Yes,me\n旅行,2027年1月5日 → 2027年1月7日,No,\n";
    let expected = json!([
        ["Call", "done", "2027-01-05T14:00:00+08:00", "2027-01-05T15:00:00+08:00"],
        ["旅行", "open", "2027-01-05", "2027-01-08"],
    ]);
    assert!(
        check(notion, &["content", "status", "due", "end"], expected).await.contains("\"Owner\"")
    );

    let todoist = "TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,DATE\nmeta,view_style=list,,,,\nsection,Home,,,,\n,,,,,\ntask,Water plants @garden,the ferns,4,1,every day\n";
    let expected = json!([["Water plants\nthe ferns", ["garden", "Home"], "FREQ=DAILY"]]);
    check(todoist, &["content", "tags", "repeat"], expected).await;
}

#[tokio::test]
async fn ledgers_are_read_in_their_encodings() {
    let fields = ["type", "content", "due", "amount", "currency"];
    let taiwan = "一月帳本\n\n日期,項目,支出,收入\n116/1/5,午餐便當,\"NT$1,280.00\",\n46393,薪水,,50000\n合計,,1280,50000\n";
    let expected = json!([
        ["expense", "午餐便當", "2027-01-05", 1280, "TWD"],
        ["income", "薪水", "2027-01-06", 50000, "TWD"]
    ]);
    let said = check(encoding_rs::BIG5.encode(taiwan).0, &fields, expected).await;
    assert!(said.contains("line 6: left out, as a total"), "{said}");

    let japan = "計算対象,日付,内容,金額（円）,振替\r\n1,令和9年1月5日,コンビニ,-500,0\r\n1,2027/01/25,給料,200000,0\r\n0,2027/01/26,カード,-9000,1\r\n";
    let expected = json!([
        ["expense", "コンビニ", "2027-01-05", 500, "JPY"],
        ["income", "給料", "2027-01-25", 200000, "JPY"]
    ]);
    check(encoding_rs::SHIFT_JIS.encode(japan).0, &fields, expected).await;

    let europe = "sep=;\nDate;Item;Amount\n01.02.2027;Rent;1.200 €\n13.02.2027;Tea;3,50 €\n14.02.2027;Tea;(3,50 €)\n";
    let expected = json!([["2027-02-01", 1200], ["2027-02-13", 3.5], ["2027-02-14", -3.5]]);
    check(europe, &["due", "amount"], expected).await;
}

#[tokio::test]
async fn only_money_that_was_spent_or_earned_is_filed() {
    let fields = ["type", "content", "due", "amount"];
    let by_account = "Id,金額,分類,日期,付款(轉出),收款(轉入),備註,時間\n1,900,SYSTEM,10100101,,現金,,\n2,120,餐飲,20270105,現金,,-,1622\n3,500,薪資,20270106,,銀行,,5\n4,70,轉帳,20270107,銀行,現金,,\n";
    let expected = json!([
        ["expense", "餐飲", "2027-01-05T16:22:00+08:00", 120],
        ["income", "薪資", "2027-01-06T00:05:00+08:00", 500]
    ]);
    check(by_account, &fields, expected).await;

    let by_type = "記錄類型,金額,名稱,日期\n支出,-90,咖啡,2027/1/5\n轉出,-500,,2027/1/5\n手續費,-15,匯款,2027/1/6\n紅利回饋,3,回饋,2027/1/7\n";
    let expected = json!([["expense", 90], ["expense", 15], ["income", 3]]);
    check(by_type, &["type", "amount"], expected).await;

    let by_hand =
        "日期,品名,價格,數量,金額\n2027/1/5,茶,30,2,60\n,水,10,1,1.0E+01\n,1月小計,,,70\n";
    let said = check(by_hand, &["amount"], json!([[60], [10]])).await;
    assert!(said.contains("line 3: the amount has no date"), "{said}");
}

#[tokio::test]
async fn an_end_is_no_status_and_a_new_zone_doubles_nothing() {
    let (mut mishu, text) = (Mishu::new(), "件名,開始,終了\n会議,2099/1/5 10:00,2099/1/5 11:00\n");
    import(&mishu, text, &[]).await;
    assert_eq!(mishu.field("type").await, ["event"]);
    assert_eq!(mishu.field("end").await, ["2099-01-05T11:00:00+08:00"]);

    mishu.set("MISHU_TIMEZONE", "Asia/Tokyo");

    assert_eq!(import(&mishu, text, &[]).await.stdout, "0 added, 1 already there\n");
}

#[tokio::test]
async fn what_is_ambiguous_is_named_until_an_option_settles_it() {
    let (mishu, text) =
        (Mishu::new(), "date,item,amount\r\n\r\n01/02/2027,茶,5\r\n01/02/2027,茶,5\r\n");
    let refused = import(&mishu, text, &[]).await.stderr;
    assert!(
        refused.contains("line 3: \"01/02/2027\"") && refused.contains("--date-order"),
        "{refused}"
    );
    assert!(
        import(&mishu, "item,amount\n\"a,1\nb,2\n", &[])
            .await
            .stderr
            .contains("line 2: a cell opens")
    );
    let dry = import(&mishu, text, &["--date-order", "dmy", "--dry-run"]).await;
    assert_eq!(dry.stdout, "2 would be added, 0 already there\n");
    assert!(mishu.records().await.is_empty());

    import(&mishu, text, &["--date-order", "dmy"]).await;
    let resaved: Vec<u8> = format!("\u{feff}{}", text.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(
        import(&mishu, resaved, &["--date-order", "dmy"]).await.stdout,
        "0 added, 2 already there\n"
    );
    assert_eq!(mishu.field("due").await, ["2027-02-01", "2027-02-01"]);
}

#[tokio::test]
async fn an_export_holds_no_formula_and_is_read_back_whole() {
    let (mishu, copy) = (Mishu::new(), Mishu::new());
    let notes = ["=1+1", "'=x", "'a", "-", "@b", "+c", "a\r\n\"b\",\tc", "合計"]
        .map(|text| json!({"type": "note", "content": text, "tags": [text, "a, b"]}));
    mishu.given(notes).await;
    mishu.given([
        json!({"id": "-1", "type": "event", "content": "x", "due": "2027-02-01", "end": "2027-02-03", "keywords": ["=k"], "remind": "1d 20:00"}),
        json!({"type": "expense", "content": "y", "due": "2027-02-01T15:00:07", "amount": -1.234, "currency": "KWD", "repeat": "FREQ=WEEKLY;BYDAY=MO,TU"}),
    ]).await;

    let table = mishu.run(&["export", "--format", "csv"]).await.stdout;

    assert!(table.starts_with("\u{feff}id,") && table.ends_with("\r\n"));
    for row in csv::Reader::from_reader(table.as_bytes()).records() {
        let is_formula = |cell: &str| cell.starts_with(['=', '+', '-', '@']) && cell != "-1.234";
        assert!(!row.unwrap().iter().any(is_formula));
    }
    assert!(!import(&copy, table, &[]).await.stderr.contains("not imported"));
    assert_eq!(copy.records().await, mishu.records().await);
}

#[tokio::test]
async fn a_pipe_of_many_chunks_is_read_whole_and_a_fault_far_in_is_named_by_its_line() {
    let (mishu, row) = (Mishu::new(), format!("note,\"{}\r\nb\"\r\n", "祕".repeat(1000)));
    let table = format!("type,content\r\n{}{}", row.repeat(50), "\r\n".repeat(600_000));

    let piped = mishu.run_with_input(&["import", "/dev/stdin"], &table).await;

    assert_eq!(piped.stdout, "50 added, 0 already there\n", "{}", piped.stderr);
    let big5 = encoding_rs::BIG5.encode(&table).0;
    let again = import(&mishu, big5, &["--encoding", "big5"]).await;
    assert_eq!(again.stdout, "0 added, 50 already there\n");
    let refused = import(&mishu, format!("{table}note,a,b"), &[]).await.stderr;
    assert!(refused.contains("line 600102: the "), "{refused}");
    let damaged = [table.as_bytes(), b"note,\xff"].concat();
    let refused = import(&mishu, damaged, &["--encoding", "utf-8"]).await.stderr;
    assert!(refused.contains("the text is not UTF-8"), "{refused}");
}

#[tokio::test]
async fn a_killed_import_is_finished_by_the_server() {
    let app = TestApp::spawn([]).await;
    let rows: String = (0..3000).map(|row| format!("note,row {row}\n")).collect();
    std::fs::write(app.mishu.folder().join("in.csv"), format!("type,content\n{rows}")).unwrap();
    let mut importing = app.mishu.spawn(&["import", "in.csv"]);
    app.until_sql("SELECT count(*) > 0 FROM records").await;

    importing.stop(Signal::SIGKILL).await;

    app.until_sql("SELECT count(*) = 3000 FROM records").await;
}

#[tokio::test]
async fn completions_need_no_sound_settings() {
    let output = Mishu::new().set("PORT", "none").run(&["completions", "bash"]).await;
    assert!(output.stdout.contains("--dry-run"), "{output:?}");
}
