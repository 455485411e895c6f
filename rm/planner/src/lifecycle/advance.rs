//! Moves a task from phase to phase.

use std::mem::discriminant;

use berth_model::api::State;
use jiff::Timestamp;

use super::causes::paused_by_user;
use super::decision::{Action, Admission, Decision, Inputs, Wish};
use super::facts::JobView;
use super::phase::{Phase, Preparation, Stop};
use super::render::View;
use super::status::Status;
use super::step::Step;
use crate::{Cause, Reason};

pub fn decide(status: &Status, inputs: &Inputs<'_>) -> Decision {
    let mut step = Step {
        inputs,
        wish: inputs.wish,
        facts: inputs.facts,
        admission: inputs.admission,
        now: inputs.now,
        outcome: Decision { status: status.clone(), ..Decision::default() },
    };
    let mut shown = None;
    match inputs.facts.lost_since {
        Some(last_seen_at) => step.write_off(last_seen_at),
        None => step.observe(),
    }
    // One look may pass through several phases, as when a stop finds nothing left to wait for.
    loop {
        let phase = discriminant(&step.outcome.status.phase);
        step.advance();
        if shown.is_some() || step.outcome.status != *status {
            let before = shown.unwrap_or_else(|| View::of(status, inputs.spec));
            shown = Some(step.note_changes_from(&before));
        }
        if phase == discriminant(&step.outcome.status.phase) {
            return step.outcome;
        }
        step.outcome.action = None;
    }
}

impl Step<'_> {
    fn advance(&mut self) {
        self.renew_promise();
        let phase = self.outcome.status.phase.clone();
        let has_no_pods =
            matches!(phase, Phase::Queued { .. } | Phase::Paused { .. } | Phase::Offered(_) | Phase::Preparing(_));
        if has_no_pods && self.wish.is_final() {
            return self.cancel();
        }
        if let Some(cause) = self.inputs.unmet.filter(|_| has_no_pods) {
            return self.finish(State::Cancelled, cause.clone(), None);
        }
        match phase {
            Phase::Queued { setback, not_before, blocked } => self.queued(setback, not_before, blocked),
            Phase::Paused { cause } => self.paused(cause),
            Phase::Offered(preparation) => self.offered(preparation),
            Phase::Preparing(preparation) => self.admitted(preparation),
            Phase::Launching { since, obstacles, .. } => match self.any_stop() {
                Some(stop) => self.stop(stop),
                None => self.launching(since, &obstacles),
            },
            Phase::Running { since, .. } => match self.any_stop() {
                Some(stop) => self.stop(stop),
                None => self.running(since),
            },
            Phase::Stopping { since, stop } => self.stopping(since, stop),
            Phase::Finished { .. } => self.tend_idle_job(),
        }
    }

    /// It holds nothing, so it can leave at once.
    fn offered(&mut self, preparation: Preparation) {
        if self.wish == Wish::Pause {
            return self.enter(Phase::Paused { cause: paused_by_user() });
        }
        if let Some(Admission::Revoked(cause)) = self.admission {
            return self.give_up_job(&cause.reason);
        }
        self.admitted(preparation);
    }

    fn admitted(&mut self, preparation: Preparation) {
        if self.wish == Wish::Run && (self.has_new_template() || self.has_new_grace()) {
            return self.give_up_job(&Reason::PoolChanged);
        }
        match self.requested_stop() {
            Some(stop) => self.stop(stop),
            None => self.preparing(preparation.since, preparation.blocked),
        }
    }

    fn any_stop(&mut self) -> Option<Stop> {
        if let Some(stop) = self.observed_stop() {
            return Some(self.refine_with_queue(stop));
        }
        self.stop_by_queue().or_else(|| self.requested_stop())
    }

    fn requested_stop(&self) -> Option<Stop> {
        match (self.wish, self.admission) {
            (Wish::Cancel, _) => Some(Stop::Cancelled),
            (Wish::StopEarly, _) => Some(Stop::StoppedEarly),
            (Wish::Pause, _) => Some(Stop::Paused(paused_by_user())),
            (Wish::Run, Some(Admission::Revoked(cause))) => Some(Stop::Preempted(cause.clone())),
            (Wish::Run, _) => None,
        }
    }

    fn running(&mut self, since: Timestamp) {
        let spec = self.inputs.spec;
        self.enter(Phase::Running { since, worry: self.unready_node() });
        if let Some(stop) = self.stop_at_limit(since).or_else(|| self.judge_gpu_use(since)) {
            return self.stop(stop);
        }
        if let Some(limit) = spec.stall_timeout
            && self.facts.logs.is_stalled
            && !self.outcome.status.is_kept()
            && self.has_lasted(since, limit.duration())
        {
            let cause = Cause::new(Reason::Stalled, format!("No rank has logged anything for {limit}."));
            return self.stop(Stop::Failed { cause, may_restart: true });
        }
        self.confirm_job();
    }

    /// A sentence about a rank whose node is not ready, if there is one.
    fn unready_node(&self) -> Option<String> {
        let pod = self.facts.pods.iter().find(|pod| !pod.over && pod.node_unready_since.is_some())?;
        Some(format!("The node {} of rank {} is not ready.", pod.node.as_deref().unwrap_or_default(), pod.rank))
    }

    /// A Job that is missing from the index counts as deleted only after a live read.
    pub(super) fn confirm_job(&mut self) {
        if self.facts.observed && self.facts.job == JobView::Unknown {
            self.outcome.action = Some(Action::ReadJob);
        }
    }

    /// Dates the conditions that have changed, adds an event for a new state or reason, and returns the new view.
    fn note_changes_from(&mut self, before: &View) -> View {
        let after = View::of(&self.outcome.status, self.inputs.spec);
        for (index, transition) in self.outcome.status.transitions.iter_mut().enumerate() {
            if before.conditions[index].status != after.conditions[index].status {
                *transition = Some(self.now);
            }
        }
        if before.state != after.state || before.cause.reason != after.cause.reason {
            self.outcome.events.push((after.state, after.cause.clone()));
        }
        after
    }
}
