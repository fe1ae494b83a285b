//! What a receipt says of series and lists.

use chrono::{Days, TimeDelta};
use itertools::Itertools;

use crate::{
    application::operations::{Changed, ReceiptFacts},
    domain::{
        chat::wording::{CONTENT_UNITS, Calendar, say},
        record::{Record, Status, journal::Change},
        series::{self, alteration::Parting, exceptions::Gap, reminder::Schedule},
        text::one_line,
        time::{Moment, Repeat, local_instant},
    },
};

/// The pushes of a month on LINE's free plan. A series that takes half of them is warned of.
const FREE_PUSHES: usize = 200;

/// `⏭ Skipped: Mon Mar 15 stand-up ⏎ Next: Mon Mar 22 10:00`, or the like for a pause and its end.
pub fn gaps(before: &Record, after: &Record, calendar: Calendar) -> Option<String> {
    let (was, is) = (&before.exceptions.skipped, &after.exceptions.skipped);
    let (language, content) =
        (calendar.locale.language, one_line(after.content.as_str(), CONTENT_UNITS));
    let line = match is.strip_prefix(was.as_slice()) {
        _ if after.repeat.is_none() => return None,
        Some([]) => return None,
        Some([Gap::Days(first, None)]) => {
            say!(language, "series.paused_from", content = content, day = calendar.day(*first))
        }
        Some(added) => {
            let is_pause = added
                .iter()
                .any(|gap| matches!(gap, Gap::Days(first, last) if *last != Some(*first)));
            let when = added
                .iter()
                .map(|gap| describe(*gap, calendar))
                .join(&say!(language, "ledger.separator"));
            say!(
                language,
                if is_pause { "series.paused" } else { "series.skipped" },
                content = content,
                when = when
            )
        }
        None => say!(language, "series.resumed", content = content),
    };
    let gap_ends = is
        .last()
        .filter(|_| is.len() > was.len())
        .and_then(|gap| gap.stretch(calendar.locale.zone).1);
    let next = match gap_ends {
        Some(end) => series::starts(after, end.max(calendar.now), calendar.locale.zone).next(),
        None => series::coming(after, calendar.now, calendar.locale.zone)
            .next()
            .filter(|_| after.exceptions.paused_from().is_none()),
    };
    let next = next.map(|next| say!(language, "series.next", time = calendar.moment(next)));
    // What is skipped is not made up for.
    let left = after.repeat.as_ref().and_then(Repeat::count).map(|_| {
        say!(
            language,
            "series.left",
            count = series::coming(after, calendar.now, calendar.locale.zone).count()
        )
    });
    Some([line].into_iter().chain(next).chain(left).join("\n"))
}

fn describe(gap: Gap, calendar: Calendar) -> String {
    match gap {
        Gap::At(wall) => {
            calendar.moment(Moment::Instant(local_instant(wall, calendar.locale.zone)))
        }
        Gap::Days(first, last) => {
            calendar.span(Moment::Day(first), last.map(|last| Moment::Day(last + Days::new(1))))
        }
    }
}

/// `⏹ Yoga: no more after Wed Mar 3`, if all that changed is that the series ends.
pub fn ending(before: &Record, after: &Record, calendar: Calendar) -> Option<String> {
    let (zone, (old, new)) =
        (calendar.locale.zone, before.repeat.as_ref().zip(after.repeat.as_ref())?);
    let is_same_otherwise = old.without(&["COUNT", "UNTIL"]) == new.without(&["COUNT", "UNTIL"])
        && before.due == after.due;
    let until = new.until(zone).filter(|_| is_same_otherwise && old != new)?;
    let last = calendar.moment(series::last_before(after, until + TimeDelta::seconds(1), zone)?);
    let key = if series::coming(after, calendar.now, zone).next().is_some() {
        "series.ends"
    } else {
        "series.stopped"
    };
    Some(say!(
        calendar.locale.language,
        key,
        content = one_line(after.content.as_str(), CONTENT_UNITS),
        time = last
    ))
}

