//! What the secretary knows about: records, money, time and text. No I/O.

pub mod claims;
pub mod command;
pub mod delivery;
pub mod edit;
pub mod eval;
pub mod event;
pub mod items;
pub mod journal;
pub mod language;
pub mod money;
pub mod notebook;
pub mod outgoing;
pub mod pairing;
pub mod query;
pub mod quick;
pub mod record;
pub mod record_json;
pub mod search;
pub mod tags;
pub mod text;
pub mod time;
pub mod turn;
pub mod wording;
pub mod zones;
