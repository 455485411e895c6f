//! Which replica follows which pod's log. The leader grants the leases, and each follower renews its own.

use std::collections::HashMap;
use std::time::Duration;

use berth_core::PodLog;
use berth_kubernetes::logs::{Cursor, PodLife};
use berth_model::{ClusterName, TaskId};
use berth_planner::scheduler::Saves;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::calls::{bounded, read_each};
use super::lease::{check_fence, fenced};
use super::{Epoch, Store};
use crate::Result;

/// A follower that has not renewed for this long loses its leases.
pub const LOG_LEASE: Duration = Duration::from_secs(4);
/// For this long after a reading, a task's logs are stored without delay.
pub const READER_MEMORY: Duration = Duration::from_secs(15);
const WHOLE_LOGS_AT_ONCE: i64 = 1000;

/// What the leader has decided about one log. Without a source, it is followed no more.
#[derive(Serialize)]
pub struct Grant<'a> {
    pub task_id: TaskId,
    pub pod_name: &'a str,
    pub source: Option<&'a PodLog>,
    pub life: Option<PodLife>,
    pub holder: Option<&'a str>,
}

#[derive(Deserialize)]
pub struct FollowedLog {
    pub source: PodLog,
    pub life: PodLife,
    pub holder: Option<String>,
}

#[derive(Deserialize)]
pub struct LiveFollower {
    pub name: String,
    /// Those that it can reach.
    pub clusters: Vec<ClusterName>,
    /// In milliseconds on the database's clock.
    pub seen_at: i64,
    /// For how many milliseconds each pod had been silent by then.
    pub silences: HashMap<String, i64>,
}

#[derive(Deserialize)]
pub struct WholeLog {
    pub task_id: TaskId,
    pub pod_name: String,
    pub last_lines: Vec<String>,
}

#[derive(Deserialize)]
pub struct KeptPod {
    pub task_id: TaskId,
    pub pod_name: String,
    pub code: i32,
}

#[derive(Deserialize)]
pub struct SavingPod {
    pub task_id: TaskId,
    pub saves: Saves,
}

/// What the followers have to tell the leader.
pub struct LogSurvey {
    /// Those that can be given logs.
    pub followers: Vec<LiveFollower>,
    pub whole_logs: Vec<WholeLog>,
    pub kept_pods: Vec<KeptPod>,
    pub saving_pods: Vec<SavingPod>,
}

#[derive(sqlx::FromRow)]
pub struct Lease {
    pub task_id: TaskId,
    pub pod_name: String,
    pub life: Json<PodLife>,
    pub has_reader: bool,
}

/// Where a follower takes a log up.
#[derive(Deserialize)]
pub struct LogStart {
    pub source: PodLog,
    pub cursor: Cursor,
    pub version: i64,
}

impl Store {
    pub async fn followed_logs(&self) -> Result<Vec<FollowedLog>> {
        let sql = "SELECT jsonb_build_object('source', source, 'life', life, 'holder', holder)::text
            FROM log_cursors WHERE source IS NOT NULL";
        bounded(sqlx::query_scalar(sql).fetch_all(&self.leader())).await.map(read_each)
    }

    pub async fn grant_log_leases(&self, epoch: Epoch, grants: &[Grant<'_>]) -> Result<()> {
        // The rows are locked in the order in which a follower's write locks them.
        let sql = fenced!(
            "granted AS (
                INSERT INTO log_cursors (task_id, pod_name, source, life, holder, cursor)
                SELECT new.*, '{}' FROM fence, jsonb_to_recordset($2)
                    AS new(task_id bigint, pod_name text, source jsonb, life jsonb, holder text)
                ORDER BY task_id, pod_name
                ON CONFLICT (task_id, pod_name) DO UPDATE SET source = excluded.source, life = excluded.life, holder = excluded.holder
            )"
        );
        check_fence(bounded(sqlx::query_scalar(sql).bind(epoch).bind(Json(grants)).fetch_one(&self.leader())).await?)
    }

