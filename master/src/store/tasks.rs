//! Task rows: intent in, and status out.

use berth_core::TaskRecord;
use berth_model::{TaskId, TaskSpec};
use berth_planner::lifecycle::{Status, Wish};
use sqlx::FromRow;
use sqlx::types::Json;

use super::Store;
use super::calls::{bounded, read_optional, read_or_report};
use crate::{Error, Result};

/// For a row of `tasks` with several pools: the pools of the other work whose folders it mounts.
macro_rules! source_pools {
    () => {
        "CASE WHEN tasks.spec ? 'choices' AND (tasks.inputs IS NOT NULL OR tasks.checkpoint_of IS NOT NULL) THEN ARRAY(
            SELECT DISTINCT found.pool FROM (
                SELECT (value ->> 'id')::bigint FROM json_each(tasks.inputs) UNION ALL SELECT tasks.checkpoint_of
            ) AS named(id), LATERAL (
                SELECT source.pool FROM tasks AS source WHERE source.id = named.id
                UNION ALL SELECT experiments.pool FROM experiments WHERE experiments.id = named.id
            ) AS found ORDER BY 1
        ) END"
    };
}
pub(super) use source_pools;

/// A new task is stored as observed, and has a row in `arrivals` until it really is.
macro_rules! select_tasks {
    ($rest:expr) => {
        concat!(
            "SELECT id, created_at, user_name, coalesce(checkpoint_of, id) AS checkpoint_of, spec::text, wish, generation,
                EXISTS (SELECT FROM seals WHERE task_id = coalesce(checkpoint_of, id)) AS is_sealed,
                coalesce(folder, coalesce(checkpoint_of, id)::text) AS folder, gate::text, inputs::text,
                observed_generation - (
                    SELECT count(*) FROM arrivals WHERE task_id = id AND observed_generation = 1 AND status IS NULL
                ) AS observed_generation, status::text, trial::text, pool, ",
            $crate::store::tasks::source_pools!(),
            " AS sources FROM tasks ",
            $rest
        )
    };
}
pub(super) use select_tasks;

/// Its JSON is read later, so that one unreadable row spoils no other.
#[derive(FromRow)]
pub struct TaskRow {
    pub id: TaskId,
    pub generation: i64,
    created_at: jiff_sqlx::Timestamp,
    user_name: String,
    checkpoint_of: TaskId,
    is_sealed: bool,
    folder: String,
    gate: Option<String>,
    inputs: Option<String>,
    spec: String,
    wish: String,
    observed_generation: i64,
    status: Option<String>,
    trial: Option<String>,
    /// For a task with several pools, the stored spec stays that of the first.
    pool: String,
    sources: Option<Vec<String>>,
}

const WISHES: [(Wish, &str); 4] =
    [(Wish::Run, "run"), (Wish::Pause, "pause"), (Wish::Cancel, "cancel"), (Wish::StopEarly, "stop")];

pub(super) fn wish_word(wish: Wish) -> &'static str {
    WISHES.iter().find(|(known, _)| *known == wish).map_or("", |(_, word)| word)
}

pub(super) fn read_wish(word: &str) -> Result<Wish> {
    let found = WISHES.iter().find(|(_, known)| *known == word);
    found.map(|(wish, _)| *wish).ok_or_else(|| Error::Internal(format!("the wish `{word}` is unknown")))
}

impl TaskRow {
    pub fn read(self) -> Result<TaskRecord> {
        let id = self.id;
        let unreadable =
            |error: &dyn std::fmt::Display| Error::Internal(format!("the row of task {id} cannot be read: {error}"));
        let status = self.status.as_deref().map(serde_json::from_str).transpose();
        let mut spec: TaskSpec = serde_json::from_str(&self.spec).map_err(|error| unreadable(&error))?;
        spec.move_to(&self.pool);
        Ok(TaskRecord {
            id,
            created_at: self.created_at.to_jiff(),
            user: self.user_name,
            checkpoint_of: self.checkpoint_of,
            is_sealed: self.is_sealed,
            folder: self.folder,
            gate: read_optional(self.gate).map_err(|error| unreadable(&error))?,
            inputs: read_optional(self.inputs).map_err(|error| unreadable(&error))?.unwrap_or_default(),
            sources: self.sources.unwrap_or_default(),
            spec,
            wish: read_wish(&self.wish).map_err(|error| unreadable(&error))?,
            trial: self.trial.as_deref().map(serde_json::from_str).transpose().map_err(|error| unreadable(&error))?,
            generation: self.generation,
            observed_generation: self.observed_generation,
            status: status.map_err(|error| unreadable(&error))?.unwrap_or_default(),
        })
    }

    /// For lists and the loop, which go on without it.
    pub fn read_or_report(self) -> Option<TaskRecord> {
        read_or_report(self.read())
    }
}

impl Store {
    pub async fn waiting_tasks(&self, user: &str) -> Result<u64> {
        // An experiment that waits at its gate counts with the trials that it will make at once.
        let sql = "SELECT count(*) + (
                SELECT coalesce(sum(least(
                    (progress #>> '{counts,total}')::bigint,
                    coalesce(spec #>> '{array,max_running}', spec #>> '{searcher,max_concurrent_trials}')::bigint
                )), 0)::bigint FROM experiments
                WHERE user_name = $1 AND gate IS NOT NULL AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')
            ) FROM tasks WHERE user_name = $1 AND state IN ('Queued', 'Paused')";
        let query = sqlx::query_scalar(sql).bind(user);
        bounded(query.fetch_one(&self.api())).await.map(i64::unsigned_abs)
    }

    pub async fn tasks(&self, ids: &[TaskId]) -> Result<Vec<TaskRow>> {
        bounded(sqlx::query_as(select_tasks!("WHERE id = ANY($1) ORDER BY id")).bind(ids).fetch_all(&self.api())).await
    }

    /// The leader never sees it.
    pub async fn insert_ended_task(&self, user: &str, spec: &TaskSpec, status: &Status) -> Result<TaskId> {
        let sql = "INSERT INTO tasks (user_name, team, pool, labels, spec, observed_generation, state, status)
            VALUES ($1, $2 ->> 'team', $2 ->> 'pool', $2 -> 'labels', $2, 1, 'Succeeded', $3) RETURNING id";
        bounded(sqlx::query_scalar(sql).bind(user).bind(Json(spec)).bind(Json(status)).fetch_one(&self.api())).await
    }

    /// Ids commit out of order, so this goes by generation and keeps no position.
    pub async fn unobserved_tasks(&self, limit: i64) -> Result<Vec<TaskRow>> {
        let sql = select_tasks!("WHERE generation > observed_generation ORDER BY id LIMIT $1");
        bounded(sqlx::query_as(sql).bind(limit).fetch_all(&self.leader())).await
    }

    pub async fn tasks_for_leader(&self, ids: &[TaskId]) -> Result<Vec<TaskRow>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        bounded(sqlx::query_as(select_tasks!("WHERE id = ANY($1)")).bind(ids).fetch_all(&self.leader())).await
    }

    pub async fn attended_tasks(&self, after: TaskId, limit: i64) -> Result<Vec<TaskRow>> {
        let sql = select_tasks!("WHERE attention AND id > $1 ORDER BY id LIMIT $2");
        bounded(sqlx::query_as(sql).bind(after).bind(limit).fetch_all(&self.leader())).await
    }
}
