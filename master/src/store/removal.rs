//! Removes work that has ended. An experiment's or a pipeline's row goes first, so that nothing can run it again.
//! Its tasks follow a few at a time, and `removals` remembers them through a crash.
//!
//! Throughout, `work` holds the ids of one task, one experiment, or a pipeline and its steps.

use berth_model::api::Removal;
use berth_model::{Seconds, TaskId};

use super::Store;
use super::calls::{bounded, read_each};
use crate::{Error, Result};

const TASKS_AT_ONCE: i64 = 200;

/// The tasks of the work in `$1`.
macro_rules! members {
    () => {
        "(SELECT * FROM tasks WHERE id = ANY($1)
            UNION ALL SELECT * FROM tasks WHERE trial IS NOT NULL AND (trial ->> 'experiment')::bigint = ANY($1))"
    };
}

/// Each unfinished task or experiment, as `claimant`, with each id that it still waits for or takes input from.
macro_rules! claims {
    () => {
        "(SELECT id AS claimant, named::bigint FROM (
            SELECT id, spec, inputs::jsonb, gate FROM tasks
            WHERE spec ?| '{after,inputs}' AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')
            UNION ALL SELECT id, spec::jsonb, inputs::jsonb, gate FROM experiments WHERE state NOT IN ('Succeeded', 'Failed', 'Cancelled')
        ) AS work, jsonb_array_elements(
            jsonb_path_query_array(spec, '$.inputs.*') || jsonb_path_query_array(coalesce(inputs, '{}'), '$.*.id')
            || CASE WHEN gate IS NULL THEN '[]' ELSE jsonb_path_query_array(spec, '$.after[*].id') END
        ) AS named)"
    };
}
pub(super) use claims;

/// Whether a row of `tasks` has a folder on a volume that is named after it.
macro_rules! owns_folder {
    () => {
        "(checkpoint_of IS NULL AND pool IN (SELECT name FROM pools WHERE pools.spec ->> 'checkpoint_volume' IS NOT NULL))"
    };
}
pub(super) use owns_folder;

/// What keeps work from being removed.
#[derive(Debug, PartialEq, serde::Deserialize)]
pub enum Obstacle {
    Unfinished(i64),
    /// The leader has yet to clear its Job away.
    Attended(TaskId),
    /// This work waits for it, or takes input from it.
    Claimed(i64),
    /// This work uses one of its folders, which is sealed and removed only through its owner.
    Shared(i64),
    Sealed(TaskId),
}

impl Store {
    /// The work in `gone_first` counts as removed already.
    pub async fn obstacle_to_removal(
        &self,
        work: &[i64],
        with_folders: bool,
        gone_first: &[i64],
    ) -> Result<Option<Obstacle>> {
        let sql = concat!(
            "WITH member AS (SELECT id, state, attention FROM ",
            members!(),
            " AS tasks), own AS (SELECT id FROM member UNION SELECT unnest($1)),
            gone AS (
                SELECT unnest($3) UNION SELECT jsonb_path_query(steps, '$[*].id')::bigint FROM pipelines WHERE id = ANY($3)
            ),
            found AS (
                SELECT 1 AS rank, 'Unfinished' AS kind, id FROM experiments WHERE id = ANY($1) AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')
                UNION ALL SELECT 2, 'Unfinished', id FROM member WHERE state NOT IN ('Succeeded', 'Failed', 'Cancelled')
                UNION ALL SELECT 3, 'Claimed', claimant FROM ",
            claims!(),
            " AS claims WHERE named IN (TABLE own)
                UNION ALL SELECT 4, 'Shared', id FROM (
                    SELECT coalesce((trial ->> 'experiment')::bigint, id) AS id, checkpoint_of FROM tasks WHERE checkpoint_of IS NOT NULL
                    UNION ALL SELECT id, checkpoint_of FROM experiments
                ) AS sharer WHERE checkpoint_of IN (TABLE own) AND NOT EXISTS (SELECT FROM own WHERE own.id = sharer.id)
                    AND id NOT IN (TABLE gone)
                UNION ALL SELECT 5, 'Sealed', task_id FROM seals WHERE $2 AND task_id IN (TABLE own)
                UNION ALL SELECT 6, 'Attended', id FROM member WHERE attention
            ) SELECT jsonb_build_object(kind, id)::text FROM found ORDER BY rank, id LIMIT 1"
        );
        let query = sqlx::query_scalar(sql).bind(work).bind(with_folders).bind(gone_first).persistent(false);
        Ok(read_each(bounded(query.fetch_all(&self.api())).await?).pop())
    }

