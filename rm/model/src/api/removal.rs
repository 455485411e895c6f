//! Removing work that has ended.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What has gone, or in a dry run would go.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Removal {
    pub id: i64,
    pub name: String,
    pub tasks: i64,
    pub log_bytes: i64,
    pub metric_points: i64,
    /// The checkpoint folders that go too.
    pub folders: i64,
    /// Those that stay on the volume, where Berth can no longer reach them.
    pub folders_left: i64,
    #[serde(default)]
    pub warnings: Vec<String>,
}
