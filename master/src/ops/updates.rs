//! Changing tasks and experiments after their submission.

use std::sync::Arc;

use berth_core::TaskRecord;
use berth_model::api::{Experiment, State, Task, Update};
use berth_model::experiment::{Array, ExperimentSpec, Space};
use berth_model::{Invalid, TaskId, TaskSpec, plural};
use berth_planner::choice::choices;
use berth_planner::lifecycle::Wish;

use super::actor::Actor;
use super::experiments::Experiments;
use super::submit::Submissions;
use super::tasks::{Tasks, refuse_if_over};
use crate::signals::Signals;
use crate::store::{ExperimentRecord, PoolRow, Store};
use crate::{Error, Result};

pub struct Updates {
    pub(crate) store: Store,
    pub(crate) signals: Arc<Signals>,
    pub(crate) tasks: Tasks,
    pub(crate) experiments: Experiments,
    pub(crate) submissions: Arc<Submissions>,
}

impl Updates {
    pub async fn update_task(&self, actor: &Actor, id: TaskId, update: &Update) -> Result<Task> {
        let is_priority_alone = *update == Update { priority: update.priority, ..Update::default() };
        let action = if is_priority_alone { "task.priority" } else { "task.update" };
        let task = self.tasks.owned_task(actor, action, id).await?;
        check_is_a_change(update)?;
        let field = if update.max_trials.is_some() { "max_trials" } else { "max_concurrent_trials" };
        Invalid::unless(!update.changes_the_search(), field, || format!("is for an experiment, and {id} is a task"))?;
        Invalid::unless(update.sealed.is_none() || task.checkpoint_of == id, "sealed", || {
            format!("task {id} uses the folder of task {}; update that one", task.checkpoint_of)
        })?;
        let mut pools = self.pools_of(&task.spec).await?;
        let out_of_reach = pools_without_its_folders(&task, &pools);
        pools.retain(|row| !out_of_reach.contains(&row.name));
        let updated = updated_spec(&task.spec, update, &pools)?;
        if update.changes_the_run() {
            refuse_if_over(&task)?;
        }
        self.store.update_task(id, update, &updated).await?;
        self.signals.wake_leader();
        self.tasks.task(actor, id).await
    }

    pub async fn update_experiment(&self, actor: &Actor, id: i64, update: &Update) -> Result<Experiment> {
        let before = self.experiments.owned_experiment(actor, "experiment.update", id).await?;
        check_is_a_change(update)?;
        // Whatever needs another connection comes before the lock.
        let pools = self.pools_of(&before.spec.task).await?;
        if update.changes_the_search() {
            self.make_room_for_trials(actor, &before, update).await?;
        }
        let mut change = self.store.begin_experiment_change(id).await?;
        let record = &mut change.experiment;
        let updated =
            ExperimentSpec { task: updated_spec(&record.spec.task, update, &pools)?, ..resized(record, update)? };
        if let Some(max_trials) = update.max_trials {
            record.progress.resize(&record.spec.searcher, max_trials.0);
        }
        check_fits_state(record, update)?;
        change.commit(update, &updated).await?;
        self.signals.wake_experiment(Some(id));
        self.signals.wake_leader();
        self.experiments.experiment(actor, id).await
    }

    async fn pools_of(&self, spec: &TaskSpec) -> Result<Vec<PoolRow>> {
        self.store.pools(Some(&spec.pools().iter().map(String::as_str).collect::<Vec<_>>())).await
    }

    /// Checks for further trials what a submission checks.
    async fn make_room_for_trials(&self, actor: &Actor, record: &ExperimentRecord, update: &Update) -> Result<()> {
        let resized = resized(record, update)?;
        self.submissions.checks.check_can_make_trials(actor, &resized).await?;
        let counts = &record.progress.counts;
        let room = resized.width().saturating_sub(counts.queued + counts.running + counts.paused);
        let to_come = resized.size().saturating_sub(counts.created);
        self.submissions.backlogs.add(&record.user, room.min(to_come).into()).await
    }
}

fn check_is_a_change(update: &Update) -> Result<(), Invalid> {
    Invalid::unless(*update != Update::default(), "", || "names nothing to change; give a field such as `name`".into())
}

