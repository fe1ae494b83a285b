//! What a message is for, which decides what a model can honestly say in answer to it.

use std::sync::LazyLock;

use regex::Regex;

use crate::domain::text::{fixed_pattern as pattern, fold, normalise};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It may want something saved or changed, however politely it asks.
    Request,
    /// "Did you save that?"
    CheckUp,
    Question,
    /// "Draft a reply", 「翻成英文」. The answer speaks for the user, not for the secretary.
    Drafting,
    /// "Thanks."
    Acknowledgement,
    Statement,
}

const WORK: &str = "幫我|整理|給我|告訴我|まとめ|教えて|送って|summar|send me|tell me|give me|show me|review|report";

/// All of them match [`normalise`]d text.
struct Patterns {
    question: Regex,
    request: Regex,
    check_up: Regex,
    drafting: Regex,
    refining: Regex,
    own: Regex,
    filing: Regex,
    thanks: Regex,
    pronoun: Regex,
    clause_break: Regex,
    notice: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    question: pattern(
        "\\?|^(?:what|when|where|which|who|how|why|did|do i|does|is|are|was|were|have (?:i|you)|has|list|show|tell me)(?:[ ']|$)|\
         [嗎吗呢]$|有[沒没]有|了[沒没]|什[麼么]|多少|哪|[幾几][點点號号]|^(?:查|列|找)|\
         (?:か|っけ|かな)。?$|いくら|いつ(?:$|[だでがかまのに?])|どこ|教えて|見せて",
    ),
    request: pattern(
        "remind me (?:to|at|on|in|tomorrow)|\
         (?:^|please |(?:can|could|would|will) you )(?:add|save|note|log|record|put|set|make|move|change|push|delete|remove|cancel|mark|book|schedule) |\
         提醒我|[幫帮]我[記记加存改刪删設设把]|[記记]一下|^[記记]得|(?:可以|能不能|可不可以|能否)[記记加存改刪删設设把延取]|\
         (?:して|入れて|消して)(?:おいて|くれ|もらえ|ください)|(?:メモ|登録|記録|追加|変更|削除)でき",
    ),
    check_up: pattern(
        "^(?:did|have) you|有[幫帮提]|了[嗎吗沒没]|有[沒没]有[幫帮記记存]|(?:くれ|し)(?:た|ました)(?:か|っけ|\\?)",
    ),
    drafting: pattern(
        "(?:^|[.,;:?!\n] ?|please |you |and |me )(?:draft|translate|rephrase|reword|rewrite|proofread|polish|compose)(?:$|[ :\n])|\
         (?:^|please |you |and |me )write (?:me |up )?(?:an?|the|back|something|my)(?: |$)|\
         how (?:do|would|should|can|to)(?: i| you)? (?:say|reply|respond|word|tell|write|phrase)|what (?:should|do|can) i (?:say|reply|write|tell)|\
         what does .+ mean|(?:^|this |that |it )in(?:to)? (?:english|japanese|chinese|mandarin|korean|french|german|spanish|thai)|\
         翻[譯译成一]|[譯译]成|[幫帮替]我(?:[寫写][^下進进到在入]|[擬拟想回翻])|草[擬拟]|[擬拟寫写]一?[個个封段則则句]|[潤润][稿飾饰]|改[寫写]|怎[麼么][說说回寫写講讲]|\
         (?:是什[麼么]|啥)意思|[英日中韓韩]文版|\
         訳して|翻訳|[英和]訳|下書き|文面|例文|(?:返信|返事|メール|メッセージ|文章?)を?(?:書い|考え|作っ|作成)|言い換え|添削|敬語に|(?:英|中国|韓国|日本)語(?:で(?:[言書何な]|$)|に[し直])|どういう意味|なんて[言返]",
    ),
    refining: pattern(
        "shorter|longer|softer|friendlier|warmer|more |less |formal|casual|tone|another|again|\
         再|一點|一点|短|客[氣气]|[語语][氣气]|正式|口[語语]|もう(?:少し|ちょ)|もっと|丁寧|カジュアル|やわらか",
    ),
    own: pattern("(?:^| )my |(?:did|do|have) i |我的|我上|上次|上期|私の|前回|先月|っけ"),
    filing: pattern(
        "remind me|(?:save|add|note|log) (?:it|that|this)|提醒我|[記记](?:一下|下|起[來来])|存(?:起[來来]|成)|リマインド|メモして|登録して|保存して",
    ),
    thanks: pattern(
        "^(?:(?:ok|okay|great|cool|perfect|nice|good|got it|thanks?(?: you)?(?: a lot| so much)?|thx|好的?|好喔|[謝谢感]+[你您啦囉]?|讚|收到|\
         ありがとう?(?:ございま(?:す|した))?|了解(?:です)?|助かる|よろしく|はい)[ !,.。、~]*)+$",
    ),
    pronoun: pattern(
        "(?:^| )(?:it|that|this|them|those)(?: one| yet| already)?[?.!]*$|[那這这][個个件筆笔]|[剛刚][剛刚才]|^有?(?:[幫帮]我)?[記记存改刪删][下好掉]?了?[嗎吗沒没]|\
         それ|あれ|さっき|^(?:保存|登録|記録|メモ|変更|削除)",
    ),
    clause_break: pattern(
        "(?:[,、。;!\n]|\\. | and )+ ?(?:and |also |然後|另外|順便|あと|それと)?",
    ),
    notice: pattern(
        "[【\\[][^】\\]]+[】\\]]|reply [a-z]+ to|confirm(?:ed|ation)|[預预][約约]|您|各位|家[長长]|敬[請请]|通知|公告|[轉转][傳传寄]|様|各位|お知らせ|ご予約|ご案内|ください|致します|いたします|\
         (?:^|\n)(?:dear|hi|hello|fwd?:)|your (?:appointment|order|booking|reservation|parcel|package|child|bill)|\
         (?:^|\n)[^\n:0-9]{2,12}:.+\n[^\n:0-9]{2,12}:",
    ),
});

