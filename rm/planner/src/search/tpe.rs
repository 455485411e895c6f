//! The tree-structured Parzen estimator (Bergstra and others, 2011), over all hyperparameters together.
//!
//! It splits the trials so far into the best few and the rest, and smooths each into a density. Of a number of
//! points drawn from the first density, it takes the one at which that most exceeds the second.

use std::f64::consts::TAU;

use berth_model::experiment::{Axis, Hparams, Space, TPE_RANDOM_TRIALS};
use rand::prelude::*;

pub const MOST_GOOD_TRIALS: usize = 25;
const GOOD_SHARE: f64 = 0.1;
const CANDIDATES: usize = 24;
/// The width of one trial's bump, as a part of its axis, before it shrinks with the number of trials.
const WIDTH: f64 = 0.12;
/// How often a trial's bump gives any choice in place of its own.
const STRAY_CHANCE: f64 = 0.3;

/// A place on each axis.
type Point = Vec<f64>;

pub struct Tpe<'a> {
    space: &'a Space,
    seed: u32,
    axes: Vec<Axis>,
    /// The best first.
    ranked: Vec<Point>,
    /// Those that have failed or not ended. They count as weak, so that trials made together differ.
    unranked: Vec<Point>,
}

impl<'a> Tpe<'a> {
    /// `trials` are those made so far, each with its score if it has ended.
    pub fn new(space: &'a Space, seed: u32, trials: &[(Hparams, Option<f64>)]) -> Self {
        let mut scored = Vec::new();
        let mut unranked = Vec::new();
        for (hparams, score) in trials {
            let Some(point) = space.positions_of(hparams) else { continue };
            match score.filter(|score| score.is_finite()) {
                Some(score) => scored.push((score, point)),
                None => unranked.push(point),
            }
        }
        scored.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ranked = scored.into_iter().map(|(_, point)| point).collect();
        Self { space, seed, axes: space.axes(), ranked, unranked }
    }

    /// The values for the trial of this number.
    pub fn choose(&mut self, number: u32) -> Hparams {
        if self.ranked.len() < TPE_RANDOM_TRIALS as usize {
            return self.space.sample(self.seed, number);
        }
        let good_count = ((self.ranked.len() as f64 * GOOD_SHARE).ceil() as usize).min(MOST_GOOD_TRIALS);
        let (best, rest) = self.ranked.split_at(good_count);
        let good = Density::new(&self.axes, best.iter().collect());
        let weak = Density::new(&self.axes, rest.iter().chain(&self.unranked).collect());
        let mut random = StdRng::seed_from_u64(u64::from(self.seed) << 32 | u64::from(number));
        let candidates = (0..CANDIDATES).map(|_| self.space.point_at(&good.draw(&mut random)));
        let judged = candidates.filter_map(|hparams| {
            // As rounded to the values that a trial can have.
            let point = self.space.positions_of(&hparams)?;
            let is_new = !self.ranked.contains(&point) && !self.unranked.contains(&point);
            Some((is_new, good.log_at(&point) - weak.log_at(&point), point, hparams))
        });
        let Some((.., point, hparams)) = judged.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))) else {
            return self.space.sample(self.seed, number);
        };
        self.unranked.push(point);
        hparams
    }
}

/// A bump around each trial, and one flat part that keeps every point possible. All weigh the same.
struct Density<'a> {
    axes: &'a [Axis],
    centres: Vec<&'a Point>,
    width: f64,
}

impl<'a> Density<'a> {
    fn new(axes: &'a [Axis], centres: Vec<&'a Point>) -> Self {
        let dimensions = axes.iter().filter(|axis| **axis != Axis::Choice(1)).count();
        // Scott's rule.
        let width = WIDTH * (centres.len() as f64).powf(-1.0 / (dimensions as f64 + 4.0));
        Self { axes, centres, width }
    }

    fn draw(&self, random: &mut StdRng) -> Point {
        let centre = self.centres.get(random.random_range(0..=self.centres.len()));
        let mut point = Vec::new();
        for (index, axis) in self.axes.iter().enumerate() {
            point.push(match (axis, centre) {
                (Axis::Choice(_), Some(centre)) if !random.random_bool(STRAY_CHANCE) => centre[index],
                (Axis::Choice(count), _) => random.random_range(0..*count) as f64,
                (Axis::Interval, Some(centre)) => reflect(centre[index] + self.width * normal(random)),
                (Axis::Interval, None) => random.random(),
            });
        }
        point
    }

    /// Up to a constant. Logarithms keep a product over many axes from vanishing.
    fn log_at(&self, point: &Point) -> f64 {
        let flat = self.axes.iter().map(|axis| match axis {
            Axis::Choice(count) => -(*count as f64).ln(),
            Axis::Interval => 0.0,
        });
        let mut parts: Vec<f64> = self.centres.iter().map(|centre| self.log_bump_at(centre, point)).collect();
        parts.push(flat.sum());
        let largest = parts.iter().copied().fold(f64::MIN, f64::max);
        largest + parts.iter().map(|part| (part - largest).exp()).sum::<f64>().ln()
    }

    fn log_bump_at(&self, centre: &Point, point: &Point) -> f64 {
        let log_height = -(self.width * TAU.sqrt()).ln();
        let on_axis = |((axis, centre), place): ((&Axis, &f64), &f64)| match axis {
            Axis::Choice(count) if centre == place => (1.0 - STRAY_CHANCE + STRAY_CHANCE / *count as f64).ln(),
            Axis::Choice(count) => (STRAY_CHANCE / *count as f64).ln(),
            Axis::Interval => log_height - ((place - centre) / self.width).powi(2) / 2.0,
        };
        self.axes.iter().zip(centre).zip(point).map(on_axis).sum()
    }
}

