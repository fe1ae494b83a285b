//! What a button asks for, and how that is written into its data.

use chrono::NaiveDateTime;
use strum::{EnumString, IntoStaticStr};

use crate::domain::chat::{
    event::EventId,
    outgoing::{Button, ButtonAction},
};

/// A press of a button that the reply to `event` had.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Press {
    pub action: TurnAction,
    pub event: EventId,
}

/// A button names only a turn, never a record or a value, so stale data can do nothing new.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TurnAction {
    /// Keep the message as a note.
    Keep,
    Undo,
    /// List what a total added up.
    Itemize,
    /// List the entries behind a report's bar at this position, from 1.
    Bar(usize),
    /// Finish the task at this position of a list, from 1.
    Tick(usize),
    /// Go on with a list.
    More,
    /// Take the other reading of "tomorrow".
    OtherDay,
    /// Answer "which one?" with this position, from 1.
    Pick(usize),
    /// Move what was filed to a time that the user picks.
    Reschedule,
    /// Answer "when?" with so many minutes from now.
    InMinutes(u32),
    /// Turn what was taken for an expense into a note.
    NotSpending,
    /// The reverse.
    Spending,
    /// Ask which category the entry is to have.
    ChangeCategory,
    /// Take the category that was offered at this position, from 1.
    Category(usize),
    /// Apply what was taught to the earlier entries.
    FixEarlier,
    /// Import the message's file.
    Import {
        with_matches: bool,
    },
    /// Do what the turn held back for a tap, or drop it.
    Decide(Decision),
    /// Answer a reminder about its record at this position, from 1.
    Reminder(ReminderAction, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ReminderAction {
    Done,
    InAnHour,
    Tomorrow,
    /// Again at a time that the user picks or types.
    At,
    /// Leave out this occurrence of a series.
    Skip,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Run,
    Cancel,
}

impl TurnAction {
    pub fn button(self, event: &EventId, label: String) -> Button {
        Button { label, action: ButtonAction::Press(self.data(event)) }
    }

    pub fn picker(self, event: &EventId, label: String, initial: NaiveDateTime) -> Button {
        Button { label, action: ButtonAction::PickTime { data: self.data(event), initial } }
    }

    fn data(self, event: &EventId) -> String {
        let name = match self {
            Self::Keep => "keep".to_owned(),
            Self::Undo => "undo".to_owned(),
            Self::Itemize => "itemize".to_owned(),
            Self::Bar(position) => format!("bar.{position}"),
            Self::Tick(position) => format!("tick.{position}"),
            Self::More => "more".to_owned(),
            Self::OtherDay => "other_day".to_owned(),
            Self::Pick(position) => position.to_string(),
            Self::Reschedule => "reschedule".to_owned(),
            Self::InMinutes(minutes) => format!("in.{minutes}"),
            Self::NotSpending => "not_spending".to_owned(),
            Self::Spending => "spending".to_owned(),
            Self::ChangeCategory => "change_category".to_owned(),
            Self::Category(position) => format!("category.{position}"),
            Self::FixEarlier => "fix_earlier".to_owned(),
            Self::Import { with_matches: false } => "import".to_owned(),
            Self::Import { with_matches: true } => "import_all".to_owned(),
            Self::Decide(Decision::Run) => "run".to_owned(),
            Self::Decide(Decision::Cancel) => "cancel".to_owned(),
            Self::Reminder(action, position) => format!("{}.{position}", <&str>::from(action)),
        };
        format!("{name}:{event}")
    }
}

impl Press {
    pub fn parse(data: &str) -> Option<Self> {
        let (name, event) = data.split_once(':').filter(|_| !data.contains('\0'))?;
        let action = match name {
            "keep" => TurnAction::Keep,
            "undo" => TurnAction::Undo,
            "itemize" => TurnAction::Itemize,
            "more" => TurnAction::More,
            "other_day" => TurnAction::OtherDay,
            "reschedule" => TurnAction::Reschedule,
            "not_spending" => TurnAction::NotSpending,
            "spending" => TurnAction::Spending,
            "change_category" => TurnAction::ChangeCategory,
            "fix_earlier" => TurnAction::FixEarlier,
            "import" => TurnAction::Import { with_matches: false },
            "import_all" => TurnAction::Import { with_matches: true },
            "run" => TurnAction::Decide(Decision::Run),
            "cancel" => TurnAction::Decide(Decision::Cancel),
            other => match other.split_once('.') {
                Some(("category", position)) => TurnAction::Category(position.parse().ok()?),
                Some(("bar", position)) => TurnAction::Bar(position.parse().ok()?),
                Some(("tick", position)) => TurnAction::Tick(position.parse().ok()?),
                Some(("in", minutes)) => TurnAction::InMinutes(minutes.parse().ok()?),
                Some((action, position)) => {
                    TurnAction::Reminder(action.parse().ok()?, position.parse().ok()?)
                }
                None => TurnAction::Pick(other.parse().ok()?),
            },
        };
        Some(Self { action, event: EventId::new(event) })
    }
}

/// Each is in the language of its place, so a tap also tells us which language to answer in.
pub fn zone_buttons() -> Vec<Button> {
    [("台北", "時區 臺北"), ("東京", "タイムゾーン 東京")]
        .map(|(label, words)| Button {
            label: label.to_owned(),
            action: ButtonAction::Say(words.to_owned()),
        })
        .into()
}
