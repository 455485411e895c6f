//! An experiment as Berth stores it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::array::Array;
use super::searcher::Searcher;
use super::space::Hparams;
use crate::{Count, TaskSpec};

/// As stored, and itself a valid experiment file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExperimentSpec {
    #[serde(flatten)]
    pub task: TaskSpec,
    /// The values and ranges that it searches.
    #[schema(value_type = Object)]
    pub hyperparameters: Hparams,
    /// An array has the default one.
    pub searcher: Searcher,
    /// For an array: its indexes, and how many run at once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub array: Option<Array>,
}

impl ExperimentSpec {
    /// The searcher, with an array's size and `max_running` as its counts.
    pub fn counted_searcher(&self) -> Searcher {
        let Some(array) = &self.array else { return self.searcher.clone() };
        Searcher {
            max_trials: Some(Count(array.size())),
            max_concurrent_trials: array.max_running,
            ..Searcher::default()
        }
    }

    /// How many trials or elements it has in all.
    pub fn size(&self) -> u32 {
        self.counted_searcher().max_trials.unwrap_or_default().0
    }

    /// How many of them may be under way at once.
    pub fn width(&self) -> u32 {
        self.counted_searcher().max_concurrent_trials.unwrap_or_default().0.min(self.size())
    }
}
