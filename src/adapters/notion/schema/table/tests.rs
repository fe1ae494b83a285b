//! Tables that people really have, and what is made of them.

use serde_json::json;

use super::*;
use crate::adapters::notion::schema::Layout;

/// Each column is `name:type`, and then its options or number format. Its id is its name.
fn schema(title: &str, columns: &str) -> Value {
    let column = |column: &str| {
        let mut parts = column.split(':');
        let (name, kind) = (parts.next().unwrap(), parts.next().unwrap());
        let details: Vec<&str> = parts.collect();
        let options: Value = details.iter().map(|name| json!({"id": name, "name": name})).collect();
        let config = json!({"options": options, "format": details.first()});
        (name.to_owned(), json!({"id": format!("#{name}"), "type": kind, kind: config}))
    };
    let properties: Value = columns.split(", ").map(column).collect();
    json!({"title": [{"plain_text": title}], "properties": properties})
}

fn read(schema: &Value) -> Table {
    Table::read("source", schema, &TableHints::default(), Language::English)
}

fn mapped(table: &Table) -> String {
    let fields = table.columns.keys().filter(|field| **field != Field::Title);
    let pairs = fields.map(|field| format!("{}={}", field.setting(), table.column_name(*field)));
    pairs.collect::<Vec<_>>().join(" ")
}

/// The schema once the columns that the table lacks have been added.
fn completed(table: &Table, schema: &Value) -> Value {
    let mut schema = schema.clone();
    for (name, mut column) in table.missing_columns(&schema) {
        assert!(schema["properties"].get(&name).is_none(), "{name} would be retyped");
        column["type"] = column.as_object().unwrap().keys().next().unwrap().as_str().into();
        column["id"] = format!("new {name}").into();
        schema["properties"][name] = column;
    }
    schema
}

#[test]
fn real_layouts_are_mapped_and_mapped_alike_once_completed() {
    use RecordKind::{Event, Expense, Note, Task};
    for (columns, expected, kind) in [
        (
            "Task name:title, Status:status:Not started:Done, Due:date, Priority:select:Low, Summary:rich_text",
            "status=Status date=Due",
            Task,
        ),
        ("Name:title, Date:date, Status:checkbox", "status=Status date=Date", Task),
        ("Task:title, Due Date:date", "date=Due Date", Task),
        (
            "摘要:title, 稅額:number, 金額:number, 收支類型:select:收入:支出, 分類:select:餐飲, 記錄時間:date, 日期:date, 備註:rich_text",
            "type=收支類型 date=日期 amount=金額 category=分類 captured=記錄時間",
            Expense,
        ),
        ("Name:title, Tags:multi_select, Content:rich_text", "tags=Tags full_text=Content", Note),
        (
            "内容・店名:title, 金額:number, 日付:date, ジャンル:select",
            "date=日付 amount=金額 category=ジャンル",
            Expense,
        ),
        ("メモ:title, 日付:date", "date=日付", Note),
        (
            "メモ:title, 日付:date, 期限:date, 完了:checkbox",
            "status=完了 date=期限 captured=日付",
            Note,
        ),
        (
            "タスク名:title, ステータス:select:未着手:完了, 日程:date",
            "status=ステータス date=日程",
            Task,
        ),
        ("名前:title, 日付:date", "date=日付", Event),
        (
            "名称:title, ✅ 已完成:checkbox, 截止日期:date, 创建时间:date, 完成日期:date",
            "status=✅ 已完成 date=截止日期 captured=创建时间",
            Task,
        ),
        (
            "Task:title, Type:select:Bug:Feature:Task, Status:select:Paid:Unpaid, Pinned:checkbox, Tax amount:number, Points:number, Completed on:date, Repeat:rich_text, Notes:rich_text",
            "",
            Task,
        ),
    ] {
        let schema = schema("", columns);
        let table = read(&schema);
        assert_eq!((mapped(&table).as_str(), table.usual_kind()), (expected, Some(kind)));
        let schema = completed(&table, &schema);
        let (kept, afresh) = (table.reread(&schema), read(&schema));
        assert!(kept.is_complete(), "{columns}");
        assert_eq!(afresh.columns, kept.columns, "{columns}");
        assert_eq!(kept.usual_kind(), Some(kind));
    }
}

