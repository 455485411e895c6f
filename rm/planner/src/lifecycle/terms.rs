//! A task's time limit and grace period, which its user may change while it runs.

use berth_model::Seconds;
use jiff::{SignedDuration, Timestamp};

use super::facts::Ending;
use super::phase::{Phase, Stop};
use super::render::View;
use super::status::Rank;
use super::step::Step;
use super::trouble::name_rank;
use crate::{Cause, Reason, later};

const KILLED_CODE: i32 = 137;
/// Kubernetes keeps whole seconds, and a signal takes a moment to arrive.
const CLOCK_MARGIN: SignedDuration = SignedDuration::from_secs(3);
const RESERVATION_CHECK_PAUSE: SignedDuration = SignedDuration::from_secs(5);

impl Step<'_> {
    /// Has the scheduler count on the task's present limit, unless that would delay a reservation.
    pub(super) fn renew_promise(&mut self) {
        let spec = self.inputs.spec;
        let status = &self.outcome.status;
        let since = match status.phase {
            Phase::Running { since, .. } => since,
            Phase::Offered(_) | Phase::Preparing(_) | Phase::Launching { .. } => self.now,
            _ => return,
        };
        let gone_by = status.time_left(spec).map(|left| later(since, left + spec.grace_period.duration()));
        let is_bound = status.shorter_promise(spec).is_some() && (self.inputs.delays_reservation)(gone_by);
        if is_bound {
            // The reservation may be gone by then, of which nothing would tell this task.
            self.has_come(later(self.now, RESERVATION_CHECK_PAUSE));
        }
        let Some(allocation) = &mut self.outcome.status.allocation else { return };
        // An earlier version did not note it.
        allocation.grace_period.get_or_insert(spec.grace_period);
        if !is_bound {
            allocation.promised_limit = spec.time_limit;
        }
    }

    /// The stop that is due because a limit has been reached in the run that began at `since`.
    pub(super) fn stop_at_limit(&mut self, since: Timestamp) -> Option<Stop> {
        let spec = self.inputs.spec;
        let left = self.outcome.status.promised_time_left(spec)?;
        if !self.has_lasted(since, left) {
            return None;
        }
        if let Some(earlier) = self.outcome.status.shorter_promise(spec) {
            let message = format!(
                "A waiting task had been promised its room at its earlier time limit of {earlier}. It goes on later."
            );
            return Some(Stop::Preempted(Cause::new(Reason::Preempted, message)));
        }
        let cause =
            Cause::new(Reason::TimeLimit, format!("The task has run for its time limit of {}.", spec.time_limit?));
        Some(Stop::Failed { cause, may_restart: false })
    }

    fn grace_of_job(&self) -> Seconds {
        let noted = self.outcome.status.allocation.as_ref().and_then(|allocation| allocation.grace_period);
        noted.unwrap_or(self.inputs.spec.grace_period)
    }

    /// Whether the live Job's pods have another grace period than the task has by now.
    pub(super) fn has_new_grace(&self) -> bool {
        self.outcome.status.live_allocation().is_some() && self.grace_of_job() != self.inputs.spec.grace_period
    }

    /// Whether a stop that began at `since` is to give the pods the new one. Only deleting them one by one can.
    pub(super) fn gives_new_grace(&self, since: Timestamp) -> bool {
        let grace = self.inputs.spec.grace_period;
        let gone_by = later(since, grace.duration());
        self.has_new_grace() && (grace < self.grace_of_job() || !(self.inputs.delays_reservation)(Some(gone_by)))
    }

    /// Tells of a rank that was killed at the end of its grace period, since it may have been saving.
    pub(super) fn note_overrun(&mut self, ranks: &[Rank]) {
        let shortest_grace = self.grace_of_job().min(self.inputs.spec.grace_period).duration();
        let time_to_kill = |rank: &Rank| {
            let exit = rank.exit.as_ref()?;
            let was_killed = exit.code == KILLED_CODE && exit.ending == Ending::Signalled && exit.cause.is_none();
            let time = rank.finished_at?.duration_since(exit.at);
            (was_killed && time + CLOCK_MARGIN >= shortest_grace).then_some(time)
        };
        let Some((index, rank)) = (0..).zip(ranks).find(|(_, rank)| time_to_kill(rank).is_some()) else { return };
        let spec = self.inputs.spec;
        let message = format!(
            "{} was killed at {:.0}, since it outlasted its grace period. A file that it was saving may be cut short. \
             Raise `grace_period` with `berth update`, and save under another name and then rename.",
            name_rank(spec, index, rank),
            rank.finished_at.unwrap_or(self.now),
        );
        let cause = Cause::new(Reason::GraceExceeded, message);
        let state = View::of(&self.outcome.status, spec).state;
        self.outcome.events.push((state, cause.clone()));
        self.outcome.status.overrun = Some(cause);
    }
}
