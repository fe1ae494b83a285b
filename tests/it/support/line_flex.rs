//! What a user sees of a message, Flex or not.

use serde_json::Value;

/// Of a card, the words that it stands for.
pub fn words(message: &Value) -> String {
    if components(message, "text").iter().any(|text| text.get("size").is_some()) {
        return message["altText"].as_str().unwrap().to_owned();
    }
    let texts = if message["type"] == "flex" { components(message, "text") } else { vec![message] };
    texts.iter().map(|it| it["text"].as_str().unwrap()).collect::<Vec<_>>().join("\n\n")
}

/// The label and data of each button that stays on the message.
pub fn buttons(message: &Value) -> Vec<(String, String)> {
    fn pressable(node: &Value) -> Vec<&Value> {
        match node {
            Value::Array(nodes) => nodes.iter().flat_map(pressable).collect(),
            _ if node.get("action").is_some() => vec![node],
            _ => node.get("contents").or(node.get("body")).map_or(vec![], pressable),
        }
    }
    pressable(message).into_iter().map(label_and_data).collect()
}

pub fn quick_replies(message: &Value) -> Vec<(String, String)> {
    let items = message["quickReply"]["items"].as_array().into_iter().flatten();
    items.filter(|item| item["action"].get("displayText").is_some()).map(label_and_data).collect()
}

fn label_and_data(button: &Value) -> (String, String) {
    let field = |name: &str| button["action"][name].as_str().map(str::to_owned);
    (field("label").unwrap(), field("data").or(field("text")).unwrap())
}

fn components<'a>(node: &'a Value, kind: &str) -> Vec<&'a Value> {
    match node {
        Value::Array(nodes) => nodes.iter().flat_map(|node| components(node, kind)).collect(),
        _ if node["type"] == kind => vec![node],
        _ => node.get("contents").or(node.get("body")).map_or(vec![], |it| components(it, kind)),
    }
}
