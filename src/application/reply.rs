//! Builds the reply from what a turn really did, whatever its exit, and keeps the user's words
//! when it did nothing.

use super::{
    consultation::Consultation,
    receipts,
    rules::{self, Outcome},
    turn::{Refusal, Turn},
};
use crate::{
    domain::{
        command::keep_button,
        journal::{Change, JournalEntry, Progress},
        outgoing::Outgoing,
        quick::{self, Certainty, Operation},
        record::{Content, MAX_CONTENT_UNITS, Record, RecordError, RecordKind},
        text::one_line,
        time::{Moment, phrase::Unread},
        turn::ExitReason,
        wording::{Calendar, say},
    },
    ports::StoreError,
};

const QUOTED_UNITS: usize = 60;

pub async fn after_model(turn: &Turn, consultation: &Consultation) -> Result<Outgoing, StoreError> {
    let Consultation { exit, words, notices, .. } = consultation;
    let language = turn.calendar.locale.language;
    let has_written = !turn.changes().is_empty();
    let is_partial = matches!(exit, ExitReason::BudgetSummarized | ExitReason::BudgetExhausted);
    let mut reply =
        Outgoing::text(if is_partial { say!(language, "reply.partial") } else { String::new() });
    let said = match exit {
        ExitReason::Truncated if !words.text.is_empty() => format!("{}…", words.text),
        // We ask for "OK" when nothing is left to do, and the receipt says it better.
        _ if has_written && words.text.trim_end_matches(['.', '。']).eq_ignore_ascii_case("ok") => {
            String::new()
        }
        _ => words.text.clone(),
    };

    let direct = turn.log().extras.for_user.clone();
    if let Some(reason) = trouble(*exit).filter(|_| !has_written && direct.text.is_empty()) {
        reply.add_line(&said);
        turn.log().refusals.clear();
        // A rule must not do what a model declined or was stopped from doing, nor answer twice.
        let is_final =
            matches!(exit, ExitReason::Refused | ExitReason::Cancelled) || !reply.text.is_empty();
        reply.append(if is_final {
            keep_as_note(turn, reason).await?
        } else {
            without_model(turn, reason).await?
        });
    } else {
        reply.append(receipts_and_refusals(turn).await);
        turn.log().totals.iter().for_each(|total| reply.add_line(&total.text));
        reply.add_line(&said);
        let has_acted = !direct.text.is_empty();
        reply.append(direct);
        let warning = shortfall(turn, consultation)
            .or(reply.text.is_empty().then_some("reply.nothing_saved"));
        reply.add_line(&warning.map(|key| say!(language, key)).unwrap_or_default());
        // A model may simply chat about something that looks meant for keeping.
        if is_partial
            || (turn.is_passed_over() && !has_acted)
            || warning.is_some()
            || !turn.log().refusals.is_empty()
        {
            reply.buttons.push(keep_button(&turn.origin.event_id, language));
        }
    }
    notices.iter().for_each(|notice| reply.add_line(notice));
    Ok(reply)
}

/// For a message that the model should have had: the rules' guess, or else a note. `reason` is a
/// key in `languages/`.
pub async fn without_model(turn: &Turn, reason: &str) -> Result<Outgoing, StoreError> {
    let language = turn.calendar.locale.language;
    let guess = quick::parse(&turn.text, turn.calendar).filter(|parsed| {
        parsed.operation != Operation::SmallTalk || parsed.certainty == Certainty::Sure
    });
    if let Some(guess) = guess
        && let Outcome::Replied(mut reply) = rules::run(turn, guess.operation).await?
        && (turn.log().refusals.is_empty() || !turn.changes().is_empty())
    {
        reply.add_line(&say!(language, "reply.by_rule", reason = say!(language, reason)));
        if turn.changes().is_empty() {
            reply.buttons.push(keep_button(&turn.origin.event_id, language));
        }
        return Ok(reply);
    }
    keep_as_note(turn, reason).await
}

pub async fn receipts_and_refusals(turn: &Turn) -> Outgoing {
    let mut reply = receipts::for_turn(turn).await;
    turn.log()
        .refusals
        .iter()
        .for_each(|refusal| reply.add_line(&not_saved(refusal, turn.calendar)));
    reply
}

