//! Works out a script's pods from its nodes, tasks, CPUs, GPUs and memory. All its pods are alike.

use berth_slurm::{host_list, values};

use super::SlurmJob;
use super::options::{Options, Setting};
use super::site::Partition;
use crate::{Amount, Bytes, Count, Cpu, Invalid, Resources, plural};

/// As for Determined's files, where the pool's nodes are not known.
const USUAL_GPUS_PER_NODE: u32 = 8;
/// What a task gets of a whole node. A node's own pods need the rest.
const WHOLE_NODE_PERCENT: i64 = 90;
/// A generic resource with one of these in its name is a node's own disk.
const SCRATCH_WORDS: [&str; 5] = ["scratch", "tmp", "nvme", "ssd", "disk"];

/// The GPUs that a script asks for, in each of Slurm's ways.
#[derive(Default)]
pub struct Gpus<'a> {
    pub kind: Option<(&'a Setting, &'a str)>,
    total: Option<u32>,
    per_node: Option<u32>,
    per_task: Option<u32>,
}

impl<'a> Gpus<'a> {
    pub fn read(options: &'a Options, warnings: &mut Vec<String>) -> Result<Self, Invalid> {
        let mut kind = None;
        let mut count_in = |setting: &'a Setting, text: &'a str| {
            let (named, count) = setting.read(|_| values::gpus(text))?;
            kind = kind.or(named.map(|named| (setting, named)));
            Ok::<_, Invalid>(Some(count).filter(|count| *count > 0))
        };
        let mut of_gres = None;
        if let Some(setting) = options.get("gres").filter(|setting| setting.value != "none") {
            for entry in setting.value.split(',') {
                match values::gpus_in_gres(entry) {
                    Some(_) if of_gres.is_some() => return Err(setting.refuse("names two kinds of GPU; keep one")),
                    Some(text) => of_gres = count_in(setting, text)?,
                    None if SCRATCH_WORDS.iter().any(|word| entry.contains(word)) => {
                        warnings.push(setting.note(format!("`{entry}` has no effect; /tmp is on the node's disk")));
                    }
                    None => {
                        return Err(
                            setting.refuse(format!("`{entry}` cannot be honoured, since Berth gives only GPUs"))
                        );
                    }
                }
            }
        }
        let mut count_of = |name| options.get(name).map_or(Ok(None), |setting| count_in(setting, &setting.value));
        let (total, per_node, per_task) = (count_of("gpus")?, count_of("gpus-per-node")?, count_of("gpus-per-task")?);
        Ok(Self { kind, total, per_node: per_node.or(of_gres), per_task })
    }

    pub fn is_any(&self) -> bool {
        self.total.or(self.per_node).or(self.per_task).is_some()
    }
}

#[derive(PartialEq)]
pub struct Size {
    pub nodes: u32,
    pub resources: Resources,
    /// Only the fields that count tasks.
    pub job: SlurmJob,
}

#[derive(Clone, Copy)]
enum Memory {
    PerNode(u32),
    PerCpu(u32),
    PerGpu(u32),
    Whole,
}

struct Request<'a> {
    options: &'a Options,
    gpus: &'a Gpus<'a>,
    tasks: Option<u32>,
    tasks_per_node: Option<u32>,
    tasks_per_gpu: Option<u32>,
    cpus_per_task: Option<u32>,
    cpus_per_gpu: Option<u32>,
    least_cpus: Option<u32>,
    memory: Option<Memory>,
}

pub fn work_out(
    options: &Options,
    gpus: &Gpus<'_>,
    pool: &Partition,
    warnings: &mut Vec<String>,
) -> Result<Size, Invalid> {
    let request = Request::read(options, gpus)?;
    let nodes = request.nodes(pool, warnings)?;
    request.check(nodes, warnings)?;
    let pod = request.pod(nodes);
    let mut resources = Resources {
        gpus: Count(pod.gpus.try_into().unwrap_or(u32::MAX)),
        cpu: request.needs_own_cpus(&pod, pool).then(|| Cpu(pod.cpu_millis).capped()),
        memory: (pod.memory_bytes > 0).then(|| Bytes(pod.memory_bytes).capped()),
        disk: options.read_with("tmp", values::megabytes)?.filter(|size| *size > 0).map(|size| Bytes(bytes(size))),
        ..Resources::default()
    };
    request.take_whole_node(&mut resources, pool, warnings);
    let job = SlurmJob {
        tasks: request
            .tasks(nodes)
            .filter(|tasks| Some(*tasks) != request.tasks_per_node.map(|each| each.saturating_mul(nodes)))
            .map(Count),
        tasks_per_node: request.tasks_per_node.map(Count),
        tasks_per_gpu: request.tasks_per_gpu.map(Count),
        cpus_per_task: request.cpus_per_task.map(Count),
        gpus_per_task: gpus.per_task.map(Count),
        ..SlurmJob::default()
    };
    Ok(Size { nodes, resources, job })
}

