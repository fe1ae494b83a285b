//! Tables from banks and other apps come out right, or are refused with the option that settles it.

use serde_json::json;

use crate::{
    import::{check, import},
    support::process::Mishu,
};

const FIELDS: [&str; 4] = ["type", "content", "due", "amount"];

#[tokio::test]
async fn columns_are_told_by_their_values_too() {
    let expected =
        json!([["expense", "麵店", "2027-01-05", 1200], ["income", "公司", "2027-01-06", 30000]]);
    for table in [
        "交易日,對方,提款金額,存款金額,餘額\n2027/01/05,麵店,1200,,800\n2027/01/06,公司,,30000,30800\n",
        "哪天,對方,金額,進出\n2027/01/05,麵店,1200,支\n2027/01/06,公司,30000,收\n",
        "Posting Date,Trans Date,Merchant,Amount,Balance\n2027-01-08,2027-01-05,麵店,-1200,800\n2027-01-08,2027-01-06,公司,30000,30800\n",
    ] {
        check(table, &FIELDS, expected.clone()).await;
    }
    let headless = "01/15/2027,-4.50,*,,TEA HOUSE\n01/16/2027,-20.00,*,,BOOKSHOP\n";
    check(headless, &["content", "amount"], json!([["TEA HOUSE", 4.5], ["BOOKSHOP", 20]])).await;
}

