//! A task as people write it.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::api::Occasion;
use crate::experiment::{Array, Hparams, Searcher};
use crate::slurm::SlurmJob;
use crate::{
    Amount, Bytes, Count, Cpu, Flag, Git, Invalid, PoolNames, Reference, Seconds, StartAfter, WrittenAfter, document,
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TaskFile {
    /// One line of up to 256 characters, which every user can see. Default: the program's or the script's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The container image. Its entrypoint is not run. Default: the pool's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// A script that runs in each pod before `run`, and in its shell, so a `cd` or an activated environment still
    /// holds. If it fails, so does the rank. Its time counts as running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<String>,
    /// A script for `bash -eo pipefail`, or for `sh -e` if the image has no bash. If the image has no shell at all,
    /// Berth brings one. A list is a program and its arguments. A script or an argument may take 120,000 bytes, and the
    /// whole task 256 KiB. Standard output and standard error go to the same log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Command>,
    /// A folder to upload, relative to the task file. It is not sent if the master already has the same content. Each
    /// pod gets a writable copy at `/berth/workdir/files`, where the command starts.
    ///
    /// It may hold 100,000 entries and, by default, 100 MiB. A link that may lead out of it is refused. `sha256:HASH`
    /// names an earlier upload.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workdir: Option<String>,
    /// Where `workdir` came from. The clients fill this in, except that Python does not for a pipeline's step with its
    /// own `workdir`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<Git>,
    /// How many pods start and stop together, up to 4,096. Default: 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replicas: Option<Count>,
    /// Different commands for different ranks, in place of `run` and `replicas`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roles: Option<Vec<Role>>,
    /// Which roles must succeed. Default: every rank must exit with 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub success_policy: Option<SuccessPolicy>,
    /// With `leader`, only rank 0 runs the command, and starts the others. Default: `all`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch: Option<Launch>,
    /// Makes `run` a Slurm script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slurm: Option<SlurmJob>,
    /// What each pod needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resources: Option<Resources>,
    /// Where it queues. With a list, it runs in whichever can start it first. Default: `default`.
    ///
    /// A list may have 32 pools. None may be a Kueue or Volcano pool, since such a queue tells whether it can start a
    /// task only by starting it. A pool that could never run the task is left out, with a warning. If none could, the
    /// task is refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool: Option<PoolNames>,
    /// One of your teams. Default: your first, or else `default`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    /// From 0 to 100, and higher goes first. Default: 50.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<Count>,
    /// Whether it may be stopped and queued again to make room. In a pool with guarantees, a team's tasks that cannot
    /// be preempted must together fit within its guarantee, so that they cannot keep what they have borrowed. Default:
    /// true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preemptible: Option<Flag>,
    /// The most time that it runs, summed over pauses and attempts. Default: the pool's, or else none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<Seconds>,
    /// After running this long in one go, it yields if others need the room. Default: the pool's, or else none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slice: Option<Seconds>,
    /// The time from SIGTERM to SIGKILL. Default: the pool's, or else 30s.
    ///
    /// An older torchrun, such as that of PyTorch 2.5, would kill its workers 30 s after SIGTERM. The agent prevents
    /// that by freezing torchrun after 27 s. From then on, the workers cannot use its store, so they cannot make a new
    /// process group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grace_period: Option<Seconds>,
    /// How often it starts again after a failure. Interruptions are not counted. Default: 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_restarts: Option<Count>,
    /// The attempt fails when no rank has logged for this long. Each redraw of a progress bar counts as logging. The
    /// task writes its Python stacks to the log before it stops.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stall_timeout: Option<Seconds>,
    /// How long a failed pod stays for `berth exec`, up to 24h. The other ranks are left running. The pods hold their
    /// room and count as usage, and may be preempted even with `preemptible: false`. `time_limit` still applies, but
    /// `stall_timeout` does not. A rank is not kept if it was told to stop, or if its whole container was killed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_on_failure: Option<Seconds>,
    /// The id of a task whose checkpoint folder this one shares, and can change. Both must have the same team,
    /// checkpoint volume and namespace. Both get the event `FolderShared`, and Berth warns if two unfinished tasks can
    /// write to one folder. Several trials may use it only if the folder is sealed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint_from: Option<Count>,
    /// Folders of the working folder that are kept at the same path in the checkpoint folder, and are back in the next
    /// attempt. There may be 16, with no patterns and none inside another. If one was part of the upload, its files are
    /// moved there first, unless newer ones are there. A task that shares a sealed folder can have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Vec<String>>,
    /// Variables, of up to 120,000 bytes each. Names that start with `BERTH_`, and `NVIDIA_VISIBLE_DEVICES`, are
    /// refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub env: Option<BTreeMap<String, String>>,
    /// By variable, the name of one of your own secrets, or `secret/key` of a Kubernetes Secret that the pool offers.
    /// `env` may not set the same variable. A task that names a secret which you lack is refused. So a team-mate who
    /// reruns your task needs their own secret of that name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secrets: Option<BTreeMap<String, String>>,
    /// By mount path, the name of a volume that the pool offers. Nothing may be mounted under `/berth`, `/dev`, `/proc`
    /// or `/sys`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volumes: Option<BTreeMap<String, String>>,
    /// Keeps the pods together in one rack, zone or other level of the pool. If only some roles have GPUs, it applies
    /// to those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topology: Option<Topology>,
    /// Up to 64, for finding tasks. A key is as in Kubernetes, and a value is a line of up to 256 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<BTreeMap<String, String>>,
    /// When you hear of it, and `[]` keeps it silent. An experiment, an array or a pipeline sends one notice for the
    /// whole of it. Default: as you have set with `berth notify`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notify: Option<Vec<Occasion>>,
    /// Up to 1,000 tasks, experiments or arrays to wait for, of any user and in any pool. To wait for a pipeline, name
    /// one of its steps.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "crate::prerequisite::one_or_more")]
    pub after: Option<Vec<WrittenAfter>>,
    /// When it joins the queue, where it then waits for room like any other work. It is a time with `Z` or an offset,
    /// or a length from its submission.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_after: Option<StartAfter>,
    /// Maps each mount path to the id of other work, whose checkpoint folder is mounted there read-only. There may be
    /// 32. A path must not hold a volume or another input.
    ///
    /// An input must belong to one of your teams, and be on the same checkpoint volume and in the same namespace. Pools
    /// with the same `checkpoint_store` count as one volume, even across clusters. An array with `checkpoint_from`
    /// cannot be an input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<BTreeMap<String, Reference>>,
    /// Makes it an array: the same task once for each index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub array: Option<Array>,
    /// Makes it a pipeline of up to 200 steps, which are stored together or not at all. A key has up to 63 letters,
    /// digits, `-` and `_`, and is not a number.
    ///
    /// The other fields are defaults for each step. A step's `resources`, `env`, `secrets`, `volumes`, `labels` and
    /// `inputs` are merged with the default, key by key. Its `after` is added to the default. Any other field replaces
    /// it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(no_recursion)]
    pub steps: Option<BTreeMap<String, TaskFile>>,
    /// Makes it an experiment over these values and ranges. Together they may take 100,000 bytes as JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub hyperparameters: Option<Hparams>,
    /// How an experiment chooses its trials. Default: one trial.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub searcher: Option<Searcher>,
}

impl TaskFile {
    pub fn is_experiment(&self) -> bool {
        self.hyperparameters.is_some() || self.searcher.is_some() || self.array.is_some()
    }

    /// Puts an upload, if there is one, in place of the file's own.
    pub fn use_upload(&mut self, workdir: Option<String>, git: Option<Git>) {
        if workdir.is_some() {
            self.workdir = workdir;
            self.git = git;
        }
    }

    /// This file with one `path.to.key=value` applied.
    pub fn with(&self, assignment: &str) -> Result<Self, Invalid> {
        let malformed = || Invalid::new("", format!("`{assignment}` is not KEY=VALUE, such as resources.gpus=2"));
        let (path, text) = assignment.split_once('=').ok_or_else(malformed)?;
        if let Some((name, rest)) = path.strip_prefix("steps.").and_then(|rest| rest.split_once('.')) {
            return self.with_step_changed(name, &format!("{rest}={text}"));
        }
        // Keys of these maps may hold dots themselves, and their values are always text.
        let text_map =
            path.split_once('.').filter(|(map, _)| matches!(*map, "env" | "labels" | "secrets" | "volumes" | "inputs"));
        let keys = text_map.map_or_else(|| path.split('.').collect(), |(map, key)| vec![map, key]);
        let mut file = serde_json::json!(self);
        let mut place = &mut file;
        for key in &keys {
            if place.is_null() {
                *place = Value::Object(Default::default());
            }
            place = match place {
                Value::Object(map) => Some(map.entry(*key).or_insert(Value::Null)),
                Value::Array(list) => key.parse().ok().and_then(|index: usize| list.get_mut(index)),
                _ => None,
            }
            .ok_or_else(|| Invalid::new(path, format!("there is no `{key}` to set here")))?;
        }
        let is_text = text_map.is_some() || keys.contains(&"env") && keys.last() != Some(&"env");
        let is_text =
            is_text || matches!(keys.last(), Some(&"run" | &"setup" | &"name")) || !text.starts_with(['[', '{']);
        // A hyperparameter has no declared type, so what looks like a number is one.
        let is_text = is_text
            && !(keys.first() == Some(&"hyperparameters")
                && document::parse::<Value>(text).is_ok_and(|it| !it.is_string()));
        let is_text = is_text && path != "searcher.divisor";
        // `null` takes a field out, but as a variable or a label it is a word like any other.
        let is_text = is_text && (text != "null" || text_map.is_some() || keys.contains(&"env"));
        // The value goes in as typed, so that no detour through numbers changes it.
        let marker = "\u{1}value";
        *place = marker.into();
        let value = if is_text { Value::from(text).to_string() } else { text.to_owned() };
        let edited = file.to_string().replacen(&Value::from(marker).to_string(), &value, 1);
        document::parse(&edited).map_err(|invalid| Invalid { line: None, ..invalid })
    }
}

/// A script, or a program with its arguments.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[serde(untagged)]
pub enum Command {
    Script(String),
    Argv(Vec<String>),
}

impl Command {
    pub fn words(&self) -> &[String] {
        match self {
            Self::Script(script) => std::slice::from_ref(script),
            Self::Argv(words) => words,
        }
    }

    /// One script that runs `setup` and then this, so that what `setup` exports or activates holds.
    pub fn after_setup(&self, setup: Option<&str>) -> Self {
        let Some(setup) = setup else { return self.clone() };
        let command = match self {
            Self::Script(script) => script.clone(),
            Self::Argv(words) => {
                let quoted: Vec<String> =
                    words.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''"))).collect();
                format!("exec {}", quoted.join(" "))
            }
        };
        // A shell with -e goes on after a failed `a && b`, and the blank line ends a trailing backslash.
        Self::Script(format!("{setup}\n\n(exit $?) || exit\n{command}"))
    }
}

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CommandVisitor)
    }
}

