//! Which Notion databases hold which records, and in which columns.

use anyhow::{Context, bail};

use super::values::Values;
use crate::{
    adapters::notion::{Link, Targets},
    domain::record::RecordKind,
};

/// A table in `mishu.toml`, and JSON elsewhere.
pub const COLUMNS: &str = "MISHU_NOTION__COLUMNS";
const MAIN: &str = "MISHU_NOTION__DATABASE";
const BY_KIND: [(RecordKind, &str); 6] = [
    (RecordKind::Task, "MISHU_NOTION__TASK_DATABASE"),
    (RecordKind::Note, "MISHU_NOTION__NOTE_DATABASE"),
    (RecordKind::Idea, "MISHU_NOTION__IDEA_DATABASE"),
    (RecordKind::Event, "MISHU_NOTION__EVENT_DATABASE"),
    (RecordKind::Expense, "MISHU_NOTION__EXPENSE_DATABASE"),
    (RecordKind::Income, "MISHU_NOTION__INCOME_DATABASE"),
];

/// `None` if no database is set.
pub fn targets(values: &Values) -> anyhow::Result<Option<Targets>> {
    let link = |name: &str| {
        let Some(text) = values.text(name) else { return Ok(None) };
        let link = Link::parse(text).with_context(|| format!("{name} is not usable"))?;
        if values.text("NOTION_TOKEN").is_none() {
            bail!("{name} is set, so set NOTION_TOKEN too");
        }
        Ok(Some(link))
    };
    let mut named = Vec::new();
    for (kind, name) in BY_KIND {
        named.extend(link(name)?.map(|link| (kind, link)));
    }
    let mut targets = Targets::new(link(MAIN)?, &named);
    if let (Some(targets), Some(mapping)) = (&mut targets, values.text(COLUMNS)) {
        let setting = || format!("{COLUMNS} ([notion.columns] in mishu.toml) is not usable");
        targets.map_columns(mapping).with_context(setting)?;
    }
    Ok(targets)
}
