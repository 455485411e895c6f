//! Takes tasks in: all of a request's, or none.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use berth_core::TaskRecord;
use berth_kubernetes::Installation;
use berth_model::api::{Task, User, UserRole};
use berth_model::{Invalid, PoolSpec, Submitter, TaskFile, TaskId, TaskSpec};
use berth_planner::lifecycle::{Status, Wish};
use berth_planner::scheduler::{Demand, NodeShape, check_fit};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::actor::{Actor, DRY_RUN_ID};
use super::limits::Backlogs;
use super::patience::await_leader;
use super::pools::no_such_pool;
use super::view::{Context, Views};
use crate::recent::Recent;
use crate::signals::Signals;
use crate::store::{Idempotency, Intake, NewTask, Store};
use crate::{Error, Result, Settings};

const MAX_KEY_BYTES: usize = 255;
const UNFINISHED_STATES: [&str; 6] = ["Queued", "Starting", "Running", "Pausing", "Paused", "Stopping"];

pub struct Submission {
    pub files: Vec<TaskFile>,
    /// Errors name the item at fault.
    pub is_batch: bool,
    pub idempotency_key: Option<String>,
    pub dry_run: bool,
}

/// What checking a request has looked up so far.
#[derive(Default)]
pub(super) struct Lookups {
    pub pools: BTreeMap<String, KnownPool>,
    workdirs: BTreeSet<String>,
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

    pub fn warnings(&self, spec: &TaskSpec, folder: Option<TaskId>) -> Vec<String> {
        let mut warnings = self.pools.get(&spec.pool).map(|pool| spec.warnings(&pool.0)).unwrap_or_default();
        warnings.extend(folder.and_then(|id| match self.folders.get(&id)? {
            SharedFolder { is_sealed: true, .. } => {
                Some(format!("checkpoint_from: the folder of task {id} is sealed, so nothing can be saved there"))
            }
            SharedFolder { writers, .. } => super::warnings::shared_folder(id, writers),
        }));
        warnings
    }
}

/// A pool, and the kinds of node that it has.
pub type KnownPool = Arc<(PoolSpec, Vec<NodeShape>)>;

pub struct Submissions {
    store: Store,
    settings: Arc<Settings>,
    installation: Installation,
    signals: Arc<Signals>,
    views: Views,
    intake: Intake,
    pub(super) backlogs: Backlogs,
    recent_pools: Recent<KnownPool>,
}

impl Submissions {
    pub(crate) fn new(
        store: Store,
        settings: Arc<Settings>,
        installation: Installation,
        signals: Arc<Signals>,
        views: Views,
    ) -> Self {
        let intake = Intake::start(&store);
        let backlogs = Backlogs::new(store.clone(), settings.limits.waiting_tasks);
        Self { store, settings, installation, signals, views, intake, backlogs, recent_pools: Recent::default() }
    }

    pub async fn submit(&self, actor: &Actor, submission: Submission) -> Result<Vec<Task>> {
        let user = actor.writer()?;
        let Submission { files, is_batch, idempotency_key, dry_run } = submission;
        let most = self.settings.limits.batch_size.0;
        Invalid::unless(!files.is_empty(), "items", || "is empty; give at least one task".into())?;
        if files.len() > most as usize {
            return Err(Error::TooLarge(format!(
                "items: has {} tasks, above the limit of {most}; send several batches",
                files.len()
            )));
        }
        let idempotency = idempotency(idempotency_key.as_deref().filter(|_| !dry_run), &files)?;
        let mut lookups = Lookups::default();
        let tasks = match self.check_tasks(user, files, (is_batch, dry_run), &mut lookups).await {
            Ok(tasks) => tasks,
            // A repeat gets its first answer, even if its tasks would be refused by now.
            Err(error) => {
                return self
                    .views
                    .tasks_by_id(actor, &self.replay(user, idempotency.as_ref()).await?.ok_or(error)?)
                    .await;
            }
        };
        let stored = match dry_run {
            true => Some((vec![DRY_RUN_ID; tasks.len()], Timestamp::now())),
            false => self.intake.insert(&user.name, &tasks, idempotency.as_ref()).await?,
        };
        let Some((ids, created_at)) = stored else {
            return self.views.tasks_by_id(actor, &self.replay_after_race(user, idempotency.as_ref()).await?).await;
        };
        self.signals.wake_leader();

        let with_checkpoints = lookups.pools.values().filter(|pool| pool.0.checkpoint_volume.is_some());
        let mut context =
            Context { checkpointed: with_checkpoints.map(|pool| pool.0.name.clone()).collect(), ..Context::default() };
        if let (true, [task]) = (dry_run, &tasks[..]) {
            context.heads.extend(self.preview(user, &task.spec).await?.map(|head| (DRY_RUN_ID.to_string(), head)));
        }
        let shown = ids.into_iter().zip(tasks).map(|(id, NewTask { spec, checkpoint_of })| {
            let warnings = lookups.warnings(&spec, checkpoint_of);
            let record = TaskRecord {
                id,
                created_at,
                user: user.name.clone(),
                checkpoint_of: checkpoint_of.unwrap_or(id),
                is_sealed: lookups.is_sealed(checkpoint_of),
                spec,
                wish: Wish::Run,
                generation: 1,
                observed_generation: 0,
                status: Status::default(),
                trial: None,
            };
            Task { warnings, ..self.views.show_task(actor, record, &mut context) }
        });
        Ok(shown.collect())
    }

