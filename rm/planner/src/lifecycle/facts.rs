//! What is known of one allocation's objects in the cluster.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::offer::OfferFacts;
use crate::Cause;

#[derive(Debug, Clone, Default)]
pub struct Facts {
    /// False while the watches are broken. Nothing is then concluded from silence.
    pub observed: bool,
    /// An admin has declared the cluster lost, and it was last seen at this time.
    pub lost_since: Option<Timestamp>,
    pub job: JobView,
    pub pods: Vec<PodFacts>,
    pub offer: Option<OfferFacts>,
    /// A queue that owns `suspend` may be installed, but its records have not been listed.
    pub offers_unknown: bool,
    pub refusal: Option<Refusal>,
    /// Since that refusal, the cluster has taken a plain task of the pool, so the fault is this task's.
    pub pool_is_sound: bool,
    /// Its Job may not be made or resumed yet, since too many others await their pods.
    pub awaits_turn: bool,
    /// When Kubernetes last made a pod for this Job, or for one that was ahead of it.
    pub line_moved_at: Option<Timestamp>,
    /// A call for this task is under way.
    pub calling: bool,
    /// Why the last call failed, if it will be repeated.
    pub call_error: Option<String>,
    pub logs: LogFacts,
}

/// For a Job of which nothing is known yet, or any more.
pub(super) static NO_FACTS: LazyLock<Facts> = LazyLock::new(Facts::default);

#[derive(Debug, Clone, Default, PartialEq)]
pub enum JobView {
    /// Not in the index, which proves nothing.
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

/// Whatever objects an attempt has, its back end shows them as one Job.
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
    /// It may not end its other pods when the outcome is settled, so Berth does that at once.
    pub leaves_peers: bool,
    /// Once it is suspended, only a new one can run the task.
    pub cannot_resume: bool,
}

impl JobFacts {
    /// Whether Kubernetes would leave some rank out if the Job were resumed.
    pub fn is_spent(&self) -> bool {
        let has_counted_rank = self.has_failed_pods || !self.completed.is_empty();
        self.ending || self.deleting || has_counted_rank || (self.suspend && self.cannot_resume)
    }

    /// Whether the Job controller has yet to act on the last change of `suspend`.
    ///
    /// Berth makes no further change until it has. A late controller would otherwise carry out an
    /// old suspend on new pods, and its old condition would pass for the answer to a new one.
    pub fn is_in_transition(&self) -> bool {
        self.suspend != self.suspension_seen
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Refusal {
    /// The Job is refused, for a fault of the task or of its pool.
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
    /// When it ended by the node's account, which the task cannot forge.
    pub finished_at: Option<Timestamp>,
    pub exit: Option<Exit>,
    pub sidecar_failure: Option<Exit>,
    pub disruption: Option<Disruption>,
    pub obstacle: Option<Obstacle>,
    /// Other containers would keep the pod alive after the task's has ended.
    pub has_sidecars: bool,
    /// Its release barred nodes, which may be back in service or be the very ones that an outside queue chose.
    pub is_narrowed: bool,
    /// It has been told not to wait for rank 0's name.
    pub knows_rank_0_ended: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exit {
    pub code: i32,
    /// As reported from inside the container. It orders the ranks' exits, and never counts for usage.
    pub at: Timestamp,
    pub ending: Ending,
    /// Set when there is more to say than the code, as for `OOMKilled`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
}

/// What the agent reported.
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
    /// Set if the pod could not be started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub culprit: Option<Culprit>,
    /// Set if the kubelet evicted the pod because its node ran low on this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortage: Option<Shortage>,
}

impl Disruption {
    pub fn new(cause: Cause, at: Timestamp) -> Self {
        Self { cause, at, culprit: None, shortage: None }
    }
}

/// Whose fault it is that a pod could not be started.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Culprit {
    Node,
    Task,
    Pool,
    /// Only a try on other nodes can tell.
    NodeOrTask,
    NodeOrPool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shortage {
    Disk,
    Memory,
}

/// Why a released pod has not started.
#[derive(Debug, Clone, PartialEq)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    pub message: String,
    /// None while the pod merely waits for a node.
    pub culprit: Option<Culprit>,
    pub evidence: Evidence,
}

/// How far an obstacle is known to be there still.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    Current,
    /// The kubelet goes on showing a failed pull while its next try is under way. So all that is
    /// known is when a try last failed, if Berth saw one fail.
    LastFailure(Option<Timestamp>),
}

impl Evidence {
    pub fn is_as_new_as(self, time: Timestamp) -> bool {
        match self {
            Self::Current => true,
            Self::LastFailure(failed_at) => failed_at.is_some_and(|failed_at| failed_at >= time),
        }
    }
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
    /// Every running rank has been followed for the task's `stall_timeout`, and has written nothing.
    pub is_stalled: bool,
    /// By pod UID, for pods that have failed.
    pub last_lines: Vec<(String, String)>,
    /// By pod UID, the exit codes of the failed commands whose pods are being kept.
    pub kept: Vec<(String, i32)>,
    /// How long all of its GPUs have been seen to be idle, if there is a new finding.
    pub idle_for: Option<SignedDuration>,
}
