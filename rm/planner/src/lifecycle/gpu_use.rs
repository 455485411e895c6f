//! Warns a task whose GPUs are idle, and pauses it if its pool says so.

use berth_model::api::State;
use berth_model::{Idle, IdleAction, Percent};
use jiff::Timestamp;

use super::decision::Wish;
use super::phase::Stop;
use super::step::Step;
use crate::{Cause, Reason};

impl Step<'_> {
    /// For a task that has run since `since`. Only a finding moves anything, never the clock alone.
    pub(super) fn judge_gpu_use(&mut self, since: Timestamp) -> Option<Stop> {
        let Some(rule) = self.inputs.idle.filter(|_| !self.outcome.status.is_kept()) else {
            self.outcome.status.idleness = None;
            return None;
        };
        let idle_for = self.facts.logs.idle_for?.min(self.now.duration_since(since));
        if idle_for < rule.warns_after().duration() {
            self.outcome.status.idleness = None;
            return None;
        }
        if self.outcome.status.idleness.is_none() {
            let warning = warning(rule);
            self.outcome.events.push((State::Running, warning.clone()));
            self.outcome.status.idleness = Some(warning);
            return None;
        }
        if rule.then == IdleAction::Warn || idle_for < rule.lasting.duration() {
            return None;
        }
        self.wish = Wish::Pause;
        self.outcome.pauses = true;
        let Idle { below: Percent(below), lasting, .. } = rule;
        let message =
            format!("Paused, since all of its GPUs were below {below}% for {lasting}. `berth resume` lets it go on.");
        Some(Stop::Paused(Cause::new(Reason::Idle, message)))
    }
}

fn warning(rule: Idle) -> Cause {
    let message = format!("All of its GPUs have been below {}% for {}.", rule.below.0, rule.warns_after());
    Cause::new(Reason::Idle, message).followed_by(&match rule.then {
        IdleAction::Warn => "If it does not need them, pause it or ask for none.".to_owned(),
        IdleAction::Pause => format!("It will be paused once that has lasted {}.", rule.lasting),
    })
}
