//! Times as people type them, in Chinese, Japanese and English.

mod reading;

pub use reading::{Context, Leaning, Mention, Reading, Unread};
