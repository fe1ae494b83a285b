use super::*;
use chrono_tz::America::New_York as ZONE;
use itertools::Itertools;
use proptest::{prelude::*, sample::select};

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

/// As release 0.1.0 expanded a rule: one occurrence after another, from the first.
fn walked(rule: &str, first: Moment) -> impl Iterator<Item = DateTime<Utc>> {
    let start = first.wall(ZONE).and_utc().with_timezone(&rrule::Tz::UTC);
    let set = rule.parse::<rrule::RRule<rrule::Unvalidated>>().unwrap().build(start).unwrap();
    set.limit().into_iter().map(|time| crate::domain::time::local_instant(time.naive_utc(), ZONE))
}

proptest! {
    #[test]
    fn a_series_that_the_first_release_stored_has_the_same_occurrences(
        rule in select(&[
            "HOURLY;BYMINUTE=10", "DAILY", "DAILY;BYDAY=MO,TU,WE,TH,FR", "DAILY;BYHOUR=8,20", "WEEKLY",
            "WEEKLY;BYDAY=SU,WE", "WEEKLY;WKST=SU;BYDAY=SU,SA", "MONTHLY", "MONTHLY;BYMONTHDAY=-1",
            "MONTHLY;BYDAY=2TU,-1FR", "MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1", "YEARLY",
            "YEARLY;BYMONTH=3,9", "YEARLY;BYMONTH=5;BYDAY=2SU",
        ][..]),
        interval in 1..6_u32,
        count in proptest::option::weighted(0.3, 1..400_u32),
        first_hour in 0..20_000_i64,
        hours_later in 0..30_000_i64,
    ) {
        let count = count.map(|count| format!(";COUNT={count}")).unwrap_or_default();
        let rule = format!("FREQ={rule};INTERVAL={interval}{count}");
        let first = Moment::parse("2024-01-01T00:00", ZONE).unwrap().start(ZONE) + chrono::TimeDelta::hours(first_hour);
        let (first, from) = (Moment::Instant(first), first + chrono::TimeDelta::hours(hours_later));

        let expected = walked(&rule, first).dedup().filter(|it| *it >= from).take(8);
        let repeat = Repeat::parse(&rule).unwrap();
        let found = repeat.occurrences_from(first, from, ZONE).map(|it| it.start(ZONE)).take(8);
        prop_assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
    }
}
