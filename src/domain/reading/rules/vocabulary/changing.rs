//! The words for finishing, deleting and amending.

use super::Table;

pub static DONE_FIRST: Table = Table::new(
    "完成|完成了|已完成|做完|做完了|搞定|搞定了|勾掉|完了|済み|done|done with|finished|\
     completed|complete|i finished|i've finished|i'm done with|tick off|check off|cross off",
);

pub static DONE_SURELY: Table =
    Table::new("完成了|已完成|做完了|搞定了|done|tick off|check off|cross off");

pub static DONE_LAST: Table = Table::new(
    "完成|完成了|已完成|已經完成|已經完成了|做完|做完了|做好了|辦完了|辦好了|弄好了|弄完了|\
     處理好了|處理完了|搞定|搞定了|標為完成|標記完成|標記為完成|\
     完了|完了した|完了しました|完了です|完了にして|終わった|終わりました|おわった|終わり|\
     済み|済んだ|済ませた|できた|\
     done|is done|are done|as done|finished|is finished|completed|as complete|as completed|✅|\
     ✓",
);

pub static DONE_PERHAPS: Table = Table::new(
    "好了|繳了|繳完了|繳好了|買了|買好了|買到了|寄了|寄出了|寄出去了|交了|付了|寫完了|寫好了|\
     買った|送った|出した|払った|やった",
);

pub static MARK: Table = Table::new("mark|把|將");

pub static PAST_TENSE: Table = Table::new("了|已|た|done|finished|completed");

pub static NOT_YET: Table = Table::new(
    "還沒|沒有|沒做|未完成|尚未|要完成|前完成|快|まだ|未完了|ない|までに|not|isn't|haven't|\
     almost|nearly|well done|to be|need to|get",
);

/// Verbs that can only mean to delete a record.
pub static DELETE: Table = Table::new("刪除|刪掉|刪了|刪|移除|削除|delete|remove");

pub static REMOVE: Table = Table::new(
    "刪除|刪掉|刪了|刪|移除|取消|清除|清空|清掉|拿掉|去掉|移掉|消除|劃掉|關掉|關閉|停用|\
     不要了|\
     削除|消して|消す|消去|取り消|キャンセル|解除|クリア|外して|外す|取り除|除いて|中止|無効|\
     オフに|切って|切る|止めて|\
     delete|deleted|remove|removed|cancel|cancelled|canceled|erase|clear|get rid of|discard|\
     scratch|wipe|disable|turn off|take off|off my|off the|off of",
);

/// Verbs of removing that are mostly said of other things than records.
pub static SWITCH_OFF: Table = Table::new(
    "關掉|關閉|停用|無効|オフに|切って|止めて|turn off|disable|take off|off my|off the|off of|\
     clear|wipe",
);

pub static VERB_ENDING: Table = Table::new(
    "して|する|します|しといて|しておいて|しておく|したい|した|て|ておいて|といて|る|たい|\
     になった|になりました|にして|一下|了|掉",
);

pub static THAT: Table = Table::new(
    "它|這個|那個|這筆|那筆|這件|那件|這則|剛剛|剛才|上一筆|上一個|最後一筆|時間|金額|日期|\
     それ|これ|あれ|さっき|今の|最後|やつ|\
     it|that|this|that one|this one|last one|last|time|date|amount",
);

pub static TARGET_TIE: Table = Table::new("把|將|的|已經|幫我|我|を|は|の|が|もう|the|my|is");

pub static NUMBERING: Table =
    Table::new("第|個|項|件|筆|號|和|跟|と|番|番目|つ目|#|&|and|no|number|item|task|one");

pub static ORDINALS: [Table; 2] = [
    Table::new("一|二|三|四|五|六|七|八|九|十"),
    Table::new("first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth"),
];

pub static SECOND_THOUGHT: Table =
    Table::new("不對|抱歉|還是|打錯了|ごめん|やっぱり|やっぱ|actually|sorry|oops|no|wait");

pub static SAME_TIME: Table = Table::new("時間一樣|時間不變|同じ時間で|same time");

pub static CHANGE_TO: Table = Table::new(
    "改成|改到|改為|改在|改至|改|換成|換到|移到|挪到|延到|延至|延後到|延期到|提前到|提早到|\
     調到|調整為|調整到|更改為|修改為|修改成|應該是",
);

pub static MAKE_IT: Table = Table::new("make it|make that|it should be|should be|it was|that was");

pub static CHANGED_LAST: Table = Table::new(
    "に変更|へ変更|に変更して|に変更する|に変更で|に変えて|にして|に修正|に修正して|に訂正|\
     にずらして|に移動|に移動して|に延期|に延期して|になった|に変更になった",
);

pub static OBJECT_MARK: Table = Table::new("を|は");

pub static MOVE: Table =
    Table::new("move|reschedule|postpone|push|delay|shift|bring|snooze|put off");

pub static CHANGE: Table = Table::new("change|correct|update");

pub static TO: Table = Table::new("to|until|till|for");

pub static SHIFT: Table = Table::new(
    "延後|延遲|延期|往後|往前|推遲|提前|提早|順延|後ろ倒し|前倒し|遅らせ|早め|ずらし|later|\
     earlier",
);

pub static SHIFT_BY: Table = Table::new("back|forward|up|by|exactly");

pub static EARLIER: Table = Table::new("forward|up|earlier|bring");
