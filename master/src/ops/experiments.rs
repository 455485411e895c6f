//! Submitting, reading and steering experiments.

use std::sync::Arc;

use berth_model::api::{Experiment, Page, State, Task, TrialCounts};
use berth_model::experiment::determined::{Converted, DeterminedFile};
use berth_model::experiment::{ExperimentSpec, Searcher, Space, advice};
use berth_model::{Invalid, TaskFile};
use berth_planner::lifecycle::Wish;
use berth_planner::search::{Progress, hparams_of};
use berth_planner::{Cause, Reason};
use jiff::Timestamp;

use super::actor::{Actor, DRY_RUN_ID, Owner};
use super::audit::Audit;
use super::submit::{Lookups, Submissions, idempotency};
use super::view::Views;
use crate::signals::Signals;
use crate::store::{ExperimentRecord, Store};
use crate::{Error, Paging, Result};

const PREVIEWED_TRIALS: u32 = 100;

#[derive(Clone)]
pub struct Experiments {
    pub(crate) store: Store,
    pub(crate) signals: Arc<Signals>,
    pub(crate) audit: Audit,
    pub(crate) views: Views,
    pub(crate) submissions: Arc<Submissions>,
}

impl Experiments {
    /// Its slots are split as its pool's nodes require.
    pub async fn convert(&self, file: DeterminedFile) -> Result<Converted> {
        let record = self.store.pools(Some(&[file.pool()])).await?.pop().and_then(|row| row.record);
        Ok(file.convert(record.map(|record| record.status).unwrap_or_default().gpus_per_node())?)
    }

    pub async fn submit_experiment(
        &self,
        actor: &Actor,
        mut file: TaskFile,
        key: Option<&str>,
        dry_run: bool,
    ) -> Result<Experiment> {
        let user = actor.writer()?;
        let idempotency = idempotency(key.filter(|_| !dry_run), &("experiment", &file))?;
        if let Some([id]) = self.submissions.replay(user, idempotency.as_ref()).await?.as_deref() {
            return self.experiment(actor, *id).await;
        }
        let (hyperparameters, searcher) =
            (file.hyperparameters.take().unwrap_or_default(), file.searcher.take().unwrap_or_default());
        let space = Space::new(&hyperparameters)?;
        let advice = advice(&hyperparameters, &space, &searcher);
        let searcher = searcher.resolve(&space, rand::random())?;
        let mut lookups = Lookups::default();
        let task = self.submissions.check_task(user, file, &mut lookups).await?;
        let total = searcher.max_trials.unwrap_or_default().0;
        if task.checkpoint_of.is_some() {
            check_shared_folder(&searcher, lookups.is_sealed(task.checkpoint_of))?;
        }
        let mut warnings = lookups.warnings(&task.spec, task.checkpoint_of);
        warnings.extend(advice);
        let spec = ExperimentSpec { task: task.spec, hyperparameters, searcher };
        if dry_run {
            let preview =
                (1..=total.min(PREVIEWED_TRIALS)).map(|number| hparams_of(&spec.searcher, &space, number)).collect();
            let (created_at, user, progress) = (Timestamp::now(), user.name.clone(), Progress::default());
            let record = ExperimentRecord {
                id: DRY_RUN_ID,
                created_at,
                user,
                spec,
                wish: Wish::Run,
                generation: 1,
                progress,
                best: None,
            };
            return Ok(Experiment { preview, warnings, ..show(actor, record, None) });
        }
        self.submissions
            .backlogs
            .add(&user.name, spec.searcher.max_concurrent_trials.map_or(total, |it| it.0.min(total)).into())
            .await?;
        let id = match self.store.insert_experiment(&user.name, &spec, task.checkpoint_of, idempotency.as_ref()).await?
        {
            Some(id) => id,
            None => self.submissions.replay_after_race(user, idempotency.as_ref()).await?.pop().unwrap_or_default(),
        };
        self.signals.wake_experiment(Some(id));
        Ok(Experiment { warnings, ..self.experiment(actor, id).await? })
    }

    /// For what only the owner and admins may do.
    pub(super) async fn owned_experiment(
        &self,
        actor: &Actor,
        action: &'static str,
        id: i64,
    ) -> Result<ExperimentRecord> {
        let record = self.experiment_record(actor, id).await?;
        self.audit.as_owner(actor, action, id, owner_of(&record)).await.map(|()| record)
    }

