//! Lays out lists and accounts as cards. A card says nothing that its words do not, but for the
//! month before and the bars.

use itertools::Itertools;

use super::{accounts, lists::Listing};
use crate::{
    application::operations::{Accounts, Findings, Layout},
    domain::{
        chat::{
            card::{Bar, Card, Row},
            command::TurnAction,
            event::EventId,
            turn_state::{Bars, Tick},
            wording::{Calendar, say},
        },
        ledger::{
            balances::Balances,
            budget::Standing,
            settlement::{self, Payment},
            statement::Report,
        },
        record::{RecordKind, Status},
    },
};

/// The Done buttons of a list of things to do. `None` for one that is no card, such as search results.
pub fn ticks(layout: &Layout, findings: &Findings, calendar: Calendar) -> Option<Vec<Tick>> {
    let has_rows = !findings.found.records.is_empty();
    let ticks = || open_tasks(layout, findings, calendar);
    match layout {
        Layout::Agenda(_) | Layout::List(_) => has_rows.then(ticks),
        Layout::Plain => Some(ticks()).filter(|ticks| !ticks.is_empty()),
        Layout::Matches | Layout::Rows | Layout::Facts { .. } => None,
    }
}

/// The open tasks that are shown. A series is finished in order, so only its first row is one, and
/// not on a later day's list, where finishing it would pass over the days before.
fn open_tasks(layout: &Layout, findings: &Findings, calendar: Calendar) -> Vec<Tick> {
    let is_later = matches!(layout, Layout::Agenda(period) if period.first_day > calendar.today());
    let rows = findings.numbered().unique_by(|(_, record)| &record.id);
    rows.filter(|(_, it)| !findings.earlier.contains(&it.id))
        .filter(|(_, it)| it.kind == RecordKind::Task && it.status != Some(Status::Done))
        .filter(|(_, it)| it.repeat.is_none() || !is_later)
        .map(|(position, record)| Tick {
            position,
            record: record.id.clone(),
            occurrence: record.due.filter(|_| record.repeat.is_some()),
        })
        .collect()
}

pub fn of_list(list: &Listing, ticks: &[Tick], event: &EventId, calendar: Calendar) -> Card {
    let item = |(position, line): &(usize, String)| {
        let label = say!(calendar.locale.language, "button.nth_done", n = position);
        let is_open = ticks.iter().any(|tick| tick.position == *position);
        let button = is_open.then(|| TurnAction::Tick(*position).button(event, label));
        Row::Item { text: format!("{position}. {line}"), button }
    };
    let title = (!list.heading.is_empty()).then(|| Row::Title { text: list.heading.clone() });
    let rows = title
        .into_iter()
        .chain(list.items.iter().map(item))
        .chain(list.notes.iter().cloned().map(note));
    Card { words: list.message().text, rows: rows.collect(), footer: list.buttons.clone() }
}

/// `None` where a line or two say it all.
pub fn of_accounts(
    accounts: &Accounts,
    words: &str,
    event: &EventId,
    calendar: Calendar,
) -> Option<Card> {
    let rows = match accounts {
        Accounts::Report(it) if !it.statement.spent.is_zero() => report(it, event, calendar),
        Accounts::Settlement(balances) => settling(balances, calendar)?,
        _ => return None,
    };
    Some(Card { words: words.to_owned(), rows, footer: Vec::new() })
}

/// In the order of the report's card.
pub fn bars(Report { period, statement, .. }: &Report, calendar: Calendar) -> Bars {
    let ranked =
        statement.ranked(calendar.locale.currency).into_iter().map(|it| Some(it.0.clone()));
    let rest = (statement.uncategorised_count > 0).then_some(None);
    Bars { period: *period, categories: ranked.chain(rest).collect() }
}

fn report(report: &Report, event: &EventId, calendar: Calendar) -> Vec<Row> {
    let Report { period, statement, earlier, budgets, owed } = report;
    let (language, home) = (calendar.locale.language, calendar.locale.currency);
    let before = earlier.as_ref().filter(|(_, before)| !before.is_zero());
    let mut rows = vec![
        Row::Title { text: say!(language, "on_card.spent", period = calendar.period(*period)) },
        Row::Headline {
            text: statement.spent.display(home),
            beside: before
                .map(|(_, sums)| say!(language, "on_card.before", sums = sums.display(home))),
        },
    ];
    rows.extend(accounts::comparisons(report, calendar).into_iter().map(note));
    for (position, category) in (1..).zip(bars(report, calendar).categories) {
        let sums = category.as_ref().and_then(|it| statement.categories.get(it));
        let sums = sums.unwrap_or(&statement.uncategorised);
        let label =
            category.map_or(say!(language, "on_card.uncategorised"), |it| it.name(language));
        let bar = Bar::of(sums.of(home).minor_units, statement.spent.of(home).minor_units);
        rows.push(Row::Amount {
            button: Some(TurnAction::Bar(position).button(event, label.clone())),
            amount: sums.display(home),
            // Refunds elsewhere can make a category larger than the whole, which is no alarm.
            bar: bar.map(|bar| Bar { is_over: false, ..bar }),
            label,
        });
    }
    rows.extend(budgets.iter().flat_map(|it| budget(it, calendar)));
    rows.extend(owed.iter().map(|(person, sums)| note(accounts::balance(person, sums, calendar))));
    rows
}

fn budget(standing: &Standing, calendar: Calendar) -> [Row; 2] {
    let Standing { spent, limit, .. } = standing;
    let amount = Row::Amount {
        label: accounts::budget_name(standing, calendar),
        amount: limit.display(calendar.locale.currency),
        bar: Bar::of(spent.minor_units, limit.minor_units),
        button: None,
    };
    [amount, note(accounts::budget(standing, calendar))]
}

fn settling(balances: &Balances, calendar: Calendar) -> Option<Vec<Row>> {
    let payment = |Payment { from, to, money }| Row::Amount {
        label: format!("{from} → {to}"),
        amount: money.display(calendar.locale.currency),
        bar: None,
        button: None,
    };
    let payments = Some(settlement::payments(balances)).filter(|it| !it.is_empty())?;
    let mut rows = vec![Row::Title { text: say!(calendar.locale.language, "on_card.settle") }];
    rows.extend(payments.into_iter().map(payment));
    rows.extend(accounts::sharing(balances, calendar).map(note));
    Some(rows)
}

fn note(text: String) -> Row {
    Row::Note { text }
}
