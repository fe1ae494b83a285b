//! The exports of apps and banks that need more than their columns' names and values to be read.

use super::{
    names::Role::{self, *},
    options::Negative,
    profile::is_date,
    rows::Row,
};
use crate::domain::formats::column_words::Words;

pub struct Layout {
    pub name: &'static str,
    /// Names that its header has, all of them, between bars.
    header: &'static str,
    /// Where it has no header: how the first cell of the file ends.
    opening: Option<&'static str>,
    /// Each by its name, or by its number from 1.
    pub columns: &'static [(Role, &'static str)],
    /// A row with one of these values in this column is no record.
    pub skips: &'static [(&'static str, &'static str)],
    /// In this column, these values stand for that word of ours.
    pub synonyms: &'static [(&'static str, &'static str, &'static str)],
    pub currency: Option<&'static str>,
    pub negative: Option<Negative>,
    /// The rows below a heading with this word are refunds.
    pub refunds_under: Option<&'static str>,
}

const PLAIN: Layout = Layout {
    name: "",
    header: "",
    opening: None,
    columns: &[],
    skips: &[],
    synonyms: &[],
    currency: None,
    negative: None,
    refunds_under: None,
};
const IN_TAIWAN: Layout =
    Layout { currency: Some("TWD"), negative: Some(Negative::Refund), ..PLAIN };
const IN_JAPAN: Layout = Layout { currency: Some("JPY"), ..IN_TAIWAN };

pub const LAYOUTS: &[Layout] = &[
    Layout {
        name: "Taiwan's e-invoices, by item",
        header: "發票日期|賣方名稱|消費明細_金額|消費明細_品名",
        columns: &[(Title, "消費明細_品名"), (Shop, "賣方名稱"), (Amount, "消費明細_金額")],
        ..IN_TAIWAN
    },
    Layout {
        name: "Taiwan's e-invoices, by month",
        header: "表頭=m|發票日期|商店店名|總金額",
        columns: &[(Title, "商店店名"), (Amount, "總金額")],
        skips: &[("表頭=m", "d|明細=d")],
        ..IN_TAIWAN
    },
    Layout {
        name: "天天記帳",
        header: "日期|類別|大類別|金額|收支區分",
        columns: &[(Kind, "收支區分"), (Category, "大類別")],
        ..PLAIN
    },
    Layout {
        name: "CWMoney",
        header: "日期|類別|主分類|子分類|金額|轉帳",
        columns: &[(Kind, "類別"), (Category, "主分類")],
        ..PLAIN
    },
    Layout {
        name: "AndroMoney",
        header: "amount|sub-category|expense|income|periodic",
        columns: &[
            (FromAccount, "expense"),
            (ToAccount, "income"),
            (Tags, "sub-category"),
            (Shop, "payee/payer"),
        ],
        ..PLAIN
    },
    Layout {
        name: "Cathay United card",
        header: "消費日|交易說明|新臺幣金額",
        columns: &[
            (Date, "消費日"),
            (Title, "交易說明"),
            (Amount, "新臺幣金額"),
            (Ignored, "消費金額"),
        ],
        ..IN_TAIWAN
    },
    Layout {
        name: "PayPay",
        header: "取引日|出金金額|入金金額|取引内容|取引先",
        columns: &[
            (Title, "取引先"),
            (Spent, "出金金額"),
            (Earned, "入金金額"),
            (Kind, "取引内容"),
            (Ignored, "通貨"),
        ],
        skips: &[(
            "取引内容",
            "チャージ|口座送金|出金|投資|ポイント、残高の獲得|ポイント、残高の取消",
        )],
        synonyms: &[
            ("取引内容", "支払い|請求書払い|送った金額", "expense"),
            ("取引内容", "受け取った金額", "income"),
        ],
        ..IN_JAPAN
    },
    Layout {
        name: "PayPay Card",
        header: "利用日/キャンセル日|利用店名・商品名|利用金額",
        columns: &[
            (Date, "利用日/キャンセル日"),
            (Title, "利用店名・商品名"),
            (Amount, "利用金額"),
        ],
        ..IN_JAPAN
    },
    Layout {
        name: "Rakuten Card",
        header: "利用日|利用店名・商品名|利用金額|支払総額",
        columns: &[(Title, "利用店名・商品名"), (Amount, "利用金額")],
        refunds_under: Some("キャンセル"),
        ..IN_JAPAN
    },
    Layout {
        name: "SMBC card",
        opening: Some("様"),
        columns: &[(Date, "1"), (Title, "2"), (Amount, "3"), (Notes, "7")],
        ..IN_JAPAN
    },
    Layout {
        name: "MUFG Bank",
        header: "日付|摘要|摘要内容|支払い金額|預かり金額",
        columns: &[(Notes, "摘要内容"), (Spent, "支払い金額"), (Earned, "預かり金額")],
        ..IN_JAPAN
    },
    Layout {
        name: "Zaim",
        header: "日付|方法|支払元|入金先|収入|支出|集計の設定",
        skips: &[("集計の設定", "集計に含めない")],
        ..PLAIN
    },
    Layout {
        name: "YNAB",
        header: "account|payee|category group|outflow|inflow",
        columns: &[(Title, "payee"), (Ignored, "cleared")],
        ..PLAIN
    },
    Layout {
        name: "Splitwise",
        header: "date|description|category|cost|currency",
        skips: &[("category", "payment")],
        ..PLAIN
    },
    Layout {
        name: "TickTick",
        header: "list name|title|is check list|due date|status",
        columns: &[(Tags, "list name"), (DoneAt, "completed time")],
        synonyms: &[
            ("status", "1|2", "done"),
            ("kind", "text|checklist", "task"),
            ("list name", "inbox", ""),
        ],
        ..PLAIN
    },
    Layout { name: "Todoist", header: "type|content|priority|indent", ..PLAIN },
];

impl Layout {
    pub fn is_headed_by(&self, row: &Row) -> bool {
        let has = |name| row.filled().any(|(_, cell)| Words(name).has(cell));
        self.opening.is_none() && self.header.split('|').all(has)
    }

    pub fn opens_with(&self, first: &Row, second: &Row) -> bool {
        self.is_banner(first) && second.cells.len() == 7 && is_date(second.cell(0))
    }

    /// Such a line also stands before the rows of each further card.
    pub fn is_banner(&self, row: &Row) -> bool {
        self.opening.is_some_and(|ending| row.cell(0).ends_with(ending))
    }
}
