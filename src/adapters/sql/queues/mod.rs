//! Work that waits in the database: incoming events, outgoing messages and booked wake-up calls.

pub mod inbox;
pub mod outbox;
mod parked;
mod photo_sets;
mod shared_commit;
mod wake;
