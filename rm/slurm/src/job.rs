//! What `srun` knows of its job. As in Slurm, that is the job's variables, which a script may change.

use crate::{Refusal, host_list};

pub struct Job {
    /// By rank. Each is `host_prefix` and the rank.
    pub hosts: Vec<String>,
    pub(crate) host_prefix: String,
    pub(crate) cpus_per_node: u32,
    pub(crate) gpus_per_node: u32,
    pub(crate) tasks: Option<u32>,
    pub(crate) tasks_per_node: Option<u32>,
    pub(crate) cpus_per_task: Option<u32>,
    pub(crate) gpus_per_task: Option<u32>,
    pub(crate) tasks_per_gpu: Option<u32>,
}

impl Job {
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Result<Self, Refusal> {
        let number = |name: &str| variable(name)?.rsplit(':').next()?.parse().ok().filter(|number| *number > 0);
        let hosts = host_list::expand(&variable("SLURM_JOB_NODELIST").unwrap_or_default())?;
        let prefix = hosts.first().and_then(|first| first.strip_suffix('0'));
        Ok(Self {
            host_prefix: prefix.ok_or("SLURM_JOB_NODELIST no longer names the job's nodes")?.to_owned(),
            hosts,
            cpus_per_node: number("SLURM_CPUS_ON_NODE").unwrap_or(1),
            gpus_per_node: number("SLURM_GPUS_ON_NODE").unwrap_or(0),
            tasks: number("SLURM_NTASKS"),
            tasks_per_node: number("SLURM_NTASKS_PER_NODE"),
            cpus_per_task: number("SRUN_CPUS_PER_TASK").or_else(|| number("SLURM_CPUS_PER_TASK")),
            gpus_per_task: number("SLURM_GPUS_PER_TASK"),
            tasks_per_gpu: number("SLURM_NTASKS_PER_GPU"),
        })
    }

    pub(crate) fn ranks_of(&self, list: &str) -> Result<Vec<u32>, Refusal> {
        let rank_of = |host: &String| {
            let rank = host.split('.').next()?.strip_prefix(&self.host_prefix)?.parse::<u32>().ok()?;
            ((rank as usize) < self.hosts.len()).then_some(rank)
        };
        let unknown = |host| format!("{host} is not one of this job's nodes");
        host_list::expand(list)?.iter().map(|host| rank_of(host).ok_or_else(|| unknown(host.clone()))).collect()
    }
}
