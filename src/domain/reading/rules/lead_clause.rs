//! Finds the words that say how long ahead to remind: 「提前10分鐘提醒我」, "no reminder".

use std::sync::LazyLock;

use chrono::{NaiveTime, TimeDelta, Timelike};
use regex::Regex;

use super::{
    length::{self, ENGLISH, NUMBER, pattern},
    message::{untied, without_courtesies},
    vocabulary::reminding::REMINDING,
    words::Words,
};
use crate::domain::{
    series::reminder::Lead,
    time::{
        Moment,
        phrase::{self, Context},
    },
};

const NEVER: &str = "(?:這[個筆])?(?:不用|不要|不必|不需要?|無需|別|免|不)再?(?:提醒|通知)我?了?|\
    (?:リマインド|リマインダー|通知|お知らせ|アラーム)は?(?:なし|無し|不要|いらない|要らない|いりません|\
    しないで|しなくていい|オフ)(?:です|で|にして)?|\
    (?:but |and |with )?(?:(?:no|without an?|without) (?:reminder|alert|notification)s?(?: needed)?|\
    (?:don'?t|do not|no need to) remind me|no need for a reminder)";
const OPENING: &str = "(?:請|麻煩|記得|幫我|並且?|然後|改成|改為|改|要|やっぱり)*";
const VERB_AFTER: &str = " ?(?:的時候|記得|[再先要就])*(?:(?:提醒|通知|叫|告訴)(?:我們?)?(?:一下)?(?:就好)?|跟我說)|\
    (?:に|には|で)? ?(?:教えて|おしえて|知らせて|起こして|(?:お知らせ|通知|リマインド|リマインダー|アラーム)(?:して|する)?)";
const VERB_BEFORE: &str = "(?:提醒我?|通知|リマインド|リマインダー)(?:時間)?(?:は|を|改成|改為|設在|:)? ?|\
    (?:and |but |please |just |actually,? )*(?:(?:remind|alert|notify|ping|tell|warn) me(?: about it| of it)?|\
    let me know|(?:with |set |add |change |make )?(?:an? |the )?(?:reminder|alert|alarm|heads up)(?: to| for|:)?) ";

struct Patterns {
    /// Each has the group `ahead`, but for the one of [`NEVER`].
    clauses: [Regex; 5],
    length: Regex,
    clock: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let cjk = length::cjk_source();
    let part = "(?:[早晚]上|[上中下]午|傍晚|午[前後]|朝|夜|晩|昼|夕方)";
    let hour = format!("(?:{NUMBER} ?[點時](?:半|{NUMBER}分?)?|[0-9]{{1,2}}:[0-9]{{2}})");
    let clock = format!("(?:{part}の? ?{hour}?|{hour})");
    let hour = "(?:[0-9]{1,2}(?::[0-9]{2})? ?[ap]m|[0-9]{1,2}(?::[0-9]{2})?|noon)";
    let ahead = format!(
        "(?<ahead>(?:(?:提前|提早|(?:開始|事)?前) ?{cjk}前?|(?:開始の?)?{cjk} ?[之以]?前|\
         前々日|前の?日|前一?晚|前の?[夜晩])(?:[的の]? ?{clock})?|[當当][天日][的の]? ?{clock}|\
         準時|准時|時間到了?|時間ちょうど|時間通り|時間どおり|時間になったら|\
         (?:at {hour} )?(?:{ENGLISH} (?:beforehand|before(?: it starts| it| that)?|ahead(?: of time)?|\
         earlier|early|in advance|prior)|(?:the )?(?:day|night|evening|week) before|\
         (?:on )?the (?:morning of|same day|day))(?: at {hour})?|on time|when it starts)"
    );
    Patterns {
        clauses: [
            format!("{OPENING}{ahead}(?<verb>{VERB_AFTER})"),
            format!("(?<verb>{VERB_BEFORE}){ahead}(?:にして|に変更|に|で)?"),
            format!("with an? (?<ahead>{ENGLISH}) (?:reminder|warning|alert|heads up)"),
            format!("{OPENING}(?:{NEVER})"),
            format!(", ?{ahead}に?$"),
        ]
        .map(|source| pattern(&source)),
        length: pattern(&format!("{cjk}|{ENGLISH}")),
        clock: pattern(&format!("{clock}$|at {hour}")),
    }
});

pub struct LeadClause {
    pub lead: Lead,
    pub(super) left: Words,
    pub(super) right: Words,
    /// "Remind me", if the sentence goes on from it: 「提前一天提醒我繳費」.
    pub(super) verb: Option<Words>,
}

