//! Questions to the user. Each says what the answer will do.

use chrono::TimeDelta;

use super::{
    lists::{FOUND_UNITS, Listing},
    receipts::change_lines,
};
use crate::application::operations::Changed;
use crate::domain::{
    chat::{
        command::TurnAction,
        event::EventId,
        outgoing::{Button, Outgoing},
        wording::{Calendar, say},
    },
    record::{
        Content, Record,
        operation::{Action, Doubt},
    },
    series::alteration::Alteration,
    text::one_line,
    time::Moment,
};

const QUOTED_UNITS: usize = 40;

/// "Which one?", or "this one?" where there is only one to choose.
pub fn which(
    action: &Action,
    choices: &[Record],
    count: usize,
    event: &EventId,
    calendar: Calendar,
) -> Outgoing {
    let (language, deed) = (calendar.locale.language, deed(action, choices, calendar));
    let describe = |record| calendar.describe(record, FOUND_UNITS);
    let pick = |position: usize, label| TurnAction::Pick(position).button(event, label);
    if let [only] = choices {
        // What a sentence would do to a series is best shown as its receipt.
        let changes =
            matches!(action, Action::Alter(_)).then(|| action.apply(only, calendar).ok()).flatten();
        let text = match changes.filter(|changes| !changes.is_empty()) {
            Some(changes) => say!(
                language,
                "series.confirm",
                receipt = change_lines(&changes, calendar).join("\n")
            ),
            None => say!(language, "target.confirm", deed = deed, record = describe(only)),
        };
        return Outgoing {
            buttons: vec![pick(1, say!(language, "button.yes"))],
            ..Outgoing::text(text)
        };
    }
    let heading = say!(language, "target.which", deed = deed);
    Outgoing {
        buttons: (1..=choices.len()).map(|position| pick(position, position.to_string())).collect(),
        ..Listing::numbered(
            heading,
            choices.iter().map(describe).collect(),
            0,
            count.saturating_sub(choices.len()) as u64,
            calendar,
        )
        .message()
    }
}

/// "This one or all?", for a series at its next occurrence.
pub fn scope(next: &Record, all: &Action, event: &EventId, calendar: Calendar) -> Outgoing {
    let language = calendar.locale.language;
    let (time, content) =
        (calendar.moment(next.filed_under()), one_line(next.content.as_str(), QUOTED_UNITS));
    let text = match all {
        Action::Alter(
            Alteration::Change { when: Some(value), .. }
            | Alteration::ChangeDay { when: value, .. },
        ) => {
            say!(
                language,
                "series.change_which",
                content = content,
                time = time,
                value = one_line(value, QUOTED_UNITS)
            )
        }
        _ => say!(language, "series.cancel_which", content = content, time = time),
    };
    let buttons = (1..)
        .zip(["button.this_one", "button.all"])
        .map(|(at, key)| TurnAction::Pick(at).button(event, say!(language, key)));
    Outgoing { buttons: buttons.collect(), ..Outgoing::text(text) }
}

fn deed(action: &Action, choices: &[Record], calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let change_to =
        |value: &str| say!(language, "deed.change", value = one_line(value, QUOTED_UNITS));
    let is_series = choices.iter().all(|record| record.repeat.is_some());
    match action {
        Action::Finish | Action::Pay(_) => say!(language, "deed.finish"),
        Action::Leave => say!(language, "deed.leave"),
        Action::Share(_) => say!(language, "deed.share"),
        Action::Rebook(_, Some(_)) => say!(language, "deed.recount"),
        Action::StopBooking | Action::Rebook(_, None) => say!(language, "deed.delete_series"),
        Action::Categorise(it) | Action::CategoriseIfKnown(it) => change_to(&it.name(language)),
        Action::Erase => say!(language, "deed.erase"),
        Action::Delete | Action::Cancel if is_series => say!(language, "deed.delete_series"),
        Action::Delete | Action::Cancel => say!(language, "deed.delete"),
        Action::Alter(Alteration::Skip(_)) => say!(language, "deed.skip"),
        Action::Alter(Alteration::Resume(_)) => say!(language, "deed.resume"),
        Action::Alter(Alteration::Stop(_) | Alteration::DropWeekdays(_)) => {
            say!(language, "deed.stop")
        }
        Action::Alter(Alteration::Move(_, value) | Alteration::ChangeDay { when: value, .. }) => {
            change_to(value)
        }
        Action::Alter(Alteration::Change { when, .. }) => {
            change_to(when.as_deref().unwrap_or_default())
        }
        Action::Remind(_) => say!(language, "deed.remind"),
        Action::Move(value)
        | Action::Schedule(value)
        | Action::Rename(value)
        | Action::MakeNote(value) => change_to(value),
        Action::SetAmount(amount, _) => change_to(amount),
        Action::Recount(_) | Action::MakeExpense(_) => say!(language, "deed.recount"),
        Action::SetCurrency(currency) => change_to(currency.code()),
    }
}

/// The lines in which a receipt owns up to its guesses.
pub fn doubts(changed: &Changed, calendar: Calendar) -> Vec<String> {
    let language = calendar.locale.language;
    let line = |(doubt, content): &(Doubt, Content)| {
        let content = one_line(content.as_str(), QUOTED_UNITS);
        match doubt {
            Doubt::Time => say!(language, "doubt.time_of", content = content),
            Doubt::Spending => say!(language, "doubt.spending", content = content),
            Doubt::NotCounted(money) => say!(
                language,
                "doubt.not_counted",
                amount = money.display(calendar.locale.currency)
            ),
        }
    };
    match changed.lone_doubt() {
        Some(Doubt::Time) => vec![say!(language, "doubt.time")],
        // Its button says enough.
        Some(Doubt::Spending) => Vec::new(),
        Some(Doubt::NotCounted(_)) | None => changed.doubts.iter().map(line).collect(),
    }
}

pub fn doubt_buttons(doubt: Doubt, event: &EventId, calendar: Calendar) -> Vec<Button> {
    let (language, zone) = (calendar.locale.language, calendar.locale.zone);
    let button = |action: TurnAction, key| action.button(event, say!(language, key));
    let soon = Moment::Instant(calendar.now + TimeDelta::hours(1)).wall(zone);
    match doubt {
        Doubt::Spending => vec![button(TurnAction::NotSpending, "button.not_spending")],
        Doubt::NotCounted(_) => vec![button(TurnAction::Spending, "button.spending")],
        Doubt::Time => vec![
            button(TurnAction::InMinutes(10), "button.in_ten_minutes"),
            button(TurnAction::InMinutes(60), "button.in_an_hour"),
            TurnAction::Reschedule.picker(event, say!(language, "button.pick_time"), soon),
        ],
    }
}
