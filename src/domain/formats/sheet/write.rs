//! The cells of an export, which a spreadsheet shows as they are and an import reads back whole.

use crate::domain::formats::record_json::{RecordJson, scalar_text};

pub const HEADER: [&str; 24] = [
    "id",
    "type",
    "content",
    "status",
    "due",
    "end",
    "repeat",
    "remind",
    "snoozed_until",
    "amount",
    "currency",
    "tags",
    "keywords",
    "captured_at",
    "category",
    "refund_of",
    "person",
    "shares",
    "paid_by",
    "list",
    "skipped",
    "done_through",
    "done_at",
    "standing",
];
const FORMULA_STARTS: [char; 10] = ['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'];
const TAG_SEPARATORS: [char; 6] = [',', '，', '、', ';', '|', '\n'];

pub fn cells(json: RecordJson) -> [String; 24] {
    let text = |field: Option<String>| guarded(field.unwrap_or_default());
    [
        text(json.given_id()),
        json.kind,
        guarded(json.content),
        text(json.status),
        text(json.due),
        text(json.end),
        text(json.repeat),
        text(json.remind),
        text(json.snoozed_until),
        // A negative number is no formula, and must stay a number.
        json.amount.as_ref().and_then(scalar_text).unwrap_or_default(),
        text(json.currency),
        text(json.tags.map(joined)),
        text(json.keywords.map(joined)),
        text(json.captured_at),
        text(json.category),
        text(json.refund_of),
        text(json.person),
        text(json.shares.map(|shares| serde_json::json!(shares).to_string())),
        text(json.paid_by),
        text(json.list),
        text(json.skipped.map(joined)),
        text(json.done_through),
        text(json.done_at),
        text(json.standing.map(|it| it.to_string())),
    ]
}

/// Text that already looks guarded is guarded again, so that reading it back is exact.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS)
}

fn guarded(text: String) -> String {
    if needs_guard(&text) { format!("'{text}") } else { text }
}

pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

fn joined(tags: Vec<String>) -> String {
    let is_plain = |tag: &String| !tag.contains(TAG_SEPARATORS) && !tag.starts_with('[');
    if tags.iter().all(is_plain) { tags.join(", ") } else { serde_json::json!(tags).to_string() }
}

pub(super) fn split(cell: &str) -> Vec<String> {
    serde_json::from_str(cell).unwrap_or_else(|_| {
        let tags = cell.split(TAG_SEPARATORS).map(str::trim);
        tags.filter(|tag| !tag.is_empty()).map(str::to_owned).collect()
    })
}
