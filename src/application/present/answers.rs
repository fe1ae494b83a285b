//! The answer to a question, as a sentence that comes first, and then what it covers.

use chrono::{DateTime, Utc};
use itertools::Itertools;

use super::{accounts, totals};
use crate::{
    application::operations::{Answer, Figure, Group, Label, Review, Side},
    domain::{
        chat::wording::{CONTENT_UNITS, Calendar, say},
        ledger::{money::Money, statement::Sums},
        record::{
            Record, RecordKind, Status,
            inquiry::{Grouping, Inquiry, Measure, Stretch},
            query::{Found, RecordQuery},
        },
        text::one_line,
        time::{Moment, Period},
    },
};

const MAX_GROUPS: usize = 12;
/// Of days and names there may be hundreds.
const MAX_RUNNERS_UP: usize = 5;
const MAX_NAMES: usize = 4;

pub fn has_rows(answer: &Answer) -> bool {
    !matches!(
        answer.figure,
        Figure::Nothing
            | Figure::Unmentioned { .. }
            | Figure::Schedule { .. }
            | Figure::Review(_)
            | Figure::Net { .. }
    )
}

pub fn describe(answer: &Answer, calendar: Calendar) -> String {
    let (language, home) = (calendar.locale.language, calendar.locale.currency);
    let mut lines = figure(&answer.figure, &answer.inquiry, calendar);
    if let Some(words) = &answer.instead_of {
        lines.insert(0, say!(language, "answer.near_miss", text = one_line(words, 40)));
    }
    let is_unfinished = answer.inquiry.query.period.is_none_or(|it| it.holds(calendar.today()));
    if answer.inquiry.measure == Measure::AveragePer(Stretch::Month)
        && is_unfinished
        && has_rows(answer)
    {
        lines.push(say!(language, "answer.month_unfinished"));
    }
    if !answer.covers.is_empty() {
        let names = accounts::listed(answer.covers.iter().take(MAX_NAMES).cloned(), calendar);
        let more = if answer.covers.len() > MAX_NAMES { "…" } else { "" };
        lines.push(say!(language, "answer.covers", names = names + more));
    }
    lines.extend(answer.uncategorised.as_ref().map(|Group { count, sums, .. }| {
        say!(language, "answer.uncategorised", count = count, sums = sums.display(home))
    }));
    lines.join("\n")
}

/// The record as if this were its only time.
pub fn at(record: &Record, time: Moment, calendar: Calendar) -> String {
    let end = record.end.filter(|_| record.due == Some(time));
    calendar
        .describe(&Record { due: Some(time), end, repeat: None, ..record.clone() }, CONTENT_UNITS)
}

fn figure(figure: &Figure, inquiry: &Inquiry, calendar: Calendar) -> Vec<String> {
    let (language, home) = (calendar.locale.language, calendar.locale.currency);
    let subject = totals::subject(&inquiry.query, calendar);
    match figure {
        Figure::Sum(found) => vec![totals::describe(&inquiry.query, found, calendar)],
        Figure::Count { so_far, to_come, has_repeating_task } => {
            let mut lines = count(so_far, *to_come, &subject, calendar);
            lines.extend(has_repeating_task.then(|| say!(language, "answer.repeating_task")));
            lines
        }
        Figure::Average { totals, per } => totals
            .iter()
            .map(|(sums, count)| average(sums, *count, *per, &subject, calendar))
            .collect(),
        Figure::Extremes(records) => extremes(records, inquiry.measure, &subject, calendar),
        Figure::Groups(grouping, all) => {
            let mut lines = groups(*grouping, all, &subject, calendar);
            if let ([most, other], Measure::Between) = (all.as_slice(), inquiry.measure) {
                let gap = most.sums.less(&other.sums).display(home);
                lines.push(say!(language, "answer.apart", sums = gap));
            } else if all.len() > 1 {
                let total = Sums::from_iter(all.iter().flat_map(|group| group.sums.iter()));
                lines.push(say!(language, "answer.in_all", sums = total.display(home)));
            }
            lines
        }
        Figure::Compared { this, other, same_days } => {
            comparison(this, other, same_days.as_ref(), &inquiry.query, calendar)
        }
        Figure::Net { income, spent } => {
            let [net, income, spent] =
                [&income.less(spent), income, spent].map(|sums| sums.display(home));
            vec![say!(
                language,
                "answer.net",
                subject = subject,
                net = net,
                income = income,
                spent = spent
            )]
        }
        Figure::Occasion(record, time) => occasion(record, *time, inquiry.measure, calendar),
        Figure::Schedule { busy, gaps } => schedule(busy, gaps, inquiry, calendar),
        Figure::Review(it) => review(it, calendar),
        Figure::Nothing => {
            let key = match inquiry.measure {
                Measure::Sum => "total.none",
                Measure::Next => "answer.none_ahead",
                _ => "answer.nothing",
            };
            vec![say!(language, key, subject = subject)]
        }
        Figure::Unmentioned { near_misses } => {
            let text = one_line(&inquiry.query.wordings().join(" / "), 40);
            let names = accounts::listed(near_misses.iter().cloned(), calendar);
            let near = (!near_misses.is_empty())
                .then(|| say!(language, "answer.near_names", names = names));
            [say!(language, "answer.unmentioned", text = text)].into_iter().chain(near).collect()
        }
    }
}