impl Purpose {
    pub fn of(message: &str) -> Self {
        let message = normalise(message);
        let is_question = PATTERNS.question.is_match(&message);
        if PATTERNS.drafting.is_match(&message) && !PATTERNS.filing.is_match(&message) {
            Self::Drafting
        } else if is_question && PATTERNS.check_up.is_match(&message) {
            Self::CheckUp
        } else if PATTERNS.request.is_match(&message) {
            Self::Request
        } else if is_question {
            Self::Question
        } else if PATTERNS.thanks.is_match(&message) {
            Self::Acknowledgement
        } else {
            Self::Statement
        }
    }
}

/// Whether the message has no subject but what was said before.
pub fn points_back(message: &str) -> bool {
    let message = normalise(message);
    PATTERNS.pronoun.is_match(&message) || PATTERNS.thanks.is_match(&message)
}

/// Whether the message ends in a question of its own, after something else:
/// "push the dentist to Friday, and what else is on that day?"
pub fn also_asks(message: &str) -> bool {
    let message = normalise(message);
    let last = PATTERNS.clause_break.split(&message).skip(1).filter(|it| !it.is_empty()).last();
    let is_marked = |clause: &str| clause.ends_with(['?', '嗎', '吗', '呢', 'か']);
    // "OK?" and 「可以嗎」 only soften the request.
    last.is_some_and(|clause| {
        is_marked(clause) && clause.len() > 10 && !PATTERNS.request.is_match(clause)
    })
}

/// Whether it reads like a clinic's, a school's or a shop's message that the user has passed on.
pub fn is_notice(message: &str) -> bool {
    // One sign alone, such as 家長 or ください, is common in the user's own words.
    PATTERNS.notice.find_iter(&normalise(message)).nth(1).is_some()
}

/// "A bit shorter", after a draft.
pub fn asks_for_another_version(message: &str) -> bool {
    PATTERNS.refining.is_match(&normalise(message))
}

/// Whether it speaks of the user's own things, which only their records can tell of.
pub fn is_about_own(message: &str) -> bool {
    PATTERNS.own.is_match(&normalise(message))
}

pub fn asks_for_work(message: &str) -> bool {
    let message = fold(message);
    WORK.split('|').any(|words| message.contains(words))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_polite_request_is_not_a_mere_question() {
        for (expected, texts) in [
            (Purpose::CheckUp, ["did you save the bill?", "電費有幫我記了嗎", "登録してくれた？"]),
            (Purpose::Question, ["what's on today", "你會做什麼？", "何ができる？"]),
            (
                Purpose::Request,
                [
                    "Can you cancel the milk task?",
                    "牛奶可以改到週五嗎？",
                    "歯医者、メモできますか？",
                ],
            ),
            (Purpose::Acknowledgement, ["ok, thanks!", "謝謝", "ありがとう"]),
            (Purpose::Drafting, ["draft a reply to Ann", "幫我把這句翻成英文", "返信を考えて"]),
            (
                Purpose::Request,
                ["remind me to draft the memo", "提醒我寫一封信", "翻訳の締切を登録しておいて"],
            ),
        ] {
            assert_eq!(texts.map(Purpose::of), [expected; 3], "{texts:?}");
        }
    }

    #[test]
    fn a_question_after_a_request_is_told_from_a_softener() {
        for text in ["move it to Friday, and what else is on that day?", "明天面試，有什麼建議嗎"]
        {
            assert!(also_asks(text), "{text}");
        }
        for text in ["明天問房東押金多少", "dinner at 7, ok?", "dinner at 7, can you add it?"]
        {
            assert!(!also_asks(text), "{text}");
        }
    }
}
