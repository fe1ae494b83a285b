//! What is said, and by whom. Each message holds a marker of its own, by which its record, its
//! row, its answer and its reminder are found.

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

/// Notion takes three requests a second, so only ideas go there, and only about this many.
const MOST_IDEAS: usize = 40;
pub const DEBTOR: &str = "Amy";
pub const ROUTINE_STARTS_IN_DAYS: u64 = 10;

#[derive(Debug, Clone, Copy)]
pub struct Size {
    pub seed: u64,
    pub messages: usize,
    pub kills: usize,
}

impl Size {
    pub fn from_environment() -> Self {
        let read = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
        Self {
            seed: read("SOAK_SEED", 1) as u64,
            messages: read("SOAK_MESSAGES", 300),
            kills: read("SOAK_KILLS", 8),
        }
    }

    /// They are numbered from 1. Chat 0 is the one that is reminded.
    pub fn chats(self) -> usize {
        (self.messages / 15).clamp(1, 32)
    }

    pub fn messages_per_idea(self) -> usize {
        (self.messages / MOST_IDEAS).max(30)
    }

    /// A stream for each actor, so that the order in which they run changes no one's dice.
    pub fn dice(self, actor: &str) -> StdRng {
        let mix = |seed: u64, byte| seed.wrapping_mul(257).wrapping_add(u64::from(byte));
        StdRng::seed_from_u64(actor.bytes().fold(self.seed, mix))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Task,
    Note,
    Idea,
    Expense(u32),
    Income(u32),
    /// An expense of twice this much, shared with [`DEBTOR`].
    Split(u32),
    ListItem,
    /// A daily task that starts in [`ROUTINE_STARTS_IN_DAYS`].
    Routine,
    ReminderInSeconds(i64),
    /// The model works out a wrong date.
    TaskInDays(u64),
    /// The model looks the expenses up, and gives a wrong sum.
    Total,
    /// The model files it, and takes a second round to say so.
    TwoRounds,
    /// The model files nothing, and says that it has.
    Lie,
    /// The model calls tools for ever.
    EndlessCalls,
    /// The model writes for ever.
    EndlessWords,
    ModelDown,
    /// From an account that is not the owner's.
    Stranger,
    /// A button, on the answer or the reminder that has the same marker.
    Press(Button),
    /// A message that changes the record with the same marker.
    Then(Change),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Amount(u32),
    /// Done twice, it would move a routine on by two days.
    Skip,
    Erase,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Undo,
    SaveAsNote,
    Done,
}

pub struct Chat {
    pub number: usize,
    /// Each with its marker.
    pub messages: Vec<(Kind, String)>,
}

pub fn deal(size: Size) -> Vec<Chat> {
    let mut dice = size.dice("script");
    let mut kinds: Vec<Kind> = (0..size.messages)
        .map(|number| match number % 100 {
            0..15 => Kind::Task,
            15..18 => Kind::ListItem,
            18..23 => Kind::Routine,
            23..25 => Kind::Income(dice.random_range(3..900)),
            25..28 => Kind::Split(dice.random_range(3..900)),
            28..42 => Kind::Note,
            // The rules are not sure of a price under $3, and ask the model.
            42..67 => Kind::Expense(dice.random_range(3..900)),
            67..73 => Kind::ReminderInSeconds(dice.random_range(2..8)),
            73..79 => Kind::TaskInDays(dice.random_range(3..60)),
            79..84 => Kind::Total,
            84..90 => Kind::TwoRounds,
            90..93 => Kind::Lie,
            93 => Kind::EndlessCalls,
            94 => Kind::EndlessWords,
            95..97 => Kind::ModelDown,
            _ => Kind::Stranger,
        })
        .collect();
    kinds.shuffle(&mut dice);
    kinds.iter_mut().step_by(size.messages_per_idea()).for_each(|kind| *kind = Kind::Idea);
    let chat = |number: usize| {
        let own = kinds.iter().enumerate().skip(number - 1).step_by(size.chats());
        Chat { number, messages: own.map(|(serial, kind)| (*kind, marker(serial))).collect() }
    };
    (1..=size.chats()).map(chat).collect()
}

impl Kind {
    pub fn words(self, marker: &str, chat: usize) -> String {
        match self {
            Self::Task => format!("todo {marker}"),
            Self::Note => format!("note: {marker}"),
            Self::Idea => format!("idea: {marker}"),
            Self::Expense(amount) => format!("expense: {marker} {amount} #c{chat}z"),
            Self::Income(amount) => format!("income: {marker} {amount}"),
            Self::Split(share) => format!("expense: {marker} {} split with {DEBTOR}", share * 2),
            Self::ListItem => format!("add {marker} to the shopping list"),
            Self::Routine => {
                format!("todo {marker} every day starting in {ROUTINE_STARTS_IN_DAYS} days")
            }
            Self::Then(Change::Amount(amount)) => format!("change {marker} to ${amount}"),
            Self::Then(Change::Skip) => format!("skip {marker}"),
            Self::Then(Change::Erase) => format!("erase {marker} for good"),
            Self::ReminderInSeconds(wait) => {
                format!("remind me in {wait} seconds to call {marker}")
            }
            Self::TaskInDays(days) => format!("somebody should weed {marker} in {days} days"),
            Self::Total => format!("how much have I spent on c{chat}z"),
            Self::TwoRounds | Self::Stranger => format!("somebody should paint {marker}"),
            Self::Lie => format!("somebody should polish {marker}"),
            Self::EndlessCalls => format!("somebody should chase {marker}"),
            Self::EndlessWords => format!("somebody should describe {marker}"),
            Self::ModelDown => format!("somebody should mend {marker}"),
            Self::Press(_) => panic!("a button has data, not words"),
        }
    }
}

/// Every tenth chat is on Telegram.
pub fn telegram_account(chat: usize) -> Option<i64> {
    (chat % 10 == 1).then_some(7_000_000_000 + chat as i64)
}

pub fn account(chat: usize) -> String {
    format!("U{:032x}", chat + 1)
}

/// In consonants, since the rules leave a title with a number in it to the model.
pub fn marker(serial: usize) -> String {
    let consonant = |digit: u8| char::from(b"bcdfghjklm"[usize::from(digit - b'0')]);
    format!("w{}x", String::from_iter(format!("{serial:07}").bytes().map(consonant)))
}

pub fn markers(text: &str) -> impl Iterator<Item = &str> {
    let is_marker = |word: &&str| word.len() == 9 && word.starts_with('w') && word.ends_with('x');
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(is_marker)
}