/// The rules of a pool in which the task will never run do not bind it.
fn pools_without_its_folders(task: &TaskRecord, pools: &[PoolRow]) -> Vec<String> {
    let find = |name: &str| pools.iter().find(|row| row.name == name)?.spec.as_ref().ok();
    let all = choices(&task.spec, &task.status, &task.sources, find);
    all.into_iter().filter(|it| it.lacks_folders && it.spec.pool != task.spec.pool).map(|it| it.spec.pool).collect()
}

fn updated_spec(spec: &TaskSpec, update: &Update, pools: &[PoolRow]) -> Result<TaskSpec> {
    let find = |name: &str| pools.iter().find(|row| row.name == name);
    let default_limit = |pool: &str| find(pool)?.spec.as_ref().ok()?.defaults.time_limit;
    let updated = spec.updated(update, default_limit)?;
    for (before, after) in spec.in_each_pool().zip(updated.in_each_pool()) {
        check_extension(&before, &after, find(&before.pool))?;
    }
    Ok(updated)
}

/// A budget and `max_hold` keep work from starting. A longer limit would get round them.
fn check_extension(spec: &TaskSpec, updated: &TaskSpec, pool: Option<&PoolRow>) -> Result<()> {
    let pool_spec = pool.and_then(|row| row.spec.as_ref().ok());
    if let Some(pool) = pool_spec.filter(|_| updated.outlasts(spec) || updated.grace_period > spec.grace_period) {
        updated.check_hold(pool)?;
    }
    let team = &spec.team;
    let budget = pool_spec.and_then(|pool| pool.team(team).monthly_gpu_hours);
    let spent = pool.and_then(|row| row.record.as_ref()?.status.teams.get(team)?.gpu_hours_this_month);
    match budget.zip(spent) {
        Some((budget, spent)) if spent >= budget && spec.has_gpus() && updated.outlasts(spec) => {
            Err(Error::Conflict(format!(
                "it cannot be given more time, since the team {team} has used its {budget} GPU-hours for this month; ask an admin"
            )))
        }
        _ => Ok(()),
    }
}

/// Its spec with the counts of `update`.
fn resized(record: &ExperimentRecord, update: &Update) -> Result<ExperimentSpec> {
    let mut spec = record.spec.clone();
    if !update.changes_the_search() {
        return Ok(spec);
    }
    if let Some(array) = spec.array {
        Invalid::unless(update.max_trials.is_none(), "max_trials", || {
            "an array keeps its indexes; submit another".into()
        })?;
        spec.array = Some(Array { max_running: update.max_concurrent_trials, ..array }.resolve()?);
        return Ok(spec);
    }
    let made = record.progress.numbered();
    Invalid::unless(update.max_trials.is_none_or(|most| most.0 >= made), "max_trials", || {
        format!("the search has made {} already; use at least {made}", plural(made, "trial"))
    })?;
    let searcher = &mut spec.searcher;
    searcher.max_trials = update.max_trials.or(searcher.max_trials);
    searcher.max_concurrent_trials = update.max_concurrent_trials.or(searcher.max_concurrent_trials);
    let seed = searcher.seed.unwrap_or_default().0;
    spec.searcher = spec.searcher.resolve(&Space::new(&spec.hyperparameters)?, seed)?;
    Ok(spec)
}

/// `record` is as it would be after the update.
fn check_fits_state(record: &ExperimentRecord, update: &Update) -> Result<()> {
    let id = record.id;
    let has_ended = record.progress.finished_at.is_some();
    if (update.changes_the_run() || update.changes_the_search()) && (has_ended || record.wish == Wish::Cancel) {
        let may_go_on = record.progress.state == Some(State::Succeeded) && record.wish != Wish::Cancel;
        let fix = if may_go_on { "raise `max_trials` to go on with it" } else { "`berth rerun` runs it again" };
        return Err(Error::Conflict(format!("experiment {id} has ended or is being cancelled; {fix}")));
    }
    if update.sealed.is_some_and(|sealed| sealed.0) && !has_ended {
        return Err(Error::Conflict(format!("sealed: experiment {id} has not ended; seal it then, or seal one trial")));
    }
    let source = record.spec.task.checkpoint_from.filter(|_| update.sealed.is_some());
    match source {
        Some(source) => {
            Err(Invalid::new("sealed", format!("its trials use the folder of task {source}; update that one")).into())
        }
        None => Ok(()),
    }
}
