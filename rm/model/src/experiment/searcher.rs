//! An experiment's searcher, and its checks.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ranking::RankBy;
use super::space::{MAX_TRIALS, Space};
use crate::{Count, Flag, Invalid};

pub(super) const DEFAULT_CONCURRENCY: u32 = 16;
pub(super) const MAX_CONCURRENCY: u32 = 1000;
const MAX_RUNGS: u32 = 20;
/// `tpe` makes random trials until this many have ended.
pub const TPE_RANDOM_TRIALS: u32 = 10;
/// The fewer run at once, the more each new one can learn from.
const TPE_CONCURRENCY: u32 = 4;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SearcherKind {
    #[default]
    Single,
    Grid,
    Random,
    Tpe,
    AsyncHalving,
    AdaptiveAsha,
}

/// How readily `adaptive_asha` stops trials.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Aggressive,
    Standard,
    Conservative,
}

/// How ASHA rounds the number of trials that go on at a rung, and the number of its brackets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rounding {
    /// In favour of going on.
    Berth,
    Determined,
}

/// How an experiment chooses and ranks its trials.
///
/// **TPE** is a tree-structured Parzen estimator. Its trials are random until 10 have ended with a value. After that it
/// picks values that are likely among the best tenth of the trials, and unlikely among the rest. It learns from the
/// newest 500 trials and the best 25. It treats failed and unfinished trials as weak, so that trials which are made
/// together differ. It never stops a trial early.
///
/// **ASHA** compares trials at *rungs*. These are `max_time` divided by `divisor` once, twice and so on, but not
/// below 1. A trial is judged by its first report at or after a rung. Suppose *n* trials have reached that rung, itself
/// included. It goes on only if fewer than *n* / `divisor` of them are better, and its value is finite.
///
/// `adaptive_asha` splits the trials into *brackets*, and compares a trial only with others in its bracket. Each
/// bracket skips one more early rung than the one before, and all get about the same number of steps. It also drops the
/// earliest rungs if there are too few trials to fill them.
///
/// Trials are ranked by these rules, in order:
///
/// - Trials that failed or have no finite value come last, and cannot win. A trial that only reached its `time_limit`
///   still can.
/// - Under ASHA, trials that got further come first, since values from different times cannot be compared. A stopped
///   trial got as far as its last rung, and one that succeeded got as far as `max_time`.
/// - Then the value of `metric` decides.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Searcher {
    /// The kind of search.
    pub name: SearcherKind,
    /// The metric that ranks trials. ASHA, `tpe`, `rank_by` and `keep_checkpoints` need it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metric: Option<String>,
    /// Whether the lowest value wins. Default: true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub smaller_is_better: Option<Flag>,
    /// Whether a trial ranks by its last value in its last attempt, or by its best value. ASHA's rungs ignore this.
    /// Default: `last`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank_by: Option<RankBy>,
    /// From 1 to 100,000. It is required, except that `single` and `grid` work it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_trials: Option<Count>,
    /// The most unfinished trials at a time, up to 1,000. 0 also means 1,000. Under `tpe`, the fewer run at once, the
    /// more each can learn from. Default: 16, or 4 for `tpe`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_concurrent_trials: Option<Count>,
    /// The metric that measures progress. It must be in the same report as `metric`. Default: `step` for ASHA.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_metric: Option<String>,
    /// The last value of `time_metric` that a full trial reports. ASHA needs it. A trial that reaches it is left to end
    /// by itself, since it may be saving its model. It is stopped if it reports a later time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_time: Option<Count>,
    /// Under ASHA, one trial in this many goes on at each rung. From 1.1 to 1,000. Default: 4.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub divisor: Option<f64>,
    /// ASHA's rungs, from 1 to 20, counting the end as one. `num_rungs` means the same. Default: 5.
    #[serde(alias = "num_rungs", skip_serializing_if = "Option::is_none")]
    pub max_rungs: Option<Count>,
    /// How readily `adaptive_asha` stops trials. With `aggressive`, there is one bracket, which has every rung. With
    /// `standard`, the most patient bracket has just over half of the rungs, counting the end. With `conservative`, it
    /// has only the end, so its trials run in full. Default: `standard`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// With `determined`, ASHA copies Determined's arithmetic. It rounds the number of trials that go on at a rung
    /// down, but not below 1. `standard` then has one more bracket if the number of rungs is even. An `adaptive_asha`
    /// search with fewer than `divisor` trials then stops none at a rung. Default: `berth`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounding: Option<Rounding>,
    /// The same seed gives each trial the same values, except under `tpe`, whose values also depend on results.
    /// Default: a random one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<Count>,
    /// Once the search has ended, only so many of the best trials keep their checkpoint folders. The other folders go
    /// unless they are sealed, shared or awaited. Logs and metrics stay. If no trial has reported the metric, every
    /// folder stays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_checkpoints: Option<Count>,
}