fn extremes(
    records: &[Record],
    measure: Measure,
    subject: &str,
    calendar: Calendar,
) -> Vec<String> {
    let language = calendar.locale.language;
    let lines = records.iter().map(|it| calendar.describe(it, CONTENT_UNITS));
    let key = if measure == Measure::Smallest { "answer.smallest" } else { "answer.largest" };
    let sentence = |record: String| say!(language, key, subject = subject, record = record);
    match measure {
        Measure::Top(_) => {
            let numbered = (1..).zip(lines).map(|(position, line)| format!("{position}. {line}"));
            [sentence(String::new()).trim_end().to_owned()].into_iter().chain(numbered).collect()
        }
        _ => lines.map(sentence).collect(),
    }
}

fn count(
    so_far: &[(RecordKind, u64)],
    to_come: u64,
    subject: &str,
    calendar: Calendar,
) -> Vec<String> {
    let language = calendar.locale.language;
    let as_kind = |(kind, count): &(RecordKind, u64)| {
        let key = match kind {
            RecordKind::Event => "answer.as_events",
            RecordKind::Task => "answer.as_tasks",
            _ if kind.moves_money() => "answer.as_entries",
            _ => "answer.as_notes",
        };
        say!(language, key, count = count)
    };
    let count = so_far.first().map_or(0, |(_, count)| *count);
    let mut lines = vec![match to_come {
        0 => say!(language, "answer.count", subject = subject, count = count),
        _ => say!(
            language,
            "answer.count_and_more",
            subject = subject,
            count = count,
            more = to_come,
            all = count + to_come
        ),
    }];
    lines.extend((so_far.len() > 1).then(|| {
        say!(
            language,
            "answer.counted",
            kinds = accounts::listed(so_far.iter().map(as_kind), calendar)
        )
    }));
    lines
}

fn average(
    sums: &Sums,
    count: u64,
    per: Option<Stretch>,
    subject: &str,
    calendar: Calendar,
) -> String {
    let key = match per {
        None => "answer.average",
        Some(Stretch::Day) => "answer.per_day",
        Some(Stretch::Week) => "answer.per_week",
        Some(Stretch::Month) => "answer.per_month",
    };
    let (each, home) =
        (Sums::from_iter(sums.iter().map(|sum| sum.averaged(count))), calendar.locale.currency);
    say!(
        calendar.locale.language,
        key,
        subject = subject,
        each = each.display(home),
        sums = sums.display(home),
        count = count
    )
}

fn groups(grouping: Grouping, groups: &[Group], subject: &str, calendar: Calendar) -> Vec<String> {
    let (language, home) = (calendar.locale.language, calendar.locale.currency);
    let line = |Group { label, count, sums }: &Group| {
        let name = match label {
            Label::Name(name) => name.clone(),
            Label::Category(Some(category)) => category.name(language),
            Label::Category(None) => say!(language, "answer.no_category"),
            Label::Day(day) => calendar.day(*day),
            Label::Weekday(day) => calendar.weekday(*day),
            Label::Month(day) => calendar.month(*day),
        };
        let items = say!(
            language,
            if *count == 1 { "total.one_item" } else { "total.items" },
            count = count
        );
        match sums.is_zero() {
            true => format!("{name} {items}"),
            false => say!(
                language,
                "answer.group",
                name = name,
                sums = sums.display(home),
                items = items
            ),
        }
    };
    // Uncategorised spending never counts as the top category.
    let (rest, named): (Vec<&Group>, Vec<_>) =
        groups.iter().partition(|it| it.label == Label::Category(None));
    let shown = if matches!(grouping, Grouping::Day | Grouping::Content) {
        MAX_RUNNERS_UP
    } else {
        MAX_GROUPS
    };
    let mut lines = named.into_iter().take(shown).chain(rest).map(line);
    let top = lines.next().map(|top| say!(language, "answer.most", subject = subject, group = top));
    top.into_iter().chain(lines).collect()
}

