//! What makes one trial better than another.

use std::fmt;

use super::searcher::Searcher;
use crate::Invalid;
use crate::api::named_enum;

named_enum!(
    /// Which of a trial's values counts.
    RankBy { Last = "last", Best = "best" }
);

/// The one value of a metric by which a trial is ranked.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pick {
    #[default]
    Last,
    Lowest,
    Highest,
}

impl Pick {
    /// As it is stored.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Last => "last",
            Self::Lowest => "lowest",
            Self::Highest => "highest",
        }
    }
}

/// The words of a metric's name that tell which way is better. Those of a loss decide, as in `reward_loss`.
const LOSS_WORDS: [&str; 6] = ["loss", "error", "err", "cost", "penalty", "time"];
const GAIN_WORDS: [&str; 32] = [
    "acc",
    "accuracy",
    "ap",
    "auc",
    "auprc",
    "auroc",
    "bleu",
    "dice",
    "em",
    "f1",
    "iou",
    "map",
    "match",
    "mcc",
    "miou",
    "mrr",
    "ndcg",
    "pearson",
    "precision",
    "psnr",
    "r2",
    "recall",
    "return",
    "reward",
    "rouge",
    "rougel",
    "score",
    "spearman",
    "ssim",
    "success",
    "throughput",
    "top",
];

/// Whether a metric is named like one of which more is better, as `val_accuracy` and `mAP50` are.
pub(super) fn sounds_like_a_gain(metric: &str) -> bool {
    let name = metric.to_lowercase();
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).collect();
    let has_one_of = |known: &[&str]| {
        words.iter().any(|word| known.contains(word) || known.contains(&word.trim_end_matches(char::is_numeric)))
    };
    (has_one_of(&GAIN_WORDS) || name.contains("accuracy")) && !has_one_of(&LOSS_WORDS)
}

#[derive(Debug, Clone, PartialEq)]
pub struct Ranking {
    pub metric: String,
    pub smaller_is_better: bool,
    pub rank_by: RankBy,
}

/// What a reader wants otherwise than the searcher has it.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize)]
pub struct Reranking {
    pub metric: Option<String>,
    pub smaller_is_better: Option<bool>,
    pub rank_by: Option<RankBy>,
}

impl Searcher {
    /// None without a metric.
    pub fn ranking(&self) -> Option<Ranking> {
        Some(Ranking {
            metric: self.metric.clone()?,
            smaller_is_better: self.smaller_is_better.is_none_or(|flag| flag.0),
            rank_by: self.rank_by.unwrap_or(RankBy::Last),
        })
    }

    /// Another metric than the searcher's takes its direction from its name, unless one is given.
    pub fn reranked(&self, wanted: &Reranking) -> Result<Ranking, Invalid> {
        let unnamed = || Invalid::new("metric", "the experiment has none of its own; name the one to rank by");
        let metric = wanted.metric.clone().or(self.metric.clone()).ok_or_else(unnamed)?;
        let own = self.ranking().filter(|own| own.metric == metric);
        let usual_direction = own.map_or(!sounds_like_a_gain(&metric), |own| own.smaller_is_better);
        Ok(Ranking {
            metric,
            smaller_is_better: wanted.smaller_is_better.unwrap_or(usual_direction),
            rank_by: wanted.rank_by.or(self.rank_by).unwrap_or(RankBy::Last),
        })
    }
}

impl Ranking {
    pub fn pick(&self) -> Pick {
        match self.rank_by {
            RankBy::Last => Pick::Last,
            RankBy::Best if self.smaller_is_better => Pick::Lowest,
            RankBy::Best => Pick::Highest,
        }
    }

    /// A value times this is lower for a better trial.
    pub fn sign(&self) -> f64 {
        if self.smaller_is_better { 1.0 } else { -1.0 }
    }
}

impl fmt::Display for Ranking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let direction = if self.smaller_is_better { "lower" } else { "higher" };
        write!(f, "each trial's {} {}; {direction} is better", self.rank_by, self.metric)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_tell_gains_from_losses() {
        for gain in ["val_accuracy", "val/acc", "valAccuracy", "mAP50", "eval.F1", "top1", "rouge2", "mean reward"] {
            assert!(sounds_like_a_gain(gain), "{gain}");
        }
        for other in ["loss", "top1_error", "reward_loss", "mape", "perplexity", "grad_accum", ""] {
            assert!(!sounds_like_a_gain(other), "{other}");
        }
    }
}
