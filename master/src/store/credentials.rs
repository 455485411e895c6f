//! Whom a token or a session stands for.

use berth_model::api::User;
use jiff::Timestamp;
use serde::Deserialize;
use sqlx::types::Json;

use super::Store;
use super::calls::bounded;
use crate::Result;

#[derive(Debug, Clone, Deserialize)]
pub struct Credential {
    pub user: User,
    /// The stored token, or the one with which the session was opened.
    pub token: Option<HeldToken>,
    /// It goes by the stored user, and not by what an OIDC token once said.
    pub is_stored: bool,
    pub has_expired: bool,
    /// The user's issuer must be asked before it counts.
    pub needs_voucher: bool,
}

#[derive(Debug, Clone, Copy, Deserialize)]
pub struct HeldToken {
    pub id: i64,
    pub expires_at: Option<Timestamp>,
    /// Its user made it.
    pub is_own: bool,
}

macro_rules! select_credential {
    ($identity:literal, $from:literal) => {
        concat!(
            "SELECT jsonb_build_object('user', coalesce(",
            $identity,
            ", to_jsonb(users)), 'is_stored', ",
            $identity,
            " IS NULL, 'has_expired', coalesce(tokens.expires_at < now(), false),
                'token', CASE WHEN id IS NOT NULL THEN jsonb_build_object('id', id, 'expires_at', tokens.expires_at, 'is_own', is_own) END,
                'needs_voucher', issuer IS NOT NULL
                    AND NOT EXISTS (SELECT FROM vouchers WHERE vouchers.user_name = users.name AND until > now())
            ) FROM ",
            $from
        )
    };
}

impl Store {
    pub async fn credential_of_token(&self, sha256: &[u8]) -> Result<Option<Credential>> {
        let sql = select_credential!("NULL::jsonb", "tokens JOIN users ON name = user_name WHERE sha256 = $1");
        self.credential(sql, sha256).await
    }

    /// A session that the issuer's word keeps alive ends only after 30 days without use.
    pub async fn credential_of_session(&self, sha256: &[u8]) -> Result<Option<Credential>> {
        let sql = concat!(
            "WITH used AS (
                UPDATE sessions SET expires_at = now() + interval '30 days' WHERE sha256 = $1 AND token_id IS NULL
                    AND identity IS NULL AND expires_at BETWEEN now() AND now() + interval '29 days'
            ) ",
            select_credential!(
                "identity",
                "sessions LEFT JOIN users ON name = user_name AND identity IS NULL LEFT JOIN tokens ON id = token_id
                WHERE sessions.sha256 = $1 AND sessions.expires_at > now() AND (name IS NOT NULL OR identity IS NOT NULL)"
            )
        );
        self.credential(sql, sha256).await
    }

    async fn credential(&self, sql: &'static str, sha256: &[u8]) -> Result<Option<Credential>> {
        let row: Option<Json<Credential>> =
            bounded(sqlx::query_scalar(sql).bind(sha256).fetch_optional(&self.api())).await?;
        Ok(row.map(|row| row.0))
    }
}
