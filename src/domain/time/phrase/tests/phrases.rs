//! What whole phrases mean.

use chrono_tz::America::New_York;

use super::*;

#[test]
fn days_are_read_in_every_language() {
    check(
        tuesday(),
        &[
            ("禮拜五|这周五|金曜日|Friday|大後天|三天後|3日後|in 3 days", "02-26"),
            ("下下週一|3月8號|三月八日|March 8th|3/8(一)|３／８", "03-08"),
            ("民國116年3月9日|再来週の火曜|令和9年3月9日（火）|2027-03-09", "03-09"),
            ("116/01/08", "01-08"),
            ("兩週後的週五|the second Friday of March", "03-12"),
            ("農曆八月十五|中秋節", "09-15"),
            ("清明節", "04-05"),
            ("除夕", "2028-01-25"),
            ("Easter", "03-28"),
            ("海の日", "07-19"),
            ("Thanksgiving", "11-25"),
        ],
    );
}

#[test]
fn loose_everyday_phrases_are_read() {
    check(
        tuesday(),
        &[
            ("in a quarter of an hour", "02-23T10:15"),
            ("in about half an hour", "02-23T10:30"),
            ("2 fridays from now", "03-05"),
            ("2 thursdays ago", "02-11"),
            ("09-01 20:00", "09-01T20:00"),
            ("4月月底", "04-30"),
            ("20 of next month", "03-20"),
            ("前の水曜日", "02-17"),
            ("July 13-15", "07-13 07-16"),
            ("at 3 15", "02-23T15:15"),
            ("13:20~次日05:40", "02-23T13:20 02-24T05:40"),
            ("2200年1月1日", "Impossible"),
            ("あした", "02-24"),
            ("らいしゅう", "03-01 03-08"),
            ("eod friday", "02-26T17:00"),
        ],
    );
}

#[test]
fn clock_times_fall_at_a_sensible_hour() {
    check(
        tuesday(),
        &[
            ("今晚七點半|今夜7時半|7:30 p. m.|seven thirty tonight", "02-23T19:30"),
            ("一個半小時後|1時間半後|in an hour and a half", "02-23T11:30"),
            ("明天三點|明日の3時|tomorrow at 3|明天下午", "02-24T15:00"),
            ("三點一刻|quarter past three|１５：１５", "02-23T15:15"),
            ("3時10分前|ten to three", "02-23T14:50"),
            ("九點|at 9", "02-23T21:00"),
            ("25時|今天半夜一點|tonight at 1", "02-24T01:00"),
            ("明早|tomorrow morning", "02-24T09:00"),
            ("中午|noon", "02-23T12:00"),
            ("明天這個時候|this time tomorrow", "02-24T10:00"),
            ("今から1時間", "02-23T10:00 02-23T11:00"),
            ("夕方", "02-23T18:00"),
            ("半夜|晚上12點|midnight", "02-24T00:00"),
            ("3pm London|倫敦時間下午三點", "02-23T23:00"),
            ("日本時間15時|3pm JST", "02-23T14:00"),
        ],
    );
    check(at("2027-02-23T21:10", Taipei), &[("今晚", "02-23T22:00"), ("六點", "02-24T06:00")]);
}

#[test]
fn ranges_end_exclusively_and_deadlines_are_their_own_start() {
    check(
        tuesday(),
        &[
            ("週五下午兩點到四點|金曜の14時から16時まで|Friday 2-4pm", "02-26T14:00 02-26T16:00"),
            ("晚上十點到兩點", "02-23T22:00 02-24T02:00"),
            ("3/5-3/8|3月5日到8日|March 5 to 8", "03-05 03-09"),
            ("下週|来週|next week", "03-01 03-08"),
            ("這週末|this weekend", "02-27 03-01"),
            ("最近七天|the last 7 days", "02-17 02-24"),
            ("第三季|Q3", "07-01 10-01"),
            ("令和9年|今年", "01-01 2028-01-01"),
            ("26年12月1日到27年1月5日", "2026-12-01 01-06"),
            ("月底前|月末|月末までに|by the end of the month", "02-28"),
            ("by Friday|週五之前", "02-26"),
            ("before 5", "02-23T17:00"),
        ],
    );
}

