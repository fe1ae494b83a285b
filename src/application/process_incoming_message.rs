//! The use case: one message in, one reply out.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use tokio::{sync::Notify, time::Instant};
use tokio_util::sync::CancellationToken;

use super::{
    calendar::OwnerCalendar,
    consultation::Consultant,
    extras::Extras,
    files::{self, Files, Taken},
    greetings, reply,
    turn::{Quote, Turn},
};
use crate::{
    domain::{
        event::Body,
        feed::without_tokens,
        journal::{Change, JournalEntry, Origin},
        media::Batch,
        notebook::{LocaleDefaults, NotebookId, Preferences},
        outgoing::Outgoing,
        text::without_nul,
        turn::{ExitReason, TurnRecord, Usage},
        wording::{Calendar, say},
    },
    ports::{
        StoreError, channel::ChannelPort, clock::ClockPort, history::HistoryPort,
        memory::MemoryPort, quotes::QuotePort, reminders::ReminderPort,
    },
};

const RECENT_TURNS: u32 = 20;

/// Knows neither which engine and store it has, nor who is calling. The caller stores the turn
/// and delivers the reply.
pub struct ProcessIncomingMessageUseCase {
    pub memory: Arc<dyn MemoryPort>,
    pub history: Arc<dyn HistoryPort>,
    pub quotes: Arc<dyn QuotePort>,
    pub reminders: Arc<dyn ReminderPort>,
    pub calendar: Arc<OwnerCalendar>,
    pub clock: Arc<dyn ClockPort>,
    /// Whether phrases that the rules are sure of skip the model.
    pub trusts_quick_rules: bool,
    /// `None` when no model is set.
    pub consultant: Option<Consultant>,
    pub files: Files,
    pub extras: Arc<Extras>,
    pub locale: LocaleDefaults,
}

#[derive(Clone)]
pub struct IncomingMessage {
    pub notebook: NotebookId,
    pub origin: Origin,
    /// By our own clock.
    pub received_at: DateTime<Utc>,
    pub body: Body,
    /// In a group, what the sender is called.
    pub speaker: Option<String>,
    pub files: Batch,
    /// Where those are to be had.
    pub channel: Option<Arc<dyn ChannelPort>>,
    /// Ends the model's work early. The message is still answered.
    pub cancel: CancellationToken,
    /// Notified when a model is about to be asked, and so the answer will take a while.
    pub slow: Arc<Notify>,
}

