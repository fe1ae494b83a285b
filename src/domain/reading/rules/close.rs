//! Finishing and deleting, and which record is meant.

use super::{
    Action, Operation, Parsed, Target,
    label::is_set_off,
    message::{Message, guess, is_question, sure_if, trim_end, trim_start, untied},
    request,
    timed::Timed,
    vocabulary::{adding::*, changing::*, manner::*},
    words::Words,
};
use crate::domain::time::phrase::{self, Leaning};

pub fn finish(message: &Message) -> Option<Parsed> {
    let words = &message.words;
    if message.is_marked_question || is_question(words) || words.has(&NOT_YET) {
        return None;
    }
    let (name, is_explicit) = if let Some(name) = words.after(&DONE_FIRST) {
        (name, is_set_off(words, &DONE_FIRST) || words.starts(&DONE_SURELY))
    } else if let Some(name) = words.before(&DONE_LAST) {
        (trim_start(&name, &[&MARK]), true)
    } else {
        (words.before(&DONE_PERHAPS).filter(|name| !name.is_blank())?, false)
    };
    let target = target(&name);
    if !matches!(target, Target::Named(_)) {
        return Some(sure_if(
            !words.ends(&DONE_PERHAPS) || is_explicit,
            Operation::Change(target, Action::Finish),
        ));
    }
    // 「週五前完成」 is a deadline, and "finally done, so tired" is a sigh.
    let is_timed = Timed::new(&name, message.calendar, Leaning::Future).when.is_some();
    if (is_timed && !words.has(&PAST_TENSE)) || (words.has(&VENTING) && !is_explicit) {
        return None;
    }
    let is_sure = is_explicit && !is_timed && message.is_plain() && is_self_contained(&name);
    Some(sure_if(is_sure, Operation::Change(target, Action::Finish)))
}

pub fn delete(message: &Message) -> Option<Parsed> {
    let words = &message.words;
    let (left, right) = words.around(&REMOVE)?;
    let is_at_edge = left.is_blank() || trim_start(&right, &[&VERB_ENDING]).is_blank();
    let names_records = words.has(&CONTAINER) || words.has(&ALERT);
    if message.is_marked_question
        || is_question(words)
        || !(is_at_edge || names_records)
        || (words.has(&ELSEWHERE) && !names_records)
        || (words.has(&SWITCH_OFF) && !names_records)
        || left.starts(&FILE_FIRST)
        || left.has(&INTENTION)
    {
        return None;
    }
    let name = left.join(&trim_start(&right, &[&VERB_ENDING]));
    Some(match target(&name) {
        Target::Named(_) => {
            let is_explicit = words.starts(&DELETE) && is_set_off(words, &DELETE);
            let is_sure = is_explicit && message.is_plain() && is_self_contained(&name);
            let rest = Timed::new(&name, message.calendar, Leaning::Future).rest;
            let subject = request::without_container(&rest);
            let name = if is_sure || subject.is_blank() { name } else { subject };
            sure_if(is_sure, Operation::Change(within_days(target(&name), message), Action::Delete))
        }
        pointed if words.has(&DELETE) => sure_if(true, Operation::Change(pointed, Action::Delete)),
        pointed => guess(Operation::Change(pointed, Action::Delete)),
    })
}

/// The days in "cancel tomorrow's dentist" pick among the records of that name.
fn within_days(target: Target, message: &Message) -> Target {
    let context = message.calendar.context(Leaning::Future);
    let first = phrase::find(message.words.typed(), context).into_iter().next();
    match (target, first.and_then(|mention| mention.reading.ok())) {
        (Target::Named(name), Some(days)) if phrase::find(&name, context).is_empty() => {
            Target::NamedWithin(name, days.period(context.zone))
        }
        (target, _) => target,
    }
}

pub fn target(name: &Words) -> Target {
    if name.without(&[&THAT, &TARGET_TIE]).is_blank() {
        return Target::That;
    }
    let numbers = name.without(&[&NUMBERING, &TARGET_TIE]);
    let pieces = numbers.key().split([' ', ',', '、', '.']).filter(|piece| !piece.is_empty());
    let positions: Option<Vec<usize>> = pieces.map(position).collect();
    match positions.filter(|positions| !positions.is_empty()) {
        Some(positions) => Target::Numbers(positions),
        None => {
            let name = trim_end(&trim_start(name, &[&TARGET_TIE]), &[&TARGET_TIE]);
            Target::Named(untied(&name).typed().trim_matches(['「', '」', '"']).to_owned())
        }
    }
}

fn position(word: &str) -> Option<usize> {
    let spelled = || {
        ORDINALS
            .iter()
            .find_map(|names| names.words().position(|name| name == word))
            .map(|at| at + 1)
    };
    word.parse().ok().filter(|number| (1..100).contains(number)).or_else(spelled)
}

/// Whether the words name one record without help from the conversation.
pub fn is_self_contained(name: &Words) -> bool {
    ![&REFERENCE, &SEVERAL, &VENTING, &CONTAINER].iter().any(|table| name.has(table))
}
