//! All that the lifecycle remembers of a task. It is stored as JSON, so changes must stay readable.

use std::collections::BTreeSet;

use berth_model::{ClusterName, Seconds, TaskId, TaskSpec, Workload};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::facts::{Culprit, Disruption, Ending, Exit};
use super::offer::Offer;
use super::phase::{Phase, Preparation, Stop};
use crate::{Cause, Reason};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Status {
    pub phase: Phase,
    pub allocation: Option<Allocation>,
    pub had_job: bool,
    pub restarts: u32,
    /// Failures and interruptions in a row, for the back-off.
    pub setbacks: u32,
    /// Refusals of its Job or its pods in a row.
    pub blocked_tries: u32,
    /// Running time before the present run.
    pub ran_millis: i64,
    /// When its last run ended. It is noted only for a task with a slice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ran_until: Option<Timestamp>,
    /// When it first had run for its slice in all, or last had in one go.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub served_at: Option<Timestamp>,
    pub started_at: Option<Timestamp>,
    /// Nodes on which it last went wrong.
    pub avoid: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_starts: Option<FailedStarts>,
    /// Evictions for a shortage that the task itself may have caused.
    #[serde(skip_serializing_if = "is_zero")]
    pub shortages: u32,
    /// How often its Slurm script has requeued itself.
    #[serde(skip_serializing_if = "is_zero")]
    pub requeues: u32,
    /// The template that the task cannot start with. Any other one ends its back-off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broken_template: Option<Fingerprint>,
    pub was_preempted: bool,
    /// How many times its command had started before the present pods.
    #[serde(skip_serializing_if = "is_zero")]
    pub runs: u32,
    /// The last time that a rank was killed at the end of its grace period.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overrun: Option<Cause>,
    /// The warning that its GPUs are idle, while they are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idleness: Option<Cause>,
    /// When each of the five conditions last changed, if it has.
    pub transitions: [Option<Timestamp>; 5],
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

/// Stands for all that a pool puts into one task's pods. Equal fingerprints give equal pods.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(pub u64);

/// The starts in a row that failed for a cause which may or may not lie with their nodes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FailedStarts {
    /// Failures with another suspect say nothing of this one, so they start a new count.
    pub suspect: Culprit,
    pub count: u32,
    pub nodes: BTreeSet<String>,
    /// It has failed in so many places that the nodes are not the cause.
    pub fails_everywhere: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Allocation {
    pub attempt: u32,
    #[serde(default, skip_serializing_if = "ClusterName::is_own")]
    pub cluster: ClusterName,
    pub job: JobName,
    #[serde(default, skip_serializing_if = "Workload::is_job")]
    pub workload: Workload,
    pub job_ttl: Seconds,
    pub placement: Placement,
    /// What its Job is made from. None if an earlier version made it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template: Option<Fingerprint>,
    /// What its Job's pods have, which an update of the task does not change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grace_period: Option<Seconds>,
    /// The time limit that the scheduler counts on, while the task holds room. The task's own may be longer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub promised_limit: Option<Seconds>,
    #[serde(default, skip_serializing_if = "Option::is_none", rename = "kueue")]
    pub offer: Option<Offer>,
    /// Where its outside queue admitted it, as a sentence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub admission: Option<String>,
    /// The pods of the latest release, by rank.
    pub ranks: Vec<Rank>,
    /// Set once the Job will never run again.
    pub closed: Option<Closed>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobName {
    pub namespace: String,
    pub name: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    /// By rank. Empty when Berth does not place the pods.
    pub nodes: Vec<String>,
    /// The task whose reserved room this one uses until it is needed.
    pub filling_for: Option<TaskId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Closed {
    pub reason: Reason,
    /// What is still to be done with the Job.
    pub cleanup: Option<Cleanup>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cleanup {
    /// It finishes by itself, so its TTL can remove it.
    Expire,
    Delete,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rank {
    pub uid: String,
    pub name: String,
    pub node: Option<String>,
    pub bound_at: Option<Timestamp>,
    pub started_at: Option<Timestamp>,
    /// When its container ended, by the node's account.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished_at: Option<Timestamp>,
    pub exit: Option<Exit>,
    /// Another container failed the pod, though the command had succeeded.
    pub sidecar_failure: Option<Exit>,
    /// Its deletion was seen no later than its exit.
    pub deleted: bool,
    pub disruption: Option<Disruption>,
    pub lost: bool,
    /// Since when it has held nothing.
    pub over_at: Option<Timestamp>,
    /// Its gang did not start, through no fault of the task, so it counts for no usage.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_waived: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept: Option<Kept>,
}

/// A rank's command has failed, and its pod stays for `keep_on_failure`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    pub code: i32,
    pub since: Timestamp,
}

impl Rank {
    /// From when and until when it counts for usage. None until it has a node.
    pub fn billed(&self) -> Option<(Timestamp, Option<Timestamp>)> {
        let since = self.bound_at?;
        Some((since, if self.is_waived { Some(since) } else { self.over_at }))
    }

    pub fn succeeded(&self) -> bool {
        self.exit.as_ref().is_some_and(|exit| exit.code == 0 && exit.ending != Ending::Signalled)
    }

    /// Its exit, if it failed by its own doing.
    pub fn failure(&self) -> Option<&Exit> {
        self.exit.as_ref().filter(|exit| {
            let was_ended = self.deleted || self.disruption.is_some();
            let says_so = exit.ending == Ending::Exited || (exit.ending == Ending::Unreported && exit.cause.is_some());
            exit.code != 0 && (says_so || !was_ended)
        })
    }
}

/// What the scheduler needs to know of a task.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Waiting,
    Holding,
    Idle,
}

impl Status {
    /// The allocation whose Job may still run.
    pub fn live_allocation(&self) -> Option<&Allocation> {
        self.allocation.as_ref().filter(|allocation| allocation.closed.is_none())
    }

    /// The allocation whose Job Berth still has to look after.
    pub fn tended_allocation(&self) -> Option<&Allocation> {
        let is_tended =
            |allocation: &&Allocation| allocation.closed.as_ref().is_none_or(|closed| closed.cleanup.is_some());
        self.allocation.as_ref().filter(is_tended)
    }

    /// The number that a new allocation gets.
    pub fn next_attempt(&self) -> u32 {
        self.allocation.as_ref().map_or(1, |earlier| earlier.attempt + 1)
    }

    pub fn ranks(&self) -> &[Rank] {
        self.allocation.as_ref().map_or(&[], |allocation| &allocation.ranks)
    }

    /// Whether the control loop must keep the task in mind, beyond its place in the queue.
    pub fn needs_attention(&self) -> bool {
        self.tended_allocation().is_some() || matches!(self.phase, Phase::Queued { not_before: Some(_), .. })
    }

    pub fn standing(&self) -> Standing {
        let has_job_to_clean_up = self.tended_allocation().is_some() && self.live_allocation().is_none();
        let has_live_pods = self.phase.has_pods() && self.ranks().iter().any(|rank| rank.over_at.is_none());
        match self.phase {
            // The old Job goes first, so that there are never two.
            Phase::Queued { not_before: None, .. } if !has_job_to_clean_up => Standing::Waiting,
            Phase::Preparing(_) => Standing::Holding,
            _ if self.is_in_window() || has_live_pods => Standing::Holding,
            _ => Standing::Idle,
        }
    }

    /// Whether it has a place in its outside queue's window. A refused task keeps its place between tries.
    pub fn is_in_window(&self) -> bool {
        match self.phase {
            Phase::Offered(_) => true,
            Phase::Queued { blocked: true, not_before: Some(_), .. }
            | Phase::Stopping { stop: Stop::Blocked(_), .. } => self.has_live_offer(),
            _ => false,
        }
    }

    pub fn has_live_offer(&self) -> bool {
        self.live_allocation().is_some_and(|allocation| allocation.offer.is_some())
    }

    /// Whether users see it as Queued though it is not in the scheduler's queue: it is in a
    /// back-off, or is trying again what the cluster refused.
    pub fn is_set_back(&self) -> bool {
        let shows_as_queued = matches!(
            self.phase,
            Phase::Queued { .. }
                | Phase::Preparing(Preparation { blocked: Some(_), .. })
                | Phase::Stopping { stop: Stop::Blocked(_), .. }
        );
        shows_as_queued && self.standing() != Standing::Waiting && !self.is_in_window()
    }

    /// What is left of the time limit, before the present run.
    pub fn time_left(&self, spec: &TaskSpec) -> Option<SignedDuration> {
        spec.time_limit.map(|limit| self.left_of(limit))
    }

    /// The same for the limit that the scheduler counts on.
    pub fn promised_time_left(&self, spec: &TaskSpec) -> Option<SignedDuration> {
        self.promised_limit().or(spec.time_limit).map(|limit| self.left_of(limit))
    }

    fn promised_limit(&self) -> Option<Seconds> {
        let holds_room = matches!(self.phase, Phase::Preparing(_) | Phase::Launching { .. } | Phase::Running { .. });
        self.live_allocation()?.promised_limit.filter(|_| holds_room)
    }

    /// The earlier limit at which the task must make way, if its own has been raised since.
    pub fn shorter_promise(&self, spec: &TaskSpec) -> Option<Seconds> {
        self.promised_limit().filter(|promised| spec.time_limit.is_none_or(|own| own > *promised))
    }

    fn left_of(&self, limit: Seconds) -> SignedDuration {
        limit.duration().saturating_sub(SignedDuration::from_millis(self.ran_millis)).max(SignedDuration::ZERO)
    }

    /// How long it has run by `now`, as its time limit counts it.
    pub fn time_used(&self, now: Timestamp) -> SignedDuration {
        let present_run = match self.phase {
            Phase::Running { since, .. } => now.duration_since(since).max(SignedDuration::ZERO),
            _ => SignedDuration::ZERO,
        };
        SignedDuration::from_millis(self.ran_millis).saturating_add(present_run)
    }

    /// Which start of its command the present pods make, from 1. Earlier versions kept no count.
    pub fn run_number(&self) -> u32 {
        self.runs.max(u32::from(self.ran_millis > 0)).saturating_add(1)
    }

    /// The rank whose command failed first, of those whose pods are kept.
    pub fn first_kept(&self) -> Option<(u32, &Rank, Kept)> {
        let kept = (0..).zip(self.ranks()).filter_map(|(index, rank)| Some((index, rank, rank.kept?)));
        kept.min_by_key(|(.., kept)| kept.since)
    }

    /// Whether its pods stay only so that a failure can be looked into.
    pub fn is_kept(&self) -> bool {
        matches!(self.phase, Phase::Running { .. }) && self.first_kept().is_some()
    }

    /// Whether Berth accepts reports from this pod.
    pub fn trusts_pod(&self, uid: &str) -> bool {
        let mut ranks = self.live_allocation().into_iter().flat_map(|allocation| &allocation.ranks);
        ranks.any(|rank| rank.uid == uid && rank.over_at.is_none())
    }
}
