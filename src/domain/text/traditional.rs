//! Turns Simplified Chinese, which speech models often write, into the characters of Taiwan.

use std::collections::HashMap;

use hanconv::RawDictionary::{STCharacters, STPhrases, TWVariants};

use crate::domain::text::language::{is_han, is_kana};

const LONGEST_PHRASE: usize = 12;

/// Japanese, and text that is Traditional already, are left alone: converting would spoil them.
pub fn from_simplified(text: &str) -> String {
    let han: String = text.chars().filter(|c| is_han(*c)).collect();
    let (_, _, is_outside_big5) = encoding_rs::BIG5.encode(&han);
    if text.contains(is_kana) || !(is_outside_big5 || han.contains('后')) {
        return text.to_owned();
    }
    let traditional = replace(text, &[STPhrases.text(), STCharacters.text()]);
    // People write 台北, whatever the standard says.
    replace(&traditional, &[TWVariants.text()]).replace('臺', "台")
}

/// Longest match first. Only the entries that occur are looked at, since OpenCC's whole
/// dictionary as a tree would stay in memory and outweigh the rest of the server.
fn replace(text: &str, tables: &[&'static str]) -> String {
    let entries =
        tables.iter().flat_map(|table| table.lines()).filter_map(|line| line.split_once('\t'));
    let forms: HashMap<&str, &str> = entries
        .filter(|(from, _)| text.contains(from))
        .filter_map(|(from, to)| Some((from, to.split(' ').next()?)))
        .collect();
    let (mut converted, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let ends = rest.char_indices().take(LONGEST_PHRASE).map(|(at, c)| at + c.len_utf8());
        let longest = ends.filter_map(|end| Some((end, *forms.get(rest.get(..end)?)?))).last();
        let end = longest.map_or(first.len_utf8(), |(end, _)| end);
        converted.push_str(longest.map(|(_, form)| form).or(rest.get(..end)).unwrap_or_default());
        rest = rest.get(end..).unwrap_or_default();
    }
    converted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_simplified_text_is_converted() {
        assert_eq!(from_simplified("后天去台北剪头发，吃面 120"), "後天去台北剪頭髮，吃麵 120");
        for text in ["訊號干擾了三公里", "会議は来週", "lunch 12"] {
            assert_eq!(from_simplified(text), text);
        }
    }
}