struct CommandVisitor;

impl<'de> Visitor<'de> for CommandVisitor {
    type Value = Command;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a script, or a list of a program and its arguments")
    }

    fn visit_str<E: Error>(self, script: &str) -> Result<Command, E> {
        Ok(Command::Script(script.to_owned()))
    }

    /// `true` and `false` are programs too.
    fn visit_bool<E: Error>(self, program: bool) -> Result<Command, E> {
        Ok(Command::Script(program.to_string()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Command, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Command::Argv)
    }

    fn visit_map<A: MapAccess<'de>>(self, _: A) -> Result<Command, A::Error> {
        Err(A::Error::custom("this reads as keys with values; quote the command, or start it with `|` on a new line"))
    }
}

/// Some of a task's pods, with a command of their own. Ranks are numbered through the roles in order, so put first the
/// role that the others connect to. A task without roles has one, named `main`.
///
/// Neighbouring roles with the same image and resources form a *pod set*, and a task may have 8. A Kueue pool takes
/// several only with `workload: jobset`, and then counts each role as one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Role {
    /// Pods find it in `BERTH_ROLE`.
    pub name: String,
    /// Its number of pods. Default: 1.
    #[serde(default = "one")]
    pub replicas: Count,
    /// As the task's `run`.
    pub run: Command,
    /// Variables, which win over the task's.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    /// In place of the task's image.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// For each of its pods. What it leaves out is the task's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resources: Option<RoleResources>,
}

