//! Weeks of reminders on the production wiring, with a clock that is moved by hand.

use std::sync::{Arc, Mutex};

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Asia::Taipei;
use tempfile::TempDir;

use super::Secretary;
use crate::{
    adapters::sql::tests::postgres_url,
    application::{message::IncomingMessage, workers::reminders::Scheduler},
    domain::{
        chat::{event::Body, turn::TurnRecord},
        notebook::NotebookId,
        record::journal::Origin,
        time::Moment,
    },
    ports::{clock::ClockPort, history::HistoryPort},
    settings::Settings,
};

macro_rules! on_both_databases {
    ($($story:ident),+ $(,)?) => {
        mod sqlite {
            $(#[tokio::test]
            async fn $story() {
                let folder = super::TempDir::new().unwrap();
                let url = format!("sqlite://{}/mishu.db", folder.path().display());
                super::$story(super::Desk::open(&url).await).await;
            })+
        }
        mod postgres {
            $(#[tokio::test]
            #[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
            async fn $story() {
                super::$story(super::Desk::open(&super::postgres_url().await).await).await;
            })+
        }
    };
}

mod routines;

on_both_databases!(
    the_31st_comes_on_the_last_day_of_shorter_months,
    downtime_gives_one_message_and_no_replay,
    a_reminder_follows_its_record,
    done_finishes_one_occurrence_however_often_it_is_pressed,
    a_snooze_reminds_again_and_leaves_the_time,
    a_snooze_to_the_start_or_a_move_reminds_again,
    a_change_of_zone_moves_what_follows_the_wall_clock,
    the_brief_comes_only_on_days_with_something_in_them,
);

struct HandClock(Mutex<DateTime<Utc>>);

impl ClockPort for HandClock {
    fn now(&self) -> DateTime<Utc> {
        *self.0.lock().unwrap()
    }
}

struct Desk {
    secretary: Secretary,
    scheduler: Arc<Scheduler>,
    clock: Arc<HandClock>,
}

/// A time in Taipei in 2027.
fn at(time: &str) -> DateTime<Utc> {
    Moment::parse(&format!("2027-{time}"), Taipei).unwrap().start(Taipei)
}

impl Desk {
    async fn open(url: &str) -> Self {
        let settings =
            Settings::of(&[("MISHU_DATABASE_URL", url), ("MISHU_TIMEZONE", "Asia/Taipei")]);
        let clock = Arc::new(HandClock(Mutex::new(at("01-11 08:00"))));
        let secretary = Secretary::with_clock(settings, clock.clone()).await.unwrap();
        Self { scheduler: secretary.workers().await.unwrap().scheduler, secretary, clock }
    }

    fn jump_to(&self, now: DateTime<Utc>) {
        *self.clock.0.lock().unwrap() = now;
    }

    async fn send(&self, body: Body) -> String {
        let now = self.clock.now();
        let message = IncomingMessage::new(NotebookId::owner(), Origin::local(now), now, body);
        let answer = self.secretary.use_case.process(&message).await.unwrap();
        self.secretary.database.append(&message.notebook, &answer.turn).await.unwrap();
        answer.reply.text
    }

    async fn say(&self, text: &str) -> String {
        self.send(Body::text(text)).await
    }

    async fn press(&self, button: &str, reminder: &TurnRecord) -> String {
        self.send(Body::Button { data: format!("{button}:{}", reminder.event_id), picked: None })
            .await
    }

    /// Stays awake until `time`, and returns what was sent on the way.
    async fn live_until(&self, time: &str) -> Vec<TurnRecord> {
        self.live_to(at(time)).await
    }

    async fn live_to(&self, time: DateTime<Utc>) -> Vec<TurnRecord> {
        let turns =
            async || self.secretary.database.recent(&NotebookId::owner(), 1_000).await.unwrap();
        let before = turns().await.len();
        while let Some(next) =
            self.scheduler.queue_due().await.unwrap().filter(|next| *next <= time)
        {
            self.jump_to(next);
        }
        self.jump_to(time);
        turns().await.split_off(before)
    }

    async fn times_until(&self, time: &str) -> Vec<String> {
        let sent = self.live_until(time).await;
        sent.iter()
            .map(|turn| turn.at.with_timezone(&Taipei).format("%m-%d %H:%M").to_string())
            .collect()
    }
}

async fn the_31st_comes_on_the_last_day_of_shorter_months(desk: Desk) {
    desk.say("提醒我每個月31號繳房租").await;
    assert_eq!(
        desk.times_until("05-15").await,
        ["01-31 09:00", "02-28 09:00", "03-31 09:00", "04-30 09:00"]
    );
}

