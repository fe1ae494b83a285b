//! The secret in a calendar link, and the words that ask for one.

use std::sync::LazyLock;

use regex::Regex;
use sha2::{Digest, Sha256};

use crate::domain::{
    record::{ID_ALPHABET, base32},
    text::{fixed_pattern as pattern, fold},
};

const TOKEN_LENGTH: usize = 32;

/// 160 random bits. It has no `Debug` or `Display`, so that it cannot slip into a log.
pub struct FeedToken(String);

impl FeedToken {
    pub fn random() -> Self {
        Self(base32(&rand::random::<[u8; TOKEN_LENGTH]>()))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_token =
            text.len() == TOKEN_LENGTH && text.bytes().all(|byte| ID_ALPHABET.contains(&byte));
        is_token.then(|| Self(text.to_owned()))
    }

    /// Compares digests, so that the time taken tells nothing about the secret.
    pub fn matches(&self, other: &Self) -> bool {
        Sha256::digest(&self.0) == Sha256::digest(&other.0)
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    pub fn path(&self) -> String {
        format!("/calendar/{}.ics", self.0)
    }
}

/// The text with the secret taken out of any calendar link in it.
pub fn without_tokens(text: &str) -> String {
    static LINK: LazyLock<Regex> = LazyLock::new(|| pattern("/calendar/[0-9a-z]{32}"));
    LINK.replace_all(text, "/calendar/…").into_owned()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FeedRequest {
    /// Turns the feed on if it is off.
    Show,
    Renew,
    Revoke,
}

/// Matched against a whole message without its spaces and punctuation.
static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^(?:請|请|please)?(?:幫我|帮我)?(?<before>.{0,8}?)(?:我的|the|my|a)?\
         (?:(?:行事曆|行事历|日曆|日历)的?(?:訂閱|订阅)?(?:連結|鏈接|链接|網址|网址)\
         |カレンダーの?(?:購読)?(?:リンク|url)|calendar(?:subscription)?(?:link|url|feed))\
         [をは]?(?<after>.{0,8}?)(?:して|する)?(?:ください|please)?$",
    )
});
const SHOW: &str =
    "給我 给我 顯示 訂閱 教えて 見せて 送って 表示 show showme get giveme sendme whatis whats";
const RENEW: &str = "重設 重设 重置 更換 更新 換 換新 重新產生 リセット 再発行 変更 reset renew replace change new anew";
const REVOKE: &str = "停用 停止 關閉 关闭 關掉 取消 撤銷 刪除 無効に 無効化 解除 削除 止めて stop revoke disable turnoff off delete";

impl FeedRequest {
    /// Only a message that is nothing else counts: "send Ann the calendar link" is a task.
    pub fn from_text(text: &str) -> Option<Self> {
        let bare: String = fold(text).chars().filter(|c| c.is_alphanumeric()).collect();
        let found = REQUEST.captures(&bare)?;
        let verb = format!("{}{}", found.name("before")?.as_str(), found.name("after")?.as_str());
        let is_among = |verbs: &str| verbs.split(' ').any(|known| known == verb);
        match () {
            () if verb.is_empty() || is_among(SHOW) => Some(Self::Show),
            () if is_among(RENEW) => Some(Self::Renew),
            () => is_among(REVOKE).then_some(Self::Revoke),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{FeedRequest::*, *};

    #[test]
    fn only_a_whole_message_asks_for_the_link() {
        for (texts, expected) in [
            (
                "行事曆連結|給我行事曆連結|カレンダーのリンクを教えて|What's my calendar link?",
                Some(Show),
            ),
            (
                "重設行事曆連結|カレンダーのリンクをリセットして|Reset the calendar link",
                Some(Renew),
            ),
            ("停用行事曆連結|カレンダーのリンクを停止|stop calendar link, please", Some(Revoke)),
            (
                "send Ann the calendar link|不要停用行事曆連結|カレンダーのリンクを停止しないで|行事曆",
                None,
            ),
        ] {
            for text in texts.split('|') {
                assert_eq!(FeedRequest::from_text(text), expected, "{text}");
            }
        }
    }
}
