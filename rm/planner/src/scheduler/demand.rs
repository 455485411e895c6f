//! What a task needs, apart from which task it is. Waiting tasks with one demand form a group.

use std::cmp::Reverse;
use std::sync::Arc;

use berth_model::{Amount, PodSet, TaskId, TaskSpec, Topology};
use serde::{Deserialize, Serialize};

use crate::lifecycle::{Phase, Status};

/// Seconds since the epoch.
pub type Time = i64;

/// A time limit counts from when the task runs, which is taken to be this long after its admission.
pub(super) const START_UP: i64 = 60;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Demand {
    pub pool: String,
    pub team: String,
    pub user: String,
    #[serde(flatten, with = "stored_pod_sets")]
    pub pod_sets: Vec<PodSetDemand>,
    pub topology: Option<Topology>,
    pub preemptible: bool,
    /// It has been moved out once, and is not put in a gap again.
    pub was_preempted: bool,
    /// Its Job is in an outside queue already.
    #[serde(rename = "has_job")]
    pub is_offered: bool,
    pub seconds_left: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slice: Option<i64>,
    /// Set once it has run for a whole slice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_turn: Option<LastTurn>,
    pub grace_seconds: i64,
    pub avoid: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LastTurn {
    /// The end of its last run.
    pub ended_at: Time,
    /// The end of the last run that was a whole turn. Shorter runs on spare room do not move it.
    pub served_at: Time,
    /// The seconds that the task has run in all.
    pub service: i64,
}

impl LastTurn {
    /// None for a task that has yet to run for as long as its slice.
    pub(super) fn after(service: i64, slice: Option<i64>, ended_at: Time, served_at: Time) -> Option<Self> {
        slice.is_some_and(|slice| service >= slice).then_some(Self { ended_at, served_at, service })
    }
}

/// Pods that are all alike.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PodSetDemand {
    pub replicas: u32,
    pub each: Amount,
    /// Bytes of the node's disk for each pod. No quota counts them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub disk: Option<i64>,
}

impl PodSetDemand {
    fn of(pods: &PodSet<'_>) -> Self {
        Self { replicas: pods.count, each: pods.resources.amount(), disk: pods.resources.disk.map(|disk| disk.0) }
    }
}

impl Demand {
    pub fn of(spec: &TaskSpec, user: &str, status: &Status) -> Self {
        let slice = spec.slice.map(|slice| i64::from(slice.0));
        let service = status.ran_millis / 1000;
        Self {
            pool: spec.pool.clone(),
            team: spec.team.clone(),
            user: user.to_owned(),
            pod_sets: spec.pod_sets().iter().map(PodSetDemand::of).collect(),
            topology: spec.topology.clone(),
            preemptible: spec.preemptible || status.is_kept(),
            was_preempted: status.was_preempted,
            is_offered: matches!(status.phase, Phase::Queued { blocked: false, .. }) && status.has_live_offer(),
            seconds_left: status
                .promised_time_left(spec)
                .map(|left| left.as_secs() + i64::from(left.subsec_nanos() > 0)),
            slice,
            last_turn: status
                .ran_until
                .zip(status.served_at)
                .and_then(|(ended, served)| LastTurn::after(service, slice, ended.as_second(), served.as_second())),
            grace_seconds: spec.grace_period.0.into(),
            avoid: status.avoid.clone(),
        }
    }

    pub fn total(&self) -> Amount {
        self.pod_sets.iter().fold(Amount::default(), |sum, pods| sum + pods.each.times(pods.replicas))
    }

    /// Whether the task, started at `now`, is sure to be gone by `time`.
    pub(super) fn is_gone_by(&self, now: Time, time: Option<Time>) -> bool {
        self.seconds_left.zip(time).is_some_and(|(left, time)| now + START_UP + left + self.grace_seconds <= time)
    }
}

/// A task's place among its user's tasks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket {
    pub priority: Reverse<u8>,
    /// The seconds that a task which has had a turn has run. It is 0 again once the task has waited too long.
    pub service: u32,
    pub task: TaskId,
}

impl Ticket {
    pub fn new(task: TaskId, priority: u8, demand: &Demand) -> Self {
        let service = demand.last_turn.map_or(0, |turn| u32::try_from(turn.service).unwrap_or(u32::MAX));
        Self { priority: Reverse(priority), service, task }
    }

    /// It has had no turn yet, or has waited too long for its next.
    pub fn is_owed_a_turn(&self) -> bool {
        self.service == 0
    }
}

/// A waiting task.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub demand: Arc<Demand>,
    pub ticket: Ticket,
}

/// A demand's JSON names its group in the reports, which replicas of earlier versions read too.
mod stored_pod_sets {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::PodSetDemand;

    #[derive(Serialize, Deserialize)]
    struct Stored {
        #[serde(flatten)]
        first: PodSetDemand,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        other_pod_sets: Vec<PodSetDemand>,
    }

    pub fn serialize<S: Serializer>(sets: &[PodSetDemand], serializer: S) -> Result<S::Ok, S::Error> {
        let first = sets.first().copied().unwrap_or_default();
        Stored { first, other_pod_sets: sets.iter().skip(1).copied().collect() }.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PodSetDemand>, D::Error> {
        Stored::deserialize(deserializer).map(|stored| [vec![stored.first], stored.other_pod_sets].concat())
    }
}
