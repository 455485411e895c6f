//! Turning a Slurm script into a task.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::TaskFile;

/// What `sbatch` would be given.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SlurmScript {
    /// The script's text. It is left out with `--wrap`.
    pub script: Option<String>,
    /// The task's name, unless an option gives one.
    pub file_name: Option<String>,
    /// Options, which win over the script's `#SBATCH` lines.
    pub flags: Vec<String>,
    /// The script's arguments.
    pub args: Vec<String>,
    /// How far the clock that `--begin` means is ahead of UTC.
    pub utc_offset_seconds: i32,
    /// For a file to keep: a partition or a feature that this master lacks gives a warning, and no error.
    pub lenient: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct SlurmConversion {
    /// To be submitted as a task, or as an experiment if it has `array`.
    pub file: TaskFile,
    /// A line for each thing that differs from Slurm.
    pub warnings: Vec<String>,
    /// Variables that `--export` names without a value. The client adds them to `env` from its own.
    pub exported: Vec<String>,
    /// Variables that the script reads and does not set. Slurm would pass on the client's.
    pub unset: Vec<String>,
    /// Whether `--parsable` was given. Only the client can act on it.
    pub parsable: bool,
    /// Whether `--wait` was given. Only the client can act on it.
    pub wait: bool,
    /// Whether `--test-only` was given. Only the client can act on it.
    pub test_only: bool,
}
