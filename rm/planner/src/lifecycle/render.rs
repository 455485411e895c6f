//! The one place where a phase becomes what users see.

use berth_model::TaskSpec;
use berth_model::api::{self, AllocationState, Condition, ConditionStatus, ConditionType, PodState, State};
use jiff::Timestamp;

use super::trouble::Trouble;
use super::{Phase, Rank, Status, Stop, stop};
use crate::Cause;

const ADMITTED: usize = 1;
const READY: usize = 2;

#[derive(Debug, Clone, PartialEq)]
pub struct View {
    pub state: State,
    pub cause: Cause,
    /// In the order of [`ConditionType::ALL`].
    pub conditions: [(ConditionStatus, Cause); 5],
}

impl View {
    pub fn of(status: &Status, spec: &TaskSpec) -> Self {
        let (state, cause) = state_and_cause(status, spec);
        let is =
            |holds: bool, cause: Cause| (if holds { ConditionStatus::True } else { ConditionStatus::False }, cause);
        let plain = |reason: &str| Cause::new(reason, "");
        let admitted = match state {
            State::Starting | State::Running | State::Pausing | State::Stopping => is(
                true,
                Cause::new(
                    "Admitted",
                    status.allocation.as_ref().and_then(|it| it.admission.as_deref()).unwrap_or_default(),
                ),
            ),
            State::Queued | State::Paused => is(false, cause.clone()),
            _ => is(false, plain("Finished")),
        };
        let ready = match state {
            State::Queued => is(false, plain("NotAdmitted")),
            State::Paused => is(false, plain("Suspended")),
            _ if state.is_final() => is(false, plain("Finished")),
            _ => is(state == State::Running, cause.clone()),
        };
        let suspended = match state {
            State::Pausing => is(false, cause.clone()),
            State::Paused => is(true, Cause::new("PodsTerminated", &cause.message)),
            _ => is(false, plain("NotSuspended")),
        };
        let initialized = is(status.had_job, plain(if status.had_job { "JobCreated" } else { "NoJob" }));
        let finished = if state.is_final() { is(true, cause.clone()) } else { is(false, plain("NotFinished")) };
        Self { state, cause, conditions: [initialized, admitted, ready, suspended, finished] }
    }

    /// Adds the scheduler's reason. What sent the task back to the queue stays in front.
    pub fn waiting_because(&mut self, status: &Status, why: Cause) {
        let Phase::Queued { setback, not_before: None, .. } = &status.phase else { return };
        self.cause = setback.as_ref().map_or_else(|| why.clone(), |setback| extend(setback, &why.message));
        self.conditions[ADMITTED].1 = why;
    }

    /// Nothing can be said of pods while no master sees the cluster.
    pub fn unobserved(&mut self, why: &str) {
        if self.conditions[ADMITTED].0 == ConditionStatus::True {
            self.conditions[READY] = (ConditionStatus::Unknown, Cause::new("ClusterUnobserved", why));
            self.cause = extend(&self.cause, why);
        } else if self.state == State::Queued {
            self.cause = extend(&self.cause, why);
        }
    }

    pub fn wire_conditions(&self, status: &Status, observed_generation: i64, created_at: Timestamp) -> Vec<Condition> {
        let parts = ConditionType::ALL.iter().zip(&self.conditions).zip(status.transitions);
        let conditions = parts.map(|((kind, (status, cause)), transition)| Condition {
            kind: *kind,
            status: *status,
            reason: cause.reason.clone(),
            message: cause.message.clone(),
            observed_generation,
            last_transition_time: transition.unwrap_or(created_at),
        });
        conditions.collect()
    }
}

/// Adds a sentence to the message's first line.
fn extend(cause: &Cause, sentence: &str) -> Cause {
    let (first, rest) = cause.message.split_at(cause.message.find('\n').unwrap_or(cause.message.len()));
    Cause { reason: cause.reason.clone(), message: format!("{first} {sentence}{rest}") }
}

