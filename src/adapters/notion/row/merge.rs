//! The three-way merge of a record, its row, and the copy that both last agreed on.

use std::collections::BTreeSet;

use chrono_tz::Tz;
use strum::VariantArray;

use super::repeat_cell;
use crate::{
    adapters::notion::schema::{Field, option_name},
    domain::{
        record::{
            Record, RecordKind, Status,
            tags::{MAX_TAGS, Tags},
        },
        text::{fold, language::Language},
    },
};

/// A piece of a record that changes as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray)]
pub enum Part {
    Content,
    Kind,
    Status,
    Date,
    Repeat,
    Money,
    Category,
    Tags,
    Captured,
    Remind,
    /// With how far an event has been ticked off.
    Snooze,
    Keywords,
    /// Who else is in an entry, what it refunds, the list that it is on, and whether it stands.
    Links,
}

/// The parts that only `mishu data` holds.
pub const HIDDEN: [Part; 4] = [Part::Remind, Part::Snooze, Part::Keywords, Part::Links];

#[derive(Debug, PartialEq, Eq)]
pub struct Merged {
    pub record: Record,
    /// The parts that both sides changed. Notion's value was kept.
    pub conflicts: Vec<Part>,
}

pub fn merge(base: &Record, ours: &Record, theirs: &Record) -> Merged {
    let mut record = ours.clone();
    let mut conflicts = Vec::new();
    for part in differences(base, theirs) {
        let is_contested = !part.agrees(ours, base) && !part.agrees(ours, theirs);
        if is_contested && part == Part::Tags {
            record.tags = merge_tags(&base.tags, &ours.tags, &theirs.tags);
        } else {
            part.copy(theirs, &mut record);
            // A category that was only filled in gives way to the row's own without a word.
            let was_filled_in = part == Part::Category && base.category.is_none();
            conflicts.extend((is_contested && !was_filled_in).then_some(part));
        }
    }
    // A snooze applied to the old due time, so it ends when that changes.
    if record.due != ours.due && theirs.snoozed_until == base.snoozed_until {
        record.snoozed_until = None;
    }
    if record.kind == RecordKind::Task {
        record.status.get_or_insert(Status::Open);
    }
    Merged { record, conflicts }
}

/// The base, with those parts of an unanswered update that the row shows to have been saved.
/// Without this our own write would pass for an edit in Notion, and beat a later one of ours.
pub fn with_saved(base: &Record, attempt: &Record, theirs: &Record) -> Record {
    let saved = differences(base, attempt).into_iter().filter(|part| part.agrees(attempt, theirs));
    overlay(base, theirs, saved)
}

pub fn overlay(under: &Record, over: &Record, parts: impl IntoIterator<Item = Part>) -> Record {
    let mut record = under.clone();
    parts.into_iter().for_each(|part| part.copy(over, &mut record));
    record
}

pub fn differences(one: &Record, other: &Record) -> Vec<Part> {
    Part::VARIANTS.iter().copied().filter(|part| !part.agrees(one, other)).collect()
}

