//! All that the core can be told.

use std::collections::{BTreeMap, HashMap};

use berth_model::api::Reservation;
use berth_model::{ClusterName, TaskId};
use berth_planner::lifecycle::JobName;
use berth_planner::scheduler::{NodeControl, Saves, Spending, UseSums};

use crate::call::Answer;
use crate::gpu_use::Quiet;
use crate::news::News;
use crate::pools::Pool;
use crate::probe::Probe;
use crate::record::{Alike, TaskRecord};

/// Only `Wake` and `Reply` lead to decisions, so that many other events can share one step.
#[derive(Debug)]
pub enum Event {
    /// Send it after any other events, and at the time of the last [`crate::Effect::WakeAt`].
    Wake,
    Reply(Reply),
    /// These three rebuild the state at the start of a term. They come in this order, before any `Wake`.
    Settings(Settings),
    /// Tasks that have a Job or a timer.
    Attended(Vec<TaskRecord>),
    /// The other tasks that are Queued: those that have only ever waited, and the rest.
    Waiting(Vec<Alike>, Vec<TaskRecord>),
    /// A hint that the store has new intent. The core also looks once a second.
    NewIntent,
    /// It has the cluster's own names for the nodes.
    News(ClusterName, News),
    Answered {
        cluster: ClusterName,
        task: TaskId,
        job: JobName,
        answer: Answer,
    },
    Probed {
        pool: String,
        version: i64,
        probe: Probe,
    },
    /// The whole log of this pod is stored.
    LogStored {
        task: TaskId,
        pod: String,
        last_lines: String,
    },
    /// This pod's command has failed with this code, and the pod is being kept. It may be said many times.
    PodKept {
        task: TaskId,
        pod: String,
        code: i32,
    },
    /// None of the task's followed logs has had a line for its `stall_timeout`.
    LogsStalled(TaskId),
    /// One of the task's pods has said that its work is saved. It may be said many times.
    Saved(TaskId, Saves),
    /// By pod name, since when its GPUs have been idle. A pod that is left out may be busy.
    GpusQuiet(TaskId, HashMap<String, Quiet>),
    Spending(Spending),
    PastUse(UseSums),
}

#[derive(Debug)]
pub enum Reply {
    Intent(Intent),
    /// Without the rows that are missing or unreadable.
    Tasks(Vec<TaskRecord>),
    Committed,
}

/// What users and admins have asked for that no commit has acknowledged yet.
#[derive(Debug, Default)]
pub struct Intent {
    /// Every new task, also one that is in no group because it has been wished on since.
    pub arrivals: Vec<TaskId>,
    pub groups: Vec<Alike>,
    pub wishes: Vec<NewWish>,
    /// Only if they are newer than the core's. Read them last, so that a task is planned with
    /// every setting that was made before it.
    pub settings: Option<Settings>,
    /// There was too much for one step.
    pub has_more: bool,
}

#[derive(Debug)]
pub struct NewWish {
    pub task: TaskId,
    pub generation: i64,
    /// None if the row cannot be read.
    pub record: Option<TaskRecord>,
}

#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub version: i64,
    pub pools: Vec<Pool>,
    pub controls: HashMap<String, NodeControl>,
    pub reservations: Vec<Reservation>,
    /// The clusters that are declared lost, each with the number of its declaration.
    pub losses: BTreeMap<ClusterName, i64>,
}
