//! How the server's workers tell each other that the store holds something new.

use tokio::sync::Notify;

#[derive(Default)]
pub struct Wakers {
    pub lanes: Notify,
    pub courier: Notify,
    pub reminders: Notify,
}
