//! What becomes of a task once its attempt's pods have ended.

use std::time::Duration;

use berth_model::BackOff;
use berth_model::api::State;
use jiff::Timestamp;

use super::causes::{stopped_early, success};
use super::decision::Wish;
use super::facts::Disruption;
use super::phase::{Phase, Stop};
use super::slurm::asks_for_requeue;
use super::status::{Cleanup, Rank};
use super::step::Step;
use super::trouble::Trouble;
use crate::{Cause, Reason};

const AFTER_SETBACKS: BackOff = BackOff { first: Duration::from_secs(2), longest: Duration::from_mins(5) };
/// Short, since nothing tells Berth when a ResourceQuota has room again.
const AFTER_REFUSALS: BackOff = BackOff { first: Duration::from_secs(2), longest: Duration::from_secs(16) };
const MAX_AVOIDED_NODES: usize = 16;

impl Step<'_> {
    pub(super) fn judge(&mut self, stop: Stop, ranks: &[Rank], cleanup: Cleanup) {
        let is_interrupted = match stop {
            Stop::Trouble { deleted_first } => !Trouble::first(ranks, deleted_first).is_failure(),
            Stop::Preempted(_) | Stop::Evicted(_) | Stop::RolledBack { .. } => !ranks.is_empty(),
            _ => false,
        };
        if is_interrupted && self.facts.job.is_deleted() {
            let message = "Someone deleted the task's Job. It may have done its work, so it is not run again.";
            return self.fail(Cause::new(Reason::JobDeleted, message), None, cleanup);
        }
        match stop {
            Stop::Succeeded => {
                self.close(&Reason::Completed, cleanup);
                self.finish(State::Succeeded, success(self.inputs.spec), Some(0));
            }
            Stop::Cancelled | Stop::StoppedEarly => self.cancel(),
            Stop::Paused(cause) => {
                self.close_if_spent(&cause, cleanup);
                self.enter(Phase::Paused { cause });
            }
            Stop::Preempted(cause) | Stop::Evicted(cause) => {
                self.close_if_spent(&cause, cleanup);
                self.outcome.status.was_preempted = true;
                self.enter(Phase::Queued { setback: Some(cause), not_before: None, blocked: false });
            }
            Stop::RolledBack { cause, nodes, culprit: Some(culprit) } => {
                self.close_if_spent(&cause, cleanup);
                self.judge_start(cause, nodes, culprit, cleanup);
            }
            Stop::RolledBack { cause, nodes, culprit: None } => {
                self.close_if_spent(&cause, cleanup);
                self.avoid(nodes);
                self.waive_usage();
                self.requeue_interrupted(cause);
            }
            Stop::Blocked(cause) => self.requeue_refused(cause),
            Stop::Failed { cause, .. } if cause.reason == Reason::TimeLimit && asks_for_requeue(ranks) => {
                self.requeue_on_request(cleanup);
            }
            Stop::Failed { cause, may_restart: true } => self.restart_or_fail(cause, None, cleanup),
            Stop::Failed { cause, may_restart: false } => self.fail(cause, None, cleanup),
            Stop::Trouble { deleted_first } => self.judge_trouble(Trouble::first(ranks, deleted_first), ranks, cleanup),
        }
        self.apply_slurms_rules(is_interrupted, ranks);
    }

    fn judge_trouble(&mut self, trouble: Trouble<'_>, ranks: &[Rank], cleanup: Cleanup) {
        let cause = trouble.cause(self.inputs.spec);
        if !trouble.is_failure() {
            self.close_if_spent(&cause, cleanup);
        }
        match trouble {
            Trouble::Failure { .. } if cause.reason == Reason::Requeued => self.requeue_on_request(cleanup),
            Trouble::Failure { rank, exit, .. } => {
                self.avoid(rank.node.clone());
                self.restart_or_fail(self.with_last_lines(cause, rank), Some(exit.code), cleanup);
            }
            Trouble::Disruption { disruption: Disruption { culprit: Some(culprit), .. }, .. } => {
                let is_alike = |rank: &&Rank| rank.disruption.as_ref().is_some_and(|it| it.culprit == Some(*culprit));
                let nodes = ranks.iter().filter(is_alike).filter_map(|rank| rank.node.clone()).collect();
                self.judge_start(cause, nodes, *culprit, cleanup);
            }
            Trouble::Disruption { index, rank, disruption } => {
                self.avoid(rank.node.clone());
                match disruption.shortage {
                    Some(shortage) => self.judge_shortage(cause, index, shortage, cleanup),
                    None => self.requeue_interrupted(cause),
                }
            }
            Trouble::Deletion => self.requeue_interrupted(cause),
        }
    }

    /// Keeps the Job for the next try only if Kubernetes would run every rank again. A task with several pools
    /// keeps none, since that would tie it to this one.
    fn close_if_spent(&mut self, cause: &Cause, cleanup: Cleanup) {
        let is_counted = |rank: &Rank| rank.lost || rank.succeeded() || (rank.failure().is_some() && !rank.deleted);
        let has_counted_rank = self.outcome.status.ranks().iter().any(is_counted);
        let may_move = self.inputs.spec.choices.is_some();
        if has_counted_rank || may_move || self.facts.job.present().is_some_and(|job| job.is_spent()) {
            self.close(&cause.reason, cleanup);
        }
    }

    fn with_last_lines(&self, cause: Cause, rank: &Rank) -> Cause {
        match self.facts.logs.last_lines.iter().find(|(uid, _)| *uid == rank.uid) {
            Some((_, lines)) if !lines.is_empty() => cause.quoting(format!("Its last lines:\n{lines}")),
            _ => cause,
        }
    }

    pub(super) fn fail(&mut self, cause: Cause, exit_code: Option<i32>, cleanup: Cleanup) {
        self.close(&cause.reason, cleanup);
        self.finish(State::Failed, cause, exit_code);
    }

    pub(super) fn restart_or_fail(&mut self, cause: Cause, exit_code: Option<i32>, cleanup: Cleanup) {
        let spec = self.inputs.spec;
        let status = &mut self.outcome.status;
        let has_time = status.time_left(spec).is_none_or(|left| left.is_positive());
        if !has_time || status.restarts >= spec.max_restarts || self.wish.is_final() {
            return self.fail(cause, exit_code, cleanup);
        }
        status.restarts += 1;
        status.setbacks = status.setbacks.saturating_add(1);
        let pause = AFTER_SETBACKS.after(status.setbacks);
        self.close(&cause.reason, cleanup);
        self.requeue_after(pause, cause);
    }

    /// The first interruption costs no delay.
    pub(super) fn requeue_interrupted(&mut self, cause: Cause) {
        let status = &mut self.outcome.status;
        let pause = AFTER_SETBACKS.after(status.setbacks);
        status.setbacks = status.setbacks.saturating_add(1);
        self.requeue_after(pause, cause);
    }

    fn requeue_refused(&mut self, cause: Cause) {
        let status = &mut self.outcome.status;
        status.blocked_tries = status.blocked_tries.saturating_add(1);
        status.broken_template = status.allocation.as_ref().and_then(|allocation| allocation.template);
        let not_before = Some(after(self.now, AFTER_REFUSALS.after(status.blocked_tries)));
        self.enter(Phase::Queued { setback: Some(cause), not_before, blocked: true });
    }

    pub(super) fn requeue_after(&mut self, pause: Duration, cause: Cause) {
        self.enter(Phase::Queued { setback: Some(cause), not_before: Some(after(self.now, pause)), blocked: false });
    }

    pub(super) fn avoid(&mut self, nodes: impl IntoIterator<Item = String>) {
        let avoid = &mut self.outcome.status.avoid;
        for node in nodes {
            avoid.retain(|known| *known != node);
            avoid.push(node);
        }
        avoid.drain(..avoid.len().saturating_sub(MAX_AVOIDED_NODES));
    }

    pub(super) fn cancel(&mut self) {
        let (state, cause) = match self.wish {
            Wish::StopEarly => (State::Succeeded, stopped_early()),
            _ => (State::Cancelled, Cause::new(Reason::Cancelled, "The task was cancelled.")),
        };
        self.close(&cause.reason, Cleanup::Delete);
        self.finish(state, cause, None);
    }
}

fn after(now: Timestamp, pause: Duration) -> Timestamp {
    now.saturating_add(pause).unwrap_or(now)
}
