//! What a receipt adds for the ledger: the category, how the month stands, and who owes what.

use super::accounts::{balance, budget, budget_left, budget_name, listed};
use crate::{
    application::operations::{Changed, Ledger, Note, ReceiptFacts},
    domain::{
        chat::{
            command::TurnAction,
            event::EventId,
            outgoing::{Button, ButtonAction},
            turn_state::CategoryChoice,
            wording::{Calendar, say},
        },
        ledger::{budget::Standing, money::Money},
        record::{Record, RecordKind, journal::Change},
        text::one_line,
    },
};

const QUOTED_UNITS: usize = 40;

pub fn category_name(record: &Record, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    record
        .category
        .as_ref()
        .map_or_else(|| say!(language, "ledger.uncategorised"), |it| it.name(language))
}

/// What follows a new record on its line.
pub fn aside(record: &Record, calendar: Calendar) -> Option<String> {
    let language = calendar.locale.language;
    let aside = match record.kind {
        RecordKind::Expense | RecordKind::RecurringExpense => category_name(record, calendar),
        RecordKind::Transfer => say!(language, "ledger.not_counted"),
        RecordKind::Budget => say!(language, "budget.monthly"),
        _ => return None,
    };
    Some(say!(language, "receipt.aside", aside = aside))
}

pub fn rule(rule: &Record, calendar: Calendar) -> String {
    let (word, category) =
        (one_line(rule.content.as_str(), QUOTED_UNITS), category_name(rule, calendar));
    let key = if word == category { "ledger.new_category" } else { "ledger.taught" };
    say!(calendar.locale.language, key, word = word, category = category)
}

/// The lines below the changes.
pub fn lines(changed: &Changed, facts: &ReceiptFacts, calendar: Calendar) -> Vec<String> {
    let language = calendar.locale.language;
    let mut lines = Vec::from_iter(changed.notes.iter().filter_map(|it| note(it, calendar)));
    let created = || {
        changed.changes.iter().filter_map(|change| match change {
            Change::Created(record) => Some(record),
            _ => None,
        })
    };
    lines.extend(
        created()
            .any(|it| it.kind.booked_as().is_some())
            .then(|| say!(language, "ledger.books_itself")),
    );
    lines.extend(changed.changes.iter().filter_map(|change| new_amount_from(change, calendar)));
    if !facts.balances.is_empty() {
        lines.push(listed(
            facts.balances.iter().map(|(who, sums)| balance(who, sums, calendar)),
            calendar,
        ));
    }
    let has_crossed = |standing: &&Standing| {
        let entries = created().filter(|it| it.kind == RecordKind::Expense);
        let drawn: i128 =
            entries.filter_map(|it| standing.part_of(it)).map(|it| it.minor_units).sum();
        standing.left().is_negative() && standing.left().minor_units + drawn >= 0
    };
    let (crossed, others): (Vec<&Standing>, Vec<_>) = facts.budgets.iter().partition(has_crossed);
    for (Ledger { kind, month }, sums) in &facts.totals {
        let key = if *kind == RecordKind::Income {
            "receipt.month_income"
        } else {
            "receipt.month_total"
        };
        let total = say!(
            language,
            key,
            month = calendar.month(month.first_day),
            total = sums.display(calendar.locale.currency)
        );
        let drawn_on =
            others.iter().filter(|it| *kind == RecordKind::Expense && it.month == *month);
        let parts =
            Vec::from_iter([total].into_iter().chain(drawn_on.map(|it| budget_left(it, calendar))));
        lines.push(parts.join(&say!(language, "ledger.comma")));
    }
    lines.extend(crossed.into_iter().map(|standing| {
        let amount = |money: Money| money.size().display(calendar.locale.currency);
        say!(
            language,
            "budget.crossed",
            budget = budget_name(standing, calendar),
            limit = amount(standing.limit),
            amount = amount(standing.left())
        )
    }));
    if facts.totals.is_empty() {
        lines.extend(others.into_iter().map(|standing| budget(standing, calendar)));
    }
    lines
}

/// What a recurring entry has booked already keeps its amount.
fn new_amount_from(change: &Change, calendar: Calendar) -> Option<String> {
    let Change::Updated { before, after } = change else { return None };
    let due =
        after.due.filter(|_| after.kind.booked_as().is_some() && before.money != after.money)?;
    let day = calendar.day(due.day(calendar.locale.zone));
    Some(say!(calendar.locale.language, "ledger.from_next", day = day))
}

fn note(note: &Note, calendar: Calendar) -> Option<String> {
    let (language, home) = (calendar.locale.language, calendar.locale.currency);
    Some(match note {
        Note::Working(working, sum) => format!("🧮 {working} = {}", sum.display(home)),
        Note::RefundOf(Some(purchase)) => {
            say!(language, "ledger.refund_of", record = calendar.describe(purchase, QUOTED_UNITS))
        }
        Note::RefundOf(None) => say!(language, "ledger.no_purchase"),
        Note::NoLoan(person) => say!(language, "ledger.no_loan", person = person),
        Note::Unowed(money) => say!(language, "ledger.unowed", amount = money.display(home)),
        Note::NotBooked(money) => say!(language, "ledger.not_booked", amount = money.display(home)),
        Note::Earlier { count, .. } => say!(language, "ledger.earlier", count = count),
        Note::Uncategorised(_) | Note::LocalCurrency(_) => return None,
    })
}

pub fn buttons(changed: &Changed, event: &EventId, calendar: Calendar) -> Vec<Button> {
    let language = calendar.locale.language;
    let mut buttons =
        changed.category_choice().map_or(Vec::new(), |it| category_buttons(it, event, calendar));
    if matches!(changed.changes.as_slice(), [Change::Created(only)] if only.kind.is_spending()) {
        buttons.push(
            TurnAction::ChangeCategory.button(event, say!(language, "button.change_category")),
        );
    }
    if changed.taught().is_some() {
        buttons.push(TurnAction::FixEarlier.button(event, say!(language, "button.fix_earlier")));
    }
    for note in &changed.notes {
        if let Note::LocalCurrency(currency) = note {
            let label = say!(language, "button.use_currency", currency = currency.code());
            buttons.push(Button { action: ButtonAction::Say(label.clone()), label });
        }
    }
    buttons
}

pub fn category_buttons(
    choice: &CategoryChoice,
    event: &EventId,
    calendar: Calendar,
) -> Vec<Button> {
    let choices = (1..).zip(&choice.choices);
    choices
        .map(|(at, it)| TurnAction::Category(at).button(event, it.name(calendar.locale.language)))
        .collect()
}