impl Part {
    /// The columns that show it. The first is the one that the owner would name.
    pub fn fields(self) -> &'static [Field] {
        match self {
            Self::Content => &[Field::Title, Field::FullText],
            Self::Kind => &[Field::Kind],
            Self::Status => &[Field::Status],
            Self::Date => &[Field::Date],
            Self::Repeat => &[Field::Repeat],
            Self::Money => &[Field::Amount, Field::Currency],
            Self::Category => &[Field::Category],
            Self::Tags => &[Field::Tags],
            Self::Captured => &[Field::Captured],
            Self::Remind | Self::Snooze | Self::Keywords | Self::Links => &[],
        }
    }

    /// Its value, for a person to read.
    pub fn text(self, record: &Record, zone: Tz, language: Language) -> String {
        let name = |word: &str| option_name(word, language);
        let text = match self {
            Self::Content => Some(record.content.as_str().to_owned()),
            Self::Kind => Some(name(record.kind.as_str())),
            Self::Status => record.status.map(|status| name(status.as_str())),
            Self::Date => record.due.map(|due| {
                due.to_iso(zone).replace('T', " ").chars().take("2027-01-31 21:10".len()).collect()
            }),
            Self::Repeat => Some(repeat_cell::write(record)),
            Self::Money => record.money.map(|money| money.display(money.currency)),
            Self::Category => record.category.as_ref().map(|it| it.name(language)),
            Self::Tags => Some(record.tags.as_slice().join(", ")),
            Self::Captured | Self::Remind | Self::Snooze | Self::Keywords | Self::Links => None,
        };
        text.unwrap_or_default()
    }

    fn agrees(self, one: &Record, other: &Record) -> bool {
        let set = |tags: &Tags| tags.as_slice().iter().cloned().collect::<BTreeSet<_>>();
        match self {
            Self::Content => one.content == other.content,
            Self::Kind => one.kind == other.kind,
            Self::Status => one.status == other.status,
            Self::Date => (one.due, one.end) == (other.due, other.end),
            Self::Repeat => repeat_cell::write(one) == repeat_cell::write(other),
            Self::Money => one.money == other.money,
            Self::Category => one.category == other.category,
            Self::Links => {
                (&one.people, &one.refund_of, &one.list, one.is_standing)
                    == (&other.people, &other.refund_of, &other.list, other.is_standing)
            }
            Self::Tags => set(&one.tags) == set(&other.tags),
            Self::Captured => one.captured_at == other.captured_at,
            Self::Remind => one.remind == other.remind,
            Self::Snooze => {
                (one.snoozed_until, one.exceptions.done_through)
                    == (other.snoozed_until, other.exceptions.done_through)
            }
            Self::Keywords => one.keywords == other.keywords,
        }
    }

    fn copy(self, from: &Record, to: &mut Record) {
        match self {
            Self::Content => to.content.clone_from(&from.content),
            Self::Kind => to.kind = from.kind,
            Self::Status => (to.status, to.done_at) = (from.status, from.done_at),
            Self::Date => (to.due, to.end) = (from.due, from.end),
            Self::Repeat => {
                to.repeat.clone_from(&from.repeat);
                to.exceptions.skipped.clone_from(&from.exceptions.skipped);
            }
            Self::Money => to.money = from.money,
            Self::Category => to.category.clone_from(&from.category),
            Self::Links => {
                (to.people, to.refund_of) = (from.people.clone(), from.refund_of.clone());
                (to.list, to.is_standing) = (from.list.clone(), from.is_standing);
            }
            Self::Tags => to.tags.clone_from(&from.tags),
            Self::Captured => to.captured_at = from.captured_at,
            Self::Remind => to.remind.clone_from(&from.remind),
            Self::Snooze => {
                (to.snoozed_until, to.exceptions.done_through) =
                    (from.snoozed_until, from.exceptions.done_through)
            }
            Self::Keywords => to.keywords.clone_from(&from.keywords),
        }
    }
}

/// What either side has added is in, and what either has removed is out.
fn merge_tags(base: &Tags, ours: &Tags, theirs: &Tags) -> Tags {
    let has = |tags: &Tags, tag: &str| tags.as_slice().iter().any(|own| fold(own) == fold(tag));
    let kept = theirs.as_slice().iter().filter(|tag| has(ours, tag) || !has(base, tag));
    let added = ours.as_slice().iter().filter(|tag| !has(base, tag) && !has(theirs, tag));
    Tags::parse(kept.chain(added).take(MAX_TAGS)).unwrap_or_else(|_| theirs.clone())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::domain::formats::record_json::example;

    fn task(changes: Value) -> Record {
        let mut json = json!({"id": "a", "type": "task", "content": "old", "tags": ["p", "q"]});
        json.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        example(json)
    }

    #[track_caller]
    fn check(ours: Value, theirs: Value, expected: Value, conflicts: &[Part]) {
        let merged = merge(&task(json!({})), &task(ours), &task(theirs));
        assert_eq!(merged, Merged { record: task(expected), conflicts: conflicts.to_vec() });
    }

    #[test]
    fn different_parts_merge_and_on_the_same_part_notion_wins() {
        let both = json!({"content": "ours", "status": "done"});
        check(json!({"content": "ours"}), json!({"status": "done"}), both.clone(), &[]);
        check(both.clone(), both.clone(), both.clone(), &[]);
        let won = json!({"content": "theirs", "status": "done"});
        check(both, json!({"content": "theirs"}), won, &[Part::Content]);
    }

    #[test]
    fn tags_merge_as_sets() {
        let tags = |tags: &[&str]| json!({"tags": tags});
        check(tags(&["q", "x", "Z"]), tags(&["p", "y", "z"]), tags(&["y", "z", "x"]), &[]);
    }

    #[test]
    fn moving_the_row_drops_a_snooze() {
        let moved = json!({"due": "2027-03-01"});
        check(json!({"snoozed_until": "2027-02-01T09:00:00+08:00"}), moved.clone(), moved, &[]);
    }

    #[test]
    fn our_own_unanswered_write_does_not_beat_a_later_one() {
        let (base, sent) = (task(json!({})), task(json!({"content": "sent"})));
        let theirs = task(json!({"content": "sent", "status": "done"}));
        let merged = merge(&with_saved(&base, &sent, &theirs), &base, &theirs);
        assert_eq!(merged, Merged { record: task(json!({"status": "done"})), conflicts: vec![] });
    }
}
