//! Experiment rows, and the lists of their trials.

use berth_model::TaskId;
use berth_model::api::State;
use berth_model::experiment::ExperimentSpec;
use berth_planner::lifecycle::Wish;
use berth_planner::search::Progress;
use jiff::Timestamp;
use sqlx::FromRow;

use super::calls::bounded;
use super::tasks::{read_wish, wish_word};
use super::{Idempotency, Store};
use crate::query::Paging;
use crate::{Error, Result};

macro_rules! select_experiments {
    ($rest:expr) => {
        concat!(
            "SELECT id, created_at, user_name, spec::text, wish, generation, progress::text, (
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
    best: Option<TaskId>,
}

pub struct ExperimentRecord {
    pub id: i64,
    pub created_at: Timestamp,
    pub user: String,
    pub spec: ExperimentSpec,
    pub wish: Wish,
    pub generation: i64,
    pub progress: Progress,
    pub best: Option<TaskId>,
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
            best: self.best,
        })
    }
}

impl Store {
    /// None means that it stored nothing, because the key has been used or the pool is gone.
    pub async fn insert_experiment(
        &self,
        user: &str,
        spec: &ExperimentSpec,
        checkpoint_of: Option<TaskId>,
        idempotency: Option<&Idempotency>,
    ) -> Result<Option<i64>> {
        let sql = "WITH pool AS (SELECT FROM pools WHERE name = $2 FOR KEY SHARE),
            new AS MATERIALIZED (SELECT nextval('work_ids') AS id FROM pool),
            key AS (
                INSERT INTO idempotency_keys (user_name, key, request_sha256, ids)
                SELECT $1, $5, $6, ARRAY[id] FROM new WHERE $5 IS NOT NULL ON CONFLICT DO NOTHING RETURNING 1
            )
            INSERT INTO experiments (id, user_name, pool, spec, checkpoint_of)
            SELECT id, $1, $2, $3::json, $4 FROM new WHERE $5 IS NULL OR EXISTS (SELECT FROM key) RETURNING id";
        let (key, sha256) = (idempotency.map(|it| &it.key), idempotency.map(|it| &it.request_sha256));
        let query = sqlx::query_scalar(sql)
            .bind(user)
            .bind(&spec.task.pool)
            .bind(serde_json::to_string(spec).map_err(Error::internal)?);
        bounded(query.bind(checkpoint_of).bind(key).bind(sha256).fetch_optional(&self.api())).await
    }

    pub async fn experiment(&self, id: i64) -> Result<Option<ExperimentRecord>> {
        let query = sqlx::query_as(select_experiments!("WHERE id = $1")).bind(id);
        bounded(query.fetch_optional(&self.api())).await?.map(ExperimentRow::read).transpose()
    }

    /// The newest first.
    pub async fn list_experiments(
        &self,
        states: &[State],
        user: Option<&str>,
        paging: &Paging<i64>,
    ) -> Result<Vec<ExperimentRecord>> {
        let sql = select_experiments!(
            "WHERE id < $1 AND (cardinality($2) = 0 OR state = ANY($2)) AND user_name = coalesce($3, user_name) ORDER BY id DESC LIMIT $4"
        );
        let states: Vec<&str> = states.iter().map(|state| state.as_str()).collect();
        let query =
            sqlx::query_as(sql).bind(paging.cursor.unwrap_or(i64::MAX)).bind(states).bind(user).bind(paging.fetch());
        let rows: Vec<ExperimentRow> = bounded(query.fetch_all(&self.api())).await?;
        Ok(rows.into_iter().filter_map(|row| super::calls::read_or_report(row.read())).collect())
    }

    /// Changes nothing once it is cancelled or over. A resume also reaches trials that were paused one by one.
    pub async fn set_experiment_wish(&self, id: i64, wish: Wish) -> Result<()> {
        let sql = "UPDATE experiments SET wish = $2, generation = generation + 1,
                progress = progress || jsonb_build_object('was_paused', true)
            WHERE id = $1 AND wish <> 'cancel' AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')";
        bounded(sqlx::query(sql).bind(id).bind(wish_word(wish)).execute(&self.api())).await.map(drop)
    }

    /// The unfinished experiments: all, or those with news that no look has seen.
    pub async fn experiments_to_look_at(&self, all: bool) -> Result<Vec<i64>> {
        let sql = "SELECT id FROM experiments WHERE state NOT IN ('Succeeded', 'Failed', 'Cancelled') AND ($1 OR generation > observed_generation)";
        bounded(sqlx::query_scalar(sql).bind(all).fetch_all(&self.api())).await
    }
}
