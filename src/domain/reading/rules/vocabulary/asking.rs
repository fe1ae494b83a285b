//! The words of questions, lists, totals and searches.

use super::Table;

use crate::domain::record::RecordKind;

pub static KINDS: [(&Table, RecordKind); 4] = [
    (&IDEAS, RecordKind::Idea),
    (&NOTES, RecordKind::Note),
    (&EXPENSES, RecordKind::Expense),
    (&EARNINGS, RecordKind::Income),
];

static IDEAS: Table = Table::new("點子|想法|靈感|アイデア|アイディア|idea|ideas");

static NOTES: Table = Table::new("筆記|備忘|備忘錄|メモ|ノート|notes|memos");

static EXPENSES: Table = Table::new(
    "支出|花費|消費|開銷|記帳|帳目|出費|経費|家計簿|expenses|expense|spending|purchases",
);

static EARNINGS: Table = Table::new("收入|収入|income|earnings");

pub static ITEMISED: Table =
    Table::new("明細|清單|列表|列出|紀錄|記錄|一覧|リスト|履歴|list|details|recent|latest");

pub static AGENDA: Table = Table::new(
    "行程|日程|行事曆|日曆|安排|計畫|什麼事|哪些事|有事|有空|要幹嘛|要做什麼|接下來|事情|\
     予定|スケジュール|カレンダー|用事|何がある|何かある|空いて|\
     schedule|agenda|calendar|plan|plans|planned|scheduled|events|appointments|what's on|\
     whats on|coming up|upcoming|what's next|going on|happening",
);

pub static TASKS: Table = Table::new(
    "待辦|代辦|待辦事項|任務|清單|列表|提醒事項|沒做|沒做完|沒完成|未完成|要做的|還有什麼|\
     タスク|やること|やるべきこと|リスト|未完了|一覧|\
     todo|todos|to-do|to-dos|to do|to dos|tasks|task list|list|lists|reminders",
);

pub static OVERDUE: Table =
    Table::new("逾期|過期|超過期限|期限切れ|期限超過|期限過ぎ|遅れている|overdue|past due|late");

/// Words that add nothing to what is asked for.
pub static ASKING: Table = Table::new(
    "我|我的|的|有|還有|還|什麼|啥|哪些|有沒有|是|要|做|事|事項|所有|全部|目前|現在|一下|看|\
     看看|查|查看|查詢|請問|上|裡|裡面|表|了|嗎|呢|購物|最近|如何|怎樣|怎麼樣|\
     私の|私|の|は|を|が|に|って|何|なに|なん|何か|どんな|どう|ある|あります|あったっけ|です|\
     だっけ|か|かな|っけ|全部|すべて|全て|残り|残って|いる|る|確認|して|する|買い物|入って|\
     なってる|\
     what|what's|whats|is|are|do|does|did|i|i've|me|my|the|a|an|have|got|on|in|for|of|any|\
     anything|there|all|open|pending|outstanding|remaining|left|due|check|view|see|get|\
     look like|like|need|am|doing|current|shopping|grocery|'s|up|about|how",
);

pub static QUESTION_FIRST: Table = Table::new(
    "請問|是否|what|what's|whats|when|when's|whens|where|where's|who|who's|whose|which|why|\
     how|how's|is|are|am i|was|were|does|did|do i|do we|do you|have i|have you|has|will i|\
     will it|will there|should|can i|may i|any|anything",
);

pub static QUESTION_LAST: Table = Table::new(
    "沒|了沒|ですか|ますか|ましたか|ませんか|のか|るか|たか|何か|かな|かしら|っけ|だろうか|\
     でしょうか|は|るの|たの|なの|ある?|てる|ている|ています",
);

pub static QUESTION_WORD: Table = Table::new(
    "什麼|什麼時候|啥|哪|哪裡|哪天|哪個|幾點|幾號|幾個|幾天|禮拜幾|星期幾|多少|多久|有多|誰|\
     怎麼|怎樣|如何|為何|何時|有沒有|是不是|是否|會不會|該不該|要不要|有任何|\
     何|何時|なに|なんだ|いつ|どこ|どれ|どの|どんな|どう|だれ|いくら|いくつ|なぜ|\
     what|what's|how many|how much|do i have|is there|are there|if i have|when is|when's|\
     where is",
);

/// The user is to put the question to somebody else: 「問房東押金多少」.
pub static ENQUIRE: Table =
    Table::new("問|確認|查|看|想|打聽|聞く|聞いて|聞いと|調べる|ask|find out|check|confirm");

