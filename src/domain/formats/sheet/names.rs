//! Tells what a column is for by its name. A row's id follows from this reading, so it must stay as
//! it is: further names go in `mapping`.

use strum::IntoStaticStr;

use super::header::Header;
use crate::domain::{
    formats::column_words::{self as words, Words},
    text::fold,
};

const MAX_NAME_BYTES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Id,
    #[strum(serialize = "type")]
    Kind,
    #[strum(serialize = "content")]
    Title,
    FullText,
    Notes,
    Shop,
    Status,
    Done,
    Date,
    /// Stands in for an empty date.
    Deadline,
    #[strum(serialize = "time")]
    Clock,
    End,
    EndClock,
    Zone,
    Captured,
    Repeat,
    Remind,
    Snoozed,
    Amount,
    #[strum(serialize = "expense")]
    Spent,
    #[strum(serialize = "income")]
    Earned,
    Transfer,
    /// With `ToAccount`, what gives an unsigned amount its direction.
    FromAccount,
    ToAccount,
    Counted,
    Currency,
    Tags,
    Keywords,
    Category,
    RefundOf,
    Person,
    Shares,
    PaidBy,
    List,
    Skipped,
    DoneThrough,
    DoneAt,
    Standing,
    AllDay,
    /// Only to check the amounts by.
    Balance,
    /// Known to be of no use.
    Ignored,
}

/// Whole names. Where two columns claim a role that only one can have, the earlier entry wins.
const NAMES: &[(Role, Words)] = &[
    (Role::Id, Words("mishu id|mishu 編號")),
    (Role::Kind, words::KIND),
    (Role::Kind, Words("income/expense|收/支|収入/支出|收入/支出|支出/收入|記錄類型|交易類型")),
    (Role::FullText, Words("full text|全文")),
    (
        Role::Title,
        Words(
            "title|name|task name|task|subject|標題|标题|名稱|名称|名前|タイトル|件名|タスク名|タスク|任務名稱|任務|待辦事項|待辦|事項|主旨",
        ),
    ),
    (Role::Title, words::DETAILS),
    (Role::Title, Words("item|text|event|項目|项目|品項|品名|品目|摘要|用途|明細|予定|行程")),
    (
        Role::Notes,
        Words(
            "description|details|note|notes|memo|remarks|comment|comments|備註|备注|備注|說明|描述|筆記|メモ|備考|説明|詳細",
        ),
    ),
    (Role::Shop, Words("merchant|payee|store|shop|商家|店家|商店|店名|お店")),
    (Role::Status, words::STATUS),
    (Role::Done, words::DONE),
    (Role::Clock, Words("time|start time|時間|时间|時刻|開始時間|開始時刻")),
    (Role::EndClock, Words("end time|結束時間|終了時刻|終了時間")),
    (Role::End, Words("end|end date|結束|結束日|結束日期|終了日|終了日時")),
    (Role::Zone, Words("timezone|時區|タイムゾーン")),
    (Role::Date, Words("due|due date|到期日|截止日|截止日期|締切日")),
    (Role::Date, words::DATE),
    (Role::Date, words::DUE),
    (Role::Deadline, words::DUE),
    (Role::Date, Words("start|start date|開始|開始日|開始日期|開始日時|利用日|取引日|記帳日期")),
    (
        Role::Captured,
        Words(
            "captured at|captured|created|created at|created time|記錄時間|建立時間|記録日時|作成日時|作成日",
        ),
    ),
    (Role::Repeat, Words("repeat|recurrence|重複|繰り返し")),
    (Role::Remind, Words("remind")),
    (Role::Snoozed, Words("snoozed until")),
    (Role::Amount, Words("amount|金額|金额|total|總額|总额|総額|合計|合计")),
    (Role::Amount, words::AMOUNT),
    (Role::Spent, words::EXPENSE),
    (Role::Spent, Words("debit|withdrawal|支出金額|出金額|提款")),
    (Role::Earned, words::INCOME),
    (Role::Earned, Words("credit|deposit|收入金額|収入金額|収入額|入金額|存入")),
    (Role::Transfer, words::TRANSFER),
    (Role::Transfer, Words("残高調整")),
    (Role::Counted, Words("計算対象")),
    (Role::Currency, words::CURRENCY),
    (Role::Tags, words::TAGS),
    (Role::Tags, Words("subcategory|大項目|中項目|カテゴリの内訳|主類別|子類別|主分類|子分類")),
    (Role::Keywords, Words("keywords")),
];