/// An occurrence that was moved, or a series that changes from some day on.
pub fn parting(Parting { before, after, parted }: &Parting, calendar: Calendar) -> Option<String> {
    let (language, zone) = (calendar.locale.language, calendar.locale.zone);
    let content = one_line(after.content.as_str(), CONTENT_UNITS);
    if parted.repeat.is_some() {
        let old = before.repeat.as_ref()?.describe(language);
        return Some(say!(
            language,
            "series.changed",
            content = content,
            old = old,
            new = calendar.when(after)?
        ));
    }
    let (from, _) = after.exceptions.skipped.last()?.stretch(zone);
    let old = calendar.moment(series::starts(before, from, zone).next()?);
    Some(say!(language, "series.moved", content = content, old = old, new = calendar.when(parted)?))
}

/// The occurrence after the one that was ticked off.
pub fn next_after_done(record: &Record, calendar: Calendar) -> Option<Moment> {
    let zone = calendar.locale.zone;
    match record.exceptions.done_through {
        Some(wall) => {
            series::starts(record, local_instant(wall, zone) + TimeDelta::seconds(1), zone).next()
        }
        None => record.due,
    }
}

/// One line for all that was put on a list, and one for what was on it already.
pub fn listed(changed: &Changed, calendar: Calendar) -> Option<Vec<String>> {
    let language = calendar.locale.language;
    let added = changed
        .changes
        .iter()
        .map(|change| if let Change::Created(item) = change { Some(item) } else { None });
    let (added, there) =
        (added.collect::<Option<Vec<&Record>>>()?, Vec::from_iter(&changed.unchanged));
    let is_bare_item = |item: &&Record| {
        item.list.is_some() && item.due.is_none() && item.status == Some(Status::Open)
    };
    let name = added
        .iter()
        .chain(&there)
        .map(|item| item.list.as_ref().filter(|_| is_bare_item(item)))
        .all_equal_value()
        .ok()??;
    let line = |(key, items): (&str, Vec<&Record>)| {
        let items = items
            .iter()
            .map(|it| one_line(it.content.as_str(), CONTENT_UNITS))
            .join(&say!(language, "ledger.separator"));
        (!items.is_empty()).then(|| say!(language, key, name = name.as_str(), items = items))
    };
    Some(
        [("list.added", added), ("list.has_already", there)].into_iter().filter_map(line).collect(),
    )
}

/// Clashes, and series that would use up the pushes.
pub fn warnings(changed: &Changed, facts: &ReceiptFacts, calendar: Calendar) -> Vec<String> {
    let (language, zone, now) = (calendar.locale.language, calendar.locale.zone, calendar.now);
    let clash = |other: &Record| {
        let once = Record { repeat: None, ..other.clone() };
        say!(language, "series.clash", record = calendar.describe(&once, CONTENT_UNITS))
    };
    let is_own = |other: &&Record| {
        changed.changes.iter().any(|it| it.record().is_some_and(|own| own.id == other.id))
    };
    let is_hungry = |change: &Change| {
        let (before, Some(record)) = change.records() else { return false };
        let is_new = before
            .is_none_or(|before| before.repeat != record.repeat || before.remind != record.remind);
        let schedule = Schedule { record, armed_at: now, zone };
        let in_a_month = || {
            schedule
                .all_after(now)
                .take_while(|it| it.at < now + TimeDelta::days(30))
                .nth(FREE_PUSHES / 2)
        };
        record.repeat.is_some()
            && is_new
            && matches!(change, Change::Created(_) | Change::Updated { .. })
            && in_a_month().is_some()
    };
    let pushes =
        changed.changes.iter().any(is_hungry).then(|| {
            say!(language, "series.many_pushes", half = FREE_PUSHES / 2, all = FREE_PUSHES)
        });
    // Two new events that overlap each other are one clash.
    let (own, others): (Vec<&Record>, Vec<_>) = facts.clashes.iter().partition(is_own);
    others.into_iter().chain(own.first().copied()).map(clash).chain(pushes).collect()
}