/// Question words that cannot be anything else.
pub static INTERROGATIVE: Table = Table::new(
    "什麼時候|幾點|哪裡|在哪|多少|是什麼|叫啥|有什麼|いつ|どこ|何時|いくら|っけ|what's|\
     what is|when is|when's|where is|where's|where did|how much|how many|do i have",
);

/// Words that only look as if they asked.
pub static NO_QUESTION: Table =
    Table::new("哪怕|沒什麼|不怎麼|いつも|いつか|どうぞ|どうも|どうしても|何とか|何でも");

/// A question that may be a request.
pub static SUGGESTION: Table = Table::new(
    "可以|能|要不要|如何|怎麼樣|記|どう|できる|メモ|how about|what about|why not|can|could|\
     shall|note|save|move|change|mark",
);

pub static SHOW: Table = Table::new(
    "告訴我|顯示|列出|列出來|給我看|讓我看|我想知道|讓我知道|念出|唸出|讀出|朗讀|說出|查詢|\
     查一下|資訊|詳細|細節|\
     教えて|見せて|表示|知りたい|読んで|読み上げ|読みあげ|見たい|聞かせて|リストアップ|詳細|\
     情報|調べて|\
     tell me|show me|need to know|want to know|like to know|details|information",
);

pub static SHOW_FIRST: Table = Table::new(
    "查|唸|念|告訴|show|list|display|read|recite|describe|explain|pull up|look up|give me the|\
     give me my|give me all|give me a list|let me see",
);

/// Asks, if said of a list or a reminder.
pub static LOOK: Table = Table::new(
    "確認|檢查|查看|看看|看一下|打開|找|チェック|開いて|開く|見る|見つけ|check|open|view|see|\
     find|confirm|review",
);

pub static MINE: Table = Table::new("我的|我把|私の|my|did i");

pub static SEARCH_FIRST: Table = Table::new("搜尋|搜索|検索|search|search for|/search");

pub static SEARCH_LAST: Table =
    Table::new("を検索|検索|検索して|で検索|を検索して|を探して|探して|をさがして");

pub static FIND_FIRST: Table =
    Table::new("找|找一下|找找|尋找|查|查詢|查找|查一下|搜|探す|find|look up|look for|lookup");

pub static SEARCH_TIE: Table = Table::new(
    "一下|關於|的紀錄|的記錄|的筆記|を|について|のメモ|my notes for|notes about|notes on|my|\
     the",
);

pub static WEB: Table = Table::new("網路|上網|ネット|ウェブ|web|online|internet|google");

pub static SEARCH_NOISE: Table = Table::new(
    "之前|上次|那個|這個|一個|叫|在|放|跟|到底|來著|記得|提醒我|時候|もの|こと|あった|でした|\
     ました|について|だった|\
     when|when's|where|where's|who|who's|which|why|was|were|with|to|at|it|that|this|time|\
     again|you|we|put|leave|remind|tell|know",
);

pub static HOW_MUCH: Table = Table::new(
    "多少|多少錢|幾塊|いくら|どれくらい|どのくらい|どれだけ|how much|what did|what have",
);

pub static SPEND: Table = Table::new(
    "花|花了|花掉|花費|花錢|噴|噴了|用了|用掉|支出|消費|開銷|開支|收支|收入|賺|賺了|使った|\
     使いました|使って|つかった|かかった|払った|出費|収支|収入|\
     spend|spent|spending|expenses|expense|income|earn|earned",
);

pub static SPENDING_NOUN: Table = Table::new("支出|花費|開銷|出費|spending|expenses");

pub static SUM: Table =
    Table::new("總共|一共|總計|合計|總額|統計|加總|結算|集計|総額|トータル|total|totals|sum");

pub static BY_TAG: Table = Table::new(
    "各分類|各類別|各標籤|依分類|按分類|分類|類別|各類|依標籤|按標籤|標籤|カテゴリ別|カテゴリー別|タグ別|内訳|by tag|by category|\
     per tag|per category|breakdown",
);

pub static ALL_TIME: Table =
    Table::new("至今|有史以來|全部時間|これまで|今まで|全期間|all time|ever");

pub static TOTAL_TIE: Table = Table::new(
    "錢|共|總|在|按|依|已經|到目前為止|金額|お金|で|た|money|so far|in total|we|was|to date",
);
