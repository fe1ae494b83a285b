//! Keeps idle connections from using up the process's files, after which it could accept no webhook.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use actix_web::{dev::ServiceResponse, http::ConnectionType};
use chrono::Utc;

use crate::domain::chat::ration::Ration;

/// For the store, and for connections to the services.
const OTHER_FILES: usize = 64;
/// More would cost memory, and no proxy needs them.
const MOST_CONNECTIONS: usize = 2_048;

static WARNINGS: Ration = Ration::a_minute(1);

#[derive(Clone)]
pub struct Crowd {
    pub most: usize,
    open: Arc<AtomicUsize>,
}

/// Counts a connection for as long as it is kept.
pub struct Ticket(Arc<AtomicUsize>);

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Crowd {
    pub fn within_file_limit() -> Self {
        let files = file_limit().unwrap_or(usize::MAX);
        let most = files.saturating_sub(OTHER_FILES).max(files / 2).min(MOST_CONNECTIONS);
        Self { most, open: Arc::default() }
    }

    pub fn admit(&self) -> Ticket {
        self.open.fetch_add(1, Ordering::Relaxed);
        Ticket(self.open.clone())
    }

    /// Once half of the room is taken, no further connection is kept alive.
    pub fn send_off(&self, mut response: ServiceResponse) -> ServiceResponse {
        let open = self.open.load(Ordering::Relaxed);
        if open > self.most / 2 {
            response.response_mut().head_mut().set_connection_type(ConnectionType::Close);
            if WARNINGS.take(Utc::now()) {
                tracing::warn!(open, "many connections are open, so new ones are not kept alive");
            }
        }
        response
    }
}

#[cfg(unix)]
fn file_limit() -> Option<usize> {
    use nix::sys::resource::{Resource, getrlimit};
    getrlimit(Resource::RLIMIT_NOFILE).ok()?.0.try_into().ok()
}

#[cfg(not(unix))]
fn file_limit() -> Option<usize> {
    None
}
