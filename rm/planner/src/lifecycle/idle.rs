//! The phases in which a task has no pods: Queued, Paused and Finished.

use jiff::{SignedDuration, Timestamp};

use super::causes::paused_by_user;
use super::decision::{Action, Admission, Wish};
use super::facts::{JobFacts, JobView};
use super::phase::{Phase, Stop};
use super::status::{Cleanup, Standing};
use super::step::Step;
use crate::{Cause, Reason};

/// How long a Job gets to finish after its pods have ended, before it is deleted instead.
const JOB_FINISH_LIMIT: SignedDuration = SignedDuration::from_mins(2);

impl Step<'_> {
    pub(super) fn paused(&mut self, cause: Cause) {
        if self.wish == Wish::Run {
            return self.enter(Phase::default());
        }
        self.enter(Phase::Paused { cause: self.refine_pause(cause) });
        self.tend_idle_job();
    }

    pub(super) fn queued(&mut self, setback: Option<Cause>, not_before: Option<Timestamp>, blocked: bool) {
        if self.wish == Wish::Pause {
            return self.enter(Phase::Paused { cause: paused_by_user() });
        }
        if self.outcome.status.live_allocation().is_some()
            && let Some(Stop::Paused(cause)) = self.stop_by_queue()
        {
            return self.enter(Phase::Paused { cause });
        }
        match self.admission {
            Some(Admission::Revoked(cause)) if self.outcome.status.is_in_window() => self.give_up_job(&cause.reason),
            _ => self.await_admission(setback, not_before, blocked),
        }
        if matches!(self.outcome.status.phase, Phase::Queued { .. }) {
            self.tend_idle_job();
        }
    }

    fn await_admission(&mut self, setback: Option<Cause>, not_before: Option<Timestamp>, blocked: bool) {
        let template = self.inputs.template;
        // Before the scheduler is asked, or the task would lose its turn while its old Job is deleted.
        let is_outdated = self.outcome.status.live_allocation().is_some_and(|live| live.template != Some(template));
        if is_outdated || self.has_new_grace() {
            self.close(&Reason::PoolChanged, Cleanup::Delete);
        }
        if let Some(withdrawn) = self.inputs.withdrawn {
            return self.await_withdrawn(withdrawn, not_before);
        }
        let is_pool_mended = self.outcome.status.broken_template.is_some_and(|broken| broken != template);
        if is_pool_mended {
            self.outcome.status.broken_template = None;
            self.outcome.status.failed_starts = None;
            return self.await_admission(None, None, false);
        }
        let not_before = not_before.filter(|time| !self.has_come(*time));
        self.enter(Phase::Queued { setback: setback.clone(), not_before, blocked });
        self.tend_idle_job();
        if let Some(Admission::Admitted { placement, job, job_ttl }) = self.admission.take()
            && self.outcome.status.standing() == Standing::Waiting
        {
            let refusal = if blocked { setback } else { None };
            self.admit(placement, job, *job_ttl, refusal);
        }
    }

    /// Keeps a waiting task's Job suspended, and cleans up one that is over.
    pub(super) fn tend_idle_job(&mut self) {
        if self.outcome.status.live_allocation().is_some() {
            self.keep_job_halted();
        } else {
            self.clean_up_job();
        }
    }

    fn keep_job_halted(&mut self) {
        // The Job keeps its place in an outside queue until the scheduler has decided anew.
        let stays_offered = self.outside_queue().is_some() && self.outcome.status.standing() == Standing::Waiting;
        self.outcome.action = match self.facts.job.present() {
            Some(job) if !job.ending && !job.deleting && !stays_offered => self.halting_action(job),
            _ => None,
        };
    }

    fn clean_up_job(&mut self) {
        let allocation = self.outcome.status.allocation.as_ref();
        let Some((cleanup, ttl)) = allocation.and_then(|it| Some((it.closed.as_ref()?.cleanup?, it.job_ttl))) else {
            return;
        };
        let facts = self.facts;
        self.outcome.action = match &facts.job {
            JobView::Unknown if !facts.observed => return,
            JobView::Absent => None,
            JobView::Present(job) if job.deleting => None,
            JobView::Present(job) if cleanup == Cleanup::Expire && self.will_finish(job) => {
                // A new TTL makes Kubernetes finish the Job at once, just when it has the next task to start.
                // But an outside queue frees its quota only then, so there the haste is welcome.
                let is_ttl_due = job.ending || self.outside_queue().is_some();
                let action = (is_ttl_due && job.ttl != Some(ttl.0)).then_some(Action::Expire);
                if action.is_none() && !job.ending {
                    return;
                }
                action
            }
            JobView::Present(_) | JobView::Unknown => Some(Action::DeleteJob),
        };
        if self.outcome.action.is_none()
            && !facts.calling
            && let Some(closed) = self.outcome.status.allocation.as_mut().and_then(|it| it.closed.as_mut())
        {
            closed.cleanup = None;
        }
    }

    /// Only a Job that finishes can expire. One that was suspended just as its pods ended has not
    /// counted them, and makes new ones when it is resumed.
    fn will_finish(&mut self, job: &JobFacts) -> bool {
        if job.suspend {
            return false;
        }
        if job.ending {
            return true;
        }
        let has_new_pods = self.facts.pods.iter().any(|pod| pod.gated && !pod.over && !pod.deleting);
        let pods_ended_at = self.outcome.status.ranks().iter().filter_map(|rank| rank.over_at).max();
        !has_new_pods && pods_ended_at.is_some_and(|time| !self.has_lasted(time, JOB_FINISH_LIMIT))
    }
}
