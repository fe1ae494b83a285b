//! Totals, which the store adds up and code puts into words.

use std::collections::BTreeMap;

use crate::domain::{
    chat::wording::{Calendar, say},
    record::{
        RecordKind,
        query::{Found, RecordQuery, Total},
    },
    text::one_line,
};

/// `March: $412.30 + £86.00 (19 items)`, with income apart and a line for each tag if asked.
pub fn describe(query: &RecordQuery, found: &Found, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let topic = query.tag.as_deref().or(query.text.as_deref()).map(|topic| one_line(topic, 40));
    let category = query.category.as_ref().map(|category| category.name(language));
    let subject: Vec<String> = query
        .period
        .map(|period| calendar.period(period))
        .into_iter()
        .chain(category)
        .chain(topic)
        .collect();
    let subject = if subject.is_empty() { say!(language, "total.all") } else { subject.join(" ") };
    let line = |key: &str, subject: &str, totals: Vec<&Total>| {
        let count: u64 = totals.iter().map(|total| total.count).sum();
        let items = say!(
            language,
            if count == 1 { "total.one_item" } else { "total.items" },
            count = count
        );
        say!(
            language,
            key,
            subject = subject,
            sums = sums(totals.into_iter(), calendar),
            items = items
        )
    };

    let mut lines = Vec::new();
    for (kind, key) in [(RecordKind::Expense, "total.spent"), (RecordKind::Income, "total.income")]
    {
        let totals: Vec<&Total> = found.totals.iter().filter(|total| total.kind == kind).collect();
        lines.extend((!totals.is_empty()).then(|| line(key, &subject, totals)));
        let mut by_tag: BTreeMap<(bool, Option<&String>), Vec<&Total>> = BTreeMap::new();
        for (tag, total) in found.tag_totals.iter().filter(|(_, total)| total.kind == kind) {
            by_tag.entry((tag.is_none(), tag.as_ref())).or_default().push(total);
        }
        for ((_, tag), totals) in by_tag {
            let name = tag.map_or_else(
                || say!(language, "total.untagged"),
                |tag| format!("#{}", one_line(tag, 40)),
            );
            lines.push(line("total.of_tag", &name, totals));
        }
    }
    if lines.is_empty() {
        say!(language, "total.none", subject = subject)
    } else {
        lines.join("\n")
    }
}

/// `$412.30 + £86.00`, the home currency first.
fn sums<'a>(totals: impl Iterator<Item = &'a Total>, calendar: Calendar) -> String {
    let home = calendar.locale.currency;
    let mut totals: Vec<&Total> = totals.collect();
    totals.sort_by_key(|total| total.sum.currency != home);
    totals.iter().map(|total| total.sum.display(home)).collect::<Vec<_>>().join(" + ")
}
