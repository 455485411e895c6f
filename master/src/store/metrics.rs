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

/// Thins the rows of `$points`, which have a `name`, `rank`, `step`, `value` and `attempt`, to at most `$3` for each name
/// and rank, and `$4` in all. It keeps the first and the last point. Of each even stretch between them it keeps the lowest,
/// the highest, and one that is not finite, so that no spike is lost.
macro_rules! thinned {
    ($points:literal) => {
        concat!(
            "WITH numbered AS (
                SELECT *, abs(value) < 'infinity' AS is_finite, row_number() OVER series - 1 AS index, count(*) OVER series AS total,
                    ($3 - 2) / CASE WHEN bool_and(abs(value) < 'infinity') OVER series THEN 2 ELSE 3 END AS stretches
                FROM (",
            $points,
            ") AS points
                WINDOW series AS (PARTITION BY name, rank ORDER BY step ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
            ), extremes AS (
                SELECT name, rank, total, is_finite, min(ARRAY[value, step, attempt]) AS lowest, max(ARRAY[value, step, attempt]) AS highest
                FROM numbered, LATERAL (SELECT total <= $3 OR index IN (0, total - 1)) AS place(stands_alone)
                WHERE stands_alone OR stretches > 0
                GROUP BY 1, 2, 3, 4, CASE WHEN stands_alone THEN -1 - index ELSE (index - 1) * stretches / (total - 2) END
            )
            SELECT name, rank, total, point[2] AS step, point[1] AS value, point[3]::integer AS attempt
            FROM extremes, LATERAL (VALUES (highest), (CASE WHEN is_finite THEN nullif(lowest, highest) END)) AS kept(point)
            WHERE point IS NOT NULL ORDER BY name, rank, step LIMIT $4"
        )
    };
}
pub(super) use thinned;

/// A row of [`thinned`].
#[derive(sqlx::FromRow)]
pub(super) struct KeptPoint {
    name: String,
    rank: Option<i32>,
    total: i64,
    step: f64,
    value: f64,
    attempt: Option<i32>,
}

impl KeptPoint {
    fn point(&self) -> Point {
        Point { step: self.step, value: Number(self.value), attempt: self.attempt.map(i32::unsigned_abs) }
    }

    pub(super) fn into_series(rows: &[Self]) -> Vec<Series> {
        let series = rows.chunk_by(|a, b| a.name == b.name && a.rank == b.rank).map(|rows| Series {
            name: rows[0].name.clone(),
            rank: rows[0].rank.map(i32::unsigned_abs),
            total: rows[0].total,
            points: rows.iter().map(Self::point).collect(),
            latest: rows.last().map(Self::point),
            attempt: None,
        });
        series.collect()
    }
}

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

    /// Up to `most` points of each series.
    pub async fn series(&self, task: TaskId, names: &[String], most: u32, most_in_all: i64) -> Result<Vec<Series>> {
        let sql = thinned!(
            "SELECT name, NULL::integer AS rank, step, value, attempt FROM metrics
            WHERE task_id = $1 AND (cardinality($2) = 0 OR name = ANY($2))"
        );
        let query = sqlx::query_as(sql).bind(task).bind(names).bind(i64::from(most)).bind(most_in_all);
        let mut series = KeptPoint::into_series(&bounded(query.fetch_all(&self.api())).await?);

        let sql = "SELECT latest.* FROM unnest($2) AS wanted, LATERAL (
            SELECT name, NULL::integer AS rank, 0::bigint AS total, step, value, attempt FROM metrics
            WHERE task_id = $1 AND name = wanted ORDER BY attempt DESC, step DESC LIMIT 1
        ) AS latest";
        let names: Vec<&str> = series.iter().map(|series| series.name.as_str()).collect();
        let latest: Vec<KeptPoint> = bounded(sqlx::query_as(sql).bind(task).bind(names).fetch_all(&self.api())).await?;
        let latest: HashMap<&str, Point> = latest.iter().map(|row| (row.name.as_str(), row.point())).collect();
        for series in &mut series {
            series.latest = latest.get(series.name.as_str()).cloned();
            series.attempt = series.latest.as_ref().and_then(|point| point.attempt);
        }
        Ok(series)
    }
}
