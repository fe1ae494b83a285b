//! The labels that name a kind of record at the start of a message.

use super::Table;

use crate::domain::record::RecordKind;

pub static LABELS: [(&Table, RecordKind); 6] = [
    (&TASK, RecordKind::Task),
    (&EVENT, RecordKind::Event),
    (&NOTE, RecordKind::Note),
    (&IDEA, RecordKind::Idea),
    (&EXPENSE, RecordKind::Expense),
    (&INCOME, RecordKind::Income),
];

static TASK: Table = Table::new(
    "待辦|待辦事項|代辦|任務|新增待辦|新增任務|加待辦|要做|提醒|提醒事項|\
     タスク|やること|タスク追加|リマインド|リマインダー|\
     todo|to-do|to do|task|add task|new task|add todo|reminder",
);

static EVENT: Table = Table::new(
    "行程|活動|新增行程|新增活動|予定|予定追加|イベント|event|add event|new event|calendar",
);

static NOTE: Table = Table::new(
    "記一下|記下|記下來|記住|記著|筆記|備忘|備忘錄|備註|記錄|紀錄|記事|記錄一下|紀錄一下|\
     新增筆記|\
     メモ|メモして|ノート|覚えて|覚えておいて|覚え書き|備忘録|\
     note|notes|memo|note to self|note that|note down|take a note|make a note|\
     make a note that|new note|add note|add a note|jot down|write down|remember|remember that|\
     fyi",
);

static IDEA: Table = Table::new(
    "點子|想法|靈感|新點子|有個點子|有個想法|我有個點子|我有個想法|想到一個點子|\
     アイデア|アイディア|思いつき|ネタ|ひらめき|idea|new idea|i have an idea",
);

static EXPENSE: Table =
    Table::new("記帳|記一筆|支出|花費|消費|開銷|出費|経費|家計簿|expense|log expense|add expense");

static INCOME: Table = Table::new("收入|進帳|入帳|収入|入金|income");

/// Labels that need no colon or space after them.
pub static ONLY_A_LABEL: Table = Table::new(
    "todo|to-do|note to self|memo|add task|new task|add todo|add note|new note|new idea",
);

/// Labels that may also be the first word of a sentence.
pub static LIKELY_LABEL: Table = Table::new(
    "記一下|記下|記住|記著|記錄一下|紀錄一下|記帳|記一筆|待辦|有個點子|有個想法|我有個點子|\
     我有個想法|想到一個點子|\
     note|take a note|make a note|add a note|jot down|write down|remember that|idea|\
     i have an idea|task|expense|log expense|add expense|income",
);

/// What shows that the word before it was no label.
pub static NO_BODY: Table =
    Table::new("清單|列表|有|的|裡|還有|是|list|lists|is|are|for|of|about|on");

pub static PLEASE: Table = Table::new("請|幫我|請幫我|麻煩|麻煩幫我|please");

pub static NOTE_LAST: Table = Table::new(
    "記一下|幫我記一下|記下來|幫我記下來|幫我記住|をメモ|とメモ|ってメモ|をメモして|\
     とメモして|ってメモして|メモして|メモしといて|メモしておいて|と覚えておいて|\
     を覚えておいて|って覚えといて",
);
