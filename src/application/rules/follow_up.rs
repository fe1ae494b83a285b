//! Messages that mean something else just after a record: 「晚上七點」 after 「禮拜五簽約」, or
//! "lunch was 15" after "lunch 12".

use chrono::TimeDelta;

use crate::{
    application::turn::Turn,
    domain::{
        edit::time_context,
        quick::{Amendment, Draft, Listing, Operation, Target},
        record::{Record, RecordKind, Status},
        text::fold,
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

/// A message that is only a time completes the record before it, or asks what is planned then.
/// `None` for a time of day that follows on from nothing.
pub async fn interpret(turn: &Turn, words: String) -> Result<Option<Operation>, StoreError> {
    if let Some((record, last)) = just_filed(turn).await?.zip(turn.recent.last())
        && completes(turn, &words, &record, last)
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

/// "Lunch was 15" just after "lunch 12" corrects it. Filed as another lunch, it would spoil the total.
pub async fn as_correction(turn: &Turn, drafts: &[Draft]) -> Result<Option<Operation>, StoreError> {
    const DENIALS: [&str; 5] = ["不是", "打錯", "じゃなく", "ではなく", ", not "];
    const RESTATEMENTS: [&str; 8] =
        [" was ", " is ", "actually", "是", "其實", "だった", "でした", "間違"];
    let ([Draft { money: Some(money), when: None, .. }], Some(record)) =
        (drafts, just_filed(turn).await?)
    else {
        return Ok(None);
    };
    let text = fold(&turn.text);
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let restates = has(&RESTATEMENTS) && text.contains(&fold(record.content.as_str()));
    let currency =
        Some(money.currency).filter(|currency| *currency != turn.calendar.locale.currency);
    let amount = Amendment::Amount(money.major_units().to_string(), currency);
    Ok((record.money.is_some() && (restates || has(&DENIALS)))
        .then_some(Operation::Amend(Target::That, amount)))
}

/// The one record that the message before this one filed or changed, if that was moments ago.
async fn just_filed(turn: &Turn) -> Result<Option<Record>, StoreError> {
    let is_filing = |last: &&TurnRecord| {
        let has_filed =
            last.tools.iter().any(|tool| tool == "create_record" || tool == "update_record");
        has_filed && last.records.len() == 1 && turn.calendar.now - last.at <= BURST
    };
    let ids = turn.recent.last().filter(is_filing).map(|last| last.records.as_slice());
    Ok(turn.records(ids.unwrap_or_default()).await?.pop())
}
