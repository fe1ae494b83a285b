//! Cuts a message into the separate things that it asks to have kept.

use std::{cell::LazyCell, ops::Range};

use super::{
    Intent, arithmetic,
    message::Message,
    one_item,
    timed::{Time, Timed, times_in},
};
use crate::domain::{
    chat::wording::Calendar,
    reading::grammar::{Class, Form, Words},
    record::{
        RecordKind,
        operation::{Draft, Operation, Target},
    },
    time::{Moment, phrase::Leaning},
};

/// Where items may part, from the plainest sign to the faintest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Seam {
    /// A new line, a full stop, or a word such as "also".
    Sentence,
    Comma,
    /// After each bill in 「電費2340 3/15前繳 水費560 3/20前繳」.
    Bill,
    /// After each amount in 「早餐60 午餐120」.
    Amount,
    /// Before each time in 「十點足球 兩點畫畫」.
    Time,
}

const SEAMS: [Seam; 5] = [Seam::Sentence, Seam::Comma, Seam::Bill, Seam::Amount, Seam::Time];

/// The items of any text. There is at least one.
pub fn split(words: &Words, calendar: Calendar) -> Vec<Words> {
    match words.len() > super::MAX_LETTERS {
        true => vec![words.clone()],
        false => pieces(&Message::new(words, calendar)),
    }
}

pub fn pieces(message: &Message) -> Vec<Words> {
    SEAMS.into_iter().fold(vec![message.whole.clone()], |pieces, seam| {
        pieces.iter().flat_map(|piece| divide(piece, seam, message)).collect()
    })
}

/// After a label such as "todo", every entry of a list is an item, whatever its words.
pub fn listed(message: &Message) -> Vec<Words> {
    let words = &message.whole;
    let gaps = marks(words, |key| "\n、;".contains(key));
    let entries = between(words, gaps).into_iter().map(|range| bare(words, range));
    let entries = entries.filter(|entry| !entry.is_blank());
    entries.flat_map(|entry| pieces(&message.part(&entry))).collect()
}

/// One operation for all the pieces. `None` if one of them asks for more than to be kept.
pub fn read(
    message: &Message,
    pieces: &[Words],
    rule: impl Fn(&Message) -> Option<Intent>,
) -> Option<Intent> {
    let mut drafts: Vec<Draft> = Vec::new();
    let is_one_line = !message.whole.keys().contains(&'\n');
    for piece in pieces {
        let read = |calendar| rule(&Message::new(piece, calendar))?.drafts().first().cloned();
        let mut draft = read(message.calendar)?;
        if let Some(last) = drafts.last() {
            draft = on_day_of(last, &draft, message.calendar, read).unwrap_or(draft);
            // In 「昨天午餐 120，咖啡 60」 both were yesterday.
            let is_alike = draft.kind == last.kind && (draft.kind.moves_money() || is_one_line);
            if is_alike && draft.when.is_none() && draft.kind != RecordKind::Note {
                draft.when.clone_from(&last.when);
            }
        }
        drafts.push(draft);
    }
    Some(Intent::guess(Operation::Add(drafts)))
}

/// In 「明天三點開會，五點接小孩」 the second time is on the day of the first.
fn on_day_of(
    last: &Draft,
    draft: &Draft,
    calendar: Calendar,
    read: impl Fn(Calendar) -> Option<Draft>,
) -> Option<Draft> {
    let (zone, first) =
        (calendar.locale.zone, last.timing().filter(|_| last.kind.is_plan())?.start);
    let own = draft.timing()?;
    if own.names_day {
        // On a Wednesday, the second day of 「週一牙醫 週三家長會」 is not today.
        let later = read(Calendar { now: first.start(zone).max(calendar.now), ..calendar })?;
        let is_next_week = (later.timing()?.start.day(zone) - calendar.today()).num_days() == 7;
        return (own.start.day(zone) == calendar.today()
            && is_next_week
            && first.day(zone) < later.timing()?.start.day(zone))
        .then_some(later);
    }
    let starts = [first, Moment::Day(first.day(zone))].map(|it| it.start(zone).max(calendar.now));
    let mut rereads = starts.into_iter().filter_map(|now| read(Calendar { now, ..calendar }));
    rereads.find(|it| it.timing().is_some_and(|it| it.start.day(zone) == first.day(zone)))
}

