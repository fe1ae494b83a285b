//! How the server's workers tell each other that the store holds something new.

use tokio::sync::Notify;

#[derive(Default)]
pub struct Wakers {
    pub inbox: Notify,
    pub outbox: Notify,
    pub reminders: Notify,
    /// Told whenever a worker has looked at the store, since it may now be safe to sleep.
    pub idle_exit: Notify,
}
