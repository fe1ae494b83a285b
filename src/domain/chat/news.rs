//! What the owner is told about Notion without having asked.

use serde::{Deserialize, Serialize};

use crate::domain::{
    chat::wording::say,
    record::RecordId,
    text::{language::Language, one_line},
};

/// Of conflicts, and of parked rows. The rest are counted.
const NAMED: usize = 5;
const QUOTED_UNITS: usize = 60;

/// Stored as JSON until it is told.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    Trouble(Trouble),
    CaughtUp,
    /// Both sides changed one field, and `ours` gave way.
    Conflict {
        /// So that the news is erased with its record. Release 0.1.0 stored none.
        record: Option<RecordId>,
        content: String,
        field: String,
        ours: String,
    },
    Parked {
        record: Option<RecordId>,
        content: String,
        why: String,
    },
    MassDisappearance {
        count: u64,
    },
}

/// What stops the mirror as a whole, by what the owner can do about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Trouble {
    Unreachable,
    Token,
    Sharing,
    Capability,
    Blocks,
    Trashed,
    LinkedView,
}

impl News {
    /// Whether it is worth a push. The rest can wait for the next reply.
    pub fn is_urgent(&self) -> bool {
        !matches!(self, Self::Conflict { .. } | Self::Parked { .. })
    }

    fn line(&self, language: Language) -> String {
        let brief = |text: &str| one_line(text, QUOTED_UNITS);
        match self {
            Self::Trouble(trouble) => say!(language, trouble.key()),
            Self::CaughtUp => say!(language, "mirror.caught_up"),
            Self::Conflict { content, field, ours, .. } => say!(
                language,
                "mirror.conflict",
                content = brief(content),
                field = brief(field),
                ours = if ours.trim().is_empty() { "—".to_owned() } else { brief(ours) }
            ),
            Self::Parked { content, why, .. } => {
                say!(language, "mirror.parked", content = brief(content), why = one_line(why, 120))
            }
            Self::MassDisappearance { count } => say!(language, "mirror.vanished", count = count),
        }
    }
}

impl Trouble {
    fn key(self) -> &'static str {
        match self {
            Self::Unreachable => "mirror.unreachable",
            Self::Token => "mirror.token",
            Self::Sharing => "mirror.sharing",
            Self::Capability => "mirror.capability",
            Self::Blocks => "mirror.blocks",
            Self::Trashed => "mirror.in_trash",
            Self::LinkedView => "mirror.linked_view",
        }
    }
}

/// One message that fits a bubble, however much there is to tell.
pub fn digest(news: &[News], language: Language) -> String {
    let lines_of = |is_wanted: fn(&News) -> bool| -> Vec<String> {
        news.iter().filter(|it| is_wanted(it)).map(|it| it.line(language)).collect()
    };
    // Of troubles that have come and gone unheard, the latest say how things stand.
    let mut lines = lines_of(News::is_urgent);
    lines.drain(..lines.len().saturating_sub(NAMED));
    for (group, more_key) in [
        (lines_of(|it| matches!(it, News::Conflict { .. })), "mirror.more_conflicts"),
        (lines_of(|it| matches!(it, News::Parked { .. })), "mirror.more_parked"),
    ] {
        let more = group.len().saturating_sub(NAMED);
        lines.extend(group.into_iter().take(NAMED));
        lines.extend((more > 0).then(|| say!(language, more_key, count = more)));
    }
    lines.join("\n")
}