/// A stretch that is no item by itself stays with the one before it, or with the first.
fn divide(words: &Words, seam: Seam, message: &Message) -> Vec<Words> {
    let stretches = between(words, seam.gaps(words, message.calendar));
    if stretches.len() < 2 {
        return vec![words.clone()];
    }
    let mut items: Vec<(Range<usize>, Standing)> = Vec::new();
    for range in stretches {
        let standing = Standing::of(&message.part(&bare(words, range.clone())), seam);
        match items.last_mut() {
            Some((last, own)) if *own == Standing::Fragment || standing == Standing::Fragment => {
                (last.end, *own) = (range.end, standing.max(*own));
            }
            _ => items.push((range, standing)),
        }
    }
    if items.len() < 2 || items.iter().all(|(_, standing)| *standing < Standing::Item) {
        return vec![words.clone()];
    }
    items.into_iter().map(|(range, _)| bare(words, range)).collect()
}

/// How well a stretch stands by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Fragment,
    /// Several facts together are one note.
    Fact,
    Item,
}

impl Standing {
    fn of(piece: &Message, seam: Seam) -> Self {
        let Timed { rest: subject, when, .. } = piece.timed(Leaning::Future);
        let name = subject.cut(subject.amounts().into_iter().map(|amount| amount.range));
        let has_name = !name.untied().is_only(&[Class::Owing, Class::MoneyTie, Class::Oops]);
        // 「記得帶健保卡」 and 「3/15前要去超商繳」 go on about the item before them.
        let is_detail = (subject.starting(Class::Detail, 0).is_some() && when.is_none())
            || (subject.is(Form::Unpaid)
                && name.is_only(&[Class::Owing, Class::Category, Class::Filler])
                && !subject.has(Class::Bill));
        let is_condition = piece.words.has(Class::Wavering) && !piece.words.is(Form::Change);
        // "Don't let me forget tomorrow" and "I haven't sent it" lean on their neighbour.
        let leans = subject.read_as(Form::Remind).is_some_and(|found| found.unread() == 0)
            || subject.ending(Class::That, subject.len()).is_some();
        // "Print and sign the lease" is one errand.
        let lacks_object =
            subject.key().is_ascii() && subject.untied().whole(Class::Errand).is_some();
        let stands = has_name && !lacks_object && !is_detail && !is_condition && !leans;
        let Some(intent) = one_item(piece).filter(|_| stands) else {
            return Self::Fragment;
        };
        let is_item = match (intent.drafts().first(), seam) {
            (Some(draft), Seam::Amount | Seam::Bill) => draft.money.is_some(),
            (Some(draft), Seam::Time) => draft.kind.is_plan() && draft.when.is_some(),
            (Some(draft), _) => draft.kind != RecordKind::Note,
            (None, Seam::Bill | Seam::Amount | Seam::Time) => false,
            (None, _) => matches!(intent.operation, Operation::Change(Target::Named(_), _)),
        };
        match is_item {
            true => Self::Item,
            false if seam == Seam::Sentence && piece.words.is(Form::Fact) => Self::Fact,
            false => Self::Fragment,
        }
    }
}

