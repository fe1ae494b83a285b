//! What is answered without a model: greetings, buttons, and the words of buttons.

use strum::VariantArray;

use super::{receipts, turn::Turn};
use crate::{
    domain::{
        command::{Command, zone_buttons},
        event::{Body, EventId},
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

pub fn greeting(turn: &Turn, opening: Option<String>) -> Outgoing {
    let greeting = say!(turn.calendar.locale.language, "access.greeting");
    Outgoing::text(opening.into_iter().chain([greeting]).collect::<Vec<_>>().join("\n"))
}

/// The question opens with a greeting. While the only zone is a container's UTC, which would put
/// dates on the wrong day, it also follows the next few replies.
pub fn add_zone_question(turn: &Turn, body: &Body, reply: &mut Outgoing) {
    const TIMES: usize = 3;
    let is_zoneless = turn.calendar.locale.zone.name().ends_with("UTC");
    let times_asked = turn.recent.iter().rev().take_while(|earlier| asks_for_zone(earlier)).count();
    let is_answer = matches!(typed(turn), Some(Command::SetZone(Some(_))));
    let is_owed = is_zoneless && (1..TIMES).contains(&times_asked) && !is_answer;
    if is_owed || matches!(body, Body::Paired | Body::Followed) {
        reply.text =
            format!("{}\n{}", reply.text, say!(turn.calendar.locale.language, "zone.question"));
        reply.buttons.extend(zone_buttons());
    }
}

fn asks_for_zone(turn: &TurnRecord) -> bool {
    Language::VARIANTS.iter().any(|language| turn.reply.ends_with(&say!(language, "zone.question")))
}

pub fn typed(turn: &Turn) -> Option<Command> {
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
