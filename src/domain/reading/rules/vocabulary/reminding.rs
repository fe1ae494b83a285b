//! The words that answer a reminder, and those of the morning brief.

use super::Table;

/// A message without one of these says nothing of how to be reminded.
pub static REMINDING: Table = Table::new(
    "提醒|通知|叫|告訴|跟我說|教えて|おしえて|知らせ|リマイン|アラーム|起こして|remind|reminder|\
     reminders|alert|alarm|notify|notification|ping|tell me|warn|warning|let me know|heads up",
);

pub static FINISHED: Table = Table::new(
    "完成|完成了|已完成|已經完成了|好了|做完|做完了|做好了|弄好了|弄完了|辦好了|辦完了|處理好了|\
     處理完了|搞定|搞定了|ok了|繳了|買了|寄了|吃了|\
     完了|完了した|完了しました|完了です|終わった|終わりました|おわった|終わり|済み|済んだ|\
     できた|できました|やった|やりました|\
     done|all done|it's done|did it|i did it|finished|complete|completed|✅|✓",
);

pub static ALREADY: Table = Table::new("我|已經|もう|already");

pub static LATER: Table = Table::new(
    "稍後|晚點|晚一點|晚些|等一下|等等|等會|待會|待會兒|一下|あとで|後で|後ほど|later|in a bit|\
     not now",
);

pub static PICK_TIME: Table = Table::new("選時間|选時間|時間を選ぶ|日時|pick a time|when");

pub static TOMORROW: Table = Table::new("明天|明日|あした|tomorrow|tmr|tmrw");

pub static SNOOZE_FIRST: Table = Table::new(
    "再|再過|再等|再給我|過|延後|延遲|延|貪睡|あと|後|もう|また|スヌーズ|snooze|snooze it|\
     snooze for|snooze it for|snooze until|snooze till|snooze to|remind me|remind me again|again|\
     another|give me",
);

pub static SNOOZE_LAST: Table = Table::new(
    "再說|再提醒|再提醒我|提醒|提醒我|再叫我|叫我|再通知我|通知我|再做|再弄|再處理|一次|\
     教えて|知らせて|通知して|リマインド|リマインドして|もう一度|もう一回|また|再通知|スヌーズ|\
     スヌーズして|待って|延長|やる|やります|again",
);

/// These snooze without a time.
pub static SNOOZE: Table = Table::new(
    "延後|貪睡|再說|再提醒|再叫我|スヌーズ|再通知|もう一度|また教えて|snooze|remind me again",
);

/// After a number, these make it a time and not a position.
pub static UNIT: Table = Table::new(
    "分|小時|個|鐘頭|點|時|天|日|月|號|週|星期|禮拜|am|pm|a.m|p.m|o'clock|m|min|mins|minute|\
     minutes|h|hr|hrs|hour|hours|d|day|days|week|weeks|more",
);

pub static BRIEF: Table = Table::new(
    "早報|晨報|晨間摘要|早晨摘要|早安摘要|每日摘要|今日摘要|每日簡報|朝のまとめ|今日のまとめ|\
     朝のサマリー|モーニングブリーフ|morning brief|morning briefing|morning summary|\
     morning digest|daily brief|daily briefing|daily summary|daily digest|daily agenda",
);

/// These mean the brief only when it is wanted daily, or switched.
pub static SUMMARY: Table = Table::new(
    "摘要|今天的行程|當天的行程|今日行程|當天行程|今天的待辦|まとめ|サマリー|今日の予定|\
     その日の予定|brief|briefing|summary|digest|agenda",
);

pub static DAILY: Table = Table::new(
    "每天|每日|每天早上|每天早晨|每日早上|每早|毎朝|毎日|every day|everyday|each day|daily|\
     every morning|each morning",
);

pub static ON: Table = Table::new(
    "開啟|开启|打開|開|啟用|開始|訂閱|我要|我想要|オン|有効|再開|on|enable|start|i want",
);

pub static OFF: Table = Table::new(
    "關閉|关闭|關掉|關|停用|停止|取消|不要|不用|別|オフ|無効|止めて|やめて|いらない|不要|なし|\
     解除|off|disable|stop|cancel|no|no more|don't",
);

pub static BRIEF_TIE: Table = Table::new(
    "給我|傳給我|發給我|傳|發|送|告訴我|一份|把|的|時間|改成|改到|改為|改|設定|設成|設在|在|再|了|\
     を|は|に|の|で|して|する|送って|教えて|届けて|変更|変えて|\
     turn|switch|set|send|sending|give|change|move|me|my|the|a|to|at|for",
);
