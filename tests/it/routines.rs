//! Series and their exceptions, by rules and through the tools.

use serde_json::{Value, json};

use crate::support::{
    desk::{NOW, with_model},
    model::calls,
    notion_pair::Pair,
    process::Mishu,
};

fn yoga() -> Value {
    json!({
        "id": "yoga", "type": "event", "content": "瑜珈課",
        "due": "2027-02-11T19:00", "repeat": "FREQ=WEEKLY;BYDAY=TH",
    })
}

const UNCHANGED: &str = "02-11T19 02-18T19 02-25T19 03-04T19 03-11T19 03-18T19";

/// The day and the hour of everything from February to the middle of March.
async fn agenda(mishu: &Mishu) -> String {
    let span = ["agenda", "--json", "--now", NOW, "--from", "2027-02-01", "--to", "2027-03-20"];
    let rows = mishu.json_lines(&span).await;
    let hour = |row: &Value| row["start"].as_str().unwrap().chars().skip(5).take(8).collect();
    rows.iter().map(hour).collect::<Vec<String>>().join(" ")
}

async fn with_yoga() -> Mishu {
    let mishu = Mishu::new();
    mishu.given([yoga()]).await;
    mishu
}

#[tokio::test]
async fn an_exception_leaves_the_past_and_the_rest_as_they_were_and_can_be_undone() {
    let mishu = with_yoga().await;
    for (text, from_now_on) in [
        ("這週四瑜珈課請假", " 03-04T19 03-11T19 03-18T19"),
        ("下週四的瑜珈課取消", " 02-25T19 03-11T19 03-18T19"),
        ("這週四瑜珈課改到週五晚上八點", " 02-26T20 03-04T19 03-11T19 03-18T19"),
        ("瑜珈課3/1到3/14暫停", " 02-25T19 03-18T19"),
        ("瑜珈課以後改成晚上八點", " 02-25T20 03-04T20 03-11T20 03-18T20"),
        ("瑜珈課從3/8起改成每週二晚上七點", " 02-25T19 03-04T19 03-09T19 03-16T19"),
        ("move 瑜珈課 to Tuesdays from March 8", " 02-25T19 03-04T19 03-09T19 03-16T19"),
        ("瑜珈課請假兩次", " 03-11T19 03-18T19"),
        ("瑜珈課不上了", ""),
    ] {
        let reply = mishu.say(text).await;
        assert_eq!(agenda(&mishu).await, format!("02-11T19 02-18T19{from_now_on}"), "{reply}");
        mishu.say("復原").await;
        assert_eq!(agenda(&mishu).await, UNCHANGED, "{text}");
    }
}

#[tokio::test]
async fn a_pause_without_an_end_lasts_until_it_is_resumed() {
    let mishu = with_yoga().await;
    mishu.say("瑜珈課先暫停").await;
    assert_eq!(agenda(&mishu).await, "02-11T19 02-18T19");

    mishu.ask_at("2027-03-08T09:00:00+08:00", "瑜珈課恢復").await;
    assert_eq!(agenda(&mishu).await, "02-11T19 02-18T19 03-11T19 03-18T19");
}

#[tokio::test]
async fn where_no_day_is_named_it_asks_for_this_one_or_all() {
    for (answer, expected) in
        [("這次", "02-11T19 02-18T19 03-04T19 03-11T19 03-18T19"), ("全部", "02-11T19 02-18T19")]
    {
        let mishu = with_yoga().await;
        mishu.say("取消瑜珈課").await;
        assert_eq!(agenda(&mishu).await, UNCHANGED);

        mishu.say(answer).await;
        assert_eq!(agenda(&mishu).await, expected);
    }
}

#[tokio::test]
async fn a_loosely_worded_change_is_shown_before_it_is_made() {
    let mishu = with_yoga().await;
    let question =
        mishu.say("老師週四要去比賽，我們班的瑜珈課這禮拜就先提前一天上，時間一樣").await;
    assert!(question.contains("2/24"), "{question}");
    assert_eq!(agenda(&mishu).await, UNCHANGED);

    mishu.say("對").await;
    assert_eq!(agenda(&mishu).await, UNCHANGED.replace("02-25", "02-24"));
}

#[tokio::test]
async fn a_model_makes_the_same_exceptions() {
    for (mut change, from_now_on) in [
        (json!({"skip": "next"}), " 03-04T19 03-11T19 03-18T19"),
        (json!({"skip": "2027-03-01/2027-03-14"}), " 02-25T19 03-18T19"),
        (json!({"skip": "2027-03-01/.."}), " 02-25T19"),
        (
            json!({"occurrence": "2027-03-04", "when": "2027-03-05T20:00"}),
            " 02-25T19 03-05T20 03-11T19 03-18T19",
        ),
        (json!({"from": "2027-03-08", "when": "晚上八點"}), " 02-25T19 03-04T19 03-11T20 03-18T20"),
    ] {
        change["id"] = json!("yoga");
        let (mishu, _model) = with_model([calls("update_record", change)]).await;
        mishu.given([yoga()]).await;
        let reply = mishu.say("照老師說的調一下").await;
        assert_eq!(agenda(&mishu).await, format!("02-11T19 02-18T19{from_now_on}"), "{reply}");
    }
}

