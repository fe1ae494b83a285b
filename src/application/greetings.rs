//! The first words to a new owner, and the question about their time zone.

use strum::VariantArray;

use super::turn::Turn;
use crate::domain::{
    command::zone_buttons, event::Body, language::Language, outgoing::Outgoing, turn::TurnRecord,
    wording::say,
};

pub fn greeting(turn: &Turn, opening: Option<String>) -> Outgoing {
    let mut greeting = Outgoing::text(opening.unwrap_or_default());
    greeting.add_line(&say!(turn.calendar.locale.language, "access.greeting"));
    greeting.add_line(&say!(turn.calendar.locale.language, "reply.help"));
    greeting
}

/// The question opens with a greeting. While the only zone is a container's UTC, which would put
/// dates on the wrong day, it also follows the next few replies.
pub fn add_zone_question(turn: &Turn, body: &Body, reply: &mut Outgoing) {
    const TIMES: usize = 3;
    let is_zoneless = turn.latest_calendar().locale.zone.name().ends_with("UTC");
    let times_asked = turn.recent.iter().rev().take_while(|earlier| asks_for_zone(earlier)).count();
    let is_answered = turn.changes().iter().any(|change| change.preferences().is_some());
    let is_owed = is_zoneless && (1..TIMES).contains(&times_asked) && !is_answered;
    if is_owed || matches!(body, Body::Paired | Body::Followed) {
        reply.add_line(&say!(turn.calendar.locale.language, "zone.question"));
        reply.buttons.extend(zone_buttons());
    }
}

pub fn asks_for_zone(turn: &TurnRecord) -> bool {
    Language::VARIANTS.iter().any(|language| turn.reply.ends_with(&say!(language, "zone.question")))
}
