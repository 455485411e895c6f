//! Where a Slurm script's runs end otherwise than any other task's.

use super::phase::Phase;
use super::status::{Cleanup, Rank};
use super::step::Step;
use crate::{Cause, Reason};

pub fn asks_for_requeue(ranks: &[Rank]) -> bool {
    let cause = ranks.first().and_then(|leader| leader.exit.as_ref()?.cause.as_ref());
    cause.is_some_and(|cause| cause.reason == Reason::Requeued)
}

impl Step<'_> {
    /// For a script that has called `scontrol requeue`.
    pub(super) fn requeue_on_request(&mut self, cleanup: Cleanup) {
        let most = self.inputs.spec.slurm.as_ref().map_or(0, |job| job.most_requeues());
        let count = self.outcome.status.requeues.saturating_add(1);
        if count > most {
            let message = format!("The script asked to be requeued more than {most} times, its `slurm.max_requeues`.");
            return self.fail(Cause::new(Reason::Requeued, message), None, cleanup);
        }
        self.outcome.status.requeues = count;
        self.close(&Reason::Requeued, cleanup);
        let message = format!("The script asked to be requeued, which it has done {count} of at most {most} times.");
        self.requeue_interrupted(Cause::new(Reason::Requeued, message));
    }

    /// Follows the verdict on a run that the task may outlive.
    pub(super) fn apply_slurms_rules(&mut self, was_interrupted: bool, ranks: &[Rank]) {
        let Some(job) = &self.inputs.spec.slurm else { return };
        let has_run = ranks.first().is_some_and(|rank| rank.started_at.is_some());
        match self.outcome.status.phase.clone() {
            Phase::Finished { .. } => {}
            Phase::Queued { setback: Some(cause), .. } if was_interrupted && has_run && job.most_requeues() == 0 => {
                let message = format!("{} It is not run again, as it was submitted with --no-requeue.", cause.message);
                self.fail(Cause { message, ..cause }, None, Cleanup::Delete);
            }
            // A script starts from its top, so each run has the whole time limit.
            _ => self.outcome.status.ran_millis = 0,
        }
    }
}