#[test]
fn a_status_goes_by_its_groups_and_without_them_by_its_names() {
    let mut schema = schema("", "Name:title, Phase:status:Archived:Doing:Shipped:Someday");
    let column = &mut schema["properties"]["Phase"];
    column["id"] = "notion%3A%2F%2Ftasks%2Fstatus_property".into();
    column["status"]["groups"] = json!([
        {"option_ids": ["Someday"]}, {"option_ids": ["Doing"]}, {"option_ids": ["Archived", "Shipped"]},
    ]);
    let written =
        |table: &Table| ["open", "done"].map(|word| table.option_for(Field::Status, word));
    assert_eq!(written(&read(&schema)), ["Someday", "Shipped"]);

    let mut schema = self::schema("", "Name:title, Status:status:In progress:Done:Not started");
    schema["properties"]["Status"]["status"]["groups"] = json!([
        {"option_ids": ["In progress", "Done", "Not started"]}, {}, {"name": "Complete"},
    ]);
    assert_eq!(written(&read(&schema)), ["Not started", "Done"]);
    assert_eq!(mapped(&read(&self::schema("", "Name:title, Status:status:Hot:Cold"))), "");
}

#[test]
fn an_amount_column_may_imply_its_currency() {
    for (column, home, expected) in [
        ("金額:number:yen", Currency::TWD, Currency::JPY),
        ("金額（円）:number", Currency::TWD, Currency::JPY),
        ("Paid:number:new_taiwan_dollar", Currency::JPY, Currency::TWD),
        ("Cost:number:dollar", Currency::TWD, Currency::TWD),
        ("Cost:number:dollar", Currency::JPY, Currency::USD),
    ] {
        assert_eq!(read(&schema("", &format!("Name:title, {column}"))).currency(home), expected);
    }
}

#[test]
fn a_renamed_column_is_kept_and_a_deleted_one_is_not_replaced_by_a_look_alike() {
    let mut schema = schema("", "Name:title, Due:date, Start date:date, Done:checkbox");
    let table = read(&schema);
    let columns = schema["properties"].as_object_mut().unwrap();
    let done = columns.remove("Done").unwrap();
    columns.insert("Whatever".into(), done);
    columns.remove("Due");
    assert_eq!(mapped(&table.reread(&schema)), "status=Whatever");
}

#[test]
fn the_settings_win_and_their_mistakes_are_named() {
    let schema = schema("Jobs", "Name:title, Due:date, Visit:date");
    let apply_column_names = |name: &str| {
        read(&schema).apply_column_names(&ColumnNames::from([(Field::Date, name.into())]), &schema)
    };
    assert!(apply_column_names("visit").unwrap().describe().contains("\n  date → Visit (date)"));
    let error = apply_column_names("Vist").unwrap_err().to_string();
    assert!(error.contains("no such column. These would do: \"Due\", \"Visit\""), "{error}");
    assert!(apply_column_names("Name").unwrap_err().to_string().contains("it is a title column"));
}

#[test]
fn a_table_stored_by_an_earlier_version_takes_every_kind() {
    let stored = json!({"data_source": "s", "columns": {"title": "title"}, "language": "ja", "tag_options": []});
    let layout: Layout = serde_json::from_value(stored).unwrap();
    let table = layout.for_kind(RecordKind::Idea).unwrap();
    assert_eq!(table.option_for(Field::Status, "done"), "完了");
    assert_eq!(serde_json::from_value::<Layout>(json!(layout)).unwrap(), layout);
}
