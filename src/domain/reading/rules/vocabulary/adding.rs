//! The words of requests to keep something, and of appointments and errands.

use super::Table;

pub static REMIND: Table = Table::new(
    "提醒我|提醒一下|提醒一下我|叫我|叫醒我|喚醒我|通知我|記得|別忘了|別忘記|不要忘記|\
     不要忘了|別讓我忘記|別讓我忘了|提示我|\
     リマインドし|リマインドする|リマインダーし|思い出させ|知らせて|通知して|起こして|\
     忘れないよう|忘れないで|忘れずに|\
     remind me|remind us|remember to|don't forget|dont forget|do not forget|\
     don't let me forget|wake me|wake me up|alert me|notify me|ping me|nudge me|be reminded",
);

pub static REMIND_SURELY: Table =
    Table::new("提醒我|提醒一下我|リマインド|remind me|remember to|don't forget to");

pub static REMIND_FIRST: Table = Table::new("提醒|remind");

pub static REMIND_LAST: Table = Table::new("リマインド|をリマインダー|を通知|に通知|remind it");

pub static NO_SUBJECT: Table = Table::new("事項|清單|列表|有|是|的|訊息|內容");

pub static NO_REMINDER: Table = Table::new(
    "不用提醒|不要提醒|別提醒|不必提醒|不記得|還記得|我記得|你記得|提醒我的|リマインドしない|\
     リマインドしなくて|don't remind|do not remind|stop reminding|no need to remind",
);

/// After "remind me", these ask for a fact.
pub static RECALL: Table = Table::new(
    "what|what's|when is|when's|when my|when the|when i have|where|who|which|how|why|whether|\
     again",
);

pub static ABOUT: Table = Table::new("關於|有關|について|about|of");

pub static ALERT: Table = Table::new(
    "鬧鐘|鬧鈴|提醒|提醒事項|通知|警報|アラーム|目覚まし|目覚し|リマインダー|リマインド|通知|\
     alarm|alarms|reminder|reminders|notification|alert|timer|wake up call",
);

pub static CONTAINER: Table = Table::new(
    "清單|列表|名單|待辦|待辦清單|待辦事項|待辦事項清單|日曆|行事曆|月曆|行程表|日程|日程表|\
     時間表|\
     リスト|やることリスト|カレンダー|スケジュール|予定表|予定に|タスクに|\
     list|lists|todo|to-do|to do list|todo list|to-do list|todos|tasks|checklist|calendar|\
     agenda|my schedule|diary|planner",
);

pub static CALENDAR: Table = Table::new(
    "日曆|行事曆|月曆|行程|日程|カレンダー|スケジュール|予定|calendar|agenda|schedule|diary",
);

pub static DETERMINER: Table = Table::new(
    "我的|我|這個|那個|一個|新的|新|購物|採購|雜貨|從|進|入|至|私の|その|この|新しい|買い物|\
     to do|todo|\
     my|the|a|an|our|this|new|shopping|grocery|groceries|google|me",
);

pub static ARTICLE: Table = Table::new("一個|一份|一場|一則|個|a|an|me a|me an");

pub static INSIDE: Table = Table::new("裡|裡面|中|上|上面|內|から|へ");

/// Verbs that can only mean to keep something.
pub static ADD: Table = Table::new(
    "新增|添加|加入|追加|追加して|追加する|登録|登録して|add|schedule|include|pencil in",
);

/// Verbs of keeping that are too common, or too often nouns, to count elsewhere.
pub static FILE_FIRST: Table = Table::new(
    "設|訂|定|建|加|排|安排|準備|開始|做一個|做個|新的|新|\
     add|set|set up|setup|put|create|make|schedule|mark|enter|include|insert|save|new|start|\
     begin|prepare|arrange|plan|update|repeat|block|pencil in|log|record|place|give me a|\
     turn on|calendar a",
);

pub static FILE: Table = Table::new(
    "新增|添加|增加|加入|加進|加到|加上|加在|放進|放到|放入|放在|排進|排入|排到|排在|列入|\
     寫進|寫到|記到|記在|存到|輸入|設定|設置|設為|設個|設一個|定個|定一個|訂一個|建立|創建|\
     建一個|製作|安排|標記|標註|更新|重複|給我一個|發提醒|\
     追加|加え|入れて|入れる|入れと|いれて|登録|設定|セット|作成|作って|作る|作り|かけて|\
     かける|掛けて|記録して|記入|入力|書いて|載せて|予定して|予約して|予約する|組んで|\
     スケジュールして|セッティング|記す|繰り返|更新|マーク|\
     add|create|set a|set an|set up|set the|set my|set reminder|set alarm|put|schedule a|\
     schedule an|schedule meeting|make a|mark|updated|added to|need a|need an|want a|want an",
);

