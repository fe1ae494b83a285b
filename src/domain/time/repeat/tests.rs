use super::*;
use chrono_tz::America::New_York as ZONE;

fn next(rule: &str, first: &str, not_before: &str) -> Option<String> {
    let [first, not_before] = [first, not_before].map(|iso| Moment::parse(iso, ZONE).unwrap());
    let next = Repeat::parse(rule).unwrap().next(first, not_before.start(ZONE), ZONE);
    next.map(|moment| moment.to_iso(ZONE))
}

#[test]
fn an_occurrence_keeps_its_clock_time_across_a_clock_change() {
    let daily = |first, not_before| next("FREQ=DAILY", first, not_before).unwrap();
    assert_eq!(daily("2027-03-01T09:00", "2027-03-14"), "2027-03-14T09:00:00-04:00");
    assert_eq!(daily("2027-03-01T02:30", "2027-03-14"), "2027-03-14T03:30:00-04:00");
    assert_eq!(daily("2027-03-01T02:30", "2027-03-15"), "2027-03-15T02:30:00-04:00");
}

#[test]
fn a_series_that_resumes_at_a_skipped_time_keeps_its_time_and_its_count() {
    let [first, skipped, after] = ["2027-03-12T02:30", "2027-03-14T02:30", "2027-03-15T02:30"]
        .map(|iso| Moment::parse(iso, ZONE).unwrap());
    let rule = Repeat::parse("FREQ=DAILY;COUNT=5").unwrap().resumed(first, skipped, ZONE);
    assert_eq!(rule.as_str(), "FREQ=DAILY;COUNT=3;BYHOUR=2;BYMINUTE=30");
    assert_eq!(rule.occurrences(skipped, ZONE).next(), Some(after));
    assert_eq!(rule.resumed(skipped, after, ZONE).as_str(), "FREQ=DAILY;COUNT=2");
}

#[test]
fn a_late_day_of_the_month_falls_back_in_february() {
    let rule = "FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1";
    assert_eq!(next(rule, "2027-01-30", "2027-01-31").unwrap(), "2027-02-28");
    assert_eq!(next(rule, "2027-01-30", "2027-03-01").unwrap(), "2027-03-30");
}

#[test]
fn a_series_ends_at_its_count_or_its_last_day() {
    assert_eq!(next("FREQ=DAILY;COUNT=2", "2027-01-01", "2027-01-03"), None);
    let rule = "FREQ=DAILY;UNTIL=20270103";
    assert!(next(rule, "2027-01-01T23:00", "2027-01-03").is_some());
    assert_eq!(next(rule, "2027-01-01T23:00", "2027-01-04"), None);
    assert_eq!(next("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "2027-01-01", "2027-01-02"), None);
}
