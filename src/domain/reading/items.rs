//! Counts the things that a message plainly asks to have kept. Too high a count costs a model
//! call; too low a count may lose an item, if the model also forgets to set `more`.

use std::sync::LazyLock;

use regex::Regex;

use super::rules::LeadClause;
use crate::domain::text::{fixed_pattern as pattern, fold};

const NUMBER: &str = "[0-9零〇一二兩两三四五六七八九十]+";
const PART_OF_DAY: &str = "(?:[上下中]午|[早晚]上|凌晨|傍晚|午[前後]|朝|夜)";

struct Patterns {
    clock: Regex,
    day: Regex,
    amount: Regex,
    clause_break: Regex,
    item_break: Regex,
    opener: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    // A range is one time.
    let or_range = |one: &str| {
        format!(
            "(?:[0-9]+ ?(?:-|~|〜|到|to) ?)?(?:{one})(?: ?(?:-|–|~|〜|到|至|から|to|until|till) ?(?:{one}|[0-9]+))?"
        )
    };
    let clock = format!(
        "{PART_OF_DAY}? ?(?:{NUMBER} ?[點点時](?:半|{NUMBER}分?)?|[0-9]{{1,2}}(?::[0-9]{{2}} ?(?:[ap]m)?| ?[ap]m))"
    );
    let day = format!(
        "[今明昨後后前][天晚早]|[今明昨]日|明後日|(?:[週周]|星期|禮拜)[一二三四五六日天]|[月火水木金土日]曜|\
         (?:{NUMBER}月)?{NUMBER}[號号日]|[0-9]{{1,4}}(?:/[0-9]{{1,2}}){{1,2}}|[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}|\
         today|tonight|tomorrow|yesterday|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    );
    Patterns {
        clock: pattern(&or_range(&clock)),
        day: pattern(&or_range(&day)),
        amount: pattern(
            r"[$¥€£][0-9][0-9,.]*|[0-9][0-9,.]* ?(?:元|塊|円|yen|dollars|euros)|[^0-9 :/.\-] ?[0-9]{2,}(?:[,.][0-9]+)*(?:[ ,、。;\n]|$)",
        ),
        clause_break: pattern(r"[,、。;!\n]|\. | and | then "),
        item_break: pattern(
            r"[;、\n]|還有|还有|, ?[還还也]要|另外|然後|然后|順便|以及|それと|それから|あとは|[、。 ]あと[、 ]|(?:,|\.| and) (?:also|then|plus) |, and ",
        ),
        opener: pattern(
            r"提醒我|記得|别忘|別忘|記一下|remind me|remember to|don't forget|(?:^|and |, )(?:buy|call|pay|send|book|email|pick up|get|order|renew|cancel|return|submit|text|schedule) ",
        ),
    }
});

/// At least one.
pub fn count(text: &str) -> usize {
    let Patterns { clock, day, amount, clause_break, item_break, opener } = &*PATTERNS;
    // "Remind me the day before at 8" is neither an item nor the time of one.
    let text = fold(&LeadClause::find(text).map_or_else(|| text.to_owned(), |lead| lead.rest()));
    let timeless = day.replace_all(&clock.replace_all(&text, "\u{1}"), "\u{1}").into_owned();
    let says_something = |piece: &&str| piece.chars().filter(|c| c.is_alphabetic()).count() >= 2;
    let dated_clauses = clause_break
        .split(&timeless)
        .filter(says_something)
        .filter(|clause| clause.contains('\u{1}'));
    // Japanese sets off a topic with 、, so only what does not end in a particle is a list item.
    let listed = item_break.split(&timeless).filter(says_something).filter(|piece| {
        !piece.trim_end().ends_with(['は', 'に', 'で', 'が', 'を', 'ら', ':', '\u{1}'])
    });
    [
        clock.find_iter(&text).count(),
        amount.find_iter(&timeless).count(),
        opener.find_iter(&timeless).count(),
        dated_clauses.count(),
        listed.count(),
    ]
    .into_iter()
    .fold(1, usize::max)
}

/// How many requests open with a verb of their own: "buy milk, call mom".
pub fn plainly_listed(text: &str) -> usize {
    PATTERNS.opener.find_iter(&fold(text)).count()
}

#[cfg(test)]
mod tests {
    use super::count;

    #[test]
    fn one_item_is_one_however_it_is_dated() {
        for text in [
            "提醒我繳電費",
            "午餐 120",
            "週五下午兩點到四點開會",
            "明天下午3點打給會計師，很重要",
            "明日、10時から11時半まで定例",
            "金曜までに、見積書を送る",
            "remind me to pay the power bill",
            "team sync 2-4pm on Friday",
            "trip 3/5 to 3/8",
            "groceries $1,280.50",
            "buy salt and pepper",
        ] {
            assert_eq!(count(text), 1, "{text}");
        }
    }

    #[test]
    fn further_items_are_seen() {
        for (text, items) in [
            ("早餐 60 午餐 120 咖啡 55", 3),
            ("明天三點開會，五點接小孩", 2),
            ("明天繳電費，週五交報告", 2),
            ("買牛奶、寄包裹、繳電費", 3),
            ("提醒我繳電費，還有買牛奶", 2),
            ("ランチ900円とコーヒー450円", 2),
            ("buy milk and call mom", 2),
            ("todo:\n- milk\n- stamps", 2),
            ("dentist Monday, haircut Tuesday", 2),
        ] {
            assert_eq!(count(text), items, "{text}");
        }
    }
}
