//! Removes what is old. Each removal is one small batch.

use berth_model::{Seconds, TaskId};
use jiff::Timestamp;

use super::calls::bounded;
use super::log_format::notice_chunk;
use super::ranking::ranked_point;
use super::{Output, Store};
use crate::Result;

impl Store {
    /// A page of the tasks that have stored something, each with its end if it has ended.
    pub async fn outputs_after(&self, after: TaskId) -> Result<Vec<(TaskId, Output, Option<Timestamp>)>> {
        let sql = "SELECT task_id, log_bytes, metric_points, (SELECT status #>> '{phase,Finished,at}' FROM tasks WHERE id = task_id)
            FROM outputs WHERE task_id > $1 ORDER BY task_id LIMIT 1000";
        let rows: Vec<(TaskId, i64, i64, Option<String>)> =
            bounded(sqlx::query_as(sql).bind(after).fetch_all(&self.api())).await?;
        let read = |(task, log_bytes, metric_points, end): (_, _, _, Option<String>)| {
            (task, Output { log_bytes, metric_points }, end.and_then(|end| end.parse().ok()))
        };
        Ok(rows.into_iter().map(read).collect())
    }

    /// Returns whether there may be more.
    pub async fn remove_some_samples(&self, task: TaskId) -> Result<bool> {
        let sql = "DELETE FROM samples WHERE task_id = $1 AND ctid = ANY(ARRAY(SELECT ctid FROM samples WHERE task_id = $1 LIMIT 5000))";
        Ok(bounded(sqlx::query(sql).bind(task).execute(&self.api())).await?.rows_affected() > 0)
    }

    /// Returns whether there may be more. Once there is none, `notice` is left as the log's only line.
    pub async fn remove_some_log(&self, task: TaskId, notice: &str) -> Result<bool> {
        let sql = "WITH removed AS (
                DELETE FROM log_chunks WHERE task_id = $1 AND id IN (SELECT id FROM log_chunks WHERE task_id = $1 ORDER BY id LIMIT 100) RETURNING 1
            ), last AS (UPDATE outputs SET log_bytes = 0 WHERE task_id = $1 AND (SELECT count(*) FROM removed) < 100 RETURNING 1),
            notice AS (INSERT INTO log_chunks (task_id, attempt, rank, lines, data) SELECT $1, 1, 0, 1, $2 FROM last)
            SELECT count(*) = 100 FROM removed";
        let line = notice_chunk(Timestamp::now(), notice);
        bounded(sqlx::query_scalar(sql).bind(task).bind(line).fetch_one(&self.api())).await
    }

    /// Returns whether there may be more. A trial keeps its result, which leaderboards show.
    pub async fn remove_some_metrics(&self, task: TaskId) -> Result<bool> {
        let sql = concat!(
            "WITH result AS (SELECT trial ->> 'metric', step FROM tasks, LATERAL ",
            ranked_point!("id", "trial ->> 'metric'", "trial ->> 'pick'"),
            " WHERE id = $1
            ), removed AS (
                DELETE FROM metrics WHERE task_id = $1 AND ctid = ANY(ARRAY(
                    SELECT ctid FROM metrics WHERE task_id = $1 AND (name, step) NOT IN (SELECT * FROM result) LIMIT 5000
                )) RETURNING 1
            ), last AS (UPDATE outputs SET metric_points = 0 WHERE task_id = $1 AND (SELECT count(*) FROM removed) < 5000)
            SELECT count(*) = 5000 FROM removed"
        );
        bounded(sqlx::query_scalar(sql).bind(task).fetch_one(&self.api())).await
    }

    pub async fn forget_empty_output(&self, task: TaskId) -> Result<()> {
        let query = sqlx::query("DELETE FROM outputs WHERE task_id = $1 AND log_bytes = 0 AND metric_points = 0");
        bounded(query.bind(task).execute(&self.api())).await.map(drop)
    }

    /// Returns whether there was one. The row's age is checked again under its lock, against a use just now.
    pub async fn remove_an_unused_workdir(&self, life: Seconds) -> Result<bool> {
        let sql = "DELETE FROM workdirs WHERE uploaded_at < now() - $1 * interval '1 second' AND id = (
            SELECT id FROM workdirs WHERE uploaded_at < now() - $1 * interval '1 second'
            AND NOT EXISTS (SELECT FROM tasks WHERE spec ->> 'workdir' = workdirs.id AND state NOT IN ('Succeeded', 'Failed', 'Cancelled'))
            AND NOT EXISTS (SELECT FROM experiments WHERE spec ->> 'workdir' = workdirs.id AND state NOT IN ('Succeeded', 'Failed', 'Cancelled'))
            LIMIT 1)";
        Ok(bounded(sqlx::query(sql).bind(f64::from(life.0)).execute(&self.api())).await?.rows_affected() > 0)
    }
}
