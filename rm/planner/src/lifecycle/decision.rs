//! What a look at a task takes, and what it gives.

use berth_model::api::State;
use berth_model::{ClusterName, Deadlines, Idle, Invalid, Seconds, TaskSpec, Workload};
use jiff::Timestamp;

use super::facts::Facts;
use super::offer::Offer;
use super::status::{Fingerprint, JobName, Placement, Status};
use crate::Cause;

/// What the user last asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    Run,
    Pause,
    Cancel,
    /// A searcher has seen enough of this trial.
    StopEarly,
}

impl Wish {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Cancel | Self::StopEarly)
    }
}

/// What the scheduler has decided about this task.
#[derive(Debug, Clone)]
pub enum Admission {
    /// `job` and `job_ttl` are used if the task needs a new allocation.
    Admitted {
        placement: Placement,
        job: JobName,
        job_ttl: Seconds,
    },
    Revoked(Cause),
}

pub struct Inputs<'a> {
    pub spec: &'a TaskSpec,
    /// Where a Job made now would be.
    pub cluster: &'a ClusterName,
    pub deadlines: Deadlines,
    pub idle: Option<Idle>,
    /// What a Job made now would ask of an outside queue. None in a pool that has none.
    pub offer: Option<&'a Offer>,
    /// The kind of object that a Job made now would be.
    pub workload: Workload,
    /// What a Job made now would be made from.
    pub template: Fingerprint,
    /// Something that the task uses, and that its pool no longer provides.
    pub withdrawn: Option<&'a Invalid>,
    /// How many ready nodes of the pool could hold one of its pods. It is asked only after a failed start.
    pub fitting_nodes: &'a dyn Fn() -> usize,
    /// Whether a reservation would be late if the task kept its room until then. None stands for no end.
    pub delays_reservation: &'a dyn Fn(Option<Timestamp>) -> bool,
    pub wish: Wish,
    /// Why what it waits for will never come, if that is so.
    pub unmet: Option<&'a Cause>,
    pub admission: Option<&'a Admission>,
    /// Of the Job of [`Status::tended_allocation`].
    pub facts: &'a Facts,
    pub now: Timestamp,
}

/// A call on the tended allocation's Job or pods. Each is safe to repeat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    CreateJob,
    ReadJob,
    Suspend,
    Resume,
    /// Take the Job out of its outside queue, which then suspends it.
    WithdrawOffer,
    RenewOffer,
    /// Lift the gates of the pods with these UIDs.
    Release(Vec<String>),
    TellRank0Ended(Vec<String>),
    DeletePods(Vec<String>),
    Expire,
    DeleteJob,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Decision {
    pub status: Status,
    /// To be carried out only after `status` is committed.
    pub action: Option<Action>,
    /// When to look again if nothing else happens.
    pub wake_at: Option<Timestamp>,
    /// Each state or reason that the task has newly had.
    pub events: Vec<(State, Cause)>,
    /// Nodes that failed to start one of its pods.
    pub faulty_nodes: Vec<String>,
    /// The wish is now to pause, since its GPUs are idle or somebody has deactivated it in its outside queue.
    pub pauses: bool,
}
