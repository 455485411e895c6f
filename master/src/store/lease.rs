//! Leadership: a lease on the database's clock. A frozen process would keep an advisory lock.

use std::collections::BTreeMap;
use std::time::Duration;

use berth_core::Sight;
use berth_model::ClusterName;
use sqlx::types::Json;

use super::Store;
use super::calls::bounded;
use crate::{Error, Result};

pub const LEASE: Duration = Duration::from_secs(6);

/// One master's time as the leader. Each of its writes is made only if this is still the latest.
#[derive(Debug, Clone, Copy, sqlx::Type)]
#[sqlx(transparent)]
pub struct Epoch(i64);

/// Starts a statement that does nothing unless the epoch `$1` is current. Its parts join `fence`.
macro_rules! fenced {
    ($parts:expr) => {
        concat!(
            "WITH fence AS (SELECT FROM leadership WHERE epoch = $1 FOR KEY SHARE), ",
            $parts,
            " SELECT count(*) FROM fence"
        )
    };
}
pub(super) use fenced;

pub(super) fn check_fence(rows: i64) -> Result<()> {
    if rows == 1 { Ok(()) } else { Err(Error::Conflict("another master has taken over".to_owned())) }
}

/// What a replica's bid for the lease came to.
pub enum Bid {
    Won(Epoch),
    Lost,
    /// The leader is blind or of an older version, so a replica that sees more may depose it.
    Contestable {
        /// None if it sees nothing, or is of an older version.
        leaders_sight: Option<Blindness>,
    },
}

/// What no master observes, and why.
#[derive(Default)]
pub struct Blindness {
    pub to_all: Option<String>,
    by_cluster: BTreeMap<ClusterName, String>,
}

impl Blindness {
    pub fn to(&self, cluster: &ClusterName) -> Option<&String> {
        self.by_cluster.get(cluster).or(self.to_all.as_ref())
    }

    /// Those of which the leader has a reason of their own.
    pub fn clusters(&self) -> impl Iterator<Item = &ClusterName> {
        self.by_cluster.keys()
    }
}

impl Store {
    /// A name for this replica in the lease. It starts with the version, which those of before migration 6 lack.
    pub fn new_holder() -> String {
        format!("{}:{}", Self::schema_version(), hex::encode(rand::random::<[u8; 8]>()))
    }

    /// With `deposes`, it also takes a lease that is contestable.
    pub async fn bid_for_lease(&self, holder: &str, deposes: bool) -> Result<Bid> {
        macro_rules! is_older {
            () => {
                "coalesce(substring(holder FROM '^([0-9]{1,9}):')::bigint, 0) < $3"
            };
        }
        let sql = concat!(
            "WITH won AS (
                UPDATE leadership SET epoch = epoch + 1, holder = $1, expires_at = clock_timestamp() + $2,
                    blindness = 'The master is starting.', away = '{}', is_offered = false
                WHERE holder = $1 OR expires_at < clock_timestamp() OR ($4 AND (is_offered OR ",
            is_older!(),
            ")) RETURNING epoch
            ) SELECT (SELECT epoch FROM won), is_offered, ",
            is_older!(),
            " FROM leadership"
        );
        let query = sqlx::query_as(sql).bind(holder).bind(LEASE).bind(Self::schema_version()).bind(deposes);
        Ok(match bounded(query.fetch_one(&self.lease())).await? {
            (Some(epoch), _, _) => Bid::Won(epoch),
            (None, _, true) => Bid::Contestable { leaders_sight: None },
            (None, true, false) => {
                let blindness = self.blindness().await?;
                Bid::Contestable { leaders_sight: blindness.to_all.is_none().then_some(blindness) }
            }
            (None, false, false) => Bid::Lost,
        })
    }

    /// It does not wait for the disk behind other writes, since a renewal that a crash loses does no harm.
    pub async fn renew_lease(&self, epoch: Epoch, sight: &Sight) -> Result<()> {
        let sql =
            "UPDATE leadership SET expires_at = clock_timestamp() + $2, blindness = $3, is_offered = $4, away = $5
            WHERE epoch = $1 RETURNING set_config('synchronous_commit', 'off', true)";
        let query = sqlx::query(sql).bind(epoch).bind(LEASE).bind(&sight.blindness).bind(sight.offers_lease);
        let query = query.bind(Json(&sight.away));
        check_fence(bounded(query.execute(&self.lease())).await?.rows_affected() as i64)
    }

    pub async fn release_lease(&self, holder: &str) -> Result<()> {
        let sql = "UPDATE leadership SET expires_at = '-infinity' WHERE holder = $1";
        bounded(sqlx::query(sql).bind(holder).execute(&self.lease())).await.map(drop)
    }

    pub async fn blindness(&self) -> Result<Blindness> {
        let sql = "SELECT CASE WHEN expires_at < now() THEN 'No master is leading.' ELSE blindness END,
            CASE WHEN expires_at < now() THEN '{}' ELSE away END FROM leadership";
        let (to_all, Json(by_cluster)) = bounded(sqlx::query_as(sql).fetch_one(&self.api())).await?;
        Ok(Blindness { to_all, by_cluster })
    }
}
