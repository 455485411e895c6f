//! The `slurm` field of a task: what a script asks for that no other field holds.

use berth_slurm::Warning;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Count, Invalid};

const DEFAULT_REQUEUES: u32 = 100;
const MOST_TASKS_PER_NODE: u32 = 4096;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SlurmJob {
    /// How many processes `srun` starts. Default: one in each pod.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks: Option<Count>,
    /// As `--ntasks-per-node`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks_per_node: Option<Count>,
    /// As `--ntasks-per-gpu`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks_per_gpu: Option<Count>,
    /// As `--cpus-per-task`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpus_per_task: Option<Count>,
    /// As `--gpus-per-task`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpus_per_task: Option<Count>,
    /// As `--signal`, such as `B:USR1@300`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    /// How often the script may requeue itself. Default: 100. With 0, an interruption also ends the task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_requeues: Option<Count>,
    /// A file that gets a copy of the output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// A file that gets a copy of the errors.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The folder in which the script starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chdir: Option<String>,
    /// The script's arguments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
}

impl SlurmJob {
    pub fn most_requeues(&self) -> u32 {
        self.max_requeues.map_or(DEFAULT_REQUEUES, |count| count.0)
    }

    /// None if the job names no number, and `srun` starts one in each pod.
    pub fn total_tasks(&self, nodes: u32) -> Option<u32> {
        self.tasks.map(|tasks| tasks.0).or(self.tasks_per_node.map(|each| each.0.saturating_mul(nodes)))
    }

    pub fn most_tasks_on_a_node(&self, nodes: u32) -> u32 {
        self.tasks_per_node.map_or_else(|| self.total_tasks(nodes).unwrap_or(1).div_ceil(nodes.max(1)), |each| each.0)
    }

    pub(crate) fn check(&self, nodes: u32) -> Result<(), Invalid> {
        for (field, count) in [
            ("tasks", self.tasks),
            ("tasks_per_node", self.tasks_per_node),
            ("tasks_per_gpu", self.tasks_per_gpu),
            ("cpus_per_task", self.cpus_per_task),
        ] {
            Invalid::unless(count != Some(Count(0)), field, || "must be at least 1".into())?;
        }
        let on_a_node = self.most_tasks_on_a_node(nodes);
        Invalid::unless(on_a_node <= MOST_TASKS_PER_NODE, "tasks", || {
            format!("makes {on_a_node} on a node; use at most {MOST_TASKS_PER_NODE}")
        })?;
        let warning = self.signal.as_deref().map(str::parse::<Warning>).transpose();
        warning.map(drop).map_err(|why| Invalid::new("signal", why))
    }
}
