//! What has been decided since the last commit, as the rows to write.

use std::collections::{BTreeMap, BTreeSet};

use berth_model::api::{Allocation, Notice, State};
use berth_model::{Amount, ClusterName, TaskId, TaskSpec};
use berth_planner::lifecycle::{Status, View, render_allocation};
use berth_planner::scheduler::NodeControl;
use berth_planner::{Cause, Reason};
use jiff::Timestamp;
use serde::Serialize;

use crate::notices;
use crate::record::TaskRecord;

#[derive(Debug, Default)]
pub struct Batch {
    pub tasks: BTreeMap<TaskId, TaskUpdate>,
    /// By task and attempt.
    pub allocations: BTreeMap<(TaskId, u32), AllocationUpdate>,
    /// By pod UID.
    pub holdings: BTreeMap<String, Holding>,
    pub events: Vec<NewEvent>,
    /// Berth's own lines in tasks' logs.
    pub log_notes: Vec<LogNote>,
    /// New tasks that the scheduler now has.
    pub arrivals: Vec<TaskId>,
    pub quarantines: BTreeMap<String, NodeControl>,
    /// The lost clusters that are back and have nothing left of the work that was given up, with their declarations.
    pub recoveries: BTreeMap<ClusterName, i64>,
    pub notices: Vec<Notice>,
    /// Those of which a trial has a new event.
    pub experiments: BTreeSet<i64>,
}

/// A field that is None stays as it is.
#[derive(Debug, Default, Serialize)]
pub struct TaskUpdate {
    pub id: TaskId,
    pub observed_generation: Option<i64>,
    pub state: Option<State>,
    pub status: Option<Status>,
    pub attention: Option<bool>,
    /// For a task with several.
    pub pool: Option<String>,
    pub pauses: bool,
}

#[derive(Debug, Serialize)]
pub struct AllocationUpdate {
    pub task_id: TaskId,
    pub attempt: u32,
    pub pool: String,
    pub state: &'static str,
    pub nodes: Vec<String>,
    pub view: Allocation,
}

/// One pod's time on a node, from which usage is summed.
#[derive(Debug, Serialize)]
pub struct Holding {
    pub pod_uid: String,
    pub task_id: TaskId,
    /// For a task with several, since it may move on to another.
    pub pool: Option<String>,
    pub node: String,
    pub gpus: i64,
    pub cpu_millis: i64,
    pub memory_bytes: i64,
    pub since: Timestamp,
    pub until: Option<Timestamp>,
}

#[derive(Debug, Serialize)]
pub struct NewEvent {
    pub task_id: TaskId,
    pub time: Timestamp,
    pub attempt: Option<u32>,
    /// None for whichever the task has.
    pub state: Option<State>,
    pub reason: Reason,
    pub message: String,
}

#[derive(Debug)]
pub struct LogNote {
    pub task_id: TaskId,
    pub attempt: u32,
    pub time: Timestamp,
    pub text: String,
}

impl Batch {
    /// The tasks that have ended, for which other work may wait.
    pub fn endings(&self) -> impl Iterator<Item = TaskId> {
        self.tasks.values().filter(|update| update.state.is_some_and(State::is_final)).map(|update| update.id)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tasks.is_empty() && self.arrivals.is_empty() && self.quarantines.is_empty() && self.recoveries.is_empty()
    }

    /// Whether it changes something that the core also reads back, which would undo it in memory.
    pub(crate) fn changes_intent(&self) -> bool {
        !self.quarantines.is_empty() || !self.recoveries.is_empty() || self.tasks.values().any(|task| task.pauses)
    }

    fn task(&mut self, id: TaskId) -> &mut TaskUpdate {
        self.tasks.entry(id).or_insert_with(|| TaskUpdate { id, ..TaskUpdate::default() })
    }

    pub(crate) fn observe(&mut self, task: TaskId, generation: i64) {
        self.task(task).observed_generation = Some(generation);
    }

    /// The one wish that the core makes itself, for a task that is idle or was deactivated in its outside queue.
    pub(crate) fn pause(&mut self, task: TaskId) {
        self.task(task).pauses = true;
    }

