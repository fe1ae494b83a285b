//! A chat, whatever its channel: who may speak, what arrives, what is said back and how it gets there.

pub mod approval;
pub mod card;
pub mod claims;
pub mod command;
pub mod conversation;
pub mod delivery;
pub mod event;
pub mod group;
pub mod media;
pub mod news;
pub mod outgoing;
pub mod pairing;
pub mod ration;
pub mod shell_command;
pub mod turn;
pub mod turn_state;
pub mod wording;
