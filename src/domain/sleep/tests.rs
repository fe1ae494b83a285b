use super::{StayUp::*, *};

const DAY: i64 = 86_400;

/// Now is second 0.
fn at(seconds: i64) -> DateTime<Utc> {
    DateTime::UNIX_EPOCH + TimeDelta::seconds(seconds)
}

fn waiting(due: i64, call: Option<i64>) -> Situation {
    Situation { next_reminder: Some(at(due)), next_call: call.map(at), ..Default::default() }
}

fn beat(seen: i64) -> Option<Heartbeat> {
    Some(Heartbeat { period: TimeDelta::seconds(100), seen_at: at(seen) })
}

#[test]
fn without_a_waker_it_sleeps_only_when_nothing_waits() {
    assert_eq!(Situation::default().reason_to_stay_up(), None);
    assert_eq!(Situation::default().parting_call(), None);
    assert_eq!(waiting(400 * DAY, None).reason_to_stay_up(), Some(NoWakerForReminder));
}

#[test]
fn pending_work_outweighs_any_waker() {
    let busy = Situation { has_work: true, heartbeat: beat(0), ..waiting(DAY, Some(100)) };
    assert_eq!(busy.reason_to_stay_up(), Some(Work));
    assert_eq!((busy.call_to_book(), busy.parting_call()), (None, Some(at(10))));
}

#[test]
fn a_heartbeat_counts_if_it_is_fresh_and_may_miss_a_beat() {
    let reason =
        |due, seen| Situation { heartbeat: beat(seen), ..waiting(due, None) }.reason_to_stay_up();
    assert_eq!(reason(501, -200), None);
    assert_eq!(reason(500, 0), Some(NoWakerForReminder));
    assert_eq!(reason(DAY, -201), Some(NoWakerForReminder));
}

#[test]
fn a_call_counts_if_it_is_still_to_come_and_early_enough() {
    assert_eq!(waiting(1_000, Some(1)).reason_to_stay_up(), Some(NoWakerForReminder));
    for call in [11, 940] {
        let covered = waiting(1_000, Some(call));
        assert_eq!((covered.reason_to_stay_up(), covered.call_to_book()), (None, None));
    }
    for call in [None, Some(0), Some(941)] {
        assert_eq!(waiting(1_000, call).reason_to_stay_up(), Some(NoWakerForReminder));
        assert_eq!(waiting(1_000, call).call_to_book(), Some(at(940)));
    }
}

#[test]
fn a_far_reminder_is_approached_by_calls_at_the_horizon() {
    assert_eq!(waiting(30 * DAY, None).call_to_book(), Some(at(6 * DAY)));
    assert_eq!(waiting(30 * DAY, Some(6 * DAY)).reason_to_stay_up(), None);
}

#[test]
fn a_near_reminder_needs_a_call_only_if_the_server_is_stopped() {
    assert_eq!(waiting(70, Some(10)).reason_to_stay_up(), Some(ReminderIsNear));
    assert_eq!(waiting(70, Some(10)).parting_call(), None);
    assert_eq!(waiting(40, None).call_to_book(), None);
    assert_eq!(waiting(40, None).parting_call(), Some(at(10)));
}

#[test]
fn notion_needs_a_heartbeat_or_a_call_within_the_hour() {
    let notion = |call: Option<i64>, heartbeat| Situation {
        has_notion: true,
        next_call: call.map(at),
        heartbeat,
        ..Default::default()
    };
    assert_eq!(notion(None, None).reason_to_stay_up(), Some(NoWakerForNotion));
    assert_eq!(notion(Some(DAY), None).call_to_book(), Some(at(3_600)));
    assert_eq!(notion(Some(3_600), None).reason_to_stay_up(), None);
    assert_eq!(notion(None, beat(0)).reason_to_stay_up(), None);
}

#[test]
fn only_a_message_to_this_process_prolongs_its_stay() {
    let idle_from = |message: Option<i64>, tick: Option<i64>| {
        Activity { started_at: at(0), last_message: message.map(at), first_tick: tick.map(at) }
            .idle_from(TimeDelta::seconds(600))
    };
    assert_eq!(idle_from(None, None), at(600));
    assert_eq!(idle_from(Some(-5), Some(1)), at(3));
    assert_eq!(idle_from(None, Some(599)), at(600));
    assert_eq!(idle_from(Some(50), Some(100)), at(650));
}
