//! Experiments and metrics.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{State, Task};
use crate::experiment::{ExperimentSpec, Hparams};
use crate::metrics::Number;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Experiment {
    /// 0 for a dry run.
    pub id: i64,
    pub name: String,
    pub state: State,
    pub reason: String,
    pub message: String,
    /// Null for a reader outside the experiment's team.
    pub spec: Option<ExperimentSpec>,
    pub user: String,
    pub team: String,
    pub pool: String,
    /// All of its pools, if it has several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pools: Vec<String>,
    /// The paths, such as `resources.cpu`, of the fields of `spec` that come from each of those pools' own defaults.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_pool: Vec<String>,
    /// Its trials are then the array's elements.
    #[serde(default)]
    pub is_array: bool,
    pub counts: TrialCounts,
    /// Null until a trial that can win has a finite value of the searcher's metric.
    pub best_trial: Option<Task>,
    pub created_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    /// For a dry run: the hyperparameters of the first 100 trials.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Object>)]
    pub preview: Vec<Hparams>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct TrialCounts {
    /// Planned in all.
    pub total: u32,
    /// Made so far. The rest add up to this.
    pub created: u32,
    pub queued: u32,
    pub running: u32,
    pub paused: u32,
    /// Without those that were stopped early.
    pub succeeded: u32,
    pub stopped_early: u32,
    pub failed: u32,
    pub cancelled: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Series {
    pub name: String,
    /// For a `system.` series, which is one rank's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rank: Option<u32>,
    /// How many points are stored.
    pub total: i64,
    pub points: Vec<Point>,
    /// The last point of the newest attempt that has reported it. An earlier attempt may have got further.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latest: Option<Point>,
    /// The attempt of `latest`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<u32>,
}

/// Trials or elements that failed in the same way.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct FailureGroup {
    pub count: i64,
    /// The reason, the exit code and the last line of the log, with `#` for each number in that line.
    pub cause: String,
    /// The first ten.
    pub tasks: Vec<i64>,
    /// Theirs, for an array.
    pub indexes: Vec<u32>,
}

/// One trial's curves.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct TrialMetrics {
    pub task: i64,
    #[schema(value_type = Object)]
    pub hparams: Hparams,
    pub series: Vec<Series>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Point {
    pub step: f64,
    pub value: Number,
    /// The attempt that reported it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<u32>,
}
