//! A call's arguments, checked against the tool's schema. Small models quote numbers and fill
//! unused fields with "null", which is forgiven; a misnamed field would lose its value, and is not.

use serde_json::{Map, Value};

use crate::{
    application::model::phrases::phrase,
    domain::{
        formats::record_json::scalar_text,
        ledger::money::{Currency, MoneyError},
        text::{LIST_SEPARATORS, one_line},
    },
    ports::tool::{Flow, ToolCall},
};

pub struct Arguments {
    values: Map<String, Value>,
    /// What is wrong with the call as a whole, in words for the model.
    pub fault: Option<String>,
    pub round: u32,
    pub calls_after: usize,
    pub has_words: bool,
}

impl Arguments {
    pub fn new(call: ToolCall, schema: &Value) -> Self {
        let is_required = |name: &str| required(schema).any(|required| required == name);
        let mut values = call.arguments;
        values.retain(|name, value| match value {
            Value::Null => false,
            Value::String(text) if !is_required(name) => {
                !["", "null", "none", "n/a"].contains(&text.trim().to_lowercase().as_str())
            }
            _ => true,
        });
        let fault = find_fault(&values, schema);
        Self {
            values,
            fault,
            round: call.round,
            calls_after: call.calls_after,
            has_words: call.has_words,
        }
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.values.get(name).and_then(scalar_text)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.text(name).is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    pub fn currency(&self) -> Result<Option<Currency>, MoneyError> {
        let named = self.text("currency").filter(|sign| !Currency::means_own_money(sign));
        named.as_deref().map(Currency::parse).transpose()
    }

    /// An action ends the turn unless the model has more to do.
    pub fn flow(&self) -> Flow {
        if self.flag("more") { Flow::Continue } else { Flow::End }
    }

    pub fn list(&self, name: &str) -> Option<Vec<String>> {
        Some(match self.values.get(name)? {
            Value::Array(items) => items.iter().filter_map(scalar_text).collect(),
            other => scalar_text(other)?.split(LIST_SEPARATORS).map(str::to_owned).collect(),
        })
    }
}

fn required(schema: &Value) -> impl Iterator<Item = &str> {
    schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn find_fault(values: &Map<String, Value>, schema: &Value) -> Option<String> {
    let properties = schema.get("properties")?.as_object()?;
    for (name, value) in values {
        let Some(property) = properties.get(name) else {
            let known = properties.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            return Some(phrase(
                "unknown_argument",
                &[("name", &one_line(name, 40)), ("known", &known)],
            ));
        };
        let expected = property.get("type")?.as_str()?;
        if !fits(value, expected) {
            return Some(phrase("wrong_type", &[("name", name), ("expected", expected)]));
        }
    }
    let missing = required(schema).find(|name| !values.contains_key(*name))?;
    Some(phrase("missing_argument", &[("name", missing)]))
}

fn fits(value: &Value, expected: &str) -> bool {
    let is_scalar = |value: &Value| !value.is_array() && !value.is_object();
    let text = scalar_text(value).unwrap_or_default().to_lowercase();
    match (expected, value) {
        ("array", Value::Array(items)) => items.iter().all(is_scalar),
        ("boolean", _) => text.parse::<bool>().is_ok(),
        ("integer", _) => text.parse::<u32>().is_ok(),
        _ => is_scalar(value),
    }
}
