//! Lenient reading of a provider's JSON, in which any field may be missing or of another type.

use serde_json::Value;

pub trait Lenient {
    /// Null if there is no such field.
    fn field(&self, name: &str) -> &Value;
    /// Empty unless this is a string.
    fn text(&self) -> &str;
    /// Empty unless this is an array.
    fn items(&self) -> &[Value];
}

impl Lenient for Value {
    fn field(&self, name: &str) -> &Value {
        self.get(name).unwrap_or(&Value::Null)
    }

    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map(Vec::as_slice).unwrap_or_default()
    }
}
