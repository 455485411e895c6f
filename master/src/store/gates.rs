//! Work that waits at its gate, and what it waits for.

use std::collections::HashMap;

use berth_model::Prerequisites;
use berth_model::api::{State, WorkKind};
use berth_planner::Cause;
use berth_planner::gate::{Gate, Upstream, Verdict};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::PgPool;

use super::calls::{bounded, read_each};
use super::lease::{check_fence, fenced};
use super::ranking::best_first;
use super::{Epoch, Store};
use crate::Result;

#[derive(Deserialize)]
pub struct Gated {
    pub id: i64,
    pub is_experiment: bool,
    pub needs: Prerequisites,
}

#[derive(Deserialize)]
struct UpstreamRow {
    id: i64,
    kind: WorkKind,
    name: String,
    state: State,
    cause: Option<Cause>,
    input: Option<berth_planner::gate::Input>,
}

impl Store {
    /// The gates whose time has come.
    pub async fn due_gates(&self, now: Timestamp, limit: usize) -> Result<Vec<i64>> {
        let sql = "SELECT work_id FROM gate_checks WHERE due_at <= $1 ORDER BY due_at, work_id LIMIT $2";
        bounded(
            sqlx::query_scalar(sql).bind(jiff_sqlx::Timestamp::from(now)).bind(limit as i64).fetch_all(&self.leader()),
        )
        .await
    }

    /// A page of the waits for `upstreams`, each as the upstream and the work that waits.
    pub async fn waits_for(&self, upstreams: &[i64], after: (i64, i64), limit: usize) -> Result<Vec<(i64, i64)>> {
        let sql = "SELECT page.* FROM (SELECT unnest($1) AS id ORDER BY id) AS ended, LATERAL (
                SELECT upstream, work_id FROM waits WHERE upstream = id AND work_id > CASE id WHEN $2 THEN $3 ELSE 0 END
                ORDER BY work_id LIMIT $4
            ) AS page WHERE id >= $2 ORDER BY upstream, work_id LIMIT $4";
        let query = sqlx::query_as(sql).bind(upstreams).bind(after.0).bind(after.1).bind(limit as i64);
        bounded(query.fetch_all(&self.leader())).await
    }

    /// Work that has ended and is still waited for. Each upstream costs one probe, however many wait for it.
    pub async fn ended_upstreams(&self) -> Result<Vec<i64>> {
        let sql = "WITH RECURSIVE awaited AS (
                SELECT min(upstream) AS id FROM waits
                UNION ALL SELECT (SELECT min(upstream) FROM waits WHERE upstream > id) FROM awaited WHERE id IS NOT NULL
            ) SELECT id FROM awaited WHERE id IS NOT NULL AND coalesce(
                (SELECT state FROM tasks WHERE tasks.id = awaited.id), (SELECT state FROM experiments WHERE experiments.id = awaited.id), 'Failed'
            ) IN ('Succeeded', 'Failed', 'Cancelled')";
        bounded(sqlx::query_scalar(sql).fetch_all(&self.leader())).await
    }

    /// Those of `ids` whose gates are still closed.
    pub async fn gated(&self, ids: &[i64]) -> Result<Vec<Gated>> {
        let sql = "SELECT jsonb_build_object('id', id, 'is_experiment', is_experiment, 'needs', jsonb_strip_nulls(
                jsonb_build_object('after', spec -> 'after', 'start_after', spec -> 'start_after', 'inputs', spec -> 'inputs')
            ))::text FROM (
                SELECT id, false AS is_experiment, spec, gate, state FROM tasks WHERE id = ANY($1)
                UNION ALL SELECT id, true, spec::jsonb, gate, state FROM experiments WHERE id = ANY($1)
            ) AS work WHERE gate ? 'Closed' AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')";
        bounded(sqlx::query_scalar(sql).bind(ids).fetch_all(&self.leader())).await.map(read_each)
    }

    /// The newest of a user's unfinished tasks and experiments with this name.
    pub async fn unfinished_namesakes(&self, user: &str, name: &str, limit: i64) -> Result<Vec<i64>> {
        let sql = "SELECT id FROM tasks WHERE user_name = $1 AND spec ->> 'name' = $2 AND trial IS NULL
                AND state IN ('Queued', 'Starting', 'Running', 'Pausing', 'Paused', 'Stopping')
            UNION ALL SELECT id FROM experiments WHERE user_name = $1 AND spec ->> 'name' = $2
                AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')
            ORDER BY id DESC LIMIT $3";
        bounded(sqlx::query_scalar(sql).bind(user).bind(name).bind(limit).fetch_all(&self.api())).await
    }

    /// One of `ids` that is about to be cancelled, and has not ended yet.
    pub async fn being_cancelled(&self, ids: &[i64]) -> Result<Option<i64>> {
        let sql = "SELECT min(id) FROM (
                SELECT id, wish, gate, state FROM tasks WHERE id = ANY($1)
                UNION ALL SELECT id, wish, gate, state FROM experiments WHERE id = ANY($1)
            ) AS work WHERE (wish = 'cancel' OR gate ? 'Failed') AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')";
        bounded(sqlx::query_scalar(sql).bind(ids).fetch_one(&self.api())).await
    }

    pub async fn upstreams(&self, ids: &[i64]) -> Result<HashMap<i64, Upstream>> {
        read_upstreams(&self.api(), ids).await
    }

    pub async fn upstreams_for_leader(&self, ids: &[i64]) -> Result<HashMap<i64, Upstream>> {
        read_upstreams(&self.leader(), ids).await
    }

    /// Stores the verdicts on some of `looked_at`, and forgets the others, whose work no longer waits.
    ///
    /// A task that nobody has wished anything of joins the queue as a new one does. The loop may know any other,
    /// and learns of its gate as of a wish.
    pub async fn store_verdicts(&self, epoch: Epoch, looked_at: &[i64], verdicts: &[(i64, Verdict)]) -> Result<()> {
        let sql = fenced!(
            "new AS (
                SELECT new.* FROM fence, json_to_recordset($3::json) AS new(id bigint, gate jsonb, inputs json, awaited bigint[], until timestamptz)
            ), changed_tasks AS (
                UPDATE tasks SET gate = new.gate, inputs = new.inputs,
                    generation = generation + coalesce(new.gate ? 'Failed', generation > 1)::integer
                FROM new WHERE tasks.id = new.id AND tasks.id = ANY($2) AND tasks.gate ? 'Closed' AND tasks.gate IS DISTINCT FROM new.gate
                RETURNING tasks.id, tasks.gate IS NULL AND generation = 1 AS arrives
            ), arrived AS (
                INSERT INTO arrivals SELECT id FROM changed_tasks WHERE arrives
            ), changed_experiments AS (
                UPDATE experiments SET gate = new.gate, inputs = new.inputs, generation = generation + 1
                FROM new WHERE experiments.id = new.id AND experiments.gate ? 'Closed' AND experiments.gate IS DISTINCT FROM new.gate
            ), new_waits AS (
                SELECT unnest(awaited) AS upstream, id FROM new
            ), added_waits AS (
                INSERT INTO waits SELECT * FROM new_waits ON CONFLICT DO NOTHING
            ), ended_waits AS (
                DELETE FROM waits USING fence WHERE work_id = ANY($2) AND (upstream, work_id) NOT IN (SELECT * FROM new_waits)
            ), added_checks AS (
                INSERT INTO gate_checks SELECT id, until FROM new WHERE until IS NOT NULL
                ON CONFLICT (work_id) DO UPDATE SET due_at = excluded.due_at
            ), ended_checks AS (
                DELETE FROM gate_checks USING fence WHERE work_id = ANY($2) AND work_id NOT IN (SELECT id FROM new WHERE until IS NOT NULL)
            )"
        );
        let row = |(id, verdict): &(i64, Verdict)| match verdict {
            Verdict::Open(inputs) => json!({"id": id, "inputs": (!inputs.is_empty()).then_some(inputs)}),
            Verdict::Closed { cause, awaited, until } => {
                json!({"id": id, "gate": Gate::Closed(cause.clone()), "awaited": awaited, "until": until})
            }
            Verdict::Failed(cause) => json!({"id": id, "gate": Gate::Failed(cause.clone())}),
        };
        // As text, since jsonb would respell the hyperparameters' numbers.
        let rows = verdicts.iter().map(row).collect::<Value>().to_string();
        check_fence(
            bounded(sqlx::query_scalar(sql).bind(epoch).bind(looked_at).bind(rows).fetch_one(&self.leader())).await?,
        )
    }
}

