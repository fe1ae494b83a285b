//! Random queries, against a plain walk over the same records.

use std::collections::BTreeMap;

use chrono::{Days, NaiveDate};
use chrono_tz::Asia::Taipei;
use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{select, subsequence},
    strategy::ValueTree,
    test_runner::TestRunner,
};
use serde_json::json;

use super::*;
use crate::{
    adapters::sql::SqlMemory,
    domain::{
        formats::record_json::example,
        ledger::{
            category::Category,
            money::{Currency, Money},
            people::Person,
        },
        record::{
            Record, RecordKind, Status,
            list::ListName,
            query::{Amounts, Date, Found, Key, Order, RecordQuery, Split},
        },
        time::{Moment, Period},
    },
    ports::memory::MemoryPort,
};

on_both_databases!(a_query_gives_what_a_walk_over_every_record_gives);

const WORDS: [&str; 6] = ["taxi", "ramen", "yoga", "咖啡", "電費", "牛奶"];
const TAGS: [&str; 2] = ["work", "旅行"];
const CATEGORIES: [&str; 3] = ["food", "transport", "寶寶"];
const PEOPLE: [&str; 3] = ["Ann", "Anna", "阿凱"];
const LISTS: [&str; 2] = ["camping", "購物清單"];
const KINDS: [&str; 6] = ["expense", "income", "loan", "task", "note", "event"];
const DAYS: u64 = 40;

fn day(number: u64) -> NaiveDate {
    NaiveDate::from_ymd_opt(2027, 1, 20).unwrap() + Days::new(number)
}

/// Often at the edge of the local day, or of the day in UTC.
fn instant() -> impl Strategy<Value = String> {
    (0..DAYS, select(&["00:00", "07:59", "08:00", "13:20", "23:59"][..]))
        .prop_map(|(number, clock)| format!("{}T{clock}:00+08:00", day(number)))
}

prop_compose! {
    fn record()(
        kind in select(&KINDS[..]),
        words in subsequence(&WORDS[..], 1..=3),
        due in option::weighted(0.8, prop_oneof![instant(), (0..DAYS).prop_map(|it| day(it).to_string())]),
        (captured_at, done_at) in (instant(), option::of(instant())),
        (amount, currency) in (prop_oneof![1..900_i64, -90..0_i64], select(&["TWD", "JPY"][..])),
        tags in subsequence(&TAGS[..], 0..=2),
        category in select(&CATEGORIES[..]),
        person in select(&PEOPLE[..]),
        list in option::of(select(&LISTS[..])),
    ) -> Record {
        let mut json = json!({"type": kind, "content": words.join(" "), "due": due, "tags": tags, "captured_at": captured_at});
        let more = match kind {
            "expense" => json!({"amount": amount, "currency": currency, "category": category}),
            "income" => json!({"amount": amount.abs(), "currency": currency}),
            "loan" => json!({"amount": amount, "currency": currency, "person": person}),
            "task" => json!({"status": if done_at.is_some() { "done" } else { "open" }, "done_at": done_at, "list": list}),
            "event" => json!({"due": due.unwrap_or(day(0).to_string())}),
            _ => json!({}),
        };
        json.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        example(json)
    }
}

fn rarely<T: Clone + std::fmt::Debug>(choices: &'static [T]) -> impl Strategy<Value = Option<T>> {
    option::weighted(0.15, select(choices))
}

prop_compose! {
    fn query()(
        (wordings, excluding) in (vec(subsequence(&WORDS[..], 1..=2), 0..=2), rarely(&WORDS)),
        (tag, category, person, list) in (rarely(&TAGS), rarely(&CATEGORIES), rarely(&PEOPLE), rarely(&LISTS)),
        kinds in subsequence(&KINDS[..], 0..=3),
        status in rarely(&[Status::Open, Status::Done]),
        amounts in option::weighted(0.2, (option::of(-50..500_i64), option::of(200..900_i64))),
        days in option::of((0..DAYS, 1..20_u64)),
        date in select(&[Date::Due, Date::Due, Date::Written, Date::Finished][..]),
        order in select(&[Order::Earliest, Order::Latest, Order::Largest, Order::Smallest][..]),
        split in option::of(select(&[Split::Content, Split::Category, Split::Time][..])),
        (limit, offset) in (0..15_u32, 0..3_u32),
    ) -> RecordQuery {
        let mut wordings = wordings.iter().map(|words| words.join(" "));
        RecordQuery {
            text: wordings.next(),
            also: wordings.collect(),
            whole_match: true,
            excluding: Vec::from_iter(excluding.map(str::to_owned)),
            tag: tag.map(str::to_owned),
            category: category.and_then(Category::parse).filter(|_| offset > 0),
            other_than: Vec::from_iter(category.and_then(Category::parse).filter(|_| offset == 0)),
            uncategorised: category.is_none() && offset == 1 && excluding.is_some(),
            person: person.and_then(Person::parse),
            list: list.and_then(ListName::parse),
            kinds: kinds.iter().map(|kind| RecordKind::parse(kind).unwrap()).collect(),
            amounts: amounts.map(|(least, most)| Amounts { currency: Currency::JPY, least, most }),
            period: days.map(|(first, length)| Period::days(day(first), day(first + length), Taipei)),
            status, date, order, split, limit, offset,
            ..RecordQuery::default()
        }
    }
}

