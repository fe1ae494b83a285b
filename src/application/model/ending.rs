//! Reports what a model's turn really did, whatever its exit, and keeps the user's words when it
//! did nothing.

use super::{guards::items, review::Consultation, trail::Deed};
use crate::{
    application::{
        files::Attachments,
        operations::{Answer, Changed, Executor, Outcome, Refusal},
        present::{Part, Remark, Report, Trouble},
        turn::Turn,
    },
    domain::{
        chat::turn::ExitReason,
        record::{
            RecordKind,
            operation::{Draft, Operation},
        },
    },
    ports::StoreError,
};

/// For a message in words. The error says why no model could be asked.
pub async fn of_words(
    turn: &Turn<'_>,
    consulted: Result<Consultation, Trouble>,
    executor: &mut Executor,
) -> Result<Report, StoreError> {
    let consultation = match consulted {
        Ok(consultation) => consultation,
        Err(trouble) => return by_rules(turn, trouble, executor).await,
    };
    let Some(trouble) = Trouble::of(consultation.exit).filter(|_| !consultation.trail.has_acted())
    else {
        return Ok(of_finished(turn, consultation));
    };
    let mut report = opening(&consultation);
    report.parts.extend(words(turn, &consultation));
    // A rule must not do what a model declined or was stopped from doing, nor answer twice.
    let is_final =
        matches!(trouble, Trouble::Declined | Trouble::Stopped) || !report.parts.is_empty();
    report.append(match is_final {
        true => give_up(turn, trouble, executor).await?,
        false => by_rules(turn, trouble, executor).await?,
    });
    report.parts.extend(consultation.closing.into_iter().map(Part::Remark));
    Ok(report)
}

/// For files that are safely stored. Unless a model has made records of them, they become a note.
pub async fn of_files(
    turn: &Turn<'_>,
    consulted: Option<Result<Consultation, Trouble>>,
    executor: &mut Executor,
) -> Result<Report, StoreError> {
    let mut report = match consulted {
        None => Report::default(),
        Some(Err(trouble)) => Report::of(Remark::FileUnseen(trouble)),
        Some(Ok(consultation)) if !consultation.trail.changes().is_empty() => {
            of_finished(turn, consultation)
        }
        Some(Ok(consultation)) => {
            let mut report = opening(&consultation);
            report.push(Outcome::Changed(changed(turn, &consultation)));
            report.parts.extend(words(turn, &consultation));
            let unseen = Trouble::of(consultation.exit).map(Remark::FileUnseen);
            let remarks =
                unseen.into_iter().chain(consultation.trail.remarks()).chain(consultation.closing);
            report.parts.extend(remarks.map(Part::Remark));
            report
        }
    };
    let Attachments::Kept(kept) = &turn.attachments else { return Ok(report) };
    let content = format!("{} {}", kept.labels.join(", "), turn.text());
    if report.changes().all(|change| change.records().1.is_none()) && !content.trim().is_empty() {
        let note = Operation::Add(vec![Draft::new(RecordKind::Note, content)]);
        report.parts.splice(..0, Report::of_executing(note, executor).await?.parts);
    }
    Ok(report)
}

/// For a table or a calendar. One that cannot be read is kept like any other file.
pub async fn of_table(turn: &Turn<'_>, executor: &mut Executor) -> Result<Report, StoreError> {
    let mut report = Report::of_executing(Operation::PreviewFile, executor).await?;
    if report.outcomes().any(|it| matches!(it, Outcome::Refused(_))) {
        report.append(of_files(turn, None, executor).await?);
    }
    Ok(report)
}

/// For a prompt that has come due.
pub fn of_scheduled(turn: &Turn<'_>, consulted: Result<Consultation, Trouble>) -> Report {
    let (mut report, trouble) = match consulted {
        Err(Trouble::NoModel) => (Report::default(), Some(Trouble::Unreachable)),
        Err(trouble) => (Report::default(), Some(trouble)),
        Ok(consultation) => {
            let mut report = opening(&consultation);
            report.parts.extend(words(turn, &consultation));
            report.parts.extend(consultation.closing.into_iter().map(Part::Remark));
            let silence = consultation.words.is_empty().then_some(Trouble::Confused);
            (report, Trouble::of(consultation.exit).or(silence))
        }
    };
    report.open_with(Remark::Scheduled(turn.text().to_owned()));
    report.parts.extend(trouble.map(Remark::ScheduledFailed).map(Part::Remark));
    report
}

pub async fn keep_as_note(
    turn: &Turn<'_>,
    trouble: Trouble,
    executor: &mut Executor,
) -> Result<Report, StoreError> {
    let mut report =
        Report::of_executing(Operation::KeepWords(turn.text().to_owned()), executor).await?;
    if report.changes().len() > 0 {
        report.push(Remark::KeptAsNote(trouble));
    }
    Ok(report)
}