fn bytes(megabytes: u32) -> i64 {
    i64::from(megabytes) << 20
}

impl<'a> Request<'a> {
    fn read(options: &'a Options, gpus: &'a Gpus<'a>) -> Result<Self, Invalid> {
        options.one_of(&["cpus-per-task", "cpus-per-gpu"])?;
        options.one_of(&["gpus-per-task", "ntasks-per-gpu"])?;
        let memory = |setting: &Setting| {
            Ok::<_, Invalid>(match (setting.name, setting.read(values::megabytes)?) {
                (_, 0) => Memory::Whole,
                ("mem-per-cpu", size) => Memory::PerCpu(size),
                ("mem-per-gpu", size) => Memory::PerGpu(size),
                (_, size) => Memory::PerNode(size),
            })
        };
        let of_gpus = gpus.total.zip(gpus.per_task).map(|(total, each)| total.div_ceil(each));
        Ok(Self {
            options,
            gpus,
            tasks: options.count("ntasks")?.or(of_gpus),
            tasks_per_node: options.count("ntasks-per-node")?,
            tasks_per_gpu: options.count("ntasks-per-gpu")?,
            cpus_per_task: options.count("cpus-per-task")?,
            cpus_per_gpu: options.count("cpus-per-gpu")?,
            least_cpus: options.count("mincpus")?,
            memory: options.one_of(&["mem", "mem-per-cpu", "mem-per-gpu"])?.map(memory).transpose()?,
        })
    }

    fn nodes(&self, pool: &Partition, warnings: &mut Vec<String>) -> Result<u32, Invalid> {
        let mut listed = 1;
        if let Some(setting) = self.options.get("nodelist") {
            listed = setting.read(host_list::expand)?.len().max(1) as u32;
            warnings.push(setting.note("only their number counts, since Berth chooses the nodes"));
        }
        let Some(setting) = self.options.get("nodes") else { return Ok(self.fewest_nodes(pool).max(listed)) };
        let (least, most) = setting.read(values::node_range)?;
        let mut nodes = if self.options.get("use-min-nodes").is_some() { least } else { most };
        if pool.nodes > 0 {
            nodes = nodes.min(pool.nodes).max(least);
        }
        nodes = nodes.min(self.tasks.unwrap_or(nodes));
        if nodes < least {
            warnings.push(setting.note(format!("the task has {}, as it has no more tasks", plural(nodes, "node"))));
        } else if least < most {
            warnings
                .push(setting.note(format!("the task waits for {}, and never starts on fewer", plural(nodes, "node"))));
        }
        Ok(nodes)
    }

    fn fewest_nodes(&self, pool: &Partition) -> u32 {
        let filled = |total: Option<u32>, each: Option<u32>| Some(total?.div_ceil(each?));
        if let Some(nodes) = filled(self.tasks, self.tasks_per_node).or(filled(self.gpus.total, self.gpus.per_node)) {
            return nodes;
        }
        let known_or = |amount: i64, otherwise: i64| if amount > 0 { amount } else { otherwise };
        let node = pool.largest_node;
        let fits = |nodes: &u32| {
            let pod = self.pod(*nodes);
            pod.gpus <= known_or(node.gpus, USUAL_GPUS_PER_NODE.into())
                && pod.cpu_millis <= known_or(node.cpu_millis, i64::MAX)
                && pod.memory_bytes <= known_or(node.memory_bytes, i64::MAX)
        };
        // If no number fits, the check of the task says what no node has.
        (1..=self.tasks.or(self.gpus.total).unwrap_or(1)).find(fits).unwrap_or(1)
    }

    /// None if it names no number, and so has one on each node.
    fn tasks(&self, nodes: u32) -> Option<u32> {
        let gpus = self.gpus.total.or(self.gpus.per_node.map(|each| each.saturating_mul(nodes)));
        let by_gpus = gpus.zip(self.tasks_per_gpu).map(|(gpus, each)| gpus.saturating_mul(each));
        self.tasks.or(self.tasks_per_node.map(|each| each.saturating_mul(nodes))).or(by_gpus)
    }

