//! Holds the figures in a model's answer against what it was shown.

use std::collections::HashSet;

use crate::{
    application::{
        model::{
            prompt,
            trail::{Deed, Trail},
        },
        turn::Turn,
    },
    domain::{
        chat::claims,
        ledger::figures::{self, Figure, Sources},
    },
};

#[derive(Debug, Default)]
pub struct Verdict {
    /// Given as facts about the user's money, and not following from it.
    pub doubted: Vec<String>,
    /// Whether one of those is certainly an amount, so that its sentence is left out.
    pub has_withheld: bool,
    /// Perhaps advice or general knowledge. They stay, and the user is told that they are not on record.
    pub not_on_record: Vec<String>,
    /// Whether what is left of the answer has an amount in it.
    pub states_amount: bool,
}

/// The words that may be shown, and what was found in them.
pub fn check(words: &str, turn: &Turn<'_>, trail: &Trail) -> (String, Verdict) {
    let cues = turn.reading.cues();
    let is_worked_out = trail.deeds().any(|deed| matches!(deed, Deed::WorkedOut(_)));
    let is_about_records =
        is_worked_out || !trail.look_ups().is_empty() || cues.asks_for_total || cues.asks_of_own;
    // A figure may come from a picture, which code cannot see.
    let unsupported = match is_about_records && turn.shown_files().is_empty() {
        true => sources(turn, trail).unsupported(words),
        false => Vec::new(),
    };
    let is_about_money = !trail.totals().is_empty() || cues.asks_for_total;
    let is_sum =
        |figure: &&Figure| figure.is_money() || (cues.asks_for_total && figure.is_amount());
    let (mut kept, mut verdict) = (String::new(), Verdict::default());
    for sentence in claims::sentences(words) {
        let all = figures::find(sentence.text);
        let faulty: Vec<&Figure> =
            all.iter().filter(|figure| unsupported.contains(figure)).collect();
        let is_fact = is_about_money && !sentence.is_advice();
        verdict.doubted.extend(faulty.iter().filter(|_| is_fact).map(|figure| figure.text.clone()));
        if is_fact && faulty.iter().any(is_sum) {
            verdict.has_withheld = true;
            continue;
        }
        let notable = faulty.iter().filter(|figure| is_fact || figure.is_amount());
        verdict.not_on_record.extend(notable.map(|figure| figure.text.clone()));
        verdict.states_amount |= all.iter().any(|figure| figure.is_amount());
        kept.push_str(sentence.text);
    }
    (kept.trim().to_owned(), verdict)
}

fn sources(turn: &Turn<'_>, trail: &Trail) -> Sources {
    let mut sources = Sources::new(turn.calendar);
    sources.add_words(turn.text());
    let just_said = turn.conversation.recent.last().into_iter().chain(turn.conversation.quoted());
    just_said.flat_map(|it| [&it.text, &it.reply]).for_each(|text| sources.add_words(text));
    sources.add_background(&prompt::background(turn));
    for (_, findings) in trail.look_ups() {
        sources.add_totals(&findings.found, findings.query.period, turn.calendar.today());
    }
    let (mut records, mut seen) = (trail.found(), HashSet::new());
    records.extend(trail.changes().into_iter().filter_map(|change| change.record()));
    records.retain(|record| {
        seen.insert((&record.id, record.filed_under().start(turn.calendar.locale.zone)))
    });
    sources.add_records(&records, turn.calendar);
    for deed in trail.deeds() {
        match deed {
            Deed::Returned(result) => sources.add_background(result),
            Deed::WorkedOut(answer) => sources.add_words(answer),
            _ => {}
        }
    }
    sources
}
