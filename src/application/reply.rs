//! Builds the reply from what a turn really did, whatever its exit, and keeps the user's words
//! when it did nothing.

use super::{
    consultation::Consultation,
    receipts,
    turn::{Refusal, Turn},
};
use crate::{
    domain::{
        command::keep_button,
        journal::{Change, JournalEntry, Progress},
        language::Language,
        outgoing::Outgoing,
        record::{Content, MAX_CONTENT_UNITS, Record, RecordError, RecordKind},
        text::one_line,
        turn::ExitReason,
        wording::say,
    },
    ports::StoreError,
};

const QUOTED_UNITS: usize = 60;

pub async fn after_model(turn: &Turn, consultation: &Consultation) -> Result<Outgoing, StoreError> {
    let Consultation { exit, words, notices, .. } = consultation;
    let language = turn.calendar.locale.language;
    let changes = turn.changes();
    let is_partial = matches!(exit, ExitReason::BudgetSummarized | ExitReason::BudgetExhausted);
    let warning = shortfall(turn, consultation);

    let mut lines = Vec::new();
    lines.extend(is_partial.then(|| say!(language, "reply.partial")));
    lines.extend(receipts::lines(turn, &changes).await);
    lines.extend(turn.log().refusals.iter().map(|refusal| not_saved(refusal, language)));
    lines.push(match exit {
        ExitReason::Truncated if !words.text.is_empty() => format!("{}…", words.text),
        _ => words.text.clone(),
    });
    let needs_keeping = trouble(*exit).filter(|_| changes.is_empty());
    match needs_keeping {
        Some(reason) => lines.push(keep_as_note(turn, reason).await?.text),
        None => lines.extend(warning.map(|key| say!(language, key))),
    }
    lines.extend(notices.iter().cloned());
    lines.retain(|line| !line.is_empty());

    let is_unsaved = is_partial || warning.is_some() || !turn.log().refusals.is_empty();
    let buttons = (is_unsaved && needs_keeping.is_none())
        .then(|| keep_button(&turn.origin.event_id, language));
    Ok(Outgoing { text: lines.join("\n"), buttons: buttons.into_iter().collect() })
}

/// The warning, as a key in `locales/`, for a turn that may have saved less than was asked.
fn shortfall(turn: &Turn, Consultation { exit, words, .. }: &Consultation) -> Option<&'static str> {
    if turn.changes().is_empty() {
        return (words.is_false || words.text.is_empty()).then_some("reply.nothing_saved");
    }
    let lacks_items = turn.lacks_items(None);
    let log = turn.log();
    // A model that has filed everything and then finds no words has not left anything undone.
    let has_run_dry = matches!(exit, ExitReason::EmptyResponse | ExitReason::RepeatedToolCalls);
    let is_finished = has_run_dry && !lacks_items && log.tools.len() <= log.changes.len();
    if trouble(*exit).is_some() && !is_finished {
        Some("reply.cut_short")
    } else {
        (lacks_items && log.refusals.is_empty()).then_some("reply.only_these")
    }
}

/// For an event that had already written when it was interrupted.
pub async fn from_journal(turn: &Turn, journal: &[JournalEntry]) -> Outgoing {
    let language = turn.calendar.locale.language;
    let mut lines = receipts::lines(turn, &turn.changes()).await;
    let mut buttons = Vec::new();
    match journal.last() {
        Some(JournalEntry { change: Change::KeptAsNote(_), .. }) => {
            lines.push(say!(
                language,
                "reply.kept_as_note",
                reason = say!(language, "reason.stopped")
            ));
        }
        Some(JournalEntry { progress: Progress::MoreToCome, .. }) => {
            lines.push(say!(language, "reply.cut_short"));
            buttons.push(keep_button(&turn.origin.event_id, language));
        }
        _ => {}
    }
    Outgoing { text: lines.join("\n"), buttons }
}

/// `reason` is a key in `locales/`.
pub async fn keep_as_note(turn: &Turn, reason: &str) -> Result<Outgoing, StoreError> {
    let language = turn.calendar.locale.language;
    let Ok(content) = Content::parse(&turn.text) else {
        return Ok(Outgoing::text(say!(language, "reply.too_long", limit = MAX_CONTENT_UNITS)));
    };
    let note = Record::new(RecordKind::Note, content, turn.calendar.now);
    let change = turn.write(Change::KeptAsNote(note), 0, Progress::Complete).await?;
    let receipt = receipts::describe(change.record(), turn.calendar);
    let why = say!(language, "reply.kept_as_note", reason = say!(language, reason));
    Ok(Outgoing::text(format!("{receipt}\n{why}")))
}

pub async fn parked(turn: &Turn) -> Outgoing {
    let language = turn.calendar.locale.language;
    let mut lines = receipts::lines(turn, &turn.changes()).await;
    lines.push(say!(language, "reply.parked", words = one_line(&turn.text, QUOTED_UNITS)));
    let buttons = (!turn.text.is_empty()).then(|| keep_button(&turn.origin.event_id, language));
    Outgoing { text: lines.join("\n"), buttons: buttons.into_iter().collect() }
}

/// Why the model left the message unfinished, as a key in `locales/`, if it did.
fn trouble(exit: ExitReason) -> Option<&'static str> {
    use ExitReason::*;
    match exit {
        Answered | EndedByTool | BudgetSummarized | QuickRule | Resumed => None,
        ProvidersFailed | EngineCrashed => Some("reason.unreachable"),
        Deadline => Some("reason.slow"),
        Refused => Some("reason.declined"),
        ContextOverflow => Some("reason.too_long"),
        Cancelled | Parked => Some("reason.stopped"),
        BudgetExhausted | Truncated | EmptyResponse | InvalidToolCalls | RepeatedToolCalls => {
            Some("reason.confused")
        }
    }
}

fn not_saved(refusal: &Refusal, language: Language) -> String {
    let reason = match refusal.cause {
        Some(RecordError::Time(_)) => "fault.time",
        Some(RecordError::Money(_)) => "fault.money",
        Some(RecordError::ContentTooLong | RecordError::TooManyTags | RecordError::TagTooLong) => {
            "fault.size"
        }
        _ => "fault.other",
    };
    let content = one_line(&refusal.content, QUOTED_UNITS);
    say!(language, "reply.not_saved", content = content, reason = say!(language, reason))
}
