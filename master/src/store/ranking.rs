//! The value by which each trial is ranked, and the order that follows from it.

use std::collections::HashMap;

use berth_model::TaskId;
use berth_model::api::Point;
use berth_model::experiment::{Pick, Ranking};
use berth_model::metrics::Number;

use super::Store;
use super::calls::bounded;
use crate::Result;

/// A subquery, `point`, of at most one `step` and `value`. The last value is that at the highest step of the last
/// attempt that reported it. It also stands in for a lowest or highest where no value is finite.
macro_rules! ranked_point {
    ($task:literal, $metric:literal, $pick:literal) => {
        concat!(
            "(SELECT step, value FROM ((SELECT 1 AS choice, step, value FROM metrics WHERE ",
            $pick,
            " <> 'last' AND task_id = ",
            $task,
            " AND name = ",
            $metric,
            " AND abs(value) < 'infinity' ORDER BY CASE ",
            $pick,
            " WHEN 'lowest' THEN value ELSE -value END, step LIMIT 1)
            UNION ALL (SELECT 2, step, value FROM metrics WHERE task_id = ",
            $task,
            " AND name = ",
            $metric,
            " ORDER BY attempt DESC, step DESC LIMIT 1)) AS choices ORDER BY choice LIMIT 1) AS point"
        )
    };
}
pub(super) use ranked_point;

/// The order of `trials`, with the best first. The index `trials_by_rank` has it.
macro_rules! best_first {
    () => {
        "ORDER BY score = 'infinity', reach DESC, score, number"
    };
}
pub(super) use best_first;

/// A task, with the metric and the value of it that is wanted.
pub type WantedPoint<'a> = (TaskId, &'a str, Pick);

impl Store {
    pub async fn ranked_points(&self, wanted: &[WantedPoint<'_>]) -> Result<HashMap<TaskId, Point>> {
        if wanted.is_empty() {
            return Ok(HashMap::new());
        }
        let sql = concat!(
            "SELECT task, step, value FROM unnest($1, $2, $3) AS wanted(task, metric, pick), LATERAL ",
            ranked_point!("task", "metric", "pick")
        );
        let query = sqlx::query_as(sql)
            .bind(wanted.iter().map(|(task, ..)| *task).collect::<Vec<_>>())
            .bind(wanted.iter().map(|(_, metric, _)| *metric).collect::<Vec<_>>())
            .bind(wanted.iter().map(|(.., pick)| pick.as_str()).collect::<Vec<_>>());
        let rows: Vec<(TaskId, f64, f64)> = bounded(query.fetch_all(&self.api())).await?;
        Ok(rows
            .into_iter()
            .map(|(task, step, value)| (task, Point { step, value: Number(value), attempt: None }))
            .collect())
    }

    /// A page of trials, in the order in which they were made.
    pub async fn trials_in_order(&self, experiment: i64, skipped: i64, limit: i64) -> Result<Vec<TaskId>> {
        let sql = "SELECT task_id FROM trials WHERE experiment_id = $1 AND number > $2 ORDER BY number LIMIT $3";
        bounded(sqlx::query_scalar(sql).bind(experiment).bind(skipped).bind(limit).fetch_all(&self.api())).await
    }

    /// A page of trials, as the searcher ranks them.
    pub async fn trials_by_rank(&self, experiment: i64, skipped: i64, limit: i64) -> Result<Vec<TaskId>> {
        let sql = concat!("SELECT task_id FROM trials WHERE experiment_id = $1 ", best_first!(), " OFFSET $2 LIMIT $3");
        bounded(sqlx::query_scalar(sql).bind(experiment).bind(skipped).bind(limit).fetch_all(&self.api())).await
    }

    /// The same by any metric. As in `Trial::merit`, a failed trial can win only if it ran out of time.
    pub async fn trials_reranked(
        &self,
        experiment: i64,
        ranking: &Ranking,
        skipped: i64,
        limit: i64,
    ) -> Result<Vec<TaskId>> {
        let sql = concat!(
            "SELECT id FROM (
                SELECT id, reach, number, CASE WHEN abs(value) < 'infinity'
                    AND (state <> 'Failed' OR status #>> '{phase,Finished,cause,reason}' = 'TimeLimit')
                    THEN value * $4 ELSE 'infinity' END AS score
                FROM trials JOIN tasks ON id = task_id LEFT JOIN LATERAL ",
            ranked_point!("id", "$2", "$3"),
            " ON true WHERE experiment_id = $1) AS rescored ",
            best_first!(),
            " OFFSET $5 LIMIT $6"
        );
        let query = sqlx::query_scalar(sql).bind(experiment).bind(&ranking.metric).bind(ranking.pick().as_str());
        bounded(query.bind(ranking.sign()).bind(skipped).bind(limit).fetch_all(&self.api())).await
    }

    pub async fn has_any_trial_reported(&self, experiment: i64, metric: &str) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT FROM trials WHERE experiment_id = $1
            AND EXISTS (SELECT FROM metrics WHERE task_id = trials.task_id AND name = $2))";
        bounded(sqlx::query_scalar(sql).bind(experiment).bind(metric).fetch_one(&self.api())).await
    }

    /// The names that the first trials have reported.
    pub async fn trial_metric_names(&self, experiment: i64) -> Result<Vec<String>> {
        bounded(sqlx::query_scalar(METRIC_NAMES).bind(experiment).fetch_all(&self.api())).await
    }
}

/// The names that an experiment's first trials have reported, each found by one probe of the index.
pub(super) const METRIC_NAMES: &str = "WITH RECURSIVE names AS (
        SELECT task_id, (SELECT min(name) FROM metrics WHERE task_id = trials.task_id) AS name
        FROM trials WHERE experiment_id = $1 AND number <= 20
        UNION ALL
        SELECT task_id, (SELECT min(name) FROM metrics WHERE task_id = names.task_id AND name > names.name)
        FROM names WHERE name IS NOT NULL
    ) SELECT DISTINCT name FROM (SELECT name FROM names WHERE name IS NOT NULL LIMIT 1000) AS some_names ORDER BY name";
