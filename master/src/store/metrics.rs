//! Reported metrics. A step that is reported again replaces the earlier one.

use std::collections::HashMap;

use berth_model::TaskId;
use berth_model::api::{Point, Series};
use berth_model::metrics::{Number, Report};
use serde::Serialize;
use sqlx::types::Json;

use super::Store;
use super::calls::bounded;
use crate::Result;

#[derive(Default)]
pub struct MetricPoints(HashMap<(TaskId, String, u64), NewPoint>);

#[derive(Serialize)]
pub(super) struct NewPoint {
    task_id: TaskId,
    name: String,
    step: f64,
    value: Number,
    time: Option<f64>,
    attempt: u32,
}

impl MetricPoints {
    pub fn add(&mut self, (task_id, attempt): (TaskId, u32), step: f64, report: Report, time_metric: Option<&str>) {
        let time = time_metric.and_then(|name| report.0.get(name)).copied().filter(|time| time.is_finite());
        // Adding zero makes -0 the 0 that Postgres takes it for.
        let step = step + 0.0;
        for (name, value) in report.0.into_iter().filter(|(name, _)| name != "step") {
            self.0.insert(
                (task_id, name.clone(), step.to_bits()),
                NewPoint { task_id, name, step, value: Number(value), time, attempt },
            );
        }
    }

    pub(super) fn json(&self) -> Json<Vec<&NewPoint>> {
        Json(self.0.values().collect())
    }
}

/// Stores the points in the parameter `$points`, for each row of `$gate` with which they meet `$condition`.
macro_rules! insert_points {
    ($gate:literal, $points:literal, $condition:literal) => {
        concat!(
            "INSERT INTO metrics (task_id, name, step, value, time, attempt) SELECT new.* FROM ",
            $gate,
            ", jsonb_to_recordset(",
            $points,
            ")
                AS new(task_id bigint, name text, step float8, value float8, time float8, attempt integer) WHERE ",
            $condition,
            " ON CONFLICT (task_id, name, step) DO UPDATE SET value = excluded.value, time = excluded.time, attempt = excluded.attempt"
        )
    };
}
pub(super) use insert_points;

/// Picks up to `$3` evenly spaced points of a series by their `index` and its `total`, with the first and the last.
macro_rules! is_kept {
    () => {
        "(total <= $3 OR index = 0 OR index * ($3 - 1) / greatest(total - 1, 1) > (index - 1) * ($3 - 1) / greatest(total - 1, 1))"
    };
}
pub(super) use is_kept;

impl Store {
    pub async fn insert_metrics(&self, task: TaskId, points: &MetricPoints, experiment: Option<i64>) -> Result<()> {
        let sql = concat!(
            "WITH news AS (UPDATE experiments SET generation = generation + 1 WHERE id = $2), totals AS (",
            super::outputs::add_outputs!("VALUES ($3, 0, jsonb_array_length($1))"),
            " RETURNING task_id) ",
            // The totals are locked first, as by a follower's write.
            insert_points!("totals", "$1", "new.task_id = totals.task_id")
        );
        bounded(sqlx::query(sql).bind(points.json()).bind(experiment).bind(task).execute(&self.api())).await.map(drop)
    }

    /// Has the leader look at these experiments again, from any replica.
    pub async fn note_new_reports(&self, experiments: &[i64]) -> Result<()> {
        let sql = "UPDATE experiments SET generation = generation + 1
            WHERE id IN (SELECT id FROM experiments WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE)";
        bounded(sqlx::query(sql).bind(experiments).execute(&self.leader())).await.map(drop)
    }

    /// The highest step of any of the task's metrics, each found by one probe of the index.
    pub async fn last_step(&self, task: TaskId) -> Result<Option<f64>> {
        let sql = "WITH RECURSIVE last AS (
                (SELECT name, step FROM metrics WHERE task_id = $1 ORDER BY name DESC, step DESC LIMIT 1)
                UNION ALL
                SELECT next.* FROM last, LATERAL (
                    SELECT name, step FROM metrics WHERE task_id = $1 AND name < last.name ORDER BY name DESC, step DESC LIMIT 1
                ) AS next
            ) SELECT max(step) FROM last";
        bounded(sqlx::query_scalar(sql).bind(task).fetch_one(&self.api())).await
    }

    /// Up to `most` evenly spaced points of each series, with its first and its last.
    pub async fn series(&self, task: TaskId, names: &[String], most: u32, most_in_all: i64) -> Result<Vec<Series>> {
        let sql = concat!(
            "SELECT name, total, step, value FROM (
                SELECT name, step, value, row_number() OVER (PARTITION BY name ORDER BY step) - 1 AS index,
                    count(*) OVER (PARTITION BY name) AS total
                FROM metrics WHERE task_id = $1 AND (cardinality($2) = 0 OR name = ANY($2))
            ) AS points
            WHERE ",
            is_kept!(),
            " ORDER BY name, step LIMIT $4"
        );
        let query = sqlx::query_as(sql).bind(task).bind(names).bind(i64::from(most)).bind(most_in_all);
        let rows: Vec<(String, i64, f64, f64)> = bounded(query.fetch_all(&self.api())).await?;
        let series = rows.chunk_by(|a, b| a.0 == b.0).map(|rows| Series {
            name: rows[0].0.clone(),
            rank: None,
            total: rows[0].1,
            points: rows.iter().map(|(_, _, step, value)| Point { step: *step, value: Number(*value) }).collect(),
        });
        Ok(series.collect())
    }
}
