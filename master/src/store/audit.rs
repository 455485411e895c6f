//! The audit log.

use berth_model::api::AuditEntry;

use super::Store;
use super::calls::{bounded, read_each};
use crate::Result;
use crate::query::Paging;

/// The user, the action, its target and its detail.
type Entry<'a> = [&'a str; 4];

impl Store {
    pub async fn begin_audit(&self, entry: Entry<'_>) -> Result<i64> {
        let sql = "INSERT INTO audit (user_name, action, target, detail) VALUES ($1, $2, $3, $4) RETURNING id";
        bounded(entry.into_iter().fold(sqlx::query_scalar(sql), |query, it| query.bind(it)).fetch_one(&self.api()))
            .await
    }

    pub async fn end_audit(&self, id: i64, outcome: &str) -> Result<()> {
        let query = sqlx::query("UPDATE audit SET outcome = $2 WHERE id = $1").bind(id).bind(outcome);
        bounded(query.execute(&self.api())).await.map(drop)
    }

    /// A repeat within a minute is left out, since one download or notebook makes many requests.
    pub async fn audit_override(&self, entry: Entry<'_>) -> Result<()> {
        let sql = "INSERT INTO audit (user_name, action, target, detail, outcome) SELECT $1, $2, $3, $4, 'allowed'
            WHERE NOT EXISTS (
                SELECT FROM (SELECT * FROM audit ORDER BY id DESC LIMIT 100) AS latest
                WHERE (user_name, action, target) = ($1, $2, $3) AND time > now() - interval '1 minute'
                AND action IN ('task.files', 'task.upload', 'experiment.files', 'task.port-forward', 'task.metrics')
            )";
        bounded(entry.into_iter().fold(sqlx::query(sql), |query, it| query.bind(it)).execute(&self.api()))
            .await
            .map(drop)
    }

    /// The newest first.
    pub async fn audit_entries(&self, user: Option<&str>, paging: &Paging<i64>) -> Result<Vec<AuditEntry>> {
        let sql = "SELECT to_jsonb(audit)::text FROM audit WHERE id < $1 AND user_name = coalesce($2, user_name) ORDER BY id DESC LIMIT $3";
        let query = sqlx::query_scalar(sql).bind(paging.cursor.unwrap_or(i64::MAX)).bind(user).bind(paging.fetch());
        bounded(query.fetch_all(&self.api())).await.map(read_each)
    }
}
