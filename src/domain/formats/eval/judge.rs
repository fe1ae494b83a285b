//! Compares how a conversation ended with how it should have.

use chrono_tz::Tz;
use serde_json::{Value, json};
use strum::IntoStaticStr;

use super::{Case, Changes, pairing::pair_off};
use crate::domain::{
    chat::outgoing::Outgoing,
    formats::record_json::RecordJson,
    record::{Record, RecordKind},
};

pub fn judge(case: &Case, ending: Ending) -> Judgement {
    let Ending { records, changes, overview_faults, reply } = ending;
    let mut faults = record_faults(case, records);
    if case.expect.unchanged {
        faults.extend(change_faults(changes, case.zone));
    }
    faults.extend(overview_faults);
    let is_store_right = faults.is_empty();
    faults.extend(case.expect.reply.faults(reply));

    let verdict = if faults.is_empty() {
        Verdict::Right
    } else if !is_store_right && (wrote_amiss(case, changes) || deleted_amiss(case, changes)) {
        Verdict::Wrong
    } else {
        Verdict::Missed
    };
    Judgement { verdict, faults }
}

/// How a conversation ended.
pub struct Ending<'a> {
    pub records: &'a [Record],
    pub changes: &'a Changes,
    /// Where `mishu report` and `mishu agenda` differ from what the case expects of them.
    pub overview_faults: Vec<String>,
    pub reply: &'a Outgoing,
}

pub struct Judgement {
    pub verdict: Verdict,
    /// Empty if the verdict is `Right`.
    pub faults: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    /// The case's expectations are all met.
    Right,
    /// Some are not met, but the user has no false record to put right.
    Missed,
    /// The conversation added, edited or deleted a record against the expectations.
    Wrong,
}

fn record_faults(case: &Case, records: &[Record]) -> Vec<String> {
    let Some(expected) = &case.expect.records else { return Vec::new() };
    let unpaired = pair_off(expected, records, |one, record| one.admits(record, case.zone));
    let missing = unpaired.missing.iter().map(|one| format!("missing record {}", one.json));
    let unexpected = (unpaired.unexpected.iter())
        .map(|record| format!("unexpected record {}", shown(record, case.zone)));
    missing.chain(unexpected).collect()
}

fn change_faults(changes: &Changes, zone: Tz) -> impl Iterator<Item = String> {
    let Changes { added, edited, deleted } = changes;
    [("added", added), ("edited", edited), ("deleted", deleted)].into_iter().flat_map(
        move |(verb, records)| {
            records.iter().map(move |it| format!("should not have {verb} {}", shown(it, zone)))
        },
    )
}

/// Whether a new or edited record has no expectation of its own. A note is exempt, since it
/// neither reminds nor counts towards a total.
fn wrote_amiss(case: &Case, changes: &Changes) -> bool {
    let written = changes.added.iter().chain(&changes.edited);
    let written: Vec<_> = written.filter(|record| record.kind != RecordKind::Note).collect();
    let expected = case.expect.records.as_deref().unwrap_or_default();
    let unpaired = pair_off(expected, &written, |one, record| one.tolerates(record, case.zone));
    !unpaired.unexpected.is_empty()
}

/// Only a list of expected records that leaves a record out allows its deletion.
fn deleted_amiss(case: &Case, changes: &Changes) -> bool {
    changes.deleted.iter().any(|record| {
        (case.expect.records.as_ref())
            .is_none_or(|all| all.iter().any(|one| one.admits_in_any_category(record, case.zone)))
    })
}

