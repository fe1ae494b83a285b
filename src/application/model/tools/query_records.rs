//! `query_records`. The store counts and adds, and the model reads.

use chrono::{Days, TimeDelta};
use serde_json::{Map, Value, json};

use super::{
    arguments::Arguments,
    call::{Caller, Context, Handled},
    inquiry, ledger,
    rows::{self, SHOWN_ALONE_UNITS, SHOWN_UNITS},
};
use crate::{
    application::{
        model::{guards::times::is_the_clock, phrases::phrase, trail::Deed},
        operations::{Executor, Findings, Outcome},
    },
    domain::{
        chat::wording::Calendar,
        formats::record_json::RecordJson,
        ledger::{money::Money, people::Person},
        reading::{category_named, is_open_ended},
        record::{
            Record, RecordError, RecordId, RecordKind, Status,
            edit::unread,
            journal::Progress,
            list::ListName,
            operation::{Operation, Query},
            query::{Amounts, RecordQuery, Total},
        },
        search::excerpt,
        text::utf16_len,
        time::{self, Period, phrase::Leaning},
    },
    ports::{StoreError, tool::Flow},
};

pub const PAGE_SIZE: u32 = 20;
/// A script gets every match at once, since one that changed what it paged through would skip records.
const SCRIPT_PAGE_SIZE: u32 = 10_000;
/// A page stays well inside the 32 KiB that a tool result may have.
const PAGE_BYTES: usize = 24 * 1024;
const MAX_WORDINGS: usize = 20;
const MAX_IDS: usize = 500;
const MAX_TAG_TOTALS: usize = 30;
const BRIEF_UNITS: usize = 60;
const BODY_UNITS: usize = 1_000;
const NEAR_MISSES: u32 = 5;
/// How far "from March on" looks for plans.
const AHEAD: TimeDelta = TimeDelta::days(366);

pub async fn run(arguments: &Arguments, context: Context<'_>) -> Result<Handled, StoreError> {
    let Context { executor, trail, caller } = context;
    let calendar = executor.calendar();
    let limit = if matches!(caller, Caller::Script) { SCRIPT_PAGE_SIZE } else { PAGE_SIZE };
    let mut query = match (&arguments.fault, read(arguments, calendar)) {
        (Some(fault), _) => return Ok(Handled::error(fault)),
        (None, Err(error)) => return Ok(Handled::error(error.to_string())),
        (None, Ok(query)) => RecordQuery { limit: query.limit.min(limit), ..query },
    };
    if arguments.flag("report") {
        let report = ledger::report(query.period, executor).await?;
        return Ok(Handled::success(report.to_string(), Flow::Continue));
    }
    match inquiry::read(arguments, &query, calendar) {
        Ok(Some(inquiry)) => return inquiry::run(inquiry, executor).await,
        Ok(None) => {}
        Err(fault) => return Ok(Handled::error(fault)),
    }
    if let Some(name) = arguments.text("list").as_deref().and_then(ListName::parse) {
        query.ids = executor.items_on(name).await?;
        if query.ids.is_empty() {
            return Ok(Handled::success(
                json!({"count": 0, "records": []}).to_string(),
                Flow::Continue,
            ));
        }
    }
    let known = executor.records(&query.ids).await?;
    if let Some(id) = query.ids.iter().find(|id| known.iter().all(|record| record.id != **id)) {
        return Ok(Handled::error(rows::why_missing(id.as_str(), executor).await?));
    }

    let findings = look_up(query, executor).await?;
    let (records, shown_whole) = records(&findings, caller, calendar);
    let mut page = page(&findings, records, calendar);
    if findings.is_about_money() {
        page.extend(inquiry::left_out(&findings.query, executor).await?);
    }
    let mut deeds = vec![Deed::ShownWhole(shown_whole)];
    // Anybody can put words into a calendar, by sending an invitation.
    deeds.extend((!findings.outside.is_empty()).then_some(Deed::ReadRemote));
    deeds.extend(findings.query.wants_events().then_some(Deed::ReadCalendars));
    deeds.push(Deed::Glimpsed(findings.outside.clone()));
    let mut is_empty = findings.records().next().is_none() && findings.outside.is_empty();
    if is_empty && let Some(near) = by_words_alone(&findings.query, executor).await? {
        let (records, shown_whole) = self::records(&near, caller, calendar);
        page.insert("matches_by_words_alone".to_owned(), records.into());
        deeds.extend([Deed::ShownWhole(shown_whole), Deed::Glimpsed(near.found.records)]);
        is_empty = false;
    }
    if let Caller::Model(turn) = caller
        && is_empty
        && turn.reading.cues().looks_new
        && trail.found().is_empty()
        && trail.changes().is_empty()
    {
        page.insert("note".to_owned(), phrase("looks_new", &[]).into());
    }
    deeds.push(Deed::Found(Box::new(findings)));
    Ok(Handled { deeds, ..Handled::success(Value::Object(page).to_string(), Flow::Continue) })
}

