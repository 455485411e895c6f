//! An experiment: a task, its hyperparameters and a searcher.

mod advice;
mod array;
pub mod determined;
mod ranking;
mod searcher;
mod space;
mod spec;

pub use self::advice::advice;
pub use self::array::Array;
pub use self::ranking::{Pick, RankBy, Ranking, Reranking};
pub use self::searcher::{Mode, Rounding, Searcher, SearcherKind, TPE_RANDOM_TRIALS};
pub use self::space::{Axis, Hparams, MAX_TRIALS, Space, hparam_variables, leaves, plain};
pub use self::spec::ExperimentSpec;
