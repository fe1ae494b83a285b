//! A report as one message, with its buttons.

use super::{
    outcomes,
    report::{Part, Report},
};
use crate::{
    application::operations::ReceiptFacts,
    domain::chat::{
        command::{TurnAction, zone_buttons},
        event::EventId,
        outgoing::Outgoing,
        wording::{Calendar, say},
    },
};

/// `event` is the one that is answered, which the buttons name.
pub fn reply(
    report: &Report,
    facts: &ReceiptFacts,
    event: &EventId,
    calendar: Calendar,
) -> Outgoing {
    let (mut reply, language) = (Outgoing::default(), calendar.locale.language);
    for part in &report.parts {
        reply.append(match part {
            Part::Outcome(outcome) => outcomes::describe(outcome, facts, event, calendar),
            Part::Remark(remark) => remark.describe(event, calendar),
            Part::Words(words) => Outgoing::text(words),
        });
    }
    if report.offers_keep {
        reply.buttons.push(TurnAction::Keep.button(event, say!(language, "button.keep")));
    }
    if report.asks_for_zone {
        reply.add_line(&say!(language, "zone.question"));
        reply.buttons.extend(zone_buttons());
    }
    reply
}