    /// What each of this many pods needs. No memory stands for the pool's default.
    fn pod(&self, nodes: u32) -> Amount {
        let tasks = self.tasks_per_node.unwrap_or_else(|| self.tasks(nodes).unwrap_or(nodes).div_ceil(nodes));
        let gpus = (self.gpus.per_node)
            .or(self.gpus.total.map(|total| total.div_ceil(nodes)))
            .or(self.tasks_per_gpu.map(|each| tasks.div_ceil(each)));
        let gpus = i64::from(gpus.unwrap_or(0)).max(i64::from(tasks) * i64::from(self.gpus.per_task.unwrap_or(0)));
        let of_tasks = i64::from(tasks) * i64::from(self.cpus_per_task.unwrap_or(1));
        let of_gpus = gpus.saturating_mul(self.cpus_per_gpu.unwrap_or(0).into());
        let cpus = of_tasks.max(of_gpus).max(self.least_cpus.unwrap_or(0).into());
        let memory_bytes = match self.memory {
            Some(Memory::PerNode(size)) => bytes(size),
            Some(Memory::PerCpu(size)) => bytes(size).saturating_mul(cpus),
            Some(Memory::PerGpu(size)) => bytes(size).saturating_mul(gpus),
            Some(Memory::Whole) | None => 0,
        };
        Amount { gpus, cpu_millis: cpus.saturating_mul(1000), memory_bytes }
    }

    fn check(&self, nodes: u32, warnings: &mut Vec<String>) -> Result<(), Invalid> {
        let given = |name| self.options.get(name);
        if let (Some(setting), Some(total)) = (given("gpus"), self.gpus.total) {
            if total < nodes {
                return Err(setting.refuse(format!("is fewer than the {nodes} nodes; ask for at least one on each")));
            }
            let each = self.pod(nodes).gpus;
            if each * i64::from(nodes) != i64::from(total) {
                warnings.push(setting.note(format!("each of the {nodes} nodes has {each}, since all pods are alike")));
            }
        }
        if let (Some(setting), Some(tasks), Some(each)) = (given("ntasks-per-node"), self.tasks, self.tasks_per_node)
            && tasks > each.saturating_mul(nodes)
        {
            return Err(setting.refuse(format!("leaves no room for {tasks} tasks on {}", plural(nodes, "node"))));
        }
        match given("gpus-per-task") {
            Some(setting) if self.tasks(nodes).is_none() && given("nodes").is_none() => {
                Err(setting.refuse("needs --ntasks or --gpus beside it, as in Slurm"))
            }
            _ => Ok(()),
        }
    }

    /// A script with GPUs that names no CPUs gets the pool's share for them, as from Slurm's `DefCpuPerGPU`.
    fn needs_own_cpus(&self, pod: &Amount, pool: &Partition) -> bool {
        let is_named = self.cpus_per_task.or(self.cpus_per_gpu).or(self.least_cpus).is_some();
        let share = pool.defaults.cpu_per_gpu.map_or(0, |each| each.0.saturating_mul(pod.gpus));
        is_named || matches!(self.memory, Some(Memory::PerCpu(_))) || share < pod.cpu_millis
    }

    fn take_whole_node(&self, resources: &mut Resources, pool: &Partition, warnings: &mut Vec<String>) {
        let node = pool.largest_node;
        let most_of = |amount: i64| amount / 100 * WHOLE_NODE_PERCENT;
        let unknown = "the size of the pool's nodes is not known, so the task gets only what its other options ask for";
        match self.options.get("exclusive") {
            Some(setting) if !setting.value.is_empty() => {
                warnings.push(setting.note("has no effect with a value; other tasks may use the rest of a node"));
            }
            Some(setting) if node.cpu_millis == 0 => warnings.push(setting.note(unknown)),
            Some(setting) => {
                resources.gpus = resources.gpus.max(Count(node.gpus.try_into().unwrap_or(0)));
                resources.cpu = resources.cpu.max(Some(Cpu(most_of(node.cpu_millis) / 1000 * 1000)));
                let instead = format!("each pod takes all of a node's GPUs, and {WHOLE_NODE_PERCENT}% of its CPUs");
                warnings.push(setting.note(instead));
            }
            None => {}
        }
        let of_memory = ["mem", "mem-per-cpu", "mem-per-gpu"].iter().find_map(|name| self.options.get(name));
        match (of_memory, self.memory) {
            (Some(setting), Some(Memory::Whole)) if node.memory_bytes == 0 => warnings.push(setting.note(unknown)),
            (Some(setting), Some(Memory::Whole)) => {
                resources.memory = Some(Bytes(most_of(node.memory_bytes >> 20) << 20));
                warnings.push(setting.note(format!("each pod takes {WHOLE_NODE_PERCENT}% of a node's memory")));
            }
            (Some(setting), Some(Memory::PerGpu(_))) if resources.memory.is_none() => {
                warnings.push(setting.note("has no effect, since the script asks for no GPU"));
            }
            _ => {}
        }
    }
}