async fn downtime_gives_one_message_and_no_replay(desk: Desk) {
    desk.say("提醒我每天早上九點吃藥").await;
    desk.say("提醒我明天下午三點繳電費").await;
    desk.jump_to(at("01-15 09:10"));

    let sent = desk.live_until("01-15 23:00").await;
    assert_eq!(sent.len(), 1);
    assert_eq!(
        sent[0].reply.lines().skip(1).collect::<Vec<_>>(),
        [
            "1. 1/12（二）15:00 繳電費（晚到了，原訂 1/12（二）15:00 提醒）",
            "2. 09:00 吃藥（晚到了，原訂 09:00 提醒）"
        ]
    );
    assert!(desk.say("1 完成").await.starts_with("✅"));
    assert_eq!(desk.times_until("01-16 23:00").await, ["01-16 09:00"]);
}

async fn a_reminder_follows_its_record(desk: Desk) {
    for words in ["提醒我明天下午三點繳電費", "改成四點", "提醒我明天下午五點倒垃圾", "復原"]
    {
        desk.say(words).await;
    }
    for words in ["提醒我明天下午六點買菜", "完成", "提醒我明天晚上七點寄信", "刪除 寄信"]
    {
        desk.say(words).await;
    }
    for words in ["提醒我明天晚上八點洗車", "刪除 洗車", "復原"] {
        desk.say(words).await;
    }
    assert_eq!(desk.times_until("01-13").await, ["01-12 16:00", "01-12 20:00"]);
}

async fn done_finishes_one_occurrence_however_often_it_is_pressed(desk: Desk) {
    desk.say("提醒我每天晚上11點吃藥").await;
    let sent = desk.live_until("01-12 00:10").await;
    assert_eq!(desk.press("done.1", &sent[0]).await, "✅ 吃藥\n下一次：1/12（二）23:00");
    assert!(desk.press("done.1", &sent[0]).await.starts_with("本來就是這樣"));
    assert_eq!(desk.times_until("01-13 00:10").await, ["01-12 23:00"]);

    assert_eq!(desk.say("吃藥 完成").await, "✅ 吃藥\n下一次：1/13（三）23:00");
    desk.say("復原").await;
    assert_eq!(desk.times_until("01-14 00:10").await, ["01-13 23:00"]);
}

async fn a_snooze_reminds_again_and_leaves_the_time(desk: Desk) {
    desk.say("明天下午三點跟宥辰視訊").await;
    let sent = desk.live_until("01-12 14:46").await;
    assert_eq!(sent[0].reply, "⏰ 15:00 跟宥辰視訊");
    assert_eq!(desk.press("in_an_hour.1", &sent[0]).await, "💤 跟宥辰視訊\n15:46 提醒你");
    assert_eq!(desk.times_until("01-12 16:00").await, ["01-12 15:46"]);

    desk.press("tomorrow.1", &sent[0]).await;
    let again = desk.live_until("01-20").await;
    assert_eq!((again.len(), again[0].at), (1, at("01-13 15:00")));
    assert_eq!(again[0].reply, "⏰ 1/12（二）15:00 跟宥辰視訊");
}

async fn a_snooze_to_the_start_or_a_move_reminds_again(desk: Desk) {
    desk.say("明天下午三點跟宥辰視訊").await;
    desk.live_until("01-12 14:45").await;
    desk.say("あと15分").await;
    assert_eq!(desk.times_until("01-12 16:00").await, ["01-12 15:00"]);

    desk.say("明天下午三點看牙醫，前一天晚上八點提醒").await;
    assert_eq!(desk.times_until("01-12 21:00").await, ["01-12 20:00"]);
    desk.say("改成五點").await;
    assert_eq!(desk.times_until("01-14").await, ["01-13 17:00"]);
}

async fn a_change_of_zone_moves_what_follows_the_wall_clock(desk: Desk) {
    desk.say("提醒我每天早上九點吃藥").await;
    desk.say("提醒我明天下午三點繳電費").await;
    assert_eq!(desk.times_until("01-11 09:30").await, ["01-11 09:00"]);
    // Today's has been sent, and does not come again when it is nine o'clock in Bangkok.
    desk.say("時區 Asia/Bangkok").await;
    assert_eq!(desk.times_until("01-13").await, ["01-12 10:00", "01-12 15:00"]);
}

async fn the_brief_comes_only_on_days_with_something_in_them(desk: Desk) {
    desk.say("提醒我後天下午三點繳電費").await;
    desk.say("每天早上八點給我摘要").await;
    let sent = desk.live_until("01-13 12:00").await;
    assert_eq!((sent.len(), sent[0].at), (1, at("01-13 08:00")));
    assert!(sent[0].reply.contains("1. ☐ 15:00 繳電費"), "{}", sent[0].reply);

    desk.live_until("01-14").await;
    desk.jump_to(at("01-14 08:00") + TimeDelta::hours(4));
    assert_eq!(desk.times_until("01-15 12:00").await, ["01-15 08:00"]);
}
