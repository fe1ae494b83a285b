//! Puts tool calls together from their pieces. OpenAI numbers each call and gives it an id; other
//! servers leave out either, or give every call the same.

use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use crate::adapters::llm::{guards, model::Call};

#[derive(Default)]
pub struct Calls(Vec<Draft>);

#[derive(Default)]
struct Draft {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
    /// Such as `extra_content`, which holds Gemini's signature.
    other_fields: Map<String, Value>,
}

impl Calls {
    /// Adds a whole call.
    pub fn push(&mut self, call: &Value) {
        self.0.push(Draft::read(call));
    }

    /// Adds a piece of a call.
    pub fn merge(&mut self, piece: &Value) {
        let piece = Draft::read(piece);
        let by_index = |draft: &Draft| piece.index.is_none() || draft.index == piece.index;
        let by_id = |draft: &Draft| by_index(draft) && !piece.id.is_empty() && draft.id == piece.id;
        let found = self.0.iter().rposition(by_id).or_else(|| self.0.iter().rposition(by_index));
        match found.and_then(|at| self.0.get_mut(at)).filter(|draft| !draft.ends_before(&piece)) {
            Some(draft) => draft.extend(piece),
            None => self.0.push(piece),
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The calls as they are sent back, and as they are run. The first differ from what came only
    /// where the server would refuse its own output.
    pub fn finish(self) -> (Vec<Value>, Vec<Call>) {
        let (mut raw, mut calls) = (Vec::new(), Vec::<Call>::new());
        for Draft { mut id, name, arguments, mut other_fields, .. } in self.0 {
            if id.is_empty() || calls.iter().any(|call| call.id == id) {
                // Mistral's templates accept only nine letters or digits.
                id = uuid::Uuid::new_v4().simple().to_string().chars().take(9).collect();
            }
            // Local servers parse the arguments of earlier calls, and fail if they cannot.
            let echoed = match is_object(&arguments) {
                true => arguments.clone(),
                false => json!(guards::parse_arguments(&arguments).unwrap_or_default()).to_string(),
            };
            other_fields.insert("id".into(), id.as_str().into());
            other_fields.insert("type".into(), "function".into());
            other_fields.insert("function".into(), json!({"name": name, "arguments": echoed}));
            raw.push(other_fields.into());
            calls.push(Call { id, name, arguments });
        }
        (raw, calls)
    }
}

impl Draft {
    fn read(call: &Value) -> Self {
        let text = |path| match call.pointer(path) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        };
        let mut other_fields = call.as_object().cloned().unwrap_or_default();
        other_fields.retain(|name, value| {
            !value.is_null() && !["index", "id", "type", "function"].contains(&name.as_str())
        });
        Self {
            index: call.get("index").and_then(Value::as_u64),
            id: text("/id"),
            name: text("/function/name"),
            arguments: text("/function/arguments"),
            other_fields,
        }
    }

    /// Whether the piece opens another call. A name alone does not say so, because some servers
    /// repeat it in every piece.
    fn ends_before(&self, piece: &Self) -> bool {
        if piece.name.is_empty() || self.name.is_empty() {
            return false;
        }
        let other_id = !piece.id.is_empty() && !self.id.is_empty() && piece.id != self.id;
        let says_more = piece.name != self.name || !piece.arguments.trim().is_empty();
        let unlabelled = piece.index.is_none() && piece.id.is_empty();
        other_id || ((says_more || unlabelled) && is_object(&self.arguments))
    }

    fn extend(&mut self, piece: Self) {
        if self.id.is_empty() {
            self.id = piece.id;
        }
        if self.name != piece.name {
            self.name += &piece.name;
        }
        self.arguments += &piece.arguments;
        self.other_fields.extend(piece.other_fields);
    }
}

fn is_object(text: &str) -> bool {
    text.trim_end().ends_with('}') && serde_json::from_str::<IgnoredAny>(text).is_ok()
}