impl Searcher {
    pub fn stops_trials(&self) -> bool {
        matches!(self.name, SearcherKind::AsyncHalving | SearcherKind::AdaptiveAsha)
    }

    /// Checks it and fills in the defaults. `seed` is used unless it has one.
    pub fn resolve(mut self, space: &Space, seed: u32) -> Result<Self, Invalid> {
        let check = |holds: bool, key: &str, message: &str| {
            Invalid::unless(holds, &format!("searcher.{key}"), || message.to_owned())
        };
        for (key, name) in [("metric", &self.metric), ("time_metric", &self.time_metric)] {
            check(name.as_deref().is_none_or(crate::metrics::is_name), key, "must be 1 to 200 characters on one line")?;
        }
        let trials = match self.name {
            SearcherKind::Single => 1,
            SearcherKind::Grid => space.grid_size()?,
            _ => {
                self.max_trials
                    .ok_or_else(|| Invalid::new("searcher.max_trials", "is missing; say how many trials to run"))?
                    .0
            }
        };
        check((1..=MAX_TRIALS).contains(&trials), "max_trials", &format!("is {trials}; use 1 to {MAX_TRIALS}"))?;
        check(
            self.max_trials.is_none_or(|given| given.0 == trials),
            "max_trials",
            &format!("must be {trials} for this searcher; leave it out"),
        )?;
        // As in Determined, 0 means as many as may be.
        let usual = if self.name == SearcherKind::Tpe { TPE_CONCURRENCY } else { DEFAULT_CONCURRENCY };
        let at_once = self.max_concurrent_trials.map_or(usual, |it| if it.0 == 0 { MAX_CONCURRENCY } else { it.0 });
        check(
            at_once <= MAX_CONCURRENCY,
            "max_concurrent_trials",
            &format!("is {at_once}; use at most {MAX_CONCURRENCY}"),
        )?;
        (self.max_trials, self.max_concurrent_trials) = (Some(Count(trials)), Some(Count(at_once)));
        self.smaller_is_better.get_or_insert(Flag(true));
        self.seed.get_or_insert(Count(seed));
        let needs_metric = self.name == SearcherKind::Tpe || self.rank_by.is_some() || self.keep_checkpoints.is_some();
        check(
            self.keep_checkpoints != Some(Count(0)),
            "keep_checkpoints",
            "must be 1 or more; leave it out to keep all",
        )?;
        check(
            !needs_metric || self.metric.is_some(),
            "metric",
            "is missing; name the metric by which to compare trials",
        )?;
        if !self.stops_trials() {
            let set = [
                ("max_time", self.max_time.is_some()),
                ("divisor", self.divisor.is_some()),
                ("max_rungs", self.max_rungs.is_some()),
                ("mode", self.mode.is_some()),
                ("rounding", self.rounding.is_some()),
            ];
            return set
                .into_iter()
                .try_for_each(|(key, is_set)| check(!is_set, key, "is only for the ASHA searchers; remove it"))
                .map(|()| self);
        }
        check(
            self.metric.is_some(),
            "metric",
            "is missing; ASHA needs the name of the metric by which to compare trials",
        )?;
        check(
            self.max_time.is_some_and(|time| time.0 > 0),
            "max_time",
            "must be above zero; give the last step that a trial reports",
        )?;
        check((1.1..=1000.0).contains(self.divisor.get_or_insert(4.0)), "divisor", "use 1.1 to 1000")?;
        check(
            (1..=MAX_RUNGS).contains(&self.max_rungs.get_or_insert(Count(5)).0),
            "max_rungs",
            &format!("use 1 to {MAX_RUNGS}"),
        )?;
        self.time_metric.get_or_insert_with(|| "step".to_owned());
        if self.name == SearcherKind::AdaptiveAsha {
            self.mode.get_or_insert(Mode::Standard);
        }
        check(
            self.name == SearcherKind::AdaptiveAsha || self.mode.is_none(),
            "mode",
            "is only for adaptive_asha; remove it",
        )
        .map(|()| self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::experiment::{Hparams, hparam_variables};
    use crate::{TaskFile, document};

    fn resolve(text: &str) -> Result<(Space, Searcher), Invalid> {
        let file: TaskFile = document::parse(text)?;
        let space = Space::new(&file.hyperparameters.unwrap_or_default())?;
        file.searcher.unwrap_or_default().resolve(&space, 7).map(|searcher| (space, searcher))
    }

    #[test]
    fn a_grid_has_every_point_once_and_keeps_the_nesting() {
        let text = "searcher: {name: grid}\nhyperparameters:
  a: 1e-4
  b: .0001
  opt: {type: Adam, lr: {type: log, minval: -3, maxval: -1, count: 3}, n: {type: int, minval: 1, maxval: 2, count: 9}}";
        let (space, searcher) = resolve(text).unwrap();
        let points: Vec<Value> =
            (0..searcher.max_trials.unwrap().0).map(|index| space.grid_point(index).into()).collect();
        let point = |lr: f64, n: i64| json!({"a": 0.0001, "b": 0.0001, "opt": {"type": "Adam", "lr": lr, "n": n}});
        assert_eq!(points, [0.001, 0.01, 0.1].map(|lr| [point(lr, 1), point(lr, 2)]).concat());
        let variables = hparam_variables(&space.grid_point(0));
        assert!(
            variables.contains(&("BERTH_HP_OPT_LR".into(), "0.001".into()))
                && variables.contains(&("BERTH_HP_OPT_TYPE".into(), "Adam".into()))
        );
    }

    #[test]
    fn samples_cover_their_ranges_and_repeat_with_the_seed() {
        let text = "hyperparameters: {n: {type: int, minval: -1, maxval: 1}, x: {type: log, minval: -4, maxval: 0}, c: {type: categorical, vals: [a, [1]]}}";
        let (space, _) = resolve(text).unwrap();
        let samples: Vec<Hparams> = (0..600).map(|index| space.sample(1, index)).collect();
        let count = |holds: fn(&Hparams) -> bool| samples.iter().filter(|it| holds(it)).count();
        assert!([count(|it| it["n"] == -1), count(|it| it["n"] == 1)].iter().all(|count| (160..240).contains(count)));
        assert!(
            [count(|it| it["x"].as_f64() < Some(0.01)), count(|it| it["c"] == "a")]
                .iter()
                .all(|count| (255..345).contains(count))
        );
        assert!(samples[5] == space.sample(1, 5) && samples[5] != space.sample(2, 5));
    }

    #[test]
    fn bad_searches_are_refused_with_the_number_or_the_field() {
        let wide = "{type: int, minval: 1, maxval: 400}";
        for (text, expected) in [
            (
                format!("searcher: {{name: grid}}\nhyperparameters: {{a: {wide}, b: {wide}}}"),
                "the grid has 160000 points",
            ),
            (
                "hyperparameters: {a: {b: {type: double, minval: 2, maxval: 1}}}".into(),
                "hyperparameters.a.b.minval: is above maxval",
            ),
            ("hyperparameters: {a: {type: categorical, vals: []}}".into(), "hyperparameters.a.vals"),
            ("hyperparameters: {a: {type: flaot, minval: 0, maxval: 1}}".into(), "hyperparameters.a.type"),
            ("hyperparameters: {a: {type: int, min: 0, maxval: 1}}".into(), "did you mean `minval`"),
            ("hyperparameters: {a: {type: log, minval: 1, maxval: 999}}".into(), "exponents"),
            ("hyperparameters: {a: {b: 1}, a_b: 2}".into(), "BERTH_HP_A_B"),
            (
                "searcher: {name: grid}\nhyperparameters: {a: {type: double, minval: 0, maxval: 1}}".into(),
                "hyperparameters.a.count",
            ),
            ("searcher: {name: adaptive_asha, max_trials: 9, max_time: 9}".into(), "searcher.metric: is missing"),
            ("searcher: {name: tpe, max_trials: 9}".into(), "searcher.metric: is missing"),
            ("searcher: {name: random}".into(), "searcher.max_trials: is missing"),
        ] {
            let message = resolve(&text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
