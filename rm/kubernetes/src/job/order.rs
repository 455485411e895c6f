//! All that goes into one task's Job.

use berth_model::{TaskId, TaskSpec};

use super::installation::Installation;
use super::template::PoolTemplate;

pub struct JobOrder<'a> {
    pub installation: &'a Installation,
    pub pool: &'a PoolTemplate,
    pub task: TaskId,
    pub spec: &'a TaskSpec,
    /// The task whose checkpoint folder it uses: its own, or that of `checkpoint_from`.
    pub checkpoint_of: TaskId,
    /// That folder is read-only.
    pub is_sealed: bool,
    /// Its name on the volume, after the installation's.
    pub folder: &'a str,
    pub inputs: &'a berth_planner::gate::Inputs,
    pub user: &'a str,
    /// For an element of an array: the array's id, and its own index.
    pub element: Option<(i64, u32)>,
    pub hparams: Option<&'a berth_model::experiment::Hparams>,
}
