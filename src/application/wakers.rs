//! How the server's workers tell each other that the store holds something new, and that they are alive.

use tokio::sync::Notify;

use super::pulse::Pulses;

#[derive(Default)]
pub struct Wakers {
    pub inbox: Notify,
    pub outbox: Notify,
    pub reminders: Notify,
    /// Told whenever a worker has looked at the store, since it may now be safe to sleep.
    pub idle_exit: Notify,
    pub pulses: Pulses,
}