/// An experiment of one trial needs no metric for that to be its best.
async fn read_upstreams(pool: &PgPool, ids: &[i64]) -> Result<HashMap<i64, Upstream>> {
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    macro_rules! input_of_task {
        () => {
            "json_build_object('id', tasks.id, 'folder', coalesce(folder, coalesce(tasks.checkpoint_of, tasks.id)::text),
                'hparams', CASE WHEN trial -> 'index' IS NULL THEN trial -> 'hparams' END)"
        };
    }
    let sql = concat!(
        "SELECT json_build_object('id', id, 'kind', 'task', 'name', spec -> 'name', 'state', state,
            'cause', status #> '{phase,Finished,cause}', 'input', ",
        input_of_task!(),
        ")::text FROM tasks WHERE id = ANY($1)
        UNION ALL SELECT json_build_object('id', id, 'kind', CASE WHEN spec -> 'array' IS NULL THEN 'experiment' ELSE 'array' END,
            'name', spec -> 'name', 'state', state, 'cause', progress -> 'cause', 'input', CASE
                WHEN spec -> 'array' IS NOT NULL THEN json_build_object('id', id, 'folder', id::text)
                ELSE (SELECT ",
        input_of_task!(),
        " FROM (SELECT task_id, score FROM trials WHERE experiment_id = experiments.id ",
        best_first!(),
        " LIMIT 1) AS best JOIN tasks ON tasks.id = task_id
                    WHERE score < 'infinity' OR experiments.spec #>> '{searcher,max_trials}' = '1')
            END)::text FROM experiments WHERE id = ANY($1)"
    );
    let rows: Vec<UpstreamRow> = read_each(bounded(sqlx::query_scalar(sql).bind(ids).fetch_all(pool)).await?);
    let upstream = |UpstreamRow { id, kind, name, state, cause, input }| {
        (id, Upstream { kind, name, state, cause: cause.unwrap_or_default(), input })
    };
    Ok(rows.into_iter().map(upstream).collect())
}
