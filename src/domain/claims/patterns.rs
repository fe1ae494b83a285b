//! How claims are worded in Chinese, Japanese and English. All of them match folded text.

use std::sync::LazyLock;

use regex::Regex;

pub struct Patterns {
    pub saved: Regex,
    pub changed: Regex,
    /// A denial, question, offer or condition, or something that the user did.
    pub unreal: Regex,
    pub earlier: Regex,
    pub receipt: Regex,
    pub quoted: Regex,
    pub question: Regex,
    pub request: Regex,
    /// A question about whether something was done.
    pub check_up: Regex,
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
    english: "saved|added|logged|recorded|noted|created|stored|filed|scheduled|booked|jotted|captured|entered|\
              set|put|written|wrote|made a note",
    chinese: "[記记紀纪][錄录下住帳账上]|[記记]|[儲储保]存|存|新增|添加|加[入到進进上]?|[創创]?建立?|[設设][定置]?|\
              安排|排|登[記记錄录]|[寫写][下入進进]?|收[錄录]",
    japanese: "保存|記録|登録|追加|設定|セット|作成|メモ|記帳|計上|予約|入力",
    other: "i(?:'ll| will) (?:be sure to |make sure to )?(?:remind|remember|notify|ping|save|add|log|note|record)|\
            you(?:'ll| will) (?:get|receive) a reminder|you(?:'ll| will) be reminded|(?:got|have) (?:it|that) down|\
            (?:it's|that's|it is) now (?:on|in) your|^all set$|\
            [會会再]提醒[你您]|我[會会](?:[幫帮替][你您])?[記记]|到[時时]候?提醒[你您]|\
            (?:入れ|控え|覚え|書き留め|書い|残し|付け|つけ)(?:まし|て(?:おき|おい|おく|あり)|とい|とき|たよ)|\
            (?:お知らせ|リマインド|通知)(?:いた)?します",
};

const CHANGING: Verbs = Verbs {
    english: "updated|changed|moved|rescheduled|postponed|deleted|removed|cancell?ed|marked|edited|renamed|\
              corrected|undone|undid|restored|cleared|(?:checked|ticked|crossed)(?: \\w+)? off",
    chinese: "更新|[修更]改|改[成為为到期]?|[刪删][除掉]?|移[除到]|取消|[標标][記记示為为]|[復复還还]原|延[後后到期]|[調调]整|勾[選选掉]?",
    japanese: "更新|変更|修正|削除|消去|キャンセル|延期|移動|完了に|済みに",
    other: "^(?:all |it's )?done$|^(?:搞定|完成|好)了$|(?:消し|取り消し|直し|変え|ずらし|戻し)(?:まし|ておき|ておい|たよ)",
};

impl Verbs {
    fn pattern(&self) -> String {
        let Self { english, chinese, japanese, other } = self;
        let adverbs = "(?:just |now |also |already |all |both |successfully |gone ahead and |went ahead and )*";
        [
            format!("(?:^| )(?:i|i've|i have|we've) {adverbs}(?:{english})(?: |$)"),
            format!("(?:has|have|'s) {adverbs}been {adverbs}(?:{english})"),
            format!("(?:it's|that's|they're|is|are|was|were) {adverbs}(?:{english})(?:$| (?:to|as|in|for|successfully|now|done))"),
            // "Saved.", "Added milk to your list", "Reminder set", "All three saved".
            format!("^(?:ok |okay |and )?{adverbs}(?:{english})(?:$|[ :])"),
            format!("^(?:all|both|everything|your|the|reminders?|tasks?|notes?|expenses?|events?|items?|records?)(?: [a-z0-9]+){{0,2}} (?:{english})(?:$| (?:to|as|for|successfully))"),
            format!("已[經经]?(?:[幫帮為为替][你您])?(?:成功|全部|都)?(?:[把將将].{{1,30}}?)?(?:{chinese})"),
            format!("(?:{chinese})(?:好|起[來来]|下[來来]|完成|成功)?(?:了|囉|啦|咯)"),
            format!("(?:{chinese})(?:完成|完[畢毕]|成功)|[幫帮為为替][你您].{{0,30}}?(?:{chinese}).{{0,30}}?(?:了|囉)"),
            format!("(?:{japanese})(?:を|が|に)?(?:(?:いた)?しまし|し(?:てお|と)[きいく]|してあり|したよ|した$|されまし|できまし|完了|済み|します)"),
            (*other).to_owned(),
        ]
        .join("|")
    }
}

pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let pattern = |source: &str| Regex::new(source).expect("the pattern is valid");
    Patterns {
        saved: pattern(&SAVING.pattern()),
        changed: pattern(&CHANGING.pattern()),
        unreal: pattern(
            "\\?$|^(?:no|nothing|none|if|once|when|shall|should|would|could) |\
             (?:n't|not|never|cannot|unable to|failed to) (?:yet |been |be |able to )*\
             (?:sav|add|log|record|not|creat|stor|fil|set|schedul|updat|chang|mov|delet|remov|mark|find|found)|\
             (?:^| )you(?:'ve| have| had)? (?:already |also )?(?:[a-z]+ed|set|put|wrote) |\
             (?:沒有?|没有?|未|無法|无法|不能)(?:[幫帮替][你您]|找到|成功|任何)*[記记紀存儲储新加設设改更刪删找]|\
             [嗎吗]$|^(?:如果|要不要|是否)|(?:^|[^幫帮為为替給给醒])[你您](?:之前|上次|昨天|今天|曾經|已經|已|有|一共|總共)*[記记寫写存加設设]|\
             ません|なかった|ないです|ますか|ましょうか|忘[記记]|たら|れば",
        ),
        earlier: pattern(
            "already|earlier|previously|yesterday|last (?:week|month|time)| ago|\
             之前|先前|上次|稍早|早就|本來就|原本就|[記记錄录存加定][過过]|以前|すでに|既に|先ほど|前回|してあり|済みです",
        ),
        receipt: pattern("^[☐📅💰💵📝💡✅✏🗑]"),
        quoted: pattern("「[^」]*」|『[^』]*』|“[^”]*”|\"[^\"]*\""),
        question: pattern(
            "\\?|^(?:what|when|where|which|who|how|why|did|do i|does|is|are|was|were|have (?:i|you)|has|list|show|tell me)(?:[ ']|$)|\
             [嗎吗呢]$|有[沒没]有|了[沒没]|什[麼么]|多少|哪|[幾几][點点號号]|^(?:查|列|找)|\
             (?:か|っけ|かな)。?$|いくら|いつ|どこ|教えて|見せて",
        ),
        request: pattern(
            "remind me (?:to|at|on|in|tomorrow)|(?:can|could|would|will) you (?:please )?(?:add|save|note|log|record|put|set|make|move|change|delete|remove|mark)|\
             提醒我|[幫帮]我[記记加存改刪删設设把]|[記记]一下|(?:して|入れて|消して)(?:おいて|くれ|もらえ|ください)",
        ),
        check_up: pattern(
            "^(?:did|have) you|有[幫帮提]|了[嗎吗沒没]|有[沒没]有|(?:くれ|し)(?:た|ました)",
        ),
    }
});
