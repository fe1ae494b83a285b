//! Lists, searches and totals that the quick rules ask for.

use std::collections::HashMap;

use chrono::{DateTime, Days, NaiveDate, Utc};

use crate::{
    application::{notion_rows, receipts::CONTENT_UNITS, series, totals, turn::Turn},
    domain::{
        command::TurnAction,
        outgoing::Outgoing,
        query::{Found, Order, RecordQuery},
        quick::{Listing, Tally},
        record::{Record, RecordKind, Status},
        search::excerpt,
        text::one_line,
        time::{Moment, Period},
        wording::{Calendar, say},
    },
    ports::StoreError,
};

const LIST_LENGTH: u32 = 20;
const SEARCH_LENGTH: u32 = 10;
/// Enough of a note to answer the question that it was looked up for.
const FOUND_UNITS: usize = 300;

pub async fn list(turn: &Turn, listing: Listing) -> Result<Outgoing, StoreError> {
    let query = match listing {
        Listing::Agenda(period) => return agenda(turn, period).await,
        Listing::Overdue => overdue(turn.calendar.now, turn.calendar),
        Listing::OpenTasks => RecordQuery { order: Order::Due, ..open_tasks() },
        Listing::Kind(kind, period) => {
            RecordQuery { kinds: vec![kind], period, limit: LIST_LENGTH, ..RecordQuery::default() }
        }
    };
    plain_list(turn, &query).await
}

pub async fn search(turn: &Turn, text: String) -> Result<Outgoing, StoreError> {
    let nothing =
        say!(turn.calendar.locale.language, "list.nothing_found", text = one_line(&text, 40));
    let query = RecordQuery { text: Some(text), limit: SEARCH_LENGTH, ..RecordQuery::default() };
    let Found { records, count, .. } = find(turn, &query).await?;
    let deleted = notion_rows::say_deleted(turn, &query).await?;
    if count == 0 {
        return Ok(Outgoing::text(deleted.unwrap_or(nothing)));
    }
    let (mut bodies, mut links) = (HashMap::new(), Vec::new());
    for (position, record) in (1..).zip(&records) {
        if let Some(row) = turn.memory.notion_row(&turn.notebook, &record.id).await? {
            bodies.extend(excerpt(&row.body, &query, FOUND_UNITS).map(|text| (&record.id, text)));
            links.push(notion_rows::link(turn, row.url, (count > 1).then_some(position)));
        }
    }
    let mut reply = numbered(turn, None, &records, count, |record, calendar| {
        let body = bodies.get(&record.id).map(|text| format!("\n   {text}"));
        in_full(record, calendar) + &body.unwrap_or_default()
    });
    reply.add_line(&deleted.unwrap_or_default());
    reply.buttons = links;
    Ok(reply)
}

pub async fn total(turn: &Turn, tally: Tally) -> Result<Outgoing, StoreError> {
    let query = RecordQuery { limit: 0, ..tally_query(tally) };
    let found = find(turn, &query).await?;
    let label = say!(turn.calendar.locale.language, "button.itemize");
    let buttons =
        (found.count > 0).then(|| TurnAction::Itemize.button(&turn.origin.event_id, label));
    Ok(Outgoing {
        text: totals::describe(&query, &found, turn.calendar),
        buttons: buttons.into_iter().collect(),
        ..Outgoing::default()
    })
}

pub async fn itemize(turn: &Turn, tally: Tally) -> Result<Outgoing, StoreError> {
    plain_list(turn, &tally_query(tally)).await
}

/// Numbers the records, remembers their order for "2 done", and says how many were left out.
pub fn numbered(
    turn: &Turn,
    heading: Option<String>,
    records: &[Record],
    count: u64,
    describe: impl Fn(&Record, Calendar) -> String,
) -> Outgoing {
    turn.log().listed = records.iter().map(|record| record.id.clone()).collect();
    let lines = (1..)
        .zip(records)
        .map(|(position, record)| format!("{position}. {}", describe(record, turn.calendar)));
    let left_out = Some(count.saturating_sub(records.len() as u64)).filter(|more| *more > 0);
    let more = left_out.map(|more| say!(turn.calendar.locale.language, "list.more", count = more));
    Outgoing::text(heading.into_iter().chain(lines).chain(more).collect::<Vec<_>>().join("\n"))
}

pub fn in_full(record: &Record, calendar: Calendar) -> String {
    calendar.describe(record, FOUND_UNITS)
}

