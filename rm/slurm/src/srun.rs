//! The options of `srun`.

use crate::getopt::{self, Given, Table};
use crate::{Refusal, values};

#[derive(Clone, Copy)]
enum Treatment {
    Honoured,
    /// It asks for what happens anyway, or only changes what `srun` itself says.
    Needless,
    Noted(&'static str),
    Refused,
}

const OPTIONS: &Table<Treatment> = &[
    (
        "nodes,N= ntasks,n= ntasks-per-node= tasks-per-node= ntasks-per-gpu= cpus-per-task,c= nodelist,w= exclude,x= \
         relative,r= gres= gpus,G= gpus-per-node= gpus-per-task= label,l output,o= error,e= chdir,D= container-workdir= \
         export= kill-on-bad-exit,K? overlap overcommit,O oversubscribe,s time,t= mpi= input,i= gpu-bind= distribution,m=",
        Treatment::Honoured,
    ),
    (
        "exclusive? exact whole unbuffered,u verbose,v quiet,Q job-name,J= jobid= partition,p= account,A= qos,q= \
         preserve-env,E open-mode= comment= no-kill,k? disable-status,X quit-on-interrupt slurmd-debug= propagate? \
         constraint,C= reservation= gres-flags= resv-ports? nice? time-min= mail-type= mail-user= wckey= licenses,L= clusters,M= \
         immediate,I? profile= acctg-freq= switches= spread-job contiguous use-min-nodes",
        Treatment::Needless,
    ),
    (
        "cpu-bind= cpu_bind= mem-bind= mem_bind= accel-bind= hint= threads-per-core= ntasks-per-core= \
         ntasks-per-socket= cpus-per-gpu= cpu-freq= gpu-freq= mem= mem-per-cpu= mem-per-gpu= network= mincpus= tmp= \
         sockets-per-node= cores-per-socket= gpus-per-socket= extra-node-info,B= core-spec,S= thread-spec= threads,T=",
        Treatment::Noted("tasks share their pod's cores and memory"),
    ),
    (
        "container-image= container-name= container-mounts= container-env= container-mount-home \
         no-container-mount-home container-remap-root no-container-remap-root container-writable container-readonly \
         container-entrypoint no-container-entrypoint",
        Treatment::Noted("each step runs in the task's own image, with its volumes"),
    ),
    ("wait,W=", Treatment::Noted("a step waits for all of its tasks")),
    ("signal=", Treatment::Noted("only the job's own --signal is sent")),
    ("pty", Treatment::Noted("there is no terminal; `berth exec -it` gives one")),
    (
        "multi-prog het-group= pack-group= task-prolog= task-epilog= prolog= epilog= bcast? container= tres-per-task=",
        Treatment::Refused,
    ),
];

#[derive(Debug, Default)]
pub struct StepRequest {
    pub command: Vec<String>,
    /// Lines for the user, on options that have no effect.
    pub notes: Vec<String>,
    pub has_labels: bool,
    pub output: Option<String>,
    pub error: Option<String>,
    pub has_no_input: bool,
    pub folder: Option<String>,
    /// From `--export`, as `NAME=value`.
    pub variables: Vec<String>,
    pub kills_on_failure: bool,
    pub time_limit_seconds: Option<u32>,
    /// It may use cores and GPUs that other steps use.
    pub overlaps: bool,
    pub(crate) overcommits: bool,
    pub(crate) is_cyclic: bool,
    pub(crate) sees_all_gpus: bool,
    pub(crate) nodes: Option<u32>,
    pub(crate) tasks: Option<u32>,
    pub(crate) tasks_per_node: Option<u32>,
    pub(crate) tasks_per_gpu: Option<u32>,
    pub(crate) cpus_per_task: Option<u32>,
    pub(crate) gpus: Option<u32>,
    pub(crate) gpus_per_node: Option<u32>,
    pub(crate) gpus_per_task: Option<u32>,
    pub(crate) required_hosts: String,
    pub(crate) excluded_hosts: String,
    pub(crate) first_node: Option<u32>,
}

impl StepRequest {
    pub fn read(words: &[String]) -> Result<Self, Refusal> {
        let (options, command) = getopt::read(OPTIONS, words)?;
        if command.is_empty() {
            return Err("give a command to run".to_owned());
        }
        let mut request = Self { command, ..Self::default() };
        for Given { name, value, treatment } in options {
            match treatment {
                Treatment::Honoured => request.set(name, value).map_err(|why| format!("--{name}: {why}"))?,
                Treatment::Needless => {}
                Treatment::Noted(why) => request.notes.push(format!("--{name} has no effect, since {why}")),
                Treatment::Refused => return Err(format!("Berth's srun has no --{name}")),
            }
        }
        Ok(request)
    }

    fn set(&mut self, name: &str, value: String) -> Result<(), Refusal> {
        let count = || values::count(&value).map(Some);
        let gpus = |text| values::gpus(text).map(|(_, count)| Some(count));
        match name {
            "nodes" => self.nodes = Some(values::node_range(&value)?.1),
            "ntasks" => self.tasks = count()?,
            "ntasks-per-node" | "tasks-per-node" => self.tasks_per_node = count()?,
            "ntasks-per-gpu" => self.tasks_per_gpu = count()?,
            "cpus-per-task" => self.cpus_per_task = count()?,
            "gpus" => self.gpus = gpus(&value)?,
            "gpus-per-node" => self.gpus_per_node = gpus(&value)?,
            "gpus-per-task" => self.gpus_per_task = gpus(&value)?,
            "gres" => self.gpus_per_node = gpus(value.split(',').find_map(values::gpus_in_gres).unwrap_or("0"))?,
            "gpu-bind" if value.ends_with("none") => self.sees_all_gpus = true,
            "gpu-bind" => self.notes.push("--gpu-bind has no effect; --gpus-per-task gives each task its own".into()),
            "nodelist" => self.required_hosts = value,
            "exclude" => self.excluded_hosts = value,
            "relative" => self.first_node = Some(value.parse().map_err(|_| format!("`{value}` is not a number"))?),
            "distribution" if value.starts_with("plane") || value.starts_with("arbitrary") => {
                return Err("Berth's srun has only `block` and `cyclic`".to_owned());
            }
            "distribution" => self.is_cyclic = value.starts_with("cyclic"),
            "label" => self.has_labels = true,
            "output" => self.output = Some(value),
            "error" => self.error = Some(value),
            "input" if ["none", "/dev/null"].contains(&value.as_str()) => self.has_no_input = true,
            "input" if value != "all" => return Err("Berth's srun has only `all` and `none`; use `<`".to_owned()),
            "chdir" | "container-workdir" => self.folder = Some(value),
            "export" if !value.to_uppercase().starts_with("ALL") => {
                self.notes.push("--export takes no variable away".to_owned());
                self.set(name, format!("ALL,{value}"))?;
            }
            "export" => self.variables.extend(value.split(',').filter(|it| it.contains('=')).map(String::from)),
            "kill-on-bad-exit" => self.kills_on_failure = value != "0",
            "overlap" | "oversubscribe" => self.overlaps = true,
            "overcommit" => self.overcommits = true,
            "time" => self.time_limit_seconds = values::time_limit_seconds(&value)?,
            "mpi" if value != "none" => {
                self.notes.push("--mpi has no effect; start a program that calls MPI_Init with mpirun".to_owned());
            }
            _ => {}
        }
        Ok(())
    }
}
