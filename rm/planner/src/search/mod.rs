//! An experiment's decisions. All that they need is in its row and its trials' rows.

mod asha;
mod progress;
#[cfg(test)]
mod tests;
mod tpe;

use std::ops::Range;

use berth_model::api::State;
use berth_model::experiment::{Hparams, Searcher, SearcherKind, Space};
use berth_model::{TaskId, plural};
use jiff::Timestamp;

pub use self::asha::{Ladder, Rungs};
pub use self::progress::{Progress, Retry};
pub use self::tpe::{MOST_GOOD_TRIALS, Tpe};
use crate::gate::Gate;
use crate::lifecycle::Wish;
use crate::{Cause, Reason};

/// A search is given up when this many of its first trials have come to nothing, and no other has shown more.
const FIRST_TRIALS: u32 = 5;
const NAMES_LISTED: usize = 20;
const FAILURE_CHARS: usize = 200;

/// Trials count from 1. For `tpe`, this gives only the random trials that come first.
pub fn hparams_of(searcher: &Searcher, space: &Space, number: u32) -> Hparams {
    match searcher.name {
        SearcherKind::Grid => space.grid_point(number - 1),
        _ => space.sample(searcher.seed.unwrap_or_default().0, number),
    }
}

/// Lower is better, and NaN and both infinities are worst.
pub fn score(searcher: &Searcher, value: f64) -> f64 {
    match searcher.smaller_is_better {
        _ if !value.is_finite() => f64::INFINITY,
        Some(berth_model::Flag(false)) => -value,
        _ => value,
    }
}

/// A trial whose end has not been counted yet.
#[derive(Debug, Clone)]
pub struct Trial {
    pub task: TaskId,
    pub number: u32,
    pub state: State,
    pub cause: Cause,
    pub wish: Wish,
    /// Its scores at the rungs that it has reached.
    pub scores: Vec<f64>,
    /// The time and the value of each new report of the searcher's metric, in order.
    pub reports: Vec<(Option<f64>, f64)>,
    /// The value by which it is ranked: its latest or its best.
    pub value: Option<f64>,
    /// The time of its latest report.
    pub time: Option<f64>,
}

/// Where a trial stands among the others.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Merit {
    /// Under ASHA, how far it got. That counts first, since values from different times do not compare.
    pub reach: f64,
    /// Infinite for a trial that cannot win.
    pub score: f64,
}

impl Trial {
    /// For one that has failed, a text that others which failed in the same way have too.
    pub fn failure(&self, exit_code: Option<i32>) -> Option<String> {
        let reason = &self.cause.reason;
        let how = match (self.state, exit_code) {
            (State::Cancelled, _) => return Some(State::Cancelled.to_string()),
            (State::Failed, Some(code)) => format!("{reason}, exit code {code}"),
            (State::Failed, None) => reason.to_string(),
            _ => return None,
        };
        let Some(last_line) = self.cause.quote.as_ref().and_then(|quote| quote.lines().last()) else {
            return Some(how);
        };
        // Numbers tell of the index, the time or an address, which differ for each.
        let mut masked: Vec<char> =
            last_line.trim().chars().map(|c| if c.is_ascii_digit() { '#' } else { c }).collect();
        masked.dedup_by(|a, b| *a == '#' && *b == '#');
        Some(format!("{how}: {}", String::from_iter(masked.iter().take(FAILURE_CHARS))))
    }

    fn has_timed_out_with_value(&self) -> bool {
        self.state == State::Failed && self.cause.reason == Reason::TimeLimit && self.value.is_some_and(f64::is_finite)
    }

    pub fn merit(&self, searcher: &Searcher, ladder: Option<&Ladder>) -> Merit {
        let can_win = self.state != State::Failed || self.has_timed_out_with_value();
        let score = self.value.filter(|_| can_win).map_or(f64::INFINITY, |value| score(searcher, value));
        let reach = match ladder {
            // It may have stopped short by a rule of its own, and has then saved its model.
            Some(ladder) if self.cause.reason == Reason::Completed => ladder.max_time(),
            Some(ladder) => {
                ladder.reach(self.number, &self.scores, self.time.unwrap_or(0.0), self.wish == Wish::StopEarly)
            }
            None => 0.0,
        };
        Merit { reach, score }
    }
}

