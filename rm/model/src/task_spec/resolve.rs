//! Checks a task file against its pool and fills in the defaults.

use std::collections::BTreeMap;

use super::TaskSpec;
use crate::api::Occasion;
use crate::{
    Amount, Bytes, Command, Count, Cpu, Invalid, Launch, PoolNames, PoolSpec, Prerequisites, Resources, Role,
    SchedulerKind, Seconds, TaskFile, excerpt, names, one_of,
};

const DEFAULT_GRACE_PERIOD: Seconds = Seconds(30);
const LONGEST_KEEPING: Seconds = Seconds(86_400);
const MAX_NAME_CHARS: usize = 256;
const MAX_REPLICAS: u32 = 4096;
const MAX_LABELS: usize = 64;
/// Linux takes no longer argument or variable than 128 KiB.
const MAX_TEXT_BYTES: usize = 120_000;
/// Keeps a Job, with its text escaped, well below etcd's limit.
const MAX_SPEC_BYTES: usize = 256 * 1024;

pub struct Submitter<'a> {
    pub teams: &'a [String],
    /// An admin may submit for any team.
    pub is_admin: bool,
}

impl TaskFile {
    pub fn pool_names(&self) -> PoolNames {
        self.pool.clone().unwrap_or_else(|| "default".to_owned().into())
    }

    /// Its own name, or else one taken from its first command.
    pub fn name_or_default(&self) -> String {
        let first_command = self.run.as_ref().or(self.roles.iter().flatten().map(|role| &role.run).next());
        let name = self.name.clone().filter(|name| !name.trim().is_empty());
        name.unwrap_or_else(|| name_after(first_command))
    }
}

impl TaskSpec {
    pub fn resolve(file: TaskFile, pool: &PoolSpec, submitter: &Submitter<'_>) -> Result<Self, Invalid> {
        Invalid::unless(file.steps.is_none(), "steps", || "makes this a pipeline; send it to POST /pipelines".into())?;
        let experiments_field = match (&file.array, &file.searcher) {
            (Some(_), _) => "array",
            (_, Some(_)) => "searcher",
            _ => "hyperparameters",
        };
        Invalid::unless(!file.is_experiment(), experiments_field, || {
            "makes this an experiment; send it to POST /experiments".into()
        })?;
        check_commands(&file)?;
        let of_roles = file.roles.iter().flatten().map(|role| role.image.clone()).collect::<Option<Vec<_>>>();
        let of_first_role = of_roles.and_then(|images| images.into_iter().next());
        let no_image = || Invalid::new("image", format!("the pool {} has no default image; name one", pool.name));
        let launch = file.launch.or(file.slurm.as_ref().map(|_| Launch::Leader)).unwrap_or_default();
        let image = file.image.as_ref().or(of_first_role.as_ref()).or(pool.defaults.image.as_ref());
        let mut roles = file.roles.clone().unwrap_or_default();
        let resources = fill_task_and_roles(file.resources.unwrap_or_default(), &mut roles, pool)?;
        let preemptible = file.preemptible.is_none_or(|flag| flag.0);
        let spec = Self {
            name: file.name_or_default(),
            prerequisites: Prerequisites::resolve(&file, jiff::Timestamp::now())?,
            image: image.ok_or_else(no_image)?.trim().to_owned(),
            replicas: file.run.as_ref().map(|_| file.replicas.map_or(1, |count| count.0)),
            setup: file.setup.filter(|setup| !setup.trim().is_empty()),
            run: file.run,
            git: file.git.filter(|_| file.workdir.is_some()).map(Box::new),
            workdir: file.workdir,
            roles,
            success_policy: file.success_policy,
            launch,
            slurm: file.slurm.map(Box::new),
            resources,
            pool: pool.name.clone(),
            choices: None,
            team: choose_team(file.team, pool, submitter)?,
            priority: Self::priority_from(file.priority.unwrap_or(Count(50)))?,
            preemptible,
            time_limit: file.time_limit.or(pool.defaults.time_limit),
            slice: file.slice.or(pool.defaults.slice.filter(|_| preemptible)),
            grace_period: file.grace_period.or(pool.defaults.grace_period).unwrap_or(DEFAULT_GRACE_PERIOD),
            max_restarts: file.max_restarts.unwrap_or_default().0,
            stall_timeout: file.stall_timeout,
            keep_on_failure: file.keep_on_failure.filter(|time| time.0 > 0),
            checkpoint_from: file.checkpoint_from.map(|id| id.0),
            outputs: super::outputs::resolve(&file.outputs.unwrap_or_default())?,
            env: file.env.unwrap_or_default(),
            secrets: file.secrets.unwrap_or_default(),
            volumes: file.volumes.unwrap_or_default(),
            topology: file.topology.filter(|topology| topology.level().is_some()),
            labels: file.labels.unwrap_or_default(),
            notify: file.notify,
        };
        spec.check_fields()?;
        spec.check_roles()?;
        spec.check_setup()?;
        spec.check_launch()?;
        spec.check_against(pool)?;
        Ok(spec)
    }

