//! Decides what gets in from a group. Talk that is not for the secretary goes no further.

use chrono::{DateTime, Utc};

use super::Gatekeeper;
use crate::{
    domain::{
        chat::{
            event::{Body, Chat, InboundEvent},
            group,
        },
        notebook::NotebookId,
    },
    ports::{StoreError, inbox::Admitted},
};

impl Gatekeeper {
    /// `None` for an event that is dropped, or that has been stored here. `earlier` are those of its
    /// batch that have been admitted.
    pub(super) async fn admit_from_group(
        &self,
        mut event: InboundEvent,
        earlier: &[Admitted],
        now: DateTime<Utc>,
    ) -> Result<Option<Admitted>, StoreError> {
        let (notebook, member) =
            (NotebookId::of_group(&event.chat), event.member.clone().unwrap_or_default());
        let mut switch = None;
        if event.body == Body::Unfollowed {
            switch = Some(false);
        } else if let Some(is_on) = group::switch(event.body.words()).filter(|_| member.is_mention)
            && let Some(id) = member.id
            && self.is_owner(&Chat { channel: event.chat.channel, id }).await?
        {
            (switch, event.body) = (Some(is_on), Body::GroupSwitched { is_on });
        }
        let is_for_us = match (&event.body, event.body.quoted_message_id()) {
            _ if member.is_mention || switch.is_some() => true,
            (Body::Button { .. }, _) => true,
            (Body::Unsent { message_id } | Body::Edited { message_id, .. }, _) => {
                !self.quotes.events_of(&notebook, message_id).await?.is_empty()
            }
            (_, Some(quoted)) => self.quotes.is_ours(&notebook, quoted).await?,
            _ => self.continues_a_set(&event, earlier).await?,
        };
        if !is_for_us || !(switch == Some(true) || self.access.is_enabled(&event.chat).await?) {
            return Ok(None);
        }
        let admitted = Admitted { event, notebook };
        let Some(is_on) = switch else { return Ok(Some(admitted)) };
        self.access.switch_group(&admitted, is_on, now).await?;
        tracing::info!(event_id = %admitted.event.id, is_on, "a group was switched");
        self.wakers.inbox.notify_one();
        Ok(None)
    }

    /// Only one photo of an album has the caption with the mention.
    async fn continues_a_set(
        &self,
        event: &InboundEvent,
        earlier: &[Admitted],
    ) -> Result<bool, StoreError> {
        let Some(set) = event.body.photo_set() else { return Ok(false) };
        Ok(earlier
            .iter()
            .any(|it| it.event.chat == event.chat && it.event.body.photo_set() == Some(set))
            || !self.inbox.arrivals(&event.chat, set).await?.places.is_empty())
    }
}
