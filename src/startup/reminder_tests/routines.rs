//! What the exceptions and the further reminders of a series do to the times that it fires.

use itertools::Itertools;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use super::*;
use crate::domain::{
    record::{RecordKind, query::RecordQuery},
    series,
    time::Period,
};

on_both_databases!(
    skip_leaves_out_one_occurrence_however_often_it_is_pressed,
    an_event_reminds_at_each_of_its_leads,
    a_task_reminds_again_until_it_is_done_or_its_cap,
    a_series_that_counts_from_completion_waits_for_it,
    a_pill_that_was_flown_past_comes_late_and_says_so,
);

async fn skip_leaves_out_one_occurrence_however_often_it_is_pressed(desk: Desk) {
    desk.say("每週二晚上七點瑜珈課").await;
    let sent = desk.live_until("01-12 18:50").await;
    assert!(desk.press("skip.1", &sent[0]).await.starts_with('⏭'));
    desk.press("skip.1", &sent[0]).await;
    assert_eq!(desk.times_until("01-27").await, ["01-19 18:45", "01-26 18:45"]);
}

async fn an_event_reminds_at_each_of_its_leads(desk: Desk) {
    let receipt = desk.say("1/20下午三點看牙 前一天和前一小時提醒").await;
    assert!(receipt.ends_with("1/19（二）15:00、1/20（三）14:00 提醒你"), "{receipt}");
    assert_eq!(desk.times_until("01-22").await, ["01-19 15:00", "01-20 14:00"]);
}

async fn a_task_reminds_again_until_it_is_done_or_its_cap(desk: Desk) {
    desk.say("提醒我每天早上九點吃藥，每30分鐘提醒直到完成").await;
    assert_eq!(desk.times_until("01-11 09:40").await, ["01-11 09:00", "01-11 09:30"]);
    desk.say("完成").await;

    let unanswered = desk.times_until("01-12 23:00").await;
    assert_eq!((unanswered.len(), &*unanswered[0]), (6, "01-12 09:00"));
}

async fn a_series_that_counts_from_completion_waits_for_it(desk: Desk) {
    desk.say("remind me to water the fern every! 3 days at 9am").await;
    assert_eq!(desk.times_until("01-20 12:00").await, ["01-11 09:00"]);
    desk.say("water the fern done").await;
    assert_eq!(desk.times_until("01-30").await, ["01-23 09:00"]);
}

async fn a_pill_that_was_flown_past_comes_late_and_says_so(desk: Desk) {
    desk.say("提醒我每天早上九點吃藥").await;
    desk.live_until("01-12 08:30").await;
    desk.say("時區 Australia/Brisbane").await;

    let sent = desk.live_until("01-12 08:40").await;
    assert!(matches!(&sent[..], [late] if late.reply.contains("晚到")), "{sent:?}");
    assert_eq!(desk.times_until("01-13 12:00").await, ["01-13 07:00"]);
}

/// `.ci/calendar` holds the agenda against the feed.
#[tokio::test]
async fn random_series_fire_as_their_agenda_says() {
    const REPEATS: [&str; 8] = [
        "每天早上九點",
        "每天早晚八點",
        "每週一三五晚上七點",
        "每3天早上十點",
        "每8小時 連續20天",
        "每個工作天早上十點",
        "每月5號和20號下午兩點",
        "初一十五早上九點",
    ];
    let (random, mut changed) = (&mut StdRng::seed_from_u64(1), 0);
    for repeat in REPEATS.iter().cycle().take(16) {
        let folder = TempDir::new().unwrap();
        let desk = Desk::open(&format!("sqlite://{}/mishu.db", folder.path().display())).await;
        desk.jump_to(at("01-11 08:07"));
        let start = desk.clock.now();
        let day = |random: &mut StdRng| {
            (start + TimeDelta::days(random.random_range(2..24)))
                .with_timezone(&Taipei)
                .format("%-m/%-d")
        };
        desk.say(&format!("提醒我{repeat}吃藥")).await;
        let mut fired = Vec::new();
        for days in [1, 8, 25] {
            for _ in 0..2 {
                let changes = [
                    format!("{}吃藥跳過", day(random)),
                    format!("吃藥{}起暫停三天", day(random)),
                    format!("{}的吃藥改到晚上11點17分", day(random)),
                    "下次吃藥跳過".to_owned(),
                ];
                let reply = desk.say(changes.choose(random).unwrap()).await;
                changed += usize::from(reply.starts_with(['⏭', '⏸', '✏']));
            }
            fired.extend(desk.live_to(start + TimeDelta::days(days)).await.iter().map(|it| it.at));
        }

        let everything = RecordQuery::of_kinds(&[RecordKind::Task]);
        let records =
            desk.secretary.memory.query(&NotebookId::owner(), &everything).await.unwrap().records;
        let period = Period::between(
            start + TimeDelta::seconds(1),
            desk.clock.now() + TimeDelta::seconds(1),
            Taipei,
        );
        let planned = series::merged(&records, period, Taipei).map(|(_, it)| it.start(Taipei));
        assert_eq!(fired, Vec::from_iter(planned.dedup()), "{repeat}: {records:#?}");
    }
    assert!(changed > 30, "{changed}");
}
