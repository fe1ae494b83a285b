//! What a person does and sees in Notion. A row is named by its title or id, and cells are plain
//! values by column name: `{"Name": "tea", "Amount": 4, "Tags": ["home"], "Done": true}`.

use serde_json::{Value, json};

use super::{
    notion_rules::plain,
    notion_workspace::{Database, Row, Workspace},
};

impl Workspace {
    pub fn edit(&mut self, row: &str, cells: &Value) {
        let (database, at) = self.find(row);
        let properties = database.typed(cells);
        let cells = database.cells(&properties).unwrap();
        database.rows[at].touch().cells.extend(cells);
    }

    pub fn trash(&mut self, row: &str) {
        self.row(row).touch().in_trash = true;
    }

    pub fn restore(&mut self, row: &str) {
        self.row(row).touch().in_trash = false;
    }

    pub fn write_body(&mut self, row: &str, text: &str) {
        text.clone_into(&mut self.row(row).touch().body);
    }

    /// Copies every cell, mishu's id among them, and returns the copy's id.
    pub fn duplicate(&mut self, row: &str) -> String {
        let (database, at) = self.find(row);
        let mut copy = Row::new(database.rows[at].cells.clone());
        copy.body.clone_from(&database.rows[at].body);
        let id = copy.id.clone();
        database.rows.push(copy);
        id
    }

    /// Gives a database one more data source, which is listed before those it has.
    pub fn add_source(&mut self, database: usize, title: &str, columns: &Value) {
        let (id, page) = (&self.databases[database].id, &self.databases[database].parent);
        let (id, page) = (id.clone(), page.clone());
        self.add_database(&page, title, columns).unwrap().id = id;
        self.databases[database..].rotate_right(1);
    }

    /// The row's cells as plain values.
    pub fn read(&mut self, row: &str) -> Value {
        let (database, at) = self.find(row);
        database.plain_cells(&database.rows[at])
    }

    pub fn row(&mut self, row: &str) -> &mut Row {
        let (database, at) = self.find(row);
        &mut database.rows[at]
    }

    fn find(&mut self, name: &str) -> (&mut Database, usize) {
        let found = self.databases.iter_mut().find_map(|database| {
            let at = database.rows.iter().position(|row| row.id == name || row.title() == name)?;
            Some((database, at))
        });
        found.unwrap_or_else(|| panic!("no row is named {name}"))
    }
}

impl Database {
    pub fn add(&mut self, cells: &Value) -> &mut Row {
        let properties = self.typed(cells);
        self.add_row(&properties).unwrap()
    }

    pub fn rename_column(&mut self, old: &str, new: &str) {
        self.column(old).unwrap()["name"] = new.into();
    }

    pub fn plain_cells(&self, row: &Row) -> Value {
        let cell = |column: &Value| {
            let value = row.cell(column);
            let value = match column["type"].as_str().unwrap() {
                "title" | "rich_text" => plain(&value).into(),
                "select" | "status" => value["name"].clone(),
                "multi_select" => {
                    value.as_array().unwrap().iter().map(|tag| tag["name"].clone()).collect()
                }
                "date" if value["end"].is_null() => value["start"].clone(),
                _ => value,
            };
            (column["name"].as_str().unwrap().to_owned(), value)
        };
        self.columns.iter().map(cell).collect()
    }

    fn typed(&mut self, cells: &Value) -> Value {
        let cell = |(name, value): (&String, &Value)| {
            let kind = self.column(name).unwrap()["type"].as_str().unwrap().to_owned();
            let value = match kind.as_str() {
                "title" | "rich_text" => json!([{"text": {"content": value}}]),
                "select" | "status" if value.is_string() => json!({"name": value}),
                "multi_select" => {
                    value.as_array().unwrap().iter().map(|tag| json!({"name": tag})).collect()
                }
                "date" if value.is_string() => json!({"start": value}),
                _ => value.clone(),
            };
            (name.clone(), json!({kind: value}))
        };
        cells.as_object().unwrap().iter().map(cell).collect()
    }
}
