//! What differs when an outside queue admits. If it owns the Job's `suspend`, Berth steers the offer instead.

use jiff::{SignedDuration, Timestamp};

use super::causes::retrying;
use super::decision::{Action, Wish};
use super::facts::{JobFacts, Refusal};
use super::offer::{EvictionKind, OfferFacts, OutsideQueue};
use super::phase::{Phase, Preparation, Stop};
use super::status::Cleanup;
use super::step::Step;
use crate::{Cause, Reason};

const RECORD_PATIENCE: SignedDuration = SignedDuration::from_secs(10);

impl<'a> Step<'a> {
    /// The queue to which the latest allocation was offered.
    pub(super) fn outside_queue(&self) -> Option<OutsideQueue> {
        let allocation = self.outcome.status.allocation.as_ref()?;
        allocation.offer.as_ref().map(|offer| offer.to)
    }

    pub(super) fn suspending_queue(&self) -> Option<OutsideQueue> {
        self.outside_queue().filter(|queue| queue.owns_suspend())
    }

    /// Whether a queue that leaves `suspend` to Berth still has a record, which a suspend takes away.
    fn has_record_to_remove(&self) -> bool {
        self.outside_queue().is_some_and(|queue| !queue.owns_suspend()) && self.facts.offer.is_some()
    }

