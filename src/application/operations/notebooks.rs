//! Opens a notebook: recalls where its conversation stands, and hands out its executor.

use std::sync::Arc;

use chrono::{DateTime, Utc};

use super::executor::Executor;
use crate::{
    application::{calendar::OwnerCalendar, message::IncomingMessage},
    domain::{
        chat::{
            command::Press,
            conversation::{Conversation, Quote},
            event::{Body, EventId},
            turn::TurnRecord,
            wording::Calendar,
        },
        notebook::{LocaleDefaults, NotebookId, Preferences},
        reading::Reading,
        record::journal::{Change, JournalEntry, Origin},
        text::language::Language,
    },
    ports::{
        StoreError, history::HistoryPort, memory::MemoryPort, originals::OriginalsPort,
        quotes::QuotePort, reminders::ReminderPort, subscriptions::SubscriptionsPort,
    },
};

const RECENT_TURNS: u32 = 20;
const USUAL_TURNS: usize = 5;

#[derive(Clone)]
pub struct Notebooks {
    pub memory: Arc<dyn MemoryPort>,
    pub history: Arc<dyn HistoryPort>,
    pub quotes: Arc<dyn QuotePort>,
    pub reminders: Arc<dyn ReminderPort>,
    pub owner_calendar: Arc<OwnerCalendar>,
    pub originals: Arc<dyn OriginalsPort>,
    /// `None` where no calendar is subscribed to.
    pub subscriptions: Option<Arc<dyn SubscriptionsPort>>,
    pub defaults: LocaleDefaults,
}

/// How a notebook stood when a message came.
#[derive(Default)]
pub struct Recollection {
    pub chosen: Preferences,
    pub conversation: Arc<Conversation>,
    /// The turn whose button the message is a press of.
    pub pressed: Option<TurnRecord>,
    /// For an edit, the version of the message whose changes still stand.
    pub replaced: Option<EventId>,
    /// What an earlier attempt at this message has written.
    pub journal: Vec<JournalEntry>,
    last_language: Option<Language>,
}

impl Notebooks {
    pub async fn recall(&self, message: &IncomingMessage) -> Result<Recollection, StoreError> {
        let (notebook, origin) = (&message.notebook, &message.origin);
        let (chosen, mut recent, journal, quote, mut pressed, replaced) = tokio::try_join!(
            self.memory.preferences(notebook),
            self.history.recent(notebook, RECENT_TURNS),
            self.memory.journal(notebook, &origin.event_id),
            self.quote(message),
            self.pressed(message),
            self.replaced(message),
        )?;
        let last_language = last_language(&recent);
        // In a group, "that" never means what somebody else has just filed.
        recent.retain(|turn| {
            turn.author == origin.author || turn.exit.is_unprompted() || turn.records.is_empty()
        });
        for turn in recent.last_mut().into_iter().chain(&mut pressed) {
            if turn.state.is_none() {
                let locale = self.defaults.resolve(chosen, "", Some(turn.language));
                turn.state = Some(Reading::recover_state(turn, Calendar { locale, now: turn.at }));
            }
        }
        let conversation = Conversation { recent, quote, received_at: message.received_at }.into();
        Ok(Recollection { chosen, conversation, pressed, replaced, journal, last_language })
    }

    pub async fn recall_what_is_readable(&self, message: &IncomingMessage) -> Recollection {
        let notebook = &message.notebook;
        Recollection {
            chosen: self.memory.preferences(notebook).await.unwrap_or_default(),
            last_language: last_language(
                &self.history.recent(notebook, 1).await.unwrap_or_default(),
            ),
            journal: self
                .memory
                .journal(notebook, &message.origin.event_id)
                .await
                .unwrap_or_default(),
            ..Recollection::default()
        }
    }

    /// The language, zone and "now" in which to answer `text`.
    pub fn calendar_for(
        &self,
        message: &IncomingMessage,
        text: &str,
        before: &Recollection,
    ) -> Calendar {
        let locale = self.defaults.resolve(before.chosen, text, before.last_language);
        Calendar { locale, now: message.origin.at }
    }

