//! The arguments of `query_records` that have code work out the answer.

use serde_json::{Map, Value, json};

use super::{arguments::Arguments, call::Handled, rows};
use crate::{
    application::{
        model::{phrases::phrase, trail::Deed},
        operations::{Executor, Figure, Group, Outcome},
        present,
    },
    domain::{
        chat::wording::Calendar,
        record::{
            RecordKind,
            edit::unread,
            inquiry::{Grouping, Inquiry, Measure},
            journal::Progress,
            list::ListName,
            operation::{Operation, Query},
            query::RecordQuery,
        },
        time::{self, phrase::Leaning},
    },
    ports::{StoreError, tool::Flow},
};

const MAX_LEFT_OUT: usize = 20;
const BRIEF_UNITS: usize = 100;

/// `None` for a plain look-up.
pub fn read(
    arguments: &Arguments,
    query: &RecordQuery,
    calendar: Calendar,
) -> Result<Option<Inquiry>, String> {
    let bad =
        |name: &str, value: &str| phrase("bad_preference", &[("name", name), ("value", value)]);
    let measure =
        match (arguments.text("compare_to"), arguments.text("group_by"), arguments.text("measure"))
        {
            (Some(other), ..) if other == "previous" => Measure::AgainstPrevious,
            (Some(other), ..) => {
                let timing = time::phrase::read(&other, calendar.context(Leaning::Past));
                Measure::Against(
                    timing
                        .map_err(|cause| unread(&other, cause).to_string())?
                        .period(calendar.locale.zone),
                )
            }
            (_, Some(grouping), _) => {
                Measure::By(grouping.parse().map_err(|_| bad("group_by", &grouping))?)
            }
            (.., Some(name)) => measure_named(&name).ok_or_else(|| bad("measure", &name))?,
            (None, None, None) => return Ok(None),
        };
    let measure = match (measure, arguments.text("limit")) {
        (Measure::Largest, Some(_)) if query.limit > 1 => Measure::Top(query.limit),
        _ => measure,
    };
    let list = arguments.text("list").as_deref().and_then(ListName::parse);
    Ok(Some(Inquiry::new(measure, RecordQuery { list, ..query.clone() })))
}

fn measure_named(name: &str) -> Option<Measure> {
    Some(match name {
        "sum" => Measure::Sum,
        "count" => Measure::Count,
        "average" => Measure::Average,
        "largest" => Measure::Largest,
        "first" => Measure::First,
        "last" => Measure::Last,
        "next" => Measure::Next,
        "net" => Measure::Net,
        "free" => Measure::Busy,
        "review" => Measure::Review,
        other => Measure::AveragePer(other.strip_prefix("per_")?.parse().ok()?),
    })
}

pub async fn run(inquiry: Inquiry, executor: &mut Executor) -> Result<Handled, StoreError> {
    let calendar = executor.calendar();
    let operation = Operation::Query(Query::Inquire(Box::new(inquiry.clone())));
    let (text, records, is_empty) = match executor.execute(operation, Progress::MoreToCome).await? {
        Outcome::Answered(answer) => {
            let is_empty = matches!(answer.figure, Figure::Nothing | Figure::Unmentioned { .. });
            (
                Some(present::answers::describe(&answer, calendar)),
                answer.records().to_vec(),
                is_empty,
            )
        }
        Outcome::Listed(_, findings) => (None, findings.found.records, false),
        _ => (None, Vec::new(), true),
    };
    let mut result = Map::from_iter(text.clone().map(|text| ("answer".to_owned(), text.into())));
    let shown =
        Vec::from_iter(records.iter().map(|it| rows::row(it, BRIEF_UNITS, calendar.locale.zone)));
    result.extend(
        (text.is_none() || !shown.is_empty()).then(|| ("records".to_owned(), json!(shown))),
    );
    if inquiry.measure.is_of_money() || inquiry.measure == Measure::Count || is_empty {
        result.extend(left_out(&inquiry.query, executor).await?);
    }
    let is_outside =
        inquiry.measure == Measure::Review || records.iter().any(|it| it.id.is_outside());
    let mut deeds =
        Vec::from_iter(text.map(Deed::WorkedOut).into_iter().chain([Deed::Glimpsed(records)]));
    deeds.extend(
        matches!(inquiry.measure, Measure::Busy | Measure::Review).then_some(Deed::ReadCalendars),
    );
    deeds.extend(is_outside.then_some(Deed::ReadRemote));
    Ok(Handled { deeds, ..Handled::success(Value::Object(result).to_string(), Flow::Continue) })
}

/// The commonest names that the query's words did not match, since a model has to guess the words.
pub async fn left_out(
    query: &RecordQuery,
    executor: &Executor,
) -> Result<Option<(String, Value)>, StoreError> {
    if query.text.is_none() {
        return Ok(None);
    }
    let mut kinds = query.kinds.clone();
    kinds.extend(
        [RecordKind::Expense, RecordKind::Event, RecordKind::Task]
            .into_iter()
            .filter(|_| query.kinds.is_empty()),
    );
    let excluding = query.wordings().map(str::to_owned).chain(query.excluding.clone()).collect();
    let rest = RecordQuery { text: None, also: Vec::new(), excluding, kinds, ..query.clone() };
    let mut groups = executor.groups(&rest, Grouping::Content).await?;
    groups.sort_by_key(|group| std::cmp::Reverse(group.count));
    let names = Vec::from_iter(groups.into_iter().filter_map(Group::into_name).take(MAX_LEFT_OUT));
    Ok((!names.is_empty()).then(|| ("commonest_names_left_out".to_owned(), json!(names))))
}
