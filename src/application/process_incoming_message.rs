//! The use case: one message in, one reply out.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{commands, consultation::Consultant, reply, turn::Turn};
use crate::{
    domain::{
        command::Command,
        event::Body,
        journal::{JournalEntry, Origin},
        notebook::{LocaleDefaults, NotebookId, Preferences},
        outgoing::Outgoing,
        text::without_nul,
        turn::{ExitReason, TurnRecord, Usage},
        wording::{Calendar, say},
    },
    ports::{StoreError, history::HistoryPort, memory::MemoryPort},
};

const RECENT_TURNS: u32 = 12;

/// Knows neither which engine and store it has, nor who is calling. The caller stores the turn
/// and delivers the reply.
pub struct ProcessIncomingMessageUseCase {
    pub memory: Arc<dyn MemoryPort>,
    pub history: Arc<dyn HistoryPort>,
    /// `None` when no model is set.
    pub consultant: Option<Consultant>,
    pub locale: LocaleDefaults,
}

#[derive(Debug, Clone)]
pub struct IncomingMessage {
    pub notebook: NotebookId,
    pub origin: Origin,
    pub sent_at: DateTime<Utc>,
    pub body: Body,
    /// Ends the model's work early. The message is still answered.
    pub cancel: CancellationToken,
}

#[derive(Debug, Clone)]
pub struct Answer {
    pub reply: Outgoing,
    pub turn: TurnRecord,
}

type Ending = (Outgoing, ExitReason, Usage);

impl ProcessIncomingMessageUseCase {
    /// Safe to call again for the same event, after an error or a crash: one that has already
    /// written is answered from the journal, and never shown to the model again.
    pub async fn process(&self, message: &IncomingMessage) -> Result<Answer, StoreError> {
        let started = Instant::now();
        let (chosen, recent, journal) = tokio::try_join!(
            self.memory.preferences(&message.notebook),
            self.history.recent(&message.notebook, RECENT_TURNS),
            self.memory.journal(&message.notebook, &message.origin.event_id),
        )?;
        let turn = self.open_turn(message, chosen, recent, &journal);
        let mut ending = if !journal.is_empty() {
            (reply::from_journal(&turn, &journal).await, ExitReason::Resumed, Usage::default())
        } else if let Some(reply) = self.answer_by_rule(&turn, &message.body).await? {
            (reply, ExitReason::QuickRule, Usage::default())
        } else {
            self.ask_model(&turn, message.cancel.clone()).await?
        };
        if !self.locale.knows_zone(chosen) {
            commands::add_zone_question(&turn, &message.body, &mut ending.0);
        }
        Ok(close_turn(&turn, ending, started))
    }

    /// The answer to an event that keeps failing. It does without whatever it cannot read.
    pub async fn give_up(&self, message: &IncomingMessage) -> Answer {
        let started = Instant::now();
        let chosen = self.memory.preferences(&message.notebook).await.unwrap_or_default();
        let recent = self.history.recent(&message.notebook, 1).await.unwrap_or_default();
        let journal = self.memory.journal(&message.notebook, &message.origin.event_id).await;
        let turn = self.open_turn(message, chosen, recent, &journal.unwrap_or_default());
        close_turn(
            &turn,
            (reply::parked(&turn).await, ExitReason::Parked, Usage::default()),
            started,
        )
    }

    fn open_turn(
        &self,
        message: &IncomingMessage,
        chosen: Preferences,
        recent: Vec<TurnRecord>,
        journal: &[JournalEntry],
    ) -> Arc<Turn> {
        let text = without_nul(message.body.words()).trim().to_owned();
        let last_language =
            recent.iter().rev().find(|turn| !turn.text.is_empty()).map(|turn| turn.language);
        let turn = Turn {
            memory: self.memory.clone(),
            notebook: message.notebook.clone(),
            origin: message.origin.clone(),
            calendar: Calendar {
                locale: self.locale.resolve(chosen, &text, last_language),
                now: message.sent_at,
            },
            text,
            recent,
            log: Default::default(),
        };
        turn.log().changes.extend(journal.iter().map(|entry| (0, entry.change.clone())));
        Arc::new(turn)
    }

    async fn answer_by_rule(
        &self,
        turn: &Turn,
        body: &Body,
    ) -> Result<Option<Outgoing>, StoreError> {
        let language = turn.calendar.locale.language;
        let greeting = |opening| commands::greeting(turn, opening);
        Ok(Some(match body {
            Body::Paired => greeting(Some(say!(language, "access.paired"))),
            Body::Followed => greeting(None),
            Body::Unsupported => Outgoing::text(say!(language, "reply.unsupported")),
            Body::Button { data } => match Command::from_button(data) {
                Some(command) => commands::run(turn, command).await?,
                None => Outgoing::text(say!(language, "reply.stale_button")),
            },
            Body::Text { .. } if turn.text.is_empty() => greeting(None),
            Body::Text { .. } => match commands::typed(turn) {
                Some(command) => commands::run(turn, command).await?,
                None => return Ok(None),
            },
        }))
    }

    async fn ask_model(
        &self,
        turn: &Arc<Turn>,
        cancel: CancellationToken,
    ) -> Result<Ending, StoreError> {
        let without_model = async |reason| {
            Ok((reply::keep_as_note(turn, reason).await?, ExitReason::QuickRule, Usage::default()))
        };
        let Some(consultant) = &self.consultant else {
            return without_model("reason.no_model").await;
        };
        if let Some(reason) = consultant.objection(turn).await? {
            return without_model(reason).await;
        }
        let consultation = consultant.consult(turn, cancel).await?;
        Ok((reply::after_model(turn, &consultation).await?, consultation.exit, consultation.usage))
    }
}

fn close_turn(turn: &Turn, (reply, exit, usage): Ending, started: Instant) -> Answer {
    let records = turn.changes().iter().map(|change| change.record().id.clone()).collect();
    let turn = TurnRecord {
        event_id: turn.origin.event_id.clone(),
        at: turn.calendar.now,
        text: turn.text.clone(),
        reply: reply.text.clone(),
        language: turn.calendar.locale.language,
        exit,
        usage,
        duration: started.elapsed(),
        tools: turn.log().tools.clone(),
        records,
    };
    tracing::info!(
        exit = exit.as_str(),
        rounds = usage.rounds,
        retries = usage.retries,
        input_tokens = usage.tokens.input,
        cached_tokens = usage.tokens.cached,
        output_tokens = usage.tokens.output,
        records = turn.records.len(),
        milliseconds = turn.duration.as_millis(),
        "turn ended"
    );
    Answer { reply, turn }
}
