//! The options of `sbatch`, and what Berth does about each.

use std::collections::BTreeMap;

use berth_slurm::getopt::{self, Given, Table};
use berth_slurm::{Refusal, values};

use super::header::Header;
use crate::{Invalid, excerpt};

#[derive(Clone, Copy)]
enum Treatment {
    Mapped,
    /// It asks for what happens anyway, or only changes what `sbatch` itself says.
    Needless,
    /// It cannot change the result. The text says what happens instead.
    Noted(&'static str),
    Refused(&'static str),
}

const OPTIONS: &Table<Treatment> = &[
    (
        "job-name,J= partition,p= account,A= nodes,N= ntasks,n= ntasks-per-node= tasks-per-node= ntasks-per-gpu= \
         cpus-per-task,c= cpus-per-gpu= mincpus= mem= mem-per-cpu= mem-per-gpu= tmp= gres= gpus,G= gpus-per-node= \
         gpus-per-task= exclusive? use-min-nodes nodelist,w= constraint,C= time,t= array,a= dependency,d= begin,b= \
         export= output,o= error,e= input,i= open-mode= chdir,D= workdir= container-workdir= requeue no-requeue \
         signal= mail-type= container-image= image= comment= wrap= parsable wait,W test-only",
        Treatment::Mapped,
    ),
    ("verbose,v quiet,Q ignore-pbs wait-all-nodes= no-container-mount-home container-writable", Treatment::Needless),
    ("qos,q= nice? priority=", Treatment::Noted("the task has the usual priority, which `berth priority` changes")),
    ("exclude,x=", Treatment::Noted("any node of the pool may be used, but one that breaks tasks is kept out")),
    (
        "reservation= clusters,M= cluster= cluster-constraint=",
        Treatment::Noted("the task waits in its pool like any other"),
    ),
    ("prefer= batch=", Treatment::Noted("only --constraint and a GPU's type choose the pool")),
    ("mail-user=", Treatment::Noted("notices go to the addresses that you have set with `berth notify`")),
    ("time-min=", Treatment::Noted("the task waits until it can have its whole time limit")),
    ("kill-on-invalid-dep=", Treatment::Noted("a task whose dependency cannot be met is always cancelled")),
    ("no-kill,k?", Treatment::Noted("if a node fails, the whole task is requeued")),
    ("licenses,L=", Treatment::Noted("Berth counts no licences, so the task does not wait for one")),
    ("oversubscribe,s share overcommit,O", Treatment::Noted("the task gets the CPUs that it asks for, as its own")),
    (
        "switches= contiguous spread-job network= segment=",
        Treatment::Noted("Berth chooses the nodes; a task file's `topology` keeps them close"),
    ),
    ("distribution,m=", Treatment::Noted("tasks are numbered node by node; `srun -m cyclic` deals them out in turn")),
    (
        "hint= threads-per-core= cores-per-socket= sockets-per-node= ntasks-per-core= ntasks-per-socket= \
         gpus-per-socket= extra-node-info,B= core-spec,S= thread-spec= mem-bind= cpu-bind= cpu_bind= gpu-bind= \
         tres-bind= gres-flags=",
        Treatment::Noted("the node decides which cores and GPUs a pod gets"),
    ),
    ("cpu-freq= gpu-freq= power= reboot delay-boot=", Treatment::Noted("the nodes are used as they are")),
    (
        "wckey= mcs-label= profile= acctg-freq= extra=",
        Treatment::Noted("use is counted by user and team, and `berth top` shows it"),
    ),
    ("get-user-env? propagate?", Treatment::Noted("variables and limits are those of the image")),
    (
        "container-name= container-remap-root no-container-remap-root container-entrypoint no-container-entrypoint \
         container-readonly container-mount-home container-env=",
        Treatment::Noted("the script runs as the image's user, with the task's folder and without the entry point"),
    ),
    ("container-mounts=", Treatment::Refused("a pod mounts only what its pool offers; use `volumes` in a task file")),
    ("container=", Treatment::Refused("a node cannot reach a bundle; name an image with --container-image")),
    ("hold,H", Treatment::Refused("no task is submitted paused; use --begin, or `berth pause` afterwards")),
    ("deadline=", Treatment::Refused("Berth does not give up a task for starting late")),
    ("uid= gid=", Treatment::Refused("the image and the pool decide the user")),
    ("bb= bbf=", Treatment::Refused("Berth has no burst buffers; use `inputs` in a task file")),
    ("nodefile,F=", Treatment::Refused("Berth chooses the nodes; give their number with --nodes")),
    ("export-file=", Treatment::Refused("no file of variables is read; use --export")),
    ("tres-per-task=", Treatment::Refused("use --cpus-per-task and --gpus-per-task")),
];

/// Options that mean the same, or that undo each other, are kept under one name.
const SAME_AS: [(&str, &str); 5] = [
    ("tasks-per-node", "ntasks-per-node"),
    ("workdir", "chdir"),
    ("container-workdir", "chdir"),
    ("image", "container-image"),
    ("no-requeue", "requeue"),
];

/// The words after `sbatch`.
pub struct CommandLine<'a> {
    pub flags: &'a [String],
    /// The script and its arguments.
    pub rest: &'a [String],
    pub is_wrapped: bool,
}

pub fn split_command_line(words: &[String]) -> Result<CommandLine<'_>, Invalid> {
    let (options, rest) = getopt::read(OPTIONS, words).map_err(|why| Invalid::new("", why))?;
    let (flags, rest) = words.split_at(words.len() - rest.len());
    Ok(CommandLine { flags, rest, is_wrapped: options.iter().any(|option| option.name == "wrap") })
}

