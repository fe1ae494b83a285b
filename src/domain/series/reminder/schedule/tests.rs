use chrono_tz::{America::New_York, Asia::Taipei};
use serde_json::{Value, json};

use super::*;
use crate::domain::{
    formats::record_json::{Defaults, RecordJson},
    ledger::money::Currency,
};

fn at(iso: &str, zone: Tz) -> DateTime<Utc> {
    Moment::parse(iso, zone).unwrap().start(zone)
}

fn record(mut fields: Value, zone: Tz) -> Record {
    fields["content"] = json!("x");
    let defaults = Defaults { zone, currency: Currency::TWD, now: Utc::now() };
    serde_json::from_value::<RecordJson>(fields).unwrap().to_record(defaults).unwrap()
}

/// The first four reminders of a record that was set at `set_at`.
fn reminders(fields: Value, set_at: &str, zone: Tz) -> Vec<String> {
    let (record, armed_at) = (record(fields, zone), at(set_at, zone));
    let schedule = Schedule { record: &record, armed_at, zone };
    schedule
        .all_after(armed_at)
        .take(4)
        .map(|alarm| alarm.at.with_timezone(&zone).format("%m-%d %H:%M").to_string())
        .collect()
}

#[test]
fn a_record_reminds_by_its_kind_or_as_asked() {
    for (fields, expected) in [
        (json!({"type": "task", "due": "2027-02-03T15:00"}), &["02-03 15:00"][..]),
        (json!({"type": "event", "due": "2027-02-03T15:00"}), &["02-03 14:45"]),
        (json!({"type": "event", "due": "2027-02-03"}), &["02-03 09:00"]),
        (json!({"type": "task", "due": "2027-02-03T15:00", "remind": "90m"}), &["02-03 13:30"]),
        (json!({"type": "task", "due": "2027-02-03", "remind": "1d 20:00"}), &["02-02 20:00"]),
        (json!({"type": "task", "due": "2027-02-03", "remind": "never"}), &[]),
        (json!({"type": "task", "due": "2027-02-03", "status": "done"}), &[]),
        (
            json!({"type": "event", "due": "2027-02-03T15:00", "remind": "1d, 60m"}),
            &["02-02 15:00", "02-03 14:00"],
        ),
        (json!({"type": "expense", "due": "2027-02-03"}), &[]),
        (json!({"type": "task", "due": "2027-01-03"}), &[]),
        (json!({"type": "event", "due": "2027-02-01T12:10"}), &["02-01 12:10"]),
        (
            json!({"type": "task", "due": "2027-02-03", "snoozed_until": "2027-02-03T10:00"}),
            &["02-03 09:00", "02-03 10:00"],
        ),
    ] {
        assert_eq!(reminders(fields.clone(), "2027-02-01T12:00", Taipei), expected, "{fields}");
    }
}

#[test]
fn a_series_follows_the_wall_clock_through_both_clock_changes() {
    let daily = |due| json!({"type": "task", "due": due, "repeat": "FREQ=DAILY"});
    assert_eq!(
        reminders(daily("2027-03-13T02:30"), "2027-03-01", New_York),
        ["03-13 02:30", "03-14 03:30", "03-15 02:30", "03-16 02:30"]
    );
    assert_eq!(
        reminders(daily("2027-11-06T01:30"), "2027-11-01", New_York),
        ["11-06 01:30", "11-07 01:30", "11-08 01:30", "11-09 01:30"]
    );
}

#[test]
fn only_the_last_of_a_missed_series_is_owed() {
    let record =
        record(json!({"type": "task", "due": "2027-02-01T09:00", "repeat": "FREQ=DAILY"}), Taipei);
    let armed_at = at("2027-01-31", Taipei);
    let schedule = Schedule { record: &record, armed_at, zone: Taipei };
    let owed = schedule.within(armed_at, at("2027-02-09T08:00", Taipei));
    assert_eq!((owed.len(), owed[0].at), (1, at("2027-02-08T09:00", Taipei)));
    assert_eq!(schedule.within(owed[0].at, at("2027-02-09T08:00", Taipei)), []);
}

#[test]
fn a_reminder_at_short_notice_is_the_same_reminder() {
    let record = record(json!({"type": "event", "due": "2027-02-01T15:00"}), Taipei);
    let slot = |set_at| {
        let armed_at = at(set_at, Taipei);
        Schedule { record: &record, armed_at, zone: Taipei }.first_after(armed_at).unwrap().slot
    };
    assert_eq!(slot("2027-02-01T14:00"), slot("2027-02-01T14:50"));
}