    /// It has the pods that have saved within `saved_within`, or with None all that ever have.
    pub async fn survey_logs(&self, saved_within: Option<Duration>) -> Result<LogSurvey> {
        let sql = "SELECT ARRAY(
                SELECT jsonb_build_object('name', name, 'clusters', clusters, 'silences', silences,
                    'seen_at', (extract(epoch FROM seen_at) * 1000)::bigint)::text
                FROM log_followers WHERE seen_at > now() - $1 AND NOT is_blind ORDER BY name
            ), ARRAY(
                SELECT jsonb_build_object('task_id', task_id, 'pod_name', pod_name, 'last_lines', cursor -> 'last_lines')::text
                FROM log_cursors WHERE source IS NOT NULL AND is_whole LIMIT $2
            ), ARRAY(
                SELECT jsonb_build_object('task_id', task_id, 'pod_name', pod_name, 'code', kept_code)::text
                FROM log_cursors WHERE source IS NOT NULL AND kept_code IS NOT NULL
            ), ARRAY(
                SELECT jsonb_build_object('task_id', task_id, 'saves', cursor -> 'saves')::text FROM log_cursors
                WHERE source IS NOT NULL AND save_stored_at > coalesce(now() - make_interval(secs => $3), '-infinity')
            )";
        let query = sqlx::query_as(sql).bind(LOG_LEASE).bind(WHOLE_LOGS_AT_ONCE);
        let query = query.bind(saved_within.map(|length| length.as_secs_f64()));
        let (followers, whole_logs, kept_pods, saving_pods) = bounded(query.fetch_one(&self.leader())).await?;
        Ok(LogSurvey {
            followers: read_each(followers),
            whole_logs: read_each(whole_logs),
            kept_pods: read_each(kept_pods),
            saving_pods: read_each(saving_pods),
        })
    }

    /// Returns the leases that the follower has. Like the leader's renewal, it does not wait for the disk.
    pub async fn renew_log_leases(
        &self,
        name: &str,
        clusters_seen: &[&ClusterName],
        silences: &HashMap<&str, u64>,
    ) -> Result<Vec<Lease>> {
        let sql = "WITH renewed AS (
                INSERT INTO log_followers VALUES ($1, now(), cardinality($2::text[]) = 0, $3, $2)
                ON CONFLICT (name) DO UPDATE SET seen_at = now(), is_blind = excluded.is_blind, silences = $3, clusters = $2
                RETURNING set_config('synchronous_commit', 'off', true)
            )
            SELECT task_id, pod_name, life,
                EXISTS (SELECT FROM log_readers WHERE log_readers.task_id = log_cursors.task_id AND until > now()) AS has_reader
            FROM renewed, log_cursors WHERE source IS NOT NULL AND NOT is_whole AND holder = $1";
        let clusters: Vec<&str> = clusters_seen.iter().map(|cluster| cluster.as_str()).collect();
        bounded(sqlx::query_as(sql).bind(name).bind(clusters).bind(Json(silences)).fetch_all(&self.leader())).await
    }

    pub async fn give_up_log_leases(&self, name: &str) -> Result<()> {
        let query = sqlx::query("DELETE FROM log_followers WHERE name = $1").bind(name);
        bounded(query.execute(&self.leader())).await.map(drop)
    }

    pub async fn log_starts(&self, leases: &[&Lease]) -> Result<Vec<LogStart>> {
        let sql = "SELECT jsonb_build_object('source', source, 'cursor', cursor, 'version', version)::text
            FROM log_cursors JOIN unnest($1, $2) AS wanted(task_id, pod_name) USING (task_id, pod_name) WHERE source IS NOT NULL";
        let tasks: Vec<TaskId> = leases.iter().map(|lease| lease.task_id).collect();
        let pods: Vec<&str> = leases.iter().map(|lease| lease.pod_name.as_str()).collect();
        bounded(sqlx::query_scalar(sql).bind(tasks).bind(pods).fetch_all(&self.leader())).await.map(read_each)
    }

    /// Returns whether the task had no reader before.
    pub async fn note_reader(&self, task: TaskId) -> Result<bool> {
        let sql = "WITH noted AS (
                INSERT INTO log_readers VALUES ($1, now() + $2)
                ON CONFLICT (task_id) DO UPDATE SET until = excluded.until WHERE log_readers.until < excluded.until - $2 / 5
            ) SELECT NOT EXISTS (SELECT FROM log_readers WHERE task_id = $1 AND until > now())";
        bounded(sqlx::query_scalar(sql).bind(task).bind(READER_MEMORY).fetch_one(&self.api())).await
    }

    pub async fn forget_past_followers_and_readers(&self) -> Result<()> {
        let sql = "WITH readers AS (DELETE FROM log_readers WHERE until < now())
            DELETE FROM log_followers WHERE seen_at < now() - interval '1 hour'";
        bounded(sqlx::query(sql).execute(&self.api())).await.map(drop)
    }
}