fn state_and_cause(status: &Status, spec: &TaskSpec) -> (State, Cause) {
    match &status.phase {
        Phase::Queued { setback: Some(cause), not_before: Some(time), blocked: false } => {
            (State::Queued, extend(cause, &format!("It is tried again at {time:.0}.")))
        }
        Phase::Preparing { with_kueue: true, progress, .. } if progress.reason != "Kueue" => {
            (State::Queued, progress.clone())
        }
        Phase::Queued { setback: Some(cause), .. }
        | Phase::Preparing { with_kueue: true, progress: cause, blocked: None, .. }
        | Phase::Preparing { blocked: Some(cause), .. }
        | Phase::Stopping { stop: Stop::Blocked(cause), .. } => (State::Queued, cause.clone()),
        Phase::Queued { .. } => (State::Queued, Cause::new("Waiting", "The task waits for the scheduler.")),
        Phase::Preparing { progress, .. } | Phase::Launching { progress, .. } => (State::Starting, progress.clone()),
        Phase::Running { worry, .. } => {
            (State::Running, Cause::new("Running", worry.as_deref().unwrap_or("Every rank has started.")))
        }
        Phase::Stopping { .. } if !status.had_job => {
            (State::Starting, Cause::new("Withdrawing", "Berth is making sure that the task has no Job."))
        }
        Phase::Stopping { stop, .. } => match stop {
            Stop::Paused(_) => {
                let message = format!("The task's pods have up to {} to end.", spec.grace_period);
                (State::Pausing, Cause::new("PodsTerminating", message))
            }
            Stop::Succeeded => (State::Stopping, stop::success(spec.may_succeed_early())),
            Stop::StoppedEarly => (State::Stopping, stop::stopped_early()),
            Stop::Cancelled => {
                (State::Stopping, Cause::new("Cancelled", "The task is cancelled, and its pods are ending."))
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
        Phase::Preparing { .. } => AllocationState::Pending,
        Phase::Launching { .. } if allocation.ranks.iter().all(|rank| rank.node.is_some()) => AllocationState::Pulling,
        Phase::Launching { .. } => AllocationState::Assigned,
        Phase::Running { .. } => AllocationState::Running,
        Phase::Stopping { .. } => AllocationState::Terminating,
        Phase::Queued { .. } | Phase::Paused { .. } | Phase::Finished { .. } => AllocationState::Suspended,
    };
    let pods = (0..).zip(&allocation.ranks).map(|(index, rank)| render_pod(spec, index, rank));
    Some(api::Allocation {
        id: 0,
        task_id: 0,
        attempt: allocation.attempt,
        state,
        reason: allocation
            .closed
            .as_ref()
            .map_or_else(|| state_and_cause(status, spec).1.reason, |it| it.reason.clone()),
        namespace: allocation.job.namespace.clone(),
        job_name: allocation.job.name.clone(),
        pods: pods.collect(),
    })
}

fn render_pod(spec: &TaskSpec, index: u32, rank: &Rank) -> api::Pod {
    let disruption = rank.disruption.as_ref().map(|disruption| disruption.cause.reason.as_str());
    let (state, reason) = match rank.failure() {
        _ if rank.succeeded() => (PodState::Succeeded, Some("Completed")),
        Some(exit) => (PodState::Failed, Some(exit.cause.as_ref().map_or("NonZeroExit", |cause| &cause.reason))),
        None if rank.lost => (PodState::Lost, disruption),
        None if rank.over_at.is_some() => (PodState::Stopped, disruption.or(Some("Stopped"))),
        None if rank.deleted || disruption.is_some() => (PodState::Terminating, disruption),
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
        exit_code: rank.exit.as_ref().map(|exit| exit.code),
        reason: reason.map(str::to_owned),
        started_at: rank.started_at,
        finished_at: rank.over_at,
        last_log_at: None,
    }
}
