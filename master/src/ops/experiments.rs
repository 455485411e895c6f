//! Submitting, reading and steering experiments.

use std::sync::Arc;

use berth_model::api::{Experiment, FailureGroup, Page, State, Task, TrialCounts};
use berth_model::experiment::determined::{Converted, DeterminedFile};
use berth_model::experiment::{ExperimentSpec, Hparams, Space};
use berth_model::{TaskFile, TaskSpec};
use berth_planner::gate::Gate;
use berth_planner::lifecycle::Wish;
use berth_planner::search::{Progress, hparams_of};
use berth_planner::{Cause, Reason};
use jiff::Timestamp;

use super::actor::{Actor, DRY_RUN_ID, Owner};
use super::audit::Audit;
use super::checks::Lookups;
use super::submit::{Submissions, idempotency};
use super::view::Views;
use crate::signals::Signals;
use crate::store::{ExperimentRecord, Store, WorkSpec};
use crate::{Error, ExperimentFilter, Paging, Result};

const PREVIEWED_TRIALS: u32 = 100;
const FAILURE_GROUPS: i64 = 50;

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
        file: TaskFile,
        key: Option<&str>,
        dry_run: bool,
    ) -> Result<Experiment> {
        let user = actor.writer()?;
        let idempotency = idempotency(key.filter(|_| !dry_run), &("experiment", &file))?;
        if let Some([id]) = self.submissions.replay(user, idempotency.as_ref()).await?.as_deref() {
            return self.experiment(actor, *id).await;
        }
        let (work, warnings) = self.submissions.checks.check_experiment(actor, file, &mut Lookups::default()).await?;
        if let (true, WorkSpec::Experiment(spec)) = (dry_run, &work.spec) {
            return Ok(Experiment { warnings, ..preview(actor, spec, work.gate.clone())? });
        }
        self.submissions.backlogs.add(&user.name, work.spec.width()).await?;
        let mut id = self.store.new_ids(1).await?.pop().unwrap_or_default();
        let mut writing = self.store.begin_writing().await?;
        if writing.claim_key(&user.name, idempotency.as_ref(), id).await?
            && writing.insert_work(id, &user.name, &work).await?
        {
            writing.commit().await?;
        } else {
            drop(writing);
            id = self.submissions.replay_after_race(user, idempotency.as_ref()).await?.pop().unwrap_or_default();
        }
        self.signals.wake_experiment(Some(id));
        self.signals.wake_gatekeeper();
        Ok(Experiment { warnings, ..self.experiment(actor, id).await? })
    }

    /// Runs the trials that fell short again, each as a new task.
    pub async fn retry_experiment(&self, actor: &Actor, id: i64) -> Result<Experiment> {
        let before = self.owned_experiment(actor, "experiment.retry", id).await?;
        begin_retry(&mut before.clone())?;
        self.submissions.checks.check_can_retry(actor, &before).await?;
        self.submissions.backlogs.add(&before.user, most_retried_at_once(&before)).await?;
        let mut writing = self.store.begin_writing().await?;
        let mut record = writing.lock_experiment(id).await?;
        begin_retry(&mut record)?;
        writing.reopen_experiment(&record).await?;
        writing.commit().await?;
        self.signals.wake_experiment(Some(id));
        self.experiment(actor, id).await
    }

    pub async fn failures(&self, actor: &Actor, id: i64) -> Result<Vec<FailureGroup>> {
        insider_of(actor, &self.experiment_record(actor, id).await?)?;
        self.store.failure_groups(id, FAILURE_GROUPS).await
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
        filter: &ExperimentFilter,
        paging: &Paging<i64>,
    ) -> Result<Page<Experiment>> {
        actor.user()?;
        let Page { items, next_cursor } = paging.page(self.store.list_experiments(filter, paging).await?, |it| it.id);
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
        self.store.set_wishes(&[id], wish).await?;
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
        false => Err(Error::Forbidden(actor.why_hidden(team, &format!("experiment {}", record.id)))),
    }
}

pub(super) fn most_retried_at_once(record: &ExperimentRecord) -> u64 {
    let counts = &record.progress.counts;
    counts.total.saturating_sub(counts.succeeded + counts.stopped_early).min(record.spec.width()).into()
}

pub(super) fn begin_retry(record: &mut ExperimentRecord) -> Result<()> {
    let id = record.id;
    let refusal = if record.progress.finished_at.is_none() {
        "has not ended; wait for that, or cancel it"
    } else if !record.has_begun() {
        "never began, so it has nothing to run again; `berth rerun` submits it anew"
    } else if !record.progress.begin_retry(record.spec.array.is_some(), record.wish == Wish::Cancel) {
        "has nothing that failed"
    } else {
        // A gate that has failed is judged anew.
        record.gate = record.gate.take().map(|(Gate::Closed(cause) | Gate::Failed(cause))| Gate::Closed(cause));
        return Ok(());
    };
    Err(Error::Conflict(format!("experiment {id} {refusal}")))
}

/// The answer to a dry run.
fn preview(actor: &Actor, spec: &ExperimentSpec, gate: Option<Gate>) -> Result<Experiment> {
    let space = Space::new(&spec.hyperparameters)?;
    let values = |number| match &spec.array {
        Some(array) => Hparams::from_iter([("index".to_owned(), array.index_of(number).into())]),
        None => hparams_of(&spec.searcher, &space, number),
    };
    let record = ExperimentRecord {
        id: DRY_RUN_ID,
        created_at: Timestamp::now(),
        user: actor.user()?.name.clone(),
        spec: spec.clone(),
        wish: Wish::Run,
        generation: 1,
        progress: Progress::default(),
        gate,
        best: None,
    };
    Ok(Experiment {
        preview: (1..=spec.size().min(PREVIEWED_TRIALS)).map(values).collect(),
        ..show(actor, record, None)
    })
}

pub(super) fn show(
    actor: &Actor,
    ExperimentRecord { id, created_at, user, spec, progress, gate, .. }: ExperimentRecord,
    best_trial: Option<Task>,
) -> Experiment {
    let unseen = || match gate {
        Some(Gate::Closed(cause) | Gate::Failed(cause)) => cause,
        None => Cause::new(Reason::Waiting, "No trial has been made yet."),
    };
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
        pools: spec.task.choices.iter().flat_map(|_| spec.task.pools()).cloned().collect(),
        by_pool: if is_insider { spec.task.fields_by_pool() } else { Vec::new() },
        is_array: spec.array.is_some(),
        counts: TrialCounts { total: spec.size(), ..progress.counts },
        spec: is_insider.then_some(ExperimentSpec { task: TaskSpec { choices: None, ..spec.task }, ..spec }),
        user,
        best_trial,
        created_at,
        finished_at: progress.finished_at,
        preview: Vec::new(),
        warnings: Vec::new(),
    }
}
