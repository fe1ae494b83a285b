//! Rows that are no records: totals, transfers, voided payments, headings and footers.

use super::{header::Header, names::Role, profile::is_date, row::YES, rows::Row};
use crate::domain::{
    formats::column_words::{TRANSFER, Words},
    text::fold,
};

/// Entries of a ledger in which nothing is spent or earned.
const BOOKKEEPING: Words = Words(
    "轉出|轉入|转出|转入|餘額調整|余额调整|残高調整|初始金額|初始金额|應收款項|應付款項|opening balance|balance adjustment",
);
const TOTAL: Words =
    Words("total|totals|subtotal|grand total|sum|合計|合计|總計|总计|総計|小計|小计|總和|總額|計");
/// Titles that carry a balance over.
const CARRIED_OVER: Words = Words(
    "starting balance|opening balance|beginning balance|closing balance|ending balance|previous balance|total balance|balance brought forward|balance forward|上期帳單總額|上期帳單金額|上期應繳總額|上期應繳金額|上期結餘|期初餘額|承前頁|繰越|前月繰越|前期繰越|前ページより繰越",
);
/// Within a title, these show that a card's bill was paid.
const CARD_PAYMENT: Words = Words(
    "payment thank you|payment received|autopay payment|autopay pymt|mobile pymt|credit card payment|轉帳繳款|自動扣繳信用卡|本行自動扣繳|感謝您的繳款|感謝您繳款|カード返済",
);
/// Within a title, these name another of one's own accounts.
const OWN_ACCOUNT: Words = Words(
    "transfer to sav|transfer to saving|transfer from sav|transfer from saving|transfer to chk|transfer to checking|transfer from chk|transfer from checking",
);
/// In any cell, these can only be money between one's own accounts.
const OWN_TRANSFER: Words = Words(
    "pot transfer|standard transfer|instant transfer|internal transfer|outgoing transfer|incoming transfer|credit card payment|零钱提现|零钱充值|信用卡还款",
);
/// The state of a payment that did not take place.
const VOID: Words = Words(
    "void|voided|declined|failed|reverted|cancelled|canceled|作廢|作廢已確認|已作廢|註銷|取消|已取消|交易关闭|交易關閉|交易失败|交易失敗|キャンセル|キャンセル済み|失敗",
);

/// Why the row is left out, if it is.
pub fn reason(header: &Header, row: &Row) -> Option<&'static str> {
    let cell = |role| header.cell(row, role);
    let kind = cell(Role::Kind).unwrap_or_default();
    let is_set = |cell: &str| {
        cell.contains(|c| matches!(c, '1'..='9')) || YES.contains(&fold(cell).as_str())
    };
    let is_header = row.cells.iter().map(str::trim).eq(header.names.iter().map(String::as_str));
    Some(if header.is_todoist && kind == "meta" {
        "left out, as a setting of Todoist"
    } else if header.names.len() > 1 && is_header {
        "left out, as a repeat of the header"
    } else if (is_own_transfer(header, kind) && !header.is_full_export())
        || header.cells(row, Role::Transfer).any(is_set)
        || cell(Role::FromAccount).and(cell(Role::ToAccount)).is_some()
    {
        "left out, as a transfer between accounts"
    } else if BOOKKEEPING.has(kind)
        || (header.has(Role::ToAccount) && cell(Role::Tags) == Some("SYSTEM"))
    {
        "left out, as an entry that moves no money in or out"
    } else if cell(Role::Counted) == Some("0") {
        "left out, as the ledger does not count it"
    } else if is_total(header, row) {
        "left out, as a total"
    } else {
        return in_ledger(header, row);
    })
}

pub fn in_ledger(header: &Header, row: &Row) -> Option<&'static str> {
    if !header.is_ledger {
        return None;
    }
    let cell = |role| header.cell(row, role);
    let titles = || [Role::Title, Role::Notes, Role::Shop].into_iter().filter_map(cell);
    let is_skipped = |(name, values): &(&'static str, &'static str)| {
        header.named(Words(name)).is_some_and(|column| Words(values).has(row.cell(column)))
    };
    let is_state = |column| matches!(header.role(column), None | Some(Role::Status));
    let has_amount = Role::MONEY.into_iter().any(|role| cell(role).is_some());
    // A footer may stand in the column of dates, and have a figure in it.
    let is_day = |it: &str| {
        it.contains(char::is_numeric)
            && (has_amount || is_date(it) || !it.contains(char::is_alphabetic))
    };
    let is_dated = [Role::Date, Role::Captured].into_iter().filter_map(cell).any(is_day);
    Some(if header.layout.is_some_and(|it| it.skips.iter().any(is_skipped) || it.is_banner(row)) {
        "left out, as neither spending nor income in this layout"
    } else if row.filled().any(|(column, cell)| is_state(column) && VOID.has(cell)) {
        "left out, as voided"
    } else if titles().any(|title| CARRIED_OVER.has(title.split(" as of ").next().unwrap_or(title)))
    {
        "left out, as a balance"
    } else if titles().chain(header.cells(row, Role::Tags)).any(is_transfer)
        || header.category(row).is_some_and(|it| is_own_transfer(header, it))
        || row.filled().any(|(_, cell)| OWN_TRANSFER.has(cell))
    {
        "left out, as a transfer between accounts"
    } else if !has_amount && !is_dated && header.has(Role::Date) {
        "left out, as it has neither a date nor an amount"
    } else if !is_dated
        && header.has(Role::Date)
        && titles().next().is_none()
        && cell(Role::Tags).is_none()
    {
        "left out, as a total"
    } else {
        return None;
    })
}

/// On a bank's statement, "transfer" only says how a salary or the rent was paid.
fn is_own_transfer(header: &Header, label: &str) -> bool {
    let is_statement = [Role::Spent, Role::Earned, Role::Balance].iter().all(|it| header.has(*it));
    TRANSFER.has(label) && !is_statement
}

/// YNAB writes "Transfer : Savings", and Monefy "To 'Cash'".
fn is_transfer(title: &str) -> bool {
    let title = fold(title);
    let words =
        Vec::from_iter(title.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()));
    ["transfer : ", "to '", "from '"].iter().any(|it| title.starts_with(it))
        || OWN_ACCOUNT.occur_in(&title)
        || CARD_PAYMENT.occur_in(&words.join(" "))
}

fn is_total(header: &Header, row: &Row) -> bool {
    let cell = |role| header.cell(row, role);
    let Some((_, first)) = row.filled().next() else { return false };
    let has_sum = Role::MONEY.into_iter().any(|role| cell(role).is_some());
    let is_bare = [Role::Date, Role::Kind, Role::Id]
        .into_iter()
        .all(|role| cell(role).is_none_or(|own| own == first));
    // 「1月小計」, "March total"
    let is_qualified = header.has(Role::Date)
        && [
            "合計",
            "合计",
            "總計",
            "総計",
            "小計",
            "小计",
            "總額",
            "総額",
            "總金額",
            " total",
            " subtotal",
        ]
        .iter()
        .any(|end| fold(first).ends_with(end));
    has_sum && is_bare && (TOTAL.has(first) || is_qualified)
}
