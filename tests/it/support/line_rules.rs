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
    match message["type"].as_str() {
        Some("text") => text(message, "text", 5000)?,
        Some("textV2") => check_mentions(message)?,
        Some("flex") => check_flex(message)?,
        _ => return Err("type".to_owned()),
    }
    let Some(quick_reply) = message.get("quickReply") else {
        return Ok(());
    };
    for item in list(&quick_reply["items"], 13, "quickReply.items")? {
        require(item["type"] == "action", "quickReply.items.type")?;
        check_action(&item["action"], 20)
            .map_err(|name| format!("quickReply.items.action.{name}"))?;
    }
    Ok(())
}

fn check_mentions(message: &Value) -> Checked {
    text(message, "text", 5000)?;
    let mut rest = message["text"].as_str().unwrap().to_owned();
    let substitution = message["substitution"].as_object().ok_or("substitution")?;
    for (key, mention) in substitution {
        require(is_user_id(&mention["mentionee"]["userId"]), "mentionee")?;
        rest = rest.replace(&format!("{{{key}}}"), "");
    }
    require(substitution.len() <= 20 && !rest.contains(['{', '}']), "substitution")
}

fn check_flex(message: &Value) -> Checked {
    only(message, &["type", "altText", "contents", "quickReply"])?;
    text(message, "altText", 1500)?;
    let bubble = &message["contents"];
    only(bubble, &["type", "body"])?;
    require(bubble["type"] == "bubble" && bubble.to_string().len() <= 30_000, "contents")?;
    require(bubble["body"]["type"] == "box", "contents.body")?;
    check_component(&bubble["body"])
}

fn check_component(component: &Value) -> Checked {
    let one_of = |name: &str, values: &[&str]| {
        require(component.get(name).is_none_or(|it| values.iter().any(|value| it == value)), name)
    };
    match component["type"].as_str() {
        Some("box") => {
            let sizes = ["width", "height", "flex", "cornerRadius", "justifyContent"];
            let others = ["type", "layout", "spacing", "contents", "backgroundColor", "action"];
            only(component, &[&sizes[..], &others].concat())?;
            component.get("action").map_or(Ok(()), check_flex_action)?;
            require(component["layout"].is_string(), "layout")?;
            one_of("layout", &["horizontal", "vertical"])?;
            one_of("spacing", &["none", "xs", "sm", "md", "lg", "xl", "xxl"])?;
            let contents = component["contents"].as_array().ok_or("contents")?;
            contents.iter().try_for_each(check_component)
        }
        Some("text") => {
            only(
                component,
                &["type", "text", "wrap", "size", "weight", "color", "align", "gravity"],
            )?;
            // Without it, all but the start of the first line is hidden.
            require(component["wrap"] == true, "wrap")?;
            text(component, "text", usize::MAX)
        }
        Some("button") => {
            only(component, &["type", "style", "height", "adjustMode", "action"])?;
            one_of("style", &["primary", "secondary", "link"])?;
            one_of("height", &["sm", "md"])?;
            one_of("adjustMode", &["shrink-to-fit"])?;
            check_flex_action(&component["action"])
        }
        _ => Err("type".to_owned()),
    }
}

fn check_flex_action(action: &Value) -> Checked {
    require(action["type"] != "camera", "action")?;
    check_action(action, 40)
}

/// Flex refuses a property that it does not know.
fn only(object: &Value, names: &[&str]) -> Checked {
    let fields = object.as_object().ok_or("contents")?;
    fields.keys().try_for_each(|name| require(names.contains(&name.as_str()), name))
}

fn check_action(action: &Value, label_units: usize) -> Checked {
    text(action, "label", label_units)?;
    if action.get("displayText").is_some() {
        text(action, "displayText", 300)?;
    }
    match action["type"].as_str() {
        Some("message") => text(action, "text", 300),
        Some("uri") => {
            require(action["uri"].as_str().is_some_and(|uri| uri.starts_with("https://")), "uri")?;
            text(action, "uri", 1000)
        }
        Some("camera") => Ok(()),
        Some("postback") if action.get("fillInText").is_some() => {
            require(action["inputOption"] == "openKeyboard", "inputOption")?;
            text(action, "fillInText", 300).and(text(action, "data", 300))
        }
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
