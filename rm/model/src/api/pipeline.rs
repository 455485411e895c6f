//! Pipelines. A pipeline has no state of its own, and shows that of its steps.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{State, TrialCounts, named_enum};

named_enum!(WorkKind { Task = "task", Experiment = "experiment", Array = "array" });

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Pipeline {
    /// 0 for a dry run, as are its steps'.
    pub id: i64,
    pub name: String,
    pub user: String,
    pub state: State,
    pub reason: String,
    pub message: String,
    /// Each step's task or experiment, by the step's name.
    pub steps: BTreeMap<String, i64>,
    /// Each step comes after all that it waits for.
    pub progress: Vec<StepProgress>,
    pub created_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StepProgress {
    pub name: String,
    pub id: i64,
    /// The ids that it had before it was run again. Steps that have ended may still name these.
    #[serde(default)]
    pub earlier_ids: Vec<i64>,
    pub kind: WorkKind,
    /// The names of the steps that it waits for.
    pub after: Vec<String>,
    pub state: State,
    pub reason: String,
    /// One line that anyone may see.
    pub message: String,
    /// For an experiment or an array.
    pub counts: Option<TrialCounts>,
    pub finished_at: Option<Timestamp>,
}