impl Role {
    /// With the task's variables, image and resources.
    pub fn new(name: &str, replicas: u32, run: Command) -> Self {
        Self {
            name: name.to_owned(),
            replicas: Count(replicas),
            run,
            env: BTreeMap::new(),
            image: None,
            resources: None,
        }
    }
}

/// For each pod of a role. What it leaves out is the task's, or else the pool's default for the role's own GPUs. So
/// write `gpus: 0` for a role that needs none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RoleResources {
    /// Whole GPUs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpus: Option<Count>,
    /// Cores to request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu: Option<Cpu>,
    /// The request and the limit, which includes `shm`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Bytes>,
    /// The size of `/dev/shm`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shm: Option<Bytes>,
    /// The node's own disk: the container's files, its log and its workdir.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disk: Option<Bytes>,
}

impl RoleResources {
    pub fn over(self, task: Resources) -> Resources {
        Resources {
            gpus: self.gpus.unwrap_or(task.gpus),
            cpu: self.cpu.or(task.cpu),
            memory: self.memory.or(task.memory),
            shm: self.shm.or(task.shm),
            disk: self.disk.or(task.disk),
        }
    }
}

fn one() -> Count {
    Count(1)
}

/// Once the policy is met, the task succeeds and its other ranks are stopped. Until then, a failure of any rank fails
/// the attempt. Workers often crash while their broker is finishing, so Berth waits 5 s before it counts a failure
/// outside `targets`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SuccessPolicy {
    /// Whether all of the targets' pods must succeed, or any one.
    pub operator: Operator,
    /// Role names. Default: every role.
    pub targets: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum Operator {
    #[default]
    #[serde(alias = "all")]
    All,
    #[serde(alias = "any")]
    Any,
}

