//! Users, and the hashes of their tokens.

use berth_model::api::{Token, User, UserChange};
use sqlx::types::Json;

use super::Store;
use super::calls::bounded;
use crate::Result;

macro_rules! token_json {
    () => {
        "jsonb_build_object('id', id, 'user', user_name, 'name', label, 'created_at', created_at, 'expires_at', expires_at)"
    };
}

/// Who makes a token.
pub enum Maker {
    Admin,
    /// The token's own user.
    User {
        with_token: Option<i64>,
    },
}

impl Store {
    pub async fn has_users(&self) -> Result<bool> {
        bounded(sqlx::query_scalar("SELECT EXISTS (SELECT FROM users)").fetch_one(&self.api())).await
    }

    /// Makes sure that the user `admin` is an admin and has this token, in place of the one granted before.
    pub async fn grant_admin(&self, sha256: &[u8]) -> Result<()> {
        let sql = "WITH admin AS (INSERT INTO users VALUES ('admin', 'admin', '{}') ON CONFLICT (name) DO UPDATE SET role = 'admin'),
            replaced AS (DELETE FROM tokens WHERE configured AND sha256 <> $1)
            INSERT INTO tokens (user_name, sha256, configured) VALUES ('admin', $1, true)
            ON CONFLICT (sha256) DO UPDATE SET configured = true WHERE tokens.user_name = 'admin'";
        bounded(sqlx::query(sql).bind(sha256).execute(&self.api())).await.map(drop)
    }

    /// A page of users from the name `first` on.
    pub async fn users(&self, first: &str, limit: i64) -> Result<Vec<User>> {
        let query = sqlx::query_scalar("SELECT to_jsonb(users) FROM users WHERE name >= $1 ORDER BY name LIMIT $2");
        let rows: Vec<Json<User>> = bounded(query.bind(first).bind(limit).fetch_all(&self.api())).await?;
        Ok(rows.into_iter().map(|row| row.0).collect())
    }

    pub async fn user(&self, name: &str) -> Result<Option<User>> {
        Ok(self.users(name, 1).await?.pop().filter(|user| user.name == name))
    }

    pub async fn put_user(&self, name: &str, change: &UserChange) -> Result<User> {
        let sql = "INSERT INTO users VALUES ($1, coalesce($2, 'user'), coalesce($3::text[], '{}'))
            ON CONFLICT (name) DO UPDATE SET role = coalesce($2, users.role), teams = coalesce($3, users.teams)
            RETURNING to_jsonb(users)";
        let query = sqlx::query_scalar(sql).bind(name).bind(change.role.map(|role| role.as_str())).bind(&change.teams);
        bounded(query.fetch_one(&self.api())).await.map(|user: Json<User>| user.0)
    }

    /// None if there is no such user.
    pub async fn insert_token(
        &self,
        user: &str,
        sha256: &[u8],
        name: Option<&str>,
        expires_at: Option<jiff::Timestamp>,
        maker: Maker,
    ) -> Result<Option<Token>> {
        let sql = concat!(
            "INSERT INTO tokens (user_name, sha256, label, expires_at, is_own, parent_id)
            SELECT name, $2, $3, $4, $5, $6 FROM users WHERE name = $1 RETURNING ",
            token_json!()
        );
        let (is_own, parent) = match maker {
            Maker::Admin => (false, None),
            Maker::User { with_token } => (true, with_token),
        };
        let query = sqlx::query_scalar(sql).bind(user).bind(sha256).bind(name);
        let query = query.bind(expires_at.map(jiff_sqlx::Timestamp::from)).bind(is_own).bind(parent);
        Ok(bounded(query.fetch_optional(&self.api())).await?.map(|token: Json<Token>| token.0))
    }

    /// Those that have expired included.
    pub async fn count_own_tokens(&self, user: &str) -> Result<i64> {
        let query = sqlx::query_scalar("SELECT count(*) FROM tokens WHERE user_name = $1 AND is_own").bind(user);
        bounded(query.fetch_one(&self.api())).await
    }

    pub async fn tokens(&self, user: &str, after: i64, limit: i64) -> Result<Vec<Token>> {
        let sql =
            concat!("SELECT ", token_json!(), " FROM tokens WHERE user_name = $1 AND id > $2 ORDER BY id LIMIT $3");
        let rows: Vec<Json<Token>> =
            bounded(sqlx::query_scalar(sql).bind(user).bind(after).bind(limit).fetch_all(&self.api())).await?;
        Ok(rows.into_iter().map(|row| row.0).collect())
    }

    /// With an `owner`, only that user's token.
    pub async fn delete_token(&self, id: i64, owner: Option<&str>) -> Result<bool> {
        let query = sqlx::query("DELETE FROM tokens WHERE id = $1 AND user_name = coalesce($2, user_name)")
            .bind(id)
            .bind(owner);
        Ok(bounded(query.execute(&self.api())).await?.rows_affected() > 0)
    }
}