    pub fn priority_from(count: Count) -> Result<u8, Invalid> {
        let priority = u8::try_from(count.0).ok().filter(|priority| *priority <= 100);
        priority.ok_or_else(|| Invalid::new("priority", format!("{} is out of range; use 0 to 100", count.0)))
    }

    /// What the file asks for that has no effect in this pool.
    pub fn warnings(&self, pool: &PoolSpec) -> Vec<String> {
        let mut warnings = Vec::new();
        let scheduler = pool.scheduler;
        if !self.preemptible && scheduler == SchedulerKind::Kueue {
            warnings.push(format!("preemptible: Kueue decides what is preempted in the pool {}", pool.name));
        }
        if self.topology.is_some() && !scheduler.knows_topology() {
            warnings.push(format!(
                "topology: has no effect, since {scheduler:?} places the pods of the pool {}",
                pool.name
            ));
        }
        warnings.extend(self.launch_warnings(pool));
        warnings
    }

    pub(super) fn check_fields(&self) -> Result<(), Invalid> {
        let length = self.name.chars().count();
        Invalid::unless(length <= MAX_NAME_CHARS, "name", || {
            format!("has {length} characters; use at most {MAX_NAME_CHARS}")
        })?;
        Invalid::unless(!self.name.contains(char::is_control), "name", || "must be one line of plain text".into())?;
        at("image", names::image(&self.image))?;
        at("workdir", self.workdir.as_deref().map_or(Ok(()), names::workdir))?;
        self.git.as_ref().map_or(Ok(()), |git| git.check())?;
        Invalid::unless(self.notify.iter().all(|list| list.len() <= Occasion::ALL.len()), "notify", || {
            "names an occasion twice".into()
        })?;
        let limits = [("time_limit", self.time_limit), ("slice", self.slice), ("stall_timeout", self.stall_timeout)];
        for (field, limit) in limits {
            Invalid::unless(limit != Some(Seconds(0)), field, || "must be above zero; leave it out for none".into())?;
        }
        Invalid::unless(self.keep_on_failure <= Some(LONGEST_KEEPING), "keep_on_failure", || {
            format!("use at most {LONGEST_KEEPING}, since a kept pod holds its GPUs")
        })?;
        check_env("env", &self.env)?;
        Invalid::unless(self.labels.len() <= MAX_LABELS, "labels", || format!("use at most {MAX_LABELS} labels"))?;
        for (key, value) in &self.labels {
            let field = format!("labels.{key}");
            at(&field, names::qualified(key))?;
            Invalid::unless(!key.starts_with("kueue.x-k8s.io/"), &field, || {
                "the pool and the team choose Kueue's queue; remove it".into()
            })?;
            let is_plain = names::is_one_line(value, MAX_NAME_CHARS);
            Invalid::unless(is_plain, &field, || format!("must be one line of at most {MAX_NAME_CHARS} characters"))?;
        }
        let size = serde_json::to_vec(self).map_or(0, |json| json.len());
        Invalid::unless(size <= MAX_SPEC_BYTES, "", || {
            format!("the task is {size} bytes, above the limit of {MAX_SPEC_BYTES}; move long scripts into `workdir`")
        })
    }

