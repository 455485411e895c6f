//! Checks a task's or an experiment's file against its pool, and against the other work that it names.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use berth_core::TaskRecord;
use berth_model::api::UserRole;
use berth_model::experiment::{ExperimentSpec, Searcher, Space, advice};
use berth_model::slurm::array_variables;
use berth_model::{Invalid, PoolSpec, Submitter, TaskFile, TaskId, TaskSpec};
use berth_planner::lifecycle::Status;
use berth_planner::scheduler::{Demand, NodeShape, check_fit};

use super::actor::{Actor, DRY_RUN_ID, Owner};
use super::folders::is_folder_settled;
use super::prerequisites::NamedWork;
use crate::fleet::Fleet;
use crate::recent::Recent;
use crate::store::{ExperimentRecord, NewTask, NewWork, Store, WorkSpec};
use crate::{Error, Result, Settings};

const UNFINISHED_STATES: [&str; 6] = ["Queued", "Starting", "Running", "Pausing", "Paused", "Stopping"];
const NO_POD_URL: &str = "pods have no address at which to fetch it; ask an admin to set the master's pod_url";

/// What checking a request has looked up so far.
#[derive(Default)]
pub(super) struct Lookups {
    pub pools: BTreeMap<String, KnownPool>,
    pub named_work: NamedWork,
    workdirs: BTreeSet<String>,
    /// The names of the submitter's secrets.
    secrets: Option<Vec<String>>,
    /// The work whose folders have been found to be there, and open to the submitter.
    usable_folders: BTreeSet<i64>,
    /// The folder's task, by the `checkpoint_from`, team and pool that were checked.
    checkpoints: BTreeMap<(u32, String, String), TaskId>,
    /// By the task that each is named after.
    pub folders: BTreeMap<TaskId, SharedFolder>,
}

/// A folder that `checkpoint_from` leads to.
pub(super) struct SharedFolder {
    pub is_sealed: bool,
    /// A few of the unfinished tasks that can write to it.
    pub writers: Vec<TaskId>,
}

impl Lookups {
    pub fn is_sealed(&self, folder: Option<TaskId>) -> bool {
        folder.and_then(|id| self.folders.get(&id)).is_some_and(|folder| folder.is_sealed)
    }

    fn warnings(&self, spec: &TaskSpec, folder: Option<TaskId>) -> Vec<String> {
        let mut warnings = self.pools.get(&spec.pool).map(|pool| spec.warnings(&pool.0)).unwrap_or_default();
        warnings.extend(self.named_work.warning(spec));
        warnings.extend(folder.and_then(|id| match self.folders.get(&id)? {
            SharedFolder { is_sealed: true, .. } => {
                Some(format!("checkpoint_from: the folder of task {id} is sealed, so nothing can be saved there"))
            }
            SharedFolder { writers, .. } => {
                let awaited = spec.prerequisites.awaited();
                let others = writers.iter().copied().filter(|writer| awaited.iter().all(|after| after.id != *writer));
                super::warnings::shared_folder(id, &others.collect::<Vec<_>>())
            }
        }));
        warnings
    }
}

/// A pool, and the kinds of node that it has.
pub type KnownPool = Arc<(PoolSpec, Vec<NodeShape>)>;

pub struct Checks {
    pub(super) store: Store,
    settings: Arc<Settings>,
    fleet: Fleet,
    recent_pools: Recent<KnownPool>,
}

impl Checks {
    pub fn new(store: Store, settings: Arc<Settings>, fleet: Fleet) -> Self {
        Self { store, settings, fleet, recent_pools: Recent::default() }
    }

    /// For a task's file or an experiment's. Also returns the warnings.
    pub(super) async fn check_work(
        &self,
        actor: &Actor,
        file: TaskFile,
        lookups: &mut Lookups,
    ) -> Result<(NewWork, Vec<String>)> {
        if file.is_experiment() {
            return self.check_experiment(actor, file, lookups).await;
        }
        let NewTask { spec, checkpoint_of, gate, warnings } = self.check_task(actor, file, lookups).await?;
        Ok((NewWork { spec: WorkSpec::Task(spec.into()), checkpoint_of, gate }, warnings))
    }

    pub(super) async fn check_experiment(
        &self,
        actor: &Actor,
        mut file: TaskFile,
        lookups: &mut Lookups,
    ) -> Result<(NewWork, Vec<String>)> {
        let hyperparameters = file.hyperparameters.take().unwrap_or_default();
        let mut searcher = file.searcher.take().unwrap_or_default();
        let array = file.array.take().map(|array| array.resolve()).transpose()?;
        if let (Some(array), Some(_)) = (&array, &file.slurm) {
            file.env.get_or_insert_default().extend(array_variables(array));
        }
        let mut warnings = Vec::new();
        if array.is_some() {
            Invalid::unless(hyperparameters.is_empty() && searcher == Searcher::default(), "array", || {
                "cannot go with `hyperparameters` or a `searcher`; each element finds its part by BERTH_INDEX".into()
            })?;
        } else {
            let space = Space::new(&hyperparameters)?;
            warnings = advice(&hyperparameters, &space, &searcher);
            searcher = searcher.resolve(&space, rand::random())?;
        }
        let NewTask { spec: task, checkpoint_of, gate, warnings: of_task } =
            self.check_task(actor, file, lookups).await?;
        warnings.splice(..0, of_task);
        let spec = ExperimentSpec { task, hyperparameters, searcher, array };
        if checkpoint_of.is_some() {
            check_shared_folder(spec.size(), lookups.is_sealed(checkpoint_of))?;
        }
        Ok((NewWork { spec: WorkSpec::Experiment(spec.into()), checkpoint_of, gate }, warnings))
    }

