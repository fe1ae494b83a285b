//! Turning the morning brief on and off.

use chrono::NaiveTime;

use super::{length, message::without_courtesies, vocabulary::reminding::*, words::Words};
use crate::domain::series::reminder::Brief;

const USUAL: Brief = Brief::At(NaiveTime::from_hms_opt(8, 0, 0).expect("a time of day"));

/// The choice in a message that is about the brief and nothing else.
pub fn brief_request(text: &str) -> Option<Brief> {
    if super::is_long(text) {
        return None;
    }
    let (words, is_question) = without_courtesies(&Words::new(text));
    let is_named = words.has(&BRIEF);
    if is_question || !(is_named || words.has(&SUMMARY)) {
        return None;
    }
    let rest = words.without(&[&BRIEF, &SUMMARY]);
    let time = rest.without(&[&DAILY, &ON, &OFF, &BRIEF_TIE]);
    let is_daily = rest.has(&DAILY);
    if !time.is_blank() {
        let applies = (is_named || is_daily) && !rest.has(&OFF);
        return length::time_of_day(time.typed()).filter(|_| applies).map(Brief::At);
    }
    // "Cancel today's agenda" and "I want a summary" are about something else.
    let is_brief =
        is_named || is_daily || words.key().ends_with("摘要") || words.key().contains("brief");
    match rest.has(&OFF) {
        true => is_brief.then_some(Brief::Off),
        false => (is_daily || (is_brief && rest.has(&ON))).then_some(USUAL),
    }
}

/// `on`, `off` or a time of day.
pub fn read_brief(value: &str) -> Option<Brief> {
    let words = Words::new(value);
    match words.key() {
        key if key == "true" || words.is(&ON) => Some(USUAL),
        key if key == "false" || words.is(&OFF) => Some(Brief::Off),
        key => (key.parse().ok())
            .or_else(|| length::time_of_day(words.without(&[&DAILY]).typed()).map(Brief::At)),
    }
}
