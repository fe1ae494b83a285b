//! What `eval` prints.

use serde_json::{Map, Value, json};

use super::{
    stage::Outcome,
    tally::{self, Group, Tally},
};
use crate::{
    cli::process::printable,
    domain::{
        chat::turn::{ExitReason, Tokens, Usage},
        text::one_line,
    },
};

const SHOWN_UNITS: usize = 300;
const NAME_UNITS: usize = 20;

pub fn failure(outcome: &Outcome) -> String {
    let Outcome { case, verdict, faults, last_reply, .. } = outcome;
    let verdict = <&str>::from(verdict);
    let mut lines = vec![format!("FAIL {} ({}): {verdict}", case.id, exits(outcome).join(", "))];
    lines.extend(case.messages.iter().map(|text| format!("  > {}", one_line(text, SHOWN_UNITS))));
    lines.push(format!("  < {}", one_line(last_reply, SHOWN_UNITS)));
    lines.extend(faults.iter().map(|fault| format!("  {}", one_line(fault, SHOWN_UNITS))));
    printable(&(lines.join("\n") + "\n"))
}

pub fn table(outcomes: &[Outcome]) -> String {
    let all = Tally::of(outcomes);
    let rate = all.share(all.right).map(|rate| format!(" ({:.1}%)", rate * 100.0));
    let mut lines =
        vec![format!("passed       {}/{}{}", all.right, all.cases(), rate.unwrap_or_default())];
    let Usage { rounds, tokens: Tokens { input, cached, output }, .. } = usage(outcomes);
    lines.push(format!("model calls  {rounds}"));
    lines.push(format!("tokens       {input} in + {cached} cached + {output} out"));
    let unanswered = outcomes.iter().filter(|outcome| lacked_an_engine(outcome)).count();
    if unanswered > 0 {
        lines.push(format!(
            "No engine answered in {unanswered} of the cases, so those do not measure the model."
        ));
    }
    let header = ["right", "missed", "wrong"].map(|name| format!("{name:>16}")).concat();
    lines.push(format!("\n{:NAME_UNITS$}{:>7}{header}", "", "cases"));
    lines.push(row(("all", all)));
    for groups in [tally::by_language(outcomes), tally::by_tier(outcomes), tally::by_kind(outcomes)]
    {
        lines.extend(groups.into_iter().map(row));
    }
    printable(&lines.join("\n"))
}

fn row((name, tally): Group) -> String {
    let cell = |count: usize| {
        format!("{count:>9}{:>6.1}%", tally.share(count).unwrap_or_default() * 100.0)
    };
    let cells = [tally.right, tally.missed, tally.wrong].map(cell).concat();
    format!("{:NAME_UNITS$}{:>7}{cells}", one_line(name, NAME_UNITS), tally.cases())
}

pub fn json(outcomes: &[Outcome], not_run: usize) -> Value {
    let by_name = |groups: Vec<Group>| -> Map<_, _> {
        groups.into_iter().map(|(name, tally)| (name.to_owned(), counts(tally).into())).collect()
    };
    let usage = usage(outcomes);
    let mut report = counts(Tally::of(outcomes));
    report.extend(object([
        ("not_run", not_run.into()),
        ("by_lang", by_name(tally::by_language(outcomes)).into()),
        ("by_tier", by_name(tally::by_tier(outcomes)).into()),
        ("by_kind", by_name(tally::by_kind(outcomes)).into()),
        ("model_calls", usage.rounds.into()),
        ("tokens", tokens(usage)),
        ("results", outcomes.iter().map(result).collect()),
    ]));
    report.into()
}

fn counts(tally: Tally) -> Map<String, Value> {
    object([
        ("cases", tally.cases().into()),
        ("passed", tally.right.into()),
        ("pass_rate", tally.share(tally.right).into()),
        ("right", tally.right.into()),
        ("missed", tally.missed.into()),
        ("wrong", tally.wrong.into()),
    ])
}

fn object(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Map<String, Value> {
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn result(outcome: &Outcome) -> Value {
    let Outcome { case, verdict, faults, changes, records, last_reply, usage, .. } = outcome;
    json!({
        "id": case.id, "kind": case.kind, "lang": case.language.tag(), "tier": <&str>::from(case.tier),
        "passed": outcome.has_passed(), "outcome": <&str>::from(verdict), "reasons": faults,
        "records": records, "added": changes.added.len(), "edited": changes.edited.len(),
        "deleted": changes.deleted.len(), "only_notes": changes.are_only_new_notes(),
        "reply": last_reply, "exits": exits(outcome),
        "model_calls": usage.rounds, "tokens": tokens(*usage),
    })
}

fn tokens(usage: Usage) -> Value {
    let Tokens { input, cached, output } = usage.tokens;
    json!({ "input": input, "cached": cached, "output": output })
}

fn usage(outcomes: &[Outcome]) -> Usage {
    let mut total = Usage::default();
    outcomes.iter().for_each(|outcome| total += outcome.usage);
    total
}

fn exits(outcome: &Outcome) -> Vec<&'static str> {
    outcome.exits.iter().map(|exit| exit.as_str()).collect()
}

/// The quick rules then stand in, and may well pass the case.
fn lacked_an_engine(outcome: &Outcome) -> bool {
    use ExitReason::{Deadline, EngineCrashed, ProvidersFailed};
    outcome.exits.iter().any(|exit| matches!(exit, ProvidersFailed | EngineCrashed | Deadline))
}
