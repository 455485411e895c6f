//! From the first sign that an attempt is ending until all its pods have ended.

use jiff::{SignedDuration, Timestamp};

use super::decision::Wish;
use super::facts::JobView;
use super::kept;
use super::phase::{Phase, Stop};
use super::status::{Cleanup, Rank};
use super::step::Step;
use super::trouble::{self, Trouble};

/// How long Kubernetes gets to end the other pods by itself.
const SELF_ENDING_LIMIT: SignedDuration = SignedDuration::from_secs(15);
/// A run this long shows that the earlier setbacks are over.
const HEALTHY_RUN: SignedDuration = SignedDuration::from_mins(10);

impl Step<'_> {
    pub(super) fn stop(&mut self, stop: Stop) {
        if let Phase::Running { since, .. } = self.outcome.status.phase {
            let ran = self.end_of_run(&stop).duration_since(since).max(SignedDuration::ZERO);
            let status = &mut self.outcome.status;
            status.ran_millis = status.ran_millis.saturating_add(ran.as_millis() as i64);
            if let Some(slice) = self.inputs.spec.slice.map(|slice| slice.duration()) {
                let is_first_turn = status.served_at.is_none() && i128::from(status.ran_millis) >= slice.as_millis();
                status.served_at = (is_first_turn || ran >= slice).then_some(self.now).or(status.served_at);
                status.ran_until = Some(self.now);
            }
            status.idleness = None;
            if ran >= HEALTHY_RUN {
                status.setbacks = 0;
            }
        }
        self.enter(Phase::Stopping { since: self.now, stop });
    }

    fn end_of_run(&self, stop: &Stop) -> Timestamp {
        if let Some((.., kept)) = self.outcome.status.first_kept() {
            return kept.since;
        }
        let ranks = self.outcome.status.ranks().iter();
        let last_exit = match stop {
            _ if self.facts.lost_since.is_some() => self.facts.lost_since,
            Stop::Succeeded => ranks.filter_map(|rank| rank.finished_at).max(),
            // A rank that finished early says nothing of how long the others ran.
            Stop::Trouble { .. } => ranks.filter(|rank| !rank.succeeded()).filter_map(|rank| rank.finished_at).max(),
            _ => None,
        };
        last_exit.map_or(self.now, |exit| exit.min(self.now))
    }

    pub(super) fn stopping(&mut self, since: Timestamp, stop: Stop) {
        let ranks = self.outcome.status.ranks().to_vec();
        let stop = match self.wish {
            _ if trouble::is_success(self.inputs.spec, &ranks) => Stop::Succeeded,
            Wish::Cancel => Stop::Cancelled,
            Wish::StopEarly => Stop::StoppedEarly,
            Wish::Run | Wish::Pause => self.refine_with_queue(stop),
        };
        self.enter(Phase::Stopping { since, stop: stop.clone() });

        let is_halted = self.halt_job(since, &stop, &ranks);
        let needs_no_halt = match stop {
            Stop::Succeeded => true,
            Stop::Trouble { deleted_first } => Trouble::first(&ranks, deleted_first).is_failure(),
            _ => false,
        };
        // Pods that were never released hold nothing, and need not be waited for.
        let have_pods_ended = ranks.iter().all(|rank| rank.over_at.is_some());
        if have_pods_ended && (is_halted || needs_no_halt) && !self.facts.logs.draining {
            self.conclude(stop, &ranks);
        }
    }

    /// For an attempt whose pods have all ended.
    pub(super) fn conclude(&mut self, stop: Stop, ranks: &[Rank]) {
        let cleanup = if self.ends_by_itself(&stop, ranks) { Cleanup::Expire } else { Cleanup::Delete };
        self.count_run(ranks);
        self.note_overrun(ranks);
        let stop = kept::failure_behind(&stop, ranks).unwrap_or(stop);
        self.judge(stop, ranks, cleanup);
    }

    fn count_run(&mut self, ranks: &[Rank]) {
        if ranks.iter().any(|rank| rank.started_at.is_some()) {
            self.outcome.status.runs = self.outcome.status.runs.saturating_add(1);
        }
    }

    /// Whether Kubernetes will end the Job and its pods without being told to.
    fn ends_by_itself(&self, stop: &Stop, ranks: &[Rank]) -> bool {
        let has_lost_pod = ranks.iter().any(|rank| rank.lost);
        let has_live_sidecar = self.pods_of(ranks).into_iter().flatten().any(|pod| pod.has_sidecars && !pod.over);
        let leaves_peers = self.facts.job.present().is_some_and(|job| job.leaves_peers);
        let has_left_peer = leaves_peers && ranks.iter().any(|rank| rank.over_at.is_none() && rank.exit.is_none());
        matches!(stop, Stop::Succeeded | Stop::Trouble { .. }) && !has_lost_pod && !has_live_sidecar && !has_left_peer
    }

    /// Whether an outside queue is evicting the Job. The offer must then stay active, to keep its place.
    fn is_queue_evicting(&self, stop: &Stop) -> bool {
        let has_new_pods = self.facts.pods.iter().any(|pod| pod.gated && !pod.deleting);
        match stop {
            Stop::Evicted(_) => true,
            // The eviction and the next admission may both be over by the time that a master looks.
            Stop::Trouble { deleted_first: true } => self.suspending_queue().is_some() && has_new_pods,
            _ => false,
        }
    }

    /// Chooses the call that ends the pods, if one is due. Returns whether the Job will run no more of them.
    fn halt_job(&mut self, since: Timestamp, stop: &Stop, ranks: &[Rank]) -> bool {
        let facts = self.facts;
        let is_late = self.has_lasted(since, SELF_ENDING_LIMIT);
        let job = match &facts.job {
            JobView::Unknown => {
                self.confirm_job();
                return false;
            }
            JobView::Present(job) if !job.deleting => job,
            // Whoever deleted the Job may have left its pods running.
            JobView::Present(_) | JobView::Absent => {
                self.delete_pods(&facts.pods);
                return true;
            }
        };
        if job.ending {
            return true;
        }
        if self.is_queue_evicting(stop) {
            let has_untouched_pod = ranks.iter().any(|rank| !rank.deleted && rank.over_at.is_none());
            if is_late && has_untouched_pod {
                self.outcome.action = self.forceful_halting_action(job);
            }
            return true;
        }
        if !is_late && !self.ends_by_itself(stop, ranks) && self.gives_new_grace(since) {
            self.delete_pods(self.pods_of(ranks).into_iter().flatten());
            if self.outcome.action.is_some() {
                return false;
            }
        }
        if is_late {
            self.outcome.action = self.forceful_halting_action(job);
        } else if !self.ends_by_itself(stop, ranks) {
            self.outcome.action = self.halting_action(job);
        }
        self.is_halted(job)
    }
}
