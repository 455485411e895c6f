//! Asynchronous successive halving: at each rung, only the best part of the trials so far goes on.

use berth_model::experiment::{Mode, Rounding, Searcher};

/// Keeps the trials of each bracket evenly spread over the search.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// The rungs of a search. A bracket is a share of the trials, and skips as many rungs as its number.
#[derive(Debug, Clone)]
pub struct Ladder {
    /// When trials are compared. At the end, `max_time`, they no longer are.
    times: Vec<f64>,
    max_time: f64,
    divisor: f64,
    rounding: Rounding,
    /// For each bracket, its share and those before it.
    shares: Vec<f64>,
}

/// The scores recorded so far, by bracket and rung. Lower is better.
pub type Rungs = std::collections::HashMap<(usize, usize), Vec<f64>>;

impl Ladder {
    pub fn new(searcher: &Searcher) -> Option<Self> {
        let (max_time, divisor) = (f64::from(searcher.max_time?.0), searcher.divisor?);
        let fitting = |whole: f64| (whole.log(divisor) + 1e-9) as usize + 1;
        let mut rungs = (searcher.max_rungs?.0 as usize).min(fitting(max_time));
        let rounding = searcher.rounding.unwrap_or(Rounding::Berth);
        if searcher.mode.is_some() {
            let least = if rounding == Rounding::Determined { 1 } else { 2 };
            rungs = rungs.min(fitting(searcher.max_trials?.0.into()).max(least));
        }
        let fewest = match searcher.mode {
            None | Some(Mode::Aggressive) => rungs,
            Some(Mode::Standard) if rounding == Rounding::Determined => rungs.div_ceil(2),
            Some(Mode::Standard) => rungs / 2 + 1,
            Some(Mode::Conservative) => 1,
        };
        // Each bracket gets about the same number of steps.
        let weights: Vec<f64> =
            (fewest..=rungs).rev().map(|count| divisor.powi(count as i32 - 1) / count as f64).collect();
        let shares = (1..=weights.len())
            .map(|count| weights[..count].iter().sum::<f64>() / weights.iter().sum::<f64>())
            .collect();
        let times = (1..rungs).rev().map(|power| (max_time / divisor.powi(power as i32)).floor().max(1.0)).collect();
        Some(Self { times, max_time, divisor, rounding, shares })
    }

    pub fn bracket(&self, number: u32) -> usize {
        let place = (f64::from(number.saturating_sub(1)) * GOLDEN_RATIO).fract();
        self.shares.iter().position(|share| place < *share).unwrap_or(0)
    }

    /// Whether a trial that has passed `passed` rungs is at another by `time`.
    pub fn reaches_rung(&self, number: u32, passed: usize, time: f64) -> bool {
        self.times.get(self.bracket(number) + passed).is_some_and(|rung| time >= *rung)
    }

    /// How far a trial counts as having got, by its latest `time` and its `scores` at the rungs.
    ///
    /// One that was stopped trains on until it hears of that, which gains it nothing.
    pub fn reach(&self, number: u32, scores: &[f64], time: f64, was_stopped: bool) -> f64 {
        let last_rung = scores.len().checked_sub(1).and_then(|rung| self.times.get(self.bracket(number) + rung));
        match last_rung {
            Some(rung) if was_stopped => *rung,
            _ => time.min(self.max_time),
        }
    }

    pub fn max_time(&self) -> f64 {
        self.max_time
    }

    /// How many of the trials that have reached a rung may go on.
    fn places_among(&self, trials: usize) -> usize {
        let share = trials as f64 / self.divisor;
        match self.rounding {
            Rounding::Berth => share.ceil() as usize,
            Rounding::Determined => (share.floor() as usize).max(1),
        }
    }

    /// Enters the scores that a trial has had at its rungs.
    pub fn recall(&self, rungs: &mut Rungs, number: u32, scores: &[f64]) {
        scores
            .iter()
            .enumerate()
            .for_each(|(rung, score)| rungs.entry((self.bracket(number), rung)).or_default().push(*score));
    }

    /// Takes one report, adds to the trial's `scores` if it is at a rung, and says whether it goes on.
    pub fn goes_on(&self, rungs: &mut Rungs, number: u32, scores: &mut Vec<f64>, time: f64, score: f64) -> bool {
        // At `max_time` a trial is left to end by itself, since it may still be saving its model.
        // One score beyond its rungs notes that it has got there.
        let (has_arrived, count) = (time >= self.max_time, self.times.len() - self.bracket(number));
        if scores.len() > count {
            return time <= self.max_time;
        }
        while self.reaches_rung(number, scores.len(), time) {
            let others = rungs.entry((self.bracket(number), scores.len())).or_default();
            let better = others.iter().filter(|other| **other < score).count();
            others.push(score);
            scores.push(score);
            if !has_arrived && (!score.is_finite() || better >= self.places_among(others.len())) {
                return false;
            }
        }
        scores.extend(has_arrived.then_some(score));
        true
    }
}
