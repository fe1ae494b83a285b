//! Totals, which the store adds up and code puts into words.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::domain::{
    chat::wording::{Calendar, say},
    ledger::statement,
    ledger::{money::Money, people::Person},
    record::{
        RecordKind,
        query::{Found, RecordQuery, Total},
    },
    text::one_line,
};

const MAX_WORDINGS: usize = 5;

/// `March: $412.30 + £86.00 (19 items)`, with income apart and a line for each tag if asked.
pub fn describe(query: &RecordQuery, found: &Found, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let subject = subject(query, calendar);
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

/// The period, the category and the words of a query.
pub fn subject(query: &RecordQuery, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let wordings = query.wordings().take(MAX_WORDINGS).join(&say!(language, "ledger.separator"));
    let topic = query
        .tag
        .clone()
        .or(Some(wordings).filter(|it| !it.is_empty()))
        .map(|topic| one_line(&topic, 40));
    let limit = |key: &str, amount: Option<i64>| {
        let money = Money { minor_units: amount?.into(), currency: query.amounts?.currency };
        Some(say!(language, key, amount = money.display(calendar.locale.currency)))
    };
    let categories = query.other_than.iter().map(|category| category.name(language));
    let left_out = query.excluding.iter().cloned().chain(categories).join(" ");
    let parts = [
        query.period.map(|period| calendar.period(period)),
        query.category.as_ref().map(|category| category.name(language)),
        query.person.as_ref().map(Person::to_string),
        topic,
        limit("answer.at_least", query.amounts.and_then(|it| it.least)),
        limit("answer.at_most", query.amounts.and_then(|it| it.most)),
        (!left_out.is_empty())
            .then(|| say!(language, "answer.excluding", text = one_line(&left_out, 40))),
    ];
    Some(parts.into_iter().flatten().join(" "))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| say!(language, "total.all"))
}

fn sums<'a>(totals: impl Iterator<Item = &'a Total>, calendar: Calendar) -> String {
    statement::display_sums(totals.map(|total| total.sum), calendar.locale.currency)
}