/// By the Box-Muller transform.
fn normal(random: &mut StdRng) -> f64 {
    let radius = (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt();
    radius * (TAU * random.random::<f64>()).cos()
}

/// Folds what lies beyond 0 or 1 back in.
fn reflect(position: f64) -> f64 {
    1.0 - (1.0 - position.rem_euclid(2.0)).abs()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{E, PI};

    use berth_model::document;

    use super::*;

    const TRIALS: u32 = 100;
    const SEEDS: u32 = 20;

    fn branin(x: &[f64]) -> f64 {
        let (a, b) = (15.0 * x[0] - 5.0, 15.0 * x[1]);
        let valley = b - 5.1 / (4.0 * PI * PI) * a * a + 5.0 / PI * a - 6.0;
        valley * valley + 10.0 * (1.0 - 1.0 / (8.0 * PI)) * a.cos() + 10.0 - 0.397_887
    }

    fn hartmann(x: &[f64]) -> f64 {
        const PEAKS: [(f64, [f64; 6], [f64; 6]); 4] = [
            (1.0, [10.0, 3.0, 17.0, 3.5, 1.7, 8.0], [1312.0, 1696.0, 5569.0, 124.0, 8283.0, 5886.0]),
            (1.2, [0.05, 10.0, 17.0, 0.1, 8.0, 14.0], [2329.0, 4135.0, 8307.0, 3736.0, 1004.0, 9991.0]),
            (3.0, [3.0, 3.5, 1.7, 10.0, 17.0, 8.0], [2348.0, 1451.0, 3522.0, 2883.0, 3047.0, 6650.0]),
            (3.2, [17.0, 8.0, 0.05, 10.0, 0.1, 14.0], [4047.0, 8828.0, 8732.0, 5743.0, 1091.0, 381.0]),
        ];
        let peak = |(height, widths, centre): &(f64, [f64; 6], [f64; 6])| {
            height * (-(0..6).map(|i| widths[i] * (x[i] - centre[i] / 1e4).powi(2)).sum::<f64>()).exp()
        };
        3.322_37 - PEAKS.iter().map(peak).sum::<f64>()
    }

    fn rosenbrock(x: &[f64]) -> f64 {
        let x: Vec<f64> = x.iter().map(|x| 15.0 * x - 5.0).collect();
        x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum()
    }

    fn ackley(x: &[f64]) -> f64 {
        let mean = |part: fn(f64) -> f64| x.iter().map(|x| part(45.0 * x - 15.0)).sum::<f64>() / x.len() as f64;
        20.0 + E - 20.0 * (-0.2 * mean(|x| x * x).sqrt()).exp() - mean(|x| (TAU * x).cos()).exp()
    }

    /// The median over the seeds of the best value. With more than one at once, the newest trials have not ended.
    fn median_best(space: &Space, value: impl Fn(&Hparams) -> f64, at_once: usize) -> f64 {
        let search = |seed| {
            let mut trials: Vec<(Hparams, Option<f64>)> = Vec::new();
            for number in 1..=TRIALS {
                if let Some(ended) = trials.len().checked_sub(at_once) {
                    trials[ended].1 = Some(value(&trials[ended].0));
                }
                trials.push((Tpe::new(space, seed, &trials).choose(number), None));
            }
            trials.iter().map(|(hparams, _)| value(hparams)).fold(f64::INFINITY, f64::min)
        };
        let mut bests: Vec<f64> = (0..SEEDS).map(search).collect();
        bests.sort_by(f64::total_cmp);
        (bests[9] + bests[10]) / 2.0
    }

    /// Returns what random search finds, and what TPE does with one trial at once and with four.
    fn compare(ranges: &str, value: impl Fn(&Hparams) -> f64) -> [f64; 3] {
        let space = Space::new(&document::parse(ranges).unwrap()).unwrap();
        [TRIALS as usize, 1, 4].map(|at_once| median_best(&space, &value, at_once))
    }

    #[test]
    fn tpe_beats_random_search_on_standard_functions() {
        type Function = fn(&[f64]) -> f64;
        let functions: [(&str, usize, Function); 4] =
            [("Branin", 2, branin), ("Hartmann", 6, hartmann), ("Rosenbrock", 4, rosenbrock), ("Ackley", 5, ackley)];
        for (name, dimensions, function) in functions {
            let ranges: String =
                (0..dimensions).map(|i| format!("x{i}: {{type: double, minval: 0, maxval: 1}}\n")).collect();
            let value =
                |hparams: &Hparams| function(&hparams.values().map(|x| x.as_f64().unwrap()).collect::<Vec<_>>());
            let [random, alone, four] = compare(&ranges, value);
            println!("{name}: random {random:.3}, tpe {alone:.3}, tpe with four at once {four:.3}");
            assert!(alone.max(four) < 0.7 * random, "{name}");
        }
    }

    #[test]
    fn tpe_learns_choices_whole_numbers_and_exponents_too() {
        let ranges = "{opt: {kind: {type: categorical, vals: [a, b, c, d]}, lr: {type: log, minval: -6, maxval: 0}},
            depth: {type: int, minval: 1, maxval: 12}, fixed: [1, 2]}";
        let [random, alone, four] = compare(ranges, |hparams| {
            assert_eq!(hparams["fixed"], serde_json::json!([1, 2]));
            let (rate, depth) = (hparams["opt"]["lr"].as_f64().unwrap(), hparams["depth"].as_i64().unwrap());
            assert!((1e-6..=1.0).contains(&rate) && (1..=12).contains(&depth));
            (rate.log10() + 3.5).powi(2) + (depth - 9).abs() as f64 / 4.0 + f64::from(hparams["opt"]["kind"] != "c")
        });
        assert!(alone.max(four) < 0.3 * random, "{random} {alone} {four}");
    }
}
