//! Requests to keep something: "remind me to …", 「把…加進清單」, 「…をカレンダーに入れて」.

use super::{
    Draft, Operation, Parsed,
    add::draft_of,
    message::{Message, asks, guess, is_question, sure_if, trim_end, trim_start, untied},
    timed::Timed,
    vocabulary::{adding::*, asking::*, changing::*, manner::*},
    words::Words,
};
use crate::domain::{record::RecordKind, time::phrase::Leaning};

/// "Remind me what I said" is a question, and "don't remind me" is no request.
pub fn is_reminder(words: &Words) -> bool {
    reminder_sides(words).is_some_and(|(left, right)| {
        // Japanese puts the subject first, where a question word is only a part of it.
        let subject_is_first = words.key().contains(|c| matches!(c, 'ぁ'..='ヶ'));
        let asks_first = if subject_is_first { left.starts(&QUESTION_FIRST) } else { asks(&left) };
        let asks_after = right.starts(&RECALL)
            || right.ends(&QUESTION_LAST)
            || (is_question(&right) && !right.has(&ENQUIRE) && !right.key().is_ascii());
        let removes = left.starts(&REMOVE) || (right.ends(&REMOVE) && right.has(&ALERT));
        !asks_first && !asks_after && !removes && !words.has(&NO_REMINDER)
    })
}

pub fn sets_alert(words: &Words) -> bool {
    words.has(&ALERT) && files(words) && !asks(words) && !words.has(&REMOVE)
}

pub fn reminder(message: &Message) -> Option<Parsed> {
    if message.is_marked_question || !is_reminder(&message.words) {
        return None;
    }
    let timed = Timed::new(&message.words, message.calendar, Leaning::Future);
    let (left, right) = reminder_sides(&timed.rest)?;
    let right = trim_start(&right, &[&VERB_ENDING]);
    let left = trim_start(&left, &[&COURTESY, &CAN_YOU, &REMIND, &I_WANT]);
    let right = trim_start(&right, &[&REMIND, &TIE_FIRST]);
    let subject = untied(&left).join(&untied(&right));
    let is_firm = timed.rest.has(&REMIND_SURELY);
    if !is_firm && timed.rest.has(&ELSEWHERE) {
        return None;
    }
    let is_sure = is_firm
        && timed.is_clear
        && message.is_plain()
        && (left.is_blank() || right.is_blank())
        && !subject.is_blank()
        && ![&REFERENCE, &RELATIVE, &ALERT, &CONTAINER, &SEVERAL].iter().any(|t| subject.has(t))
        && (timed.when.is_some() || !(timed.rest.has(&ABOUT) || subject.has(&EVENT)));
    let content = if subject.is_blank() { timed.rest } else { subject };
    let draft = Draft { when: timed.when, ..draft_of(RecordKind::Task, &content) };
    Some(sure_if(is_sure, Operation::Add(vec![draft])))
}

/// "Add milk to my list", 「設定七點的鬧鐘」, 「会議を予定に入れて」.
pub fn filing(message: &Message) -> Option<Parsed> {
    let timed = Timed::new(&message.words, message.calendar, Leaning::Future);
    let words = trim_start(&timed.rest, &[&COURTESY, &I_WANT, &TIME_TIE]);
    let names_records = words.has(&CONTAINER) || words.has(&ALERT);
    let is_evident = names_records
        || (words.has(&EVENT) || words.starts(&ADD) || words.ends(&ADD) || timed.when.is_some())
            && !words.has(&ELSEWHERE);
    if !files(&words) || !is_evident || words.has(&MEDIA) {
        return None;
    }
    let is_event =
        !words.has(&ALERT) && timed.when.is_some() && (words.has(&EVENT) || words.has(&CALENDAR));
    let kind = if is_event { RecordKind::Event } else { RecordKind::Task };
    let named = without_verb(&words);
    let subject = without_container(&named);
    let content = [subject, named, words].into_iter().find(|content| !content.is_blank())?;
    Some(guess(Operation::Add(vec![Draft { when: timed.when, ..draft_of(kind, &content) }])))
}

/// Without "to my shopping list", 「的鬧鐘」 and the like.
pub fn without_container(words: &Words) -> Words {
    [&CONTAINER, &ALERT].into_iter().fold(words.clone(), |words, nouns| match words.around(nouns) {
        Some((left, right)) => {
            let left = trim_end(&left, &[&DETERMINER, &TIE_LAST]);
            untied(&left.join(&trim_start(&right, &[&TIE_FIRST, &INSIDE])))
        }
        None => words,
    })
}

fn reminder_sides(words: &Words) -> Option<(Words, Words)> {
    let opening = || words.after(&REMIND_FIRST).filter(|rest| !rest.starts(&NO_SUBJECT));
    (words.around(&REMIND).or_else(|| opening().map(|rest| (Words::default(), rest))))
        .or_else(|| words.before(&REMIND_LAST).map(|rest| (rest, Words::default())))
}

fn files(words: &Words) -> bool {
    words.starts(&FILE_FIRST) || (words.has(&FILE) && !words.has(&ALREADY_FILED))
}

fn without_verb(words: &Words) -> Words {
    let opening = words.after(&FILE_FIRST).map(|rest| (Words::default(), rest));
    let (left, right) = opening.or_else(|| words.around(&FILE)).unwrap_or_default();
    let right = trim_start(&right, &[&VERB_ENDING, &ARTICLE]);
    untied(&untied(&left).join(&right))
}
