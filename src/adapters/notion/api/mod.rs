//! Talking to Notion: the HTTP client, its rate limit and errors, ids, and rich text.

mod client;
mod error;
mod limiter;
mod link;
mod text;

pub use self::{
    client::{Client, Listing, is_trashed, items_at, text_at},
    error::NotionError,
    link::{Link, NotionId},
    text::{plain_text, rich_text},
};
