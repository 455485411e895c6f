//! Stores experiments and pipelines, and readies them for running again. Each is one transaction.

use berth_model::experiment::ExperimentSpec;
use berth_model::{TaskId, TaskSpec};
use berth_planner::gate::Gate;
use sqlx::types::Json;
use sqlx::{Postgres, Transaction};

use super::calls::bounded;
use super::experiments::{ExperimentRecord, ExperimentRow, select_experiments};
use super::{Idempotency, Store};
use crate::{Error, Result};

#[derive(Clone)]
pub enum WorkSpec {
    Task(Box<TaskSpec>),
    Experiment(Box<ExperimentSpec>),
}

impl WorkSpec {
    /// For an experiment, that of each trial.
    pub fn task(&self) -> &TaskSpec {
        match self {
            Self::Task(spec) => spec,
            Self::Experiment(spec) => &spec.task,
        }
    }

    pub fn task_mut(&mut self) -> &mut TaskSpec {
        match self {
            Self::Task(spec) => spec,
            Self::Experiment(spec) => &mut spec.task,
        }
    }

    fn to_json(&self) -> Result<String> {
        let text = match self {
            Self::Task(spec) => serde_json::to_string(spec),
            Self::Experiment(spec) => serde_json::to_string(spec),
        };
        text.map_err(Error::internal)
    }

    /// The most tasks that it has waiting at once.
    pub fn width(&self) -> u64 {
        match self {
            Self::Task(_) => 1,
            Self::Experiment(spec) => spec.width().into(),
        }
    }
}

pub struct NewWork {
    pub spec: WorkSpec,
    pub checkpoint_of: Option<TaskId>,
    pub gate: Option<Gate>,
}

/// Dropping it stores nothing.
pub struct Writing {
    pub(super) transaction: Transaction<'static, Postgres>,
}

impl Store {
    /// In rising order.
    pub async fn new_ids(&self, count: usize) -> Result<Vec<i64>> {
        let sql = "SELECT nextval('work_ids') FROM generate_series(1, $1) ORDER BY 1";
        bounded(sqlx::query_scalar(sql).bind(count as i64).fetch_all(&self.api())).await
    }

    pub async fn work_spec(&self, id: i64) -> Result<Option<WorkSpec>> {
        Ok(match self.tasks(&[id]).await?.pop() {
            Some(row) => Some(WorkSpec::Task(row.read()?.spec.into())),
            None => self.experiment(id).await?.map(|record| WorkSpec::Experiment(record.spec.into())),
        })
    }

    pub async fn begin_writing(&self) -> Result<Writing> {
        Ok(Writing { transaction: bounded(self.api().begin()).await? })
    }
}

impl Writing {
    /// Returns false if another request has used the key.
    pub async fn claim_key(&mut self, user: &str, idempotency: Option<&Idempotency>, id: i64) -> Result<bool> {
        let Some(Idempotency { key, request_sha256 }) = idempotency else { return Ok(true) };
        let sql = "INSERT INTO idempotency_keys (user_name, key, request_sha256, ids) VALUES ($1, $2, $3, ARRAY[$4])
            ON CONFLICT DO NOTHING";
        let query = sqlx::query(sql).bind(user).bind(key).bind(request_sha256).bind(id);
        Ok(bounded(query.execute(&mut *self.transaction)).await?.rows_affected() == 1)
    }

    /// Returns false if its pool is gone.
    pub async fn insert_work(&mut self, id: i64, user: &str, work: &NewWork) -> Result<bool> {
        macro_rules! with_gate {
            ($insert:literal) => {
                concat!(
                    "WITH pool AS (SELECT FROM pools WHERE name = $3 FOR KEY SHARE),
                    gated AS (INSERT INTO gate_checks SELECT $1, '-infinity' FROM pool WHERE $6 IS NOT NULL)",
                    $insert
                )
            };
        }
        let sql = match work.spec {
            WorkSpec::Task(_) => with_gate!(
                ", arrived AS (INSERT INTO arrivals SELECT $1 FROM pool WHERE $6 IS NULL)
                INSERT INTO tasks (id, user_name, pool, spec, checkpoint_of, gate, team, labels, observed_generation, folder)
                SELECT $1, $2, $3, spec, $5, $6, spec ->> 'team', spec -> 'labels', 1, (SELECT folder FROM tasks WHERE id = $5)
                FROM pool, (SELECT $4::jsonb AS spec) AS given"
            ),
            WorkSpec::Experiment(_) => with_gate!(
                " INSERT INTO experiments (id, user_name, pool, spec, checkpoint_of, gate)
                SELECT $1, $2, $3, $4::json, $5, $6 FROM pool"
            ),
        };
        let query = sqlx::query(sql).bind(id).bind(user).bind(&work.spec.task().pool).bind(work.spec.to_json()?);
        let query = query.bind(work.checkpoint_of).bind(work.gate.as_ref().map(Json));
        Ok(bounded(query.execute(&mut *self.transaction)).await?.rows_affected() == 1)
    }

    /// Gives work other prerequisites, if it still waits at its gate.
    pub async fn redirect_waits(&mut self, id: i64, spec: &WorkSpec) -> Result<()> {
        let sql = "WITH of_task AS (UPDATE tasks SET spec = $2::jsonb WHERE id = $1 AND gate ? 'Closed'),
            of_experiment AS (UPDATE experiments SET spec = $2::json WHERE id = $1 AND gate ? 'Closed')
            INSERT INTO gate_checks VALUES ($1, '-infinity') ON CONFLICT (work_id) DO UPDATE SET due_at = excluded.due_at";
        bounded(sqlx::query(sql).bind(id).bind(spec.to_json()?).execute(&mut *self.transaction)).await.map(drop)
    }

    pub async fn lock_experiment(&mut self, id: i64) -> Result<ExperimentRecord> {
        let query = sqlx::query_as(select_experiments!("WHERE id = $1 FOR UPDATE")).bind(id);
        let row: ExperimentRow = bounded(query.fetch_one(&mut *self.transaction)).await?;
        row.read()
    }

    /// For an experiment that is locked, and whose progress has begun a retry.
    pub async fn reopen_experiment(&mut self, record: &ExperimentRecord) -> Result<()> {
        // An older master, which may lead during an upgrade, counts a trial without noting its failure.
        let sql = "WITH noted AS (
                UPDATE trials SET failure = state FROM tasks
                WHERE experiment_id = $1 AND id = task_id AND failure IS NULL AND state IN ('Failed', 'Cancelled')
            ), gated AS (
                INSERT INTO gate_checks SELECT $1, '-infinity' WHERE $3 IS NOT NULL
                ON CONFLICT (work_id) DO UPDATE SET due_at = excluded.due_at
            ) UPDATE experiments SET progress = $2, state = $2 ->> 'state', wish = 'run', generation = generation + 1,
                gate = $3, spec = $4::json WHERE id = $1";
        let spec = serde_json::to_string(&record.spec).map_err(Error::internal)?;
        let query = sqlx::query(sql).bind(record.id).bind(Json(&record.progress));
        let query = query.bind(record.gate.as_ref().map(Json)).bind(spec);
        bounded(query.execute(&mut *self.transaction)).await.map(drop)
    }

    pub async fn commit(self) -> Result<()> {
        bounded(self.transaction.commit()).await
    }
}