    pub fn executor_for(
        &self,
        message: &IncomingMessage,
        text: &str,
        before: &Recollection,
    ) -> Executor {
        let unchosen = Preferences { language: None, ..before.chosen };
        let mut executor = Executor {
            speaker: message.speaker.clone(),
            conversation: before.conversation.clone(),
            spoken: self.defaults.resolve(unchosen, text, before.last_language).language,
            ..self.executor(
                &message.notebook,
                message.origin.clone(),
                self.calendar_for(message, text, before),
            )
        };
        before.journal.iter().for_each(|entry| executor.follow(&entry.change));
        executor
    }

    /// The language and zone in which to speak first.
    pub async fn calendar(
        &self,
        notebook: &NotebookId,
        now: DateTime<Utc>,
    ) -> Result<Calendar, StoreError> {
        let (chosen, recent) = tokio::try_join!(
            self.memory.preferences(notebook),
            self.history.recent(notebook, RECENT_TURNS)
        )?;
        Ok(Calendar { locale: self.defaults.resolve(chosen, "", usual_language(&recent)), now })
    }

    /// For work that no message has asked for, under an event of its own.
    pub async fn open(
        &self,
        notebook: &NotebookId,
        now: DateTime<Utc>,
    ) -> Result<Executor, StoreError> {
        Ok(self.executor(notebook, Origin::local(now), self.calendar(notebook, now).await?))
    }

    fn executor(&self, notebook: &NotebookId, origin: Origin, calendar: Calendar) -> Executor {
        Executor {
            memory: self.memory.clone(),
            history: self.history.clone(),
            reminders: self.reminders.clone(),
            owner_calendar: self.owner_calendar.clone(),
            originals: self.originals.clone(),
            subscriptions: self.subscriptions.clone().filter(|_| *notebook == NotebookId::owner()),
            defaults: self.defaults,
            notebook: notebook.clone(),
            origin,
            speaker: None,
            conversation: Arc::default(),
            calendar,
            spoken: calendar.locale.language,
        }
    }

    async fn quote(&self, message: &IncomingMessage) -> Result<Quote, StoreError> {
        let Some(id) = message.body.quoted_message_id() else { return Ok(Quote::None) };
        let mut turns = Vec::new();
        for event in self.quotes.events_of(&message.notebook, id).await? {
            turns.extend(self.history.of_event(&message.notebook, &event).await?);
        }
        Ok(if turns.is_empty() { Quote::Unknown } else { Quote::Known(turns) })
    }

    async fn replaced(&self, message: &IncomingMessage) -> Result<Option<EventId>, StoreError> {
        let Body::Edited { message_id, .. } = &message.body else { return Ok(None) };
        let versions = self.quotes.events_of(&message.notebook, message_id).await?;
        let is_standing = |entry: &JournalEntry| !matches!(entry.change, Change::Undone(_));
        for version in versions.into_iter().rev().filter(|event| *event != message.origin.event_id)
        {
            if self.memory.journal(&message.notebook, &version).await?.iter().any(is_standing) {
                return Ok(Some(version));
            }
        }
        Ok(None)
    }

    async fn pressed(&self, message: &IncomingMessage) -> Result<Option<TurnRecord>, StoreError> {
        let Body::Button { data, .. } = &message.body else { return Ok(None) };
        let Some(press) = Press::parse(data) else { return Ok(None) };
        self.history.of_event(&message.notebook, &press.event).await
    }
}

/// The language of most of the last few turns, so that one message in English does not change the
/// language of a reminder. The later one wins a tie, unless that is English.
fn usual_language(recent: &[TurnRecord]) -> Option<Language> {
    let telling = recent.iter().filter(|turn| !turn.text.is_empty() || turn.exit.is_unprompted());
    let mut last: Vec<Language> = telling.rev().take(USUAL_TURNS).map(|it| it.language).collect();
    last.reverse();
    let count = |language: &Language| last.iter().filter(|other| *other == language).count();
    last.iter().copied().max_by_key(|language| (count(language), *language != Language::English))
}

/// Reminders carry the language on, or enough of them would push it out of the history.
fn last_language(recent: &[TurnRecord]) -> Option<Language> {
    let tells_language = |turn: &&TurnRecord| !turn.text.is_empty() || turn.exit.is_unprompted();
    recent.iter().rfind(tells_language).map(|turn| turn.language)
}
