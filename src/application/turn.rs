//! One message, read, with what came before it. Nothing in it changes while it is answered.

use std::{sync::Arc, time::Duration};

use chrono::{DateTime, Utc};

use super::{
    files::Attachments,
    message::IncomingMessage,
    operations::{Executor, Notebooks, Recollection},
    present::{Remark, Report},
};
use crate::domain::chat::conversation::STILL_IN_MIND;
use crate::{
    domain::{
        chat::{
            conversation::Conversation,
            event::Body,
            media::File,
            outgoing::Outgoing,
            turn::TurnRecord,
            turn_state::{Role, TurnState},
            wording::Calendar,
        },
        formats::feed::without_tokens,
        reading::{Intent, JustFiled, Purpose, Reading},
        record::{RecordKind, journal::Change},
        series::alteration::Parting,
    },
    ports::StoreError,
};

/// How many replies in a row may ask for the time zone.
const ZONE_QUESTIONS: usize = 3;

pub struct Turn<'a> {
    pub message: &'a IncomingMessage,
    pub attachments: Attachments,
    pub reading: Reading,
    /// Its "now" is the message's timestamp.
    pub calendar: Calendar,
    pub conversation: Arc<Conversation>,
    /// The turn whose button the message is a press of.
    pub pressed: Option<TurnRecord>,
    knows_zone: bool,
}

impl<'a> Turn<'a> {
    /// Reads the message, which happens nowhere else, and opens its notebook.
    pub fn open(
        message: &'a IncomingMessage,
        attachments: Attachments,
        before: &Recollection,
        notebooks: &Notebooks,
    ) -> (Self, Executor) {
        let text = match &attachments {
            Attachments::Speech(heard) => &format!("{} {heard}", message.words()),
            _ => message.words(),
        };
        let executor = notebooks.executor_for(message, text, before);
        let calendar = executor.calendar();
        let turn = Self {
            message,
            reading: Reading::new(text, calendar),
            attachments,
            calendar,
            conversation: before.conversation.clone(),
            pressed: before.pressed.clone(),
            knows_zone: notebooks.defaults.knows_zone(before.chosen),
        };
        (turn, executor)
    }

    pub fn text(&self) -> &str {
        self.reading.text()
    }

    /// What a model is shown beside the text.
    pub fn shown_files(&self) -> &[File] {
        match &self.attachments {
            Attachments::Kept(kept) => &kept.to_show,
            Attachments::None | Attachments::Speech(_) => &[],
        }
    }

    /// Nobody is there to see a change, so a model gets only the read tools.
    pub fn is_scheduled(&self) -> bool {
        matches!(self.message.body, Body::Scheduled { .. })
    }

    /// What the rules make of the message, given the record that was filed just before it.
    pub async fn intent(&self, executor: &Executor) -> Result<Option<Intent>, StoreError> {
        if self.conversation.is_quoting() {
            return Ok(self.reading.intent(Some(JustFiled::Quoted)));
        }
        let id = self.conversation.just_filed(self.calendar.now).cloned();
        let record = executor.records(id.as_slice()).await?.pop();
        let last = self.conversation.recent.last().and_then(|last| last.state.as_ref());
        let is_in_mind = self
            .conversation
            .recent
            .last()
            .is_some_and(|it| self.calendar.now - it.at <= STILL_IN_MIND);
        let asked = last.and_then(|state| state.inquiry.as_ref()).filter(|_| is_in_mind);
        if let Some(again) = asked.and_then(|asked| self.reading.asking_again(asked)) {
            return Ok(Some(again));
        }
        let has_day = last.is_some_and(|state| state.names_day);
        Ok(self.reading.intent(record.as_ref().map(|record| JustFiled::Record { record, has_day })))
    }

    /// Whether the answer is a text for the user to send, or a new version of one.
    pub fn wants_draft(&self) -> bool {
        let cues = self.reading.cues();
        let follows_draft =
            self.conversation.recent.last().is_some_and(|last| last.role() == Role::Drafting);
        match cues.purpose {
            Purpose::Drafting => true,
            Purpose::CheckUp | Purpose::Acknowledgement => false,
            _ => follows_draft && cues.may_refine,
        }
    }

    /// Adds what goes around any answer: what was heard, what became of files, and the question
    /// about the time zone.
    pub fn frame(&self, mut report: Report, calendar: Calendar) -> Report {
        match &self.attachments {
            Attachments::None => {}
            Attachments::Speech(_) => report.open_with(Remark::Heard(self.text().to_owned())),
            Attachments::Kept(kept) => {
                kept.remarks.iter().for_each(|remark| report.push(remark.clone()));
                // [Save as note] would save the caption, and not the file.
                report.offers_keep = false;
            }
        }
        report.asks_for_zone = !self.knows_zone && self.owes_zone_question(&report, calendar);
        report
    }

    /// The question comes with a greeting. While the only zone is a container's UTC, which would
    /// put dates on the wrong day, it also follows the next few replies.
    fn owes_zone_question(&self, report: &Report, calendar: Calendar) -> bool {
        let earlier = self.conversation.recent.iter().rev();
        let times_asked = earlier.take_while(|earlier| earlier.asks_for_zone()).count();
        let is_zoneless = calendar.locale.zone.name().ends_with("UTC");
        let is_answered = report.changes().any(|change| change.preferences().is_some());
        matches!(self.message.body, Body::Paired | Body::Followed)
            || (is_zoneless && (1..ZONE_QUESTIONS).contains(&times_asked) && !is_answered)
    }

    /// What the history keeps of the turn.
    pub fn record(
        &self,
        report: Report,
        reply: &Outgoing,
        duration: Duration,
        answered_at: DateTime<Utc>,
    ) -> TurnRecord {
        // "That" means the entry that was corrected, and not the rule that it taught.
        let mut changed = Vec::from_iter(report.changes().filter_map(Change::record));
        if changed.iter().any(|record| record.kind != RecordKind::Rule) {
            changed.retain(|record| record.kind != RecordKind::Rule);
        }
        if let Some(parting) = Parting::of(report.changes()) {
            changed = vec![parting.subject()];
        }
        let mut records = Vec::from_iter(changed.iter().map(|record| record.id.clone()));
        records.extend(report.erased().cloned());
        records.dedup();
        let is_drafting = report.usage.rounds > 0 && self.wants_draft();
        let state = TurnState {
            role: if is_drafting { Role::Drafting } else { self.reading.role() },
            names_day: records.len() == 1 && self.reading.names_day(),
            assumes_zone: !self.knows_zone
                && !records.is_empty()
                && !self.reading.counts_from_now(),
            ..report.state(self.calendar)
        };
        TurnRecord {
            event_id: self.message.origin.event_id.clone(),
            at: self.calendar.now,
            author: self.message.origin.author.clone(),
            text: self.text().to_owned(),
            reply: without_tokens(&reply.text),
            language: self.calendar.locale.language,
            exit: report.exit,
            usage: report.usage,
            duration,
            records,
            listed: report.listed(),
            tools: report.tools,
            state: Some(state),
            answered_at,
        }
    }
}