fn comparison(
    this: &Side,
    other: &Side,
    same_days: Option<&Sums>,
    query: &RecordQuery,
    calendar: Calendar,
) -> Vec<String> {
    let (language, home) = (calendar.locale.language, calendar.locale.currency);
    let difference = |other: &Sums| {
        let one = |it: Money| {
            say!(
                language,
                if it.is_negative() { "answer.less" } else { "answer.more" },
                amount = it.size().display(home)
            )
        };
        let differences = this.sums.less(other);
        if differences.is_zero() {
            say!(language, "answer.same")
        } else {
            accounts::listed(differences.iter().map(one), calendar)
        }
    };
    let subject = totals::subject(&query.within(this.period), calendar);
    let (sums, others) = (this.sums.display(home), other.sums.display(home));
    let whole = say!(
        language,
        "answer.compared",
        subject = subject,
        sums = sums,
        other = calendar.period(other.period),
        others = others,
        difference = difference(&other.sums)
    );
    let so_far = same_days.filter(|it| **it != other.sums).map(|it| {
        say!(language, "answer.same_days", others = it.display(home), difference = difference(it))
    });
    [whole].into_iter().chain(so_far).collect()
}

fn occasion(record: &Record, time: Moment, measure: Measure, calendar: Calendar) -> Vec<String> {
    let (language, zone) = (calendar.locale.language, calendar.locale.zone);
    let days = (time.day(zone) - calendar.today()).num_days();
    let distance = match days {
        0 => say!(language, "answer.today"),
        1 => say!(language, "answer.tomorrow"),
        -1 => say!(language, "answer.yesterday"),
        2.. => say!(language, "answer.in_days", days = days),
        _ => say!(language, "answer.days_ago", days = -days),
    };
    let is_ahead = days > 0
        || (days == 0
            && measure.looks_ahead()
            && record.kind.is_plan()
            && record.done_at.is_none_or(|at| time != Moment::Instant(at)));
    let key = match measure {
        Measure::First => "answer.first",
        Measure::Last if is_ahead => "answer.only_next",
        _ if is_ahead => "answer.next",
        Measure::Next => "answer.only_last",
        _ => "answer.last",
    };
    let record = if record.done_at.is_some() && !is_ahead {
        Record { status: Some(Status::Done), ..record.clone() }
    } else {
        record.clone()
    };
    vec![
        say!(language, key, day = calendar.day(time.day(zone)), distance = distance),
        at(&record, time, calendar),
    ]
}

fn schedule(
    busy: &[Record],
    gaps: &[(DateTime<Utc>, DateTime<Utc>)],
    inquiry: &Inquiry,
    calendar: Calendar,
) -> Vec<String> {
    let language = calendar.locale.language;
    let span = |from, until| calendar.span(Moment::Instant(from), Some(Moment::Instant(until)));
    let when = inquiry.query.period.map_or(say!(language, "answer.coming_days"), |it| {
        if it == Period::days(it.first_day, it.until_day, calendar.locale.zone) {
            calendar.period(it)
        } else {
            span(it.from, it.until)
        }
    });
    let free = accounts::listed(gaps.iter().map(|(from, until)| span(*from, *until)), calendar);
    let free = (!gaps.is_empty()).then(|| say!(language, "answer.free_at", gaps = free));
    let plans = (1..)
        .zip(busy)
        .map(|(position, it)| format!("{position}. {}", at(it, it.filed_under(), calendar)));
    // A trip of several days leaves no hours free.
    let is_away = busy.iter().any(|it| matches!(it.end, Some(Moment::Day(_))));
    match inquiry.measure {
        Measure::FreeFor(_) => [free.unwrap_or(say!(language, "answer.no_gap", subject = when))]
            .into_iter()
            .chain(plans)
            .collect(),
        _ if busy.is_empty() => vec![say!(language, "answer.free", subject = when)],
        _ => [say!(language, "answer.busy", subject = when, count = busy.len())]
            .into_iter()
            .chain(plans)
            .chain(free.filter(|_| !is_away))
            .collect(),
    }
}

fn review(
    Review { period, done, slipped, spent, budgets, coming }: &Review,
    calendar: Calendar,
) -> Vec<String> {
    let language = calendar.locale.language;
    let section = |key: &str, found: &Found| {
        let lines = found.records.iter().map(|it| calendar.describe(it, CONTENT_UNITS));
        let left_out = found.count.saturating_sub(found.records.len() as u64);
        let more = (left_out > 0).then(|| say!(language, "list.more", count = left_out));
        [say!(language, key, count = found.count)].into_iter().chain(lines).chain(more).join("\n")
    };
    let spent = say!(
        language,
        "report.spent",
        period = calendar.period(*period),
        sums = spent.display(calendar.locale.currency)
    );
    let money = [spent]
        .into_iter()
        .chain(budgets.iter().map(|it| accounts::budget(it, calendar)))
        .join("\n");
    let heading = say!(language, "review.heading", period = calendar.period(*period));
    vec![
        [
            heading,
            section("review.done", done),
            section("review.slipped", slipped),
            money,
            section("review.coming", coming),
        ]
        .join("\n\n"),
    ]
}