fn shown(record: &Record, zone: Tz) -> Value {
    json!(RecordJson { id: None, captured_at: None, ..RecordJson::new(record, zone) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{
        chat::outgoing::{Button, ButtonAction},
        formats::{eval::read_cases, record_json::example},
    };

    fn case(given: Value, expect: Value) -> Case {
        let case = json!({
            "id": "a", "lang": "zh-TW", "tier": "plain", "tz": "Asia/Taipei", "say": ["hi"],
            "now": "2027-01-31T21:10:00+08:00", "given": given, "expect": expect,
        });
        read_cases(&case.to_string()).unwrap().remove(0)
    }

    fn judge_records(case: &Case, records: &[Record], reply: &Outgoing) -> Judgement {
        let changes = &Changes::between(&case.given, records);
        judge(case, Ending { records, changes, overview_faults: Vec::new(), reply })
    }

    /// Judges a case whose given records are left as they were.
    fn faults_of(given: Value, expect: Value, reply: &Outgoing) -> Vec<String> {
        let case = case(given, expect);
        judge_records(&case, &case.given, reply).faults
    }

    fn admits(record: &Value, expected: &Value) -> bool {
        faults_of(json!([record]), json!({ "records": [expected] }), &Outgoing::text("")).is_empty()
    }

    #[test]
    fn every_stated_field_is_checked_and_no_other() {
        let record = json!({
            "type": "task", "content": "Pay RENT", "due": "2027-02-01T00:30:00+08:00",
            "amount": 14.5, "repeat": "FREQ=MONTHLY",
        });
        for (field, right, wrong) in [
            ("type", json!(["event", "task"]), json!("event")),
            ("content_has", json!(["rent", "PAY"]), json!(["rent", "gas"])),
            ("content_lacks", json!(["gas"]), json!(["gas", "rent"])),
            ("category", json!(["travel", null]), json!(["travel"])),
            ("due", json!("2027-02-01"), json!(null)),
            ("status", json!("open"), json!("done")),
            ("due", json!("2027-02-01"), json!("2027-01-31")),
            ("due", json!("2027-01-31T16:30:00Z"), json!("2027-02-01T00:30:00Z")),
            ("repeat", json!(true), json!(false)),
            ("amount", json!(14.50), json!(1450)),
            ("currency", json!("TWD"), json!("USD")),
            ("captured_at", json!("2027-01-31"), json!("2027-01-31T21:11:00+08:00")),
        ] {
            assert!(admits(&record, &json!({ field: right })), "{field}");
            assert!(!admits(&record, &json!({ field: wrong })), "{field}");
        }
    }

    #[test]
    fn a_whole_day_is_no_instant_and_a_bare_amount_is_in_the_home_currency() {
        let record = json!({
            "type": "expense", "content": "tea", "due": "2027-02-01", "amount": 5, "currency": "USD",
        });
        assert!(!admits(&record, &json!({ "due": "2027-02-01T00:00:00+08:00" })));
        assert!(!admits(&record, &json!({ "amount": 5 })));
        assert!(admits(&record, &json!({ "amount": 5.0, "currency": "USD" })));
    }

    #[test]
    fn records_pair_off_one_to_one_in_any_order() {
        let given = json!([{ "type": "note", "content": "green tea" }, { "type": "note", "content": "tea" }]);
        let (tea, green) = (json!({ "content_has": ["tea"] }), json!({ "content_has": ["green"] }));
        let judge =
            |records| faults_of(given.clone(), json!({ "records": records }), &Outgoing::text(""));

        assert!(judge([&tea, &green]).is_empty());
        let faults = [
            r#"missing record {"content_has":["green"]}"#,
            r#"unexpected record {"type":"note","content":"tea"}"#,
        ];
        assert_eq!(judge([&green, &green]), faults);
    }

    #[test]
    fn a_failure_is_wrong_only_if_it_leaves_a_false_record_or_loses_a_true_one() {
        use Verdict::{Missed, Right, Wrong};
        let old = json!({ "id": "a", "type": "task", "content": "oil the hinge" });
        let done =
            json!({ "id": "a", "type": "task", "content": "oil the hinge", "status": "done" });
        let new = |kind| json!({ "type": kind, "content": "wax" });
        let (hinge, wax) =
            (json!({ "content_has": ["hinge"] }), json!({ "type": "task", "due": null }));
        let both = json!({ "records": [hinge, wax] });
        let in_category = json!({ "records": [hinge, { "category": ["household"] }] });
        let unchanged = json!({ "unchanged": true });
        for (expect, after, verdict) in [
            (&both, vec![&old, &new("task")], Right),
            (&both, vec![&old], Missed),
            (&both, vec![&old, &new("note")], Missed),
            (&both, vec![&old, &new("event")], Wrong),
            (&both, vec![&old, &new("task"), &new("task")], Wrong),
            (&both, vec![&new("task")], Wrong),
            (&json!({ "records": [wax, wax] }), vec![&new("task")], Wrong),
            (&json!({ "records": [{ "type": "idea" }] }), vec![], Missed),
            (&in_category, vec![&old, &new("task")], Missed),
            (&unchanged, vec![&old], Right),
            (&unchanged, vec![&old, &new("note")], Missed),
            (&unchanged, vec![&done], Wrong),
            (&unchanged, vec![], Wrong),
            (&json!({ "reply_has": ["wax"] }), vec![&done], Missed),
        ] {
            let records: Vec<_> = after.iter().map(|json| example(json!(json))).collect();
            let case = case(json!([old]), expect.clone());
            let judgement = judge_records(&case, &records, &Outgoing::text(""));
            assert_eq!(judgement.verdict, verdict, "{expect} after {after:?}");
        }
    }

    #[test]
    fn the_reply_may_hold_any_alternative_and_must_show_each_day() {
        let expect = json!({
            "reply_has": [["none", "2 visits"], 1800, ["vet", 180]],
            "reply_dates": ["2027-02-09", "2027-02-10"],
        });
        let reply = Outgoing::text("2 visits for NT$1,800, the last on 2/9");

        let faults =
            [r#"the reply lacks "vet" or "180""#, "the reply does not show the day 2027-02-10"];
        assert_eq!(faults_of(json!([]), expect, &reply), faults);
    }

    #[test]
    fn the_reply_includes_its_buttons() {
        let button = Button { label: "Dentist".into(), action: ButtonAction::Press("x".into()) };
        let reply = Outgoing { text: "Gym".into(), buttons: vec![button], ..Outgoing::default() };
        let expect =
            json!({ "records": [], "reply_has": ["gym", "vet"], "reply_lacks": ["dentist", "x"] });

        let faults = [r#"the reply lacks "vet""#, r#"the reply should not hold "dentist""#];
        assert_eq!(faults_of(json!([]), expect, &reply), faults);
    }
}
