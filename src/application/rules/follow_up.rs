//! A message that is only a time either completes the record just before it (「禮拜五簽約」, then
//! 「晚上七點」) or asks what is planned then.

use chrono::TimeDelta;

use crate::{
    application::turn::Turn,
    domain::{
        edit::time_context,
        quick::{Amendment, Listing, Operation, Target},
        record::{Record, RecordKind, Status},
        time::{
            Moment,
            phrase::{self, Leaning},
        },
        turn::TurnRecord,
    },
    ports::StoreError,
};

/// How long a bare time can still belong to the message before it.
const BURST: TimeDelta = TimeDelta::minutes(10);

/// `None` for a time of day that follows on from nothing.
pub async fn interpret(turn: &Turn, words: String) -> Result<Option<Operation>, StoreError> {
    let is_filing = |last: &&TurnRecord| {
        let has_filed =
            last.tools.iter().any(|tool| tool == "create_record" || tool == "update_record");
        has_filed && last.records.len() == 1 && turn.calendar.now - last.at <= BURST
    };
    if let Some(last) = turn.recent.last().filter(is_filing)
        && turn
            .records(&last.records)
            .await?
            .iter()
            .any(|record| completes(turn, &words, record, last))
    {
        return Ok(Some(Operation::Amend(Target::That, Amendment::When(words))));
    }
    let reading = phrase::read(&words, turn.calendar.context(Leaning::Future)).ok();
    let days = reading
        .filter(|reading| matches!(reading.start, Moment::Day(_)) && reading.repeat.is_none());
    Ok(days.map(|days| Operation::List(Listing::Agenda(days.period(turn.calendar.locale.zone)))))
}

/// "Today" and "this week" are how people ask for a list, so they never change a record.
fn completes(turn: &Turn, words: &str, record: &Record, last: &TurnRecord) -> bool {
    let context = time_context(record.kind, turn.calendar);
    let Ok(reading) = phrase::read(words, context) else { return false };
    let is_planned = matches!(record.kind, RecordKind::Task | RecordKind::Event)
        && record.status != Some(Status::Done);
    let mentions = phrase::find(&last.text, context);
    let has_day = mentions
        .iter()
        .any(|mention| mention.reading.as_ref().is_ok_and(|earlier| earlier.names_day));
    match reading.start {
        Moment::Day(day) if reading.repeat.is_none() => {
            let suits = is_planned || (record.kind.moves_money() && day < turn.calendar.today());
            suits && !has_day && reading.end.is_none() && day != turn.calendar.today()
        }
        _ => is_planned,
    }
}
