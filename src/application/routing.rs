//! Decides what answers a message: a command, the quick rules or a model.

use std::sync::Arc;

use super::{
    commands, extras, greetings,
    process_incoming_message::{Ending, IncomingMessage, ProcessIncomingMessageUseCase, by_rule},
    reply,
    rules::{self, Outcome},
    turn::Turn,
};
use crate::{
    domain::{
        command::Command,
        event::Body,
        outgoing::Outgoing,
        quick::{self, Certainty},
        text::utf16_len,
        time::local_instant,
        wording::say,
    },
    ports::StoreError,
};

/// A longer message is a document, to be kept rather than read.
const MAX_MESSAGE_UNITS: usize = 20_000;

impl ProcessIncomingMessageUseCase {
    pub(super) async fn answer(
        &self,
        turn: &Arc<Turn>,
        message: &IncomingMessage,
    ) -> Result<Ending, StoreError> {
        if turn.is_read_only {
            return extras::answer_scheduled(turn, self.consultant.as_ref(), message).await;
        }
        if let Some(reply) = self.extras.answer_approval(turn, &message.body).await? {
            return Ok(by_rule(reply));
        }
        match self.answer_command(turn, &message.body).await? {
            Some(reply) => Ok(by_rule(reply)),
            None => self.answer_words(turn, message).await,
        }
    }

    /// What never goes to a model: greetings, stickers, places, bare links, buttons and their words.
    async fn answer_command(
        &self,
        turn: &Turn,
        body: &Body,
    ) -> Result<Option<Outgoing>, StoreError> {
        let language = turn.calendar.locale.language;
        let greeting = |opening| greetings::greeting(turn, opening);
        Ok(Some(match body {
            Body::Paired => greeting(Some(say!(language, "access.paired"))),
            Body::Followed => greeting(None),
            Body::Unfollowed | Body::Unsent { .. } => Outgoing::default(),
            Body::GroupSwitched { is_on: true } => Outgoing::text(say!(language, "group.enabled")),
            Body::GroupSwitched { is_on: false } => {
                Outgoing::text(say!(language, "group.disabled"))
            }
            Body::Sticker => Outgoing::text(say!(language, "reply.small_talk")),
            Body::Location { label, point, .. } => {
                reply::note(turn, &format!("{label}\nhttps://maps.google.com/?q={point}")).await?
            }
            Body::Text { .. } if is_bare_link(&turn.text) => reply::note(turn, &turn.text).await?,
            Body::Unsupported | Body::Media(_) | Body::Scheduled { .. } => {
                Outgoing::text(say!(language, "reply.unsupported"))
            }
            Body::Button { data, picked } => match Command::from_button(data) {
                Some(command) => {
                    let time = picked.map(|wall| local_instant(wall, turn.calendar.locale.zone));
                    commands::run(turn, command, time, &*self.history, &*self.reminders).await?
                }
                None => Outgoing::text(say!(language, "reply.stale_button")),
            },
            Body::Text { .. } if turn.text.is_empty() => greeting(None),
            Body::Text { .. } => match commands::typed(turn) {
                Some((command, time)) => {
                    commands::run(turn, command, time, &*self.history, &*self.reminders).await?
                }
                None => return self.calendar.answer(turn).await,
            },
        }))
    }

    async fn answer_words(
        &self,
        turn: &Arc<Turn>,
        message: &IncomingMessage,
    ) -> Result<Ending, StoreError> {
        if utf16_len(&turn.text) > MAX_MESSAGE_UNITS {
            return reply::keep_as_note(turn, "reason.too_long").await.map(by_rule);
        }
        let Some(consultant) = &self.consultant else {
            let Some(parsed) = quick::parse(&turn.text, turn.calendar) else {
                return Ok(by_rule(rules::not_understood(turn)));
            };
            let (Outcome::Replied(reply) | Outcome::Stuck(reply)) =
                rules::run(turn, parsed.operation).await?;
            return Ok(by_rule(reply));
        };
        if self.trusts_quick_rules
            && !self.extras.may_be_wanted(turn)
            && let Some(parsed) = quick::parse(&turn.text, turn.calendar)
            && parsed.certainty == Certainty::Sure
            && let Outcome::Replied(reply) = rules::run(turn, parsed.operation).await?
        {
            return Ok(by_rule(reply));
        }
        turn.log().listed.clear();
        if consultant.is_over_daily_cap(turn).await? {
            return reply::without_model(turn, "reason.daily_cap").await.map(by_rule);
        }
        message.slow.notify_one();
        let consultation = consultant.consult(turn, message.cancel.clone()).await?;
        Ok((reply::after_model(turn, &consultation).await?, consultation.exit, consultation.usage))
    }
}

fn is_bare_link(text: &str) -> bool {
    // Chinese and Japanese need no space before the words that follow a link.
    text.bytes().all(|byte| byte.is_ascii_graphic())
        && url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}