async fn look_up(query: RecordQuery, executor: &mut Executor) -> Result<Findings, StoreError> {
    let operation = Operation::Query(Query::Matching(Box::new(query)));
    Ok(match executor.execute(operation, Progress::MoreToCome).await? {
        Outcome::Listed(_, findings) => *findings,
        _ => Findings::default(),
    })
}

/// A model has to guess a record's type, status and date, and a wrong guess must not end in
/// "there is no such record".
async fn by_words_alone(
    query: &RecordQuery,
    executor: &mut Executor,
) -> Result<Option<Findings>, StoreError> {
    if query.text.is_none() || query.offset > 0 {
        return Ok(None);
    }
    let (text, also) = (query.text.clone(), query.also.clone());
    let near =
        look_up(RecordQuery { text, also, limit: NEAR_MISSES, ..Default::default() }, executor)
            .await?;
    Ok(Some(near).filter(|near| near.found.count > 0))
}

fn read(arguments: &Arguments, calendar: Calendar) -> Result<RecordQuery, RecordError> {
    let kind = arguments.text("type").as_deref().map(RecordKind::parse).transpose()?;
    let status = arguments.text("status").as_deref().map(Status::parse).transpose()?;
    // What is planned lies ahead; what was spent, written or finished lies behind.
    let is_ahead = |measure: String| matches!(measure.as_str(), "next" | "free");
    let looks_back = arguments.flag("report")
        || ["category", "group_by", "compare_to"].iter().any(|name| arguments.text(name).is_some())
        || arguments.text("date").is_some_and(|date| date != "due")
        || arguments.text("measure").is_some_and(|measure| !is_ahead(measure));
    let is_plan =
        kind.is_none_or(RecordKind::is_plan) && !looks_back && status != Some(Status::Done);
    let context = calendar.context(if is_plan { Leaning::Future } else { Leaning::Past });
    let period = |when: String| match time::phrase::read(&when, context) {
        Ok(timing) if is_open_ended(&when, calendar) => {
            let Period { from, first_day, until_day, .. } = timing.period(context.zone);
            let tomorrow = calendar.today() + Days::new(1);
            Ok(match is_plan {
                true => Period::between(from, from + AHEAD, context.zone),
                false => Period::days(first_day, until_day.max(tomorrow), context.zone),
            })
        }
        Ok(timing) => Ok(timing.period(context.zone)),
        Err(cause) => Err(unread(&when, cause)),
    };
    let mut wordings =
        arguments.text("text").into_iter().chain(arguments.list("keywords").unwrap_or_default());
    let ids = arguments.list("ids").unwrap_or_default();
    Ok(RecordQuery {
        text: wordings.next(),
        also: wordings.take(MAX_WORDINGS).collect(),
        kinds: Vec::from_iter(kind),
        status,
        period: arguments
            .text("when")
            .filter(|when| !is_the_clock(when, calendar))
            .map(period)
            .transpose()?,
        tag: arguments.text("tag").map(|tag| tag.trim_start_matches('#').to_owned()),
        category: arguments.text("category").as_deref().and_then(category_named),
        by_tag: arguments.flag("by_tag"),
        ids: ids.iter().take(MAX_IDS).map(|id| RecordId::parse(id)).collect::<Result<_, _>>()?,
        excluding: arguments
            .list("exclude")
            .unwrap_or_default()
            .into_iter()
            .take(MAX_WORDINGS)
            .collect(),
        person: arguments.text("person").as_deref().and_then(Person::parse),
        amounts: amounts(arguments, calendar)?,
        date: arguments.text("date").and_then(|date| date.parse().ok()).unwrap_or_default(),
        order: arguments.text("sort").and_then(|order| order.parse().ok()).unwrap_or_default(),
        limit: arguments.text("limit").and_then(|limit| limit.parse().ok()).unwrap_or(u32::MAX),
        offset: arguments.text("offset").and_then(|offset| offset.parse().ok()).unwrap_or(0),
        ..RecordQuery::default()
    })
}

