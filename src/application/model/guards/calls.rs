//! Holds a call against the message that it is for.

use super::items;
use crate::{
    application::{
        model::{
            phrases::phrase,
            prompt,
            trail::{Objection, Trail},
        },
        turn::Turn,
    },
    domain::{
        chat::{turn::TurnRecord, wording::CONTENT_UNITS},
        record::{Record, RecordKind, journal::Change},
        text::{fold, utf16_len},
    },
};

/// A call that goes back to the model, and the reason that it is given.
pub struct SendBack(pub Objection, pub String);

/// Small models answer a question by filing it, or by changing what it asks about.
pub fn to_any_write(turn: &Turn<'_>) -> Option<SendBack> {
    (turn.shown_files().is_empty() && turn.reading.cues().only_asks)
        .then(|| SendBack(Objection::OnlyAsks, phrase("only_asks", &[])))
}

pub fn to_new_record(turn: &Turn<'_>, kind: RecordKind) -> Option<SendBack> {
    let cues = turn.reading.cues();
    if cues.asks_for_brief {
        Some(SendBack(Objection::IsBrief, phrase("is_brief", &[])))
    } else if kind.moves_money() && cues.asks_for_reminder && items::seeming(turn) == 1 {
        Some(SendBack(Objection::NotYetPaid, phrase("not_yet_paid", &[])))
    } else {
        to_any_write(turn)
    }
}

/// Whether there is nowhere that an amount could have come from.
pub fn can_know_no_amount(turn: &Turn<'_>, trail: &Trail, amount: &str) -> bool {
    let has_other_source = trail.has_read_outside()
        || !trail.found().is_empty()
        || prompt::background(turn).replace(',', "").contains(amount);
    !turn.reading.cues().may_name_amount && !has_other_source
}

/// The record of an earlier round that `next` only repeats. A model that repeats itself often
/// varies details, so the same words are another item only at another time, or for another amount
/// in a message that has room for two.
pub fn already_saved<'a>(
    turn: &Turn<'_>,
    trail: &'a Trail,
    round: u32,
    next: &Record,
) -> Option<&'a Record> {
    let may_be_two =
        turn.shown_files().len() > 1 || turn.reading.cues().may_hold_twice(next.content.as_str());
    let is_repeated = |first: &Record| {
        let is_at_another_time = first.due.zip(next.due).is_some_and(|(one, other)| one != other);
        let is_other = is_at_another_time
            || (may_be_two && (first.due, first.money) != (next.due, next.money));
        fold(first.content.as_str()) == fold(next.content.as_str()) && !is_other
    };
    trail.changes_before(round).into_iter().find_map(|change| match change {
        Change::Created(first) if is_repeated(first) => Some(first),
        _ => None,
    })
}

/// With a quote, "it" is the quoted record. Another must at least have been looked up.
pub fn is_meant(turn: &Turn<'_>, trail: &Trail, record: &Record) -> bool {
    let mut quoted = turn.conversation.quoted().iter().flat_map(TurnRecord::subjects);
    !turn.conversation.is_quoting()
        || quoted.any(|id| *id == record.id)
        || trail.found().iter().any(|found| found.id == record.id)
}

/// Whether the earlier messages show every word of the record.
pub fn is_whole_in_history(turn: &Turn<'_>, record: &Record) -> bool {
    let as_shown = serde_json::json!(record.content.as_str()).to_string();
    utf16_len(record.content.as_str()) <= CONTENT_UNITS
        || prompt::background(turn).contains(as_shown.trim_matches('"'))
}
