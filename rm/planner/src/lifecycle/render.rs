//! The one place where a phase becomes what users see.

use berth_model::TaskSpec;
use berth_model::api::{self, AllocationState, Condition, ConditionStatus, ConditionType, PodState, State};
use jiff::Timestamp;

use super::causes::{stopped_early, success};
use super::kept::keeping;
use super::phase::{Phase, Preparation, Stop};
use super::status::{Rank, Status};
use super::trouble::Trouble;
use crate::gate::Gate;
use crate::{Cause, Reason};

const ADMITTED: usize = 1;
const READY: usize = 2;

#[derive(Debug, Clone, PartialEq)]
pub struct View {
    pub state: State,
    pub cause: Cause,
    /// In the order of [`ConditionType::ALL`].
    pub conditions: [Finding; 5],
}

/// Whether one condition holds, and why.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub status: ConditionStatus,
    pub cause: Cause,
}

fn holds(cause: Cause) -> Finding {
    Finding { status: ConditionStatus::True, cause }
}

fn fails(cause: Cause) -> Finding {
    Finding { status: ConditionStatus::False, cause }
}

fn plain(reason: Reason) -> Cause {
    Cause { reason, message: String::new(), quote: None }
}

impl View {
    pub fn of(status: &Status, spec: &TaskSpec) -> Self {
        let (state, cause) = state_and_cause(status, spec);
        let initialized = if status.had_job { holds(plain(Reason::JobCreated)) } else { fails(plain(Reason::NoJob)) };
        let admitted = match state {
            State::Starting | State::Running | State::Pausing | State::Stopping => {
                let place = status.allocation.as_ref().and_then(|allocation| allocation.admission.as_deref());
                holds(Cause::new(Reason::Admitted, place.unwrap_or_default()))
            }
            State::Queued | State::Paused => fails(cause.clone()),
            _ => fails(plain(Reason::Finished)),
        };
        let ready = match state {
            State::Queued => fails(plain(Reason::NotAdmitted)),
            State::Paused => fails(plain(Reason::Suspended)),
            State::Running => holds(cause.clone()),
            _ if state.is_final() => fails(plain(Reason::Finished)),
            _ => fails(cause.clone()),
        };
        let suspended = match state {
            State::Pausing => fails(cause.clone()),
            State::Paused => holds(Cause { reason: Reason::PodsTerminated, ..cause.clone() }),
            _ => fails(plain(Reason::NotSuspended)),
        };
        let finished = if state.is_final() { holds(cause.clone()) } else { fails(plain(Reason::NotFinished)) };
        Self { state, cause, conditions: [initialized, admitted, ready, suspended, finished] }
    }

    /// Adds the scheduler's reason. What sent the task back to the queue stays in front.
    pub fn waiting_because(&mut self, status: &Status, why: Cause) {
        let Phase::Queued { setback, not_before: None, .. } = &status.phase else { return };
        self.cause = match setback {
            Some(setback) => setback.clone().followed_by(&why.message),
            None => why.clone(),
        };
        self.conditions[ADMITTED].cause = why;
    }

    /// For a task whose prerequisites are not met.
    pub fn held_at(&mut self, gate: &Gate) {
        let (Gate::Closed(cause) | Gate::Failed(cause)) = gate;
        if self.state == State::Queued {
            self.cause = cause.clone();
            self.conditions[ADMITTED].cause = cause.clone();
        }
    }

    /// Nothing can be said of pods while no master sees the cluster.
    pub fn unobserved(&mut self, why: &str) {
        let is_admitted = self.conditions[ADMITTED].status == ConditionStatus::True;
        if is_admitted {
            let cause = Cause::new(Reason::ClusterUnobserved, why);
            self.conditions[READY] = Finding { status: ConditionStatus::Unknown, cause };
        }
        if is_admitted || self.state == State::Queued {
            self.cause = self.cause.clone().followed_by(why);
        }
    }

    /// Leaves only what somebody outside the task's team may see.
    pub fn hide_quotes(&mut self) {
        self.cause = self.cause.for_outsiders();
        for finding in &mut self.conditions {
            finding.cause = finding.cause.for_outsiders();
        }
    }

    pub fn wire_conditions(&self, status: &Status, observed_generation: i64, created_at: Timestamp) -> Vec<Condition> {
        let parts = ConditionType::ALL.iter().zip(&self.conditions).zip(status.transitions);
        let conditions = parts.map(|((kind, finding), transition)| Condition {
            kind: *kind,
            status: finding.status,
            reason: finding.cause.reason.to_string(),
            message: finding.cause.text(),
            observed_generation,
            last_transition_time: transition.unwrap_or(created_at),
        });
        conditions.collect()
    }
}

/// An earlier refusal says more than that the outside queue has yet to answer.
fn offered_cause<'a>(status: &Status, preparation: &'a Preparation) -> &'a Cause {
    let offer = status.allocation.as_ref().and_then(|allocation| allocation.offer.as_ref());
    let is_unanswered = offer.is_some_and(|offer| offer.to.reason() == preparation.progress.reason);
    match &preparation.blocked {
        Some(refusal) if is_unanswered => refusal,
        _ => &preparation.progress,
    }
}

