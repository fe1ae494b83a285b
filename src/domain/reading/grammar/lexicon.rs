//! The word lists of `languages/*/words.txt` and `categories.txt`, as the build compiled them.

use std::{ops::Range, sync::LazyLock};

use fst::raw::{Fst, Output};
use strum::{IntoStaticStr, VariantArray};

use crate::domain::text::language::Language;

static WORDS: LazyLock<Fst<&[u8]>> = LazyLock::new(|| {
    let bytes: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/lexicon.fst"));
    Fst::new(bytes).expect("the build wrote it")
});
/// For each value in [`WORDS`], the language and the name of each list that the word is on.
static SENSES: &[&[(&str, &str)]] = include!(concat!(env!("OUT_DIR"), "/senses.rs"));

/// The lists that code asks for. Patterns name others too. Each is explained where English has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Class {
    // Manner
    Courtesy,
    CanYou,
    WouldYou,
    Softener,
    QuestionMark,
    Intact,
    TieFirst,
    TieLast,
    Complication,
    Wavering,
    Clause,
    Aside,
    Reference,
    Several,
    Oops,
    Feeling,
    DeniesNext,
    DeniesLast,
    // New records
    Label,
    OnlyLabel,
    LikelyLabel,
    NoBody,
    Event,
    Errand,
    Alert,
    Container,
    Connective,
    And,
    Detail,
    Notice,
    KeyDate,
    // Time
    SurelyTime,
    Deadline,
    VagueTime,
    Whenever,
    Of,
    Evening,
    Relative,
    DateMark,
    Reminding,
    Reckoned,
    HalfOfDay,
    ExactDay,
    // Money
    Category,
    Purchase,
    Measure,
    Currency,
    Sign,
    Scale,
    Counter,
    Bill,
    Owing,
    Income,
    PaidOut,
    NotSpent,
    Reckoning,
    Operator,
    MoneyTie,
    Asked,
    Partial,
    // The ledger
    CategoryName,
    CategoryHint,
    Overriding,
    Vague,
    Purpose,
    Cooked,
    NotPerson,
    Honorific,
    Me,
    AndPerson,
    Sharing,
    Heads,
    InFull,
    Half,
    Remainder,
    Doubting,
    Festival,
    Per,
    Each,
    Discount,
    HalfPrice,
    Automatic,
    Booking,
    Budget,
    BudgetTie,
    // Stored records
    That,
    Filler,
    Generic,
    Verb,
    Numbering,
    Ordinal,
    Subscription,
    // Series and lists
    Anniversary,
    Recurring,
    Altering,
    Resuming,
    Scope,
    Until,
    SeriesTie,
    UntilDone,
    ListWord,
    UsualList,
    ListTie,
    AndItem,
    // Questions
    Kind,
    Agenda,
    Tasks,
    Overdue,
    Itemised,
    Asking,
    Show,
    QuestionWord,
    HowMuch,
    Spend,
    Sum,
    ByTag,
    AllTime,
    TotalTie,
    Ask,
    AskLikeTime,
    AskTie,
    Doing,
    Since,
    DayPart,
    AndFor,
    Versus,
    Except,
    Rank,
    Attribute,
    Whose,
    Replacing,
    // Settings
    Language,
    // What a model is wanted for
    Work,
    Refining,
    Own,
}

/// A word of a list, where it stands in a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// In letters.
    pub range: Range<usize>,
    list: &'static str,
}

impl Entry {
    pub fn is(&self, class: Class) -> bool {
        self.is_on(class.into())
    }

    /// `currency.JPY` is part of the list `currency`.
    pub(super) fn is_on(&self, name: &str) -> bool {
        matches!(self.list.as_bytes().get(name.len()), None | Some(b'.'))
            && self.list.starts_with(name)
    }

    /// The `JPY` of `currency.JPY`.
    pub fn value(&self) -> &'static str {
        self.list.split_once('.').map_or("", |(_, value)| value)
    }
}

/// Every listed word that starts at `start`. English words and the names of things count in any
/// language, since people mix them in.
pub fn entries_at(keys: &[char], start: usize, language: Language) -> Vec<Entry> {
    let (mut node, mut output, mut entries) = (WORDS.root(), Output::zero(), Vec::new());
    for (end, letter) in (start + 1..).zip(keys.iter().skip(start)) {
        for byte in letter.encode_utf8(&mut [0; 4]).bytes() {
            let Some(step) = node.find_input(byte).map(|at| node.transition(at)) else {
                return entries;
            };
            (node, output) = (WORDS.node(step.addr), output.cat(step.out));
        }
        let position = output.cat(node.final_output()).value() as usize;
        let senses = SENSES.get(position).filter(|_| node.is_final()).copied().unwrap_or_default();
        for (tag, list) in senses {
            let entry = Entry { range: start..end, list };
            let is_own = [language.tag(), Language::English.tag()].contains(tag);
            if is_own || (entry.is(Class::Category) && end > start + 1) {
                entries.push(entry);
            }
        }
    }
    entries
}
