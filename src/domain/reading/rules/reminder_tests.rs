//! Leads, answers to reminders and the brief, on Tuesday 23 February 2027 at 10:00 in Taipei.

use chrono_tz::Asia::Taipei;

use super::{tests::calendar, *};
use crate::domain::reading::items;

/// Each line is `message => outcome`.
#[track_caller]
fn check(outcome: impl Fn(&str) -> Option<String>, cases: &str) {
    let cases = cases.trim().lines().map(|line| line.trim().split_once(" => ").unwrap());
    let wrong: Vec<_> = cases
        .map(|(text, expected)| (text, expected, outcome(text).unwrap_or("nothing".to_owned())))
        .filter(|(_, expected, seen)| seen != expected)
        .map(|(text, expected, seen)| format!("{text} => {seen}, not {expected}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn with_lead(text: &str) -> Option<String> {
    let draft = |draft: &Draft| {
        let due = draft.when.clone()?.ok()?.start.wall(Taipei).format("%d %H:%M");
        Some(format!("{} {due} {}", draft.content, draft.remind?))
    };
    let Meaning::Operation(operation) = parse(text, calendar())?.meaning else { return None };
    match operation {
        Operation::Add(drafts) => {
            Some(drafts.iter().map(draft).collect::<Option<Vec<_>>>()?.join(" + "))
        }
        Operation::Change(Target::That, Action::Remind(lead)) => Some(lead.to_string()),
        Operation::Change(Target::Named(name), Action::Remind(lead)) => {
            Some(format!("{name} {lead}"))
        }
        _ => None,
    }
}

#[test]
fn a_lead_is_neither_content_nor_the_time_nor_an_item() {
    check(
        with_lead,
        "明日15時に歯医者、30分前に教えて => 歯医者 24 15:00 30m
        明日15時の歯医者を1時間前にリマインドしてください => 歯医者 24 15:00 60m
        明天三點開會 提前10分鐘提醒我 => 開會 24 15:00 10m
        週五三點看牙醫，前一天晚上八點提醒 => 看牙醫 26 15:00 1d 20:00
        週五提前一天提醒我繳房租 => 繳房租 26 00:00 1d
        明天三點開會，不用提醒 => 開會 24 15:00 never
        明天三點開會，提前5分鐘提醒，週五三點看牙醫，不用提醒 => 開會 24 15:00 5m + 看牙醫 26 15:00 never
        dentist friday 3pm, remind me an hour before => dentist 26 15:00 60m
        remind me to call Bo tomorrow 3pm, 10 min before => call Bo 24 15:00 10m
        dentist friday 3pm with a 20 minute reminder => dentist 26 15:00 20m
        牙醫提前一小時提醒我 => 牙醫 60m
        remind me an hour before my meeting tomorrow => nothing
        3月5日前提醒我繳費 => nothing
        明日3時10分前に教えて => nothing
        記一下：明天三點開會要提前10分鐘通知 => nothing",
    );
    assert_eq!(items::count("週五三點看牙醫，前一天晚上八點提醒我"), 1);
}

#[test]
fn a_lead_alone_amends() {
    check(
        with_lead,
        "15分前に教えて => 15m
        前日に教えて => 1d
        前日の夜8時に通知して => 1d 20:00
        当日の朝7時に教えて => 0d 07:00
        リマインドは1時間半前に => 90m
        リマインドなし => never
        改成提前半小時提醒 => 30m
        提前两个小时提醒我 => 120m
        提前一週提醒我 => 7d
        前一晚提醒我 => 1d 20:00
        前一晚九點提醒我 => 1d 21:00
        準時提醒 => 0m
        不用提醒我了 => never
        remind me half an hour before => 30m
        remind me 2 days ahead at 9am => 2d 09:00
        remind me the night before => 1d 20:00
        remind me 2h before please => 120m
        no reminder => never
        提前10分鐘 => nothing
        會提前10分鐘提醒我嗎？ => nothing",
    );
    check(
        |text| read_lead(text).map(|lead| lead.to_string()),
        "1d 20:00 => 1d 20:00\n前日に => 1d\n30分前 => 30m\n10 minutes => 10m\nsoon => nothing",
    );
}

#[test]
fn answers_to_a_reminder_are_read() {
    let outcome = |text: &str| {
        let answer = ReminderAnswer::parse(text, calendar())?;
        let action = answer.time.map_or(format!("{:?}", answer.action), |time| {
            time.with_timezone(&Taipei).format("%d %H:%M").to_string()
        });
        let position = answer.position.map(|at| format!("#{at} ")).unwrap_or_default();
        Some(format!("{position}{action}{}", if answer.is_bare { " bare" } else { "" }))
    };
    check(
        outcome,
        "好了 => Done\n做完了！ => Done\nもう終わったよ => Done\nDone => Done\n2 完成 => #2 Done
        done 2 => #2 Done\n2 稍後 => #2 InAnHour\n2 あとで => #2 InAnHour\n2 later => #2 InAnHour
        2 明天 => #2 Tomorrow\n2 30分後 => #2 23 10:30\n2 日時 => #2 At\n2 when… => #2 At
        選時間 => At\n時間を選ぶ => At\nPick a time => At\n1 小時後 => 23 11:00 bare
        1時間後 => 23 11:00 bare\nIn 1 hour => 23 11:00 bare\n明日 => Tomorrow bare
        3 pm => 23 15:00 bare\nあと30分 => 23 10:30\n30分後 => 23 10:30 bare
        30分後にもう一度教えて => 23 10:30\n再10分鐘 => 23 10:10\n延後半小時 => 23 10:30
        10分鐘後再提醒我 => 23 10:10\n晚點 => InAnHour\n晚點再說 => InAnHour\n明天再說 => Tomorrow
        後天再說 => 25 09:00\nまた明日 => Tomorrow\nまたあとで => InAnHour\nsnooze => InAnHour
        snooze 10m => 23 10:10\n5 more minutes => 23 10:05 bare\nremind me again at 4pm => 23 16:00
        改成四點 => nothing\n今天 => nothing\n2 => nothing\n明天買牛奶 => nothing
        提醒我 => nothing\n好了嗎 => nothing\n15分前に教えて => nothing",
    );
}

#[test]
fn the_brief_is_switched() {
    check(
        |text| brief::brief_request(text).map(|brief| brief.to_string()),
        "每天早上八點給我摘要 => 08:00\n開啟早報 => 08:00\n關閉 早報 => off\n早報改成七點半 => 07:30
        不要再傳早報了 => off\n朝のまとめを7時に => 07:00\n毎朝6時半に今日の予定を教えて => 06:30
        朝のまとめをオフにして => off\nmorning brief on => 08:00\nturn off the morning brief => off
        morning brief at 7:30 => 07:30\nsend me a summary every day at 7 => 07:00
        每天早上八點寫摘要 => nothing\n明天八點給我摘要 => nothing\n今日の予定 => nothing
        買早報 => nothing\ncancel my agenda => nothing",
    );
}