/// One option as it was last given.
#[derive(Clone)]
pub struct Setting {
    pub name: &'static str,
    pub value: String,
    /// None for a flag.
    line: Option<u64>,
    treatment: Treatment,
}

impl Setting {
    pub fn refuse(&self, why: impl Into<String>) -> Invalid {
        Invalid { line: self.line, ..Invalid::new(format!("--{}", self.name), why) }
    }

    pub fn note(&self, what: impl Into<String>) -> String {
        self.refuse(what).to_string()
    }

    pub fn read<'a, T>(&'a self, parse: impl FnOnce(&'a str) -> Result<T, Refusal>) -> Result<T, Invalid> {
        let hint =
            if self.value.contains('$') { "; as in Slurm, no variable is filled in on an #SBATCH line" } else { "" };
        parse(&self.value).map_err(|why| self.refuse(why + hint))
    }
}

pub struct Options(BTreeMap<&'static str, Setting>);

impl Options {
    /// A later one wins, and flags come last.
    pub fn read(header: &Header, flags: &[String]) -> Result<Self, Invalid> {
        let mut settings = BTreeMap::new();
        let lines = header.lines.iter().map(|(number, words)| (Some(*number), &words[..]));
        for (line, words) in lines.chain([(None, flags)]) {
            let refuse = |why: String| Invalid { line, ..Invalid::new("", why) };
            let (given, rest) = getopt::read(OPTIONS, words).map_err(refuse)?;
            for Given { name, value, treatment } in given {
                let key = SAME_AS.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, key)| key);
                settings.insert(key, Setting { name, value, line, treatment });
            }
            if let Some(stray) = rest.first() {
                return Err(refuse(explain_stray(stray, words)));
            }
        }
        for setting in settings.values() {
            if let Treatment::Refused(why) = setting.treatment {
                return Err(setting.refuse(format!("cannot be honoured, since {why}")));
            }
        }
        Ok(Self(settings))
    }

    pub fn get(&self, name: &str) -> Option<&Setting> {
        self.0.get(name)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(|setting| setting.value.clone()).filter(|value| !value.is_empty())
    }

    pub fn read_with<'a, T>(
        &'a self,
        name: &str,
        parse: impl FnOnce(&'a str) -> Result<T, Refusal>,
    ) -> Result<Option<T>, Invalid> {
        self.get(name).map(|setting| setting.read(parse)).transpose()
    }

    pub fn count(&self, name: &str) -> Result<Option<u32>, Invalid> {
        self.read_with(name, values::count)
    }

    /// The one of these that is given, if any.
    pub fn one_of(&self, names: &[&str]) -> Result<Option<&Setting>, Invalid> {
        let mut given = names.iter().filter_map(|name| self.get(name));
        match (given.next(), given.next()) {
            (Some(first), Some(second)) => Err(second.refuse(format!("cannot go with --{}; keep one", first.name))),
            (first, _) => Ok(first),
        }
    }

    /// A line for each option that has no effect.
    pub fn notes(&self) -> Vec<String> {
        let note = |setting: &Setting| match setting.treatment {
            Treatment::Noted(instead) => Some(setting.note(format!("has no effect; {instead}"))),
            _ => None,
        };
        let mut settings: Vec<&Setting> = self.0.values().collect();
        settings.sort_by_key(|setting| setting.line);
        settings.into_iter().filter_map(note).collect()
    }
}

fn explain_stray(word: &str, line: &[String]) -> String {
    let shown = excerpt(word, 100);
    match word {
        "hetjob" | "packjob" | ":" => "a job of several parts cannot be converted; use `roles` in a task file".into(),
        _ if line.concat().contains(['<', '{']) => "it holds a placeholder; fill that in".to_owned(),
        _ if word.starts_with(['–', '—', '−']) => {
            format!("`{shown}` begins with a long dash; type plain hyphens")
        }
        _ if line.iter().any(|word| word.starts_with('=') || word.ends_with('=')) => {
            "there is a space beside `=`, which Slurm refuses too; remove it".to_owned()
        }
        _ => format!("`{shown}` is not an option; quote a value that has spaces, and begin a comment with #"),
    }
}
