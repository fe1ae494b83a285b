//! New records: by request, or by the mere shape of the message.

use super::{
    Draft, Meaning, Operation, Parsed,
    message::{Message, guess, sure_if, trim_end, trim_start},
    request, spending,
    timed::{Timed, has_clock},
    vocabulary::{adding::*, changing::REMOVE, manner::*},
    words::Words,
};
use crate::domain::{
    chat::wording::Calendar,
    reading::items,
    record::RecordKind,
    time::{Moment, phrase::Leaning},
};

/// More than this beside a time or a verb is prose, not an entry.
const MAX_ENTRY_WEIGHT: usize = 26;
const MAX_ITEMS: usize = 20;

pub fn draft_of(kind: RecordKind, content: &Words) -> Draft {
    Draft::new(kind, content.typed())
}

pub fn reminder(message: &Message) -> Option<Parsed> {
    request::is_reminder(&message.words).then(|| parse_with(message, request::reminder))?
}

pub fn parse(message: &Message) -> Option<Parsed> {
    parse_with(message, one)
}

fn parse_with(message: &Message, rule: fn(&Message) -> Option<Parsed>) -> Option<Parsed> {
    tagged(&message.words, |words| {
        let message = Message { words: words.clone(), ..*message };
        several(&message, one).or_else(|| rule(&message))
    })
}

fn one(message: &Message) -> Option<Parsed> {
    request::reminder(message).or_else(|| {
        if message.asks() {
            return None;
        }
        (spending::parse(message, None).or_else(|| request::filing(message)))
            .or_else(|| entry(message))
    })
}

/// A time and some words, or an errand with no marker at all: 「買牛奶」.
fn entry(message: &Message) -> Option<Parsed> {
    let timed = Timed::new(&message.words, message.calendar, Leaning::Future);
    let content = trim_start(&timed.rest, &[&TIME_TIE, &I_HAVE, &I_WANT]);
    let content = trim_end(&content, &[&THERE_IS, &TIE_LAST]);
    let is_errand = (content.starts(&ERRAND_FIRST) && !content.starts(&LIKE_AN_ERRAND))
        || content.ends(&ERRAND_LAST);
    let is_event = content.has(&EVENT);
    let is_meant = timed.rest.has(&INTENTION);
    let is_at_a_time = timed.reading().is_some_and(has_clock);
    let is_entry = match &timed.when {
        Some(_) if is_errand || is_meant => true,
        Some(_)
            if timed.rest.has(&SURVEY)
                && !(is_at_a_time && content.has(&WITH))
                && content.weight() <= 8 =>
        {
            false
        }
        Some(_) if is_event => is_at_a_time || !content.without(&[&GENERIC]).is_blank(),
        Some(_) => is_at_a_time || (content.weight() <= 8 && !content.has(&REMARK)),
        None => content.weight() > 2 && (is_errand || timed.rest.starts(&INTENTION)),
    };
    let is_over = timed.reading().is_some_and(|reading| {
        reading.start.day(message.calendar.locale.zone) < message.calendar.today()
    });
    let is_other = [&VENTING, &MEDIA, &CONTAINER, &BYGONE].iter().any(|table| content.has(table))
        || (!is_errand && content.without(&[&EVENT]).has(&ELSEWHERE))
        || (content.has(&REMOVE) && !is_meant)
        || (content.has(&ALERT) && !is_at_a_time);
    if !is_entry || is_other || is_over || content.is_blank() || content.weight() > MAX_ENTRY_WEIGHT
    {
        return None;
    }
    let is_appointment = timed.when.is_some() && !is_errand && (is_event || is_at_a_time);
    let kind =
        if is_appointment && !content.has(&ALERT) { RecordKind::Event } else { RecordKind::Task };
    let is_sure = is_at_a_time
        && timed.is_clear
        && timed.reading().is_some_and(|reading| reading.names_day)
        && (is_errand || (is_event && content.has(&WITH)))
        && message.is_plain()
        && !content.has(&ELSEWHERE)
        && !content.has(&REFERENCE)
        && !content.has(&RELATIVE);
    let draft = Draft { when: timed.when, ..draft_of(kind, &content) };
    Some(sure_if(is_sure, Operation::Add(vec![draft])))
}

