//! Compares how a conversation ended with how it should have.

use std::iter;

use serde_json::{Value, json};

use super::{Case, expected::contains};
use crate::domain::{chat::outgoing::Outgoing, formats::record_json::RecordJson, record::Record};

/// Why the case fails, given the records that exist and the last reply. Empty if it passes.
pub fn faults(case: &Case, records: &[Record], reply: &Outgoing) -> Vec<String> {
    let mut pairing = Pairing { case, records, partners: vec![None; records.len()] };
    let mut faults = Vec::new();
    for (number, expected) in case.expected.iter().enumerate() {
        if !pairing.place(number, &mut vec![false; records.len()]) {
            faults.push(format!("missing record {}", stated(json!(expected.json))));
        }
    }
    for (record, _) in records.iter().zip(&pairing.partners).filter(|(_, it)| it.is_none()) {
        let json = RecordJson { id: None, captured_at: None, ..RecordJson::new(record, case.zone) };
        faults.push(format!("unexpected record {}", json!(json)));
    }

    let labels = reply.buttons.iter().map(|button| button.label.as_str());
    let shown = iter::once(reply.text.as_str()).chain(labels).collect::<Vec<_>>().join("\n");
    let lacking = case.reply_has.iter().filter(|part| !contains(&shown, part));
    faults.extend(lacking.map(|part| format!("the reply lacks {}", json!(part))));
    let leaked = case.reply_lacks.iter().filter(|part| contains(&shown, part));
    faults.extend(leaked.map(|part| format!("the reply should not hold {}", json!(part))));
    faults
}

/// A largest one-to-one pairing. Taking the first fit would let a loose expectation use up the
/// only record that a strict one admits.
struct Pairing<'a> {
    case: &'a Case,
    records: &'a [Record],
    /// For each record, the number of the expectation that has it.
    partners: Vec<Option<usize>>,
}

impl Pairing<'_> {
    /// Finds the expectation a record, moving earlier ones to other records if need be.
    fn place(&mut self, number: usize, tried: &mut [bool]) -> bool {
        let Some(expected) = self.case.expected.get(number) else { return false };
        let mut candidates: Vec<(Option<usize>, usize)> = (self.records.iter().enumerate())
            .zip(&self.partners)
            .filter(|((_, record), _)| expected.admits(record, self.case.zone))
            .map(|((index, _), partner)| (*partner, index))
            .collect();
        // Free records come first, which spares most of the moving.
        candidates.sort_unstable();
        for (rival, index) in candidates {
            let is_untried = tried.get_mut(index).is_some_and(|it| !std::mem::replace(it, true));
            if is_untried
                && rival.is_none_or(|rival| self.place(rival, tried))
                && let Some(partner) = self.partners.get_mut(index)
            {
                *partner = Some(number);
                return true;
            }
        }
        false
    }
}

fn stated(mut json: Value) -> Value {
    if let Some(fields) = json.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    json
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{
        chat::outgoing::{Button, ButtonAction},
        formats::eval::read_cases,
    };

    /// Judges a case whose given records are left as they were.
    fn judge(given: Value, expect: Value, reply: &Outgoing) -> Vec<String> {
        let case = json!({
            "id": "a", "lang": "zh-TW", "tier": "plain", "tz": "Asia/Taipei", "say": ["hi"],
            "now": "2027-01-31T21:10:00+08:00", "given": given, "expect": expect,
        });
        let case = read_cases(&case.to_string()).unwrap().remove(0);
        faults(&case, &case.given, reply)
    }

    fn admits(record: &Value, expected: &Value) -> bool {
        judge(json!([record]), json!({ "records": [expected] }), &Outgoing::text("")).is_empty()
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
            |records| judge(given.clone(), json!({ "records": records }), &Outgoing::text(""));

        assert!(judge([&tea, &green]).is_empty());
        let faults = [
            r#"missing record {"content_has":["green"]}"#,
            r#"unexpected record {"type":"note","content":"tea"}"#,
        ];
        assert_eq!(judge([&green, &green]), faults);
    }

    #[test]
    fn the_reply_includes_its_buttons() {
        let button = Button { label: "Dentist".into(), action: ButtonAction::Press("x".into()) };
        let reply = Outgoing { text: "Gym".into(), buttons: vec![button], ..Outgoing::default() };
        let expect =
            json!({ "records": [], "reply_has": ["gym", "vet"], "reply_lacks": ["dentist", "x"] });

        let faults = [r#"the reply lacks "vet""#, r#"the reply should not hold "dentist""#];
        assert_eq!(judge(json!([]), expect, &reply), faults);
    }
}
