//! One block of content, put together from its deltas. Fields that we do not know are kept.

use serde_json::{Map, Value};

use crate::adapters::llm::{guards, model::Call, transport::Progress};

pub struct Block {
    pub index: Option<u64>,
    fields: Map<String, Value>,
    /// The pieces of `input`, which need not add up to JSON.
    partial_json: String,
}

impl Block {
    pub fn new(index: Option<u64>, start: &Value) -> Self {
        Self {
            index,
            fields: start.as_object().cloned().unwrap_or_default(),
            partial_json: String::new(),
        }
    }

    pub fn extend(&mut self, delta: &Value) -> Progress {
        let mut progress = Progress::KeepAlive;
        for name in ["text", "thinking", "signature", "partial_json"] {
            let Some(more) = delta.get(name).and_then(Value::as_str) else { continue };
            match self.fields.get_mut(name) {
                _ if name == "partial_json" => self.partial_json += more,
                Some(Value::String(text)) => *text += more,
                _ => drop(self.fields.insert(name.to_owned(), more.into())),
            }
            // A model whose thinking is hidden shows that it works by empty deltas of it.
            if !more.is_empty() || name == "thinking" {
                progress = Progress::Content;
            }
        }
        progress
    }

    pub fn is_call(&self) -> bool {
        self.field("type") == "tool_use"
    }

    pub fn text(&self) -> Option<&str> {
        (self.field("type") == "text").then(|| self.field("text"))
    }

    /// The block as it is sent back, and its call. The first differs from what came only where the
    /// server would refuse its own output.
    pub fn finish(mut self, earlier: &[Call]) -> (Option<Value>, Option<Call>) {
        if self.text().is_some_and(|text| text.trim().is_empty()) {
            return (None, None);
        }
        let arguments = match self.partial_json.trim() {
            "" => self.fields.get("input").map(Value::to_string),
            pieces => Some(pieces.to_owned()),
        };
        let arguments = arguments.or_else(|| self.is_call().then(String::new));
        if let Some(arguments) = &arguments {
            let input = guards::parse_arguments(arguments).unwrap_or_default();
            self.fields.insert("input".to_owned(), input.into());
        }
        let call = arguments.filter(|_| self.is_call()).map(|arguments| {
            let mut id = self.field("id").to_owned();
            if id.is_empty() || earlier.iter().any(|call| call.id == id) {
                id = format!("toolu_{}", uuid::Uuid::new_v4().simple());
                self.fields.insert("id".to_owned(), id.as_str().into());
            }
            Call { id, name: self.field("name").to_owned(), arguments }
        });
        (Some(self.fields.into()), call)
    }

    fn field(&self, name: &str) -> &str {
        self.fields.get(name).and_then(Value::as_str).unwrap_or_default()
    }
}