    fn check_roles(&self) -> Result<(), Invalid> {
        let (field, size) = (if self.roles.is_empty() { "replicas" } else { "roles" }, self.size());
        Invalid::unless((1..=MAX_REPLICAS).contains(&size), field, || {
            format!("asks for {size} pods; use 1 to {MAX_REPLICAS}")
        })?;
        for (index, role) in self.roles.iter().enumerate() {
            let field = |key: &str| format!("roles[{index}].{key}");
            at(&field("name"), names::word(&role.name))?;
            let is_new = self.roles[..index].iter().all(|earlier| earlier.name != role.name);
            Invalid::unless(is_new, &field("name"), || format!("two roles are named `{}`; rename one", role.name))?;
            Invalid::unless(role.replicas.0 > 0, &field("replicas"), || "must be at least 1".into())?;
            check_command(&field("run"), &role.run)?;
            check_env(&field("env"), &role.env)?;
            at(&field("image"), role.image.as_deref().map_or(Ok(()), names::image))?;
        }
        for (index, target) in self.success_policy.iter().flat_map(|policy| &policy.targets).enumerate() {
            let roles: Vec<String> = self.all_roles().into_iter().map(|role| role.name).collect();
            Invalid::unless(roles.contains(target), &format!("success_policy.targets[{index}]"), || {
                format!("no role is named `{target}`; the roles are: {}", roles.join(", "))
            })?;
        }
        Ok(())
    }

    /// Each role's pods get it in one script with their command.
    fn check_setup(&self) -> Result<(), Invalid> {
        let Some(setup) = &self.setup else { return Ok(()) };
        check_text("setup", setup)?;
        let mut total = 0;
        for role in self.all_roles() {
            let command = self.started_through("berth-agent", &role.run);
            let script_bytes: usize = command.after_setup(Some(setup)).words().iter().map(String::len).sum();
            total += script_bytes;
            Invalid::unless(script_bytes <= MAX_TEXT_BYTES && total <= MAX_SPEC_BYTES, "setup", || {
                "is too long together with `run`; put it in a file under `workdir`".into()
            })?;
        }
        Ok(())
    }

    /// Checks a task against a pool that may have changed since the task was submitted.
    pub fn check_against(&self, pool: &PoolSpec) -> Result<(), Invalid> {
        self.check_offers(pool)?;
        self.check_topology(pool)?;
        self.check_hold(pool)?;
        self.check_quotas(pool)
    }

    /// Checks that the pool is open to the task's team, and offers it all that the task uses.
    pub fn check_offers(&self, pool: &PoolSpec) -> Result<(), Invalid> {
        check_is_open(pool, &self.team)?;
        self.check_pod_sets(pool)?;
        let not_offered = |kind: &str, name: &str, fix: String| {
            format!("the pool {} offers the team {} no {kind} `{name}`; {fix}", pool.name, self.team)
        };
        for (variable, reference) in &self.secrets {
            let field = format!("secrets.{variable}");
            at(&field, names::variable(variable))?;
            let is_set =
                self.env.contains_key(variable) || self.roles.iter().any(|role| role.env.contains_key(variable));
            Invalid::unless(!is_set, &field, || "is also set in `env`; remove one".into())?;
            if !reference.contains('/') {
                at(&field, names::word(reference))?;
                continue;
            }
            let (secret, _) = at(&field, names::secret_reference(reference))?;
            Invalid::unless(pool.secrets_for(&self.team).any(|offered| offered == secret), &field, || {
                not_offered("Secret", secret, one_of(secret, pool.secrets_for(&self.team)))
            })?;
        }
        for (path, volume) in &self.volumes {
            let (field, offered) = (format!("volumes.{path}"), pool.volumes_for(&self.team));
            at(&field, names::mount_path(path))?;
            Invalid::unless(offered.contains_key(volume.as_str()), &field, || {
                not_offered("volume", volume, one_of(volume, offered.keys()))
            })?;
        }
        let uses = [
            ("checkpoint_from", self.checkpoint_from.is_some()),
            ("outputs", !self.outputs.is_empty()),
            ("inputs", !self.prerequisites.inputs.is_empty()),
        ];
        let Some((field, _)) = uses.into_iter().find(|(_, is_used)| *is_used) else { return Ok(()) };
        Invalid::unless(pool.checkpoint_volume.is_some(), field, || {
            format!("the pool {} has no checkpoint_volume; ask an admin to add one", pool.name)
        })
    }

