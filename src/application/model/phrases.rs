//! The short texts of `prompts/phrases.toml`, which are said to a model.

use std::{collections::HashMap, sync::LazyLock};

static PHRASES: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../prompts/phrases.toml"))
        .expect("phrases.toml is a table of strings")
});

/// Fills the template in one pass, so that braces in a value stay as they are.
pub fn phrase(key: &str, values: &[(&str, &str)]) -> String {
    let template = PHRASES.get(key).expect("the phrase is in phrases.toml");
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').expect("the placeholder is closed");
        let (_, value) =
            values.iter().find(|(given, _)| *given == name).expect("the value is given");
        text.extend([value, rest]);
    }
    text
}
