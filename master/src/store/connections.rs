//! The pools of connections, and knowing at once when the database is away.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::RwLock;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, PgPool, Row};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};

use super::address;
use super::calls::bounded;
use crate::{Error, Result};

/// Long enough to sign in on a busy machine, and short enough for a prompt 503.
const CONNECT_LIMIT: Duration = Duration::from_secs(4);
const PROBE_PAUSE: Duration = Duration::from_secs(1);
const RETRY_PAUSE: Duration = Duration::from_millis(200);
/// New connections use a renewed certificate after at most this long.
const CERTIFICATE_LIFE: Duration = Duration::from_secs(60);
pub(super) const READ_ONLY: &str = "it is read-only, as a standby is";

/// The same for every connection, so that it does no harm if a pooler passes one from client to client.
///
/// Plans that are cached while a table is small must still suit it once it is large.
const SESSION: &str = "SET jit = off; SET enable_seqscan = off; SET timezone = 'UTC'; SET statement_timeout = '10s'; \
    SET idle_in_transaction_session_timeout = '5s'; SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10";
/// Where the server has it, this compresses logs several times as fast as the default.
const COMPRESSION: &str = "SELECT set_config(name, 'lz4', false) FROM pg_settings \
    WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)";

/// They are apart, so that no kind of work can keep another from the database.
struct Pools {
    api: PgPool,
    leader: PgPool,
    lease: PgPool,
    /// For the budgets' sum, which may take minutes.
    sums: PgPool,
}

impl Pools {
    fn new(options: &PgConnectOptions) -> Self {
        Self { api: pool(options, 16), leader: pool(options, 6), lease: pool(options, 1), sums: pool(options, 1) }
    }
}

#[derive(Clone)]
pub struct Store(Arc<Connections>);

struct Connections {
    url: String,
    pools: RwLock<Pools>,
    /// Why the database cannot be reached.
    outage: watch::Sender<Option<String>>,
}

impl Connections {
    fn new(url: &str) -> Result<Self> {
        let pools = RwLock::new(Pools::new(&address::options(url)?));
        Ok(Self { url: url.to_owned(), pools, outage: watch::Sender::new(None) })
    }
}

fn pool(options: &PgConnectOptions, connections: u32) -> PgPool {
    PgPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(CONNECT_LIMIT)
        .test_before_acquire(false)
        .before_acquire(|connection, meta| {
            // Only a connection that has been idle is worth a round trip to test.
            Box::pin(async move { Ok(meta.idle_for < Duration::from_secs(2) || connection.ping().await.is_ok()) })
        })
        .after_connect(|connection, _| Box::pin(set_up(connection)))
        .connect_lazy_with(options.clone())
}

async fn set_up(connection: &mut PgConnection) -> sqlx::Result<()> {
    // After a failover, a stale name may still lead to the old server. The pool then connects again.
    if is_read_only(connection).await? {
        return Err(sqlx::Error::Protocol(READ_ONLY.to_owned()));
    }
    connection.execute(SESSION).await?;
    connection.execute(COMPRESSION).await.map(drop)
}

pub(super) async fn is_read_only(connection: &mut PgConnection) -> sqlx::Result<bool> {
    Ok(connection.fetch_one("SHOW transaction_read_only").await?.try_get::<&str, _>(0)? == "on")
}

impl Store {
    /// Makes no connection yet.
    pub fn new(url: &str) -> Result<Self> {
        Ok(Self(Arc::new(Connections::new(url)?)))
    }

    pub async fn installations_secret(&self) -> Result<String> {
        bounded(sqlx::query_scalar("SELECT secret FROM installation").fetch_one(&self.api())).await
    }

    pub async fn is_private_without_team(&self) -> Result<bool> {
        bounded(sqlx::query_scalar("SELECT private_without_team FROM installation").fetch_one(&self.api())).await
    }

    pub async fn installation(&self) -> Result<String> {
        bounded(sqlx::query_scalar("SELECT id FROM installation").fetch_one(&self.api())).await
    }

    pub(super) fn options(&self) -> Result<PgConnectOptions> {
        address::options(&self.0.url)
    }

    pub(super) fn api(&self) -> PgPool {
        self.0.pools.read().api.clone()
    }

    pub(super) fn leader(&self) -> PgPool {
        self.0.pools.read().leader.clone()
    }

    pub(super) fn lease(&self) -> PgPool {
        self.0.pools.read().lease.clone()
    }

    pub(super) fn sums(&self) -> PgPool {
        self.0.pools.read().sums.clone()
    }

    /// Waits until the database cannot be reached, which may be now.
    pub async fn outage(&self) -> Error {
        let why = self.0.outage.subscribe().wait_for(Option::is_some).await.ok().and_then(|why| why.clone());
        Error::Unavailable(format!("the database is not available ({})", why.unwrap_or_default()))
    }

    /// Keeps one connection under watch. When it breaks, so have the others, perhaps in silence.
    pub async fn watch_database(&self) {
        let mut has_broken = false;
        // The URL was read once already, so this cannot fail.
        while let Ok(options) = self.options() {
            let why = match timeout(CONNECT_LIMIT, connect_for_writing(&options)).await {
                Ok(Ok(Some(connection))) => {
                    if has_broken {
                        *self.0.pools.write() = Pools::new(&options);
                    }
                    self.note_outage(None);
                    self.until_broken(connection).await
                }
                Ok(Ok(None)) => Some(READ_ONLY.to_owned()),
                // It has too many clients, so it is there, and those that it has still work.
                Ok(Err(sqlx::Error::Database(error))) if error.code().as_deref() == Some("53300") => None,
                Ok(Err(error)) => Some(error.to_string()),
                Err(_) => Some(silence()),
            };
            has_broken = true;
            self.note_outage(why);
            sleep(RETRY_PAUSE).await;
        }
    }

    /// One connection that was closed is no outage yet, but silence is.
    async fn until_broken(&self, mut connection: PgConnection) -> Option<String> {
        let mut certificates_read_at = Instant::now();
        loop {
            sleep(PROBE_PAUSE).await;
            match timeout(CONNECT_LIMIT, is_read_only(&mut connection)).await {
                Ok(Ok(false)) => {}
                Ok(Ok(true)) => return Some(READ_ONLY.to_owned()),
                Ok(Err(_)) => return None,
                Err(_) => return Some(silence()),
            }
            if certificates_read_at.elapsed() > CERTIFICATE_LIFE {
                certificates_read_at = Instant::now();
                self.forget_certificates();
            }
        }
    }

    fn forget_certificates(&self) {
        let Ok(options) = self.options() else { return };
        for pool in [self.api(), self.leader(), self.lease(), self.sums()] {
            pool.set_connect_options(options.clone());
        }
    }

    fn note_outage(&self, why: Option<String>) {
        match (self.0.outage.send_replace(why.clone()), why) {
            (None, Some(why)) => tracing::warn!("the database is away, so requests get 503: {why}"),
            (Some(_), None) => tracing::info!("the database is back"),
            _ => {}
        }
    }
}

/// None if the server takes no writes.
pub(super) async fn connect_for_writing(options: &PgConnectOptions) -> sqlx::Result<Option<PgConnection>> {
    let mut connection = options.connect().await?;
    Ok((!is_read_only(&mut connection).await?).then_some(connection))
}

fn silence() -> String {
    format!("it did not answer in {} s", CONNECT_LIMIT.as_secs())
}