    fn check_topology(&self, pool: &PoolSpec) -> Result<(), Invalid> {
        let Some(topology) = &self.topology else { return Ok(()) };
        let (is_required, level) = (topology.required.is_some(), topology.level().unwrap_or_default());
        Invalid::unless(!is_required || topology.preferred.is_none(), "topology", || {
            "set `required` or `preferred`, not both".into()
        })?;
        let field = if is_required { "topology.required" } else { "topology.preferred" };
        Invalid::unless(pool.level(level).is_some(), field, || {
            let fix = one_of(level, pool.topology.iter().map(|known| &known.name));
            format!("the pool {} has no level `{level}`; {fix}", pool.name)
        })?;
        Invalid::unless(!is_required || pool.scheduler.knows_topology(), field, || {
            let (name, scheduler) = (&pool.name, pool.scheduler);
            format!("the pool {name} leaves placement to {scheduler:?} and cannot promise this; use another pool")
        })
    }

    fn check_quotas(&self, pool: &PoolSpec) -> Result<(), Invalid> {
        let (need, team) = (self.total(), &self.team);
        let limits = [
            (pool.limit, "the pool".to_owned()),
            (pool.team(team).limit, format!("the team {team} in the pool")),
            (pool.user_limit_for(team), "each user of the pool".to_owned()),
        ];
        for (limit, whose) in limits {
            if let Some((dimension, most)) = limit.shortfall(Amount::default(), need) {
                let (need, most) = (dimension.words(need.get(dimension)), dimension.number(most));
                let message =
                    format!("needs {need} in all, above the limit of {most} for {whose} {}; ask for less", pool.name);
                return Err(Invalid::new(format!("resources.{}", dimension.key()), message));
            }
        }
        match pool.guarantee(team).shortfall(Amount::default(), need) {
            Some((dimension, most)) if !self.preemptible => {
                let (need, most) = (dimension.words(need.get(dimension)), dimension.number(most));
                let message = format!(
                    "a task that cannot be preempted runs only within its team's guarantee, and this one needs {need} \
                     where the team {team} is guaranteed {most}; ask for less or make it preemptible"
                );
                Err(Invalid::new("preemptible", message))
            }
            _ => Ok(()),
        }
    }
}

fn at<T>(field: &str, checked: Result<T, String>) -> Result<T, Invalid> {
    checked.map_err(|message| Invalid::new(field, message))
}

fn check_commands(file: &TaskFile) -> Result<(), Invalid> {
    match (&file.run, file.roles.as_deref().unwrap_or_default()) {
        (None, []) => Err(Invalid::new("run", "is missing; give the command, such as `run: python train.py`")),
        (Some(run), []) => check_command("run", run),
        (Some(_), _) => Err(Invalid::new("run", "cannot stand beside `roles`; give each role its own `run`")),
        (None, _) => Invalid::unless(file.replicas.is_none(), "replicas", || {
            "cannot stand beside `roles`; give each role its own `replicas`".into()
        }),
    }
}

fn check_command(field: &str, command: &Command) -> Result<(), Invalid> {
    let has_program = command.words().first().is_some_and(|word| !word.trim().is_empty());
    Invalid::unless(has_program, field, || "is empty; give a command".into())?;
    command.words().iter().try_for_each(|word| check_text(field, word))
}

fn check_env(parent: &str, env: &BTreeMap<String, String>) -> Result<(), Invalid> {
    env.iter().try_for_each(|(name, value)| {
        let field = format!("{parent}.{name}");
        at(&field, names::variable(name)).and_then(|()| check_text(&field, value))
    })
}

pub(super) fn check_text(field: &str, text: &str) -> Result<(), Invalid> {
    Invalid::unless(!text.contains('\0'), field, || "holds a NUL character, which no program can be given".into())?;
    Invalid::unless(text.len() <= MAX_TEXT_BYTES, field, || {
        format!("is {} bytes, above the limit of {MAX_TEXT_BYTES}; put it in a file under `workdir`", text.len())
    })
}