    /// Checks for work that is to run again what may have changed since its submission.
    pub(super) async fn check_can_run_again(&self, actor: &Actor, spec: &TaskSpec) -> Result<()> {
        actor.member_of(&spec.team)?;
        let mut outcome = Ok(());
        for there in spec.in_each_pool() {
            outcome = self.check_can_run_in_its_pool(actor, &there).await;
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    async fn check_can_run_in_its_pool(&self, actor: &Actor, spec: &TaskSpec) -> Result<()> {
        let gone = || Error::Conflict(format!("its pool, {}, has been deleted", spec.pool));
        let pool = &self.known_pool(&spec.pool).await?.ok_or_else(gone)?.0;
        spec.check_against(pool)?;
        self.check_folders(actor, spec, &mut BTreeSet::new()).await?;
        NamedWork::default().first_gate(&self.store, actor, spec, pool).await?;
        match &spec.workdir {
            Some(workdir) if self.store.touch_workdir(workdir).await?.is_none() => {
                Err(Error::Conflict("its workdir is stored no longer; submit it again".to_owned()))
            }
            _ => Ok(()),
        }
    }

    /// The same for an experiment that is to make more trials.
    pub(super) async fn check_can_make_trials(&self, actor: &Actor, spec: &ExperimentSpec) -> Result<()> {
        self.check_can_run_again(actor, &spec.task).await?;
        if let Some(source) = spec.task.checkpoint_from {
            let folder = self.store.tasks(&[source.into()]).await?.pop().map(|row| row.read()).transpose()?;
            check_shared_folder(spec.size(), folder.is_some_and(|task| task.is_sealed))?;
        }
        Ok(())
    }

    pub(super) async fn check_can_retry(&self, actor: &Actor, record: &ExperimentRecord) -> Result<()> {
        self.check_can_make_trials(actor, &record.spec).await?;
        let id = record.id;
        let reuses_folders = record.spec.array.is_some() && record.spec.task.checkpoint_from.is_none();
        if reuses_folders && self.store.has_sealed_failure(id).await? {
            return Err(Error::Conflict(format!(
                "the folder of an element that fell short is sealed; `berth update {id} --set sealed=false` opens it"
            )));
        }
        Ok(())
    }

    pub(super) async fn known_pool(&self, name: &str) -> Result<Option<KnownPool>> {
        let reading = async {
            let Some(row) = self.store.pools(Some(&[name])).await?.pop() else { return Ok(None) };
            let shapes = row.record.filter(|record| record.version >= row.version).map(|record| record.shapes);
            Ok(Some(Arc::new((row.spec?, shapes.unwrap_or_default()))))
        };
        self.recent_pools.get(name.as_bytes(), reading).await
    }

    pub(super) async fn check_in_pool(
        &self,
        actor: &Actor,
        file: TaskFile,
        known: &KnownPool,
        lookups: &mut Lookups,
    ) -> Result<NewTask> {
        let user = actor.writer()?;
        let (pool, shapes) = &**known;
        let member = self.fleet.get(&pool.cluster).map_err(|_| {
            Invalid::new(
                "pool",
                format!("its cluster, {}, is not in the master's configuration; tell an admin", pool.cluster),
            )
        })?;
        let has_pod_url = member.installation.pod_url.is_some();
        let spec =
            TaskSpec::resolve(file, pool, &Submitter { teams: &user.teams, is_admin: user.role == UserRole::Admin })?;
        let (size, most) = (spec.size(), self.settings.limits.replicas.0);
        Invalid::unless(size <= most, if spec.roles.is_empty() { "replicas" } else { "roles" }, || {
            format!("asks for {size} pods, above the limit of {most}; use fewer")
        })?;
        check_fit(&Demand::of(&spec, &user.name, &Status::default()), shapes)?;
        Invalid::unless(spec.workdir.is_none() || has_pod_url, "workdir", || NO_POD_URL.into())?;
        if let Some(workdir) = spec.workdir.as_ref().filter(|workdir| !lookups.workdirs.contains(*workdir)) {
            let is_stored = self.store.touch_workdir(workdir).await?.is_some();
            Invalid::unless(is_stored, "workdir", || {
                "is not stored here, or no longer; upload it with `--workdir DIR` or POST /workdirs".into()
            })?;
            lookups.workdirs.insert(workdir.clone());
        }
        let can_get_key = size == 1 || has_pod_url;
        Invalid::unless(spec.launch.is_all() || can_get_key, "launch", || {
            "pods have no address at which to fetch their key; ask an admin to set the master's pod_url".into()
        })?;
        self.check_secrets(&user.name, &spec, has_pod_url, &mut lookups.secrets).await?;
        self.check_folders(actor, &spec, &mut lookups.usable_folders).await?;
        let gate = lookups.named_work.first_gate(&self.store, actor, &spec, pool).await?;
        let Some(source) = spec.checkpoint_from else {
            return Ok(NewTask { checkpoint_of: None, warnings: lookups.warnings(&spec, None), spec, gate });
        };
        let folder = match lookups.checkpoints.entry((source, spec.team.clone(), pool.name.clone())) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(unknown) => {
                let TaskRecord { checkpoint_of, is_sealed, .. } = self.checkpoint_source(source, &spec, pool).await?;
                let writers = self.store.others_in_folder(checkpoint_of, DRY_RUN_ID, &UNFINISHED_STATES).await?;
                lookups.folders.insert(checkpoint_of, SharedFolder { is_sealed, writers });
                *unknown.insert(checkpoint_of)
            }
        };
        Invalid::unless(spec.outputs.is_empty() || !lookups.is_sealed(Some(folder)), "outputs", || {
            format!("cannot be kept, since the folder of task {folder} is sealed; remove them, or unseal it")
        })?;
        Ok(NewTask { checkpoint_of: Some(folder), warnings: lookups.warnings(&spec, Some(folder)), spec, gate })
    }

    async fn check_secrets(
        &self,
        user: &str,
        spec: &TaskSpec,
        has_pod_url: bool,
        known: &mut Option<Vec<String>>,
    ) -> Result<()> {
        for (variable, name) in spec.own_secrets() {
            let field = format!("secrets.{variable}");
            if known.is_none() {
                *known = Some(self.store.secrets(user).await?.into_iter().map(|secret| secret.name).collect());
            }
            // The name is not quoted, since a value may have been put there by mistake.
            Invalid::unless(known.iter().flatten().any(|own| own == name), &field, || {
                "you have no secret of that name; store it with `berth secret set NAME`, or write <Secret>/<key> for one \
                 of the pool's"
                    .into()
            })?;
            Invalid::unless(has_pod_url, &field, || NO_POD_URL.into())?;
        }
        Ok(())
    }

    /// The folders that it names must still be there. A user who is alone may name only their own.
    async fn check_folders(&self, actor: &Actor, spec: &TaskSpec, checked: &mut BTreeSet<i64>) -> Result<()> {
        let inputs = spec.prerequisites.inputs.iter().map(|(path, id)| (format!("inputs.{path}"), *id));
        for (field, id) in inputs.chain(spec.checkpoint_from.map(|id| ("checkpoint_from".to_owned(), id.into()))) {
            if checked.contains(&id) {
                continue;
            }
            let Some(folder) = self.store.named_folder(id).await? else { continue };
            let owner = Owner { name: &folder.user_name, submission: folder.submission };
            Invalid::unless(!actor.is_alone() || actor.is(owner), &field, || {
                format!("{id} is not yours, and a user without a team may use only their own work's files")
            })?;
            Invalid::unless(!folder.is_cleared, &field, || format!("the checkpoints of {id} have been removed"))?;
            checked.insert(id);
        }
        Ok(())
    }

    async fn checkpoint_source(&self, id: u32, spec: &TaskSpec, pool: &PoolSpec) -> Result<TaskRecord> {
        let refuse = |why: String| Error::from(Invalid::new("checkpoint_from", why));
        let source = self
            .store
            .tasks(&[id.into()])
            .await?
            .pop()
            .ok_or_else(|| refuse(format!("there is no task {id}")))?
            .read()?;
        if source.spec.team != spec.team {
            return Err(refuse(format!(
                "task {id} is of the team {}, and folders are shared only within a team",
                source.spec.team
            )));
        }
        let names =
            if is_folder_settled(&source) { std::slice::from_ref(&source.spec.pool) } else { source.spec.pools() };
        let theirs = self.store.pool_specs(Some(names)).await?;
        if let Some(other) = theirs.iter().find(|other| !pool.shares_folders(&spec.team, other, &spec.team)) {
            let (verb, fix) =
                if names.len() == 1 { ("ran", "use that pool") } else { ("may run", "wait until it has started") };
            return Err(refuse(format!(
                "task {id} {verb} in the pool {}, which has another checkpoint volume; {fix}",
                other.name
            )));
        }
        Ok(source)
    }
}

/// For an experiment of this size with `checkpoint_from`.
fn check_shared_folder(size: u32, is_sealed: bool) -> Result<(), Invalid> {
    Invalid::unless(is_sealed || size == 1, "checkpoint_from", || {
        "would make every trial write to one folder; pass the starting model under `inputs`, or seal that folder".into()
    })
}
