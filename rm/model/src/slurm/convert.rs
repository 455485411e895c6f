//! Makes the task file for a script.

use std::collections::BTreeMap;

use berth_slurm::{Refusal, Warning, values};
use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

use super::options::Options;
use super::site::{Site, Wishes};
use super::size::{self, Gpus, Size};
use super::{SlurmJob, begin, body, header};
use crate::api::{Occasion, SlurmConversion, SlurmScript};
use crate::experiment::Array;
use crate::{Command, Count, Invalid, On, Reference, Seconds, TaskFile, WrittenAfter, excerpt, names};

const MOST_BYTES: usize = 120_000;
const MOST_RUNNING: u32 = 1000;
/// The longest that a stop is put off for `--signal`.
const LONGEST_LEAD_SECONDS: u32 = 300;
/// From SIGTERM until the kill, as Slurm's `KillWait`.
const KILL_WAIT_SECONDS: u32 = 30;
/// Slurm passes these on as they were written, and some scripts read them.
const ECHOED: [(&str, &str); 3] =
    [("gpus", "SLURM_GPUS"), ("gpus-per-node", "SLURM_GPUS_PER_NODE"), ("cpus-per-gpu", "SLURM_CPUS_PER_GPU")];
const ECHOED_IN_MEGABYTES: [(&str, &str); 2] =
    [("mem-per-cpu", "SLURM_MEM_PER_CPU"), ("mem-per-gpu", "SLURM_MEM_PER_GPU")];

/// A script whose options have been found.
pub struct Script<'a> {
    given: &'a SlurmScript,
    text: String,
    options: Options,
    warnings: Vec<String>,
}

/// What `--dependency` waits for.
#[derive(Default)]
pub struct Waits {
    pub after: Vec<WrittenAfter>,
    /// Also for the end of the user's earlier work with the same name, which only the master can name.
    pub is_singleton: bool,
}

impl<'a> Script<'a> {
    pub fn read(given: &'a SlurmScript) -> Result<Self, Invalid> {
        let no_lines = header::Header { lines: Vec::new(), warnings: Vec::new() };
        let text = match (&given.script, Options::read(&no_lines, &given.flags)?.get("wrap")) {
            (Some(script), None) => script.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"),
            (None, Some(wrap)) => format!("#!/bin/sh\n{}\n", wrap.value),
            (Some(_), Some(wrap)) => return Err(wrap.refuse("cannot go with a script; give one of the two")),
            (None, None) => return Err(Invalid::new("script", "is missing; give one, or --wrap")),
        };
        Invalid::unless(text.len() <= MOST_BYTES, "", || {
            format!("the script is over {MOST_BYTES} bytes; move some of it into a file that it calls")
        })?;
        let header = header::read(&text)?;
        let options = Options::read(&header, &given.flags)?;
        if let (Some(_), Some(wrap)) = (&given.script, options.get("wrap")) {
            return Err(wrap.refuse("cannot go with a script; remove it"));
        }
        let warnings = [header.warnings, options.notes(), body::warnings(&text)].concat();
        Ok(Self { given, text, options, warnings })
    }

    pub fn waits(&self) -> Result<Waits, Invalid> {
        Ok(self.options.read_with("dependency", read_waits)?.unwrap_or_default())
    }

    pub fn convert(&self, site: &Site, now: Timestamp) -> Result<SlurmConversion, Invalid> {
        let options = &self.options;
        let mut warnings = self.warnings.clone();
        let gpus = Gpus::read(options, &mut warnings)?;
        let wishes = Wishes { options, gpu_type: gpus.kind, has_gpus: gpus.is_any(), is_lenient: self.given.lenient };
        let (pool, others) = site.choose(&wishes, &mut warnings)?;
        let size = size::work_out(options, &gpus, &pool, &mut warnings)?;
        // With options such as --exclusive, a script asks for another size in each pool, and a task has only one.
        let alike = others
            .iter()
            .filter(|it| size::work_out(options, &gpus, it, &mut Vec::new()).is_ok_and(|other| other == size));
        let pools: Vec<String> = std::iter::once(&pool).chain(alike).map(|it| it.name.clone()).collect();
        if let Some(setting) = options.get("partition").filter(|it| it.value.split(',').count() > pools.len()) {
            warnings.push(setting.note(format!("the task waits only in {}, which it fits", pools.join(" and "))));
        }
        let Size { nodes, resources, job } = size;
        let time_limit = options.read_with("time", values::time_limit_seconds)?.flatten();
        let lead = self.read_lead(time_limit, &mut warnings)?;
        let (env, exported) = self.read_variables(&mut warnings)?;
        let offset = Offset::from_seconds(self.given.utc_offset_seconds)
            .map_err(|_| Invalid::new("utc_offset_seconds", "is more than a day"))?;
        let now = now.to_zoned(TimeZone::fixed(offset));
        let passes_all = options.text("export").is_none_or(|list| list.to_uppercase().starts_with("ALL"));
        let is_missed = |name: &String| passes_all && !env.contains_key(name) && !exported.contains(name);
        let unset = body::unset_variables(&self.text).into_iter().filter(is_missed).collect();

        let file = TaskFile {
            name: Some(self.name()),
            image: options.read_with("container-image", read_image)?,
            run: Some(Command::Script(self.text.clone())),
            replicas: Some(Count(nodes)),
            slurm: Some(self.complete(job, &mut warnings)?),
            resources: Some(resources),
            pool: crate::PoolNames::from_entries(&pools).ok(),
            team: self.read_team(&mut warnings),
            time_limit: time_limit.map(Seconds),
            grace_period: lead.map(|lead| Seconds(lead + KILL_WAIT_SECONDS)),
            env: Some(env).filter(|env| !env.is_empty()),
            labels: options.text("comment").map(|comment| [("comment".to_owned(), excerpt(&comment, 255))].into()),
            notify: self.read_occasions(&mut warnings),
            after: Some(self.waits()?.after).filter(|after| !after.is_empty()),
            start_after: options.read_with("begin", |text| begin::read(text, &now))?,
            array: self.read_array(&mut warnings)?,
            ..TaskFile::default()
        };
        if let Some(setting) = options.get("dependency").filter(|_| self.given.lenient)
            && self.waits()?.is_singleton
        {
            warnings.push(setting.note("a file cannot hold `singleton`; only `berth sbatch` waits for namesakes"));
        }
        let is_given = |name| options.get(name).is_some();
        let (parsable, wait, test_only) = (is_given("parsable"), is_given("wait"), is_given("test-only"));
        Ok(SlurmConversion { file, warnings, exported, unset, parsable, wait, test_only })
    }

