//! What is known of one allocation's objects in the cluster.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Cause;

#[derive(Debug, Clone, Default)]
pub struct Facts {
    /// False while the watches are broken. Nothing is then concluded from silence.
    pub observed: bool,
    pub job: JobView,
    pub pods: Vec<PodFacts>,
    pub workload: Option<super::WorkloadFacts>,
    /// Kueue may be installed, but its Workloads have not been listed.
    pub workloads_unknown: bool,
    pub refusal: Option<Refusal>,
    /// A call for this task is under way.
    pub calling: bool,
    /// Why the last call failed, if it will be repeated.
    pub call_error: Option<String>,
    pub logs: LogFacts,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum JobView {
    /// Not in the cache, which proves nothing.
    #[default]
    Unknown,
    /// A live call found none.
    Absent,
    Present(JobFacts),
}

impl JobView {
    pub fn present(&self) -> Option<&JobFacts> {
        match self {
            Self::Present(job) => Some(job),
            Self::Unknown | Self::Absent => None,
        }
    }

    pub fn is_deleted(&self) -> bool {
        *self == Self::Absent || self.present().is_some_and(|job| job.deleting)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct JobFacts {
    pub uid: String,
    pub suspend: bool,
    /// The Job controller has acted on `suspend`. Pods may still be terminating.
    pub suspension_seen: bool,
    /// The Job controller has decided that the Job is over.
    pub ending: bool,
    pub deleting: bool,
    pub completed: BTreeSet<u32>,
    pub has_failed_pods: bool,
    pub ttl: Option<u32>,
}

impl JobFacts {
    /// Whether Kubernetes would leave some rank out if the Job were resumed.
    pub fn is_spent(&self) -> bool {
        self.ending || self.deleting || self.has_failed_pods || !self.completed.is_empty()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Refusal {
    /// The Job can never be accepted.
    Job(String),
    /// Something that may pass keeps the Job or its pods from being made.
    Blocked(Cause),
    /// The Job's pods are refused, as by Pod Security or a webhook.
    Pods(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PodFacts {
    pub uid: String,
    pub name: String,
    pub job_uid: String,
    pub rank: u32,
    pub node: Option<String>,
    pub node_unready_since: Option<Timestamp>,
    pub gated: bool,
    pub deleting: bool,
    /// Terminal or removed, so that it holds nothing.
    pub over: bool,
    pub removed: bool,
    /// When the task's container started.
    pub started_at: Option<Timestamp>,
    pub exit: Option<Exit>,
    pub sidecar_failure: Option<Exit>,
    pub disruption: Option<Disruption>,
    pub obstacle: Option<Obstacle>,
    /// Other containers would keep the pod alive after the task's has ended.
    pub has_sidecars: bool,
    /// Its release barred nodes, which may be back in service or be the very ones that Kueue chose.
    pub is_narrowed: bool,
    /// It has been told not to wait for rank 0's name.
    pub knows_rank_0_ended: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exit {
    pub code: i32,
    pub at: Timestamp,
    pub ending: Ending,
    /// Set when there is more to say than the code, as for `OOMKilled`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
}

/// What the launcher reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// The command ended before any SIGTERM.
    Exited,
    /// SIGTERM came first.
    Signalled,
    Unreported,
}

/// Something outside the task ended a pod.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Disruption {
    pub cause: Cause,
    /// The earliest that it may have begun.
    pub at: Timestamp,
    /// The node failed to start the pod.
    #[serde(default)]
    pub node_at_fault: bool,
}

/// Why a released pod has not started.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    pub message: String,
}

/// From the least serious to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ObstacleKind {
    Unscheduled,
    /// Its node has not taken it, or fails to set it up.
    Stuck,
    MissingInput,
    ImagePull,
    BadImageName,
}

#[derive(Debug, Clone, Default)]
pub struct LogFacts {
    /// Some pod's log is still being stored.
    pub draining: bool,
    /// Since when every running rank has been followed and has written nothing.
    pub quiet_since: Option<Timestamp>,
    /// By pod UID, for pods that have failed.
    pub last_lines: Vec<(String, String)>,
}