pub static ALREADY_FILED: Table = Table::new(
    "設定的|設置的|建立的|安排的|設定了|設置了|建立了|安排了|已設|された|されて|してある|\
     してあり|してい|した|しました|i set|i've set|i have set|i put",
);

pub static EVENT: Table = Table::new(
    "會議|開會|約會|預約|見面|碰面|聚餐|聚會|飯局|派對|生日|婚禮|喜酒|面試|看診|回診|門診|\
     牙醫|看醫生|健檢|上課|課|考試|出差|旅行|視訊|簽約|提案|演唱會|音樂會|唱歌|音樂會|表演|\
     比賽|活動|行程|事件|午餐|晚餐|早餐|吃飯|紀念日|講座|尾牙|航班|班機|健身|瑜珈|電影|討論|\
     拜訪|\
     会議|ミーティング|打ち合わせ|打合せ|面談|面接|商談|定例|約束|予約|アポ|会う|飲み|会食|\
     ランチ|ディナー|夕食|朝食|昼食|食事|パーティ|誕生日|結婚式|歯医者|病院|診察|健診|授業|\
     試験|テスト|レッスン|練習|出張|旅行|ライブ|コンサート|イベント|予定|デート|記念日|研修|\
     美容院|訪問|ジム|ヨガ|映画|忘年会|\
     meeting|meetings|meet|appointment|appt|event|party|birthday|wedding|anniversary|\
     interview|dentist|doctor|class|lesson|exam|lunch|dinner|breakfast|brunch|drinks|\
     coffee with|call with|date|flight|trip|concert|conference|standup|sync|review|practice|\
     gym|yoga|haircut|reservation|session|workshop|movie|visit|vacation|holiday",
);

/// With a day and no more, these ask what is on: 「這週的會議」.
pub static GENERIC: Table = Table::new(
    "會議|活動|行程|事件|我的|我|的|所有|全部|会議|ミーティング|イベント|予定|私の|の|全て|\
     meetings|event|my|the|all",
);

/// Without a verb, these speak of what is already in the calendar.
pub static SURVEY: Table = Table::new("我的|所有|全部|活動|行程|事件|計畫|下一個|すべて|全て|all");

pub static LIKE_AN_ERRAND: Table = Table::new("接下來|取得|收聽|發生|訂婚|去年|take me|take away");

pub static WITH: Table = Table::new("跟|和|與|と|with|appointment");

pub static I_HAVE: Table = Table::new(
    "我有|有個|有一個|有|我|i have a|i have an|i have|i've got a|i've got an|i've got|\
     there is a|there's a",
);

pub static THERE_IS: Table = Table::new("がある|があります|あり|です|の予定|する予定");

pub static I_WANT: Table = Table::new(
    "我要|我想|我想要|我需要|我得|我必須|要|需要|必須|\
     i want to|i need to|i have to|i'd like to|i would like to|i must|i should|i gotta|\
     need to|have to|gotta|must|let's|lets",
);

pub static INTENTION: Table = Table::new(
    "我要|要去|要繳|要交|要付|要買|要還|要跟|得去|必須|記得|截止|到期|打算|なきゃ|なければ|\
     ないと|までに|締切|締め切り|期限|つもり|need to|have to|must|gotta|due|deadline|going to",
);

pub static ERRAND_FIRST: Table = Table::new(
    "買|繳|付|寄|交|打給|打電話|回信|回覆|回電|聯絡|訂|預約|領|拿|取|還|送|接|帶|洗|倒|修|\
     整理|打掃|準備|寫|印|申請|報名|續約|換|去|吃藥|餵|匯款|轉帳|確認|處理|完成|提交|傳|發|晾|\
     收|退|問|\
     buy|get some|pick up|drop off|call|phone|email|text|message|send|mail|pay|book|order|\
     renew|return|submit|finish|write|fix|clean|wash|water|take|bring|file|print|sign|reply|\
     follow up|prepare|pack|feed|collect|post|go to|check in|do laundry|walk|ask|contact|\
     charge",
);

pub static ERRAND_LAST: Table = Table::new(
    "買う|払う|支払い|支払う|送る|出す|提出|電話|電話する|連絡|連絡する|返す|返却|返信|予約|\
     受け取る|受け取り|取りに行く|行く|捨てる|振込|振り込む|申し込む|申請|発注|準備|掃除|洗濯|\
     書く|届ける|ゴミ出し|精算|なきゃ|なければ|ないと|購入|迎え",
);

pub static ITEM_BREAK: Table =
    Table::new("\n|;|、|。|,|還有|另外|然後|順便|それと|それから|and|and also|and then|also|then");