    /// What the work has stored. Its id and its name are left empty.
    pub async fn survey_removal(&self, work: &[i64], with_folders: bool) -> Result<Removal> {
        let sql = concat!(
            "SELECT count(*), coalesce(sum(log_bytes), 0)::bigint, coalesce(sum(metric_points), 0)::bigint, count(*) FILTER (WHERE ",
            owns_folder!(),
            " AND NOT EXISTS (SELECT FROM cleared WHERE work_id = id)) FROM ",
            members!(),
            " AS tasks LEFT JOIN outputs ON task_id = id"
        );
        let query = sqlx::query_as(sql).bind(work).persistent(false);
        let (tasks, log_bytes, metric_points, all) = bounded(query.fetch_one(&self.api())).await?;
        let (folders, folders_left) = if with_folders { (all, 0) } else { (0, all) };
        Ok(Removal { tasks, log_bytes, metric_points, folders, folders_left, ..Removal::default() })
    }

    pub async fn begin_removal(&self, work: &[i64], with_folders: bool) -> Result<()> {
        let mut transaction = bounded(self.api().begin()).await?;
        let sql = "WITH pipeline AS (DELETE FROM pipelines WHERE id = ANY($1)),
            noted AS (
                INSERT INTO removals SELECT unnest($1), $2
                ON CONFLICT (work_id) DO UPDATE SET with_folders = removals.with_folders OR $2
            ) DELETE FROM experiments WHERE id = ANY($1) RETURNING state IN ('Succeeded', 'Failed', 'Cancelled')";
        let query = sqlx::query_scalar(sql).bind(work).bind(with_folders);
        let have_ended: Vec<bool> = bounded(query.fetch_all(&mut *transaction)).await?;
        if have_ended.contains(&false) {
            return Err(Error::Conflict("it has been run again just now, so nothing was removed".to_owned()));
        }
        bounded(transaction.commit()).await
    }

    /// One whose request has not seen it through.
    pub async fn abandoned_removal(&self) -> Result<Option<i64>> {
        let sql = "SELECT min(work_id) FROM removals WHERE began_at < now() - interval '30 seconds'";
        bounded(sqlx::query_scalar(sql).fetch_one(&self.api())).await
    }

    /// Takes one small step in removing one task or experiment. Returns whether there is more.
    pub async fn remove_some(&self, work: i64) -> Result<bool> {
        let sql = concat!(
            "SELECT id, with_folders FROM ",
            members!(),
            " AS tasks, removals WHERE work_id = ANY($1) LIMIT $2"
        );
        let query = sqlx::query_as(sql).bind([work]).bind(TASKS_AT_ONCE);
        let rows: Vec<(TaskId, bool)> = bounded(query.fetch_all(&self.api())).await?;
        let Some(&(_, with_folders)) = rows.first() else {
            let sql = "WITH told AS (DELETE FROM told WHERE work_id = $1), cleared AS (DELETE FROM cleared WHERE work_id = $1)
                DELETE FROM removals WHERE work_id = $1";
            return bounded(sqlx::query(sql).bind(work).execute(&self.api())).await.map(|_| false);
        };
        let tasks: Vec<TaskId> = rows.into_iter().map(|(id, _)| id).collect();
        if self.remove_some_output(&tasks).await? {
            return Ok(true);
        }
        if with_folders {
            self.doom_folders(&tasks).await?;
        }
        self.delete_tasks(&tasks).await.map(|()| true)
    }

