//! Reads what the ranks' agents have sampled.

use std::collections::HashMap;

use berth_kubernetes::logs::{Peaks, Used};
use berth_model::TaskId;
use berth_model::api::Series;

use super::Store;
use super::calls::{bounded, read_each};
use super::metrics::{KeptPoint, thinned};
use crate::Result;

/// A large task that has often been restarted has more pods than are worth reading.
const MAX_PODS: i64 = 20_000;

#[derive(serde::Deserialize)]
pub struct SampledPod {
    pub task_id: TaskId,
    pub pod_name: String,
    pub pool: String,
    pub peaks: Option<Peaks>,
}

impl Store {
    /// The live pods of these pools whose GPUs have ever been sampled, task by task.
    pub async fn sampled_pods(&self, pools: &[&str]) -> Result<Vec<SampledPod>> {
        let sql = "SELECT jsonb_build_object('task_id', task_id, 'pod_name', pod_name, 'pool', pool, 'peaks', cursor #> '{used,peaks}')::text
            FROM log_cursors JOIN tasks ON id = task_id
            WHERE source IS NOT NULL AND NOT is_whole AND pool = ANY($1) AND cursor #> '{used,gpu,seconds}' > '0'
            ORDER BY task_id";
        bounded(sqlx::query_scalar(sql).bind(pools).fetch_all(&self.api())).await.map(read_each)
    }

    /// By pod name, the latest pods first if there are too many.
    pub async fn used_by_pods(&self, task: TaskId) -> Result<HashMap<String, Used>> {
        let sql = "SELECT pod_name, cursor ->> 'used' FROM log_cursors WHERE task_id = $1 AND cursor ? 'used'
            ORDER BY cursor -> 'nanos' DESC LIMIT $2";
        let query = sqlx::query_as(sql).bind(task).bind(MAX_PODS);
        let rows: Vec<(String, String)> = bounded(query.fetch_all(&self.api())).await?;
        Ok(rows.into_iter().map(|(pod, used)| (pod, serde_json::from_str(&used).unwrap_or_default())).collect())
    }

    /// As [`Self::series`], for each rank or for one. A point's step is the seconds since the task's first sample.
    pub async fn system_series(
        &self,
        task: TaskId,
        names: &[String],
        rank: Option<u32>,
        most: u32,
        most_in_all: i64,
    ) -> Result<Vec<Series>> {
        let sql = thinned!(
            "SELECT name, rank, value, NULL::integer AS attempt,
                round(extract(epoch FROM time - (SELECT min(time) FROM samples WHERE task_id = $1)), 1)::float8 AS step
            FROM samples, LATERAL (
                VALUES ('system.cpu', cpu), ('system.memory', memory), ('system.gpu', gpu), ('system.gpu_memory', gpu_memory)
            ) AS figures(name, value)
            WHERE task_id = $1 AND rank BETWEEN $5 AND $6 AND value IS NOT NULL AND (cardinality($2) = 0 OR name = ANY($2))"
        );
        let query = sqlx::query_as(sql)
            .bind(task)
            .bind(names)
            .bind(i64::from(most))
            .bind(most_in_all)
            .bind(i64::from(rank.unwrap_or(0)))
            .bind(i64::from(rank.unwrap_or(u32::MAX)));
        Ok(KeptPoint::into_series(&bounded(query.fetch_all(&self.api())).await?))
    }
}
