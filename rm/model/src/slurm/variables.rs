//! The `SLURM_*` variables that are the same in all of a task's pods.

use berth_slurm::host_list::{compress, compress_counts, spread};

use super::SlurmJob;
use crate::experiment::Array;
use crate::{TaskId, TaskSpec};

pub struct Identity<'a> {
    pub task: TaskId,
    pub user: &'a str,
    /// Each pod's host name is this and its rank.
    pub host_prefix: &'a str,
    /// The id of its array, and its index.
    pub element: Option<(i64, u32)>,
}

pub fn job_variables(spec: &TaskSpec, job: &SlurmJob, identity: &Identity<'_>) -> Vec<(&'static str, String)> {
    let nodes = spec.size();
    let on_each_node = |count: u32| compress_counts(&vec![count; nodes as usize]);
    let cores = spec.resources.cpu.map_or(0, |cpu| u32::try_from(cpu.0 / 1000).unwrap_or(u32::MAX));
    let cpus_per_task = job.cpus_per_task.map_or(1, |count| count.0.max(1));
    // A pod with less CPU than its tasks ask for still runs them all.
    let cpus = cores.max(job.most_tasks_on_a_node(nodes).saturating_mul(cpus_per_task));
    let tasks_by_node = match (job.tasks_per_node, job.tasks) {
        (Some(each), _) => on_each_node(each.0),
        (None, Some(tasks)) => compress_counts(&spread(tasks.0, nodes)),
        (None, None) => on_each_node(cpus / cpus_per_task),
    };
    let gpus = Some(spec.resources.gpus.0).filter(|gpus| *gpus > 0);
    let gpu_list = |gpus: u32| (0..gpus.min(1024)).map(|gpu| gpu.to_string()).collect::<Vec<_>>().join(",");
    let has_other_memory = ["SLURM_MEM_PER_CPU", "SLURM_MEM_PER_GPU"].iter().any(|name| spec.env.contains_key(*name));
    let memory = spec.resources.memory.filter(|_| !has_other_memory);

    let values: [(&[&'static str], Option<String>); 20] = [
        (&["SLURM_JOB_ID", "SLURM_JOBID"], text(identity.task)),
        (&["SLURM_JOB_NAME"], text(job_name(spec, identity))),
        (&["SLURM_JOB_USER"], text(identity.user)),
        (&["SLURM_JOB_PARTITION"], text(&spec.pool)),
        (&["SLURM_JOB_ACCOUNT"], text(&spec.team)),
        (&["SLURM_JOB_NODELIST", "SLURM_NODELIST"], Some(compress(identity.host_prefix, &Vec::from_iter(0..nodes)))),
        (&["SLURM_JOB_NUM_NODES", "SLURM_NNODES"], text(nodes)),
        (&["SLURM_NTASKS", "SLURM_NPROCS"], job.total_tasks(nodes).and_then(text)),
        (&["SLURM_NTASKS_PER_NODE"], job.tasks_per_node.and_then(|count| text(count.0))),
        (&["SLURM_NTASKS_PER_GPU"], job.tasks_per_gpu.and_then(|count| text(count.0))),
        (&["SLURM_TASKS_PER_NODE"], Some(tasks_by_node)),
        (&["SLURM_CPUS_PER_TASK"], job.cpus_per_task.and_then(|count| text(count.0))),
        (&["SLURM_CPUS_ON_NODE"], text(cpus)),
        (&["SLURM_JOB_CPUS_PER_NODE"], Some(on_each_node(cpus))),
        (&["SLURM_GPUS_PER_TASK"], job.gpus_per_task.and_then(|count| text(count.0))),
        (&["SLURM_GPUS_ON_NODE"], gpus.and_then(text)),
        (&["SLURM_JOB_GPUS"], gpus.map(gpu_list)),
        (&["SLURM_MEM_PER_NODE"], memory.and_then(|size| text(size.0 >> 20))),
        (&["SLURM_ARRAY_JOB_ID"], identity.element.and_then(|(array, _)| text(array))),
        (&["SLURM_ARRAY_TASK_ID"], identity.element.and_then(|(_, index)| text(index))),
    ];
    let mut variables = Vec::new();
    for (names, value) in values {
        variables.extend(names.iter().filter_map(|name| Some((*name, value.clone()?))));
    }
    variables
}

fn text(value: impl ToString) -> Option<String> {
    Some(value.to_string())
}

/// In Slurm, the elements of an array have its name.
fn job_name<'a>(spec: &'a TaskSpec, identity: &Identity<'_>) -> &'a str {
    let of_array = identity.element.and_then(|(_, index)| spec.name.strip_suffix(&format!("-{index}")));
    of_array.unwrap_or(&spec.name)
}

/// Those that all elements of an array share.
pub fn array_variables(array: &Array) -> impl Iterator<Item = (String, String)> {
    let values = [
        ("COUNT", array.size()),
        ("MIN", array.index_of(1)),
        ("MAX", array.index_of(array.size())),
        ("STEP", array.step().unwrap_or(1)),
    ];
    values.into_iter().map(|(name, value)| (format!("SLURM_ARRAY_TASK_{name}"), value.to_string()))
}