    fn name(&self) -> String {
        let unnamed = if self.given.script.is_some() { "sbatch" } else { "wrap" };
        self.options.text("job-name").or(self.given.file_name.clone()).unwrap_or(unnamed.to_owned())
    }

    fn read_occasions(&self, warnings: &mut Vec<String>) -> Option<Vec<Occasion>> {
        let setting = self.options.get("mail-type")?;
        let mut wanted = Vec::new();
        for kind in setting.value.to_uppercase().split(',') {
            match kind {
                "NONE" => {}
                "BEGIN" => wanted.push(Occasion::Start),
                "END" => wanted.push(Occasion::End),
                "FAIL" | "TIME_LIMIT" => wanted.push(Occasion::Failure),
                "ALL" => wanted.extend([Occasion::Start, Occasion::End]),
                other => warnings.push(setting.note(format!("Berth has no notice for {}", excerpt(other, 50)))),
            }
        }
        Some(Occasion::ALL.iter().copied().filter(|occasion| wanted.contains(occasion)).collect())
    }

    fn read_team(&self, warnings: &mut Vec<String>) -> Option<String> {
        let setting = self.options.get("account")?;
        let team = setting.value.split('@').next()?.to_lowercase();
        if setting.value.contains('@') {
            warnings.push(setting.note(format!("the team is {team}; what follows the @ has no effect")));
        }
        Some(team).filter(|team| !team.is_empty())
    }

    /// Adds to the counts of tasks all else that goes under `slurm`.
    fn complete(&self, job: SlurmJob, warnings: &mut Vec<String>) -> Result<SlurmJob, Invalid> {
        let options = &self.options;
        if let Some(setting) = options.get("input").filter(|setting| !["/dev/null", "none"].contains(&&*setting.value))
        {
            return Err(setting.refuse("cannot be honoured; give the file to a command with `<`"));
        }
        if let Some(setting) = options.get("open-mode").filter(|setting| !setting.value.starts_with(['a', 'A'])) {
            warnings.push(setting.note("has no effect; output is always added to what the file holds"));
        }
        if let Some(setting) = options.get("chdir").filter(|setting| setting.value.starts_with(['/', '~'])) {
            warnings.push(setting.note("if the pod has no such folder, the script starts in the uploaded one"));
        }
        let is_never_requeued = options.get("requeue").is_some_and(|setting| setting.name == "no-requeue");
        Ok(SlurmJob {
            signal: options.text("signal"),
            max_requeues: is_never_requeued.then_some(Count(0)),
            output: options.text("output"),
            error: options.text("error"),
            chdir: options.text("chdir"),
            args: self.given.args.clone(),
            ..job
        })
    }

    /// How long a stop is to wait after the signal of `--signal`.
    fn read_lead(&self, time_limit: Option<u32>, warnings: &mut Vec<String>) -> Result<Option<u32>, Invalid> {
        let Some(setting) = self.options.get("signal") else { return Ok(None) };
        let Warning { seconds, .. } = setting.read(str::parse)?;
        if time_limit.is_some_and(|limit| limit <= seconds) {
            warnings.push(setting.note("the time limit is no longer than this, so the signal comes halfway through"));
        }
        if seconds > LONGEST_LEAD_SECONDS {
            warnings.push(setting.note(format!("before a preemption, it comes {LONGEST_LEAD_SECONDS} s ahead")));
        }
        Ok(Some(seconds.min(LONGEST_LEAD_SECONDS)))
    }

