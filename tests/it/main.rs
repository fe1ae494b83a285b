//! The real binary against strict local fakes.

// Tests fail by panicking, in their helpers too.
#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod access;
mod anthropic;
mod backup;
mod buttons;
mod calendar;
mod changing;
mod channels;
mod claude_agent;
mod commands;
mod conformance;
mod crashes;
mod delivery;
mod eval;
mod extras;
mod extras_shell;
mod extras_web;
mod filing;
mod floods;
mod full_disk;
mod gemini;
mod groups;
mod guards;
mod honesty;
mod import;
mod instances;
mod limits;
mod mcp;
mod media;
mod notion;
mod notion_changes;
mod notion_owner;
mod notion_random;
mod notion_recovery;
mod notion_tables;
mod notion_two_way;
mod openai;
mod page;
mod page_browser;
mod push_budget;
mod quick_rules;
mod reminder_words;
mod reminders;
mod search;
mod settings;
mod setup;
mod sleep;
mod soak;
mod structure;
mod support;
mod telegram;
mod upgrades;
mod webhook;
mod when;
