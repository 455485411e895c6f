//! The control loop's one write: a batch of decisions, with all that follows from them.

use berth_core::Batch;
use sqlx::types::Json;

use super::calls::bounded;
use super::lease::{check_fence, fenced};
use super::log_format::notice_chunk;
use super::{Epoch, Store};
use crate::Result;

impl Store {
    /// One statement, so that a master which freezes cannot leave a transaction open.
    pub async fn commit(&self, epoch: Epoch, batch: &Batch) -> Result<()> {
        let sql = fenced!(concat!(
            super::webhooks::insert_notices!("fence", "$8"),
            ", changed_tasks AS (
                UPDATE tasks SET observed_generation = coalesce(new.observed_generation, tasks.observed_generation),
                    state = coalesce(new.state, tasks.state), status = coalesce(new.status, tasks.status),
                    attention = coalesce(new.attention, tasks.attention), pool = coalesce(new.pool, tasks.pool),
                    wish = CASE WHEN new.pauses AND wish = 'run' THEN 'pause' ELSE wish END
                FROM fence, jsonb_to_recordset($2)
                    AS new(id bigint, observed_generation bigint, state text, status jsonb, attention boolean, pool text, pauses boolean)
                WHERE tasks.id = new.id AND tasks.id = ANY($7)
            ), changed_allocations AS (
                INSERT INTO allocations (task_id, attempt, pool, state, nodes, view)
                SELECT new.* FROM fence, jsonb_to_recordset($3)
                    AS new(task_id bigint, attempt integer, pool text, state text, nodes text[], view jsonb)
                ON CONFLICT (task_id, attempt) DO UPDATE SET state = excluded.state, nodes = excluded.nodes, view = excluded.view
            ), changed_holdings AS (
                INSERT INTO holdings (pod_uid, task_id, pool, node, gpus, cpu_millis, memory_bytes, since, until)
                SELECT new.* FROM fence, jsonb_to_recordset($4)
                    AS new(
                        pod_uid text, task_id bigint, pool text, node text, gpus bigint, cpu_millis bigint, memory_bytes bigint,
                        since timestamptz, until timestamptz
                    )
                ON CONFLICT (pod_uid) DO UPDATE SET until = excluded.until
            ), new_events AS (
                INSERT INTO events (task_id, time, attempt, state, reason, message)
                SELECT task_id, time, attempt, coalesce(new.state, (SELECT state FROM tasks WHERE id = task_id)), reason, message
                FROM fence, jsonb_to_recordset($5)
                    AS new(task_id bigint, time timestamptz, attempt integer, state text, reason text, message text)
                -- An event without a state is about another task, which may have been removed.
                WHERE new.state IS NOT NULL OR EXISTS (SELECT FROM tasks WHERE id = task_id)
            ), log_notes AS (
                INSERT INTO log_chunks (task_id, attempt, rank, lines, data)
                SELECT task_id, attempt, 0, 1, data FROM fence, unnest($10, $11, $12) AS new(task_id, attempt, data)
            ), seen AS (
                DELETE FROM arrivals USING fence WHERE task_id = ANY($9)
            ), recoveries AS (
                DELETE FROM lost_clusters USING fence WHERE declaration = ($13 ->> name)::bigint
            ), quarantines AS (
                INSERT INTO node_controls SELECT new.* FROM fence, jsonb_each($6) AS new
                ON CONFLICT (name) DO UPDATE SET control = excluded.control WHERE node_controls.control ->> 'state' = 'Quarantined'
            )"
        ));
        let query = sqlx::query_scalar(sql)
            .bind(epoch)
            .bind(Json(batch.tasks.values().collect::<Vec<_>>()))
            .bind(Json(batch.allocations.values().collect::<Vec<_>>()))
            .bind(Json(batch.holdings.values().collect::<Vec<_>>()))
            .bind(Json(&batch.events))
            .bind(Json(&batch.quarantines))
            .bind(batch.tasks.keys().copied().collect::<Vec<_>>())
            .bind(Json(&batch.notices))
            .bind(&batch.arrivals)
            .bind(batch.log_notes.iter().map(|note| note.task_id).collect::<Vec<_>>())
            .bind(batch.log_notes.iter().map(|note| note.attempt as i32).collect::<Vec<_>>())
            .bind(batch.log_notes.iter().map(|note| notice_chunk(note.time, &note.text)).collect::<Vec<_>>())
            .bind(Json(&batch.recoveries));
        check_fence(bounded(query.fetch_one(&self.leader())).await?)
    }
}