impl Seam {
    /// The ranges that lie between items, in order. They may be empty.
    fn gaps(self, words: &Words, calendar: Calendar) -> Vec<Range<usize>> {
        let times = LazyCell::new(|| times_in(words, calendar.context(Leaning::Future)));
        let is_in_time = |gap: &Range<usize>| {
            // The one repeat of 「每8小時吃藥，吃5天」 holds its clauses together.
            let repeat = match times.as_slice() {
                [only] if only.reading.as_ref().is_ok_and(|it| it.repeat.is_some()) => {
                    Some(only.span())
                }
                _ => None,
            };
            let mut places = times.iter().flat_map(|time| &time.places).chain(&repeat);
            places.any(|place| place.start < gap.start && gap.start < place.end)
        };
        let listed = |class| words.entries(class).map(|entry| entry.range.clone());
        let mut gaps: Vec<Range<usize>> = match self {
            Self::Sentence => (marks(words, |key| "\n;。".contains(key)).into_iter())
                .chain(full_stops(words))
                .chain(listed(Class::Connective))
                .collect(),
            Self::Comma => marks(words, |key| ",、".contains(key))
                .into_iter()
                .chain(listed(Class::And))
                .collect(),
            Self::Bill if words.key().is_ascii() => Vec::new(),
            Self::Bill => {
                let ends =
                    listed(Class::Owing).filter(|word| words.keys().get(word.end) == Some(&' '));
                ends.map(|word| word.end..word.end + 1).collect()
            }
            Self::Amount if arithmetic::find(words).is_some() => Vec::new(),
            Self::Amount => {
                let amounts = words.amounts().into_iter().map(|amount| amount.range);
                edges(
                    amounts
                        .filter(|amount| {
                            !is_in_time(&(amount.end - 1..amount.end))
                                && !times.iter().any(|it| it.span().start == amount.start)
                        })
                        .collect(),
                    0,
                )
            }
            Self::Time if words.key().is_ascii() => Vec::new(),
            Self::Time => {
                let is_at_space = |gap: &Range<usize>| {
                    words.slice(gap.start.saturating_sub(1)..gap.end + 1).keys().contains(&' ')
                };
                let request = words
                    .starting(Class::Reminding, 0)
                    .map_or(0, |_| times.first().map_or(0, |it| it.span().start));
                edges(times.iter().map(Time::span).collect(), request)
                    .into_iter()
                    .filter(is_at_space)
                    .collect()
            }
        };
        gaps.retain(|gap| !is_in_time(gap));
        gaps.sort_by_key(|gap| (gap.start, usize::MAX - gap.end));
        gaps
    }
}

/// Before each anchor if the text opens with one, and otherwise after each.
fn edges(anchors: Vec<Range<usize>>, opening: usize) -> Vec<Range<usize>> {
    let leads = anchors.first().is_some_and(|first| first.start == opening);
    let edge = |anchor: &Range<usize>| if leads { anchor.start } else { anchor.end };
    anchors.iter().filter(|_| anchors.len() > 1).map(|anchor| edge(anchor)..edge(anchor)).collect()
}

/// The marks that stand outside numbers and quotations.
fn marks(words: &Words, is_mark: impl Fn(char) -> bool) -> Vec<Range<usize>> {
    let found = words.keys().iter().enumerate().filter(|(_, key)| is_mark(**key));
    found.filter(|(at, _)| words.is_cut(*at)).map(|(at, _)| at..at + 1).collect()
}

fn full_stops(words: &Words) -> Vec<Range<usize>> {
    let ends_sentence = |(at, keys): (usize, &[char])| {
        // "Dr. Lee" and "1. milk" go on.
        matches!(keys, [a, b, c, '.' | '!', ' '] if [a, b, c].iter().all(|it| **it != ' '))
            .then_some(at + 3..at + 5)
    };
    words.keys().windows(5).enumerate().filter_map(ends_sentence).collect()
}

fn between(words: &Words, gaps: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let (mut stretches, mut start) = (Vec::new(), 0);
    for gap in gaps.into_iter().chain(std::iter::once(words.len()..words.len())) {
        if gap.start >= start {
            stretches
                .extend(Some(start..gap.start).filter(|it| !words.slice(it.clone()).is_blank()));
            start = gap.end;
        }
    }
    stretches
}

/// A stretch without its bullet or its number in a list.
pub(super) fn bare(words: &Words, range: Range<usize>) -> Words {
    let entry = words.slice(range).trimmed();
    let bullet = match entry.keys() {
        ['1'..='9', '.' | ')' | '、', next, ..] if !next.is_ascii_digit() => 2,
        ['-' | '*' | '□' | '☐' | '●' | '○' | '■' | '◆', ..] => 1,
        _ => 0,
    };
    entry.tail(bullet).trimmed()
}
