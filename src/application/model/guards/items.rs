//! Whether every item of a message has been saved.

use crate::{
    application::{model::trail::Trail, turn::Turn},
    domain::record::{Record, journal::Change},
};

/// How many items the message seems to hold. Each file is taken for one.
pub fn seeming(turn: &Turn<'_>) -> usize {
    Some(turn.shown_files().len()).filter(|files| *files > 0).unwrap_or(turn.reading.cues().items)
}

/// Reason enough to ask the model whether anything is left, once `next` has been saved too.
pub fn may_be_missing(turn: &Turn<'_>, trail: &Trail, next: Option<&Record>) -> bool {
    has_saved_fewer(seeming(turn), turn, trail, next)
}

/// Reason enough to warn the user. A needless warning invites a duplicate.
pub fn are_missing(turn: &Turn<'_>, trail: &Trail) -> bool {
    let certain = turn.reading.cues().sure_items.max(turn.shown_files().len());
    has_saved_fewer(certain, turn, trail, None)
}

/// Never true of a turn that files nothing new, such as a correction.
fn has_saved_fewer(items: usize, turn: &Turn<'_>, trail: &Trail, next: Option<&Record>) -> bool {
    let changes = trail.changes();
    let is_filing =
        next.is_some() || changes.iter().any(|change| matches!(change, Change::Created(_)));
    let items_in = |record| {
        if turn.shown_files().is_empty() { turn.reading.cues().items_in(record) } else { 1 }
    };
    let records = changes.iter().filter_map(|change| change.record()).chain(next);
    // Each record accounts for one item at least, so most need not be read.
    is_filing && records.clone().count() < items && records.map(items_in).sum::<usize>() < items
}
