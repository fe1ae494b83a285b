//! Buttons, and the words of buttons. Each can be pressed twice, or long after, without harm.

use chrono::{DateTime, Utc};

use super::{
    actions, greetings, receipts,
    reminders::{self, answers},
    rules,
    turn::Turn,
};
use crate::{
    domain::{
        command::{Command, ReminderAction, TurnAction, is_label},
        edit::{self, Edit, When},
        event::EventId,
        journal::{Change, Progress},
        notebook::Preferences,
        outgoing::Outgoing,
        quick::{self, Operation, ReminderAnswer, Target},
        record::{Content, Record, RecordKind},
        text::fold,
        time::{phrase, rfc3339},
        turn::TurnRecord,
        wording::{Calendar, say},
        zones,
    },
    ports::{StoreError, history::HistoryPort, reminders::ReminderPort},
};

/// The command that the words are, and the time that they give for it.
pub fn typed(turn: &Turn) -> Option<(Command, Option<DateTime<Utc>>)> {
    without_time(turn).map(|command| (command, None)).or_else(|| reminders::typed::command(turn))
}

/// Some words are a command only as the answer to the turn before.
fn without_time(turn: &Turn) -> Option<Command> {
    Command::from_text(&turn.text).or_else(|| {
        let last = turn.recent.last()?;
        let on_last = |action| Command::OnTurn(action, Some(last.event_id.clone()));
        let position = fold(&turn.text).parse().ok().filter(|_| rules::is_question(last));
        let wants_items = is_label(&turn.text, "button.itemize")
            && matches!(operation_of(turn, last), Some(Operation::Total(_)));
        let zone = || greetings::asks_for_zone(last).then(|| zones::find(&turn.text)).flatten();
        (position.map(TurnAction::Pick).or(wants_items.then_some(TurnAction::Itemize)).map(on_last))
            .or_else(|| {
                is_label(&turn.text, "button.reschedule").then(|| on_last(TurnAction::Reschedule))
            })
            .or_else(|| zone().map(|zone| Command::SetZone(Some(zone))))
    })
}

/// `time` is the one that the user picked or typed along with the command.
pub async fn run(
    turn: &Turn,
    command: Command,
    time: Option<DateTime<Utc>>,
    history: &dyn HistoryPort,
    reminders: &dyn ReminderPort,
) -> Result<Outgoing, StoreError> {
    let language = turn.calendar.locale.language;
    let (action, event) = match command {
        Command::SetZone(None) => return Ok(Outgoing::text(say!(language, "zone.unknown"))),
        Command::SetZone(zone) => {
            actions::prefer(
                turn,
                Preferences { zone, ..Preferences::default() },
                0,
                Progress::Complete,
            )
            .await?;
            return Ok(receipts::for_turn(turn).await);
        }
        Command::OnTurn(TurnAction::Undo, event) => return rules::undo(turn, event.as_ref()).await,
        Command::OnWholeReminder(action, event) => {
            let reply = match history.of_event(&turn.notebook, &event).await? {
                Some(earlier) => {
                    answers::run(turn, (action, None), time, &earlier, reminders).await?
                }
                None => None,
            };
            return Ok(reply.unwrap_or_else(|| Outgoing::text(say!(language, "target.nothing"))));
        }
        Command::OnTurn(action, event) => (action, event),
    };
    let earlier = match &event {
        Some(event) => history.of_event(&turn.notebook, event).await?,
        None => turn
            .recent
            .iter()
            .rfind(|earlier| {
                !earlier.text.is_empty() && Command::from_text(&earlier.text).is_none()
            })
            .cloned(),
    };
    let reply = match (action, earlier) {
        (_, None) => None,
        (TurnAction::Reminder(action, position), Some(earlier)) => {
            answers::run(turn, (action, Some(position)), time, &earlier, reminders).await?
        }
        (TurnAction::Reschedule, Some(earlier)) => reschedule(turn, time, &earlier).await?,
        (_, Some(earlier)) => on_turn(turn, action, &earlier).await?,
    };
    let key = if event.is_some() { "reply.stale_button" } else { "reply.nothing_to_keep" };
    Ok(reply.unwrap_or_else(|| Outgoing::text(say!(language, key))))
}

