//! The sessions of the dashboard, and of `berth login`.

use berth_model::api::User;
use jiff::Timestamp;
use sqlx::types::Json;

use super::Store;
use super::calls::bounded;
use crate::Result;

impl Store {
    /// A session lasts no longer than its token. With `is_fixed`, it keeps `user` as it is now.
    /// A user's oldest sessions make way, so that there are never more than 100.
    pub async fn insert_session(
        &self,
        sha256: &[u8],
        user: &User,
        token: Option<i64>,
        is_fixed: bool,
        until: Timestamp,
    ) -> Result<()> {
        let sql = "WITH oldest AS (
                DELETE FROM sessions WHERE sha256 IN (SELECT sha256 FROM sessions WHERE user_name = $3 ORDER BY created_at DESC OFFSET 99)
            )
            INSERT INTO sessions (sha256, token_id, user_name, identity, expires_at)
            SELECT $1, id, $3, $4, least($5, expires_at)
            FROM (SELECT) AS once LEFT JOIN tokens ON id = $2 WHERE $2 IS NULL OR id IS NOT NULL";
        let query = sqlx::query(sql).bind(sha256).bind(token).bind(&user.name).bind(is_fixed.then_some(Json(user)));
        bounded(query.bind(jiff_sqlx::Timestamp::from(until)).execute(&self.api())).await.map(drop)
    }

    /// It takes the place of the user's earlier one.
    pub async fn approve_login(&self, code: &str, user: &str, token: Option<i64>) -> Result<()> {
        let sql = "WITH earlier AS (DELETE FROM approvals WHERE (user_name = $2 OR expires_at < now()) AND code <> $1)
            INSERT INTO approvals VALUES ($1, $2, $3, now() + interval '1 minute')
            ON CONFLICT (code) DO UPDATE SET user_name = $2, token_id = $3, expires_at = excluded.expires_at";
        bounded(sqlx::query(sql).bind(code).bind(user).bind(token).execute(&self.api())).await.map(drop)
    }

    /// The user who approved it, and the token with which that user had signed in.
    pub async fn take_approval(&self, code: &str) -> Result<Option<(Json<User>, Option<i64>)>> {
        let sql = "DELETE FROM approvals USING users WHERE code = $1 AND name = user_name AND expires_at > now()
            RETURNING to_jsonb(users), token_id";
        bounded(sqlx::query_as(sql).bind(code).fetch_optional(&self.api())).await
    }

    pub async fn delete_session(&self, sha256: &[u8]) -> Result<()> {
        bounded(sqlx::query("DELETE FROM sessions WHERE sha256 = $1").bind(sha256).execute(&self.api())).await.map(drop)
    }

    pub async fn delete_expired_sessions(&self) -> Result<()> {
        let sql =
            "DELETE FROM sessions WHERE sha256 IN (SELECT sha256 FROM sessions WHERE expires_at < now() LIMIT 10000)";
        bounded(sqlx::query(sql).execute(&self.api())).await.map(drop)
    }
}
