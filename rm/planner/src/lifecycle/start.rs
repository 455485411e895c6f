//! From admission until every rank has a gated pod.

use berth_model::{Seconds, plural};
use jiff::{SignedDuration, Timestamp};

use super::causes::{retrying, scheduling, sentence};
use super::decision::Action;
use super::facts::{JobFacts, JobView, NO_FACTS, PodFacts, Refusal};
use super::phase::{Phase, Preparation, Stop};
use super::status::{Allocation, Cleanup, JobName, Placement, Rank};
use super::step::Step;
use crate::{Cause, Reason};

/// Kubernetes stops repeating a refusal, so pods that stay away this long are taken to be refused again.
const SILENT_REFUSAL: SignedDuration = SignedDuration::from_secs(5);

impl Step<'_> {
    pub(super) fn admit(&mut self, placement: &Placement, job: &JobName, job_ttl: Seconds, blocked: Option<Cause>) {
        let offer = self.inputs.offer;
        let status = &mut self.outcome.status;
        let kept = match status.live_allocation() {
            Some(live) if live.job.namespace != job.namespace || live.offer.as_ref() != offer => {
                return self.close(&Reason::PoolChanged, Cleanup::Delete);
            }
            Some(live) => Allocation {
                attempt: live.attempt,
                job: live.job.clone(),
                job_ttl: live.job_ttl,
                ..Allocation::default()
            },
            None => {
                // The facts at hand are those of the earlier Job.
                self.facts = &NO_FACTS;
                Allocation { attempt: status.next_attempt(), job: job.clone(), job_ttl, ..Allocation::default() }
            }
        };
        let template = Some(self.inputs.template);
        status.allocation = Some(Allocation {
            cluster: self.inputs.cluster.clone(),
            placement: placement.clone(),
            template,
            grace_period: Some(self.inputs.spec.grace_period),
            promised_limit: self.inputs.spec.time_limit,
            offer: offer.cloned(),
            workload: self.inputs.workload,
            ..kept
        });
        status.broken_template = None;
        self.enter(match offer {
            Some(offer) => Phase::Offered(Preparation { since: None, blocked, progress: offer.to.has_yet_to_answer() }),
            None => Phase::Preparing(Preparation { since: None, blocked, progress: making_pods() }),
        });
    }

    pub(super) fn preparing(&mut self, since: Option<Timestamp>, blocked: Option<Cause>) {
        if self.awaits_queue(since, blocked.clone()) {
            return;
        }
        let facts = self.facts;
        let progress = match (&facts.refusal, &facts.call_error) {
            (Some(Refusal::Pods(words)), _) => {
                Cause::new(Reason::PodsRefused, format!("Kubernetes refuses the task's pods: {}.", sentence(words)))
            }
            (_, Some(error)) => retrying(error),
            _ if facts.awaits_turn => {
                Cause::new(Reason::CreatingPods, "It waits its turn, since Kubernetes has many other pods to make.")
            }
            _ => making_pods(),
        };
        let job = facts.job.present().filter(|job| !job.suspend);
        let since = job.map(|_| since.unwrap_or(self.now));
        self.enter(Phase::Preparing(Preparation { since, blocked: blocked.clone(), progress }));
        match (&facts.job, &facts.refusal) {
            (JobView::Present(job), _) if job.is_spent() => {
                self.close(&Reason::JobSpent, Cleanup::Delete);
                let message = "The Job can no longer run every rank, so a new one replaces it.";
                self.requeue_interrupted(Cause::new(Reason::Evicted, message));
            }
            (JobView::Present(job), _) if job.suspend => self.resume(job),
            (JobView::Present(job), _) => self.await_pods(job, since.unwrap_or(self.now), blocked),
            (_, Some(Refusal::Job(words))) if facts.pool_is_sound => self.reject(words),
            (_, Some(Refusal::Blocked(cause))) => self.stop(Stop::Blocked(cause.clone())),
            _ => self.outcome.action = Some(Action::CreateJob),
        }
    }

    /// Waits until the pods of the last try are seen to be deleted, or they would be taken for new ones.
    pub(super) fn resume(&mut self, job: &JobFacts) {
        let is_left_over = |pod: &PodFacts| pod.job_uid == job.uid && pod.gated && !pod.deleting && !pod.over;
        if !job.is_in_transition() && !self.facts.pods.iter().any(is_left_over) {
            self.outcome.action = Some(Action::Resume);
        }
    }

    fn await_pods(&mut self, job: &JobFacts, since: Timestamp, blocked: Option<Cause>) {
        let facts = self.facts;
        let size = self.inputs.spec.size();
        let deadlines = self.inputs.deadlines;
        let alive = facts.pods.iter().filter(|pod| !pod.over);
        let (mut fresh, earlier): (Vec<&PodFacts>, Vec<&PodFacts>) =
            alive.partition(|pod| pod.gated && !pod.deleting && pod.job_uid == job.uid);
        fresh.sort_by_key(|pod| pod.rank);
        let is_whole = fresh.iter().map(|pod| pod.rank).eq(0..size);
        if is_whole && earlier.is_empty() {
            if facts.observed && !facts.calling {
                self.record(&fresh);
            }
            return;
        }
        self.delete_pods(earlier);
        // No deadline runs while Kubernetes is getting through the pods that Berth has asked for.
        let stuck_since = facts.line_moved_at.map_or(since, |moved_at| moved_at.max(since));
        match (&facts.refusal, blocked) {
            _ if is_whole => {}
            (Some(Refusal::Blocked(cause)), _) => self.stop(Stop::Blocked(cause.clone())),
            (Some(Refusal::Pods(words)), _)
                if facts.pool_is_sound && self.has_lasted(since, deadlines.missing_input.duration()) =>
            {
                self.reject(words)
            }
            (Some(Refusal::Pods(_)), _) => {}
            (_, Some(cause))
                if self.has_lasted(stuck_since, SILENT_REFUSAL + SignedDuration::from_millis(50 * i64::from(size))) =>
            {
                self.stop(Stop::Blocked(cause));
            }
            _ if self.has_lasted(stuck_since, deadlines.partial_start.duration()) => {
                let made = fresh.len();
                let limit = deadlines.partial_start;
                let cause = Cause::new(
                    Reason::PartialStart,
                    format!("Kubernetes made {made} of {} in {limit}.", plural(size, "pod")),
                );
                self.stop(Stop::RolledBack { cause, nodes: Vec::new(), culprit: None });
            }
            _ => {}
        }
    }

    fn record(&mut self, pods: &[&PodFacts]) {
        self.outcome.status.blocked_tries = 0;
        if let Some(allocation) = &mut self.outcome.status.allocation {
            let rank = |pod: &&PodFacts| Rank { uid: pod.uid.clone(), name: pod.name.clone(), ..Rank::default() };
            allocation.ranks = pods.iter().map(rank).collect();
        }
        self.enter(Phase::Launching { since: self.now, obstacles: Vec::new(), progress: scheduling() });
    }

    fn reject(&mut self, words: &str) {
        let cause = Cause::new(Reason::JobRejected, format!("Kubernetes rejected the task: {}.", sentence(words)));
        self.fail(cause, None, Cleanup::Delete);
    }

    pub(super) fn delete_pods<'p>(&mut self, pods: impl IntoIterator<Item = &'p PodFacts>) {
        let uids: Vec<String> =
            pods.into_iter().filter(|pod| !pod.over && !pod.deleting).map(|pod| pod.uid.clone()).collect();
        if !uids.is_empty() {
            self.outcome.action = Some(Action::DeletePods(uids));
        }
    }
}

fn making_pods() -> Cause {
    Cause::new(Reason::CreatingPods, "Kubernetes is making the task's pods.")
}