    /// Returns whether there was any.
    async fn remove_some_output(&self, tasks: &[TaskId]) -> Result<bool> {
        let sql = "WITH logs AS (
                DELETE FROM log_chunks WHERE ctid = ANY(ARRAY(SELECT ctid FROM log_chunks WHERE task_id = ANY($1) LIMIT 200)) RETURNING 1
            ), points AS (
                DELETE FROM metrics WHERE ctid = ANY(ARRAY(SELECT ctid FROM metrics WHERE task_id = ANY($1) LIMIT 10000)) RETURNING 1
            ), uses AS (
                DELETE FROM samples WHERE ctid = ANY(ARRAY(SELECT ctid FROM samples WHERE task_id = ANY($1) LIMIT 10000)) RETURNING 1
            ) SELECT EXISTS (TABLE logs UNION ALL TABLE points UNION ALL TABLE uses)";
        bounded(sqlx::query_scalar(sql).bind(tasks).fetch_one(&self.api())).await
    }

    /// A seal stays while others still use the folder.
    async fn delete_tasks(&self, tasks: &[TaskId]) -> Result<()> {
        let sql = "WITH gone AS (DELETE FROM tasks WHERE id = ANY($1) RETURNING *),
            for_usage AS (
                INSERT INTO removed_tasks SELECT id, coalesce((trial ->> 'experiment')::bigint, id), user_name, team, pool, labels
                FROM gone WHERE EXISTS (SELECT FROM holdings WHERE task_id = id)
            ),
            trials AS (DELETE FROM trials WHERE task_id = ANY($1)),
            allocations AS (DELETE FROM allocations WHERE task_id = ANY($1)),
            events AS (DELETE FROM events WHERE task_id = ANY($1)),
            cursors AS (DELETE FROM log_cursors WHERE task_id = ANY($1)),
            outputs AS (DELETE FROM outputs WHERE task_id = ANY($1)),
            arrivals AS (DELETE FROM arrivals WHERE task_id = ANY($1)),
            cleared AS (DELETE FROM cleared WHERE work_id = ANY($1))
            DELETE FROM seals WHERE task_id = ANY($1) AND NOT EXISTS (SELECT FROM tasks WHERE checkpoint_of = task_id)";
        bounded(sqlx::query(sql).bind(tasks).execute(&self.api())).await.map(drop)
    }

    /// A page of the tasks of the work, from after the id `after`.
    pub async fn tasks_of_work(&self, work: &[i64], after: TaskId) -> Result<Vec<TaskId>> {
        let sql = concat!("SELECT id FROM ", members!(), " AS tasks WHERE id > $2 ORDER BY id LIMIT 5000");
        bounded(sqlx::query_scalar(sql).bind(work).bind(after).persistent(false).fetch_all(&self.api())).await
    }

    /// Looks at a page of ids after `after`. Returns the last that is older than `life`, if any, and the work among them
    /// that ended longer ago than that. Stored data never counts, nor with `has_folders` work that is without them.
    pub async fn work_past(
        &self,
        life: Seconds,
        has_folders: bool,
        after: i64,
    ) -> Result<(Option<i64>, Vec<Vec<i64>>)> {
        let sql = "WITH page AS (
                SELECT * FROM (
                    (SELECT id, created_at, ARRAY[id] AS work, trial IS NULL AND NOT coalesce(labels ? $4, false) AS is_whole
                        FROM tasks WHERE id > $3 ORDER BY id LIMIT 1000)
                    UNION ALL (SELECT id, created_at, ARRAY[id], true FROM experiments WHERE id > $3 ORDER BY id LIMIT 1000)
                    UNION ALL (SELECT id, created_at, id || ARRAY(
                        SELECT jsonb_path_query(steps, '$[*].id')::bigint UNION ALL SELECT jsonb_path_query(steps, '$[*].earlier_ids[*]')::bigint
                    ), true FROM pipelines WHERE id > $3 ORDER BY id LIMIT 1000)
                    ORDER BY id LIMIT 1000
                ) AS first WHERE created_at < $1
            ) SELECT (SELECT max(id) FROM page), ARRAY(
                SELECT to_jsonb(work)::text FROM page WHERE is_whole
                    AND NOT EXISTS (SELECT FROM tasks WHERE tasks.id = ANY(work)
                        AND coalesce((status #>> '{phase,Finished,at}')::timestamptz, 'infinity') > $1)
                    AND NOT EXISTS (SELECT FROM experiments WHERE experiments.id = ANY(work)
                        AND coalesce((progress ->> 'finished_at')::timestamptz, 'infinity') > $1)
                    AND NOT EXISTS (SELECT FROM pipelines WHERE steps @> jsonb_build_array(jsonb_build_object('id', page.id))
                        OR steps @> jsonb_build_array(jsonb_build_object('earlier_ids', jsonb_build_array(page.id))))
                    AND NOT ($2 AND NOT EXISTS (
                        SELECT FROM unnest(work) AS part LEFT JOIN experiments ON experiments.id = part WHERE NOT EXISTS (
                            SELECT FROM cleared WHERE work_id = part AND cleared.generation >= coalesce(experiments.generation, 0))))
            )";
        let cutoff = jiff::Timestamp::now().saturating_sub(life.duration()).map_err(Error::internal)?;
        let query = sqlx::query_as(sql).bind(jiff_sqlx::Timestamp::from(cutoff)).bind(has_folders).bind(after);
        let (last, work) = bounded(query.bind(berth_model::api::DATA_LABEL).fetch_one(&self.api())).await?;
        Ok((last, read_each(work)))
    }
}
