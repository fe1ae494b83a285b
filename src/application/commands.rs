//! What is answered without a model: greetings, buttons, and the words of buttons.

use strum::VariantArray;

use super::{receipts, turn::Turn};
use crate::{
    domain::{
        command::{Command, zone_buttons},
        event::EventId,
        journal::{Change, Origin, Progress},
        language::Language,
        notebook::Preferences,
        outgoing::Outgoing,
        record::{Content, Record, RecordKind},
        time::Moment,
        turn::TurnRecord,
        wording::say,
        zones,
    },
    ports::StoreError,
};

/// Asks for the time zone unless it is known, since the host's own says nothing about the user.
pub fn greeting(turn: &Turn, opening: Option<String>, knows_zone: bool) -> Outgoing {
    let language = turn.calendar.locale.language;
    let question = (!knows_zone).then(|| say!(language, "zone.question"));
    let buttons = if knows_zone { Vec::new() } else { zone_buttons() };
    let lines: Vec<String> = [opening, Some(say!(language, "access.greeting")), question]
        .into_iter()
        .flatten()
        .collect();
    Outgoing { text: lines.join("\n"), buttons }
}

pub fn typed(turn: &Turn) -> Option<Command> {
    let asks_for_zone = |last: &TurnRecord| {
        Language::VARIANTS
            .iter()
            .any(|language| last.reply.ends_with(&say!(language, "zone.question")))
    };
    let answered_zone = || zones::find(&turn.text).map(|zone| Command::SetZone(Some(zone)));
    Command::from_text(&turn.text).or_else(|| {
        turn.recent.last().filter(|last| asks_for_zone(last)).and_then(|_| answered_zone())
    })
}

pub async fn run(turn: &Turn, command: Command) -> Result<Outgoing, StoreError> {
    let language = turn.calendar.locale.language;
    let text = match command {
        Command::Keep(event) => keep(turn, event).await?,
        Command::SetZone(None) => say!(language, "zone.unknown"),
        Command::SetZone(Some(zone)) => {
            let choice = Preferences { zone: Some(zone), ..Preferences::default() };
            turn.memory.set_preferences(&turn.notebook, choice).await?;
            let mut calendar = turn.calendar;
            calendar.locale.zone = zone;
            say!(
                language,
                "zone.set",
                zone = zone.name(),
                time = calendar.moment(Moment::Instant(calendar.now))
            )
        }
    };
    Ok(Outgoing::text(text))
}

async fn keep(turn: &Turn, event: Option<EventId>) -> Result<String, StoreError> {
    let language = turn.calendar.locale.language;
    let is_meant = |earlier: &&TurnRecord| match &event {
        Some(event) => earlier.event_id == *event,
        None => !earlier.text.is_empty() && Command::from_text(&earlier.text).is_none(),
    };
    let earlier = turn.recent.iter().rev().find(is_meant);
    let Some((earlier, content)) =
        earlier.and_then(|earlier| Some((earlier, Content::parse(&earlier.text).ok()?)))
    else {
        return Ok(say!(
            language,
            if event.is_some() { "reply.stale_button" } else { "reply.nothing_to_keep" }
        ));
    };

    // The note is journaled under the message that it keeps, so asking twice finds the first one.
    let journal = turn.memory.journal(&turn.notebook, &earlier.event_id).await?;
    let kept = journal
        .into_iter()
        .map(|entry| entry.change)
        .find(|change| matches!(change, Change::KeptAsNote(_)));
    let change = match kept {
        Some(change) => change,
        None => {
            let origin =
                Origin { event_id: earlier.event_id.clone(), claim: turn.origin.claim.clone() };
            let note = Change::KeptAsNote(Record::new(RecordKind::Note, content, earlier.at));
            turn.memory.write(&turn.notebook, &origin, note, Progress::Complete).await?
        }
    };
    let receipt = receipts::describe(change.record(), turn.calendar);
    turn.log().changes.push((0, change));
    Ok(receipt)
}
