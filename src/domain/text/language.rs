//! The languages that the secretary speaks, and telling which one a message is in.

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::traditional::from_simplified;

/// Common in Chinese messages and not in Japanese ones, though Japanese has their characters.
const CHINESE_WORDS: [&str; 14] = [
    "我", "提醒", "今天", "明天", "昨天", "后天", "後天", "下午", "早上", "中午", "多少", "下週",
    "本週", "本月",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(ascii_case_insensitive)]
pub enum Language {
    #[strum(serialize = "zh-TW")]
    Chinese,
    #[strum(serialize = "ja")]
    Japanese,
    #[strum(serialize = "en")]
    English,
}

impl Language {
    /// The BCP 47 tag, which also names the folder in `languages/`.
    pub fn tag(self) -> &'static str {
        self.into()
    }

    /// The language of `text`. Where the text could be either ("uber 250", 「会議」), the language
    /// of the `last` message decides, and then that of the `region`.
    pub fn detect(text: &str, last: Option<Self>, region: Option<Self>) -> Self {
        let han: String = text.chars().filter(|c| is_han(*c)).collect();
        let (han_count, kana_count) =
            (han.chars().count(), text.chars().filter(|c| is_kana(*c)).count());
        let latin_words = text
            .split_whitespace()
            .filter(|word| {
                !word.contains("://") && word.starts_with(|c: char| c.is_ascii_alphabetic())
            })
            .filter(|word| word.is_ascii())
            .count();
        let cjk_count = han_count + kana_count;

        if latin_words >= 2 && latin_words > cjk_count {
            Self::English
        } else if cjk_count == 0 {
            let script = (latin_words > 0).then_some(Self::English);
            last.or(script).or(region).unwrap_or(Self::English)
        } else if !could_be_japanese(&han) && kana_count * 2 < han_count && !is_inflected(text) {
            Self::Chinese
        } else if kana_count > 0 {
            Self::Japanese
        } else if CHINESE_WORDS.iter().any(|word| text.contains(word)) {
            Self::Chinese
        } else if encoding_rs::BIG5.encode(&from_simplified(&han)).2 {
            // 発 and 済 are neither Traditional nor Simplified.
            Self::Japanese
        } else {
            let (_, _, lacks_traditional_form) = encoding_rs::BIG5.encode(&han);
            let script = if lacks_traditional_form { Self::Japanese } else { Self::Chinese };
            let mut hints = [last, region].into_iter().flatten();
            hints.find(|hint| *hint != Self::English).unwrap_or(script)
        }
    }
}

/// Chinese borrows の and the names of shops, but not several endings and particles.
fn is_inflected(text: &str) -> bool {
    let runs = text.split(|letter| !matches!(letter, 'ぁ'..='ゖ'));
    runs.filter(|run| !run.is_empty() && *run != "の").count() > 1
}

/// Whether every character is among the 2,965 everyday kanji of JIS X 0208's first level.
fn could_be_japanese(han: &str) -> bool {
    let (bytes, _, has_foreign) = encoding_rs::SHIFT_JIS.encode(han);
    !has_foreign && bytes.chunks(2).all(|pair| pair <= [0x98, 0x72].as_slice())
}

pub fn is_han(character: char) -> bool {
    matches!(character, '々' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

pub fn is_kana(character: char) -> bool {
    matches!(character, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー' | 'ｦ'..='ﾟ')
}

#[cfg(test)]
mod tests {
    use super::Language::{self, Chinese, English, Japanese};

    #[test]
    fn clear_text_decides_alone() {
        for (text, expected) in [
            ("提醒我繳電費", Chinese),
            ("明天三点开会", Chinese),
            ("幫我買一本村上春樹の新書", Chinese),
            ("今日の予定", Japanese),
            ("明日、齋藤さんに電話する", Japanese),
            ("pay the bill", English),
            ("call 小明 tomorrow at noon", English),
        ] {
            for last in [Chinese, Japanese, English] {
                assert_eq!(Language::detect(text, Some(last), None), expected, "{text}");
            }
        }
    }

    #[test]
    fn unclear_text_follows_the_last_message_then_the_region() {
        assert_eq!(Language::detect("uber 250", Some(Chinese), None), Chinese);
        assert_eq!(Language::detect("lunch 12", None, Some(Chinese)), English);
        assert_eq!(Language::detect("完了", Some(Japanese), Some(Chinese)), Japanese);
        assert_eq!(Language::detect("電話", Some(English), Some(Japanese)), Japanese);
        assert_eq!(Language::detect("会議", None, None), Japanese);
        assert_eq!(Language::detect("👍", None, Some(Chinese)), Chinese);
    }
}
