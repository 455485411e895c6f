//! Pipelines. A pipeline has no state of its own, and shows that of its steps.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{State, TrialCounts, named_enum};

named_enum!(WorkKind { Task = "task", Experiment = "experiment", Array = "array" });

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Pipeline {
    /// Its id. For a dry run it is 0, as are those of its steps.
    pub id: i64,
    /// Its name, which every user can see.
    pub name: String,
    /// Who submitted it.
    pub user: String,
    /// Its state, which follows from those of its steps.
    pub state: State,
    /// Why it is in its state, in one word for programs.
    pub reason: String,
    /// Why it is in its state, in sentences for people.
    pub message: String,
    /// Each step's task or experiment, by the step's name.
    pub steps: BTreeMap<String, i64>,
    /// How each step stands. A step comes after all that it waits for.
    pub progress: Vec<StepProgress>,
    /// When it was submitted.
    pub created_at: Timestamp,
    /// When its last step ended. Null until all have ended.
    pub finished_at: Option<Timestamp>,
    /// In the answer to a submission: what you should know about the file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StepProgress {
    /// The step's name in the pipeline's file.
    pub name: String,
    /// The id of its task or experiment.
    pub id: i64,
    /// The ids that it had before it was run again. Steps that have ended may still name these.
    #[serde(default)]
    pub earlier_ids: Vec<i64>,
    /// What kind of work it is. An array is read as an experiment.
    pub kind: WorkKind,
    /// The names of the steps that it waits for.
    pub after: Vec<String>,
    /// The state of its task or experiment.
    pub state: State,
    /// Why it is in its state, in one word for programs.
    pub reason: String,
    /// Why it is in its state, in one line that anyone may see.
    pub message: String,
    /// For an experiment or an array: how many of its trials are in each state.
    pub counts: Option<TrialCounts>,
    /// When it ended. Null until then.
    pub finished_at: Option<Timestamp>,
}
