//! Looks at what the settings lead to in Notion, and changes nothing there.

use super::{
    NotionSettings,
    api::{Client, NotionError},
    schema::Layout,
    sync::Discovery,
};
use crate::domain::text::language::Language;

pub struct Survey {
    /// Which column holds each field, for a person to read.
    pub mapping: String,
    pub missing_columns: Vec<String>,
    /// A link leads to a page on which the database has yet to be created.
    pub has_bare_page: bool,
}

/// `earlier` is the layout that the store was last bound to.
pub async fn survey(
    http: reqwest::Client,
    settings: NotionSettings,
    language: Language,
    earlier: Option<String>,
) -> Result<Survey, NotionError> {
    let client = Client::new(http, settings.base_url, settings.token);
    let earlier: Option<Layout> = earlier.and_then(|text| serde_json::from_str(&text).ok());
    let targets = &settings.target;
    let discovery = Discovery { client: &client, language, targets, earlier: earlier.as_ref() };
    let mut layout = Layout { tables: Vec::new() };
    let (mut missing_columns, mut has_bare_page) = (Vec::new(), false);
    for target in targets.as_slice() {
        match discovery.look(target, &layout).await? {
            Some(found) => {
                let missing = found.table.missing_columns(&found.schema);
                missing_columns.extend(missing.keys().cloned());
                layout.add(found.table, target);
            }
            None => has_bare_page = true,
        }
    }
    Ok(Survey { mapping: layout.describe(), missing_columns, has_bare_page })
}
