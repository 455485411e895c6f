//! The `slurm` field of a task: what a script asks for that no other field holds.

use berth_slurm::Warning;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Count, Invalid};

const DEFAULT_REQUEUES: u32 = 100;
const MOST_TASKS_PER_NODE: u32 = 4096;

/// What a Slurm script asks for that no other field holds. `berth convert` writes this field. It implies `launch:
/// leader`, and the script's `#SBATCH` lines are then only comments. File names in it may use `%j`, `%x`, `%A`, `%a`
/// and the like.
///
/// Most options of `sbatch` become ordinary fields of the task instead:
///
/// | Option | Gives |
/// |---|---|
/// | `--job-name`, `--comment` | `name`, and the label `comment` |
/// | `--partition` | `pool` |
/// | `--constraint`, a GPU's type | The first pool whose `features` fit, in any letter case. `default` goes first. |
/// | `--account` | `team`, in lower case |
/// | `--nodes` | `replicas`. Default: the fewest that fit. |
/// | `--cpus-per-task`, `--cpus-per-gpu`, `--mincpus` | `resources.cpu` |
/// | `--mem`, `--mem-per-cpu`, `--mem-per-gpu` | `resources.memory`. A bare number is megabytes. |
/// | `--tmp` | `resources.disk`. A bare number is megabytes. |
/// | `--gres=gpu`, `--gpus`, `--gpus-per-node`, `--gpus-per-task` | `resources.gpus` |
/// | `--exclusive` | All GPUs and 90% of the CPUs of the pool's largest node |
/// | `--mem=0` | 90% of that node's memory |
/// | `--time` | `time_limit`. `30` is minutes, and `1-12` a day and a half. |
/// | `--array` | `array`, with `%` as `max_running` |
/// | `--dependency` | `after`, for `afterok`, `afterany`, `afternotok` and `singleton` |
/// | `--begin` | `start_after`, by your machine's clock |
/// | `--export` | `env` |
/// | `--mail-type` | `notify`. Notices go to your own addresses, and not to `--mail-user`. |
/// | `--container-image` | `image`. `REGISTRY#NAME` will do, and a file will not. |
///
/// A list of partitions becomes a list of those pools that fit and give the task the same size. A Kueue or Volcano pool
/// is taken alone, or left out. Of a range of nodes, the task gets the most that the pool has, or with
/// `--use-min-nodes` the least. By default it gets one core for each of Slurm's tasks, or the pool's share for its GPUs
/// if that is more.
///
/// The script has stand-ins for two of Slurm's programs:
///
/// - `srun` takes `-N`, `-n`, `-c`, `-w`, `-x`, `-r`, `--ntasks-per-node`, the GPU options, `-l`, `-o`, `-e`, `-D`,
///   `-K`, `-t`, `-m cyclic`, `--export`, `--overlap` and `--overcommit`. Options for binding, memory and containers
///   get a line and have no effect.
/// - `scontrol` takes `show hostnames`, `show job` and `requeue`, for the job itself.
///
/// Steps may run in the background. Each takes its CPUs and GPUs from the least used nodes, and waits for them unless
/// it has `--overlap`. Each task of a step also gets `SLURM_PROCID`, `SLURM_LOCALID`, `SLURM_NODEID` and
/// `SLURM_STEP_*`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SlurmJob {
    /// As `--ntasks`: how many processes `srun` starts. A node runs up to 4,096 of them. Default: one in each pod.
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
    /// As `--signal`. `USR1@300` sends USR1 to each step's tasks 300 s before the time limit, and `B:USR1@300` to the
    /// script's shell. It does not move if the limit changes during a run.
    ///
    /// It also comes before a preemption, a pause or a cancel. SIGTERM follows when the script has ended or requeued
    /// itself, or after that time, up to 300 s. The grace period is that time plus 30 s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    /// How often the script may requeue itself with `scontrol requeue`. That stops the run, with SIGKILL 30 s after
    /// SIGTERM. The task goes back to the queue with its folder, even if its time limit falls meanwhile. It has the
    /// back-off of an interruption. With 0, which `--no-requeue` gives, an interruption also fails the task. Default:
    /// 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_requeues: Option<Count>,
    /// As `--output`: a file to which a copy of the output is added.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// As `--error`: a file to which a copy of the errors is added.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// As `--chdir`: the folder in which the script starts.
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
