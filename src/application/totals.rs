//! Totals, which the store adds up and code puts into words.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use super::turn::Turn;
use crate::domain::{
    claims,
    query::{Found, RecordQuery, Total},
    record::RecordKind,
    record_json::RecordJson,
    text::{fold, one_line},
    wording::{Calendar, say},
};

/// `March: $412.30 + £86.00 (19 items)`, with income apart and a line for each tag if asked.
pub fn describe(query: &RecordQuery, found: &Found, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let topic = query.tag.as_deref().or(query.text.as_deref()).map(|topic| one_line(topic, 40));
    let subject: Vec<String> =
        query.period.map(|period| calendar.period(period)).into_iter().chain(topic).collect();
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
pub fn sums<'a>(totals: impl Iterator<Item = &'a Total>, calendar: Calendar) -> String {
    let home = calendar.locale.currency;
    let mut totals: Vec<&Total> = totals.collect();
    totals.sort_by_key(|total| total.sum.currency != home);
    totals.iter().map(|total| total.sum.display(home)).collect::<Vec<_>>().join(" + ")
}

/// Beside a total, drops each sentence with a figure that is in no record, total or message,
/// since the model can only have worked it out itself.
pub fn without_own_arithmetic(turn: &Turn, words: &str) -> String {
    /// Figures this small may be a day, an hour or a count.
    const SURELY_AN_AMOUNT: f64 = 32.0;
    let log = turn.log();
    if log.totals.is_empty() {
        return words.to_owned();
    }
    let records = log.found.iter().map(|record| {
        serde_json::json!(RecordJson::new(record, turn.calendar.locale.zone)).to_string()
    });
    let sources = records.chain(log.totals.iter().map(|total| total.text.clone()));
    let known: Vec<f64> = sources
        .chain([turn.text.clone(), turn.calendar.today().to_string()])
        .flat_map(|source| figures(&source))
        .collect();
    let is_sound = |text: &&str| {
        figures(text).iter().all(|figure| {
            (*figure < SURELY_AN_AMOUNT && figure.fract() == 0.0) || known.contains(figure)
        })
    };
    claims::sentences(words)
        .iter()
        .map(|sentence| sentence.text)
        .filter(is_sound)
        .collect::<String>()
        .trim()
        .to_owned()
}

fn figures(text: &str) -> Vec<f64> {
    static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?").expect("the pattern is valid")
    });
    FIGURE
        .find_iter(&fold(text))
        .filter_map(|figure| figure.as_str().replace(',', "").parse().ok())
        .collect()
}