#[test]
fn repeats_become_rules_with_their_first_occurrence() {
    check(
        tuesday(),
        &[
            ("每週一三五|毎週月水金|every Mon, Wed and Fri", "02-24 FREQ=WEEKLY;BYDAY=MO,WE,FR"),
            ("每個月31號|毎月末", "02-28 FREQ=MONTHLY;BYMONTHDAY=-1"),
            ("每月30號", "02-28 FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1"),
            ("every other Friday|隔週金曜", "02-26 FREQ=WEEKLY;INTERVAL=2;BYDAY=FR"),
            ("每天早上八點|毎朝8時|daily at 8am", "02-24T08:00 FREQ=DAILY"),
            ("週一到週五每天九點|weekdays at 9", "02-24T09:00 FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
            ("毎月第2火曜|second Tuesday of every month", "03-09 FREQ=MONTHLY;BYDAY=2TU"),
            ("每年3月9日", "03-09 FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=9"),
            ("毎週金曜25時", "02-27T01:00 FREQ=WEEKLY;BYDAY=SA"),
            ("every day until March 5", "02-23 FREQ=DAILY;UNTIL=20270305"),
        ],
    );
}

#[test]
fn repeats_have_several_days_and_times_and_an_end() {
    check(
        tuesday(),
        &[
            (
                "每天早晚八點|毎日朝8時と夜8時|twice a day at 8am and 8pm",
                "02-23T20:00 FREQ=DAILY;BYHOUR=8,20;BYMINUTE=0",
            ),
            ("每天7:00、12:30", "02-23T12:30 FREQ=DAILY;BYHOUR=7,12;BYMINUTE=0,30;BYSETPOS=1,4"),
            (
                "every 8 hours for 5 days|每8小時一次 連續5天",
                "02-23T18:00 FREQ=HOURLY;INTERVAL=8;COUNT=15",
            ),
            ("every day for 3 days at 9am", "02-24T09:00 FREQ=DAILY;UNTIL=20270226"),
            ("3日に1回|三天一次", "02-23 FREQ=DAILY;INTERVAL=3"),
            ("週1回|once a week", "02-23 FREQ=WEEKLY"),
            ("mon wed fri 7am|月水金7時", "02-24T07:00 FREQ=WEEKLY;BYDAY=MO,WE,FR"),
            (
                "每月5號和20號|每月5、20號|the 5th and 20th of every month",
                "03-05 FREQ=MONTHLY;BYMONTHDAY=5,20",
            ),
            ("第2第4水曜|毎月第2・第4水曜", "02-24 FREQ=MONTHLY;BYDAY=2WE,4WE"),
            ("每年3/1和9/5", "03-01 FREQ=YEARLY;BYMONTH=3,9;BYMONTHDAY=1,5;BYSETPOS=1,4"),
            ("3/9起每週二 共8堂|3/9から毎週火曜 全8回", "03-09 FREQ=WEEKLY;BYDAY=TU;COUNT=8"),
            ("every! 2 months", "02-23 FREQ=MONTHLY;INTERVAL=2;X-FROM=DONE"),
            (
                "每年農曆三月初八",
                "04-14 RSCALE=CHINESE;FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=8;SKIP=BACKWARD",
            ),
            (
                "初一十五|每月初一、十五",
                "03-08 RSCALE=CHINESE;FREQ=MONTHLY;BYMONTHDAY=1,15;SKIP=BACKWARD",
            ),
        ],
    );
}

#[test]
fn working_days_leave_out_the_holidays_of_taiwan_and_japan_only() {
    check(at("2027-02-25T10:00", Taipei), &[("三個工作天後|in 3 business days", "03-03")]);
    check(at("2027-02-25T10:00", New_York), &[("in 3 business days", "03-02")]);
    check(
        at("2027-04-28T10:00", chrono_tz::Asia::Tokyo),
        &[
            ("3営業日後", "05-07"),
            ("毎月最終営業日", "04-30 FREQ=MONTHLY;BYMONTHDAY=-1;X-WORKDAY=-1;X-HOLIDAYS=JP"),
            (
                "毎月5日 土日祝なら前営業日",
                "04-30 FREQ=MONTHLY;BYMONTHDAY=5;X-WORKDAY=-1;X-HOLIDAYS=JP",
            ),
        ],
    );
}

#[test]
fn a_time_that_the_clocks_skip_once_stays_the_series_own() {
    for (now, expected) in [
        ("2027-03-12T10:00", "03-13T02:30 FREQ=DAILY"),
        ("2027-03-13T10:00", "03-14T03:30 FREQ=DAILY;BYHOUR=2;BYMINUTE=30"),
    ] {
        check(at(now, New_York), &[("every day at 2:30am", expected)]);
    }
}

#[test]
fn a_phrase_is_refused_rather_than_read_in_part() {
    check(
        tuesday(),
        &[
            ("大大後天|下下下週|the Friday after next|聚餐前兩小時|会議の2時間前", "Partly"),
            ("two hours before dinner|the Friday before Christmas|明天三四點", "Partly"),
            ("every second|twice a week|1日3回|in a few days|3pm UTC+8", "Partly"),
            ("2月30日|26:70|3/9(三)|3/9(一)", "Impossible"),
        ],
    );
    assert_eq!(read("明天開會", tuesday()), Err(Unread::Partly("開會".to_owned())));
    assert_eq!(read("today or Friday", tuesday()), Err(Unread::Several));
    assert_eq!(read("soon", tuesday()), Err(Unread::Nothing));
    assert_eq!(read("明天3、4點", tuesday()), Err(Unread::Several));
    assert!(find("明天3、4點", tuesday()).iter().all(|mention| mention.reading.is_err()));
}

#[test]
fn looking_back_picks_the_latest() {
    check(
        Context { leaning: Leaning::Past, ..tuesday() },
        &[
            ("禮拜五|Friday", "02-19"),
            ("25號", "01-25"),
            ("12/1", "2026-12-01"),
            ("晚上八點", "02-22T20:00"),
            ("3日前", "02-20"),
        ],
    );
}

#[test]
fn hours_pass_and_days_follow_the_wall_clock_across_a_clock_change() {
    check(
        at("2027-03-13T12:00", New_York),
        &[("in 24 hours", "03-14T13:00"), ("tomorrow at noon", "03-14T12:00")],
    );
}

#[test]
fn tomorrow_in_the_small_hours_has_an_alternative() {
    let both = |phrase, context| {
        let reading = read(phrase, context).unwrap();
        (
            reading.start.day(Taipei).to_string(),
            reading.alternative.map(|other| other.day(Taipei).to_string()),
        )
    };
    let night = at("2027-02-24T01:30", Taipei);
    let (today, tomorrow) = ("2027-02-24".to_owned(), "2027-02-25".to_owned());
    assert_eq!(both("明天早上九點", night), (today.clone(), Some(tomorrow.clone())));
    assert_eq!(both("tomorrow", night), (tomorrow.clone(), Some(today)));
    assert_eq!(both("tomorrow 1am", night), (tomorrow.clone(), None));
    assert_eq!(both("明天九點", at("2027-02-24T04:00", Taipei)), (tomorrow.clone(), None));
    assert_eq!(both("明天九點", Context { leaning: Leaning::Past, ..night }), (tomorrow, None));
}

#[test]
fn iso_8601_is_read() {
    for (iso, expected) in [
        ("2027-03", "03-01 04-01"),
        ("2027-03-09T07:00Z", "03-09T15:00"),
        ("2027-03-09/2027-03-10", "03-09 03-11"),
        ("2027-03-09T15:00/16:00", "03-09T15:00 03-09T16:00"),
    ] {
        assert_eq!(show(read(iso, tuesday()), Taipei), expected);
    }
}
