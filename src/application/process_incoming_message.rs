//! The use case: one message in, one reply out.

use std::sync::Arc;

use tokio::time::Instant;

use super::{
    files::{Attachments, Files},
    message::IncomingMessage,
    model::{Consultation, Extras, Model, RecordTool, Review, Session, Tool, ending},
    operations::{Executor, Notebooks},
    present::{self, Remark, Report, Trouble},
    route::{self, Route},
    turn::Turn,
};
use crate::{
    application::operations::{Outcome, Refusal},
    domain::{
        chat::event::{Body, EventId},
        record::{
            journal::{Change, Progress},
            operation::Operation,
        },
    },
    domain::{
        chat::{outgoing::Outgoing, turn::TurnRecord},
        record::journal::JournalEntry,
    },
    ports::{StoreError, clock::ClockPort},
};

/// Knows neither which engine and store it has, nor who is calling. The caller stores the turn
/// and delivers the reply.
pub struct ProcessIncomingMessageUseCase {
    pub notebooks: Notebooks,
    pub files: Files,
    /// `None` when no model is set.
    pub model: Option<Model>,
    /// Whether phrases that the rules are sure of skip the model.
    pub trusts_quick_rules: bool,
    pub extras: Arc<Extras>,
    pub clock: Arc<dyn ClockPort>,
}

#[derive(Debug, Clone)]
pub struct Answer {
    pub reply: Outgoing,
    pub turn: TurnRecord,
}

impl ProcessIncomingMessageUseCase {
    /// Safe to call again for the same event, after an error or a crash: one that has already
    /// written is answered from the journal, and never shown to the model again.
    pub async fn process(&self, message: &IncomingMessage) -> Result<Answer, StoreError> {
        let started = Instant::now();
        let before = self.notebooks.recall(message).await?;
        let language =
            self.notebooks.calendar_for(message, message.words(), &before).locale.language;
        let attachments = self.files.take_in(message, language).await?;
        let (turn, mut executor) = Turn::open(message, attachments, &before, &self.notebooks);

        executor.book_due().await?;
        let mut report = match self.resume(&turn, &before.journal).await? {
            Some(resumed) => resumed,
            None => match before.replaced.clone() {
                Some(replaced) => self.answer_instead(replaced, &turn, &mut executor).await?,
                None => self.answer(&turn, &mut executor).await?,
            },
        };
        report.admit_gaps(&executor).await?;
        if let Attachments::Kept(_) = turn.attachments {
            self.files.attach(message, report.changes()).await?;
        }
        Ok(self.close(&turn, &executor, report, started).await)
    }

    async fn answer(&self, turn: &Turn<'_>, executor: &mut Executor) -> Result<Report, StoreError> {
        match route::of(turn) {
            Route::Say(part) => Ok(Report::of(part)),
            Route::Execute(operation) => Report::of_executing(operation, executor).await,
            Route::Decide(decision, event) => self.extras.decide(decision, &event, executor).await,
            Route::Document => ending::keep_as_note(turn, Trouble::TooLong, executor).await,
            Route::Words => self.answer_words(turn, executor).await,
            Route::Files => {
                let is_readable = !turn.shown_files().is_empty();
                let consulted =
                    if is_readable { Some(self.consult(turn, executor).await?) } else { None };
                ending::of_files(turn, consulted, executor).await
            }
            Route::Table => ending::of_table(turn, executor).await,
            Route::Scheduled => Ok(ending::of_scheduled(turn, self.consult(turn, executor).await?)),
        }
    }

    /// An edited message takes back what it had done, and is answered anew.
    async fn answer_instead(
        &self,
        replaced: EventId,
        turn: &Turn<'_>,
        executor: &mut Executor,
    ) -> Result<Report, StoreError> {
        match executor.execute(Operation::Undo(Some(replaced)), Progress::MoreToCome).await? {
            undone @ Outcome::Changed(_) => {
                let mut report = self.answer(turn, executor).await?;
                report.open_with(undone);
                Ok(report)
            }
            // The old record stays, so the new words would double it.
            kept @ Outcome::Refused(Refusal::ChangedSince) => Ok(Report::of(kept)),
            _ => self.answer(turn, executor).await,
        }
    }

