//! Reads a message, once. Everything later asks the [`Reading`], and nothing parses the text again.

mod categories;
mod cues;
#[cfg(test)]
mod examples;
pub mod facts;
mod follow_up;
mod grammar;
mod likeness;
pub mod lists;
mod purpose;
mod rules;
mod stated_time;
mod typed;

use std::sync::OnceLock;

use chrono_tz::Tz;

pub use self::{
    categories::{Categoriser, category_named},
    cues::{Cues, OwnLead},
    follow_up::JustFiled,
    likeness::Likeness,
    purpose::Purpose,
    rules::{Intent, LeadClause, ReminderAnswer, calculate, is_same_person, read_brief, read_lead},
    stated_time::{Finding, OneTime, StatedTime},
    typed::Typed,
};
use self::{
    grammar::{Class, Words},
    rules::Parsed,
};
use crate::domain::{
    chat::{
        command::ReminderAction,
        turn::TurnRecord,
        turn_state::{Pending, Role, TurnState},
        wording::Calendar,
    },
    ledger::category::Category,
    record::{
        inquiry::Inquiry,
        operation::{Action, Operation, Query},
    },
    text::{fold, links, utf16_len, without_nul},
    time::{
        phrase::{self, Leaning},
        rfc3339, zones,
    },
};

/// A longer message is a document, to be kept rather than read.
const MAX_MESSAGE_UNITS: usize = 20_000;

#[derive(Debug)]
pub struct Reading {
    text: String,
    calendar: Calendar,
    words: Words,
    rules: Parsed,
    /// The message is a button's word, or the like, and nothing else.
    pub typed: Option<Typed>,
    /// What it would mean as the answer to a reminder.
    pub reminder_answer: Option<ReminderAnswer>,
    /// Only a model's turn needs these.
    cues: OnceLock<Cues>,
}

impl Reading {
    pub fn new(text: &str, calendar: Calendar) -> Self {
        let text = without_nul(text).trim().to_owned();
        let is_document = utf16_len(&text) > MAX_MESSAGE_UNITS;
        let words = words_of(if is_document { "" } else { &text }, calendar);
        Self {
            rules: if is_document { Parsed::default() } else { rules::parse(&words, calendar) },
            typed: Typed::read(&words),
            reminder_answer: ReminderAnswer::read(&words, calendar),
            words,
            cues: OnceLock::new(),
            text,
            calendar,
        }
    }

