//! Removing work that has ended.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What has gone, or in a dry run would go.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Removal {
    /// The id of the task, experiment or pipeline.
    pub id: i64,
    /// Its name.
    pub name: String,
    /// How many tasks go, counting trials and steps.
    pub tasks: i64,
    /// How many bytes of their logs go.
    pub log_bytes: i64,
    /// How many points of their metrics go.
    pub metric_points: i64,
    /// How many checkpoint folders go too.
    pub folders: i64,
    /// How many checkpoint folders stay on the volume, where Berth can no longer reach them.
    pub folders_left: i64,
    /// What stays, or is still being removed in the background.
    #[serde(default)]
    pub warnings: Vec<String>,
}
