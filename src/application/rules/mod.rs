//! Carries out what the quick rules read in a message, with the same changes and receipts as the
//! tools. With no model set, this is the whole secretary.

mod follow_up;
mod lists;
mod targets;

pub use lists::{agenda, itemize};
pub use targets::{is_question, which};

use self::targets::Resolved;
use super::{
    actions, receipts, reply,
    turn::{Quote, Refusal, Turn},
};
use crate::{
    domain::{
        command::keep_button,
        edit::{self, Edit, When},
        event::EventId,
        journal::{Change, Progress, Undoing},
        outgoing::Outgoing,
        quick::{Amendment, Draft, Operation},
        record::{Content, Record, RecordError, Status},
        tags::Tags,
        wording::say,
    },
    ports::StoreError,
};

pub enum Outcome {
    Replied(Outgoing),
    /// Nothing was changed. A model may do better; if there is none, this is the reply.
    Stuck(Outgoing),
}

pub async fn run(turn: &Turn, operation: Operation) -> Result<Outcome, StoreError> {
    let language = turn.calendar.locale.language;
    let operation = match (operation, &turn.quote) {
        (Operation::Amend(_, Amendment::FollowUp(words)), Quote::None) => {
            follow_up::interpret(turn, words).await?
        }
        (Operation::Add(drafts), _) => {
            follow_up::as_correction(turn, &drafts).await?.or(Some(Operation::Add(drafts)))
        }
        (operation, _) => Some(operation),
    };
    let Some(operation) = operation else { return Ok(Outcome::Stuck(not_understood(turn))) };
    let tool = match &operation {
        Operation::Add(_) => Some("create_record"),
        Operation::List(_) | Operation::Search(_) | Operation::Total(_) => Some("query_records"),
        Operation::Finish(_) | Operation::Amend(..) => Some("update_record"),
        Operation::Delete(_) => Some("delete_record"),
        Operation::Undo => Some("undo"),
        Operation::Prefer(_) => Some("set_preference"),
        Operation::Help | Operation::SmallTalk => None,
    };
    let reply = match operation {
        Operation::Add(drafts) => add(turn, drafts).await?,
        Operation::List(listing) => lists::list(turn, listing).await?,
        Operation::Search(text) => lists::search(turn, text).await?,
        Operation::Total(tally) => lists::total(turn, tally).await?,
        Operation::Finish(ref target)
        | Operation::Delete(ref target)
        | Operation::Amend(ref target, _) => {
            match targets::resolve(turn, target, &operation).await? {
                Resolved::Records(records) => change(turn, &operation, &records).await?,
                Resolved::Instead(outcome) => return Ok(outcome),
            }
        }
        Operation::Undo => match &turn.quote {
            Quote::None => undo(turn, None).await?,
            Quote::Known(turns) if turns.len() == 1 => {
                undo(turn, turns.first().map(|quoted| &quoted.event_id)).await?
            }
            _ => Outgoing::text(say!(language, "target.unknown_quote")),
        },
        Operation::Prefer(choices) => {
            actions::prefer(turn, choices, 0, Progress::Complete).await?;
            receipts::for_turn(turn).await
        }
        Operation::Help => Outgoing::text(say!(language, "reply.help")),
        Operation::SmallTalk => Outgoing::text(say!(language, "reply.small_talk")),
    };
    turn.log().tools.extend(tool.map(str::to_owned));
    Ok(Outcome::Replied(reply))
}

/// For words that match no rule.
pub fn not_understood(turn: &Turn) -> Outgoing {
    let language = turn.calendar.locale.language;
    Outgoing {
        text: say!(language, "reply.not_understood"),
        buttons: vec![keep_button(&turn.origin.event_id, language)],
        ..Outgoing::default()
    }
}

pub async fn undo(turn: &Turn, event: Option<&EventId>) -> Result<Outgoing, StoreError> {
    let key = match actions::undo(turn, event, 0, Progress::Complete).await? {
        Undoing::Done(_) => return Ok(receipts::for_turn(turn).await),
        Undoing::NothingToUndo if turn.is_in_group() => "group.only_your_own",
        Undoing::NothingToUndo => "reply.nothing_to_undo",
        Undoing::ChangedSince => "reply.changed_since",
    };
    Ok(Outgoing::text(say!(turn.calendar.locale.language, key)))
}

