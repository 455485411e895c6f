//! The reports that the leader publishes for every replica to read.

use std::collections::HashMap;

use berth_model::TaskId;
use berth_model::api::PoolStatus;
use berth_planner::scheduler::{Demand, Head, LineKey, NodeShape};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::calls::bounded;
use super::lease::{check_fence, fenced};
use super::{Epoch, Store};
use crate::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ReportKind {
    /// A [`PoolRecord`], by name.
    Pool,
    /// The ids of a pool's first waiting tasks, by name.
    Queue,
    /// An `api::Node`, by name.
    Node,
    /// A `Cause`, by [`group_key`] or [`line_key`].
    Group,
    /// [`Heads`], by task id.
    Head,
    /// An `api::Census`, by name.
    Cluster,
}

impl ReportKind {
    /// Whether it tells who holds what, and not of the waiting tasks.
    pub fn is_of_counts(self) -> bool {
        matches!(self, Self::Pool | Self::Node | Self::Cluster)
    }

    fn word(self) -> &'static str {
        ["pool", "queue", "node", "group", "head", "cluster"][self as usize]
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PoolRecord {
    /// The version of the settings that it reflects.
    pub version: i64,
    pub status: PoolStatus,
    pub shapes: Vec<NodeShape>,
}

/// A task's place in each pool's queue in which it has one. Replicas of earlier versions read the first alone.
#[derive(Serialize, Deserialize)]
pub struct Heads {
    #[serde(flatten)]
    first: Head,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<Head>,
}

impl Heads {
    pub fn of(heads: Vec<Head>) -> Option<Self> {
        let mut heads = heads.into_iter();
        Some(Self { first: heads.next()?, others: heads.collect() })
    }

    /// A leader of an earlier version names no pool.
    pub fn in_pool(&self, pool: &str) -> Option<&Head> {
        std::iter::once(&self.first).chain(&self.others).find(|head| head.pool == pool || head.pool.is_empty())
    }
}

pub fn group_key(demand: &Demand) -> String {
    short_hash(demand)
}

pub fn line_key(line: &LineKey) -> String {
    short_hash(line)
}

fn short_hash(value: &impl Serialize) -> String {
    hex::encode(&Sha256::digest(serde_json::to_vec(value).unwrap_or_default())[..12])
}

impl Store {
    /// Stores each report's JSON, or with `None` removes it.
    pub async fn publish(&self, epoch: Epoch, changes: &[(ReportKind, &str, Option<&str>)]) -> Result<()> {
        let sql = fenced!(
            "new AS (SELECT change.* FROM fence, unnest($2, $3, $4) AS change(kind, key, report)),
            removed AS (DELETE FROM reports USING new WHERE (reports.kind, reports.key) = (new.kind, new.key) AND new.report IS NULL),
            stored AS (
                INSERT INTO reports SELECT kind, key, report::jsonb FROM new WHERE report IS NOT NULL
                ON CONFLICT (kind, key) DO UPDATE SET report = excluded.report
            )"
        );
        let columns: (Vec<_>, Vec<_>, Vec<_>) =
            changes.iter().map(|(kind, key, report)| (kind.word(), *key, *report)).collect();
        let query = sqlx::query_scalar(sql).bind(epoch).bind(columns.0).bind(columns.1).bind(columns.2);
        check_fence(bounded(query.fetch_one(&self.leader())).await?)
    }

    /// What an earlier leader left.
    pub async fn published_keys(&self) -> Result<Vec<(ReportKind, String)>> {
        let rows: Vec<(String, String)> =
            bounded(sqlx::query_as("SELECT kind, key FROM reports").fetch_all(&self.leader())).await?;
        let kinds = [
            ReportKind::Pool,
            ReportKind::Queue,
            ReportKind::Node,
            ReportKind::Group,
            ReportKind::Head,
            ReportKind::Cluster,
        ];
        Ok(rows
            .into_iter()
            .filter_map(|(word, key)| Some((kinds.into_iter().find(|kind| kind.word() == word)?, key)))
            .collect())
    }

    pub async fn reports<T: DeserializeOwned>(&self, kind: ReportKind, keys: &[String]) -> Result<HashMap<String, T>> {
        if keys.is_empty() {
            return Ok(HashMap::new());
        }
        let query = sqlx::query_as("SELECT key, report::text FROM reports WHERE kind = $1 AND key = ANY($2)");
        let rows: Vec<(String, String)> = bounded(query.bind(kind.word()).bind(keys).fetch_all(&self.api())).await?;
        Ok(rows.into_iter().filter_map(|(key, report)| Some((key, serde_json::from_str(&report).ok()?))).collect())
    }

    /// A page of nodes, in the order of their names.
    pub async fn node_reports(
        &self,
        pool: Option<&str>,
        after: &str,
        limit: i64,
    ) -> Result<Vec<berth_model::api::Node>> {
        let sql = "SELECT report::text FROM reports WHERE kind = 'node' AND key > $1 AND ($2::text IS NULL OR report -> 'pools' ? $2)
            ORDER BY key LIMIT $3";
        let rows: Vec<String> =
            bounded(sqlx::query_scalar(sql).bind(after).bind(pool).bind(limit).fetch_all(&self.api())).await?;
        Ok(rows.iter().filter_map(|report| serde_json::from_str(report).ok()).collect())
    }

    pub async fn queue(&self, pool: &str) -> Result<Vec<TaskId>> {
        Ok(self.reports(ReportKind::Queue, &[pool.to_owned()]).await?.remove(pool).unwrap_or_default())
    }
}
