//! Reads waiting tasks by the group, so that a long queue costs the leader few specs to parse.

use std::ops::Range;

use berth_core::Alike;
use berth_model::TaskId;

use super::Store;
use super::calls::{bounded, read_or_report};
use super::tasks::source_pools;
use crate::{Error, Result};

/// Groups the rows of `$tasks` by all that the scheduler could care about. Text compares faster than JSON.
macro_rules! in_groups {
    ($tasks:literal) => {
        concat!(
            "SELECT array_agg(id), user_name, (shape::jsonb || '{\"name\": \"\"}')::text, sources FROM (
                SELECT id, user_name, ",
            source_pools!(),
            " AS sources, CASE
                    WHEN status IS NOT NULL THEN NULL
                    WHEN jsonb_typeof(spec) = 'object' THEN spec - '{name,run,workdir,env,labels,after,start_after,inputs}'::text[]
                    ELSE spec
                END::text COLLATE \"C\" AS shape FROM ",
            $tasks,
            ") AS shapes GROUP BY user_name, shape, sources"
        )
    };
}

#[derive(sqlx::FromRow)]
struct Row(Vec<TaskId>, Option<String>, Option<String>, Option<Vec<String>>);

#[derive(Default)]
pub struct QueuePage {
    /// Every task of the page.
    pub ids: Vec<TaskId>,
    pub groups: Vec<Alike>,
    /// Those that have a status, and so are in no group.
    pub with_status: Vec<TaskId>,
}

impl QueuePage {
    fn of(rows: Vec<Row>) -> Self {
        let mut page = Self::default();
        for Row(ids, user, shape, sources) in rows {
            page.ids.extend(&ids);
            let Some((user, shape)) = user.zip(shape) else {
                page.with_status.extend(ids);
                continue;
            };
            let unreadable = |error| {
                let first = ids.first().unwrap_or(&0);
                Error::Internal(format!("the row of task {first} cannot be read: {error}"))
            };
            let spec = read_or_report(serde_json::from_str(&shape).map_err(unreadable));
            page.groups.extend(spec.map(|spec| Alike { ids, user, sources: sources.unwrap_or_default(), spec }));
        }
        page
    }
}

impl Store {
    /// Ids commit out of order, so this keeps no position. A commit removes what has been seen.
    pub async fn arrivals(&self, limit: usize) -> Result<QueuePage> {
        let sql = in_groups!(
            "(SELECT task_id AS id FROM arrivals ORDER BY task_id LIMIT $1) AS arrived
            LEFT JOIN LATERAL (
                SELECT user_name, status, spec, inputs, checkpoint_of FROM tasks WHERE tasks.id = arrived.id LIMIT 1
            ) AS tasks ON true"
        );
        bounded(sqlx::query_as(sql).bind(limit as i64).fetch_all(&self.leader())).await.map(QueuePage::of)
    }

    /// The waiting tasks that need no attention. A range bounds the work under any plan, as a LIMIT would not.
    pub async fn queue_page(&self, ids: Range<TaskId>) -> Result<QueuePage> {
        let sql =
            in_groups!("tasks WHERE state = 'Queued' AND NOT attention AND gate IS NULL AND id >= $1 AND id < $2");
        bounded(sqlx::query_as(sql).bind(ids.start).bind(ids.end).fetch_all(&self.leader())).await.map(QueuePage::of)
    }

    /// The pool's oldest tasks that are Queued or Paused.
    pub async fn waiting_in(&self, pool: &str, limit: i64) -> Result<Vec<Alike>> {
        let sql = in_groups!(
            "(SELECT id, user_name, NULL AS status, spec, inputs, checkpoint_of FROM tasks
            WHERE pool = $1 AND state IN ('Queued', 'Paused') ORDER BY id LIMIT $2) AS tasks"
        );
        let rows = bounded(sqlx::query_as(sql).bind(pool).bind(limit).persistent(false).fetch_all(&self.api())).await?;
        Ok(QueuePage::of(rows).groups)
    }

    /// The lowest and the highest id among the waiting tasks.
    pub async fn queue_span(&self) -> Result<Option<(TaskId, TaskId)>> {
        let query = sqlx::query_as("SELECT min(id), max(id) FROM tasks WHERE state = 'Queued'");
        let (first, last): (Option<TaskId>, Option<TaskId>) = bounded(query.fetch_one(&self.leader())).await?;
        Ok(first.zip(last))
    }

    /// Renews the statistics by which Postgres chooses an index for a list of tasks.
    pub async fn analyze_tasks(&self) -> Result<()> {
        // With a list of columns, it would skip the indexes' expressions.
        bounded(sqlx::query("ANALYZE (SKIP_LOCKED) tasks").execute(&self.api())).await.map(drop)
    }

    /// Whether Postgres has counted the tasks, and found next to none.
    pub async fn are_tasks_thought_few(&self) -> Result<bool> {
        let sql = "SELECT reltuples BETWEEN 0 AND 100 FROM pg_class WHERE oid = 'tasks'::regclass";
        bounded(sqlx::query_scalar(sql).fetch_one(&self.api())).await
    }
}