/// The warning, as a key in `languages/`, for a turn that may have saved less than was asked.
fn shortfall(turn: &Turn, Consultation { exit, words, .. }: &Consultation) -> Option<&'static str> {
    if turn.changes().is_empty() {
        return (words.is_false || trouble(*exit).is_some()).then_some("reply.nothing_saved");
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
    let mut reply = receipts::for_turn(turn).await;
    match journal.last() {
        Some(JournalEntry { change: Change::KeptAsNote(_), .. }) => {
            reply.add_line(&say!(
                language,
                "reply.kept_as_note",
                reason = say!(language, "reason.stopped")
            ));
        }
        Some(JournalEntry { progress: Progress::MoreToCome, .. }) => {
            reply.add_line(&say!(language, "reply.cut_short"));
            reply.buttons.push(keep_button(&turn.origin.event_id, language));
        }
        _ => {}
    }
    reply
}

/// `reason` is a key in `languages/`.
pub async fn keep_as_note(turn: &Turn, reason: &str) -> Result<Outgoing, StoreError> {
    let language = turn.calendar.locale.language;
    let Ok(content) = Content::parse(&turn.text) else {
        return Ok(Outgoing::text(say!(language, "reply.too_long", limit = MAX_CONTENT_UNITS)));
    };
    let note = Record::new(RecordKind::Note, content, turn.calendar.now);
    turn.write(vec![Change::KeptAsNote(note)], 0, Progress::Complete).await?;
    let mut reply = receipts::for_turn(turn).await;
    reply.add_line(&say!(language, "reply.kept_as_note", reason = say!(language, reason)));
    Ok(reply)
}

/// For what is a note by its nature.
pub async fn note(turn: &Turn, words: &str) -> Result<Outgoing, StoreError> {
    let Ok(content) = Content::parse(words) else {
        let language = turn.calendar.locale.language;
        return Ok(Outgoing::text(say!(language, "reply.too_long", limit = MAX_CONTENT_UNITS)));
    };
    let note = Record::new(RecordKind::Note, content, turn.calendar.now);
    turn.write(vec![Change::Created(note)], 0, Progress::Complete).await?;
    Ok(receipts::for_turn(turn).await)
}

pub async fn parked(turn: &Turn) -> Outgoing {
    let language = turn.calendar.locale.language;
    let mut reply = receipts::for_turn(turn).await;
    let words = Some(one_line(&turn.text, QUOTED_UNITS)).filter(|words| !words.is_empty());
    let words = words.unwrap_or_else(|| turn.calendar.moment(Moment::Instant(turn.calendar.now)));
    reply.add_line(&say!(language, "reply.parked", words = words));
    reply
        .buttons
        .extend((!turn.text.is_empty()).then(|| keep_button(&turn.origin.event_id, language)));
    reply
}

/// Why the model left the message unfinished, as a key in `languages/`, if it did.
pub fn trouble(exit: ExitReason) -> Option<&'static str> {
    use ExitReason::*;
    match exit {
        Answered | EndedByTool | BudgetSummarized | QuickRule | Resumed | Reminder | Brief => None,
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

fn not_saved(refusal: &Refusal, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let reason = match &refusal.cause {
        Some(RecordError::InThePast { moment, .. }) => {
            say!(language, "fault.past", time = calendar.moment(*moment))
        }
        Some(RecordError::Phrase { cause: Unread::Impossible, .. }) => {
            say!(language, "fault.no_such_time")
        }
        Some(RecordError::Time(_) | RecordError::Phrase { .. }) => say!(language, "fault.time"),
        Some(RecordError::Money(_)) => say!(language, "fault.money"),
        Some(RecordError::ContentTooLong | RecordError::TooManyTags | RecordError::TagTooLong) => {
            say!(language, "fault.size")
        }
        _ => say!(language, "fault.other"),
    };
    say!(
        language,
        "reply.not_saved",
        content = one_line(&refusal.content, QUOTED_UNITS),
        reason = reason
    )
}
