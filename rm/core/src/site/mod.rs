//! All that the core knows of one cluster: its objects, the calls under way, and the turns to start.

mod index;
mod offers;
mod pace;
mod watches;

use std::collections::{BTreeMap, HashSet};

use berth_model::{ClusterName, TaskId, TaskSpec};
use berth_planner::lifecycle::{Facts, JobName};
use jiff::{SignedDuration, Timestamp};

pub(crate) use self::index::Index;
use self::pace::Pace;

/// How long the leader is blind before it lets another replica take over: if a watch fails, and if
/// a list is merely slow.
const FAILURE_PATIENCE: SignedDuration = SignedDuration::from_secs(10);
const LISTING_PATIENCE: SignedDuration = SignedDuration::from_secs(180);

/// How well the leader sees the clusters.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sight {
    /// Why it can observe none at all.
    pub blindness: Option<String>,
    /// Why it cannot observe each of those that it cannot.
    pub away: BTreeMap<ClusterName, String>,
    /// It has been blind to one for so long that another replica should try.
    pub offers_lease: bool,
}

pub fn unconfigured(cluster: &ClusterName) -> String {
    format!("The cluster {cluster} is not in the master's configuration.")
}

pub(crate) struct Site {
    pub name: ClusterName,
    /// If not, only pools or allocations name it, and nothing watches it.
    pub is_configured: bool,
    /// The number of the declaration by which it is lost.
    pub loss: Option<i64>,
    pub index: Index,
    pub pace: Pace,
    /// The tasks that have a call under way.
    pub calling: HashSet<TaskId>,
    pub reported_strays: HashSet<JobName>,
    was_observed: bool,
    last_seen_at: Timestamp,
}

impl Site {
    pub fn new(name: &ClusterName, is_configured: bool, now: Timestamp) -> Self {
        Self {
            name: name.clone(),
            is_configured,
            loss: None,
            index: Index::default(),
            pace: Pace::default(),
            calling: HashSet::new(),
            reported_strays: HashSet::new(),
            was_observed: false,
            last_seen_at: now,
        }
    }

    /// Call once in each step. Returns whether the cluster can be seen again, or for the first time.
    pub fn note_sight(&mut self, now: Timestamp) -> bool {
        let is_observed = self.index.is_observed();
        let regained_sight = is_observed && !self.was_observed;
        self.was_observed = is_observed;
        if is_observed {
            self.last_seen_at = now;
        }
        regained_sight
    }

    pub fn blindness(&self) -> Option<String> {
        if self.is_configured { self.index.watches().blindness(&self.name) } else { Some(unconfigured(&self.name)) }
    }

    /// Why nothing may start there, as a sentence.
    pub fn why_away(&self) -> Option<String> {
        let name = &self.name;
        match (self.loss, self.blindness()) {
            (None, blindness) => blindness,
            (Some(_), Some(_)) => Some(format!("An admin has declared the cluster {name} lost.")),
            (Some(_), None) => {
                Some(format!("The cluster {name} is back, and the pods that were given up are being stopped."))
            }
        }
    }

    /// Whether another replica might see it better.
    pub fn has_been_blind_for_long(&self, now: Timestamp) -> bool {
        let watches = self.index.watches();
        let patience = if watches.has_failed() { FAILURE_PATIENCE } else { LISTING_PATIENCE };
        self.is_configured && !watches.all_work() && now.duration_since(self.last_seen_at) > patience
    }

    /// What the site knows of a task. A refusal and a removed pod are each handed out once.
    pub fn take_facts(&mut self, task: TaskId, job: Option<&JobName>, spec: &TaskSpec, now: Timestamp) -> Facts {
        let mut facts = self.index.take_facts(job, spec, now);
        let new_pods = facts.pods.iter().filter(|pod| pod.gated && !pod.deleting).count();
        let wants_pods = facts.job.present().is_none_or(|job| job.suspend);
        facts.lost_since = self.loss.map(|_| self.last_seen_at);
        facts.calling = self.calling.contains(&task);
        facts.line_moved_at = self.pace.note_pods(task, new_pods, now);
        facts.awaits_turn = wants_pods && self.pace.would_wait(task);
        facts
    }
}
