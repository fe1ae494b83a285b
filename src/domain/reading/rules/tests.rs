//! What the rules make of sentences, on Tuesday 23 February 2027 at 10:00 in Taipei.

use chrono_tz::Asia::Taipei;
use proptest::prelude::*;

use super::*;
use crate::domain::{
    ledger::money::Currency, notebook::Locale, text::language::Language, time::Period,
};

pub(super) fn calendar() -> Calendar {
    Calendar {
        locale: Locale { zone: Taipei, language: Language::Chinese, currency: Currency::TWD },
        now: "2027-02-23T02:00:00Z".parse().unwrap(),
    }
}

/// Each line is `message => outcome`, and the outcome of a guess starts with `?`.
#[track_caller]
fn check(cases: &str) {
    let cases = cases.trim().lines().map(|line| line.trim().split_once(" => ").unwrap());
    let wrong: Vec<_> = cases
        .filter(|(text, expected)| outcome(text) != *expected)
        .map(|(text, expected)| format!("{text} => {}, not {expected}", outcome(text)))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn outcome(text: &str) -> String {
    let Some(parsed) = parse(text, calendar()) else { return "nothing".to_owned() };
    let days = |period: Period| {
        format!("{}..{}", period.first_day.format("%m-%d"), period.until_day.format("%m-%d"))
    };
    let operation = match parsed.meaning {
        Meaning::Operation(operation) => operation,
        Meaning::BareTime(words) => return format!("BareTime({words})"),
    };
    let operation = match operation {
        Operation::Add(drafts) => drafts.iter().map(draft).collect::<Vec<_>>().join(" + "),
        Operation::Query(Query::Agenda(period)) => format!("Agenda {}", days(period)),
        Operation::Query(Query::Latest(kind, period)) => {
            format!("List {kind:?} {}", period.map_or("all".to_owned(), days))
        }
        Operation::Query(Query::Total(Tally { period, about, by_tag })) => format!(
            "Total {}{}{}",
            period.map_or("all".to_owned(), days),
            about.map(|about| format!(" {about}")).unwrap_or_default(),
            if by_tag { " by tag" } else { "" }
        ),
        Operation::Change(target, Action::SetAmount(major, currency)) => {
            format!("Amend({target:?}, {major}{})", currency.map_or("", Currency::code))
        }
        Operation::Prefer(chosen) => {
            let zone = chosen.zone.map(|zone| zone.name());
            let name = zone.or(chosen.language.map(Language::tag));
            format!("Prefer {}", name.or(chosen.currency.map(Currency::code)).unwrap())
        }
        Operation::Change(target, Action::Move(phrase)) => {
            format!("Amend({target:?}, When({phrase}))").replace('"', "")
        }
        Operation::Change(target, action) => format!("{action:?}({target:?})").replace('"', ""),
        Operation::Query(Query::Search(words)) => format!("Search({words})"),
        Operation::Query(query) => format!("List({query:?})"),
        Operation::Undo(None) => "Undo".to_owned(),
        other => format!("{other:?}").replace('"', ""),
    };
    format!("{}{operation}", if parsed.certainty == Certainty::Guess { "?" } else { "" })
}

fn asks(text: &str) -> bool {
    parse(text, calendar()).is_some_and(|parsed| only_asks(text, &parsed, calendar()))
}

fn draft(draft: &Draft) -> String {
    let mut text = format!("{:?} [{}]", draft.kind, draft.content);
    text.extend(draft.when.as_ref().map(|when| match when {
        Ok(reading) => {
            format!(" {}", reading.start.to_iso(Taipei).split_off(5).replace(":00+08:00", ""))
        }
        Err(_) => " unread".to_owned(),
    }));
    text.extend(draft.money.map(|money| format!(" {}", money.display(Currency::TWD))));
    text.extend(draft.tags.iter().map(|tag| format!(" #{tag}")));
    text
}

#[test]
fn a_label_names_the_kind() {
    check(
        "待辦 3/5 請款單寄給會計 => Task [請款單寄給會計] 03-05
        待办：交房租 => Task [交房租]
        ＴＯＤＯ Fix the Gate #home => Task [Fix the Gate] #home
        記一下：明天三點的代碼是 5521 => Note [明天三點的代碼是 5521]
        幫我記一下 備用鑰匙在鞋櫃 => Note [備用鑰匙在鞋櫃]
        記一下週五要交稿 => ?Task [交稿] 02-26
        筆記本 85元 => Expense [筆記本] $85
        メモ：傘は玄関の右 => Note [傘は玄関の右]
        鍵は青い箱ってメモして => ?Note [鍵は青い箱]
        アイデア 朝の散歩会 => Idea [朝の散歩会]
        idea: what if C# had no null? => Idea [what if C# had no null?]
        note the spare key is in the shed => ?Note [the spare key is in the shed]
        記帳　滑鼠　１，２９０ => Expense [滑鼠] $1,290
        收入 3000 => Income [收入] $3,000",
    );
}

#[test]
fn a_request_loses_its_command() {
    check(
        "提醒我繳電費 => Task [繳電費]
        提醒我明天三點繳費 => Task [繳費] 02-24T15:00
        可以提醒我後天要請假嗎？ => Task [請假] 02-25
        20分鐘後叫我關火 => ?Task [關火] 02-23T10:20
        提醒我明天問房東幾點方便 => Task [問房東幾點方便] 02-24
        提醒我2月30日繳費 => ?Task [繳費] unread
        把醬油加到購物清單 => ?Task [醬油]
        金曜の15時に請求書を送るのをリマインドしてください => Task [請求書を送る] 02-26T15:00
        明日ゴミ出し リマインド => Task [ゴミ出し] 02-24
        買い物リストに卵を追加して => ?Task [卵]
        Can you remind me to turn off the lights at 11pm? => Task [turn off the lights] 02-23T23:00
        remind me on Friday to check in => Task [check in] 02-26
        add stamps to my shopping list => ?Task [stamps]
        set an alarm for 7am => ?Task [alarm] 02-24T07:00",
    );
}

#[test]
fn a_time_or_an_errand_needs_no_marker() {
    check(
        "明天下午三點跟廠商視訊 => Event [跟廠商視訊] 02-24T15:00
        剪頭髮 週六下午兩點 => ?Event [剪頭髮] 02-27T14:00
        週五前交企劃書 => ?Task [交企劃書] 02-26
        明天繳房租 15000 => ?Task [繳房租 15000] 02-24
        明天完成報告 => ?Task [完成報告] 02-24
        買牛奶 => ?Task [買牛奶]
        明天買燈泡 => ?Task [買燈泡] 02-24
        週五晚上八點音樂會 => ?Event [音樂會] 02-26T20:00
        牛乳を買う => ?Task [牛乳を買う]
        金曜までに見積書を送る => ?Task [見積書を送る] 02-26
        明後日10時に歯医者 => ?Event [歯医者] 02-25T10:00
        Vet on March 3 at 4pm => ?Event [Vet] 03-03T16:00
        buy milk => ?Task [buy milk]",
    );
}

#[test]
fn words_and_an_amount_are_money() {
    check(
        "午餐 120 => Expense [午餐] $120
        晚餐花了兩百五十塊 => Expense [晚餐] $250
        昨天停車60圓 #出差 => Expense [停車] 02-22 $60 #出差
        NT$1,200 耳機 => Expense [耳機] $1,200
        7-11 咖啡 55 => Expense [7-11 咖啡] $55
        滑鼠墊 199 => ?Expense [滑鼠墊] $199
        薪水 5萬2 => Income [薪水] $52,000
        昨日 タクシー ¥2,300 => Expense [タクシー] 02-22 ¥2,300
        本に1500円使った => Expense [本] ¥1,500
        Lunch €9.80 => Expense [Lunch] €9.80
        coffee 4.50 => Expense [coffee] $4.50
        spent 12 pounds on parking yesterday => Expense [parking] 02-22 £12
        房號 302 => ?Note [房號 302]
        電話費 599 => Expense [電話費] $599
        體重 68 => ?Note [體重 68]
        預算 5000元 => ?Note [預算 5000元]",
    );
}

#[test]
fn sums_that_need_working_out_are_kept_as_written() {
    check(
        "午餐 120元 60元 => ?Note [午餐 120元 60元]
        拉麵 1200日圓 NT$260 => ?Note [拉麵 1200日圓 NT$260]
        expense: lunch $12 $3 => ?Note [lunch $12 $3]
        晚餐 1200 / 4 => ?Note [晚餐 1200 / 4]
        便當 80 x 2 => ?Note [便當 80 x 2]
        便當 80元 x 2 => ?Note [便當 80元 x 2]
        便當80元x2個 => ?Note [便當80元x2個]
        便當 80元 x 2 共160元 => ?Note [便當 80元 x 2 共160元]
        晚餐 1200元/4 => ?Note [晚餐 1200元/4]
        晚餐 1200元除以4 => ?Note [晚餐 1200元除以4]
        ランチ 900円×2 => ?Note [ランチ 900円×2]
        coffee $5 x2 => ?Note [coffee $5 x2]
        午餐 - 120 => Expense [午餐] $120
        咖啡 55元 / 7-11 => Expense [咖啡/ 7-11] $55
        午餐 120＋60 => ?Note [午餐 120＋60]
        ランチ 900円 + 100円 => ?Note [ランチ 900円 + 100円]
        記帳 120元 60元 => ?Expense [記帳] $120 + Expense [記帳] $60
        7-11 咖啡 55 => Expense [7-11 咖啡] $55
        Ryzen 7600X $7990 => Expense [Ryzen 7600X] $7,990
        Galaxy S24+ $28900 => ?Expense [Galaxy S24+] $28,900",
    );
}

#[test]
fn several_items_are_a_guess() {
    check(
        "早餐60 午餐120 => ?Expense [早餐] $60 + Expense [午餐] $120
        昨天午餐 120，咖啡 60 => ?Expense [午餐] 02-22 $120 + Expense [咖啡] 02-22 $60
        明天三點開會，五點接小孩 => ?Event [開會] 02-24T15:00 + Task [接小孩] 02-24T17:00
        待辦 醬油、郵票 => ?Task [醬油] + Task [郵票]
        remind me to buy milk and call mom => ?Task [buy milk] + Task [call mom]",
    );
}

#[test]
fn lists_totals_and_searches_are_told_apart() {
    check(
        "明天有什麼行程？ => Agenda 02-24..02-25
        明天要做什麼 => Agenda 02-24..02-25
        明日の予定を教えて => Agenda 02-24..02-25
        what do I have tomorrow => Agenda 02-24..02-25
        what's on today? => Agenda 02-23..02-24
        下個月的行程 => Agenda 03-01..04-01
        待辦 => List(OpenTasks)
        還有哪些沒做完 => List(OpenTasks)
        タスク一覧 => List(OpenTasks)
        show my to-do list => List(OpenTasks)
        overdue tasks => List(Overdue)
        my ideas => List Idea all
        本月支出明細 => List Expense 02-01..03-01
        本月支出 => Total 02-01..03-01
        上个月一共花了多少钱 => Total 01-01..02-01
        今月いくら使った？ => Total 02-01..03-01
        先月の支出の内訳 => Total 01-01..02-01 by tag
        spent this month? => Total 02-01..03-01
        how much have I spent on coffee => ?Total 02-01..03-01 coffee
        找 保固 => Search(保固)
        保証書を検索 => Search(保証書)
        search for Wi-Fi => Search(Wi-Fi)
        駕照什麼時候到期 => ?Search(駕照 到期)
        remind me what the gate code is => ?Search(gate code)",
    );
}

#[test]
fn records_are_finished_and_deleted_by_name_or_number() {
    check(
        "完成 報稅 => Finish(Named(報稅))
        報稅做完了 => Finish(Named(報稅))
        見積書 完了 => Finish(Named(見積書))
        mark taxes as done => Finish(Named(taxes))
        done: call the bank => Finish(Named(call the bank))
        2 done => Finish(Numbers([2]))
        １ ３ 完成 => Finish(Numbers([1, 3]))
        第二個完成了 => Finish(Numbers([2]))
        完成 => Finish(That)
        刪除 2 => Delete(Numbers([2]))
        delete that => Delete(That)
        把牙醫刪掉 => ?Delete(Named(牙醫))
        remove eggs from my list => ?Delete(Named(eggs))",
    );
}

#[test]
fn times_and_amounts_are_amended() {
    check(
        r#"改成四點 => Amend(That, When(四點))
        改成 2/25（四） => Amend(That, When(2/25（四）))
        把牙醫改到明天 => Amend(Named(牙醫), When(明天))
        延後一天 => Amend(That, When(延後一天))
        4時に変更 => Amend(That, When(4時))
        定例を30分後ろ倒し => Amend(Named(定例), When(30分後ろ倒し))
        make it 4pm => Amend(That, When(4pm))
        move dentist to Friday => Amend(Named(dentist), When(Friday))
        push it back a week => Amend(That, When(a week later))
        改成 95 => Amend(That, 95)
        make that €12 => Amend(That, 12EUR)
        晚上七點 => BareTime(晚上七點)
        1 小時後 => BareTime(1 小時後)"#,
    );
}

#[test]
fn controls_and_settings_are_whole_messages() {
    check(
        "取消 => Undo
        元に戻す => Undo
        说明 => Help
        I'm in London => Prefer Europe/London
        我在東京 => Prefer Asia/Tokyo
        我到巴黎了 => ?Prefer Europe/Paris
        タイムゾーン 台北 => Prefer Asia/Taipei
        請說英文 => Prefer en
        set my currency to EUR => Prefer EUR
        I'm in trouble => nothing
        ありがとうございます！ => SmallTalk",
    );
}

#[test]
fn venting_and_other_assistants_work_store_nothing() {
    check(
        "今天開了5個會 好累 => ?SmallTalk
        明日も6時起きでつらい => ?SmallTalk
        so tired, up since 5am => ?SmallTalk
        今天天氣真好 => nothing
        明天會下雨嗎 => nothing
        7時にニュースを流して => nothing
        dim the lights at 9pm => nothing
        add this song to my playlist => nothing",
    );
}

#[test]
fn what_a_model_could_read_better_is_never_sure() {
    for text in [
        "提醒我繳電費，還有買牛奶",
        "提醒我明天打給他",
        "開會前十分鐘提醒我印資料",
        "晚餐 900 三個人平分",
        "明天三點開會，不對，四點",
        "remind me about that tomorrow",
        "dinner $60 split with Sam",
    ] {
        assert!(parse(text, calendar()).is_none_or(|p| p.certainty == Certainty::Guess), "{text}");
    }
}

#[test]
fn a_question_that_also_tells_does_not_only_ask() {
    for text in ["今天有什麼事", "鑰匙放在哪", "when is the dentist?"] {
        assert!(asks(text), "{text}");
    }
    for text in [
        "午餐 120，這個月花多少",
        "can you add milk?",
        "明天三點開會可以嗎",
        "明天問房東押金多少",
        "問房東押金多少",
        "明日15時にいつきと打ち合わせ",
    ] {
        assert!(!asks(text), "{text}");
    }
}

#[test]
fn a_wish_to_be_reminded_is_noticed() {
    for text in ["明天提醒我繳費", "7時に起こして", "set a reminder for the rent"] {
        assert!(asks_for_reminder(text), "{text}");
    }
    for text in ["不用提醒我", "remind me what I owe", "delete the alarm", "午餐 120"] {
        assert!(!asks_for_reminder(text), "{text}");
    }
}

#[test]
fn a_long_note_is_kept_whole() {
    let body = "明天 120，".repeat(800);
    assert_eq!(outcome(&format!("筆記：{body}")), format!("Note [{body}]"));
}

proptest! {
    #[test]
    fn no_text_panics_and_sure_holds_one_draft(
        text in "(提醒我|待辦|記帳|午餐|明天|三點|改成|完成|を|done|to|[0-9]{1,30}|[ ,.、#$元萬kİ㍿：\n]|\\PC){0,12}"
    ) {
        asks(&text);
        asks_for_reminder(&text);
        if let Some(Parsed { meaning: Meaning::Operation(Operation::Add(drafts)), certainty }) = parse(&text, calendar()) {
            prop_assert!(drafts.len() == 1 || (drafts.len() > 1 && certainty == Certainty::Guess));
        }
    }
}