    /// Writes the task's new status, with all that follows from it. `task` still has the old one.
    pub(crate) fn change(&mut self, task: &TaskRecord, after: &Status, events: &[(State, Cause)], now: Timestamp) {
        let update = self.task(task.id);
        update.state = Some(View::of(after, &task.spec).state);
        update.status = Some(after.clone());
        update.attention = Some(after.needs_attention());
        update.pool = chosen_pool(&task.spec);

        let attempt = after.allocation.as_ref().map(|allocation| allocation.attempt);
        for (state, cause) in events {
            let reason = cause.reason.clone();
            self.events.push(NewEvent {
                task_id: task.id,
                time: now,
                attempt,
                state: Some(*state),
                reason,
                message: cause.text(),
            });
            self.experiments.extend(task.experiment());
        }
        if let Some(overrun) = after.overrun.as_ref().filter(|_| after.overrun != task.status.overrun) {
            let text = overrun.message.clone();
            self.log_notes.push(LogNote { task_id: task.id, attempt: attempt.unwrap_or(1), time: now, text });
        }
        if let Some(warning) = after.idleness.as_ref().filter(|_| task.status.idleness.is_none()) {
            let text = warning.message.clone();
            self.log_notes.push(LogNote { task_id: task.id, attempt: attempt.unwrap_or(1), time: now, text });
            self.notices.push(notices::idleness(task, warning, now));
        }
        if was_lost(after) && !was_lost(&task.status) && task.status.phase.has_pods() {
            let text = "lines may be missing here, because the cluster was declared lost".to_owned();
            self.log_notes.push(LogNote { task_id: task.id, attempt: attempt.unwrap_or(1), time: now, text });
        }
        if task.status.allocation.is_none() && after.allocation.is_some() {
            self.note_sharing(task, now);
        }
        self.notices.extend(notices::task_start(task, after, now));
        self.notices.extend(notices::task_ending(task, after, now));
        self.change_allocation(task.id, &task.spec, &task.status, after);
        self.change_holdings(task.id, &task.spec, &task.status, after);
    }

    /// Leaves a trace on each task concerned, before this one can touch a folder that is not its own.
    fn note_sharing(&mut self, task: &TaskRecord, now: Timestamp) {
        let Some(named) = task.spec.checkpoint_from else { return };
        let TaskRecord { id, user, checkpoint_of, .. } = task;
        let right = if task.is_sealed { "can only read it" } else { "can change what is in it" };
        let message = format!("Task {id}, of {user}, uses the checkpoint folder of task {checkpoint_of}, and {right}.");
        for task_id in BTreeSet::from([*id, named.into(), *checkpoint_of]) {
            let message = message.clone();
            self.events.push(NewEvent {
                task_id,
                time: now,
                attempt: None,
                state: None,
                reason: Reason::FolderShared,
                message,
            });
        }
    }

    fn change_allocation(&mut self, task_id: TaskId, spec: &TaskSpec, before: &Status, after: &Status) {
        let Some(view) = render_allocation(after, spec) else { return };
        if render_allocation(before, spec).as_ref() == Some(&view) {
            return;
        }
        let update = AllocationUpdate {
            task_id,
            attempt: view.attempt,
            pool: spec.pool.clone(),
            state: view.state.as_str(),
            nodes: view.pods.iter().filter_map(|pod| pod.node.clone()).collect(),
            view,
        };
        self.allocations.insert((task_id, update.attempt), update);
    }

    fn change_holdings(&mut self, task_id: TaskId, spec: &TaskSpec, before: &Status, after: &Status) {
        let sets = spec.pod_sets().into_iter();
        let amounts = sets.flat_map(|pods| pods.ranks().map(move |_| pods.resources.amount()));
        for ((index, rank), each) in after.ranks().iter().enumerate().zip(amounts) {
            if before.ranks().get(index).is_some_and(|known| known.billed() == rank.billed()) {
                continue;
            }
            let (Some(node), Some((since, until))) = (rank.node.clone(), rank.billed()) else { continue };
            let pod_uid = rank.uid.clone();
            let Amount { gpus, cpu_millis, memory_bytes } = each;
            let holding = Holding {
                pod_uid,
                task_id,
                pool: chosen_pool(spec),
                node,
                gpus,
                cpu_millis,
                memory_bytes,
                since,
                until,
            };
            self.holdings.insert(rank.uid.clone(), holding);
        }
    }
}

fn chosen_pool(spec: &TaskSpec) -> Option<String> {
    spec.choices.as_ref().map(|_| spec.pool.clone())
}

fn was_lost(status: &Status) -> bool {
    let closed = status.allocation.as_ref().and_then(|allocation| allocation.closed.as_ref());
    closed.is_some_and(|closed| closed.reason == Reason::ClusterLost)
}
