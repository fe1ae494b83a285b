//! What people call their tables, columns and options, in Chinese, Japanese and English. These
//! words are only ever recognised; those that are written are in languages/.

use crate::domain::{record::RecordKind, text::fold};

/// Lower-case words between bars, the likeliest first.
#[derive(Clone, Copy)]
pub struct Words(pub &'static str);

impl Words {
    /// The position of the word that `name` is, signs and a note in brackets aside.
    pub fn rank(self, name: &str) -> Option<usize> {
        let folded = fold(name);
        let name = folded.split(['(', '[', '【']).next().unwrap_or_default();
        let name: String = letters(name).collect();
        self.0.split('|').position(|word| letters(word).eq(name.chars()))
    }

    pub fn has(self, name: &str) -> bool {
        self.rank(name).is_some()
    }

    /// Whether one of the words is part of `name`. An English one must stand whole.
    pub fn occur_in(self, name: &str) -> bool {
        let name = fold(name);
        let words: Vec<&str> = name.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        let spaced = format!(" {} ", words.join(" "));
        self.0.split('|').any(|word| match word.is_ascii() {
            true => spaced.contains(&format!(" {word} ")) || spaced.contains(&format!(" {word}s ")),
            false => name.contains(word),
        })
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric())
}

pub const KIND: Words = Words(
    "type|kind|record type|類型|类型|種類|种类|種別|タイプ|收支類型|收支类型|收支|収支|収支区分|区分",
);
pub const STATUS: Words = Words(
    "status|state|progress|task status|狀態|状态|状態|ステータス|進度|进度|進捗|状況|進捗状況|任務狀態|完成狀態",
);
pub const DONE: Words = Words(
    "done|complete|completed|is done|finished|完成|已完成|是否完成|完了|完了済み|完了済|済|済み|做完|closed|resolved|已結束|已结束|結案|已結案|終了|対応済み|已處理|已处理",
);
pub const CHECK: Words =
    Words("check|checked|checkbox|チェック|チェックボックス|核取方塊|复选框|勾選|");
/// Closed without having been done.
pub const DROPPED: Words = Words(
    "archived|cancelled|canceled|dropped|won't do|取消|已取消|封存|已封存|已歸檔|已归档|中止|キャンセル|アーカイブ|アーカイブ済み",
);
pub const OPEN: Words = Words(
    "not started|to do|open|未開始|未开始|尚未開始|未完成|待辦|待办|待處理|待处理|未着手|未完了|未対応|未|new|inbox|backlog|pending",
);
pub const UNDER_WAY: Words = Words("in progress|doing|進行中|进行中|處理中|处理中|対応中|作業中");

pub const DUE: Words = Words(
    "due|deadline|期限|截止|到期|締切|締め切り|〆切|期日|do date|予定日|預定日|实施日|実施日",
);
pub const DATE: Words = Words("date|日期|日付|日時|日程|when|時間|时间|time|day");
pub const START: Words = Words("start|開始|开始");
pub const RECORDED: Words = Words(
    "captured|recorded|created|added|logged|timestamp|記錄|紀錄|记录|記録|建立|創建|创建|新增|登錄|作成|登録|追加",
);
/// Dates that are neither when a thing is due nor when it was written down.
pub const OTHER_DATE: Words = Words(
    "done|completed|completion|finished|closed|updated|edited|modified|last|birth|birthday|end|reminder|完成|完了|更新|修改|編輯|编辑|編集|最後|最后|最終|生日|誕生|結束|结束|終了|提醒|通知",
);

pub const AMOUNT: Words = Words(
    "amount|金額|金额|total|總額|总额|総額|合計|合计|cost|price|spent|花費|花费|費用|费用|價格|价格|價錢|価格|値段|料金|支払額|支出額",
);
pub const NOT_AMOUNT: Words = Words(
    "tax|vat|tip|fee|discount|budget|balance|unit|estimate|estimated|count|quantity|hour|time|point|稅額|税额|税額|稅金|税金|消費税|營業稅|未稅|税抜|稅率|税率|手續費|手续费|手数料|折扣|割引|預算|预算|予算|餘額|余额|残高|單價|单价|単価|數量|数量|時間|时间",
);
pub const WITH_TAX: Words = Words("incl|including|with tax|含稅|含税|税込");
pub const CURRENCY: Words = Words("currency|幣別|币别|幣種|币种|貨幣|货币|通貨");
pub const TAGS: Words = Words(
    "tags|tag|標籤|标签|タグ|labels|label|ラベル|category|categories|分類|分类|類別|类别|カテゴリ|カテゴリー|ジャンル",
);
pub const CATEGORY: Words = Words(
    "category|分類|分类|類別|类别|主分類|主類別|カテゴリ|カテゴリー|ジャンル|大項目|費目|科目|expense category|支出分類|支出類別|消費類別",
);
/// What a ledger writes where it has no category.
pub const NO_CATEGORY: Words =
    Words("uncategorised|uncategorized|none|未分類|未分类|未設定|無分類|なし");
/// What follows the title. Remarks and summaries are not among them: they are about the record.
pub const DETAILS: Words = Words("content|內容|内容|本文|內文|正文|body");

pub const EXPENSE: Words = Words("expense|expenses|spending|outflow|支出|出費|出金|花費|花费");
pub const INCOME: Words = Words("income|revenue|inflow|收入|収入|入金");
/// Money that moved between one's own accounts.
pub const TRANSFER: Words = Words("transfer|轉帳|转账|轉賬|振替");
/// The values of a column that gives each amount its direction.
pub const GOING_OUT: Words = Words(
    "expense|expenses|exp|spending|outflow|debit|dr|付款|withdrawal|out|sale|purchase|支出|支|出|出費|出金|支払|支払い|消費|消费|提款|提出|扣款|購入|af",
);
pub const COMING_IN: Words = Words(
    "income|revenue|inflow|credit|cr|deposit|in|收入|収入|收|収|入|入金|存入|存款|受取|売上金|bij",
);
pub const REFUND: Words = Words("refund|return|returned|退款|退貨|退货|退刷|返品|返金");
pub const NEITHER: Words = Words(
    "transfer|transfer out|transfer in|outgoing transfer|incoming transfer|top up|轉帳|转账|轉賬|振替|儲值|加值|充值|提现|チャージ|不计收支|不計收支",
);
/// Columns that only a ledger has.
pub const OF_A_LEDGER: Words =
    Words("payment|merchant|付款|支付|支払|店名|收支|収支|發票|发票|稅額|税額|税额");

/// The option names for each kind, and the words in the title of a table of them.
pub const KINDS: [(RecordKind, Words, Words); 6] = [
    (
        RecordKind::Task,
        Words("task|to do|待辦|待办|待辦事項|任務|任务|タスク"),
        Words("task|todo|to do|待辦|待办|任務|任务|タスク|やること"),
    ),
    (
        RecordKind::Expense,
        EXPENSE,
        Words("expense|ledger|spending|記帳|记账|帳本|账本|收支|収支|支出|家計簿|経費|開銷"),
    ),
    (RecordKind::Income, INCOME, INCOME),
    (
        RecordKind::Event,
        Words("event|行程|活動|活动|日程|予定|イベント"),
        Words(
            "event|calendar|schedule|行程|行事曆|日曆|日历|活動|活动|予定|イベント|カレンダー|スケジュール",
        ),
    ),
    (
        RecordKind::Idea,
        Words("idea|點子|点子|想法|靈感|灵感|アイデア"),
        Words("idea|點子|点子|想法|靈感|灵感|アイデア|アイディア"),
    ),
    (
        RecordKind::Note,
        Words("note|memo|筆記|笔记|備忘|备忘|メモ|ノート"),
        Words("note|memo|journal|diary|筆記|笔记|備忘|备忘|日記|日记|メモ|ノート"),
    ),
];

/// Notion's number formats that stand for one currency. `dollar` does not.
pub const NUMBER_FORMATS: [(&str, &str); 22] = [
    ("new_taiwan_dollar", "TWD"),
    ("yen", "JPY"),
    ("yuan", "CNY"),
    ("won", "KRW"),
    ("euro", "EUR"),
    ("pound", "GBP"),
    ("hong_kong_dollar", "HKD"),
    ("singapore_dollar", "SGD"),
    ("australian_dollar", "AUD"),
    ("canadian_dollar", "CAD"),
    ("new_zealand_dollar", "NZD"),
    ("baht", "THB"),
    ("ringgit", "MYR"),
    ("rupiah", "IDR"),
    ("philippine_peso", "PHP"),
    ("rupee", "INR"),
    ("franc", "CHF"),
    ("real", "BRL"),
    ("mexican_peso", "MXN"),
    ("krona", "SEK"),
    ("danish_krone", "DKK"),
    ("norwegian_krone", "NOK"),
];
