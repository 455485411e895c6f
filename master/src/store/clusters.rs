//! The clusters that are declared lost, and those that have work.

use std::collections::BTreeMap;

use berth_model::ClusterName;
use sqlx::PgPool;

use super::Store;
use super::calls::bounded;
use super::pools::with_new_version;
use crate::Result;

impl Store {
    /// Each lost cluster, with the number of its declaration.
    pub async fn losses(&self) -> Result<BTreeMap<ClusterName, i64>> {
        read_losses(&self.api()).await
    }

    pub async fn losses_for_leader(&self) -> Result<BTreeMap<ClusterName, i64>> {
        read_losses(&self.leader()).await
    }

    pub async fn declare_lost(&self, cluster: &ClusterName) -> Result<()> {
        let sql = with_new_version!(
            "INSERT INTO lost_clusters SELECT $1, settings_version FROM new
            ON CONFLICT (name) DO UPDATE SET declaration = excluded.declaration"
        );
        bounded(sqlx::query(sql).bind(cluster.as_str()).execute(&self.api())).await.map(drop)
    }

    /// A cluster that is neither among `known` nor lost, and how many tasks have Jobs in it.
    pub async fn cluster_with_jobs_outside(&self, known: &[ClusterName]) -> Result<Option<(String, i64)>> {
        let sql = "SELECT view ->> 'cluster', count(*) FROM allocations
            WHERE state <> 'Terminated' AND view ->> 'cluster' <> ALL($1 || ARRAY(SELECT name FROM lost_clusters))
            GROUP BY 1 ORDER BY 1 LIMIT 1";
        let known: Vec<&str> = known.iter().map(ClusterName::as_str).collect();
        bounded(sqlx::query_as(sql).bind(known).fetch_optional(&self.api())).await
    }
}

async fn read_losses(connections: &PgPool) -> Result<BTreeMap<ClusterName, i64>> {
    let query = sqlx::query_as("SELECT name, declaration FROM lost_clusters");
    let rows: Vec<(String, i64)> = bounded(query.fetch_all(connections)).await?;
    Ok(rows.into_iter().map(|(name, declaration)| (name.as_str().into(), declaration)).collect())
}
