//! Runs again the steps of a pipeline that fell short, and leaves those that succeeded.
//!
//! An experiment that had begun keeps its id, and runs its failed trials again. Any other step is submitted anew,
//! and whatever waits for it, or is submitted with it, gets its new id.

use std::collections::BTreeMap;

use berth_model::api::{Pipeline, State};
use berth_planner::pipeline::has_fallen_short;

use super::actor::Actor;
use super::experiments::{begin_retry, most_retried_at_once};
use super::pipelines::Pipelines;
use super::prerequisites::NamedWork;
use crate::store::{ExperimentRecord, NewWork, StoredStep, WorkSpec};
use crate::{Error, Result};

enum Redo {
    Reopen(Box<ExperimentRecord>),
    Replace(NewWork),
}

impl Pipelines {
    pub async fn retry_pipeline(&self, actor: &Actor, id: i64) -> Result<Pipeline> {
        let record = self.owned_pipeline(actor, "pipeline.retry", id).await?;
        let steps = self.show(actor, &record).await?.progress;
        if !steps.iter().any(has_fallen_short) {
            return Err(Error::Conflict(format!("no step of pipeline {id} has failed or been cancelled")));
        }
        if let Some(step) = self.store.being_cancelled(&record.step_ids()).await? {
            return Err(Error::Conflict(format!("the step {step} is being cancelled; try again once it has ended")));
        }
        // A step that was not needed may be by now, so it too is judged anew.
        let unsuccessful = steps.iter().filter(|step| step.state.is_final() && step.state != State::Succeeded);
        let old_ids: Vec<i64> = unsuccessful.map(|step| step.id).collect();
        let mut new_ids = BTreeMap::new();
        let mut redos = Vec::new();
        let mut named_work = NamedWork::default();
        for (old_id, new_id) in old_ids.iter().copied().zip(self.store.new_ids(old_ids.len()).await?) {
            let mut redo = self.redo_of(actor, old_id).await?;
            match &mut redo {
                Redo::Reopen(record) => {
                    let task = &mut record.spec.task;
                    if task.prerequisites.named().any(|(_, id)| old_ids.contains(&id)) {
                        task.prerequisites.replace_ids(&new_ids);
                        record.gate = named_work.look_up(&self.store, task).await?;
                    }
                    named_work.add_step(old_id, &WorkSpec::Experiment(record.spec.clone().into()));
                }
                Redo::Replace(work) => {
                    work.spec.task_mut().prerequisites.replace_ids(&new_ids);
                    work.gate = named_work.look_up(&self.store, work.spec.task()).await?;
                    named_work.add_step(new_id, &work.spec);
                    new_ids.insert(old_id, new_id);
                }
            }
            redos.push((new_id, redo));
        }
        let mut redirected = Vec::new();
        for step in steps.iter().filter(|step| !step.state.is_final()) {
            let names_replaced =
                |spec: &WorkSpec| spec.task().prerequisites.named().any(|(_, id)| new_ids.contains_key(&id));
            if let Some(mut spec) = self.store.work_spec(step.id).await?.filter(names_replaced) {
                spec.task_mut().prerequisites.replace_ids(&new_ids);
                redirected.push((step.id, spec));
            }
        }
        let width = |(_, redo): &(i64, Redo)| match redo {
            Redo::Reopen(record) => most_retried_at_once(record),
            Redo::Replace(work) => work.spec.width(),
        };
        self.submissions.backlogs.add(&record.user_name, redos.iter().map(width).sum()).await?;

        let renamed =
            |step: &StoredStep| new_ids.get(&step.id).map_or_else(|| step.clone(), |id| step.submitted_again_as(*id));
        let mut writing = self.store.begin_writing().await?;
        let mut is_stored =
            writing.replace_steps(&record, &record.steps.iter().map(renamed).collect::<Vec<_>>()).await?;
        for (new_id, redo) in &redos {
            match redo {
                Redo::Replace(work) => is_stored &= writing.insert_work(*new_id, &record.user_name, work).await?,
                Redo::Reopen(experiment) => {
                    let mut locked = writing.lock_experiment(experiment.id).await?;
                    locked.spec.task.prerequisites.replace_ids(&new_ids);
                    locked.gate.clone_from(&experiment.gate);
                    begin_retry(&mut locked)?;
                    writing.reopen_experiment(&locked).await?;
                }
            }
        }
        for (step, spec) in &redirected {
            writing.redirect_waits(*step, spec).await?;
        }
        if !is_stored {
            return Err(Error::Conflict(format!("pipeline {id} or a pool of it changed just now; look at it again")));
        }
        writing.commit().await?;
        self.wake_for(&record);
        self.pipeline(actor, id).await
    }

    async fn redo_of(&self, actor: &Actor, id: i64) -> Result<Redo> {
        let spec = match self.store.experiment(id).await? {
            Some(record) if record.has_begun() => {
                self.submissions.checks.check_can_retry(actor, &record).await?;
                return Ok(Redo::Reopen(record.into()));
            }
            Some(record) => WorkSpec::Experiment(record.spec.into()),
            None => {
                let row = self
                    .store
                    .tasks(&[id])
                    .await?
                    .pop()
                    .ok_or_else(|| Error::NotFound(format!("there is no task {id}")))?;
                WorkSpec::Task(row.read()?.spec.into())
            }
        };
        self.submissions.checks.check_can_run_again(actor, spec.task()).await?;
        let sources = Vec::from_iter(spec.task().checkpoint_from.map(i64::from));
        let source = self.store.tasks(&sources).await?.pop().map(|row| row.read()).transpose()?;
        Ok(Redo::Replace(NewWork { spec, checkpoint_of: source.map(|task| task.checkpoint_of), gate: None }))
    }
}
