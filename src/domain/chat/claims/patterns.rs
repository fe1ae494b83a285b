//! How claims are worded in Chinese, Japanese and English. All of them match folded text.

use std::sync::LazyLock;

use regex::Regex;

use crate::domain::text::fixed_pattern as pattern;

pub struct Patterns {
    pub saved: Regex,
    pub changed: Regex,
    pub promise: Regex,
    pub state: Regex,
    /// A denial, a question or a condition, or something that the user did.
    pub unreal: Regex,
    /// What makes a promise depend on the user's next step.
    pub offer: Regex,
    pub earlier: Regex,
    pub receipt: Regex,
    pub quoted: Regex,
    pub clause_break: Regex,
    pub sentence: Regex,
    /// Its last group is a text that the model wrote for the user. It matches the text as written.
    pub draft: Regex,
    /// A clause that only acknowledges, or announces the call beside it.
    pub filler: Regex,
    /// What opens a reason or a reservation.
    pub caveat: Regex,
    /// Words that only a secretary would say to its user.
    pub secretary: Regex,
    pub advice: Regex,
    /// What makes one sentence claim a further deed: "and cancelled", "both".
    pub further: Regex,
}

/// The verbs of one kind of claim.
struct Verbs {
    english: &'static str,
    /// Those that need 已, 了 or 好 to be a claim.
    chinese: &'static str,
    /// Nouns that take する.
    japanese: &'static str,
    /// Whole phrases.
    other: &'static str,
}

const SAVING: Verbs = Verbs {
    english: "saved|added|logged|recorded|noted|created|stored|filed|scheduled|booked|jotted|captured|entered",
    chinese: "[記记紀纪][錄录下住帳账上]|[記记]|[儲储保]存|存[下入進到成為檔好]|新增|添加|加[入到進进上]|[創创]建|建立|[設设][定置好]|\
              安排|排[入進好]|登[記记錄录]|[寫写][下入進进]|收[錄录]|列入|放[進进入到]|[預预][約约]",
    japanese: "保存|記録|登録|追加|設定|セット|作成|メモ|記帳|計上|予約|入力",
    other: "(?:i|i've|i have) (?:just )?(?:set|put|written|wrote|made) |(?:reminder|alarm)s? (?:is |has been )?set|\
            (?:got|have) (?:it|that) (?:down|saved|noted|logged)|^all set$|^done and |\
            已完成[記记]|存了$|(?:入れ|加え|控え|覚え|書き留め|書い|残し|付け|つけ)(?:まし|て(?:おき|おい|おく)|とい|とき|たよ)",
};

const CHANGING: Verbs = Verbs {
    english: "updated|changed|moved|rescheduled|postponed|deleted|removed|cancell?ed|marked|edited|renamed|\
              corrected|undone|undid|restored|cleared|(?:checked|ticked|crossed)(?: [a-z]+)? off",
    chinese: "更新|[修更]改|改[成為为到期]?|[刪删][除掉]?|移[除到]|取消|[標标][記记示為为]|[復复還还]原|延[後后到期]|[調调]整|勾[選选掉]?",
    japanese: "更新|変更|修正|削除|消去|キャンセル|延期|移動|完了に|済みに",
    other: "^(?:all |it's )?done$|^(?:搞定|完成|好)了$|(?:消し|取り消し|直し|変え|ずらし|戻し)(?:まし|ておき|ておい|たよ)",
};

impl Verbs {
    fn pattern(&self) -> String {
        let Self { english, chinese, japanese, other } = self;
        let adverbs = "(?:just |now |also |already |all |both |successfully |gone ahead and |went ahead and )*";
        let thing = "(?:it|that|they|all|both|everything|reminders?|tasks?|notes?|expenses?|events?|items?|records?|entry|appointment)";
        [
            format!("(?:^| )(?:i|i've|i have|we've) {adverbs}(?:{english})(?: |$)"),
            format!("(?:has|have|'s) {adverbs}been {adverbs}(?:{english})"),
            // "Saved.", "Added milk", "Milk added to your list", "All three saved".
            format!("^(?:ok |okay |and )?{adverbs}(?:{english})(?:$|[ :])|(?:{english}) (?:to|from|in) your "),
            format!("(?:^| ){thing}(?:'s| is| are| was| were| [a-z0-9]+)? {adverbs}(?:{english})(?:$| (?:to|as|for|successfully))"),
            format!("已[經经]?(?:[幫帮為为替][你您])?(?:成功|全部|都)?(?:[把將将].{{1,30}}?)?(?:{chinese})"),
            format!("(?:{chinese})(?:好|起[來来]|下[來来]|完成|成功)?(?:了|囉|啦|咯)"),
            format!("(?:{chinese})(?:完成|完[畢毕]|成功)|[幫帮為为替][你您].{{0,30}}?(?:{chinese}).{{0,30}}?(?:了|囉)"),
            format!("(?:{japanese})(?:を|が|に)?(?:(?:いた)?しまし|し(?:てお|と)[きいく]|したよ|した$|されまし|できまし|完了)"),
            (*other).to_owned(),
        ]
        .join("|")
    }
}

pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let Verbs { english, japanese, .. } = SAVING;
    Patterns {
        saved: pattern(&SAVING.pattern()),
        changed: pattern(&CHANGING.pattern()),
        promise: pattern(&format!(
            "i(?:'ll| will) (?:be sure to |make sure to )?(?:remind|remember|notify|ping|save|add|log|note|record)|\
             you(?:'ll| will) (?:(?:get|receive) a reminder|be reminded)|\
             (?:[會会再]|[今明後后]天|到[時时]).{{0,15}}提醒[你您]|我[會会](?:[幫帮替][你您])?[記记]|\
             (?:お知らせ|リマインド|通知|{japanese})(?:いた)?します"
        )),
        state: pattern(&format!(
            "(?:is|are|'s|'re) (?:now |already |still )?(?:(?:{english})(?:$| (?:to|as|for))|(?:on|in) your (?:list|calendar|tasks|notes))|\
             (?:目前|[總总一]共)(?:已|有)?[記记]|(?:{japanese})(?:済み|してあり|されてい(?:ます|る))"
        )),
        unreal: pattern(
            "\\?$|^(?:no|nothing|none|if|once|when|shall|should|would|could) |\
             (?:n't|not|never|cannot|unable to|failed to) (?:yet |been |be |able to )*\
             (?:sav|add|log|record|not|creat|stor|fil|set|schedul|updat|chang|mov|delet|remov|mark|find|found)|\
             ^you(?:'ve| have| had)? (?:already |also )?(?:[a-z]+ed|set|put|wrote) |\
             (?:沒有?|没有?|未|無法|无法|不能|不[會会])(?:[幫帮替][你您]|找到|成功|任何)*[記记紀存儲储新加設设改更刪删找提]|\
             [嗎吗]$|^(?:如果|要不要|是否)|^[你您](?:之前|上次|昨天|今天|曾經|已經|已|有|一共|總共)*[記记寫写存加設设]|\
             忘[記记]了|ますか$|ましょうか$",
        ),
        offer: pattern(
            "^(?:just |tell me|send me|text me|let me know|if )|^[請请只]|如果|可以|送って|教えて|いただけれ|くれれば",
        ),
        earlier: pattern(
            "already|earlier|previously|yesterday|last (?:week|month|time)| ago|\
             之前|先前|上次|稍早|早就|本來就|原本就|[記记錄录存加定][過过]|以前|すでに|既に|先ほど|前回",
        ),
        receipt: pattern("^(?:[☐📅💰💵📝✅✏🗑↩]|💡[^:]*$)"),
        quoted: pattern("「[^」]*」|『[^』]*』|“[^”]*”|\"[^\"]*\""),
        clause_break: pattern(r"[,;、—!~]| - |[\x{1f300}-\x{1faff}]|([^\x00-\x7f]) ([^\x00-\x7f])"),
        sentence: pattern(r#"(?s).+?(?:[。！？\n]+[」』”]?\s*|[.!?]+[”"]?\s+|\z)"#),
        draft: pattern(
            "(?im)^> ?(.+)$|^(?s)((?:hi|hello|hey|dear) [^\n,]{1,30},.+)|\
             (?:draft|translation|version|reply|you could (?:say|send|write)|in english|草稿|翻[譯译訳]|版本|回[覆复]|[英日中]文|文面|下書き|返信|例文)\
             [^\n:：]{0,30}[:：](?s)(.+)",
        ),
        filler: pattern(
            "^(?:ok|okay|sure|sure thing|alright|all right|got it|no problem|on it|will do|of course|anything else\\?|\
             好的?|好喔|沒問題|没问题|收到|了解(?:です|しました)?|はい|承知(?:いた)?しました|かしこまりました|わかりました)$|\
             ^(?:i'll|i will|let me|i'm going to) (?:go ahead and |now )?(?:save|add|log|note|record|file|set|move|push|update|change|delete|remove|cancel|mark|put|create|schedule) |\
             ^(?:saving|adding|logging|moving|updating|deleting|marking) |\
             ^(?:我來|我来|我?(?:這就|馬上|马上)?[幫帮][你您])[^?]{0,20}[記记存加改刪删設设排移]|\
             (?:変更|削除|更新|移動)します[ねよ]?$",
        ),
        secretary: pattern(
            "your (?:list|tasks|notes|calendar|to-?do)|as an? (?:note|task|idea)|remind you|reminder|^(?:saved|noted|added|logged)[.!]*$|\
             提醒[你您]|待[辦办]|[幫帮][你您][記记存]|已[記记][下錄录]|タスク|リマインド|已(?:[儲储保]存|新增)|(?:登録|保存|記録)しました|\
             i(?:'ve| have)? (?:saved|added|logged|noted) (?:it|that|this)",
        ),
        further: pattern(&format!(
            "and (?:also )?(?:{english}|{})|(?:^| )both |[也並并](?:已經?)?(?:[幫帮][你您])?(?:把.{{1,12}}?)?(?:{}|{})|し、.*しました",
            CHANGING.english, CHANGING.chinese, SAVING.chinese
        )),
        advice: pattern(
            "(?:^| )(?:try|aim|suggest|recommend|could|should|would|typically|usually)[ ,]|\
             建議|建议|不妨|試著|試試|目標|通常|一般|おすすめ|目安|しょう|といい",
        ),
        caveat: pattern(
            "(?:^| )(?:but|though|although|however|since|because|so|unless|note that|assum\\w+)[ ,]|\
             但|不過|不过|可是|因為|因为|所以|假設|注意|ただし?、|が、|けど|ので|ため",
        ),
    }
});
