//! LINE's Messaging API: webhooks in, replies and pushes out.

mod channel;
mod failure;
mod flex;
mod json;
mod messages;
mod signature;
mod tokens;
pub mod webhook;

pub use channel::LineChannel;
use secrecy::SecretString;

#[derive(Debug, Clone)]
pub struct LineSettings {
    pub channel_secret: SecretString,
    pub credentials: LineCredentials,
    /// Scheme and host, with no trailing slash.
    pub base_url: String,
}

#[derive(Debug, Clone)]
pub enum LineCredentials {
    /// A token that was issued in the console.
    AccessToken(SecretString),
    /// With the channel secret, this mints stateless tokens as they are needed.
    ChannelId(String),
}
