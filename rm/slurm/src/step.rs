//! Chooses the nodes, and the GPUs, for the tasks of one `srun`.

use std::collections::BTreeSet;

use crate::host_list::{compress, compress_counts, spread};
use crate::{Job, Refusal, StepRequest};

const MOST_TASKS: u32 = 65_536;

/// What a running step uses of one node.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Claim {
    pub rank: u32,
    pub cpus: u32,
    /// Positions among the pod's GPUs.
    pub gpus: Vec<u32>,
}

pub struct StepTask {
    /// That of its pod.
    pub rank: u32,
    /// None if it sees all that its pod has.
    pub gpus: Option<Vec<u32>>,
    pub variables: Vec<(&'static str, String)>,
}

pub struct Step {
    pub claims: Vec<Claim>,
    /// In the order of their numbers.
    pub tasks: Vec<StepTask>,
}

/// How large a step is, wherever it runs.
struct Size {
    tasks_by_node: Vec<u32>,
    cpus_per_task: u32,
    gpus: GpuShare,
}

#[derive(Clone, Copy)]
enum GpuShare {
    /// It asks for none, so it sees all and claims none.
    Unclaimed,
    PerNode(u32),
    PerTask(u32),
    TasksPerGpu(u32),
}

impl GpuShare {
    fn on_node(self, tasks: u32) -> u32 {
        match self {
            Self::Unclaimed => 0,
            Self::PerNode(gpus) => gpus,
            Self::PerTask(gpus) => gpus.saturating_mul(tasks),
            Self::TasksPerGpu(sharers) => tasks.div_ceil(sharers),
        }
    }

    fn of_task(self, local_id: u32, claimed: &[u32]) -> Option<Vec<u32>> {
        let (first, count) = match self {
            Self::Unclaimed => return None,
            Self::PerNode(gpus) => (0, gpus),
            Self::PerTask(gpus) => (local_id * gpus, gpus),
            Self::TasksPerGpu(sharers) => (local_id / sharers, 1),
        };
        Some(claimed.iter().copied().skip(first as usize).take(count as usize).collect())
    }
}

impl Step {
    /// None if it must wait for some of the steps that hold `others`.
    pub fn place(job: &Job, request: &StepRequest, id: u32, others: &[Claim]) -> Result<Option<Self>, Refusal> {
        let required = job.ranks_of(&request.required_hosts)?;
        let excluded = job.ranks_of(&request.excluded_hosts)?;
        let allowed = (request.first_node.unwrap_or(0)..job.hosts.len() as u32).filter(|rank| !excluded.contains(rank));
        let mut candidates: Vec<u32> = allowed.collect();
        let size = Size::of(job, request, candidates.len() as u32, required.len() as u32)?;
        let nodes = size.tasks_by_node.len();
        if required.len() >= nodes {
            candidates.retain(|rank| required.contains(rank));
        }
        if candidates.len() < nodes {
            return Err(format!("the job has {} such nodes, and the step asks for {nodes}", candidates.len()));
        }

        let mut used = vec![Claim::default(); job.hosts.len()];
        for claim in others.iter().filter(|_| !request.overlaps) {
            if let Some(node) = used.get_mut(claim.rank as usize) {
                node.cpus += claim.cpus;
                node.gpus.extend(&claim.gpus);
            }
        }
        let claim_on = |rank: u32, tasks: u32| size.claim(job, rank, tasks, &used[rank as usize]);
        let lacks_room = |rank: u32| claim_on(rank, size.tasks_by_node[0]).is_none();
        candidates.sort_by_key(|rank| (!required.contains(rank), lacks_room(*rank), used[*rank as usize].cpus));
        let chosen: BTreeSet<u32> = candidates.into_iter().take(nodes).collect();
        let claims = chosen.into_iter().zip(&size.tasks_by_node).map(|(rank, tasks)| claim_on(rank, *tasks));
        Ok(claims.collect::<Option<Vec<Claim>>>().map(|claims| Self::with_tasks(job, request, id, &size, claims)))
    }

