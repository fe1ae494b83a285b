//! LINE's Messaging API: webhooks in, replies and pushes out.

mod account;
mod card;
mod channel;
mod content;
mod failure;
mod fields;
mod flex;
mod groups;
mod incoming;
mod messages;
mod rich_menu;
mod signature;
mod tokens;
pub mod webhook;

pub use account::{AccountError, LineAccount};
pub use channel::LineChannel;
use secrecy::SecretString;

#[derive(Debug, Clone)]
pub struct LineSettings {
    pub channel_secret: SecretString,
    pub credentials: LineCredentials,
    /// Scheme and host, with no trailing slash.
    pub base_url: String,
    /// Likewise, for images and other content.
    pub data_url: String,
}

#[derive(Debug, Clone)]
pub enum LineCredentials {
    /// A token that was issued in the console.
    AccessToken(SecretString),
    /// With the channel secret, this mints stateless tokens as they are needed.
    ChannelId(String),
}