impl LeadClause {
    pub fn find(text: &str) -> Option<Self> {
        if super::is_long(text) || !speaks_of_reminding(text) {
            return None;
        }
        let (words, is_question) = without_courtesies(&Words::new(text));
        let key = words.key();
        let read = |found: regex::Captures| {
            let whole = found.get(0)?;
            let (before, after) = (key.get(..whole.start())?, key.get(whole.end()..)?);
            // 「3時10分前」 is a time on the clock, and 「3月5日前」 a deadline.
            let is_digit = |c: char| c.is_ascii_digit() || "一二三四五六七八九十".contains(c);
            let is_letter = |c: char| c.is_ascii_alphabetic();
            if (whole.as_str().starts_with(is_digit)
                && before.ends_with(['時', '點', '月', '/', ':']))
                || (whole.as_str().starts_with(is_letter) && before.ends_with(is_letter))
                || (whole.as_str().ends_with(is_letter) && after.starts_with(is_letter))
            {
                return None;
            }
            let right = words.tail(whole.end()).trimmed();
            let is_apart = right.is_blank()
                || after.starts_with([',', '、', '。', '.', ';', '!', '\n', ')'])
                || (after.starts_with(' ') && !whole.as_str().is_ascii());
            let verb = if is_apart { None } else { Some(words.slice(found.name("verb")?.range())) };
            let lead =
                found.name("ahead").map_or(Some(Lead::Never), |it| read_ahead(it.as_str()))?;
            let left = words.head(whole.start()).trimmed();
            let left = Words::new(left.typed().trim_end_matches(['(', '（']));
            let right = if right.is_blank() { Words::default() } else { right };
            Some((whole.start(), Self { lead, left, right, verb }))
        };
        let found = PATTERNS.clauses.iter().filter_map(|it| it.captures_iter(key).find_map(read));
        found.min_by_key(|(at, _)| *at).map(|(_, clause)| clause).filter(|_| !is_question)
    }

    /// A model's `when` without a lead that it left in, and that lead: 「明天三點 提前10分鐘」.
    pub fn split(when: String, context: Context) -> (Option<String>, Option<Lead>) {
        let is_time = |text: &str| phrase::read(text, context).is_ok();
        let with_verb = || Self::find(&format!("{when} 提醒")).filter(|it| is_time(&it.rest()));
        match Self::find(&when).or_else(|| (!is_time(&when)).then(with_verb)?) {
            Some(clause) => (Some(clause.rest()).filter(|it| !it.is_empty()), Some(clause.lead)),
            None => (Some(when), None),
        }
    }

    /// The message without the lead.
    pub fn rest(&self) -> String {
        match &self.verb {
            Some(verb) => self.left.join(verb).join(&self.right).typed().to_owned(),
            None if self.right.is_blank() => untied(&self.left).typed().to_owned(),
            None if self.left.is_blank() => self.right.typed().to_owned(),
            None => format!("{}, {}", self.left.typed(), self.right.typed()),
        }
    }

    /// Whether the message itself has the time to count back from. In "remind me an hour before
    /// tomorrow's meeting", that time is in another record.
    pub fn is_anchored(&self, context: Context) -> bool {
        let mut times = phrase::find(&self.rest(), context).into_iter().flat_map(|it| it.reading);
        self.lead == Lead::Never
            || times.any(|time| {
                self.verb.is_none()
                    || matches!(time.start, Moment::Instant(_))
                    || (matches!(self.lead, Lead::Days(..)) && time.end.is_none())
            })
    }
}

fn speaks_of_reminding(text: &str) -> bool {
    Words::new(text).has(&REMINDING)
}

/// Reads a phrase that is a lead and nothing else, with or without its verb.
pub fn read_lead(text: &str) -> Option<Lead> {
    let alone = |text: &str| LeadClause::find(text).filter(|it| it.rest().is_empty());
    (Lead::parse(text).ok())
        .or_else(|| Some(alone(text).or_else(|| alone(&format!("remind me {text}")))?.lead))
        .or_else(|| length::read(Words::new(text).key()))
}

fn read_ahead(key: &str) -> Option<Lead> {
    let has = |words: &[&str]| words.iter().any(|word| key.contains(word));
    let clock = PATTERNS.clock.find(key).map(|found| found.as_str());
    let days = clock.map_or(key.to_owned(), |clock| key.replace(clock, ""));
    let is_eve = has(&["前晚", "前一晚", "前夜", "前の夜", "前の晩", "night", "evening"]);
    let time = match clock.map(|clock| clock.replace('の', "").replace('晩', "夜")) {
        Some(clock) => Some(length::time_of_day(&clock)?),
        None if is_eve => NaiveTime::from_hms_opt(20, 0, 0),
        None if has(&["morning"]) => NaiveTime::from_hms_opt(8, 0, 0),
        None => None,
    };
    let time = time.map(|time| match is_eve && time.hour() < 12 {
        true => time + TimeDelta::hours(12),
        false => time,
    });
    let length = match PATTERNS.length.find(&days) {
        Some(found) => length::read(found.as_str())?,
        None if has(&["前々日"]) => Lead::Days(2, None),
        None if has(&["week"]) => Lead::Days(7, None),
        None if days.contains('前') || has(&["before"]) => Lead::Days(1, None),
        None if time.is_some() => Lead::Days(0, None),
        None if has(&["day"]) => return Some(Lead::Days(0, NaiveTime::from_hms_opt(8, 0, 0))),
        None => Lead::Minutes(0),
    };
    match length {
        Lead::Days(days, _) => Some(Lead::Days(days, time)),
        minutes => time.is_none().then_some(minutes),
    }
}
