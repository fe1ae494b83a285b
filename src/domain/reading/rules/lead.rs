//! The words that say how long ahead to remind: 「提前10分鐘提醒我」, "no reminder".

use super::{Intent, message::Message, requests, targets, timed::times_in, without_lead};
use crate::domain::{
    chat::wording::Calendar,
    reading::{
        grammar::{Class, Form, Slot, Words},
        words_of,
    },
    record::{
        RecordKind,
        operation::{Action, Draft, Operation},
    },
    series::reminder::{Alerts, Lead},
    time::phrase::{self, Leaning},
};

const MAX_NAME_WEIGHT: usize = 10;

pub struct LeadClause {
    pub alerts: Alerts,
    before: Words,
    after: Words,
    /// The sentence goes on from its "remind me": 「提前一天提醒我繳費」.
    is_request: bool,
}

/// A new record with a lead, or a new lead for an old record.
pub(super) fn read(message: &Message) -> Option<Intent> {
    let clause = LeadClause::find(&message.whole, message.calendar)?;
    let rest = message.part(&clause.rest());
    if super::labels::read(message)
        .is_some_and(|it| it.drafts().iter().any(|it| !it.kind.is_plan()))
    {
        return None;
    }
    let amend = || {
        Operation::Change(
            targets::read(&rest.words, message),
            Action::Remind(clause.alerts.clone()),
        )
    };
    if rest.words.is_blank() {
        return Some(Intent::sure(amend()));
    }
    if let Some(intent) = clause.between_items(message) {
        return Some(intent);
    }
    if !clause.is_anchored(message.calendar) || rest.timed(Leaning::Future).when.is_none() {
        let is_name = rest.words.weight() <= MAX_NAME_WEIGHT && !rest.words.is(Form::Errand);
        if is_name && !clause.is_request {
            return Some(Intent::guess(amend()));
        }
        if !clause.alerts.is_never() {
            return None;
        }
    }
    let unprompted = without_lead(&rest);
    let is_note = |it: &Intent| it.drafts().iter().all(|draft| draft.kind == RecordKind::Note);
    if clause.alerts.is_never() && unprompted.as_ref().is_some_and(is_note) {
        return unprompted;
    }
    // Asking to be reminded makes a task of words that would not be one by themselves.
    let as_task = || {
        let timed = rest.timed(Leaning::Future);
        Intent::add(false, requests::task(&timed.rest.untied(), &timed, message.calendar))
    };
    let intent = unprompted.filter(|it| !clause.is_request && is_all_plans(it));
    Some(clause.applied_to(intent.unwrap_or_else(as_task)))
}

fn is_all_plans(intent: &Intent) -> bool {
    matches!(&intent.operation, Operation::Add(drafts) if drafts.iter().all(|it| it.kind.is_plan()))
}

impl LeadClause {
    pub fn find(whole: &Words, calendar: Calendar) -> Option<Self> {
        if whole.len() > super::MAX_LETTERS || !whole.has(Class::Reminding) {
            return None;
        }
        let message = Message::new(whole, calendar);
        let words = &message.words;
        let found =
            words.earliest(Form::Lead, Slot::Before).filter(|_| !message.is_marked_question)?;
        let alerts = match found.range(Slot::Ahead) {
            // 「3時10分前」 is a time on the clock, and 「3月5日前」 a deadline.
            Some(ahead)
                if words.ending(Class::DateMark, ahead.start).is_some()
                    && words.slice(ahead.start..ahead.start + 1).has_digits() =>
            {
                return None;
            }
            Some(ahead) => words.slice(ahead).as_ahead()?,
            None => found.get(Slot::Length).map_or(Some(Lead::Never), |it| it.as_length())?.into(),
        };
        let (before, after) = (found.words(Slot::Before), found.words(Slot::After));
        Some(Self { alerts, before, after, is_request: found.value == "request" })
    }

    /// A model's `when` without a lead that it left in, and that lead: 「明天三點 提前10分鐘」.
    pub fn split(when: String, calendar: Calendar) -> (Option<String>, Option<Alerts>) {
        let is_time = |text: &str| phrase::read(text, calendar.context(Leaning::Future)).is_ok();
        let words = words_of(&when, calendar);
        let bare = (1..words.len().min(super::MAX_LETTERS))
            .filter(|at| words.skip_soft(at - 1) == *at)
            .find_map(|at| {
                let time = words.head(at).trimmed().typed();
                Some((time.clone(), words.tail(at).as_ahead().filter(|_| is_time(&time))?))
            });
        let clause = Self::find(&words, calendar).map(|it| (it.rest().typed(), it.alerts));
        match clause.or(bare.filter(|_| !is_time(&when))) {
            Some((time, lead)) => (Some(time).filter(|it| !it.is_empty()), Some(lead)),
            None => (Some(when), None),
        }
    }

    /// The message without the lead.
    pub fn rest(&self) -> Words {
        self.before.trim_end(&[Class::TieLast, Class::And]).join(&self.after)
    }

    /// Whether the message itself has the time to count back from. In "remind me an hour before
    /// tomorrow's meeting", that time is in another record.
    pub fn is_anchored(&self, calendar: Calendar) -> bool {
        let times = times_in(&self.rest(), calendar.context(Leaning::Future));
        self.alerts.is_never()
            || times.into_iter().flat_map(|time| time.reading).any(|time| {
                let is_day_enough =
                    self.alerts.leads.iter().all(|lead| matches!(lead, Lead::Days(..)))
                        && time.end.is_none();
                !self.is_request || time.has_clock() || is_day_enough
            })
    }

    /// In 「明天三點開會，提前5分鐘提醒，週五看牙醫」 the lead is that of the item before it.
    fn between_items(&self, message: &Message) -> Option<Intent> {
        let after = Some(message.part(&self.after)).filter(|_| !self.is_request)?;
        let first = without_lead(&message.part(&self.before)).filter(is_all_plans)?;
        let later = read(&after).or_else(|| without_lead(&after))?;
        let is_filed = |draft: &Draft| draft.kind != RecordKind::Note;
        let drafts = [self.applied_to(first).drafts(), later.drafts()].concat();
        (later.drafts().first().is_some_and(is_filed))
            .then(|| Intent::guess(Operation::Add(drafts)))
    }

    fn applied_to(&self, intent: Intent) -> Intent {
        intent.each_draft(|draft| draft.remind = Some(self.alerts.clone()))
    }
}

/// Reads a phrase that is a lead and nothing else, with or without its verb.
pub fn read_lead(text: &str, calendar: Calendar) -> Option<Alerts> {
    let words = words_of(text, calendar).head(super::MAX_LETTERS);
    let clause = || LeadClause::find(&words, calendar).filter(|it| it.rest().is_blank());
    (Alerts::parse(text).ok().or_else(|| Some(clause()?.alerts)))
        .or_else(|| Some(super::insisting::find(&words).filter(|(_, rest)| rest.is_blank())?.0))
        .or_else(|| words.untied().as_ahead())
        .or_else(|| words.as_length().map(Alerts::from))
}
