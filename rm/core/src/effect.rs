//! All that the core can want done.

use berth_model::{ClusterName, Seconds, TaskId};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::batch::Batch;
use crate::call::Call;

#[derive(Debug)]
pub enum Effect {
    /// It is the last of its list, and the next event must be its reply.
    Ask(Ask),
    /// It must be answered, if only with a failure.
    Call(Call),
    /// Nothing waits for the outcome, and it may be dropped under load.
    DeleteStray(Call),
    /// Try a plain task of the pool as a dry run. It must be answered.
    Probe {
        pool: String,
        version: i64,
    },
    /// The changes that are due. What fails is asked for again.
    Cordon(ClusterName, Vec<Cordon>),
    Log(TaskId, LogOrder),
    /// The scheduler's reports may be out of date.
    ReportsChanged,
    /// The task's stored status makes no sense, so it is left as it is.
    Unreadable(TaskId),
    /// It ends a step.
    WakeAt(Timestamp),
}

/// A question or an order for the store.
#[derive(Debug)]
pub enum Ask {
    Intent {
        known_settings: i64,
    },
    Tasks(Vec<TaskId>),
    /// All of it or nothing, and nothing if another master has taken over.
    Commit(Box<Batch>),
}

#[derive(Debug)]
pub struct Cordon {
    pub node: String,
    pub is_wanted: bool,
}

#[derive(Debug)]
pub enum LogOrder {
    Follow(Box<PodLog>),
    /// Read what is left of this pod's log.
    Finish {
        pod: String,
    },
    /// The pod is lost with its node, so keep what has been read.
    Abandon {
        pod: String,
    },
    /// The task has no more pods.
    Forget,
}

/// It is stored, for the replica that follows the log.
#[derive(Debug, Serialize, Deserialize)]
pub struct PodLog {
    pub task: TaskId,
    pub attempt: u32,
    pub rank: u32,
    #[serde(default, skip_serializing_if = "ClusterName::is_own")]
    pub cluster: ClusterName,
    pub namespace: String,
    pub name: String,
    pub uid: String,
    pub experiment: Option<i64>,
    pub time_metric: Option<String>,
    pub stall_timeout: Option<Seconds>,
    /// Earlier pods of the task may have reported metrics.
    pub has_run_before: bool,
}
