//! The limits that LINE puts on a request, most of which its OpenAPI file does not state.

use serde_json::Value;

/// The error is the property at fault, as LINE names it in `details`.
type Checked = Result<(), String>;

pub fn check_messages(messages: &Value) -> Checked {
    for (index, message) in list(messages, 5, "messages")?.iter().enumerate() {
        check_message(message).map_err(|property| format!("messages[{index}].{property}"))?;
    }
    Ok(())
}

pub fn check_loading(body: &Value) -> Checked {
    require(is_user_id(&body["chatId"]), "chatId")?;
    let seconds = body.get("loadingSeconds").map_or(Some(20), Value::as_u64);
    require(seconds.is_some_and(|n| (5..=60).contains(&n) && n.is_multiple_of(5)), "loadingSeconds")
}

pub fn is_user_id(id: &Value) -> bool {
    let digits = id.as_str().and_then(|id| id.strip_prefix('U')).unwrap_or_default();
    digits.len() == 32 && digits.chars().all(|digit| matches!(digit, '0'..='9' | 'a'..='f'))
}

fn check_message(message: &Value) -> Checked {
    require(message["type"] == "text", "type")?;
    text(message, "text", 5000)?;
    let Some(quick_reply) = message.get("quickReply") else {
        return Ok(());
    };
    for item in list(&quick_reply["items"], 13, "quickReply.items")? {
        require(item["type"] == "action", "quickReply.items.type")?;
        check_action(&item["action"]).map_err(|name| format!("quickReply.items.action.{name}"))?;
    }
    Ok(())
}

fn check_action(action: &Value) -> Checked {
    text(action, "label", 20)?;
    if action.get("displayText").is_some() {
        text(action, "displayText", 300)?;
    }
    match action["type"].as_str() {
        Some("message") => text(action, "text", 300),
        Some("postback") => text(action, "data", 300),
        Some("datetimepicker") => {
            require(action["mode"] == "datetime", "mode")?;
            let initial = action["initial"].as_str().unwrap_or_default().to_uppercase();
            require(
                chrono::NaiveDateTime::parse_from_str(&initial, "%Y-%m-%dT%H:%M").is_ok(),
                "initial",
            )?;
            text(action, "data", 300)
        }
        _ => Err("type".to_owned()),
    }
}

fn text(object: &Value, name: &str, max_units: usize) -> Checked {
    let text = object[name].as_str().unwrap_or_default();
    require(!text.trim().is_empty() && text.encode_utf16().count() <= max_units, name)
}

fn list<'a>(list: &'a Value, max: usize, name: &str) -> Result<&'a Vec<Value>, String> {
    list.as_array().filter(|items| (1..=max).contains(&items.len())).ok_or(name.to_owned())
}

fn require(holds: bool, name: &str) -> Checked {
    if holds { Ok(()) } else { Err(name.to_owned()) }
}
