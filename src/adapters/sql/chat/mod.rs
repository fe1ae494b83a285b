//! What was said in a chat: turns, quoted messages, files and notices, and the erasing of old text.

pub mod deleted_records;
pub mod erasure;
pub mod history;
mod notices;
mod originals;
pub mod page;
pub mod quotes;