/// Which ranks run the command.
///
/// With `leader`, every pod runs `setup`. When all have finished it, rank 0 alone runs `run`. That gets the variables
/// and the folder that `setup` left, but not its shell functions. With `roles`, only the first role's `run` is used.
/// `success_policy` is refused, since the exit code of `run` decides the task.
///
/// If a rank has gone by the time `run` ends, Berth ignores that code, and judges the task by what happened to the
/// rank. A stop sends SIGTERM once to each command, in its own pod.
///
/// For the commands that `berth-each` and `berth-rsh` start on other ranks:
///
/// - Each gets all of the caller's input, and has no terminal.
/// - Output goes to the caller. Lines of up to 64 KiB from different ranks do not mix.
/// - SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGURG, SIGUSR1 and SIGUSR2 are passed on. If the caller dies, the command is
///   killed.
/// - A process that is left in the background goes on, and writes to its own rank's log.
/// - A failure of the tool itself gives the code 255.
/// - A command's words must be UTF-8, and a rank runs at most 8,192 commands at once.
///
/// Ranks obey only callers that have the attempt's key. Each pod fetches the key from the master, so the master needs a
/// `pod_url`. Anyone who may `exec` into the pod can read the key. Traffic between ranks is not encrypted.
///
/// Rank 0 listens on port 29499, and the others on any free port. So a NetworkPolicy must allow all ports between a
/// task's pods. With `hostNetwork`, rank 0's port is 11000 plus the task's id modulo 9000. If a rank cannot reach rank
/// 0 for five minutes, the task fails.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Launch {
    #[default]
    All,
    /// Only rank 0, which starts what the others run.
    Leader,
}

impl Launch {
    pub fn is_all(&self) -> bool {
        *self == Self::All
    }
}

/// For each pod. Berth refuses a request that is above a quota, or a pod that is too large for every node of a `berth`
/// pool.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Resources {
    /// Whole GPUs.
    pub gpus: Count,
    /// Cores to request. They are a limit too only in a pool with `limit_cpu`. Default: the pool's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu: Option<Cpu>,
    /// The request and the limit, which includes `shm`. At least 6Mi. Default: the pool's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Bytes>,
    /// The size of `/dev/shm`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shm: Option<Bytes>,
    /// The node's own disk: the container's files, its log and its workdir. It is both a request and a limit, of at
    /// least 1Mi. No quota counts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disk: Option<Bytes>,
}

impl Resources {
    pub fn amount(&self) -> Amount {
        Amount {
            gpus: self.gpus.0.into(),
            cpu_millis: self.cpu.unwrap_or_default().0,
            memory_bytes: self.memory.unwrap_or_default().0,
        }
    }
}

/// Give either `required` or `preferred`. Its value is a level of the pool's `topology`, such as `rack`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Topology {
    /// It waits until all its pods fit in one part of this level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required: Option<String>,
    /// Its pods go in one part of this level if they fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preferred: Option<String>,
}

impl Topology {
    pub fn level(&self) -> Option<&str> {
        self.required.as_deref().or(self.preferred.as_deref())
    }
}