pub struct Search<'a> {
    pub searcher: &'a Searcher,
    /// It never gives up, and succeeds only if every element does.
    pub is_array: bool,
    pub gate: Option<&'a Gate>,
    pub wish: Wish,
    /// The names that trials have reported, while the searcher's metric is not among them.
    pub other_metrics: &'a [String],
    pub now: Timestamp,
}

/// The trials to make.
#[derive(Debug, PartialEq)]
pub struct Making {
    /// How many of those that [`Progress::retry`] stands for.
    pub again: u32,
    /// The numbers of new ones.
    pub new: Range<u32>,
}

impl Search<'_> {
    /// Updates `progress` and each trial's wish and scores, and returns the trials to make.
    /// Trials that have ended are counted now, and must not be passed again.
    pub fn step(&self, progress: &mut Progress, trials: &mut [Trial], rungs: &mut Rungs) -> Making {
        let ladder = progress.ladder(self.searcher);
        for trial in trials.iter_mut() {
            for (time, value) in std::mem::take(&mut trial.reports) {
                progress.has_metric |= ladder.is_none() || time.is_some();
                progress.has_finite_metric |= value.is_finite();
                if let (Some(ladder), Some(time), Wish::Run | Wish::Pause) = (&ladder, time, trial.wish)
                    && !ladder.goes_on(rungs, trial.number, &mut trial.scores, time, score(self.searcher, value))
                {
                    trial.wish = Wish::StopEarly;
                }
            }
        }
        count(progress, trials);
        progress.counts.total = self.searcher.max_trials.unwrap_or_default().0;
        progress.given_up = progress.given_up.take().or_else(|| self.reason_to_give_up(progress));

        let wish = if progress.given_up.is_some() { Wish::Cancel } else { self.wish };
        let is_news = std::mem::replace(&mut progress.was_paused, wish == Wish::Pause) || wish != Wish::Run;
        trials.iter_mut().filter(|trial| is_news && !trial.wish.is_final()).for_each(|trial| trial.wish = wish);
        let may_make = wish == Wish::Run && self.gate.is_none() && (self.is_array || !progress.is_failing());
        let first_new = progress.numbered() + 1;
        let counts = &mut progress.counts;
        let room = self
            .searcher
            .max_concurrent_trials
            .unwrap_or_default()
            .0
            .saturating_sub(counts.queued + counts.running + counts.paused);
        let made = if may_make { room.min(counts.total.saturating_sub(counts.created)) } else { 0 };
        (counts.created, counts.queued) = (counts.created + made, counts.queued + made);
        let again = made.min(progress.retry.left);
        progress.retry.left -= again;

        let (state, cause) = self.judge(progress, wish);
        (progress.state, progress.cause, progress.finished_at) =
            (Some(state), cause, state.is_final().then_some(self.now));
        Making { again, new: first_new..first_new + made - again }
    }

    fn reason_to_give_up(&self, progress: &Progress) -> Option<Cause> {
        let Progress { counts, first_failure, has_metric, .. } = progress;
        let (first, live) = (FIRST_TRIALS.min(counts.total), counts.queued + counts.running + counts.paused);
        if progress.is_failing() && live == 0 && !self.is_array {
            let which = if first == 1 { "Its trial".to_owned() } else { format!("Its first {first} trials all") };
            return Some(Cause::new(
                Reason::TrialsFailed,
                format!("{which} failed. {}", first_failure.as_deref().unwrap_or_default()),
            ));
        }
        let is_blind = self.searcher.stops_trials() && !has_metric && counts.succeeded >= first;
        is_blind.then(|| Cause::new(Reason::MetricMissing, self.missing_metric()))
    }

    fn missing_metric(&self) -> String {
        let (metric, time) =
            (self.searcher.metric.as_deref().unwrap_or_default(), self.searcher.time_metric.as_deref());
        let with_time = time
            .filter(|_| self.searcher.stops_trials())
            .map(|time| format!(" together with `{time}`"))
            .unwrap_or_default();
        let others = match self.other_metrics {
            [] => "none has reported any metric. Print lines such as: berth-metrics {\"step\": 1, \"loss\": 0.5}"
                .to_owned(),
            names => format!("they have reported: {}.", names[..names.len().min(NAMES_LISTED)].join(", ")),
        };
        format!("No trial has reported `{metric}`{with_time}; {others}")
    }

    fn judge(&self, progress: &Progress, wish: Wish) -> (State, Cause) {
        let counts = &progress.counts;
        let live = counts.queued + counts.running + counts.paused;
        let fruitful = progress.fruitful();
        let is_complete = live == 0 && counts.created == counts.total;
        let noun = if self.is_array { "element" } else { "trial" };
        let mut tally =
            format!("{} of {} ended, {} failed.", counts.created - live, plural(counts.total, noun), counts.failed);
        if progress.timed_out > 0 {
            tally += &format!(" Of those, {} reached the time limit with a value, and can win.", progress.timed_out);
        }
        let lacks_metric = self.searcher.metric.is_some()
            && !progress.has_metric
            && (counts.succeeded > 0 || !self.other_metrics.is_empty());
        let plain = |reason: Reason| match lacks_metric {
            true => Cause::new(Reason::MetricMissing, format!("{tally} {}", self.missing_metric())),
            false if progress.has_metric && !progress.has_finite_metric => Cause::new(
                Reason::MetricNotFinite,
                format!("{tally} Every value of the metric has been NaN or infinite."),
            ),
            false => Cause::new(reason, &tally),
        };
        match self.gate {
            Some(Gate::Failed(cause)) => return (State::Cancelled, cause.clone()),
            Some(Gate::Closed(cause)) if wish == Wish::Run => return (State::Queued, cause.clone()),
            _ => {}
        }
        let has_shortfall = self.is_array && counts.succeeded < counts.total;
        match (&progress.given_up, wish) {
            (Some(cause), _) => (if live == 0 { State::Failed } else { State::Stopping }, cause.clone()),
            _ if is_complete && fruitful > 0 && !has_shortfall && (wish != Wish::Cancel || counts.cancelled == 0) => {
                (State::Succeeded, plain(Reason::Completed))
            }
            (_, Wish::Cancel) => {
                (if live == 0 { State::Cancelled } else { State::Stopping }, Cause::new(Reason::Cancelled, &tally))
            }
            _ if is_complete && self.is_array && counts.failed == 0 => {
                (State::Cancelled, Cause::new(Reason::Cancelled, format!("{tally} {} cancelled.", counts.cancelled)))
            }
            _ if is_complete && self.is_array => {
                let first = progress.first_failure.as_deref().unwrap_or_default();
                (State::Failed, Cause::new(Reason::TrialsFailed, format!("{tally} {first}")))
            }
            _ if is_complete && counts.failed == 0 => {
                (State::Cancelled, Cause::new(Reason::Cancelled, "Every trial was cancelled."))
            }
            _ if is_complete => (
                State::Failed,
                Cause::new(
                    Reason::TrialsFailed,
                    format!("No trial succeeded. {}", progress.first_failure.as_deref().unwrap_or_default()),
                ),
            ),
            (_, Wish::Pause) if live > counts.paused => (State::Pausing, Cause::new(Reason::PodsTerminating, &tally)),
            (_, Wish::Pause) => (State::Paused, Cause::new(Reason::Suspended, &tally)),
            _ if counts.queued == counts.created => (State::Queued, plain(Reason::Waiting)),
            _ => (State::Running, plain(Reason::Running)),
        }
    }
}

fn count(progress: &mut Progress, trials: &[Trial]) {
    let counts = &mut progress.counts;
    (counts.queued, counts.running, counts.paused) = (0, 0, 0);
    for trial in trials {
        *match trial.state {
            State::Queued => &mut counts.queued,
            State::Paused => &mut counts.paused,
            State::Starting | State::Running | State::Pausing | State::Stopping => &mut counts.running,
            State::Succeeded if trial.cause.reason == Reason::StoppedEarly => &mut counts.stopped_early,
            State::Succeeded => &mut counts.succeeded,
            State::Failed => &mut counts.failed,
            State::Cancelled => &mut counts.cancelled,
        } += 1;
        if trial.has_timed_out_with_value() {
            progress.timed_out += 1;
        } else if trial.state == State::Failed {
            progress.first_failures += u32::from(trial.number <= FIRST_TRIALS);
            if progress.first_failure.is_none() {
                progress.first_failure = Some(format!("Task {}: {}", trial.task, trial.cause.for_outsiders().message));
                progress.first_failure_quote.clone_from(&trial.cause.quote);
            }
        }
    }
}
