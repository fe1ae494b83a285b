//! Makes records of files that are safely stored: by a model if one can see them, else as a note.

use std::sync::Arc;

use crate::{
    application::{
        consultation::Consultant,
        process_incoming_message::{Ending, IncomingMessage, by_rule},
        reply,
        turn::Turn,
    },
    domain::{command::keep_button, media::File, outgoing::Outgoing, wording::say},
    ports::StoreError,
};

#[derive(Default)]
pub struct Kept {
    /// What each stored file is called.
    pub(super) labels: Vec<String>,
    pub(super) to_show: Vec<File>,
    /// What could not be done, for the user.
    pub(super) remarks: Vec<String>,
}

impl Kept {
    pub async fn file(
        &self,
        turn: &Turn,
        consultant: Option<&Consultant>,
        message: &IncomingMessage,
    ) -> Result<Ending, StoreError> {
        let language = turn.calendar.locale.language;
        let turn = Arc::new(Turn { files: self.to_show.clone(), ..turn.clone() });
        let (mut answer, mut exit, mut usage) = by_rule(Outgoing::default());
        let unseen = |reason: &str| say!(language, "media.unseen", reason = say!(language, reason));
        match consultant {
            _ if turn.files.is_empty() => {}
            None => answer.add_line(&unseen("media.no_model")),
            Some(consultant) if consultant.is_over_daily_cap(&turn).await? => {
                answer.add_line(&unseen("reason.daily_cap"));
            }
            Some(consultant) => {
                let consultation = consultant.consult(&turn, message.cancel.clone()).await?;
                (exit, usage) = (consultation.exit, consultation.usage);
                if turn.changes().is_empty() {
                    answer = reply::receipts_and_refusals(&turn).await;
                    answer.add_line(&consultation.words.text);
                    answer.add_line(&reply::trouble(exit).map(unseen).unwrap_or_default());
                    answer.append(turn.log().extras.for_user.clone());
                    consultation.notices.iter().for_each(|notice| answer.add_line(notice));
                } else {
                    answer = reply::after_model(&turn, &consultation).await?;
                }
            }
        }

        let words = format!("{} {}", self.labels.join(", "), turn.text);
        let has_record = turn.changes().iter().any(|change| change.records().1.is_some());
        let mut reply = Outgoing::default();
        if !has_record && !words.trim().is_empty() {
            reply = reply::note(&turn, &words).await?;
        }
        reply.append(answer);
        Ok((reply, exit, usage))
    }

    pub fn finish_reply(&self, turn: &Turn, reply: &mut Outgoing) {
        self.remarks.iter().for_each(|remark| reply.add_line(remark));
        // It would save the caption, and not the file.
        let keep = keep_button(&turn.origin.event_id, turn.calendar.locale.language);
        reply.buttons.retain(|button| *button != keep);
    }
}
