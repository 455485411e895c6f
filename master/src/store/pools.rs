//! What admins set: pools, and the controls on nodes.

use std::collections::{HashMap, HashSet};

use berth_model::PoolSpec;
use berth_planner::scheduler::NodeControl;
use sqlx::PgPool;
use sqlx::types::Json;

use super::Store;
use super::calls::bounded;
use super::reports::PoolRecord;
use crate::{Error, Result};

pub struct PoolRow {
    pub name: String,
    pub spec: Result<PoolSpec>,
    pub version: i64,
    pub record: Option<PoolRecord>,
}

/// What a pool's file is meant to replace.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Expected {
    Anything,
    Nothing,
    Version(i64),
}

macro_rules! with_new_version {
    ($rest:expr) => {
        concat!(
            "WITH new AS (UPDATE installation SET settings_version = settings_version + 1 RETURNING settings_version) ",
            $rest
        )
    };
}
pub(super) use with_new_version;

impl Store {
    /// The named pools, or all, in the order of their names.
    pub async fn pools(&self, names: Option<&[&str]>) -> Result<Vec<PoolRow>> {
        Self::read_pools(&self.api(), names).await
    }

    /// The files of the named pools, or of all. One that cannot be read is left out.
    pub async fn pool_specs(&self, names: Option<&[String]>) -> Result<Vec<PoolSpec>> {
        let names: Option<Vec<&str>> = names.map(|names| names.iter().map(String::as_str).collect());
        let rows = self.pools(names.as_deref()).await?;
        Ok(rows.into_iter().filter_map(|row| row.spec.ok()).collect())
    }

    pub async fn pools_for_leader(&self) -> Result<Vec<PoolRow>> {
        Self::read_pools(&self.leader(), None).await
    }

    async fn read_pools(connections: &PgPool, names: Option<&[&str]>) -> Result<Vec<PoolRow>> {
        let sql = "SELECT name, spec::text, version, report::text FROM pools LEFT JOIN reports ON kind = 'pool' AND key = name
            WHERE $1::text[] IS NULL OR name = ANY($1) ORDER BY name COLLATE \"C\"";
        let rows: Vec<(String, String, i64, Option<String>)> =
            bounded(sqlx::query_as(sql).bind(names).fetch_all(connections)).await?;
        let read = |(name, spec, version, report): (String, String, i64, Option<String>)| PoolRow {
            spec: serde_json::from_str(&spec)
                .map_err(|error| Error::Internal(format!("the pool {name} cannot be read: {error}"))),
            record: report.and_then(|report| serde_json::from_str(&report).ok()),
            name,
            version,
        };
        Ok(rows.into_iter().map(read).collect())
    }

    pub async fn checkpointed_pools(&self) -> Result<HashSet<String>> {
        let query = sqlx::query_scalar("SELECT name FROM pools WHERE spec ? 'checkpoint_volume'");
        Ok(bounded(query.fetch_all(&self.api())).await?.into_iter().collect())
    }

    pub async fn has_jobs(&self, pool: &str) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT FROM allocations WHERE pool = $1 AND state <> 'Terminated')";
        bounded(sqlx::query_scalar(sql).bind(pool).fetch_one(&self.api())).await
    }

    /// Whether a task that has run in the pool waits to run again.
    pub async fn has_interrupted_tasks(&self, pool: &str) -> Result<bool> {
        let sql = "SELECT EXISTS (
            SELECT FROM tasks WHERE pool = $1 AND state IN ('Queued', 'Paused') AND status ->> 'started_at' IS NOT NULL
        )";
        bounded(sqlx::query_scalar(sql).bind(pool).fetch_one(&self.api())).await
    }

    /// Returns its new version. None if the stored pool is not as expected, or if this would change the scheduler or
    /// the cluster of a pool that has Jobs.
    pub async fn put_pool(&self, spec: &PoolSpec, expected: Expected) -> Result<Option<i64>> {
        let sql = with_new_version!(
            "INSERT INTO pools SELECT $1, $2, settings_version FROM new
            WHERE $3::bigint IS NULL OR EXISTS (SELECT FROM pools WHERE name = $1)
            ON CONFLICT (name) DO UPDATE SET spec = excluded.spec, version = excluded.version
            WHERE NOT $4 AND pools.version = coalesce($3, pools.version) AND (
                (pools.spec -> 'scheduler', pools.spec -> 'cluster')
                    IS NOT DISTINCT FROM (excluded.spec -> 'scheduler', excluded.spec -> 'cluster')
                OR NOT EXISTS (SELECT FROM allocations WHERE pool = $1 AND state <> 'Terminated')
            ) RETURNING version"
        );
        let version = if let Expected::Version(version) = expected { Some(version) } else { None };
        let query = sqlx::query_scalar(sql).bind(&spec.name).bind(Json(spec));
        bounded(query.bind(version).bind(expected == Expected::Nothing).fetch_optional(&self.api())).await
    }

    /// Returns how many unfinished tasks and experiments the pool has, and deletes it only if none. None if it is unknown.
    pub async fn delete_pool(&self, name: &str) -> Result<Option<i64>> {
        bounded(async {
            let mut transaction = self.api().begin().await?;
            // The delete waits for submissions that are under way, so the count includes them.
            let sql = with_new_version!("DELETE FROM pools WHERE name = $1 AND EXISTS (SELECT FROM new)");
            if sqlx::query(sql).bind(name).execute(&mut *transaction).await?.rows_affected() == 0 {
                return Ok(None);
            }
            let sql = "SELECT count(*) FROM (
                    SELECT FROM tasks WHERE (pool = $1 OR spec #> '{choices,pools}' ? $1)
                        AND state IN ('Queued', 'Starting', 'Running', 'Pausing', 'Paused', 'Stopping')
                    UNION ALL
                    SELECT FROM experiments WHERE (pool = $1 OR (spec #> '{choices,pools}')::jsonb ? $1) AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')
                ) AS unfinished";
            let unfinished: i64 = sqlx::query_scalar(sql).bind(name).fetch_one(&mut *transaction).await?;
            if unfinished == 0 {
                transaction.commit().await?;
            }
            Ok::<_, sqlx::Error>(Some(unfinished))
        })
        .await
    }

    pub async fn set_node_control(&self, name: &str, control: Option<&NodeControl>) -> Result<()> {
        let sql = with_new_version!(
            ", lifted AS (DELETE FROM node_controls WHERE name = $1 AND $2 IS NULL)
            INSERT INTO node_controls SELECT $1, $2 WHERE $2 IS NOT NULL ON CONFLICT (name) DO UPDATE SET control = excluded.control"
        );
        bounded(sqlx::query(sql).bind(name).bind(control.map(Json)).execute(&self.api())).await.map(drop)
    }

    pub async fn has_node_control(&self, name: &str) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM node_controls WHERE name = $1)");
        bounded(query.bind(name).fetch_one(&self.api())).await
    }

    pub async fn node_controls(&self) -> Result<HashMap<String, NodeControl>> {
        let query = sqlx::query_as("SELECT name, control::text FROM node_controls");
        let rows: Vec<(String, String)> = bounded(query.fetch_all(&self.leader())).await?;
        Ok(rows.into_iter().filter_map(|(name, control)| Some((name, serde_json::from_str(&control).ok()?))).collect())
    }

    /// The version of the settings, and whether a dry run waits for an answer.
    pub async fn signals(&self) -> Result<(i64, bool)> {
        let sql = "SELECT settings_version, EXISTS (SELECT FROM previews WHERE answer IS NULL) FROM installation";
        bounded(sqlx::query_as(sql).fetch_one(&self.leader())).await
    }
}
