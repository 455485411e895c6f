//! A pipeline's state, which follows from those of its steps.

use berth_model::api::{State, StepProgress};
use berth_model::plural;

use crate::gate::is_needless;
use crate::{Cause, Reason};

fn cause_of(step: &StepProgress) -> Cause {
    Cause::new(Reason::from_word(&step.reason), &step.message)
}

/// Whether it has ended without doing its part.
pub fn has_fallen_short(step: &StepProgress) -> bool {
    step.state.is_final() && step.state != State::Succeeded && !is_needless(&cause_of(step))
}

pub fn state_of(steps: &[StepProgress]) -> (State, Cause) {
    let open: Vec<&StepProgress> = steps.iter().filter(|step| !step.state.is_final()).collect();
    let tally = format!("{} of {} ended.", steps.len() - open.len(), plural(steps.len(), "step"));
    if open.is_empty() {
        return ending(steps, &tally);
    }
    let any = |states: &[State]| open.iter().any(|step| states.contains(&step.state));
    let can_go_on = open.iter().any(|step| step.state == State::Queued && step.reason != Reason::Dependency.as_str());
    let (state, reason) = if any(&[State::Starting, State::Running, State::Stopping]) {
        (State::Running, Reason::Running)
    } else if any(&[State::Pausing]) {
        (State::Pausing, Reason::PodsTerminating)
    } else if any(&[State::Paused]) && !can_go_on {
        (State::Paused, Reason::Suspended)
    } else if open.len() < steps.len() {
        (State::Running, Reason::Running)
    } else {
        (State::Queued, Reason::Waiting)
    };
    (state, Cause::new(reason, tally))
}

/// A failure counts before a cancel, and a step's own cause before one that was passed down to it.
fn ending(steps: &[StepProgress], tally: &str) -> (State, Cause) {
    let weight = |step: &&StepProgress| (step.state != State::Failed, step.reason == Reason::DependencyFailed.as_str());
    match steps.iter().filter(|step| has_fallen_short(step)).min_by_key(weight) {
        None => (State::Succeeded, Cause::new(Reason::Completed, tally)),
        Some(step) => {
            let message =
                format!("The step {}, {} {}, is {}. {}", step.name, step.kind, step.id, step.state, step.message);
            (step.state, Cause::new(Reason::from_word(&step.reason), message))
        }
    }
}

#[cfg(test)]
mod tests {
    use berth_model::api::WorkKind;

    use super::*;

    #[test]
    fn a_pipeline_is_as_its_steps_are() {
        let done = (State::Succeeded, "Completed", "");
        let failed = (State::Failed, "NonZeroExit", "");
        let blocked = (State::Queued, "Dependency", "");
        let paused = (State::Paused, "Suspended", "");
        let dropped = (State::Cancelled, "DependencyFailed", "It cannot run, because");
        let needless = (State::Cancelled, "DependencyFailed", "It is not needed, because it did not fail.");
        for (steps, state, reason) in [
            (vec![(State::Queued, "Resources", ""), blocked], State::Queued, "Waiting"),
            (vec![done, blocked], State::Running, "Running"),
            (vec![failed, (State::Running, "Running", "")], State::Running, "Running"),
            (vec![done, paused, blocked], State::Paused, "Suspended"),
            (vec![done, needless], State::Succeeded, "Completed"),
            (vec![dropped, failed, done], State::Failed, "NonZeroExit"),
            (vec![dropped, (State::Cancelled, "Cancelled", "")], State::Cancelled, "Cancelled"),
            (vec![done, dropped], State::Cancelled, "DependencyFailed"),
        ] {
            let step = |&(state, reason, message): &(State, &str, &str)| StepProgress {
                earlier_ids: Vec::new(),
                name: String::new(),
                id: 0,
                kind: WorkKind::Task,
                after: Vec::new(),
                state,
                reason: reason.to_owned(),
                message: message.to_owned(),
                counts: None,
                finished_at: None,
            };
            let (seen, cause) = state_of(&steps.iter().map(step).collect::<Vec<_>>());
            assert_eq!((seen, cause.reason.as_str()), (state, reason), "{steps:?}");
        }
    }
}
