//! "Keep reminding me until it is done".

use chrono::TimeDelta;

use super::{Intent, lead, message::Message, requests, targets, without_lead};
use crate::domain::{
    reading::grammar::{Class, Form, Slot, Words},
    record::operation::{Action, Operation},
    series::reminder::{Alerts, Lead},
    time::{
        Moment,
        phrase::{Leaning, Timing},
    },
};

const USUAL_PAUSE: Lead = Lead::Minutes(30);

pub fn read(message: &Message) -> Option<Intent> {
    let (alerts, rest) = find(&message.words)?;
    let rest = message.part(&rest);
    let timed = rest.timed(Leaning::Future);
    let amend =
        Operation::Change(targets::read(&rest.words, message), Action::Remind(alerts.clone()));
    if rest.words.is_blank() {
        return Some(Intent::guess(amend));
    }
    let is_plan = |it: &Intent| {
        !it.drafts().is_empty() && it.drafts().iter().all(|draft| draft.kind.is_plan())
    };
    let as_task =
        || Intent::add(false, requests::task(&timed.rest.untied(), &timed, message.calendar));
    let intent =
        lead::read(&rest).or_else(|| without_lead(&rest)).filter(is_plan).unwrap_or_else(as_task);
    // With no time of its own, the first reminder is one pause away.
    let soon = message.calendar.now + TimeDelta::minutes(alerts.again_every?.into());
    let intent = intent.into_guess().each_draft(|draft| {
        draft.remind = Some(alerts.clone().over(draft.remind.as_ref()));
        draft.when.get_or_insert(Ok(Timing::new(Moment::Instant(soon), None)));
    });
    let intent = super::rambling::made_harmless(intent, message);
    Some(if timed.when.is_some() { intent } else { intent.after_trying(amend) })
}

/// How often, and the words without the request.
pub fn find(words: &Words) -> Option<(Alerts, Words)> {
    let found = words.has(Class::UntilDone).then(|| words.read_as(Form::Insist))??;
    let pause = found.get(Slot::Length).map_or(Some(USUAL_PAUSE), |length| length.as_length())?;
    let rest = [Slot::Text, Slot::After]
        .into_iter()
        .fold(found.words(Slot::Before), |rest, slot| rest.join(&found.words(slot)));
    Some((Alerts::insisting(pause)?, rest.trim_end(&[Class::And])))
}
