//! A fresh schema in the PostgreSQL that `TEST_POSTGRES_URL` names, and a way to cut it off.

use std::sync::{Arc, Mutex};

use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy},
    net::{TcpListener, TcpStream},
    task::JoinSet,
};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::{line_events::unique, wait::until_some};

/// Give `url` to `MISHU_DATABASE_URL`, in a test marked
/// `#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]`.
pub struct Schema {
    pub url: Url,
}

impl Schema {
    pub async fn create() -> Self {
        let mut url = Url::parse(&std::env::var("TEST_POSTGRES_URL").unwrap()).unwrap();
        let name = format!("test_{}", unique());
        url.query_pairs_mut().append_pair("options[search_path]", &name);
        let schema = Self { url };
        let create = sqlx::query(AssertSqlSafe(format!("CREATE SCHEMA {name}")));
        create.execute(&mut schema.connect().await).await.unwrap();
        schema
    }

    pub async fn connect(&self) -> PgConnection {
        PgConnection::connect(self.url.as_str()).await.unwrap()
    }

    /// Waits until the query gives true.
    pub async fn until(&self, query: &'static str) {
        let mut connection = self.connect().await;
        until_some(query, async || {
            let holds: bool = sqlx::query_scalar(query).fetch_one(&mut connection).await.unwrap();
            holds.then_some(())
        })
        .await;
    }
}

/// Stands between the product and the database, so that it can go down for one test alone.
pub struct Proxy {
    pub url: Url,
    state: Arc<Mutex<State>>,
    _accepting: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct State {
    is_down: bool,
    /// The next connection that sends these bytes passes on nothing more, and stays open.
    freezes_at: Option<&'static str>,
    activity: usize,
    links: JoinSet<()>,
}

impl Proxy {
    pub async fn start(schema: &Schema) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut url = schema.url.clone();
        let database = format!("{}:{}", url.host_str().unwrap(), url.port().unwrap_or(5432));
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let accepting = tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let mut state = shared.lock().unwrap();
                state.activity += 1;
                if !state.is_down {
                    state.links.spawn(link(client, database.clone(), shared.clone()));
                }
            }
        });
        Self { url, state, _accepting: AbortOnDropHandle::new(accepting) }
    }

    /// Cuts every connection, and each new one until [`Self::come_up`].
    pub fn go_down(&self) {
        let mut state = self.state.lock().unwrap();
        state.is_down = true;
        state.links.abort_all();
    }

    pub fn freeze_at(&self, statement: &'static str) {
        self.state.lock().unwrap().freezes_at = Some(statement);
    }

    pub fn has_frozen(&self) -> bool {
        self.state.lock().unwrap().freezes_at.is_none()
    }

    pub fn come_up(&self) {
        self.state.lock().unwrap().is_down = false;
    }

    /// Grows with every connection that is tried and every byte that is sent to the database.
    pub fn activity(&self) -> usize {
        self.state.lock().unwrap().activity
    }
}

async fn link(client: TcpStream, database: String, state: Arc<Mutex<State>>) {
    let server = TcpStream::connect(database).await.unwrap();
    client.set_nodelay(true).ok();
    server.set_nodelay(true).ok();
    let (mut from_client, mut to_client) = client.into_split();
    let (mut from_server, mut to_server) = server.into_split();
    let requests = async {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = from_client.read(&mut buffer).await {
            state.lock().unwrap().activity += length;
            let sent = String::from_utf8_lossy(&buffer[..length]);
            if state.lock().unwrap().freezes_at.take_if(|it| sent.contains(*it)).is_some() {
                std::future::pending::<()>().await;
            }
            to_server.write_all(&buffer[..length]).await.ok();
        }
    };
    tokio::select! { () = requests => {}, _ = copy(&mut from_server, &mut to_client) => {} }
}