impl Header {
    pub(super) fn assign_whole_names(&mut self) {
        for (role, words) in NAMES {
            self.assign(*role, |name| words.has(name));
        }
    }

    pub(super) fn assign(&mut self, role: Role, fits: impl Fn(&str) -> bool) {
        let mut is_taken = self.has(role);
        for (name, slot) in self.names.iter().zip(&mut self.roles) {
            if slot.is_some() || name.is_empty() || name.len() > MAX_NAME_BYTES || !fits(name) {
                continue;
            }
            *slot = match role {
                Role::Notes | Role::Tags | Role::Transfer => Some(role),
                Role::Title if is_taken => Some(Role::Notes),
                _ => Some(role).filter(|_| !is_taken),
            };
            is_taken = true;
        }
    }

    pub(super) fn fill_gaps(&mut self) {
        let has = |wanted: &str| self.names.iter().any(|name| fold(name) == wanted);
        let is_typed = has("type") && has("content");
        let is_todoist = is_typed && has("priority") && has("indent");
        self.is_ours = is_typed && !is_todoist && !has("date");
        self.is_todoist = is_todoist;
        if self.is_ours {
            self.assign(Role::Id, |name| fold(name) == "id");
        }
        // In any other file a category is a tag as well.
        if self.is_full_export() {
            self.roles
                .iter_mut()
                .zip(&self.names)
                .filter(|(_, name)| *name == "category")
                .for_each(|(role, _)| *role = Some(Role::Category));
            for (role, own) in [
                (Role::RefundOf, "refund_of"),
                (Role::Person, "person"),
                (Role::Shares, "shares"),
                (Role::PaidBy, "paid_by"),
                (Role::List, "list"),
                (Role::Skipped, "skipped"),
                (Role::DoneThrough, "done_through"),
                (Role::DoneAt, "done_at"),
                (Role::Standing, "standing"),
            ] {
                self.assign(role, |name| name == own);
            }
        }
        self.category_column = self.names.iter().position(|name| words::CATEGORY.has(name));
        let is_plain = |name: &str| !words::OTHER_DATE.occur_in(name);
        self.assign(Role::Captured, |name| {
            words::RECORDED.occur_in(name) && words::DATE.occur_in(name)
        });
        self.assign(Role::Date, |name| is_plain(name) && words::DUE.occur_in(name));
        self.assign(Role::Date, |name| {
            is_plain(name) && Words("date|日期|日付|日時").occur_in(name)
        });
        if !self.has(Role::Spent) {
            self.assign(Role::Amount, |name| {
                words::AMOUNT.occur_in(name) && !words::NOT_AMOUNT.occur_in(name)
            });
        }
        let [from, to] = [Words("轉出|转出"), Words("轉入|转入")];
        let has = |side: Words| self.names.iter().any(|name| side.occur_in(name));
        if self.has(Role::Amount) && has(from) && has(to) {
            self.assign(Role::FromAccount, |name| from.occur_in(name));
            self.assign(Role::ToAccount, |name| to.occur_in(name));
        }
        if words::START.occur_in(self.name(Role::Date)) && self.name(Role::Done) == "終了" {
            self.recast(Role::Done, Role::End);
        }
        for (whole, part) in [(Role::Date, Role::Clock), (Role::End, Role::EndClock)] {
            if !self.has(whole) && (whole == Role::Date || !self.has(Role::Clock)) {
                self.recast(part, whole);
            }
        }
        // Notion's first column is the title, under any name.
        let has_money =
            [Role::Amount, Role::Spent, Role::Earned].iter().any(|role| self.has(*role));
        let has_words = self.has(Role::Title) || (has_money && self.has(Role::Notes));
        let is_counter =
            self.names.first().is_some_and(|name| Words("id|no|編號|序號|番号|").has(name));
        if !has_words
            && !is_counter
            && let Some(first @ None) = self.roles.first_mut()
        {
            (*first, self.is_title_guessed) = (Some(Role::Title), true);
        }
    }
}
