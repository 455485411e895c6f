//! What an experiment's row remembers between two looks.

use berth_model::Count;
use berth_model::api::{State, TrialCounts};
use berth_model::experiment::Searcher;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{FIRST_TRIALS, Ladder};
use crate::{Cause, Reason};

/// Trials that are to be made again. They are made as there is room, in the order of their numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Retry {
    /// How many are yet to be.
    pub left: u32,
    /// The number of the last that has been.
    pub last_number: u32,
    /// Whether those that were cancelled are among them, beside those that failed.
    pub takes_cancelled: bool,
}

/// It is stored as JSON, so changes must stay readable.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// Null before the first look.
    pub state: Option<State>,
    pub cause: Cause,
    pub counts: TrialCounts,
    pub finished_at: Option<Timestamp>,
    /// A resume is passed on once, so that a single trial can still be paused.
    pub(super) was_paused: bool,
    pub(super) first_failures: u32,
    /// What anyone may see of the first failure.
    pub(super) first_failure: Option<String>,
    /// What only its team may.
    pub(super) first_failure_quote: Option<String>,
    /// Trials that failed only by reaching their time limit, and have a value.
    pub(super) timed_out: u32,
    /// What `max_trials` was at first, if it has been changed. ASHA's rungs depend on it.
    pub(super) first_max_trials: Option<Count>,
    pub has_metric: bool,
    pub(super) has_finite_metric: bool,
    pub(super) given_up: Option<Cause>,
    pub retry: Retry,
}

impl Progress {
    /// No trial is made while this holds. Those that are under way may still show that the search can work.
    pub(super) fn is_failing(&self) -> bool {
        self.first_failures >= FIRST_TRIALS.min(self.counts.total) && self.fruitful() == 0
    }

    /// How many trials have ended with a result.
    pub(super) fn fruitful(&self) -> u32 {
        self.counts.succeeded + self.counts.stopped_early + self.timed_out
    }

    /// Why it is in its state, as its team may see it.
    pub fn cause_with_quote(&self) -> Cause {
        match &self.first_failure_quote {
            Some(quote) if self.cause.reason == Reason::TrialsFailed => self.cause.clone().quoting(quote),
            _ => self.cause.clone(),
        }
    }

    /// The highest number that a trial has.
    pub fn numbered(&self) -> u32 {
        self.counts.created + self.retry.left
    }

    /// Readies an experiment that has ended for running again all that fell short. Returns false if nothing did.
    ///
    /// A search leaves out trials that were cancelled one by one. An array cannot succeed without them.
    pub fn begin_retry(&mut self, is_array: bool, was_cancelled: bool) -> bool {
        let ended_cancelled = was_cancelled || self.state == Some(State::Cancelled);
        let has_cancelled_left = self.retry.left > 0 && self.retry.takes_cancelled;
        let takes_cancelled = is_array || ended_cancelled || has_cancelled_left || self.given_up.is_some();
        let counts = &mut self.counts;
        let mut again = std::mem::take(&mut counts.failed);
        if takes_cancelled {
            again += std::mem::take(&mut counts.cancelled);
        }
        counts.created -= again;
        self.retry = Retry { left: self.retry.left + again, last_number: 0, takes_cancelled };
        (self.first_failures, self.timed_out) = (0, 0);
        (self.first_failure, self.first_failure_quote, self.given_up) = (None, None, None);
        self.state = Some(State::Running);
        self.cause = Cause::new(Reason::Running, "What fell short is run again.");
        self.finished_at = None;
        counts.created < counts.total
    }

    pub fn ladder(&self, searcher: &Searcher) -> Option<Ladder> {
        Ladder::new(&Searcher { max_trials: self.first_max_trials.or(searcher.max_trials), ..searcher.clone() })
    }

    /// Readies it for another `max_trials` than `searcher` has. A search that has succeeded is under way again.
    pub fn resize(&mut self, searcher: &Searcher, max_trials: u32) {
        self.first_max_trials = self.first_max_trials.or(searcher.max_trials);
        if self.state == Some(State::Succeeded) && max_trials > self.numbered() {
            self.state = Some(State::Running);
            self.cause = Cause::new(Reason::Running, "The search goes on with more trials.");
            self.finished_at = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_retry_takes_cancelled_trials_unless_the_search_did_without_them() {
        for (state, is_array, left, expected) in [
            (State::Succeeded, false, 0, 1),
            (State::Failed, false, 0, 1),
            (State::Failed, true, 0, 3),
            (State::Cancelled, false, 0, 3),
            (State::Cancelled, false, 4, 7),
        ] {
            let counts = TrialCounts { total: 9, created: 9 - left, failed: 1, cancelled: 2, ..TrialCounts::default() };
            let retry = Retry { left, last_number: 5, takes_cancelled: false };
            let mut progress = Progress { state: Some(state), counts, retry, ..Progress::default() };
            assert!(progress.begin_retry(is_array, false));
            assert_eq!((progress.retry.left, progress.retry.last_number, progress.numbered()), (expected, 0, 9));
        }
    }
}
