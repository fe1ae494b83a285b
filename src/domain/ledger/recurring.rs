//! Entries that book themselves. The recurring record counts towards no total: it stands at its
//! next date, and leaves an ordinary entry behind each time that a date is reached.

use chrono::NaiveDate;
use sha2::{Digest, Sha256};

use crate::domain::{
    chat::wording::Calendar,
    ledger::money::Money,
    record::{Record, RecordId, journal::Change},
    time::{Moment, Repeat},
};

/// So many are booked at once, and the rest at the next chance.
const MAX_ENTRIES: usize = 1_000;
const ID_LENGTH: usize = 12;

/// What a recurring record owes by today.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Booking {
    pub before: Record,
    /// `None` after its last entry.
    pub after: Option<Record>,
    pub entries: Vec<Record>,
}

impl Booking {
    /// `None` if nothing is due.
    pub fn of(recurring: &Record, calendar: Calendar) -> Option<Self> {
        let (zone, kind, first) =
            (calendar.locale.zone, recurring.kind.booked_as()?, recurring.due?);
        let later = recurring.repeat.iter().flat_map(|repeat| repeat.occurrences(first, zone));
        let mut dates = std::iter::once(first)
            .chain(later.filter(|at| at.start(zone) > first.start(zone)))
            .peekable();
        let mut entries = Vec::new();
        while entries.len() < MAX_ENTRIES
            && let Some(due) = dates.next_if(|due| due.day(zone) <= calendar.today())
        {
            let day = due.day(zone);
            entries.push(Record {
                id: entry_id(&recurring.id, day),
                kind,
                due: Some(Moment::Day(day)),
                end: None,
                repeat: None,
                captured_at: due.start(zone).max(recurring.captured_at),
                ..recurring.clone()
            });
        }
        entries.dedup_by(|one, other| one.id == other.id);
        let after = dates.next().map(|next| Record {
            due: Some(next),
            repeat: recurring.repeat.as_ref().map(|repeat| repeat.resumed(first, next, zone)),
            ..recurring.clone()
        });
        (!entries.is_empty()).then(|| Self { before: recurring.clone(), after, entries })
    }
}

/// Gives a recurring record a new amount from a day on, or ends it there. What falls due before
/// that day keeps the old one.
pub fn change_from(
    recurring: &Record,
    day: NaiveDate,
    money: Option<Money>,
    calendar: Calendar,
) -> Vec<Change> {
    let (zone, before) = (calendar.locale.zone, Box::new(recurring.clone()));
    let series = recurring.due.zip(recurring.repeat.as_ref());
    let Some((first, repeat)) = series.filter(|(first, _)| first.day(zone) < day) else {
        return vec![match money {
            Some(_) => Change::Updated { before, after: Record { money, ..recurring.clone() } },
            None => Change::Deleted(recurring.clone()),
        }];
    };
    let Some(next) = repeat.next(first, Moment::Day(day).start(zone), zone) else {
        return Vec::new();
    };
    let count = repeat.occurrences(first, zone).take_while(|at| at.day(zone) < day).count().max(1);
    let ended =
        Repeat::parse(&format!("{};COUNT={count}", repeat.without(&["COUNT", "UNTIL"]).as_str()));
    let later = Record {
        id: entry_id(&entry_id(&recurring.id, day), calendar.today()),
        due: Some(next),
        repeat: Some(repeat.resumed(first, next, zone)),
        money,
        captured_at: calendar.now,
        ..recurring.clone()
    };
    let after = Record { repeat: ended.ok(), ..recurring.clone() };
    [Change::Updated { before, after }]
        .into_iter()
        .chain(money.map(|_| Change::Created(later)))
        .collect()
}

/// The same whoever books it, so that no day is booked twice.
fn entry_id(recurring: &RecordId, day: NaiveDate) -> RecordId {
    let digest = Sha256::digest(format!("{recurring} {day}"));
    RecordId::from_entropy(&Vec::from_iter(digest.into_iter().take(ID_LENGTH)))
}
