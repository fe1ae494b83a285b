//! The changes that take more than one record's worth of thought, shared by tools and rules.

use super::turn::Turn;
use crate::{
    domain::{
        edit::follow_wall_clock,
        event::EventId,
        journal::{Change, Progress, Undoing},
        notebook::Preferences,
        query::RecordQuery,
    },
    ports::StoreError,
};

/// Takes back what `event` changed, or else what the last event did.
pub async fn undo(
    turn: &Turn,
    event: Option<&EventId>,
    round: u32,
    progress: Progress,
) -> Result<Undoing, StoreError> {
    if turn.is_in_group() && turn.origin.author.is_none() {
        return Ok(Undoing::NothingToUndo);
    }
    let undoing = turn.memory.undo(&turn.notebook, &turn.origin, event, progress).await?;
    if let Undoing::Done(changes) = &undoing {
        turn.log().changes.extend(changes.iter().map(|change| (round, change.clone())));
    }
    Ok(undoing)
}

/// Sets the choices that are given. A new zone takes repeating times along, and leaves fixed
/// appointments at their instants.
pub async fn prefer(
    turn: &Turn,
    choices: Preferences,
    round: u32,
    progress: Progress,
) -> Result<(), StoreError> {
    let before = turn.memory.preferences(&turn.notebook).await?;
    let locale = turn.latest_calendar().locale;
    let new_zone = choices.zone.filter(|zone| *zone != locale.zone);
    // A traveller's "lunch 120" must not turn into pounds just because the default follows the zone.
    let follows_zone =
        turn.defaults.knows_zone(before) && turn.defaults.configured.currency.is_none();
    let home_currency = new_zone.filter(|_| follows_zone).map(|_| locale.currency);
    let after = Preferences {
        zone: choices.zone.or(before.zone),
        language: choices.language.or(before.language),
        currency: choices.currency.or(before.currency).or(home_currency),
        brief: choices.brief.or(before.brief),
    };

    let mut changes = vec![Change::Preferred { before, after }];
    if let Some(zone) = new_zone {
        let repeating =
            RecordQuery { repeating: Some(true), limit: u32::MAX, ..RecordQuery::default() };
        let records = turn.memory.query(&turn.notebook, &repeating).await?.records;
        changes.extend(
            records.iter().filter_map(|record| follow_wall_clock(record, locale.zone, zone)),
        );
    }
    turn.write(changes, round, progress).await.map(drop)
}
