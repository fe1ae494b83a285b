//! A fake LINE, as tests set it up and look at it.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard},
};

use chrono::{DateTime, Utc};

use super::{
    http::{FakeServer, Request},
    line_account::Account,
    line_api::{State, capture, error},
    line_content::Content,
    line_events::unique,
};

pub const CHANNEL_ID: &str = "1650000000";
pub const CHANNEL_SECRET: &str = "line-channel-secret-for-tests";
pub const ACCESS_TOKEN: &str = "line-access-token-for-tests";

pub const REPLY: &str = "/v2/bot/message/reply";
pub const PUSH: &str = "/v2/bot/message/push";
pub const LOADING: &str = "/v2/bot/chat/loading/start";
pub const QUOTA: &str = "/v2/bot/message/quota";
pub const CONSUMPTION: &str = "/v2/bot/message/quota/consumption";
pub const MINT: &str = "/oauth2/v3/token";

pub struct FakeLine {
    server: FakeServer,
    data_server: FakeServer,
    state: Arc<Mutex<State>>,
}

/// One accepted reply or push.
#[derive(Debug, Clone, Default)]
pub struct Delivery {
    pub at: DateTime<Utc>,
    pub user: String,
    /// `None` for a push.
    pub reply_token: Option<String>,
    pub texts: Vec<String>,
    /// The label and data of the buttons that stay on its Flex messages.
    pub buttons: Vec<(String, String)>,
    /// Likewise, of the quick replies under its last message.
    pub quick_replies: Vec<(String, String)>,
    /// The id that each bubble was given.
    pub ids: Vec<String>,
}

/// What goes wrong with one reply or push.
#[derive(Debug, Clone, Copy)]
pub enum Fault {
    AcceptThenDrop,
    AcceptThenHang,
    /// No answer, and nothing delivered.
    Hang,
    /// The connection drops with nothing delivered.
    Drop,
    /// A 500 with nothing delivered.
    ServerError,
    RateLimit,
    /// A 400 that blames the first message.
    Reject,
}

impl FakeLine {
    pub async fn start() -> Self {
        let state = Arc::new(Mutex::new(State {
            access_tokens: HashSet::from([ACCESS_TOKEN.to_owned()]),
            minted_token_seconds: 900,
            push_limit: Some(200),
            ..State::default()
        }));
        let shared = state.clone();
        let server = FakeServer::start(move |request| {
            capture(&request);
            shared.lock().unwrap().handle(&request)
        });
        let shared = state.clone();
        let data_server = FakeServer::start(move |request| {
            let mut state = shared.lock().unwrap();
            let file =
                request.target.strip_prefix("/v2/bot/message/").and_then(|it| it.split_once('/'));
            match (state.admits(&request), file) {
                (true, Some((id, path))) => Content::serve(state.contents.get_mut(id), path),
                (true, None) => state.account.upload(&request),
                (false, _) => error(401, "Authentication failed"),
            }
        });
        Self { server: server.await, data_server: data_server.await, state }
    }

    pub fn data_url(&self) -> &str {
        &self.data_server.url
    }

    pub fn hold(&self, message_id: &str, content: Content) {
        self.state().contents.insert(message_id.to_owned(), content);
    }

    pub fn account<T>(&self, act: impl FnOnce(&mut Account) -> T) -> T {
        act(&mut self.state().account)
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    pub fn deliveries(&self) -> Vec<Delivery> {
        self.deliveries_after(0)
    }

    pub fn deliveries_after(&self, count: usize) -> Vec<Delivery> {
        self.state().deliveries[count..].to_vec()
    }

    pub fn refused_tokens(&self) -> HashMap<String, DateTime<Utc>> {
        self.state().refused_tokens.clone()
    }

    /// Every bubble that anyone has been shown, in order.
    pub fn texts(&self) -> Vec<String> {
        self.deliveries().into_iter().flat_map(|delivery| delivery.texts).collect()
    }

    /// The id of each of [`Self::texts`].
    pub fn message_ids(&self) -> Vec<String> {
        self.deliveries().into_iter().flat_map(|delivery| delivery.ids).collect()
    }

    /// Refused ones too.
    pub fn requests(&self, path: &str) -> Vec<Request> {
        self.state().requests.iter().filter(|request| request.target == path).cloned().collect()
    }

    pub fn violations(&self) -> Vec<String> {
        self.state().violations.clone()
    }

    pub fn issue_reply_token(&self, user: &str) -> String {
        let token = unique();
        self.state().reply_tokens.insert(token.clone(), user.to_owned());
        token
    }

    /// Applies to every token issued so far.
    pub fn expire_reply_tokens(&self) {
        self.state().reply_tokens.clear();
    }

    pub fn revoke_access_tokens(&self) {
        self.state().access_tokens.clear();
    }

    pub fn mint_tokens_that_last(&self, seconds: u64) {
        self.state().minted_token_seconds = seconds;
    }

    pub fn spend_quota(&self) {
        self.set_quota(Some(200), 200);
    }

    pub fn set_quota(&self, limit: Option<u32>, used: u32) {
        let mut state = self.state();
        (state.push_limit, state.pushes_used) = (limit, used);
    }

    /// Each call spoils one more request to `path`.
    pub fn fail_next(&self, path: &'static str, fault: Fault) {
        self.state().faults.push_back((path, fault));
    }

    /// Drops the faults that have not struck.
    pub fn heal(&self) {
        self.state().faults.clear();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}