fn amounts(arguments: &Arguments, calendar: Calendar) -> Result<Option<Amounts>, RecordError> {
    let currency = calendar.locale.currency;
    let units = |name| arguments.text(name).map(|text| Money::parse(&text, currency)).transpose();
    let [least, most] =
        [units("min")?, units("max")?].map(|it| i64::try_from(it?.minor_units).ok());
    Ok(least.or(most).map(|_| Amounts { currency, least, most }))
}

/// As many of the matches as fit in a page, and the ids of those that are shown whole.
fn records(
    findings: &Findings,
    caller: Caller<'_>,
    calendar: Calendar,
) -> (Vec<Value>, Vec<RecordId>) {
    let (zone, all) = (calendar.locale.zone, &findings.found.records);
    if let Caller::Script = caller {
        return all
            .iter()
            .map(|record| (json!(RecordJson::new(record, zone)), record.id.clone()))
            .unzip();
    }
    let units = if findings.query.ids.len() == 1 { SHOWN_ALONE_UNITS } else { SHOWN_UNITS };
    let (mut shown, mut whole, mut bytes) = (Vec::new(), Vec::new(), 0);
    for record in all {
        let mut row = rows::row(record, units, zone);
        let body = findings
            .rows
            .get(&record.id)
            .and_then(|it| excerpt(&it.body, &findings.query, BODY_UNITS));
        row.extend(body.map(|text| ("page_text".to_owned(), text.into())));
        let row = Value::Object(row);
        bytes += row.to_string().len();
        if bytes > PAGE_BYTES && !shown.is_empty() {
            break;
        }
        shown.push(row);
        whole.extend((utf16_len(record.content.as_str()) <= units).then(|| record.id.clone()));
    }
    (shown, whole)
}

fn page(findings: &Findings, records: Vec<Value>, calendar: Calendar) -> Map<String, Value> {
    let Findings { query, found, repeats, deleted_in_notion, .. } = findings;
    let total = |Total { kind, sum, count }: &Total| json!({"type": kind.as_str(), "amount": sum.major_units(), "currency": sum.currency.code(), "count": count});
    let of_tag = |(tag, sum): &(Option<String>, Total)| json!({"tag": tag, "total": total(sum)});
    let brief = |record: &Record| calendar.describe(record, BRIEF_UNITS);
    let occurrence = |repeat: &Record| json!({"id": repeat.id, "occurs": brief(repeat)});
    let deleted: Vec<String> = deleted_in_notion.iter().map(brief).collect();
    let next_offset = u64::from(query.offset) + records.len() as u64;
    let if_any = |values: Vec<Value>| (!values.is_empty()).then(|| values.into());
    let fields = [
        ("count", Some(found.count.into())),
        ("totals", if_any(found.totals.iter().map(total).collect())),
        ("by_tag", if_any(found.tag_totals.iter().take(MAX_TAG_TOTALS).map(of_tag).collect())),
        (
            "uncategorised_not_included",
            (findings.uncategorised > 0).then(|| findings.uncategorised.into()),
        ),
        ("next_offset", (next_offset < found.count).then(|| next_offset.into())),
        ("records", Some(records.into())),
        (
            "occurrences_of_repeating",
            (findings.occurrences > 0).then(|| findings.occurrences.into()),
        ),
        (
            "subscribed_calendar",
            if_any(findings.outside.iter().map(|it| brief(it).into()).collect()),
        ),
        ("also_repeating", if_any(repeats.iter().map(occurrence).collect())),
        (
            "deleted_in_notion",
            (!deleted.is_empty())
                .then(|| json!({"note": phrase("deleted_in_notion", &[]), "records": deleted})),
        ),
    ];
    fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}