/// Finishes, deletes or amends the records, as `operation` says.
pub async fn change(
    turn: &Turn,
    operation: &Operation,
    records: &[Record],
) -> Result<Outgoing, StoreError> {
    if matches!(operation, Operation::Delete(_)) {
        return commit(turn, records.iter().cloned().map(Change::Deleted).collect()).await;
    }
    match records.iter().map(|record| Some((edit_for(operation, record)?, record))).collect() {
        Some(edits) => apply(turn, edits).await,
        None => Ok(not_understood(turn)),
    }
}

pub async fn apply(turn: &Turn, edits: Vec<(Edit, &Record)>) -> Result<Outgoing, StoreError> {
    let (mut changes, mut unchanged) = (Vec::new(), Vec::new());
    for (edit, record) in edits {
        match edit.apply(record, turn.calendar) {
            Ok(Some(change)) => changes.push(change),
            Ok(None) => unchanged.push(turn.calendar.describe(record, receipts::CONTENT_UNITS)),
            Err(cause) => refuse(turn, record.content.as_str(), cause),
        }
    }
    let mut reply = commit(turn, changes).await?;
    for record in unchanged {
        reply.add_line(&say!(turn.calendar.locale.language, "reply.unchanged", record = record));
    }
    Ok(reply)
}

fn edit_for(operation: &Operation, record: &Record) -> Option<Edit> {
    let at = |phrase: String| Edit { when: Some(When::Phrase(phrase)), ..Edit::default() };
    match operation {
        Operation::Finish(_) => Some(Edit { status: Some(Status::Done), ..Edit::default() }),
        Operation::Amend(_, Amendment::When(phrase) | Amendment::FollowUp(phrase)) => {
            Some(at(phrase.clone()))
        }
        Operation::Amend(_, Amendment::Remind(lead)) => {
            Some(Edit { remind: Some(*lead), ..Edit::default() })
        }
        Operation::Amend(_, Amendment::Amount(amount, currency))
            if record.money.is_some() || record.kind.moves_money() =>
        {
            Some(Edit { amount: Some(amount.clone()), currency: *currency, ..Edit::default() })
        }
        // "Make it 4" is an hour when the record has a time and no amount.
        Operation::Amend(_, Amendment::Amount(hour, None))
            if record.due.is_some() && hour.parse().is_ok_and(|hour: u8| hour <= 24) =>
        {
            Some(at(format!("at {hour}")))
        }
        _ => None,
    }
}

async fn add(turn: &Turn, drafts: Vec<Draft>) -> Result<Outgoing, StoreError> {
    let is_single = drafts.len() == 1;
    let mut changes = Vec::new();
    for draft in drafts {
        match to_record(turn, &draft) {
            Ok(record) => {
                let other = draft.when.and_then(Result::ok).and_then(|when| when.alternative);
                turn.log().other_day = record.due.zip(other).filter(|_| is_single);
                changes.push(Change::Created(record));
            }
            Err(cause) => refuse(turn, &draft.content, cause),
        }
    }
    let mut reply = commit(turn, changes).await?;
    if !turn.log().refusals.is_empty() {
        reply.buttons.push(keep_button(&turn.origin.event_id, turn.calendar.locale.language));
    }
    Ok(reply)
}

fn to_record(turn: &Turn, draft: &Draft) -> Result<Record, RecordError> {
    let when = draft.when.clone().transpose().map_err(|cause| edit::unread(&turn.text, cause))?;
    let mut record = Record::new(draft.kind, Content::parse(&draft.content)?, turn.calendar.now);
    (record.money, record.tags) = (draft.money, Tags::parse(&draft.tags)?);
    record.remind = draft.remind;
    edit::schedule(record, when.as_ref(), turn.calendar)
}

fn refuse(turn: &Turn, content: &str, cause: RecordError) {
    turn.log().refusals.push(Refusal { round: 0, content: content.to_owned(), cause: Some(cause) });
}

async fn commit(turn: &Turn, changes: Vec<Change>) -> Result<Outgoing, StoreError> {
    if !changes.is_empty() {
        let progress =
            if turn.log().refusals.is_empty() { Progress::Complete } else { Progress::MoreToCome };
        turn.write(changes, 0, progress).await?;
    }
    Ok(reply::receipts_and_refusals(turn).await)
}
