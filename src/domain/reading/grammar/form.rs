//! The shapes that a sentence can have, each a section of every `languages/*/patterns.txt`.

use std::sync::OnceLock;

use strum::{EnumCount, IntoStaticStr, VariantArray};

use super::{
    matcher::{self, Match},
    pattern::{Force, Pattern, Slot},
    sections::lines,
    words::Words,
};
use crate::domain::text::language::Language;

/// Each is explained where English has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Form {
    // Controls
    Undo,
    Yes,
    Help,
    Greeting,
    Setting,
    ZoneCommand,
    Feed,
    Brief,
    // Requests
    Remind,
    File,
    NoteLast,
    Lead,
    Ahead,
    ReminderAnswer,
    Insist,
    // Commands
    Search,
    Finish,
    Delete,
    Erase,
    Cancel,
    Change,
    Shift,
    Rename,
    Correction,
    Afterthought,
    Misrecorded,
    Misnamed,
    Slip,
    Recount,
    Command,
    // Series and lists
    Anniversary,
    Absent,
    Unaltered,
    Reschedule,
    Lasting,
    Occurrences,
    Scope,
    More,
    ListAdd,
    ListShow,
    Tick,
    ToBuy,
    // Statements
    Question,
    Chat,
    Fact,
    Errand,
    Intention,
    OfTheMoment,
    Past,
    Arranged,
    NotYet,
    Paid,
    Unpaid,
    Unfinished,
    // Questions and standing facts
    ToFindOut,
    Threshold,
    Top,
    Either,
    Wondering,
    WantedFact,
    NotesAbout,
    Standing,
    UsualLead,
    Recall,
    Forget,
    // The ledger
    Received,
    Loan,
    Refund,
    Transfer,
    Split,
    SplitWith,
    Shared,
    Share,
    PaidBy,
    Instalments,
    StopBooking,
    NewPrice,
    Categorise,
    Describe,
    Limit,
    Accounts,
    // What a model is wanted for
    Request,
    CheckUp,
    Drafting,
    PointsBack,
}

impl Words {
    /// The pattern of the form that matches the whole text and understands most of it.
    pub fn read_as(&self, form: Form) -> Option<Match<'_>> {
        self.best(form, Match::unread)
    }

    /// For a form that may occur twice: the match with least in the slot that comes before it.
    pub fn earliest(&self, form: Form, before: Slot) -> Option<Match<'_>> {
        self.best(form, |found| (found.range(before).map(|range| range.len()), found.unread()))
    }

    fn best<'a, K: Ord>(&'a self, form: Form, rank: impl Fn(&Match<'a>) -> K) -> Option<Match<'a>> {
        let (exceptions, patterns): (Vec<&Pattern>, Vec<_>) =
            self.patterns(form).partition(|pattern| pattern.force == Force::Exception);
        let matches = patterns.into_iter().filter_map(|pattern| matcher::run(pattern, self));
        let best = matches.min_by_key(rank)?;
        exceptions.into_iter().all(|pattern| matcher::run(pattern, self).is_none()).then_some(best)
    }

    pub fn is(&self, form: Form) -> bool {
        self.read_as(form).is_some()
    }

    /// English patterns also apply to a text with some Chinese or Japanese in it.
    fn patterns(&self, form: Form) -> impl Iterator<Item = &'static Pattern> {
        let own = Some(self.language()).filter(|own| *own != Language::English);
        own.into_iter().chain([Language::English]).flat_map(move |language| form.patterns(language))
    }
}

impl Form {
    /// Compiled when they are first needed.
    pub(super) fn patterns(self, language: Language) -> &'static [Pattern] {
        type Forms = [OnceLock<Vec<Pattern>>; Form::COUNT];
        static COMPILED: [Forms; Language::VARIANTS.len()] =
            [const { [const { OnceLock::new() }; Form::COUNT] }; Language::VARIANTS.len()];
        let compile = || {
            let own = lines(source(language)).filter_map(|(section, line)| {
                let (name, value) = section.split_once('.').unwrap_or((section, ""));
                (name == <&str>::from(self)).then(|| Pattern::compile(line, value))?
            });
            own.collect()
        };
        let cell = COMPILED.get(language as usize).and_then(|forms| forms.get(self as usize));
        cell.map_or(&[], |cell| cell.get_or_init(compile))
    }
}

pub(super) fn source(language: Language) -> &'static str {
    match language {
        Language::Chinese => include_str!("../../../../languages/zh-TW/patterns.txt"),
        Language::Japanese => include_str!("../../../../languages/ja/patterns.txt"),
        Language::English => include_str!("../../../../languages/en/patterns.txt"),
    }
}
