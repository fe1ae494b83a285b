//! Messages that open with the kind of record that they are: "todo", 「點子：」, 「メモ：」.

use super::{
    Certainty, Draft, Operation, Parsed, add,
    add::draft_of,
    message::{Message, guess, sure_if, trim_start, without_courtesies},
    request, spending,
    table::Table,
    timed::Timed,
    vocabulary::{labels::*, manner::*, money::SPENDING},
    words::Words,
};
use crate::domain::{chat::wording::Calendar, record::RecordKind, time::phrase::Leaning};

pub fn parse(whole: &Words, calendar: Calendar) -> Option<Parsed> {
    let opened = whole.after(&PLEASE).filter(|rest| label(rest).is_some());
    let words = opened.as_ref().unwrap_or(whole);
    let Some((kind, body, is_explicit)) = label(words) else {
        return add::tagged(whole, trailing_note);
    };
    let parsed = add::tagged(&body, |body| match kind {
        RecordKind::Note | RecordKind::Idea if is_explicit => Some(jotting(kind, body)),
        // 「幫我記一下明天三點開會」 says to keep something, not what it is.
        RecordKind::Note => {
            Some(jotted_item(body, calendar).unwrap_or_else(|| jotting(kind, body)))
        }
        RecordKind::Idea => Some(jotting(kind, body)),
        RecordKind::Task | RecordKind::Event => Some(dated(kind, body, calendar)),
        RecordKind::Expense | RecordKind::Income => {
            let label = words.head(words.key().len().saturating_sub(body.key().len())).trimmed();
            let parsed = spending::parse(&Message::new(body, calendar), Some(kind))?;
            Some(add::each_draft(parsed, |draft| {
                if draft.content.is_empty() {
                    label.typed().clone_into(&mut draft.content);
                }
            }))
        }
    })?;
    let is_evident = is_explicit || matches!(kind, RecordKind::Expense | RecordKind::Income);
    Some(if is_evident { parsed } else { Parsed { certainty: Certainty::Guess, ..parsed } })
}

pub fn long_note(whole: &Words) -> Option<Parsed> {
    let (kind, body, is_explicit) = label(whole)?;
    let is_jotting = matches!(kind, RecordKind::Note | RecordKind::Idea);
    is_jotting.then(|| sure_if(is_explicit, Operation::Add(vec![draft_of(kind, &body)])))
}

/// Whether a colon follows the opening word, or a space in a script that has no need of one.
pub fn is_set_off(words: &Words, table: &Table) -> bool {
    table.prefix_of(words.key()).is_some_and(|word| {
        let rest = words.key().get(word.len()..).unwrap_or_default();
        rest.trim_start_matches(' ').starts_with([':', '\n'])
            || rest.starts_with(" - ")
            || (!word.is_ascii() && rest.starts_with([' ', ',', '、']))
    })
}

/// The kind, what follows the label, and whether the label can be nothing but a label.
fn label(words: &Words) -> Option<(RecordKind, Words, bool)> {
    let words = &Words::new(words.typed().trim_start_matches(['/', '#']));
    let found = LABELS
        .iter()
        .filter_map(|(table, kind)| Some((table.prefix_of(words.key())?, table, kind)));
    let (word, table, kind) = found.max_by_key(|(word, ..)| word.len())?;
    let rest = words.tail(word.len());
    let body = Words::new(rest.typed().trim_start_matches([':', '：', ',', '，', '、', ' ']));
    let body = Words::new(body.typed().strip_prefix("- ").unwrap_or(body.typed()));
    let is_explicit = is_set_off(words, table) || words.starts(&ONLY_A_LABEL);
    let is_label = is_explicit || (words.starts(&LIKELY_LABEL) && !body.starts(&NO_BODY));
    (is_label && !body.is_blank()).then_some((*kind, body, is_explicit))
}

fn jotting(kind: RecordKind, body: &Words) -> Parsed {
    let is_sure = !request::is_reminder(body) && !body.trimmed().is(&REFERENCE);
    sure_if(is_sure, Operation::Add(vec![draft_of(kind, body)]))
}

fn jotted_item(body: &Words, calendar: Calendar) -> Option<Parsed> {
    let message = Message::new(body, calendar);
    let is_timed = Timed::new(body, calendar, Leaning::Future).reading().is_some();
    let is_spending = body.has(&SPENDING);
    add::reminder(&message).or_else(|| add::parse(&message).filter(|_| is_timed || is_spending))
}

/// 「鍵は青い箱ってメモして」.
fn trailing_note(words: &Words) -> Option<Parsed> {
    let body = without_courtesies(words).0.before(&NOTE_LAST)?;
    (!body.is_blank()).then(|| guess(Operation::Add(vec![draft_of(RecordKind::Note, &body)])))
}

fn dated(kind: RecordKind, body: &Words, calendar: Calendar) -> Parsed {
    let one = |message: &Message| {
        let timed = Timed::new(&message.words, message.calendar, Leaning::Future);
        let content = trim_start(&timed.rest, &[&TIME_TIE]);
        let is_sure = timed.is_clear && message.is_plain() && !content.is_blank();
        let content = if content.is_blank() { &message.words } else { &content };
        let draft = Draft { when: timed.when, ..draft_of(kind, content) };
        sure_if(is_sure && !content.has(&REFERENCE), Operation::Add(vec![draft]))
    };
    let message = Message { words: body.trimmed(), calendar, is_marked_question: false };
    add::several(&message, |piece| Some(one(piece))).unwrap_or_else(|| one(&message))
}
