//! What a task's ranks really use, as their agents report it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// One rank at one time. A figure that could not be had is null.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Sample {
    /// Cores, on average since the sample before.
    pub cpu: Option<f64>,
    /// Bytes, without cached files.
    pub memory: Option<i64>,
    /// Percent, as the mean of the rank's GPUs.
    pub gpu: Option<f64>,
    /// Bytes, as the sum of the rank's GPUs.
    pub gpu_memory: Option<i64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct ResourceUse {
    /// The most bytes that any one pod of the task has held, in any attempt.
    pub peak_memory: Option<i64>,
    /// Cores for each pod, over all the time that was sampled.
    pub mean_cpu: Option<f64>,
    /// Percent, over all the time that was sampled.
    pub mean_gpu: Option<f64>,
    /// The pods of the latest attempt.
    pub ranks: Vec<RankUse>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RankUse {
    /// The pod's rank.
    pub rank: u32,
    /// The node that it is on. Null until it has one.
    pub node: Option<String>,
    /// When `latest` was taken. Null until the pod's first sample.
    pub sampled_at: Option<Timestamp>,
    /// Its latest sample.
    pub latest: Sample,
    /// The most bytes of memory that the pod has held. Null if that was never sampled.
    pub peak_memory: Option<i64>,
}
