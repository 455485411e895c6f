//! Experiment rows, and the lists of their trials.

use berth_model::TaskId;
use berth_model::api::FailureGroup;
use berth_model::experiment::ExperimentSpec;
use berth_planner::gate::Gate;
use berth_planner::lifecycle::Wish;
use berth_planner::search::Progress;
use jiff::Timestamp;
use sqlx::FromRow;

use super::Store;
use super::calls::{bounded, read_each, read_optional};
use super::tasks::{read_wish, wish_word};
use crate::query::{ExperimentFilter, Paging};
use crate::{Error, Result};

macro_rules! select_experiments {
    ($rest:expr) => {
        concat!(
            "SELECT id, created_at, user_name, spec::text, wish, generation, progress::text, gate::text, (
                SELECT task_id FROM trials WHERE experiment_id = id AND (score = 'infinity') = false ",
            super::ranking::best_first!(),
            " LIMIT 1
            ) AS best FROM experiments ",
            $rest
        )
    };
}
pub(super) use select_experiments;

#[derive(FromRow)]
pub(super) struct ExperimentRow {
    id: i64,
    created_at: jiff_sqlx::Timestamp,
    user_name: String,
    spec: String,
    wish: String,
    generation: i64,
    progress: Option<String>,
    gate: Option<String>,
    best: Option<TaskId>,
}

#[derive(Clone)]
pub struct ExperimentRecord {
    pub id: i64,
    pub created_at: Timestamp,
    pub user: String,
    pub spec: ExperimentSpec,
    pub wish: Wish,
    pub generation: i64,
    pub progress: Progress,
    pub gate: Option<Gate>,
    pub best: Option<TaskId>,
}

impl ExperimentRecord {
    /// Whether its gate has ever opened.
    pub fn has_begun(&self) -> bool {
        self.gate.is_none() || self.progress.numbered() > 0
    }
}

impl ExperimentRow {
    pub(super) fn read(self) -> Result<ExperimentRecord> {
        let id = self.id;
        let unreadable =
            |error: serde_json::Error| Error::Internal(format!("the row of experiment {id} cannot be read: {error}"));
        Ok(ExperimentRecord {
            id,
            created_at: self.created_at.to_jiff(),
            user: self.user_name,
            spec: serde_json::from_str(&self.spec).map_err(unreadable)?,
            wish: read_wish(&self.wish)?,
            generation: self.generation,
            progress: self
                .progress
                .as_deref()
                .map(serde_json::from_str)
                .transpose()
                .map_err(unreadable)?
                .unwrap_or_default(),
            gate: read_optional(self.gate).map_err(unreadable)?,
            best: self.best,
        })
    }
}

impl Store {
    pub async fn experiment(&self, id: i64) -> Result<Option<ExperimentRecord>> {
        let query = sqlx::query_as(select_experiments!("WHERE id = $1")).bind(id);
        bounded(query.fetch_optional(&self.api())).await?.map(ExperimentRow::read).transpose()
    }

    pub async fn experiments(&self, ids: &[i64]) -> Result<Vec<ExperimentRecord>> {
        let query = sqlx::query_as(select_experiments!("WHERE id = ANY($1)")).bind(ids);
        bounded(query.fetch_all(&self.api())).await?.into_iter().map(ExperimentRow::read).collect()
    }

    /// The first trials, each with its checkpoint folder's name on the volume.
    pub async fn trial_folders(&self, experiment: i64, limit: i64) -> Result<Vec<(TaskId, String)>> {
        let sql = "SELECT id, coalesce(folder, id::text) FROM trials JOIN tasks ON id = task_id
            WHERE experiment_id = $1 ORDER BY number LIMIT $2";
        bounded(sqlx::query_as(sql).bind(experiment).bind(limit).fetch_all(&self.api())).await
    }

    /// The commonest first.
    pub async fn failure_groups(&self, experiment: i64, limit: i64) -> Result<Vec<FailureGroup>> {
        let sql = "SELECT jsonb_build_object('count', count, 'cause', failure, 'tasks', tasks, 'indexes', ARRAY(
                SELECT (trial ->> 'index')::integer FROM tasks WHERE id = ANY(tasks) AND trial -> 'index' IS NOT NULL ORDER BY 1
            ))::text FROM (
                SELECT failure, count(*), (array_agg(task_id ORDER BY number))[:10] AS tasks FROM trials
                WHERE experiment_id = $1 AND failure IS NOT NULL GROUP BY failure ORDER BY count DESC, failure LIMIT $2
            ) AS groups";
        bounded(sqlx::query_scalar(sql).bind(experiment).bind(limit).fetch_all(&self.api())).await.map(read_each)
    }

    /// The newest first.
    pub async fn list_experiments(
        &self,
        filter: &ExperimentFilter,
        paging: &Paging<i64>,
    ) -> Result<Vec<ExperimentRecord>> {
        let sql = select_experiments!(
            "WHERE id < $1 AND (cardinality($2) = 0 OR state = ANY($2)) AND user_name = coalesce($3, user_name)
            AND ($5::boolean IS NULL OR $5 = (spec -> 'array' IS NOT NULL))
            AND ($6::text IS NULL OR strpos(lower(spec ->> 'name'), lower($6)) > 0) ORDER BY id DESC LIMIT $4"
        );
        let states: Vec<&str> = filter.states.iter().map(|state| state.as_str()).collect();
        let query = sqlx::query_as(sql)
            .bind(paging.cursor.unwrap_or(i64::MAX))
            .bind(states)
            .bind(&filter.user)
            .bind(paging.fetch())
            .bind(filter.is_array)
            .bind(&filter.search);
        let rows: Vec<ExperimentRow> = bounded(query.fetch_all(&self.api())).await?;
        Ok(rows.into_iter().filter_map(|row| super::calls::read_or_report(row.read())).collect())
    }

    /// For tasks and experiments, all at once. It leaves those that are cancelled or over.
    /// A resume also reaches trials that were paused one by one.
    pub async fn set_wishes(&self, ids: &[i64], wish: Wish) -> Result<()> {
        let sql = "WITH of_tasks AS (
                UPDATE tasks SET wish = $2, generation = generation + 1
                WHERE id = ANY($1) AND wish NOT IN ($2, 'cancel', 'stop') AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')
            ) UPDATE experiments SET wish = $2, generation = generation + 1,
                progress = progress || jsonb_build_object('was_paused', true)
            WHERE id = ANY($1) AND wish <> 'cancel' AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')";
        bounded(sqlx::query(sql).bind(ids).bind(wish_word(wish)).execute(&self.api())).await.map(drop)
    }

    /// The unfinished experiments: all, or those with news that no look has seen.
    pub async fn experiments_to_look_at(&self, all: bool) -> Result<Vec<i64>> {
        let sql = "SELECT id FROM experiments WHERE state NOT IN ('Succeeded', 'Failed', 'Cancelled') AND ($1 OR generation > observed_generation)";
        bounded(sqlx::query_scalar(sql).bind(all).fetch_all(&self.api())).await
    }
}
