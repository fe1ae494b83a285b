//! Works out which records "that", "2" or a name stands for, and asks when it cannot be sure.

use chrono::TimeDelta;
use strum::VariantArray;

use super::{Outcome, edit_for, lists};
use crate::{
    application::{
        notion_rows,
        turn::{Quote, Turn},
    },
    domain::{
        command::{TurnAction, keep_button},
        language::{Language, is_han},
        outgoing::Outgoing,
        query::RecordQuery,
        quick::{Amendment, Operation, Target},
        record::{Record, RecordId, RecordKind, Status},
        text::{fold, one_line},
        time::{
            Period,
            phrase::{self, Leaning},
        },
        turn::{ExitReason, TurnRecord},
        wording::say,
    },
    ports::StoreError,
};

/// After this long, "that" is confirmed before it is acted on.
const STILL_IN_MIND: TimeDelta = TimeDelta::hours(24);
const MAX_CHOICES: usize = 10;

pub enum Resolved {
    Records(Vec<Record>),
    Instead(Outcome),
}

pub async fn resolve(
    turn: &Turn,
    target: &Target,
    operation: &Operation,
) -> Result<Resolved, StoreError> {
    let language = turn.calendar.locale.language;
    let stuck = |key: &str| Resolved::Instead(Outcome::Stuck(Outgoing::text(say!(language, key))));
    let earlier: Vec<&TurnRecord> = match (&turn.quote, target) {
        (_, Target::Named(name)) => return by_name(turn, name, operation).await,
        (Quote::Unknown, _) => {
            return Ok(Resolved::Instead(Outcome::Replied(Outgoing::text(say!(
                language,
                "target.unknown_quote"
            )))));
        }
        (Quote::Known(quoted), _) => quoted.iter().collect(),
        (Quote::None, _) => last_turn(turn, target).into_iter().collect(),
    };

    if let Target::Numbers(positions) = target {
        // Only a list that code wrote is known to be numbered in this order.
        let list = earlier
            .iter()
            .find(|earlier| earlier.exit != ExitReason::Answered && !earlier.listed.is_empty());
        let Some(list) = list else { return Ok(stuck("target.no_list")) };
        let ids: Option<Vec<RecordId>> =
            positions.iter().map(|at| list.listed.get(at.checked_sub(1)?).cloned()).collect();
        let ids = ids.unwrap_or_default();
        let records = turn.records(&ids).await?;
        if records.is_empty()
            && let Some(answer) = deleted_there(turn, &notion_rows::by_ids(&ids)).await?
        {
            return Ok(answer);
        }
        return Ok(match records.is_empty() {
            true => Resolved::Instead(Outcome::Replied(Outgoing::text(say!(
                language,
                "target.no_such_number"
            )))),
            false => Resolved::Records(records),
        });
    }

    let is_stale = matches!(turn.quote, Quote::None)
        && earlier.iter().any(|last| turn.calendar.now - last.at > STILL_IN_MIND);
    let ids: Vec<RecordId> = earlier.into_iter().flat_map(TurnRecord::subjects).cloned().collect();
    let mut records = turn.records(&ids).await?;
    records.retain(|record| suits(record, operation));
    Ok(match records.as_slice() {
        [] => (deleted_there(turn, &notion_rows::by_ids(&ids)).await?)
            .unwrap_or_else(|| stuck("target.nothing")),
        old if is_stale => Resolved::Instead(Outcome::Replied(which(turn, old))),
        _ => one_or_ask(turn, records),
    })
}

/// Whether the turn ended by asking which record was meant.
pub fn is_question(turn: &TurnRecord) -> bool {
    Language::VARIANTS
        .iter()
        .any(|language| turn.reply.starts_with(&say!(language, "target.which")))
}

/// A list counts only if it was out before the message came; what the user wrote counts at once.
fn last_turn<'a>(turn: &'a Turn, target: &Target) -> Option<&'a TurnRecord> {
    let has_shown_list = |earlier: &TurnRecord| {
        !earlier.listed.is_empty() && earlier.answered_at <= turn.received_at
    };
    let mut earlier = turn.recent.iter().rev().filter(|earlier| earlier.at <= turn.calendar.now);
    match target {
        Target::Numbers(_) => earlier.find(|earlier| has_shown_list(earlier)),
        // After a chat with the model, "that" may be something which the model said.
        _ => earlier.find(|earlier| {
            !earlier.records.is_empty()
                || has_shown_list(earlier)
                || earlier.exit == ExitReason::Answered
        }),
    }
}

