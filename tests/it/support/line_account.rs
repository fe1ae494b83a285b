//! The fake LINE's bot info, webhook address and rich menus.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};
use uuid::Uuid;

use super::{
    http::{Request, Response},
    line_api::error,
};

#[derive(Default)]
pub struct Account {
    pub webhook: Option<String>,
    /// Only the console can turn it on.
    pub uses_webhook: bool,
    /// Until then, LINE refuses the address.
    pub lacks_dns: bool,
    pub has_chat_on: bool,
    pub menus: BTreeMap<String, Value>,
    pub default_menu: Option<String>,
    with_image: HashSet<String>,
}

impl Account {
    pub fn serves(path: &str) -> bool {
        path == "/v2/bot/info" || path.contains("/channel/webhook/") || path.contains("/richmenu")
    }

    pub fn answer(&mut self, request: &Request) -> Result<Response, String> {
        let path: Vec<&str> = request.target.split('/').skip(3).collect();
        let body = request.json();
        let answer = match (request.method.as_str(), path.as_slice()) {
            ("GET", ["info"]) => json!({ "basicId": "@216ruabc", "displayName": "Secretary" }),
            ("GET", ["channel", "webhook", "endpoint"]) => match &self.webhook {
                Some(endpoint) => json!({ "endpoint": endpoint, "active": self.uses_webhook }),
                None => return Ok(error(404, "Webhook endpoint not found")),
            },
            ("PUT", ["channel", "webhook", "endpoint"]) => {
                let is_valid = |url: &&str| url.starts_with("https://") && url.len() <= 500;
                let endpoint = body["endpoint"].as_str().filter(is_valid).ok_or("endpoint")?;
                if self.lacks_dns {
                    return Ok(error(400, "Invalid webhook endpoint URL"));
                }
                self.webhook = Some(endpoint.to_owned());
                json!({})
            }
            ("POST", ["channel", "webhook", "test"]) if self.webhook.is_some() => {
                json!({ "success": true, "statusCode": 200, "reason": "OK", "detail": "200" })
            }
            ("GET", ["richmenu", "list"]) => {
                json!({ "richmenus": self.menus.values().collect::<Vec<_>>() })
            }
            ("POST", ["richmenu"]) if is_menu(&body) => {
                let id = format!("richmenu-{}", Uuid::new_v4().simple());
                self.menus.entry(id.clone()).or_insert(body)["richMenuId"] = json!(id);
                json!({ "richMenuId": id })
            }
            ("DELETE", ["richmenu", id]) => {
                self.menus.remove(*id).map(|_| json!({})).ok_or("richMenuId")?
            }
            ("POST", ["user", "all", "richmenu", id]) => {
                if !self.with_image.contains(*id) {
                    return Ok(error(400, "must upload richmenu image before applying it to user"));
                }
                self.default_menu = Some((*id).to_owned());
                json!({})
            }
            _ => return Err("the method, the path or the body".to_owned()),
        };
        Ok(Response::json(200, answer))
    }

    /// All that the data host takes: one image a menu, of the menu's own size.
    pub fn upload(&mut self, request: &Request) -> Response {
        let id = request.target.strip_prefix("/v2/bot/richmenu/");
        let id = id.and_then(|rest| rest.strip_suffix("/content"));
        let Some((id, menu)) = id.and_then(|id| self.menus.get_key_value(id)) else {
            return error(404, "Not found");
        };
        let image = &request.body;
        let side = |at: usize| u32::from_be_bytes(image[at..at + 4].try_into().unwrap());
        let fits = request.header("content-type") == Some("image/png")
            && image.starts_with(b"\x89PNG")
            && image.len() <= 1_000_000
            && menu["size"] == json!({ "width": side(16), "height": side(20) });
        match fits && self.with_image.insert(id.clone()) {
            true => Response::json(200, json!({})),
            false => error(400, "The image is invalid, or one has already been uploaded"),
        }
    }
}

fn is_menu(menu: &Value) -> bool {
    let number = |value: &Value| value.as_u64().unwrap_or(100_000);
    let fits = |text: &Value, limit: usize| {
        text.as_str().is_some_and(|text| (1..=limit).contains(&text.chars().count()))
    };
    let (width, height) = (number(&menu["size"]["width"]), number(&menu["size"]["height"]));
    let is_area = |area: &Value| {
        let (bounds, action) = (&area["bounds"], &area["action"]);
        number(&bounds["x"]) + number(&bounds["width"]) <= width
            && number(&bounds["y"]) + number(&bounds["height"]) <= height
            && action["type"] == "message"
            && fits(&action["label"], 20)
            && fits(&action["text"], 300)
    };
    (800..=2500).contains(&width)
        && height >= 250
        && width * 100 >= height * 145
        && menu["selected"].is_boolean()
        && fits(&menu["name"], 300)
        && fits(&menu["chatBarText"], 14)
        && menu["areas"].as_array().is_some_and(|all| all.len() <= 20 && all.iter().all(is_area))
}
