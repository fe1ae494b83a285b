//! What comes from outside: the preview of a file, its receipt, and the state of another calendar.

use itertools::Itertools;

use crate::{
    application::operations::Preview,
    domain::{
        chat::{
            command::TurnAction,
            event::EventId,
            outgoing::Outgoing,
            wording::{Calendar, say},
        },
        formats::import::Summary,
        record::journal::Change,
        time::Moment,
    },
    ports::subscriptions::Flaw,
};

/// The columns that a person would want to check.
const FIELDS_SHOWN: [(&str, &str); 6] = [
    ("content", "import.field_content"),
    ("date", "import.field_date"),
    ("amount", "import.field_amount"),
    ("expense", "import.field_expense"),
    ("income", "import.field_income"),
    ("type", "import.field_type"),
];

pub fn preview(preview: &Preview, event: &EventId, calendar: Calendar) -> Outgoing {
    let (language, new_rows) = (calendar.locale.language, preview.new_rows());
    let count = preview.summary.count;
    let mut reply =
        Outgoing::text(say!(language, "import.preview", format = preview.format, count = count));
    reply.add_line(&totals(&preview.summary, calendar));
    let column = |(field, column): &(&str, String)| {
        let (_, key) = FIELDS_SHOWN.into_iter().find(|(shown, _)| shown == field)?;
        Some(format!("{} ← {column}", say!(language, key)))
    };
    reply.add_line(
        &preview.mapping.iter().filter_map(column).join(&say!(language, "ledger.separator")),
    );
    for (key, count) in [
        ("import.left_out", preview.left_out),
        ("import.already_there", preview.already_there),
        ("import.matches", preview.matches),
    ] {
        reply.add_line(&if count > 0 { say!(language, key, count = count) } else { String::new() });
    }
    let closing = if new_rows > 0 { "import.ask" } else { "import.nothing_new" };
    reply.add_line(&say!(language, closing, count = new_rows));
    let offers = [(false, new_rows, "import.button"), (true, preview.matches, "import.button_all")];
    let button = |(with_matches, _, key): (bool, usize, &str)| {
        TurnAction::Import { with_matches }.button(event, say!(language, key))
    };
    reply.buttons = offers.into_iter().filter(|(_, count, _)| *count > 0).map(button).collect();
    reply
}

/// `None` unless the changes are an import, or its undoing.
pub fn receipt(changes: &[Change], calendar: Calendar) -> Option<String> {
    let is_undone =
        matches!(changes.first().filter(|_| Change::are_an_import(changes))?, Change::Undone(_));
    let mut summary = Summary::default();
    changes.iter().filter_map(Change::record).for_each(|it| summary.add(it, calendar.locale.zone));
    let key = if is_undone { "import.undone" } else { "import.done" };
    let mut receipt = Outgoing::text(say!(calendar.locale.language, key, count = summary.count));
    receipt.add_line(&totals(&summary, calendar));
    Some(receipt.text)
}

pub fn calendar_flaw(flaw: Flaw, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    match flaw {
        Flaw::Stale(at) => {
            say!(language, "import.calendar_stale", time = calendar.moment(Moment::Instant(at)))
        }
        Flaw::NeverRead => say!(language, "import.calendar_unread"),
        Flaw::Partial(count) => say!(language, "import.calendar_partial", count = count),
    }
}

fn totals(Summary { days, spent, income, .. }: &Summary, calendar: Calendar) -> String {
    let (language, home) = (calendar.locale.language, calendar.locale.currency);
    let days = days.map(|(first, last)| {
        [first, last].into_iter().dedup().map(|it| calendar.day(it)).join("–")
    });
    let money = (!spent.is_zero() || !income.is_zero()).then(|| {
        say!(language, "import.totals", spent = spent.display(home), income = income.display(home))
    });
    days.into_iter().chain(money).join("\n")
}