    fn with_tasks(job: &Job, request: &StepRequest, id: u32, size: &Size, claims: Vec<Claim>) -> Self {
        let shared = shared_variables(job, request, id, size, &claims);
        let mut seats = Vec::new();
        for (node, tasks) in size.tasks_by_node.iter().enumerate() {
            seats.extend((0..*tasks).map(|local_id| (node, local_id)));
        }
        if request.is_cyclic {
            seats.sort_by_key(|(node, local_id)| (*local_id, *node));
        }
        let mut numbers_by_node = vec![Vec::new(); claims.len()];
        for (number, (node, _)) in seats.iter().enumerate() {
            numbers_by_node[*node].push(number.to_string());
        }
        let task = |(number, (node, local_id)): (usize, (usize, u32))| {
            let Claim { rank, gpus, .. } = &claims[node];
            let own = [
                ("SLURM_PROCID", number.to_string()),
                ("SLURM_LOCALID", local_id.to_string()),
                ("SLURM_NODEID", node.to_string()),
                ("SLURM_GTIDS", numbers_by_node[node].join(",")),
                ("SLURMD_NODENAME", job.hosts[*rank as usize].clone()),
            ];
            let gpus = size.gpus.of_task(local_id, gpus).filter(|_| !request.sees_all_gpus);
            StepTask { rank: *rank, gpus, variables: [&shared[..], &own].concat() }
        };
        let tasks = seats.into_iter().enumerate().map(task).collect();
        Self { claims, tasks }
    }
}

fn shared_variables(
    job: &Job,
    request: &StepRequest,
    id: u32,
    size: &Size,
    claims: &[Claim],
) -> Vec<(&'static str, String)> {
    let ranks: Vec<u32> = claims.iter().map(|claim| claim.rank).collect();
    let tasks: u32 = size.tasks_by_node.iter().sum();
    let values: [(&[&'static str], Option<String>); 7] = [
        (&["SLURM_STEP_ID", "SLURM_STEPID"], Some(id.to_string())),
        (&["SLURM_NTASKS", "SLURM_NPROCS", "SLURM_STEP_NUM_TASKS"], Some(tasks.to_string())),
        (&["SLURM_NNODES", "SLURM_STEP_NUM_NODES"], Some(ranks.len().to_string())),
        (&["SLURM_TASKS_PER_NODE", "SLURM_STEP_TASKS_PER_NODE"], Some(compress_counts(&size.tasks_by_node))),
        (&["SLURM_STEP_NODELIST"], Some(compress(&job.host_prefix, &ranks))),
        (&["SLURM_CPUS_PER_TASK"], request.cpus_per_task.map(|cpus| cpus.to_string())),
        (
            &["SLURM_NTASKS_PER_NODE"],
            request.tasks_per_node.filter(|each| size.tasks_by_node[0] == *each).map(|it| it.to_string()),
        ),
    ];
    let mut variables = Vec::new();
    for (names, value) in values {
        variables.extend(names.iter().filter_map(|name| Some((*name, value.clone()?))));
    }
    variables
}

impl Size {
    fn of(job: &Job, request: &StepRequest, allowed_nodes: u32, required_nodes: u32) -> Result<Self, Refusal> {
        let filled_nodes = request.tasks.zip(request.tasks_per_node).map(|(tasks, each)| tasks.div_ceil(each));
        let nodes = request.nodes.or(filled_nodes).unwrap_or(allowed_nodes.max(required_nodes)).max(1);
        let tasks_per_node = request.tasks_per_node.or(job.tasks_per_node).unwrap_or(1);
        let tasks = request.tasks.or(job.tasks).unwrap_or(nodes.saturating_mul(tasks_per_node));
        if tasks > MOST_TASKS {
            return Err(format!("a step has at most {MOST_TASKS} tasks"));
        }
        let nodes = nodes.min(tasks);
        let most_tasks = tasks.div_ceil(nodes);

        let asked_cpus = most_tasks.saturating_mul(request.cpus_per_task.unwrap_or(1));
        if asked_cpus > job.cpus_per_node && !request.overcommits {
            return Err(format!(
                "{tasks} tasks need {asked_cpus} CPUs on a node, where the job has {}; ask for fewer with -n",
                job.cpus_per_node
            ));
        }
        let of_request = (request.gpus_per_task.map(GpuShare::PerTask))
            .or(request.tasks_per_gpu.map(GpuShare::TasksPerGpu))
            .or(request.gpus_per_node.map(GpuShare::PerNode))
            .or(request.gpus.map(|gpus| GpuShare::PerNode(gpus.div_ceil(nodes))));
        let of_job = job.gpus_per_task.map(GpuShare::PerTask).or(job.tasks_per_gpu.map(GpuShare::TasksPerGpu));
        let gpus = of_request.or(of_job).unwrap_or(GpuShare::Unclaimed);
        if gpus.on_node(most_tasks) > job.gpus_per_node {
            let asked = gpus.on_node(most_tasks);
            return Err(format!("it needs {asked} GPUs on a node, where the job has {}", job.gpus_per_node));
        }
        let cpus_per_task = request.cpus_per_task.or(job.cpus_per_task).unwrap_or(1);
        Ok(Self { tasks_by_node: spread(tasks, nodes), cpus_per_task, gpus })
    }

    /// None if the node has too little left.
    fn claim(&self, job: &Job, rank: u32, tasks: u32, used: &Claim) -> Option<Claim> {
        let cpus = tasks.saturating_mul(self.cpus_per_task).min(job.cpus_per_node);
        let wanted = self.gpus.on_node(tasks) as usize;
        let gpus: Vec<u32> = (0..job.gpus_per_node).filter(|gpu| !used.gpus.contains(gpu)).take(wanted).collect();
        (used.cpus + cpus <= job.cpus_per_node && gpus.len() == wanted).then_some(Claim { rank, cpus, gpus })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Starts the steps one after another on two nodes of two CPUs and two GPUs, and lets none end.
    fn places(lines: &[&str]) -> Vec<String> {
        let known = [("SLURM_JOB_NODELIST", "n[0-1]"), ("SLURM_CPUS_ON_NODE", "2"), ("SLURM_GPUS_ON_NODE", "2")];
        let variable = |name: &str| known.iter().find(|(it, _)| *it == name).map(|(_, value)| value.to_string());
        let job = Job::from_variables(variable).unwrap();
        let mut claims = Vec::new();
        let mut place = |line: &&str| {
            let words: Vec<String> = line.split(' ').chain(["true"]).map(String::from).collect();
            match StepRequest::read(&words).and_then(|request| Step::place(&job, &request, 0, &claims)) {
                Ok(Some(step)) => {
                    claims.extend(step.claims);
                    let seat = |task: &StepTask| format!("n{}{:?}", task.rank, task.gpus.clone().unwrap_or_default());
                    step.tasks.iter().map(seat).collect()
                }
                Ok(None) => "waits".to_owned(),
                Err(refusal) => refusal,
            }
        };
        lines.iter().map(&mut place).collect()
    }

    #[test]
    fn steps_side_by_side_get_nodes_and_gpus_of_their_own_or_wait() {
        assert_eq!(places(&["-n1 -G1"; 5]), ["n0[0]", "n1[0]", "n0[1]", "n1[1]", "waits"]);
        assert_eq!(places(&["-n1 -c2", "-n1 -w n0", "-n1 -w n0 --overlap", "-n1"]), ["n0[]", "waits", "n0[]", "n1[]"]);
        assert_eq!(places(&["-n4 -m cyclic --gpus-per-task=1"]), ["n0[0]n1[0]n0[1]n1[1]"]);
        assert_eq!(places(&["-x n0"]), ["n1[]"]);
    }

    #[test]
    fn a_step_that_could_never_run_is_refused() {
        for (line, part) in [
            ("-w n2", "n2 is not one of this job's nodes"),
            ("-x n[0-1]", "has 0 such nodes"),
            ("-r 9", "has 0 such nodes"),
            ("--gres=gpu:3", "needs 3 GPUs"),
            ("-n 1000000 -O", "at most 65536 tasks"),
            ("--multi-prog", "has no --multi-prog"),
        ] {
            let seen = places(&[line]).concat();
            assert!(seen.contains(part), "{line}: {seen}");
        }
    }
}
