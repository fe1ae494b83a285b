//! iCalendar files, with their repeats, exceptions and zones.

use serde_json::json;

use crate::{
    import::{check, import},
    support::process::Mishu,
};

/// Each event is its lines, with bars between.
pub fn calendar(events: &[&str]) -> String {
    let event = |lines: &&str| format!("BEGIN:VEVENT|{lines}|END:VEVENT|");
    let events = String::from_iter(events.iter().map(event));
    format!("BEGIN:VCALENDAR|VERSION:2.0|{events}END:VCALENDAR|").replace('|', "\r\n")
}

async fn starts(mishu: &Mishu, from: &str, to: &str) -> Vec<String> {
    let rows = mishu.json_lines(&["agenda", "--json", "--from", from, "--to", to]).await;
    rows.iter().map(|row| row["start"].as_str().unwrap().get(5..16).unwrap().to_owned()).collect()
}

#[tokio::test]
async fn times_zones_and_text_are_read() {
    let file = calendar(&[
        "UID:a|DTSTART;TZID=Tokyo Standard Time:20270309T100000|DURATION:PT1H30M|SUMMARY:Tea\\, then| \u{20}a walk|LOCATION:上野",
        "UID:b|DTSTART;VALUE=DATE:20270312|DTEND;VALUE=DATE:20270313|SUMMARY:休假|BEGIN:VALARM|TRIGGER:-PT5M|DESCRIPTION:Alarm|END:VALARM",
        "UID:c|DTSTART:20270314T090000|SUMMARY:Floating|DESCRIPTION:",
        "UID:d|DTSTART:20270315T090000Z|SUMMARY:Off|STATUS:CANCELLED",
    ]);
    let expected = json!([
        ["Tea, then a walk\n上野", "2027-03-09T09:00:00+08:00", "2027-03-09T10:30:00+08:00"],
        ["休假", "2027-03-12", null],
        ["Floating", "2027-03-14T09:00:00+08:00", null],
    ]);
    assert!(
        check(file, &["content", "due", "end"], expected).await.contains("left out, as cancelled")
    );
}

#[tokio::test]
async fn a_series_keeps_its_exceptions_and_is_not_added_twice() {
    let (mishu, zone) = (Mishu::new(), "TZID=Asia/Tokyo");
    let file = calendar(&[
        &format!(
            "UID:s|RECURRENCE-ID;{zone}:20270315T100000|DTSTART;{zone}:20270316T150000|SUMMARY:定例"
        ),
        &format!(
            "UID:s|DTSTART;{zone}:20270301T100000|RRULE:FREQ=WEEKLY;UNTIL=20270322T010000Z;WKST=SU|EXDATE;{zone}:20270308T100000|RDATE;{zone}:20270326T100000|SUMMARY:定例"
        ),
    ]);
    assert_eq!(import(&mishu, &file, &[]).await.stdout, "3 added, 0 already there\n");
    let expected = ["03-01T09:00", "03-16T14:00", "03-22T09:00", "03-26T09:00"];
    assert_eq!(starts(&mishu, "2027-03-01", "2027-04-30").await, expected);

    assert_eq!(import(&mishu, &file, &[]).await.stdout, "0 added, 3 already there\n");
    let own = mishu.run(&["export", "--format", "ics"]).await.stdout;
    assert_eq!(import(&mishu, own, &[]).await.stdout, "0 added, 3 already there\n");
}

#[tokio::test]
async fn a_series_from_a_zone_with_summer_time_keeps_to_that_clock() {
    let (mishu, year) = (Mishu::new(), chrono::Utc::now().format("%Y"));
    let file = calendar(&[&format!(
        "UID:n|DTSTART;TZID=America/New_York:{year}0120T200000|RRULE:FREQ=MONTHLY;INTERVAL=6;COUNT=2|SUMMARY:Board"
    )]);
    assert!(import(&mishu, file, &[]).await.stderr.contains("became single events"));
    let (from, to) = (format!("{year}-01-01"), format!("{year}-12-31"));
    assert_eq!(starts(&mishu, &from, &to).await, ["01-21T09:00", "07-21T08:00"]);
}

#[tokio::test]
async fn a_faulty_calendar_is_refused_with_its_cause() {
    let sound = calendar(&["DTSTART:20270309T100000Z|SUMMARY:a"]);
    for (file, cause) in [
        (
            calendar(&["DTSTART;TZID=Middle Earth:20270309T100000|SUMMARY:a"]),
            "line 3: the time zone",
        ),
        (calendar(&["SUMMARY:a"]), "no DTSTART"),
        (sound.replace("END:VCALENDAR", ""), "cut short"),
        ("BEGIN:VCALENDAR\n".repeat(100_000), "no END"),
    ] {
        let refused = import(&Mishu::new(), file, &[]).await;
        assert!(refused.code == Some(1) && refused.stderr.contains(cause), "{cause}: {refused:?}");
    }
}

#[tokio::test]
async fn an_events_receipt_offers_it_to_google_calendar() {
    let now = "2027-02-23T21:10:00+08:00";
    let printed =
        Mishu::new().run(&["ask", "--now", now, "dinner with Ann & Bo friday 7pm"]).await.stdout;
    let fields =
        "text=dinner+with+Ann+%26+Bo&dates=20270226T190000%2F20270226T200000&ctz=Asia%2FTaipei";
    assert!(printed.contains(fields), "{printed}");
}