    async fn check_tasks(
        &self,
        user: &User,
        files: Vec<TaskFile>,
        (is_batch, dry_run): (bool, bool),
        lookups: &mut Lookups,
    ) -> Result<Vec<NewTask>> {
        let mut tasks = Vec::with_capacity(files.len());
        for (index, file) in files.into_iter().enumerate() {
            tasks.push(self.check_task(user, file, lookups).await.map_err(|error| match error {
                Error::Invalid(invalid) if is_batch => invalid.within(&format!("items[{index}]")).into(),
                other => other,
            })?);
        }
        if !dry_run {
            self.backlogs.add(&user.name, tasks.len() as u64).await?;
        }
        Ok(tasks)
    }

    /// What an earlier request with this key made.
    pub(super) async fn replay(&self, user: &User, idempotency: Option<&Idempotency>) -> Result<Option<Vec<TaskId>>> {
        let Some(idempotency) = idempotency else { return Ok(None) };
        let Some((sha256, ids)) = self.store.used_key(&user.name, &idempotency.key).await? else { return Ok(None) };
        Invalid::unless(sha256 == idempotency.request_sha256, "Idempotency-Key", || {
            "was used for a different request; use a new key for each".into()
        })?;
        Ok(Some(ids))
    }

    /// For an insert that stored nothing: another request has used the key, or else the pool is gone.
    pub(super) async fn replay_after_race(
        &self,
        user: &User,
        idempotency: Option<&Idempotency>,
    ) -> Result<Vec<TaskId>> {
        Ok(self
            .replay(user, idempotency)
            .await?
            .ok_or_else(|| Invalid::new("pool", "was deleted just now; choose another"))?)
    }

    async fn known_pool(&self, name: &str) -> Result<Option<KnownPool>> {
        let reading = async {
            let Some(row) = self.store.pools(Some(&[name])).await?.pop() else { return Ok(None) };
            let shapes = row.record.filter(|record| record.version >= row.version).map(|record| record.shapes);
            Ok(Some(Arc::new((row.spec?, shapes.unwrap_or_default()))))
        };
        self.recent_pools.get(name.as_bytes(), reading).await
    }

    pub(super) async fn check_task(&self, user: &User, file: TaskFile, lookups: &mut Lookups) -> Result<NewTask> {
        let name = file.pool_name().to_owned();
        if !lookups.pools.contains_key(&name)
            && let Some(pool) = self.known_pool(&name).await?
        {
            lookups.pools.insert(name.clone(), pool);
        }
        let Some((pool, shapes)) = lookups.pools.get(&name).map(|known| &**known) else {
            return Err(Invalid::new("pool", no_such_pool(&self.store, &name).await?).into());
        };
        let spec =
            TaskSpec::resolve(file, pool, &Submitter { teams: &user.teams, is_admin: user.role == UserRole::Admin })?;
        let (size, most) = (spec.size(), self.settings.limits.replicas.0);
        Invalid::unless(size <= most, if spec.roles.is_empty() { "replicas" } else { "roles" }, || {
            format!("asks for {size} pods, above the limit of {most}; use fewer")
        })?;
        check_fit(&Demand::of(&spec, &user.name, &Status::default()), shapes)?;
        if let Some(workdir) = spec.workdir.as_ref().filter(|workdir| lookups.workdirs.insert((*workdir).clone())) {
            Invalid::unless(self.installation.pod_url.is_some(), "workdir", || {
                "pods have no address at which to fetch it; ask an admin to set the master's pod_url".into()
            })?;
            let is_stored = self.store.touch_workdir(workdir).await?.is_some();
            Invalid::unless(is_stored, "workdir", || {
                "is not stored here, or no longer; upload it with `--workdir DIR` or POST /workdirs".into()
            })?;
        }
        let Some(source) = spec.checkpoint_from else { return Ok(NewTask { checkpoint_of: None, spec }) };
        let folder = match lookups.checkpoints.entry((source, spec.team.clone(), name)) {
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
        Ok(NewTask { checkpoint_of: Some(folder), spec })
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
        let place = |pool: &PoolSpec| (pool.checkpoint_volume.clone(), pool.namespace_for(&spec.team).to_owned());
        let theirs = self.store.pools(Some(&[&source.spec.pool])).await?.pop().and_then(|row| row.spec.ok());
        if theirs.is_some_and(|theirs| place(&theirs) != place(pool)) {
            return Err(refuse(format!(
                "task {id} ran in the pool {}, which has another checkpoint volume; use that pool",
                source.spec.pool
            )));
        }
        Ok(source)
    }

    /// Only the leader knows the queue, so it is asked through the database.
    async fn preview(&self, user: &User, spec: &TaskSpec) -> Result<Option<berth_planner::scheduler::Head>> {
        let id = self.store.ask_preview(&Demand::of(spec, &user.name, &Status::default()), spec.priority).await?;
        self.signals.wake_leader();
        match await_leader(|| self.store.take_preview(id, false), Option::is_some).await? {
            None => self.store.take_preview(id, true).await,
            answer => Ok(answer),
        }
    }
}

pub(super) fn idempotency(key: Option<&str>, request: &impl serde::Serialize) -> Result<Option<Idempotency>> {
    let Some(key) = key else { return Ok(None) };
    Invalid::unless((1..=MAX_KEY_BYTES).contains(&key.len()), "Idempotency-Key", || {
        format!("must be 1 to {MAX_KEY_BYTES} characters")
    })?;
    let request = serde_json::to_vec(request).map_err(Error::internal)?;
    Ok(Some(Idempotency { key: key.to_owned(), request_sha256: Sha256::digest(request).to_vec() }))
}