/// One draft or more for each clause, provided that `rule` makes something of every clause.
pub fn several(message: &Message, rule: impl Fn(&Message) -> Option<Parsed>) -> Option<Parsed> {
    if items::count(message.words.typed()) < 2 {
        return None;
    }
    let mut drafts: Vec<Draft> = Vec::new();
    let mut rest = message.words.clone();
    for _ in 0..MAX_ITEMS {
        let (piece, tail) = rest.around(&ITEM_BREAK).unwrap_or((rest, Words::default()));
        rest = tail;
        if !piece.is_blank() {
            let read = |calendar| rule(&Message::new(&piece, calendar))?.into_drafts();
            let mut next = read(message.calendar)?;
            // In 「明天三點開會，五點接小孩」 the second time is on the day of the first.
            let is_dayless =
                |draft: &Draft| matches!(&draft.when, Some(Ok(time)) if !time.names_day);
            if let Some(Some(Ok(last))) = drafts.last().map(|draft| &draft.when)
                && last.names_day
                && next.iter().all(is_dayless)
            {
                let zone = message.calendar.locale.zone;
                let day = last.start.day(zone);
                let is_that_day = |draft: &Draft| matches!(&draft.when, Some(Ok(time)) if time.start.day(zone) == day);
                let starts = [last.start, Moment::Day(day)]
                    .map(|from| from.start(zone).max(message.calendar.now));
                let mut rereads =
                    starts.into_iter().filter_map(|now| read(Calendar { now, ..message.calendar }));
                next = rereads.find(|drafts| drafts.iter().all(is_that_day)).unwrap_or(next);
            }
            drafts.extend(next);
        }
        if rest.is_blank() {
            share_spending_day(&mut drafts);
            return (drafts.len() > 1).then(|| guess(Operation::Add(drafts)));
        }
    }
    None
}

/// In 「昨天午餐 120，咖啡 60」 both were yesterday.
fn share_spending_day(drafts: &mut [Draft]) {
    let mut day = None;
    for draft in drafts.iter_mut().filter(|draft| draft.money.is_some()) {
        day = draft.when.take().or(day);
        draft.when.clone_from(&day);
    }
}

/// Applies `rule` to the words without their #tags, and gives the tags to what it drafts.
pub fn tagged(words: &Words, rule: impl FnOnce(&Words) -> Option<Parsed>) -> Option<Parsed> {
    let (mut tags, mut rest) = (Vec::new(), String::new());
    for piece in words.typed().split_inclusive(char::is_whitespace) {
        // "C#", "#12" and the end of a link are no tags.
        let marked = piece.split_once(['#', '＃']).filter(|(before, tag)| {
            !before.contains('/')
                && !before.ends_with(|c: char| c.is_ascii_alphanumeric())
                && tag.starts_with(char::is_alphabetic)
        });
        match marked {
            Some((before, names)) => {
                rest.push_str(before);
                rest.extend(
                    piece
                        .chars()
                        .next_back()
                        .filter(|c| *c == '\n' || (*c == ' ' && !before.is_empty())),
                );
                let names = names.split(['#', '＃']).map(|name| Words::new(name).trimmed());
                tags.extend(
                    names.filter(|name| !name.is_blank()).map(|name| name.typed().to_owned()),
                );
            }
            None => rest.push_str(piece),
        }
    }
    let rest = Some(Words::new(&rest)).filter(|rest| !rest.is_blank())?;
    Some(each_draft(rule(&rest)?, |draft| draft.tags.extend_from_slice(&tags)))
}

pub fn each_draft(mut parsed: Parsed, change: impl FnMut(&mut Draft)) -> Parsed {
    if let Meaning::Operation(Operation::Add(drafts)) = &mut parsed.meaning {
        drafts.iter_mut().for_each(change);
    }
    parsed
}
