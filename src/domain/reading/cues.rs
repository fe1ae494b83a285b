//! What code can tell about a message without understanding it. The guards on a model rest on this.

use super::{
    items,
    purpose::{self, Purpose},
    rules::{self, LeadClause, Meaning, Parsed},
    stated_time::StatedTime,
};
use crate::domain::{
    chat::wording::Calendar,
    record::{
        Record, RecordKind, Status,
        operation::{Draft, Operation, Query},
    },
    search,
    series::reminder::Lead,
    text::{
        fold,
        language::{is_han, is_kana},
    },
    time::{Moment, phrase::Leaning},
};

const SPELT_OUT_AMOUNT: &str =
    "十|百|千|万|萬|元|塊|円|hundred|thousand|grand|dollar|buck|euro|pound|yen";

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
}

/// How long ahead the message itself asks to be reminded.
#[derive(Debug)]
pub struct OwnLead {
    pub lead: Lead,
    /// The message also has the time to count back from.
    pub is_anchored: bool,
    /// The message is nothing else: "remind me an hour before".
    is_alone: bool,
}

impl OwnLead {
    /// Whether a model's `when` can only be this lead, mistaken for a new time.
    pub fn accounts_for(&self, when: &str) -> bool {
        self.is_alone || rules::read_lead(when) == Some(self.lead)
    }
}

impl Cues {
    pub(super) fn read(text: &str, parsed: Option<&Parsed>, calendar: Calendar) -> Self {
        let operation = parsed.and_then(|parsed| match &parsed.meaning {
            Meaning::Operation(operation) => Some(operation),
            Meaning::BareTime(_) => None,
        });
        let drafts: &[Draft] = match operation {
            Some(Operation::Add(drafts)) => drafts,
            _ => &[],
        };
        // A notice is full of dates, sums and lists, and is still one thing to keep.
        let is_notice = purpose::is_notice(text);
        let also_asks = !is_notice && purpose::also_asks(text);
        let items =
            if is_notice { 1 } else { (items::count(text) - usize::from(also_asks)).max(1) };
        let clause = LeadClause::find(text).filter(|_| items == 1 && !is_notice);
        let context = calendar.context(Leaning::Future);
        let lead = clause.as_ref().map(|clause| OwnLead {
            lead: clause.lead,
            is_anchored: clause.is_anchored(context),
            is_alone: clause.rest().is_empty(),
        });
        let anchored = clause.filter(|clause| clause.is_anchored(context));
        let timed_text = anchored.map_or_else(|| text.to_owned(), |clause| clause.rest());
        let is_foreign = text.contains(is_foreign_letter);
        let time = |leaning| match is_foreign || items > 1 {
            true => StatedTime::Unclear,
            false => StatedTime::read(&timed_text, drafts, calendar.context(leaning)),
        };
        let folded = fold(text);
        let has_clock =
            |draft: &Draft| draft.timing().is_some_and(|it| matches!(it.start, Moment::Instant(_)));
        let anchored_drafts =
            drafts.iter().filter(|draft| draft.money.is_some() || has_clock(draft)).count();
        Self {
            purpose: Purpose::of(text),
            points_back: purpose::points_back(text),
            only_asks: parsed.is_some_and(|parsed| rules::only_asks(text, parsed, calendar)),
            also_asks,
            asks_of_own: Purpose::of(text) == Purpose::Question && purpose::is_about_own(text),
            may_refine: purpose::asks_for_another_version(text),
            asks_for_total: matches!(operation, Some(Operation::Query(Query::Total(_)))),
            asks_for_reminder: rules::asks_for_reminder(text),
            asks_for_brief: matches!(operation, Some(Operation::Prefer(it)) if it.brief.is_some()),
            looks_new: !drafts.is_empty(),
            may_name_amount: is_foreign
                || folded.contains(char::is_numeric)
                || SPELT_OUT_AMOUNT.split('|').any(|word| folded.contains(word)),
            items,
            sure_items: items.min(anchored_drafts.max(items::plainly_listed(text))).max(1),
            lead,
            folded,
            ahead: time(Leaning::Future),
            behind: time(Leaning::Past),
        }
    }

    /// The message's time, as a record of this kind would have it.
    pub fn time(&self, kind: RecordKind) -> &StatedTime {
        if kind.moves_money() { &self.behind } else { &self.ahead }
    }

    /// How many of the message's items a record accounts for. One that is itself a list accounts
    /// for each of its items, unless it has one amount for them all.
    pub fn items_in(&self, record: &Record) -> usize {
        if record.kind.moves_money() { 1 } else { items::count(record.content.as_str()) }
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