fn state_and_cause(status: &Status, spec: &TaskSpec) -> (State, Cause) {
    match &status.phase {
        Phase::Queued { setback: Some(cause), not_before: Some(time), blocked: false } => {
            (State::Queued, cause.clone().followed_by(&format!("It is tried again at {time:.0}.")))
        }
        Phase::Offered(preparation) => (State::Queued, offered_cause(status, preparation).clone()),
        Phase::Queued { setback: Some(cause), .. }
        | Phase::Preparing(Preparation { blocked: Some(cause), .. })
        | Phase::Stopping { stop: Stop::Blocked(cause), .. } => (State::Queued, cause.clone()),
        Phase::Queued { .. } => (State::Queued, Cause::new(Reason::Waiting, "The task waits for the scheduler.")),
        Phase::Preparing(Preparation { progress, .. }) | Phase::Launching { progress, .. } => {
            (State::Starting, progress.clone())
        }
        Phase::Running { .. } if let Some(cause) = keeping(status, spec) => (State::Stopping, cause),
        Phase::Running { worry, .. } => {
            (State::Running, Cause::new(Reason::Running, worry.as_deref().unwrap_or("Every rank has started.")))
        }
        Phase::Stopping { .. } if !status.had_job => {
            (State::Starting, Cause::new(Reason::Withdrawing, "Berth is making sure that the task has no Job."))
        }
        Phase::Stopping { stop, .. } => match stop {
            Stop::Paused(_) => {
                let message = format!("The task's pods have up to {} to end.", spec.grace_period);
                (State::Pausing, Cause::new(Reason::PodsTerminating, message))
            }
            Stop::Succeeded => (State::Stopping, success(spec)),
            Stop::StoppedEarly => (State::Stopping, stopped_early()),
            Stop::Cancelled => {
                (State::Stopping, Cause::new(Reason::Cancelled, "The task is cancelled, and its pods are ending."))
            }
            Stop::Trouble { deleted_first } => {
                (State::Stopping, Trouble::first(status.ranks(), *deleted_first).cause(spec))
            }
            Stop::Preempted(cause)
            | Stop::Evicted(cause)
            | Stop::Blocked(cause)
            | Stop::RolledBack { cause, .. }
            | Stop::Failed { cause, .. } => (State::Stopping, cause.clone()),
        },
        Phase::Paused { cause } => (State::Paused, cause.clone()),
        Phase::Finished { state, cause, .. } => (*state, cause.clone()),
    }
}

/// The task's latest allocation. The store fills in the ids and the log times.
pub fn render_allocation(status: &Status, spec: &TaskSpec) -> Option<api::Allocation> {
    let allocation = status.allocation.as_ref()?;
    let state = match status.phase {
        _ if allocation.closed.is_some() => AllocationState::Terminated,
        Phase::Offered(_) | Phase::Preparing(_) => AllocationState::Pending,
        Phase::Launching { .. } if allocation.ranks.iter().all(|rank| rank.node.is_some()) => AllocationState::Pulling,
        Phase::Launching { .. } => AllocationState::Assigned,
        Phase::Running { .. } => AllocationState::Running,
        Phase::Stopping { .. } => AllocationState::Terminating,
        Phase::Queued { .. } | Phase::Paused { .. } | Phase::Finished { .. } => AllocationState::Suspended,
    };
    let reason = match &allocation.closed {
        Some(closed) => closed.reason.clone(),
        None => state_and_cause(status, spec).1.reason,
    };
    let pods = (0..).zip(&allocation.ranks).map(|(index, rank)| render_pod(spec, index, rank));
    Some(api::Allocation {
        id: 0,
        task_id: 0,
        attempt: allocation.attempt,
        state,
        reason: reason.to_string(),
        cluster: allocation.cluster.clone(),
        namespace: allocation.job.namespace.clone(),
        job_name: allocation.job.name.clone(),
        pods: pods.collect(),
    })
}

fn render_pod(spec: &TaskSpec, index: u32, rank: &Rank) -> api::Pod {
    let disruption = rank.disruption.as_ref().map(|disruption| &disruption.cause.reason);
    let (state, reason) = match rank.failure() {
        _ if rank.succeeded() => (PodState::Succeeded, Some(&Reason::Completed)),
        Some(exit) => (PodState::Failed, Some(exit.cause.as_ref().map_or(&Reason::NonZeroExit, |cause| &cause.reason))),
        None if rank.lost => (PodState::Lost, disruption),
        None if rank.over_at.is_some() => (PodState::Stopped, disruption.or(Some(&Reason::Stopped))),
        None if rank.deleted || disruption.is_some() => (PodState::Terminating, disruption),
        None if rank.kept.is_some() => (PodState::Running, Some(&Reason::KeptOnFailure)),
        None if rank.started_at.is_some() => (PodState::Running, None),
        None if rank.node.is_some() => (PodState::Pulling, None),
        None => (PodState::Pending, None),
    };
    api::Pod {
        rank: index,
        role: spec.role_of(index).to_owned(),
        name: rank.name.clone(),
        node: rank.node.clone(),
        state,
        exit_code: rank.exit.as_ref().map(|exit| exit.code).or(rank.kept.map(|kept| kept.code)),
        reason: reason.map(Reason::to_string),
        started_at: rank.started_at,
        finished_at: rank.over_at,
        last_log_at: None,
    }
}