/// `None` if the button no longer applies.
async fn on_turn(
    turn: &Turn,
    action: TurnAction,
    earlier: &TurnRecord,
) -> Result<Option<Outgoing>, StoreError> {
    // The change is journaled under a name made from the earlier event, so a second press finds it.
    let mut turn = turn.clone();
    let suffix = if action == TurnAction::Keep { "kept" } else { "answered" };
    let own_event = std::mem::replace(
        &mut turn.origin.event_id,
        EventId::new(format!("{}+{suffix}", earlier.event_id)),
    );
    let done_before = turn.memory.journal(&turn.notebook, &turn.origin.event_id).await?;
    let original = turn.memory.journal(&turn.notebook, &earlier.event_id).await?;
    let mut kept = done_before.iter().chain(&original).filter_map(|entry| match &entry.change {
        Change::KeptAsNote(note) => Some(note.id.clone()),
        _ => None,
    });

    match (action, operation_of(&turn, earlier)) {
        (TurnAction::Itemize, Some(Operation::Total(tally))) => {
            turn.origin.event_id = own_event;
            rules::itemize(&turn, tally).await.map(Some)
        }
        (TurnAction::Keep, _) => match (kept.next(), Content::parse(&earlier.text)) {
            (Some(id), _) => {
                let note = turn.records(&[id]).await?.pop();
                Ok(note.map(|note| {
                    Outgoing::text(turn.calendar.describe(&note, receipts::CONTENT_UNITS))
                }))
            }
            (None, Ok(content)) => {
                commit(
                    &turn,
                    Change::KeptAsNote(Record::new(RecordKind::Note, content, earlier.at)),
                )
                .await
            }
            (None, Err(_)) => Ok(None),
        },
        _ if !done_before.is_empty() => Ok(None),
        (TurnAction::Pick(position), Some(operation))
            if rules::is_question(earlier) && is_fresh(&turn, earlier) =>
        {
            let id = position.checked_sub(1).and_then(|at| earlier.listed.get(at));
            let records = turn.records(id.cloned().as_slice()).await?;
            if records.is_empty() {
                return Ok(Some(Outgoing::text(say!(
                    turn.calendar.locale.language,
                    "target.no_such_number"
                ))));
            }
            rules::change(&turn, &operation, &records).await.map(Some)
        }
        (TurnAction::OtherDay, _) if is_fresh(&turn, earlier) => {
            let Some(filed) = original.first().and_then(|entry| entry.change.record()) else {
                return Ok(None);
            };
            let is_untouched =
                turn.records(std::slice::from_ref(&filed.id)).await?.first() == Some(filed);
            match other_day(&turn, earlier, filed).filter(|_| is_untouched) {
                Some(change) => commit(&turn, change).await,
                None => Ok(None),
            }
        }
        _ => Ok(None),
    }
}

async fn reschedule(
    turn: &Turn,
    time: Option<DateTime<Utc>>,
    earlier: &TurnRecord,
) -> Result<Option<Outgoing>, StoreError> {
    if time.is_none() && !turn.text.is_empty() {
        return Ok(Some(Outgoing::text(say!(
            turn.calendar.locale.language,
            "reminder.type_a_change"
        ))));
    }
    let records = turn.records(&earlier.records).await?;
    let (Some(time), [record]) = (time, records.as_slice()) else { return Ok(None) };
    let when = When::Phrase(rfc3339(time, turn.calendar.locale.zone));
    rules::apply(turn, vec![(Edit { when: Some(when), ..Edit::default() }, record)]).await.map(Some)
}

fn other_day(turn: &Turn, earlier: &TurnRecord, record: &Record) -> Option<Change> {
    let context = edit::time_context(record.kind, Calendar { now: earlier.at, ..turn.calendar });
    let other = phrase::find(&earlier.text, context)
        .into_iter()
        .find_map(|mention| mention.reading.ok()?.alternative)?;
    let edit = Edit { when: Some(When::Phrase(other.to_iso(context.zone))), ..Edit::default() };
    edit.apply(record, turn.calendar).ok()?
}

async fn commit(turn: &Turn, change: Change) -> Result<Option<Outgoing>, StoreError> {
    turn.write(vec![change], 0, Progress::Complete).await?;
    Ok(Some(receipts::for_turn(turn).await))
}

/// "Move it to tomorrow" would mean something else on another day.
fn is_fresh(turn: &Turn, earlier: &TurnRecord) -> bool {
    Calendar { now: earlier.at, ..turn.calendar }.today() == turn.calendar.today()
}

fn operation_of(turn: &Turn, earlier: &TurnRecord) -> Option<Operation> {
    let calendar = Calendar { now: earlier.at, ..turn.calendar };
    // 「好了」 means "done" only after a reminder, so the rules do not know it.
    match ReminderAnswer::parse(&earlier.text, calendar) {
        Some(ReminderAnswer { action: ReminderAction::Done, position: None, .. }) => {
            Some(Operation::Finish(Target::That))
        }
        _ => quick::parse(&earlier.text, calendar).map(|parsed| parsed.operation),
    }
}