impl IncomingMessage {
    pub fn new(
        notebook: NotebookId,
        origin: Origin,
        received_at: DateTime<Utc>,
        body: Body,
    ) -> Self {
        Self {
            notebook,
            origin,
            received_at,
            body,
            speaker: None,
            files: Batch::default(),
            channel: None,
            cancel: CancellationToken::new(),
            slow: Arc::default(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Answer {
    pub reply: Outgoing,
    pub turn: TurnRecord,
}

pub(super) type Ending = (Outgoing, ExitReason, Usage);

impl ProcessIncomingMessageUseCase {
    /// Safe to call again for the same event, after an error or a crash: one that has already
    /// written is answered from the journal, and never shown to the model again.
    pub async fn process(&self, message: &IncomingMessage) -> Result<Answer, StoreError> {
        let started = Instant::now();
        let (chosen, recent, journal, quote) = tokio::try_join!(
            self.memory.preferences(&message.notebook),
            self.history.recent(&message.notebook, RECENT_TURNS),
            self.memory.journal(&message.notebook, &message.origin.event_id),
            self.quote(message),
        )?;
        let open = |message: &IncomingMessage| Turn {
            quote: quote.clone(),
            ..self.open_turn(message, chosen, recent.clone(), &journal)
        };
        let mut turn = Arc::new(open(message));
        let (mut spoken, mut kept) = (None, None);
        if !message.files.media.is_empty() {
            match self.files.take_in(&turn, message).await? {
                Taken::Speech(words) => {
                    let typed = IncomingMessage { body: Body::text(words), ..message.clone() };
                    turn = Arc::new(open(spoken.insert(typed)));
                }
                Taken::Kept(files) => kept = Some(files),
            }
        }
        let mut ending = match &kept {
            _ if self.extras.was_interrupted(&turn).await? => {
                let mut reply = reply::from_journal(&turn, &journal).await;
                reply.add_line(&say!(turn.calendar.locale.language, "extras.interrupted"));
                (reply, ExitReason::Resumed, Usage::default())
            }
            _ if !journal.is_empty() => {
                (reply::from_journal(&turn, &journal).await, ExitReason::Resumed, Usage::default())
            }
            Some(kept) => kept.file(&turn, self.consultant.as_ref(), message).await?,
            None => self.answer(&turn, spoken.as_ref().unwrap_or(message)).await?,
        };
        if let Some(kept) = &kept {
            kept.finish_reply(&turn, &mut ending.0);
            self.files.attach(&turn).await?;
        } else if spoken.is_some() {
            ending.0 = files::under_transcript(&turn, ending.0);
        }
        if !self.locale.knows_zone(chosen) {
            greetings::add_zone_question(&turn, &message.body, &mut ending.0);
        }
        Ok(self.close_turn(&turn, ending, started))
    }

    /// The answer to an event that keeps failing. It does without whatever it cannot read.
    pub async fn give_up(&self, message: &IncomingMessage) -> Answer {
        let started = Instant::now();
        let chosen = self.memory.preferences(&message.notebook).await.unwrap_or_default();
        let recent = self.history.recent(&message.notebook, 1).await.unwrap_or_default();
        let journal = self.memory.journal(&message.notebook, &message.origin.event_id).await;
        let turn = self.open_turn(message, chosen, recent, &journal.unwrap_or_default());
        if !message.files.media.is_empty() {
            self.files.attach(&turn).await.ok();
        }
        let ending = (reply::parked(&turn).await, ExitReason::Parked, Usage::default());
        self.close_turn(&turn, ending, started)
    }

    /// A turn in which the secretary speaks first.
    pub(super) async fn unprompted_turn(
        &self,
        notebook: &NotebookId,
        now: DateTime<Utc>,
    ) -> Result<Turn, StoreError> {
        let (chosen, recent) = tokio::try_join!(
            self.memory.preferences(notebook),
            self.history.recent(notebook, RECENT_TURNS)
        )?;
        let silence =
            IncomingMessage::new(notebook.clone(), Origin::local(now), now, Body::text(""));
        Ok(self.open_turn(&silence, chosen, recent, &[]))
    }

    async fn quote(&self, message: &IncomingMessage) -> Result<Quote, StoreError> {
        let Some(id) = message.body.quoted_message_id() else {
            return Ok(Quote::None);
        };
        let mut turns = Vec::new();
        for event in self.quotes.events_of(&message.notebook, id).await? {
            turns.extend(self.history.of_event(&message.notebook, &event).await?);
        }
        Ok(if turns.is_empty() { Quote::Unknown } else { Quote::Known(turns) })
    }

    fn open_turn(
        &self,
        message: &IncomingMessage,
        chosen: Preferences,
        mut recent: Vec<TurnRecord>,
        journal: &[JournalEntry],
    ) -> Turn {
        // Any photo of a set may be the one with the caption.
        let captions = message.files.media.iter().map(|media| media.caption.as_str());
        let words =
            [message.body.words()].into_iter().chain(captions).find(|words| !words.is_empty());
        let text = without_nul(words.unwrap_or_default()).trim().to_owned();
        // Reminders carry the language on, or enough of them would push it out of the history.
        let tells_language =
            |turn: &&TurnRecord| !turn.text.is_empty() || turn.exit.is_unprompted();
        let last_language = recent.iter().rev().find(tells_language).map(|turn| turn.language);
        // In a group, "that" never means what somebody else has just filed.
        recent.retain(|turn| {
            turn.author == message.origin.author
                || turn.exit.is_unprompted()
                || turn.records.is_empty()
        });
        let turn = Turn {
            memory: self.memory.clone(),
            notebook: message.notebook.clone(),
            origin: message.origin.clone(),
            calendar: Calendar {
                locale: self.locale.resolve(chosen, &text, last_language),
                now: message.origin.at,
            },
            defaults: self.locale,
            text,
            speaker: message.speaker.clone(),
            files: Vec::new(),
            is_read_only: matches!(message.body, Body::Scheduled { .. }),
            received_at: message.received_at,
            quote: Quote::None,
            recent,
            log: Default::default(),
        };
        turn.log().changes.extend(journal.iter().map(|entry| (0, entry.change.clone())));
        turn
    }

    fn close_turn(&self, turn: &Turn, (reply, exit, usage): Ending, started: Instant) -> Answer {
        let mut records: Vec<_> = turn
            .changes()
            .iter()
            .filter_map(Change::record)
            .map(|record| record.id.clone())
            .collect();
        records.dedup();
        let (tools, listed) = {
            let log = turn.log();
            (log.tools.clone(), log.listed.clone())
        };
        let turn = TurnRecord {
            event_id: turn.origin.event_id.clone(),
            at: turn.calendar.now,
            author: turn.origin.author.clone(),
            text: turn.text.clone(),
            reply: without_tokens(&reply.text),
            language: turn.calendar.locale.language,
            exit,
            usage,
            duration: started.elapsed(),
            tools,
            records,
            listed,
            answered_at: self.clock.now(),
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
}

pub(super) fn by_rule(reply: Outgoing) -> Ending {
    (reply, ExitReason::QuickRule, Usage::default())
}
