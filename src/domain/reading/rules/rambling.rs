//! Messages that think aloud. Any time or sum in them may be one that the user has already given up.

use super::{
    Intent,
    message::Message,
    statements,
    timed::{Time, times_in},
};
use crate::domain::{
    chat::wording::Calendar,
    reading::{
        grammar::{Amount, Class, Entry, Form, Words},
        words_of,
    },
    record::{
        RecordKind,
        operation::{Doubt, Draft, Operation},
    },
    time::phrase::{Leaning, Timing},
};

/// A title of several clauses that weighs more is a story. One with no date may weigh less.
const MAX_TITLE_WEIGHT: usize = 24;

/// Likewise the title of a routine.
const MAX_ROUTINE_WEIGHT: usize = 12;

/// Likewise the name of a purchase, with or without clauses.
const MAX_NAME_WEIGHT: usize = 18;

/// Likewise the unknown words of a name with a count in it, and of one with no verb of paying.
const MAX_COUNTED_WEIGHT: usize = 6;
const MAX_UNKNOWN_WEIGHT: usize = 9;

/// Keeps such a message whole as a note instead of filing a guess. It asks when a plan in it is,
/// or else offers to count its one amount.
pub fn made_harmless(intent: Intent, message: &Message) -> Intent {
    let drafts = intent.drafts();
    let has_plan = drafts.iter().any(|draft| draft.kind.is_plan());
    let has_money = drafts.iter().any(|draft| draft.kind.moves_money());
    let has_several_sums = has_money && message.timed(Leaning::Past).rest.amounts().len() > 1;
    // The 最後 of 每月最後一天 and the 結果 of 「確認結果」 give nothing up.
    let untimed = message.timed(Leaning::Future).rest;
    let has_second_thought = untimed
        .entries(Class::Wavering)
        .any(|word| word.range.end < untimed.len() || untimed.key().is_ascii());
    let wavers = (has_second_thought && (has_plan || has_several_sums))
        || (message.words.has(Class::NotSpent)
            && has_plan
            && drafts.iter().any(|it| it.kind.counts_in_totals()));
    // Who owes what was not understood, so no part of it is known to be the user's.
    let is_shared = message.words.is(Form::Shared)
        && drafts.iter().any(|it| it.kind.moves_money() && it.terms.split.is_none());
    let is_alone = matches!(drafts, [only] if only.kind == RecordKind::Expense && only.terms.working.is_none());
    let is_story = (is_alone && has_aside(&message.words))
        || drafts.iter().any(|draft| is_story(draft, message))
        || (has_money && drafts.iter().any(|draft| is_remainder(draft, message)));
    let is_request = message.words.has(Class::Reminding) && times(&message.words, message) < 2;
    let is_doubtful = (wavers || is_story || is_shared) && (has_money || !is_request);
    if intent.is_sure() || !(is_doubtful || garbles_routine(drafts, message)) {
        return intent;
    }
    let doubt = match drafts {
        _ if drafts.iter().any(|it| it.kind.is_plan() && it.when.is_some()) => Some(Doubt::Time),
        [only] if only.kind == RecordKind::Expense => only.money.map(Doubt::NotCounted),
        _ => None,
    };
    let note = statements::note(message).each_draft(|note| note.doubt = doubt);
    match intent.operation {
        Operation::Either(first, _) => note.after_trying(*first),
        _ => note,
    }
}

/// Whether the message speaks of a routine in words that its plans do not account for. A wrong
/// series would be wrong again and again, so less is let through than for one time.
fn garbles_routine(drafts: &[Draft], message: &Message) -> bool {
    let plans =
        Vec::from_iter(drafts.iter().filter(|draft| draft.kind.is_plan() && draft.money.is_none()));
    let repeats = |draft: &Draft| draft.timing().is_some_and(|it| it.repeat.is_some());
    let title = |draft: &Draft| words_of(&draft.content, message.calendar);
    let hints = [Class::Recurring, Class::Altering, Class::Resuming, Class::Anniversary];
    let has_hint = |words: &Words| hints.iter().any(|class| words.has(*class));
    let is_evident = |title: &Words| title.has(Class::Event) || title.is(Form::Errand);
    let is_garbled = |draft: &&Draft| {
        let title = title(draft);
        let is_spaced = !title.key().is_ascii() && title.keys().contains(&' ');
        let has_clauses = is_spaced || title.clauses().len() > 1 || title.has(Class::Clause);
        // The 拜拜 at a temple is no goodbye, nor a "morning swim" a greeting.
        let is_told = title.has(Class::Feeling) || (title.is(Form::Chat) && title.weight() > 4);
        match (repeats(draft), has_hint(&title)) {
            (true, true) => {
                has_clauses || title.weight() > MAX_ROUTINE_WEIGHT || times(&title, message) > 0
            }
            (true, false) => {
                is_told
                    || (has_clauses && title.weight() > MAX_ROUTINE_WEIGHT)
                    || times(&title, message) > 0
            }
            (false, true) => has_clauses && title.weight() > MAX_ROUTINE_WEIGHT,
            (false, false) => false,
        }
    };
    // One routine that was told in several clauses has been cut into pieces.
    let is_in_pieces = drafts.len() > 1
        && !message.whole.keys().contains(&'\n')
        && (drafts.iter().any(|it| has_hint(&title(it)))
            || (drafts.iter().any(repeats) && !drafts.iter().all(repeats)))
        && drafts.iter().any(|it| {
            !it.kind.moves_money()
                && !repeats(it)
                && (!is_evident(&title(it)) || title(it).weight() > MAX_ROUTINE_WEIGHT)
        });
    !plans.is_empty() && (plans.iter().any(is_garbled) || is_in_pieces)
}

