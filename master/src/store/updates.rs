//! Changes to work that has been submitted. Each is stored whole or not at all.

use berth_model::api::Update;
use berth_model::experiment::ExperimentSpec;
use berth_model::{TaskId, TaskSpec};
use serde_json::{Map, Value, json};
use sqlx::types::Json;
use sqlx::{PgConnection, Postgres, Transaction};

use super::Store;
use super::calls::bounded;
use super::experiments::{ExperimentRecord, ExperimentRow, select_experiments};
use super::seals::set_seals;
use crate::{Error, Result};

const TRIALS_PER_STATEMENT: usize = 2000;

/// An experiment whose row is locked, so that no look at it comes between reading and changing it.
pub struct ExperimentChange {
    transaction: Transaction<'static, Postgres>,
    pub experiment: ExperimentRecord,
}

impl Store {
    /// `updated` is the task's spec with `update` applied.
    pub async fn update_task(&self, task: TaskId, update: &Update, updated: &TaskSpec) -> Result<()> {
        let mut transaction = bounded(self.api().begin()).await?;
        change_tasks(&mut transaction, &[task], update, updated, Naming::Exact).await?;
        if let Some(sealed) = update.sealed {
            set_seals(&mut transaction, &[task], sealed.0).await?;
        }
        bounded(transaction.commit()).await
    }

    pub async fn begin_experiment_change(&self, id: i64) -> Result<ExperimentChange> {
        let mut transaction = bounded(self.api().begin()).await?;
        let query = sqlx::query_as(select_experiments!("WHERE id = $1 FOR UPDATE")).bind(id);
        let row: ExperimentRow = bounded(query.fetch_one(&mut *transaction)).await?;
        Ok(ExperimentChange { experiment: row.read()?, transaction })
    }
}

impl ExperimentChange {
    /// Stores `updated` and the progress as it now stands, and passes `update` on to the trials.
    pub async fn commit(mut self, update: &Update, updated: &ExperimentSpec) -> Result<()> {
        let ExperimentRecord { id, progress, .. } = &self.experiment;
        let sql = "UPDATE experiments SET spec = $2::json, progress = $3, state = coalesce($3 ->> 'state', state),
                generation = generation + 1
            WHERE id = $1 RETURNING ARRAY(SELECT task_id FROM trials WHERE experiment_id = $1 AND ($4 OR NOT counted) ORDER BY counted DESC)";
        // An array may have too many elements to rename those that have ended.
        let reaches_ended = updated.array.is_none() || update.sealed.is_some();
        let spec = serde_json::to_string(updated).map_err(Error::internal)?;
        let query = sqlx::query_scalar(sql).bind(id).bind(spec).bind(Json(progress)).bind(reaches_ended);
        let trials: Vec<TaskId> = bounded(query.fetch_one(&mut *self.transaction)).await?;
        if let Some(sealed) = update.sealed {
            set_seals(&mut self.transaction, &trials, sealed.0).await?;
        }
        // Those that may be live come last, since the loop has to wait for them until the commit.
        for some_trials in trials.chunks(TRIALS_PER_STATEMENT) {
            change_tasks(&mut self.transaction, some_trials, update, &updated.task, Naming::WithTrialNumber).await?;
        }
        bounded(self.transaction.commit()).await
    }
}

#[derive(PartialEq)]
enum Naming {
    Exact,
    WithTrialNumber,
}

/// Writes only the keys that `update` names, so that two updates at once keep each other's changes.
/// A task that has ended keeps the terms under which it ran, and its generation, since the leader is done with it.
async fn change_tasks(
    connection: &mut PgConnection,
    tasks: &[TaskId],
    update: &Update,
    updated: &TaskSpec,
    naming: Naming,
) -> Result<()> {
    let mut terms = Map::new();
    terms.extend(update.priority.map(|_| ("priority".to_owned(), json!(updated.priority))));
    terms.extend(update.time_limit.map(|_| ("time_limit".to_owned(), json!(updated.time_limit))));
    terms.extend(update.grace_period.map(|_| ("grace_period".to_owned(), json!(updated.grace_period))));
    if terms.is_empty() && update.name.is_none() && update.labels.is_empty() {
        return Ok(());
    }
    let mut terms_by_pool = json!(updated.choices).as_object().cloned().unwrap_or_default();
    terms_by_pool.retain(|key, _| terms.contains_key(key));
    let sql = "WITH old AS (
            SELECT id, spec, state NOT IN ('Succeeded', 'Failed', 'Cancelled') AS is_live,
                nullif(jsonb_strip_nulls(coalesce(labels, '{}') || $3), '{}') AS labels,
                CASE WHEN $5 THEN left($2, 240) || '-' || coalesce(trial ->> 'index', (SELECT number::text FROM trials WHERE task_id = id)) ELSE $2 END AS name
            FROM tasks WHERE id = ANY($1) AND ($2 IS NOT NULL OR $3 <> '{}' OR state NOT IN ('Succeeded', 'Failed', 'Cancelled'))
            ORDER BY id FOR UPDATE
        ), new AS (
            SELECT id, is_live, labels, jsonb_strip_nulls(
                spec || jsonb_build_object('name', coalesce(name, spec ->> 'name'), 'labels', labels)
                    || CASE WHEN is_live THEN $4 || jsonb_build_object('choices', (spec -> 'choices') || $6) ELSE '{}' END
            ) AS spec FROM old
        )
        UPDATE tasks SET spec = new.spec, labels = new.labels, generation = generation + is_live::integer
        FROM new WHERE tasks.id = new.id AND tasks.spec <> new.spec";
    let query = sqlx::query(sql)
        .bind(tasks)
        .bind(&update.name)
        .bind(Json(&update.labels))
        .bind(Value::Object(terms))
        .bind(naming == Naming::WithTrialNumber)
        .bind(Value::Object(terms_by_pool));
    bounded(query.execute(connection)).await.map(drop)
}