    /// The record of a queue that owns `suspend`, while the queue still acts on it.
    fn open_offer(&self) -> Option<&'a OfferFacts> {
        self.suspending_queue()?;
        self.facts.offer.as_ref().filter(|offer| offer.finished.is_none())
    }

    /// The call that keeps the Job from running pods, if one is needed.
    pub(super) fn halting_action(&self, job: &JobFacts) -> Option<Action> {
        let is_left_to_queue = match self.open_offer() {
            Some(offer) => offer.is_halted(),
            None => self.suspending_queue().is_some() && self.facts.offers_unknown,
        };
        if is_left_to_queue { None } else { self.forceful_halting_action(job) }
    }

    /// As [`Self::halting_action`], but it does not wait for an outside queue to suspend the Job.
    pub(super) fn forceful_halting_action(&self, job: &JobFacts) -> Option<Action> {
        if job.is_in_transition() && !job.suspend {
            return None;
        }
        if self.open_offer().is_some_and(|offer| !offer.is_halted()) {
            return Some(Action::WithdrawOffer);
        }
        (!job.suspend || self.has_record_to_remove()).then_some(Action::Suspend)
    }

    pub(super) fn is_halted(&self, job: &JobFacts) -> bool {
        job.suspend
            && job.suspension_seen
            && self.open_offer().is_none_or(OfferFacts::is_halted)
            && !self.has_record_to_remove()
    }

    /// The stop that the queue has begun, if any. A deactivation that is not Berth's pauses the task.
    pub(super) fn stop_by_queue(&mut self) -> Option<Stop> {
        let queue = self.suspending_queue()?;
        if let Some(offer) = self.open_offer() {
            if !offer.active && !offer.withdrawn {
                if self.wish == Wish::Run {
                    self.wish = Wish::Pause;
                    self.outcome.pauses = true;
                }
                return Some(Stop::Paused(deactivation(queue, offer)));
            }
            if let Some(eviction) = &offer.eviction {
                return Some(Stop::Evicted(eviction.cause.clone()));
            }
        }
        let is_suspended = self.facts.job.present().is_some_and(|job| job.suspend);
        is_suspended
            .then(|| Stop::Evicted(Cause::new(Reason::Evicted, format!("{queue} has suspended the task's Job."))))
    }

    /// The queue's reason may arrive after the first sign of its work.
    pub(super) fn refine_with_queue(&mut self, stop: Stop) -> Stop {
        let has_eviction = self.open_offer().is_some_and(|offer| offer.eviction.is_some());
        match stop {
            Stop::Trouble { deleted_first: true } => self.stop_by_queue().unwrap_or(stop),
            Stop::Evicted(_) if has_eviction => self.stop_by_queue().unwrap_or(stop),
            Stop::Paused(cause) => Stop::Paused(self.refine_pause(cause)),
            stop => stop,
        }
    }

    pub(super) fn refine_pause(&self, cause: Cause) -> Cause {
        match (self.outside_queue(), self.open_offer()) {
            (Some(queue), Some(offer)) if cause.reason == Reason::Deactivated && !offer.active => {
                deactivation(queue, offer)
            }
            _ => cause,
        }
    }

    /// Whether the task must go on waiting for its queue, or has left this phase because of it.
    pub(super) fn awaits_queue(&mut self, since: Option<Timestamp>, blocked: Option<Cause>) -> bool {
        let Some(queue) = self.outside_queue() else { return false };
        let facts = self.facts;
        let offer = facts.offer.as_ref();
        let is_job_unfit = match facts.job.present() {
            Some(job) => job.is_spent(),
            None => facts.refusal.is_some(),
        };
        if is_job_unfit {
            return false;
        }
        let is_resumed = facts.job.present().is_some_and(|job| !job.suspend);
        let is_admitted = match queue.owns_suspend() {
            true => !facts.offers_unknown && offer.is_none_or(OfferFacts::is_admitted),
            false => offer.is_some_and(OfferFacts::is_admitted),
        };
        if is_resumed && is_admitted {
            if let Some(allocation) = &mut self.outcome.status.allocation {
                allocation.admission = offer.and_then(|offer| offer.admission.clone());
            }
            return false;
        }
        if !self.leaves_queue() {
            let since = match facts.job.present() {
                Some(job) if job.suspend && !queue.owns_suspend() => {
                    self.resume(job);
                    None
                }
                Some(_) if offer.is_none() && !queue.owns_suspend() => Some(self.await_record(since)),
                _ => {
                    self.outcome.action = self.offering_action();
                    since.filter(|_| is_resumed && queue.owns_suspend())
                }
            };
            self.enter(Phase::Offered(Preparation { since, blocked, progress: self.wait_in(queue) }));
        }
        true
    }

    /// Offers the Job again if the queue's record of it stays missing. Returns since when it has waited for that.
    fn await_record(&mut self, since: Option<Timestamp>) -> Timestamp {
        let since = since.unwrap_or(self.now);
        if !self.has_lasted(since, RECORD_PATIENCE) {
            return since;
        }
        self.outcome.action = Some(Action::Resume);
        self.now
    }

    /// Moves on a task whose offer can no longer be admitted, and says whether it has.
    fn leaves_queue(&mut self) -> bool {
        let offer = self.facts.offer.as_ref();
        let made = self.outcome.status.allocation.as_ref().and_then(|allocation| allocation.offer.as_ref());
        let is_given_up = |offer: &OfferFacts| {
            offer.withdrawn && offer.eviction.as_ref().is_some_and(|eviction| eviction.kind == EvictionKind::GivenUp)
        };
        if made != self.inputs.offer {
            self.give_up_job(&Reason::QueueChanged);
        } else if offer.is_some_and(is_given_up) {
            self.give_up_job(&Reason::Deactivated);
        } else if let Some(cause) = offer.and_then(|offer| offer.finished.clone()) {
            self.close(&cause.reason, Cleanup::Delete);
            self.requeue_interrupted(cause);
        } else if let Some(stop @ Stop::Paused(_)) = self.stop_by_queue() {
            self.stop(stop);
        } else {
            return false;
        }
        true
    }

    fn offering_action(&self) -> Option<Action> {
        let Some(job) = self.facts.job.present() else { return Some(Action::CreateJob) };
        let is_withdrawn = self.facts.offer.as_ref().is_some_and(|offer| offer.withdrawn);
        (is_withdrawn && !job.is_in_transition()).then_some(Action::RenewOffer)
    }

    /// Why the task is still in the queue.
    fn wait_in(&self, queue: OutsideQueue) -> Cause {
        if let Some(error) = &self.facts.call_error {
            return retrying(error);
        }
        match (&self.facts.offer, &self.facts.refusal) {
            (Some(OfferFacts { active: true, waiting: Some(waiting), .. }), _) => waiting.clone(),
            (None, Some(Refusal::Pods(words))) => Cause::new(queue.reason(), format!("{queue} says: {words}")),
            _ => queue.has_yet_to_answer(),
        }
    }
}

fn deactivation(queue: OutsideQueue, offer: &OfferFacts) -> Cause {
    match &offer.eviction {
        Some(eviction) if eviction.kind != EvictionKind::Requeued => eviction.cause.clone(),
        _ => Cause::new(Reason::Deactivated, format!("The task's {} was deactivated outside Berth.", queue.record())),
    }
}