fn suits(record: &Record, operation: &Operation) -> bool {
    match operation {
        Operation::Finish(_) => {
            matches!(record.kind, RecordKind::Task | RecordKind::Event)
                && record.status != Some(Status::Done)
        }
        Operation::Amend(_, Amendment::Amount(..)) => edit_for(operation, record).is_some(),
        Operation::Amend(_, Amendment::Remind(_)) => {
            matches!(record.kind, RecordKind::Task | RecordKind::Event) && record.due.is_some()
        }
        _ => true,
    }
}

async fn by_name(turn: &Turn, name: &str, operation: &Operation) -> Result<Resolved, StoreError> {
    let mut query = RecordQuery {
        text: Some(name.to_owned()),
        whole_match: true,
        limit: 50,
        ..RecordQuery::default()
    };
    let search = async |query: &RecordQuery| {
        let mut records = turn.memory.query(&turn.notebook, query).await?.records;
        records.retain(|record| suits(record, operation));
        Ok::<_, StoreError>(records)
    };
    if matches!(operation, Operation::Finish(_)) {
        (query.kinds, query.status) = (vec![RecordKind::Task], Some(Status::Open));
    }
    let mut matches = search(&query).await?;
    if let Some(period) = named_days(turn, name, operation).filter(|_| !matches.is_empty()) {
        // Deleting a series is not what "cancel Monday's meeting" asks for.
        let is_then = |record: &Record| {
            let day = record.filed_under().day(turn.calendar.locale.zone);

            (period.first_day..period.until_day).contains(&day) && record.repeat.is_none()
        };
        if !matches.iter().any(is_then) {
            return Ok(Resolved::Instead(Outcome::Stuck(which(turn, &matches))));
        }
        matches.retain(is_then);
    }
    let is_exact = |record: &Record| fold(record.content.as_str()) == fold(name);
    if matches.iter().any(is_exact) {
        matches.retain(is_exact);
    }
    if !matches.is_empty() {
        return Ok(one_or_ask(turn, matches));
    }

    if let Some(answer) = deleted_there(turn, &query).await? {
        return Ok(answer);
    }
    let mut near = search(&RecordQuery { whole_match: false, ..query }).await?;
    // Finishing is harmless enough to do on a name that differs only in grammar: 「名刺発注」 for
    // 「名刺を発注する」.
    let has_every_character = |record: &Record| {
        let content = fold(record.content.as_str());
        let name = fold(name);
        let mut telling =
            name.chars().filter(|c| c.is_alphanumeric() && !('ぁ'..='ゖ').contains(c));
        !name.contains(|c: char| c.is_ascii_alphanumeric())
            && name.chars().any(is_han)
            && telling.all(|c| content.contains(c))
    };
    if matches!(operation, Operation::Finish(_)) && near.iter().any(has_every_character) {
        near.retain(has_every_character);
        return Ok(one_or_ask(turn, near));
    }
    let language = turn.calendar.locale.language;
    let mut reply = match near.is_empty() {
        true => Outgoing::text(say!(language, "list.nothing_found", text = one_line(name, 40))),
        false => which(turn, &near),
    };
    reply.buttons.push(keep_button(&turn.origin.event_id, language));
    Ok(Resolved::Instead(Outcome::Stuck(reply)))
}

async fn deleted_there(turn: &Turn, query: &RecordQuery) -> Result<Option<Resolved>, StoreError> {
    let text = notion_rows::say_deleted(turn, query).await?;
    Ok(text.map(|text| Resolved::Instead(Outcome::Replied(Outgoing::text(text)))))
}

/// The days in "cancel tomorrow's dentist", which pick among records of that name.
fn named_days(turn: &Turn, name: &str, operation: &Operation) -> Option<Period> {
    let context = turn.calendar.context(Leaning::Future);
    let applies =
        matches!(operation, Operation::Delete(_)) && phrase::find(name, context).is_empty();
    let reading = phrase::find(&turn.text, context).into_iter().next()?.reading.ok()?;
    applies.then(|| reading.period(context.zone))
}

fn one_or_ask(turn: &Turn, records: Vec<Record>) -> Resolved {
    match records.len() {
        1 => Resolved::Records(records),
        _ => Resolved::Instead(Outcome::Replied(which(turn, &records))),
    }
}

pub fn which(turn: &Turn, records: &[Record]) -> Outgoing {
    let choices = records.get(..MAX_CHOICES).unwrap_or(records);
    let heading = say!(turn.calendar.locale.language, "target.which");
    let mut question =
        lists::numbered(turn, Some(heading), choices, records.len() as u64, lists::in_full);
    let button = |position: usize| {
        TurnAction::Pick(position).button(&turn.origin.event_id, position.to_string())
    };
    question.buttons = (1..=choices.len()).map(button).collect();
    question
}
