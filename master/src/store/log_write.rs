//! A follower's one write: what it has read of many pods' logs, with how far that takes each.

use std::collections::HashSet;

use berth_core::PodLog;
use berth_kubernetes::logs::{Cursor, Mean, Yield};
use berth_model::TaskId;
use berth_model::api::Sample;
use jiff::Timestamp;
use serde::Serialize;
use sqlx::types::Json;

use super::calls::bounded;
use super::log_format::append_line;
use super::metrics::insert_points;
use super::outputs::add_outputs;
use super::{MetricPoints, Output, Store};
use crate::Result;

const CHUNK_BYTES: usize = 256 * 1024;

#[derive(Serialize)]
struct CursorUpdate {
    task_id: TaskId,
    pod_name: String,
    attempt: u32,
    rank: u32,
    /// The write is refused for this pod unless its row still has this version.
    version: i64,
    cursor: Cursor,
    is_whole: bool,
    kept_code: Option<i32>,
    has_saved: bool,
    pod_uid: String,
    /// The mean over the pod's life, if that is worth storing anew.
    gpu_percent: Option<f64>,
    last_log_at: Option<Timestamp>,
    log_bytes: i64,
    metric_points: i64,
}

struct NewChunk {
    pod_name: String,
    lines: i32,
    data: Vec<u8>,
}

#[derive(Serialize)]
struct NewSample {
    pod_name: String,
    time: Timestamp,
    #[serde(flatten)]
    sample: Sample,
}

/// Each pod's part is stored whole or not at all.
#[derive(Default)]
pub struct LogWrite {
    cursors: Vec<CursorUpdate>,
    chunks: Vec<NewChunk>,
    samples: Vec<NewSample>,
    points: MetricPoints,
}

impl LogWrite {
    /// Once for each pod. `added` goes into its task's totals.
    pub fn add(&mut self, pod: &PodLog, version: i64, read: Yield, cursor: Cursor, added: Output) {
        let time = |nanos: i64| Timestamp::from_nanosecond(nanos.into()).ok();
        let mut lines = read.lines.iter().peekable();
        while lines.peek().is_some() {
            let mut chunk = NewChunk { pod_name: pod.name.clone(), lines: 0, data: Vec::new() };
            while let Some(line) = lines.next_if(|_| chunk.data.len() < CHUNK_BYTES) {
                append_line(&mut chunk.data, line);
                chunk.lines += 1;
            }
            self.chunks.push(chunk);
        }
        let time_metric = pod.time_metric.as_deref();
        for (number, report) in read.reports {
            let step = report.step(time_metric).unwrap_or(number as f64);
            self.points.add((pod.task, pod.attempt), step, report, time_metric);
        }
        let has_new_mean = !read.samples.is_empty() || cursor.done;
        let gpu_percent = Mean::of_all([cursor.used.gpu].into_iter()).filter(|_| has_new_mean);
        for (nanos, sample) in read.samples {
            self.samples.extend(time(nanos).map(|time| NewSample { pod_name: pod.name.clone(), time, sample }));
        }
        self.cursors.push(CursorUpdate {
            task_id: pod.task,
            pod_name: pod.name.clone(),
            attempt: pod.attempt,
            rank: pod.rank,
            version,
            is_whole: cursor.done,
            kept_code: cursor.kept_code,
            has_saved: read.has_saved,
            pod_uid: pod.uid.clone(),
            gpu_percent,
            cursor,
            last_log_at: read.spoke_at.and_then(time),
            log_bytes: added.log_bytes,
            metric_points: added.metric_points,
        });
    }
}

impl Store {
    /// Returns the names of the pods whose parts were stored: those whose lease `follower` still has.
    ///
    /// Readers go by the chunks' ids, so a task's ids must be committed in their order, whichever replicas write
    /// them. So chunks get their ids only once the task's row of totals is locked, which `turn` waits for.
    pub async fn write_logs(&self, follower: &str, write: &LogWrite) -> Result<HashSet<String>> {
        let sql = concat!(
            "WITH leased AS (
                SELECT new.* FROM log_cursors JOIN jsonb_to_recordset($3) AS new(
                    task_id bigint, pod_name text, attempt integer, rank integer, version bigint, cursor jsonb,
                    is_whole boolean, kept_code integer, has_saved boolean, pod_uid text, gpu_percent float8,
                    last_log_at timestamptz, log_bytes bigint, metric_points bigint
                ) USING (task_id, pod_name, version)
                WHERE holder = $1 AND log_cursors.task_id = ANY($2)
                ORDER BY task_id, pod_name FOR UPDATE OF log_cursors
            ), cursors AS (
                UPDATE log_cursors AS old SET cursor = leased.cursor, version = leased.version + 1,
                    is_whole = leased.is_whole, kept_code = leased.kept_code,
                    save_stored_at = CASE WHEN leased.has_saved THEN clock_timestamp() ELSE old.save_stored_at END,
                    last_log_at = coalesce(leased.last_log_at, old.last_log_at)
                FROM leased WHERE old.task_id = leased.task_id AND old.pod_name = leased.pod_name AND old.task_id = ANY($2)
            ), new_gpu_uses AS (
                INSERT INTO gpu_uses SELECT pod_uid, least(gpu_percent, 100) FROM leased WHERE gpu_percent IS NOT NULL
                ON CONFLICT (pod_uid) DO UPDATE SET percent = excluded.percent
            ), totals AS (",
            add_outputs!("SELECT task_id, sum(log_bytes), sum(metric_points) FROM leased GROUP BY task_id ORDER BY task_id"),
            " RETURNING task_id
            ), turn AS (
                SELECT array_agg(task_id) AS tasks FROM totals
            ), chunks AS (
                INSERT INTO log_chunks (task_id, attempt, rank, lines, data)
                SELECT task_id, attempt, rank, lines, data
                FROM turn, unnest($4, $5, $6) WITH ORDINALITY AS new(pod_name, lines, data, place) JOIN leased USING (pod_name)
                WHERE task_id = ANY(turn.tasks) ORDER BY place
            ), new_samples AS (
                INSERT INTO samples SELECT task_id, rank, time, cpu, memory, gpu, gpu_memory
                FROM jsonb_to_recordset($7)
                    AS new(pod_name text, time timestamptz, cpu float8, memory bigint, gpu float8, gpu_memory bigint)
                JOIN leased USING (pod_name) ON CONFLICT DO NOTHING
            ), points AS (",
            insert_points!("turn", "$8", "new.task_id = ANY(turn.tasks)"),
            ") SELECT pod_name FROM leased"
        );
        let query = sqlx::query_scalar(sql)
            .bind(follower)
            .bind(write.cursors.iter().map(|update| update.task_id).collect::<Vec<_>>())
            .bind(Json(&write.cursors))
            .bind(write.chunks.iter().map(|chunk| chunk.pod_name.as_str()).collect::<Vec<_>>())
            .bind(write.chunks.iter().map(|chunk| chunk.lines).collect::<Vec<_>>())
            .bind(write.chunks.iter().map(|chunk| &chunk.data[..]).collect::<Vec<_>>())
            .bind(Json(&write.samples))
            .bind(write.points.json());
        Ok(bounded(query.fetch_all(&self.leader())).await?.into_iter().collect())
    }
}
