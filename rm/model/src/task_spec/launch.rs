//! Tasks whose rank 0 starts the others.

use super::TaskSpec;
use super::resolve::check_text;
use crate::{Command, Invalid, Launch, PoolSpec};

impl TaskSpec {
    /// What a pod runs in place of `run`. `agent/src/launch` reads these words.
    pub fn started_through(&self, agent: &str, run: &Command) -> Command {
        if self.launch == Launch::All {
            return run.clone();
        }
        let mut words = [agent, "launch"].map(String::from).to_vec();
        match run {
            Command::Script(_) => words.push("script".to_owned()),
            Command::Argv(given) => words.extend(["argv".to_owned()].into_iter().chain(given.clone())),
        }
        words.extend(self.slurm.iter().flat_map(|job| job.args.clone()));
        Command::Argv(words)
    }

    /// Rank 0's script, which the agent takes from a variable. In its command line, `pkill -f` would match it.
    pub fn leaders_script(&self) -> Option<String> {
        match self.all_roles().into_iter().next()?.run {
            Command::Script(script) if self.launch == Launch::Leader => Some(script),
            _ => None,
        }
    }

    pub(super) fn check_launch(&self) -> Result<(), Invalid> {
        Invalid::unless(self.launch == Launch::All || self.success_policy.is_none(), "success_policy", || {
            "cannot go with `launch: leader`, where rank 0's exit decides; remove it".into()
        })?;
        let Some(job) = &self.slurm else { return Ok(()) };
        Invalid::unless(self.launch == Launch::Leader, "launch", || "must be `leader` for a Slurm script".into())?;
        Invalid::unless(self.roles.is_empty(), "roles", || "cannot go with `slurm`; use `replicas`".into())?;
        Invalid::unless(self.outputs.is_empty(), "outputs", || {
            "is not needed, since a Slurm script works in its checkpoint folder; remove it".into()
        })?;
        let paths = [("slurm.output", &job.output), ("slurm.error", &job.error), ("slurm.chdir", &job.chdir)];
        paths.iter().try_for_each(|(field, path)| check_text(field, path.as_deref().unwrap_or_default()))?;
        job.args.iter().try_for_each(|word| check_text("slurm.args", word))?;
        job.check(self.size()).map_err(|invalid| invalid.within("slurm"))
    }

    pub(super) fn launch_warnings(&self, pool: &PoolSpec) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.launch == Launch::Leader && self.roles.len() > 1 {
            warnings.push("launch: only the first role's `run` is used, and only by rank 0".to_owned());
        }
        if self.slurm.is_some() && pool.checkpoint_volume.is_none() {
            warnings.push(format!(
                "the pool {} has no checkpoint_volume, so each node works in a copy of the folder, and what is \
                 written there is lost",
                pool.name
            ));
        }
        warnings
    }
}
