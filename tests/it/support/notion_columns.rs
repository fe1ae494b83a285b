//! A data source's columns in the fake Notion.

use serde_json::{Value, json};

use super::{
    notion_rules::{Refusal, only_keys, option, refuse},
    notion_workspace::Database,
};

const LISTS: [&str; 6] = ["title", "rich_text", "multi_select", "people", "relation", "files"];
const SINGLES: [&str; 8] =
    ["select", "status", "date", "number", "checkbox", "url", "formula", "created_time"];
const STATUS_GROUPS: [&str; 3] = ["To-do", "In progress", "Complete"];

impl Database {
    /// Takes `properties` as a request to change the schema would hold them. Notion would also
    /// rename, retype and remove columns; here that fails the test, since mishu must never ask.
    pub fn add_columns(&mut self, columns: &Value) -> Result<(), Refusal> {
        for (name, schema) in columns.as_object().unwrap() {
            only_keys(schema, &[LISTS.as_slice(), &SINGLES, &["type"]].concat())?;
            let mut entries = schema.as_object().unwrap().iter();
            let (kind, written) = entries.find(|(key, _)| *key != "type").unwrap();
            only_keys(written, &["options", "format"])?;
            if let Ok(column) = self.column(name) {
                let is_about_options = column["type"] == *kind && written["options"].is_array();
                refuse(!is_about_options, "this would change an existing column")?;
                replace_options(&mut column[kind], written)?;
                continue;
            }
            let id = match kind.as_str() {
                "title" => kind.clone(),
                _ => format!("%3A{:x}", rand::random::<u32>()),
            };
            let config = new_config(kind, written)?;
            self.columns.push(json!({"id": id, "name": name, "type": kind, kind: config}));
        }
        Ok(())
    }

    /// By name or id.
    pub fn column(&mut self, key: &str) -> Result<&mut Value, Refusal> {
        let column =
            self.columns.iter_mut().find(|column| column["id"] == key || column["name"] == key);
        column.ok_or_else(|| Refusal::Conflicts(format!("{key} is not a property that exists")))
    }
}

/// A cell as it reads now: its options may have been renamed or removed since it was written.
pub fn shown(column: &Value, cell: Option<&Value>) -> Value {
    let kind = column["type"].as_str().unwrap();
    let options = &column[kind]["options"];
    let current = |held: &Value| {
        options.as_array().unwrap().iter().find(|option| option["id"] == held["id"]).cloned()
    };
    match (kind, cell) {
        ("select", _) => json!(cell.and_then(current)),
        ("status", _) => cell.and_then(current).unwrap_or_else(|| options[0].clone()),
        ("multi_select", Some(held)) => {
            held.as_array().unwrap().iter().filter_map(current).collect()
        }
        (_, Some(value)) => value.clone(),
        ("checkbox", None) => json!(false),
        (_, None) => json!(LISTS.contains(&kind).then(|| json!([]))),
    }
}

fn new_config(kind: &str, written: &Value) -> Result<Value, Refusal> {
    let mut config = match kind {
        "select" | "multi_select" => json!({"options": []}),
        "status" => {
            let group = |name| json!({"id": name, "name": name, "option_ids": []});
            json!({"options": [], "groups": STATUS_GROUPS.map(group)})
        }
        _ => return Ok(written.clone()),
    };
    let defaults = json!({"options": [{"name": "Not started"},
        {"name": "In progress", "group": "In progress"}, {"name": "Done", "group": "Complete"}]});
    let is_plain_status = kind == "status" && written.get("options").is_none();
    replace_options(&mut config, if is_plain_status { &defaults } else { written })?;
    Ok(config)
}

/// Options that the request omits are removed.
fn replace_options(config: &mut Value, written: &Value) -> Result<(), Refusal> {
    let mut kept = Vec::new();
    for written in written["options"].as_array().into_iter().flatten() {
        let option = option(config, written)?;
        refuse(kept.contains(&option), "an option is named twice")?;
        if let Some(groups) = config.get_mut("groups").and_then(Value::as_array_mut) {
            let holds = |ids: &Value| ids.as_array().unwrap().contains(&option["id"]);
            if !groups.iter().any(|group| holds(&group["option_ids"])) {
                let at = STATUS_GROUPS.iter().position(|name| written["group"] == *name);
                let ids = groups[at.unwrap_or(0)]["option_ids"].as_array_mut().unwrap();
                ids.push(option["id"].clone());
            }
        }
        kept.push(option);
    }
    config["options"] = kept.into();
    Ok(())
}
