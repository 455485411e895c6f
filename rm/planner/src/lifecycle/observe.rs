//! Records what each rank's pod shows, since the pod may be gone at the next look.

use jiff::{SignedDuration, Timestamp};

use super::facts::{Disruption, Ending, Exit, PodFacts};
use super::phase::Stop;
use super::status::Rank;
use super::step::Step;
use super::trouble;
use crate::{Cause, Reason, later};

/// How long a node may have been dead when Kubernetes marks it not ready.
const NODE_NOTICE_DELAY: SignedDuration = SignedDuration::from_secs(60);

impl<'a> Step<'a> {
    pub(super) fn observe(&mut self) {
        let status = &mut self.outcome.status;
        status.had_job |= self.facts.job.present().is_some();
        if !status.phase.has_pods() {
            return;
        }
        let Some(allocation) = &mut status.allocation else { return };
        let mut ranks = std::mem::take(&mut allocation.ranks);
        let pods = self.pods_of(&ranks);
        for ((index, rank), pod) in (0..).zip(&mut ranks).zip(pods) {
            if rank.over_at.is_none() {
                self.observe_keeping(rank);
                self.observe_rank(rank, pod);
            }
            // The agent never exits 0 after SIGTERM, so a completed index can be trusted.
            let is_completed = self.facts.job.present().is_some_and(|job| job.completed.contains(&index));
            if is_completed
                && rank.exit.is_none()
                && let Some(at) = rank.over_at
            {
                rank.exit = Some(Exit { code: 0, at, ending: Ending::Unreported, cause: None });
            }
        }
        let status = &mut self.outcome.status;
        status.started_at = status.started_at.or(ranks.iter().filter_map(|rank| rank.started_at).min());
        if let Some(allocation) = &mut status.allocation {
            allocation.ranks = ranks;
        }
        self.blame_nodes_once_started();
    }

    /// Each rank's pod, if the index still has it.
    pub(super) fn pods_of(&self, ranks: &[Rank]) -> Vec<Option<&'a PodFacts>> {
        let mut pods = vec![None; ranks.len()];
        for pod in &self.facts.pods {
            if ranks.get(pod.rank as usize).is_some_and(|rank| rank.uid == pod.uid) {
                pods[pod.rank as usize] = Some(pod);
            }
        }
        pods
    }

    fn observe_rank(&mut self, rank: &mut Rank, pod: Option<&PodFacts>) {
        let now = self.now;
        let Some(pod) = pod else {
            if self.facts.observed {
                rank.deleted |= rank.exit.is_none();
                rank.over_at = Some(now);
            }
            return;
        };
        rank.node = rank.node.take().or_else(|| pod.node.clone());
        rank.started_at = rank.started_at.or(pod.started_at);
        rank.finished_at = rank.finished_at.or(pod.finished_at);
        if rank.node.is_some() && rank.bound_at.is_none() {
            // If no master was watching, the pod's own times are the best there is.
            rank.bound_at = Some(pod.started_at.map_or(now, |started| started.min(now)));
        }
        rank.deleted |= (pod.deleting || pod.removed) && rank.exit.is_none();
        rank.disruption = pod.disruption.clone().or(rank.disruption.take());
        // A later report may know more, such as that the kill was for memory.
        if rank.exit.is_none() || pod.exit.as_ref().is_some_and(|exit| exit.cause.is_some() && !rank.succeeded()) {
            rank.exit = pod.exit.clone();
        }
        if pod.over {
            rank.sidecar_failure = pod.sidecar_failure.clone();
            rank.over_at = Some(self.end_of(rank));
        } else if let Some(since) = pod.node_unready_since
            // A node that has just been given the pod may be back, though its watch has yet to say so.
            && self.has_lasted(since.max(rank.bound_at.unwrap_or(since)), self.inputs.deadlines.node_lost.duration())
        {
            let message = format!("the node has not been ready for {}", self.inputs.deadlines.node_lost);
            let at = later(since, -NODE_NOTICE_DELAY);
            rank.disruption = Some(Disruption::new(Cause::new(Reason::NodeLost, message), at));
            rank.lost = true;
            rank.over_at = Some(now);
        }
    }

    /// Now, unless the pod ended long ago, while no master was watching.
    fn end_of(&self, rank: &Rank) -> Timestamp {
        let grace = self.inputs.spec.grace_period.duration();
        let is_long_ago = |end: &Timestamp| later(*end, grace + SignedDuration::from_secs(10)) < self.now;
        match rank.finished_at.filter(is_long_ago) {
            Some(end) => end.max(rank.bound_at.unwrap_or(end)),
            None => self.now,
        }
    }

    /// The stop that the pods themselves have begun, if any.
    pub(super) fn observed_stop(&self) -> Option<Stop> {
        let ranks = self.outcome.status.ranks();
        if trouble::is_success(self.inputs.spec, ranks) {
            return Some(Stop::Succeeded);
        }
        // Kubernetes deletes the others only after a pod has failed, and never that pod itself.
        let failed_first =
            ranks.iter().any(|rank| (rank.failure().is_some() && !rank.deleted) || rank.sidecar_failure.is_some());
        let unfinished = || ranks.iter().filter(|rank| !rank.succeeded());
        let deleted = self.facts.job.is_deleted() || unfinished().any(|rank| rank.deleted);
        let ended = unfinished().any(|rank| rank.exit.is_some() || rank.disruption.is_some() || rank.over_at.is_some());
        (failed_first || deleted || ended).then_some(Stop::Trouble { deleted_first: deleted && !failed_first })
    }
}
