//! Users and their tokens.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::named_enum;
use crate::Seconds;

named_enum!(UserRole { Admin = "admin", User = "user", Viewer = "viewer" });

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct User {
    pub name: String,
    pub role: UserRole,
    pub teams: Vec<String>,
    /// For a user who signs in through it. It decides the role and the teams.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub issuer: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct UserChange {
    /// Default: unchanged, or `user` for a new user.
    pub role: Option<UserRole>,
    /// Default: unchanged, or none for a new user.
    pub teams: Option<Vec<String>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TokenRequest {
    /// What it is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Default: never if an admin makes it, and otherwise 90d.
    pub expires_in: Option<Seconds>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Token {
    pub id: i64,
    pub user: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Sent once, when the token is made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
}

/// One thing that an admin did, or tried.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct AuditEntry {
    pub id: i64,
    pub time: Timestamp,
    #[serde(alias = "user_name")]
    pub user: String,
    /// Such as `pool.put`.
    pub action: String,
    pub target: String,
    pub detail: String,
    /// `done`, `refused` or, for an act on someone else's work, `allowed`. Null if it is not known.
    pub outcome: Option<String>,
}
