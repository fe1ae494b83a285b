//! Cuts a server's schema down to what every engine takes. One that an engine refused would fail
//! the whole turn, and the server checks its own arguments anyway.

use serde_json::{Map, Value, json};

const MAX_DEPTH: u32 = 5;
const TYPES: [&str; 6] = ["string", "number", "integer", "boolean", "array", "object"];

pub fn portable(schema: &Map<String, Value>) -> Value {
    let mut root = Value::from(schema.clone());
    if let Some(fields) = root.as_object_mut() {
        fields.insert("type".to_owned(), "object".into());
    }
    cut(&root, &root, 0)
}

fn cut(own: &Value, root: &Value, depth: u32) -> Value {
    let schema = resolve(resolve(own, root), root);
    let named = schema
        .get("type")
        .map(|kinds| kinds.as_array().map_or(std::slice::from_ref(kinds), Vec::as_slice));
    let kind =
        named.into_iter().flatten().filter_map(Value::as_str).find(|kind| TYPES.contains(kind));
    let kind = kind.filter(|_| depth < MAX_DEPTH).unwrap_or("string");
    let mut kept = Map::from_iter([("type".to_owned(), kind.into())]);
    let description =
        own.get("description").or(schema.get("description")).filter(|text| text.is_string());
    kept.extend(description.map(|text| ("description".to_owned(), text.clone())));
    let strings = |key| {
        schema.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    };
    match kind {
        "array" => {
            kept.insert(
                "items".to_owned(),
                cut(schema.get("items").unwrap_or(&Value::Null), root, depth + 1),
            );
        }
        "object" => {
            let properties =
                schema.get("properties").and_then(Value::as_object).into_iter().flatten();
            let properties: Map<_, _> =
                properties.map(|(name, own)| (name.clone(), cut(own, root, depth + 1))).collect();
            kept.insert(
                "required".to_owned(),
                strings("required").filter(|name| properties.contains_key(*name)).collect(),
            );
            kept.insert("properties".to_owned(), properties.into());
        }
        "string" if strings("enum").next().is_some() => {
            kept.insert("enum".to_owned(), json!(strings("enum").collect::<Vec<_>>()));
        }
        _ => {}
    }
    kept.into()
}

/// Follows a reference, or takes the first choice of a union that is not null.
fn resolve<'a>(schema: &'a Value, root: &'a Value) -> &'a Value {
    let referred =
        schema.get("$ref").and_then(|path| root.pointer(path.as_str()?.strip_prefix('#')?));
    let union = ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema.get(key)?.as_array());
    let chosen = union
        .into_iter()
        .flatten()
        .find(|choice| choice.get("type").is_none_or(|kind| kind != "null"));
    referred.or(chosen).filter(|_| schema.get("type").is_none()).unwrap_or(schema)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_unions_and_patterns_are_taken_out() {
        let schema = json!({"$defs": {"Unit": {"type": "string", "enum": ["c"], "pattern": "c"}}, "required": ["unit", "gone"],
            "properties": {"unit": {"anyOf": [{"type": "null"}, {"$ref": "#/$defs/Unit"}]}, "days": {"type": ["null", "array"]}}});
        let expected = json!({"type": "object", "required": ["unit"],
            "properties": {"unit": {"type": "string", "enum": ["c"]}, "days": {"type": "array", "items": {"type": "string"}}}});
        assert_eq!(portable(schema.as_object().unwrap()), expected);
    }
}
