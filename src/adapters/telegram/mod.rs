//! Telegram's Bot API: updates in, by webhook or by polling, and messages out.

mod api;
mod channel;
mod keyboard;
mod message;
mod receive;
pub mod update;

pub use api::Telegram;
use secrecy::SecretString;

#[derive(Debug, Clone)]
pub struct TelegramSettings {
    pub token: SecretString,
    /// Without it, Telegram is polled.
    pub webhook_secret: Option<SecretString>,
    /// Scheme and host, with no trailing slash.
    pub base_url: String,
}
