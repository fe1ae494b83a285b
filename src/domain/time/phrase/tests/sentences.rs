//! Finding times among other words.

use super::*;

#[test]
fn ordinary_text_holds_no_time() {
    let texts = "午餐 120|coffee $14.50|285元|快一點|買一點水果|十分好吃|寫週報|去日本|買月餅|I may go|\
        he sat down|wait a second|3mm screw|1/2 cup sugar|https://a.example/2027/03/09|02-2345-6789|\
        房號 302|v1.2.3|3號出口|7-11 85|lunch 12.50|the weekly report|good morning|\
        我有三點建議|buy 2 to 3 apples|買聖誕節禮物";
    let hits: Vec<_> = texts.split('|').filter(|text| !find(text, tuesday()).is_empty()).collect();
    assert_eq!(hits, [""; 0]);
}

#[test]
fn a_sentence_reads_well_without_its_time() {
    for (text, rest, expected) in [
        ("提醒我在明天三點繳費", "提醒我繳費", "02-24T15:00"),
        ("半小時之內回電", "回電", "02-23T10:30"),
        ("記一下下週三開會", "記一下開會", "03-03"),
        ("明天跟牙醫約，下午３點", "跟牙醫約，", "02-24T15:00"),
        ("金曜までにレポート提出", "レポート提出", "02-26"),
        ("明日にんじんを買う", "にんじんを買う", "02-24"),
        ("at 3 call the bank on Friday", " call the bank ", "02-26T15:00"),
    ] {
        let [mention] = find(text, tuesday()).try_into().unwrap();
        let mut left = text.to_owned();
        for span in mention.spans.into_iter().rev() {
            left.replace_range(span, "");
        }
        assert_eq!((left.as_str(), show(mention.reading, Taipei).as_str()), (rest, expected));
    }
}

#[test]
fn separate_times_come_in_order() {
    let found = find("明天繳費，週五交報告", tuesday());
    let days: Vec<_> = found.into_iter().map(|mention| show(mention.reading, Taipei)).collect();
    assert_eq!(days, ["02-24", "02-26"]);
}

#[test]
fn two_times_that_meet_inside_a_word_do_not_overlap() {
    for text in ["週五下午兩今夜 點", "02-24T153日後 正月 :1899"] {
        let spans: Vec<_> = find(text, tuesday()).into_iter().flat_map(|it| it.spans).collect();
        assert!(spans.len() > 1 && spans.is_sorted_by(|a, b| a.end <= b.start), "{spans:?}");
    }
}
