//! Checkpoint folders that are to be taken off their volumes.

use std::time::Duration;

use berth_model::TaskId;
use sqlx::FromRow;

use super::Store;
use super::calls::bounded;
use super::ranking::best_first;
use super::removal::{claims, owns_folder};
use crate::Result;

/// Whether other work needs the folder in the row `folder`, which has a `task_id` and a `submission`.
macro_rules! is_needed {
    () => {
        concat!(
            "(EXISTS (SELECT FROM tasks AS sharer WHERE sharer.checkpoint_of = folder.task_id AND (
                coalesce((sharer.trial ->> 'experiment')::bigint, sharer.id) <> folder.submission
                OR sharer.state NOT IN ('Succeeded', 'Failed', 'Cancelled')
            )) OR folder.task_id IN (SELECT checkpoint_of FROM experiments WHERE checkpoint_of IS NOT NULL)
            OR folder.task_id IN (SELECT task_id FROM seals) OR folder.task_id IN (SELECT named FROM ",
            claims!(),
            " AS claims))"
        )
    };
}

#[derive(FromRow)]
pub struct DoomedFolder {
    pub task_id: TaskId,
    /// On the volume, after the installation's.
    pub name: String,
    pub pool: String,
    pub team: String,
    /// Where its task last ran.
    pub namespace: Option<String>,
    pub node: Option<String>,
}

/// Work whose folder a submission names.
#[derive(FromRow)]
pub struct NamedFolder {
    pub user_name: String,
    pub submission: i64,
    pub is_cleared: bool,
}

impl Store {
    /// Leaves out the folders that are sealed, or that other work needs.
    pub async fn doom_folders(&self, tasks: &[TaskId]) -> Result<()> {
        let sql = concat!(
            "WITH doomed AS (INSERT INTO doomed_folders SELECT * FROM (
                SELECT id AS task_id, coalesce((trial ->> 'experiment')::bigint, id) AS submission, coalesce(folder, id::text), pool, team,
                    status #>> '{allocation,job,namespace}' AS namespace, status #>> '{allocation,ranks,0,node}' AS node
                FROM tasks WHERE id = ANY($1) AND state IN ('Succeeded', 'Failed', 'Cancelled') AND ",
            owns_folder!(),
            ") AS folder WHERE NOT ",
            is_needed!(),
            " ON CONFLICT DO NOTHING RETURNING task_id) INSERT INTO cleared SELECT task_id, 0 FROM doomed ON CONFLICT DO NOTHING"
        );
        bounded(sqlx::query(sql).bind(tasks).execute(&self.api())).await.map(drop)
    }

    pub async fn note_cleared(&self, work: &[i64]) -> Result<()> {
        let sql = "INSERT INTO cleared SELECT part, coalesce(generation, 0) FROM unnest($1) AS part LEFT JOIN experiments ON id = part
            ON CONFLICT (work_id) DO UPDATE SET generation = excluded.generation";
        bounded(sqlx::query(sql).bind(work).execute(&self.api())).await.map(drop)
    }

    /// None for work that is not stored.
    pub async fn named_folder(&self, work: i64) -> Result<Option<NamedFolder>> {
        let sql = "SELECT user_name, submission, EXISTS (SELECT FROM cleared WHERE work_id = $1 AND generation >= since) AS is_cleared FROM (
                SELECT user_name, coalesce((trial ->> 'experiment')::bigint, id), CASE WHEN checkpoint_of IS NULL THEN 0 END FROM tasks WHERE id = $1
                UNION ALL SELECT user_name, id, generation FROM experiments WHERE id = $1
            ) AS work(user_name, submission, since)";
        bounded(sqlx::query_as(sql).bind(work).fetch_optional(&self.api())).await
    }

    /// Some that one pod can remove. Those which a submission has named in the meantime are spared.
    pub async fn due_folders(&self) -> Result<Vec<DoomedFolder>> {
        let sql = "SELECT * FROM doomed_folders WHERE due_at <= now() AND (pool, team, coalesce(namespace, '')) = (
            SELECT pool, team, coalesce(namespace, '') FROM doomed_folders WHERE due_at <= now() ORDER BY due_at LIMIT 1
        ) ORDER BY task_id LIMIT 200";
        let mut folders: Vec<DoomedFolder> = bounded(sqlx::query_as(sql).fetch_all(&self.api())).await?;
        if folders.is_empty() {
            return Ok(folders);
        }
        let sql = concat!(
            "WITH spared AS (DELETE FROM doomed_folders AS folder WHERE task_id = ANY($1) AND ",
            is_needed!(),
            " RETURNING task_id), uncleared AS (DELETE FROM cleared WHERE work_id IN (TABLE spared)) TABLE spared"
        );
        let ids: Vec<TaskId> = folders.iter().map(|folder| folder.task_id).collect();
        let spared: Vec<TaskId> = bounded(sqlx::query_scalar(sql).bind(ids).fetch_all(&self.api())).await?;
        folders.retain(|folder| !spared.contains(&folder.task_id));
        Ok(folders)
    }

    pub async fn forget_folders(&self, tasks: &[TaskId]) -> Result<()> {
        let query = sqlx::query("DELETE FROM doomed_folders WHERE task_id = ANY($1)").bind(tasks);
        bounded(query.execute(&self.api())).await.map(drop)
    }

    pub async fn put_off_folders(&self, tasks: &[TaskId], why: &str, pause: Duration) -> Result<()> {
        let query =
            sqlx::query("UPDATE doomed_folders SET last_error = $2, due_at = now() + $3 WHERE task_id = ANY($1)");
        bounded(query.bind(tasks).bind(why).bind(pause).execute(&self.api())).await.map(drop)
    }

    /// How many of the work's folders are still there, and why one could not be removed.
    pub async fn folders_pending(&self, work: &[i64]) -> Result<(i64, Option<String>)> {
        let query = sqlx::query_as("SELECT count(*), min(last_error) FROM doomed_folders WHERE submission = ANY($1)");
        bounded(query.bind(work).fetch_one(&self.api())).await
    }

    /// An ended search with `keep_checkpoints` that has not been pruned: its id, its generation, and the trials to keep.
    /// Those are none if it has no best trial.
    pub async fn search_to_prune(&self) -> Result<Option<(i64, i64, Vec<TaskId>)>> {
        let sql = concat!(
            "SELECT id, generation, ARRAY(SELECT task_id FROM trials WHERE experiment_id = id AND score < 'infinity' ",
            best_first!(),
            " LIMIT (spec #>> '{searcher,keep_checkpoints}')::bigint) FROM experiments
            WHERE spec #>> '{searcher,keep_checkpoints}' IS NOT NULL AND pruned_generation < generation
                AND state IN ('Succeeded', 'Failed', 'Cancelled') LIMIT 1"
        );
        bounded(sqlx::query_as(sql).fetch_optional(&self.api())).await
    }

    pub async fn note_pruned(&self, experiment: i64, generation: i64) -> Result<()> {
        let query = sqlx::query("UPDATE experiments SET pruned_generation = $2 WHERE id = $1");
        bounded(query.bind(experiment).bind(generation).execute(&self.api())).await.map(drop)
    }
}
