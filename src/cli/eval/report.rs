//! What `eval` prints.

use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::stage::Outcome;
use crate::{
    cli::process::printable,
    domain::{
        chat::turn::{ExitReason, Tokens, Usage},
        formats::eval::Tier,
        text::{language::Language, one_line},
    },
};

const SHOWN_UNITS: usize = 300;

pub fn failure(outcome: &Outcome) -> String {
    let Outcome { case, faults, last_reply, .. } = outcome;
    let mut lines = vec![format!("FAIL {} ({})", case.id, exits(outcome).join(", "))];
    lines.extend(case.messages.iter().map(|text| format!("  > {}", one_line(text, SHOWN_UNITS))));
    lines.push(format!("  < {}", one_line(last_reply, SHOWN_UNITS)));
    lines.extend(faults.iter().map(|fault| format!("  {}", one_line(fault, SHOWN_UNITS))));
    printable(&(lines.join("\n") + "\n"))
}

pub fn table(outcomes: &[Outcome]) -> String {
    let row = |name: &str, score: Score| {
        let rate = score.rate().map(|rate| format!(" ({:.1}%)", rate * 100.0));
        format!("{name:<13}{}/{}{}", score.passed, score.cases, rate.unwrap_or_default())
    };
    let mut lines = vec![row("passed", Score::of(outcomes))];
    let groups = by_language(outcomes).chain(by_tier(outcomes));
    lines.extend(groups.map(|(name, score)| row(&format!("  {name}"), score)));
    let Usage { rounds, tokens: Tokens { input, cached, output }, .. } = usage(outcomes);
    lines.push(format!("model calls  {rounds}"));
    lines.push(format!("tokens       {input} in + {cached} cached + {output} out"));
    let unanswered = outcomes.iter().filter(|outcome| lacked_an_engine(outcome)).count();
    if unanswered > 0 {
        lines.push(format!(
            "No engine answered in {unanswered} of the cases, so those do not measure the model."
        ));
    }
    lines.join("\n")
}

pub fn json(outcomes: &[Outcome], not_run: usize) -> Value {
    let tokens = |usage: Usage| {
        let Tokens { input, cached, output } = usage.tokens;
        json!({ "input": input, "cached": cached, "output": output })
    };
    let result = |outcome: &Outcome| {
        let Outcome { case, faults, records, last_reply, usage, .. } = outcome;
        json!({
            "id": case.id, "lang": case.language.tag(), "tier": <&str>::from(case.tier),
            "passed": outcome.has_passed(), "reasons": faults, "records": records,
            "reply": last_reply, "exits": exits(outcome),
            "model_calls": usage.rounds, "tokens": tokens(*usage),
        })
    };
    let entry = |(name, score): (&str, Score)| {
        let Score { cases, passed } = score;
        (name.to_owned(), json!({ "cases": cases, "passed": passed, "pass_rate": score.rate() }))
    };
    let (score, usage) = (Score::of(outcomes), usage(outcomes));
    json!({
        "cases": score.cases, "passed": score.passed, "pass_rate": score.rate(), "not_run": not_run,
        "by_lang": by_language(outcomes).map(entry).collect::<Map<_, _>>(),
        "by_tier": by_tier(outcomes).map(entry).collect::<Map<_, _>>(),
        "model_calls": usage.rounds, "tokens": tokens(usage),
        "results": outcomes.iter().map(result).collect::<Vec<_>>(),
    })
}

#[derive(Clone, Copy)]
struct Score {
    cases: usize,
    passed: usize,
}

impl Score {
    fn of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome<'a>>) -> Self {
        outcomes.into_iter().fold(Self { cases: 0, passed: 0 }, |score, outcome| Self {
            cases: score.cases + 1,
            passed: score.passed + usize::from(outcome.has_passed()),
        })
    }

    fn rate(self) -> Option<f64> {
        (self.cases > 0).then(|| self.passed as f64 / self.cases as f64)
    }
}

fn by_language(outcomes: &[Outcome]) -> impl Iterator<Item = (&'static str, Score)> {
    grouped::<Language>(outcomes, |outcome| outcome.case.language)
}

fn by_tier(outcomes: &[Outcome]) -> impl Iterator<Item = (&'static str, Score)> {
    grouped::<Tier>(outcomes, |outcome| outcome.case.tier)
}

/// Groups without a case are left out.
fn grouped<G: VariantArray + Copy + PartialEq + Into<&'static str>>(
    outcomes: &[Outcome],
    group_of: fn(&Outcome) -> G,
) -> impl Iterator<Item = (&'static str, Score)> {
    let score = move |group: &G| {
        let members = outcomes.iter().filter(|outcome| group_of(outcome) == *group);
        ((*group).into(), Score::of(members))
    };
    G::VARIANTS.iter().map(score).filter(|(_, score)| score.cases > 0)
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
