//! Joins task rows with what the leader has published.

use std::collections::{HashMap, HashSet};

use berth_core::TaskRecord;
use berth_kubernetes::checkpoint_dir;
use berth_model::api::{Allocation, Event, Point, State, Task};
use berth_model::{TaskId, TaskSpec};
use berth_planner::lifecycle::{Phase, View};
use berth_planner::{Cause, Reason};
use jiff::Timestamp;

use super::actor::{Actor, DRY_RUN_ID, Owner};
use super::outlook::{Outlook, Queues};
use super::warnings;
use crate::Result;
use crate::store::{Blindness, Store};

#[derive(Default)]
pub(super) struct Context {
    pub blindness: Blindness,
    /// The pools that have a checkpoint volume.
    pub checkpointed: HashSet<String>,
    pub allocations: HashMap<TaskId, Allocation>,
    pub metrics: HashMap<TaskId, Point>,
    pub queues: Queues,
}

/// Leaves only what somebody outside the task's team may see.
pub(super) fn hide_quote(event: &mut Event) {
    event.message = Cause::from_text(Reason::from_word(&event.reason), &event.message).for_outsiders().message;
}

#[derive(Clone)]
pub struct Views {
    pub(crate) store: Store,
    pub(crate) installation: String,
}

impl Views {
    pub(super) async fn tasks_by_id(&self, actor: &Actor, ids: &[TaskId]) -> Result<Vec<Task>> {
        let records = self.store.tasks(ids).await?.into_iter().map(|row| row.read()).collect::<Result<_>>()?;
        self.show_tasks(actor, records).await
    }

    pub(super) async fn show_tasks(&self, actor: &Actor, tasks: Vec<TaskRecord>) -> Result<Vec<Task>> {
        let attempts: Vec<_> =
            tasks.iter().filter_map(|task| Some((task.id, task.status.allocation.as_ref()?.attempt))).collect();
        let trials = tasks.iter().filter_map(|task| Some((task.id, task.trial.as_ref()?)));
        let metrics: Vec<_> =
            trials.filter_map(|(id, trial)| Some((id, trial.metric.as_deref()?, trial.pick))).collect();
        let mut context = Context {
            metrics: self.store.ranked_points(&metrics).await?,
            blindness: self.store.blindness().await?,
            checkpointed: self.store.checkpointed_pools().await?,
            allocations: self.store.attempts(&attempts).await?.into_iter().map(|it| (it.task_id, it)).collect(),
            queues: Queues::read(&self.store, &tasks).await?,
        };
        Ok(tasks.into_iter().map(|task| self.show_task(actor, task, &mut context)).collect())
    }

    pub(super) fn show_task(&self, actor: &Actor, task: TaskRecord, context: &mut Context) -> Task {
        let mut view = View::of(&task.status, &task.spec);
        let (Outlook { cause, place }, pools) = context.queues.outlook(&task);
        if let Some(why) = cause {
            view.waiting_because(&task.status, why);
        }
        if let Some(gate) = &task.gate {
            view.held_at(gate);
        }
        let of_job = task.status.tended_allocation().and_then(|allocation| context.blindness.to(&allocation.cluster));
        if let Some(why) = of_job.or(context.blindness.to_all.as_ref()) {
            view.unobserved(why);
        }
        let is_insider = actor.is_insider(Owner::of(&task), &task.spec.team);
        if !is_insider {
            view.hide_quotes();
        }
        let (exit_code, finished_at) = match task.status.phase {
            Phase::Finished { exit_code, at, .. } => (exit_code, Some(at)),
            _ => (None, None),
        };
        // The stored allocation may be a step ahead of the row that was read before it.
        let allocation = context.allocations.remove(&task.id).and_then(|stored| {
            let mut shown = berth_planner::lifecycle::render_allocation(&task.status, &task.spec)?;
            shown.pods.iter_mut().zip(&stored.pods).for_each(|(pod, stored)| pod.last_log_at = stored.last_log_at);
            Some(Allocation { id: stored.id, task_id: task.id, ..shown })
        });
        let has_checkpoints = task.id != DRY_RUN_ID && context.checkpointed.contains(&task.spec.pool);
        let point = context.metrics.remove(&task.id).filter(|_| is_insider);
        let seconds_used = task.status.time_used(Timestamp::now()).as_secs();
        let limit = task.spec.time_limit.filter(|_| finished_at.is_none());
        Task {
            warnings: warnings::of_task(&task, allocation.as_ref()),
            sealed: task.is_sealed,
            seconds_used,
            seconds_left: limit.map(|limit| (i64::from(limit.0) - seconds_used).max(0)),
            id: task.id,
            name: task.spec.name.clone(),
            state: view.state,
            conditions: view.wire_conditions(&task.status, task.observed_generation, task.created_at),
            reason: view.cause.reason.to_string(),
            message: view.cause.text(),
            user: task.user,
            team: task.spec.team.clone(),
            pool: task.spec.pool.clone(),
            pools,
            by_pool: if is_insider { task.spec.fields_by_pool() } else { Vec::new() },
            spec: is_insider.then_some(TaskSpec { choices: None, ..task.spec }),
            generation: task.generation,
            observed_generation: task.observed_generation,
            restarts: task.status.restarts,
            exit_code,
            checkpoint_dir: has_checkpoints.then(|| checkpoint_dir(&self.installation, task.checkpoint_of)),
            allocation,
            queue: (view.state == State::Queued && task.gate.is_none()).then(|| place.unwrap_or_default()),
            created_at: task.created_at,
            started_at: task.status.started_at,
            finished_at,
            experiment: task.trial.as_ref().map(|trial| trial.experiment),
            index: task.trial.as_ref().and_then(|trial| trial.index),
            hparams: task.trial.filter(|trial| is_insider && trial.index.is_none()).map(|trial| trial.hparams),
            metric: point.as_ref().map(|point| point.value),
            step: point.map(|point| point.step),
        }
    }
}