/// The program's name, or its script's. Arguments stay out, since everyone can see a task's name.
fn name_after(command: Option<&Command>) -> String {
    let text = command.map(|command| command.words().join(" ")).unwrap_or_default();
    let line = text.lines().find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let is_plain = |word: &&str| !word.contains(|c: char| c == '=' || c.is_control());
    let words: Vec<&str> = line.unwrap_or_default().split_whitespace().filter(is_plain).collect();
    let word = words.iter().find(|word| word.ends_with(".py") || word.ends_with(".sh")).or(words.first());
    excerpt(word.and_then(|word| word.rsplit('/').find(|part| !part.is_empty())).unwrap_or("task"), 40)
}

fn choose_team(wanted: Option<String>, pool: &PoolSpec, submitter: &Submitter<'_>) -> Result<String, Invalid> {
    let fallback = ["default".to_owned()];
    let own = if submitter.teams.is_empty() { &fallback[..] } else { submitter.teams };
    let team = wanted.or_else(|| own.first().cloned()).unwrap_or_default();
    at("team", names::word(&team))?;
    Invalid::unless(submitter.is_admin || own.contains(&team), "team", || {
        format!("you are not in the team `{team}`; {}", one_of(&team, own))
    })?;
    check_is_open(pool, &team)?;
    Ok(team)
}

fn check_is_open(pool: &PoolSpec, team: &str) -> Result<(), Invalid> {
    Invalid::unless(pool.is_open_to(team), "team", || {
        format!("the pool {} is closed to the team `{team}`; choose another pool, or ask an admin", pool.name)
    })
}

/// Returns the task's resources. A role with its own gets the pool's defaults for its own GPUs.
fn fill_task_and_roles(asked: Resources, roles: &mut [Role], pool: &PoolSpec) -> Result<Resources, Invalid> {
    // The task's `shm` need only fit the memory of pods that exist.
    let is_used_as_it_is = roles.is_empty() || roles.iter().any(|role| role.resources.is_none());
    let checked = Resources { shm: asked.shm.filter(|_| is_used_as_it_is), ..asked };
    let of_task = Resources { shm: asked.shm, ..fill_resources(checked, pool)? };
    for (index, role) in roles.iter_mut().enumerate() {
        let Some(own) = &mut role.resources else { continue };
        let filled = fill_resources(own.over(asked), pool).map_err(|it| it.within(&format!("roles[{index}]")))?;
        // What it shares with the task is left out, so that it follows a change in a rerun.
        own.cpu = own.cpu.or(filled.cpu.filter(|_| filled.cpu != of_task.cpu));
        own.memory = own.memory.or(filled.memory.filter(|_| filled.memory != of_task.memory));
    }
    Ok(of_task)
}

fn fill_resources(asked: Resources, pool: &PoolSpec) -> Result<Resources, Invalid> {
    let (defaults, gpus) = (&pool.defaults, i64::from(asked.gpus.0));
    let share = |each: i64| each.saturating_mul(gpus.max(1));
    let cpu_share = defaults.cpu_per_gpu.map(|each| Cpu(share(each.0)).capped());
    let memory_share = defaults.memory_per_gpu.map(|each| Bytes(share(each.0)).capped());
    let (cpu, memory) = match gpus {
        0 => (defaults.cpu.or(cpu_share), defaults.memory.or(memory_share)),
        _ => (cpu_share.or(defaults.cpu), memory_share.or(defaults.memory)),
    };
    let resources = Resources { cpu: asked.cpu.or(cpu), memory: asked.memory.or(memory), ..asked };
    Invalid::unless(resources.shm != Some(Bytes(0)), "resources.shm", || "must be above zero; or leave it out".into())?;
    if let Some(disk) = resources.disk {
        Invalid::unless(disk.0 >= 1 << 20, "resources.disk", || {
            format!("{disk} is too little for a container; ask for at least 1Mi")
        })?;
    }
    if let Some(memory) = resources.memory {
        Invalid::unless(memory.0 >= 6 << 20, "resources.memory", || {
            format!("{memory} is too little for a container; ask for at least 6Mi")
        })?;
        let shm = resources.shm.unwrap_or_default();
        Invalid::unless(shm <= memory, "resources.shm", || {
            format!("{shm} is more than the task's memory of {memory}, which includes it; raise resources.memory")
        })?;
    }
    Ok(resources)
}
