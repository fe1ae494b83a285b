//! What code can tell about a message without understanding it. The guards on a model rest on this.

use super::{
    grammar::{Class, Form, Words},
    purpose::{self, Purpose},
    rules::{self, Intent, LeadClause},
    stated_time::StatedTime,
    words_of,
};
use crate::domain::record::inquiry::Measure;
use crate::domain::{
    chat::wording::Calendar,
    ledger::numerals,
    record::{
        Record, RecordKind, Status,
        operation::{AccountsQuery, Doubt, Operation, Query},
    },
    search,
    series::reminder::Alerts,
    text::{
        fold,
        language::{is_han, is_kana},
    },
    time::phrase::Leaning,
};

#[derive(Debug)]
pub struct Cues {
    pub purpose: Purpose,
    /// It has no subject but what was said before: "did you save that?"
    pub points_back: bool,
    /// It asks about records, and tells nothing worth keeping.
    pub only_asks: bool,
    /// It ends in a question, which an action alone does not answer.
    pub also_asks: bool,
    /// It is a question about the user's own things.
    pub asks_of_own: bool,
    /// After a draft, it asks for another version.
    pub may_refine: bool,
    pub asks_for_total: bool,
    pub asks_for_reminder: bool,
    pub asks_for_brief: bool,
    /// It means a time that it does not name: 「等一下提醒我」.
    pub leaves_time_open: bool,
    /// The rules would file it.
    pub looks_new: bool,
    /// It holds a number or a word for money, or is in a script that code cannot read.
    pub may_name_amount: bool,
    /// How many items it seems to hold, at least one. Good enough to ask the model again.
    pub items: usize,
    /// How many items it certainly holds, at least one. Good enough to warn the user.
    pub sure_items: usize,
    pub lead: Option<OwnLead>,
    folded: String,
    ahead: StatedTime,
    behind: StatedTime,
    calendar: Calendar,
}

/// How long ahead the message itself asks to be reminded.
#[derive(Debug)]
pub struct OwnLead {
    pub alerts: Alerts,
    /// The message also has the time to count back from.
    pub is_anchored: bool,
    /// The message is nothing else: "remind me an hour before".
    is_alone: bool,
    calendar: Calendar,
}

impl OwnLead {
    /// Whether a model's `when` can only be this lead, mistaken for a new time.
    pub fn accounts_for(&self, when: &str) -> bool {
        self.is_alone || rules::read_lead(when, self.calendar).as_ref() == Some(&self.alerts)
    }
}

impl Cues {
    pub(super) fn read(words: &Words, intent: Option<&Intent>, calendar: Calendar) -> Self {
        let operation = intent.map(|intent| &intent.operation);
        let is_filing = matches!(operation, Some(Operation::Add(_)));
        let drafts = intent.map_or(&[][..], Intent::drafts);
        // A notice is full of dates, sums and lists, and is still one thing to keep.
        let is_notice = rules::is_notice(words);
        let question = purpose::closing_question(words).filter(|_| !is_notice);
        let clause = LeadClause::find(words, calendar).filter(|_| !is_notice);
        let told = (question.map(|start| words.head(start)))
            .or_else(|| clause.as_ref().map(LeadClause::rest));
        let items = match is_notice {
            true => 1,
            false => rules::split(told.as_ref().unwrap_or(words), calendar).len().max(drafts.len()),
        };
        let clause = clause.filter(|_| items == 1);
        let lead = clause.as_ref().map(|clause| OwnLead {
            alerts: clause.alerts.clone(),
            is_anchored: clause.is_anchored(calendar),
            is_alone: clause.rest().is_blank(),
            calendar,
        });
        let anchored = clause.filter(|clause| clause.is_anchored(calendar));
        let timed = anchored.map_or_else(|| words.clone(), |clause| clause.rest());
        let is_foreign = words.keys().iter().copied().any(is_foreign_letter);
        let time = |leaning| match is_foreign || items > 1 {
            true => StatedTime::Unclear,
            false => StatedTime::read(&timed, drafts, calendar, leaning),
        };
        let purpose = Purpose::of(words);
        let is_query = matches!(operation, Some(Operation::Query(_)));
        Self {
            purpose,
            points_back: words.is(Form::PointsBack) || purpose == Purpose::Acknowledgement,
            only_asks: is_query
                && (intent.is_some_and(Intent::is_sure)
                    || rules::is_bare_question(words, calendar)),
            also_asks: question.is_some(),
            asks_of_own: purpose == Purpose::Question && words.has(Class::Own),
            may_refine: words.has(Class::Refining),
            asks_for_total: match operation {
                Some(Operation::Query(Query::Inquire(inquiry))) => inquiry.measure == Measure::Sum,
                other => matches!(
                    other,
                    Some(Operation::Query(Query::Accounts(AccountsQuery::Report(_))))
                ),
            },
            asks_for_reminder: rules::asks_for_reminder(words, calendar),
            asks_for_brief: matches!(operation, Some(Operation::Prefer(it)) if it.brief.is_some()),
            leaves_time_open: matches!(drafts, [only] if only.doubt == Some(Doubt::Time)),
            looks_new: drafts.iter().any(|draft| draft.kind != RecordKind::Note)
                || (is_filing && intent.is_some_and(Intent::is_sure)),
            may_name_amount: is_foreign
                || words.keys().iter().any(|key| key.is_numeric())
                || numerals::has_scale(words.keys())
                || words.has(Class::Currency)
                || words.has(Class::Scale),
            items,
            sure_items: items.min(drafts.iter().filter(|it| it.doubt.is_none()).count()).max(1),
            lead,
            folded: fold(&words.typed()),
            ahead: time(Leaning::Future),
            behind: time(Leaning::Past),
            calendar,
        }
    }

    /// The message's time, as a record of this kind would have it.
    pub fn time(&self, kind: RecordKind) -> &StatedTime {
        if kind.moves_money() { &self.behind } else { &self.ahead }
    }

    /// How many of the message's items a record accounts for. One that is itself a list accounts
    /// for each of its items, unless it has one amount for them all.
    pub fn items_in(&self, record: &Record) -> usize {
        let content = words_of(record.content.as_str(), self.calendar);
        if record.kind.moves_money() { 1 } else { rules::split(&content, self.calendar).len() }
    }

    /// Whether the message has room for two records with these words.
    pub fn may_hold_twice(&self, content: &str) -> bool {
        self.items > 1 || self.folded.matches(&fold(content)).count() > 1
    }

    pub fn names(&self, record: &Record) -> bool {
        search::share_named(&self.folded, record) >= 0.5
    }

    /// Whether the message asks for nothing that the record does not already hold. Yesterday's
    /// lunch does not make today's a repeat, nor does a finished task, nor one at another time.
    pub fn restates(&self, record: &Record) -> bool {
        let rest = self.folded.replace(&fold(record.content.as_str()), "");
        let is_live = !record.kind.moves_money() && record.status != Some(Status::Done);
        search::share_named(&self.folded, record) >= 1.0
            && is_live
            && !rest.contains(char::is_numeric)
            && self.items == 1
    }
}

/// A letter of a script that the grammars do not know, such as Thai or Korean.
fn is_foreign_letter(letter: char) -> bool {
    let is_latin = letter < '\u{250}' || ('\u{ff21}'..='\u{ff5a}').contains(&letter);
    letter.is_alphabetic() && !(is_latin || is_han(letter) || is_kana(letter))
}