    /// Also returns the names whose values the client has.
    fn read_variables(&self, warnings: &mut Vec<String>) -> Result<(BTreeMap<String, String>, Vec<String>), Invalid> {
        let mut env = BTreeMap::new();
        for (option, variable) in ECHOED {
            env.extend(self.options.text(option).map(|value| (variable.to_owned(), value)));
        }
        for (option, variable) in ECHOED_IN_MEGABYTES {
            let size = self.options.read_with(option, values::megabytes)?;
            env.extend(size.map(|size| (variable.to_owned(), size.to_string())));
        }
        let mut exported = Vec::new();
        let Some(setting) = self.options.get("export") else { return Ok((env, exported)) };
        let is_variable = |entry: &&str| !["ALL", "NONE", "NIL", ""].contains(&entry.to_uppercase().as_str());
        for entry in split_outside_quotes(&setting.value).filter(is_variable) {
            let (name, value) = entry.split_once('=').map_or((entry, None), |(name, value)| (name, Some(value)));
            if value.is_none() && body::is_of_the_machine(name) {
                warnings.push(setting.note(format!("{name} is the image's, and not that of your machine")));
                continue;
            }
            names::variable(name).map_err(|why| setting.refuse(why))?;
            match value {
                Some(value) => drop(env.insert(name.to_owned(), value.trim_matches(['"', '\'']).to_owned())),
                None => exported.push(name.to_owned()),
            }
        }
        Ok((env, exported))
    }

    fn read_array(&self, warnings: &mut Vec<String>) -> Result<Option<Array>, Invalid> {
        let Some(setting) = self.options.get("array") else { return Ok(None) };
        let (indexes, at_once) = setting.value.split_once('%').unwrap_or((&setting.value, "0"));
        let at_once = (at_once != "0").then(|| setting.read(|_| values::count(at_once))).transpose()?;
        if at_once > Some(MOST_RUNNING) {
            warnings.push(setting.note(format!("at most {MOST_RUNNING} elements run at once")));
        }
        let array = Array {
            count: None,
            indexes: Some(setting.read(|_| indexes.trim_matches(['[', ']']).parse())?),
            max_running: at_once.map(|count| Count(count.min(MOST_RUNNING))),
        };
        array.clone().resolve().map_err(|invalid| setting.refuse(invalid.message))?;
        Ok(Some(array))
    }

    /// Gives the master's complaint about a field of the task the line of the option behind it.
    pub fn locate(&self, invalid: Invalid) -> Invalid {
        let options: &[&str] = match invalid.field.as_str() {
            "team" => &["account"],
            "pool" => &["partition"],
            "replicas" => &["nodes", "ntasks"],
            "resources.gpus" => &["gres", "gpus-per-node", "gpus", "gpus-per-task"],
            "resources.cpu" => &["cpus-per-task", "cpus-per-gpu", "ntasks-per-node", "ntasks"],
            "resources.memory" => &["mem", "mem-per-cpu", "mem-per-gpu"],
            "image" if self.options.get("container-image").is_none() => {
                return Invalid::new("", format!("{} with --container-image", invalid.message));
            }
            "image" => &["container-image"],
            field if field.starts_with("after") => &["dependency"],
            _ => &[],
        };
        options.iter().find_map(|name| self.options.get(name)).map_or(invalid.clone(), |it| it.refuse(invalid.message))
    }
}

fn split_outside_quotes(list: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    list.split(move |character| {
        is_quoted ^= character == '"' || character == '\'';
        character == ',' && !is_quoted
    })
}

fn read_image(text: &str) -> Result<String, Refusal> {
    if text.starts_with(['/', '.', '~']) || [".sqsh", ".sif", ".squashfs"].iter().any(|ending| text.ends_with(ending)) {
        return Err("a node cannot start from a file; name the image in a registry".to_owned());
    }
    let image = text.trim_start_matches("docker:").trim_start_matches('/').replace('#', "/");
    names::image(&image).map(|()| image)
}

fn read_waits(text: &str) -> Result<Waits, Refusal> {
    if text.contains('?') {
        return Err("`?` cannot be honoured, since a task waits for all that it names".to_owned());
    }
    let mut waits = Waits::default();
    for entry in text.split(',').filter(|entry| !entry.is_empty()) {
        let (kind, ids) = entry.split_once(':').unwrap_or(("afterany", entry));
        let on = match kind.to_lowercase().as_str() {
            _ if entry.eq_ignore_ascii_case("singleton") => {
                waits.is_singleton = true;
                continue;
            }
            "afterok" => On::Success,
            "afterany" => On::End,
            "afternotok" => On::Failure,
            _ => return Err(format!("`{kind}` cannot be honoured; use afterok, afterany, afternotok or singleton")),
        };
        for id in ids.split(':') {
            let hint = if id.contains('_') { "; an array's element has an id of its own" } else { "" };
            let id = id.parse().map_err(|_| format!("`{id}` is not an id{hint}"))?;
            waits.after.push(WrittenAfter { id: Reference::Id(id), on });
        }
    }
    Ok(waits)
}
