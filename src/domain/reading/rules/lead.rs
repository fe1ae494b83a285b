//! Messages with a lead: a new record that has one, or a new lead for an old record.

use super::{
    Action, Certainty, LeadClause, Operation, Parsed, Target,
    close::target,
    message::{guess, is_question, sure_if},
    parse_without_lead,
    words::Words,
};
use crate::domain::{
    chat::wording::Calendar,
    time::phrase::{self, Leaning},
};

const MAX_NAME_WEIGHT: usize = 10;

pub fn parse(text: &str, calendar: Calendar) -> Option<Parsed> {
    let clause = LeadClause::find(text)?;
    let (rest, context) = (Words::new(&clause.rest()), calendar.context(Leaning::Future));
    let is_apart = clause.verb.is_none();
    let amend = |target| Operation::Change(target, Action::Remind(clause.lead));
    if is_apart && !matches!(target(&rest), Target::Named(_)) {
        return Some(sure_if(true, amend(target(&rest))));
    }
    let with_lead = |parsed: Option<Parsed>| {
        let (certainty, mut drafts) = (parsed.as_ref()?.certainty, parsed?.into_drafts()?);
        drafts.last_mut().filter(|draft| draft.kind.is_plan())?.remind = Some(clause.lead);
        Some((drafts, certainty))
    };
    // Between two items, the lead belongs to the one before it.
    if is_apart
        && let Some(later) =
            super::parse(clause.right.typed(), calendar).and_then(Parsed::into_drafts)
        && let Some((drafts, _)) = with_lead(parse_without_lead(clause.left.typed(), calendar))
    {
        return Some(guess(Operation::Add([drafts, later].concat())));
    }
    let plain = parse_without_lead(rest.typed(), calendar);
    if !clause.is_anchored(context) || phrase::find(rest.typed(), context).is_empty() {
        let is_name = is_apart && rest.weight() <= MAX_NAME_WEIGHT && !is_question(&rest);
        return match plain {
            None if is_name => Some(guess(amend(target(&rest)))),
            _ if !clause.is_anchored(context) => None,
            plain => with_lead(plain).map(|(drafts, _)| guess(Operation::Add(drafts))),
        };
    }
    // Asking to be reminded makes a task of words that would not be one by themselves.
    let as_request = || {
        let is_unread = plain.is_none() && is_apart && !is_question(&rest);
        let request = format!("remind me {}", rest.typed());
        with_lead(parse_without_lead(&request, calendar).filter(|_| is_unread))
            .map(|(drafts, _)| (drafts, Certainty::Guess))
    };
    let (drafts, certainty) = with_lead(plain.clone()).or_else(as_request)?;
    Some(sure_if(is_apart && certainty == Certainty::Sure, Operation::Add(drafts)))
}
