//! All of Berth's SQL.

mod commit;
mod experiments;
mod history;
mod lease;
mod logs;
mod metrics;
mod pools;
mod reports;
mod search;
mod tasks;
mod users;
mod workdirs;

use std::time::Duration;

use sqlx::migrate::{MigrateError, Migrator};
use sqlx::postgres::{PgConnectOptions, PgListener, PgPoolOptions};
use sqlx::{ConnectOptions, Executor, PgPool};

pub use self::commit::{Batch, TaskChange};
pub use self::experiments::ExperimentRecord;
pub use self::lease::{Epoch, LEASE};
pub use self::logs::LogWrite;
pub use self::metrics::MetricPoints;
pub use self::reports::{PoolRecord, ReportKind, group_key};
pub use self::tasks::{Idempotency, NewTask, TaskRecord, TrialInfo};
use crate::{Error, Result};

static MIGRATIONS: Migrator = sqlx::migrate!("../migrations");
const CHANNEL: &str = "berth_intent";
/// Long enough to sign in on a busy machine, and short enough for a prompt 503.
const CONNECT_LIMIT: Duration = Duration::from_secs(4);
/// Above every statement time-out, for a connection that has gone silent.
const CALL_LIMIT: Duration = Duration::from_secs(12);

/// Plans that are cached while a table is small must still suit it once it is large.
const API_SESSION: &str = "SET jit = off; SET enable_seqscan = off; \
    SET statement_timeout = '10s'; SET idle_in_transaction_session_timeout = '5s'";
/// Below the lease, so that a leader's last statement cannot hold up its successor for long.
const LEADER_SESSION: &str = "SET jit = off; SET enable_seqscan = off; SET statement_timeout = '5s'";

#[derive(Clone)]
pub struct Store {
    api: PgPool,
    /// Apart, so that a flood of requests cannot cost the lease.
    leader: PgPool,
}

impl Store {
    pub async fn open(url: &str) -> Result<Self> {
        let unusable = |error| {
            Error::Internal(format!(
                "the database URL is not usable ({error}); write postgres://user:password@host/database"
            ))
        };
        let options =
            url.parse::<PgConnectOptions>().map_err(unusable)?.application_name("berth").disable_statement_logging();
        let connecting = tokio::time::timeout(CALL_LIMIT, options.connect()).await;
        let mut connection = connecting.map_err(|_| silent())??;
        MIGRATIONS.run(&mut connection).await.map_err(|error| match error {
            MigrateError::VersionMissing(version) => Error::Internal(format!(
                "the database has migration {version} from a newer Berth than this one, {}; run the newer one",
                env!("CARGO_PKG_VERSION")
            )),
            other => Error::Internal(format!("cannot migrate the database: {other}")),
        })?;
        let pool = |connections: u32, session: &'static str| {
            PgPoolOptions::new()
                .max_connections(connections)
                .acquire_timeout(CONNECT_LIMIT)
                .test_before_acquire(false)
                .before_acquire(|connection, meta| {
                    // Only a connection that has been idle is worth a round trip to test.
                    Box::pin(async move {
                        Ok(meta.idle_for < Duration::from_secs(1) || sqlx::Connection::ping(connection).await.is_ok())
                    })
                })
                .after_connect(move |connection, _| {
                    Box::pin(async move { connection.execute(session).await.map(drop) })
                })
                .connect_lazy_with(options.clone())
        };
        Ok(Self { api: pool(16, API_SESSION), leader: pool(6, LEADER_SESSION) })
    }

    pub async fn installation(&self) -> Result<String> {
        bounded(sqlx::query_scalar("SELECT id FROM installation").fetch_one(&self.api)).await
    }

    /// Only a hint: the leader also looks once a second.
    pub async fn announce_intent(&self) -> Result<()> {
        bounded(sqlx::query("SELECT pg_notify($1, '')").bind(CHANNEL).execute(&self.api)).await.map(drop)
    }

    /// Calls `on_news` for each announcement, until the connection fails.
    pub async fn listen(&self, on_news: impl Fn()) -> Result<()> {
        let mut listener = bounded(PgListener::connect_with(&self.leader)).await?;
        bounded(listener.listen(CHANNEL)).await?;
        while listener.try_recv().await?.is_some() {
            on_news();
        }
        Ok(())
    }
}

async fn bounded<T, E>(call: impl Future<Output = Result<T, E>>) -> Result<T>
where
    Error: From<E>,
{
    Ok(tokio::time::timeout(CALL_LIMIT, call).await.map_err(|_| silent())??)
}

fn silent() -> Error {
    Error::Unavailable(format!("the database did not answer in {} s", CALL_LIMIT.as_secs()))
}
