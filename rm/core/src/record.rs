//! Tasks as the store gives them.

use berth_model::{TaskId, TaskSpec};
use berth_planner::gate::{Gate, Inputs};
use berth_planner::lifecycle::{Status, Wish};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone)]
pub struct TaskRecord {
    pub id: TaskId,
    pub created_at: Timestamp,
    pub user: String,
    pub checkpoint_of: TaskId,
    /// That task's checkpoint folder is read-only.
    pub is_sealed: bool,
    /// That folder's name on the volume, after the installation's. For an array's element it is `ARRAY/INDEX`.
    pub folder: String,
    pub gate: Option<Gate>,
    pub inputs: Inputs,
    /// For a task with several pools: those of the other work whose folders it mounts.
    pub sources: Vec<String>,
    pub spec: TaskSpec,
    pub wish: Wish,
    pub generation: i64,
    pub observed_generation: i64,
    pub status: Status,
    pub trial: Option<TrialInfo>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TrialInfo {
    pub experiment: i64,
    pub hparams: berth_model::experiment::Hparams,
    pub metric: Option<String>,
    pub time_metric: Option<String>,
    #[serde(default)]
    pub pick: berth_model::experiment::Pick,
    /// For an element of an array.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<u32>,
}

impl TaskRecord {
    pub fn experiment(&self) -> Option<i64> {
        self.trial.as_ref().map(|trial| trial.experiment)
    }

    /// The id that its submission got: its own, or its experiment's.
    pub fn submission(&self) -> i64 {
        self.experiment().unwrap_or(self.id)
    }
}

/// Tasks that have only ever waited, and that the scheduler cannot tell apart.
#[derive(Debug, Clone)]
pub struct Alike {
    pub ids: Vec<TaskId>,
    pub user: String,
    /// As for a [`TaskRecord`].
    pub sources: Vec<String>,
    /// Without name, command, code, variables, labels and prerequisites.
    pub spec: TaskSpec,
}
