//! Attaches an original file to its row's page, once. It is added as a block, which works on any
//! table without a new column.

use chrono::TimeDelta;
use reqwest::multipart::{Form, Part};
use serde_json::{Value, json};

use super::mirror::Mirror;
use crate::{
    adapters::{
        notion::api::{Listing, NotionError, NotionId, text_at},
        sql::DueFile,
    },
    domain::chat::{
        media::{FREE_NOTION_BYTES, File, Sense},
        wording::say,
    },
};

/// Notion's reads lag its writes, so a block of unknown outcome is not looked for sooner.
const FIRST_PAUSE: TimeDelta = TimeDelta::seconds(5);
/// For a refusal that the owner could mend. With the doubling pauses, that is about half an hour.
const TRIES_WHEN_DENIED: u32 = 8;

pub async fn file(mirror: &Mirror, due: &DueFile) -> Result<(), NotionError> {
    let Some(file) = mirror.ledger.file(due).await? else { return Ok(()) };
    let again_at = || Some(mirror.clock.now() + FIRST_PAUSE * (1 << due.attempts.min(7)));
    mirror.ledger.note_file(due, again_at()).await?;
    match add_block(mirror, due, &file).await {
        Ok(()) => Ok(mirror.ledger.note_file(due, None).await?),
        Err(
            error @ (NotionError::Forbidden
            | NotionError::OutOfBlocks
            | NotionError::Blocked(_)
            | NotionError::Refused(_)
            | NotionError::NotFound
            | NotionError::TooLarge),
        ) => {
            tracing::warn!("{error}. A file is kept in the local store, and is not in Notion");
            Ok(mirror
                .ledger
                .note_file(due, again_at().filter(|_| due.attempts < TRIES_WHEN_DENIED))
                .await?)
        }
        Err(error) => {
            mirror.ledger.note_file(due, again_at()).await?;
            Err(error)
        }
    }
}

/// Either block has the file's name in its text, by which an earlier attempt is found.
async fn add_block(mirror: &Mirror, due: &DueFile, file: &File) -> Result<(), NotionError> {
    let name = format!("mishu-{}.{}", due.original, file.format.extension());
    let children = format!("blocks/{}/children", due.page_id);
    if due.attempts > 0 && has_block(mirror, &children, &name).await? {
        return Ok(());
    }
    let text = |words: &str| json!([{"type": "text", "text": {"content": words}}]);
    let block = match send_file(mirror, &name, file).await? {
        Some(id) => {
            let kind = match file.format.sense() {
                Some(Sense::Picture) => "image",
                Some(Sense::Pdf) => "pdf",
                _ => "file",
            };
            let source =
                json!({"type": "file_upload", "file_upload": {"id": id}, "caption": text(&name)});
            json!({"type": kind, kind: source})
        }
        None => {
            let words = say!(mirror.locale("").await?.language, "media.not_in_notion", file = name);
            json!({"type": "paragraph", "paragraph": {"rich_text": text(&words)}})
        }
    };
    mirror.client.patch(&children, &json!({"children": [block]})).await.map(drop)
}

/// The upload's id. `None` if the workspace takes no file of this size or kind.
async fn send_file(
    mirror: &Mirror,
    name: &str,
    file: &File,
) -> Result<Option<String>, NotionError> {
    let size = file.bytes.len() as u64;
    let bot = mirror.client.get("users/me").await?;
    let limit = bot.pointer("/bot/workspace_limits/max_file_upload_size_in_bytes");
    if size > limit.and_then(Value::as_u64).unwrap_or(FREE_NOTION_BYTES as u64) {
        return Ok(None);
    }
    let upload = async {
        let media_type = file.format.media_type();
        let request = json!({"mode": "single_part", "filename": name, "content_type": media_type});
        let opened = mirror.client.post("file_uploads", &request).await?;
        let id = NotionId::of(&opened).ok_or(NotionError::lacks("an id"))?.to_string();
        let part = Part::bytes(file.bytes.to_vec()).file_name(name.to_owned()).mime_str(media_type);
        let part = part.map_err(|_| NotionError::Refused("an unknown kind of file".to_owned()))?;
        mirror
            .client
            .post_form(&format!("file_uploads/{id}/send"), Form::new().part("file", part))
            .await?;
        Ok(id)
    };
    match upload.await {
        Err(NotionError::Refused(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

async fn has_block(mirror: &Mirror, children: &str, name: &str) -> Result<bool, NotionError> {
    let names_it = |block: &Value| {
        let own = text_at(block, "/type").and_then(|kind| block.get(kind));
        own.is_some_and(|own| own.to_string().contains(name))
    };
    let mut path = children.to_owned();
    loop {
        let Listing { results, next_cursor, .. } = Listing::read(mirror.client.get(&path).await?)?;
        match (results.iter().any(names_it), next_cursor) {
            (false, Some(cursor)) => {
                let cursor: String =
                    url::form_urlencoded::byte_serialize(cursor.as_bytes()).collect();
                path = format!("{children}?start_cursor={cursor}");
            }
            (is_there, _) => return Ok(is_there),
        }
    }
}