    /// The rules answer what they are sure of, and everything when no model is set.
    async fn answer_words(
        &self,
        turn: &Turn<'_>,
        executor: &mut Executor,
    ) -> Result<Report, StoreError> {
        let may_skip_model = self.trusts_quick_rules && !self.extras.may_be_wanted(turn);
        match (turn.intent(executor).await?, &self.model) {
            (None, None) => return Report::of_executing(turn.reading.unread(), executor).await,
            (Some(intent), None) => return Report::of_executing(intent.operation, executor).await,
            (Some(intent), Some(_)) if may_skip_model && intent.is_sure() => {
                let report =
                    Report::of_executing(intent.operation.first_choice(), executor).await?;
                if !report.is_stuck() {
                    return Ok(report);
                }
            }
            _ => {}
        }
        let consulted = self.consult(turn, executor).await?;
        ending::of_words(turn, consulted, executor).await
    }

    /// The inner error says why no model could be asked.
    async fn consult(
        &self,
        turn: &Turn<'_>,
        executor: &mut Executor,
    ) -> Result<Result<Consultation, Trouble>, StoreError> {
        use RecordTool::*;
        let Some(model) = &self.model else { return Ok(Err(Trouble::NoModel)) };
        if model.is_over_daily_cap(turn.calendar, Default::default()).await? {
            return Ok(Err(Trouble::DailyCap));
        }
        turn.message.slow.notify_one();
        // Always the same tools in the same order, so that providers can cache them.
        let own = [CreateRecord, QueryRecords, UpdateRecord, DeleteRecord, Undo, SetPreference];
        let offered = own.map(Tool::Record).into_iter().chain(self.extras.tools(turn).await);
        let mut session =
            Session::open(model, &self.extras, turn, executor, offered.collect()).await?;
        let (tools, mut calls) = session.connect();
        let mut prompt = session.prompt();
        loop {
            let answer = session.serve(&mut calls, model.llm.llm(prompt, &tools)).await?;
            match session.review(answer).await? {
                Review::SendBack(with_reason) => prompt = with_reason,
                Review::Accept(answer) => return session.finish(answer).await.map(Ok),
            }
        }
    }

    /// The report of an event that had already written or acted when it was interrupted.
    async fn resume(
        &self,
        turn: &Turn<'_>,
        journal: &[JournalEntry],
    ) -> Result<Option<Report>, StoreError> {
        let has_acted = self.extras.has_acted(&turn.message.origin.event_id).await?;
        // An edit that has only taken its old version back has yet to be answered.
        let has_only_undone = matches!(turn.message.body, Body::Edited { .. })
            && journal.iter().all(|entry| matches!(entry.change, Change::Undone(_)));
        let mut report = Report::of_journal(journal);
        if has_acted {
            report.push(Remark::Interrupted);
        }
        Ok((has_acted || !(journal.is_empty() || has_only_undone)).then_some(report))
    }

    /// The answer to an event that keeps failing. It does without whatever it cannot read.
    pub async fn give_up(&self, message: &IncomingMessage) -> Answer {
        let started = Instant::now();
        let before = self.notebooks.recall_what_is_readable(message).await;
        let (turn, executor) = Turn::open(message, Attachments::None, &before, &self.notebooks);
        let report = Report::of_parked(&before.journal, turn.text());
        if !message.files.media.is_empty() {
            self.files.attach(message, report.changes()).await.ok();
        }
        self.close(&turn, &executor, report, started).await
    }

    async fn close(
        &self,
        turn: &Turn<'_>,
        executor: &Executor,
        report: Report,
        started: Instant,
    ) -> Answer {
        let report = turn.frame(report, executor.calendar());
        let facts = executor.receipt_facts(report.changes()).await;
        let reply =
            present::reply(&report, &facts, &turn.message.origin.event_id, executor.calendar());
        let turn = turn.record(report, &reply, started.elapsed(), self.clock.now());
        tracing::info!(
            exit = turn.exit.as_str(),
            rounds = turn.usage.rounds,
            retries = turn.usage.retries,
            input_tokens = turn.usage.tokens.input,
            cached_tokens = turn.usage.tokens.cached,
            output_tokens = turn.usage.tokens.output,
            records = turn.records.len(),
            milliseconds = turn.duration.as_millis(),
            "turn ended"
        );
        Answer { reply, turn }
    }
}
