//! Tasks, their allocations, their events and their logs.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::named_enum;
use crate::{ClusterName, TaskFile, TaskSpec};

named_enum!(State { Queued, Starting, Running, Pausing, Paused, Stopping, Succeeded, Failed, Cancelled });
named_enum!(ConditionType { Initialized, Admitted, Ready, Suspended, Finished });
named_enum!(ConditionStatus { True, False, Unknown });
named_enum!(AllocationState { Pending, Assigned, Pulling, Running, Terminating, Suspended, Terminated });
named_enum!(PodState {
    Pending,
    Pulling,
    Running,
    Terminating,
    Succeeded,
    Failed,
    /// Ended from outside, or because its peers had ended.
    Stopped,
    /// Written off with its node.
    Lost,
});

impl State {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Succeeded | Self::Failed | Self::Cancelled)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Task {
    /// 0 for a dry run.
    pub id: i64,
    pub name: String,
    pub state: State,
    pub reason: String,
    pub message: String,
    /// Null for a reader outside the task's team.
    pub spec: Option<TaskSpec>,
    pub user: String,
    pub team: String,
    /// Of several: the one that it runs in or last ran in, and before that the first.
    pub pool: String,
    /// For a task with several pools: how it stands in each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pools: Vec<PoolOutlook>,
    /// The paths, such as `resources.cpu`, of the fields of `spec` that come from each of those pools' own defaults.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_pool: Vec<String>,
    pub generation: i64,
    /// The latest generation that the control loop has acted on.
    pub observed_generation: i64,
    pub conditions: Vec<Condition>,
    pub restarts: u32,
    pub exit_code: Option<i32>,
    pub checkpoint_dir: Option<String>,
    /// Its checkpoint folder is read-only.
    #[serde(default)]
    pub sealed: bool,
    /// How long it has run, as its time limit counts it.
    #[serde(default)]
    pub seconds_used: i64,
    /// Null without a time limit, and once it has ended.
    pub seconds_left: Option<i64>,
    pub allocation: Option<Allocation>,
    pub queue: Option<QueuePlace>,
    pub created_at: Timestamp,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
    /// For a trial: its experiment.
    pub experiment: Option<i64>,
    /// For a trial. Null for a reader outside its team.
    #[schema(value_type = Option<Object>)]
    pub hparams: Option<crate::experiment::Hparams>,
    /// For a trial: the value by which it is ranked. Null for a reader outside its team.
    pub metric: Option<crate::metrics::Number>,
    /// For an element of an array.
    pub index: Option<u32>,
    /// The step of the metric's value.
    pub step: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// All but the name are null unless the task waits for the scheduler.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct PoolOutlook {
    pub name: String,
    pub reason: Option<String>,
    pub message: Option<String>,
    /// Null too if it cannot run there.
    pub queue: Option<QueuePlace>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Condition {
    #[serde(rename = "type")]
    pub kind: ConditionType,
    pub status: ConditionStatus,
    pub reason: String,
    pub message: String,
    pub observed_generation: i64,
    pub last_transition_time: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct QueuePlace {
    /// Counts from 1. Null beyond the first 1,000.
    pub position: Option<u32>,
    pub estimated_start: Option<Timestamp>,
    /// Why there is no estimate.
    pub no_estimate: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Allocation {
    pub id: i64,
    pub task_id: i64,
    pub attempt: u32,
    pub state: AllocationState,
    pub reason: String,
    #[serde(default)]
    pub cluster: ClusterName,
    pub namespace: String,
    pub job_name: String,
    pub pods: Vec<Pod>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pod {
    pub rank: u32,
    pub role: String,
    pub name: String,
    pub node: Option<String>,
    pub state: PodState,
    pub exit_code: Option<i32>,
    pub reason: Option<String>,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
    pub last_log_at: Option<Timestamp>,
}

/// A change in a task's state or reason.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Event {
    pub id: i64,
    pub task_id: i64,
    pub time: Timestamp,
    pub state: State,
    pub reason: String,
    pub message: String,
    pub attempt: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LogLine {
    pub time: Timestamp,
    pub attempt: u32,
    pub rank: u32,
    /// Without its newline. Bytes that are not UTF-8 are replaced; plain text has them as written.
    pub text: String,
    /// Pass it as `after` to go on from this line.
    pub cursor: String,
    /// An earlier state of a line that the program went on to draw over, such as a progress bar.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub redrawn: bool,
}

/// The lines that the ranks have not finished, such as progress bars. It replaces the one before it.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LiveLines {
    pub live: Vec<LiveLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LiveLine {
    pub attempt: u32,
    pub rank: u32,
    pub text: String,
}

/// One object of a log as JSON. Only a reader that asks for `live` gets the second kind.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum LogEntry {
    Line(LogLine),
    Live(LiveLines),
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Batch {
    pub items: Vec<TaskFile>,
}

/// Makes a checkpoint folder that no task has run in.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewData {
    pub name: Option<String>,
    pub pool: Option<String>,
    pub team: Option<String>,
    pub labels: BTreeMap<String, String>,
}

/// Stored data has this label, with no value.
pub const DATA_LABEL: &str = "berth.dev/data";

/// The answer to a request about all the tasks that match a filter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Steered {
    /// Those that match and have not ended.
    pub count: u64,
    /// Those of them for which the leader has yet to act on an earlier request.
    pub pending: u64,
}
