//! Experiments and metrics.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{State, Task};
use crate::experiment::{ExperimentSpec, Hparams};
use crate::metrics::Number;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Experiment {
    /// Its id, or 0 for a dry run.
    pub id: i64,
    /// Its name, which every user can see.
    pub name: String,
    /// Its state as a whole. Each trial has its own.
    pub state: State,
    /// Why it is in its state, in one word for programs.
    pub reason: String,
    /// Why it is in its state, in sentences for people.
    pub message: String,
    /// Its file, with every default filled in. Null for a reader outside the experiment's team.
    pub spec: Option<ExperimentSpec>,
    /// Who submitted it.
    pub user: String,
    /// The team that it runs for.
    pub team: String,
    /// Its pool, or the first of several.
    pub pool: String,
    /// All of its pools, if it has several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pools: Vec<String>,
    /// For work with several pools: the fields of `spec` that come from each pool's own defaults, as paths such as
    /// `resources.cpu`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_pool: Vec<String>,
    /// Whether it is an array. Its trials are then the array's elements.
    #[serde(default)]
    pub is_array: bool,
    /// How many of its trials are in each state.
    pub counts: TrialCounts,
    /// The trial that ranks first. Null until a trial that can win has a finite value of the searcher's metric.
    pub best_trial: Option<Task>,
    /// When it was submitted.
    pub created_at: Timestamp,
    /// When it ended. Null until then, and while it is run again.
    pub finished_at: Option<Timestamp>,
    /// For a dry run: the hyperparameters of the first 100 trials.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Object>)]
    pub preview: Vec<Hparams>,
    /// In the answer to a submission: what you should know about the file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct TrialCounts {
    /// How many trials are planned in all.
    pub total: u32,
    /// How many have been made so far. The counts by state add up to this.
    pub created: u32,
    /// Those that are `Queued`.
    pub queued: u32,
    /// Those that are `Starting`, `Running`, `Pausing` or `Stopping`.
    pub running: u32,
    /// Those that are `Paused`.
    pub paused: u32,
    /// Those that have succeeded, without those that were stopped early.
    pub succeeded: u32,
    /// Those that the search has stopped early.
    pub stopped_early: u32,
    /// Those that have failed.
    pub failed: u32,
    /// Those that have been cancelled.
    pub cancelled: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Series {
    /// The metric's name.
    pub name: String,
    /// For a `system.` series, which is one rank's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rank: Option<u32>,
    /// How many points are stored.
    pub total: i64,
    /// Its points, in the order of their steps. They are fewer than `total` if the series was thinned.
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
    /// How many failed in this way.
    pub count: i64,
    /// The reason, the exit code and the last line of the log, with `#` for each number in that line.
    pub cause: String,
    /// The ids of the first ten.
    pub tasks: Vec<i64>,
    /// For an array: the indexes of the elements in `tasks`.
    pub indexes: Vec<u32>,
}

/// One trial's curves.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct TrialMetrics {
    /// The trial's id.
    pub task: i64,
    /// The values of its hyperparameters.
    #[schema(value_type = Object)]
    pub hparams: Hparams,
    /// A series for each metric that it has reported, or for each of those that were asked for.
    pub series: Vec<Series>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Point {
    /// The step at which it was reported.
    pub step: f64,
    /// The metric's value at that step.
    pub value: Number,
    /// The attempt that reported it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<u32>,
}
