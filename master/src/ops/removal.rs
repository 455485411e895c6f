//! Removing work that has ended.

use std::time::Duration;

use berth_model::api::Removal;
use berth_model::{Invalid, plural};
use tokio::time::{Instant, sleep};

use super::actor::{Actor, Owner};
use super::audit::Audit;
use super::experiments::Experiments;
use super::patience::await_leader;
use super::pipelines::Pipelines;
use super::tasks::Tasks;
use crate::store::{Obstacle, Store};
use crate::{Error, Result};

/// The leader does what is left after this long.
const PATIENCE: Duration = Duration::from_secs(25);
const LOOK_PAUSE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub enum Kind {
    Task,
    Experiment,
    Pipeline,
}

/// How thoroughly to remove.
pub struct Sweep {
    pub with_folders: bool,
    pub dry_run: bool,
    /// For a dry run: work that is to be removed before this.
    pub after: Vec<i64>,
}

pub struct Removals {
    pub(crate) store: Store,
    pub(crate) audit: Audit,
    pub(crate) tasks: Tasks,
    pub(crate) experiments: Experiments,
    pub(crate) pipelines: Pipelines,
}

struct Target {
    name: String,
    user: String,
    /// Its own id, and those of its steps.
    work: Vec<i64>,
    /// The experiment of which it is a trial.
    experiment: Option<i64>,
    /// The task whose folder it uses in place of one of its own.
    borrows_from: Option<u32>,
}

impl Removals {
    pub async fn remove(
        &self,
        actor: &Actor,
        kind: Kind,
        id: i64,
        Sweep { with_folders, dry_run, after }: Sweep,
    ) -> Result<Removal> {
        Invalid::unless(dry_run || after.is_empty(), "after", || "is only for a dry run".into())?;
        let Target { name, user, work, experiment, borrows_from } = self.find(actor, kind, id).await?;
        let owner = Owner { name: &user, submission: experiment.unwrap_or(id) };
        actor.owner_of(id, owner)?;
        self.check_is_whole(id, experiment).await?;
        let is_settled = |obstacle: &Option<Obstacle>| !matches!(obstacle, Some(Obstacle::Attended(_)));
        let look = || self.store.obstacle_to_removal(&work, with_folders, &after);
        if let Some(obstacle) = await_leader(look, is_settled).await? {
            return Err(refusal(id, obstacle));
        }
        let mut removal = Removal { id, name, ..self.store.survey_removal(&work, with_folders).await? };
        let borrowed = borrows_from.filter(|_| with_folders);
        removal.warnings.extend(borrowed.map(|source| format!("It uses the folder of task {source}, which stays.")));
        if dry_run {
            return Ok(removal);
        }
        let action = match kind {
            Kind::Task => "task.remove",
            Kind::Experiment => "experiment.remove",
            Kind::Pipeline => "pipeline.remove",
        };
        self.audit.as_owner(actor, action, id, owner).await?;
        self.store.begin_removal(&work, with_folders).await?;
        removal.warnings.extend(self.see_through(&work).await?);
        Ok(removal)
    }

    async fn find(&self, actor: &Actor, kind: Kind, id: i64) -> Result<Target> {
        let whole = |name, user| Target { name, user, work: vec![id], experiment: None, borrows_from: None };
        Ok(match kind {
            Kind::Task => {
                let task = self.tasks.record(actor, id).await?;
                let (experiment, borrows_from) = (task.experiment(), task.spec.checkpoint_from);
                Target { experiment, borrows_from, ..whole(task.spec.name, task.user) }
            }
            Kind::Experiment => {
                let record = self.experiments.experiment_record(actor, id).await?;
                Target { borrows_from: record.spec.task.checkpoint_from, ..whole(record.spec.task.name, record.user) }
            }
            Kind::Pipeline => {
                let record = self.pipelines.record(actor, id).await?;
                Target { work: record.all_ids(), ..whole(record.name, record.user_name) }
            }
        })
    }

    async fn check_is_whole(&self, id: i64, experiment: Option<i64>) -> Result<()> {
        let pipeline = self.store.pipeline_with_step(experiment.unwrap_or(id)).await?;
        let whole = pipeline.map(|it| ("pipeline", it.id)).or(experiment.map(|id| ("experiment", id)));
        whole.map_or(Ok(()), |(kind, whole)| {
            Err(Error::Conflict(format!("{id} is part of {kind} {whole}, and goes only with that: `berth rm {whole}`")))
        })
    }

    /// Says what is left, if anything is.
    async fn see_through(&self, work: &[i64]) -> Result<Option<String>> {
        let deadline = Instant::now() + PATIENCE;
        for part in work {
            while self.store.remove_some(*part).await? {
                if Instant::now() > deadline {
                    return Ok(Some("There is much to remove, and the rest goes in the background.".to_owned()));
                }
            }
        }
        loop {
            let (count, failure) = self.store.folders_pending(work).await?;
            let folders = plural(count, "folder");
            match failure {
                _ if count == 0 => return Ok(None),
                Some(why) => return Ok(Some(format!("Berth will try again to remove {folders}. One {why}"))),
                None if Instant::now() > deadline => return Ok(Some(format!("Berth goes on removing {folders}."))),
                None => sleep(LOOK_PAUSE).await,
            }
        }
    }
}

fn refusal(id: i64, obstacle: Obstacle) -> Error {
    Error::Conflict(match obstacle {
        Obstacle::Unfinished(part) => format!("{part} has not ended; `berth cancel {id}` ends it"),
        Obstacle::Attended(task) => {
            format!("the Job of task {task} is still being cleared away; try again in a moment")
        }
        Obstacle::Claimed(other) => {
            format!("{other} waits for {id}, or takes input from it; let that end, or cancel it")
        }
        Obstacle::Shared(other) => {
            format!("{other} uses a checkpoint folder of {id}; remove that first, or both together")
        }
        Obstacle::Sealed(task) => {
            format!("the folder of task {task} is sealed; `berth update {task} --set sealed=false` opens it")
        }
    })
}
