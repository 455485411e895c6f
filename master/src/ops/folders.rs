//! Finds checkpoint folders, and says who may read and write them.

use berth_core::TaskRecord;
use berth_kubernetes::PoolTemplate;
use berth_kubernetes::files::{Folder, Purpose};
use berth_model::{ClusterName, TaskId, TaskSpec};
use berth_planner::Reason;
use berth_planner::lifecycle::{Phase, View};

use super::actor::{Actor, Owner};
use super::audit::Audit;
use super::experiments::{Experiments, insider_of, owner_of};
use super::tasks::Tasks;
use crate::store::Store;
use crate::{Error, Result};

/// Each costs a few processes in the pod.
const MOST_TRIALS: i64 = 5000;

/// Whose files are meant.
#[derive(Clone, Copy)]
pub enum Work {
    Task(TaskId),
    Experiment(i64),
}

pub struct Folders {
    pub(crate) store: Store,
    pub(crate) installation: String,
    pub(crate) audit: Audit,
    pub(crate) tasks: Tasks,
    pub(crate) experiments: Experiments,
}

/// One folder or an experiment's, which somebody has been let into.
pub(super) struct Place {
    installation: String,
    pool: PoolTemplate,
    team: String,
    namespace: String,
    node: Option<String>,
    purpose: Purpose,
    id: i64,
    name_on_volume: String,
    /// Each folder's task, and its name in the pod that mounts it.
    pub folders: Vec<(TaskId, String)>,
}

impl Place {
    pub fn cluster(&self) -> &ClusterName {
        &self.pool.spec.cluster
    }

    pub fn folder(&self) -> Folder<'_> {
        Folder {
            installation: &self.installation,
            pool: &self.pool,
            namespace: &self.namespace,
            queue: self.pool.spec.queue_for(&self.team),
            purpose: self.purpose,
            id: self.id,
            name_on_volume: &self.name_on_volume,
            node: self.node.as_deref(),
        }
    }
}

/// Until a task has started or ended, its folder may come to be on the volume of any of its pools.
pub(super) fn is_folder_settled(task: &TaskRecord) -> bool {
    task.status.started_at.is_some() || matches!(task.status.phase, Phase::Finished { .. })
}

impl Folders {
    /// For the team, and for an admin on the record.
    pub(super) async fn for_reading(&self, actor: &Actor, work: Work) -> Result<Place> {
        match work {
            Work::Task(id) => self.task_for_reading(actor, id).await,
            Work::Experiment(id) => self.trials_for_reading(actor, id).await,
        }
    }

    async fn task_for_reading(&self, actor: &Actor, id: TaskId) -> Result<Place> {
        let task = self.tasks.record(actor, id).await?;
        actor.insider_of(&task)?;
        if actor.is_admin() {
            self.audit.as_owner(actor, "task.files", id, Owner::of(&task)).await?;
        }
        let place = self.place_of(&task, Purpose::Read).await?;
        if self.store.named_folder(id).await?.is_some_and(|folder| folder.is_cleared) {
            return Err(Error::NotFound(format!("the checkpoint folder of task {id} has been removed")));
        }
        let is_data = View::of(&task.status, &task.spec).cause.reason == Reason::Stored;
        if task.status.allocation.is_none() && task.checkpoint_of == id && !is_data {
            return Err(Error::Conflict(format!("task {id} has not run, so it has no files; see `berth why {id}`")));
        }
        Ok(place)
    }

    async fn trials_for_reading(&self, actor: &Actor, id: i64) -> Result<Place> {
        let record = self.experiments.experiment_record(actor, id).await?;
        insider_of(actor, &record)?;
        if actor.is_admin() {
            self.audit.as_owner(actor, "experiment.files", id, owner_of(&record)).await?;
        }
        if let Some(source) = record.spec.task.checkpoint_from {
            return Err(Error::Conflict(format!(
                "experiment {id} uses the folder of task {source}; ask for that task's files"
            )));
        }
        if !self.has_one_volume(&record.spec.task).await? {
            return Err(Error::Conflict(format!(
                "the pools of experiment {id} have different checkpoint volumes; ask for one trial's files"
            )));
        }
        let folders = self.store.trial_folders(id, MOST_TRIALS + 1).await?;
        if folders.len() as i64 > MOST_TRIALS {
            return Err(Error::TooLarge(format!(
                "experiment {id} has over {MOST_TRIALS} trials; ask for one trial's files"
            )));
        }
        Ok(Place { folders, ..self.place(&record.spec.task, id, Purpose::ReadTrials).await? })
    }

    /// For the owner of the task that the folder is named after, and for an admin on the record.
    pub(super) async fn for_writing(&self, actor: &Actor, id: TaskId) -> Result<Place> {
        let named = self.tasks.record(actor, id).await?;
        let task = self.tasks.owned_task(actor, "task.upload", named.checkpoint_of).await?;
        actor.member_of(&task.spec.team)?;
        if task.is_sealed {
            let id = task.id;
            return Err(Error::Conflict(format!(
                "the folder of task {id} is sealed; `berth update {id} --set sealed=false` opens it"
            )));
        }
        if !is_folder_settled(&task) && !self.has_one_volume(&task.spec).await? {
            return Err(Error::Conflict(format!(
                "task {id} may yet run on any of its pools' checkpoint volumes; wait until it has started, or store the \
                 files with `berth data put` and name them under `inputs`"
            )));
        }
        self.place_of(if named.status.allocation.is_some() { &named } else { &task }, Purpose::Write).await
    }

    /// Whether its folders are in the same place in whichever pool it runs.
    async fn has_one_volume(&self, spec: &TaskSpec) -> Result<bool> {
        if spec.choices.is_none() {
            return Ok(true);
        }
        let pools = self.store.pool_specs(Some(spec.pools())).await?;
        Ok(pools.windows(2).all(|pair| pair[0].shares_folders(&spec.team, &pair[1], &spec.team)))
    }

    async fn place_of(&self, task: &TaskRecord, purpose: Purpose) -> Result<Place> {
        let mut place = self.place(&task.spec, task.checkpoint_of, purpose).await?;
        if let Some(allocation) = task.status.allocation.as_ref().filter(|it| it.cluster == *place.cluster()) {
            place.namespace.clone_from(&allocation.job.namespace);
        }
        place.name_on_volume.clone_from(&task.folder);
        place.node = task.status.ranks().first().and_then(|rank| rank.node.clone());
        Ok(place)
    }

    async fn place(&self, spec: &TaskSpec, id: i64, purpose: Purpose) -> Result<Place> {
        let name = &spec.pool;
        let pool = self.store.pools(Some(&[name])).await?.pop().map(|row| row.spec).transpose()?;
        let pool = pool.filter(|pool| pool.checkpoint_volume.is_some()).ok_or_else(|| {
            Error::Conflict(format!(
                "the pool {name} has no checkpoint volume, so task {id} has no folder; ask an admin to set the pool's checkpoint_volume"
            ))
        })?;
        Ok(Place {
            installation: self.installation.clone(),
            team: spec.team.clone(),
            namespace: pool.namespace_for(&spec.team).to_owned(),
            pool: PoolTemplate::new(pool)?,
            node: None,
            purpose,
            id,
            name_on_volume: id.to_string(),
            folders: vec![(id, id.to_string())],
        })
    }
}