/// For a message that the model should have had: the rules' guess, or else a note.
async fn by_rules(
    turn: &Turn<'_>,
    trouble: Trouble,
    executor: &mut Executor,
) -> Result<Report, StoreError> {
    let guess = turn.intent(executor).await?.and_then(|intent| match intent.only_keeps_words() {
        true => intent.operation.first_tries(),
        false => Some(intent.operation),
    });
    if let Some(guess) = guess {
        let mut report = Report::of_executing(guess, executor).await?;
        let has_written = report.changes().len() > 0;
        let is_rejected = |outcome: &Outcome| match outcome {
            Outcome::Changed(changed) => !changed.rejected.is_empty(),
            other => matches!(other, Outcome::Refused(Refusal::TooLong)),
        };
        let has_failed = report.is_stuck() || report.outcomes().any(is_rejected);
        if has_written || turn.reading.is_question() || !has_failed {
            report.push(Remark::WentByRules(trouble));
            report.offers_keep |= !has_written;
            return Ok(report);
        }
    }
    give_up(turn, trouble, executor).await
}

/// The words are kept, unless they are a question, which is never filed.
async fn give_up(
    turn: &Turn<'_>,
    trouble: Trouble,
    executor: &mut Executor,
) -> Result<Report, StoreError> {
    match turn.reading.is_question() {
        true => Ok(Report { offers_keep: true, ..Report::of(Remark::Unanswered(trouble)) }),
        false => keep_as_note(turn, trouble, executor).await,
    }
}

/// The receipts first, then the model's words, then any warning.
fn of_finished(turn: &Turn<'_>, consultation: Consultation) -> Report {
    let (mut report, changed) = (opening(&consultation), changed(turn, &consultation));
    let (words, has_acted) = (words(turn, &consultation), consultation.trail.has_acted());
    let is_silent =
        !has_acted && words.is_empty() && changed.rejected.is_empty() && report.parts.is_empty();
    let warning =
        shortfall(turn, &consultation, &changed).or(is_silent.then_some(Remark::NothingSaved));
    // A model may simply chat about something that looks meant for keeping.
    let is_passed_over = !has_acted && turn.reading.cues().looks_new && !turn.wants_draft();
    report.offers_keep = is_partial(consultation.exit)
        || is_passed_over
        || warning.is_some()
        || !changed.rejected.is_empty();
    report.push(Outcome::Changed(changed));
    report.parts.extend(words);
    let remarks =
        consultation.trail.remarks().into_iter().chain(warning).chain(consultation.closing);
    report.parts.extend(remarks.map(Part::Remark));
    report
}

/// The warning for a turn that may have saved less than was asked.
fn shortfall(turn: &Turn<'_>, consultation: &Consultation, changed: &Changed) -> Option<Remark> {
    let Consultation { exit, trail, .. } = consultation;
    let has_failed = Trouble::of(*exit).is_some();
    if changed.changes.is_empty() {
        return (consultation.has_claimed_falsely || has_failed).then_some(Remark::NothingSaved);
    }
    // A model that has filed everything and then finds no words has not left anything undone.
    let has_run_dry = matches!(exit, ExitReason::EmptyResponse | ExitReason::RepeatedToolCalls);
    let is_finished = has_run_dry
        && !items::may_be_missing(turn, trail, None)
        && trail.tools().len() <= changed.changes.len();
    if has_failed && !is_finished {
        Some(Remark::CutShort)
    } else {
        ((items::are_missing(turn, trail) || consultation.has_overclaimed)
            && changed.rejected.is_empty())
        .then_some(Remark::OnlyTheseSaved)
    }
}

/// The model's words. Code's totals stand in where an amount is owed and the model gave none.
fn words(turn: &Turn<'_>, consultation: &Consultation) -> Vec<Part> {
    let Consultation { words, figures, trail, .. } = consultation;
    let owes_total =
        figures.has_withheld || (turn.reading.cues().asks_for_total && !figures.states_amount);
    let totals = trail.totals().into_iter().filter(|_| owes_total);
    let mut parts: Vec<Part> = totals
        .map(|findings| Outcome::Answered(Box::new(Answer::of_total(findings))).into())
        .collect();
    // If the guard has removed the whole answer, say that there was nothing to add up.
    if parts.is_empty() && words.is_empty() && figures.has_withheld {
        let empty = trail.look_ups().pop().filter(|(_, it)| it.found.count == 0);
        parts.extend(empty.map(|(_, it)| Outcome::Answered(Box::new(Answer::of_total(it))).into()));
    }
    parts.extend((!words.is_empty()).then(|| Part::Words(words.clone())));
    if figures.has_withheld {
        parts.push(Remark::FigureWithheld.into());
    }
    if !figures.not_on_record.is_empty() {
        parts.push(Remark::FiguresNotOnRecord(figures.not_on_record.clone()).into());
    }
    parts
}

fn opening(Consultation { exit, usage, trail, .. }: &Consultation) -> Report {
    let last_look_up = trail.look_ups().pop();
    let mut drew_on: Vec<_> = last_look_up
        .iter()
        .flat_map(|(_, it)| it.records())
        .map(|record| record.id.clone())
        .collect();
    drew_on.dedup();
    let parts = is_partial(*exit).then(|| Remark::Partial.into()).into_iter().collect();
    Report {
        parts,
        exit: *exit,
        usage: *usage,
        tools: trail.tools(),
        drew_on,
        has_read_calendars: trail.deeds().any(|it| matches!(it, Deed::ReadCalendars)),
        ..Report::default()
    }
}

fn changed(turn: &Turn<'_>, consultation: &Consultation) -> Changed {
    consultation.trail.changed(items::seeming(turn) == 1)
}

fn is_partial(exit: ExitReason) -> bool {
    matches!(exit, ExitReason::BudgetSummarized | ExitReason::BudgetExhausted)
}