fn time(record: &Record, date: Date) -> Option<Moment> {
    match date {
        Date::Due => Some(record.due.unwrap_or(Moment::Instant(record.captured_at))),
        Date::Written => Some(Moment::Instant(record.captured_at)),
        Date::Finished => record.done_at.map(Moment::Instant),
    }
}

fn matches(record: &Record, query: &RecordQuery) -> bool {
    let has = |wording: &str| wording.split(' ').all(|it| record.content.as_str().contains(it));
    let is_within = |Amounts { currency, least, most }| {
        let range = i128::from(least.unwrap_or(i64::MIN))..=i128::from(most.unwrap_or(i64::MAX));
        record.money.is_some_and(|it| it.currency == currency && range.contains(&it.minor_units))
    };
    let Some(time) = time(record, query.date) else { return false };
    (query.text.is_none() || query.wordings().any(has))
        && !query.excluding.iter().any(|it| has(it))
        && query.tag.iter().all(|tag| record.tags.as_slice().contains(tag))
        && (query.category.is_none() || query.category == record.category)
        && record.category.iter().all(|it| !query.other_than.contains(it))
        && (!query.uncategorised
            || (record.category.is_none() && record.kind == RecordKind::Expense))
        && (query.person.is_none() || query.person == record.people.person)
        && (query.list.is_none() || query.list == record.list)
        && (query.kinds.is_empty() || query.kinds.contains(&record.kind))
        && (query.status.is_none() || query.status == record.status)
        && query.amounts.is_none_or(is_within)
        && query.period.is_none_or(|period| period.holds(time.day(Taipei)))
}

/// What a record is sorted by. The store may break a tie either way.
fn rank(record: &Record, query: &RecordQuery) -> (bool, i128) {
    let amount = record.money.map(|money| money.minor_units);
    // With no period, the store knows no zone in which a whole day starts.
    let zone = if query.period.is_some() { Taipei } else { chrono_tz::UTC };
    let start = i128::from(time(record, query.date).unwrap().start(zone).timestamp());
    match query.order {
        Order::Largest => (amount.is_none(), -amount.unwrap_or(0)),
        Order::Smallest => (amount.is_none(), amount.unwrap_or(0)),
        Order::Latest => (false, -start),
        _ => (false, start),
    }
}

/// The count and the sum for each group, kind and currency.
type Tally = BTreeMap<String, (u64, i128)>;

fn tally(entries: impl Iterator<Item = (String, u64, i128)>) -> Tally {
    let mut tally = Tally::new();
    for (key, count, sum) in entries {
        let known = tally.entry(key).or_default();
        *known = (known.0 + count, known.1 + sum);
    }
    tally
}

fn check(found: &Found, query: &RecordQuery, all: &[Record]) {
    let expected = Vec::from_iter(all.iter().filter(|record| matches(record, query)));
    assert_eq!(found.count, expected.len() as u64, "{query:?}");

    let mut ranks = Vec::from_iter(expected.iter().map(|record| rank(record, query)));
    ranks.sort();
    let page = ranks.iter().skip(query.offset as usize).take(query.limit as usize).copied();
    assert!(found.records.iter().all(|record| expected.contains(&record)), "{query:?}");
    itertools::assert_equal(found.records.iter().map(|record| rank(record, query)), page);

    let counted = |it: &Record| it.money.filter(|_| it.kind.counts_in_totals());
    let sums = expected.iter().filter_map(|it| Some((it.kind, counted(it)?, 1)));
    let totals = found.totals.iter().map(|it| (it.kind, it.sum, it.count));
    let entry = |(kind, sum, count): (RecordKind, Money, u64)| {
        (format!("{kind:?} {}", sum.currency.code()), count, sum.minor_units)
    };
    assert_eq!(tally(totals.map(entry)), tally(sums.map(entry)), "{query:?}");

    let Some(split) = query.split else { return };
    let group = |key: &Key, kind: RecordKind, sum: Option<_>, count| {
        let name = match key {
            Key::Time(time) => time.day(Taipei).to_string(),
            other => format!("{other:?}"),
        };
        let (rest, count, sum) =
            sum.map_or((format!("{kind:?}"), count, 0), |sum| entry((kind, sum, count)));
        (format!("{name} {rest}"), count, sum)
    };
    let key = |record: &Record| match split {
        Split::Content => Key::Content(record.content.as_str().to_owned()),
        Split::Category => Key::Category(record.category.clone()),
        Split::Time => Key::Time(time(record, query.date).unwrap()),
    };
    assert_eq!(
        tally(found.parts.iter().map(|it| group(&it.key, it.kind, it.sum, it.count))),
        tally(expected.iter().map(|it| group(&key(it), it.kind, counted(it), 1))),
        "{query:?}"
    );
}

async fn a_query_gives_what_a_walk_over_every_record_gives(database: Database) {
    let (memory, mut runner) = (SqlMemory::new(database), TestRunner::deterministic());
    let [own, others] =
        [400, 50].map(|count| vec(record(), count).new_tree(&mut runner).unwrap().current());
    memory.import(&NotebookId::owner(), &own, at(0)).await.unwrap();
    memory.import(&NotebookId::new("another"), &others, at(0)).await.unwrap();

    let mut with_matches = 0;
    for _ in 0..600 {
        let query = query().new_tree(&mut runner).unwrap().current();
        let found = memory.query(&NotebookId::owner(), &query).await.unwrap();
        check(&found, &query, &own);
        with_matches += usize::from(found.count > 0);
    }
    assert!(with_matches > 300, "only {with_matches} queries matched anything");
}
