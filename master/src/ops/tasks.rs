//! Reading and steering tasks.

use std::sync::Arc;

use berth_core::TaskRecord;
use berth_model::TaskId;
use berth_model::api::{Allocation, Event, Page, State, Task};
use berth_planner::Reason;
use berth_planner::lifecycle::{Phase, Wish};

use super::actor::{Actor, Owner};
use super::audit::Audit;
use super::view::{Views, hide_quote};
use super::warnings;
use crate::signals::Signals;
use crate::store::Store;
use crate::{AllocationFilter, Error, Paging, Result, TaskFilter};

const STATES_WITH_PODS: [&str; 4] = ["Starting", "Running", "Pausing", "Stopping"];

#[derive(Clone)]
pub struct Tasks {
    pub(crate) store: Store,
    pub(crate) signals: Arc<Signals>,
    pub(crate) audit: Audit,
    pub(crate) views: Views,
}

impl Tasks {
    pub(super) async fn record(&self, actor: &Actor, id: TaskId) -> Result<TaskRecord> {
        actor.user()?;
        match self.store.tasks(&[id]).await?.pop() {
            Some(row) => row.read(),
            None if self.store.experiment(id).await?.is_some() => Err(Error::NotFound(format!(
                "there is no task {id}, but an experiment; `berth experiment trials {id}` lists its tasks"
            ))),
            None if self.store.pipeline(id).await?.is_some() => Err(Error::NotFound(format!(
                "there is no task {id}, but a pipeline; `berth show {id}` lists its steps"
            ))),
            None => Err(no_task(id)),
        }
    }

    /// For what only the owner and admins may do.
    pub(super) async fn owned_task(&self, actor: &Actor, action: &'static str, id: TaskId) -> Result<TaskRecord> {
        let task = self.record(actor, id).await?;
        self.audit.as_owner(actor, action, id, Owner::of(&task)).await.map(|()| task)
    }

    async fn show(&self, actor: &Actor, task: TaskRecord) -> Result<Task> {
        let id = task.id;
        self.views.show_tasks(actor, vec![task]).await?.pop().ok_or_else(|| no_task(id))
    }

    pub async fn task(&self, actor: &Actor, id: TaskId) -> Result<Task> {
        let record = self.record(actor, id).await?;
        let folder = record.checkpoint_of;
        let can_write = record.status.phase.has_pods() && !record.is_sealed;
        let mut task = self.show(actor, record).await?;
        if can_write && task.checkpoint_dir.is_some() {
            let others = self.store.others_in_folder(folder, id, &STATES_WITH_PODS).await?;
            task.warnings.extend(warnings::shared_folder(folder, &others));
        }
        Ok(task)
    }

    pub async fn list_tasks(&self, actor: &Actor, filter: &TaskFilter, paging: &Paging<i64>) -> Result<Page<Task>> {
        actor.user()?;
        let Page { items, next_cursor } = paging.page(self.store.list_tasks(filter, paging).await?, |row| row.id);
        let records = items.into_iter().filter_map(|row| row.read_or_report()).collect();
        Ok(Page { items: self.views.show_tasks(actor, records).await?, next_cursor })
    }

    pub async fn pause_task(&self, actor: &Actor, id: TaskId) -> Result<Task> {
        self.wish(actor, id, Wish::Pause).await
    }

    pub async fn resume_task(&self, actor: &Actor, id: TaskId) -> Result<Task> {
        self.wish(actor, id, Wish::Run).await
    }

    /// A task that has ended stays as it is.
    pub async fn cancel_task(&self, actor: &Actor, id: TaskId) -> Result<Task> {
        self.wish(actor, id, Wish::Cancel).await
    }

    async fn wish(&self, actor: &Actor, id: TaskId, wish: Wish) -> Result<Task> {
        let before = self.owned_task(actor, action_of(wish), id).await?;
        self.store.set_wishes(&[id], wish).await?;
        self.signals.wake_leader();
        let task = self.record(actor, id).await?;
        if wish != Wish::Cancel && task.generation == before.generation {
            refuse_if_over(&task)?;
        }
        self.show(actor, task).await
    }

    pub async fn events(&self, actor: &Actor, id: TaskId, paging: &Paging<i64>) -> Result<Page<Event>> {
        let task = self.record(actor, id).await?;
        // The row itself tells of the submission, which saves a write for each task.
        let submitted = paging.cursor.is_none().then(|| Event {
            id: 0,
            task_id: id,
            time: task.created_at,
            state: State::Queued,
            reason: Reason::Submitted.to_string(),
            message: format!("Submitted by {} to the pool {}.", task.user, task.spec.pools().join(" or ")),
            attempt: None,
        });
        let stored = self.store.events(id, paging.cursor.unwrap_or(0), paging.fetch()).await?;
        let mut events: Vec<Event> = submitted.into_iter().chain(stored).collect();
        if !actor.is_insider(Owner::of(&task), &task.spec.team) {
            events.iter_mut().for_each(hide_quote);
        }
        Ok(paging.page(events, |event| event.id))
    }

    pub async fn allocation(&self, actor: &Actor, id: i64) -> Result<Allocation> {
        actor.user()?;
        self.store.allocation(id).await?.ok_or_else(|| Error::NotFound(format!("there is no allocation {id}")))
    }

    pub async fn list_allocations(
        &self,
        actor: &Actor,
        filter: &AllocationFilter,
        paging: &Paging<i64>,
    ) -> Result<Page<Allocation>> {
        actor.user()?;
        Ok(paging.page(self.store.list_allocations(filter, paging).await?, |allocation| allocation.id))
    }
}

/// As the audit log has it.
pub(super) fn action_of(wish: Wish) -> &'static str {
    match wish {
        Wish::Run => "task.resume",
        Wish::Pause => "task.pause",
        Wish::Cancel | Wish::StopEarly => "task.cancel",
    }
}

pub(super) fn refuse_if_over(task: &TaskRecord) -> Result<()> {
    let state = match task.status.phase {
        Phase::Finished { state, .. } => state.as_str(),
        _ if task.wish.is_final() => "being ended",
        _ => return Ok(()),
    };
    Err(Error::Conflict(format!("task {} is {state}, which is final; submit it again to run it", task.id)))
}

fn no_task(id: TaskId) -> Error {
    Error::NotFound(format!("there is no task {id}; `berth ps --all` lists them"))
}
