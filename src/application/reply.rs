//! Builds the reply from what a turn really did, whatever its exit, and keeps the user's words
//! when it did nothing.

use super::{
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
    ports::{StoreError, llm::LlmOutcome},
};

const QUOTED_UNITS: usize = 60;

pub async fn after_model(turn: &Turn, outcome: &LlmOutcome) -> Result<Outgoing, StoreError> {
    let language = turn.calendar.locale.language;
    let (changes, words) = (turn.changes(), outcome.text.trim());
    let trouble = trouble(outcome.exit);
    let has_run_dry =
        matches!(outcome.exit, ExitReason::EmptyResponse | ExitReason::RepeatedToolCalls);
    let had_nothing_to_add =
        has_run_dry && !turn.lacks_items(None) && turn.log().tools.len() <= changes.len();
    let mut lines = Vec::new();

    if outcome.exit == ExitReason::BudgetSummarized {
        lines.push(say!(language, "reply.partial"));
    }
    lines.extend(receipts::lines(turn, &changes).await);
    let refusals: Vec<String> =
        turn.log().refusals.iter().map(|refusal| not_saved(refusal, language)).collect();
    let is_unsaved = !refusals.is_empty() || outcome.exit == ExitReason::BudgetSummarized;
    lines.extend(refusals);
    match trouble {
        Some(reason) if changes.is_empty() => {
            let cut_text = Some(words)
                .filter(|words| outcome.exit == ExitReason::Truncated && !words.is_empty());
            let kept = keep_as_note(turn, reason).await?.text;
            let lines: Vec<String> =
                cut_text.map(|text| format!("{text}…")).into_iter().chain([kept]).collect();
            return Ok(Outgoing::text(lines.join("\n")));
        }
        Some(_) if had_nothing_to_add => {}
        Some(_) => lines.push(say!(language, "reply.cut_short")),
        None if outcome.exit == ExitReason::EndedByTool => {}
        None => lines.push(words.to_owned()),
    }
    let buttons = (is_unsaved || (trouble.is_some() && !had_nothing_to_add))
        .then(|| keep_button(&turn.origin.event_id, language));
    Ok(Outgoing { text: lines.join("\n"), buttons: buttons.into_iter().collect() })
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
        ProvidersFailed => Some("reason.unreachable"),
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
