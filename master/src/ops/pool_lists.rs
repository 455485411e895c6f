//! Checks a task's file against each pool that it names, and keeps those that could run it.

use berth_model::{Invalid, PoolSpec, TaskFile, TaskSpec};

use super::actor::Actor;
use super::checks::{Checks, KnownPool, Lookups};
use super::pools::no_such_pool;
use crate::store::NewTask;
use crate::{Error, Result};

impl Checks {
    pub(super) async fn check_task(&self, actor: &Actor, file: TaskFile, lookups: &mut Lookups) -> Result<NewTask> {
        actor.writer()?;
        let mut pools = Vec::new();
        for name in file.pool_names().all() {
            pools.push(self.look_up_pool(name, lookups).await?);
        }
        let task = match &pools[..] {
            [only] => self.check_in_pool(actor, file, only, lookups).await?,
            several => self.check_in_each(actor, &file, several, lookups).await?,
        };
        let kept: Vec<&PoolSpec> =
            pools.iter().map(|it| &it.0).filter(|it| task.spec.pools().contains(&it.name)).collect();
        lookups.named_work.check_reaches_inputs(&task.spec, &kept)?;
        Ok(task)
    }

    async fn look_up_pool(&self, name: &str, lookups: &mut Lookups) -> Result<KnownPool> {
        if let Some(pool) = lookups.pools.get(name) {
            return Ok(pool.clone());
        }
        let Some(pool) = self.known_pool(name).await? else {
            return Err(Invalid::new("pool", no_such_pool(&self.store, name).await?).into());
        };
        lookups.pools.insert(name.to_owned(), pool.clone());
        Ok(pool)
    }

    async fn check_in_each(
        &self,
        actor: &Actor,
        file: &TaskFile,
        pools: &[KnownPool],
        lookups: &mut Lookups,
    ) -> Result<NewTask> {
        let mut accepted = Vec::new();
        let mut refusals = Vec::new();
        for pool in pools {
            check_can_be_listed(&pool.0)?;
            match self.check_in_pool(actor, file.clone(), pool, lookups).await {
                Ok(task) => accepted.push(task),
                Err(Error::Invalid(invalid)) => refusals.push((pool.0.name.as_str(), invalid)),
                Err(error) => return Err(error),
            }
        }
        let mut warnings: Vec<String> = refusals
            .iter()
            .map(|(pool, why)| format!("pool: {pool} is left out, as it could never run this: {why}"))
            .collect();
        for warning in accepted.iter().flat_map(|task| &task.warnings) {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
        let spec = TaskSpec::in_any_of(accepted.iter().map(|task| task.spec.clone()).collect());
        match spec.zip(accepted.pop()) {
            Some((spec, task)) => Ok(NewTask { spec, warnings, ..task }),
            None => Err(refused_by_all(refusals).into()),
        }
    }
}

/// An outside queue says whether it can start a task only by starting it.
fn check_can_be_listed(pool: &PoolSpec) -> Result<(), Invalid> {
    Invalid::unless(pool.window().is_none(), "pool", || {
        let (name, scheduler) = (&pool.name, pool.scheduler);
        format!(
            "{scheduler:?} decides when tasks start in {name}, so that pool cannot be one of several; name it alone"
        )
    })
}

/// A fault of the file itself is the same in every pool, and is told once.
fn refused_by_all(refusals: Vec<(&str, Invalid)>) -> Invalid {
    match &refusals[..] {
        [(_, first), rest @ ..] if rest.iter().all(|(_, other)| other.to_string() == first.to_string()) => {
            first.clone()
        }
        _ => {
            let reasons: Vec<String> = refusals.iter().map(|(pool, why)| format!("In {pool}, {why}.")).collect();
            Invalid::new("pool", format!("none of them could ever run this. {}", reasons.join(" ")))
        }
    }
}
