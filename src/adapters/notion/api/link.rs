//! Finds the id in whatever was pasted. The link itself is never fetched.

use std::fmt;

use uuid::Uuid;

/// The id of a page, a database or a data source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct NotionId(Uuid);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "this is not a Notion link or id. Open the page in Notion and choose ••• → Copy link; the \
     link ends in 32 letters and digits"
)]
pub struct NotALink;

/// What a pasted link points at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Link {
    pub id: NotionId,
    /// Tells which of a database's data sources was on the screen.
    pub view: Option<NotionId>,
}

impl Link {
    pub fn parse(link: &str) -> Result<Self, NotALink> {
        let view = link.split(['?', '&', '#']).find_map(|pair| pair.strip_prefix("v="));
        Ok(Self { id: NotionId::parse(link)?, view: view.and_then(|id| NotionId::parse(id).ok()) })
    }
}

impl NotionId {
    /// Takes the id that ends the link's path. Those in its query name a view or an open row.
    pub fn parse(link: &str) -> Result<Self, NotALink> {
        // A Markdown link's label may hold anything.
        let link = link.rsplit("](").next().unwrap_or_default();
        let path = link.split(['?', '#']).next().unwrap_or_default();
        let path = path.trim_end_matches(|c: char| !c.is_alphanumeric());
        let ending = |length| path.get(path.len().checked_sub(length)?..);
        let mut spellings = [36, 32].into_iter().filter_map(ending);
        spellings.find_map(|id| Uuid::try_parse(id).ok()).map(Self).ok_or(NotALink)
    }

    /// The `id` of an object that Notion sent.
    pub fn of(object: &serde_json::Value) -> Option<Self> {
        Self::parse(object.get("id")?.as_str()?).ok()
    }
}

impl fmt::Display for NotionId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DASHED: &str = "1a2b3c4d-5e6f-8a7b-9c8d-0e1f2a3b4c5d";

    #[test]
    fn every_spelling_gives_the_same_id() {
        let (id, other) = (DASHED.replace('-', ""), "f".repeat(32));
        for link in [
            id.to_uppercase(),
            format!(" {DASHED}\n"),
            format!("https://www.notion.so/Cafe-{id}"),
            format!("www.notion.so/my_space/{id}?v={other}&p={other}"),
            format!("https://app.notion.com/p/space/我的祕書{id}#{other}"),
            format!("notion://app.notion.com/%E7%A5%95-{DASHED}/"),
            format!("[Which? #1](https://notion.com/a_b-{id})"),
            format!("「https://app.notion.so/{id}」\u{200b}"),
            format!("collection://{DASHED}"),
            format!("<https://me.notion.site/{id}>"),
        ] {
            assert_eq!(NotionId::parse(&link).unwrap().to_string(), DASHED, "{link}");
        }
    }

    #[test]
    fn a_link_without_an_id_is_refused() {
        let view_only = format!("https://www.notion.so/?v={}", "f".repeat(32));
        for link in ["", "https://me.notion.site/notes", "1a2b3c", &"祕".repeat(20), &view_only] {
            assert_eq!(NotionId::parse(link), Err(NotALink), "{link}");
        }
    }
}
