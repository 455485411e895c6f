//! Users and their tokens.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::named_enum;
use crate::Seconds;

named_enum!(UserRole { Admin = "admin", User = "user", Viewer = "viewer" });

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct User {
    /// Up to 128 letters, digits and `- _ . @ +`.
    pub name: String,
    /// An `admin` may do everything, a `user` may run and steer their own work, and a `viewer` only reads.
    pub role: UserRole,
    /// The user's teams. The first is the default for their tasks.
    pub teams: Vec<String>,
    /// The OIDC issuer, for a user who signs in through one. It decides the role and the teams.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub issuer: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct UserChange {
    /// An admin cannot give up their own role. Default: unchanged, or `user` for a new user.
    pub role: Option<UserRole>,
    /// Up to 256 teams, which replace the present ones. Default: unchanged, or none for a new user.
    pub teams: Option<Vec<String>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TokenRequest {
    /// What it is for, in one line of up to 100 characters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// How long it lasts. Unless an admin makes it, that is at most 365d, and no longer than the token that makes it.
    /// Default: for ever if an admin makes it, and otherwise 90d.
    pub expires_in: Option<Seconds>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Token {
    /// The id by which it is revoked.
    pub id: i64,
    /// The user for whom it acts.
    pub user: String,
    /// What it is for, if it was given a name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The secret itself. It is sent once, when the token is made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// When it was made.
    pub created_at: Timestamp,
    /// When it stops working. Null if it never does.
    pub expires_at: Option<Timestamp>,
}

/// One thing that an admin did, or tried.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct AuditEntry {
    /// A later entry has a higher id.
    pub id: i64,
    /// When the action began.
    pub time: Timestamp,
    /// The admin who acted.
    #[serde(alias = "user_name")]
    pub user: String,
    /// What was done, such as `pool.put`.
    pub action: String,
    /// The name or the id of what was acted on.
    pub target: String,
    /// More about the action, such as the change or its reason. It may be empty, and never holds a secret.
    pub detail: String,
    /// `done`, `refused` or, for an act on someone else's work, `allowed`. Null if it is not known.
    pub outcome: Option<String>,
}