    /// The user's words, for storing and for showing to a model.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_document(&self) -> bool {
        utf16_len(&self.text) > MAX_MESSAGE_UNITS
    }

    /// `before` is the record that the message before this one filed, which this one may complete
    /// or correct.
    pub fn intent(&self, before: Option<JustFiled<'_>>) -> Option<Intent> {
        let Parsed { intent, bare_time, restatement, afterthought, first_try, .. } = &self.rules;
        if let Some(words) = bare_time {
            return follow_up::of_bare_time(words, before, self.calendar);
        }
        let correction = |it| follow_up::of_restatement(it, before, self.calendar);
        let afterthought =
            || follow_up::of_afterthought(afterthought, intent.as_ref(), before, self.calendar);
        let intent = (restatement.as_ref().and_then(correction).or_else(afterthought))
            .or_else(|| intent.clone());
        first_try
            .iter()
            .rev()
            .fold(intent, |otherwise, first| Some(first.before(otherwise, || self.unread())))
    }

    /// The message as the last question again, for another period or thing: 「上個月呢」.
    pub fn asking_again(&self, last: &Inquiry) -> Option<Intent> {
        let opens_as_one = self.words.starting(grammar::Class::AndFor, 0).is_some();
        let tells_nothing = self.rules.intent.as_ref().is_some_and(Intent::only_keeps_words)
            && !self.words.has_digits()
            && ![grammar::Form::Fact, grammar::Form::Past].into_iter().any(|it| self.words.is(it));
        let unread =
            (opens_as_one && tells_nothing).then_some(Operation::Unread { is_question: true });
        rules::asking_again(&self.words, last, self.calendar).or(unread.map(Intent::guess))
    }

    /// For a message that has no meaning to the rules.
    pub fn unread(&self) -> Operation {
        Operation::Unread { is_question: self.is_question() }
    }

    /// Whether it wants an answer, and so is nothing to keep.
    pub fn is_question(&self) -> bool {
        let is_query = |it: &Intent| matches!(it.operation, Operation::Query(_));
        self.cues().purpose == Purpose::Question
            || self.rules.intent.as_ref().is_some_and(is_query)
            || self.rules.holds_question
    }

    /// What the guards on a model know of the message.
    pub fn cues(&self) -> &Cues {
        self.cues.get_or_init(|| Cues::read(&self.words, self.rules.intent.as_ref(), self.calendar))
    }

    /// The message as the answer to "which one?".
    pub fn number(&self) -> Option<usize> {
        fold(&self.text).parse().ok()
    }

    /// The message as the answer to "when?", as a phrase to move a record to.
    pub fn time(&self) -> Option<String> {
        let answer = self.reminder_answer.filter(|answer| answer.position.is_none());
        let soon =
            answer.and_then(|answer| answer.time).filter(|_| self.words.as_length().is_some());
        self.rules.bare_time.clone().or(soon.map(|time| rfc3339(time, self.calendar.locale.zone)))
    }

    /// The message as the answer to "which time zone?".
    pub fn zone(&self) -> Option<Tz> {
        zones::find(&self.text)
    }

    /// The message as the answer to "which category?".
    pub fn category(&self) -> Option<Category> {
        category_named(&self.words.trim_end(&[Class::Softener]).typed())
    }

    /// Anything else may have been pasted or forwarded.
    pub fn is_own_short_words(&self) -> bool {
        rules::is_own_short_words(&self.words)
    }

    pub fn holds_link(&self) -> bool {
        links::runs(&self.text).next().is_some()
    }

    /// Whether it may want something done by the secretary, rather than kept.
    pub fn asks_for_work(&self) -> bool {
        self.words.has(Class::Work)
    }

    pub fn names_day(&self) -> bool {
        let times = rules::times_in(&self.words, self.calendar.context(Leaning::Future));
        times.into_iter().flat_map(|time| time.reading).any(|timing| timing.names_day)
    }

    /// Whether its time is one such as "in half an hour", which is the same instant in any zone.
    pub fn counts_from_now(&self) -> bool {
        let starts = |later| {
            let calendar = Calendar { now: self.calendar.now + later, ..self.calendar };
            let times = rules::times_in(&self.words, calendar.context(Leaning::Future));
            times
                .into_iter()
                .flat_map(|time| time.reading)
                .map(move |it| it.start.start(calendar.locale.zone))
        };
        let step = chrono::TimeDelta::minutes(1);
        starts(chrono::TimeDelta::zero()).zip(starts(step)).any(|(now, later)| later - now == step)
    }

    pub fn role(&self) -> Role {
        match (&self.typed, self.reminder_answer) {
            (
                Some(
                    Typed::Keep
                    | Typed::NotSpending
                    | Typed::Spending
                    | Typed::ChangeCategory
                    | Typed::FixEarlier
                    | Typed::SetZone(_),
                ),
                _,
            ) => Role::Command,
            (_, Some(_)) => Role::ReminderAnswer,
            _ => Role::Words,
        }
    }

    /// The state of a turn that release 0.1.0 stored without one, so that its buttons still work.
    pub fn recover_state(turn: &TurnRecord, calendar: Calendar) -> TurnState {
        let reading = Self::new(&turn.text, Calendar { now: turn.at, ..calendar });
        let mut state = TurnState {
            role: reading.role(),
            names_day: reading.names_day(),
            ..Default::default()
        };
        let ask = |action| {
            let has_asked = turn.records.is_empty() && !turn.listed.is_empty();
            (has_asked && turn.usage.rounds == 0).then_some(Pending::Which(action))
        };
        if reading.reminder_answer.is_some_and(|answer| answer.action == ReminderAction::Done) {
            state.question = ask(Action::Finish);
        }
        match reading.rules.intent.clone().map(|intent| intent.operation) {
            Some(Operation::Change(_, action)) => state.question = ask(action),
            Some(Operation::Query(Query::Inquire(inquiry))) => state.inquiry = Some(*inquiry),
            _ => {}
        }
        let context = reading.calendar.context(Leaning::Future);
        let mut timings = phrase::find(&turn.text, context).into_iter().flat_map(|it| it.reading);
        let other_day = timings.find_map(|timing| timing.alternative);
        TurnState { other_day: other_day.map(|other| other.to_iso(context.zone)), ..state }
    }
}

/// Whether a phrase of time runs on from its start: "since January", 「3月以降」.
pub fn is_open_ended(phrase: &str, calendar: Calendar) -> bool {
    words_of(phrase, calendar).has(Class::Since)
}

fn words_of(text: &str, calendar: Calendar) -> Words {
    Words::new(text, calendar.locale.language, zones::language_of(calendar.locale.zone))
}
