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
    /// Its id, or 0 for a dry run.
    pub id: i64,
    /// Its name, which every user can see.
    pub name: String,
    /// `Succeeded`, `Failed` and `Cancelled` are final.
    pub state: State,
    /// Why it is in its state, in one word for programs.
    pub reason: String,
    /// Why it is in its state, in sentences for people. It quotes no log lines to a reader outside the task's team.
    pub message: String,
    /// Its file, with every default filled in. Null for a reader outside the task's team.
    pub spec: Option<TaskSpec>,
    /// Who submitted it.
    pub user: String,
    /// The team that it runs for.
    pub team: String,
    /// Its pool. Of several, it is the one that the task runs in or last ran in, and before that the first. Lists
    /// filter by that one.
    pub pool: String,
    /// For a task with several pools: how it stands in each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pools: Vec<PoolOutlook>,
    /// For work with several pools: the fields of `spec` that come from each pool's own defaults, as paths such as
    /// `resources.cpu`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_pool: Vec<String>,
    /// It starts at 1, and rises with each request that the leader must act on, such as a pause, a resume or a cancel.
    pub generation: i64,
    /// The latest `generation` that the leader has acted on.
    pub observed_generation: i64,
    /// One condition of each type, in the style of Kubernetes.
    pub conditions: Vec<Condition>,
    /// How often it has started again after a failure. This is what `max_restarts` limits.
    pub restarts: u32,
    /// It is 0 if the task ran to success, or else the code of the rank whose exit made it fail. It is null until the
    /// task has ended, and for any other end, such as a cancel.
    pub exit_code: Option<i32>,
    /// The path of its checkpoint folder in its pods. Null if its pool has no checkpoint volume, and for a dry run.
    pub checkpoint_dir: Option<String>,
    /// Whether its checkpoint folder is read-only.
    #[serde(default)]
    pub sealed: bool,
    /// How long it has run, as its time limit counts it.
    #[serde(default)]
    pub seconds_used: i64,
    /// How much of its time limit is left. Null without a time limit, and once it has ended.
    pub seconds_left: Option<i64>,
    /// Its latest attempt. Null before the first.
    pub allocation: Option<Allocation>,
    /// Its place in the queue, while it is `Queued`. It is null while the task waits for other work or for
    /// `start_after`.
    pub queue: Option<QueuePlace>,
    /// When it was submitted.
    pub created_at: Timestamp,
    /// When the first of its pods started. Null until then.
    pub started_at: Option<Timestamp>,
    /// When it ended. Null until then.
    pub finished_at: Option<Timestamp>,
    /// For a trial or an element of an array: the id of its experiment.
    pub experiment: Option<i64>,
    /// For a trial: the values of its hyperparameters. Null for a reader outside its team.
    #[schema(value_type = Option<Object>)]
    pub hparams: Option<crate::experiment::Hparams>,
    /// For a trial: the value by which it is ranked. Null for a reader outside its team.
    pub metric: Option<crate::metrics::Number>,
    /// For an element of an array: its index.
    pub index: Option<u32>,
    /// The step at which `metric` was reported.
    pub step: Option<f64>,
    /// What you should know although its state does not show it, such as idle GPUs or a rank that has gone quiet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// All but the name are null unless the task waits for the scheduler.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct PoolOutlook {
    /// The pool's name.
    pub name: String,
    /// Why the task waits in this pool, in one word for programs.
    pub reason: Option<String>,
    /// Why the task waits in this pool, in sentences for people.
    pub message: Option<String>,
    /// Its place in this pool's queue. It is also null if the task cannot run there.
    pub queue: Option<QueuePlace>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Condition {
    /// `Initialized` holds once the task has had a Job. `Admitted` holds from `Starting` until its pods have ended.
    /// `Ready` holds while it is `Running`, `Suspended` while it is `Paused`, and `Finished` once it has ended.
    #[serde(rename = "type")]
    pub kind: ConditionType,
    /// Whether the condition holds. `Ready` is `Unknown` while Berth cannot see the cluster of an admitted task.
    pub status: ConditionStatus,
    /// Why it has its status, in one word for programs.
    pub reason: String,
    /// Why it has its status, in sentences for people. It may be empty.
    pub message: String,
    /// The task's `observed_generation`.
    pub observed_generation: i64,
    /// When `status` last changed, or else when the task was submitted.
    pub last_transition_time: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct QueuePlace {
    /// Counts from 1. Null beyond the first 1,000.
    pub position: Option<u32>,
    /// When it is expected to start. Null if there is no estimate.
    pub estimated_start: Option<Timestamp>,
    /// Why there is no estimate.
    pub no_estimate: Option<String>,
}

/// One attempt of a task, with its Job and its pods.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Allocation {
    /// Its own id, for `GET /allocations/{id}`.
    pub id: i64,
    /// The task's id.
    pub task_id: i64,
    /// Which attempt of the task it is, counted from 1.
    pub attempt: u32,
    /// It is `Pending` until its pods are launched, `Assigned` until each has a node, and `Pulling` until they have
    /// started. A `Suspended` one has no pods but may go on, and a `Terminated` one is over.
    pub state: AllocationState,
    /// Why it ended, in one word. Until then it is the task's reason.
    pub reason: String,
    /// The cluster that its Job is in.
    #[serde(default)]
    pub cluster: ClusterName,
    /// The namespace of its Job.
    pub namespace: String,
    /// The name of its Job in Kubernetes.
    pub job_name: String,
    /// Its pods, in the order of their ranks.
    pub pods: Vec<Pod>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pod {
    /// Its rank, counted from 0.
    pub rank: u32,
    /// The name of its role. It is `main` in a task without `roles`.
    pub role: String,
    /// Its name in Kubernetes.
    pub name: String,
    /// The node that it is on. Null until it has one.
    pub node: Option<String>,
    /// `Stopped` means that it was ended from outside, or because its peers had ended. `Lost` means that it was written
    /// off with its node.
    pub state: PodState,
    /// How its command exited. Null until then, and if that is not known.
    pub exit_code: Option<i32>,
    /// One word for why it has ended or is ending, or `KeptOnFailure`. Null while it starts or runs as usual.
    pub reason: Option<String>,
    /// When the task's container started in it. Null until then.
    pub started_at: Option<Timestamp>,
    /// When it ended. Null until then.
    pub finished_at: Option<Timestamp>,
    /// When it last wrote or redrew a line of its log. Null until it has.
    pub last_log_at: Option<Timestamp>,
}

/// A change in a task's state or reason.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Event {
    /// A later event has a higher id. The event of a task's submission has 0.
    pub id: i64,
    /// The task's id.
    pub task_id: i64,
    /// When it happened.
    pub time: Timestamp,
    /// The task's state after the change.
    pub state: State,
    /// Why it happened, in one word for programs.
    pub reason: String,
    /// Why it happened, in sentences for people. It quotes no log lines to a reader outside the task's team.
    pub message: String,
    /// The task's latest attempt at the time. Null before the first.
    pub attempt: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LogLine {
    /// When it was written.
    pub time: Timestamp,
    /// The attempt that wrote it, counted from 1.
    pub attempt: u32,
    /// The rank that wrote it.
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
    /// The unfinished lines of up to 64 ranks.
    pub live: Vec<LiveLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LiveLine {
    /// The attempt that is writing it, counted from 1.
    pub attempt: u32,
    /// The rank that is writing it.
    pub rank: u32,
    /// The line as it stands now.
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
    /// The tasks. There must be at least one, and at most the master's `limits.batch_size`.
    pub items: Vec<TaskFile>,
}

/// Makes a checkpoint folder that no task has run in.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewData {
    /// Its name, which every user can see. Default: `data`.
    pub name: Option<String>,
    /// The pool whose checkpoint volume holds the folder. Default: `default`.
    pub pool: Option<String>,
    /// One of your teams. Default: your first, or else `default`.
    pub team: Option<String>,
    /// Labels, as in a task file. Berth adds the label `berth.dev/data`.
    pub labels: BTreeMap<String, String>,
}

/// Stored data has this label, with no value.
pub const DATA_LABEL: &str = "berth.dev/data";

/// The answer to a request about all the tasks that match a filter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Steered {
    /// How many tasks match and have not ended.
    pub count: u64,
    /// The number of matching tasks for which the leader has yet to act on an earlier request. Repeat the call with
    /// `dry_run` to follow the progress.
    pub pending: u64,
}