/// Whether a piece beside an amount only goes on about it: the 「右525」 after 「左450」, or the
/// 「25日がリミット」 after a bill.
fn is_remainder(draft: &Draft, message: &Message) -> bool {
    let title = words_of(&draft.content, message.calendar);
    match draft.kind {
        RecordKind::Note => {
            let is_one_line = !message.words.keys().contains(&'\n');
            let is_bare = !message.words.amounts().iter().any(Amount::is_marked);
            is_one_line && title.has_digits() && is_bare || title.has(Class::NotSpent)
        }
        kind if kind.is_plan() => {
            let has_clock = draft.timing().is_some_and(Timing::has_clock);
            !(has_clock
                || title.has(Class::Event)
                || title.is(Form::Errand)
                || title.is(Form::Intention)
                || draft.money.is_some())
        }
        _ => false,
    }
}

fn is_story(draft: &Draft, message: &Message) -> bool {
    let title = words_of(&draft.content, message.calendar);
    let is_spaced = !title.key().is_ascii() && title.keys().contains(&' ');
    let has_clauses = is_spaced || title.keys().iter().any(|key| ",、。;".contains(*key));
    let exceeds = |weight| has_clauses && title.weight() > weight;
    match draft.kind {
        // In a story, a word such as "salary" need not speak of the amount.
        RecordKind::Income => exceeds(MAX_TITLE_WEIGHT * 2 / 3),
        RecordKind::Expense => {
            let Calendar { locale, .. } = message.calendar;
            let is_ahead = draft
                .timing()
                .is_some_and(|it| it.start.day(locale.zone) > message.calendar.today());

            // A number that was left in a long name is one that the sum should have used.
            let has_loose_number = unknown_weight(&title) > MAX_COUNTED_WEIGHT
                && title
                    .numbers()
                    .iter()
                    .any(|it| title.starting(Class::Counter, it.range.end).is_some());
            let is_told =
                !message.words.is(Form::Paid) && unknown_weight(&title) > MAX_UNKNOWN_WEIGHT;
            is_ahead
                || title.weight() > MAX_NAME_WEIGHT
                || has_aside(&title)
                || has_loose_number
                || is_told
        }
        kind if !kind.is_plan() => false,
        _ if draft.money.is_some() && title.has(Class::Aside) => true,
        _ if title.key().is_ascii() && title.has(Class::Clause) && !title.is(Form::Errand) => true,
        // An amount in words, which is not read.
        _ if title.has(Class::Scale) && title.key().is_ascii() => true,
        _ if draft.timing().is_none() => exceeds(MAX_TITLE_WEIGHT * 2 / 3),
        _ => exceeds(MAX_TITLE_WEIGHT) || (title.weight() > 8 && times(&title, message) > 0),
    }
}

/// Of the words that name nothing that people buy. Those in katakana or capitals are names.
fn unknown_weight(title: &Words) -> usize {
    let unknown = title.apart_from(&[Class::Category, Class::Purchase]);
    let weight = |piece: &Words| {
        let typed = piece.typed();
        let capitalised =
            typed.split(' ').filter(|word| word.starts_with(char::is_uppercase)).count();
        let katakana = typed.chars().filter(|letter| matches!(letter, 'ァ'..='ー')).count();
        piece.weight().saturating_sub(2 * capitalised + katakana)
    };
    unknown.iter().map(weight).sum()
}

fn has_aside(words: &Words) -> bool {
    let stands_alone = |word: &Entry| {
        !words.is_inside_name(word.range.start)
            && (word.range.len() > 2 || !words.is_inside_name(word.range.end))
    };
    words.entries(Class::Aside).any(stands_alone)
}

/// How many days or hours the words name.
fn times(words: &Words, message: &Message) -> usize {
    let found = times_in(words, message.calendar.context(Leaning::Future));
    let is_evident = |time: &Time| {
        let said = time.words(words);
        // The 昨天 of 「明天把昨天拍的照片修完」 only says which photos.
        let is_past = time
            .reading
            .as_ref()
            .is_ok_and(|it| it.start.day(message.calendar.locale.zone) < message.calendar.today());
        !is_past
            && said.has(Class::SurelyTime)
            && said.ending(Class::Numbering, said.len()).is_none()
            || time.reading.as_ref().is_ok_and(|it| it.has_clock() || said.key().is_ascii())
    };
    found
        .into_iter()
        .filter(is_evident)
        .flat_map(|time| time.reading)
        .filter(|it| it.repeat.is_none() && (it.names_day || it.has_clock()))
        .count()
}
