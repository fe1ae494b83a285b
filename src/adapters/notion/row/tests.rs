//! Records written as rows and read back.

use chrono_tz::Asia::Taipei;
use serde_json::json;
use strum::VariantArray;

use super::*;
use crate::{
    adapters::notion::api::rich_text,
    domain::{
        formats::record_json::example,
        text::{language::Language, utf16_len},
    },
};

fn table() -> Table {
    let mut table = Table::read("source", &json!({}), &TableHints::default(), Language::Chinese);
    table.columns = Field::VARIANTS.iter().map(|field| (*field, format!("{field:?}"))).collect();
    table.forget_usual_kind();
    table
}

fn written(record: Value) -> Value {
    properties(&example(record), &table(), Taipei)
}

/// Reads properties back as Notion would return them.
fn read(mut properties: Value) -> Option<Record> {
    for (id, cell) in properties.as_object_mut().unwrap() {
        let value = cell.as_object_mut().unwrap().values_mut().next().unwrap();
        for item in value.as_array_mut().into_iter().flatten() {
            item["plain_text"] = item["text"]["content"].clone();
        }
        cell["id"] = id.as_str().into();
    }
    let page = json!({
        "object": "page", "id": "a".repeat(32), "created_time": "2027-01-01T00:00:00.000Z",
        "properties": properties,
    });
    let defaults = Defaults { zone: Taipei, currency: Currency::TWD, now: DateTime::UNIX_EPOCH };
    Row::new(&page, &table()).unwrap().to_record(defaults)
}

#[test]
fn every_record_comes_back_exactly() {
    for record in [
        json!({"type": "task", "content": "繳電費…", "status": "done", "repeat": "FREQ=MONTHLY",
            "due": "2027-02-01T15:00:07+08:00", "end": "2027-02-01T15:00:30+08:00",
            "captured_at": "2027-01-30T08:00:59+08:00"}),
        json!({"type": "event", "content": "a \r\n\nb", "due": "2027-02-01", "end": "2027-02-02"}),
        json!({"type": "event", "content": "x", "due": "2027-02-01", "end": "2027-02-03T10:00"}),
        json!({"type": "income", "content": "x", "amount": 9999999999999.99, "currency": "USD"}),
        json!({"type": "idea", "content": "x", "tags": ["a,b", "a b", ",", "長".repeat(300)]}),
        json!({"type": "note", "content": format!("a{}b", "🍎".repeat(49_999))}),
    ] {
        let record = example(record);
        assert_eq!(read(properties(&record, &table(), Taipei)), Some(record));
    }
}

#[test]
fn cells_keep_to_notions_limits() {
    let row = written(json!({
        "type": "event", "content": format!("a{}", "🍎".repeat(49_999)), "tags": ["a,b", "A，B"],
        "due": "2027-02-01", "end": "2027-02-04",
    }));
    let items = row["FullText"]["rich_text"].as_array().unwrap();
    assert!(items.len() <= 100);
    assert!(items.iter().all(|item| utf16_len(item["text"]["content"].as_str().unwrap()) <= 2_000));
    assert_eq!(row["Tags"]["multi_select"], json!([{"name": "a b"}]));
    assert_eq!(row["Date"]["date"], json!({"start": "2027-02-01", "end": "2027-02-03"}));
    assert_eq!(row["Kind"]["select"], json!({"name": "行程"}));
}

#[test]
fn the_largest_record_fits_one_request_with_its_text_whole() {
    let long: Vec<String> = (0..50).map(|number| format!("{number}{}", "長".repeat(998))).collect();
    let content = "祕".repeat(100_000);
    let row = written(json!({"type": "note", "content": content, "tags": long, "keywords": long}));
    assert!(row.to_string().len() < 499_000);
    assert_eq!(read(row).unwrap().content.as_str(), content);
}

#[test]
fn a_deleted_column_takes_nothing_from_the_record_but_a_cleared_cell_does() {
    let record = json!({"id": "k1", "type": "task", "content": "x", "status": "done", "tags": ["a"],
        "due": "2027-02-01", "repeat": "FREQ=DAILY", "amount": 5, "currency": "JPY"});
    for column in ["Status", "Date", "Repeat", "Tags", "Amount", "Currency"] {
        let mut row = written(record.clone());
        row.as_object_mut().unwrap().remove(column);
        assert_eq!(read(row), Some(example(record.clone())), "{column}");
    }
    let mut row = written(record);
    row["Date"]["date"] = Value::Null;
    assert_eq!(read(row).unwrap().due, None);
}

#[test]
fn an_edited_cell_wins_over_the_exact_value() {
    let mut row = written(json!({
        "id": "k1", "type": "task", "content": "old\nmore", "due": "2027-02-01T15:00:07",
        "tags": ["a,b"],
    }));
    row["Title"]["title"] = rich_text("new");
    row["Kind"]["select"] = json!({"name": "予定"});
    row["Status"]["select"] = json!({"name": "done"});
    row["Date"]["date"] = json!({"start": "2027-03-01", "end": "2027-03-03"});
    row["Tags"]["multi_select"] = json!([{"name": "c"}]);
    let expected = example(json!({
        "id": "k1", "type": "event", "content": "new\nmore", "status": "done",
        "due": "2027-03-01", "end": "2027-03-04", "tags": ["c"],
    }));
    assert_eq!(read(row), Some(expected));
}

#[test]
fn a_row_typed_by_hand_takes_its_evident_type() {
    let typed = |mut cells: Value| {
        cells["Title"] = json!({"title": rich_text("午餐")});
        read(cells).unwrap()
    };
    let note = typed(json!({"Repeat": {"rich_text": rich_text("now and then")}}));
    assert_eq!((note.kind, note.repeat), (RecordKind::Note, None));
    assert_eq!(note.captured_at.to_rfc3339(), "2027-01-01T00:00:00+00:00");
    assert_eq!(typed(json!({"Date": {"date": {"start": "2027-02-01"}}})).kind, RecordKind::Task);
    let expense = typed(json!({"Amount": {"number": 120}}));
    assert_eq!(expense.kind, RecordKind::Expense);
    assert_eq!(expense.money, Money::parse("120", Currency::TWD).ok());
    assert_eq!(expense.id, note.id);
    assert_eq!(read(json!({"Title": {"title": []}})), None);
}

#[test]
fn either_copy_of_a_first_line_can_be_edited() {
    for (cell, text, content) in [
        ("Title", "Buy milk", "Buy milk\n2L"),
        ("Title", "Groceries", "Groceries\n2L"),
        ("FullText", "Buy tea\n2L", "Buy tea\n2L"),
    ] {
        let mut row = written(json!({"type": "task", "content": "Buy milk today\n2L"}));
        *row[cell].as_object_mut().unwrap().values_mut().next().unwrap() = rich_text(text);
        assert_eq!(read(row).unwrap().content.as_str(), content);
    }
}

#[test]
fn an_amount_typed_too_finely_is_rounded() {
    let mut row =
        written(json!({"type": "expense", "content": "x", "amount": 1, "currency": "USD"}));
    row["Amount"]["number"] = json!(33.336);
    assert_eq!(read(row).unwrap().money.unwrap().minor_units, 3_334);
}
