//! Takes tasks in: all of a request's, or none.

use std::sync::Arc;

use berth_core::TaskRecord;
use berth_model::api::QueuePlace;
use berth_model::api::{Task, User};
use berth_model::{Invalid, TaskFile, TaskId, TaskSpec};
use berth_planner::lifecycle::{Status, Wish};
use berth_planner::scheduler::{Demand, Head};
use berth_planner::{Cause, Reason};
use futures::future::try_join_all;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::actor::{Actor, DRY_RUN_ID};
use super::checks::{Checks, Lookups};
use super::limits::Backlogs;
use super::patience::await_leader;
use super::view::{Context, Views};
use crate::fleet::Fleet;
use crate::signals::Signals;
use crate::store::{Heads, Idempotency, Intake, NewTask, Store};
use crate::{Error, Result, Settings};

const MAX_KEY_BYTES: usize = 255;

pub struct Submission {
    pub files: Vec<TaskFile>,
    /// Errors name the item at fault.
    pub is_batch: bool,
    pub idempotency_key: Option<String>,
    pub dry_run: bool,
}

pub struct Submissions {
    pub(super) store: Store,
    settings: Arc<Settings>,
    signals: Arc<Signals>,
    views: Views,
    intake: Intake,
    pub(super) backlogs: Backlogs,
    pub(super) checks: Checks,
}

impl Submissions {
    pub(crate) fn new(
        store: Store,
        settings: Arc<Settings>,
        fleet: Fleet,
        signals: Arc<Signals>,
        views: Views,
    ) -> Self {
        let intake = Intake::start(&store);
        let backlogs = Backlogs::new(store.clone(), settings.limits.waiting_tasks);
        let checks = Checks::new(store.clone(), Arc::clone(&settings), fleet);
        Self { store, settings, signals, views, intake, backlogs, checks }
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
        let tasks = match self.check_tasks(actor, files, (is_batch, dry_run), &mut lookups).await {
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
        if tasks.iter().any(|task| task.gate.is_some()) {
            self.signals.wake_gatekeeper();
        }

        let with_checkpoints = lookups.pools.values().filter(|pool| pool.0.checkpoint_volume.is_some());
        let mut context =
            Context { checkpointed: with_checkpoints.map(|pool| pool.0.name.clone()).collect(), ..Context::default() };
        if let (true, [task @ NewTask { gate: None, .. }]) = (dry_run, &tasks[..]) {
            let previews = task.spec.in_each_pool().map(async |spec| self.preview(user, &spec).await);
            let heads = Heads::of(try_join_all(previews).await?);
            context.queues.heads.extend(heads.map(|heads| (DRY_RUN_ID.to_string(), heads)));
        }
        if tasks.iter().any(|task| task.spec.choices.is_some()) {
            context.queues.pools = lookups.pools.values().map(|pool| pool.0.clone()).collect();
        }
        let shown = ids.into_iter().zip(tasks).map(|(id, NewTask { spec, checkpoint_of, gate, warnings })| {
            let record = TaskRecord {
                id,
                created_at,
                user: user.name.clone(),
                checkpoint_of: checkpoint_of.unwrap_or(id),
                is_sealed: lookups.is_sealed(checkpoint_of),
                folder: String::new(),
                gate,
                inputs: Default::default(),
                sources: Vec::new(),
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
        actor: &Actor,
        files: Vec<TaskFile>,
        (is_batch, dry_run): (bool, bool),
        lookups: &mut Lookups,
    ) -> Result<Vec<NewTask>> {
        let mut tasks = Vec::with_capacity(files.len());
        for (index, file) in files.into_iter().enumerate() {
            tasks.push(self.checks.check_task(actor, file, lookups).await.map_err(|error| match error {
                Error::Invalid(invalid) if is_batch => invalid.within(&format!("items[{index}]")).into(),
                other => other,
            })?);
        }
        if !dry_run {
            self.backlogs.add(&actor.user()?.name, tasks.len() as u64).await?;
        }
        Ok(tasks)
    }

    /// What an earlier request with this key made.
    pub(super) async fn replay(&self, user: &User, idempotency: Option<&Idempotency>) -> Result<Option<Vec<TaskId>>> {
        let Some(idempotency) = idempotency else { return Ok(None) };
        let Some(used) = self.store.used_key(&user.name, &idempotency.key).await? else { return Ok(None) };
        Invalid::unless(used.request_sha256 == idempotency.request_sha256, "Idempotency-Key", || {
            "was used for a different request; use a new key for each".into()
        })?;
        if used.has_removed_work {
            return Err(Error::Conflict("what this Idempotency-Key submitted has been removed; use a new key".into()));
        }
        Ok(Some(used.ids))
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

    /// Only the leader knows the queue, so it is asked through the database.
    async fn preview(&self, user: &User, spec: &TaskSpec) -> Result<Head> {
        let id = self.store.ask_preview(&Demand::of(spec, &user.name, &Status::default()), spec.priority).await?;
        self.signals.wake_leader();
        let answer = match await_leader(|| self.store.take_preview(id, false), Option::is_some).await? {
            None => self.store.take_preview(id, true).await?,
            answer => answer,
        };
        Ok(answer.unwrap_or_else(|| {
            let no_estimate = Some("The scheduler did not answer in time; try again.".to_owned());
            let cause =
                Cause::new(Reason::Waiting, "It would be accepted. Whether it would start at once is not known.");
            let place = QueuePlace { no_estimate, ..QueuePlace::default() };
            Head { task: DRY_RUN_ID, pool: spec.pool.clone(), place, cause: Some(cause) }
        }))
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
