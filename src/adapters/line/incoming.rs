//! The body of a message event, for each kind of message.

use serde_json::Value;

use super::fields::{Malformed, id, string};
use crate::domain::{
    chat::{
        event::Body,
        group::Mention,
        media::{Media, PlaceInSet, SentAs},
    },
    text::{without_nul, without_spans},
};

pub fn message(event: &Value) -> Result<Body, Malformed> {
    let sent_as = match string(event, "/message/type")? {
        "text" => {
            return Ok(Body::Text {
                text: without_nul(&without_spans(
                    string(event, "/message/text")?,
                    &[own_mentions(event), emojis(event)].concat(),
                )),
                message_id: id(event, "/message/id").ok(),
                quoted_message_id: id(event, "/message/quotedMessageId").ok(),
            });
        }
        "sticker" => return Ok(Body::Sticker),
        "location" => return Ok(location(event).unwrap_or(Body::Unsupported)),
        "audio" => SentAs::Voice,
        "image" => SentAs::Photo,
        "video" => SentAs::Video,
        "file" => SentAs::File,
        _ => return Ok(Body::Unsupported),
    };
    let Ok(message_id) = id(event, "/message/id") else { return Ok(Body::Unsupported) };
    let number = |pointer| event.pointer(pointer).and_then(Value::as_u64);
    let small = |pointer| number(pointer)?.try_into().ok();
    // The address that such an event gives is a stranger's, and is never even kept.
    let is_external =
        string(event, "/message/contentProvider/type").is_ok_and(|kind| kind == "external");
    Ok(Body::Media(Media {
        handle: (!is_external).then(|| message_id.clone()),
        message_id,
        sent_as,
        name: string(event, "/message/fileName").ok().map(without_nul),
        size: number("/message/fileSize"),
        caption: String::new(),
        set: id(event, "/message/imageSet/id").ok().map(|id| PlaceInSet {
            id,
            index: small("/message/imageSet/index"),
            total: small("/message/imageSet/total"),
        }),
    }))
}

/// Where the text names the bot. `@All` does not.
pub fn own_mentions(event: &Value) -> Vec<(u64, u64)> {
    let mentions = event.pointer("/message/mention/mentionees").and_then(Value::as_array);
    let own =
        mentions.into_iter().flatten().filter(|it| it.get("isSelf") == Some(&Value::Bool(true)));
    own.filter_map(span).collect()
}

/// The people whom the text names, as far as LINE says who they are.
pub fn other_mentions(event: &Value) -> Vec<Mention> {
    let units = Vec::from_iter(string(event, "/message/text").unwrap_or_default().encode_utf16());
    let person = |mention: &Value| {
        let (start, length) =
            span(mention).filter(|_| mention.get("isSelf") != Some(&true.into()))?;
        let typed = units.get(start.try_into().ok()?..)?.get(..length.try_into().ok()?)?;
        let name = without_nul(String::from_utf16_lossy(typed).strip_prefix('@')?);
        Some(Mention { id: id(mention, "/userId").ok()?, name }).filter(|it| !it.name.is_empty())
    };
    let mentions = event.pointer("/message/mention/mentionees").and_then(Value::as_array);
    mentions.into_iter().flatten().filter_map(person).collect()
}

/// Where the text has LINE's own emoji, which it spells as a name such as `(love)`.
fn emojis(event: &Value) -> Vec<(u64, u64)> {
    let emojis = event.pointer("/message/emojis").and_then(Value::as_array);
    emojis.into_iter().flatten().filter_map(span).collect()
}

fn span(mark: &Value) -> Option<(u64, u64)> {
    mark.get("index")?.as_u64().zip(mark.get("length")?.as_u64())
}

fn location(event: &Value) -> Option<Body> {
    let names = ["/message/title", "/message/address"].map(|pointer| string(event, pointer).ok());
    let [latitude, longitude] =
        ["/message/latitude", "/message/longitude"].map(|it| event.pointer(it)?.as_f64());
    Some(Body::location(names, latitude.zip(longitude)?, id(event, "/message/id").ok()))
}