async fn plain_list(turn: &Turn, query: &RecordQuery) -> Result<Outgoing, StoreError> {
    let Found { records, count, .. } = find(turn, query).await?;
    let nothing = (count == 0).then(|| say!(turn.calendar.locale.language, "list.empty"));
    Ok(numbered(turn, nothing, &records, count, |record, calendar| {
        calendar.describe(record, CONTENT_UNITS)
    }))
}

/// A period's events and open tasks, with what repeats into it. Today's also has what is overdue.
pub async fn agenda(turn: &Turn, period: Period) -> Result<Outgoing, StoreError> {
    let calendar = turn.calendar;
    let zone = calendar.locale.zone;
    let tasks = RecordQuery {
        period: Some(period),
        dated: Some(true),
        repeating: Some(false),
        ..open_tasks()
    };
    let events = RecordQuery { kinds: vec![RecordKind::Event], status: None, ..tasks.clone() };
    let (mut records, mut count) = (Vec::new(), 0);
    for query in [tasks, events] {
        let found = find(turn, &query).await?;
        records.extend(found.records);
        count += found.count;
    }
    let kinds = vec![RecordKind::Task, RecordKind::Event];
    let repeats =
        series::occurrences(turn, &RecordQuery { kinds, ..RecordQuery::default() }, period).await?;
    count += repeats.len() as u64;
    records.extend(repeats);
    // Within a day, what has a time comes first.
    records.sort_by_key(|record| {
        let at = record.filed_under();
        (at.day(zone), matches!(at, Moment::Day(_)), at.start(zone))
    });

    let day = Some(period.first_day).filter(|first| *first + Days::new(1) == period.until_day);
    if day == Some(calendar.today()) {
        let late = find(turn, &overdue(period.from, calendar)).await?;
        count += late.count;
        for record in late.records {
            if records.iter().any(|listed| listed.id == record.id) {
                count -= 1;
            } else {
                records.push(record);
            }
        }
    }
    records.truncate(LIST_LENGTH as usize);
    let mut reply = numbered(
        turn,
        Some(calendar.period(period)),
        &records,
        count,
        |record, calendar| match day {
            Some(day) => within_day(record, day, calendar),
            None => calendar.describe(record, CONTENT_UNITS),
        },
    );
    if count == 0 {
        reply.add_line(&say!(calendar.locale.language, "list.nothing_planned"));
    }
    Ok(reply)
}

/// `10:00 営業部定例`, `☐ 見積書を送る`, `☐ 経費精算（2日超過）`.
fn within_day(record: &Record, day: NaiveDate, calendar: Calendar) -> String {
    let due = record.filed_under();
    let days_late = (day - due.day(calendar.locale.zone)).num_days();
    let is_task = record.kind == RecordKind::Task;
    let clock = match due {
        Moment::Instant(instant) if days_late == 0 => Some(calendar.clock(instant)),
        _ => None,
    };
    let sign = (is_task || clock.is_none()).then(|| record.sign().to_owned());
    let words = [sign, clock, Some(one_line(record.content.as_str(), CONTENT_UNITS))];
    let line = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
    match is_task && days_late > 0 && record.end.is_none() {
        true => say!(calendar.locale.language, "list.late", line = line, days = days_late),
        false => line,
    }
}

fn open_tasks() -> RecordQuery {
    RecordQuery {
        kinds: vec![RecordKind::Task],
        status: Some(Status::Open),
        limit: LIST_LENGTH,
        ..RecordQuery::default()
    }
}

/// Open tasks that were due before `until`. One for the whole of today is not late yet.
fn overdue(until: DateTime<Utc>, calendar: Calendar) -> RecordQuery {
    let period = Period {
        from: DateTime::<Utc>::MIN_UTC,
        until,
        first_day: NaiveDate::MIN,
        until_day: calendar.today(),
    };
    RecordQuery { period: Some(period), dated: Some(true), order: Order::Due, ..open_tasks() }
}

fn tally_query(Tally { period, about, by_tag }: Tally) -> RecordQuery {
    let kinds = vec![RecordKind::Expense, RecordKind::Income];
    RecordQuery {
        text: about,
        whole_match: true,
        kinds,
        period,
        by_tag,
        limit: LIST_LENGTH,
        ..RecordQuery::default()
    }
}

async fn find(turn: &Turn, query: &RecordQuery) -> Result<Found, StoreError> {
    turn.memory.query(&turn.notebook, query).await
}
