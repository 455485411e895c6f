//! A task that the core keeps in mind, because it has a Job or a timer.

use berth_planner::lifecycle::{Action, JobName};
use jiff::Timestamp;

use crate::logs::Logs;
use crate::pools::ProbeNumber;
use crate::record::TaskRecord;
use crate::rest::Rest;

pub(crate) struct Tracked {
    /// Its status may be ahead of the store's, by what is in the open batch.
    pub record: TaskRecord,
    pub wake_at: Option<Timestamp>,
    pub rest: Rest,
    pub logs: Logs,
    pub last_call: LastCall,
    /// The latest probe that had begun when the cluster first refused this try's Job or pods.
    pub refused_after: Option<ProbeNumber>,
    /// Its Job was refused, and a later probe was accepted.
    pub is_suspected: bool,
}

#[derive(Default)]
pub(crate) struct LastCall {
    pub action: Option<Action>,
    /// When the same action may be taken again.
    pub repeat_at: Option<Timestamp>,
    /// Calls in a row that have failed.
    pub failures: u32,
    pub error: Option<String>,
}

impl Tracked {
    pub fn new(record: TaskRecord) -> Self {
        Self {
            record,
            wake_at: None,
            rest: Rest::default(),
            logs: Logs::default(),
            last_call: LastCall::default(),
            refused_after: None,
            is_suspected: false,
        }
    }

    pub fn tended_job(&self) -> Option<&JobName> {
        self.record.status.tended_allocation().map(|allocation| &allocation.job)
    }
}
