//! Uploads to the fake Notion, and the blocks that they are attached in.

use serde_json::{Value, json};

use super::{
    http::Request,
    multipart,
    notion_rules::{Refusal, only_keys, refuse},
    notion_workspace::{Workspace, new_id},
};

pub const FILE_LIMIT: usize = 5 << 20;

impl Workspace {
    pub(super) fn open_upload(&mut self, body: &Value) -> Result<Value, Refusal> {
        only_keys(body, &["mode", "filename", "content_type"])?;
        let id = new_id();
        self.uploads.insert(id.clone(), (body["content_type"].as_str().unwrap().to_owned(), None));
        Ok(json!({"object": "file_upload", "id": id, "status": "pending"}))
    }

    pub(super) fn send_upload(&mut self, id: &str, request: &Request) -> Result<Value, Refusal> {
        let (media_type, bytes) = self.uploads.get_mut(id).ok_or(Refusal::NotFound)?;
        let file = multipart::field(request, "file").ok_or(Refusal::Invalid("no file".into()))?;
        refuse(!file.head.contains(media_type.as_str()), "another content type")?;
        refuse(file.bytes.len() > FILE_LIMIT, "over the workspace's limit")?;
        *bytes = Some(file.bytes);
        Ok(json!({"object": "file_upload", "id": id, "status": "uploaded"}))
    }

    pub(super) fn append_blocks(&mut self, page: &str, body: &Value) -> Result<Value, Refusal> {
        only_keys(body, &["children"])?;
        for block in body["children"].as_array().unwrap() {
            refuse(block["type"] != "paragraph" && self.file_in(block).is_none(), "not uploaded")?;
            self.added_blocks.push((page.to_owned(), block.clone()));
        }
        Ok(json!({"object": "list", "results": body["children"]}))
    }

    /// For each added block, its row's title and its file.
    pub fn attached(&self) -> Vec<(String, Option<Vec<u8>>)> {
        let rows = || self.databases.iter().flat_map(|database| &database.rows);
        let title = |page: &str| rows().find(|row| row.id == page).unwrap().title();
        self.added_blocks.iter().map(|(page, block)| (title(page), self.file_in(block))).collect()
    }

    fn file_in(&self, block: &Value) -> Option<Vec<u8>> {
        self.uploads.get(block[block["type"].as_str()?]["file_upload"]["id"].as_str()?)?.1.clone()
    }
}
