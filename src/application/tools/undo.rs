//! Takes back the last message's changes.

use std::sync::Arc;

use super::{arguments::Arguments, done, not_changed};
use crate::{
    application::{actions, phrases::phrase, turn::Turn},
    domain::{journal::Undoing, quick},
    ports::{StoreError, tool::ToolResult},
};

pub async fn run(turn: Arc<Turn>, arguments: Arguments) -> Result<ToolResult, StoreError> {
    let only_asks = quick::only_asks(&turn.text, turn.calendar).then(|| phrase("only_asks", &[]));
    let is_steered = turn.has_read_outside().then(|| phrase("no_undo_after_reading", &[]));
    if let Some(fault) = arguments.fault.clone().or(only_asks).or(is_steered) {
        return Ok(not_changed(&fault));
    }
    let flow = arguments.flow();
    Ok(match actions::undo(&turn, None, arguments.round, arguments.progress(&turn, flow)).await? {
        Undoing::Done(_) => done(flow),
        Undoing::NothingToUndo => not_changed(&phrase("nothing_to_undo", &[])),
        Undoing::ChangedSince => not_changed(&phrase("changed_since", &[])),
    })
}