#[tokio::test]
async fn a_card_bill_takes_its_year_from_its_title_and_leaves_out_its_payment() {
    let bill = "116年1月 帳單\n消費日,說明,臺幣金額\n12/28,書店,\"1,300\"\n01/02,轉帳繳款,-9000\n01/03,咖啡,85\n本期合計 1385\n";
    let expected =
        json!([["expense", "書店", "2026-12-28", 1300], ["expense", "咖啡", "2027-01-03", 85]]);
    let said = check(bill, &FIELDS, expected).await;
    assert!(
        said.contains(r#"date="消費日""#) && said.contains("line 4: left out, as a transfer"),
        "{said}"
    );
    assert!(said.contains("2 records from 2026-12-28 to 2027-01-03; out 1385 TWD; in 0"), "{said}");
}

#[tokio::test]
async fn the_amount_is_what_was_paid_in_its_own_currency_and_direction() {
    let fields = ["amount", "currency"];
    let abroad = "消費日,說明,消費幣別,消費金額,繳款金額\n2027/01/05,SHOP,USD,49.99,1520\n";
    check(abroad, &fields, json!([[1520, "TWD"]])).await;
    check("ご利用日,ご利用先,ご利用金額\n2027/01/05,そば屋,900\n", &fields, json!([[900, "JPY"]]))
        .await;
    let card = "Date,Description,Type,Amount (USD)\n2027-01-05,Tea,Purchase,9\n2027-01-06,Coat,Purchase,80\n2027-01-07,Coat,Credit,-30\n2027-01-08,Bank,Payment,-400\n";
    check(card, &["type", "amount"], json!([["expense", 9], ["expense", 80], ["expense", -30]]))
        .await;
}

#[tokio::test]
async fn what_would_be_misread_is_refused_until_the_option_that_it_names_is_given() {
    for (table, named, option) in [
        (
            "date,item,Kosten\n2027-01-05,tea,120\n2027-01-06,rice,85\n",
            r#"--column amount="Kosten""#,
            ["--column", "amount=kosten"],
        ),
        (
            "Name,考試日\n英檢,2027/03/05\n",
            r#"--column date="考試日""#,
            ["--column", "date=考試日"],
        ),
        (
            "Ref,date,amount\n1001,2027-01-05,120\n1007,2027-01-06,85\n",
            "--column content=",
            ["--column", "content=1"],
        ),
        (
            "date,item,amount\n2027-01-05,tea,120\n2027-01-06,salary,30000\n",
            "--type expense",
            ["--type", "expense"],
        ),
        (
            "date,item,price,qty\n2027-01-05,tea,120,3\n",
            "--column amount=",
            ["--column", "amount=price"],
        ),
        ("date,item,amount\n1/15,tea,120\n", "--year", ["--year", "2026"]),
        (
            "date,item,amount,balance\n2027-01-05,tea,120,880\n2027-01-06,gift,500,1380\n2027-01-07,rice,80,1300\n2027-01-08,prize,70,1370\n",
            r#"--column ignore="balance""#,
            ["--column", "ignore=balance"],
        ),
    ] {
        let mishu = Mishu::new();
        let refused = import(&mishu, table, &[]).await;
        assert!(refused.code == Some(1) && refused.stderr.contains(named), "{table}: {refused:?}");
        assert_eq!(mishu.records().await, [""; 0]);
        let settled = import(&mishu, table, &option).await;
        assert_eq!(settled.code, Some(0), "{table}: {settled:?}");
    }
}

#[tokio::test]
async fn any_table_can_be_mapped_by_name_or_number() {
    let (mishu, table) =
        (Mishu::new(), "Was;Wieviel;Wann\nTee;12;05.01.2027\nReis;30;16.01.2027\n");
    let by_name = ["--column", "content=Was", "--column", "amount=Wieviel", "--column", "date=3"];
    assert_eq!(import(&mishu, table, &by_name).await.stdout, "2 added, 0 already there\n");
    let by_number = ["--column", "content=2", "--column", "amount=1"];
    assert_eq!(
        import(&mishu, "7,Salz\n9,Brot\n", &by_number).await.stdout,
        "2 added, 0 already there\n"
    );
    assert_eq!(mishu.field("amount").await, [12, 30, 7, 9]);

    let refused = import(&mishu, table, &["--column", "amount=Preis"]).await.stderr;
    assert!(refused.contains(r#"no column "Preis"; the columns are "Was""#), "{refused}");
}

#[tokio::test]
async fn a_row_keeps_the_id_that_the_first_release_gave_it() {
    // That release left the shop out, and took the direction for a tag.
    let table = "日付,内容,取引先,金額,区分\n2027/01/05,昼食,そば屋,900,支\n";
    check(table, &["id", "content"], json!([["snfeepqy1eh7", "昼食\nそば屋"]])).await;
}

#[tokio::test]
async fn a_json_array_is_read_and_what_only_resembles_records_is_named() {
    let array = "[\n {\"type\": \"note\",\n  \"content\": \"a\"},\n {\"type\": \"idea\", \"content\": \"b\"}\n]";
    check(array, &["content"], json!([["a"], ["b"]])).await;

    let mishu = Mishu::new();
    mishu.run(&["backup", "copy.db"]).await;
    for (file, cause) in [
        (array.replace("idea", "wish").into_bytes(), "line 4: type"),
        (array.replace("\n]", ",]").into_bytes(), "the JSON array is broken"),
        (
            b"# mine\n{\"type\":\"note\",\"content\":\"a\"}".to_vec(),
            "line 1: expected one JSON object",
        ),
        (b"BEGIN:VCARD\nFN:Ann\nEND:VCARD\n".to_vec(), "VCARD"),
        (std::fs::read(mishu.folder().join("copy.db")).unwrap(), "SQLite"),
    ] {
        let refused = import(&mishu, file, &[]).await;
        assert!(refused.code == Some(1) && refused.stderr.contains(cause), "{cause}: {refused:?}");
    }
}

#[tokio::test]
async fn one_typed_entry_stands_for_one_row() {
    let mishu = Mishu::new();
    mishu.say("咖啡 85").await;
    let table = "date,item,amount\n2027-02-23,CAFE,85\n2027-02-23,CAFE,85\n2027-02-22,CAFE,85\n";

    let said = import(&mishu, table, &["--dry-run"]).await.stderr;
    assert!(
        said.contains("1 with the day and amount") && said.contains("--skip-matches"),
        "{said}"
    );
    assert_eq!(
        import(&mishu, table, &["--skip-matches"]).await.stdout,
        "2 added, 0 already there\n"
    );
    assert_eq!(
        import(&mishu, table, &["--skip-matches"]).await.stdout,
        "0 added, 2 already there\n"
    );
}

#[tokio::test]
async fn a_transfer_is_left_out_only_where_it_is_between_ones_own_accounts() {
    let fields = ["type", "amount"];
    let bank = "交易日期,交易類別,支出金額,存入金額,餘額,摘要\n2027/01/05,轉帳,0,41000,42000,薪資\n2027/01/09,代繳,700,0,41300,瓦斯\n支出總金額,,700,,,\n";
    check(bank, &fields, json!([["income", 41000], ["expense", 700]])).await;
    let pass = "交易時間,交易類別,交易場所,交易金額,餘額\n2027-01-05 08:00,加值,車站,300,400\n2027-01-05 09:00,扣款,公車,15,385\n";
    check(pass, &["content", "amount"], json!([["公車", 15]])).await;
    let card = "Date,Description,Debit,Credit\n2027-01-05,Coat,80,\n2027-01-06,\"PAYMENT, THANK YOU\",,-400\n2027-01-07,Coat,,-30\n";
    check(card, &fields, json!([["expense", 80], ["expense", -30]])).await;
    let app = "Date,Description,Expense amount,Income amount\n2027-01-05,Tea,4,0\n2027-01-06,Pay,0,900\n2027-01-07,Transfer to savings,50,0\n";
    check(app, &fields, json!([["expense", 4], ["income", 900]])).await;
}

#[tokio::test]
async fn the_work_on_a_task_is_no_amount() {
    let tasks = "Subject,Due Date,% Complete,Total Work,Status\nFix the bike,2027-03-01,0.000,0,Not Started\n";
    check(tasks, &["type", "content", "tags"], json!([["task", "Fix the bike", null]])).await;
}