    pub(super) async fn experiment_record(&self, actor: &Actor, id: i64) -> Result<ExperimentRecord> {
        actor.user()?;
        let unknown = || Error::NotFound(format!("there is no experiment {id}; `berth experiment list` shows them"));
        self.store.experiment(id).await?.ok_or_else(unknown)
    }

    pub async fn experiment(&self, actor: &Actor, id: i64) -> Result<Experiment> {
        let record = self.experiment_record(actor, id).await?;
        let best = self.views.tasks_by_id(actor, record.best.as_slice()).await?.pop();
        Ok(show(actor, record, best))
    }

    pub async fn list_experiments(
        &self,
        actor: &Actor,
        states: &[State],
        user: Option<&str>,
        paging: &Paging<i64>,
    ) -> Result<Page<Experiment>> {
        actor.user()?;
        let Page { items, next_cursor } =
            paging.page(self.store.list_experiments(states, user, paging).await?, |it| it.id);
        let best = self.views.tasks_by_id(actor, &items.iter().filter_map(|it| it.best).collect::<Vec<_>>()).await?;
        let items = items.into_iter().map(|it| (best.iter().find(|task| Some(task.id) == it.best).cloned(), it));
        Ok(Page { items: items.map(|(best, it)| show(actor, it, best)).collect(), next_cursor })
    }

    pub async fn steer_experiment(&self, actor: &Actor, id: i64, wish: Wish) -> Result<Experiment> {
        let action = match wish {
            Wish::Run => "experiment.resume",
            Wish::Pause => "experiment.pause",
            Wish::Cancel | Wish::StopEarly => "experiment.cancel",
        };
        let record = self.owned_experiment(actor, action, id).await?;
        if wish != Wish::Cancel && (record.wish == Wish::Cancel || record.progress.finished_at.is_some()) {
            return Err(Error::Conflict(format!(
                "experiment {id} has ended or is being cancelled; submit it again to run it"
            )));
        }
        self.store.set_experiment_wish(id, wish).await?;
        self.signals.wake_experiment(Some(id));
        self.experiment(actor, id).await
    }
}

pub(super) fn owner_of(record: &ExperimentRecord) -> Owner<'_> {
    Owner { name: &record.user, submission: record.id }
}

pub(super) fn insider_of(actor: &Actor, record: &ExperimentRecord) -> Result<()> {
    let team = &record.spec.task.team;
    match actor.is_insider(owner_of(record), team) {
        true => Ok(()),
        false => Err(Error::Forbidden(format!("only the team {team} may see this of experiment {}", record.id))),
    }
}

/// For an experiment with `checkpoint_from`.
pub(super) fn check_shared_folder(searcher: &Searcher, is_sealed: bool) -> Result<(), Invalid> {
    Invalid::unless(is_sealed || searcher.max_trials.unwrap_or_default().0 == 1, "checkpoint_from", || {
        "would make every trial write to one folder; seal that folder, or pass the starting model in a volume".into()
    })
}

fn show(
    actor: &Actor,
    ExperimentRecord { id, created_at, user, spec, progress, .. }: ExperimentRecord,
    best_trial: Option<Task>,
) -> Experiment {
    let unseen = || Cause::new(Reason::Waiting, "No trial has been made yet.");
    let is_insider = actor.is_insider(Owner { name: &user, submission: id }, &spec.task.team);
    let cause = progress.state.map_or_else(unseen, |_| progress.cause_with_quote());
    Experiment {
        id,
        name: spec.task.name.clone(),
        state: progress.state.unwrap_or(State::Queued),
        reason: cause.reason.to_string(),
        message: if is_insider { cause.text() } else { cause.message },
        team: spec.task.team.clone(),
        pool: spec.task.pool.clone(),
        counts: TrialCounts { total: spec.searcher.max_trials.unwrap_or_default().0, ..progress.counts },
        spec: is_insider.then_some(spec),
        user,
        best_trial,
        created_at,
        finished_at: progress.finished_at,
        preview: Vec::new(),
        warnings: Vec::new(),
    }
}