#[tokio::test]
async fn exceptions_and_lists_survive_every_export() {
    let mishu = with_yoga().await;
    for text in ["這週四瑜珈課請假", "瑜珈課3/8到3/14暫停", "購物清單加牛奶"] {
        mishu.say(text).await;
    }
    for format in ["jsonl", "csv"] {
        let (copy, file) = (Mishu::new(), format!("all.{format}"));
        let export = mishu.run(&["export", "--format", format]).await.stdout;
        std::fs::write(copy.folder().join(&file), export).unwrap();
        assert_eq!(copy.run(&["import", &file]).await.code, Some(0));

        assert_eq!(agenda(&copy).await, "02-11T19 02-18T19 03-04T19 03-18T19");
        assert!(copy.field("list").await.contains(&json!("購物清單")), "{format}");
    }
}

#[tokio::test]
async fn exceptions_and_lists_come_back_from_notion() {
    let pair = Pair::mirrored(&["a"]).await;
    let mut series = yoga();
    series["skipped"] = json!(["2027-02-25", "2027-03-08/2027-03-14"]);
    pair.mishu
        .given([series, json!({"type": "task", "content": "牛奶", "list": "購物清單"})])
        .await;
    pair.sync().await;

    let new = pair.newcomer();
    assert_eq!(new.run(&["sync"]).await.code, Some(0));

    assert_eq!(agenda(&new).await, "02-11T19 02-18T19 03-04T19 03-18T19");
    assert!(new.field("list").await.contains(&json!("購物清單")));
}

#[tokio::test]
async fn a_birthday_comes_every_year_and_stays_on_its_day() {
    let mishu = Mishu::new();
    for text in ["媽媽生日 6/18", "改成每年"] {
        mishu.say(text).await;
        assert_eq!(mishu.field("due").await, ["2027-06-18"]);
        assert!(mishu.field("repeat").await[0].as_str().unwrap().starts_with("FREQ=YEARLY"));
    }
}

#[tokio::test]
async fn a_receipt_names_a_clash_and_a_series_that_would_eat_the_pushes() {
    let mishu = with_yoga().await;
    let clash = mishu.say("3/4晚上七點聚餐").await;
    assert!(clash.contains("撞期") && clash.contains("瑜珈課"), "{clash}");
    assert!(!mishu.say("3/4晚上九點開會").await.contains('⚠'));

    assert!(mishu.say("remind me every 5 minutes to stretch").await.contains("200"));
    assert!(!mishu.say("提醒我每天早上九點吃藥").await.contains('⚠'));
}

#[tokio::test]
async fn a_daily_routine_takes_one_line_of_a_week() {
    let mishu = with_yoga().await;
    mishu.say("每天早晚八點吃藥").await;

    let week = mishu.say("下週有什麼事").await;
    assert_eq!([week.matches("吃藥").count(), week.matches("瑜珈課").count()], [1, 1], "{week}");
}

#[tokio::test]
async fn a_series_goes_on_past_100000_occurrences_and_ends_at_its_count() {
    let mishu = Mishu::new();
    let series =
        |due, repeat| json!({"type": "event", "content": "x", "due": due, "repeat": repeat});
    mishu.given([series("2010-01-01T00:00", "FREQ=HOURLY")]).await;
    assert_eq!(agenda(&mishu).await.split(' ').count(), 48 * 24);

    let mishu = Mishu::new();
    mishu.given([series("2027-02-24T09:00", "FREQ=DAILY;COUNT=2")]).await;
    assert_eq!(agenda(&mishu).await, "02-24T09 02-25T09");
    assert!(!mishu.say("2/26有什麼事").await.contains('x'));
}

#[tokio::test]
async fn a_lasting_change_of_one_day_leaves_the_others() {
    for (series, change, expected) in [
        (
            "gym mon wed 7am until march 4",
            "move wednesday gym to thursday from now on",
            "02-25T07 03-01T07 03-04T07",
        ),
        (
            "每週一三早上七點跑步 到3/4為止",
            "以後週三的跑步改成早上八點",
            "02-24T08 03-01T07 03-03T08",
        ),
        ("每月5號和20號繳卡費", "以後20號的卡費改成15號", "03-05 03-15"),
    ] {
        let mishu = Mishu::new();
        mishu.say(series).await;
        let reply = mishu.say(change).await;
        assert_eq!(agenda(&mishu).await, expected, "{reply}");
    }
}

#[tokio::test]
async fn a_stop_or_a_pause_takes_a_moved_occurrence_with_it() {
    for (text, from_now_on) in [("瑜珈課不上了", ""), ("瑜珈課暫停兩週", " 03-11T19 03-18T19")]
    {
        let mishu = with_yoga().await;
        mishu.say("下週四的瑜珈課改到下週五").await;
        mishu.say(text).await;
        assert_eq!(agenda(&mishu).await, format!("02-11T19 02-18T19{from_now_on}"));
    }
}

#[tokio::test]
async fn a_second_done_on_one_day_leaves_tomorrow_alone() {
    let mishu = Mishu::new();
    mishu.say("提醒我每天早上八點吃藥").await;
    for time in ["07:00", "08:05"] {
        mishu.ask_at(&format!("2027-02-24T{time}:00+08:00"), "吃藥 完成").await;
        assert_eq!(mishu.field("due").await, ["2027-02-25T08:00:00+08:00"]);
    }
}
