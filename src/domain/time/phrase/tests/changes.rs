//! Phrases that amend a time.

use super::*;

#[test]
fn a_change_keeps_what_it_does_not_mention() {
    for (current, phrase, expected) in [
        ("03-03T15:00", "四點", "03-03T16:00"),
        ("03-03T19:00", "八點", "03-03T20:00"),
        ("03-03T09:00", "八點", "03-03T08:00"),
        ("03-03T09:00", "兩點", "03-03T14:00"),
        ("02-26", "晚上七點", "02-26T19:00"),
        ("02-24T15:00", "禮拜五", "02-26T15:00"),
        ("03-03T15:00", "禮拜五", "03-05T15:00"),
        ("03-03T15:00", "2027-03-09", "03-09T15:00"),
        ("03-03T15:00", "往後延一天", "03-04T15:00"),
        ("03-03T15:00", "30分後ろ倒し", "03-03T15:30"),
        ("03-03T15:00", "提前半小時", "03-03T14:30"),
        ("03-03", "a week later", "03-10"),
        ("03-03", "an hour later", "Partly"),
    ] {
        let current = Moment::parse(&format!("2027-{current}"), Taipei).unwrap();
        assert_eq!(show(amend(phrase, current, tuesday()), Taipei), expected, "{phrase}");
    }
}
